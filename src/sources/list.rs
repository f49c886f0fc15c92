//! A file that lists a table's values: all the cells in it, or some columns of them.

use std::io::Read;

use dabiao_codegen::MAX_ENTRIES;

use super::directives::Directives;
use super::doubts::Doubts;
use super::gatherer::Gatherer;
use super::placed_cell::PlacedCell;
use super::survey::Surveyed;
use super::{SourceOptions, file};
use crate::text::{Cause, Fault, InputError, Note, Request, Row};

/// With `is_only_column`, the one chosen column must have none beside it. The error says where and
/// why.
pub(super) fn read<'a, Cells: Gatherer<'a>>(
    mut input: Surveyed<impl Read>,
    options: SourceOptions<'a>,
    is_only_column: bool,
    mut on_note: impl FnMut(&Note),
) -> Result<Cells::Gathered, String> {
    let shape: Option<&[usize]> = options.shape;
    let is_header_open: bool =
        options.has_header.is_none() && options.request(false)?.names().next().is_none();
    let options: SourceOptions<'a> = match options.vocabulary.has_labels && is_header_open {
        true => input.with_header_of_labels(options, shape.is_some(), &mut on_note)?,
        false => input.with_truths(options),
    };
    let fields: usize = options.columns.len().max(1);
    let mut list = List::new(Cells::new(&mut input, options, fields, &mut on_note)?, options);

    // A line that is wrongly skipped or split shifts every index after it. A count catches that.
    let request: Request<'_> = options.request(shape.is_none())?;
    let (mut doubts, mut directives) = (Doubts::new(&request), Directives::default());
    let mut on_row = |row: &Row<'_>| {
        directives.observe(row);
        if is_only_column {
            file::check_width(row, 1)?;
        }
        list.push_row(row).map(|()| doubts.observe(row, list.entries.last_rounded()))
    };
    let last_line: u64 = file::read_rows(input.rewound(), &request, &mut on_row, &mut on_note)?;

    let say = |error: InputError| error.to_string();
    let on_blanks: Option<Note> = list.finish().map_err(|fault| say(fault.on_line(last_line)))?;
    let count: usize = list.entries.rows();
    let notes: Vec<Note> = doubts.settle(&request, count).map_err(say)?;
    let on_first_row: Option<Note> = directives.settle(&request).map_err(say)?;
    let on_marks: Option<Note> = list.entries.settle().map_err(say)?;
    notes.iter().chain(&on_first_row).chain(&on_marks).chain(&on_blanks).for_each(on_note);
    list.entries.finish(Some(shape.unwrap_or(&[count])))
}

pub(crate) fn shape_text(sizes: &[usize]) -> String {
    sizes.iter().map(usize::to_string).collect::<Vec<String>>().join(",")
}

struct List<'a, Cells> {
    entries: Cells,
    options: SourceOptions<'a>,
    most: usize,
    /// Blank lines that are empty cells if a row follows: the first of them, and how many.
    blanks: Option<(u64, usize)>,
}

impl<'a, Cells: Gatherer<'a>> List<'a, Cells> {
    fn new(entries: Cells, options: SourceOptions<'a>) -> Self {
        let most = options.shape.map_or(MAX_ENTRIES, |sizes| sizes.iter().product());
        Self { entries, options, most, blanks: None }
    }

    fn push_row(&mut self, row: &Row<'_>) -> Result<(), Fault> {
        if row.cells.text.trim_ascii().is_empty() && row.picked.cells <= 1 {
            self.blanks.get_or_insert((row.line, 0)).1 += 1;
            return Ok(());
        }
        self.push_blanks(usize::MAX)?;
        if let Some(header) = row.header.filter(|_| self.entries.rows() == 0) {
            self.entries.name(header, 0);
        }
        for (at, cell) in file::wanted_cells(row, self.options).enumerate() {
            self.push(if row.header.is_some() { at } else { 0 }, cell)?;
        }
        Ok(())
    }

    fn push_blanks(&mut self, most: usize) -> Result<(), Fault> {
        let Some((line, count)) = self.blanks.take() else { return Ok(()) };
        let cell = PlacedCell::blank(line);
        let fields: usize = self.options.columns.len().max(1);
        (0..count.min(most) * fields).try_for_each(|at| self.push(at % fields, cell))
    }

    fn push(&mut self, field: usize, cell: PlacedCell<'_>) -> Result<(), Fault> {
        self.entries.push(field, cell)?;
        if self.entries.rows() > self.most {
            let message = format!("there are more values than {}", self.capacity());
            return Err(Fault::new(Cause::Count, message));
        }
        Ok(())
    }

    /// Checks the count. Only a shape can show that blank lines at the end are cells.
    fn finish(&mut self) -> Result<Option<Note>, Fault> {
        if self.options.shape.is_some() {
            self.push_blanks(self.most - self.entries.rows())?;
        }
        let message = match self.entries.rows() {
            0 => "there are no values up to here; give at least one".to_owned(),
            count if self.options.shape.is_some() && count < self.most => {
                format!("the file ends after {count} values, short of {}", self.capacity())
            }
            _ => {
                let message = "skipped the blank lines at the end; if they are cells, give --shape";
                return Ok(self.blanks.map(|(line, _)| Note::new(line, message)));
            }
        };
        Err(Fault::new(Cause::Count, message))
    }

    fn capacity(&self) -> String {
        match self.options.shape {
            Some(sizes) => format!(
                "the {} of --shape {}; check the shape, or say what the first row is with --header \
                 or --no-header",
                self.most,
                shape_text(sizes)
            ),
            None => format!("the limit of {MAX_ENTRIES} (2^24); split the table"),
        }
    }
}
