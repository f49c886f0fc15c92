//! The cells of each entry, spelled once so that an answer is only a copy.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::index::prefetch_each;
use crate::batch::append::{PIECE, Padded};
use crate::batch::cells::push_cells;
use crate::batch::output::Output;
use crate::text::{Line, Separator, number};

/// Texts, one after another.
pub(super) struct Texts {
    /// The text that is being written comes last. After [`Texts::close`], a piece of padding does.
    pub bytes: Output,
    /// Where each starts, and then where the last ends.
    pub starts: Vec<u32>,
    pub longest: usize,
}

impl Texts {
    pub fn new() -> Self {
        Self { bytes: Output::default(), starts: vec![0], longest: 0 }
    }

    pub fn clear(&mut self) {
        self.bytes.truncate(0);
        self.starts.truncate(1);
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The length of the text that is being written.
    pub fn open_length(&self) -> usize {
        self.bytes.len() - self.starts[self.count()] as usize
    }

    #[inline(always)]
    pub fn end_text(&mut self) {
        self.longest = self.longest.max(self.open_length());
        self.starts.push(self.bytes.len() as u32);
    }

    #[cfg(feature = "cli")]
    pub fn append(&mut self, other: &Self) {
        let before = self.bytes.len() as u32;
        self.starts.extend(other.starts[1..].iter().map(|start| before + start));
        self.bytes.extend(other.bytes.as_bytes());
        self.longest = self.longest.max(other.longest);
    }

    pub fn close(mut self) -> Self {
        self.bytes.push(&[0; PIECE]);
        self
    }

    /// Only for closed texts.
    #[inline(always)]
    pub fn padded(&self, number: usize) -> Padded<'_> {
        let (end, start) = (self.starts[number + 1] as usize, self.starts[number] as usize);
        Padded { bytes: &self.bytes.as_bytes()[start..], length: end - start }
    }

    /// Starts to fetch the texts with these numbers. Any beyond the last stands for that.
    #[inline(always)]
    pub fn prefetch(&self, numbers: &[u32]) {
        const LINE: usize = 64;
        const MOST_LINES: usize = 8;
        let (starts, bytes, last) = (&self.starts[..], self.bytes.as_bytes(), self.count() - 1);
        let places = numbers.iter().map(|&number| last.min(number as usize));
        prefetch_each(starts, places.clone());
        prefetch_each(bytes, places.clone().map(|place| starts[place] as usize));
        // A short text seldom reaches into another line of the cache.
        let usual: usize = self.longest.min(2 * bytes.len() / self.count());
        for line in 1..MOST_LINES.min((usual + 2 * LINE - PIECE) / LINE) {
            let within = |place: usize| {
                (starts[place] as usize + line * LINE).min(starts[place + 1] as usize + PIECE / 2)
            };
            prefetch_each(bytes, places.clone().map(within));
        }
    }

    pub fn get(&self, number: usize) -> &[u8] {
        &self.bytes.as_bytes()[self.starts[number] as usize..self.starts[number + 1] as usize]
    }
}

/// How an output writes cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Spelling {
    pub separator: u8,
    pub has_decimal_commas: bool,
}

impl Spelling {
    const USUAL: Self = Self { separator: b',', has_decimal_commas: false };

    /// A separator is ASCII.
    const COUNT: usize = 2 * 128;

    fn number(self) -> usize {
        2 * usize::from(self.separator) + usize::from(self.has_decimal_commas)
    }
}

/// A text for each entry, in each spelling that has been asked for.
pub(super) struct Entries {
    /// With commas between the cells, and quotes where those need them.
    usual: Texts,
    /// `None` where the usual texts serve.
    others: Vec<OnceLock<Option<Texts>>>,
}

impl Entries {
    pub fn new(usual: Texts) -> Self {
        Self {
            usual: usual.close(),
            others: (0..Spelling::COUNT).map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn count(&self) -> usize {
        self.usual.count()
    }

    pub fn mean_length(&self) -> usize {
        self.usual.bytes.len() / self.count()
    }

    pub fn spelled(&self, spelling: Spelling) -> &Texts {
        let respell = || self.changes_with(spelling).then(|| self.respelled(spelling));
        self.others[spelling.number()].get_or_init(respell).as_ref().unwrap_or(&self.usual)
    }

    fn changes_with(&self, spelling: Spelling) -> bool {
        let has = |byte: u8| memchr::memchr(byte, self.usual.bytes.as_bytes()).is_some();
        let has_empty = || self.usual.starts.windows(2).any(|pair| pair[0] == pair[1]);
        spelling != Spelling::USUAL
            && (has(b',')
                || has(spelling.separator)
                || (spelling.has_decimal_commas && has(b'.'))
                || (spelling.separator == b' ' && (has(b'\t') || has_empty())))
    }

    fn respelled(&self, spelling: Spelling) -> Texts {
        let mut texts = Texts::new();
        for entry in 0..self.count() {
            let cells = cells_of(self.usual.get(entry));
            let cells =
                cells.map(|cell| if spelling.has_decimal_commas { with_comma(cell) } else { cell });
            push_cells(cells, spelling.separator, &mut texts.bytes);
            texts.end_text();
        }
        texts.close()
    }
}

/// The cells of an entry in its usual spelling.
fn cells_of(entry: &[u8]) -> impl Iterator<Item = Cow<'_, [u8]>> {
    Line::split(entry, Separator::COMMA).cells().map(|cell| cell.verbatim())
}

/// The cell with a decimal comma, if it is a number.
fn with_comma(mut cell: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
    let is_number = |cell: &[u8]| number::read(cell, 10, |_| Ok(())).is_ok();
    if let Some(point) = memchr::memchr(b'.', &cell).filter(|_| is_number(&cell)) {
        cell.to_mut()[point] = b',';
    }
    cell
}
