//! A table as the verifier sees it.
//!
//! The verifier lies below `table`, and has its own small description of what a lookup must do.
//! This file only copies a table into that form. Nothing is worked out here, since the proof would
//! have to trust it.

use super::{AllowedResults, Field, Outside, Table, TableKeys};
use crate::verify::{Expected, OutsideDomain, Specification, SpecifiedColumn, SpecifiedKeys};

impl Table {
    /// What the table's lookup must be proved to answer.
    pub(crate) fn specification(&self) -> Specification<'_> {
        let keys: SpecifiedKeys<'_> = match &self.axes.entries {
            TableKeys::Grid => SpecifiedKeys::Grid,
            TableKeys::Runs(runs) => SpecifiedKeys::Runs(&runs.0),
            TableKeys::Texts(texts) => SpecifiedKeys::Texts(texts),
        };
        let outside: OutsideDomain = match self.axes.outside {
            Some(Outside::Clamp) => OutsideDomain::Clamps,
            Some(Outside::Wrap) => OutsideDomain::Wraps,
            None => OutsideDomain::Answers(self.default()),
        };
        Specification { keys, columns: self.fields.iter().map(Field::column).collect(), outside }
    }
}

impl Field {
    /// What the lookup must return in this field, and at which entries.
    fn column(&self) -> SpecifiedColumn<'_> {
        let expected = match &self.allowed {
            #[cfg(feature = "approximate")]
            AllowedResults::Within(own) => Expected::Within(&own.curve.promise),
            _ => Expected::Exactly(&self.values, self.scalar.int_type()),
        };
        SpecifiedColumn { expected, matters: self.mask().map(|mask| &mask[..]) }
    }
}
