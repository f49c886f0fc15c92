//! A polynomial in fixed point: the steps that a lookup takes, and the same steps in the generator.

use crate::layout::arithmetic::Multiplier;
use crate::program::{Body, Expr, Interval, Operator};

pub(in crate::layout) const MOST_DEGREE: usize = 4;

/// A polynomial's terms, from the constant up.
pub(in crate::layout) type Terms<T> = [T; MOST_DEGREE + 1];

/// Horner's rule on whole numbers. Each sum is a term plus the sum above it times the place along
/// the piece, and each product is rounded down to the unit of the term that it joins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::layout) struct HornerFormat {
    pub degree: usize,
    /// The place along a piece is a fraction with this many bits.
    pub x_bits: u32,
    /// The bits of each term below the point. With fewer than none, its unit is more than 1.
    pub fraction_bits: Terms<i32>,
    /// A sum that would always be negative is kept negated, so that it needs no sign.
    pub is_negated: Terms<bool>,
    pub products: Terms<Product>,
}

/// How a sum is multiplied by the place along its piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::layout) enum Product {
    /// The place first loses so many of its low bits, to keep the product narrow.
    Truncated(u32),
    /// The place has 32 bits, and only the high half of the product is made.
    High(Multiplier),
}

impl Product {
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
    /// The value at this place along the piece, in the unit of the constant term.
    #[inline(always)]
    pub fn at(&self, along: i64) -> i64 {
        let (mut sum, mut power): (i64, usize) = (0, MOST_DEGREE);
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

    /// The bits that the product at this power loses.
    pub fn dropped_bits(&self, power: usize) -> i32 {
        self.gained_bits(power) + self.fraction_bits[power] - self.fraction_bits[power - 1]
    }

    /// The most that rounding takes from the product at this power, in the unit of the next term.
    pub fn rounding_loss(&self, power: usize) -> f64 {
        let unit: f64 = ((1_u64 << self.dropped_bits(power)) as f64).recip();
        match self.products[power] {
            Product::Truncated(_) => 1.0 - unit,
            Product::High(multiplier) => 1.0 - unit + multiplier.loss() * unit,
        }
    }

    /// Whether the product at this power is taken from the next term.
    pub fn subtracts(&self, power: usize) -> bool {
        self.is_negated[power] != self.is_negated[power - 1]
    }

    /// Whether no product can leave 63 bits. Otherwise [`Form::without_constant`] means nothing.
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

    /// The polynomial without its constant term. Its products must be exact.
    pub fn without_constant(&self, terms: &Terms<i64>) -> HigherTerms {
        let mut steps: Terms<HornerStep> = [HornerStep::default(); 5];
        for power in 1..=self.degree {
            let (dropped_bits, subtracts) = (self.dropped_bits(power), self.subtracts(power));
            steps[power] = HornerStep { term: terms[power], dropped_bits, subtracts };
        }
        HigherTerms { degree: self.degree, steps }
    }

    /// The least and the greatest last sum that give a result within these.
    #[inline(always)]
    pub fn last_sums(&self, (least, most): (i64, i64)) -> (i64, i64) {
        match self.fraction_bits[0] {
            bits @ 0.. => (least << bits, ((most + 1) << bits) - 1),
            bits => (((least - 1) >> -bits) + 1, most >> -bits),
        }
    }

    /// `term` reads the term of a power, when it is needed.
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
    /// The intervals that follow from the values alone.
    pub fn of_values(format: &HornerFormat, values: Interval) -> Self {
        let mut intervals = Self { sums: [Interval::ANY; 5], products: [Interval::ANY; 5] };
        intervals.sums[0] = match format.fraction_bits[0] {
            bits @ 0.. => Interval::new(values.least << bits, ((values.most + 1) << bits) - 1),
            bits => Interval::new(values.least >> -bits, values.most >> -bits),
        };
        intervals
    }

    /// The intervals that follow from each piece's terms and its last place.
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
