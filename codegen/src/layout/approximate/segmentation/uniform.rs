//! Uniform segmentation: pieces of one length, so that the high bits of a place are its piece and
//! the low bits its offset.
//!
//! No lookup is quicker, but the hardest part of the curve sets the length for all of it. Two
//! variants make the pieces longer, for listed bounds:
//!
//! - [`scaled`] multiplies the place first, so that the length need not be a power of two. With
//!   `(place * 3) >> 14`, a piece has about 5,461 places.
//! - [`with_exceptions`] leaves a few places at a steep end to be stored as they are.

use super::dyadic::{dyadic_pieces, equal_pieces, shortest_bits};
use super::{FitProbe, Offsets, PieceSpan, Segmentation};
use crate::layout::approximate::indices::bisect;
use crate::layout::pieces::UniformPartition;

/// The most exceptions at each end. More would take the flash of the pieces that they save.
const MAX_EXCEPTIONS: usize = 64;

/// The ratios by which a scaled piece may be longer than a power of two, longest first. Each pair
/// is (n, factor) for 2ⁿ / factor: 16/9, 8/5, 4/3 and 8/7. Finer steps would take more bits from
/// the products.
const SCALINGS: [(u32, usize); 4] = [(4, 9), (3, 5), (2, 3), (3, 7)];

/// The segmentation with the longest pieces that are a power of two. Each row starts a new piece.
/// `None` if they are too many.
pub(in crate::layout) fn segment(
    probe: FitProbe<'_>,
    dyadic: &[PieceSpan],
    row_length: usize,
) -> Option<Segmentation> {
    let length = probe.bounds.length();
    let shift = shortest_bits(dyadic, 0..length);
    let rows = (0..length).step_by(row_length);
    let pieces = rows.flat_map(|start| equal_pieces(start..start + row_length, shift));
    let count = length / row_length * row_length.div_ceil(1 << shift);
    (count <= probe.max_pieces)
        .then(|| Segmentation::new(UniformPartition::of_bits(shift), pieces.collect()))
}

/// The result of [`segment`] as a list, for a caller that has no dyadic pieces yet.
pub(in crate::layout) fn of_rows(probe: FitProbe<'_>, row_length: usize) -> Vec<Segmentation> {
    let dyadic: Option<Vec<PieceSpan>> = dyadic_pieces(probe, row_length);
    dyadic.and_then(|dyadic| segment(probe, &dyadic, row_length)).into_iter().collect()
}

/// A segmentation with longer pieces than a power of two allows, for the price of a multiplication.
/// `None` if no scaling both fits and saves a piece.
pub(super) fn scaled(probe: FitProbe<'_>, dyadic: &[PieceSpan]) -> Option<Segmentation> {
    let length = probe.bounds.length();
    let bits = shortest_bits(dyadic, 0..length);
    let with_scaling = |&(more_bits, factor): &(u32, usize)| {
        let shift = bits + more_bits;
        let first_place = |piece: usize| (piece << shift).div_ceil(factor).min(length);
        let piece = |piece: usize| {
            let places = first_place(piece)..first_place(piece + 1);
            let first = (places.start * factor - (piece << shift)) as i64;
            PieceSpan { places, offsets: Offsets { first, step: factor as i64, bits: shift } }
        };
        let count = (((length - 1) * factor) >> shift) + 1;
        let pays = count < length.div_ceil(1 << bits) && count <= probe.max_pieces;
        let fits = pays && (0..count).all(|at| probe.fits(piece(at).places));
        fits.then(|| {
            Segmentation::new(UniformPartition { shift, factor }, (0..count).map(piece).collect())
        })
    };
    SCALINGS.iter().find_map(with_scaling)
}

/// A segmentation for each greater power of two that a few exceptions make possible.
pub(in crate::layout) fn with_exceptions(
    probe: FitProbe<'_>,
    dyadic: &[PieceSpan],
) -> Vec<Segmentation> {
    let length = probe.bounds.length();
    let most = MAX_EXCEPTIONS.min(length / 4);
    let shifts = shortest_bits(dyadic, 0..length) + 1..=length.ilog2();
    let with_length = |shift: u32| {
        let mut pieces: Vec<PieceSpan> = equal_pieces(0..length, shift).collect();
        let is_failing = |piece: &&PieceSpan| shortest_bits(dyadic, piece.places.clone()) < shift;
        // The pieces cover `start..end`. Each that has no fit gives up places at its outer side.
        let (mut start, mut end): (usize, usize) = (0, length);
        for PieceSpan { places, .. } in pieces.iter().filter(is_failing) {
            let (first, limit) = (places.start.max(start), places.end.min(end));
            let kept = |fits: &dyn Fn(usize) -> bool| bisect((0, limit - first), 1, fits);
            if first >= limit {
                continue;
            } else if first < most && (limit < length || !probe.fits(first..limit - most)) {
                start = limit - kept(&|count| probe.fits(limit - count..limit));
            } else {
                end = first + kept(&|count| probe.fits(first..first + count));
            }
            if start > most || length - end > most {
                return None;
            }
        }
        for PieceSpan { places, offsets } in &mut pieces {
            offsets.first = start.saturating_sub(places.start) as i64;
            *places = places.start.clamp(start, end)..places.end.clamp(start, end);
        }
        Some(Segmentation::new(UniformPartition::of_bits(shift), pieces))
    };
    let segmentations = shifts.map_while(with_length);
    segmentations.filter(|segmentation| segmentation.pieces.len() <= probe.max_pieces).collect()
}
