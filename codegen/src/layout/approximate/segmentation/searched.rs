//! Non-uniform segmentation: pieces that are each as long as they can be, found by a binary search
//! among their starts.
//!
//! The pieces are chosen greedily, from the first place on. The length of each is found by
//! galloping: it is doubled until no polynomial fits, and then bisected. That needs about the
//! fewest pieces of any kind, and can end one at a corner or a jump. The price is an array of
//! starts, and the slowest lookup.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::{FitProbe, Offsets, PieceSpan, Segmentation};
use crate::Target;
use crate::layout::Values;
use crate::layout::approximate::indices::bisect;
use crate::layout::pieces::Partition;
use crate::layout::sorted::SortedArray;
use crate::program::{Body, Expr, Interval, Role};

/// For more pieces than this, an index of blocks does nearly as well, and is far quicker.
const MAX_PIECES: usize = 512;

/// A piece's end is found to within one part in so many of its length. A finer search saves hardly
/// a piece.
const END_SHARE: usize = 128;

/// Finds a piece by a search among the sorted starts.
struct SearchedPartition {
    starts: SortedArray,
    /// The interval of a place's distance from the start of its piece.
    offsets: Interval,
    /// The bits of every piece's offsets. `None` if each piece stores a stretch of its own.
    common_bits: Option<u32>,
}

/// The greedy segmentation, with stretches and without. If its longest piece would crowd the
/// products, up to two more are made, each with half the limit on length.
pub(in crate::layout) fn segment(probe: FitProbe<'_>, target: Target) -> Vec<Segmentation> {
    let (mut segmentations, mut max_length): (Vec<Segmentation>, usize) = (Vec::new(), usize::MAX);
    for _ in 0..3 {
        let Some(spans) = longest_spans(probe, max_length).filter(|spans| spans.len() > 1) else {
            break;
        };
        let longest = spans.iter().map(Range::len).max().unwrap_or(0);
        segmentations.extend(
            [false, true]
                .map(|stores_stretches| from_spans(&spans, longest, stores_stretches, target)),
        );
        if !probe.bounds.has_too_wide_products(&spans, longest) {
            break;
        }
        max_length = longest.next_power_of_two() / 2;
    }
    segmentations
}

/// The places of each piece, none longer than `max_length`. `None` if there are too many pieces.
fn longest_spans(probe: FitProbe<'_>, max_length: usize) -> Option<Vec<Range<usize>>> {
    let (mut spans, total): (Vec<Range<usize>>, usize) = (Vec::new(), probe.bounds.length());
    let (mut start, mut guess): (usize, usize) = (0, 2);
    while start < total {
        if spans.len() == MAX_PIECES.min(probe.max_pieces) {
            return None;
        }
        let most = max_length.min(total - start);
        let fits = |length: usize| probe.fits(start..start + length);
        let (mut reached, mut tried) = (1, guess.min(most));
        while reached < most && fits(tried) {
            (reached, tried) = (tried, most.min(2 * tried));
        }
        guess = bisect((reached, tried), tried / END_SHARE, fits);
        // An end that is found roughly stops short of a jump. The few places that it leaves over
        // are joined to their piece here.
        let is_rest = |last: &Range<usize>| {
            guess <= 2 * last.len() / END_SHARE
                && last.len() + guess <= max_length
                && probe.fits(last.start..start + guess)
        };
        let first: usize =
            if spans.last().is_some_and(is_rest) { spans.pop()?.start } else { start };
        spans.push(first..start + guess);
        (start, guess) = (start + guess, guess.max(2));
    }
    Some(spans)
}

/// The segmentation with these pieces. With `stores_stretches`, x runs nearly to 1 in each. That
/// takes a column of shifts, but keeps a short piece's terms small.
fn from_spans(
    spans: &[Range<usize>],
    longest: usize,
    stores_stretches: bool,
    target: Target,
) -> Segmentation {
    let offsets = Interval::below(longest);
    let common_bits = (!stores_stretches).then_some(offsets.bits());
    let piece = |span: &Range<usize>| {
        let bits = common_bits.unwrap_or(Interval::below(span.len()).bits());
        PieceSpan { places: span.clone(), offsets: Offsets::counted(bits) }
    };
    let starts: Values = Arc::new(spans.iter().map(|span| span.start as i64).collect());
    let partition = |starts: SortedArray| -> Arc<dyn Partition> {
        Arc::new(SearchedPartition { starts, offsets, common_bits })
    };
    Segmentation {
        partitions: SortedArray::variants(&starts, target).into_iter().map(partition).collect(),
        pieces: spans.iter().map(piece).collect(),
        stores_stretches,
    }
}

impl Partition for SearchedPartition {
    fn locate(&self, body: &mut Body<'_>, role: Role, at: &[Expr], x_bits: u32) -> [Expr; 2] {
        let role = role.part("starts", "start", "where each piece of the {} starts");
        let piece = self.starts.predecessor(body, role, &at[0]);
        let start = self.starts.item(body, role, &piece);
        let offset = body.bind("offset", (&at[0] - start).within(self.offsets));
        [piece, offset << (x_bits - self.common_bits.unwrap_or(x_bits))]
    }

    fn description(&self) -> String {
        format!("{} pieces of uneven length", self.starts.len())
    }
}

impl fmt::Display for SearchedPartition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.starts.name(), self.starts.len())
    }
}
