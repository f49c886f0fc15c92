//! Whole numbers in the spellings that cannot be misread, and the reason for refusing any other.

use std::borrow::Cow;

use super::decimal::{LARGEST_EXPONENT, MOST_DIGITS};
use super::line::trimmed;
use super::plain_forms::in_plain_forms;
use super::{Cause, Fault, Quoted};

/// An exponent comes from floating point, which has every whole number up to this one.
const LARGEST_EXACT_FLOAT: u64 = 1 << 53;

// From these exponents on, R's `1e+15` and Excel's `1E+11` may stand for a rounded number.
const R_ROUNDS_FROM: i64 = 15;
const EXCEL_ROUNDS_FROM: i64 = 11;

/// Why a cell is not a whole number, or not a decimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberError {
    Empty,
    Negative,
    Fraction,
    Comma,
    ThreeZeros,
    Exponent,
    Grouped,
    TooLong,
    NotANumber,
    NotInRadix,
}

impl NumberError {
    /// `what` names the cell.
    #[cold]
    pub fn fault(self, what: &str, cell: &[u8]) -> Fault {
        let reason = match self {
            Self::Empty => {
                return Fault::new(Cause::Number, format!("{what} is empty, but needs a number"));
            }
            Self::Negative => "is negative; give a number from 0 up",
            Self::Fraction => "is not a whole number; round it first",
            Self::Comma => "has a decimal or a thousands comma; write a whole number without it",
            Self::ThreeZeros => "may have a thousands separator; write it without the point",
            Self::Exponent => "has an exponent, so digits may have been dropped; write it in full",
            Self::Grouped => "has a thousands separator; remove it",
            Self::TooLong => &format!(
                "is beyond the limits of {MOST_DIGITS} digits and an exponent of ±{LARGEST_EXPONENT}"
            ),
            Self::NotANumber => "is not a number; write it in digits alone",
            Self::NotInRadix => "is not a whole number in the radix that is given",
        };
        Fault::new(Cause::Number, format!("{what} is {}, which {reason}", Quoted(cell)))
    }
}

/// The digits of a whole number, at least one. `+8`, `008`, `8.0` and `8.000e+00` are all 8.
#[inline]
pub(crate) fn digits(cell: &[u8]) -> Result<Cow<'_, [u8]>, NumberError> {
    if !cell.is_empty() && cell.iter().all(u8::is_ascii_digit) {
        Ok(Cow::Borrowed(cell))
    } else if cell.is_ascii() {
        spelled_digits(cell)
    } else {
        // A full-width comma is never part of a number.
        match spelled_digits(trimmed(in_plain_forms(cell, &mut Vec::new()))) {
            Err(NumberError::Comma) if !cell.contains(&b',') => Err(NumberError::NotANumber),
            digits => digits.map(|digits| Cow::Owned(digits.into_owned())),
        }
    }
}

fn spelled_digits(cell: &[u8]) -> Result<Cow<'_, [u8]>, NumberError> {
    let (whole, rest) = leading_digits(cell.strip_prefix(b"+").unwrap_or(cell));
    let (fraction, rest) = rest.strip_prefix(b".").map_or((&[][..], rest), leading_digits);
    Err(match rest {
        _ if cell.is_empty() => NumberError::Empty,
        [b'-', b'0'..=b'9' | b'.', ..] if rest.len() == cell.len() => NumberError::Negative,
        _ if whole.is_empty() && fraction.is_empty() => NumberError::NotANumber,
        [letter @ (b'e' | b'E'), exponent @ ..] => {
            return shifted(whole, fraction, *letter, exponent).map(Cow::Owned);
        }
        [b',', b'0'..=b'9', ..] => NumberError::Comma,
        [_, ..] => NumberError::NotANumber,
        [] if whole.is_empty() || !is_zero(fraction) => NumberError::Fraction,
        [] if fraction.len() == 3 => NumberError::ThreeZeros,
        [] => return Ok(Cow::Borrowed(whole)),
    })
}

/// The digits of a number with an exponent, if it shows them all or is as round as R's `1e+05`.
fn shifted(
    whole: &[u8],
    fraction: &[u8],
    letter: u8,
    exponent: &[u8],
) -> Result<Vec<u8>, NumberError> {
    let exponent: i16 =
        String::from_utf8_lossy(exponent).parse().map_err(|_| NumberError::NotANumber)?;
    let exponent = i64::from(exponent);
    let mut digits: Vec<u8> = [b"0", whole, fraction].concat();
    let length = (1 + whole.len() as i64 + exponent).max(1) as usize;
    let rounds_from = if letter == b'e' { R_ROUNDS_FROM } else { EXCEL_ROUNDS_FROM };
    let is_round = whole.len() == 1 && fraction.is_empty() && exponent < rounds_from;
    match digits.get(length..) {
        Some(rest) if !is_zero(rest) => return Err(NumberError::Fraction),
        None if !is_round => return Err(NumberError::Exponent),
        _ => digits.resize(length, b'0'),
    }
    value(&digits).filter(|&value| value <= LARGEST_EXACT_FLOAT).ok_or(NumberError::Exponent)?;
    Ok(digits)
}

/// A whole number that may also be negative or hexadecimal, or `None` for one beyond 64 bits.
pub(crate) fn integer(cell: &[u8]) -> Result<Option<i128>, NumberError> {
    let mut scratch: Vec<u8> = Vec::new();
    let (is_negative, unsigned) = sign_and_rest(cell, &mut scratch)?;
    let size: Option<u64> = match unsigned {
        [] | [b'+' | b'-', ..] => return Err(NumberError::NotANumber),
        [b'0', b'x' | b'X', hex @ ..]
            if !hex.is_empty() && hex.iter().all(u8::is_ascii_hexdigit) =>
        {
            u64::from_str_radix(&String::from_utf8_lossy(hex), 16).ok()
        }
        decimal => value(&digits(decimal)?),
    };
    Ok(size.and_then(|size| with_sign(is_negative, size)))
}

/// A whole number from 0 up, if the cell is one that fits.
#[cfg(feature = "cli")]
pub(crate) fn unsigned(cell: &[u8]) -> Option<u64> {
    value(&digits(cell).ok()?)
}

/// Whether a cell starts with a minus, and what follows any sign, in plain characters.
pub(super) fn sign_and_rest<'a>(
    cell: &'a [u8],
    scratch: &'a mut Vec<u8>,
) -> Result<(bool, &'a [u8]), NumberError> {
    match trimmed(in_plain_forms(cell, scratch)) {
        [] => Err(NumberError::Empty),
        [b'-', rest @ ..] => Ok((true, rest)),
        [b'+', rest @ ..] | rest => Ok((false, rest)),
    }
}

/// `None` if it is below the least number of 64 bits.
pub(super) fn with_sign(is_negative: bool, size: u64) -> Option<i128> {
    let value: i128 = if is_negative { -i128::from(size) } else { size.into() };
    (value >= i64::MIN.into()).then_some(value)
}

/// Whether a cell is a number of any sort, usable or not.
#[inline]
pub(crate) fn is_numeric(cell: &[u8]) -> bool {
    !matches!(digits(cell), Err(NumberError::Empty | NumberError::NotANumber))
        || integer(cell).is_ok()
}

/// Whether a cell is what a spreadsheet or a program writes when it has no number to give.
pub(crate) fn is_stand_in(cell: &[u8]) -> bool {
    const FAILURES: [&str; 8] =
        ["#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "inf", "Infinity"];
    !cell.is_empty() && (is_missing(cell) || is_one_of(cell, &FAILURES))
}

/// Whether a cell is empty, or says that its value is not available.
pub(crate) fn is_missing(cell: &[u8]) -> bool {
    is_one_of(cell, &["", "NA", "NaN", "n/a", "#N/A", "<NA>", "null", "None", "\\N"])
}

pub(crate) fn is_one_of(cell: &[u8], words: &[&str]) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

/// The value of some digits, if it fits.
#[inline]
pub(crate) fn value(digits: &[u8]) -> Option<u64> {
    let append = |value: u64, digit: &u8| value.checked_mul(10)?.checked_add((digit - b'0').into());
    digits.iter().try_fold(0, append)
}

fn is_zero(digits: &[u8]) -> bool {
    digits.iter().all(|&digit| digit == b'0')
}

pub(super) fn leading_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}
