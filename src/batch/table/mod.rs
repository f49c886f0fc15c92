//! A user's own table, as a source of answers: the build side of a join whose other side is
//! streamed.
//!
//! A [`Table`] is an index from keys to the numbers of entries, and each entry's cells as text. It
//! does not change once it is built, so all threads share it.
//!
//! | file | job |
//! |---|---|
//! | `builder` | Gathers the entries one by one. |
//! | `bulk` | Adds a kernel's run to a builder, or another thread's builder. |
//! | `entries` | Holds each entry's cells, spelled as the output needs them. |
//! | `join` | One thread's probes of the table: from keys to text in the output. |

mod builder;
#[cfg(feature = "cli")]
mod bulk;
mod entries;
mod join;

use std::fmt;
use std::ops::RangeInclusive;

pub(crate) use builder::JoinTableBuilder;
pub(super) use join::Joiner;

use entries::EntryCells;

use super::index::{BuildError, GridIndex, Index, OutOfBounds, text_key};
use crate::text::key::Radix;

/// Keys, or ranges of keys, each with cells of text.
/// [`Engine::for_table`](super::Engine::for_table) joins it on to a stream.
///
/// ```
/// use dabiao::batch::{Engine, Table};
///
/// let ports = Table::from_keys("port", &["service"], [(22, ["ssh"]), (80, ["http, plain"])])?;
/// let mut joined = Vec::new();
/// Engine::for_table(&ports).append().run("host,port\na,80\nb,81\n".as_bytes(), &mut joined)?;
/// assert_eq!(joined, b"host,port,service\na,80,\"http, plain\"\nb,81,\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Table {
    index: Index,
    entries: EntryCells,
    /// Whether there is one more entry, the last, which answers any key that has none.
    has_default: bool,
    /// What goes between the cells of an answer that joins no row.
    separator: u8,
    /// The heading of the keys' column, which a header of queries is expected to have too.
    pub(crate) key_heading: Option<String>,
    /// Whether the queries are known to have a header with that heading.
    pub(crate) is_heading_shared: bool,
    /// The heading of each cell of an entry.
    pub(super) headings: Vec<String>,
    /// How the table's keys were read, and so how those of queries are.
    pub(crate) radix: Radix,
}

impl Table {
    /// Each key has a cell for each of `headings`. A stream's header names the column of its keys
    /// `key_heading`, unless the engine is given another.
    ///
    /// # Errors
    /// If a key comes twice with different cells, or if the table is empty or passes a limit: 2^24
    /// entries, keys of 64 bits, 1 MiB of text in an entry, and 1 GiB in all.
    pub fn from_keys<Key: Into<i128> + Copy, Cells: IntoIterator<Item: AsRef<[u8]>>>(
        key_heading: &str,
        headings: &[&str],
        entries: impl IntoIterator<Item = (Key, Cells)>,
    ) -> Result<Self, TableError> {
        let entries = entries.into_iter().map(|(key, cells)| (key..=key, cells));
        Self::from_ranges(key_heading, headings, entries)
    }

    /// The same as [`Table::from_keys`], for ranges of keys. An IPv4 address in a stream is the key
    /// that [`u32::from`] gives.
    ///
    /// # Errors
    /// As for [`Table::from_keys`], and if a range is empty.
    pub fn from_ranges<Key: Into<i128> + Copy, Cells: IntoIterator<Item: AsRef<[u8]>>>(
        key_heading: &str,
        headings: &[&str],
        entries: impl IntoIterator<Item = (RangeInclusive<Key>, Cells)>,
    ) -> Result<Self, TableError> {
        Self::build(key_heading, headings, entries, |builder, keys| {
            builder.keys.push_keys((*keys.start()).into(), (*keys.end()).into())
        })
    }

    /// The same as [`Table::from_keys`], for keys of any bytes, which a query must have exactly.
    ///
    /// # Errors
    /// As for [`Table::from_keys`]. The limits on text hold for the keys too.
    pub fn from_text_keys<Cells: IntoIterator<Item: AsRef<[u8]>>>(
        key_heading: &str,
        headings: &[&str],
        entries: impl IntoIterator<Item = (impl AsRef<[u8]>, Cells)>,
    ) -> Result<Self, TableError> {
        Self::build(key_heading, headings, entries, |builder, key| {
            builder.keys.push_text_key([text_key::escaped(key.as_ref().into())].into_iter())
        })
    }

    fn build<Keys, Cells: IntoIterator<Item: AsRef<[u8]>>>(
        key_heading: &str,
        headings: &[&str],
        entries: impl IntoIterator<Item = (Keys, Cells)>,
        push_keys: impl Fn(&mut JoinTableBuilder, Keys) -> Result<(), BuildError>,
    ) -> Result<Self, TableError> {
        let mut builder =
            JoinTableBuilder::new(headings.iter().map(|&name| name.to_owned()).collect());
        builder.key_heading = Some(key_heading.to_owned());
        for (entry, (keys, cells)) in entries.into_iter().enumerate() {
            let pushed = push_keys(&mut builder, keys).and_then(|()| builder.push_cells(cells));
            pushed.map_err(|error| TableError(format!("entry {entry}: {error}")))?;
        }
        builder.finish_keys().map_err(|error| match error {
            BuildError::Repeated { entries: [earlier, later], .. } => {
                TableError(format!("entry {later}: {error} in entry {earlier}"))
            }
            _ => TableError(error.to_string()),
        })
    }

    /// How many columns make a key, if keys are text.
    pub(crate) fn text_columns(&self) -> Option<usize> {
        if let Index::TextHash(index) = &self.index { Some(index.columns) } else { None }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn first_text_key(&self) -> Option<&[u8]> {
        if let Index::TextHash(index) = &self.index { Some(index.keys.get(0)) } else { None }
    }

    /// Whether a row without a key gets the same answer as one whose key is not there.
    pub(super) fn treats_gaps_as_absent(&self) -> bool {
        !self.has_default
            && !matches!(
                self.index,
                Index::Grid(GridIndex { beyond: OutOfBounds::Clamped | OutOfBounds::Wrapped, .. })
            )
    }

    pub(super) fn axes(&self) -> usize {
        self.index.axes()
    }

    /// How many bytes of queries to take at a time. It is less where entries are long, since their
    /// answers would swell a block of short queries beyond the cache.
    pub(super) fn read_size(&self) -> usize {
        ((1 << 21) / (4 + self.entries.mean_length())).clamp(1 << 12, 1 << 17)
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Table").field("headings", &self.headings).finish_non_exhaustive()
    }
}

/// Why some entries make no [`Table`] or [`Lookup`](super::slices::Lookup). It displays as the
/// reason in words, and counts entries from 0.
#[derive(Clone, PartialEq, Eq)]
pub struct TableError(pub(super) String);

impl fmt::Display for TableError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Prints as `Display` does, since `main` uses `Debug` when it returns an error.
impl fmt::Debug for TableError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for TableError {}
