//! Classifies cells: which do not matter, and which are words.
//!
//! `--dont-care -1` lets the lookup return anything where a cell is -1. A cell of text must be
//! spelled just so. A number from source code is compared by its value, so there `-1.0` counts too.

use num::{BigRational, ToPrimitive};

use super::SourceCell;
use crate::sources::literals::SourceNumber;
use crate::sources::{Spec, exact};
use crate::text::number::{self, is_placeholder};
use crate::text::vocabulary::{non_finite, truth};

/// The options that classify a cell.
pub(in crate::sources) struct CellRules<'a> {
    radix: u32,
    /// The marker that `--dont-care` gives.
    dont_care_text: Option<&'a str>,
    /// The marker's value, if it is a number.
    dont_care_number: Option<BigRational>,
    /// The marker as a float, which may also be `inf` or `nan`.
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

    /// Whether the cell is the marker.
    pub fn is_dont_care(&self, cell: &SourceCell<'_>) -> bool {
        match cell {
            // The compiler may have rounded the user's number to either kind of float.
            SourceCell::Number(SourceNumber::Float(held)) => {
                self.dont_care_float.is_some_and(|marker| {
                    [marker, f64::from(marker as f32)].contains(held)
                        || (marker.is_nan() && held.is_nan())
                })
            }
            SourceCell::Number(number) => {
                self.dont_care_number.is_some() && self.dont_care_number == number.exact()
            }
            _ => self
                .dont_care_text
                .is_some_and(|marker| marker.as_bytes() == cell.text().trim_ascii()),
        }
    }

    /// Whether the cell could only be a label or a text. A truth is no word, and neither is a
    /// stand-in for a number, such as `NaN`.
    pub fn is_word(&self, cell: &SourceCell<'_>) -> bool {
        let SourceCell::Text(text) = cell else { return matches!(cell, SourceCell::Word(_)) };
        let is_number: bool = number::is_numeric(text) || number::integer(text, self.radix).is_ok();
        !is_number && truth(text).is_none() && !is_placeholder(text) && non_finite(text).is_none()
    }
}
