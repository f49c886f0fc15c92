//! The value of one numeric literal, by its language's rules.
//!
//! ```text
//! 010      8 in C, 10 in Rust, and an error in Python and JSON
//! 1'000    1000 in C++, as 1_000 is in Rust and Python
//! 0.1f     written as 1/10, and compiled to 0.100000001490116…
//! ```
//!
//! A float keeps both of its values. A table of floats stores the compiled one, as the program
//! would. `--scale` multiplies the written one, so that no binary error is scaled up.

use std::fmt;
use std::rc::Rc;

use num::{BigInt, BigRational, ToPrimitive};

use super::CodeLanguage::{self, C, Json, Python, Rust};
use super::types::ElementType;
use crate::options::Message;
use crate::sources::bail;
use crate::sources::exact;
use crate::text::number::{self, Numeral};

// The limits on a literal's characters and exponent are far more than any double needs, and low
// enough to keep exact arithmetic quick.
const LONGEST: usize = 200;
const LARGEST_EXPONENT: u32 = 1200;

const MALFORMED: &str = "is not a number as this language writes them";

/// A number from any source but rows of text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SourceNumber {
    Whole(i128),
    Truth(bool),
    /// A literal with a point or an exponent, or a whole one that its float type has rounded.
    Real(Rc<RealLiteral>),
    /// A float that is known only by its bits, from compiled code or a caller's memory.
    Float(f64),
}

/// The two values of a floating-point literal.
#[derive(Debug, PartialEq)]
pub(crate) struct RealLiteral {
    /// Exactly what the digits say. Not reduced.
    pub written: BigRational,
    /// What a program would hold.
    pub compiled: f64,
}

impl RealLiteral {
    pub fn is_whole(&self) -> bool {
        self.written.trunc() == self.written
    }
}

impl fmt::Display for SourceNumber {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truth(truth) => write!(formatter, "{truth}"),
            Self::Whole(value) => write!(formatter, "{value}"),
            Self::Float(held) => write!(formatter, "{held:?}"),
            Self::Real(real) => {
                write!(formatter, "{:?}", real.written.to_f64().unwrap_or(real.compiled))
            }
        }
    }
}

impl SourceNumber {
    /// A floating-point literal. The error is a clause, for one that overflows its type.
    pub(super) fn real(written: BigRational, compiled: f64) -> Result<Self, Message> {
        let held: BigRational =
            BigRational::from_float(compiled).ok_or("is too large for its floating-point type")?;
        // Where the type has lost whole units, the digits are not what the program has.
        let is_far: bool = compiled.abs() >= f64::from(1 << f32::MANTISSA_DIGITS)
            && (&held - &written).to_f64().is_some_and(|error| error.abs() >= 1.0);
        Ok(Self::Real(Rc::new(RealLiteral {
            written: if is_far { held } else { written },
            compiled,
        })))
    }

    pub(super) fn negated(&self) -> Self {
        match self {
            Self::Whole(value) => Self::Whole(-value),
            Self::Truth(truth) => Self::Whole(-i128::from(*truth)),
            Self::Float(held) => Self::Float(-held),
            Self::Real(real) => Self::Real(Rc::new(RealLiteral {
                written: -&real.written,
                compiled: -real.compiled,
            })),
        }
    }

    /// The number as a fraction, which for a literal is what its digits say. `None` unless it is
    /// finite.
    pub fn exact(&self) -> Option<BigRational> {
        match self {
            Self::Whole(_) | Self::Truth(_) => Some(BigInt::from(self.whole()?).into()),
            Self::Real(real) => Some(real.written.clone()),
            Self::Float(held) => BigRational::from_float(*held),
        }
    }

    /// The number as an integer. `None` if it has a fraction, or is beyond 128 bits.
    pub fn whole(&self) -> Option<i128> {
        match self {
            Self::Whole(value) => Some(*value),
            Self::Truth(truth) => Some((*truth).into()),
            Self::Real(real) => real.written.to_integer().to_i128().filter(|_| real.is_whole()),
            Self::Float(held) => held.to_i128().filter(|_| held.fract() == 0.0),
        }
    }
}

/// A number, with what a minus before it needs to know of its type.
pub(super) struct Literal {
    pub number: SourceNumber,
    /// The least width of its type, if C takes it as unsigned, so that a minus would wrap it.
    pub unsigned_bits: Option<u32>,
}

impl From<SourceNumber> for Literal {
    fn from(number: SourceNumber) -> Self {
        Self { number, unsigned_bits: None }
    }
}

/// Reads a number's token. `element` is the array's type, which Rust gives to a literal without a
/// suffix. The error is a clause.
pub(super) fn parse(
    text: &str,
    language: CodeLanguage,
    element: ElementType,
) -> Result<Literal, Message> {
    if text.len() > LONGEST {
        bail!("is longer than the limit of {LONGEST} characters");
    }
    let mut plain: String = text.to_ascii_lowercase();
    plain.retain(|mark| !matches!((mark, language), ('\'', C) | ('_', Rust | Python)));
    let radix: u32 = match plain.as_bytes() {
        [b'0', b'o', ..] => 8,
        [b'0', b'b', ..] => 2,
        _ => 10,
    };
    let (numeral, suffix) =
        Numeral::scan(plain.as_bytes(), radix).filter(|_| !plain.contains('_')).ok_or(MALFORMED)?;
    let (written, suffix): (&str, &str) = plain.split_at(plain.len() - suffix.len());
    let is_real: bool = match numeral.radix {
        10 => {
            numeral.mark.is_some()
                || numeral.exponent.is_some()
                || (language == Rust && suffix.starts_with('f'))
        }
        16 if language == C && numeral.exponent.is_some() => true,
        _ if numeral.mark.is_some() || numeral.exponent.is_some() => return Err(MALFORMED.into()),
        _ => false,
    };
    if is_real {
        return real(numeral, written, suffix, language, element).map(Literal::from);
    }
    let has_leading_zero: bool = numeral.radix == 10 && numeral.whole.starts_with(b"0");
    let radix: u32 = match language {
        C if has_leading_zero && numeral.whole.iter().any(|&digit| digit > b'7') => {
            return Err(MALFORMED.into());
        }
        C if has_leading_zero => 8,
        Python | Json if has_leading_zero && !numeral.is_zero() => {
            bail!("has a leading zero, which {} forbids", language.name());
        }
        _ => numeral.radix,
    };
    let value: u64 = number::value(numeral.whole, radix).ok_or("does not fit in 64 bits")?;
    let is_known: bool = match language {
        C => matches!(&suffix.replacen('u', "", 1)[..], "" | "l" | "ll" | "z"),
        Rust => {
            suffix.is_empty()
                || matches!(ElementType::of_rust(suffix), Some(ElementType::Integer(_)))
        }
        Python | Json => suffix.is_empty(),
    };
    if !is_known {
        return Err(MALFORMED.into());
    }
    // In C, a literal that needs the top bit of its type is unsigned, unless it is a decimal that a
    // wider signed type holds.
    let bits: u32 = if suffix.contains("ll") || value > u32::MAX.into() { 64 } else { 32 };
    let is_unsigned: bool =
        suffix.contains('u') || (value >> (bits - 1) == 1 && (radix != 10 || bits == 64));
    let unsigned_bits: Option<u32> = (language == C && is_unsigned).then_some(bits);
    Ok(Literal { number: SourceNumber::Whole(value.into()), unsigned_bits })
}

/// Reads a floating-point literal. `text` is the numeral as it is written, without its suffix.
fn real(
    numeral: Numeral<'_>,
    text: &str,
    suffix: &str,
    language: CodeLanguage,
    element: ElementType,
) -> Result<SourceNumber, Message> {
    let is_single: bool = match (language, suffix) {
        (C, "f" | "f32") | (Rust, "f32") => true,
        (Rust, "") => element == ElementType::Single,
        (_, "") | (C, "l") | (C | Rust, "f64") => false,
        _ => return Err(MALFORMED.into()),
    };
    if numeral.exponent.is_some_and(|(_, power)| power.unsigned_abs() > LARGEST_EXPONENT) {
        bail!("has an exponent beyond the limit of ±{LARGEST_EXPONENT}");
    }
    let written: BigRational = exact::value(numeral);
    let compiled: Option<f64> = match (numeral.radix, is_single) {
        // Going by way of a double would round twice.
        (10, true) => text.parse::<f32>().ok().map(f64::from),
        (10, false) => text.parse().ok(),
        (_, true) => written.to_f32().map(f64::from),
        (_, false) => written.to_f64(),
    };
    SourceNumber::real(written, compiled.ok_or(MALFORMED)?)
}
