//! One number of a table's values, for each of its entries.

use std::rc::Rc;

use super::Value;
use super::curve::Curve;
use crate::layout::{self, Plan, Values};
use crate::program::{Interval, Pattern, Scalar};
use crate::{Error, Target};

/// The most numbers in one value.
pub(super) const MOST_FIELDS: usize = 64;

#[derive(Clone)]
pub(super) struct Column {
    pub scalar: Scalar,
    /// One above `i64::MAX` is kept as the `i64` with its bits, which the result's cast restores.
    /// One that does not matter repeats a neighbour.
    pub values: Values,
    /// For each entry, unless all matter.
    pub matters: Option<Rc<Vec<bool>>>,
    /// If there is one, `values` are only the best that it allows.
    pub curve: Option<Rc<Curve>>,
    /// What a key that is not listed gives.
    pub default: Option<i64>,
    /// Whether its type is just the narrowest that holds its values, and so may grow.
    pub is_narrowest: bool,
}

/// Takes values apart into columns.
pub(super) struct Gatherer {
    pattern: Pattern,
    scalars: Vec<Option<Scalar>>,
    numbers: Vec<Vec<i64>>,
    /// For each column, the entries that do not matter, and the interval of the others.
    ignored: Vec<Vec<usize>>,
    intervals: Vec<Interval>,
}

impl Gatherer {
    pub fn new<V: Value>() -> Result<Self, Error> {
        let (pattern, mut scalars) = (V::pattern(), Vec::new());
        let count = pattern.outputs();
        Error::unless_within("the number of fields", count as u128, 1, MOST_FIELDS as u128)?;
        if has_empty_part(&pattern) {
            return Err(Error::Unsupported("an array in a value cannot be empty"));
        }
        V::list_scalars(&mut scalars);
        let (numbers, ignored) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        Ok(Self { pattern, scalars, numbers, ignored, intervals: vec![Interval::NONE; count] })
    }

    pub fn push(&mut self, value: impl Value) {
        let mut column: usize = 0;
        value.give(&mut |number| {
            match number {
                Some(number) => {
                    self.intervals[column] = self.intervals[column].union(Interval::only(number))
                }
                None => self.ignored[column].push(self.numbers[column].len()),
            }
            self.numbers[column].push(number.unwrap_or(0) as i64);
            column += 1;
        });
    }

    pub fn finish(mut self) -> Result<(Pattern, Vec<Column>), Error> {
        share_within_arrays(&self.pattern, &mut self.intervals);
        let mut columns: Vec<Column> = Vec::new();
        for (at, numbers) in self.numbers.into_iter().enumerate() {
            let interval = if self.intervals[at] == Interval::NONE {
                Interval::only(0)
            } else {
                self.intervals[at]
            };
            let scalar = self.scalars[at].map_or_else(|| narrowest(interval), Ok)?;
            let matters = (!self.ignored[at].is_empty()).then(|| {
                let mut matters = vec![true; numbers.len()];
                self.ignored[at].iter().for_each(|&entry| matters[entry] = false);
                matters
            });
            let is_narrowest = self.scalars[at].is_none();
            columns.push(Column { is_narrowest, ..Column::new(scalar, numbers, matters) });
        }
        Ok((self.pattern, columns))
    }
}

pub(super) fn narrowest(interval: Interval) -> Result<Scalar, Error> {
    Scalar::holding(interval, u8::BITS).ok_or(Error::TooWide(interval.least..=interval.most))
}

fn has_empty_part(pattern: &Pattern) -> bool {
    pattern.outputs() == 0 || pattern.parts().into_iter().any(has_empty_part)
}

/// The items of an array have one type.
fn share_within_arrays(pattern: &Pattern, intervals: &mut [Interval]) {
    let mut start: usize = 0;
    for part in pattern.parts() {
        share_within_arrays(part, &mut intervals[start..start + part.outputs()]);
        start += part.outputs();
    }
    if let Pattern::Array(item, _) = pattern {
        for (first, at) in (0..item.outputs()).cycle().zip(0..intervals.len()) {
            intervals[at] = intervals[first..]
                .iter()
                .step_by(item.outputs())
                .copied()
                .fold(Interval::NONE, Interval::union);
        }
    }
}

impl Column {
    pub fn new(scalar: Scalar, mut values: Vec<i64>, matters: Option<Vec<bool>>) -> Self {
        if let Some(matters) = &matters {
            values = layout::repeating(&layout::partial(&values, matters));
        }
        let (values, matters) = (Rc::new(values), matters.map(Rc::new));
        Self { scalar, values, matters, curve: None, default: None, is_narrowest: false }
    }

    /// With only these entries, in this order.
    pub fn picked(&self, entries: &[usize]) -> Self {
        Self {
            values: Rc::new(entries.iter().map(|&at| self.values[at]).collect()),
            matters: self
                .matters
                .as_ref()
                .map(|all| Rc::new(entries.iter().map(|&at| all[at]).collect())),
            ..self.clone()
        }
    }

    pub fn matters_at(&self, entry: usize) -> bool {
        self.matters.as_ref().is_none_or(|matters| matters[entry])
    }

    /// What the lookup adds to each stored number.
    pub fn origin(&self) -> i128 {
        self.curve.as_ref().map_or(0, |curve| curve.given.origin)
    }

    /// The result that a stored number stands for.
    pub fn result(&self, stored: i64) -> i128 {
        self.scalar.int_type().wrap(i128::from(stored) + self.origin())
    }

    /// Of its results, with the default.
    pub fn interval(&self) -> Interval {
        let results = self.values.iter().chain(&self.default).map(|&stored| self.result(stored));
        results.map(Interval::only).fold(Interval::NONE, Interval::union)
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.scalar, Scalar::Unsigned(_) | Scalar::Signed(_))
    }

    pub fn plans(&self, lengths: &[usize], target: Target) -> Vec<Plan> {
        match (&self.curve, &self.matters) {
            (Some(curve), _) => layout::curve_plans(&curve.corridor, lengths, target),
            (None, Some(matters)) => {
                let fills = layout::fills(&self.values, matters, lengths);
                fills
                    .iter()
                    .flat_map(|values| layout::table_plans(values, lengths, target))
                    .collect()
            }
            (None, None) => layout::table_plans(&self.values, lengths, target),
        }
    }
}
