//! The layout of a table in coded blocks: it finds an entry's block, and decodes up to that entry.
//!
//! A block has a fixed number of items, which bounds the steps. If those are entries, the block's
//! number is the index shifted right. If they are runs, a binary search of the blocks' first indices
//! gives it. Longer blocks need a smaller index, and take more time.

use std::fmt;
use std::sync::Arc;

use super::model::Budget;
use super::sequence_decoder::SequenceDecoder;
use super::transform::{Runs, Transform, Transformed};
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
        plans(|length| Transformed::of_entries(&values, length), others, target)
    })
}

/// The same for a table of one axis that is given as runs.
pub(in crate::layout) fn run_plans(runs: &Runs, others: &[Plan], target: Target) -> Vec<Plan> {
    plans(|length| Transformed::of_runs(runs, length), others, target)
}

/// `forms` gives a table's forms for a length of block.
fn plans<Forms: IntoIterator<Item = Transformed>>(
    forms: impl Fn(usize) -> Forms,
    others: &[Plan],
    target: Target,
) -> Vec<Plan> {
    let to_beat: usize = min_flash(others);
    let max_bits: f64 = 8.0 * to_beat.saturating_sub(MIN_FLASH) as f64 * MAX_GAIN_BY_CLUES;
    let lengths = BLOCK_LENGTHS.into_iter().filter(|_| to_beat > MIN_FLASH);
    let decoders = lengths
        .flat_map(|length| SequenceDecoder::all(forms(length), max_bits, Budget::flash(target)));
    let plans = decoders.filter_map(|decoder| plan(decoder, target));
    plans.filter(|plan| plan.cost.flash < to_beat).collect()
}

/// `None` if some step would need more than 64 bits.
pub(super) fn plan(decoder: SequenceDecoder, target: Target) -> Option<Plan> {
    let form: &Transformed = &decoder.sequence.form;
    let extent =
        Extent { axes: vec![Interval::new(0, form.length() - 1)], interval: form.interval };
    let firsts = (0..form.blocks()).map(|block| form.start_of(block).0);
    // The last variant is the one with the least code.
    let search = || SortedArray::variants(&Arc::new(firsts.collect()), target).pop();
    let firsts: Option<SortedArray> = form.transform.has_runs().then(search).flatten();
    Plan::new(CodedBlocks { decoder, firsts }, &extent, target)
}

impl CodedBlocks {
    /// The items in a block. A run has two tokens, unless it is a toggle.
    fn block_length(&self) -> usize {
        let form: &Transformed = &self.decoder.sequence.form;
        form.block_length / if form.transform == Transform::Runs { 2 } else { 1 }
    }
}

impl Layout for CodedBlocks {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let form: &Transformed = &self.decoder.sequence.form;
        let (length, items) =
            (self.block_length(), if form.transform.has_runs() { "runs" } else { "entries" });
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
            ("block", Interval::below(form.blocks())),
            ("sought", Interval::new(0, form.length() - 1)),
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
                |body, token| self.decoder.undo(body, token),
            )
        });
        body.call(decoder, &[block, index])
    }
}

impl fmt::Display for CodedBlocks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "coded/{}({})", self.block_length(), self.decoder)
    }
}
