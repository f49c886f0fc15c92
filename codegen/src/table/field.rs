//! One column of a table: one number of its values, for each of its entries.
//!
//! A table of `(u8, f32)` has two fields. Each may get a layout of its own, so each records what a
//! layout needs to know: the numbers, their type, and how much freedom the lookup has in returning
//! them.

use std::sync::Arc;

#[cfg(feature = "approximate")]
use super::curve::CurveField;
use crate::Error;
use crate::layout::{self, Values};
use crate::program::{IntType, Interval, Scalar};
#[cfg(feature = "approximate")]
use crate::verify::Reference;

/// For each entry, whether its value matters. One that does not is a *don't-care*.
pub(super) type Mask = Arc<Vec<bool>>;

/// One number of a table's values, for each entry.
#[derive(Clone)]
pub(crate) struct Field {
    /// The type in which the lookup returns the number.
    pub scalar: Scalar,
    /// Whether `scalar` was inferred as the narrowest type that holds the values, rather than
    /// chosen by the user. It may then be widened, as for a default.
    pub is_type_inferred: bool,
    /// Whether the values are those of a function rather than a mere list, so that a curve keeps
    /// their zeros and signs.
    pub is_computed: bool,
    /// For each entry, a number that the lookup may return. One above `i64::MAX` is kept as the
    /// `i64` with the same bits, which the result's cast restores. A field that is not listed has
    /// just its least and its greatest number here.
    pub values: Values,
    pub allowed: AllowedResults,
    /// The result for an argument that has no entry.
    pub default: Option<i128>,
}

/// Which results are right for an entry.
#[derive(Clone)]
pub(crate) enum AllowedResults {
    /// Only the entry's value.
    Exact,
    /// The entry's value where the mask is true, and anything elsewhere.
    Where(Mask),
    /// Any number within the curve's error bounds.
    #[cfg(feature = "approximate")]
    Within(Arc<CurveField>),
    /// Not settled yet: the values are this function's, and an error has still to be allowed.
    #[cfg(feature = "approximate")]
    Formula(Reference),
}

impl Field {
    /// An exact field. A don't-care entry is given a neighbour's value, so that it widens no
    /// interval.
    pub fn new(scalar: Scalar, values: Vec<i64>, matters: Vec<bool>) -> Self {
        let (values, allowed) = match matters.contains(&false) {
            true => (
                layout::fill_by_repeating(&layout::with_dont_cares(&values, &matters)),
                AllowedResults::Where(Arc::new(matters)),
            ),
            false => (values, AllowedResults::Exact),
        };
        Self {
            scalar,
            is_type_inferred: false,
            is_computed: false,
            values: Arc::new(values),
            allowed,
            default: None,
        }
    }

    /// The values of these entries, in this order.
    pub fn values_at(&self, entries: &[usize]) -> Values {
        Arc::new(entries.iter().map(|&entry| self.values[entry]).collect())
    }

    /// Keeps only these entries, in this order. The mask is dropped, since a map has no
    /// don't-cares.
    pub(super) fn keep_only(&mut self, entries: &[usize]) {
        (self.values, self.allowed) = (self.values_at(entries), AllowedResults::Exact);
    }

    /// Whether two entries have one value, or neither matters.
    pub(super) fn agrees(&self, one: usize, other: usize) -> bool {
        let cell = |entry: usize| self.matters_at(entry).then(|| self.values[entry]);
        cell(one) == cell(other)
    }

    /// Whether the field is approximated, or is a formula that is yet to be.
    pub fn is_curve(&self) -> bool {
        !matches!(self.allowed, AllowedResults::Exact | AllowedResults::Where(_))
    }

    /// Whether `values` has a number for each entry.
    pub fn is_listed(&self) -> bool {
        match &self.allowed {
            #[cfg(feature = "approximate")]
            AllowedResults::Within(own) => own.curve.listed_bounds.is_some(),
            _ => !self.is_curve(),
        }
    }

    /// Whether an error has been allowed.
    pub fn has_error(&self) -> bool {
        match &self.allowed {
            #[cfg(feature = "approximate")]
            AllowedResults::Within(_) => true,
            _ => false,
        }
    }

    /// Whether a layout of this field may be fitted to samples only, and so may fail its proof.
    pub fn may_be_sampled(&self) -> bool {
        match &self.allowed {
            #[cfg(feature = "approximate")]
            AllowedResults::Within(own) => {
                !own.curve.promise.is_rounded() || own.curve.promise.plane.is_some()
            }
            _ => false,
        }
    }

    /// Which entries matter, or `None` if all do.
    pub(super) fn mask(&self) -> Option<&Mask> {
        match &self.allowed {
            AllowedResults::Where(matters) => Some(matters),
            #[cfg(feature = "approximate")]
            AllowedResults::Within(own) => own.matters.as_ref(),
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
            AllowedResults::Within(own) => own.curve.promise.origin(),
            _ => 0,
        }
    }

    /// The result that a stored number stands for.
    pub fn result(&self, stored: i64) -> i128 {
        self.scalar.int_type().wrap(i128::from(stored) + self.origin())
    }

    /// The interval of the field's results, its default included.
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

    /// Changes the field's integer type. It fails if the new one does not hold every result.
    pub(super) fn retype(&mut self, scalar: Scalar) -> Result<(), Error> {
        Error::check_fits(scalar.int_type().interval(), self.interval())?;
        (self.scalar, self.is_type_inferred) = (scalar, false);
        Ok(())
    }
}

/// The narrowest integer type, of 8 to 64 bits, that holds these numbers.
pub(super) fn narrowest(numbers: Interval) -> Result<Scalar, Error> {
    match IntType::holding(numbers, u8::BITS) {
        ty if ty.bits <= IntType::WIDEST => Ok(ty.into()),
        _ => Err(Error::TooWide(numbers.least..=numbers.most)),
    }
}
