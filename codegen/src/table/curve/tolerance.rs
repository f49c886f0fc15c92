//! The error that a user allows a curve, as it was stated: in units, as a percentage of the span of
//! the values, or as a share of each value.
//!
//! A percentage means nothing until the values are known. A [`Tolerance`] then becomes an
//! `Allowance`, which is what the layouts and the proof use.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::verify::Allowance;

/// The error that [`Table::within`](crate::Table::within) allows each result.
///
/// ```
/// use dabiao_codegen::Tolerance;
///
/// assert_eq!("1.5".parse(), Ok(Tolerance::units(1.5)));
/// assert_eq!("0.1%".parse(), Ok(Tolerance::percent(0.1)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Tolerance {
    /// The absolute error: in units, or if `is_percent` as a percentage of the span.
    amount: f64,
    is_percent: bool,
    /// The relative error, as a share of each value.
    share: f64,
    pub(super) is_monotone: bool,
    /// Whether the results that are exact by default have to be so.
    pub(super) is_exact: bool,
}

impl Tolerance {
    /// An error in the units of the results.
    pub const fn units(units: f64) -> Self {
        Self { amount: units, is_percent: false, share: 0.0, is_monotone: false, is_exact: true }
    }

    /// An error as a share of the span from the least value to the greatest. For a share of each
    /// value, see [`Tolerance::relative`]. It is refused if it comes to more than most of the
    /// values.
    pub const fn percent(percent: f64) -> Self {
        Self { is_percent: true, ..Self::units(percent) }
    }

    /// An error as a share of each value, such as `1e-6`. It must be below 1.
    pub const fn relative(share: f64) -> Self {
        Self::units(0.0).or_relative(share)
    }

    /// Allows this share of each value, wherever that is the larger error.
    ///
    /// ```
    /// use dabiao_codegen::{Table, Tolerance};
    ///
    /// let growth = Table::from_fn("growth", 0..1000, |x| (f64::from(x) / 50.0).exp())?;
    /// let lookup = growth.within(Tolerance::units(0.5).or_relative(0.001))?.pack()?;
    /// assert_eq!(lookup.get(&[50]), Some(vec![3]));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    pub const fn or_relative(self, share: f64) -> Self {
        Self { share, ..self }
    }

    /// Also keeps the results of a rising curve from ever falling, and the reverse. The table must
    /// have one dimension.
    pub const fn monotone(self) -> Self {
        Self { is_monotone: true, ..self }
    }

    /// Gives up the results that are [exact by default](crate::Table::exact_at), which may save a
    /// few bytes.
    pub const fn inexact(self) -> Self {
        Self { is_exact: false, ..self }
    }

    /// The absolute error in units, for values that span so many. Any relative error is left out.
    #[doc(hidden)]
    pub fn in_units(self, span: f64) -> f64 {
        if self.is_percent { span * self.amount / 100.0 } else { self.amount }
    }

    /// The allowance for values that span so many units. Fails if the tolerance is not valid.
    pub(super) fn allowance(self, span: f64) -> Result<Allowance, Error> {
        if !self.is_valid() {
            return Err(Error::Tolerance(self.to_string()));
        }
        // Minus zero would be printed with its sign.
        Ok(Allowance { units: self.in_units(span).abs(), share: self.share.abs() })
    }

    /// Refuses a percentage of the span that comes to more than most of the values.
    ///
    /// Whoever gives a percentage may mean it of each value. Where the values differ widely in
    /// size, a share of their span would then leave most results without one right digit. Zeros do
    /// not count, since they have no size to keep. A user who gives a relative error too knows the
    /// difference, and is not refused.
    pub(super) fn check_not_swamped(
        self,
        allowance: Allowance,
        values: impl Iterator<Item = f64>,
    ) -> Result<(), Error> {
        let sizes = values.map(f64::abs).filter(|&size| size > 0.0);
        let vote = |size: f64| if size < allowance.units { 1_i64 } else { -1 };
        if self.is_of_span() && self.share == 0.0 && sizes.map(vote).sum::<i64>() > 0 {
            return Err(Error::Swamped {
                share: self.to_string(),
                units: format!("{:.2e}", allowance.units),
            });
        }
        Ok(())
    }

    /// Whether the error depends on the span of the values.
    pub(super) fn is_of_span(self) -> bool {
        self.is_percent && self.amount > 0.0
    }

    fn is_valid(self) -> bool {
        self.amount.is_finite() && self.amount >= 0.0 && (0.0..1.0).contains(&self.share)
    }
}

impl FromStr for Tolerance {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let tolerance = match text.trim().strip_suffix('%') {
            Some(share) => share.trim_end().parse().map(Self::percent),
            None => text.trim().parse().map(Self::units),
        };
        let refusal = || Error::Tolerance(text.chars().take(64).collect());
        tolerance.ok().filter(|tolerance| tolerance.is_valid()).ok_or_else(refusal)
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.amount, if self.is_percent { "%" } else { "" })?;
        if self.share == 0.0 {
            Ok(())
        } else {
            write!(formatter, " or {} of each value", self.share)
        }
    }
}
