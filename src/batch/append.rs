//! Copies rows byte for byte, and adds cells to them.

use super::cells::{push_cell, push_cells};
use super::output::Output;
use super::printer::Only;
use super::query_format::{AnswerFormat, AnswerLength};
use crate::text::kernel::Run;
use crate::text::{MARGIN, Place, RawLine};

// A row and an answer up to these lengths are each moved as one piece that overshoots its end.
const ROW_PIECE: usize = 64;
pub(super) const PIECE: usize = 16;

const LINE_END: usize = "\r\n".len();

/// A text that is followed by at least a piece of other bytes, so that it can be moved in pieces.
#[derive(Clone, Copy)]
pub(super) struct Padded<'a> {
    pub bytes: &'a [u8],
    pub length: usize,
}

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
    answers.push(&[b'\n'; PIECE]);
    let (text, bytes) = (answers.as_bytes(), answers.len());
    match format.length {
        AnswerLength::Fixed(length) => {
            merge(run, lines(text, |_| length - 1), bytes, separator, output)
        }
        _ => merge(run, lines(text, text_length), bytes, separator, output),
    }
}

/// The lines of a padded text, each shorter than a piece. `length_of` leaves out the line feed.
#[inline(always)]
fn lines(
    mut text: &[u8],
    length_of: impl Fn(&[u8; PIECE]) -> usize,
) -> impl Iterator<Item = Padded<'_>> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let answer = Padded { bytes: text, length: length_of(text.first_chunk()?) % PIECE };
            text = &text[answer.length + 1..];
            Some(answer)
        },
    )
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
fn text_length(answer: &[u8; PIECE]) -> usize {
    const ONES: u128 = u128::MAX / 0xFF;
    let differences = u128::from_le_bytes(*answer) ^ (ONES * u128::from(b'\n'));
    let zero_bytes = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
    zero_bytes.trailing_zeros() as usize / 8
}

/// Adds an answer to each row. They have at most `bytes` in all.
#[inline(always)]
pub(super) fn merge<'a>(
    run: &Run<'_>,
    answers: impl Iterator<Item = Padded<'a>>,
    bytes: usize,
    separator: u8,
    output: &mut Output,
) {
    const TAIL: usize = 1 + PIECE + LINE_END;
    let room = output.room(run.text().len() + run.len() + bytes + ROW_PIECE + TAIL);
    let (mut start, mut written): (usize, usize) = (MARGIN + usize::from(run.start()), 0);
    for (&end, Padded { bytes: padded, length: added }) in run.ends().iter().zip(answers) {
        let end = MARGIN + usize::from(end);
        let line_end = 1 + usize::from(run.window[end - LINE_END..end] == *b"\r\n");
        let (row, ending) = (end - line_end - start, &run.window[end - line_end..][..LINE_END]);
        if row <= ROW_PIECE {
            room[written..][..ROW_PIECE].copy_from_slice(&run.window[start..][..ROW_PIECE]);
        } else {
            room[written..][..row].copy_from_slice(&run.window[start..][..row]);
        }
        if added <= PIECE {
            let tail = &mut room[written + row..][..TAIL];
            tail[0] = separator;
            tail[1..][..PIECE].copy_from_slice(&padded[..PIECE]);
            tail[1 + added..][..LINE_END].copy_from_slice(ending);
        } else {
            let tail = &mut room[written + row..][..1 + added + LINE_END];
            tail[0] = separator;
            tail[1..][..added].copy_from_slice(&padded[..added]);
            tail[1 + added..].copy_from_slice(ending);
        }
        (start, written) = (end, written + row + 1 + added + line_end);
    }
    output.advance(written);
}

/// Copies only some rows. Each answer comes with whether its row has a match.
pub(super) fn merge_only<'a>(
    run: &Run<'_>,
    answers: impl Iterator<Item = (Padded<'a>, bool)>,
    only: Only,
    separator: u8,
    output: &mut Output,
) {
    let mut start: u16 = run.start();
    for (&end, (answer, is_matched)) in run.ends().iter().zip(answers) {
        let raw = RawLine::new(run.between(std::mem::replace(&mut start, end), end));
        match (only, is_matched) {
            (Only::Matched, true) => {
                let place = Place { at: raw.without_end().len(), separator, omitted: 0 };
                append_with(raw, place, output, |output| {
                    output.push(&answer.bytes[..answer.length])
                });
            }
            (Only::Unmatched, false) => output.push(raw.bytes()),
            _ => {}
        }
    }
}

/// Writes each answer as a line of its own. They have at most `bytes` in all.
#[inline(always)]
pub(super) fn push_lines<'a>(
    answers: impl ExactSizeIterator<Item = Padded<'a>>,
    bytes: usize,
    output: &mut Output,
) {
    let (room, mut written) = (output.room(bytes + answers.len() + PIECE), 0_usize);
    for Padded { bytes: padded, length } in answers {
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
