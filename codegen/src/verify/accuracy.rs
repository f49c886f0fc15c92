//! The figures of how near an approximate lookup comes to its values, and the sentences that report
//! them.
//!
//! An [`Audit`] gathers the errors while the proof runs, and `approximation::audit` makes an
//! [`Accuracy`] of them. The types are here because they exist without the feature `approximate`
//! too.

use std::fmt;

use crate::text;

/// The columns that [`Accuracy::paragraph`] fills.
const REPORT_WIDTH: usize = 80;

/// The errors of a lookup on its whole domain, in the units of its results. With several
/// fields, each figure is the worst.
///
/// It displays as the sentences that the generated file has.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Accuracy {
    /// The absolute error that was allowed.
    pub bound: f64,
    /// The share of each value that was allowed instead, wherever that was more than `bound`.
    pub relative_bound: f64,
    /// The largest error that was found.
    pub largest: f64,
    /// The root of the mean square of the errors.
    pub rms: f64,
    /// Whether every input was run. Otherwise the bounds were proved over ranges of inputs, and
    /// `largest` and `rms` are those of a sample.
    pub is_enumerated: bool,
    /// The largest error that was found, as a share of what was allowed at its argument.
    pub(crate) largest_use: f64,
    /// Whether the results are proved to keep their order.
    pub(crate) is_monotone: bool,
}

/// Running totals of the errors of one column. Results must be shown to it by rising argument.
#[derive(Default)]
pub(crate) struct Audit {
    /// The rank of the last result, to check the order.
    pub(super) previous: Option<i128>,
    pub(super) largest: f64,
    pub(super) largest_use: f64,
    /// The sum of the squared errors.
    pub(super) squares: f64,
    pub(super) count: f64,
}

impl Accuracy {
    /// The worse figures of two fields of one table.
    pub(crate) fn worse(self, other: Self) -> Self {
        Self {
            bound: self.bound.max(other.bound),
            relative_bound: self.relative_bound.max(other.relative_bound),
            largest: self.largest.max(other.largest),
            largest_use: self.largest_use.max(other.largest_use),
            is_enumerated: self.is_enumerated && other.is_enumerated,
            rms: self.rms.max(other.rms),
            is_monotone: self.is_monotone && other.is_monotone,
        }
    }

    /// The displayed sentences, broken into lines.
    pub(crate) fn paragraph(self) -> String {
        text::wrapped_words_to(REPORT_WIDTH, "", self.to_string().split(' '))
    }

    /// The allowed error, as a noun phrase.
    fn allowed(self) -> String {
        let (units, share): (String, String) = (trimmed(self.bound), trimmed(self.relative_bound));
        match (self.bound > 0.0, self.relative_bound > 0.0) {
            (_, false) => units,
            (false, true) => format!("{share} of the value"),
            (true, true) => format!("{units} or {share} of the value, whichever is more"),
        }
    }

    /// Writes an error to three decimals, or to as many as give the bound three digits. It is never
    /// stated as more than the bound.
    fn rounded(self, error: f64, round: fn(f64) -> f64) -> String {
        let is_fine = |scale: &f64| self.bound * scale >= 100.0 || self.bound == 0.0;
        let mut scales = std::iter::successors(Some(1e3), |scale| Some(scale * 10.0));
        let scale: f64 = scales.find(is_fine).unwrap_or(1e3);
        trimmed((round(error * scale) / scale).min(self.bound))
    }
}

impl fmt::Display for Accuracy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rounding up keeps a stated figure a bound.
        let (largest, allowed) = (self.rounded(self.largest, f64::ceil), self.allowed());
        let rms: String = self.rounded(self.rms, f64::round);
        let percent: f64 = (self.largest_use * 1e3).ceil() / 10.0;
        let account: String = match (self.is_enumerated, self.relative_bound > 0.0) {
            (true, false) => format!(
                "Checked on every input: the largest error is {largest} of the {allowed} allowed, \
                 and the RMS error is {rms}."
            ),
            (true, true) => format!(
                "Checked on every input: no error is above {allowed}. The worst takes {percent}% \
                 of that."
            ),
            (false, _) => format!(
                "Proved for every input, over ranges: no error is above {allowed}. In a sample, \
                 the worst takes {percent}% of that."
            ),
        };
        let order = if self.is_monotone { " The results never step backwards." } else { "" };
        write!(formatter, "{account}{order}")
    }
}

/// Writes a number without its last digits, which are noise where the bound was worked out as a
/// share of the span.
fn trimmed(number: f64) -> String {
    let is_small: bool = number > 0.0 && number < 1e-3;
    let text: String = if is_small { format!("{number:.8e}") } else { format!("{number:.9}") };
    let rounded: f64 = text.parse().unwrap_or(number);
    if is_small { format!("{rounded:e}") } else { rounded.to_string() }
}
