//! The cost model: estimates a program's flash and time on a target, without compiling it.
//!
//! The model is static and driven by tables. It walks a program's steps, and adds up the price of
//! the instructions that a C compiler at `-Os` would pick for each. Reading one of 256 16-bit
//! values on a Cortex-M0 comes to:
//!
//! ```text
//!                      bytes  instructions  cycles
//! the array's address      6             1       2
//! doubling the index       2             1       1
//! the load                 2             1       2
//! the data               512
//! ```
//!
//! Only the program is looked at, so a new layout needs no formula, and a new target needs only its
//! prices.
//!
//! | module | job |
//! |---|---|
//! | [`target`] | The public [`Target`], with each one's names and traits. |
//! | [`chips`] | The price of each kind of step on each processor. |
//! | [`bill`] | The walk that adds those up. |
//! | [`library`] | The steps that may become calls of the compiler's library. |
//! | `estimate` | The entry points: for a plan's steps, a whole getter, and a library of them. |
//! | [`throughput`] | A separate, simpler model for `NAME_many`. |
//!
//! The scripts in `tests/targets/chips` compare the estimates with real compilers and emulators.

mod bill;
mod chips;
mod estimate;
mod library;
mod target;
mod throughput;

pub(crate) use estimate::{estimate, estimate_functions, estimate_getter};
pub use target::Target;
pub(crate) use throughput::estimate_many;

/// An estimate for one lookup, in C at `-Os`. Times are for the slowest arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cost {
    /// The bytes of data and code, with any routines from the compiler's library.
    pub flash: usize,
    /// The bytes of data alone, which are exact.
    pub data: usize,
    /// The cycles, in tenths, so that small differences still order the layouts.
    pub time: u32,
    pub instructions: u32,
    /// The reads from arrays.
    pub loads: u32,
    /// The bytes of the largest array, which some targets limit.
    pub largest_array: usize,
    /// Whether the lookup decodes a block of entropy-coded data.
    pub is_coded: bool,
}

impl Cost {
    /// The time in whole cycles, rounded up.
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
            is_coded: self.is_coded || other.is_coded,
        }
    }
}
