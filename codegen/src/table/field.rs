//! One number of a table's values, for each of its entries.

use std::rc::Rc;

use super::Followed;
use super::curve::{Curve, float};
use crate::Error;
use crate::layout::{self, Values};
use crate::program::{IntType, Interval, Scalar};

/// For each entry, whether it matters.
pub(super) type Mask = Rc<Vec<bool>>;

#[derive(Clone)]
pub(crate) struct Field {
    pub scalar: Scalar,
    /// Whether that is just the narrowest type that holds its values, and so may grow.
    pub is_narrowest: bool,
    /// A number that each entry allows. One above `i64::MAX` is kept as the `i64` with its bits,
    /// which the result's cast restores.
    pub values: Values,
    pub allowed: Allowed,
    /// The result for an argument that has no entry.
    pub default: Option<i128>,
}

/// What an entry may return.
#[derive(Clone)]
pub(crate) enum Allowed {
    /// Just its value.
    Exact,
    /// Its value if it matters, and otherwise anything.
    Where(Mask),
    Within(Rc<Curve>),
    /// The results follow a function, and no values are listed.
    Following(Rc<Followed>),
}

impl Field {
    /// An entry that does not matter is given a neighbour's value.
    pub fn new(scalar: Scalar, values: Vec<i64>, matters: Vec<bool>) -> Self {
        let (values, allowed) = match matters.contains(&false) {
            true => (
                layout::repeating(&layout::partial(&values, &matters)),
                Allowed::Where(Rc::new(matters)),
            ),
            false => (values, Allowed::Exact),
        };
        Self { scalar, is_narrowest: false, values: Rc::new(values), allowed, default: None }
    }

    /// The values of these entries, in this order.
    pub fn picked(&self, entries: &[usize]) -> Values {
        Rc::new(entries.iter().map(|&entry| self.values[entry]).collect())
    }

    /// Leaves these entries, in this order. All then matter, as a map's do.
    pub(super) fn keep_only(&mut self, entries: &[usize]) {
        (self.values, self.allowed) = (self.picked(entries), Allowed::Exact);
    }

    /// Whether two entries have one value, or neither matters.
    pub(super) fn agrees(&self, one: usize, other: usize) -> bool {
        let cell = |entry: usize| self.matters_at(entry).then(|| self.values[entry]);
        cell(one) == cell(other)
    }

    pub fn curve(&self) -> Option<&Curve> {
        match &self.allowed {
            Allowed::Within(curve) => Some(curve),
            Allowed::Exact | Allowed::Where(_) | Allowed::Following(_) => None,
        }
    }

    pub(super) fn mask(&self) -> Option<&Mask> {
        match &self.allowed {
            Allowed::Exact | Allowed::Following(_) => None,
            Allowed::Where(matters) => Some(matters),
            Allowed::Within(curve) => curve.matters.as_ref(),
        }
    }

    pub fn matters_at(&self, entry: usize) -> bool {
        self.mask().is_none_or(|matters| matters[entry])
    }

    /// What the lookup adds to each stored number.
    pub fn origin(&self) -> i128 {
        self.curve().map_or(0, Curve::origin)
    }

    /// The result that a stored number stands for.
    pub fn result(&self, stored: i64) -> i128 {
        self.scalar.int_type().wrap(i128::from(stored) + self.origin())
    }

    /// The interval of its results, with the default.
    pub(super) fn interval(&self) -> Interval {
        let results = self.values.iter().map(|&stored| self.result(stored)).chain(self.default);
        results.map(Interval::only).fold(Interval::NONE, Interval::union)
    }

    /// The value that a result stands for.
    pub(super) fn real(&self, result: i128) -> f64 {
        if self.is_float() { float(result as i64, self.scalar) } else { result as f64 }
    }

    pub(super) fn is_float(&self) -> bool {
        matches!(self.scalar, Scalar::Float(_))
    }

    /// Changes one integer type for another.
    pub(super) fn retype(&mut self, scalar: Scalar) -> Result<(), Error> {
        Error::unless_holding(scalar.int_type().interval(), self.interval())?;
        (self.scalar, self.is_narrowest) = (scalar, false);
        Ok(())
    }
}

pub(super) fn narrowest(numbers: Interval) -> Result<Scalar, Error> {
    match IntType::holding(numbers, u8::BITS) {
        ty if ty.bits <= IntType::WIDEST => Ok(ty.into()),
        _ => Err(Error::TooWide(numbers.least..=numbers.most)),
    }
}
