//! The optional items that a generated file may have beside its lookup, such as `NAME_many`.
//!
//! A table only records which are wanted. `pack` prepares them, and the printers write them.

use super::Table;
use super::conflicts::Demand;
use crate::{Error, Target};

/// An optional item, which [`Table::with`] adds in every language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Extra {
    /// The constant `NAME_COUNT`: the number of entries, or for a map of the keys that have one.
    Count,
    /// `NAME_copy(first, out, count)`, which writes a run of values and says whether it could. With
    /// several dimensions, `first` counts entries from 0 in row-major order.
    Copy,
    /// `NAME_many(keys, out, count)`, which looks up an array of keys, with one array for each
    /// dimension. In Rust it takes slices, and no count. The layout is then chosen for its
    /// throughput.
    Many,
    /// `NAME_text(label)`, which gives a label as it was spelled, such as `A+` for `A`.
    Text,
    /// `NAME_entries()`, which goes through a map's keys with their values. Numbers come in rising
    /// order, and texts as they were given. C has `NAME_entry(place, …)`, which fails past the
    /// last.
    Entries,
    /// `NAME_read(p)`, for code that walks the table as if by a pointer, with the integer type
    /// `NAME_pointer` and the constant `NAME_start`. Like an array, it does not check `p`.
    Pointer,
}

impl Table {
    /// Adds an item to the generated file.
    ///
    /// ```
    /// use dabiao_codegen::{Extra, Table};
    ///
    /// let squares = Table::from_fn("square", 0..10, |i| i * i)?.with(Extra::Count)?;
    /// assert!(squares.pack()?.to_c().contains("#define square_COUNT 10"));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it is [`Extra::Copy`] and the table is a map or takes a float, or [`Extra::Many`] and the
    /// lookup can fail. Call [`Table::otherwise`] or [`Table::outside`] first, unless each index
    /// covers its type. [`Extra::Text`] needs labels, [`Extra::Entries`] a map, and
    /// [`Extra::Pointer`] a list.
    pub fn with(mut self, extra: Extra) -> Result<Self, Error> {
        self.validate(Demand::Extra(extra))?;
        self.extras.push(extra);
        Ok(self)
    }

    /// Whether the table's `NAME_many` is cut into stages on this target: several loops over the
    /// keys, each of which takes a part of the lookup's steps. The stages are checked at every
    /// index, so the table has to be listed.
    pub(crate) fn is_staged_on(&self, target: Target) -> bool {
        self.has(Extra::Many) && target.may_be_large() && self.is_listed()
    }

    pub(crate) fn has(&self, extra: Extra) -> bool {
        self.extras.contains(&extra)
    }
}
