//! Gathers a table's values, as long as one type can hold them all.

use std::fmt;

/// Why a value cannot join the others. It displays as a clause that follows the value.
#[derive(Clone, Copy)]
pub(super) enum Misfit {
    TooLarge,
    BothSigns,
}

impl fmt::Display for Misfit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason: &str = match self {
            Self::TooLarge => "which does not fit in 64 bits",
            Self::BothSigns => {
                "but no 64-bit type holds both negative values and ones above 2^63 - 1"
            }
        };
        write!(formatter, "{reason}; scale the values down")
    }
}

#[derive(Default)]
pub(super) struct Collector {
    values: Vec<i128>,
    extremes: (i128, i128),
}

impl Collector {
    pub fn count(&self) -> usize {
        self.values.len()
    }

    pub fn push_whole(&mut self, value: i128) -> Result<(), Misfit> {
        if !(i64::MIN.into()..=u64::MAX.into()).contains(&value) {
            return Err(Misfit::TooLarge);
        }
        self.extremes = (self.extremes.0.min(value), self.extremes.1.max(value));
        if self.extremes.0 < 0 && self.extremes.1 > i64::MAX.into() {
            return Err(Misfit::BothSigns);
        }
        self.values.push(value);
        Ok(())
    }

    pub fn push_float(&mut self, value: f64) -> Result<(), Misfit> {
        self.push_whole(libm::rint(value) as i128)
    }

    pub fn finish(self) -> Vec<i128> {
        self.values
    }
}
