//! Halves the bounds until each part fits. Every partition into aligned pieces is read off these.

use std::ops::Range;

use super::{FitProbe, PieceSpan};
use crate::program::Interval;

/// The longest aligned pieces that fit, in order, row by row. `None` if there are too many.
pub(in crate::layout) fn dyadic_pieces(
    probe: FitProbe<'_>,
    row_length: usize,
) -> Option<Vec<PieceSpan>> {
    let mut pieces: Vec<PieceSpan> = Vec::new();
    for start in (0..probe.bounds.length()).step_by(row_length) {
        let end = start + row_length;
        let mut untried = vec![PieceSpan::aligned(start, Interval::below(row_length).bits(), end)];
        while let Some(piece) = untried.pop() {
            if piece.offsets.bits == 0 || probe.fits(piece.places.clone()) {
                pieces.push(piece);
            } else {
                let halves =
                    [piece.places.start + (1 << (piece.offsets.bits - 1)), piece.places.start];
                let inside = halves.into_iter().filter(|&origin| origin < end);
                untried.extend(
                    inside.map(|origin| PieceSpan::aligned(origin, piece.offsets.bits - 1, end)),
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
pub(super) fn shortest_bits(dyadic: &[PieceSpan], places: Range<usize>) -> u32 {
    let first = dyadic.partition_point(|piece| piece.places.end <= places.start);
    let meeting = dyadic[first..].iter().take_while(|piece| piece.places.start < places.end);
    meeting.map(|piece| piece.offsets.bits).min().unwrap_or(u32::MAX)
}

/// Pieces of one length that cover these points.
pub(super) fn equal_pieces(places: Range<usize>, bits: u32) -> impl Iterator<Item = PieceSpan> {
    let end = places.end;
    places.step_by(1 << bits).map(move |origin| PieceSpan::aligned(origin, bits, end))
}
