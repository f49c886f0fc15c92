//! What the Python package needs in order to call a lookup, and to print it under another name.
//!
//! The package runs the proved program in the verifier's machine, which takes and gives bare
//! numbers. An [`Interface`] says what those numbers mean. Nothing here is public API.

use super::Lookup;
use crate::program::{Coding, Font, Glyph, Scalar, Text, TextPurpose};
use crate::verify::Runner;
use crate::{Name, names};

/// What a lookup takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    /// Whole numbers.
    Wholes {
        /// How many arguments there are.
        count: usize,
        /// Whether each counts only modulo the length of its axis.
        wraps: bool,
    },
    /// One `f32`.
    Float,
    /// One key of text.
    Text,
}

/// A lookup's arguments, and the meaning of the numbers that it answers with.
pub struct Interface<'a> {
    /// The kind and number of the arguments.
    pub takes: Takes,
    /// The type of each field.
    pub scalars: &'a [Scalar],
    /// The name of each field, if the result is a record with named fields.
    pub field_names: &'a [String],
    /// Each label, after the number that stands for it.
    pub labels: Vec<(i32, &'a String)>,
    /// The texts, by their places.
    pub texts: &'a [Text],
    /// The font, if the answers are places of its glyphs.
    pub font: Option<&'a Font>,
}

#[doc(hidden)]
impl Lookup {
    /// Describes the arguments and the answer.
    pub fn interface(&self) -> Interface<'_> {
        let getter = &self.verified.getters()[0];
        let takes: Takes = match getter.coding {
            _ if self.takes_text() => Takes::Text,
            Coding::Float => Takes::Float,
            Coding::Whole => Takes::Wholes { count: getter.parameters.len(), wraps: getter.wraps },
        };
        Interface {
            takes,
            scalars: &self.verified.program().scalars,
            field_names: &self.record.field_names,
            labels: self.record.numbered_labels().collect(),
            texts: self.texts_for(TextPurpose::Values).map_or(&[], |texts| &texts.all),
            font: self.record.font.as_deref(),
        }
    }

    /// A machine that answers calls of `NAME_get`.
    pub fn runner(&self) -> Runner<'_> {
        self.verified.runner()
    }

    /// The glyph that an answer of a font stands for, as the lookup decodes it.
    pub fn glyph(&self, place: usize) -> Option<Glyph> {
        self.verified.glyph(place)
    }

    /// The same lookup with another prefix for its generated names.
    #[must_use]
    pub fn renamed(self, name: Name) -> Self {
        Self { name, ..self }
    }

    /// Like [`Lookup::made_by`], for a call of a function. The closing bracket keeps the comment
    /// from ending in a backslash, which in C would continue it.
    #[must_use]
    pub fn made_by_call(self, function: &str, arguments: &[String]) -> Self {
        let call: String = format!("{function}({})", arguments.join(", "));
        Self { command: Some(names::comment_line(&call)), ..self }
    }
}
