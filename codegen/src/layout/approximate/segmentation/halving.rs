//! Halves the bounds until each part fits. Every partition into aligned pieces is read off these.

use std::ops::Range;

use super::{Piece, Probe};
use crate::program::Interval;

/// The longest aligned pieces that fit, in order, row by row. `None` if there are too many.
pub(in crate::layout) fn longest_pieces(probe: Probe<'_>, row_length: usize) -> Option<Vec<Piece>> {
    let mut pieces: Vec<Piece> = Vec::new();
    for start in (0..probe.bounds.length()).step_by(row_length) {
        let end = start + row_length;
        let mut untried = vec![Piece::aligned(start, Interval::below(row_length).bits(), end)];
        while let Some(piece) = untried.pop() {
            if piece.places.bits == 0 || probe.fits(piece.points.clone()) {
                pieces.push(piece);
            } else {
                let halves =
                    [piece.points.start + (1 << (piece.places.bits - 1)), piece.points.start];
                let inside = halves.into_iter().filter(|&origin| origin < end);
                untried.extend(
                    inside.map(|origin| Piece::aligned(origin, piece.places.bits - 1, end)),
                );
            }
            if pieces.len() > probe.most_pieces {
                return None;
            }
        }
    }
    Some(pieces)
}

/// The bits of the shortest of the longest pieces that meet these points.
pub(super) fn bits_within(longest: &[Piece], points: Range<usize>) -> u32 {
    let first = longest.partition_point(|piece| piece.points.end <= points.start);
    let meeting = longest[first..].iter().take_while(|piece| piece.points.start < points.end);
    meeting.map(|piece| piece.places.bits).min().unwrap_or(u32::MAX)
}

/// Pieces of one length that cover these points.
pub(super) fn equal_pieces(points: Range<usize>, bits: u32) -> impl Iterator<Item = Piece> {
    let end = points.end;
    points.step_by(1 << bits).map(move |origin| Piece::aligned(origin, bits, end))
}
