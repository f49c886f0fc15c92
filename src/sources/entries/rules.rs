//! Which cells do not matter, and which are words.

use num::{BigRational, ToPrimitive};

use super::Cell;
use crate::sources::literals::Number;
use crate::sources::{Spec, exact};
use crate::text::number::{self, is_stand_in};
use crate::text::vocabulary::{non_finite, truth};

pub(in crate::sources) struct Rules<'a> {
    radix: u32,
    free_text: Option<&'a str>,
    free_number: Option<BigRational>,
    /// That number as a float, which may also be `inf` or `nan`.
    pub free_float: Option<f64>,
}

impl<'a> Rules<'a> {
    pub fn of(spec: &'a Spec) -> Self {
        let free_text: Option<&str> = spec.dont_care.as_deref().map(str::trim);
        let free_number: Option<BigRational> = free_text.and_then(exact::parse);
        let free_float = free_number
            .as_ref()
            .and_then(BigRational::to_f64)
            .or_else(|| non_finite(free_text?.as_bytes()));
        Self { radix: spec.number_radix(), free_text, free_number, free_float }
    }

    /// Whether it is what `--dont-care` names.
    pub fn is_free(&self, cell: &Cell<'_>) -> bool {
        match cell {
            // The compiler may have rounded the user's number to either kind of float.
            Cell::Number(Number::Held(held)) => self.free_float.is_some_and(|free| {
                [free, f64::from(free as f32)].contains(held) || (free.is_nan() && held.is_nan())
            }),
            Cell::Number(number) => {
                self.free_number.is_some() && self.free_number == number.exact()
            }
            _ => self.free_text.is_some_and(|free| free.as_bytes() == cell.text().trim_ascii()),
        }
    }

    /// A truth value is none, and neither is a stand-in such as `NaN`.
    pub fn is_word(&self, cell: &Cell<'_>) -> bool {
        let Cell::Text(text) = cell else { return matches!(cell, Cell::Word(_)) };
        let is_number: bool = number::is_numeric(text) || number::integer(text, self.radix).is_ok();
        !is_number && truth(text).is_none() && !is_stand_in(text) && non_finite(text).is_none()
    }
}
