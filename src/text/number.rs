//! The one lexer of numbers, and the reasons for refusing a spelling that could be misread.
//!
//! A [`Numeral`] is a number's parts as they are written, so no digit is lost in reading it. Each
//! caller makes a whole number, a fraction or a float from those parts.
//!
//! A whole number may be written in any way that leaves no doubt:
//!
//! | cell | read as |
//! |---|---|
//! | `+8`, `008`, `8.0`, `8.000e+00` | 8 |
//! | `1e+05` | 100,000, which is how R writes it |
//! | `1.000` | an error, since it may be a thousand |
//! | `1.23457E+11` | an error, since Excel has dropped digits |

use std::borrow::Cow;

use super::line::trimmed;
use super::normalise::normalised;
use super::{Cause, Fault, Quoted, fault};
use crate::options::Message;

// These limits are far more than any double needs, and small enough to keep exact arithmetic quick.
const MAX_DIGITS: usize = 100;
const LARGEST_EXPONENT: u32 = 400;

/// A number with an exponent comes from floating point, which has every whole number up to this
/// one.
const LARGEST_EXACT_FLOAT: u64 = 1 << 53;

// From these exponents on, R's `1e+15` and Excel's `1E+11` may stand for a rounded number.
const R_ROUNDS_FROM: i32 = 15;
const EXCEL_ROUNDS_FROM: i32 = 11;

/// Why a cell is not a whole number, or not a decimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberError {
    Empty,
    Negative,
    Fraction,
    /// A comma within what should be a whole number.
    Comma,
    /// A comma within a number that may have a fraction.
    CommaInDecimal,
    /// Such as `1.000`, which is one or a thousand.
    ThreeZeros,
    /// The exponent stands for digits that are not shown.
    Exponent,
    /// Such as `1,234,567` or `1 234`.
    Grouped,
    TooLong,
    NotANumber,
    NotInRadix,
}

impl NumberError {
    /// The fault for a cell with this error. `what` names the cell.
    #[cold]
    pub fn fault(self, what: impl Into<Message>, cell: &[u8]) -> Fault {
        let reason = match self {
            Self::Empty => return fault!(Cause::Number, "{} is empty, but needs a number", what),
            Self::Negative => "is negative; give a number from 0 up",
            Self::Fraction => "is not a whole number; round it first",
            Self::Comma => "has a decimal or a thousands comma; write a whole number without it",
            Self::CommaInDecimal => "has a decimal or a thousands comma; write a point, or no mark",
            Self::ThreeZeros => "may have a thousands separator; write it without the point",
            Self::Exponent => "has an exponent, so digits may have been dropped; write it in full",
            Self::Grouped => "has a thousands separator; remove it",
            Self::TooLong => &format!(
                "is beyond the limits of {MAX_DIGITS} digits and an exponent of ±{LARGEST_EXPONENT}"
            ),
            Self::NotANumber => "is not a number; write it in digits alone",
            Self::NotInRadix => "is not a whole number in the radix that is given",
        };
        let cell = Quoted(cell);
        fault!(Cause::Number, "{} is {cell}, which {reason}", what)
    }
}

/// A number as it is written. `-12.50e3` has the whole part `12`, the mark `.`, the fraction `50`
/// and the exponent `(b'e', 3)`.
#[derive(Clone, Copy)]
pub(crate) struct Numeral<'a> {
    pub is_negative: bool,
    pub radix: u32,
    /// The digits before the mark. Outside decimal, they may have underscores.
    pub whole: &'a [u8],
    /// The decimal mark: a point or a comma.
    pub mark: Option<u8>,
    pub fraction: &'a [u8],
    /// The exponent's letter and value: a power of ten after `e`, and in hex a power of two after
    /// `p`.
    pub exponent: Option<(u8, i32)>,
}

impl<'a> Numeral<'a> {
    /// The number at the start of a text, and what follows it. `radix` is for one with no prefix.
    pub fn scan(text: &'a [u8], radix: u32) -> Option<(Self, &'a [u8])> {
        let (is_negative, unsigned): (bool, &[u8]) = signed(text);
        let (radix, body): (u32, &[u8]) = match (radix, unsigned) {
            (10 | 16, [b'0', b'x' | b'X', body @ ..] | [b'U', b'+', body @ ..]) => (16, body),
            (2, [b'0', b'b' | b'B', body @ ..]) | (8, [b'0', b'o' | b'O', body @ ..]) => {
                (radix, body)
            }
            _ => (radix, unsigned),
        };
        let (whole, rest) = leading_digits(body, radix);
        let (mark, (fraction, rest)) = match rest {
            [b'.', after @ ..] => (Some(b'.'), leading_digits(after, radix)),
            // A comma that lacks a digit on either side is punctuation.
            [b',', b'0'..=b'9', ..] if !whole.is_empty() => {
                (Some(b','), leading_digits(&rest[1..], radix))
            }
            _ => (None, (&[][..], rest)),
        };
        let (exponent, rest) = leading_exponent(rest, radix);
        let has_digits: bool = !matches!((whole, fraction), ([], []) | ([b'_', ..], _));
        has_digits.then_some((Self { is_negative, radix, whole, mark, fraction, exponent }, rest))
    }

    /// All of a text as one number. Only a decimal may have a fraction.
    fn parse(text: &'a [u8], radix: u32) -> Result<Self, NumberError> {
        let other = if radix == 10 { NumberError::NotANumber } else { NumberError::NotInRadix };
        match Self::scan(text, radix) {
            None if text.is_empty() => Err(NumberError::Empty),
            Some((one, [])) if one.radix == 10 || one.is_plain() => Ok(one),
            Some((one, rest)) if one.radix == 10 && one.is_grouped_with(rest) => {
                Err(NumberError::Grouped)
            }
            _ => Err(other),
        }
    }

    /// Whether the numeral has no mark and no exponent.
    fn is_plain(self) -> bool {
        self.mark.is_none() && self.exponent.is_none()
    }

    /// Whether `rest`, which follows the numeral, continues it as one number with thousands
    /// separators.
    fn is_grouped_with(self, rest: &[u8]) -> bool {
        match rest {
            [b'.' | b',' | b' ' | b'\'', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..] => true,
            [b'.' | b',', b'0'..=b'9', ..] => self.fraction.len() == 3,
            _ => false,
        }
    }

    /// Whether the mark could separate thousands, as in `1.250` but not in `0.250` or `1.25`.
    pub fn may_be_grouped(self) -> bool {
        let could_lead: bool = (1..=3).contains(&self.whole.len()) && self.whole[0] != b'0';
        could_lead && self.fraction.len() == 3 && self.exponent.is_none()
    }

    pub fn is_zero(self) -> bool {
        is_zero(self.whole) && is_zero(self.fraction)
    }

    /// Refuses a numeral that would make exact arithmetic slow.
    pub fn within_limits(self) -> Result<Self, NumberError> {
        let is_long: bool = self.whole.len() + self.fraction.len() > MAX_DIGITS;
        let is_far =
            self.exponent.is_some_and(|(_, power)| power.unsigned_abs() > LARGEST_EXPONENT);
        if is_long || is_far { Err(NumberError::TooLong) } else { Ok(self) }
    }

    /// The digits of the magnitude, if that is surely whole: `008`, `8.0` and `8.000e+00` are all
    /// 8.
    fn whole_digits(self) -> Result<Cow<'a, [u8]>, NumberError> {
        match (self.mark, self.exponent) {
            (Some(b','), _) => Err(NumberError::Comma),
            (_, Some((letter, power))) => self.shifted(letter, power).map(Cow::Owned),
            _ if self.whole.is_empty() || !is_zero(self.fraction) => Err(NumberError::Fraction),
            _ if self.fraction.len() == 3 => Err(NumberError::ThreeZeros),
            _ => Ok(Cow::Borrowed(self.whole)),
        }
    }

    /// The whole digits of a numeral with an exponent. It must show all its digits down to the
    /// units, or be as round as R's `1e+05`.
    fn shifted(self, letter: u8, power: i32) -> Result<Vec<u8>, NumberError> {
        let mut digits: Vec<u8> = [b"0", self.whole, self.fraction].concat();
        let length = (1 + self.whole.len() as i64 + i64::from(power)).max(1) as usize;
        let rounds_from = if letter == b'e' { R_ROUNDS_FROM } else { EXCEL_ROUNDS_FROM };
        let is_round = self.whole.len() == 1 && self.fraction.is_empty() && power < rounds_from;
        match digits.get(length..) {
            Some(rest) if !is_zero(rest) => return Err(NumberError::Fraction),
            None if !is_round => return Err(NumberError::Exponent),
            _ => digits.resize(length, b'0'),
        }
        value(&digits, 10)
            .filter(|&size| size <= LARGEST_EXACT_FLOAT)
            .ok_or(NumberError::Exponent)?;
        Ok(digits)
    }
}

/// Lexes a whole cell as one number, and returns what `take` makes of it. The numeral may borrow
/// from a normalised copy of the cell, so it cannot be returned itself.
#[inline]
pub(crate) fn read<T>(
    cell: &[u8],
    radix: u32,
    take: impl FnOnce(Numeral<'_>) -> Result<T, NumberError>,
) -> Result<T, NumberError> {
    let plain: Cow<'_, [u8]> = normalised(cell);
    // A full-width comma is never part of a number.
    match Numeral::parse(trimmed(&plain), radix)? {
        Numeral { mark: Some(b','), .. } if !cell.contains(&b',') => Err(NumberError::NotANumber),
        numeral => take(numeral),
    }
}

/// The digits of a whole decimal number from 0 up, of any length.
#[inline]
pub(crate) fn digits(cell: &[u8]) -> Result<Cow<'_, [u8]>, NumberError> {
    if !cell.is_empty() && cell.iter().all(u8::is_ascii_digit) {
        return Ok(Cow::Borrowed(cell));
    }
    read(cell, 10, |numeral| match numeral {
        Numeral { is_negative: true, .. } => Err(NumberError::Negative),
        Numeral { radix: 10, .. } => Ok(numeral.whole_digits()?.into_owned().into()),
        _ => Err(NumberError::NotANumber),
    })
}

/// A whole number of either sign, or `None` for one beyond 64 bits.
#[inline]
pub(crate) fn integer(cell: &[u8], radix: u32) -> Result<Option<i128>, NumberError> {
    read(cell, radix, |numeral| {
        let size: Option<i128> = value(&numeral.whole_digits()?, numeral.radix).map(i128::from);
        let whole: Option<i128> = size.map(|size| if numeral.is_negative { -size } else { size });
        Ok(whole.filter(|&whole| whole >= i64::MIN.into()))
    })
}

/// The cell's value, if it is a whole decimal number that a `u64` holds.
pub(crate) fn unsigned(cell: &[u8]) -> Option<u64> {
    value(&digits(cell).ok()?, 10)
}

/// Whether a cell is a number of any sort, usable or not.
#[inline]
pub(crate) fn is_numeric(cell: &[u8]) -> bool {
    matches!(read(cell, 10, |_| Ok(())), Ok(()) | Err(NumberError::Grouped))
}

/// Whether a cell is meant as a number: a digit comes first, but for blanks, signs and a decimal mark.
/// Beyond ASCII, anything but a letter may be one of those.
#[inline]
pub(crate) fn starts_as_number(cell: &[u8]) -> bool {
    let start = cell.iter().position(|byte| byte.is_ascii() && !b" \t+-.,".contains(byte));
    let has_letter = |prefix: &[u8]| String::from_utf8_lossy(prefix).contains(char::is_alphabetic);
    start.is_some_and(|at| cell[at].is_ascii_digit() && (at == 0 || !has_letter(&cell[..at])))
}

/// Whether a cell is what a spreadsheet or a program writes when it has no number to give.
pub(crate) fn is_placeholder(cell: &[u8]) -> bool {
    const FAILURES: [&str; 8] =
        ["#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "inf", "Infinity"];
    !cell.is_empty() && (is_missing(cell) || is_one_of(cell, &FAILURES))
}

/// Whether a cell is empty, or says that its value is not available.
pub(crate) fn is_missing(cell: &[u8]) -> bool {
    is_one_of(cell, &["", "NA", "NaN", "n/a", "#N/A", "<NA>", "null", "None", "\\N"])
}

/// Whether the cell is one of these words, in any ASCII letter case.
pub(crate) fn is_one_of(cell: &[u8], words: &[&str]) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

/// The value of some digits, if a `u64` holds it. Underscores and other bytes are skipped.
#[inline]
pub(crate) fn value(digits: &[u8], radix: u32) -> Option<u64> {
    let append =
        |value: u64, digit: u32| value.checked_mul(radix.into())?.checked_add(digit.into());
    digits.iter().filter_map(|&byte| char::from(byte).to_digit(radix)).try_fold(0, append)
}

fn is_zero(digits: &[u8]) -> bool {
    digits.iter().all(|&digit| digit == b'0')
}

/// Whether a text starts with a minus, and what follows any sign.
pub(super) fn signed(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] | rest => (false, rest),
    }
}

/// Splits a text after its leading digits.
fn leading_digits(text: &[u8], radix: u32) -> (&[u8], &[u8]) {
    let is_digit = |&&byte: &&u8| char::from(byte).is_digit(radix) || (radix != 10 && byte == b'_');
    text.split_at(text.iter().take_while(is_digit).count())
}

/// The exponent at the start of a text, if any, and what follows. One beyond 32 bits saturates,
/// which is past every limit.
fn leading_exponent(text: &[u8], radix: u32) -> (Option<(u8, i32)>, &[u8]) {
    let ((10, [letter @ (b'e' | b'E'), after @ ..]) | (16, [letter @ (b'p' | b'P'), after @ ..])) =
        (radix, text)
    else {
        return (None, text);
    };
    let (is_negative, unsigned): (bool, &[u8]) = signed(after);
    let (digits @ [_, ..], rest) = leading_digits(unsigned, 10) else { return (None, text) };
    let size: i32 = value(digits, 10).and_then(|size| size.try_into().ok()).unwrap_or(i32::MAX);
    (Some((*letter, if is_negative { -size } else { size })), rest)
}
