//! Lossless O(1) ways to store a sequence of unsigned integers.
//!
//! Layouts nest, since the index of one is itself a table. Each module holds one layout and
//! proposes the [`Plan`]s in which it is outermost; [`search`] keeps the best of them.

pub(crate) mod bands;
mod bits;
mod blocks;
mod levels;
mod lines;
mod overlap;
mod palette;
mod ramp;
mod search;

use std::fmt;
use std::ops::Add;
use std::rc::Rc;

pub(crate) use bits::{packed, whole_bytes};
pub(crate) use search::trade_offs;

use crate::program::{Body, Expr, Program, Source};

/// Shared, because many plans are proposed for the same values and only one is built. Never empty.
pub(crate) type Values = Rc<Vec<u64>>;

pub(crate) type Plan = Rc<dyn Layout>;

/// Displays as a short description, for reports.
pub(crate) trait Layout: fmt::Display {
    fn cost(&self) -> Cost;

    /// Adds the arrays and functions, named after `role`, and returns what to look values up in.
    fn build(&self, program: &mut Program, role: &'static str) -> Source;

    /// Whether the lookup takes a row and a column, rather than one index.
    fn takes_rows(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cost {
    /// Array reads in the longest lookup.
    pub loads: u32,
    pub bytes: usize,
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { loads: self.loads + other.loads, bytes: self.bytes + other.bytes }
    }
}

/// How a lookup comes by a row and a column without dividing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Split {
    /// The caller has both: rows are this long.
    Given(usize),
    /// Rows are 2 to this power long.
    Shift(u32),
}

impl Split {
    fn row_length(self) -> usize {
        match self {
            Self::Given(length) => length,
            Self::Shift(shift) => 1 << shift,
        }
    }

    /// Starts a function, and gives its row and column.
    fn open(self) -> (Body, [Expr; 2]) {
        let Self::Shift(shift) = self else { return Body::taking(["row", "column"]) };
        let (mut body, [index]) = Body::taking(["index"]);
        let block = body.bind("block", &index >> u64::from(shift));
        let within = body.bind("within", index & ((1 << shift) - 1));
        (body, [block, within])
    }
}

fn bits_for(value: u64) -> u32 {
    u64::BITS - value.leading_zeros()
}

fn largest(values: &[u64]) -> u64 {
    values.iter().copied().fold(0, u64::max)
}

/// Signed numbers as distances above the least of them, with that least, if the distances fit.
fn above_least(numbers: impl Iterator<Item = i128> + Clone) -> Option<(Values, i128)> {
    let least = numbers.clone().min()?;
    let distances: Option<Vec<u64>> =
        numbers.map(|number| (number - least).try_into().ok()).collect();
    Some((Rc::new(distances?), least))
}

/// The item that makes up more than half of a sequence, if any does; otherwise a frequent one.
fn majority<T: PartialEq + Default>(items: impl Iterator<Item = T>) -> T {
    let (mut leader, mut lead): (T, usize) = (T::default(), 0);
    for item in items {
        if lead == 0 {
            (leader, lead) = (item, 1);
        } else {
            lead = if item == leader { lead + 1 } else { lead - 1 };
        }
    }
    leader
}

#[cfg(test)]
mod tests;
