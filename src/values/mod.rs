//! The values of a user's table: all the numbers in a file, or one column of them.

mod doubts;

use std::io::Read;

use dabiao_codegen::MAX_ENTRIES;

use self::doubts::Doubts;
use crate::text::lines::Lines;
use crate::text::{
    Cause, Column, Event, Fault, InputError, Note, Quoted, Request, Row, Rows, Wanted, number,
};

/// A whole table may be on one line.
const LONGEST_LINE: usize = 256 << 20;

/// What the user has said about the file.
#[derive(Clone, Copy)]
pub(crate) struct Options<'a> {
    pub column: Option<&'a str>,
    pub shape: Option<&'a [usize]>,
    pub has_header: Option<bool>,
    pub has_comments: Option<bool>,
}

/// The error says where and why.
pub(crate) fn read(
    input: impl Read,
    options: Options<'_>,
    mut on_note: impl FnMut(&Note),
) -> Result<Vec<i128>, String> {
    let column: Option<Column<'_>> = options.column.map(Column::parse).transpose()?;
    let request = Request {
        wanted: if column.is_some() { Wanted::Chosen } else { Wanted::EveryCell },
        columns: column.into_iter().collect(),
        has_header: options.has_header,
        has_comments: options.has_comments,
        may_have_count: false,
        takes_missing: false,
        // A line that is wrongly skipped or split shifts every index after it. A count catches that.
        refuses_doubts: options.shape.is_none(),
        longest_line: LONGEST_LINE,
    };
    let request = request.checked()?;
    let (mut values, mut doubts) = (Values::new(options.shape), Doubts::new(options.has_header));
    let mut listener = |event: Event<'_>| {
        match event {
            Event::Row(row) => {
                values.push_row(row).map_err(|fault| fault.on_line(row.line))?;
                doubts.observe(row, &values.all);
            }
            Event::Title(title) => on_note(&Note::from(&title)),
            Event::Note(note) => on_note(&note),
            _ => {}
        }
        Ok(())
    };
    let (mut lines, mut rows) = (Lines::new(input, LONGEST_LINE), Rows::new(&request));
    let say = |error: InputError| error.to_string();
    while let Some(line) = lines.next().map_err(|error| format!("cannot read it: {error}"))? {
        rows.read(line, &mut listener).map_err(say)?;
    }
    rows.finish(&mut listener).map_err(say)?;
    values.check_count().map_err(|fault| say(fault.on_line(rows.lines().max(1))))?;
    doubts.settle(&request, values.all.len()).map_err(say)?.iter().for_each(on_note);
    Ok(values.all)
}

pub(crate) fn shape_text(sizes: &[usize]) -> String {
    sizes.iter().map(usize::to_string).collect::<Vec<String>>().join(",")
}

struct Values<'a> {
    all: Vec<i128>,
    extremes: (i128, i128),
    shape: Option<&'a [usize]>,
    most: usize,
}

impl<'a> Values<'a> {
    fn new(shape: Option<&'a [usize]>) -> Self {
        let most = shape.map_or(MAX_ENTRIES, |sizes| sizes.iter().product());
        Self { all: Vec::new(), extremes: (0, 0), shape, most }
    }

    fn push_row(&mut self, row: &Row<'_>) -> Result<(), Fault> {
        match row.header {
            Some(header) => self.push(row.picked.wanted[0].unwrap_or_default(), header.columns[0]),
            None => {
                let mut cells = row.cells.texts().take(row.picked.width).enumerate();
                cells.try_for_each(|(column, cell)| self.push(cell, column))
            }
        }
    }

    fn push(&mut self, cell: &[u8], column: usize) -> Result<(), Fault> {
        let what = || format!("the value in column {}", column + 1);
        let refuse = |reason: &str| {
            let message =
                format!("{} is {}, {reason}; scale the values down", what(), Quoted(cell));
            Fault::new(Cause::Range, message)
        };
        let value = number::integer(cell).map_err(|flaw| flaw.fault(&what(), cell))?;
        let value = value.ok_or_else(|| refuse("which does not fit in 64 bits"))?;
        self.extremes = (self.extremes.0.min(value), self.extremes.1.max(value));
        if self.extremes.0 < 0 && self.extremes.1 > i64::MAX.into() {
            return Err(refuse(
                "but no 64-bit type holds both negative values and ones above 2^63 - 1",
            ));
        }
        if self.all.len() == self.most {
            let message = format!("there are more values than {}", self.capacity());
            return Err(Fault::new(Cause::Count, message));
        }
        self.all.push(value);
        Ok(())
    }

    fn check_count(&self) -> Result<(), Fault> {
        let message = match self.all.len() {
            0 => "there are no values up to here; give at least one".to_owned(),
            count if self.shape.is_some() && count < self.most => {
                format!("the file ends after {count} values, short of {}", self.capacity())
            }
            _ => return Ok(()),
        };
        Err(Fault::new(Cause::Count, message))
    }

    fn capacity(&self) -> String {
        match self.shape {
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
