//! The arguments for which a table has entries.
//!
//! A table is either a *grid* or a *map*. A grid has an entry at every point of up to four ranges
//! of indices. A map has entries only for the keys that are listed, which are runs of integers or
//! else texts. In each case the entries are numbered from 0, and that number is the index into each
//! field.
//!
//! A float argument is a grid of one axis. Its indices are the floats' *ranks*: consecutive
//! integers that number the floats in rising order.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::MAX_ENTRIES;
use super::field::narrowest;
use crate::Error;
use crate::program::{Coding, IntType, Interval, Parameter, TextKeys};

/// The names of a grid's parameters in the generated code. There is one for each dimension allowed.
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

/// The parameters of a table's lookup, and which of their values have entries.
#[derive(Clone)]
pub(crate) struct Axes {
    /// One for each dimension of a grid. A map has one: an integer key, whose domain is all of its
    /// type, or else the length of a key of text.
    pub parameters: Vec<Parameter>,
    pub entries: TableKeys,
    /// How an index outside a grid is moved into it, if it is.
    pub outside: Option<Outside>,
    /// Whether the argument is an integer or a float. For a float, the one parameter is its bit
    /// pattern, and the domain is a range of ranks.
    pub argument_coding: Coding,
    /// What the source calls the two arguments of a surface. Either name may be empty.
    pub names: Option<Arc<[String; 2]>>,
    /// Whether those are the rows' axis and the columns' axis of a map.
    pub has_breakpoints: bool,
    /// For each key of text, its index among the entries as the user gave them. Errors cite that
    /// index.
    pub given_places: Arc<Vec<usize>>,
}

/// What a table has an entry for.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum TableKeys {
    /// Each point of the domains, in row-major order.
    Grid,
    /// Each run of integer keys, all of which share its value.
    Runs(Arc<KeyRuns>),
    /// Each key of text.
    Texts(TextKeys),
}

/// Runs of consecutive keys, in rising order and not overlapping. There is at least one. A single
/// key is a run of one.
#[derive(PartialEq, Eq)]
pub(crate) struct KeyRuns(pub Vec<Interval>);

impl Axes {
    fn new(parameters: Vec<Parameter>, entries: TableKeys) -> Self {
        Self {
            parameters,
            entries,
            outside: None,
            argument_coding: Coding::Whole,
            names: None,
            has_breakpoints: false,
            given_places: Arc::default(),
        }
    }

    /// A grid with these indices in each dimension, and at most `MAX_ENTRIES` points.
    pub fn grid(ranges: &[RangeInclusive<i128>]) -> Result<Self, Error> {
        let (dimensions, most) = (ranges.len() as u128, INDEX_NAMES.len() as u128);
        Error::check_range("the number of dimensions", dimensions, 1, most)?;
        let entries: u128 = ranges.iter().map(length).fold(1, u128::saturating_mul);
        Error::check_range("the number of entries", entries, 1, MAX_ENTRIES as u128)?;
        Self::wide(ranges)
    }

    /// A grid of up to 2^32 integers each way, for a function whose values need not be listed.
    pub fn wide(ranges: &[RangeInclusive<i128>]) -> Result<Self, Error> {
        let parameter = |(range, name): (&RangeInclusive<i128>, &'static str)| {
            Error::check_range("the number of arguments", length(range), 1, 1 << u32::BITS)?;
            let domain = Interval::new(*range.start(), *range.end());
            Ok(Parameter { name, ty: argument_type(domain)?, domain })
        };
        let parameters = ranges.iter().zip(INDEX_NAMES).map(parameter);
        Ok(Self::new(parameters.collect::<Result<_, Error>>()?, TableKeys::Grid))
    }

    /// One axis that has every `f32` in the range.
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
        Ok(Self { argument_coding: Coding::Float, ..Self::new(vec![parameter], TableKeys::Grid) })
    }

    /// A map of integer keys, whose parameter has the type `ty`. Without one, it has 32 bits, or 64
    /// if the keys need them.
    pub fn keys(runs: KeyRuns, ty: Option<IntType>) -> Result<Self, Error> {
        let ty: IntType = ty.unwrap_or(argument_type(runs.hull())?);
        let parameters = vec![Parameter { name: "key", ty, domain: ty.interval() }];
        Ok(Self::new(parameters, TableKeys::Runs(Arc::new(runs))))
    }

    /// A map whose keys are texts.
    pub fn texts(keys: TextKeys, given_places: Vec<usize>) -> Self {
        let length =
            Parameter { name: "length", ty: IntType::unsigned(64), domain: keys.lengths() };
        Self {
            given_places: Arc::new(given_places),
            ..Self::new(vec![length], TableKeys::Texts(keys))
        }
    }

    pub fn is_map(&self) -> bool {
        !matches!(self.entries, TableKeys::Grid)
    }

    pub fn runs(&self) -> Option<&KeyRuns> {
        if let TableKeys::Runs(runs) = &self.entries { Some(runs) } else { None }
    }

    pub fn text_keys(&self) -> Option<&TextKeys> {
        if let TableKeys::Texts(keys) = &self.entries { Some(keys) } else { None }
    }

    /// The length of each axis of a grid.
    pub fn lengths(&self) -> Vec<usize> {
        self.parameters.iter().map(|axis| axis.domain.count() as usize).collect()
    }

    /// The one type in which `NAME_many` takes the keys of all dimensions: the narrowest that holds
    /// every domain, or that of a float's bit pattern.
    pub fn key_type(&self) -> IntType {
        if self.argument_coding == Coding::Float {
            return self.parameters[0].ty;
        }
        let domains = self.parameters.iter().map(|axis| axis.domain);
        IntType::holding(domains.fold(Interval::NONE, Interval::union), u8::BITS)
    }

    /// How many arguments have an entry.
    pub fn count(&self) -> u128 {
        match &self.entries {
            TableKeys::Grid => self.parameters.iter().map(|axis| axis.domain.count()).product(),
            TableKeys::Runs(runs) => runs.0.iter().map(|run| run.count()).sum(),
            TableKeys::Texts(TextKeys { keys, .. }) => keys.len() as u128,
        }
    }

    /// The indices of the grid's entry that has this number, in row-major order.
    pub fn arguments(&self, mut place: usize) -> Vec<i128> {
        let mut arguments: Vec<i128> = Vec::new();
        for (axis, length) in self.parameters.iter().zip(self.lengths()).rev() {
            arguments.insert(0, axis.domain.least + (place % length) as i128);
            place /= length;
        }
        arguments
    }

    /// Whether both have entries for the same arguments, and treat any other alike.
    pub fn is_same(&self, other: &Self) -> bool {
        (&self.entries, self.outside, self.argument_coding)
            == (&other.entries, other.outside, other.argument_coding)
            && Parameter::domains(&self.parameters) == Parameter::domains(&other.parameters)
    }
}

impl KeyRuns {
    /// The interval from the first key to the last.
    pub fn hull(&self) -> Interval {
        self.0[0].union(self.0[self.0.len() - 1])
    }

    /// Whether the runs leave no gap, and have more than 16 keys on average. Such a map is a dense
    /// table in all but name, so its keys are never hashed.
    pub fn are_long_and_gapless(&self) -> bool {
        let count: u128 = self.0.iter().map(|run| run.count()).sum();
        count == self.hull().count() && count > 16 * self.0.len() as u128
    }
}

/// The type of a parameter with these values: 32 bits if that is enough, or else 64.
fn argument_type(arguments: Interval) -> Result<IntType, Error> {
    narrowest(arguments).map(|_| IntType::holding(arguments, u32::BITS))
}

/// How many numbers a range has.
pub fn length(range: &RangeInclusive<i128>) -> u128 {
    if range.is_empty() { 0 } else { range.end().abs_diff(*range.start()).saturating_add(1) }
}
