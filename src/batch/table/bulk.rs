//! Adds many entries to a builder at once: a kernel's run, or all that another thread has gathered.

use std::ops::Range;

use super::builder::{Builder, MOST_BYTES, MOST_ENTRIES, MOST_ENTRY_BYTES, is_narrow};
use super::texts::Texts;
use crate::batch::append::PIECE;
use crate::batch::cells::needs_quotes;
use crate::text::kernel::Run;
use crate::vector::{InstructionSet, Native};

/// A text of up to so many bytes is copied as one piece that overshoots its end.
const COPIED: usize = 64;

impl Builder {
    /// Whether cells from so much text are sure to pass no limit, even if they gain quotes.
    pub fn has_room_for(&self, bytes: usize) -> bool {
        3 * bytes <= MOST_ENTRY_BYTES.min(MOST_BYTES.saturating_sub(self.texts.bytes.len()))
    }

    /// Adds the first and the last key of each entry. Returns how many it has taken.
    pub fn push_run_keys(&mut self, firsts: &[i128], lasts: &[i128]) -> usize {
        let are_singles: bool = std::ptr::eq(firsts, lasts)
            && self.lasts.is_empty()
            && self.wide.is_empty()
            && !self.has_bands;
        let are_small: bool = firsts.iter().fold(0, |all, key| all | key) >> (i64::BITS - 1) == 0;
        if !(are_singles && are_small && self.firsts.len() + firsts.len() <= MOST_ENTRIES) {
            let keys = firsts.iter().zip(lasts);
            return keys
                .take_while(|&(&first, &last)| self.push_any_keys(first, last).is_ok())
                .count();
        }
        let start: usize = self.firsts.len();
        self.firsts.extend(firsts.iter().map(|&key| key as u64));
        let keys: &[u64] = &self.firsts[start..];
        self.is_in_order &= firsts[0] > self.most && keys.is_sorted_by(|one, next| one < next);
        let widen = |[least, most]: [u64; 2], &key: &u64| [least.min(key), most.max(key)];
        let [least, most] = keys.iter().fold([u64::MAX, 0], widen).map(i128::from);
        (self.least, self.most) = (self.least.min(least), self.most.max(most));
        firsts.len()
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
        self.text_keys.clear();
        self.firsts.clear();
        self.lasts.clear();
        self.wide.clear();
        (self.least, self.most, self.is_in_order) = (i128::MAX, i128::MIN, true);
    }

    /// Adds all the other's entries. Returns false, and adds none, unless that is plain sailing.
    pub fn append(&mut self, other: &Self) -> bool {
        let (least, most, before) =
            (self.least.min(other.least), self.most.max(other.most), self.entries());
        let has_room: bool = before + other.entries() <= MOST_ENTRIES
            && self.texts.bytes.len() + other.texts.bytes.len() <= MOST_BYTES
            && self.text_keys.bytes.len() + other.text_keys.bytes.len() <= MOST_BYTES;
        if !has_room
            || self.wide.is_empty() != other.wide.is_empty()
            || !(other.firsts.is_empty() || is_narrow(least, most))
        {
            return false;
        }
        if !self.lasts.is_empty() || !other.lasts.is_empty() {
            self.lasts.extend_from_slice(&self.firsts[self.lasts.len()..]);
            self.lasts.extend(if other.lasts.is_empty() { &other.firsts } else { &other.lasts });
        }
        self.firsts.extend(&other.firsts);
        self.wide.extend(&other.wide);
        self.is_in_order &= other.is_in_order && other.least > self.most;
        (self.least, self.most) = (least, most);
        self.texts.append(&other.texts);
        self.text_keys.append(&other.text_keys);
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
    let inner: &[u8] = super::text_key::unquoted(cell);
    let quotes: usize = needs_quotes(inner, b',').into();
    room[0] = b'"';
    room[quotes..][..inner.len()].copy_from_slice(inner);
    room[quotes + inner.len()] = b'"';
    inner.len() + 2 * quotes
}
