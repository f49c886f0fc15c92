//! Signs that a table's rows, though each can be read, were not meant as they were read.
//!
//! The sniffer sees only the start of a file. These take all of it: `998`, `999` and `1,000` are a
//! column of numbers with a thousands comma, and only the third line shows that.

use std::collections::BTreeMap;

use num::ToPrimitive;

use super::Sheet;
use crate::options::{Message, message};
use crate::sources::{Spec, exact};
use crate::text::{Cause, Fault, Hints, InputError, Kind, Line, Notation, Note, Quoted, Request};
use crate::text::{Row, Separator, fault, number};

const NO_BREAK_SPACES: [&str; 3] = ["\u{A0}", "\u{2007}", "\u{202F}"];

/// The signs, with the weightiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    ThousandsCommas,
    ThousandsSpaces,
    DecimalCommas,
    EmptyCell,
    SplitNumber,
    Totals,
    SplitWords,
    TrailingSeparator,
    Sizes,
}

impl Sign {
    fn message(self) -> Message {
        Message::from(match self {
            Self::ThousandsCommas => "these commas may be thousands separators; remove them",
            Self::ThousandsSpaces => "these spaces may be thousands separators; remove them",
            Self::DecimalCommas => {
                return message!(
                    "these may be decimal commas; if so, give {} and {}",
                    Spec::DECIMAL_COMMA,
                    Spec::SCALE
                );
            }
            Self::EmptyCell => {
                "this row has an empty cell where its neighbour has a value; fill it"
            }
            Self::SplitNumber => {
                "this row is wider than others, so a separator may have split a number; remove it, or add a header"
            }
            Self::Totals => "this last row may hold totals rather than a value; remove it",
            Self::SplitWords => {
                return message!(
                    "a blank may have split a value in this row; put it in quotes, give {}",
                    Hints::DELIMITER
                );
            }
            Self::TrailingSeparator => {
                "every row up to here ends in a separator, which adds an empty cell; remove it"
            }
            Self::Sizes => {
                return message!(
                    "this row may give the size of what follows; if so, put `# ` before it, and if not, give {}",
                    Hints::HEADER.negated()
                );
            }
        })
    }
}

/// What a row would be as one number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grouping {
    Ungrouped,
    /// By this separator. A group such as `000` is hardly a number of its own.
    Thousands {
        is_by_commas: bool,
        has_leading_zero: bool,
    },
    DecimalComma,
    SeveralNumbers,
}

/// What is kept of the row before.
#[derive(Clone, Copy)]
struct Neighbour {
    line: u64,
    /// The row's cells, with tabs as separators and empty cells counted.
    cells: usize,
    filled: usize,
    width: usize,
    /// The cell after the wanted ones could be the rest of a number.
    may_be_split: bool,
    has_label: bool,
}

pub(super) struct Doubts<'a> {
    request: &'a Request<'a>,
    spec: &'a Spec,
    /// The first line that shows each sign, and each grouping.
    found: BTreeMap<Sign, u64>,
    groupings: BTreeMap<Grouping, u64>,
    previous: Option<Neighbour>,
    rows: usize,
    /// Signs that count only if another row follows, and only if none does.
    if_followed: Option<(Sign, u64)>,
    if_last: Option<(Sign, u64)>,
    /// The last row has no label, though the one before has.
    has_lost_label: bool,
    has_filled_end: bool,
    /// Some row but the last has one cell. A short last line is how a list of pairs ends.
    has_short_row: bool,
    has_comma_in_cell: bool,
    /// The first row, if it could give sizes: its line, its width and their product.
    sizes: Option<(u64, usize, u64)>,
    /// The cells in all rows, and how many rows have as many as the first.
    cells: usize,
    rows_like_first: usize,
    /// A column that the queries have too, and its heading.
    shared: Option<(usize, String)>,
}

impl<'a> Doubts<'a> {
    pub fn new(request: &'a Request<'a>, spec: &'a Spec) -> Self {
        let (found, groupings, previous, rows, if_followed, if_last, sizes, shared) =
            Default::default();
        let (
            has_lost_label,
            has_filled_end,
            has_short_row,
            has_comma_in_cell,
            cells,
            rows_like_first,
        ) = Default::default();
        Self {
            request,
            spec,
            found,
            groupings,
            previous,
            rows,
            if_followed,
            if_last,
            has_lost_label,
            has_filled_end,
            has_short_row,
            has_comma_in_cell,
            sizes,
            cells,
            rows_like_first,
            shared,
        }
    }

    fn record(&mut self, (sign, line): (Sign, u64)) {
        self.found.entry(sign).or_insert(line);
    }

    fn is_list(&self) -> bool {
        self.request.remedies.count.is_some()
    }

    pub fn observe(&mut self, row: &Row<'_>) -> Result<(), Fault> {
        let (this, dialect) = (Neighbour::of(row), row.dialect);
        self.if_followed.take().into_iter().for_each(|sign| self.record(sign));
        if row.line.separator == Separator::BLANKS && has_no_break_group(row.raw.text()) {
            self.record((Sign::ThousandsSpaces, row.number));
        }
        if let Some(before) = self.previous.filter(|before| before.width != this.width) {
            let wider: Neighbour = if this.width > before.width { this } else { before };
            if dialect.columns.is_some()
                && dialect.header.is_none()
                && this.cells != before.cells
                && wider.may_be_split
            {
                self.record((Sign::SplitNumber, wider.line));
            } else if !dialect.values.marks_a_row()
                && row.line.separator == Separator::BLANKS
                && self.is_list()
            {
                self.record((Sign::SplitWords, wider.line));
            }
        }
        if self.is_list() {
            self.observe_list(row, this)?;
        }
        (self.rows, self.previous) = (self.rows + 1, Some(this));
        Ok(())
    }

    fn observe_list(&mut self, row: &Row<'_>, this: Neighbour) -> Result<(), Fault> {
        let dialect = row.dialect;
        if dialect.values.marks_a_row() && (dialect.header.is_none() || dialect.columns.is_none()) {
            self.observe_numbers(row);
        }
        match dialect.columns {
            Some(_) => {
                self.has_lost_label =
                    !this.has_label && self.previous.is_some_and(|before| before.has_label);
                let has_totals: bool =
                    self.rows > 0 && row.count() > 1 && row.line.is_labelled_as_totals();
                self.if_last = has_totals.then_some((Sign::Totals, row.number));
                return self.check_is_no_key(row);
            }
            None if self.request.vocabulary.takes_empty => {
                self.has_filled_end |= row.width == row.count() || row.count() == 1;
                self.if_last =
                    (!self.has_filled_end).then_some((Sign::TrailingSeparator, row.number));
            }
            None => self.observe_gaps(row, this),
        }
        // Nobody has said that the words are labels, so they may as well be phrases.
        let has_words: bool =
            self.request.vocabulary.values == Kind::Any && !dialect.values.marks_a_row();
        if has_words
            && row.line.separator == Separator::BLANKS
            && row.width > 1
            && self.spec.hints.delimiter.is_none()
        {
            self.record((Sign::SplitWords, row.number));
        }
        Ok(())
    }

    fn observe_numbers(&mut self, row: &Row<'_>) {
        self.has_short_row |= self.previous.is_some_and(|before| before.width == 1);
        self.has_comma_in_cell |=
            row.line.separator != Separator::COMMA && row.line.text.contains(&b',');
        self.groupings.entry(grouping(row, self.request.notation)).or_insert(row.number);
        if self.rows == 0 && row.width <= 4 && self.spec.hints.header.is_none() {
            let product = row
                .texts()
                .take(row.width)
                .try_fold(1, |all: u64, size| all.checked_mul(number::unsigned(size)?));
            self.sizes = product.map(|product| (row.number, row.width, product));
        }
        self.cells += row.width;
        self.rows_like_first +=
            usize::from(self.sizes.is_some_and(|(_, width, _)| width == row.width));
    }

    /// Tabs count as blanks and trailing separators as nothing, which hides an empty cell.
    fn observe_gaps(&mut self, row: &Row<'_>, this: Neighbour) {
        match self.previous.filter(|before| before.cells == this.cells) {
            Some(before) if before.filled < this.filled => {
                self.record((Sign::EmptyCell, before.line))
            }
            Some(before) if before.filled == this.filled => {}
            Some(_) if this.filled < tabbed(row).width() => {
                self.record((Sign::EmptyCell, this.line))
            }
            Some(_) => self.if_followed = Some((Sign::EmptyCell, this.line)),
            None => {}
        }
    }

    /// A list is looked up by place. If the queries' column is in it too, and does not count the rows,
    /// then that was meant to be the key.
    fn check_is_no_key(&mut self, row: &Row<'_>) -> Result<(), Fault> {
        if self.rows == 0 {
            let is_shared = |(column, heading): &(usize, String)| {
                let is_other: bool =
                    row.dialect.columns.as_ref().is_some_and(|all| all.field_in(*column).is_none());
                is_other
                    && self
                        .request
                        .headings
                        .names
                        .iter()
                        .any(|name| name.eq_ignore_ascii_case(heading))
            };
            self.shared = row
                .dialect
                .headings()
                .into_iter()
                .enumerate()
                .find(is_shared)
                .filter(|_| self.spec.shape.is_none());
        }
        let Some((column, heading)) = &self.shared else { return Ok(()) };
        let index: i128 = self.spec.origin.first().unwrap_or(&0) + self.rows as i128;
        if row.cell(*column).is_some_and(|cell| {
            number::integer(cell.text, self.spec.number_radix()) == Ok(Some(index))
        }) {
            return Ok(());
        }
        let (name, by_key) = (Quoted(heading.as_bytes()), Spec::KEY_COLUMN.of(heading));
        Err(fault!(
            Cause::Header,
            "the queries have the column {name} too, but a list is looked up by a row's place; give {} {}, or \
            confirm the list with {}",
            Spec::KEYS,
            by_key,
            Spec::SHAPE
        ))
    }

    /// The notes to give. A doubt is an error, unless a count has shown that all is well.
    pub fn settle(&mut self, sheet: &Sheet) -> Result<Vec<Note>, InputError> {
        let bare_sum = self
            .previous
            .filter(|_| self.has_lost_label && ends_in_sum(sheet))
            .map(|last| (Sign::Totals, last.line));
        let grouped: Option<(Sign, u64)> = self.sign_of_grouping();
        [self.if_last, bare_sum, grouped].into_iter().flatten().for_each(|sign| self.record(sign));
        let mut notes: Vec<Note> = Vec::new();
        match self
            .sizes
            .filter(|&(_, width, product)| product > 1 && product == (self.cells - width) as u64)
        {
            Some((line, ..)) if self.rows_like_first < self.rows => {
                self.record((Sign::Sizes, line))
            }
            Some((line, ..)) => notes.push(Note::new(line, Sign::Sizes.message())),
            None => {}
        }
        for (sign, &line) in &self.found {
            notes.push(self.request.doubt(line, Cause::Number, sign.message())?);
        }
        let has_pairs: bool = self.request.columns.is_empty()
            && self.rows > 1
            && self.cells == 2 * self.rows
            && !self.request.is_counted;
        if let Some(last) = self.previous.filter(|_| has_pairs) {
            notes.push(Note::new(
                last.line,
                message!(
                    "up to here lines hold two numbers, and both were taken; {} takes one",
                    Spec::COLUMN
                ),
            ));
        }
        Ok(notes)
    }

    /// Separators are suspect if every row could be one number.
    fn sign_of_grouping(&self) -> Option<(Sign, u64)> {
        let first = |grouping: Grouping| self.groupings.get(&grouping).copied();
        let thousands = |is_by_commas: bool, has_leading_zero: bool| {
            first(Grouping::Thousands { is_by_commas, has_leading_zero })
        };
        let (takes_decimals, takes_all) =
            (self.request.notation != Notation::Whole, self.request.columns.is_empty());
        let are_single: bool =
            first(Grouping::SeveralNumbers).is_none() && (self.rows > 1 || takes_decimals);
        if let Some(line) = first(Grouping::DecimalComma) {
            let takes_first: bool = takes_all || self.spec.column == ["1"];
            let is_suspect: bool = match takes_decimals {
                true => takes_first && (are_single || self.has_comma_in_cell),
                false => takes_all && are_single && self.has_short_row,
            };
            return is_suspect.then_some((Sign::DecimalCommas, line));
        }
        // With one column chosen, `1,200` is far more likely an index and its value.
        let earliest = |is_by_commas: bool| {
            thousands(is_by_commas, false)
                .filter(|_| takes_all)
                .into_iter()
                .chain(thousands(is_by_commas, true))
                .min()
        };
        let by_spaces = earliest(false)
            .filter(|_| first(Grouping::Ungrouped).or(thousands(false, true)).is_some());
        let sign = earliest(true)
            .map(|line| (Sign::ThousandsCommas, line))
            .or(by_spaces.map(|line| (Sign::ThousandsSpaces, line)));
        sign.filter(|_| are_single)
    }
}

impl Neighbour {
    fn of(row: &Row<'_>) -> Self {
        let (line, width, has_label) =
            (row.number, row.width, row.cell(0).is_some_and(|cell| !cell.text.is_empty()));
        let (cells, filled): (usize, usize) = match row.dialect.columns {
            None if row.line.text.contains(&b'\t') => {
                (tabbed(row).count(), tabbed(row).texts().filter(|cell| !cell.is_empty()).count())
            }
            _ => (row.count(), row.texts().filter(|cell| !cell.is_empty()).count()),
        };
        let after_wanted =
            row.dialect.columns.as_ref().and_then(|all| row.cell(all.wanted.iter().max()? + 1));
        let digits: &[u8] = after_wanted
            .map(|cell| cell.text)
            .filter(|text| text.iter().all(u8::is_ascii_digit))
            .unwrap_or_default();
        let may_be_split: bool = match row.line.separator {
            Separator::COMMA => !digits.is_empty(),
            separator => separator == Separator::BLANKS && digits.len() == 3,
        };
        Self { line, cells, filled, width, may_be_split, has_label }
    }
}

fn tabbed<'a>(row: &Row<'a>) -> Line<'a> {
    let has_tabs: bool = row.line.separator == Separator::BLANKS && row.line.text.contains(&b'\t');
    if has_tabs { Line { separator: Separator::TAB, ..row.line } } else { row.line }
}

fn grouping(row: &Row<'_>, notation: Notation) -> Grouping {
    let (text, mark): (&[u8], u8) = (row.line.text.trim_ascii(), row.line.separator.byte());
    if row.width == 1 {
        return Grouping::Ungrouped;
    }
    let are_digits = |group: &[u8]| !group.is_empty() && group.iter().all(u8::is_ascii_digit);
    let starts_fraction =
        |&byte: &u8| notation != Notation::Whole && byte != mark && b".,".contains(&byte);
    let fraction: Option<usize> =
        text.iter().rposition(starts_fraction).filter(|&at| are_digits(&text[at + 1..]));
    let whole: &[u8] = &text[..fraction.unwrap_or(text.len())];
    let mut groups = whole.strip_prefix(b"-").unwrap_or(whole).split(|&byte| byte == mark);
    let leads: bool = groups
        .next()
        .is_some_and(|first| are_digits(first) && first.len() <= 3 && first[0] != b'0');
    if leads
        && b", ".contains(&mark)
        && groups.clone().all(|group| are_digits(group) && group.len() == 3)
    {
        return Grouping::Thousands {
            is_by_commas: mark == b',',
            has_leading_zero: groups.any(|group| group[0] == b'0'),
        };
    }
    let is_decimal: bool = mark == b',' && number::read(text, 10, |_| Ok(())).is_ok();
    if is_decimal { Grouping::DecimalComma } else { Grouping::SeveralNumbers }
}

/// Whether the first field's last value is about the sum of the others, which may have been rounded.
fn ends_in_sum(sheet: &Sheet) -> bool {
    let value = |row: usize| {
        exact::parse(&String::from_utf8_lossy(sheet.text(row * sheet.width())))?.to_f64()
    };
    let last: usize = sheet.count() - 1;
    let sum: Option<f64> = (0..last).map(value).sum();
    last > 1
        && sum.zip(value(last)).is_some_and(|(sum, total)| (sum - total).abs() <= 0.005 * sum.abs())
}

/// Whether a no-break space stands between a digit and just three more.
fn has_no_break_group(text: &[u8]) -> bool {
    let is_group_at = |at: usize, space: &str| {
        let digits = text[at + space.len()..].iter().take_while(|byte| byte.is_ascii_digit());
        text[..at].last().is_some_and(u8::is_ascii_digit) && digits.count() == 3
    };
    let has_group =
        |space: &&str| memchr::memmem::find_iter(text, space).any(|at| is_group_at(at, space));
    !text.is_ascii() && NO_BREAK_SPACES.iter().any(has_group)
}
