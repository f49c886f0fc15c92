//! Turns a key into a position: a whole number from 0 up, which grows with the key.
//!
//! A key is first *read* as a whole number, and an origin is then taken off. A float can be read in
//! two ways, both with integer steps alone:
//!
//! ```text
//! reading                  2.5 reads as                suits
//! fixed point, up to 10    2.5 · 2²⁸ = 0x2800_0000     a small range: sines, exponentials
//! its own bits             0x4020_0000                 many octaves: logarithms, roots
//! ```
//!
//! In fixed point the positions are evenly spaced, and the low bits of a small float are lost. A
//! float's bits lose nothing, and are a piecewise linear version of its logarithm.

use super::frame::CoordinateFrame;
use crate::layout::approximate::reconstruction::{real_rank, value_of_rank};
use crate::layout::arithmetic::{WORD_BITS, WORDS, absolute_value, leading_zeros};
use crate::program::{
    Body, EXPONENT_BIAS, Expr, Interval, MANTISSA_BITS, SIGN_BIT, power_of_two, real,
};

/// The bits of the least normal float.
const MIN_NORMAL: i128 = 1 << MANTISSA_BITS;

/// The bits above a mantissa's leading one, in a word.
const ABOVE_MANTISSA: u32 = WORD_BITS - 1 - MANTISSA_BITS;

/// A subnormal that is shifted to be normal has an exponent of no less than minus this.
const SUBNORMAL_OCTAVES: i32 = MANTISSA_BITS as i32;

/// How a key is read as a whole number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::layout) enum KeyReading {
    /// A whole key as it is.
    Whole,
    /// A float in fixed point, rounded toward zero. A float whose exponent field is `top_exponent`
    /// fills a word with its mantissa, and each smaller one is shifted right.
    Fixed { top_exponent: i32 },
    /// A positive float's bits, which are about its logarithm. A subnormal is first made normal,
    /// with an exponent field of 0 or less, so that every octave has the same length.
    FloatBits,
}

/// The map from keys to positions: a reading, less an origin.
#[derive(Clone, Copy, Debug)]
pub(in crate::layout) struct PositionMap {
    pub reading: KeyReading,
    /// The readings of the first key and the last.
    readings: Interval,
    /// The reading at position 0.
    origin: i128,
}

impl PositionMap {
    /// A map for each reading that suits these keys.
    pub fn all(frame: &CoordinateFrame, keys: Interval) -> Vec<Self> {
        let exponent: i32 = (keys.most.max(-keys.least) >> MANTISSA_BITS) as i32;
        // A signed reading needs a bit for its sign.
        let fixed = KeyReading::Fixed { top_exponent: exponent + i32::from(keys.least < 0) };
        let readings: Vec<KeyReading> = match frame.has_float_keys() {
            false => vec![KeyReading::Whole],
            true if keys.least > 0 => vec![fixed, KeyReading::FloatBits],
            true => vec![fixed],
        };
        let position_map = |reading: KeyReading| {
            let [least, most] =
                [keys.least, keys.most].map(|key| reading.of(frame.argument_of(key)) as i128);
            // Pieces that start with an octave have no bend within them.
            let origin: i128 = if reading == KeyReading::FloatBits {
                least >> MANTISSA_BITS << MANTISSA_BITS
            } else {
                least
            };
            Self { reading, readings: Interval::new(least, most), origin }
        };
        readings.into_iter().map(position_map).collect()
    }

    /// The map without a positive origin, which saves a subtraction where a period needs none.
    pub fn with_origin_at_zero(self) -> Self {
        Self { origin: self.origin.min(0), ..self }
    }

    /// The map with this origin, which must lie below all the readings.
    pub fn with_origin(self, origin: i128) -> Self {
        Self { origin, ..self }
    }

    /// The positions of the first key and the last.
    pub fn positions(self) -> Interval {
        Interval::new(self.readings.least - self.origin, self.readings.most - self.origin)
    }

    /// How far the real position of a key may be above the whole one, at least and at most.
    pub fn truncation(self) -> [f64; 2] {
        match self.reading {
            KeyReading::Fixed { .. } => [if self.readings.least < 0 { -1.0 } else { 0.0 }, 1.0],
            KeyReading::Whole | KeyReading::FloatBits => [0.0; 2],
        }
    }

    /// The real position of this argument, before any truncation.
    pub fn position_of(self, argument: f64) -> f64 {
        self.reading.of(argument) - real(self.origin)
    }

    /// The position that the lookup finds for this argument.
    pub fn whole_position_of(self, argument: f64) -> f64 {
        self.reading.of(argument).trunc() - real(self.origin)
    }

    /// The inverse of [`Self::position_of`].
    pub fn argument_at(self, position: f64) -> f64 {
        let reading: f64 = position + real(self.origin);
        match self.reading {
            KeyReading::Whole => reading,
            KeyReading::Fixed { top_exponent } => reading * power_of_two(-fraction(top_exponent)),
            KeyReading::FloatBits if reading >= MIN_NORMAL as f64 => value_of_rank(reading),
            KeyReading::FloatBits => {
                value_of_rank(reading + SUBNORMAL_RISE) * power_of_two(-SUBNORMAL_OCTAVES)
            }
        }
    }

    /// Writes the steps from a key to its position.
    pub fn write(self, body: &mut Body<'_>, key: &Expr) -> Expr {
        let reading: Expr = match self.reading {
            KeyReading::Whole => key.clone(),
            KeyReading::Fixed { top_exponent } => {
                body.explain(|| {
                    format!(
                        "The argument is converted to fixed point, with {} bits of fraction.",
                        fraction(top_exponent)
                    )
                });
                fixed_point(body, key, top_exponent)
            }
            KeyReading::FloatBits => {
                body.explain(|| {
                    "The argument's bits are read as an integer, which is roughly its logarithm."
                        .to_owned()
                });
                with_normal_subnormals(body, key)
            }
        };
        body.bind("position", reading.within(self.readings) - self.origin)
    }
}

/// What a float's bits gain when it is multiplied by 2^[`SUBNORMAL_OCTAVES`].
const SUBNORMAL_RISE: f64 = (SUBNORMAL_OCTAVES << MANTISSA_BITS) as f64;

impl KeyReading {
    /// The reading of a real argument, before any truncation.
    fn of(self, argument: f64) -> f64 {
        match self {
            Self::Whole => argument,
            Self::Fixed { top_exponent } => argument * power_of_two(fraction(top_exponent)),
            Self::FloatBits if argument >= f32::MIN_POSITIVE.into() => real_rank(argument),
            Self::FloatBits => {
                real_rank(argument * power_of_two(SUBNORMAL_OCTAVES)) - SUBNORMAL_RISE
            }
        }
    }
}

/// The bits of fraction in a fixed-point reading.
fn fraction(top_exponent: i32) -> i32 {
    WORD_BITS as i32 - 1 + EXPONENT_BIAS - top_exponent
}

/// Writes the steps that read a float's rank in fixed point. The mantissa and its leading one go to
/// the top of a word, and are shifted right by what the exponent lacks.
fn fixed_point(body: &mut Body<'_>, key: &Expr, top_exponent: i32) -> Expr {
    let size: Expr = absolute_value(body, key);
    let shift: Expr = body.bind("shift", Expr::from(top_exponent) - (&size >> MANTISSA_BITS));
    let mantissa: Expr = (&size * (1 << ABOVE_MANTISSA)).modulo_bits(WORD_BITS) | SIGN_BIT;
    let mantissa: Expr = body.bind("mantissa", mantissa);
    let shifted: Expr = mantissa >> shift.within(Interval::below(WORD_BITS as usize));
    let fixed: Expr = body.select("fixed", shift.is_below(WORD_BITS), shifted, 0);
    body.select("signed_fixed", key.is_below(0), Expr::from(0) - &fixed, &fixed)
}

/// Writes the steps of [`KeyReading::FloatBits`]. There are none unless a key can be subnormal.
fn with_normal_subnormals(body: &mut Body<'_>, pattern: &Expr) -> Expr {
    if pattern.interval.least >= MIN_NORMAL {
        return pattern.clone();
    }
    body.block("pattern", |body| {
        body.leave_if(pattern.is_at_least(MIN_NORMAL), pattern);
        let subnormal: Expr = pattern.within(Interval::new(1, MIN_NORMAL - 1));
        let octaves: Expr = leading_zeros(body, &subnormal) - ABOVE_MANTISSA;
        let octaves: Expr = body.bind("octaves", octaves);
        subnormal.shifted_left_within(octaves.clone(), WORDS) - (octaves << MANTISSA_BITS)
    })
}
