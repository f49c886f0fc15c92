//! Picks the formats of lossless pieces that are worth fitting in full.
//!
//! There are up to 176 formats, by length, degree and precision, and fitting each to a long
//! sequence would be slow. So each is fitted to a sample of the pieces, from which its size is
//! forecast for three ways to store it. The smallest for each way is kept, and so are the smallest
//! among the simpler formats, which are faster.

use std::ops::RangeInclusive;

use super::least_squares::{Bases, IntegerFit, LosslessFormat, MAX_DEGREE};
use crate::layout::bits_for;
use crate::program::Interval;

/// A piece has 2 to one of these powers of values.
const SHIFTS: RangeInclusive<u32> = 2..=12;

/// The bits of fraction in the terms, and whether the intercept has them too. The simplest come
/// first.
const FRACTIONS: [(u32, bool); 5] = [(0, false), (2, false), (1, true), (2, true), (4, true)];

/// Formats are tried on about this many values.
const SAMPLED_VALUES: usize = 2048;
/// Formats are tried on at least this many pieces, however long those are.
const SAMPLED_PIECES: usize = 8;

/// About what each term adds in code.
const CODE_BYTES_PER_TERM: usize = 14;

/// Which formats to pick: the smallest within each pair of a limit on the degree and a limit on the
/// fraction. A simpler format is faster and reads less. The loosest limits come first.
pub(super) struct Effort {
    degrees: &'static [usize],
    /// How many of [`FRACTIONS`] are allowed.
    fractions: &'static [usize],
}

impl Effort {
    pub const THOROUGH: Self =
        Self { degrees: &[MAX_DEGREE, 2, 1, 0], fractions: &[FRACTIONS.len(), 2, 1] };
    pub const BRIEF: Self = Self { degrees: &[MAX_DEGREE, 1], fractions: &[FRACTIONS.len()] };
    pub const LINES_ONLY: Self = Self { degrees: &[1], fractions: &[1] };
}

/// The size that a format is expected to take, in bits.
struct Forecast {
    format: LosslessFormat,
    /// The index of its precision in [`FRACTIONS`].
    fraction: usize,
    /// The size with each piece's residuals as wide as they need to be.
    ragged: usize,
    /// The part of that which is residuals.
    residuals: usize,
    /// The size with one width for all residuals.
    even: usize,
    /// The size with every field aligned too.
    aligned: usize,
}

/// The formats to fit in full. None of them is expected to take `max_bytes` or more.
pub(super) fn promising_formats(
    values: &[i64],
    max_bytes: usize,
    effort: &Effort,
) -> Vec<LosslessFormat> {
    let forecasts = forecasts(values, max_bytes, effort);
    let sizes: [fn(&Forecast) -> usize; 3] = [|one| one.ragged, |one| one.even, |one| one.aligned];
    let mut formats: Vec<LosslessFormat> = Vec::new();
    for bits in sizes {
        let pays = |one: &&Forecast| {
            bits(one) / 8 + CODE_BYTES_PER_TERM * (one.format.degree + 1) < max_bytes
        };
        for &degree in effort.degrees {
            for &fractions in effort.fractions {
                let is_allowed =
                    |one: &&Forecast| one.format.degree <= degree && one.fraction < fractions;
                let best =
                    forecasts.iter().filter(is_allowed).filter(pays).min_by_key(|one| bits(one));
                formats
                    .extend(best.map(|one| one.format).filter(|format| !formats.contains(format)));
            }
        }
    }
    formats
}

/// The forecasts for each length of piece, from the shortest up, until the residuals alone are too
/// large.
fn forecasts(values: &[i64], max_bytes: usize, effort: &Effort) -> Vec<Forecast> {
    let mut all: Vec<Forecast> = Vec::new();
    for shift in SHIFTS.filter(|&shift| 1 << shift < 2 * values.len()) {
        let of_shift = forecasts_of_shift(values, shift, effort);
        let min_residuals = of_shift.iter().map(|one| one.residuals).min();
        all.extend(of_shift);
        // Longer pieces only leave larger residuals.
        if min_residuals > Some(all.iter().map(|one| one.aligned).fold(8 * max_bytes, usize::min)) {
            break;
        }
    }
    all
}

/// The forecast for each degree and precision, with pieces of 2^`shift` values.
fn forecasts_of_shift(values: &[i64], shift: u32, effort: &Effort) -> Vec<Forecast> {
    let (bases, count) = (Bases::new(values.len(), shift), values.len().div_ceil(1 << shift));
    // Steep ends are the usual trouble, so the sample has both.
    let sampled = count.min(SAMPLED_PIECES.max(SAMPLED_VALUES >> shift));
    let piece = |at: usize| values.chunks(1 << shift).nth(at * (count - 1) / (sampled - 1).max(1));
    let sample: Vec<_> = (0..sampled)
        .filter_map(piece)
        .map(|piece| (piece, bases.of(piece).projections(piece)))
        .collect();

    let mut forecasts: Vec<Forecast> = Vec::new();
    for degree in 0..=effort.degrees[0] {
        // A constant has no use for a fraction.
        let fractions = &FRACTIONS[..if degree == 0 { 1 } else { effort.fractions[0] }];
        for (index, &(fraction, has_fractional_intercept)) in fractions.iter().enumerate() {
            let format = LosslessFormat { shift, degree, fraction, has_fractional_intercept };
            let fits = sample
                .iter()
                .map(|(piece, projections)| bases.of(piece).fit(piece, projections, format));
            let fits: Vec<IntegerFit> = fits.collect();
            forecasts.push(Forecast::new(format, index, &fits, values.len()));
        }
    }
    forecasts
}

impl Forecast {
    /// Scales the sizes of the sampled `fits` up to a sequence of this `length`.
    fn new(format: LosslessFormat, fraction: usize, fits: &[IntegerFit], length: usize) -> Self {
        let pieces = length.div_ceil(1 << format.shift);
        let term_widths = (0..=format.degree).map(|degree| {
            let terms = fits.iter().map(|fit| Interval::only(fit.term(degree)));
            terms.reduce(Interval::union).map_or(0, Interval::bits) as usize
        });
        let aligned = |width: usize| if width == 0 { 0 } else { width.next_power_of_two() };
        let tight_terms = pieces * term_widths.clone().sum::<usize>();
        let aligned_terms =
            pieces * term_widths.map(|width| aligned(width).next_multiple_of(8)).sum::<usize>();

        let widths = fits.iter().map(|fit| Interval::new(0, fit.largest_residual).bits() as usize);
        let widest = widths.clone().max().unwrap_or(0);
        let residuals = length * widths.sum::<usize>() / fits.len();
        // Ragged residuals also need each piece's start and width to be stored.
        let directory = pieces * bits_for((pieces * widest * widest) as u64) as usize;
        Self {
            format,
            fraction,
            ragged: tight_terms + residuals + directory,
            residuals,
            even: tight_terms + length * widest,
            aligned: aligned_terms + length * aligned(widest),
        }
    }
}
