//! Gathers a table's entries in any order, and makes the [`Table`].
//!
//! Keys and cells are added separately, and matched by their order: the nth key that goes to `keys`
//! belongs to the nth entry's cells. Cells are stored as they will mostly be written, with commas
//! between them and quotes where they need them.

#[cfg(feature = "cli")]
use std::ops::RangeInclusive;

use super::Table;
use super::entries::EntryCells;
use crate::batch::cells::push_cell;
use crate::batch::index::{BuildError, Index, IndexBuilder, MAX_BYTES, MAX_ENTRY_BYTES, TextArena};
#[cfg(feature = "cli")]
use crate::batch::index::{GridIndex, OutOfBounds};
use crate::text::key::Radix;

/// A table that is being filled.
pub(crate) struct JoinTableBuilder {
    pub key_heading: Option<String>,
    pub headings: Vec<String>,
    /// What is to go between the cells of an answer that joins no row.
    pub separator: u8,
    /// Whether the last cells are for any key that has no entry.
    pub has_default: bool,
    pub keys: IndexBuilder,
    /// Each entry's cells, as one text.
    pub(super) texts: TextArena,
    /// How many cells the entry that is being written has.
    open_cells: usize,
}

impl JoinTableBuilder {
    pub fn new(headings: Vec<String>) -> Self {
        Self {
            key_heading: None,
            headings,
            separator: b',',
            has_default: false,
            keys: IndexBuilder::new(),
            texts: TextArena::new(),
            open_cells: 0,
        }
    }

    /// How many entries have all their cells.
    pub fn entries(&self) -> usize {
        self.texts.count()
    }

    /// Adds all the cells of the next entry.
    pub fn push_cells(
        &mut self,
        cells: impl IntoIterator<Item: AsRef<[u8]>>,
    ) -> Result<(), BuildError> {
        let entries: usize = self.entries();
        cells.into_iter().try_for_each(|cell| self.push_cell(cell.as_ref()))?;
        match (self.entries() - entries, self.open_cells) {
            (1, 0) => Ok(()),
            _ if self.headings.is_empty() => Err(BuildError::Empty),
            _ => Err(BuildError::Cells { needed: self.headings.len() }),
        }
    }

    /// Adds one cell. An entry ends when it has one for each heading.
    pub fn push_cell(&mut self, cell: &[u8]) -> Result<(), BuildError> {
        if self.texts.open_length() + cell.len() > MAX_ENTRY_BYTES {
            return Err(BuildError::EntryTooLong);
        }
        push_cell(cell, b',', &mut self.texts.bytes);
        self.open_cells += 1;
        if self.open_cells == self.headings.len() {
            self.texts.end_text();
            self.open_cells = 0;
        } else {
            self.texts.bytes.push(b",");
        }
        if self.texts.bytes.len() > MAX_BYTES { Err(BuildError::TooLong) } else { Ok(()) }
    }

    /// Makes a table of entries that were given no keys, and that fill these axes in row-major
    /// order.
    #[cfg(feature = "cli")]
    pub fn finish_grid(self, indices: Vec<RangeInclusive<i128>>, beyond: OutOfBounds) -> Table {
        self.finish(Index::Grid(GridIndex { indices, beyond }))
    }

    /// Indexes the keys, and makes the table. Entries may share a key if their cells are the same.
    pub fn finish_keys(mut self) -> Result<Table, BuildError> {
        let keys: IndexBuilder = std::mem::replace(&mut self.keys, IndexBuilder::new());
        let index: Index =
            keys.index(&|one, other| self.texts.get(one) == self.texts.get(other))?;
        Ok(self.finish(index))
    }

    fn finish(self, index: Index) -> Table {
        let Self { key_heading, headings, separator, has_default, texts, .. } = self;
        let (entries, is_heading_shared, radix) = (EntryCells::new(texts), false, Radix::DECIMAL);
        Table {
            index,
            entries,
            has_default,
            separator,
            key_heading,
            is_heading_shared,
            headings,
            radix,
        }
    }
}
