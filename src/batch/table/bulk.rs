//! The fast ways to fill a [`JoinTableBuilder`]: with a kernel's whole run, or with all that
//! another thread has gathered.
//!
//! A large table is mostly a CSV whose values are neighbouring columns. A row's values are then
//! spelled already as the builder stores them, and one copy takes them all. Only other rows are
//! spelled again cell by cell.

use std::ops::Range;

use super::builder::JoinTableBuilder;
use crate::batch::append::PIECE;
use crate::batch::cells::needs_quotes;
use crate::batch::index::{MAX_BYTES, MAX_ENTRIES, MAX_ENTRY_BYTES, TextArena, text_key};
use crate::text::kernel::Run;
use crate::vector::{InstructionSet, Native};

/// A text of up to this many bytes is moved by one wild copy, which overshoots its end.
const COPIED: usize = 64;

impl JoinTableBuilder {
    /// Whether the cells in `bytes` of text are sure to pass no limit. Quotes can at most triple
    /// their length.
    pub fn has_room_for(&self, bytes: usize) -> bool {
        3 * bytes <= MAX_ENTRY_BYTES.min(MAX_BYTES.saturating_sub(self.texts.bytes.len()))
    }

    /// Adds an entry for each of the run's first `rows` rows, with the cells in these of its
    /// columns of text. [`JoinTableBuilder::has_room_for`] must hold for the run's text.
    ///
    /// A cell's own quotes are doubled already, so it is copied as it is, with or without those
    /// around it.
    pub fn push_run_cells(&mut self, run: &Run<'_>, rows: usize, columns: Range<usize>) {
        let columns: Vec<&[[u16; 2]]> = columns.map(|column| run.spans(column)).collect();
        let has_commas: bool = run.separators().iter().all(|&separator| separator == b',');
        let are_neighbours: bool = columns.windows(2).all(|two| {
            let gaps = two[0].iter().zip(two[1]).map(|(one, next)| next[0].wrapping_sub(one[1]));
            gaps.fold(true, |all, gap| all & (gap == 1))
        });
        let have_right_quotes = || {
            memchr::memchr(b'"', run.text()).is_none()
                || columns.iter().all(|cells| have_needed_quotes(run, cells))
        };
        if has_commas && are_neighbours && have_right_quotes() {
            let (firsts, lasts) = (&columns[0][..rows], &columns[columns.len() - 1][..rows]);
            return self.push_entries(run, rows, |row, room| {
                copy(run.from(firsts[row][0]), (lasts[row][1] - firsts[row][0]).into(), room)
            });
        }
        self.push_entries(run, rows, |row, room| {
            let mut written: usize = 0;
            for &[start, end] in columns.iter().map(|cells| &cells[row]) {
                let (bytes, length) = (run.from(start), usize::from(end - start));
                written += match has_commas && bytes[0] != b'"' {
                    true => copy(bytes, length, &mut room[written..]),
                    false => write_cell(&bytes[..length], &mut room[written..]),
                };
                room[written] = b',';
                written += 1;
            }
            written - 1
        });
    }

    /// Adds an entry for each of the first `rows` rows. `write` puts a row's cells at the start of
    /// some room, and returns their length.
    #[inline(always)]
    fn push_entries(
        &mut self,
        run: &Run<'_>,
        rows: usize,
        write: impl Fn(usize, &mut [u8]) -> usize,
    ) {
        let TextArena { bytes, starts, longest } = &mut self.texts;
        let (start, mut written, mut most) = (bytes.len(), 0_usize, *longest);
        let room: &mut [u8] = bytes.room(3 * run.text().len() + COPIED);
        starts.extend((0..rows).map(|row| {
            let length: usize = write(row, &mut room[written..]);
            (written, most) = (written + length, most.max(length));
            (start + written) as u32
        }));
        *longest = most;
        bytes.advance(written);
    }

    /// Drops all entries, and keeps the memory.
    pub fn clear(&mut self) {
        self.texts.clear();
        self.keys.clear();
    }

    /// Adds all the other's entries. Returns false, and adds none, if that would pass a limit or
    /// the keys differ in width. The caller then adds them one by one.
    pub fn append(&mut self, other: &Self) -> bool {
        let has_room: bool = self.entries() + other.entries() <= MAX_ENTRIES
            && self.texts.bytes.len() + other.texts.bytes.len() <= MAX_BYTES;
        if !has_room || !self.keys.append(&other.keys) {
            return false;
        }
        self.texts.append(&other.texts);
        true
    }
}

/// Whether the cells with quotes are just those that show a comma in their first piece. That is why
/// most quotes are there.
fn have_needed_quotes(run: &Run<'_>, cells: &[[u16; 2]]) -> bool {
    let needless = cells.iter().filter(|&&[start, end]| {
        let piece: &[u8; PIECE] = run.from(start).first_chunk().expect("a cell has a margin");
        let has_comma: bool = Native::position_in(piece, b',') < PIECE.min((end - start).into());
        (piece[0] == b'"') != has_comma
    });
    needless.count() == 0
}

/// Copies the first `length` bytes of a text that has a margin after it, and returns `length`.
#[inline(always)]
fn copy(padded: &[u8], length: usize, room: &mut [u8]) -> usize {
    match length {
        ..=COPIED => room[..COPIED].copy_from_slice(&padded[..COPIED]),
        _ => room[..length].copy_from_slice(&padded[..length]),
    }
    length
}

/// Writes a cell with quotes just if it needs them, and returns its length.
fn write_cell(cell: &[u8], room: &mut [u8]) -> usize {
    let inner: &[u8] = text_key::unquoted(cell);
    let quotes: usize = needs_quotes(inner, b',').into();
    room[0] = b'"';
    room[quotes..][..inner.len()].copy_from_slice(inner);
    room[quotes + inner.len()] = b'"';
    inner.len() + 2 * quotes
}
