//! A way to store a whole table: a plan for each field, and perhaps one for a row that they share.

use std::fmt;

use crate::layout::{Plan, TextStore};

#[derive(Clone)]
pub(crate) struct Scheme {
    pub row: Option<Plan>,
    /// The row of a key for which there is nothing to return.
    pub absent: Option<i64>,
    pub fields: Vec<Stored>,
    /// The texts that the fields' numbers stand for, if any do.
    pub texts: Option<TextStore>,
}

/// Where a field's value comes from.
#[derive(Clone)]
pub(crate) enum Stored {
    AtIndices(Plan),
    AtRow(Plan),
    /// The row is the value.
    AsRow,
}

impl Scheme {
    pub fn new(row: Option<Plan>, absent: Option<i64>, fields: Vec<Stored>) -> Self {
        Self { row, absent, fields, texts: None }
    }

    pub fn apart(plans: Vec<Plan>) -> Self {
        Self::new(None, None, plans.into_iter().map(Stored::AtIndices).collect())
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |stored: &Stored| match stored {
            Stored::AtIndices(plan) => Some(plan.to_string()),
            Stored::AtRow(plan) => Some(format!("{plan} at row")),
            Stored::AsRow => None,
        };
        let row = self.row.iter().map(Plan::to_string);
        let (fields, texts) = (self.fields.iter().filter_map(describe), self.texts.iter());
        let parts: Vec<String> = row.chain(fields).chain(texts.map(TextStore::to_string)).collect();
        formatter.write_str(&parts.join("; "))
    }
}
