//! Gathers a table's values, as long as one type can hold them all.

use std::fmt;

use num::{BigRational, ToPrimitive};

use super::exact::Nearest;
use crate::formula::EXACT_UP_TO;

/// What becomes of a fraction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Precision {
    /// To the nearest whole number, or the even one of two.
    Rounded,
    /// It is kept, for an error to be measured from.
    Unrounded,
}

pub(crate) enum Numbers {
    Whole(Vec<i128>),
    /// At least one has a fraction.
    Real(Vec<f64>),
}

/// Why a value cannot join the others. It displays as a clause that follows the value.
#[derive(Clone, Copy)]
pub(super) enum Misfit {
    TooLarge,
    BothSigns,
    TooLargeForFractions,
}

impl fmt::Display for Misfit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason: &str = match self {
            Self::TooLarge => "which does not fit in 64 bits",
            Self::BothSigns => {
                "but no 64-bit type holds both negative values and ones above 2^63 - 1"
            }
            Self::TooLargeForFractions => {
                "but a curve cannot have both fractions and values beyond ±2^53"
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
}

impl Accumulator {
    pub fn new(precision: Precision) -> Self {
        Self { precision, numbers: Numbers::Whole(Vec::new()), extremes: (0, 0), last: 0 }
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

    pub fn push_whole(&mut self, value: i128) -> Result<(), Misfit> {
        self.push(value, None)
    }

    pub fn push_float(&mut self, value: f64) -> Result<(), Misfit> {
        let rounded: f64 = libm::rint(value);
        let is_kept: bool = rounded != value && self.precision == Precision::Unrounded;
        self.push(rounded as i128, is_kept.then_some(value))
    }

    pub fn push_exact(&mut self, value: &BigRational) -> Result<(), Misfit> {
        let nearest: Nearest = Nearest::to(value).ok_or(Misfit::TooLarge)?;
        let is_kept: bool = !nearest.is_exact && self.precision == Precision::Unrounded;
        self.push(nearest.whole, is_kept.then(|| value.to_f64()).flatten())
    }

    pub fn finish(self) -> Numbers {
        self.numbers
    }

    fn push(&mut self, rounded: i128, unrounded: Option<f64>) -> Result<(), Misfit> {
        let (least, most) = (self.extremes.0.min(rounded), self.extremes.1.max(rounded));
        if least < i64::MIN.into() || most > u64::MAX.into() {
            return Err(Misfit::TooLarge);
        }
        if least < 0 && most > i64::MAX.into() {
            return Err(Misfit::BothSigns);
        }
        (self.extremes, self.last) = ((least, most), rounded);
        if let (Numbers::Whole(values), Some(_)) = (&self.numbers, unrounded) {
            self.numbers = Numbers::Real(values.iter().map(|&value| value as f64).collect());
        }
        match &mut self.numbers {
            Numbers::Whole(values) => values.push(rounded),
            Numbers::Real(_) if most.max(-least) > EXACT_UP_TO as i128 => {
                return Err(Misfit::TooLargeForFractions);
            }
            Numbers::Real(values) => values.push(unrounded.unwrap_or(rounded as f64)),
        }
        Ok(())
    }
}
