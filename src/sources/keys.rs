//! A file whose rows are a key, or a range of keys, and its values.

use std::io::Read;

use dabiao_codegen::MAX_ENTRIES;

use super::doubts::Doubts;
use super::file::{self, RowTaker, check_width};
use super::gatherer::Gatherer;
use super::placed_cell::PlacedCell;
use super::survey::Surveyed;
use super::{SourceOptions, key_range};
use crate::text::kernel::{Content, Run};
use crate::text::{Cause, Column, Fault, InputError, Line, Note, Quoted, Request, Row, Separator};

/// The columns of the keys, and then those of the values.
pub(super) fn columns(
    input: &mut Surveyed<impl Read>,
    options: SourceOptions<'_>,
    on_note: &mut impl FnMut(&Note),
) -> Vec<String> {
    // Whether a row of text is a header is settled once its columns are known.
    let is_open: bool = options.vocabulary.has_text_keys && is_header_open(options);
    let options =
        SourceOptions { has_header: options.has_header.or(is_open.then_some(false)), ..options };
    let of_keys = [options.key_column.unwrap_or("1")].into_iter().chain(options.end_column);
    let of_keys: Vec<String> = of_keys.map(str::to_owned).collect();
    let others: Vec<String> = match options.columns {
        [] => other_columns(input, SourceOptions { columns: &of_keys, ..options }, on_note),
        chosen => chosen.to_vec(),
    };
    [of_keys, others].concat()
}

/// The error says where and why.
pub(super) fn read<'a, Cells: Gatherer<'a>>(
    mut input: Surveyed<impl Read>,
    options: SourceOptions<'a>,
    columns: &'a [String],
    mut on_note: impl FnMut(&Note),
) -> Result<Cells::Gathered, String> {
    let are_chosen: bool = !options.columns.is_empty();
    let is_open: bool = options.vocabulary.has_text_keys && is_header_open(options);
    let mut options: SourceOptions<'a> = input.with_truths(SourceOptions { columns, ..options });
    options.vocabulary.has_whole_lines =
        options.vocabulary.has_text_keys && columns == ["1"] && !are_chosen;
    if is_open {
        // No key comes twice, so only the values can show that a heading is one of them.
        let values: &[String] = if columns.len() > 1 { &columns[1..] } else { columns };
        let of_values = SourceOptions { columns: values, ..options };
        let are_numbers: bool = columns.len() > 1
            && !(Cells::KEEPS_TEXT || options.has_labels || options.vocabulary.has_texts);
        options.has_header = match are_numbers {
            true => Some(input.has_header_above_numbers(of_values, &mut on_note)),
            false => input.with_header_of_labels(of_values, true, &mut on_note)?.has_header,
        };
    }
    if options.vocabulary.has_texts && columns.len() == options.key_columns() {
        return Err("the keys have no values, so there is nothing for --type text".to_owned());
    }
    // Each row has its own key, so a line that is wrongly skipped moves no other.
    let request: Request<'a> = options.request(false)?;
    let fields: usize = (columns.len() - options.key_columns()).max(1);
    let mut keys = Keys {
        entries: Cells::new(&mut input, options, fields, &mut on_note)?,
        options,
        are_chosen,
        doubts: Doubts::new(&request),
        first_row: None,
        first_unassigned: None,
    };
    let last_line: u64 = file::read_rows(input.rewound(), &request, &mut keys, &mut on_note)
        .map_err(|message| with_advice_on_words(message, options))?;

    let say = |error: InputError| error.to_string();
    if keys.entries.rows() == 0 {
        let message: &str = match keys.first_unassigned {
            Some(_) => "the values are empty in every row up to here; choose others with --column",
            None => "there are no keys up to here; give at least one",
        };
        return Err(say(Fault::new(Cause::Count, message).on_line(last_line)));
    }
    keys.check_header(&request).map_err(say)?;
    let mut notes: Vec<Note> = keys.doubts.settle(&request, keys.entries.rows()).map_err(say)?;
    let unassigned: &str = "this key has no value, so it and any others like it are left out";
    notes.extend(keys.first_unassigned.map(|line| Note::new(line, unassigned)));
    notes.iter().chain(&keys.entries.settle().map_err(say)?).for_each(on_note);
    keys.entries.finish(None)
}

/// A key that is a word fails as a number, or makes its row pass for a title.
fn with_advice_on_words(message: String, options: SourceOptions<'_>) -> String {
    let is_about_words: bool = (message.contains("the key is") && message.contains("not a number"))
        || message.contains("only titles");
    match is_about_words && !options.vocabulary.has_text_keys {
        true => message + "; for keys that are words, give --key-type text",
        false => message,
    }
}

fn is_header_open(options: SourceOptions<'_>) -> bool {
    let mut chosen =
        options.key_column.into_iter().chain(options.columns.iter().map(String::as_str));
    options.has_header.is_none()
        && !chosen.any(|column| Column::parse(column).is_ok_and(|one| one.name().is_some()))
}

/// The numbers of all columns but those of the keys, which are the ones that `options` has.
fn other_columns(
    input: &mut Surveyed<impl Read>,
    options: SourceOptions<'_>,
    on_note: &mut impl FnMut(&Note),
) -> Vec<String> {
    // A title can pass for the header of a lone first column, and so hide every row.
    let mut others: Vec<String> =
        Vec::from_iter((options.columns == ["1"]).then(|| "2".to_owned()));
    input.rows(options, |row| {
        let Some(header) = row.header else { return false };
        let takes_empty: bool = options.vocabulary.is_dont_care(b"");
        let width: usize = match takes_empty {
            true => header.cells.max(row.picked.cells),
            false => header.width.max(row.picked.width),
        };
        let columns = (0..width).filter(|column| !header.columns.contains(column));
        others = columns.map(|column| (column + 1).to_string()).collect();
        if others.is_empty() {
            on_note(&Note::new(row.line, "the keys have no values, so each gives true"));
        } else if others.len() > 1 {
            let message: String = format!(
                "took column {} for the key, and the {} others for a record; --key-column and \
                 --column choose",
                header.columns[0] + 1,
                others.len()
            );
            on_note(&Note::new(row.line, message));
        }
        false
    });
    others
}

struct Keys<'a, Cells> {
    entries: Cells,
    options: SourceOptions<'a>,
    /// Whether the user has chosen the columns of the values.
    are_chosen: bool,
    doubts: Doubts<'a>,
    /// The line of the first entry, and the headings above its values.
    first_row: Option<(u64, Vec<String>)>,
    /// The line of the first row that has no values.
    first_unassigned: Option<u64>,
}

impl<'a, Cells: Gatherer<'a>> RowTaker for Keys<'a, Cells> {
    fn take_row(&mut self, row: &Row<'_>) -> Result<(), Fault> {
        // An empty row reaches here where an empty cell is a value, but it has no key.
        let is_empty_key: bool =
            self.options.vocabulary.has_text_keys && row.cells.text.starts_with(b"\"");
        if row.cells.is_blank() && !is_empty_key {
            return Ok(());
        }
        if self.are_chosen || self.options.vocabulary.has_labels {
            self.doubts.observe(row, 0);
        }
        if !self.are_chosen {
            check_width(row, self.options.columns.len())?;
        }
        if self.options.vocabulary.has_whole_lines && self.options.has_header != Some(true) {
            check_is_one_key(row)?;
        }
        if self.entries.rows() == MAX_ENTRIES {
            let message = format!("there are more rows than the limit of {MAX_ENTRIES} (2^24)");
            return Err(Fault::new(Cause::Count, message));
        }
        if self.entries.rows() == 0 {
            self.name_columns(row);
        }
        self.push_row(row)
    }

    fn content(&self) -> Option<Content> {
        let count: usize =
            self.options.key_columns() - usize::from(self.options.vocabulary.has_text_keys);
        let content = Content::Keys { count, texts: self.options.columns.len() - count };
        (Cells::KEEPS_TEXT && self.options.vocabulary.radix.is_none()).then_some(content)
    }

    fn take_run(&mut self, run: &Run<'_>, line: u64) -> usize {
        self.entries.push_run(run, line)
    }
}

impl<'a, Cells: Gatherer<'a>> Keys<'a, Cells> {
    fn name_columns(&mut self, row: &Row<'_>) {
        let Some(header) = row.header else { return };
        let key_columns: usize = self.options.key_columns();
        self.entries.name(header, key_columns);
        let headings = header.columns[key_columns..].iter().filter_map(|&at| header.heading(at));
        self.first_row = Some((row.line, headings.collect()));
    }

    fn push_row(&mut self, row: &Row<'_>) -> Result<(), Fault> {
        let options: SourceOptions<'_> = self.options;
        let mut cells = file::wanted_cells(row, options);
        let Some(key) = cells.next() else { return Ok(()) };
        let end: Option<&[u8]> = options.end_column.and_then(|_| cells.next()).map(|end| end.text);
        let is_set: bool = options.columns.len() == options.key_columns();
        if !is_set && !Cells::KEEPS_TEXT && has_no_values(row, options) {
            self.first_unassigned.get_or_insert(row.line);
            if options.vocabulary.has_text_keys {
                return Ok(());
            }
            return key_range::parse(key.text, end, &options.vocabulary).map(drop);
        }
        self.entries.push_keys(key, end)?;
        let cells = cells.chain(is_set.then(|| key.with_text(b"true")));
        cells.enumerate().try_for_each(|(field, cell)| self.entries.push(field, cell))
    }

    /// A first row whose key is no number passes for a header, unless its label is seen again.
    fn check_header(&self, request: &Request<'_>) -> Result<(), InputError> {
        let is_guessed: bool = request.has_header.is_none() && request.names().next().is_none();
        let Some((line, headings)) = self.first_row.as_ref().filter(|_| is_guessed) else {
            return Ok(());
        };
        let Some(label) = headings.iter().find(|heading| self.entries.has_label(heading)) else {
            return Ok(());
        };
        let message: String = format!(
            "the row above this has the label {}, so it may be one with a mistyped key; if it is \
             the header, give --header",
            Quoted(label.as_bytes())
        );
        Err(Fault::new(Cause::Header, message).on_line(*line))
    }
}

/// A title above rows of several cells makes them all look like a set of keys.
fn check_is_one_key(row: &Row<'_>) -> Result<(), Fault> {
    let is_parted = |&separator: &Separator| Line::split(row.cells.text, separator).width() > 1;
    if ![Separator::Comma, Separator::Semicolon].iter().any(is_parted) {
        return Ok(());
    }
    let message: String = format!(
        "{} has several cells, but the first row has one; put `# ` before a title, or quotes around a key",
        Quoted(row.cells.text)
    );
    Err(Fault::new(Cause::Fields, message))
}

/// A code page lists its unassigned codes in this way. A row that stops short may be cut off.
fn has_no_values(row: &Row<'_>, options: SourceOptions<'_>) -> bool {
    let is_empty = |cell: PlacedCell<'_>| cell.text.is_empty() && !cell.is_cut_off;
    !options.vocabulary.takes_empty()
        && file::wanted_cells(row, options).skip(options.key_columns()).all(is_empty)
}
