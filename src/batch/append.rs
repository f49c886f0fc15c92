//! Copies rows byte for byte, and adds cells to them.

use super::output::Output;
use super::query_format::{AnswerFormat, AnswerLength};
use crate::text::kernel::Run;
use crate::text::{MARGIN, Place, RawLine};

// A row and an answer up to these lengths are each moved as one piece that overshoots its end.
const ROW_PIECE: usize = 64;
const ANSWER_PIECE: usize = 16;

const LINE_END: usize = "\r\n".len();

pub(super) fn append_cells<'a>(
    raw: RawLine<'_>,
    place: Place,
    cells: impl Iterator<Item = &'a [u8]>,
    output: &mut Output,
) {
    let (before, after) = raw.bytes().split_at(place.at);
    output.push(before);
    for cell in std::iter::repeat_n(&[][..], place.omitted).chain(cells) {
        output.push(&[place.separator]);
        let is_special = |byte: &u8| b"\"\r\n".contains(byte) || *byte == place.separator;
        // Blanks cannot show an empty cell by themselves.
        if cell.iter().any(is_special) || (cell.is_empty() && place.separator == b' ') {
            push_quoted(cell, output);
        } else {
            output.push(cell);
        }
    }
    output.push(after);
}

fn push_quoted(cell: &[u8], output: &mut Output) {
    output.push(b"\"");
    for piece in cell.split_inclusive(|&byte| byte == b'"') {
        output.push(piece);
        output.push(if piece.ends_with(b"\"") { b"\"" } else { b"" });
    }
    output.push(b"\"");
}

/// `answer` is one line.
pub(super) fn cells_of<'a>(
    answer: &'a [u8],
    format: &AnswerFormat,
) -> impl Iterator<Item = &'a [u8]> {
    answer.trim_ascii_end().splitn(format.names.len(), |&byte| byte == b' ')
}

/// `answers` has a line for each row. It is used up.
#[inline(always)]
pub(super) fn append_to_run(
    run: &Run<'_>,
    answers: &mut Output,
    format: &AnswerFormat,
    has_decimal_commas: bool,
    output: &mut Output,
) {
    let Some(&separator) = run.separators().first() else { return };
    let is_uniform = run.separators().iter().fold(true, |all, &each| all & (each == separator));
    let needs_quotes =
        format.length == AnswerLength::Long || (has_decimal_commas && separator == b',');
    if !is_uniform || needs_quotes {
        return append_one_by_one(run, answers.as_bytes(), format, output);
    }
    if format.names.len() > 1 {
        answers.replace(0, b' ', separator);
    }
    answers.push(&[b'\n'; ANSWER_PIECE]);
    match format.length {
        AnswerLength::Fixed(length) => {
            merge(run, answers.as_bytes(), separator, |_| length, output)
        }
        _ => merge(run, answers.as_bytes(), separator, line_length, output),
    }
}

fn append_one_by_one(run: &Run<'_>, answers: &[u8], format: &AnswerFormat, output: &mut Output) {
    let (mut start, answers) = (run.start(), answers.split_inclusive(|&byte| byte == b'\n'));
    for ((&end, &separator), answer) in run.ends().iter().zip(run.separators()).zip(answers) {
        let raw = RawLine::new(run.between(start, end));
        let place = Place { at: raw.without_end().len(), separator, omitted: 0 };
        append_cells(raw, place, cells_of(answer, format), output);
        start = end;
    }
}

/// The bytes up to and with the first line feed, found by looking at all of them at once.
#[inline(always)]
fn line_length(answer: &[u8; ANSWER_PIECE]) -> usize {
    const ONES: u128 = u128::MAX / 0xFF;
    let differences = u128::from_le_bytes(*answer) ^ (ONES * u128::from(b'\n'));
    let zero_bytes = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
    zero_bytes.trailing_zeros() as usize / 8 + 1
}

#[inline(always)]
fn merge(
    run: &Run<'_>,
    mut answers: &[u8],
    separator: u8,
    length_of: impl Fn(&[u8; ANSWER_PIECE]) -> usize,
    output: &mut Output,
) {
    const TAIL: usize = 1 + ANSWER_PIECE + LINE_END;
    let room = output.room(run.text().len() + answers.len() + ROW_PIECE + TAIL);
    let (mut start, mut written): (usize, usize) = (MARGIN + usize::from(run.start()), 0);
    for &end in run.ends() {
        let Some(answer) = answers.first_chunk::<ANSWER_PIECE>() else { break };
        let end = MARGIN + usize::from(end);
        let line_end = 1 + usize::from(run.window[end - LINE_END..end] == *b"\r\n");
        let (row, digits) = (end - line_end - start, (length_of(answer) - 1) % ANSWER_PIECE);
        if row <= ROW_PIECE {
            room[written..][..ROW_PIECE].copy_from_slice(&run.window[start..][..ROW_PIECE]);
        } else {
            room[written..][..row].copy_from_slice(&run.window[start..][..row]);
        }
        let tail = &mut room[written + row..][..TAIL];
        tail[0] = separator;
        tail[1..][..ANSWER_PIECE].copy_from_slice(answer);
        tail[1 + digits..][..LINE_END].copy_from_slice(&run.window[end - line_end..][..LINE_END]);
        (start, written) = (end, written + row + 1 + digits + line_end);
        answers = &answers[digits + 1..];
    }
    output.advance(written);
}
