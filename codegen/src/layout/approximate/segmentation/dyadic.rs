//! Dyadic segmentation: halves the places until one polynomial fits each part.
//!
//! ```text
//! 0..16   no fit
//! 0..8    no fit                             8..16  fits
//! 0..4    no fit            4..8  fits
//! 0..2    fits    2..4  fits
//! ```
//!
//! The parts are the longest aligned pieces that fit, and no lookup uses them as they are. But a
//! polynomial that fits a piece also fits any part of it. So the uniform, octave and indexed
//! segmentations can all be read off this one, without another fit.

use std::ops::Range;

use super::{FitProbe, PieceSpan};
use crate::program::Interval;

/// The longest aligned pieces that fit, in order. Each row starts a new piece. `None` if there are
/// more than the probe allows.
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
            if pieces.len() > probe.max_pieces {
                return None;
            }
        }
    }
    Some(pieces)
}

/// The bits of the shortest dyadic piece that meets these places. Aligned pieces of that length fit
/// throughout them.
pub(super) fn shortest_bits(dyadic: &[PieceSpan], places: Range<usize>) -> u32 {
    let first = dyadic.partition_point(|piece| piece.places.end <= places.start);
    let meeting = dyadic[first..].iter().take_while(|piece| piece.places.start < places.end);
    meeting.map(|piece| piece.offsets.bits).min().unwrap_or(u32::MAX)
}

/// Pieces of 2^`bits` places that cover a range. The last may be cut short.
pub(super) fn equal_pieces(places: Range<usize>, bits: u32) -> impl Iterator<Item = PieceSpan> {
    let end = places.end;
    places.step_by(1 << bits).map(move |origin| PieceSpan::aligned(origin, bits, end))
}
