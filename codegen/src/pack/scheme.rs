//! A way to store a whole table: a plan for each field, and perhaps one for a row that they share.
//!
//! A *row* is a number that is found first, and at which fields are then read. In a map it spares
//! each field a search of its own. In a grid it is dictionary coding of whole records.
//!
//! | table | `row` | `fields` |
//! |---|---|---|
//! | A grid | None | Each `AtIndices` |
//! | A grid whose records repeat | The number of the distinct record | Some or all `AtRow` |
//! | A map with one field | The value itself | One `AsRow` |
//! | A map of records | The number of the record, or a hash's slot | Each `AtRow` |

use std::fmt;

use crate::layout::{Plan, TextStore};

/// The plans for all parts of a table. It displays as those plans, between semicolons.
#[derive(Clone)]
pub(crate) struct Scheme {
    /// The plan from the arguments to the row.
    pub row: Option<Plan>,
    /// The row that means that a key is absent, if the table has no default to give for one.
    pub absent: Option<i64>,
    pub fields: Vec<FieldSource>,
    /// The texts or the glyphs that the fields' numbers stand for, if any do.
    pub store: Option<ValueStore>,
}

/// A way to store the values that are no numbers.
#[derive(Clone)]
pub(crate) enum ValueStore {
    Texts(TextStore),
    #[cfg(feature = "coded")]
    Glyphs(crate::layout::coded::GlyphStore),
}

/// Where a field's value comes from.
#[derive(Clone)]
pub(crate) enum FieldSource {
    /// A plan that takes the table's arguments.
    AtIndices(Plan),
    /// A plan that takes the row.
    AtRow(Plan),
    /// The row is the value.
    AsRow,
}

impl Scheme {
    pub fn new(row: Option<Plan>, absent: Option<i64>, fields: Vec<FieldSource>) -> Self {
        Self { row, absent, fields, store: None }
    }

    /// The scheme with no row, in which each field has its own plan.
    pub fn apart(plans: Vec<Plan>) -> Self {
        Self::new(None, None, plans.into_iter().map(FieldSource::AtIndices).collect())
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |source: &FieldSource| match source {
            FieldSource::AtIndices(plan) => Some(plan.to_string()),
            FieldSource::AtRow(plan) => Some(format!("{plan} at row")),
            FieldSource::AsRow => None,
        };
        let row = self.row.iter().map(Plan::to_string);
        let store = self.store.iter().map(|store| match store {
            ValueStore::Texts(texts) => texts.to_string(),
            #[cfg(feature = "coded")]
            ValueStore::Glyphs(glyphs) => glyphs.to_string(),
        });
        let parts: Vec<String> =
            row.chain(self.fields.iter().filter_map(describe)).chain(store).collect();
        formatter.write_str(&parts.join("; "))
    }
}
