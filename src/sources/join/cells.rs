//! Gathers a file's cells just as they are written.

use std::io::Read;
use std::ops::RangeInclusive;

use super::{Gathered, heading_for};
use crate::batch::table::{BuildError, Builder};
use crate::sources::place::Place;
use crate::sources::{self, Gatherer, PlacedCell, SourceOptions, Surveyed, key_range};
use crate::text::kernel::Run;
use crate::text::{Cause, Fault, Header, Line, Note, Separator, Vocabulary};

pub(super) struct Cells<'a> {
    builder: Builder,
    vocabulary: Vocabulary<'a>,
    key_columns: usize,
    /// A set has none.
    value_columns: usize,
    default: Option<&'a str>,
    lines: EntryLines,
}

/// The line of each entry, as the entries that are not on the line after the one before.
#[derive(Default)]
struct EntryLines(Vec<(usize, u64)>);

impl EntryLines {
    fn record(&mut self, entry: usize, line: u64) {
        if self.0.last().is_none_or(|&(known, its_line)| its_line + (entry - known) as u64 != line)
        {
            self.0.push((entry, line));
        }
    }

    fn of(&self, entry: usize) -> u64 {
        let (known, line) = self.0[self.0.partition_point(|&(known, _)| known <= entry) - 1];
        line + (entry - known) as u64
    }
}

fn fault(error: BuildError) -> Fault {
    Fault::new(Cause::Range, error.to_string())
}

impl Cells<'_> {
    /// Returns how many rows have had their keys taken.
    fn push_run_keys(&mut self, run: &Run<'_>) -> usize {
        if self.vocabulary.has_text_keys {
            let keys = run.spans(0).iter().map(|&[start, end]| run.between(start, end));
            return keys.take_while(|key| self.builder.push_text_key(key).is_ok()).count();
        }
        let keys = run.keys(0).iter().zip(run.keys(self.key_columns - 1));
        keys.take_while(|&(&first, &last)| self.builder.push_keys(first, last).is_ok()).count()
    }
}

impl<'a> Gatherer<'a> for Cells<'a> {
    type Gathered = Gathered;

    const KEEPS_TEXT: bool = true;

    fn new(
        _: &mut Surveyed<impl Read>,
        options: SourceOptions<'a>,
        fields: usize,
        _: &mut impl FnMut(&Note),
    ) -> Result<Self, String> {
        let mut builder =
            Builder::new((0..fields).map(|field| heading_for(field, fields)).collect());
        builder.ignores_case = options.ignores_case;
        Ok(Self {
            builder,
            vocabulary: options.vocabulary,
            key_columns: options.key_columns(),
            value_columns: options.columns.len() - options.key_columns(),
            default: options.default,
            lines: EntryLines::default(),
        })
    }

    fn name(&mut self, header: &Header, key_columns: usize) {
        let (of_keys, of_values) = header.columns.split_at(key_columns);
        // The heading of a range's start would not suit a query.
        if let [column] = *of_keys {
            self.builder.key_heading = header.heading(column);
        }
        for (heading, &column) in self.builder.headings.iter_mut().zip(of_values) {
            *heading = header.heading(column).unwrap_or(heading_for(column, of_values.len()));
        }
        if header.cells > 1 && (header.separator != Separator::Blanks || of_values.len() > 1) {
            self.builder.separator = header.separator.byte();
        }
    }

    fn push_keys(&mut self, key: PlacedCell<'_>, end: Option<&[u8]>) -> Result<(), Fault> {
        self.lines.record(self.rows(), key.line);
        if self.vocabulary.has_text_keys {
            return self.builder.push_text_key(&key.text_key()?).map_err(fault);
        }
        let keys: RangeInclusive<i128> = key_range::parse(key.text, end, &self.vocabulary)?;
        self.builder.push_keys(*keys.start(), *keys.end()).map_err(fault)
    }

    fn push(&mut self, _: usize, cell: PlacedCell<'_>) -> Result<(), Fault> {
        cell.check_is_reached(|| cell.description())?;
        self.builder.push_cell(&cell.verbatim()).map_err(fault)
    }

    fn push_run(&mut self, run: &Run<'_>, line: u64) -> usize {
        if !self.builder.has_room_for(run.text().len() + run.len() * "true".len()) {
            return 0;
        }
        self.lines.record(self.rows(), line);
        let (taken, first) = (self.push_run_keys(run), usize::from(self.vocabulary.has_text_keys));
        let columns: Vec<&[[u16; 2]]> =
            (0..self.value_columns).map(|at| run.spans(first + at)).collect();
        for row in 0..taken {
            for &[start, end] in columns.iter().map(|spans| &spans[row]) {
                match run.between(start, end) {
                    quoted @ [b'"', ..] => Line::split(quoted, Separator::Comma)
                        .cells()
                        .for_each(|cell| self.builder.push_small_cell(&cell.verbatim())),
                    bare => self.builder.push_small_cell(bare),
                }
            }
            if columns.is_empty() {
                self.builder.push_small_cell(b"true");
            }
        }
        taken
    }

    fn rows(&self) -> usize {
        self.builder.entries()
    }

    fn has_label(&self, text: &str) -> bool {
        self.builder.has_cell(text.as_bytes())
    }

    fn finish(self, shape: Option<&[usize]>) -> Result<Gathered, String> {
        let Self { mut builder, default, lines, .. } = self;
        if let Some(text) = default {
            let cells: Vec<&str> = sources::default_cells(text, builder.headings.len())?;
            builder.push_cells(cells).map_err(|error| format!("--default: {error}"))?;
            builder.has_default = true;
        }
        let place_of = Box::new(move |entry: usize| Place::Line(lines.of(entry)));
        Ok(Gathered { builder, axes: shape.map(sources::axes), place_of })
    }
}
