//! A table's file of rows: CSV, TSV, or numbers between blanks.
//!
//! `crate::text` does the reading, as it does for queries. This module tells it what to look for,
//! by [`request`], and hands each row to a [`RowTaker`]. With `--keys --column name`:
//!
//! ```text
//! port,protocol,name      the header finds the wanted columns, 1 and 3
//! 22,tcp,ssh          ─▶  "22", "ssh"
//! 80,tcp,http         ─▶  "80", "http"
//! ```
//!
//! There are two takers. `sheet` keeps the wanted cells as text for `entries`, and has
//! `ambiguities` check that they were meant as they were read. `join::keys` fills the batch
//! engine's table directly. For speed it also takes whole runs of rows from the kernels, which are
//! the fast parsers of `text::kernel`, and `drafts` runs those on several threads.

mod ambiguities;
pub(super) mod drafts;
mod sheet;

use std::borrow::Cow;
use std::io::Read;

use super::spec::Format;
use super::{Error, NoteHandler, Spec};
use crate::batch::settings::ON;
use crate::options::{Message, message};
use crate::text::kernel::{Content, Kernels, RowShape, Run};
use crate::text::{
    BlockReader, Cause, ColumnRef, Cursor, Dialect, Event, Fault, Headings, Hints, TextBlock,
};
use crate::text::{
    CellKind, InputError, Note, OtherColumns, ReadRequest, Remedies, Row, Rows, Vocabulary,
};
use crate::text::{NameSwap, WantedCells, fault};
use crate::vector::{InstructionSet, Native};
pub(super) use sheet::Sheet;

/// A whole table may be on one line.
const LONGEST_LINE: usize = 256 << 20;

/// The bytes in a block that is read on one thread.
const READ_SIZE: usize = 1 << 16;

/// Turns a spec into what the text reader is to look for: which columns, and what their cells may
/// be. `headings` are those of the queries, in a join.
pub(super) fn request(spec: &Spec, headings: Headings) -> Result<ReadRequest<'_>, Error> {
    let chosen = spec.column.iter().map(String::as_str);
    let has_key_columns: bool = spec.keys && spec.shape.is_none();
    let is_one_text_a_line: bool =
        spec.has_texts() && spec.shape.as_ref().is_none_or(|shape| shape.0.len() == 1);
    let (wanted, columns): (WantedCells, Vec<&str>) = match () {
        () if has_key_columns => {
            let of_keys = [spec.key_column.as_deref().unwrap_or("1")]
                .into_iter()
                .chain(spec.end_column.as_deref())
                .chain(spec.join.extra_key_columns.iter().map(String::as_str));
            let others: OtherColumns =
                if spec.column.is_empty() { OtherColumns::Wanted } else { OtherColumns::Ignored };
            (WantedCells::Chosen(others), of_keys.chain(chosen).collect())
        }
        () if !spec.keys && !spec.column.is_empty() => {
            (WantedCells::Chosen(OtherColumns::Ignored), chosen.collect())
        }
        () if spec.points => (WantedCells::Chosen(OtherColumns::Refused), vec!["1", "2"]),
        () if is_one_text_a_line => (WantedCells::Chosen(OtherColumns::Refused), vec!["1"]),
        () => (WantedCells::EveryCell, Vec::new()),
    };
    let is_list: bool = !has_key_columns && !spec.points && !spec.grid;
    // The axis of a map would pass for a header, so its reader tells the titles itself.
    let header: Option<bool> =
        if spec.is_bordered_grid() { Some(false) } else { spec.hints.header };
    let values: CellKind = match () {
        () if spec.has_texts() || (spec.keeps_text && (has_key_columns || spec.labels)) => {
            CellKind::Text
        }
        () if spec.keeps_text => CellKind::Any,
        () if spec.labels || (is_list && spec.has_text_keys()) => CellKind::Label,
        () => CellKind::Value,
    };
    let request = ReadRequest {
        wanted,
        columns: columns.into_iter().map(ColumnRef::parse).collect::<Result<_, _>>()?,
        hints: Hints { header, ..spec.hints },
        notation: spec.notation(),
        vocabulary: Vocabulary {
            key_columns: usize::from(has_key_columns)
                * (1 + spec.end_column.iter().len() + spec.join.extra_key_columns.len()),
            keys: if spec.has_text_keys() { CellKind::Text } else { CellKind::Key },
            values,
            radix: spec.number_radix(),
            takes_empty: spec.takes_empty(),
            dont_care: spec.dont_care.as_deref(),
        },
        headings,
        may_have_count: false,
        takes_missing: false,
        is_counted: spec.shape.is_some(),
        is_surely_rows: spec.format == Some(Format::Rows),
        // A word in the first row is shown to be a value, and no heading, by coming again. That may
        // take many rows.
        lookahead: match values {
            CellKind::Label | CellKind::Text if is_list => 1 << 16,
            CellKind::Any => 1 << 12,
            _ => 1 << 7,
        },
        longest_line: LONGEST_LINE,
        remedies: Remedies {
            column: Spec::COLUMN,
            for_words: for_words(spec, has_key_columns),
            for_columns: for_columns(spec),
            swaps: spec.join.on.iter().flatten().map(swap).collect(),
            count: is_list.then_some(Spec::SHAPE),
        },
    };
    Ok(request.checked()?)
}

/// The message for a file that has only words where numbers are wanted.
fn for_words(spec: &Spec, has_key_columns: bool) -> Message {
    if !has_key_columns || spec.has_text_keys() {
        return Remedies::only_titles(message!(
            "choose a {} of numbers, or for words give {} or {}",
            Spec::COLUMN,
            Spec::LABELS,
            Spec::TYPE.of("text")
        ));
    }
    let sign: &str =
        if spec.key_column.is_none() { "starts with a number" } else { "has a number for its key" };
    message!(
        "no line up to here {sign}; for keys that are words, give {}, or choose another column with {}",
        Spec::KEY_TYPE.of("text"),
        Spec::KEY_COLUMN
    )
}

/// The options that give a meaning to several columns. A user who gives a shape does mean a grid.
fn for_columns(spec: &Spec) -> Option<Message> {
    let join: Option<Message> = spec.join.on.as_ref().map(|_| message!("{} for a join, ", ON));
    spec.shape.is_none().then(|| {
        message!(
            "give {}{} for a map or {} for a curve",
            join.unwrap_or_default(),
            Spec::KEYS,
            Spec::POINTS
        )
    })
}

/// The advice for a table that has the queries' name for a column, and lacks its own.
fn swap((theirs, ours): &(String, String)) -> NameSwap {
    let (wanted, other) = (ours.trim().to_owned(), theirs.trim().to_owned());
    let advice: Message =
        message!("{} takes the queries' column first, as in {wanted}={other}", ON);
    NameSwap { wanted, other, advice }
}

/// The text of a row's wanted cell number `field`. The error is for a row that stops before it.
pub(super) fn wanted_cell<'a>(
    row: &Row<'a>,
    field: usize,
    key_columns: usize,
) -> Result<Cow<'a, [u8]>, Fault> {
    let number: usize = row.column_of(field) + 1;
    row.verbatim(field).ok_or_else(|| match field < key_columns {
        true => fault!(Cause::Fields, "the row stops before its key; give it all its cells"),
        false => fault!(
            Cause::Fields,
            "the row stops before the value in column {number}; give it all its cells"
        ),
    })
}

/// A note on the columns that were taken as the values of keys, where the user chose none and there
/// is not just one.
pub(super) fn note_on_columns(row: &Row<'_>, request: &ReadRequest<'_>) -> Option<Note> {
    let columns = row
        .dialect
        .columns
        .as_ref()
        .filter(|_| request.wanted == WantedCells::Chosen(OtherColumns::Wanted))?;
    let (key, others) =
        (columns.wanted[0] + 1, columns.wanted.len() - request.vocabulary.key_columns);
    let message: Message = match others {
        0 => "the keys have no values, so each gives true".into(),
        1 => return None,
        _ => message!(
            "took column {key} for the key, and the {others} others for a record; {} and {} choose",
            Spec::KEY_COLUMN,
            Spec::COLUMN
        ),
    };
    Some(Note::new(row.number, message))
}

/// Receives a file's rows in order.
pub(super) trait RowTaker {
    /// Takes one row from the general reader.
    fn take_row(&mut self, row: &Row<'_>) -> Result<(), Fault>;

    /// What a kernel is to look for. While this is `None`, every row goes to `take_row`.
    fn content(&self) -> Option<Content> {
        None
    }

    /// Takes rows from the start of a kernel's run, the first of which is on `line`. Returns how
    /// many it has taken. The general reader gets the rest.
    fn take_run(&mut self, _run: &Run<'_>, _line: u64) -> usize {
        0
    }
}

/// Hands every row of the input to `taker`. Returns the number of the last line.
fn read(
    input: impl Read,
    request: &ReadRequest<'_>,
    taker: &mut dyn RowTaker,
    on_note: NoteHandler<'_>,
) -> Result<u64, Error> {
    let (mut blocks, mut block) =
        (BlockReader::new(input, LONGEST_LINE), TextBlock::new(READ_SIZE));
    let mut reader = RowFeeder::new(request, on_note);
    while blocks.next(&mut block).map_err(Error::cannot_read)? {
        reader.take(&block, 0, taker)?;
    }
    reader.finish(taker)
}

/// Reads one block after another: by a kernel where it can, and otherwise a line at a time.
struct RowFeeder<'a> {
    rows: Rows<'a>,
    /// The kernels, with what they were made to look for.
    kernels: Option<(Content, Box<Kernels>)>,
    on_note: NoteHandler<'a>,
}

impl<'a> RowFeeder<'a> {
    fn new(request: &'a ReadRequest<'a>, on_note: NoteHandler<'a>) -> Self {
        Self { rows: Rows::new(request), kernels: None, on_note }
    }

    /// Reads a block, but for so many bytes at its start that have been taken already.
    fn take(
        &mut self,
        block: &TextBlock,
        taken: usize,
        taker: &mut dyn RowTaker,
    ) -> Result<(), InputError> {
        if block.follows_cut_crlf {
            self.rows.read_line_feed(&mut |_: Event<'_>| Ok(()))?;
        }
        self.kernels.iter_mut().for_each(|(_, kernels)| kernels.discard_batch());
        let mut text: Cursor<'_> = block.cursor();
        text.advance(taken);
        loop {
            while self.take_run(&mut text, taker).is_some_and(|rows| rows > 0) {}
            let Some(line) = text.next_line() else { return Ok(()) };
            self.rows.read(line, &mut |event: Event<'_>| {
                if let (Event::Header { .. }, Some((_, kernels))) = (&event, &mut self.kernels) {
                    kernels.discard_batch();
                }
                pass_on(event, taker, self.on_note)
            })?;
        }
    }

    /// Tries a kernel at `text`, and moves past the rows that are taken. Returns their number, or
    /// `None` if no kernel applies.
    fn take_run(&mut self, text: &mut Cursor<'_>, taker: &mut dyn RowTaker) -> Option<usize> {
        let (content, dialect): (Content, &Dialect) = (taker.content()?, self.rows.between_rows()?);
        self.kernels.take_if(|(earlier, _)| *earlier != content);
        let (_, kernels) =
            self.kernels.get_or_insert_with(|| (content, Kernels::new(Native::detect(), content)));
        let mut run: Run<'_> = kernels.next_run(*text, RowShape::of_table(content, dialect))?;
        run.truncate(taker.take_run(&run, self.rows.lines() + 1));
        self.rows.skip(run.lines());
        text.advance(run.text().len());
        Some(run.len())
    }

    /// Passes on any rows that the text reader still holds. Returns the number of the last line.
    fn finish(mut self, taker: &mut dyn RowTaker) -> Result<u64, Error> {
        self.rows.finish(&mut |event: Event<'_>| pass_on(event, taker, self.on_note))?;
        Ok(self.rows.lines().max(1))
    }
}

/// Sends a row to the taker, and a note to the user.
fn pass_on(
    event: Event<'_>,
    taker: &mut dyn RowTaker,
    on_note: NoteHandler<'_>,
) -> Result<(), InputError> {
    match event {
        Event::Row(row) => taker.take_row(row).map_err(|fault| fault.on_line(row.number))?,
        Event::Note(note) => on_note(note.into()),
        _ => {}
    }
    Ok(())
}
