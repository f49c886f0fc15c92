//! The quickest kernel: lines of bare numbers, with one separator between them and LF or CRLF
//! after.
//!
//! `line_ends` finds the lines. `transposed` then parses a vector's worth of them at once,
//! backwards from their ends, so no separator has to be searched for. There is one parser for each
//! shape of row, with its most digits fixed at compile time:
//!
//! | row | example |
//! |---|---|
//! | three numbers | `2 18 18` |
//! | five numbers | `1000 100 1 100 3` |
//! | three numbers, and two on the next line | `1000 100 1` and `100 3` |
//! | one number of any length, which is only checked | `12345678901234567890` |
//!
//! A line with a longer number, or with anything else in it, is marked invalid.

use super::batch::{self, BATCH, Batch};
use super::line_ends::LineEnds;
use super::transposed::Transposed;
use super::{Content, RowShape};
use crate::text::{Cursor, MARGIN, TextWindow};
use crate::vector::{InstructionSet, Lanes, MAX_LANES, PART};

/// The bytes that may come between two numbers.
const SEPARATORS: [u8; 4] = *b" ,;\t";

// The longest line of each shape, with the line feed before it. That many bytes are transposed.
const THREE_SHORT: usize = "\n99 99 99\r".len();
const THREE_LONG: usize = "\n9999 999 999\r".len();
const TWO: usize = "\n999 999\r".len();
const FIVE: usize = "\n9999 999 999 999 999\r".len();

/// Fills an empty batch with up to `max_rows` rows. The first line shows whether a row takes two.
#[inline(always)]
pub(super) fn parse<Set: InstructionSet>(
    set: Set,
    text: Cursor<'_>,
    shape: RowShape<'_>,
    max_rows: usize,
    line_ends: &mut LineEnds,
    batch: &mut Batch,
) {
    let first_line = text.rest().iter().take(FIVE).take_while(|&&byte| byte != b'\n');
    let is_split = shape.columns().is_none()
        && shape.first_line == Some(3)
        && first_line.filter(|byte| SEPARATORS.contains(byte)).count() == 2;
    let (window, lines) = (text.window_at(text.position()), 1 + usize::from(is_split));
    batch.rows = line_ends.find(set, window, batch::scan_length(text), max_rows * lines) / lines;
    batch.lines_in_a_row = Some(lines as u64);

    let plain_lines = PlainLines { set, window, line_ends };
    match shape.content {
        _ if batch.rows == 0 => {}
        Content::Digits => plain_lines.digit_lines(shape, batch),
        Content::Numbers { count: 3, digits: ..=2 } => {
            plain_lines.lines_of_three::<THREE_SHORT, 2, 2>(batch)
        }
        Content::Numbers { count: 3, .. } => plain_lines.lines_of_three::<THREE_LONG, 4, 3>(batch),
        Content::Numbers { count: 5, .. } if is_split => plain_lines.lines_of_three_and_two(batch),
        Content::Numbers { count: 5, .. } => plain_lines.lines_of_five(batch),
        Content::Numbers { .. } | Content::Keys { .. } => batch.rows = 0,
    }
}

/// The lines that the first stage has found, ready to be parsed.
#[derive(Clone, Copy)]
struct PlainLines<'a, Set> {
    set: Set,
    window: &'a TextWindow,
    line_ends: &'a LineEnds,
}

impl<Set: InstructionSet> PlainLines<'_, Set> {
    /// Sets the end of each row, where a row takes `LINES` lines.
    #[inline(always)]
    fn copy_ends<const LINES: usize>(self, batch: &mut Batch) {
        let rows = self.line_ends.0.chunks_exact(LINES);
        for (end, lines) in batch.ends[..batch.rows].iter_mut().zip(rows) {
            *end = lines[LINES - 1] as u16;
        }
    }

    /// Transposes every `STEP`th line from `first` on, and skips any carriage return at its end.
    #[inline(always)]
    fn lines<const DEPTH: usize, const STEP: usize>(self, first: usize) -> Transposed<Set, DEPTH> {
        let mut lines = Transposed::from_tails(
            self.set,
            #[inline(always)]
            |lane, back| {
                let end = usize::from(self.line_ends.0[first + lane * STEP] as u16);
                self.window[MARGIN + end - 1 - back - PART..].first_chunk().unwrap_or(&[0; PART])
            },
        );
        lines.optional(b'\r');
        lines
    }

    /// Parses rows of three numbers. The first has up to `FIRST` digits, and the others up to
    /// `OTHERS`.
    #[inline(always)]
    fn lines_of_three<const DEPTH: usize, const FIRST: usize, const OTHERS: usize>(
        self,
        batch: &mut Batch,
    ) {
        self.copy_ends::<1>(batch);
        for row in batch.groups::<Set>() {
            let mut line = self.lines::<DEPTH, 1>(row);
            first_three::<Set, DEPTH, FIRST, OTHERS>(&mut line, row, batch)
                .store(&mut batch.separators[row..]);
            line.valid.store(&mut batch.valid[row..]);
        }
    }

    #[inline(always)]
    fn lines_of_three_and_two(self, batch: &mut Batch) {
        self.copy_ends::<2>(batch);
        for row in batch.groups::<Set>() {
            let mut first = self.lines::<THREE_LONG, 2>(2 * row);
            first_three::<Set, THREE_LONG, 4, 3>(&mut first, row, batch);
            let mut second = self.lines::<TWO, 2>(2 * row + 1);
            last_two(&mut second, row, batch).store(&mut batch.separators[row..]);
            second.one_of([b'\n']);
            (first.valid & second.valid).store(&mut batch.valid[row..]);
        }
    }

    #[inline(always)]
    fn lines_of_five(self, batch: &mut Batch) {
        self.copy_ends::<1>(batch);
        for row in batch.groups::<Set>() {
            let mut line = self.lines::<FIVE, 1>(row);
            let separator = last_two(&mut line, row, batch);
            line.expect(separator);
            let earlier = first_three::<Set, FIVE, 4, 3>(&mut line, row, batch);
            separator.store(&mut batch.separators[row..]);
            (line.valid & earlier.equals(separator)).store(&mut batch.valid[row..]);
        }
    }

    /// Finds the span of each line of digits. A valid line ends as the first does, in LF or in
    /// CRLF.
    ///
    /// One count of the digits in the whole text shows that no line has anything else. The lines
    /// are checked one by one only if that count falls short.
    #[inline(always)]
    fn digit_lines(self, shape: RowShape<'_>, batch: &mut Batch) {
        let (text, rows) = (&self.window[MARGIN..], batch.rows.min(BATCH));
        self.copy_ends::<1>(batch);
        let has_return = |end: u16| self.window[MARGIN + usize::from(end) - 2] == b'\r';
        let line_end: u16 = 1 + u16::from(has_return(batch.ends[0]));
        let span = |start: u16, end: u16| [start, end.saturating_sub(line_end).max(start)];
        let spans: &mut [[u16; 2]; BATCH] = &mut batch.spans[0];
        spans[0] = span(0, batch.ends[0]);
        for ((own, &start), &end) in
            spans[1..].iter_mut().zip(&batch.ends).zip(&batch.ends[1..rows])
        {
            *own = span(start, end);
        }
        let mut length: u16 = 0;
        for (valid, &[start, end]) in batch.valid[..rows].iter_mut().zip(&batch.spans[0]) {
            (*valid, length) = (u8::from(end > start), length + (end - start));
        }
        batch.separators[..rows].fill(shape.separator_to_write());
        let mut are_ends_alike = true;
        if line_end == 2 {
            for (valid, &end) in batch.valid[..rows].iter_mut().zip(&batch.ends) {
                *valid &= u8::from(has_return(end));
                are_ends_alike &= has_return(end);
            }
        }
        if !are_ends_alike || self.count_digits(&text[..batch.bytes()]) != usize::from(length) {
            for (valid, &[start, end]) in batch.valid[..rows].iter_mut().zip(&batch.spans[0]) {
                *valid &= u8::from(are_digits(&text[start.into()..end.into()]));
            }
        }
    }

    /// How many bytes of the text are digits.
    #[inline(always)]
    fn count_digits(self, text: &[u8]) -> usize {
        let (zero, nine) = (self.set.splat(b'0'), self.set.splat(9));
        let (whole_vectors, rest) = text.split_at(text.len() / MAX_LANES * MAX_LANES);
        let mut total = rest.iter().filter(|byte| byte.is_ascii_digit()).count();
        // Each lane counts in a byte, so the lanes are summed after every 255 vectors. A comparison
        // that holds is −1, so subtracting it adds 1.
        for piece in whole_vectors.chunks(usize::from(u8::MAX) * Set::LANES) {
            let mut counts = self.set.splat(0);
            for vector in piece.chunks_exact(Set::LANES) {
                counts = counts - (self.set.load(vector) - zero).at_most(nine);
            }
            let (even, odd) = counts.alternate_sums();
            total += (even + odd) as usize;
        }
        total
    }
}

/// Whether every byte is a digit. With no early exit, the loop is compiled to vector instructions.
#[inline(always)]
pub(super) fn are_digits(text: &[u8]) -> bool {
    text.iter().fold(true, |all, byte| all & byte.is_ascii_digit())
}

/// Takes the three numbers that start a line, last first, and returns their separator.
#[inline(always)]
fn first_three<Set: InstructionSet, const DEPTH: usize, const FIRST: usize, const OTHERS: usize>(
    line: &mut Transposed<Set, DEPTH>,
    row: usize,
    batch: &mut Batch,
) -> Set::Lanes {
    line.number::<OTHERS>(&mut batch.numbers[2][row..]);
    let separator = line.one_of(SEPARATORS);
    line.number::<OTHERS>(&mut batch.numbers[1][row..]);
    line.expect(separator);
    line.number::<FIRST>(&mut batch.numbers[0][row..]);
    line.one_of([b'\n']);
    separator
}

/// Takes the last two of five numbers, last first, and returns their separator.
#[inline(always)]
fn last_two<Set: InstructionSet, const DEPTH: usize>(
    line: &mut Transposed<Set, DEPTH>,
    row: usize,
    batch: &mut Batch,
) -> Set::Lanes {
    line.number::<3>(&mut batch.numbers[4][row..]);
    let separator = line.one_of(SEPARATORS);
    line.number::<3>(&mut batch.numbers[3][row..]);
    separator
}
