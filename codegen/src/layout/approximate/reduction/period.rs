//! Splits a position into a count of periods and a place within one, for a function that repeats.
//!
//! **Additive** reduction serves functions that repeat when a constant is added to the argument, as
//! sines and exponentials do. A division would be slow, so the position is multiplied by a constant
//! that makes the period a power of two. The count is then the high bits, and the place the low
//! ones.
//!
//! **Multiplicative** reduction serves those that repeat when the argument is doubled, as
//! logarithms, roots and reciprocals do. The position is normalised as a float would be: shifted
//! left until its leading one is at the top of a word.
//!
//! ```text
//! additive, a period of 1000 made 2²⁰:    2250 · 1048.576 = 2 · 2²⁰ + 2¹⁸    count 2, place 2¹⁸
//! multiplicative, by single octaves:      40 << 26 = 2³¹ + 2²⁹               count 26, place 2²⁹
//! ```
//!
//! A float that is read by its bits is normalised already, so its octaves are additive periods of
//! 2²³.

use crate::layout::arithmetic::{Multiplier, WORD_BITS, WORDS, exponent, leading_zeros};
use crate::program::{Body, Expr, Interval, power_of_two, real};

/// How positions repeat.
#[derive(Clone, Copy, Debug)]
pub(in crate::layout) enum Period {
    /// No period: the count is 0, and the place is the position.
    None,
    /// The position is scaled, `phase` is added, and each period then has `group` · 2^`bits`
    /// places. The group is 1, unless a period is several octaves of a float's bits.
    Additive { scaling: Option<Scaling>, phase: i128, bits: u32, group: u32 },
    /// Each period is so many octaves. They are counted down from the top of a word, so a larger
    /// position has a smaller count.
    Multiplicative(u32),
}

/// A product that makes a period a power of two: the high word of `factor` times the position.
#[derive(Clone, Copy, Debug)]
pub(in crate::layout) struct Scaling {
    /// The position is first shifted left by so many bits, to fill a word.
    pre_shift: u32,
    factor: i128,
    multiplier: Multiplier,
}

impl Scaling {
    /// The real number by which the position is multiplied.
    fn gain(self) -> f64 {
        real(self.factor) * power_of_two(self.pre_shift as i32 - WORD_BITS as i32)
    }
}

impl Period {
    /// Periods of length `period`, one of which starts at the position `start`. No product is
    /// needed if the length is a power of two already. `None` if the positions or a period do not
    /// fit in a word.
    pub fn additive(
        positions: Interval,
        period: f64,
        start: f64,
        multiplier: Multiplier,
    ) -> Option<Self> {
        let nearest_power: i32 = exponent(period * 1.5);
        let is_power: bool = (period * power_of_two(-nearest_power) - 1.0).abs() < 1e-10;
        let pre_shift: u32 = WORD_BITS.checked_sub(Interval::new(0, positions.most).bits())?;
        // The factor has to fit in an `i32`.
        let max_bits: i32 = (exponent(period) + pre_shift as i32 - 1).min(WORD_BITS as i32 - 1);
        let bits: u32 = u32::try_from(if is_power { nearest_power } else { max_bits })
            .ok()
            .filter(|bits| (1..=WORD_BITS).contains(bits))?;
        let factor: f64 = power_of_two((bits + WORD_BITS - pre_shift) as i32) / period;
        let scaling = (!is_power).then_some(Scaling {
            pre_shift,
            factor: (factor.round() as i128).min(i32::MAX.into()),
            multiplier,
        });
        let phase: i128 = (-start * scaling.map_or(1.0, Scaling::gain)).round() as i128;
        Some(Self::Additive { scaling, phase: phase.rem_euclid(1 << bits), bits, group: 1 })
    }

    /// How many places there are.
    pub fn length(self, positions: Interval) -> i128 {
        match self {
            Self::None => positions.most + 1,
            Self::Additive { bits, group, .. } => i128::from(group) << bits,
            Self::Multiplicative(group) => (1 << WORD_BITS) - (1 << (WORD_BITS - group)),
        }
    }

    /// The counts that these positions can have, even if a product is truncated.
    pub fn counts(self, positions: Interval) -> Interval {
        let [first, last] = [positions.least, positions.most].map(|end| self.split(end as f64).0);
        let lowest: i128 = if self.truncation() > 0.0 {
            self.split(positions.least as f64 - self.truncation()).0.max(0)
        } else {
            first
        };
        Interval::new(lowest.min(last), first.max(last))
    }

    /// How far a real position may be above the one that its count and place stand for.
    pub fn truncation(self) -> f64 {
        match self {
            Self::Additive { scaling: Some(scaling), .. } => {
                scaling.multiplier.loss() / scaling.gain()
            }
            _ => 0.0,
        }
    }

    /// The count and the real place of a position.
    pub fn split(self, position: f64) -> (i128, f64) {
        match self {
            Self::None => (0, position),
            Self::Additive { scaling, phase, bits, group } => {
                let turned: f64 = position * scaling.map_or(1.0, Scaling::gain) + real(phase);
                let period: f64 = f64::from(group) * power_of_two(bits as i32);
                ((turned / period).floor() as i128, turned.rem_euclid(period))
            }
            Self::Multiplicative(group) => {
                let count: i32 = (WORD_BITS as i32 - 1 - exponent(position)) / group as i32;
                let raised: f64 = position * power_of_two(count * group as i32);
                (count.into(), raised - power_of_two((WORD_BITS - group) as i32))
            }
        }
    }

    /// The inverse of [`Period::split`].
    pub fn position(self, count: i128, place: f64) -> f64 {
        match self {
            Self::None => place,
            Self::Additive { scaling, phase, bits, group } => {
                (real((count * i128::from(group)) << bits) + place - real(phase))
                    / scaling.map_or(1.0, Scaling::gain)
            }
            Self::Multiplicative(group) => {
                (place + power_of_two((WORD_BITS - group) as i32))
                    * power_of_two(-(count as i32) * group as i32)
            }
        }
    }

    /// Writes the steps that find the count and the place, and returns them in that order.
    pub fn write(self, body: &mut Body<'_>, position: &Expr) -> [Expr; 2] {
        let places = Interval::new(0, self.length(position.interval) - 1);
        let [count, place] = match self {
            Self::None => return [0.into(), position.clone()],
            Self::Additive { scaling, phase, bits, group } => {
                let turned: Expr = scaling.map_or(
                    position.clone(),
                    |Scaling { pre_shift, factor, multiplier }| {
                        let raised: Expr = body.bind("raised", position * (1_i128 << pre_shift));
                        multiplier.high_product(body, &factor.into(), &raised)
                    },
                );
                let turned: Expr = turned + phase;
                // A sum that may not fit in a word gets no name, so that it is computed in full
                // only where the count is wanted.
                let turned: Expr = if WORDS.covers(turned.interval) {
                    body.bind("turned", turned)
                } else {
                    turned
                };
                if group.is_power_of_two() {
                    [&turned >> (bits + group.ilog2()), turned.modulo_bits(bits + group.ilog2())]
                } else {
                    let [count, rest] =
                        body.divide(["count", "rest"], &(&turned >> bits), group as usize);
                    [count, (rest << bits) + turned.modulo_bits(bits)]
                }
            }
            Self::Multiplicative(group) => {
                let zeros: Expr = leading_zeros(body, position);
                let [count, _] = body.divide(["count", "rest"], &zeros, group as usize);
                let shift: Expr = if group == 1 { zeros } else { &count * group };
                let raised: Expr = body.bind("raised", position.shifted_left_within(shift, WORDS));
                let lowest: i128 = 1 << (WORD_BITS - group);
                [count, if group == 1 { raised & (lowest - 1) } else { raised - lowest }]
            }
        };
        // The place is left without a name, so that a symmetry that masks it again can drop this
        // mask.
        [body.bind("count", count.within(self.counts(position.interval))), place.within(places)]
    }
}
