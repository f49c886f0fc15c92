//! A table as the verifier sees it.
//!
//! The verifier lies below `table`, and has its own small description of what a lookup must do.
//! This file only copies a table into that form. Nothing is worked out here, since the proof would
//! have to trust it.

use super::{Allowed, Entries, Field, Outside, Table};
use crate::verify::{Beyond, Column, Expected, Keys, Specification};

impl Table {
    /// What the table's lookup must be proved to answer.
    pub(crate) fn specification(&self) -> Specification<'_> {
        let keys: Keys<'_> = match &self.axes.entries {
            Entries::Grid => Keys::Grid,
            Entries::Runs(runs) => Keys::Runs(&runs.0),
            Entries::Texts(texts) => Keys::Texts(texts),
        };
        let beyond: Beyond = match self.axes.outside {
            Some(Outside::Clamp) => Beyond::Clamps,
            Some(Outside::Wrap) => Beyond::Wraps,
            None => Beyond::Answers(self.default()),
        };
        Specification { keys, columns: self.fields.iter().map(Field::column).collect(), beyond }
    }
}

impl Field {
    /// What the lookup must return in this field, and at which entries.
    fn column(&self) -> Column<'_> {
        let expected = match &self.allowed {
            #[cfg(feature = "approximate")]
            Allowed::Within(own) => Expected::Within(&own.curve.promise),
            _ => Expected::Exactly(&self.values, self.scalar.int_type()),
        };
        Column { expected, matters: self.mask().map(|mask| &mask[..]) }
    }
}
