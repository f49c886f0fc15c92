//! Searches for the fixed-point format of a segmentation's polynomials: the unit of each term, as
//! coarse as it can be, since that keeps the term narrow.
//!
//! The search is a greedy descent:
//!
//! 1. Find the range of each term, sum and product of Horner's rule, over all the pieces.
//! 2. Start from units that are well finer than the bounds are wide, as far as the products then
//!    fit in a word.
//! 3. Coarsen one term at a time, and keep each change after which every piece can still be
//!    rounded.
//!
//! Step 3 is made twice, with different aims. Terms that just fit in 8, 16 or 32 bits are quick to
//! read, and terms with the fewest bits are smallest when they share a word. A bytewise target also
//! gets formats whose shifts are by whole bytes. All are returned, and the costs decide.
//!
//! Most formats that fail do so on the same few pieces, so the piece that failed last is tried
//! first.

use std::sync::Arc;

use super::FittedPiece;
use crate::Target;
use crate::layout::Values;
use crate::layout::arithmetic::exponent;
use crate::layout::pieces::{HornerFormat, Product, Terms};
use crate::program::power_of_two;

/// The most bits of fraction in a constant term. With the largest values that are fitted, the last
/// sum then still fits in 63 bits. No other term starts with more.
const MAX_FRACTION: i32 = 15;

/// The first units tried are this many bits finer than the bounds are wide. Finer ones are surer
/// to work, and take more steps to coarsen.
const FIRST_FINENESS: [i32; 3] = [5, 9, 13];

/// The most formats that [`FormatSearch::aligned`] returns. Each has to be priced.
const MAX_ALIGNED: usize = 2;

/// A format, and each piece's terms in it.
#[derive(Clone)]
pub(in crate::layout) struct Quantised {
    pub format: HornerFormat,
    /// For each power, the term of every piece.
    pub columns: Vec<Values>,
}

/// The least and the greatest of some real numbers and zero.
#[derive(Clone, Copy)]
struct RealRange(f64, f64);

/// The search for the formats of one segmentation.
pub(in crate::layout) struct FormatSearch<P> {
    pieces: Vec<P>,
    /// The indices of the pieces, with the likeliest to fail first.
    trial_order: Vec<usize>,
    /// The format that the others are made from. It has the degree, the signs, the bits of x and
    /// the kinds of product, but no units.
    pub(super) base_format: HornerFormat,
    /// The logarithm to base 2 of the bounds' width, rounded down.
    width_bits: i32,
    /// The range of each power's terms, with their signs as in the format.
    terms: Terms<RealRange>,
    /// The same for the sums of Horner's rule.
    sums: Terms<RealRange>,
    /// The same for each sum times x.
    products: Terms<RealRange>,
    /// The formats that some piece could not be rounded to.
    failed: Vec<HornerFormat>,
}

impl Quantised {
    /// The terms of each piece.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = Terms<i64>> {
        let term = |piece: usize, power: usize| self.columns.get(power).map_or(0, |all| all[piece]);
        (0..self.columns[0].len()).map(move |piece| std::array::from_fn(|power| term(piece, power)))
    }
}

impl RealRange {
    const ZERO: Self = Self(0.0, 0.0);

    fn include(&mut self, number: f64) {
        *self = Self(self.0.min(number), self.1.max(number));
    }

    fn negate(&mut self) {
        *self = Self(-self.1, -self.0);
    }

    /// The most bits of fraction with which these numbers fit in `word_bits`, with a sign bit if
    /// they need one.
    fn finest_fraction(self, word_bits: i32) -> i32 {
        let size = self.1.max(-self.0) * 1.002;
        let finest = word_bits - 1 - exponent(size.max(power_of_two(-64)));
        // Less than half a unit below zero is rounded to zero.
        finest - i32::from(self.0 * power_of_two(finest) < -0.5)
    }
}

/// The format with each term made fine enough that its product needs no shift to the left.
fn without_left_shifts(mut format: HornerFormat) -> HornerFormat {
    for power in 1..=format.degree {
        format.fraction_bits[power] -= format.dropped_bits(power).min(0);
    }
    format
}

impl<P: FittedPiece> FormatSearch<P> {
    /// Measures the ranges at five values of x in each piece. A sum that is mostly negative is
    /// negated, so that it may need no sign.
    pub fn new(pieces: Vec<P>, degree: usize, x_bits: u32, design_width: f64) -> Self {
        let [mut terms, mut sums, mut products] = [[RealRange::ZERO; 5]; 3];
        for piece in pieces.iter().map(P::polynomial) {
            for x in (0..=4).map(|step| f64::from(step) / 4.0 * piece.length) {
                let mut sum: f64 = 0.0;
                for power in (0..=degree).rev() {
                    sum = sum * x + piece.terms[power];
                    terms[power].include(piece.terms[power]);
                    sums[power].include(sum);
                    products[power].include(sum * x);
                }
            }
        }
        let is_negated: Terms<bool> =
            std::array::from_fn(|power| power > 0 && -sums[power].0 > sums[power].1);
        for power in (1..=degree).filter(|&power| is_negated[power]) {
            [&mut terms, &mut sums, &mut products].into_iter().for_each(|all| all[power].negate());
        }
        let mut trial_order: Vec<usize> = (0..pieces.len()).collect();
        let weighted_error = |piece: usize| pieces[piece].polynomial().weighted_error;
        trial_order.sort_by(|&one, &other| weighted_error(other).total_cmp(&weighted_error(one)));
        let base_format = HornerFormat {
            degree,
            x_bits,
            fraction_bits: [0; 5],
            is_negated,
            products: Product::EXACT,
        };
        let width_bits = exponent(design_width);
        Self {
            pieces,
            trial_order,
            base_format,
            width_bits,
            terms,
            sums,
            products,
            failed: Vec::new(),
        }
    }

    /// The terms in about as coarse a format as any can be. They are not checked, and serve only
    /// for a lower bound on the cost. The products keep at most `kept_x_bits` of x.
    pub fn coarsest(&self, kept_x_bits: u32, target: Target) -> Quantised {
        let HornerFormat { degree, mut x_bits, .. } = self.base_format;
        let mut fraction_bits: Terms<i32> = [(1 - self.width_bits).min(0); 5];
        if target.is_bytewise() {
            x_bits = x_bits.next_multiple_of(8);
        } else {
            // The lower terms can make up for all but 2^(1 − 2n) of the rounding at degree n.
            fraction_bits[degree] -= (2 * degree as i32 - 1).max(0);
        }
        let products: Terms<Product> = [Product::Truncated(x_bits.saturating_sub(kept_x_bits)); 5];
        let format = without_left_shifts(HornerFormat {
            x_bits,
            fraction_bits,
            products,
            ..self.base_format
        });
        let column = |power: usize| -> Values {
            let rounded = |piece: &P| {
                let term = (piece.polynomial().terms[power]
                    * power_of_two(format.fraction_bits[power])) as i64;
                if format.is_negated[power] { term.saturating_neg() } else { term }
            };
            Arc::new(self.pieces.iter().map(rounded).collect())
        };
        Quantised { format, columns: (0..=degree).map(column).collect() }
    }

    /// The promising formats that work, with exact products: of 32 bits, or failing that of 62. A
    /// bytewise target also gets products of 16 bits, and aligned formats.
    pub fn search(&mut self, target: Target) -> Vec<Quantised> {
        let mut found: Vec<Quantised> = Vec::new();
        if target.is_bytewise() {
            found.extend(self.with_products_of(16));
        }
        let mut wider = self.with_products_of(32);
        if wider.is_empty() {
            wider = self.with_products_of(62);
        }
        found.extend(wider);
        if target.is_bytewise() {
            found.extend(self.aligned(found.last().map(|coarsest| coarsest.format)));
        }
        let mut distinct: Vec<Quantised> = Vec::new();
        for rounded in found {
            if distinct.iter().all(|earlier| earlier.format != rounded.format) {
                distinct.push(rounded);
            }
        }
        distinct
    }

    /// The promising formats that work, with an x of `x_bits` and these kinds of product, which
    /// must fit in `bits`.
    pub fn search_with(
        &mut self,
        x_bits: u32,
        products: Terms<Product>,
        bits: i32,
    ) -> Vec<Quantised> {
        self.base_format = HornerFormat { x_bits, products, ..self.base_format };
        self.with_products_of(bits)
    }

    /// Up to four formats whose products fit in `bits`. The constant term is whole, which saves a
    /// shift, or is free to have any unit. Each of those comes with terms that fill their bytes,
    /// and with the fewest bits.
    fn with_products_of(&mut self, bits: i32) -> Vec<Quantised> {
        let mut found: Vec<Quantised> = Vec::new();
        for lowest_free in [1, 0] {
            let starts = FIRST_FINENESS.map(|fineness| self.finest(bits, fineness, lowest_free));
            let Some(finest) = starts.into_iter().find_map(|format| self.try_format(format)) else {
                continue;
            };
            let in_bytes = self.in_fewer_bytes(finest.clone(), lowest_free);
            found.extend([in_bytes, self.in_fewer_bits(finest, lowest_free)]);
        }
        found
    }

    /// A format to start from. Its units are `fineness` bits finer than the bounds are wide, as far
    /// as `product_bits` allow. Powers below `lowest_free` keep a unit of 1.
    fn finest(&self, product_bits: i32, fineness: i32, lowest_free: usize) -> HornerFormat {
        let mut format = self.base_format;
        for power in (lowest_free..=format.degree).rev() {
            let fitting: i32 = match (power, format.products[power]) {
                (0, _) => self.sums[0].finest_fraction(product_bits),
                (_, Product::High(_)) => self.sums[power].finest_fraction(i32::BITS as i32 - 1),
                _ => self.products[power].finest_fraction(product_bits - format.gained_bits(power)),
            };
            let above: i32 = match power < format.degree {
                true => format.gained_bits(power + 1) + format.fraction_bits[power + 1],
                false => i32::MAX,
            };
            format.fraction_bits[power] =
                (fineness - self.width_bits).min(fitting).min(above).min(MAX_FRACTION);
        }
        without_left_shifts(format)
    }

    /// Coarsens each term just enough to fit in 32 bits, then 16, then 8, wherever that works.
    fn in_fewer_bytes(&mut self, mut best: Quantised, lowest_free: usize) -> Quantised {
        for bits in [32, 16, 8] {
            for power in (lowest_free..=best.format.degree).rev() {
                let fraction = self.terms[power].finest_fraction(bits);
                if fraction < best.format.fraction_bits[power] {
                    self.coarsen(&mut best, power, fraction);
                }
            }
        }
        best
    }

    /// Coarsens the terms as far as they will go, by three bits at a time and then by one. They
    /// take turns, so that no one of them uses up all the room.
    fn in_fewer_bits(&mut self, mut best: Quantised, lowest_free: usize) -> Quantised {
        for step in [3, 1] {
            let mut open: Vec<usize> = (lowest_free..=best.format.degree).rev().collect();
            while !open.is_empty() {
                open.retain(|&power| {
                    let fraction = best.format.fraction_bits[power] - step;
                    let has_bits = fraction > self.terms[power].finest_fraction(1);
                    has_bits && self.coarsen(&mut best, power, fraction)
                });
            }
        }
        best
    }

    /// Gives one power `fraction` bits of fraction, and replaces `best` if that works. Returns
    /// whether it did.
    fn coarsen(&mut self, best: &mut Quantised, power: usize, fraction: i32) -> bool {
        let mut format = best.format;
        format.fraction_bits[power] = fraction;
        let products: Terms<Product> = format.products;
        // A high product has no bits to spare for a finer term below it.
        for above in (1..=power).rev().take_while(|&above| products[above].is_high()) {
            format.fraction_bits[above - 1] = format.fraction_bits[above - 1].min(fraction);
        }
        self.try_format(format).map(|coarser| *best = coarser).is_some()
    }

    /// Formats for a bytewise target: their sums have 16 bits, and their products drop whole bytes,
    /// or little more. `coarsest` is a format that works, and shows about how fine each term has to
    /// be.
    fn aligned(&mut self, coarsest: Option<HornerFormat>) -> Vec<Quantised> {
        let mut needed = coarsest.unwrap_or(self.base_format).fraction_bits;
        needed[0] = 0;
        let mut formats: Vec<HornerFormat> = Vec::new();
        for x_bits in self.base_format.x_bits..=self.base_format.x_bits.max(16) {
            for (lowest, extra_bits) in (0..=4)
                .chain([8])
                .flat_map(|bits| [-1, 0, 1, 2].map(|extra_bits| (bits, extra_bits)))
            {
                for min_drop in [8, 16] {
                    let mut format = HornerFormat { x_bits, ..self.base_format };
                    format.fraction_bits[0] = lowest;
                    for (power, needed) in (1..=format.degree).zip(&needed[1..]) {
                        let free = format.fraction_bits[power - 1] + min_drop - x_bits as i32;
                        format.fraction_bits[power] = free.max(needed + extra_bits);
                    }
                    let fits = |power: usize| {
                        format.fraction_bits[power] <= self.sums[power].finest_fraction(16)
                    };
                    if (1..=format.degree).all(fits) && !formats.contains(&format) {
                        formats.push(format);
                    }
                }
            }
        }
        formats.sort_by_cached_key(|format| self.bytewise_size(format));
        formats.into_iter().filter_map(|format| self.try_format(format)).take(MAX_ALIGNED).collect()
    }

    /// A rough size in bytes, of only the data and code in which aligned formats differ. It sets
    /// the order in which they are tried.
    fn bytewise_size(&self, format: &HornerFormat) -> usize {
        let shift = |bits: i32| (4 * (bits % 8)).min(12) as usize;
        let bytes = |range: RealRange, fraction: i32| {
            [1, 2]
                .into_iter()
                .find(|&bytes| fraction <= range.finest_fraction(8 * bytes as i32))
                .unwrap_or(4)
        };
        let of_power = |power: usize| {
            let fraction = format.fraction_bits[power];
            let dropped = if power == 0 { fraction } else { format.dropped_bits(power) };
            let wide_sum = if bytes(self.sums[power], fraction) == 4 { 24 } else { 0 };
            self.pieces.len() * bytes(self.terms[power], fraction) + shift(dropped) + wide_sum
        };
        (0..=format.degree).map(of_power).sum::<usize>()
            + shift((format.x_bits - self.base_format.x_bits) as i32)
    }

    /// Rounds every piece to a format. `None` if its shifts are out of range, or some piece fails.
    fn try_format(&mut self, format: HornerFormat) -> Option<Quantised> {
        let is_valid = (1..=format.degree)
            .all(|power| (0..63).contains(&format.dropped_bits(power)))
            && (-62..=MAX_FRACTION).contains(&format.fraction_bits[0]);
        if !is_valid || self.failed.contains(&format) {
            return None;
        }
        let mut columns: Vec<Vec<i64>> = vec![vec![0; self.pieces.len()]; format.degree + 1];
        for turn in 0..self.trial_order.len() {
            let piece = self.trial_order[turn];
            let Some(rounded) = self.pieces[piece].rounded(&format) else {
                self.trial_order[..=turn].rotate_right(1);
                self.failed.push(format);
                return None;
            };
            for (column, term) in columns.iter_mut().zip(rounded) {
                column[piece] = term;
            }
        }
        Some(Quantised { format, columns: columns.into_iter().map(Arc::new).collect() })
    }
}
