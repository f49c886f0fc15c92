//! The rows of a table's file, from the one text reader.

use std::io::Read;

use super::SourceOptions;
use super::placed_cell::PlacedCell;
use crate::text::kernel::{Content, Kernels, RowShape, Run};
use crate::text::{
    Block, Blocks, Cause, Column, Cursor, Event, Fault, InputError, Note, OptionNames, Quoted,
    Request, Row, Rows, Wanted,
};
use crate::vector::{InstructionSet, Native};

/// A whole table may be on one line.
const LONGEST_LINE: usize = 256 << 20;

const READ_SIZE: usize = 1 << 16;

/// The doubts about a file rest on its first rows, so no kernel takes any of these.
const LINES_READ_SINGLY: u64 = 256;

const OPTION_NAMES: OptionNames = OptionNames {
    column: "--column",
    key_column: "--key-column",
    radix: "--radix",
    shape: "--shape",
};

impl<'a> SourceOptions<'a> {
    pub(super) fn request(self, refuses_doubts: bool) -> Result<Request<'a>, String> {
        let columns = self.columns.iter().map(|column| Column::parse(column));
        let request = Request {
            wanted: if self.columns.is_empty() { Wanted::EveryCell } else { Wanted::Chosen },
            columns: columns.collect::<Result<Vec<Column<'a>>, String>>()?,
            has_header: self.has_header,
            has_comments: self.has_comments,
            notation: self.notation,
            vocabulary: self.vocabulary,
            may_have_count: false,
            takes_missing: false,
            refuses_doubts,
            longest_line: LONGEST_LINE,
            options: OPTION_NAMES,
        };
        request.checked()
    }
}

/// The chosen columns in their order, or else every cell.
pub(super) fn wanted_cells<'a>(
    row: &'a Row<'a>,
    options: SourceOptions<'_>,
) -> impl Iterator<Item = PlacedCell<'a>> + use<'a> {
    let chosen: &[usize] = row.header.map_or(&[], |header| &header.columns);
    let picked = chosen.iter().map(|&column| (column, row.cells.cells().nth(column)));
    let count: usize = match row.header {
        Some(_) => 0,
        None if options.vocabulary.takes_empty() => row.picked.cells,
        None => row.picked.width,
    };
    let all = row.cells.cells().take(count).map(Some).enumerate();
    picked.chain(all).map(|(column, cell)| PlacedCell::of(row, column, cell))
}

/// A further cell may be the rest of a number or of a label.
pub(super) fn check_width(row: &Row<'_>, width: usize) -> Result<(), Fault> {
    if row.picked.width <= width {
        return Ok(());
    }
    let message: String = format!(
        "{} has more cells than the {width} above; quote a cell that holds a separator, or choose \
         with --column",
        Quoted(row.cells.text)
    );
    Err(Fault::new(Cause::Fields, message))
}

/// Whoever is handed a file's rows.
pub(super) trait RowTaker {
    fn take_row(&mut self, row: &Row<'_>) -> Result<(), Fault>;

    /// What a kernel is to look for, if this takes runs.
    fn content(&self) -> Option<Content> {
        None
    }

    /// Returns how many rows it has taken. The first is on this line.
    fn take_run(&mut self, _run: &Run<'_>, _line: u64) -> usize {
        0
    }
}

impl<Closure: FnMut(&Row<'_>) -> Result<(), Fault>> RowTaker for Closure {
    fn take_row(&mut self, row: &Row<'_>) -> Result<(), Fault> {
        self(row)
    }
}

/// Returns the number of the last line. The error says where and why.
pub(super) fn read_rows(
    input: impl Read,
    request: &Request<'_>,
    taker: &mut impl RowTaker,
    on_note: &mut impl FnMut(&Note),
) -> Result<u64, String> {
    let (mut blocks, mut block) = (Blocks::new(input, LONGEST_LINE), Block::new(READ_SIZE));
    let kernels = taker.content().map(|content| (Kernels::new(Native::detect(), content), content));
    let mut reader = Reader { rows: Rows::new(request), kernels, taker, on_note };
    while blocks.next(&mut block).map_err(|error| format!("cannot read it: {error}"))? {
        reader.read(&block).map_err(|error| error.to_string())?;
    }
    reader.finish().map_err(|error| error.to_string())
}

struct Reader<'a, Taker, OnNote> {
    rows: Rows<'a>,
    kernels: Option<(Box<Kernels>, Content)>,
    taker: &'a mut Taker,
    on_note: &'a mut OnNote,
}

impl<Taker: RowTaker, OnNote: FnMut(&Note)> Reader<'_, Taker, OnNote> {
    fn read(&mut self, block: &Block) -> Result<(), InputError> {
        if block.follows_cut_crlf {
            self.rows.read_line_feed(&mut |_: Event<'_>| Ok(()))?;
        }
        self.kernels.iter_mut().for_each(|(kernels, _)| kernels.forget());
        let mut text: Cursor<'_> = block.cursor();
        loop {
            while self.read_run(&mut text).is_some_and(|taken| taken > 0) {}
            let Some(line) = text.next_line() else { return Ok(()) };
            let Self { rows, kernels, taker, on_note } = self;
            rows.read(line, &mut |event: Event<'_>| {
                if let (Event::Header { .. }, Some((kernels, _))) = (&event, &mut *kernels) {
                    kernels.forget();
                }
                pass_on(event, *taker, on_note)
            })?;
        }
    }

    /// How many rows a kernel has taken, if one may be tried.
    fn read_run(&mut self, text: &mut Cursor<'_>) -> Option<usize> {
        let (kernels, content) = self.kernels.as_mut()?;
        let is_ready: bool = self.rows.is_between_rows() && self.rows.lines() >= LINES_READ_SINGLY;
        // A kernel would not see a value in a column that a first row leaves empty.
        let header = self
            .rows
            .header()
            .filter(|header| is_ready && (header.is_written() || header.width == header.cells))?;
        let shape = RowShape {
            content: *content,
            header: Some(header),
            first_line: None,
            may_change_separator: false,
            has_decimal_commas: false,
        };
        let mut run: Run<'_> = kernels.next_run(*text, shape)?;
        run.truncate(self.taker.take_run(&run, self.rows.lines() + 1));
        self.rows.skip(run.lines());
        text.advance(run.text().len());
        Some(run.len())
    }

    fn finish(self) -> Result<u64, InputError> {
        let Self { mut rows, taker, on_note, .. } = self;
        rows.finish(&mut |event: Event<'_>| pass_on(event, taker, on_note))?;
        Ok(rows.lines().max(1))
    }
}

fn pass_on(
    event: Event<'_>,
    taker: &mut impl RowTaker,
    on_note: &mut impl FnMut(&Note),
) -> Result<(), InputError> {
    match event {
        Event::Row(row) => taker.take_row(row).map_err(|fault| fault.on_line(row.line))?,
        Event::Note(note) => on_note(&note),
        _ => {}
    }
    Ok(())
}
