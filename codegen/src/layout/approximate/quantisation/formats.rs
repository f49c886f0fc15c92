//! Chooses the unit of each term: as coarse as it can be, since that keeps the term narrow.

use std::sync::Arc;

use super::FittedPiece;
use crate::Target;
use crate::layout::Values;
use crate::layout::arithmetic::{exponent, power_of_two};
use crate::layout::pieces::{HornerFormat, Product, Terms};

/// With the largest values that are fitted, the last sum still fits in 63 bits.
const MOST_FRACTION: i32 = 15;

/// The first units tried are this many bits finer than the bounds are wide. Finer ones are surer
/// to work, and take more steps to coarsen.
const FIRST_FINENESS: [i32; 3] = [5, 9, 13];

/// The most forms that are kept, of those that work and suit a bytewise target. Each is priced.
const MOST_ALIGNED: usize = 2;

/// A form, and each piece's terms in it.
#[derive(Clone)]
pub(in crate::layout) struct Quantised {
    pub format: HornerFormat,
    /// For each power, the term of every piece.
    pub columns: Vec<Values>,
}

/// The least and the greatest of some real numbers.
#[derive(Clone, Copy)]
struct RealRange(f64, f64);

/// The search for one cut.
pub(in crate::layout) struct FormatSearch<P> {
    pieces: Vec<P>,
    /// The order in which to try them: whichever failed last comes first.
    trial_order: Vec<usize>,
    /// It has the signs, and the least point.
    pub(super) base_format: HornerFormat,
    /// The bits of the bounds' width.
    width_bits: i32,
    /// The reach of each power's terms, sums and products, with their signs as in the form.
    terms: Terms<RealRange>,
    sums: Terms<RealRange>,
    products: Terms<RealRange>,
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

    /// The most bits of fraction with which these fit in a word.
    fn finest_fraction(self, word_bits: i32) -> i32 {
        let size = self.1.max(-self.0) * 1.002;
        let finest = word_bits - 1 - exponent(size.max(power_of_two(-64)));
        // Less than half a unit below zero is rounded to zero.
        finest - i32::from(self.0 * power_of_two(finest) < -0.5)
    }
}

/// The form with each term fine enough that its product needs no shift to the left.
fn without_left_shifts(mut format: HornerFormat) -> HornerFormat {
    for power in 1..=format.degree {
        format.fraction_bits[power] -= format.dropped_bits(power).min(0);
    }
    format
}

impl<P: FittedPiece> FormatSearch<P> {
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

    /// About as coarse as any form can be. It is not checked, and serves only for a lower bound on
    /// the cost. Its products keep at most `place_bits` of the place.
    pub fn coarsest(&self, kept_x_bits: u32, target: Target) -> Quantised {
        let HornerFormat { degree, mut x_bits, .. } = self.base_format;
        let mut fraction_bits: Terms<i32> = [(1 - self.width_bits).min(0); 5];
        if target.is_bytewise() {
            x_bits = x_bits.next_multiple_of(8);
        } else {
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

    /// The promising forms that work.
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

    /// The promising forms that work, with a place of `point` bits and products of these kinds.
    pub fn search_with(
        &mut self,
        x_bits: u32,
        products: Terms<Product>,
        bits: i32,
    ) -> Vec<Quantised> {
        self.base_format = HornerFormat { x_bits, products, ..self.base_format };
        self.with_products_of(bits)
    }

    /// Forms with a whole constant term, which saves a shift, and without. Each comes with terms
    /// that fill their bytes, and with the fewest bits.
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
                (fineness - self.width_bits).min(fitting).min(above).min(MOST_FRACTION);
        }
        without_left_shifts(format)
    }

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

    /// The terms take turns, so that no one of them uses up all the room.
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

    /// Forms whose sums have 16 bits, and whose products drop whole bytes, or little more.
    fn aligned(&mut self, coarsest: Option<HornerFormat>) -> Vec<Quantised> {
        let mut needed = coarsest.unwrap_or(self.base_format).fraction_bits;
        needed[0] = 0;
        let mut formats: Vec<HornerFormat> = Vec::new();
        for x_bits in self.base_format.x_bits..=self.base_format.x_bits.max(16) {
            for (lowest, extra_bits) in (0..=4)
                .chain([8])
                .flat_map(|bits| [-1, 0, 1, 2].map(|extra_bits| (bits, extra_bits)))
            {
                for least_drop in [8, 16] {
                    let mut format = HornerFormat { x_bits, ..self.base_format };
                    format.fraction_bits[0] = lowest;
                    for (power, needed) in (1..=format.degree).zip(&needed[1..]) {
                        let free = format.fraction_bits[power - 1] + least_drop - x_bits as i32;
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
        formats
            .into_iter()
            .filter_map(|format| self.try_format(format))
            .take(MOST_ALIGNED)
            .collect()
    }

    /// Roughly the bytes in which aligned forms differ.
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

    fn try_format(&mut self, format: HornerFormat) -> Option<Quantised> {
        let is_valid = (1..=format.degree)
            .all(|power| (0..63).contains(&format.dropped_bits(power)))
            && (-62..=MOST_FRACTION).contains(&format.fraction_bits[0]);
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
