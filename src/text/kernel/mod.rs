//! Fast paths that parse hundreds of rows at once, into a column of numbers or spans for each
//! wanted cell.
//!
//! The scalar reader, [`Rows`](super::Rows), defines the input rules. A kernel parses one common
//! form of row, and marks each row as valid or not. It marks a row valid only if the scalar reader
//! would read the same cells from it, and leaves any other to that reader. So no kernel ever
//! reports an error, and an odd row costs only itself:
//!
//! ```text
//! a,1,2,2        valid      ┐ a run
//! b,2,8,8        valid      ┘
//! c,+1,2,2       invalid    the scalar reader takes this line
//! d,3,9,9        valid      the next run, from the same batch
//! ```
//!
//! A *batch* is up to 512 rows that one call of a kernel has parsed, and a [`Run`] is a stretch of
//! valid rows in it. The caller asks [`Kernels::next_run`] for a run, and gives one line to the
//! scalar reader whenever there is none. Kernels know nothing of what the numbers mean.
//!
//! | file | job |
//! |---|---|
//! | `plain` | The kernel for lines of bare numbers. |
//! | `cells` | The kernel for CSV: any columns, among text and quotes. |
//! | `bytewise` | The kernel without vectors, which also takes padding. |
//! | `batch` | What all three write, and the runs that callers read. |
//! | `line_ends`, `delimiters` | The first stage of `plain` and `cells`: finding the ends. |
//! | `transposed` | Their second stage for short numbers: one text in each lane. |
//! | `keys`, `ipv6` | The second stage for long numbers, decimals and addresses. |
//!
//! The kernels are tried quickest first, and one that fails on a file is put under exponential
//! back-off.
//!
//! Positions are `u16`s within a [`TextWindow`](super::TextWindow), which has a margin on both
//! sides. So a kernel can load whole vectors around any cell, and the compiler can drop most bounds
//! checks.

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
use super::{ColumnLayout, Cursor, Dialect, Separator};
use crate::vector::{InstructionSet, MAX_LANES, Native};

/// The key that a kernel gives for an empty cell. One IPv6 address has this key too, so kernels
/// leave that address to the scalar reader.
pub(crate) const NO_KEY: i128 = i128::MIN;

/// A batch has paid for its start if it has this many valid rows, and at least half of its rows are
/// valid.
const WORTHWHILE_ROWS: usize = 4;

/// The cap on the back-off: the most batches for which a failing kernel is skipped.
const MAX_SKIPS: u32 = 512;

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

/// The order in which the kernels are tried.
const KERNELS: [Kernel; 3] = [Kernel::Plain, Kernel::Cells, Kernel::Bytewise];

/// What the wanted cells hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    /// One number of any length, which is given as the span of its digits.
    Digits,
    /// `count` numbers that fit a `u16`, and mostly have no more than `digits` digits.
    Numbers { count: usize, digits: usize },
    /// `count` keys, and then `texts` cells of any text. If `count` is 0, the first text is the
    /// key.
    Keys { count: usize, form: KeyForm, texts: usize },
}

/// How keys that are not text are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum KeyForm {
    /// Whole numbers or addresses.
    Whole,
    /// Whole numbers, addresses, or CIDR blocks such as `10.0.0.0/8`. The key is the block's first
    /// address, and the row's entry in the first column of numbers is its count of host bits.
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
    /// Whether `8,0` is 8 where the separator is a semicolon.
    pub has_decimal_commas: bool,
    /// Whether a row with an empty key is valid. Where keys are numbers, that key is [`NO_KEY`].
    pub takes_empty_keys: bool,
}

impl<'a> RowShape<'a> {
    /// The shape of a table's rows. Unlike queries, they never take two lines, and a kernel takes
    /// no decimal comma or empty key from them.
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

    fn columns(self) -> Option<&'a ColumnLayout> {
        self.dialect.columns.as_ref()
    }

    /// How many cells of each row are wanted.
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
        self.dialect.separator_varies && self.columns().is_none_or(ColumnLayout::are_plain)
    }

    /// The separator to put before an added cell, for a row that shows none or that follows its
    /// header's.
    fn separator_to_write(self) -> u8 {
        let has_own: bool = self.columns().is_some() || !self.dialect.separator_varies;
        if has_own { self.dialect.separator_to_write() } else { Separator::BLANKS.byte() }
    }
}

/// The exponential back-off of one kernel. Successive failures skip it for 0, 1, 3, 7 and more
/// batches, so that a file of any kind pays little for the kernels that do not suit it.
#[derive(Clone, Copy)]
struct BackOff {
    /// How many more batches skip the kernel.
    skips_left: u32,
    /// How many will skip it after its next failure.
    next_skips: u32,
    /// The most rows for its next batch. Whatever is scanned past a line that stops the kernel is
    /// wasted, so this starts at one vector's worth, and becomes twice the rows of each good batch.
    rows: usize,
}

/// One thread's kernels: their memory, their back-offs, and the batch that was parsed last.
pub(crate) struct Kernels {
    vectors: Option<Native>,
    back_offs: [BackOff; KERNELS.len()],
    batch: Batch,
    line_ends: line_ends::LineEnds,
    /// Allocated on first use, which keeps a short job of plain numbers from touching its pages.
    cell_scratch: Option<Box<cells::CellScratch>>,
}

impl Kernels {
    /// Without `vectors`, only the bytewise kernel runs.
    pub fn new(vectors: Option<Native>, content: Content) -> Box<Self> {
        Box::new(Self {
            vectors,
            back_offs: [BackOff { skips_left: 0, next_skips: 0, rows: MAX_LANES }; KERNELS.len()],
            batch: Batch::new(content),
            line_ends: Default::default(),
            cell_scratch: None,
        })
    }

    /// Drops the rows that were parsed ahead, for when the text or the header changes.
    pub fn discard_batch(&mut self) {
        self.batch.clear(0);
    }

    /// The valid rows from `text` on, or `None` if the next row is for the scalar reader.
    pub fn next_run<'a>(&'a mut self, text: Cursor<'a>, shape: RowShape<'_>) -> Option<Run<'a>> {
        if !self.batch.seek(text.position()) && !text.rest().is_empty() {
            self.parse(text, shape);
        }
        self.batch.run(text)
    }

    /// Fills the batch by the first kernel that is worthwhile here, or else leaves it empty.
    fn parse(&mut self, text: Cursor<'_>, shape: RowShape<'_>) {
        for kernel in KERNELS {
            let back_off = self.back_offs[kernel as usize];
            if back_off.skips_left > 0 {
                self.back_offs[kernel as usize].skips_left -= 1;
                continue;
            }
            self.batch.clear(text.position());
            self.parse_with(kernel, text, shape, back_off.rows);
            let (valid, rows) = (self.batch.close(kernel), self.batch.rows);
            let reaches_end = self.batch.bytes() == text.rest().len();
            if (valid >= WORTHWHILE_ROWS || reaches_end) && 2 * valid >= rows {
                let rows =
                    if reaches_end { back_off.rows } else { (2 * rows).clamp(MAX_LANES, BATCH) };
                self.back_offs[kernel as usize] = BackOff { skips_left: 0, next_skips: 0, rows };
                return;
            }
            let skips = back_off.next_skips;
            let next_skips = MAX_SKIPS.min(2 * skips + 1);
            self.back_offs[kernel as usize] =
                BackOff { skips_left: skips, next_skips, rows: MAX_LANES };
        }
        self.batch.clear(text.position());
    }

    /// Runs one kernel on up to about `rows` rows, unless the processor or the shape rules it out.
    fn parse_with(&mut self, kernel: Kernel, text: Cursor<'_>, shape: RowShape<'_>, rows: usize) {
        let Self { batch, line_ends, cell_scratch, .. } = self;
        match (kernel, self.vectors) {
            (Kernel::Plain, Some(set)) if shape.is_plain() && !shape.has_keys() => set.run(
                #[inline(always)]
                || plain::parse(set, text, shape, rows, line_ends, batch),
            ),
            (Kernel::Cells, Some(set)) => {
                let scratch = cell_scratch.get_or_insert_default();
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
