//! A table as the verifier sees it. Nothing is worked out here, since the proof would have to trust it.

use super::{Entries, Field, Outside, Table};
use crate::verify::{Beyond, Column, Expected, Keys, Specification};

impl Table {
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
    fn column(&self) -> Column<'_> {
        let exactly = Expected::Exactly(&self.values, self.scalar.int_type());
        Column {
            expected: self.curve().map_or(exactly, |curve| Expected::Within(curve.bound())),
            matters: self.mask().map(|mask| &mask[..]),
        }
    }
}
