//! Reconstruction: from what the pieces give for one period, and the count of periods, to the
//! level. RLIBM calls this output compensation.
//!
//! | function | identity | reconstruction |
//! |---|---|---|
//! | sine | sin(x + 2πn) = sin x | none |
//! | logarithm | log₂ 40 = log₂ 1.25 + 5 | a sum |
//! | exponential | 2^5.3 = 2^0.3 · 2⁵ | a shift |
//! | square root | √40 = √2.5 · 2² | a shift, for periods of two octaves |
//!
//! All of it is in whole numbers, called levels, and the [`LevelScale`] then says which result a
//! level stands for. If the levels are the bits of a float, a doubling adds 2²³, so an exponential
//! needs only a sum there.
//!
//! A shift is always to the right. The pieces hold the period with the largest values, and the
//! others drop bits of it.

mod scale;

pub(super) use scale::{AllowedLevels, LevelScale, real_rank, value_of_rank};

use super::bounds::RoundingInterval;
use crate::program::{Body, Expr, Interval, power_of_two, real};

/// How the level of each period follows from the value of the pieces.
#[derive(Clone, Copy, Debug)]
pub(in crate::layout) enum Reconstruction {
    /// The level is `(value + base + count * step) >> fraction`.
    Sum { step: i128, base: i128, fraction: u32 },
    /// The level is `base + (value >> (first + count * step))`. If it `rounds`, the shift is to the
    /// nearest and not down.
    Shift { step: i128, first: i128, base: i128, rounds: bool },
}

impl Reconstruction {
    /// The level is the value of the pieces, in every period.
    pub const SAME: Self = Self::Sum { step: 0, base: 0, fraction: 0 };

    /// The inverse of the reconstruction: what the pieces must give, before their floor, for the
    /// level at this count to be one of the `allowed`.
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

    /// What the pieces must stay within, so that no period passes the start of the next.
    ///
    /// The period with this `count` starts at this `level`. The one after it has the count
    /// `count + next`.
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

    /// Writes the steps from the value of the pieces, `on_curve`, to the level.
    pub fn write(self, body: &mut Body<'_>, on_curve: Expr, count: &Expr) -> Expr {
        match self {
            Self::Sum { step, base, fraction } => {
                if step != 0 {
                    body.explain(|| {
                        "The result is then offset for the period that the argument was in."
                            .to_owned()
                    });
                }
                let steps: Expr = count * step.abs();
                let sum: Expr =
                    if step < 0 { on_curve + base - steps } else { on_curve + steps + base };
                body.shift_right("level", sum, fraction)
            }
            Self::Shift { step, first, base, rounds } => {
                body.explain(|| {
                    "The result is then shifted for the period that the argument was in.".to_owned()
                });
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
