//! How far a result may be from its value.

/// The larger of the two errors is allowed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Allowance {
    /// In the units of the results.
    pub units: f64,
    /// As a share of the value.
    pub share: f64,
}

impl Allowance {
    pub fn at(self, value: f64) -> f64 {
        self.units.max(self.share * value.abs())
    }
}
