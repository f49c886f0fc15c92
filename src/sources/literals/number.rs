//! The value of one numeric literal, by its language's rules.

use std::fmt;
use std::rc::Rc;

use num::{BigInt, BigRational, ToPrimitive};

use super::Language::{self, C, Json, Python, Rust};
use super::types::Type;

// Far more than any double needs, and little enough to keep exact arithmetic quick.
const LONGEST: usize = 200;
const LARGEST_EXPONENT: u32 = 1200;

const MALFORMED: &str = "is not a number as this language writes them";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Number {
    Whole(i128),
    Truth(bool),
    Real(Rc<Real>),
    /// A float that a compiler has made, which has no digits.
    Held(f64),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Real {
    /// Exactly what the digits say. Not reduced.
    pub written: BigRational,
    /// What a program would hold.
    pub compiled: f64,
}

impl Real {
    pub fn is_whole(&self) -> bool {
        self.written.trunc() == self.written
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truth(truth) => write!(formatter, "{truth}"),
            Self::Whole(value) => write!(formatter, "{value}"),
            Self::Held(held) => write!(formatter, "{held:?}"),
            Self::Real(real) => {
                write!(formatter, "{:?}", real.written.to_f64().unwrap_or(real.compiled))
            }
        }
    }
}

impl Number {
    pub(super) fn real(written: BigRational, compiled: f64) -> Result<Self, String> {
        let held: BigRational =
            BigRational::from_float(compiled).ok_or("is too large for its floating-point type")?;
        // Where the type has lost whole units, the digits are not what the program has.
        let is_far: bool = compiled.abs() >= f64::from(1 << f32::MANTISSA_DIGITS)
            && (&held - &written).to_f64().is_some_and(|error| error.abs() >= 1.0);
        Ok(Self::Real(Rc::new(Real { written: if is_far { held } else { written }, compiled })))
    }

    pub(super) fn negated(&self) -> Self {
        match self {
            Self::Whole(value) => Self::Whole(-value),
            Self::Truth(truth) => Self::Whole(-i128::from(*truth)),
            Self::Held(held) => Self::Held(-held),
            Self::Real(real) => {
                Self::Real(Rc::new(Real { written: -&real.written, compiled: -real.compiled }))
            }
        }
    }

    /// Exactly what its digits say, if it has any. `None` unless it is finite.
    pub fn exact(&self) -> Option<BigRational> {
        match self {
            Self::Whole(_) | Self::Truth(_) => Some(BigInt::from(self.whole()?).into()),
            Self::Real(real) => Some(real.written.clone()),
            Self::Held(held) => BigRational::from_float(*held),
        }
    }

    /// `None` if it has a fraction, or is beyond 128 bits.
    pub fn whole(&self) -> Option<i128> {
        match self {
            Self::Whole(value) => Some(*value),
            Self::Truth(truth) => Some((*truth).into()),
            Self::Real(real) => real.written.to_integer().to_i128().filter(|_| real.is_whole()),
            Self::Held(held) => held.to_i128().filter(|_| held.fract() == 0.0),
        }
    }
}

pub(super) struct Literal {
    pub number: Number,
    /// The least width of its type, if C takes it as unsigned, so that a minus would wrap it.
    pub unsigned_bits: Option<u32>,
}

impl From<Number> for Literal {
    fn from(number: Number) -> Self {
        Self { number, unsigned_bits: None }
    }
}

/// `element` is the array's type, which Rust gives to a bare literal. The error is a clause.
pub(super) fn parse(text: &str, language: Language, element: Type) -> Result<Literal, String> {
    if text.len() > LONGEST {
        return Err(format!("is longer than the limit of {LONGEST} characters"));
    }
    let mut plain: String = text.to_ascii_lowercase();
    plain.retain(|mark| !matches!((mark, language), ('\'', C) | ('_', Rust | Python)));
    let (radix, body): (u32, &str) = match plain.split_at_checked(2) {
        Some(("0x", body)) => (16, body),
        Some(("0o", body)) => (8, body),
        Some(("0b", body)) => (2, body),
        _ => (10, &plain),
    };
    let (digits, suffix): (&str, &str) = split_digits(body, radix);
    let is_real: bool = match radix {
        10 => suffix.starts_with(['.', 'e']) || (language == Rust && suffix.starts_with('f')),
        _ => radix == 16 && language == C && suffix.starts_with(['.', 'p']),
    };
    if is_real {
        return real(body, radix, language, element).map(Literal::from);
    }
    let has_leading_zero: bool = radix == 10 && digits.starts_with('0');
    let radix: u32 = match language {
        C if has_leading_zero => 8,
        Python | Json if has_leading_zero && digits.contains(|digit| digit != '0') => {
            return Err(format!("has a leading zero, which {} forbids", language.name()));
        }
        _ => radix,
    };
    let value: u64 = u64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => "does not fit in 64 bits",
        _ => MALFORMED,
    })?;
    let is_known: bool = match language {
        C => matches!(&suffix.replacen('u', "", 1)[..], "" | "l" | "ll" | "z"),
        Rust => suffix.is_empty() || matches!(Type::of_rust(suffix), Some(Type::Integer(_))),
        Python | Json => suffix.is_empty(),
    };
    if !is_known {
        return Err(MALFORMED.to_owned());
    }
    let bits: u32 = if suffix.contains("ll") || value > u32::MAX.into() { 64 } else { 32 };
    let is_unsigned: bool =
        suffix.contains('u') || (value >> (bits - 1) == 1 && (radix != 10 || bits == 64));
    let unsigned_bits: Option<u32> = (language == C && is_unsigned).then_some(bits);
    Ok(Literal { number: Number::Whole(value.into()), unsigned_bits })
}

fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(text.find(|digit: char| !digit.is_digit(radix)).unwrap_or(text.len()))
}

fn real(body: &str, radix: u32, language: Language, element: Type) -> Result<Number, String> {
    let (whole, rest): (&str, &str) = split_digits(body, radix);
    let (fraction, rest): (&str, &str) =
        rest.strip_prefix('.').map_or(("", rest), |rest| split_digits(rest, radix));
    let (exponent, suffix): (&str, &str) = match rest.strip_prefix(['e', 'p']) {
        Some(signed) if rest.starts_with('p') == (radix == 16) => {
            let suffix: &str = split_digits(signed.trim_start_matches(['+', '-']), 10).1;
            signed.split_at(signed.len() - suffix.len())
        }
        None if radix == 10 => ("0", rest),
        _ => return Err(MALFORMED.to_owned()),
    };
    let is_single: bool = match (language, suffix) {
        (C, "f" | "f32") | (Rust, "f32") => true,
        (Rust, "") => element == Type::Single,
        (_, "") | (C, "l") | (C | Rust, "f64") => false,
        _ => return Err(MALFORMED.to_owned()),
    };
    let exponent: i32 = exponent.parse().map_err(|_| MALFORMED)?;
    if exponent.unsigned_abs() > LARGEST_EXPONENT {
        return Err(format!("has an exponent beyond the limit of ±{LARGEST_EXPONENT}"));
    }
    let digits: BigInt =
        BigInt::parse_bytes([whole, fraction].concat().as_bytes(), radix).ok_or(MALFORMED)?;
    let (base, places_a_digit): (u32, i32) = if radix == 16 { (2, 4) } else { (10, 1) };
    let exponent: i32 = exponent - places_a_digit * fraction.len() as i32;
    let power: BigInt = BigInt::from(base).pow(exponent.unsigned_abs());
    let written: BigRational =
        if exponent < 0 { BigRational::new_raw(digits, power) } else { (digits * power).into() };
    let decimal: &str = &body[..body.len() - suffix.len()];
    let compiled: Option<f64> = match (radix, is_single) {
        // Going by way of a double would round twice.
        (10, true) => decimal.parse::<f32>().ok().map(f64::from),
        (10, false) => decimal.parse().ok(),
        (_, true) => written.to_f32().map(f64::from),
        (_, false) => written.to_f64(),
    };
    Number::real(written, compiled.ok_or(MALFORMED)?)
}
