//! The two sides of entropy coding, [`Model`] and [`Coder`], and the measures that both use.

use std::f64::consts::{LN_2, SQRT_2};
use std::fmt;
use std::sync::Arc;

use super::stream::BitReader;
use crate::Target;
use crate::cost::Cost;
use crate::layout::Plan;
use crate::layout::search::Search;
use crate::program::{Body, Expr, Role};

/// A byte of machine code takes about as much source as this many bytes of data do.
const SOURCE_CODE_WEIGHT: usize = 8;

/// Data as blocks of symbols and raw bits.
pub(super) trait Model {
    fn blocks(&self) -> usize;

    /// Every symbol is below this.
    fn alphabet(&self) -> usize;

    /// How many values each clue can take, which is at most 256.
    fn clue_ranges(&self) -> Vec<usize>;

    /// Shows each symbol of a block in turn, with its clues.
    fn symbols(&self, block: usize, visit: &mut dyn FnMut(usize, &[u8]));

    /// The fields of a block that no coder would shorten, in the order in which they are read. Each
    /// is a value and its width, and is read as one.
    fn raw_fields(&self, block: usize) -> Vec<(u64, u32)>;

    /// Shows the symbols of all blocks.
    fn all_symbols(&self, visit: &mut dyn FnMut(usize, &[u8])) {
        for block in 0..self.blocks() {
            crate::interrupt::checkpoint();
            self.symbols(block, visit);
        }
    }
}

/// Writes the steps that give a clue. It takes the clue's number, which may be a variable, and the
/// numbers that the variable can have.
pub(super) type ClueSteps<'a> = dyn Fn(&mut Body<'_>, &Expr, &[usize]) -> Expr + 'a;

/// Writes the steps that decode the next symbol.
pub(super) type SymbolSteps<'a> = dyn Fn(&mut Body<'_>, &ClueSteps<'_>) -> Expr + 'a;

/// A code that has been fitted to one model. It displays as its name in reports.
pub(super) trait Coder: fmt::Display + Send + Sync {
    /// The bits for a block's symbols, in the order in which they are read. They decode rightly
    /// whatever follows them.
    fn encode(&self, model: &dyn Model, block: usize) -> Vec<bool>;

    /// Writes the steps that start on a block, and returns the writer of those for a symbol.
    fn start<'a>(
        &'a self,
        body: &mut Body<'_>,
        role: Role,
        bits: &'a BitReader,
    ) -> Box<SymbolSteps<'a>>;
}

/// What is to be made small: the flash of a target, or a source file.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub target: Target,
    pub is_source: bool,
}

impl Budget {
    pub fn flash(target: Target) -> Self {
        Self { target, is_source: false }
    }

    /// What something with this cost takes, in bytes of data.
    pub fn size(self, cost: Cost) -> usize {
        cost.data + (cost.flash - cost.data) * if self.is_source { SOURCE_CODE_WEIGHT } else { 1 }
    }

    /// The smallest plan for one of a decoder's own tables. An empty one is never read.
    pub fn plan(self, values: impl IntoIterator<Item = i64>) -> Plan {
        let mut values: Vec<i64> = values.into_iter().collect();
        values.resize(values.len().max(1), 0);
        let plans: Vec<Plan> = Search::new(self.target).plans(&Arc::new(values));
        plans.into_iter().min_by_key(|plan| self.size(plan.cost)).expect("there is a plan")
    }
}

/// The binary logarithm of a number above 0, to about nine digits. The standard library's differs
/// between machines in its last bits, which could change a choice.
pub(super) fn log2(number: f64) -> f64 {
    let exponent: i32 = ((number * SQRT_2).to_bits() >> 52) as i32 - 1023;
    let near_one: f64 = number * crate::program::power_of_two(-exponent);
    // The series of the inverse hyperbolic tangent.
    let ratio: f64 = (near_one - 1.0) / (near_one + 1.0);
    let series =
        [9.0, 7.0, 5.0, 3.0, 1.0].iter().fold(0.0, |sum, odd| sum * ratio * ratio + 1.0 / odd);
    f64::from(exponent) + 2.0 / LN_2 * ratio * series
}

/// The turns that a loop averages, rounded up, if `count` runs of it take `turns` in all.
pub(super) fn average(turns: usize, count: usize) -> u32 {
    turns.div_ceil(count.max(1)) as u32
}
