//! The layout of a table in coded blocks: it finds an entry's block, and decodes up to that entry.
//!
//! A block has a fixed number of items, which bounds the steps. If those are entries, the block's
//! number is the index shifted right. If they are runs, a binary search of the blocks' first indices
//! gives it. Longer blocks need a smaller index, and take more time.

use std::fmt;
use std::sync::Arc;

use super::model::{Budget, Model};
use super::sequence::{Runs, Sequence};
use super::sequence_decoder::SequenceDecoder;
use crate::Target;
use crate::layout::exact::axes::in_each_order;
use crate::layout::plan::{Extent, Layout, min_flash};
use crate::layout::sorted::SortedArray;
use crate::layout::{Plan, Values};
use crate::program::{Body, Expr, Interval, Role};

/// The items in a block, for each layout that is proposed.
const BLOCK_LENGTHS: [usize; 2] = [32, 128];

/// Hardly any decoder takes less flash than this, with its tables.
const MIN_FLASH: usize = 200;

/// Clues seldom make a table smaller by more than this factor.
const MAX_GAIN_BY_CLUES: f64 = 6.0;

const DECODER: [&str; 2] =
    ["decode_block", "Decodes a block from its start, up to the entry that is sought."];

/// The layout.
struct CodedBlocks {
    decoder: SequenceDecoder,
    /// The index of each block's first entry, if the items are runs.
    firsts: Option<SortedArray>,
}

/// The plans for a table whose axes have these lengths, that are smaller than all its `others`.
pub(crate) fn table_plans(
    values: &Values,
    lengths: &[usize],
    others: &[Plan],
    target: Target,
) -> Vec<Plan> {
    in_each_order(values, &Extent::new(lengths, Interval::of(values)), target, |order| {
        let values: Values = order.apply(values);
        plans(|length| Sequence::of_entries(&values, length, Budget::flash(target)), others, target)
    })
}

/// The same for a table of one axis that is given as runs.
pub(in crate::layout) fn run_plans(runs: &Runs, others: &[Plan], target: Target) -> Vec<Plan> {
    plans(
        |length| Vec::from_iter(Sequence::of_runs(runs, length, Budget::flash(target))),
        others,
        target,
    )
}

/// `forms` gives a table's sequences for a length of block.
fn plans(forms: impl Fn(usize) -> Vec<Sequence>, others: &[Plan], target: Target) -> Vec<Plan> {
    let to_beat: usize = min_flash(others);
    let room: usize = to_beat.saturating_sub(MIN_FLASH);
    let mut plans: Vec<Plan> = Vec::new();
    for block_length in BLOCK_LENGTHS.into_iter().filter(|_| room > 0) {
        let mut forms: Vec<Sequence> = forms(block_length);
        forms.retain(|form| form.estimate / 8.0 < room as f64 * MAX_GAIN_BY_CLUES);
        let decoders = SequenceDecoder::all(forms, Budget::flash(target));
        plans.extend(decoders.into_iter().filter_map(|decoder| plan(decoder, target)));
    }
    plans.retain(|plan| plan.cost.flash < to_beat);
    plans
}

/// `None` if some step would need more than 64 bits.
pub(super) fn plan(decoder: SequenceDecoder, target: Target) -> Option<Plan> {
    let sequence: &Sequence = &decoder.sequence;
    let extent =
        Extent { axes: vec![Interval::new(0, sequence.length() - 1)], interval: sequence.interval };
    let firsts = (0..sequence.blocks()).map(|block| sequence.bound(block * sequence.block_length));
    // The last variant is the one with the least code.
    let search = || SortedArray::variants(&Arc::new(firsts.collect()), target).pop();
    let firsts: Option<SortedArray> = sequence.has_runs().then(search).flatten();
    Plan::new(CodedBlocks { decoder, firsts }, &extent, target)
}

impl Layout for CodedBlocks {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let sequence: &Sequence = &self.decoder.sequence;
        let (length, items) =
            (sequence.block_length, if sequence.has_runs() { "runs" } else { "entries" });
        body.explain(|| {
            format!(
                "The {} are entropy-coded in blocks of {length} {items}. A lookup decodes one block \
                 from its start, as far as it has to.",
                role.plural()
            )
        });
        let firsts_role =
            role.part("firsts", "first", "the index of the first of the {} in each block");
        let shift: u32 = length.next_power_of_two().ilog2();
        let index: Expr = body.bind("index", at[0].clone());
        let block: Expr = match &self.firsts {
            Some(firsts) => firsts.predecessor(body, firsts_role, &index),
            None => &index >> shift,
        };
        // The verifier runs a helper of this form once for a whole block: see `verify::resumption`.
        let parameters = [
            ("block", Interval::below(sequence.blocks())),
            ("sought", Interval::new(0, sequence.length() - 1)),
        ];
        let decoder: usize = body.add_helper(DECODER, &parameters, |body, arguments| {
            let (block, sought) = (arguments[0].within(parameters[0].1), &arguments[1]);
            let first: Expr = match &self.firsts {
                Some(firsts) => firsts.item(body, firsts_role, &block),
                None => &block << shift,
            };
            self.decoder.walk(
                body,
                role,
                [&block, &first],
                |end| sought.is_at_least(end),
                |_, _| {},
            )
        });
        body.call(decoder, &[block, index])
    }
}

impl fmt::Display for CodedBlocks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "coded/{}({})", self.decoder.sequence.block_length, self.decoder)
    }
}
