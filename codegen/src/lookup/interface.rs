//! What a binding for another language needs in order to call a lookup. It is not part of the API.

use super::Lookup;
use crate::program::{Coding, Purpose, Scalar, Text};
use crate::verify::Runner;
use crate::{Name, names};

/// What a lookup takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    /// Whole numbers.
    Wholes {
        /// How many.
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
    /// Its arguments.
    pub takes: Takes,
    /// The type of each field.
    pub scalars: &'a [Scalar],
    /// Only a record has any.
    pub field_names: &'a [String],
    /// Each label, after the number that stands for it.
    pub labels: Vec<(i32, &'a String)>,
    /// The texts, by their places.
    pub texts: &'a [Text],
}

#[doc(hidden)]
impl Lookup {
    pub fn interface(&self) -> Interface<'_> {
        let getter = &self.verified.getters()[0];
        let takes: Takes = match getter.takes {
            _ if self.takes_text() => Takes::Text,
            Coding::Float => Takes::Float,
            Coding::Whole => Takes::Wholes { count: getter.parameters.len(), wraps: getter.wraps },
        };
        Interface {
            takes,
            scalars: &self.verified.program().scalars,
            field_names: &self.record.field_names,
            labels: self.record.numbered_labels().collect(),
            texts: self.texts_for(Purpose::Values).map_or(&[], |texts| &texts.all),
        }
    }

    pub fn runner(&self) -> Runner<'_> {
        self.verified.runner()
    }

    #[must_use]
    pub fn renamed(self, name: Name) -> Self {
        Self { name, ..self }
    }

    /// Like [`Lookup::made_by`], for a call of a function. Its closing bracket ends the comment safely.
    #[must_use]
    pub fn made_by_call(self, function: &str, arguments: &[String]) -> Self {
        let call: String = format!("{function}({})", arguments.join(", "));
        Self { command: Some(names::comment_line(&call)), ..self }
    }
}
