//! The vector kernel for CSV, which takes any columns from among text and quotes.
//!
//! It has two stages, as simdjson has. `delimiters` first lists the position of every separator and
//! line feed outside quotes. If each row has the same number of cells, that list is a matrix, and a
//! column's cells lie at a fixed stride in it. The second stage parses the wanted cells a column at
//! a time, and never looks at the others.
//!
//! ```text
//! text         a,"b,c",12\nde,f,345\n
//! delimiters   1  7 10        row 0
//!             13 15 19        row 1
//! column 2     8..10 and 16..19, which hold 12 and 345
//! ```
//!
//! Each pass over a column clears `Batch::valid` for the rows that it cannot vouch for. The passes
//! mostly do that with masks, so that few branches depend on the text.
//!
//! A number may have quotes, `.0`, or one blank before it. Numbers of up to four digits are parsed
//! by `transposed`, and keys by `keys`.

use super::batch::{self, BATCH, Batch};
use super::delimiters::{CAPACITY, Delimiters};
use super::keys::{self, DigitHalves, KeySyntax};
use super::plain::are_digits;
use super::transposed::{Transposed, WORD};
use super::{Content, KeyForm, NO_KEY, RowShape};
use crate::text::{Cursor, Line, MARGIN, Separator, TextWindow};
use crate::vector::{InstructionSet, Lanes, PART};

/// The kernel's working memory, which is used again for each column and batch.
#[repr(C, align(64))]
pub(super) struct CellScratch {
    /// The last bytes of each cell in a column of short numbers.
    words: [[u8; WORD]; BATCH],
    /// Where each cell in a column of keys starts and ends.
    spans: [[u16; 2]; BATCH],
    halves: DigitHalves,
    delimiters: Delimiters,
}

impl Default for CellScratch {
    fn default() -> Self {
        let (spans, halves) = ([[0; 2]; BATCH], [[0; PART]; BATCH]);
        Self { words: [[0; WORD]; BATCH], spans, halves, delimiters: Delimiters::default() }
    }
}

/// The delimiters of a batch, seen as a matrix with a row for each row of text.
#[derive(Clone, Copy)]
struct CellGrid<'a> {
    window: &'a TextWindow,
    /// The position of the delimiter after each cell, row by row.
    delimiters: &'a [u16],
    /// The whole array behind `delimiters`, with stale positions after them. Loops that round their
    /// rows up to whole vectors read this.
    all_delimiters: &'a [u16; CAPACITY],
    /// The cells in each row.
    cells: usize,
    separator: Separator,
    /// Whether the text has any carriage return.
    has_returns: bool,
}

/// Fills an empty batch with about `max_rows` rows, or with fewer if one has another number of
/// cells.
#[inline(always)]
pub(super) fn parse<Set: InstructionSet>(
    set: Set,
    text: Cursor<'_>,
    shape: RowShape<'_>,
    max_rows: usize,
    CellScratch { words, spans, halves, delimiters }: &mut CellScratch,
    batch: &mut Batch,
) {
    let (dialect, columns) = (shape.dialect, shape.columns());
    let separator: Separator = match columns {
        _ if dialect.is_full_width => return,
        None if dialect.separator_varies && shape.wanted() == 1 => Separator::BLANKS,
        None if dialect.separator_varies => first_line_separator(text),
        _ => dialect.separator,
    };
    let cells: usize = columns.map_or(shape.wanted(), |columns| columns.cells);
    let window = text.window_at(text.position());
    let found = delimiters.find(
        set,
        window,
        batch::scan_length(text),
        separator,
        dialect.has_quotes,
        max_rows * cells,
    );
    let all_delimiters = &delimiters.positions;
    let grid = CellGrid {
        window,
        delimiters: &all_delimiters[..found.delimiters],
        all_delimiters,
        cells,
        separator,
        has_returns: found.has_returns,
    };
    grid.find_rows(found.line_feeds, batch);
    batch.lines_in_a_row = (!found.has_quoted_line_feed).then_some(1);
    if found.has_quoted_line_feed {
        grid.reject_ambiguous_joins(dialect.spans_lines(), batch);
    }
    let written = if columns.is_some() { shape.separator_to_write() } else { separator.byte() };
    batch.separators[..batch.rows].fill(written);

    if let Some(columns) = columns.filter(|all| all.limits_width || dialect.header.is_some()) {
        grid.require_empty_from(columns.width, batch);
    }
    // The decimal mark of a whole number that is written as `8.0` or `8,0`.
    let point =
        if shape.has_decimal_commas && separator == Separator::SEMICOLON { b',' } else { b'.' };
    // In a single column, an empty key would be a blank line, which is no row.
    let takes_empty: bool = shape.takes_empty_keys && cells > 1 && separator != Separator::BLANKS;
    for field in 0..shape.wanted() {
        let column = columns.map_or(field, |columns| columns.wanted[field]);
        match shape.content {
            _ if column >= cells => batch.rows = 0,
            Content::Digits => grid.find_digits(column, batch),
            Content::Numbers { .. } => grid.parse_numbers(set, column, field, point, words, batch),
            Content::Keys { count, form: KeyForm::Decimals, .. } if field < count => {
                grid.find_spans(column, &mut spans[..batch.rows]);
                grid.parse_decimals(spans, takes_empty, batch);
            }
            Content::Keys { count, form: KeyForm::Blocks, .. } if field < count => {
                grid.find_spans(column, &mut spans[..batch.rows]);
                grid.parse_blocks(set, spans, batch);
            }
            Content::Keys { count, .. } if field < count => {
                let spans: &mut [[u16; 2]] = &mut spans[..batch.rows.next_multiple_of(2)];
                grid.find_spans(column, spans);
                keys::read_halves(set, window, spans, halves);
                grid.parse_keys(set, spans, halves, field, takes_empty, batch);
            }
            // The callers that take texts count on one line for each row.
            Content::Keys { .. } if found.has_quoted_line_feed => batch.rows = 0,
            Content::Keys { count: 0, .. } if field == 0 => {
                grid.find_text_keys(column, takes_empty, batch)
            }
            Content::Keys { count, .. } => grid.find_texts(column, field - count, batch),
        }
    }
    if matches!(shape.content, Content::Keys { texts: 1.., .. }) {
        grid.reject_lone_hashes(batch);
    }
}

/// The separator of the first line, for a file in which each row may have its own.
fn first_line_separator(mut text: Cursor<'_>) -> Separator {
    let line: &[u8] = text.next_line().map_or(&[], |line| line.text());
    Separator::all_in(line).next().unwrap_or(Separator::BLANKS)
}

/// Whether a `#` stands as a word by itself, and so could start a comment.
fn has_lone_hash(text: &[u8]) -> bool {
    text.split(|byte| b" \t".contains(byte)).any(|word| word == b"#")
}

impl CellGrid<'_> {
    #[inline(always)]
    fn byte_at(self, position: u16) -> u8 {
        self.window[MARGIN + usize::from(position)]
    }

    #[inline(always)]
    fn byte_before(self, position: u16) -> u8 {
        self.window[MARGIN + usize::from(position) - 1]
    }

    /// Sets the batch's rows and their ends. It stops before the first row that has another number
    /// of cells.
    #[inline(always)]
    fn find_rows(self, line_feeds: usize, batch: &mut Batch) {
        let is_feed = |&position: &u16| self.byte_at(position) == b'\n';
        let (mut rows, mut first_byte): (usize, u8) = (0, self.byte_at(0));
        let lasts = self.delimiters.iter().skip(self.cells - 1).step_by(self.cells);
        for ((end, valid), &last) in batch.ends.iter_mut().zip(&mut batch.valid).zip(lasts) {
            if !is_feed(&last) {
                break;
            }
            // Until the last loop below, `valid` holds the row's first byte.
            (*end, *valid, rows) = (last + 1, first_byte, rows + 1);
            first_byte = self.window[MARGIN + usize::from(last) + 1];
        }
        // Two short rows can pass for one. Counting the line feeds shows whether any have.
        let feeds_in = |delimiters: &[u16]| delimiters.iter().filter(|at| is_feed(at)).count();
        if rows + feeds_in(&self.delimiters[rows * self.cells..]) != line_feeds {
            let is_one_line = |row: &&[u16]| feeds_in(row) == 1;
            rows =
                self.delimiters.chunks_exact(self.cells).take(rows).take_while(is_one_line).count();
        }
        batch.rows = rows;

        // A row that starts with one of these bytes may be a comment, perhaps after padding or a
        // byte-order mark.
        for first_byte in &mut batch.valid[..rows] {
            *first_byte =
                u8::from(b"# \t\xEF".iter().fold(true, |all, byte| all & (byte != first_byte)));
        }
    }

    /// Rejects each row of several lines whose last line could be a row by itself. Its quote may be
    /// a stray one, which the scalar reader has to judge.
    #[inline(always)]
    fn reject_ambiguous_joins(self, spans_lines: bool, batch: &mut Batch) {
        let mut start: u16 = 0;
        for (&end, valid) in batch.ends[..batch.rows].iter().zip(&mut batch.valid) {
            let row: &[u8] = self.text([std::mem::replace(&mut start, end), end - 1]);
            if let Some(feed) = memchr::memrchr(b'\n', row) {
                let last_line =
                    Line { text: &row[feed + 1..], separator: self.separator, has_quotes: false };
                *valid &= u8::from(
                    spans_lines
                        && self.separator != Separator::BLANKS
                        && last_line.count() != self.cells,
                );
            }
        }
    }

    /// Rejects each row that has anything from this column on. Under a header that ends in empty
    /// cells, that is an error for the scalar reader to report.
    #[inline(always)]
    fn require_empty_from(self, column: usize, batch: &mut Batch) {
        if column >= self.cells {
            return;
        }
        for (row, valid) in
            self.delimiters.chunks_exact(self.cells).zip(&mut batch.valid[..batch.rows])
        {
            let (last_filled, feed) = (row[column - 1], row[self.cells - 1]);
            let has_return = self.byte_before(feed) == b'\r';
            let empty = self.cells - column + usize::from(has_return);
            *valid &= u8::from(usize::from(feed - last_filled) == empty);
        }
    }

    /// Parses a column of numbers of up to four digits into `batch.numbers[field]`. `point` is the
    /// decimal mark in a closing `.0`.
    #[inline(always)]
    fn parse_numbers<Set: InstructionSet>(
        self,
        set: Set,
        column: usize,
        field: usize,
        point: u8,
        words: &mut [[u8; WORD]; BATCH],
        batch: &mut Batch,
    ) {
        // Gather the last bytes of each cell. Whole vectors' worth let the loop be unrolled, and
        // the remainder saves a bounds check.
        let (used, mut at) = (&mut words[..batch.rows.next_multiple_of(PART)], column);
        for part in used.chunks_exact_mut(PART) {
            for word in part {
                let end = MARGIN + usize::from(self.all_delimiters[at % CAPACITY]);
                word.copy_from_slice(&self.window[end - WORD..end]);
                at += self.cells;
            }
        }
        let may_pad = set.splat(if self.separator == Separator::BLANKS { 0 } else { u8::MAX });
        for row in batch.groups::<Set>() {
            // Backwards from the delimiter: a CR, a closing quote, `.0`, the digits, an opening
            // quote or a blank, and the delimiter before the cell.
            let mut cell = Transposed::from_words(set, &words[row..]);
            cell.optional(b'\r');
            let is_quoted = cell.optional(b'"');
            cell.skip_where(cell.peek_is(0, b'0') & cell.peek_is(1, point), 2);
            cell.number::<4>(&mut batch.numbers[field][row..]);
            cell.require(cell.peek_is(0, b'"').equals(is_quoted));
            cell.skip_where(is_quoted | (cell.peek_is(0, b' ') & may_pad), 1);
            cell.one_of([self.separator.byte(), b'\n']);
            (cell.valid & set.load(&batch.valid[row..])).store(&mut batch.valid[row..]);
        }
    }

    /// Finds where each row's cell in a column starts and ends, without a carriage return.
    #[inline(always)]
    fn find_spans(self, column: usize, spans: &mut [[u16; 2]]) {
        let delimiter = |cell: usize| self.all_delimiters[cell % CAPACITY];
        let mut cell: usize = column;
        for span in &mut *spans {
            *span = [delimiter(cell.wrapping_sub(1)).wrapping_add(1), delimiter(cell)];
            cell += self.cells;
        }
        if let (0, [[start, _], ..]) = (column, &mut *spans) {
            *start = 0;
        }
        if column + 1 == self.cells && self.has_returns {
            for [start, end] in spans {
                *end -= u16::from((self.byte_before(*end) == b'\r') & (end > start));
            }
        }
    }

    /// A cell's span without its quotes. The first stage has made sure that a cell which starts
    /// with a quote also ends with one.
    #[inline(always)]
    fn unquoted(self, [start, end]: [u16; 2]) -> [u16; 2] {
        let is_quoted: bool = self.byte_at(start) == b'"';
        [start + u16::from(is_quoted), end - u16::from(is_quoted)]
    }

    #[inline(always)]
    fn text(&self, [start, end]: [u16; 2]) -> &[u8] {
        &self.window[MARGIN + usize::from(start)..MARGIN + usize::from(end)]
    }

    /// Finds the digits of a column of numbers of any length, without quotes or `.0`.
    #[inline(always)]
    fn find_digits(self, column: usize, batch: &mut Batch) {
        self.find_spans(column, &mut batch.spans[0][..batch.rows]);
        for (valid, span) in batch.valid[..batch.rows].iter_mut().zip(&mut batch.spans[0]) {
            let [start, end] = self.unquoted(*span);
            let text: &[u8] = self.text([start, end]);
            let digits: &[u8] = text.strip_suffix(b".0").unwrap_or(text);
            *span = [start, start + digits.len() as u16];
            *valid &= u8::from(!digits.is_empty() && are_digits(digits));
        }
    }

    /// Parses a column of whole numbers or addresses into `batch.keys[field]`.
    ///
    /// A row's keys must all have one syntax. So `valid` starts as all ones, and each key keeps
    /// only the bit of its own syntax, which leaves 0 if two differ.
    #[inline(always)]
    fn parse_keys(
        self,
        set: impl InstructionSet,
        spans: &[[u16; 2]],
        halves: &DigitHalves,
        field: usize,
        takes_empty: bool,
        batch: &mut Batch,
    ) {
        let (valid, keys) = (&mut batch.valid[..batch.rows], &mut batch.keys[field][..batch.rows]);
        if field == 0 {
            valid.iter_mut().for_each(|valid| *valid = valid.wrapping_neg());
        }
        // Most columns have only bare numbers, which this first loop reads with no branch.
        let mut are_bare: bool = true;
        for (key, (&span, &halves)) in keys.iter_mut().zip(spans.iter().zip(halves)) {
            let is_bare: bool;
            (*key, is_bare) = keys::join_halves(halves, span, takes_empty);
            are_bare &= is_bare;
        }
        if are_bare {
            return valid.iter_mut().for_each(|valid| *valid &= KeySyntax::Number as u8);
        }
        for ((valid, key), (&span, &halves)) in
            valid.iter_mut().zip(keys).zip(spans.iter().zip(halves))
        {
            let parsed: Option<(i128, KeySyntax)> =
                match keys::join_halves(halves, span, takes_empty) {
                    (number, true) => Some((number, KeySyntax::Number)),
                    _ => {
                        let [start, end] = self.unquoted(span);
                        keys::parse_any(
                            set,
                            self.window,
                            [start + u16::from(self.byte_at(start) == b' '), end],
                        )
                    }
                };
            (*key, *valid) = parsed.map_or((0, 0), |(key, syntax)| (key, *valid & syntax as u8));
        }
    }

    /// Parses a column of keys that may be CIDR blocks, into their first addresses and their host
    /// bits.
    #[inline(always)]
    fn parse_blocks(self, set: impl InstructionSet, spans: &[[u16; 2]], batch: &mut Batch) {
        let blocks = batch.keys[0].iter_mut().zip(&mut batch.numbers[0]);
        for ((valid, (first, host_bits)), &span) in
            batch.valid[..batch.rows].iter_mut().zip(blocks).zip(spans)
        {
            match keys::block(set, self.window, self.unquoted(span)) {
                Some(block) => (*first, *host_bits) = block,
                None => *valid = 0,
            }
        }
    }

    /// Parses a column of decimals into keys in fixed point.
    #[inline(always)]
    fn parse_decimals(self, spans: &[[u16; 2]], takes_empty: bool, batch: &mut Batch) {
        for ((valid, key), &span) in
            batch.valid[..batch.rows].iter_mut().zip(&mut batch.keys[0]).zip(spans)
        {
            let parsed: Option<i128> = keys::decimal(self.window, self.unquoted(span));
            let parsed = parsed.or((takes_empty && span[0] == span[1]).then_some(NO_KEY));
            (*key, *valid) = parsed.map_or((0, 0), |key| (key, *valid));
        }
    }

    /// Finds a column of keys of text, without the quotes around them. Any quote within one stays
    /// doubled. A key of nothing but white space is rejected.
    #[inline(always)]
    fn find_text_keys(self, column: usize, takes_empty: bool, batch: &mut Batch) {
        self.find_texts(column, 0, batch);
        for (valid, span) in batch.valid[..batch.rows].iter_mut().zip(&mut batch.spans[0]) {
            let inner @ [start, end] = self.unquoted(*span);
            // The first byte rules out most keys, which spares them the trimming.
            let may_be_blank: bool = (self.byte_at(start) <= b' ') & (inner != *span);
            let is_filled: bool =
                (start < end) & !(may_be_blank && self.text(inner).trim_ascii().is_empty());
            *valid &= u8::from(is_filled | (takes_empty & (span[0] == span[1])));
            *span = inner;
        }
    }

    /// Finds a column of texts, and rejects each that starts or ends with a blank, since that may
    /// be padding.
    #[inline(always)]
    fn find_texts(self, column: usize, field: usize, batch: &mut Batch) {
        /// A mask for each byte: 0 for a blank, and all ones for any other.
        static UNLESS_BLANK: [u8; 256] = {
            let mut masks: [u8; 256] = [u8::MAX; 256];
            (masks[b' ' as usize], masks[b'\t' as usize]) = (0, 0);
            masks
        };
        self.find_spans(column, &mut batch.spans[field][..batch.rows]);
        for (valid, &[start, end]) in batch.valid[..batch.rows].iter_mut().zip(&batch.spans[field])
        {
            let [first, last] = [self.byte_at(start), self.byte_before(end)].map(usize::from);
            *valid &= UNLESS_BLANK[first] & UNLESS_BLANK[last];
        }
    }

    /// Rejects each row that has a text in which a comment could start.
    #[inline(always)]
    fn reject_lone_hashes(self, batch: &mut Batch) {
        if memchr::memchr(b'#', self.text([0, batch.bytes() as u16])).is_none() {
            return;
        }
        for spans in &batch.spans {
            for (valid, &span) in batch.valid[..batch.rows].iter_mut().zip(spans) {
                *valid = if has_lone_hash(self.text(span)) { 0 } else { *valid };
            }
        }
    }
}
