//! What a program costs on a target, from the program alone.
//!
//! A new layout therefore needs no formula, and a new target is one row of prices.

mod bill;
mod chips;
mod estimate;
mod library;
mod target;
mod throughput;

pub(crate) use estimate::{estimate, estimate_getter};
pub use target::Target;
pub(crate) use throughput::estimate_many;

/// An estimate for one lookup, in C at `-Os`. Times are for the slowest arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cost {
    /// Data and code, with any helpers from the compiler's library.
    pub flash: usize,
    pub data: usize,
    /// The cycles, in tenths, so that small differences still order the layouts.
    pub time: u32,
    pub instructions: u32,
    pub loads: u32,
    pub largest_array: usize,
}

impl Cost {
    pub fn cycles(self) -> u32 {
        self.time.div_ceil(10)
    }

    /// About what two lookups cost, one after the other.
    pub fn and(self, other: Self) -> Self {
        Self {
            flash: self.flash + other.flash,
            data: self.data + other.data,
            time: self.time + other.time,
            instructions: self.instructions + other.instructions,
            loads: self.loads + other.loads,
            largest_array: self.largest_array.max(other.largest_array),
        }
    }
}
