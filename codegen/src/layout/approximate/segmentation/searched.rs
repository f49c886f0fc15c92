//! Pieces that are each as long as they can be, found by a search among their starts.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::{FitProbe, Offsets, PieceSpan, Segmentation};
use crate::Target;
use crate::layout::Values;
use crate::layout::approximate::indices::bisect;
use crate::layout::pieces::Partition;
use crate::layout::sorted::Sorted;
use crate::program::{Body, Expr, Interval, Role};

/// An index does nearly as well for more, and is far quicker.
const MOST_PIECES: usize = 512;

/// A piece's end is found to within this share of its length. A finer search saves hardly a piece.
const END_SHARE: usize = 128;

struct SearchedPartition {
    starts: Sorted,
    /// The interval of the distance from a start.
    offsets: Interval,
    /// The bits that every piece's places count as, unless each has its own.
    common_bits: Option<u32>,
}

pub(in crate::layout) fn segment(probe: FitProbe<'_>, target: Target) -> Vec<Segmentation> {
    let (mut segmentations, mut most_length): (Vec<Segmentation>, usize) = (Vec::new(), usize::MAX);
    for _ in 0..3 {
        let Some(runs) = longest_runs(probe, most_length).filter(|runs| runs.len() > 1) else {
            break;
        };
        let longest = runs.iter().map(Range::len).max().unwrap_or(0);
        segmentations.extend(
            [false, true]
                .map(|stores_stretches| from_runs(&runs, longest, stores_stretches, target)),
        );
        if !probe.bounds.has_too_wide_products(&runs, longest) {
            break;
        }
        most_length = longest.next_power_of_two() / 2;
    }
    segmentations
}

fn longest_runs(probe: FitProbe<'_>, most_length: usize) -> Option<Vec<Range<usize>>> {
    let (mut runs, total): (Vec<Range<usize>>, usize) = (Vec::new(), probe.bounds.length());
    let (mut start, mut guess): (usize, usize) = (0, 2);
    while start < total {
        if runs.len() == MOST_PIECES.min(probe.most_pieces) {
            return None;
        }
        let most = most_length.min(total - start);
        let fits = |length: usize| probe.fits(start..start + length);
        let (mut reached, mut tried) = (1, guess.min(most));
        while reached < most && fits(tried) {
            (reached, tried) = (tried, most.min(2 * tried));
        }
        guess = bisect((reached, tried), tried / END_SHARE, fits);
        // An end that is found roughly stops short of a jump, and the rest joins it here.
        let is_rest = |last: &Range<usize>| {
            guess <= 2 * last.len() / END_SHARE
                && last.len() + guess <= most_length
                && probe.fits(last.start..start + guess)
        };
        let first: usize = if runs.last().is_some_and(is_rest) { runs.pop()?.start } else { start };
        runs.push(first..start + guess);
        (start, guess) = (start + guess, guess.max(2));
    }
    Some(runs)
}

/// Stretching each piece to one length takes a column, but keeps a short piece's terms small.
fn from_runs(
    runs: &[Range<usize>],
    longest: usize,
    stores_stretches: bool,
    target: Target,
) -> Segmentation {
    let offsets = Interval::below(longest);
    let common_bits = (!stores_stretches).then_some(offsets.bits());
    let piece = |run: &Range<usize>| {
        let bits = common_bits.unwrap_or(Interval::below(run.len()).bits());
        PieceSpan { places: run.clone(), offsets: Offsets::counted(bits) }
    };
    let starts: Values = Arc::new(runs.iter().map(|run| run.start as i64).collect());
    let partition = |starts: Sorted| -> Arc<dyn Partition> {
        Arc::new(SearchedPartition { starts, offsets, common_bits })
    };
    Segmentation {
        partitions: Sorted::both_ways(&starts, target).into_iter().map(partition).collect(),
        pieces: runs.iter().map(piece).collect(),
        stores_stretches,
    }
}

impl Partition for SearchedPartition {
    fn locate(&self, body: &mut Body<'_>, role: Role, at: &[Expr], x_bits: u32) -> [Expr; 2] {
        let role = role.part("starts", "start", "where each piece of the {} starts");
        let piece = self.starts.place_of(body, role, &at[0]);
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
