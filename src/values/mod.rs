//! The values of a user's table, and the sources that they come from.

pub(crate) mod axis;
mod collector;
pub(crate) mod computed;
mod doubts;
pub(crate) mod file;
pub(crate) mod list;

use std::ops::RangeInclusive;

use dabiao_codegen::{Error, Table};

/// What every source comes down to.
pub(crate) struct Samples {
    pub domain: Vec<RangeInclusive<i128>>,
    /// In row-major order.
    pub values: Vec<i128>,
}

impl Samples {
    pub fn table(&self, name: &str) -> Result<Table, Error> {
        Table::from_slice(name, &self.domain[..], &self.values)
    }

    /// What stands for it in a fingerprint. A table of whole numbers from index 0 must always be
    /// just those numbers, so all else has a tag that puts it beyond 64 bits.
    pub fn identity(&self) -> impl Iterator<Item = i128> {
        const START: i128 = 1 << 80;
        let starts = self.domain.iter().map(|range| *range.start()).filter(|&start| start != 0);
        starts.map(|start| START + start).chain(self.values.iter().copied())
    }
}
