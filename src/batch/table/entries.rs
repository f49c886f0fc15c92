//! The cells of each entry, spelled once so that an answer is only a copy.
//!
//! How cells are written depends on the file that they join. An entry's spelling with commas is
//! stored when the table is built, and any other is made for all entries when it is first needed:
//!
//! | output | an entry of two cells |
//! |---|---|
//! | commas | `"tea, green",1.5` |
//! | semicolons | `tea, green;1.5` |
//! | semicolons and decimal commas | `tea, green;1,5` |

use std::borrow::Cow;
use std::sync::OnceLock;

use crate::batch::cells::push_cells;
use crate::batch::index::TextArena;
use crate::text::{Line, Separator, number};

/// How an output writes cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct CellSpelling {
    pub separator: u8,
    pub has_decimal_commas: bool,
}

impl CellSpelling {
    const USUAL: Self = Self { separator: b',', has_decimal_commas: false };

    /// How many spellings there can be, since a separator is ASCII.
    const COUNT: usize = 2 * 128;

    /// The spelling's own number, below [`Self::COUNT`].
    fn number(self) -> usize {
        2 * usize::from(self.separator) + usize::from(self.has_decimal_commas)
    }
}

/// A text for each entry, in each spelling that has been asked for.
pub(super) struct EntryCells {
    /// With commas between the cells, and quotes where those need them.
    usual: TextArena,
    /// The texts in each other spelling, by its number. A `None` within means that the usual texts
    /// serve.
    others: Vec<OnceLock<Option<TextArena>>>,
}

impl EntryCells {
    pub fn new(usual: TextArena) -> Self {
        Self {
            usual: usual.close(),
            others: (0..CellSpelling::COUNT).map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn count(&self) -> usize {
        self.usual.count()
    }

    pub fn mean_length(&self) -> usize {
        self.usual.bytes.len() / self.count()
    }

    /// The texts in this spelling. The first thread to ask makes them.
    pub fn spelled(&self, spelling: CellSpelling) -> &TextArena {
        let respell = || self.changes_with(spelling).then(|| self.respelled(spelling));
        self.others[spelling.number()].get_or_init(respell).as_ref().unwrap_or(&self.usual)
    }

    /// Whether any text may differ in this spelling. If none does, no copy is made.
    fn changes_with(&self, spelling: CellSpelling) -> bool {
        let has = |byte: u8| memchr::memchr(byte, self.usual.bytes.as_bytes()).is_some();
        let has_empty = || self.usual.starts.windows(2).any(|pair| pair[0] == pair[1]);
        spelling != CellSpelling::USUAL
            && (has(b',')
                || has(spelling.separator)
                || (spelling.has_decimal_commas && has(b'.'))
                || (spelling.separator == b' ' && (has(b'\t') || has_empty())))
    }

    fn respelled(&self, spelling: CellSpelling) -> TextArena {
        let mut texts = TextArena::new();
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
