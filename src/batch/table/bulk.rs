//! Adds many entries to a builder at once: a kernel's run, or all that another thread has gathered.

use std::ops::Range;

use super::builder::Builder;
use crate::batch::append::PIECE;
use crate::batch::cells::needs_quotes;
use crate::batch::index::{MOST_BYTES, MOST_ENTRIES, MOST_ENTRY_BYTES, Texts, text_key};
use crate::text::kernel::Run;
use crate::vector::{InstructionSet, Native};

/// A text of up to so many bytes is copied as one piece that overshoots its end.
const COPIED: usize = 64;

impl Builder {
    /// Whether cells from so much text are sure to pass no limit, even if they gain quotes.
    pub fn has_room_for(&self, bytes: usize) -> bool {
        3 * bytes <= MOST_ENTRY_BYTES.min(MOST_BYTES.saturating_sub(self.texts.bytes.len()))
    }

    /// Adds the cells in these columns of the first so many rows. There must be room for them.
    ///
    /// A cell's quotes are doubled already, so it is copied as it is, with or without those around it.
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

    /// `write` puts a row's cells at the start of some room, and returns their length.
    #[inline(always)]
    fn push_entries(
        &mut self,
        run: &Run<'_>,
        rows: usize,
        write: impl Fn(usize, &mut [u8]) -> usize,
    ) {
        let Texts { bytes, starts, longest } = &mut self.texts;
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

    /// Adds all the other's entries. Returns false, and adds none, unless that is plain sailing.
    pub fn append(&mut self, other: &Self) -> bool {
        let has_room: bool = self.entries() + other.entries() <= MOST_ENTRIES
            && self.texts.bytes.len() + other.texts.bytes.len() <= MOST_BYTES;
        if !has_room || !self.keys.append(&other.keys) {
            return false;
        }
        self.texts.append(&other.texts);
        true
    }
}

/// Whether each cell that has quotes shows a comma in its first piece. That is why most quotes are there.
fn have_needed_quotes(run: &Run<'_>, cells: &[[u16; 2]]) -> bool {
    let needless = cells.iter().filter(|&&[start, end]| {
        let piece: &[u8; PIECE] = run.from(start).first_chunk().expect("a cell has a margin");
        let has_comma: bool = Native::position_in(piece, b',') < PIECE.min((end - start).into());
        (piece[0] == b'"') != has_comma
    });
    needless.count() == 0
}

/// Copies the start of a text that has a margin, and returns its length.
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
