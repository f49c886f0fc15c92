//! Cuts into pieces of one length, with or without exceptions for a steep end.

use super::halving::{bits_within, equal_pieces, longest_pieces};
use super::{Piece, Places, Probe, Segmentation, furthest};
use crate::layout::pieces::Even;

/// The most exceptions at each end. More would take the flash of the pieces that they save.
const MOST_EXCEPTIONS: usize = 64;

/// Lengths between a power of two and its double, longest first: 2 to this power, over this factor.
/// Finer steps would take more bits from the products.
const SCALINGS: [(u32, usize); 4] = [(4, 9), (3, 5), (2, 3), (3, 7)];

/// The pieces are as long as they can be.
pub(in crate::layout) fn cut(
    probe: Probe<'_>,
    longest: &[Piece],
    row_length: usize,
) -> Option<Segmentation> {
    let length = probe.bounds.length();
    let shift = bits_within(longest, 0..length);
    let rows = (0..length).step_by(row_length);
    let pieces = rows.flat_map(|start| equal_pieces(start..start + row_length, shift));
    let count = length / row_length * row_length.div_ceil(1 << shift);
    (count <= probe.most_pieces).then(|| Segmentation::new(Even::of_bits(shift), pieces.collect()))
}

/// The one cut of each row into such pieces, if there is any.
pub(in crate::layout) fn cuts_of_rows(probe: Probe<'_>, row_length: usize) -> Vec<Segmentation> {
    let longest: Option<Vec<Piece>> = longest_pieces(probe, row_length);
    longest.and_then(|longest| cut(probe, &longest, row_length)).into_iter().collect()
}

/// Longer pieces than a power of two allows, for the price of a multiplication.
pub(super) fn scaled_cut(probe: Probe<'_>, longest: &[Piece]) -> Option<Segmentation> {
    let length = probe.bounds.length();
    let bits = bits_within(longest, 0..length);
    let cut = |&(more_bits, factor): &(u32, usize)| {
        let shift = bits + more_bits;
        let first_point = |piece: usize| (piece << shift).div_ceil(factor).min(length);
        let piece = |piece: usize| {
            let points = first_point(piece)..first_point(piece + 1);
            let first = (points.start * factor - (piece << shift)) as i64;
            Piece { points, places: Places { first, step: factor as i64, bits: shift } }
        };
        let count = (((length - 1) * factor) >> shift) + 1;
        let pays = count < length.div_ceil(1 << bits) && count <= probe.most_pieces;
        let fits = pays && (0..count).all(|at| probe.fits(piece(at).points));
        fits.then(|| Segmentation::new(Even { shift, factor }, (0..count).map(piece).collect()))
    };
    SCALINGS.iter().find_map(cut)
}

/// One for each greater length that a few exceptions make possible.
pub(in crate::layout) fn cuts_with_exceptions(
    probe: Probe<'_>,
    longest: &[Piece],
) -> Vec<Segmentation> {
    let length = probe.bounds.length();
    let most = MOST_EXCEPTIONS.min(length / 4);
    let shifts = bits_within(longest, 0..length) + 1..=length.ilog2();
    let cut = |shift: u32| {
        let mut pieces: Vec<Piece> = equal_pieces(0..length, shift).collect();
        let is_failing = |piece: &&Piece| bits_within(longest, piece.points.clone()) < shift;
        let (mut start, mut end): (usize, usize) = (0, length);
        for Piece { points, .. } in pieces.iter().filter(is_failing) {
            let (first, limit) = (points.start.max(start), points.end.min(end));
            let kept = |fits: &dyn Fn(usize) -> bool| furthest((0, limit - first), 1, fits);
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
        for Piece { points, places } in &mut pieces {
            places.first = start.saturating_sub(points.start) as i64;
            *points = points.start.clamp(start, end)..points.end.clamp(start, end);
        }
        Some(Segmentation::new(Even::of_bits(shift), pieces))
    };
    let cuts = shifts.map_while(cut);
    cuts.filter(|cut| cut.pieces.len() <= probe.most_pieces).collect()
}
