//! The values of a user's table, and the sources that they come from.

mod accumulator;
pub(crate) mod axis;
pub(crate) mod computed;
mod decimals;
mod doubts;
pub(crate) mod exact;
pub(crate) mod file;
pub(crate) mod list;
pub(crate) mod points;
mod polyline;

use std::ops::RangeInclusive;

use dabiao_codegen::{Error, Table};

pub(crate) use accumulator::{Numbers, Precision};

/// What every source comes down to.
pub(crate) struct Samples {
    pub domain: Vec<RangeInclusive<i128>>,
    /// In row-major order.
    pub numbers: Numbers,
}

impl Samples {
    pub fn table(&self, name: &str) -> Result<Table, Error> {
        match &self.numbers {
            Numbers::Whole(values) => Table::from_slice(name, &self.domain[..], values),
            Numbers::Real(values) => Table::from_slice(name, &self.domain[..], values),
        }
    }

    /// What stands for it in a fingerprint. A table of whole numbers from index 0 must always be
    /// just those numbers, so all else has a tag that puts it beyond 64 bits.
    pub fn identity(&self) -> impl Iterator<Item = i128> {
        const START: i128 = 1 << 80;
        const REAL: i128 = 1 << 96;
        let (whole, real): (&[i128], &[f64]) = match &self.numbers {
            Numbers::Whole(values) => (values, &[]),
            Numbers::Real(values) => (&[], values),
        };
        let real = real.iter().map(|value| REAL + i128::from(value.to_bits()));
        let starts = self.domain.iter().map(|range| *range.start()).filter(|&start| start != 0);
        starts.map(|start| START + start).chain(whole.iter().copied()).chain(real)
    }
}
