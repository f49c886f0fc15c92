//! Gathers a table's values, as long as one type can hold them all.

use std::fmt;

use num::{BigRational, ToPrimitive};

use super::exact::{self, Nearest};
use super::formula::EXACT_UP_TO;
use super::{Field, Numbers, ValueType};

/// What becomes of a number.
#[derive(Clone, Copy, Default)]
pub(crate) struct Precision {
    /// For an error to be measured from. Otherwise a number goes to the nearest value of the type,
    /// or the even one of two.
    pub keeps_fractions: bool,
    pub value_type: ValueType,
}

impl Precision {
    /// Whether it says what is to become of a fraction.
    pub fn takes_decimals(self) -> bool {
        self.keeps_fractions || self.value_type.is_float()
    }
}

/// Why a value cannot join the others. It displays as a clause that follows the value.
#[derive(Clone, Copy)]
pub(super) enum RangeError {
    TooLarge,
    BothSigns,
    TooLargeForFractions,
    Outside(ValueType),
}

impl fmt::Display for RangeError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason: &str = match self {
            Self::TooLarge => "which does not fit in 64 bits",
            Self::BothSigns => {
                "but no 64-bit type holds both negative values and ones above 2^63 - 1"
            }
            Self::TooLargeForFractions => {
                "but a curve cannot have both fractions and values beyond ±2^53"
            }
            Self::Outside(value_type) => {
                write!(formatter, "which does not fit in --type {value_type}")?;
                return value_type.range().map_or(Ok(()), |range| {
                    write!(formatter, ", from {} to {}", range.start(), range.end())
                });
            }
        };
        write!(formatter, "{reason}; scale the values down")
    }
}

pub(super) struct Accumulator {
    precision: Precision,
    numbers: Numbers,
    /// The least and the greatest so far, and the last, all rounded.
    extremes: (i128, i128),
    last: i128,
    dont_care: Vec<usize>,
}

impl Accumulator {
    pub fn new(precision: Precision) -> Self {
        Self {
            precision,
            numbers: Numbers::Whole(Vec::new()),
            extremes: (0, 0),
            last: 0,
            dont_care: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        match &self.numbers {
            Numbers::Whole(values) => values.len(),
            Numbers::Real(values) => values.len(),
        }
    }

    pub fn last_rounded(&self) -> i128 {
        self.last
    }

    pub fn push_whole(&mut self, value: i128) -> Result<(), RangeError> {
        if self.precision.value_type.is_float() {
            return self.push_exact(&BigRational::from_integer(value.into()));
        }
        self.push(value, None)
    }

    /// Only a float type takes an infinity or a NaN, and keeps the sign of a zero.
    pub fn push_float(&mut self, value: f64) -> Result<(), RangeError> {
        match self.precision.value_type {
            ValueType::F64 => return self.push_bits(Some(value.to_bits())),
            ValueType::F32 => {
                // A cast may give any NaN, but the output must not vary.
                let sign: u32 = u32::from(value.is_sign_negative()) << 31;
                let bits: u32 =
                    if value.is_nan() { sign | 0x7FC0_0000 } else { (value as f32).to_bits() };
                let fits: bool = f32::from_bits(bits).is_finite() == value.is_finite();
                return self.push_bits(fits.then_some(bits.into()));
            }
            _ if !value.is_finite() => return Err(RangeError::TooLarge),
            _ => {}
        }
        let rounded: f64 = libm::rint(value);
        let is_kept: bool = rounded != value && self.precision.keeps_fractions;
        self.push(rounded as i128, is_kept.then_some(value))
    }

    pub fn push_exact(&mut self, value: &BigRational) -> Result<(), RangeError> {
        match self.precision.value_type {
            ValueType::F32 => return self.push_bits(exact::float_bits(value, 8, 23)),
            ValueType::F64 => return self.push_bits(exact::float_bits(value, 11, 52)),
            _ => {}
        }
        let nearest: Nearest = Nearest::to(value).ok_or(RangeError::TooLarge)?;
        let is_kept: bool = !nearest.is_exact && self.precision.keeps_fractions;
        self.push(nearest.whole, is_kept.then(|| value.to_f64()).flatten())
    }

    pub fn push_dont_care(&mut self) {
        self.dont_care.push(self.count());
        self.last = 0;
        match &mut self.numbers {
            Numbers::Whole(values) => values.push(0),
            Numbers::Real(values) => values.push(0.0),
        }
    }

    pub fn finish(self) -> Field {
        Field {
            name: None,
            value_type: self.precision.value_type,
            has_labels: false,
            numbers: self.numbers,
            dont_care: self.dont_care,
        }
    }

    /// `None` stands for a number beyond the float's range.
    fn push_bits(&mut self, bits: Option<u64>) -> Result<(), RangeError> {
        self.push(bits.ok_or(RangeError::Outside(self.precision.value_type))?.into(), None)
    }

    fn push(&mut self, rounded: i128, unrounded: Option<f64>) -> Result<(), RangeError> {
        if self.precision.value_type.range().is_some_and(|range| !range.contains(&rounded)) {
            return Err(RangeError::Outside(self.precision.value_type));
        }
        let (least, most) = (self.extremes.0.min(rounded), self.extremes.1.max(rounded));
        if least < i64::MIN.into() || most > u64::MAX.into() {
            return Err(RangeError::TooLarge);
        }
        if least < 0 && most > i64::MAX.into() {
            return Err(RangeError::BothSigns);
        }
        (self.extremes, self.last) = ((least, most), rounded);
        if let (Numbers::Whole(values), Some(_)) = (&self.numbers, unrounded) {
            self.numbers = Numbers::Real(values.iter().map(|&value| value as f64).collect());
        }
        match &mut self.numbers {
            Numbers::Whole(values) => values.push(rounded),
            Numbers::Real(_) if most.max(-least) > EXACT_UP_TO as i128 => {
                return Err(RangeError::TooLargeForFractions);
            }
            Numbers::Real(values) => values.push(unrounded.unwrap_or(rounded as f64)),
        }
        Ok(())
    }
}
