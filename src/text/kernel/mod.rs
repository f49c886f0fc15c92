//! Fast paths that turn many rows into numbers at once.
//!
//! A kernel takes only rows that it fully validates, and leaves any other to [`Rows`](super::Rows),
//! which defines the rules. So no kernel ever reports an error.

mod batch;
mod bytewise;
mod cells;
mod delimiters;
mod ipv6;
mod keys;
mod line_ends;
mod plain;
mod transposed;

pub(crate) use batch::{BATCH, Run};

use self::batch::Batch;
use super::{Columns, Cursor, Dialect, Separator};
use crate::vector::{InstructionSet, MOST_LANES, Native};

/// What a kernel gives for an empty cell. It leaves the one address that has this key to the reader.
pub(crate) const NO_KEY: i128 = i128::MIN;

/// A kernel has paid for its start if it takes this many rows, and at least every second one.
const WORTHWHILE_ROWS: usize = 4;

/// The most turns that a kernel sits out after failing again and again.
const LONGEST_REST: u32 = 512;

/// The kernels, with the quickest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kernel {
    /// Vectors, for bare numbers with one separator between them.
    Plain,
    /// Vectors, for CSV: any columns, among text and quotes.
    Cells,
    /// No vectors. It also takes padding, and CR as a line end.
    Bytewise,
}

const KERNELS: [Kernel; 3] = [Kernel::Plain, Kernel::Cells, Kernel::Bytewise];

/// What the wanted cells hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    /// One number of any length.
    Digits,
    /// This many numbers, which mostly have no more than so many digits.
    Numbers { count: usize, digits: usize },
    /// This many keys, and then so many cells of any text. With no such keys, the first text is one.
    Keys { count: usize, form: KeyForm, texts: usize },
}

/// How keys that are not text are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum KeyForm {
    /// Whole numbers or addresses.
    Whole,
    /// The same, or blocks such as `10.0.0.0/8`. The row's first number has the bits that vary in its block.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    Blocks,
    /// Decimals [in fixed point](crate::text::key::fixed_point).
    Decimals,
}

/// All that a kernel knows about the rows to come.
#[derive(Clone, Copy)]
pub(crate) struct RowShape<'a> {
    pub content: Content,
    pub dialect: &'a Dialect,
    /// How many cells a first line holds, if a row without a header may take two lines.
    pub first_line: Option<usize>,
    pub has_decimal_commas: bool,
    /// Whether an empty cell is a key. Among numbers, it is [`NO_KEY`].
    pub takes_empty_keys: bool,
}

impl<'a> RowShape<'a> {
    /// A table's rows have none of the forms that queries may take.
    #[cfg(any(test, feature = "cli"))]
    pub fn of_table(content: Content, dialect: &'a Dialect) -> Self {
        Self {
            content,
            dialect,
            first_line: None,
            has_decimal_commas: false,
            takes_empty_keys: false,
        }
    }

    fn columns(self) -> Option<&'a Columns> {
        self.dialect.columns.as_ref()
    }

    fn wanted(self) -> usize {
        match self.content {
            Content::Digits => 1,
            Content::Numbers { count, .. } => count,
            Content::Keys { count, texts, .. } => count + texts,
        }
    }

    fn has_keys(self) -> bool {
        matches!(self.content, Content::Keys { .. })
    }

    /// Whether rows hold just the wanted cells, in order, with any separator.
    fn is_plain(self) -> bool {
        self.dialect.is_loose && self.columns().is_none_or(Columns::are_plain)
    }

    /// What goes before a cell that is added to a row of one cell, or of the header's kind.
    fn separator_to_write(self) -> u8 {
        let has_own: bool = self.columns().is_some() || !self.dialect.is_loose;
        if has_own { self.dialect.separator_to_write() } else { Separator::BLANKS.byte() }
    }
}

/// A kernel that keeps failing is tried less and less often, so that a file of any kind pays little
/// for the kernels that do not suit it.
#[derive(Clone, Copy)]
struct BackOff {
    turns_to_rest: u32,
    next_rest: u32,
    /// How far to look. What lies past a stray line is looked at in vain.
    rows: usize,
}

pub(crate) struct Kernels {
    vectors: Option<Native>,
    back_offs: [BackOff; KERNELS.len()],
    batch: Batch,
    line_ends: line_ends::LineEnds,
    /// Made when it is needed, which keeps a short plain job from touching its pages.
    for_cells: Option<Box<cells::Scratch>>,
}

impl Kernels {
    pub fn new(vectors: Option<Native>, content: Content) -> Box<Self> {
        Box::new(Self {
            vectors,
            back_offs: [BackOff { turns_to_rest: 0, next_rest: 0, rows: MOST_LANES };
                KERNELS.len()],
            batch: Batch::new(content),
            line_ends: Default::default(),
            for_cells: None,
        })
    }

    /// Drops the rows that were parsed ahead, for when the text or the header changes.
    pub fn forget(&mut self) {
        self.batch.clear(0);
    }

    /// The valid rows from `text` on, or `None` if the next row is for the scalar reader.
    pub fn next_run<'a>(&'a mut self, text: Cursor<'a>, shape: RowShape<'_>) -> Option<Run<'a>> {
        if !self.batch.seek(text.position()) && !text.rest().is_empty() {
            self.parse(text, shape);
        }
        self.batch.run(text)
    }

    fn parse(&mut self, text: Cursor<'_>, shape: RowShape<'_>) {
        for kernel in KERNELS {
            let back_off = self.back_offs[kernel as usize];
            if back_off.turns_to_rest > 0 {
                self.back_offs[kernel as usize].turns_to_rest -= 1;
                continue;
            }
            self.batch.clear(text.position());
            self.parse_with(kernel, text, shape, back_off.rows);
            let (valid, rows) = (self.batch.close(kernel), self.batch.rows);
            let reaches_end = self.batch.bytes() == text.rest().len();
            if (valid >= WORTHWHILE_ROWS || reaches_end) && 2 * valid >= rows {
                let rows =
                    if reaches_end { back_off.rows } else { (2 * rows).clamp(MOST_LANES, BATCH) };
                self.back_offs[kernel as usize] = BackOff { turns_to_rest: 0, next_rest: 0, rows };
                return;
            }
            let rest = back_off.next_rest;
            let next_rest = LONGEST_REST.min(2 * rest + 1);
            self.back_offs[kernel as usize] =
                BackOff { turns_to_rest: rest, next_rest, rows: MOST_LANES };
        }
        self.batch.clear(text.position());
    }

    fn parse_with(&mut self, kernel: Kernel, text: Cursor<'_>, shape: RowShape<'_>, rows: usize) {
        let Self { batch, line_ends, for_cells, .. } = self;
        match (kernel, self.vectors) {
            (Kernel::Plain, Some(set)) if shape.is_plain() && !shape.has_keys() => set.run(
                #[inline(always)]
                || plain::parse(set, text, shape, rows, line_ends, batch),
            ),
            (Kernel::Cells, Some(set)) => {
                let scratch = for_cells.get_or_insert_default();
                set.run(
                    #[inline(always)]
                    || cells::parse(set, text, shape, rows, scratch, batch),
                );
            }
            (Kernel::Bytewise, _) => bytewise::parse(text, shape, rows, batch),
            _ => {}
        }
    }
}
