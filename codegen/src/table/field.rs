//! One number of a table's values, for each of its entries.

use std::sync::Arc;

#[cfg(feature = "approximate")]
use super::curve::{Approximated, formula::Formula};
use crate::Error;
use crate::layout::{self, Values};
use crate::program::{IntType, Interval, Scalar};

/// For each entry, whether it matters.
pub(super) type Mask = Arc<Vec<bool>>;

#[derive(Clone)]
pub(crate) struct Field {
    pub scalar: Scalar,
    /// Whether that is just the narrowest type that holds its values, and so may grow.
    pub is_narrowest: bool,
    /// Whether its values are those of a function, and not just a list.
    pub is_computed: bool,
    /// A number that each entry allows. One above `i64::MAX` is kept as the `i64` with its bits,
    /// which the result's cast restores. A field that is not listed has just its least and greatest.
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
    #[cfg(feature = "approximate")]
    Within(Arc<Approximated>),
    /// The values are this function's, and no error has been allowed yet.
    #[cfg(feature = "approximate")]
    Formula(Formula),
}

impl Field {
    /// An entry that does not matter is given a neighbour's value.
    pub fn new(scalar: Scalar, values: Vec<i64>, matters: Vec<bool>) -> Self {
        let (values, allowed) = match matters.contains(&false) {
            true => (
                layout::repeating(&layout::partial(&values, &matters)),
                Allowed::Where(Arc::new(matters)),
            ),
            false => (values, Allowed::Exact),
        };
        Self {
            scalar,
            is_narrowest: false,
            is_computed: false,
            values: Arc::new(values),
            allowed,
            default: None,
        }
    }

    /// The values of these entries, in this order.
    pub fn picked(&self, entries: &[usize]) -> Values {
        Arc::new(entries.iter().map(|&entry| self.values[entry]).collect())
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

    pub fn is_curve(&self) -> bool {
        !matches!(self.allowed, Allowed::Exact | Allowed::Where(_))
    }

    pub fn is_listed(&self) -> bool {
        match &self.allowed {
            #[cfg(feature = "approximate")]
            Allowed::Within(own) => own.curve.listed.is_some(),
            _ => !self.is_curve(),
        }
    }

    /// Whether an error has been allowed.
    pub fn has_error(&self) -> bool {
        match &self.allowed {
            #[cfg(feature = "approximate")]
            Allowed::Within(_) => true,
            _ => false,
        }
    }

    /// Whether a layout of it may be fitted to samples, and so may fail its proof.
    pub fn may_be_sampled(&self) -> bool {
        match &self.allowed {
            #[cfg(feature = "approximate")]
            Allowed::Within(own) => !own.curve.promise.is_rounded(),
            _ => false,
        }
    }

    pub(super) fn mask(&self) -> Option<&Mask> {
        match &self.allowed {
            Allowed::Where(matters) => Some(matters),
            #[cfg(feature = "approximate")]
            Allowed::Within(own) => own.matters.as_ref(),
            _ => None,
        }
    }

    pub fn matters_at(&self, entry: usize) -> bool {
        self.mask().is_none_or(|matters| matters[entry])
    }

    /// What the lookup adds to each stored number.
    pub fn origin(&self) -> i128 {
        match &self.allowed {
            #[cfg(feature = "approximate")]
            Allowed::Within(own) => own.curve.promise.origin(),
            _ => 0,
        }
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

    pub(super) fn is_float(&self) -> bool {
        matches!(self.scalar, Scalar::Float(_))
    }

    pub(super) fn is_number(&self) -> bool {
        self.scalar.is_integer() || self.is_float()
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
