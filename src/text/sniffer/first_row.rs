//! Decides whether a first line that passes for a row is really a header, by comparing each of its
//! cells with the column below.
//!
//! Types cannot tell where keys and values may be any text. The main sign is then the one that
//! Python's `csv.Sniffer` also goes by: a cell that differs in type from all below it.
//!
//! ```text
//! name,price     tea,green      red,warm
//! tea,3          mint,black     blue,cold
//! milk,2         sage,green     lime,sour
//!
//! a header:      a row: its     nothing shows, so it is
//! a word above   value comes    kept as a row, with a note
//! numbers        again
//! ```

use std::collections::HashSet;

use super::titles;
use crate::text::number::is_placeholder;
use crate::text::vocabulary::truth;
use crate::text::{CellKind, ColumnRef, Line, ReadRequest};

/// What the first line is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HeaderVerdict {
    Header,
    Row,
    /// Nothing shows which it is. It is kept as a row, since that loses nothing, and gets a note.
    LikelyRow,
    /// There are signs both ways. The text says why it may be a header.
    Ambiguous(&'static str),
}

/// A first row, and the cells below each of its own.
pub(super) struct FirstRow<'a> {
    /// Each cell of the first row, with the cells below it that are not empty.
    columns: Vec<(&'a [u8], Vec<&'a [u8]>)>,
    request: &'a ReadRequest<'a>,
}

impl<'a> FirstRow<'a> {
    pub fn new(first: Line<'a>, below: &[Line<'a>], request: &'a ReadRequest<'a>) -> Self {
        let mut columns: Vec<(&[u8], Vec<&[u8]>)> =
            first.texts().take(titles::MAX_CELLS).map(|cell| (cell, Vec::new())).collect();
        for line in below {
            let filled = columns.iter_mut().zip(line.texts()).filter(|(_, cell)| !cell.is_empty());
            filled.for_each(|((_, cells), cell)| cells.push(cell));
        }
        Self { columns, request }
    }

    pub fn verdict(&self) -> HeaderVerdict {
        if self.request.has_typed_column() { self.among_numbers() } else { self.among_words() }
    }

    /// The verdict where some wanted column is typed. The first row has values there, so it is a
    /// header only if they are no values after all.
    fn among_numbers(&self) -> HeaderVerdict {
        let is_column_of_list: bool = self.request.is_list() && !self.request.columns.is_empty();
        let are_mostly_numbers = |below: &[&[u8]]| {
            2 * below.iter().filter(|cell| self.is_number(cell)).count() > below.len()
        };
        match () {
            () if self.has_truth_above_numbers() => HeaderVerdict::Header,
            () if is_column_of_list && self.below_words().any(are_mostly_numbers) => {
                HeaderVerdict::Ambiguous("has a word above numbers")
            }
            () => HeaderVerdict::Row,
        }
    }

    /// The verdict where any text may be a key or a value. The first sign that holds decides.
    fn among_words(&self) -> HeaderVerdict {
        let (request, firsts) = (self.request, self.values().collect::<HashSet<&[u8]>>());
        let recurs: bool = self.later_values().any(|cell| firsts.contains(cell));
        let has_word_above_numbers: bool =
            self.columns.len() > 1 && self.below_words().any(|below| self.are_numbers(below));
        let has_number_above_numbers: bool = self
            .columns
            .iter()
            .any(|(first, below)| self.is_number(first) && self.are_numbers(below));
        let has_no_value: bool =
            firsts.iter().all(|cell| cell.is_empty() || request.vocabulary.is_dont_care(cell));
        match () {
            () if self.shares_a_heading() => HeaderVerdict::Header,
            () if recurs || request.lookahead == 0 => HeaderVerdict::Row,
            () if has_word_above_numbers && self.has_a_code() => {
                HeaderVerdict::Ambiguous("has a word above numbers, but a code like those below")
            }
            () if has_word_above_numbers => HeaderVerdict::Header,
            () if has_number_above_numbers || has_no_value => HeaderVerdict::Row,
            () if request.is_list() && self.has_repeats() => {
                HeaderVerdict::Ambiguous("is no value further down")
            }
            () => HeaderVerdict::LikelyRow,
        }
    }

    fn is_number(&self, cell: &[u8]) -> bool {
        self.request.vocabulary.is_value(cell, CellKind::Value)
    }

    /// Whether these cells are a column of numbers. Where every value has to be a number, a few
    /// words among them are mistakes for their rows to report.
    fn are_numbers(&self, cells: &[&[u8]]) -> bool {
        let numbers: usize = cells.iter().filter(|cell| self.is_number(cell)).count();
        let is_word = |cell: &&&[u8]| !self.is_number(cell) && !is_placeholder(cell);
        let words: usize = cells.iter().filter(is_word).count();
        let may_have_mistakes: bool = self.request.vocabulary.values == CellKind::Value;
        numbers > words && (words == 0 || may_have_mistakes)
    }

    /// The cells below each word of the first row.
    fn below_words(&self) -> impl Iterator<Item = &[&'a [u8]]> {
        let columns = self
            .columns
            .iter()
            .filter(|(first, _)| self.request.vocabulary.is_word(first, CellKind::Value));
        columns.map(|(_, below)| &below[..])
    }

    /// Whether some first cell has a digit, and the same classes of character as all below it, as
    /// `A1` has above `B2`.
    fn has_a_code(&self) -> bool {
        self.columns.iter().any(|(first, below)| {
            first.iter().any(u8::is_ascii_digit)
                && !below.is_empty()
                && below.iter().all(|cell| character_classes(cell) == character_classes(first))
        })
    }

    /// The columns that hold values, and not keys.
    fn of_values(&self) -> impl Iterator<Item = &(&'a [u8], Vec<&'a [u8]>)> + Clone {
        let (keys, values) = self.request.columns.split_at(self.request.vocabulary.key_columns);
        let is_value = move |place: usize| match values {
            [] => !keys.contains(&ColumnRef::Numbered(place)),
            chosen => chosen.contains(&ColumnRef::Numbered(place)),
        };
        self.columns
            .iter()
            .enumerate()
            .filter(move |&(place, _)| is_value(place))
            .map(|(_, column)| column)
    }

    /// The first row's values.
    fn values(&self) -> impl Iterator<Item = &'a [u8]> {
        self.of_values().map(|(first, _)| *first)
    }

    /// The values of the rows below, without those that do not matter.
    fn later_values(&self) -> impl Iterator<Item = &'a [u8]> {
        let cells = self.of_values().flat_map(|(_, below)| below.iter().copied());
        cells.filter(|cell| !self.request.vocabulary.is_dont_care(cell))
    }

    /// Whether any value comes twice in the rows below, as labels do.
    fn has_repeats(&self) -> bool {
        let mut seen = HashSet::new();
        !self.later_values().all(|cell| seen.insert(cell))
    }

    /// Whether the first values are truth values above other numbers. `No` above numbers is a
    /// heading, though above only zeros and ones it may be either.
    fn has_truth_above_numbers(&self) -> bool {
        let is_other_number = |cell: &[u8]| !matches!(cell, b"0" | b"1") && truth(cell).is_none();
        self.request.vocabulary.key_columns == 0
            && self.values().all(|cell| truth(cell).is_some())
            && self.later_values().all(|cell| truth(cell).is_none())
            && self.later_values().any(is_other_number)
    }

    /// Whether a first cell is a heading of the other file of a join.
    ///
    /// Queries often start with the table's first key. So if that file may have no header, the cell
    /// also has to differ in its classes of character from all below it, as `sku` does from `A1`
    /// and `B2`.
    fn shares_a_heading(&self) -> bool {
        let headings = &self.request.headings;
        self.columns.iter().any(|(first, below)| {
            let stands_out = || {
                below.len() > 1
                    && below.iter().all(|cell| {
                        character_classes(cell) == character_classes(below[0])
                            && character_classes(cell) != character_classes(first)
                    })
            };
            headings.has(first) && (headings.are_sure || stands_out())
        })
    }
}

/// Which of small letters, capitals and digits a cell has.
fn character_classes(cell: &[u8]) -> [bool; 3] {
    [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit]
        .map(|is_of_class| cell.iter().any(is_of_class))
}
