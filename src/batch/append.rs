//! Copies rows byte for byte, and adds an answer's cells to each.
//!
//! ```text
//! row       a,80\r\n
//! answer    http
//! output    a,80,http\r\n
//! ```
//!
//! [`append_with`] does that for one row from the scalar reader, and [`merge`] for a kernel's whole
//! run.
//!
//! Rows and answers are short, so a call of `memcpy` for each would cost more than the copying. The
//! loops over runs use *wild copies* instead, as LZ4's decoder does: they always move a piece of a
//! fixed size, which takes a few vector instructions, and then advance by the true length. The next
//! copy overwrites the excess. That needs padding after the source, which [`PaddedText`] stands
//! for, and room after the destination, which [`Output::room`] gives.

use super::cells::{push_cell, push_cells};
use super::output::Output;
use super::printer::RowFilter;
use super::query_format::{AnswerFormat, AnswerLength};
use crate::text::kernel::Run;
use crate::text::{InsertionPoint, MARGIN, RawLine};
use crate::vector::{InstructionSet, Native};

/// A row of up to this many bytes is moved by one wild copy.
const ROW_PIECE: usize = 64;
/// The size of a wild copy of an answer, and of each load of a key of text.
pub(super) const PIECE: usize = 16;

const LINE_END: usize = "\r\n".len();

/// A text with the bytes that follow it in memory, so that a whole piece can be read from its
/// start. For a wild copy, `bytes` must have at least a piece.
#[derive(Clone, Copy)]
pub(crate) struct PaddedText<'a> {
    /// The text, and then whatever follows it.
    pub bytes: &'a [u8],
    /// The length of the text itself.
    pub length: usize,
}

impl<'a> PaddedText<'a> {
    /// The text without its padding.
    #[inline(always)]
    pub fn own_bytes(self) -> &'a [u8] {
        &self.bytes[..self.length]
    }
}

/// Copies a line, with these cells added at `place`. They get quotes where they need them.
pub(super) fn append_cells(
    raw: RawLine<'_>,
    place: InsertionPoint,
    cells: impl IntoIterator<Item = impl AsRef<[u8]>>,
    output: &mut Output,
) {
    append_with(raw, place, output, |output| push_cells(cells, place.separator, output));
}

/// Copies a line, with whatever `write` gives added at `place`. That is the new cells, with
/// separators between them.
pub(super) fn append_with(
    raw: RawLine<'_>,
    place: InsertionPoint,
    output: &mut Output,
    write: impl FnOnce(&mut Output),
) {
    let (before, after) = raw.bytes().split_at(place.at);
    output.push(before);
    for _ in 0..place.omitted {
        output.push(&[place.separator]);
        push_cell(b"", place.separator, output);
    }
    output.push(&[place.separator]);
    write(output);
    output.push(after);
}

/// Splits one line of a problem's answer into its cells. The last cell takes any further spaces.
pub(super) fn cells_of<'a>(
    answer: &'a [u8],
    format: &AnswerFormat,
) -> impl Iterator<Item = &'a [u8]> {
    answer.trim_ascii_end().splitn(format.names.len(), |&byte| byte == b' ')
}

/// Copies a run's rows, each with its line of `answers` added. `answers` is changed on the way.
///
/// Answers that may need quotes, and runs whose separator varies, take the slow path.
#[inline(always)]
pub(super) fn append_to_run(
    run: &Run<'_>,
    answers: &mut Output,
    format: &AnswerFormat,
    has_decimal_commas: bool,
    output: &mut Output,
) {
    let mut alike: Run<'_> = run.clone();
    let separator: u8 = alike.keep_one_separator();
    let needs_quotes =
        format.length == AnswerLength::Long || (has_decimal_commas && separator == b',');
    if alike.len() < run.len() || needs_quotes {
        return append_one_by_one(run, answers.as_bytes(), format, output);
    }
    if format.names.len() > 1 {
        answers.replace(0, b' ', separator);
    }
    answers.push(&[b'\n'; PIECE]);
    let (text, bytes) = (answers.as_bytes(), answers.len());
    match format.length {
        AnswerLength::Fixed(length) => {
            merge(run, lines(text, |_| length - 1), bytes, separator, output)
        }
        _ => merge(
            run,
            lines(text, |piece| Native::position_in(piece, b'\n')),
            bytes,
            separator,
            output,
        ),
    }
}

/// Splits a padded text into lines, each shorter than a piece. `length_of` gives the length of the
/// line that starts a piece, without its line feed.
#[inline(always)]
fn lines(
    mut text: &[u8],
    length_of: impl Fn(&[u8; PIECE]) -> usize,
) -> impl Iterator<Item = PaddedText<'_>> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let answer = PaddedText { bytes: text, length: length_of(text.first_chunk()?) % PIECE };
            text = &text[answer.length + 1..];
            Some(answer)
        },
    )
}

/// The slow path of [`append_to_run`], which spells each cell by itself.
fn append_one_by_one(run: &Run<'_>, answers: &[u8], format: &AnswerFormat, output: &mut Output) {
    let (mut start, answers) = (run.start(), answers.split_inclusive(|&byte| byte == b'\n'));
    for ((&end, &separator), answer) in run.ends().iter().zip(run.separators()).zip(answers) {
        let raw = RawLine::new(run.between(start, end));
        let place = InsertionPoint { at: raw.without_end().len(), separator, omitted: 0 };
        append_cells(raw, place, cells_of(answer, format), output);
        start = end;
    }
}

/// Copies a run's rows, each with a separator and its answer before its line end. The answers have
/// at most `bytes` in all.
#[inline(always)]
pub(super) fn merge<'a>(
    run: &Run<'_>,
    answers: impl Iterator<Item = PaddedText<'a>>,
    bytes: usize,
    separator: u8,
    output: &mut Output,
) {
    const PIECES: usize = ROW_PIECE + 1 + PIECE + LINE_END;
    let (room, window) = (output.room(run.text().len() + run.len() + bytes + PIECES), run.window);
    let (mut start, mut written): (u16, usize) = (run.start(), 0);
    for (&end, PaddedText { bytes: padded, length: added }) in run.ends().iter().zip(answers) {
        let [from, to] = [start, end].map(|position| MARGIN + usize::from(position));
        let line_end = 1 + usize::from(window[to - LINE_END..to] == *b"\r\n");
        let (row, ending) = (to - line_end - from, &window[to - line_end..][..LINE_END]);
        if row <= ROW_PIECE && added <= PIECE {
            let room: &mut [u8] = &mut room[written..written + PIECES];
            room[..ROW_PIECE].copy_from_slice(&window[from..][..ROW_PIECE]);
            room[row] = separator;
            room[row + 1..][..PIECE].copy_from_slice(&padded[..PIECE]);
            room[row + 1 + added..][..LINE_END].copy_from_slice(ending);
        } else {
            let answer = PaddedText { bytes: padded, length: added };
            merge_long(&window[from..to], row, separator, answer, &mut room[written..]);
        }
        (start, written) = (end, written + (to - from) + 1 + added);
    }
    output.advance(written);
}

/// Copies a line with its answer at `place`, where either is too long for a wild copy. This stays
/// out of line, since its calls would cost the loop of short rows its registers.
#[inline(never)]
fn merge_long(line: &[u8], place: usize, separator: u8, answer: PaddedText<'_>, room: &mut [u8]) {
    room[..place].copy_from_slice(&line[..place]);
    room[place] = separator;
    match answer.length {
        ..=PIECE => room[place + 1..][..PIECE].copy_from_slice(&answer.bytes[..PIECE]),
        length => room[place + 1..][..length].copy_from_slice(&answer.bytes[..length]),
    }
    let ending: [u8; LINE_END] = [line[place], b'\n'];
    room[place + 1 + answer.length..][..LINE_END].copy_from_slice(&ending);
}

/// Copies just the matched rows with their answers, or just the unmatched ones without. Each answer
/// comes with whether its row has a match.
pub(super) fn merge_only<'a>(
    run: &Run<'_>,
    answers: impl Iterator<Item = (PaddedText<'a>, bool)>,
    only: RowFilter,
    separator: u8,
    output: &mut Output,
) {
    let mut start: u16 = run.start();
    for (&end, (answer, is_matched)) in run.ends().iter().zip(answers) {
        let raw = RawLine::new(run.between(std::mem::replace(&mut start, end), end));
        match (only, is_matched) {
            (RowFilter::Matched, true) => {
                let place = InsertionPoint { at: raw.without_end().len(), separator, omitted: 0 };
                append_with(raw, place, output, |output| {
                    output.push(&answer.bytes[..answer.length])
                });
            }
            (RowFilter::Unmatched, false) => output.push(raw.bytes()),
            _ => {}
        }
    }
}

/// Writes each answer as a line of its own. They have at most `bytes` in all.
#[inline(always)]
pub(super) fn push_lines<'a>(
    answers: impl ExactSizeIterator<Item = PaddedText<'a>>,
    bytes: usize,
    output: &mut Output,
) {
    let (room, mut written) = (output.room(bytes + answers.len() + PIECE), 0_usize);
    for PaddedText { bytes: padded, length } in answers {
        if length < PIECE {
            let piece: &mut [u8] = &mut room[written..][..PIECE];
            piece.copy_from_slice(&padded[..PIECE]);
            piece[length] = b'\n';
        } else {
            room[written..][..length].copy_from_slice(&padded[..length]);
            room[written + length] = b'\n';
        }
        written += length + 1;
    }
    output.advance(written);
}
