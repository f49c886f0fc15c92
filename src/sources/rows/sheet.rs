//! The wanted cells of a file, held in memory as the elements of an array are.
//!
//! The cells stay text, since only `entries` knows whether a column has numbers, labels or texts.
//! They lie end to end in one buffer:
//!
//! ```text
//! 22,ssh       bytes  22ssh80http
//! 80,http      ends   2, 5, 7, 11
//! ```
//!
//! Where no column is chosen, every cell is an entry, and line breaks mean nothing: `1 2 3` above
//! `4 5` is a list of five.

use std::io::Read;

use dabiao_codegen::MAX_ENTRIES;

use super::ambiguities::Ambiguities;
use super::{RowTaker, note_on_columns, request};
use crate::options::{Message, OptionWord, message};
use crate::sources::entries::{ElementMember, Elements, SourceCell};
use crate::sources::{Error, NoteHandler, Place, Spec};
use crate::text::{Cause, Fault, Headings, Hints, ReadRequest, Row, Separator, fault};

/// The limit on all the cells, with one byte counted for each besides its text. It keeps offsets
/// within a `u32`.
const MAX_BYTES: usize = 1 << 30;

/// The wanted cells of all the rows. Each entry has one for each chosen column, or else just one.
#[derive(Default)]
pub(in crate::sources) struct Sheet {
    bytes: Vec<u8>,
    /// Where each cell ends among the bytes.
    ends: Vec<u32>,
    /// For each row, the position of its first cell, and its line.
    lines: Vec<(u32, u64)>,
    /// The column in the file of each member, from 0. Empty if every cell is wanted.
    columns: Vec<usize>,
    members: Vec<ElementMember>,
    /// The number of entries, as a shape.
    rows: [usize; 1],
    /// The separator of the first row, if that has several cells.
    pub separator: Option<Separator>,
}

/// Fills a [`Sheet`] row by row.
struct SheetReader<'a> {
    sheet: Sheet,
    spec: &'a Spec,
    request: &'a ReadRequest<'a>,
    ambiguities: Ambiguities,
    on_note: NoteHandler<'a>,
    /// Blank lines that are empty cells if a row follows: the first of them, and how many.
    blanks: Option<(u64, usize)>,
}

impl Sheet {
    /// Reads a whole file. `headings` are those of the queries, in a join.
    pub fn read(
        input: impl Read,
        spec: &Spec,
        headings: Headings,
        on_note: NoteHandler<'_>,
    ) -> Result<Self, Error> {
        let request: &ReadRequest<'_> = &request(spec, headings)?;
        let (sheet, ambiguities) = Default::default();
        let mut reader = SheetReader { sheet, spec, request, ambiguities, on_note, blanks: None };
        let last_line: u64 = super::read(input, request, &mut reader, on_note)?;
        reader.finish().map_err(|fault| fault.on_line(last_line))?;
        if !spec.is_bordered_grid() {
            let notes = reader.ambiguities.settle(&reader.sheet, request, spec)?;
            notes.into_iter().for_each(|note| on_note(note.into()));
        }
        Ok(Self { rows: [reader.sheet.count()], ..reader.sheet })
    }

    /// The number of cells in an entry.
    pub fn width(&self) -> usize {
        self.columns.len().max(1)
    }

    /// The number of entries.
    pub fn count(&self) -> usize {
        self.ends.len() / self.width()
    }

    /// The cell at this position in row-major order.
    pub fn text(&self, at: usize) -> &[u8] {
        let start: u32 = at.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bytes[start as usize..self.ends[at] as usize]
    }

    /// The first cell and the line of the row that has this cell.
    fn row_of(&self, at: usize) -> (u32, u64) {
        self.lines[self.lines.partition_point(|&(first, _)| first as usize <= at) - 1]
    }
}

impl RowTaker for SheetReader<'_> {
    fn take_row(&mut self, row: &Row<'_>) -> Result<(), Fault> {
        if self.sheet.members.is_empty() {
            self.name_columns(row);
        }
        let key_columns: usize = self.request.vocabulary.key_columns;
        if row.width == 0 && key_columns > 0 && !row.line.text.contains(&b'"') {
            return Ok(());
        }
        if row.count() == 1 && row.line.text.trim_ascii().is_empty() {
            self.blanks.get_or_insert((row.number, 0)).1 += 1;
            return Ok(());
        }
        self.push_blanks(usize::MAX)?;
        if !self.spec.is_bordered_grid() {
            self.ambiguities.observe(row, self.request, self.spec)?;
        }
        self.sheet.lines.push((self.sheet.ends.len() as u32, row.number));
        let fields: usize = match &row.dialect.columns {
            Some(columns) => columns.wanted.len(),
            None if self.spec.takes_empty() => row.count(),
            None => row.width.max(1),
        };
        // A spreadsheet may leave out the empty cells at a row's end.
        let may_stop_short: bool = !self.spec.has_texts() && self.spec.takes_empty();
        (0..fields).try_for_each(|field| match super::wanted_cell(row, field, key_columns) {
            Err(_) if may_stop_short && field >= key_columns => self.push(b""),
            cell => self.push(&cell?),
        })
    }
}

impl SheetReader<'_> {
    /// Takes the wanted columns, their headings and the separator from the first row.
    fn name_columns(&mut self, row: &Row<'_>) {
        let (sheet, headings) = (&mut self.sheet, row.dialect.headings());
        sheet.columns =
            row.dialect.columns.as_ref().map_or(Vec::new(), |columns| columns.wanted.clone());
        let member = |field: usize| {
            ElementMember::named(headings.get(row.column_of(field)).cloned().unwrap_or_default())
        };
        sheet.members = (0..sheet.width()).map(member).collect();
        sheet.separator = (row.count() > 1).then_some(row.line.separator);
        note_on_columns(row, self.request).into_iter().for_each(|note| (self.on_note)(note.into()));
    }

    /// The count that `--shape` gives, or else the limit for any table.
    fn max_entries(&self) -> usize {
        self.spec.shape.as_ref().map_or(MAX_ENTRIES, |shape| shape.0.iter().product())
    }

    fn push(&mut self, cell: &[u8]) -> Result<(), Fault> {
        if self.sheet.count() == self.max_entries() {
            return Err(fault!(
                Cause::Count,
                "there are more values than {}",
                self.describe_limit()
            ));
        }
        if self.sheet.bytes.len() + self.sheet.ends.len() + cell.len() > MAX_BYTES {
            return Err(fault!(
                Cause::Count,
                "the cells up to here pass the limit of 1 GiB; split the table"
            ));
        }
        self.sheet.bytes.extend_from_slice(cell);
        self.sheet.ends.push(self.sheet.bytes.len() as u32);
        Ok(())
    }

    /// Turns up to `most` of the pending blank lines into entries of empty cells.
    fn push_blanks(&mut self, most: usize) -> Result<(), Fault> {
        let Some((line, count)) = self.blanks.take() else { return Ok(()) };
        self.sheet.lines.push((self.sheet.ends.len() as u32, line));
        (0..count.min(most) * self.sheet.width()).try_for_each(|_| self.push(b""))
    }

    /// Checks the count. Only a shape can show that blank lines at the end are cells.
    fn finish(&mut self) -> Result<(), Fault> {
        if self.spec.shape.is_some() {
            self.push_blanks(self.max_entries() - self.sheet.count())?;
        }
        if let Some((line, _)) = self.blanks {
            (self.on_note)(Place::Line(line).say(message!(
                "skipped the blank lines at the end; if they are cells, give {}",
                Spec::SHAPE
            )));
        }
        match self.sheet.count() {
            0 => Err(fault!(Cause::Count, "there are no values up to here; give at least one")),
            count if self.spec.shape.is_some() && count < self.max_entries() => Err(fault!(
                Cause::Count,
                "the file ends after {count} values, short of {}",
                self.describe_limit()
            )),
            _ => Ok(()),
        }
    }

    /// Words for `max_entries`, with advice, to end a message.
    fn describe_limit(&self) -> Message {
        let Some(shape) = &self.spec.shape else {
            return message!("the limit of {MAX_ENTRIES} (2^24); split the table");
        };
        let (most, shape) = (self.max_entries(), Spec::SHAPE.of(shape.word()));
        message!(
            "the {most} of {}; check the shape, or say what the first row is with {} or {}",
            shape,
            Hints::HEADER,
            Hints::HEADER.negated()
        )
    }
}

impl Elements for Sheet {
    fn shape(&self) -> &[usize] {
        &self.rows
    }

    fn members(&self) -> &[ElementMember] {
        &self.members
    }

    fn cell(&self, at: usize) -> SourceCell<'_> {
        SourceCell::Text(self.text(at))
    }

    fn place(&self, at: usize) -> Place {
        Place::Line(self.row_of(at).1)
    }

    fn column_of(&self, at: usize) -> Option<usize> {
        Some(
            self.columns
                .get(at % self.width())
                .copied()
                .unwrap_or_else(|| at - self.row_of(at).0 as usize),
        )
    }

    fn are_chosen(&self) -> bool {
        !self.columns.is_empty()
    }

    fn expects_decimal_commas(&self) -> bool {
        self.separator == Some(Separator::SEMICOLON)
    }
}
