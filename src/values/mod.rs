//! The values of a user's table, and the sources that they come from.

mod collector;
mod doubts;
pub(crate) mod file;
pub(crate) mod list;

use std::ops::RangeInclusive;

use dabiao_codegen::{Error, Table};

/// What every source comes down to.
pub(crate) struct Given {
    pub domain: Vec<RangeInclusive<i128>>,
    /// In row-major order.
    pub values: Vec<i128>,
}

impl Given {
    pub fn table(&self, name: &str) -> Result<Table, Error> {
        Table::from_slice(name, &self.domain[..], &self.values)
    }

    /// What stands for it in a fingerprint.
    pub fn identity(&self) -> impl Iterator<Item = i128> {
        self.values.iter().copied()
    }
}
