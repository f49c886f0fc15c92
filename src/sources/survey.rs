//! A look ahead at a file, for what its first row alone cannot show: whether words are values.

use std::collections::HashSet;
use std::io::{self, Read};

use dabiao_codegen::MAX_ENTRIES;
use dabiao_codegen::builder::{MOST_FIELDS, MOST_LABELS};

use super::SourceOptions;
use super::file;
use super::labels::NO_LABELS;
use super::placed_cell::PlacedCell;
use crate::text::number::is_stand_in;
use crate::text::vocabulary::truth;
use crate::text::{Cause, Fault, Note, Quoted, Row, Separator, Vocabulary};

/// A file with no `true` or the like among its first so many values is one of numbers.
const VALUES_SURVEYED: usize = 256;

/// A stream that can be read again from its start, though it may be a pipe.
pub(crate) struct Surveyed<R> {
    seen: Vec<u8>,
    rest: R,
}

impl<R: Read> Surveyed<R> {
    pub fn new(input: R) -> Self {
        Self { seen: Vec::new(), rest: input }
    }

    pub fn rewound(self) -> impl Read {
        io::Cursor::new(self.seen).chain(self.rest)
    }

    /// Shows rows until `goes_on` says no. Faults are left for the real reading to report.
    pub fn rows(&mut self, options: SourceOptions<'_>, mut goes_on: impl FnMut(&Row<'_>) -> bool) {
        let Ok(request) = options.request(false) else { return };
        let mut on_row = |row: &Row<'_>| goes_on(row).then_some(()).ok_or_else(enough);
        let _ = file::read_rows(Replay { stream: self, at: 0 }, &request, &mut on_row, &mut |_| {});
    }

    /// The options, with words such as `true` as values if the file has those. `No` above numbers
    /// is a heading, though above only zeros and ones it may be either.
    pub fn with_truths<'a>(&mut self, mut options: SourceOptions<'a>) -> SourceOptions<'a> {
        options.vocabulary.has_truths = true;
        let (mut rows, mut values): (usize, usize) = (0, 0);
        let (mut is_in_first, mut is_in_rest, mut has_numbers) = (false, false, false);
        self.rows(options, |row| {
            let cells = file::wanted_cells(row, options).map(|cell| cell.text);
            let cells = cells.skip(options.key_columns());
            for text in cells.filter(|text| !options.vocabulary.is_dont_care(text)) {
                match truth(text) {
                    Some(_) if rows == 0 => is_in_first = true,
                    Some(_) => is_in_rest = true,
                    None => has_numbers |= rows > 0 && !matches!(text, b"0" | b"1"),
                }
                values += 1;
                if values > VALUES_SURVEYED {
                    return false;
                }
            }
            rows += 1;
            !is_in_rest && rows < MAX_ENTRIES
        });
        options.vocabulary.has_truths = is_in_rest || (is_in_first && !has_numbers);
        options
    }

    /// What the first values of a list are like.
    pub fn list_signs(&mut self, options: SourceOptions<'_>) -> ListSigns {
        let vocabulary = Vocabulary { has_labels: true, ..options.vocabulary };
        let is_named: bool = options.request(false).is_ok_and(|all| all.names().next().is_some());
        let has_header: Option<bool> = options.has_header.or((!is_named).then_some(false));
        let options = SourceOptions { vocabulary, has_header, ..options };
        let (mut rows, mut words, mut is_one_column): (usize, usize, bool) = (0, 0, true);
        let is_word = |text: &[u8]| !text.is_empty() && !vocabulary.is_value(text);
        self.rows(options, |row| {
            // Words between blanks are a title or one value, unless a shape counts them.
            let is_phrase: bool = row.cells.separator == Separator::Blanks
                && rows == words
                && row.cells.texts().all(is_word);
            is_one_column &= row.picked.width <= 1 || (is_phrase && options.shape.is_none());
            let mut wanted = file::wanted_cells(row, options).take(VALUES_SURVEYED);
            let has_word: bool = wanted.any(|cell| is_word(cell.text));
            (rows, words) = (rows + 1, words + usize::from(has_word));
            rows < VALUES_SURVEYED
        });
        ListSigns { has_words: 2 * words > rows, is_one_column }
    }

    /// The options, with it settled whether a file of labels has a header, which looks like a row.
    /// Where that stays in doubt, only a `--shape` or labels that all differ let it go on.
    pub fn with_header_of_labels<'a>(
        &mut self,
        options: SourceOptions<'a>,
        has_shape: bool,
        on_note: &mut impl FnMut(&Note),
    ) -> Result<SourceOptions<'a>, String> {
        let as_data = SourceOptions { has_header: Some(false), ..options };
        let mut signs = HeaderSigns::default();
        self.rows(as_data, |row| signs.observe(row, options));
        let (line, quoted): (u64, &str) = (signs.line, &signs.quoted);
        let is_above_numbers =
            |is_value: bool| signs.rows > 1 && signs.columns.contains(&(Some(is_value), true));
        if signs.rows == 0 {
            return Ok(as_data);
        }
        if signs.columns.len() > 1 && is_above_numbers(false) && !signs.recurs {
            if options.columns.is_empty() {
                let message =
                    format!("{quoted} looks like a header, so pick one column with --column");
                return Err(Note::new(line, message).to_string());
            }
            on_note(&Note::new(line, format!("took {quoted} for the header")));
            return Ok(SourceOptions { has_header: Some(true), ..options });
        }
        if !signs.recurs && !is_above_numbers(true) {
            let sign: &str =
                if options.has_labels { " is no label further down, so it" } else { "" };
            let message: String =
                format!("{quoted}{sign} may be a header; say which with --header or --no-header");
            if signs.has_repeats && !has_shape {
                return Err(Note::new(line, message).to_string());
            }
            on_note(&Note::new(line, message + "; it was taken for data"));
        }
        Ok(as_data)
    }

    /// Whether the first row has a word in one of these columns, which hold numbers or truths.
    pub fn has_header_above_numbers(
        &mut self,
        options: SourceOptions<'_>,
        on_note: &mut impl FnMut(&Note),
    ) -> bool {
        let is_word = |text: &[u8]| !(text.is_empty() || options.vocabulary.is_value(text));
        let mut note: Option<Note> = None;
        self.rows(SourceOptions { has_header: Some(false), ..options }, |row| {
            if file::wanted_cells(row, options).any(|cell| is_word(cell.text)) {
                note = Some(Note::new(
                    row.line,
                    format!("took {} for the header", Quoted(row.cells.text)),
                ));
            }
            false
        });
        note.inspect(on_note).is_some()
    }

    /// For each field, whether it has labels. In a record those are the columns with any word,
    /// other than one such as `NaN` that stands in for a number.
    pub fn labelled_fields(
        &mut self,
        options: SourceOptions<'_>,
        count: usize,
        on_note: &mut impl FnMut(&Note),
    ) -> Result<Vec<bool>, String> {
        if !options.has_labels || count == 1 {
            return Ok(vec![options.has_labels; count]);
        }
        let words = Vocabulary { has_truths: true, has_ranges: false, ..options.vocabulary };
        let mut first_words: Vec<Option<Note>> = vec![None; count];
        let (mut have_numbers, mut rows): (Vec<bool>, usize) = (vec![false; count], 0);
        self.rows(options, |row| {
            let cells = file::wanted_cells(row, options).skip(options.key_columns());
            let may_be_label = |(field, cell): &(usize, PlacedCell<'_>)| {
                !words.is_dont_care(cell.text) && !options.has_text_in(*field)
            };
            for (field, cell) in cells.enumerate().filter(may_be_label) {
                if words.is_value(cell.text) {
                    have_numbers[field] |= truth(cell.text).is_none();
                } else if !cell.text.is_empty() && !is_stand_in(cell.text) {
                    first_words[field].get_or_insert_with(|| among_numbers(cell));
                }
            }
            rows += 1;
            rows <= MAX_ENTRIES && !first_words.iter().all(Option::is_some)
        });
        if rows > 0 && first_words.iter().all(Option::is_none) {
            return Err(NO_LABELS.to_owned());
        }
        let mixed = first_words.iter().zip(have_numbers).filter(|&(_, has_numbers)| has_numbers);
        mixed.filter_map(|(note, _)| note.as_ref()).for_each(on_note);
        Ok(first_words.iter().map(Option::is_some).collect())
    }
}

pub(crate) struct ListSigns {
    /// Most rows have a word, so those are no titles.
    pub has_words: bool,
    pub is_one_column: bool,
}

/// Stops a reading that has seen all that it needs.
fn enough() -> Fault {
    Fault::new(Cause::Count, "")
}

fn among_numbers(cell: PlacedCell<'_>) -> Note {
    let message =
        format!("{} is no number, so its column's numbers are labels too", Quoted(cell.text));
    Note::new(cell.line, message)
}

struct Replay<'a, R> {
    stream: &'a mut Surveyed<R>,
    at: usize,
}

impl<R: Read> Read for Replay<'_, R> {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        let mut count: usize = (&self.stream.seen[self.at..]).read(room)?;
        if count == 0 {
            count = self.stream.rest.read(room)?;
            self.stream.seen.extend_from_slice(&room[..count]);
        }
        self.at += count;
        Ok(count)
    }
}

/// How a first row of labels stands to the others.
#[derive(Default)]
struct HeaderSigns {
    rows: usize,
    line: u64,
    quoted: String,
    /// Whether the first cell is a number, unless it is empty, and whether all below it are.
    columns: Vec<(Option<bool>, bool)>,
    first_labels: HashSet<Vec<u8>>,
    later_labels: HashSet<Vec<u8>>,
    /// A label of the first row is found again.
    recurs: bool,
    has_repeats: bool,
}

impl HeaderSigns {
    /// Returns whether more rows could change the verdict.
    fn observe(&mut self, row: &Row<'_>, options: SourceOptions<'_>) -> bool {
        let is_value = |text: &[u8]| options.vocabulary.is_value(text) || truth(text).is_some();
        let labels = file::wanted_cells(row, options).map(|cell| cell.text);
        if self.rows == 0 {
            (self.line, self.quoted) = (row.line, Quoted(row.cells.text).to_string());
            let column = |text: &[u8]| ((!text.is_empty()).then(|| is_value(text)), true);
            self.columns = row.cells.texts().take(4 * MOST_FIELDS).map(column).collect();
            self.first_labels = labels.take(MOST_LABELS).map(<[u8]>::to_vec).collect();
            self.recurs =
                self.first_labels.iter().all(|text| options.vocabulary.is_dont_care(text));
        } else {
            for ((_, are_values), text) in self.columns.iter_mut().zip(row.cells.texts()) {
                *are_values &= is_value(text);
            }
            for text in labels.filter(|text| !options.vocabulary.is_dont_care(text)) {
                self.recurs |= self.first_labels.contains(text);
                self.has_repeats |= self.later_labels.contains(text);
                if self.later_labels.len() <= MOST_LABELS {
                    self.later_labels.insert(text.to_vec());
                }
            }
        }
        self.rows += 1;
        !self.recurs && self.rows <= MAX_ENTRIES
    }
}
