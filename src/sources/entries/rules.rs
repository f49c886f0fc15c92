//! Which cells do not matter, and which are words.

use num::{BigRational, ToPrimitive};

use super::SourceCell;
use crate::sources::literals::Number;
use crate::sources::{Spec, exact};
use crate::text::number::{self, is_stand_in};
use crate::text::vocabulary::{non_finite, truth};

pub(in crate::sources) struct CellRules<'a> {
    radix: u32,
    dont_care_text: Option<&'a str>,
    dont_care_number: Option<BigRational>,
    /// That number as a float, which may also be `inf` or `nan`.
    pub dont_care_float: Option<f64>,
}

impl<'a> CellRules<'a> {
    pub fn of(spec: &'a Spec) -> Self {
        let dont_care_text: Option<&str> = spec.dont_care.as_deref().map(str::trim);
        let dont_care_number: Option<BigRational> = dont_care_text.and_then(exact::parse);
        let dont_care_float = dont_care_number
            .as_ref()
            .and_then(BigRational::to_f64)
            .or_else(|| non_finite(dont_care_text?.as_bytes()));
        Self { radix: spec.number_radix(), dont_care_text, dont_care_number, dont_care_float }
    }

    /// Whether it is what `--dont-care` names.
    pub fn is_dont_care(&self, cell: &SourceCell<'_>) -> bool {
        match cell {
            // The compiler may have rounded the user's number to either kind of float.
            SourceCell::Number(Number::Held(held)) => self.dont_care_float.is_some_and(|marker| {
                [marker, f64::from(marker as f32)].contains(held)
                    || (marker.is_nan() && held.is_nan())
            }),
            SourceCell::Number(number) => {
                self.dont_care_number.is_some() && self.dont_care_number == number.exact()
            }
            _ => self
                .dont_care_text
                .is_some_and(|marker| marker.as_bytes() == cell.text().trim_ascii()),
        }
    }

    /// A truth value is none, and neither is a stand-in such as `NaN`.
    pub fn is_word(&self, cell: &SourceCell<'_>) -> bool {
        let SourceCell::Text(text) = cell else { return matches!(cell, SourceCell::Word(_)) };
        let is_number: bool = number::is_numeric(text) || number::integer(text, self.radix).is_ok();
        !is_number && truth(text).is_none() && !is_stand_in(text) && non_finite(text).is_none()
    }
}
