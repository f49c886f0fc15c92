//! Decimals as exact fractions, so that neither scaling nor rounding meets a binary error.
//!
//! With `--scale 100`, the cell `1.015` is exactly 101.5, which rounds to the even 102. In doubles
//! the product is 101.49999999999999, which would round to 101. So a cell stays a `BigRational`
//! until it is rounded, once: to an integer by [`Nearest`], or to a float by [`float_bits`].

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use num::{BigInt, BigRational, Integer, One, Signed, ToPrimitive, Zero};

use crate::text::number::{self, Numeral};

/// What a column is multiplied by: a number, or a quotient such as `4095/3.3`. It displays as
/// given.
#[derive(Clone)]
pub(crate) struct Factor {
    text: String,
    value: BigRational,
}

impl Factor {
    pub(super) fn is_one(&self) -> bool {
        self.value.is_one()
    }

    pub(super) fn is_negative(&self) -> bool {
        self.value.is_negative()
    }

    /// The product. It is not reduced to lowest terms, which would take most of a large file's
    /// time.
    pub(super) fn times(&self, number: &BigRational) -> BigRational {
        BigRational::new_raw(
            number.numer() * self.value.numer(),
            number.denom() * self.value.denom(),
        )
    }
}

impl Default for Factor {
    fn default() -> Self {
        Self { text: "1".to_owned(), value: BigRational::one() }
    }
}

impl FromStr for Factor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let part = |text: &str| {
            parse(text)
                .filter(|part| !part.is_zero())
                .ok_or("give a number other than 0, such as 1000, 0.25 or 4095/3.3")
        };
        let (above, below): (&str, &str) = text.split_once('/').unwrap_or((text, "1"));
        Ok(Self { text: text.trim().to_owned(), value: part(above)? / part(below)? })
    }
}

impl fmt::Display for Factor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

/// Reads a decimal, or a whole number in hex.
pub(super) fn parse(text: &str) -> Option<BigRational> {
    number::read(text.as_bytes(), 10, |numeral| numeral.within_limits().map(value)).ok()
}

/// The numeral as a fraction, which is not reduced. The caller must have bounded its exponent,
/// since the power is worked out in full.
pub(super) fn value(numeral: Numeral<'_>) -> BigRational {
    let size = BigInt::parse_bytes(&[numeral.whole, numeral.fraction].concat(), numeral.radix)
        .unwrap_or_default();
    let digits: BigInt = if numeral.is_negative { -size } else { size };
    let (base, places_a_digit): (u32, i32) = if numeral.radix == 16 { (2, 4) } else { (10, 1) };
    let exponent: i32 = numeral.exponent.map_or(0, |(_, power)| power)
        - places_a_digit * numeral.fraction.len() as i32;
    let power: BigInt = BigInt::from(base).pow(exponent.unsigned_abs());
    if exponent < 0 { BigRational::new_raw(digits, power) } else { (digits * power).into() }
}

/// A fraction rounded to the nearest whole number, with ties to even.
#[derive(Clone, Copy)]
pub(super) struct Nearest {
    pub whole: i128,
    /// Whether the fraction was whole already.
    pub is_exact: bool,
}

impl Nearest {
    /// Rounds a fraction. `None` if the result is beyond 128 bits.
    pub fn to(number: &BigRational) -> Option<Self> {
        let (floor, rest): (BigInt, BigInt) = number.numer().div_mod_floor(number.denom());
        let is_exact: bool = rest.is_zero();
        let goes_up: bool = match (rest << 1_u8).cmp(number.denom()) {
            Ordering::Equal => floor.is_odd(),
            side => side.is_gt(),
        };
        Some(Self { whole: floor.to_i128()?.checked_add(goes_up.into())?, is_exact })
    }
}

/// The bits of the nearest IEEE 754 float whose parts have these widths, or `None` if that float is
/// infinite. Going by way of a double would round an `f32` twice.
pub(super) fn float_bits(
    number: &BigRational,
    exponent_bits: u32,
    fraction_bits: u32,
) -> Option<u64> {
    let (above, below): (BigInt, BigInt) = (number.numer().abs(), number.denom().abs());
    if above.is_zero() {
        return Some(0);
    }
    let over_two_to = |power: i64| match power {
        0.. => BigRational::new_raw(above.clone(), &below << power),
        _ => BigRational::new_raw(&above << -power, below.clone()),
    };
    // The binary exponent is the difference in length, or one less. Subnormals share the least.
    let estimate: i64 = above.bits() as i64 - below.bits() as i64;
    let scaled: BigRational = over_two_to(estimate);
    let least: i64 = 2 - (1 << (exponent_bits - 1));
    let exponent: i64 = (estimate - i64::from(scaled.numer() < scaled.denom())).max(least);
    let significand: i128 = Nearest::to(&over_two_to(exponent - i64::from(fraction_bits)))?.whole;
    // The leading bit carries into the exponent, which suits subnormals and rounding up alike.
    let size: i128 = (i128::from(exponent - least) << fraction_bits) + significand;
    let sign: u64 = u64::from(number.is_negative()) << (exponent_bits + fraction_bits);
    (size >> fraction_bits < (1 << exponent_bits) - 1).then_some(sign | size as u64)
}
