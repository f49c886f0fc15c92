//! How far a curve's results may stray.

use std::fmt;
use std::str::FromStr;

use crate::Error;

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
    amount: f64,
    is_percent: bool,
    pub(super) is_monotone: bool,
}

impl Tolerance {
    /// An error in the units of the results.
    pub const fn units(units: f64) -> Self {
        Self { amount: units, is_percent: false, is_monotone: false }
    }

    /// An error as a share of the span from the least value to the greatest.
    pub const fn percent(percent: f64) -> Self {
        Self { is_percent: true, ..Self::units(percent) }
    }

    /// Also keeps the results of a rising curve from ever falling, and the reverse. The table must
    /// have one dimension.
    pub const fn monotone(self) -> Self {
        Self { is_monotone: true, ..self }
    }

    /// The error in units, for values that span so many.
    pub(super) fn bound(self, span: f64) -> Result<f64, Error> {
        if !self.is_valid() {
            return Err(Error::Tolerance(self.to_string()));
        }
        // Minus zero would be printed with its sign.
        Ok(if self.is_percent { span * self.amount / 100.0 } else { self.amount }.abs())
    }

    fn is_valid(self) -> bool {
        self.amount.is_finite() && self.amount >= 0.0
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
        write!(formatter, "{}{}", self.amount, if self.is_percent { "%" } else { "" })
    }
}
