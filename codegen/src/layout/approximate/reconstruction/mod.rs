//! Reconstruction: from what the pieces give for one period, and the count of periods, to the result.
//!
//! It works in whole numbers, called levels. A logarithm's periods differ by a sum, since log₂ 40 is
//! log₂ 1.25 + 5. An exponential's differ by a shift, since 2^5.3 is 2^0.3 · 2⁵. The [`Scale`] then says
//! which result a level stands for.

mod scale;

pub(super) use scale::{AllowedLevels, LevelScale, real_rank, value_of_rank};

use super::bounds::RoundingInterval;
use crate::layout::arithmetic::power_of_two;
use crate::program::{Body, Expr, Interval, real};

#[derive(Clone, Copy, Debug)]
pub(in crate::layout) enum Reconstruction {
    /// Each period adds a step. All three have so many bits of fraction.
    Sum { step: i128, base: i128, fraction: u32 },
    /// The level is `base` plus what the pieces give, shifted right by `first + count * step`.
    Shift { step: i128, first: i128, base: i128, rounds: bool },
}

impl Reconstruction {
    pub const SAME: Self = Self::Sum { step: 0, base: 0, fraction: 0 };

    /// What the pieces must give, before their floor, for a level that is allowed at this count.
    pub fn rounding_interval(self, allowed: AllowedLevels, count: i128) -> RoundingInterval {
        allowed.before_floor().map(|level| match self {
            Self::Sum { step, base, fraction } => {
                level * power_of_two(fraction as i32) - real(base + count * step)
            }
            Self::Shift { step, first, base, rounds } => {
                let shift: i32 = (first + count * step) as i32;
                (level - real(base) - if rounds && shift > 0 { 0.5 } else { 0.0 })
                    * power_of_two(shift)
            }
        })
    }

    /// What the pieces must stay within, if their periods are to join in order. One starts with this
    /// level and count, and the count of the one after it is more by `next`.
    pub fn monotone_limits(self, level: f64, count: i128, next: i128) -> RoundingInterval {
        let [first, last]: [f64; 2] = match self {
            Self::Sum { step, base, fraction } => {
                let first: f64 =
                    (level * power_of_two(fraction as i32)).round() - real(base + count * step);
                [first, first + real(next * step)]
            }
            Self::Shift { step, first, base, .. } => {
                let start: f64 = (level - real(base)) * power_of_two((first + count * step) as i32);
                let ratio: f64 = power_of_two(-(next * step) as i32);
                let unit: f64 = ratio.recip().max(1.0);
                [1.0, ratio].map(|factor| (start / unit).round() * unit * factor)
            }
        };
        [first.min(last), first.max(last) + 1.0]
    }

    pub fn write(self, body: &mut Body<'_>, on_curve: Expr, count: &Expr) -> Expr {
        match self {
            Self::Sum { step, base, fraction } => {
                if step != 0 {
                    body.explain(|| "Each period is the one before it, plus a step.".to_owned());
                }
                let steps: Expr = count * step.abs();
                let sum: Expr =
                    if step < 0 { on_curve + base - steps } else { on_curve + steps + base };
                body.shift_right("level", sum, fraction)
            }
            Self::Shift { step, first, base, rounds } => {
                body.explain(|| "Each period is the one before it, shifted.".to_owned());
                let steps: Expr = count * step.abs();
                let shift: Expr = if step < 0 { Expr::from(first) - steps } else { steps + first };
                let shift: Expr = body.bind("shift", shift.within(Interval::new(0, i128::MAX)));
                let mut curve: Expr = body.bind("curve", on_curve);
                if rounds {
                    curve = curve + body.bind("half", (Expr::from(1) << &shift) >> 1);
                }
                (curve >> shift) + base
            }
        }
    }
}
