//! How near a curve's lookup comes to its values.

use std::fmt;

use crate::text;

const REPORT_WIDTH: usize = 80;

/// The errors of a lookup on its whole domain, in the units of its results. With several
/// fields, each figure is the worst.
///
/// It displays as the sentences that the generated file has.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Accuracy {
    /// The most that was allowed.
    pub bound: f64,
    /// The most that was found.
    pub largest: f64,
    /// The root of the mean square.
    pub rms: f64,
    pub(crate) is_monotone: bool,
}

impl Accuracy {
    /// The worse figures of two fields of one table.
    pub(crate) fn worse(self, other: Self) -> Self {
        Self {
            bound: self.bound.max(other.bound),
            largest: self.largest.max(other.largest),
            rms: self.rms.max(other.rms),
            is_monotone: self.is_monotone && other.is_monotone,
        }
    }

    pub(crate) fn paragraph(self) -> String {
        text::filled_to(REPORT_WIDTH, "", self.to_string().split(' '))
    }
}

impl fmt::Display for Accuracy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rounding up keeps the stated figure a bound.
        let largest = ((self.largest * 1e3).ceil() / 1e3).min(self.bound);
        write!(
            formatter,
            "Checked on every input: the largest error is {} of the {} allowed, and the RMS error \
             is {}.",
            short(largest),
            short(self.bound),
            short((self.rms * 1e3).round() / 1e3)
        )?;
        let order = if self.is_monotone { " The results never step backwards." } else { "" };
        formatter.write_str(order)
    }
}

/// The number without its last digits, which a share of the span leaves noisy.
fn short(number: f64) -> f64 {
    format!("{number:.9}").parse().unwrap_or(number)
}
