//! Chooses values for a table's don't-care entries, so that it packs well.
//!
//! The layouts know nothing of entries that do not matter. Instead the table is completed in a few
//! ways, each of which suits some layouts, and `pack` searches every completion.
//!
//! ```text
//! given          4 _ 8 4   4 5 _ _
//!
//! equal blocks   4 5 8 4   4 5 8 4     for shared blocks
//! repeated       4 4 8 4   4 5 5 5     for runs and constant ends
//! common value   4 4 8 4   4 5 4 4     for a bitmap
//! interpolated   4 6 8 4   4 5 5 5     for polynomials
//! ```
//!
//! Making the fewest distinct blocks is a graph-colouring problem. It is solved greedily: each
//! block joins the first group that agrees with it wherever both have a value.

use std::sync::Arc;

use crate::layout::{Values, bits_for, majority};
use crate::program::Interval;

/// A table with more entries than this gets only the completion with equal blocks, whose length is
/// chosen on this many entries.
const MAX_FILLED_EVERY_WAY: usize = 1 << 18;

/// A block is compared with about this many groups, the most recently used first.
const MAX_COMPARED: usize = 512;

/// The lengths of block that are tried, besides those of the table's rows.
const BLOCK_LENGTHS: [usize; 6] = [128, 64, 32, 16, 8, 4];

/// A sequence with `None` for each entry that does not matter.
type Partial = Vec<Option<i64>>;

/// The values, with `None` for each that does not matter.
pub(crate) fn with_dont_cares(values: &[i64], matters: &[bool]) -> Partial {
    values.iter().zip(matters).map(|(&value, &matters)| matters.then_some(value)).collect()
}

/// The distinct completions of a table, whose axes have these lengths. All are in row-major order.
pub(crate) fn completions(values: &[i64], matters: &[bool], lengths: &[usize]) -> Vec<Values> {
    let partial = with_dont_cares(values, matters);
    let mut all: Vec<Vec<i64>> = vec![fill_by_repeating(&merged(&partial, lengths))];
    if values.len() <= MAX_FILLED_EVERY_WAY {
        let common = majority(partial.iter().flatten().copied());
        let with_common = partial.iter().map(|value| value.unwrap_or(common)).collect();
        all.extend([fill_by_repeating(&partial), with_common, interpolated(&partial)]);
    }
    all.sort_unstable();
    all.dedup();
    all.into_iter().map(Arc::new).collect()
}

/// Fills each gap with the value before it. A gap at the start takes the value after it.
pub(crate) fn fill_by_repeating(partial: &[Option<i64>]) -> Vec<i64> {
    let mut last: i64 = partial.iter().flatten().copied().next().unwrap_or(0);
    let repeat = |value: &Option<i64>| {
        last = value.unwrap_or(last);
        last
    };
    partial.iter().map(repeat).collect()
}

/// Fills each gap by linear interpolation between its neighbours, which keeps a curve smooth.
fn interpolated(partial: &[Option<i64>]) -> Vec<i64> {
    let mut filled = fill_by_repeating(partial);
    let known: Vec<usize> = (0..partial.len()).filter(|&at| partial[at].is_some()).collect();
    for (&from, &to) in known.iter().zip(known.iter().skip(1)) {
        let (start, rise) =
            (i128::from(filled[from]), i128::from(filled[to]) - i128::from(filled[from]));
        for (value, step) in filled[from..to].iter_mut().zip(0..) {
            *value = (start + rise * step / (to - from) as i128) as i64;
        }
    }
    filled
}

/// Fills gaps so that blocks become equal: at the length that saves most, and then at the shorter
/// ones that divide it. Some gaps may be left.
fn merged(partial: &[Option<i64>], lengths: &[usize]) -> Partial {
    let width = Interval::of(&fill_by_repeating(partial)).bits() as usize;
    let rows = (1..lengths.len()).map(|axis| lengths[axis..].iter().product::<usize>());
    let block_lengths: Vec<usize> = rows.chain(BLOCK_LENGTHS).collect();
    let sample = &partial[..partial.len().min(MAX_FILLED_EVERY_WAY)];
    let bits = |length: usize| {
        let (_, distinct) = with_equal_blocks(sample, length);
        distinct * length * width + sample.len() / length * bits_for(distinct as u64 - 1) as usize
    };
    let best = block_lengths.iter().copied().min_by_key(|&length| bits(length)).unwrap_or(1);
    let shorter = block_lengths.into_iter().filter(|&length| length < best && best % length == 0);
    shorter.fold(with_equal_blocks(partial, best).0, |partial, length| {
        with_equal_blocks(&partial, length).0
    })
}

/// Fills gaps so that blocks of one length become equal. Also returns the number of distinct
/// blocks.
fn with_equal_blocks(partial: &[Option<i64>], length: usize) -> (Partial, usize) {
    let blocks: Vec<&[Option<i64>]> = partial.chunks(length).collect();
    // The blocks with the fewest gaps go first, since the others can fit in with them.
    let mut fullest_first: Vec<usize> = (0..blocks.len()).collect();
    fullest_first
        .sort_by_cached_key(|&at| blocks[at].iter().filter(|value| value.is_none()).count());
    // `shared` has the values of each group so far, and `latest` is a move-to-front list of groups.
    let (mut shared, mut latest): (Vec<Partial>, Vec<usize>) = Default::default();
    let mut group_of: Vec<usize> = vec![0; blocks.len()];
    for at in fullest_first {
        let agrees = |&other: &usize| {
            shared[other]
                .iter()
                .zip(blocks[at])
                .all(|(one, own)| one.zip(*own).is_none_or(|(one, own)| one == own))
        };
        let place = latest.iter().position(agrees).unwrap_or_else(|| {
            latest.truncate(MAX_COMPARED);
            latest.push(shared.len());
            shared.push(vec![None; length.min(partial.len())]);
            latest.len() - 1
        });
        latest[..=place].rotate_right(1);
        group_of[at] = latest[0];
        shared[latest[0]].iter_mut().zip(blocks[at]).for_each(|(one, own)| *one = one.or(*own));
    }
    let filled = group_of.iter().flat_map(|&group| &shared[group]).take(partial.len());
    (filled.copied().collect(), shared.len())
}
