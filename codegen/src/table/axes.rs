//! The arguments for which a table has entries.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::MAX_ENTRIES;
use super::field::narrowest;
use crate::Error;
use crate::program::{Coding, IntType, Interval, Parameter, TextKeys};

const INDEX_NAMES: [&str; 4] = ["i", "j", "k", "l"];

/// Where [`Table::outside`](crate::Table::outside) moves an index that is outside the domain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outside {
    /// The index moves to the nearer end.
    Clamp,
    /// The index moves by a whole number of the domain's lengths, as an angle does.
    Wrap,
}

#[derive(Clone)]
pub(crate) struct Axes {
    /// A map's one key has all of its type for a domain. A key of text is known by its length.
    pub parameters: Vec<Parameter>,
    pub entries: Entries,
    pub outside: Option<Outside>,
    /// For a float, the one parameter is its pattern, and has its ranks as the domain.
    pub takes: Coding,
    /// For each key of text, its place among those that were given.
    pub given_places: Arc<Vec<usize>>,
}

/// What a table has an entry for.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Entries {
    /// Each point of the domains, in row-major order.
    Grid,
    Runs(Arc<Runs>),
    Texts(TextKeys),
}

/// Runs of keys, in order and not overlapping. There is at least one.
#[derive(PartialEq, Eq)]
pub(crate) struct Runs(pub Vec<Interval>);

impl Axes {
    fn new(parameters: Vec<Parameter>, entries: Entries) -> Self {
        Self {
            parameters,
            entries,
            outside: None,
            takes: Coding::Whole,
            given_places: Arc::default(),
        }
    }

    pub fn grid(ranges: &[RangeInclusive<i128>]) -> Result<Self, Error> {
        let (dimensions, most) = (ranges.len() as u128, INDEX_NAMES.len() as u128);
        Error::unless_within("the number of dimensions", dimensions, 1, most)?;
        let entries: u128 = ranges.iter().map(length).fold(1, u128::saturating_mul);
        Error::unless_within("the number of entries", entries, 1, MAX_ENTRIES as u128)?;
        let parameter = |(range, name): (&RangeInclusive<i128>, &'static str)| {
            let domain = Interval::new(*range.start(), *range.end());
            Ok(Parameter { name, ty: argument_type(domain)?, domain })
        };
        let parameters = ranges.iter().zip(INDEX_NAMES).map(parameter);
        Ok(Self::new(parameters.collect::<Result<_, Error>>()?, Entries::Grid))
    }

    /// One axis that may be too long to list.
    pub fn wide(range: &RangeInclusive<i128>) -> Result<Self, Error> {
        Error::unless_within("the number of arguments", length(range), 1, 1 << u32::BITS)?;
        let domain = Interval::new(*range.start(), *range.end());
        let parameter = Parameter { name: INDEX_NAMES[0], ty: argument_type(domain)?, domain };
        Ok(Self::new(vec![parameter], Entries::Grid))
    }

    pub fn floats(range: &RangeInclusive<f32>) -> Result<Self, Error> {
        let ends: [f32; 2] = [*range.start(), *range.end()];
        if range.is_empty() || !ends.iter().all(|end| end.is_finite()) {
            return Err(Error::Unsupported(
                "a domain of floats goes from one finite float up to another",
            ));
        }
        let [least, most] = ends.map(|end| Coding::Float.nearest_rank(end.into()));
        let parameter = Parameter {
            name: "bits",
            ty: IntType::unsigned(32),
            domain: Interval::new(least, most),
        };
        Ok(Self { takes: Coding::Float, ..Self::new(vec![parameter], Entries::Grid) })
    }

    /// Without a type, the key has the narrowest that an argument can.
    pub fn keys(runs: Runs, ty: Option<IntType>) -> Result<Self, Error> {
        let ty: IntType = ty.unwrap_or(argument_type(runs.hull())?);
        let parameters = vec![Parameter { name: "key", ty, domain: ty.interval() }];
        Ok(Self::new(parameters, Entries::Runs(Arc::new(runs))))
    }

    pub fn texts(keys: TextKeys, given_places: Vec<usize>) -> Self {
        let length =
            Parameter { name: "length", ty: IntType::unsigned(64), domain: keys.lengths() };
        Self {
            given_places: Arc::new(given_places),
            ..Self::new(vec![length], Entries::Texts(keys))
        }
    }

    pub fn is_map(&self) -> bool {
        !matches!(self.entries, Entries::Grid)
    }

    pub fn runs(&self) -> Option<&Runs> {
        if let Entries::Runs(runs) = &self.entries { Some(runs) } else { None }
    }

    pub fn text_keys(&self) -> Option<&TextKeys> {
        if let Entries::Texts(keys) = &self.entries { Some(keys) } else { None }
    }

    /// The length of each axis of a grid.
    pub fn lengths(&self) -> Vec<usize> {
        self.parameters.iter().map(|axis| axis.domain.count() as usize).collect()
    }

    /// The narrowest type that holds every domain, or a float's pattern.
    pub fn key_type(&self) -> IntType {
        if self.takes == Coding::Float {
            return self.parameters[0].ty;
        }
        let domains = self.parameters.iter().map(|axis| axis.domain);
        IntType::holding(domains.fold(Interval::NONE, Interval::union), u8::BITS)
    }

    /// How many arguments have an entry.
    pub fn count(&self) -> u128 {
        match &self.entries {
            Entries::Grid => self.parameters.iter().map(|axis| axis.domain.count()).product(),
            Entries::Runs(runs) => runs.0.iter().map(|run| run.count()).sum(),
            Entries::Texts(TextKeys { keys, .. }) => keys.len() as u128,
        }
    }

    /// The indices of a grid's entry at this place.
    pub fn arguments(&self, mut place: usize) -> Vec<i128> {
        let mut arguments: Vec<i128> = Vec::new();
        for (axis, length) in self.parameters.iter().zip(self.lengths()).rev() {
            arguments.insert(0, axis.domain.least + (place % length) as i128);
            place /= length;
        }
        arguments
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (&self.entries, self.outside, self.takes) == (&other.entries, other.outside, other.takes)
            && Parameter::domains(&self.parameters) == Parameter::domains(&other.parameters)
    }
}

impl Runs {
    /// The interval from the first key to the last.
    pub fn hull(&self) -> Interval {
        self.0[0].union(self.0[self.0.len() - 1])
    }

    /// Such keys are a dense table in all but name, and are never hashed.
    pub fn are_long_and_gapless(&self) -> bool {
        let count: u128 = self.0.iter().map(|run| run.count()).sum();
        count == self.hull().count() && count > 16 * self.0.len() as u128
    }
}

fn argument_type(arguments: Interval) -> Result<IntType, Error> {
    narrowest(arguments).map(|_| IntType::holding(arguments, u32::BITS))
}

/// How many numbers a range has.
pub fn length(range: &RangeInclusive<i128>) -> u128 {
    if range.is_empty() { 0 } else { range.end().abs_diff(*range.start()).saturating_add(1) }
}
