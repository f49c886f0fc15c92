//! Numbers with a fraction or an exponent, taken apart without losing a digit.

use super::number::{NumberError, leading_digits, sign_and_rest};

// Far more than any double needs, and little enough to keep exact arithmetic quick.
pub(super) const MOST_DIGITS: usize = 100;
pub(super) const LARGEST_EXPONENT: u32 = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Point,
    Comma,
}

/// `digits` × 10^`exponent`.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Decimal {
    pub is_negative: bool,
    pub digits: Vec<u8>,
    pub exponent: i32,
    pub mark: Option<Mark>,
    /// Its mark could be a thousands separator, as in `1.250` but not in `0.250` or `1.25`.
    pub may_be_grouped: bool,
}

impl Decimal {
    pub fn parse(cell: &[u8]) -> Result<Self, NumberError> {
        let mut scratch: Vec<u8> = Vec::new();
        let (is_negative, unsigned) = sign_and_rest(cell, &mut scratch)?;
        let (whole, rest) = leading_digits(unsigned);
        let (mark, (fraction, rest)) = match rest {
            [b'.', rest @ ..] => (Some(Mark::Point), leading_digits(rest)),
            // A comma that lacks a digit on either side is punctuation, and so is a full-width one.
            [b',', b'0'..=b'9', ..] if !whole.is_empty() && cell.contains(&b',') => {
                (Some(Mark::Comma), leading_digits(&rest[1..]))
            }
            _ => (None, (&[][..], rest)),
        };
        let exponent: i32 = match rest {
            _ if whole.is_empty() && fraction.is_empty() => return Err(NumberError::NotANumber),
            [] => 0,
            [b'e' | b'E', exponent @ ..] => {
                String::from_utf8_lossy(exponent).parse().map_err(|_| NumberError::NotANumber)?
            }
            [b'.' | b',' | b' ' | b'\'', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..] => {
                return Err(NumberError::Grouped);
            }
            [b'.' | b',', b'0'..=b'9', ..] if fraction.len() == 3 => {
                return Err(NumberError::Grouped);
            }
            _ => return Err(NumberError::NotANumber),
        };
        if whole.len() + fraction.len() > MOST_DIGITS || exponent.unsigned_abs() > LARGEST_EXPONENT
        {
            return Err(NumberError::TooLong);
        }
        let could_lead: bool = (1..=3).contains(&whole.len()) && whole[0] != b'0';
        Ok(Self {
            is_negative,
            digits: [whole, fraction].concat(),
            exponent: exponent - fraction.len() as i32,
            mark,
            may_be_grouped: could_lead && fraction.len() == 3 && rest.is_empty(),
        })
    }
}
