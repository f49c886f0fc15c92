//! Gathers one field's numbers, rounds them, and checks that one type can hold them all.
//!
//! What is stored for 2.5 depends on the field:
//!
//! ```text
//! an integer field           2            rounded to nearest, with ties to even
//! the same, with an error    2.5          the error is measured from the unrounded value
//! an f32 field               0x40200000   the float's bits
//! ```
//!
//! A column holds integers until the first fraction that has to be kept, and doubles from then on.

use dabiao_codegen::builder::{Column, ColumnNumbers, EXACT_UP_TO, Scalar};
use num::{BigRational, ToPrimitive};

use crate::options::{Message, message};
use crate::sources::Spec;
use crate::sources::exact::{self, Nearest};

/// Why a value cannot join the others. Its message is a clause that follows the value, as in "the
/// value is 300, which does not fit in …".
#[derive(Clone, Copy)]
pub(in crate::sources) enum RangeError {
    TooLarge,
    /// The values need both `i64` and `u64`.
    BothSigns,
    /// The column holds doubles, which would lose the last digits of a value.
    TooLargeForFractions,
    /// The value is beyond the field's type.
    Outside(Scalar),
}

impl From<RangeError> for Message {
    fn from(error: RangeError) -> Self {
        let reason: &str = match error {
            RangeError::TooLarge => "which does not fit in 64 bits",
            RangeError::BothSigns => {
                "but no 64-bit type holds both negative values and ones above 2^63 - 1"
            }
            RangeError::TooLargeForFractions => {
                "but a curve cannot have both fractions and values beyond ±2^53"
            }
            RangeError::Outside(float @ Scalar::Float(_)) => {
                return message!("which does not fit in {}", Spec::TYPE.of(float));
            }
            RangeError::Outside(scalar) => {
                let (least, most) = scalar.range().into_inner();
                return message!(
                    "which does not fit in {}, from {least} to {most}",
                    Spec::TYPE.of(scalar)
                );
            }
        };
        message!("{reason}; scale the values down")
    }
}

/// One field's column, as it grows.
pub(in crate::sources) struct Accumulator {
    pub column: Column,
    keeps_fractions: bool,
    /// Whether each value is kept as its nearest double, however large it is.
    holds_doubles: bool,
    /// The least and the greatest of 0 and the rounded values so far.
    extremes: (i128, i128),
}

impl Accumulator {
    pub fn new(scalar: Option<Scalar>, keeps_fractions: bool) -> Self {
        let column = Column { scalar, ..Column::default() };
        Self { column, keeps_fractions, holds_doubles: false, extremes: (0, 0) }
    }

    /// For values that will only be printed, so that no integer type has to hold them.
    pub fn of_doubles() -> Self {
        let column = Column { numbers: ColumnNumbers::Real(Vec::new()), ..Column::default() };
        Self { column, keeps_fractions: true, holds_doubles: true, extremes: (0, 0) }
    }

    pub fn has_floats(&self) -> bool {
        matches!(self.column.scalar, Some(Scalar::Float(_)))
    }

    /// Whether fractions are expected, because they are kept or the type is a float.
    pub fn takes_decimals(&self) -> bool {
        self.keeps_fractions || self.has_floats()
    }

    pub fn push_whole(&mut self, value: i128) -> Result<(), RangeError> {
        if self.has_floats() || self.holds_doubles {
            return self.push_exact(&BigRational::from_integer(value.into()));
        }
        self.push(value, None)
    }

    /// Adds a double. Only a float type takes an infinity or a NaN, and keeps the sign of a zero.
    pub fn push_float(&mut self, value: f64) -> Result<(), RangeError> {
        match self.column.scalar {
            Some(Scalar::Float(32)) => {
                // A cast may give any NaN, but the output must not vary.
                let sign: u32 = u32::from(value.is_sign_negative()) << 31;
                let bits: u32 =
                    if value.is_nan() { sign | 0x7FC0_0000 } else { (value as f32).to_bits() };
                let fits: bool = f32::from_bits(bits).is_finite() == value.is_finite();
                return self.push_bits(fits.then_some(bits.into()), 32);
            }
            Some(Scalar::Float(_)) => return self.push_bits(Some(value.to_bits()), 64),
            _ if !value.is_finite() => return Err(RangeError::TooLarge),
            _ => {}
        }
        if let (true, ColumnNumbers::Real(values)) = (self.holds_doubles, &mut self.column.numbers)
        {
            values.push(value);
            return Ok(());
        }
        let rounded: f64 = libm::rint(value);
        let is_kept: bool = rounded != value && self.keeps_fractions;
        self.push(rounded as i128, is_kept.then_some(value))
    }

    /// Adds an exact fraction, rounding it once.
    pub fn push_exact(&mut self, value: &BigRational) -> Result<(), RangeError> {
        match self.column.scalar {
            Some(Scalar::Float(32)) => return self.push_bits(exact::float_bits(value, 8, 23), 32),
            Some(Scalar::Float(_)) => return self.push_bits(exact::float_bits(value, 11, 52), 64),
            _ if self.holds_doubles => return self.push_float(value.to_f64().unwrap_or(f64::NAN)),
            _ => {}
        }
        let nearest: Nearest = Nearest::to(value).ok_or(RangeError::TooLarge)?;
        let is_kept: bool = !nearest.is_exact && self.keeps_fractions;
        self.push(nearest.whole, is_kept.then(|| value.to_f64()).flatten())
    }

    /// Adds the bits of a float. `None` stands for a number beyond the range of this width.
    fn push_bits(&mut self, bits: Option<u64>, width: u32) -> Result<(), RangeError> {
        self.push(bits.ok_or(RangeError::Outside(Scalar::Float(width)))?.into(), None)
    }

    /// Checks a value's range, and stores it. `unrounded` is given where a fraction is to be kept.
    fn push(&mut self, rounded: i128, unrounded: Option<f64>) -> Result<(), RangeError> {
        if let Some(scalar) = self.column.scalar.filter(|scalar| !scalar.range().contains(&rounded))
        {
            return Err(RangeError::Outside(scalar));
        }
        let (least, most) = (self.extremes.0.min(rounded), self.extremes.1.max(rounded));
        if least < i64::MIN.into() || most > u64::MAX.into() {
            return Err(RangeError::TooLarge);
        }
        if least < 0 && most > i64::MAX.into() {
            return Err(RangeError::BothSigns);
        }
        self.extremes = (least, most);
        let numbers: &mut ColumnNumbers = &mut self.column.numbers;
        if let (ColumnNumbers::Whole(values), Some(_)) = (&*numbers, unrounded) {
            *numbers = ColumnNumbers::Real(values.iter().map(|&value| value as f64).collect());
        }
        match numbers {
            ColumnNumbers::Whole(values) => values.push(rounded),
            ColumnNumbers::Real(_) if most.max(-least) > EXACT_UP_TO as i128 => {
                return Err(RangeError::TooLargeForFractions);
            }
            ColumnNumbers::Real(values) => values.push(unrounded.unwrap_or(rounded as f64)),
        }
        Ok(())
    }
}
