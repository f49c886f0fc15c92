//! Whole numbers in the spellings that cannot be misread, and the reason for refusing any other.

use super::{Cause, Fault, Quoted};

/// Why a field is not a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    Empty,
    Negative,
    Fraction,
    Comma,
    ThreeZeros,
    Exponent,
    NotANumber,
}

impl Flaw {
    /// `what` names the field.
    #[cold]
    pub fn fault(self, what: &str, field: &[u8]) -> Fault {
        let reason = match self {
            Self::Empty => {
                return Fault::new(Cause::Number, format!("{what} is empty, but needs a number"));
            }
            Self::Negative => "is negative",
            Self::Fraction => "is not a whole number",
            Self::Comma => "has a decimal or a thousands comma; write a whole number without it",
            Self::ThreeZeros => "may have a thousands separator; write it without the point",
            Self::Exponent => "has an exponent, so digits may have been dropped; write it in full",
            Self::NotANumber => "is not a number",
        };
        Fault::new(Cause::Number, format!("{what} is {}, which {reason}", Quoted(field)))
    }
}

/// The digits of a whole number, at least one. `+8`, `008`, `8.0` and `8.00` are all 8.
#[inline]
pub(crate) fn digits(field: &[u8]) -> Result<&[u8], Flaw> {
    let (whole, rest) = leading_digits(field.strip_prefix(b"+").unwrap_or(field));
    if rest.is_empty() && !whole.is_empty() {
        return Ok(whole);
    }
    let (fraction, rest) = rest.strip_prefix(b".").map_or((&[][..], rest), leading_digits);
    Err(match rest {
        _ if field.is_empty() => Flaw::Empty,
        [b'-', b'0'..=b'9' | b'.', ..] if rest.len() == field.len() => Flaw::Negative,
        _ if whole.is_empty() && fraction.is_empty() => Flaw::NotANumber,
        [b'e' | b'E', b'+' | b'-' | b'0'..=b'9', ..] => Flaw::Exponent,
        [b',', b'0'..=b'9', ..] => Flaw::Comma,
        [_, ..] => Flaw::NotANumber,
        [] if whole.is_empty() || fraction.iter().any(|&digit| digit != b'0') => Flaw::Fraction,
        [] if fraction.len() == 3 => Flaw::ThreeZeros,
        [] => return Ok(whole),
    })
}

/// Whether a field is a number of any sort, usable or not.
pub(crate) fn is_numeric(field: &[u8]) -> bool {
    !matches!(digits(field), Err(Flaw::Empty | Flaw::NotANumber))
}

/// Whether a field is what a spreadsheet or a program writes when it has no number to give.
pub(crate) fn is_stand_in(field: &[u8]) -> bool {
    const FAILED_FORMULAS: [&str; 7] =
        ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];
    const NON_VALUES: [&str; 7] = ["NaN", "inf", "Infinity", "NA", "n/a", "null", "None"];
    let mut words = FAILED_FORMULAS.iter().chain(&NON_VALUES);
    words.any(|word| field.eq_ignore_ascii_case(word.as_bytes()))
}

/// The value of some digits, if it fits.
#[inline]
pub(crate) fn value(digits: &[u8]) -> Option<u64> {
    let append = |value: u64, digit: &u8| value.checked_mul(10)?.checked_add((digit - b'0').into());
    digits.iter().try_fold(0, append)
}

fn leading_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}
