//! Decides whether the results on a range of arguments are faithfully rounded.
//!
//! Rounding is a staircase, which no Taylor model follows closely enough. So the machine stops
//! short of it, and what is judged is the value that goes into the rounding. By the
//! [lemma](super::lemmas::rounded), a relative error below 2^-(N+1) there is all that the promise
//! needs, exact results included.

use crate::program::{Coding, MANTISSA_BITS, SIGN_BIT, power_of_two};
use crate::verify::TaylorModel;
use crate::verify::approximation::ranges::ModelledInteger;
use crate::verify::values::MachineValue;

/// A size of at least this overflows.
const OVERFLOW: f64 = power_of_two(f32::MAX_EXP);

/// A size of at most this, which is half of the least float, underflows to zero.
const UNDERFLOW: f64 = power_of_two(-150);

/// The values of a function on a range, or its results before they are rounded.
#[derive(Clone, Copy)]
pub(super) enum FloatValues {
    NotANumber,
    /// The sign is kept apart, since a zero has one too.
    Number {
        size: TaylorModel,
        is_negative: bool,
    },
}

impl FloatValues {
    /// One value for the whole range. An infinity counts as a size that overflows.
    pub fn constant(value: f64) -> Self {
        let (size, is_negative) = (value.abs().min(OVERFLOW).into(), value.is_sign_negative());
        if value.is_nan() { Self::NotANumber } else { Self::Number { size, is_negative } }
    }

    /// Values that all have the sign of `sample`, unless that is a NaN, as they then are too.
    pub fn like(sample: f64, values: impl FnOnce() -> TaylorModel) -> Self {
        match sample.is_sign_negative() {
            _ if sample.is_nan() => Self::NotANumber,
            true => Self::Number { size: -values(), is_negative: true },
            false => Self::Number { size: values(), is_negative: false },
        }
    }

    /// What was rounded to so many bits to give these floats. A constant that has no more bits is
    /// its own rounding. `None` if they come about in any other way.
    pub fn before_rounding(floats: ModelledInteger, bits: u32) -> Option<Self> {
        if let ModelledInteger::Rounded { size, is_negative } = floats {
            return Some(Self::Number { size, is_negative });
        }
        let pattern: i128 = floats.interval().least;
        let is_short: bool = (pattern | SIGN_BIT).trailing_zeros() + bits > MANTISSA_BITS;
        (floats.interval().count() == 1 && is_short)
            .then(|| Self::constant(Coding::Float.value(pattern)))
    }

    /// The values with their sign.
    pub fn signed(self) -> TaylorModel {
        match self {
            Self::NotANumber => TaylorModel::UNKNOWN,
            Self::Number { size, is_negative } => size * if is_negative { -1.0 } else { 1.0 },
        }
    }

    /// Whether these floats are the true values, faithfully rounded to so many bits.
    pub fn allows(self, floats: ModelledInteger, bits: u32) -> bool {
        match (self, Self::before_rounding(floats, bits)) {
            (Self::NotANumber, Some(Self::NotANumber)) => true,
            (
                Self::Number { size: truth, is_negative },
                Some(Self::Number { size, is_negative: has_sign }),
            ) => is_negative == has_sign && is_near(size, truth, bits),
            _ => false,
        }
    }
}

/// The relative error that a value may have before it is rounded to so many bits.
pub(crate) fn allowed_error(bits: u32) -> f64 {
    power_of_two(-1 - bits as i32)
}

/// Whether a size is within the allowed error of the true one, or both are beyond the same end of
/// the floats.
fn is_near(size: TaylorModel, truth: TaylorModel, bits: u32) -> bool {
    let [least, most] = size.bounds().hull(truth.bounds()).ends();
    let error: f64 = (size - truth).bounds().max_abs();
    least >= OVERFLOW || most <= UNDERFLOW || error < allowed_error(bits) * truth.range()[0]
}
