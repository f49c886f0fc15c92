//! Taylor models: a cubic and a bounded remainder, which together enclose a value over a range of
//! inputs.
//!
//! The place of an input in its range is `t`, from -1 to 1. A model says that for every input:
//!
//! ```text
//! | value - (c0 + c1 t + c2 t² + c3 t³) |  <=  remainder
//! ```
//!
//! Two models of one range have the same `t`, so their difference is small wherever the values
//! follow each other. Plain intervals lose that, which is known as the dependency problem. For x
//! from 2 to 4:
//!
//! ```text
//!             intervals     Taylor models
//! x           2 to 4        3 + t
//! x - x       -2 to 2       0
//! x * x       4 to 16       9 + 6t + t²
//! ```
//!
//! Each operation finds its new coefficients in plain doubles. It keeps an [`ErrorTally`] of their rounding
//! errors and of any powers above the third, which becomes the remainder. So no rounding is lost. A
//! model also keeps plain bounds on its value, which are sometimes tighter than the cubic's.
//!
//! Inputs that are pairs have a second variable, `s`, for the place of the second argument. The
//! cubic then has six *mixed* terms more, from `s` up to `s³`, and nothing else changes.
//!
//! A range may also stand for its images in later periods of a wave. The model then has one more
//! term, its *sweep*. That is a multiple of `u`, which goes from 0 in the first period to 1 in the
//! last, in equal steps called turns.

use std::array::from_fn;
use std::ops::{Add, Mul, Neg, Sub};

use super::Enclosure;
use super::tally::ErrorTally;

/// The powers of `t` and of `s` in each mixed term.
const MIXED_POWERS: [[usize; 2]; 6] = [[0, 1], [1, 1], [2, 1], [0, 2], [1, 2], [0, 3]];

/// Encloses a real value for each input of a range.
#[derive(Clone, Copy, Debug)]
pub struct TaylorModel {
    /// The coefficients of the powers of `t`, lowest first.
    terms: [f64; 4],
    /// The coefficients of the terms with `s`, as [`MIXED_POWERS`] lists them. Most models have none.
    mixed: Option<[f64; 6]>,
    /// The coefficient of `u`, or 0 for a single period.
    sweep: f64,
    /// In how many equal steps `u` goes from 0 to 1, or 0 for a single period.
    turns: f64,
    /// How far the value may be from the sum of the cubic and the sweep.
    remainder: f64,
    /// Encloses the value for all inputs.
    bounds: Enclosure,
}

impl TaylorModel {
    /// A value that may be anything, or undefined. Arithmetic on it gives `UNKNOWN` again.
    pub const UNKNOWN: Self = Self::flat(0.0, f64::INFINITY, Enclosure::UNKNOWN);

    /// A model whose cubic is a constant.
    const fn flat(middle: f64, remainder: f64, bounds: Enclosure) -> Self {
        Self {
            terms: [middle, 0.0, 0.0, 0.0],
            mixed: None,
            sweep: 0.0,
            turns: 0.0,
            remainder,
            bounds,
        }
    }

    /// The model of a value that lies within `bounds`, and is at most `remainder` away from this cubic.
    fn new(terms: [f64; 4], mixed: Option<[f64; 6]>, remainder: f64, bounds: Enclosure) -> Self {
        let [constant, t, tt, ttt] = terms;
        let [s, ts, tts, ss, tss, sss] = mixed.unwrap_or_default();
        // A term with an odd power goes both ways, but a square only the way of its coefficient.
        let reach: f64 = Enclosure::sum_of_magnitudes([remainder, t, ttt, s, ts, tts, tss, sss]);
        let rise = |square: f64| if square < 0.0 { 0.0 } else { square };
        let down: f64 = Enclosure::sum_of_magnitudes([reach, rise(-tt), rise(-ss)]);
        let up: f64 = Enclosure::sum_of_magnitudes([reach, rise(tt), rise(ss)]);
        let own: Enclosure = Enclosure::between(-down, up) + constant;
        let model = Self { terms, mixed, sweep: 0.0, turns: 0.0, remainder, bounds: own };
        if own.is_known() { model.within(bounds) } else { Self::UNKNOWN }
    }

    /// A value that goes from 0 to `total` in so many equal turns, one for each period.
    pub(crate) fn sweep(total: Enclosure, turns: f64) -> Self {
        Self::from(0.0).plus_sweep(total, turns)
    }

    /// Adds a sweep to a model that has none.
    fn plus_sweep(self, total: Enclosure, turns: f64) -> Self {
        let (sweep, of_sweep) = total.split();
        let remainder: f64 = Enclosure::sum_of_magnitudes([self.remainder, of_sweep]);
        let bounds: Enclosure = self.bounds + total.hull(Enclosure::ZERO);
        let model = Self { sweep, turns, remainder, bounds, ..self };
        if bounds.is_known() && remainder.is_finite() { model } else { Self::UNKNOWN }
    }

    /// The value less its sweep.
    fn without_sweep(self) -> Self {
        Self::new(self.terms, self.mixed, self.remainder, Enclosure::UNKNOWN)
    }

    /// Visits each coefficient that is not zero, with its powers of `t` and of `s`. Most models are
    /// lines or constants.
    #[inline]
    fn each_term(&self, mut visit: impl FnMut([usize; 2], f64)) {
        let own = self.terms.iter().enumerate().filter(|&(_, &term)| term != 0.0);
        own.for_each(|(power, &term)| visit([power, 0], term));
        if let Some(mixed) = &self.mixed {
            let mixed = MIXED_POWERS.iter().zip(mixed).filter(|&(_, &term)| term != 0.0);
            mixed.for_each(|(&powers, &term)| visit(powers, term));
        }
    }

    /// A value that differs from this one by a whole multiple of `modulus`, and moves as little as
    /// it can from one turn to the next. `None` if that is this value.
    ///
    /// A sweep of 6.2832 a turn, modulo 2π, leaves a drift of about 0.000015 a turn.
    pub(crate) fn modulo(self, modulus: Enclosure) -> Option<Self> {
        (self.sweep != 0.0).then_some(())?;
        let each_turn: f64 = (self.sweep / self.turns / modulus.middle()).round();
        let dropped = || modulus * each_turn * self.turns;
        each_turn
            .is_normal()
            .then(|| self.without_sweep().plus_sweep(-dropped() + self.sweep, self.turns))
    }

    /// A value that goes evenly from one number to another.
    pub fn line(first: f64, last: f64) -> Self {
        Self::through(first.into(), last.into())
    }

    /// The same for the second argument of a pair.
    pub fn second_line(first: f64, last: f64) -> Self {
        Self::across(first.into(), last.into())
    }

    /// A value that goes evenly between two numbers that are only enclosed.
    pub(crate) fn through(first: Enclosure, last: Enclosure) -> Self {
        let ([middle, slope], remainder) = middle_and_slope(first, last);
        Self::new([middle, slope, 0.0, 0.0], None, remainder, first.hull(last))
    }

    /// The same for the second argument of a pair, which goes with `s`.
    pub(crate) fn across(first: Enclosure, last: Enclosure) -> Self {
        let ([middle, slope], remainder) = middle_and_slope(first, last);
        let mixed: [f64; 6] = [slope, 0.0, 0.0, 0.0, 0.0, 0.0];
        Self::new([middle, 0.0, 0.0, 0.0], Some(mixed), remainder, first.hull(last))
    }

    /// A value of which only two bounds are known, in either order.
    pub fn between(one: f64, other: f64) -> Self {
        Enclosure::between(one, other).into()
    }

    /// The same value, which the caller knows to lie within these bounds. If they are tighter than
    /// the remainder alone, the cubic is dropped.
    pub(crate) fn within(self, bounds: Enclosure) -> Self {
        let bounds: Enclosure = self.bounds.intersection(bounds);
        let [least, most] = bounds.ends();
        let is_cubic_useless: bool = self.remainder > most - least;
        if is_cubic_useless { bounds.into() } else { Self { bounds, ..self } }
    }

    /// Whether the value is sure to be a finite number.
    pub fn is_known(self) -> bool {
        self.bounds.is_known()
    }

    /// The least and the most that the value may be.
    pub fn range(self) -> [f64; 2] {
        self.bounds.ends()
    }

    pub(crate) fn bounds(self) -> Enclosure {
        self.bounds
    }

    /// The value, if it is the same for all inputs. A zero may have either sign.
    pub(crate) fn as_constant(self) -> Option<f64> {
        let [least, most] = self.range();
        (least == most).then_some(least)
    }

    /// How far the value may be from a cubic.
    pub(crate) fn remainder(self) -> f64 {
        Enclosure::sum_of_magnitudes([self.remainder, self.sweep])
    }

    /// The value, or any that is off by up to this share of it.
    pub(crate) fn with_relative_error(self, share: f64) -> Self {
        let remainder: f64 =
            Enclosure::sum_of_magnitudes([self.remainder, self.bounds.error(share)]);
        let bounds: Enclosure = self.bounds.with_relative_error(share);
        if bounds.is_known() && remainder.is_finite() {
            Self { remainder, bounds, ..self }
        } else {
            Self::UNKNOWN
        }
    }

    /// The value, or the double that is nearest to it. Rounding never passes a bound, since the
    /// bounds are doubles.
    #[must_use]
    pub fn rounded(self) -> Self {
        self.with_relative_error(f64::EPSILON).within(self.bounds)
    }

    /// A value that may be either of two, at each input.
    pub(crate) fn either(self, other: Self) -> Self {
        // Adding anything from none to all of their difference keeps what the two have in common.
        let way: Enclosure = (other - self).bounds.hull(Enclosure::ZERO);
        (self + way).within(self.bounds.hull(other.bounds))
    }

    /// A polynomial of the value, with coefficients from the lowest power up, by Horner's rule. The
    /// fourth power goes to the remainder, so its coefficient can be that of Lagrange's remainder.
    pub(crate) fn series(self, [lower @ .., third, fourth]: [Enclosure; 5]) -> Self {
        let cubic: Self = lower.iter().rev().fold(third.into(), |sum, &next| sum * self + next);
        cubic + fourth * self.bounds.squared().squared()
    }

    /// Models f of the value, given f at `start` and a way to model its derivative, `slope`. The
    /// derivative's cubic is integrated term by term, and its remainder counts for the whole
    /// distance from `start`.
    pub(super) fn integral(
        self,
        (start, at_start): (f64, Enclosure),
        slope: impl FnOnce(Self) -> Self,
    ) -> Self {
        let offset: Self = self - start;
        let radius: f64 = offset.bounds.max_abs();
        // The slope has a `t` of its own, which is the offset as a share of the radius.
        let around = Self::new([start, radius, 0.0, 0.0], None, 0.0, Enclosure::UNKNOWN);
        let slope: Self = slope(around);
        let [first, second, third, fourth] =
            slope.terms.map(|term| Enclosure::product(term, radius));
        let share: Self = offset * (Enclosure::from(1.0) / radius);
        share.series([at_start, first, second / 2.0, third / 3.0, fourth / 4.0])
            + Enclosure::around_zero(slope.remainder) * radius
    }
}

/// The two coefficients of a line from `first` at -1 to `last` at 1, and how far it may be from them.
fn middle_and_slope(first: Enclosure, last: Enclosure) -> ([f64; 2], f64) {
    let (start, end, mut errors) = (first * 0.5, last * 0.5, ErrorTally::default());
    let terms: [f64; 2] = [end + start, end - start].map(|exact| errors.middle(exact));
    (terms, errors.bound())
}

impl From<Enclosure> for TaylorModel {
    fn from(bounds: Enclosure) -> Self {
        match bounds.split() {
            (middle, remainder) if remainder.is_finite() => Self::flat(middle, remainder, bounds),
            _ => Self::UNKNOWN,
        }
    }
}

impl From<f64> for TaylorModel {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self::flat(number, 0.0, number.into()) } else { Self::UNKNOWN }
    }
}

impl Neg for TaylorModel {
    type Output = Self;

    fn neg(self) -> Self {
        let (terms, mixed) = (self.terms.map(Neg::neg), self.mixed.map(|all| all.map(Neg::neg)));
        Self { terms, mixed, sweep: -self.sweep, bounds: -self.bounds, ..self }
    }
}

impl<T: Into<Self>> Add<T> for TaylorModel {
    type Output = Self;

    fn add(self, other: T) -> Self {
        let other: Self = other.into();
        let mut errors = ErrorTally::default();
        errors.add(self.remainder);
        errors.add(other.remainder);
        let terms: [f64; 4] = from_fn(|at| errors.sum(self.terms[at], other.terms[at]));
        let mixed: Option<[f64; 6]> = match (self.mixed, other.mixed) {
            (Some(own), Some(others)) => Some(from_fn(|at| errors.sum(own[at], others[at]))),
            (own, others) => own.or(others),
        };
        let (rest, bounds) = (errors.bound(), self.bounds + other.bounds);
        if self.sweep == 0.0 && other.sweep == 0.0 {
            return Self::new(terms, mixed, rest, bounds);
        }
        let (sweep, turns) =
            (Enclosure::from(self.sweep) + other.sweep, self.turns.max(other.turns));
        Self::new(terms, mixed, rest, Enclosure::UNKNOWN).plus_sweep(sweep, turns).within(bounds)
    }
}

impl<T: Into<Self>> Sub<T> for TaylorModel {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self + -other.into()
    }
}

impl<T: Into<Self>> Mul<T> for TaylorModel {
    type Output = Self;

    /// For cubics P and Q with remainders r and s, (P + r)(Q + s) is PQ + r(Q + s) + sP. The last
    /// two terms, and the powers of PQ above the third, make the new remainder.
    fn mul(self, other: T) -> Self {
        let other: Self = other.into();
        if self.sweep != 0.0 {
            // For any number m, (X + au)Y is XY + amu + au(Y - m).
            let middle: f64 = other.bounds.middle();
            let sweep = Self::sweep(Enclosure::product(self.sweep, middle), self.turns);
            let rest: Enclosure = Enclosure::between(0.0, self.sweep) * (other.bounds - middle);
            return (self.without_sweep() * other + sweep + rest)
                .within(self.bounds * other.bounds);
        } else if other.sweep != 0.0 {
            return other * self;
        }
        let mut errors = ErrorTally::default();
        // The coefficients of PQ, by the power of `s` and then by that of `t`.
        let mut all: [[f64; 7]; 7] = [[0.0; 7]; 7];
        other.each_term(|[other_t, other_s], other_term| {
            self.each_term(|[t, s], term| {
                let product: f64 = errors.product(term, other_term);
                let sum: &mut f64 = &mut all[s + other_s][t + other_t];
                *sum = errors.sum(*sum, product);
            });
        });
        let has_mixed: bool = self.mixed.or(other.mixed).is_some();
        for (s, row) in all.iter().enumerate().take(if has_mixed { 7 } else { 1 }) {
            row[4_usize.saturating_sub(s)..7 - s].iter().for_each(|&higher| errors.add(higher));
        }
        let own_cubic: f64 = Enclosure::sum_of_magnitudes([self.remainder, self.bounds.max_abs()]);
        errors.add(Enclosure::product(self.remainder, other.bounds.max_abs()).max_abs());
        errors.add(Enclosure::product(other.remainder, own_cubic).max_abs());

        let terms: [f64; 4] = from_fn(|t| all[0][t]);
        let mixed: Option<[f64; 6]> = has_mixed.then(|| MIXED_POWERS.map(|[t, s]| all[s][t]));
        Self::new(terms, mixed, errors.bound(), self.bounds * other.bounds)
    }
}
