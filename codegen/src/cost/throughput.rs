//! The cost model for `NAME_many`, which makes many lookups at once on a large core.
//!
//! A single lookup is timed by its latency. Here the lookups are branch-free and independent, so
//! what counts is throughput: arithmetic is shared out over the lanes of a vector, and reads
//! overlap. Two forms are priced, and the faster counts. One runs in stages and reads its arrays
//! from memory. The other keeps small arrays in vector registers.
//!
//! The times in this file are in hundredths of a cycle for each lookup, with vectors of 256 bits.

use super::Cost;
use crate::program::{Expr, Getter, LaneProgram, LaneStep, Node, Operator, Program, Stages};

/// A step on 32-bit lanes.
const STEP: u32 = 5;
/// A load of an index, the read, and a store of the item.
const READ: u32 = 80;
/// An instruction on 32-bit lanes, where no load runs beside it.
const STEP_IN_LANES: u32 = 6;
/// One shuffle picks among this many items in a register, with lanes of either width.
const ITEMS_PER_SHUFFLE: usize = 8;
/// Storing a value for a later stage, or loading it there.
const CARRY: u32 = 6;

/// Sizes of array in bytes, each with the time that a read of a larger array adds.
const CACHE_MISSES: [(usize, u32); 4] =
    [(16 << 20, 1200), (1 << 20, 600), (256 << 10, 120), (32 << 10, 50)];

/// The code of one stage's loop.
const BYTES_PER_STAGE: usize = 40;
/// The code of one step within a stage.
const BYTES_PER_STEP: usize = 6;

/// The cost of a lookup with `NAME_many`: the flash of both functions, and the time for each of
/// many keys. `single` is the cost of the getter that `branch_free` was made from. With
/// `has_lanes`, small arrays may be read from registers.
pub(crate) fn estimate_many(
    program: &Program,
    branch_free: &Getter,
    single: Cost,
    has_lanes: bool,
) -> Cost {
    let stages = Stages::of(program, &branch_free.function);
    let carried: usize = stages.all.iter().map(|one| one.inputs.len() + one.outputs.len()).sum();
    let (mut time, mut steps): (u32, usize) = (CARRY * carried as u32, carried);
    branch_free.function.block.walk(&mut |expr| {
        let own: u32 = time_of(program, expr);
        (time, steps) = (time + own, steps + usize::from(own > 0));
    });
    let in_lanes = LaneProgram::all(program, &branch_free.function).filter(|_| has_lanes);
    let time: u32 = in_lanes.map(|lanes| time_in_lanes(program, &lanes)).fold(time, u32::min);
    let code: usize = BYTES_PER_STAGE * stages.all.len() + BYTES_PER_STEP * steps;
    Cost { flash: single.flash + code, time: time.div_ceil(10), ..single }
}

/// The time of one step, without its operands.
fn time_of(program: &Program, expr: &Expr) -> u32 {
    let step: u32 = STEP * expr.ty.bits.div_ceil(u32::BITS);
    match &*expr.node {
        Node::Read(id, index) if index.as_constant().is_none() => {
            let array = program.array(*id);
            let miss = CACHE_MISSES.iter().find(|&&(bytes, _)| array.bytes() > bytes);
            let pieces: u32 = array.window.count_ones();
            READ * pieces
                + READ / 4 * u32::from(array.window > 1)
                + miss.map_or(0, |&(_, time)| time)
        }
        Node::Binary { operator: Operator::Multiply, .. } if expr.ty.bits > u32::BITS => 6 * step,
        Node::Binary { operator: Operator::Divide | Operator::Remainder, .. } => 8 * step,
        Node::Binary { operator: Operator::Multiply, .. } | Node::Select(..) => 2 * step,
        Node::Binary { .. } => step,
        Node::Cast(inner) if inner.ty.bits != expr.ty.bits => step,
        _ => 0,
    }
}

/// The time with the arrays in registers. Lanes of half the width take half as long.
fn time_in_lanes(program: &Program, lanes: &LaneProgram) -> u32 {
    let steps = lanes.variables.iter().filter_map(|(_, step)| step.as_ref()).chain([&lanes.result]);
    let (load_and_store, mut open) = (5, Vec::from_iter(steps));
    let mut instructions: usize = load_and_store;
    while let Some(step) = open.pop() {
        let (own, operands): (usize, &[LaneStep]) = match step {
            LaneStep::Constant(_) | LaneStep::Variable(_) => (0, &[]),
            LaneStep::Pick { table, index } => {
                let length: usize = program.array(lanes.tables[*table].0).length;
                (3 * length.div_ceil(ITEMS_PER_SHUFFLE) - 1, std::slice::from_ref(index))
            }
            LaneStep::Binary { operator: Operator::Multiply, operands, .. } => (2, &operands[..]),
            LaneStep::Binary { operands, .. } => (1, &operands[..]),
            LaneStep::HighProduct { factors, .. } => (1, &factors[..]),
            LaneStep::Select { operands, .. } => (4, &operands[..]),
        };
        instructions += own;
        open.extend(operands);
    }
    (instructions as u32).saturating_mul(STEP_IN_LANES * lanes.bits) / u32::BITS
}
