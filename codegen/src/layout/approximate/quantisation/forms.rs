//! Chooses the unit of each term: as coarse as it can be, since that keeps the term narrow.

use std::sync::Arc;

use super::Roundable;
use crate::Target;
use crate::layout::Values;
use crate::layout::arithmetic::{exponent, power_of_two};
use crate::layout::pieces::{Form, Product, Terms};

/// With the largest values that are fitted, the last sum still fits in 63 bits.
const MOST_FRACTION: i32 = 15;

/// The first units tried are this many bits finer than the bounds are wide. Finer ones are surer
/// to work, and take more steps to coarsen.
const FIRST_FINENESS: [i32; 3] = [5, 9, 13];

/// The most forms that are kept, of those that work and suit a bytewise target. Each is priced.
const MOST_ALIGNED: usize = 2;

/// A form, and each piece's terms in it.
#[derive(Clone)]
pub(in crate::layout) struct Rounded {
    pub form: Form,
    /// For each power, the term of every piece.
    pub columns: Vec<Values>,
}

/// The least and the greatest of some real numbers.
#[derive(Clone, Copy)]
struct Reach(f64, f64);

/// The search for one cut.
pub(in crate::layout) struct Forms<P> {
    pieces: Vec<P>,
    /// The order in which to try them: whichever failed last comes first.
    turns: Vec<usize>,
    /// It has the signs, and the least point.
    pub(super) plain: Form,
    /// The bits of the bounds' width.
    width_bits: i32,
    /// The reach of each power's terms, sums and products, with their signs as in the form.
    terms: Terms<Reach>,
    sums: Terms<Reach>,
    products: Terms<Reach>,
    failed: Vec<Form>,
}

impl Rounded {
    /// The terms of each piece.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = Terms<i64>> {
        let term = |piece: usize, power: usize| self.columns.get(power).map_or(0, |all| all[piece]);
        (0..self.columns[0].len()).map(move |piece| std::array::from_fn(|power| term(piece, power)))
    }
}

impl Reach {
    const ZERO: Self = Self(0.0, 0.0);

    fn take(&mut self, number: f64) {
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
fn joinable(mut form: Form) -> Form {
    for power in 1..=form.degree {
        form.fractions[power] -= form.dropped_bits(power).min(0);
    }
    form
}

impl<P: Roundable> Forms<P> {
    pub fn new(pieces: Vec<P>, degree: usize, point: u32, mean_width: f64) -> Self {
        let [mut terms, mut sums, mut products] = [[Reach::ZERO; 5]; 3];
        for piece in pieces.iter().map(P::shape) {
            for x in (0..=4).map(|step| f64::from(step) / 4.0 * piece.length) {
                let mut sum: f64 = 0.0;
                for power in (0..=degree).rev() {
                    sum = sum * x + piece.terms[power];
                    terms[power].take(piece.terms[power]);
                    sums[power].take(sum);
                    products[power].take(sum * x);
                }
            }
        }
        let is_negated: Terms<bool> =
            std::array::from_fn(|power| power > 0 && -sums[power].0 > sums[power].1);
        for power in (1..=degree).filter(|&power| is_negated[power]) {
            [&mut terms, &mut sums, &mut products].into_iter().for_each(|all| all[power].negate());
        }
        let mut turns: Vec<usize> = (0..pieces.len()).collect();
        let stray = |piece: usize| pieces[piece].shape().stray;
        turns.sort_by(|&one, &other| stray(other).total_cmp(&stray(one)));
        let plain = Form { degree, point, fractions: [0; 5], is_negated, products: Product::EXACT };
        let width_bits = exponent(mean_width);
        Self { pieces, turns, plain, width_bits, terms, sums, products, failed: Vec::new() }
    }

    /// About as coarse as any form can be. It is not checked, and serves only for a lower bound on
    /// the cost. Its products keep at most `place_bits` of the place.
    pub fn coarsest(&self, place_bits: u32, target: Target) -> Rounded {
        let Form { degree, mut point, .. } = self.plain;
        let mut fractions: Terms<i32> = [(1 - self.width_bits).min(0); 5];
        if target.is_bytewise() {
            point = point.next_multiple_of(8);
        } else {
            fractions[degree] -= (2 * degree as i32 - 1).max(0);
        }
        let products: Terms<Product> = [Product::Without(point.saturating_sub(place_bits)); 5];
        let form = joinable(Form { point, fractions, products, ..self.plain });
        let column = |power: usize| -> Values {
            let rounded = |piece: &P| {
                let term =
                    (piece.shape().terms[power] * power_of_two(form.fractions[power])) as i64;
                if form.is_negated[power] { term.saturating_neg() } else { term }
            };
            Arc::new(self.pieces.iter().map(rounded).collect())
        };
        Rounded { form, columns: (0..=degree).map(column).collect() }
    }

    /// The promising forms that work.
    pub fn search(&mut self, target: Target) -> Vec<Rounded> {
        let mut found: Vec<Rounded> = Vec::new();
        if target.is_bytewise() {
            found.extend(self.with_products_of(16));
        }
        let mut wider = self.with_products_of(32);
        if wider.is_empty() {
            wider = self.with_products_of(62);
        }
        found.extend(wider);
        if target.is_bytewise() {
            found.extend(self.aligned(found.last().map(|coarsest| coarsest.form)));
        }
        let mut distinct: Vec<Rounded> = Vec::new();
        for rounded in found {
            if distinct.iter().all(|earlier| earlier.form != rounded.form) {
                distinct.push(rounded);
            }
        }
        distinct
    }

    /// The promising forms that work, with a place of `point` bits and products of these kinds.
    pub fn search_with(&mut self, point: u32, products: Terms<Product>, bits: i32) -> Vec<Rounded> {
        self.plain = Form { point, products, ..self.plain };
        self.with_products_of(bits)
    }

    /// Forms with a whole constant term, which saves a shift, and without. Each comes with terms
    /// that fill their bytes, and with the fewest bits.
    fn with_products_of(&mut self, bits: i32) -> Vec<Rounded> {
        let mut found: Vec<Rounded> = Vec::new();
        for lowest_free in [1, 0] {
            let starts = FIRST_FINENESS.map(|fineness| self.finest(bits, fineness, lowest_free));
            let Some(finest) = starts.into_iter().find_map(|form| self.attempt(form)) else {
                continue;
            };
            let in_bytes = self.in_fewer_bytes(finest.clone(), lowest_free);
            found.extend([in_bytes, self.in_fewer_bits(finest, lowest_free)]);
        }
        found
    }

    fn finest(&self, product_bits: i32, fineness: i32, lowest_free: usize) -> Form {
        let mut form = self.plain;
        for power in (lowest_free..=form.degree).rev() {
            let fitting: i32 = match (power, form.products[power]) {
                (0, _) => self.sums[0].finest_fraction(product_bits),
                (_, Product::High(_)) => self.sums[power].finest_fraction(i32::BITS as i32 - 1),
                _ => self.products[power].finest_fraction(product_bits - form.gained_bits(power)),
            };
            let above: i32 = match power < form.degree {
                true => form.gained_bits(power + 1) + form.fractions[power + 1],
                false => i32::MAX,
            };
            form.fractions[power] =
                (fineness - self.width_bits).min(fitting).min(above).min(MOST_FRACTION);
        }
        joinable(form)
    }

    fn in_fewer_bytes(&mut self, mut best: Rounded, lowest_free: usize) -> Rounded {
        for bits in [32, 16, 8] {
            for power in (lowest_free..=best.form.degree).rev() {
                let fraction = self.terms[power].finest_fraction(bits);
                if fraction < best.form.fractions[power] {
                    self.coarsen(&mut best, power, fraction);
                }
            }
        }
        best
    }

    /// The terms take turns, so that no one of them uses up all the room.
    fn in_fewer_bits(&mut self, mut best: Rounded, lowest_free: usize) -> Rounded {
        for step in [3, 1] {
            let mut open: Vec<usize> = (lowest_free..=best.form.degree).rev().collect();
            while !open.is_empty() {
                open.retain(|&power| {
                    let fraction = best.form.fractions[power] - step;
                    let has_bits = fraction > self.terms[power].finest_fraction(1);
                    has_bits && self.coarsen(&mut best, power, fraction)
                });
            }
        }
        best
    }

    fn coarsen(&mut self, best: &mut Rounded, power: usize, fraction: i32) -> bool {
        let mut form = best.form;
        form.fractions[power] = fraction;
        let products: Terms<Product> = form.products;
        // A high product has no bits to spare for a finer term below it.
        for above in (1..=power).rev().take_while(|&above| products[above].is_high()) {
            form.fractions[above - 1] = form.fractions[above - 1].min(fraction);
        }
        self.attempt(form).map(|coarser| *best = coarser).is_some()
    }

    /// Forms whose sums have 16 bits, and whose products drop whole bytes, or little more.
    fn aligned(&mut self, coarsest: Option<Form>) -> Vec<Rounded> {
        let mut needed = coarsest.unwrap_or(self.plain).fractions;
        needed[0] = 0;
        let mut forms: Vec<Form> = Vec::new();
        for point in self.plain.point..=self.plain.point.max(16) {
            for (lowest, spare) in
                (0..=4).chain([8]).flat_map(|bits| [-1, 0, 1, 2].map(|spare| (bits, spare)))
            {
                for least_drop in [8, 16] {
                    let mut form = Form { point, ..self.plain };
                    form.fractions[0] = lowest;
                    for (power, needed) in (1..=form.degree).zip(&needed[1..]) {
                        let free = form.fractions[power - 1] + least_drop - point as i32;
                        form.fractions[power] = free.max(needed + spare);
                    }
                    let fits = |power: usize| {
                        form.fractions[power] <= self.sums[power].finest_fraction(16)
                    };
                    if (1..=form.degree).all(fits) && !forms.contains(&form) {
                        forms.push(form);
                    }
                }
            }
        }
        forms.sort_by_cached_key(|form| self.bytewise_size(form));
        forms.into_iter().filter_map(|form| self.attempt(form)).take(MOST_ALIGNED).collect()
    }

    /// Roughly the bytes in which aligned forms differ.
    fn bytewise_size(&self, form: &Form) -> usize {
        let shift = |bits: i32| (4 * (bits % 8)).min(12) as usize;
        let bytes = |reach: Reach, fraction: i32| {
            [1, 2]
                .into_iter()
                .find(|&bytes| fraction <= reach.finest_fraction(8 * bytes as i32))
                .unwrap_or(4)
        };
        let of_power = |power: usize| {
            let fraction = form.fractions[power];
            let dropped = if power == 0 { fraction } else { form.dropped_bits(power) };
            let wide_sum = if bytes(self.sums[power], fraction) == 4 { 24 } else { 0 };
            self.pieces.len() * bytes(self.terms[power], fraction) + shift(dropped) + wide_sum
        };
        (0..=form.degree).map(of_power).sum::<usize>()
            + shift((form.point - self.plain.point) as i32)
    }

    fn attempt(&mut self, form: Form) -> Option<Rounded> {
        let is_valid = (1..=form.degree).all(|power| (0..63).contains(&form.dropped_bits(power)))
            && (-62..=MOST_FRACTION).contains(&form.fractions[0]);
        if !is_valid || self.failed.contains(&form) {
            return None;
        }
        let mut columns: Vec<Vec<i64>> = vec![vec![0; self.pieces.len()]; form.degree + 1];
        for turn in 0..self.turns.len() {
            let piece = self.turns[turn];
            let Some(rounded) = self.pieces[piece].rounded(&form) else {
                self.turns[..=turn].rotate_right(1);
                self.failed.push(form);
                return None;
            };
            for (column, term) in columns.iter_mut().zip(rounded) {
                column[piece] = term;
            }
        }
        Some(Rounded { form, columns: columns.into_iter().map(Arc::new).collect() })
    }
}
