//! Takes a kernel's runs into a table's builder.
//!
//! A *run* is some consecutive rows that a kernel has parsed, as a column of numbers for each key
//! and a span of text for each value. The same type serves for the table itself and for each
//! thread's draft.

use crate::batch::index::key_cells;
use crate::batch::table::JoinTableBuilder;
use crate::sources::rows::drafts::RowDraft;
use crate::text::kernel::{Content, KeyForm, Run};

/// How many columns are wanted for keys and for values. The keys' come first, and a set has no
/// values.
#[derive(Clone, Copy)]
pub(super) struct WantedColumns {
    pub keys: usize,
    pub values: usize,
    pub has_text_keys: bool,
    pub form: KeyForm,
}

/// Rows that have been gathered, and the columns that they have.
pub(super) struct KeyedRows {
    pub builder: JoinTableBuilder,
    pub columns: WantedColumns,
}

impl WantedColumns {
    /// How many columns a kernel gives as spans of text.
    pub fn texts(self) -> usize {
        self.values + if self.has_text_keys { self.keys } else { 0 }
    }

    /// What a kernel is to look for.
    pub fn content(self) -> Content {
        let texts: usize = self.texts();
        Content::Keys { count: self.keys + self.values - texts, form: self.form, texts }
    }
}

impl KeyedRows {
    /// Adds the keys of the run's rows, up to any that the builder refuses. Returns how many rows
    /// that is.
    fn push_keys(&mut self, run: &Run<'_>) -> usize {
        let Self { builder, columns } = self;
        if columns.has_text_keys {
            let is_pushed = |&row: &usize| {
                builder.keys.push_text_key(key_cells(run, row, columns.keys)).is_ok()
            };
            return (0..run.len()).take_while(is_pushed).count();
        }
        if columns.form == KeyForm::Blocks {
            // A block comes as its first address, and the number of bits that vary within it.
            let last =
                |(&first, &bits): (&i128, &u16)| first.wrapping_add(((1_u128 << bits) - 1) as i128);
            let lasts: Vec<i128> = run.keys(0).iter().zip(run.numbers(0)).map(last).collect();
            return builder.keys.push_run_keys(run.keys(0), &lasts);
        }
        builder.keys.push_run_keys(run.keys(0), run.keys(columns.keys - 1))
    }
}

impl RowDraft for KeyedRows {
    fn clear(&mut self) {
        self.builder.clear();
    }

    fn take_run(&mut self, run: &Run<'_>) -> usize {
        if !self.builder.has_room_for(run.text().len() + run.len() * "true".len()) {
            return 0;
        }
        let (taken, texts) = (self.push_keys(run), self.columns.texts());
        match self.columns.values {
            0 => (0..taken).take_while(|_| self.builder.push_cell(b"true").is_ok()).count(),
            values => {
                self.builder.push_run_cells(run, taken, texts - values..texts);
                taken
            }
        }
    }
}
