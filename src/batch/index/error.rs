//! The limits of a table, and the reasons why some entries make none.
//!
//! A [`BuildError`] counts entries and knows no lines, so each caller adds the place in its own
//! terms.

use std::fmt;

use crate::text::Quoted;

/// The most entries in a table. An entry's number never has its top bit set, which marks an absent
/// key.
pub(crate) const MAX_ENTRIES: usize = 1 << 24;
/// The most text in one entry's cells, and in one key.
pub(crate) const MAX_ENTRY_BYTES: usize = 1 << 20;

/// The most text in all the cells, and in all the keys. Quotes can at most triple this, so a `u32`
/// can point into any spelling.
pub(crate) const MAX_BYTES: usize = 1 << 30;

/// Why an entry, or all of them, make no table.
#[derive(Clone)]
pub(crate) enum BuildError {
    Empty,
    EmptyRange,
    TooMany,
    KeysTooWide,
    /// An entry has more or fewer cells than there are headings.
    Cells {
        needed: usize,
    },
    EntryTooLong,
    TooLong,
    /// Two entries give one key different values. The earlier entry comes first.
    Repeated {
        key: RepeatedKey,
        entries: [usize; 2],
    },
}

/// A repeated key, as a message shows it.
#[derive(Clone)]
pub(crate) enum RepeatedKey {
    Number(i128),
    Text(Vec<u8>),
    /// An IPv6 address, or where a band starts.
    Wide(String),
}

impl fmt::Display for RepeatedKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => Quoted(text).fmt(formatter),
            Self::Wide(text) => text.fmt(formatter),
        }
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Empty => "a table needs at least one entry and one heading",
            Self::EmptyRange => "the range is empty; give its lower end first",
            Self::TooMany => "there are more entries than the limit of 16777216 (2^24)",
            Self::KeysTooWide => "no 64-bit type, signed or not, holds all the keys up to here",
            Self::Cells { needed } => {
                return write!(formatter, "it needs a cell for each heading: here {needed}");
            }
            Self::EntryTooLong => "its values, or its key, are longer than the limit of 1 MiB",
            Self::TooLong => "the values or the keys up to here are longer than the limit of 1 GiB",
            Self::Repeated { key, .. } => {
                return write!(formatter, "the key {key} has another value");
            }
        })
    }
}
