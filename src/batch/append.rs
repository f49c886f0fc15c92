//! Copies rows byte for byte, and adds cells to them.

use super::cells::{push_cell, push_cells};
use super::output::Output;
use super::query_format::{AnswerFormat, AnswerLength};
use crate::text::kernel::Run;
use crate::text::{MARGIN, Place, RawLine};

// A row and an answer up to these lengths are each moved as one piece that overshoots its end.
const ROW_PIECE: usize = 64;
const ANSWER_PIECE: usize = 16;

const LINE_END: usize = "\r\n".len();

pub(super) fn append_cells(
    raw: RawLine<'_>,
    place: Place,
    cells: impl IntoIterator<Item = impl AsRef<[u8]>>,
    output: &mut Output,
) {
    append_with(raw, place, output, |output| push_cells(cells, place.separator, output));
}

/// `write` gives the new cells, with their separators between them.
pub(super) fn append_with(
    raw: RawLine<'_>,
    place: Place,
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
    // The remainders show that each answer is one piece.
    match format.length {
        AnswerLength::Fixed(length) => {
            merge(run, answers, separator, |_, _| (length - 1) % ANSWER_PIECE, output)
        }
        _ => merge(run, answers, separator, |_, line| text_length(line) % ANSWER_PIECE, output),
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

/// The bytes before the first line feed, found by looking at all of them at once.
#[inline(always)]
fn text_length(answer: &[u8; ANSWER_PIECE]) -> usize {
    const ONES: u128 = u128::MAX / 0xFF;
    let differences = u128::from_le_bytes(*answer) ^ (ONES * u128::from(b'\n'));
    let zero_bytes = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
    zero_bytes.trailing_zeros() as usize / 8
}

/// Adds a line of `answers` to each row. `length_of` is given the row's number and the start of its
/// answer, and says how long that is without its line feed.
#[inline(always)]
pub(super) fn merge(
    run: &Run<'_>,
    answers: &mut Output,
    separator: u8,
    length_of: impl Fn(usize, &[u8; ANSWER_PIECE]) -> usize,
    output: &mut Output,
) {
    const TAIL: usize = 1 + ANSWER_PIECE + LINE_END;
    answers.push(&[b'\n'; ANSWER_PIECE]);
    let mut answers: &[u8] = answers.as_bytes();
    let room = output.room(run.text().len() + answers.len() + ROW_PIECE + TAIL);
    let (mut start, mut written): (usize, usize) = (MARGIN + usize::from(run.start()), 0);
    for (number, &end) in run.ends().iter().enumerate() {
        let Some(answer) = answers.first_chunk::<ANSWER_PIECE>() else { break };
        let end = MARGIN + usize::from(end);
        let line_end = 1 + usize::from(run.window[end - LINE_END..end] == *b"\r\n");
        let (row, added) = (end - line_end - start, length_of(number, answer));
        if row <= ROW_PIECE {
            room[written..][..ROW_PIECE].copy_from_slice(&run.window[start..][..ROW_PIECE]);
        } else {
            room[written..][..row].copy_from_slice(&run.window[start..][..row]);
        }
        let ending: &[u8] = &run.window[end - line_end..][..LINE_END];
        if added <= ANSWER_PIECE {
            let tail = &mut room[written + row..][..TAIL];
            tail[0] = separator;
            tail[1..][..ANSWER_PIECE].copy_from_slice(answer);
            tail[1 + added..][..LINE_END].copy_from_slice(ending);
        } else {
            let tail = &mut room[written + row..][..1 + added + LINE_END];
            tail[0] = separator;
            tail[1..][..added].copy_from_slice(&answers[..added]);
            tail[1 + added..].copy_from_slice(ending);
        }
        (start, written) = (end, written + row + 1 + added + line_end);
        answers = &answers[added + 1..];
    }
    output.advance(written);
}
