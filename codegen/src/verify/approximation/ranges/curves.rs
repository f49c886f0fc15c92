//! Models a curve within a surface's lookup by its results, and not by its steps.
//!
//! Such a curve is a helper of one argument, which has few enough values to run each. Its pieces were
//! fitted to just those, and leave no room for the worst case of every rounding. A model of its steps
//! would assume that worst case, and would also fail at each border between two pieces.
//!
//! So the helper is run on the whole range of its argument. The model is any cubic, plus the interval
//! of how far the results lie from that cubic. That is sound whatever the cubic is, and it is tight for
//! the one of least squares.
//!
//! ```text
//! results      10   12   15   17
//! the fit       9.9 12.3 14.7 17.1        so the model is that line, from 0.3 below to 0.3 above
//! ```

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::modelled::ModelledInteger;
use crate::program::{Function, Interval, Node, real};
use crate::verify::approximation::real::{Enclosure, TaylorModel};
use crate::verify::machine::LoadedProgram;
use crate::verify::memo::Memo;

/// A longer range is not run.
const MAX_RUN: u128 = 1 << 20;

/// Fewer results than this get a line, since a cubic would follow their noise.
const MIN_FOR_CUBIC: usize = 32;

/// The widest window for a [trend](TabulatedCurves::trend) has 2 to this power of arguments.
const MAX_WINDOW_BITS: u32 = 13;

/// A window's residuals are only noise if they spread at most so many times as far as a half's.
const NOISE_GROWTH: f64 = 1.25;

/// They may also spread at most so many times as far as those of the range itself, or as 1 does.
const MAX_NOISE: f64 = 4.0;

/// The curves of a program, with what has been found of each.
pub(super) struct TabulatedCurves<'a> {
    memo: Memo<'a>,
    /// For each helper, whether it is a curve.
    are_curves: Vec<bool>,
    /// The fit of each range by its own cubic.
    fits: FitsByRange,
    /// The same by the cubic of its trend.
    trends: FitsByRange,
}

/// The key is a helper, and the ends of a range.
type FitsByRange = RefCell<FxHashMap<(usize, i128, i128), Option<FittedResults>>>;

/// A helper's results on one range.
#[derive(Clone, Copy)]
struct FittedResults {
    results: Interval,
    cubic: Cubic,
    /// Encloses each result, less the cubic there.
    residuals: Enclosure,
}

#[derive(Clone, Copy)]
struct Cubic {
    /// The middle of the arguments that it was fitted to.
    middle: f64,
    /// The coefficients, in the distance from that middle.
    terms: [f64; 4],
}

impl<'a> TabulatedCurves<'a> {
    pub fn new(loaded: LoadedProgram<'a>) -> Self {
        let are_curves =
            loaded.program.helpers.iter().map(|helper| is_curve(&helper.function)).collect();
        Self {
            memo: Memo::new(loaded),
            are_curves,
            fits: RefCell::default(),
            trends: RefCell::default(),
        }
    }

    /// The result of a call, as a machine's contracts give it. `None` unless the helper is a curve,
    /// and is safe on all of the range.
    pub fn result(&self, helper: usize, arguments: &[ModelledInteger]) -> Option<ModelledInteger> {
        let [argument] = arguments.get(..).filter(|_| self.are_curves[helper])? else {
            return None;
        };
        let (range, argument) = argument.resolved();
        let is_rounded: bool = argument.remainder() > 0.25;
        let FittedResults { results, cubic: Cubic { middle, terms }, residuals } = match is_rounded
        {
            // A ratio has another range in each box. Rounded outwards, they come again.
            true => self.trend(helper, aligned(range, range.bits().saturating_sub(3)))?,
            false => self.fit(helper, range)?,
        };
        let [constant, linear, square, cube] = terms.map(Enclosure::from);
        let cubic: TaylorModel =
            (argument - middle).series([constant, linear, square, cube, Enclosure::ZERO]);
        Some(ModelledInteger::new(results, cubic + residuals))
    }

    /// The results on a range, if they are not too many.
    fn run(&self, helper: usize, range: Interval) -> Option<Vec<i128>> {
        (range.count() <= MAX_RUN && range.most.max(-range.least) < 1 << 40).then_some(())?;
        (range.least..=range.most).map(|one| self.memo.result(helper, one)).collect()
    }

    /// The results on a range, beside the cubic that follows them best.
    fn fit(&self, helper: usize, range: Interval) -> Option<FittedResults> {
        let fit = || {
            let all: Vec<i128> = self.run(helper, range)?;
            let middle: f64 = real(range.least + range.most) / 2.0;
            FittedResults::of(range, &all, Cubic { middle, terms: least_squares(&all) })
        };
        *self.fits.borrow_mut().entry((helper, range.least, range.most)).or_insert_with(fit)
    }

    /// The results on a range, beside the cubic of a wider window around it.
    ///
    /// A rounded argument, such as a ratio, is itself a cubic in two variables. A fit that follows the
    /// curve's noise would then give large terms, which do not cancel with the function's. So the window
    /// is the widest that leaves only noise, which shows in that halving it gains little.
    fn trend(&self, helper: usize, range: Interval) -> Option<FittedResults> {
        let trend = || {
            let own: FittedResults = self.fit(helper, range)?;
            let window = |bits: u32| self.fit(helper, aligned(range, bits));
            let noisy = (range.bits() + 1..=MAX_WINDOW_BITS).rev().find_map(|bits| {
                let (whole, half) = (window(bits)?, window(bits - 1)?);
                let most: f64 =
                    (NOISE_GROWTH * half.spread()).min(MAX_NOISE * own.spread().max(1.0));
                (whole.spread() <= most).then_some(whole)
            });
            FittedResults::of(range, &self.run(helper, range)?, noisy.unwrap_or(own).cubic)
        };
        *self.trends.borrow_mut().entry((helper, range.least, range.most)).or_insert_with(trend)
    }
}

impl FittedResults {
    /// Measures all the results on a range against a cubic.
    fn of(range: Interval, all: &[i128], cubic: Cubic) -> Option<Self> {
        let residual = |(argument, &result): (i128, &i128)| {
            let distance: f64 = real(argument) - cubic.middle;
            let value: Enclosure =
                cubic.terms.iter().rev().fold(Enclosure::ZERO, |sum, &term| sum * distance + term);
            Enclosure::of_integer(result) - value
        };
        let residuals: Enclosure =
            (range.least..).zip(all).map(residual).reduce(Enclosure::hull)?;
        let results: Interval =
            all.iter().map(|&one| Interval::only(one)).reduce(Interval::union)?;
        Some(Self { results, cubic, residuals })
    }

    fn spread(self) -> f64 {
        let [least, most] = self.residuals.ends();
        most - least
    }
}

/// A range with both ends moved out to multiples of 2 to this power.
fn aligned(Interval { least, most }: Interval, bits: u32) -> Interval {
    Interval::new(least >> bits << bits, most | ((1 << bits) - 1))
}

/// Whether a function takes one argument, and rounds or reads. A clamp does neither, and its steps
/// give the better model.
fn is_curve(function: &Function) -> bool {
    let mut is_inexact: bool = false;
    function.block.walk(&mut |expr| {
        is_inexact |= matches!(*expr.node, Node::Read(..)) || expr.as_right_shift().is_some()
    });
    is_inexact && function.arity == 1
}

/// The cubic or the line of least squares, in the distance from the middle. Gram's polynomials are
/// orthogonal on even steps, so each is fitted by itself.
fn least_squares(results: &[i128]) -> [f64; 4] {
    let count = results.len() as f64;
    let (of_square, of_cube) = ((count * count - 1.0) / 12.0, (3.0 * count * count - 7.0) / 20.0);
    let gram: [[f64; 4]; 4] = [
        [1.0, 0.0, 0.0, 0.0],
        [0.0, 1.0, 0.0, 0.0],
        [-of_square, 0.0, 1.0, 0.0],
        [0.0, -of_cube, 0.0, 1.0],
    ];
    let mut terms: [f64; 4] = [0.0; 4];
    for polynomial in &gram[..if results.len() < MIN_FOR_CUBIC { results.len().min(2) } else { 4 }]
    {
        let (mut overlap, mut norm): (f64, f64) = (0.0, 0.0);
        for (at, &result) in results.iter().enumerate() {
            let distance: f64 = at as f64 - (count - 1.0) / 2.0;
            let value: f64 = polynomial.iter().rev().fold(0.0, |sum, term| sum * distance + term);
            (overlap, norm) = (overlap + value * real(result), norm + value * value);
        }
        terms.iter_mut().zip(polynomial).for_each(|(term, own)| *term += own * overlap / norm);
    }
    terms
}
