//! Horner's rule in fixed point: the steps that a lookup takes, and the same steps in the
//! generator.
//!
//! Each term has a unit of its own, and x is a fraction from 0 to 1, held in the whole number
//! `along`. A product has the bits of fraction of both its factors, and a right shift brings it to
//! the unit of the term that it joins. Take 100 + 52x + 3.5x² at x = ¾, with 4 bits of x, and terms
//! in units of 1, ¼ and ½:
//!
//! ```text
//! along = 12, and the terms are stored as 100, 208 and 7
//! 208 + (  7 · 12 >> 3) = 218        the shift is 4 + 1 − 2
//! 100 + (218 · 12 >> 6) = 140        the shift is 4 + 2 − 0; the real value is 140.97
//! ```
//!
//! The rule is here in three versions, which have to agree. [`HornerFormat::write`] adds it to a
//! lookup. [`HigherTerms::at`] runs it, for the searches. [`HornerIntervals::of_pieces`] runs it on
//! intervals, so that each step can take a narrow type.

use crate::layout::arithmetic::Multiplier;
use crate::program::{Body, Expr, Interval, Operator};

/// The highest degree of any piece.
pub(in crate::layout) const MAX_DEGREE: usize = 4;

/// Something for each power of x, from the constant up: most often the terms, or coefficients, of a
/// polynomial.
pub(in crate::layout) type Terms<T> = [T; MAX_DEGREE + 1];

/// The fixed-point format that all the pieces of a layout share.
///
/// The *sum* at a power is its term plus the product from the power above. The *product* at a power
/// is its sum times x, and is rounded down to the unit of the next lower term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::layout) struct HornerFormat {
    pub degree: usize,
    /// x is a fraction with this many bits.
    pub x_bits: u32,
    /// The bits of fraction in each term. If they are negative, its unit is more than 1.
    pub fraction_bits: Terms<i32>,
    /// Whether each sum, with its term, is held negated. One that would always be negative then
    /// needs no sign.
    pub is_negated: Terms<bool>,
    /// How the sum at each power is multiplied. The entry for the constant is unused.
    pub products: Terms<Product>,
}

/// How a sum is multiplied by x.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::layout) enum Product {
    /// x first loses so many of its low bits, to keep the product narrow.
    Truncated(u32),
    /// x has 32 bits, and only the high word of the product is made.
    High(Multiplier),
}

impl Product {
    /// Products that keep all of x.
    pub const EXACT: Terms<Self> = [Self::Truncated(0); 5];

    pub fn is_high(self) -> bool {
        matches!(self, Self::High(_))
    }
}

/// What each sum and each product is known to lie within, which can narrow its type.
#[derive(Clone, Copy)]
pub(in crate::layout) struct HornerIntervals {
    pub sums: Terms<Interval>,
    pub products: Terms<Interval>,
}

/// A polynomial without its constant term, made ready to be evaluated at many places.
pub(in crate::layout) struct HigherTerms {
    degree: usize,
    steps: Terms<HornerStep>,
}

/// What Horner's rule does at one power.
#[derive(Clone, Copy, Default)]
struct HornerStep {
    term: i64,
    dropped_bits: i32,
    subtracts: bool,
}

impl HigherTerms {
    /// The value at this x, in the unit of the constant term.
    #[inline(always)]
    pub fn at(&self, along: i64) -> i64 {
        let (mut sum, mut power): (i64, usize) = (0, MAX_DEGREE);
        // A fixed count of turns is unrolled, and each step then stays in registers.
        while power > 0 {
            if power <= self.degree {
                let HornerStep { term, dropped_bits, subtracts } = self.steps[power];
                let product: i64 = sum.wrapping_add(term).wrapping_mul(along) >> dropped_bits;
                sum = if subtracts { product.wrapping_neg() } else { product };
            }
            power -= 1;
        }
        sum
    }
}

impl HornerFormat {
    /// How many more bits of fraction the product at this power has than its sum.
    pub fn gained_bits(&self, power: usize) -> i32 {
        match self.products[power] {
            Product::Truncated(low_bits) => (self.x_bits - low_bits) as i32,
            Product::High(_) => 0,
        }
    }

    /// The right shift that brings the product at this power to the unit of the next lower term.
    pub fn dropped_bits(&self, power: usize) -> i32 {
        self.gained_bits(power) + self.fraction_bits[power] - self.fraction_bits[power - 1]
    }

    /// The most that rounding takes from the product at this power, in the unit of the next lower
    /// term.
    pub fn rounding_loss(&self, power: usize) -> f64 {
        let unit: f64 = ((1_u64 << self.dropped_bits(power)) as f64).recip();
        match self.products[power] {
            Product::Truncated(_) => 1.0 - unit,
            Product::High(multiplier) => 1.0 - unit + multiplier.loss() * unit,
        }
    }

    /// Whether the product at this power is subtracted from the next lower term, and not added.
    pub fn subtracts(&self, power: usize) -> bool {
        self.is_negated[power] != self.is_negated[power - 1]
    }

    /// Whether no product can leave 63 bits. Otherwise [`Self::without_constant`] means nothing.
    pub fn can_evaluate(&self, terms: &Terms<i64>) -> bool {
        let mut largest: u128 = 0;
        (1..=self.degree).rev().all(|power| {
            let product =
                (largest + u128::from(terms[power].unsigned_abs())) << self.gained_bits(power);
            let dropped = self.dropped_bits(power);
            largest = (product >> dropped.clamp(0, 63)) + 1;
            product < 1 << 62 && (0..63).contains(&dropped)
        })
    }

    /// The polynomial without its constant term. The format's products must be [`Product::EXACT`].
    pub fn without_constant(&self, terms: &Terms<i64>) -> HigherTerms {
        let mut steps: Terms<HornerStep> = [HornerStep::default(); 5];
        for power in 1..=self.degree {
            let (dropped_bits, subtracts) = (self.dropped_bits(power), self.subtracts(power));
            steps[power] = HornerStep { term: terms[power], dropped_bits, subtracts };
        }
        HigherTerms { degree: self.degree, steps }
    }

    /// The least and the greatest sum at the constant term that give a result from `least` to
    /// `most`.
    #[inline(always)]
    pub fn last_sums(&self, (least, most): (i64, i64)) -> (i64, i64) {
        match self.fraction_bits[0] {
            bits @ 0.. => (least << bits, ((most + 1) << bits) - 1),
            bits => (((least - 1) >> -bits) + 1, most >> -bits),
        }
    }

    /// Writes the steps that evaluate a piece at `along`. `term` writes the read of one power's
    /// term, and is called just before that term is needed.
    pub fn write(
        &self,
        body: &mut Body<'_>,
        along: &Expr,
        intervals: &HornerIntervals,
        mut term: impl FnMut(&mut Body<'_>, usize) -> Expr,
    ) -> Expr {
        let mut sum = term(body, self.degree).within(intervals.sums[self.degree]);
        for power in (1..=self.degree).rev() {
            let factor: Expr = body.bind("acc", sum);
            let product: Expr = match self.products[power] {
                Product::Truncated(low_bits) => factor * (along >> low_bits),
                Product::High(multiplier) => multiplier.high_product(body, &factor, along),
            };
            let product: Expr = product.within(intervals.products[power]);
            let higher_terms =
                body.shift_right("product", product, self.dropped_bits(power) as u32);
            let lower = term(body, power - 1);
            sum = if self.subtracts(power) { lower - higher_terms } else { lower + higher_terms };
            sum = sum.within(intervals.sums[power - 1]);
        }
        match self.fraction_bits[0] {
            bits @ 0.. => body.shift_right("curve", sum, bits as u32),
            bits => sum * (1_i128 << -bits),
        }
    }
}

impl HornerIntervals {
    /// The intervals that follow from the results alone, which limit only the last sum.
    pub fn of_values(format: &HornerFormat, values: Interval) -> Self {
        let mut intervals = Self { sums: [Interval::ANY; 5], products: [Interval::ANY; 5] };
        intervals.sums[0] = match format.fraction_bits[0] {
            bits @ 0.. => Interval::new(values.least << bits, ((values.most + 1) << bits) - 1),
            bits => Interval::new(values.least >> -bits, values.most >> -bits),
        };
        intervals
    }

    /// The intervals that follow from the terms, by interval arithmetic. `pieces` has the terms of
    /// each piece, and its greatest x.
    pub fn of_pieces(
        format: &HornerFormat,
        values: Interval,
        pieces: impl ExactSizeIterator<Item = (Terms<i64>, i64)>,
    ) -> Self {
        // Intervals overestimate by less on short parts, and many pieces are short already.
        let parts = (64 / pieces.len() as i64).clamp(1, 8);
        let mut intervals = Self { sums: [Interval::NONE; 5], products: [Interval::NONE; 5] };
        for (terms, last) in pieces {
            for part in 0..parts {
                let along = Interval::new(last * part / parts, last * (part + 1) / parts);
                let mut sum = Interval::only(terms[format.degree]);
                for power in (1..=format.degree).rev() {
                    let product: Interval = match format.products[power] {
                        Product::Truncated(low_bits) => {
                            let upper =
                                Interval::new(along.least >> low_bits, along.most >> low_bits);
                            Operator::Multiply.interval(sum, upper)
                        }
                        Product::High(multiplier) => multiplier.interval(sum, along),
                    };
                    intervals.sums[power] = intervals.sums[power].union(sum);
                    intervals.products[power] = intervals.products[power].union(product);
                    let higher_terms = Operator::ShiftRight
                        .interval(product, Interval::only(format.dropped_bits(power)));
                    let join =
                        if format.subtracts(power) { Operator::Subtract } else { Operator::Add };
                    sum = join.interval(Interval::only(terms[power - 1]), higher_terms);
                }
            }
        }
        intervals.sums[0] = Self::of_values(format, values).sums[0];
        intervals
    }
}
