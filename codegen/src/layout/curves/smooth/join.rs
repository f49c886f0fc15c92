//! Makes a level from what the pieces give for one period, and the count of periods.

use super::levels::Allowed;
use crate::layout::curves::rounding::power_of_two;
use crate::program::{Body, Expr, Interval, real};

#[derive(Clone, Copy, Debug)]
pub(super) enum Join {
    /// Each period adds a step. All three have so many bits of fraction.
    Sum { step: i128, base: i128, fraction: u32 },
    /// The level is `base` plus what the pieces give, shifted right by `first + count * step`.
    Shift { step: i128, first: i128, base: i128, rounds: bool },
}

impl Join {
    pub const SAME: Self = Self::Sum { step: 0, base: 0, fraction: 0 };

    /// What the pieces must give, before their floor, for a level that is allowed at this count.
    pub fn band(self, allowed: Allowed, count: i128) -> [f64; 2] {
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
