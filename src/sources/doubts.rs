//! Signs that a table's rows, though each can be read, were not meant as they were read.

use crate::text::decimal::{Decimal, Mark};
use crate::text::{
    Cause, Header, InputError, Notation, Note, Request, Row, Separator, Vocabulary, number,
};

const NO_BREAK_SPACES: [&str; 3] = ["\u{A0}", "\u{2007}", "\u{202F}"];

/// The signs, with the weightiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    ThousandsCommas,
    ThousandsSpaces,
    DecimalCommas,
    EmptyCell,
    SplitNumber,
    NumbersInHeader,
    Totals,
    SplitLabel,
    TrailingSeparator,
}

impl Sign {
    fn message(self) -> &'static str {
        match self {
            Self::ThousandsCommas => "these commas may be thousands separators; remove them",
            Self::ThousandsSpaces => "these spaces may be thousands separators; remove them",
            Self::DecimalCommas => {
                "these may be decimal commas; if so, give --decimal-comma and --scale"
            }
            Self::EmptyCell => {
                "this row has an empty cell where its neighbour has a value; fill it"
            }
            Self::SplitNumber => {
                "this row is wider than others, so a separator may have split a number; remove it, \
                 or add a header"
            }
            Self::NumbersInHeader => {
                "this row may be a header, since it has a word above a number; say which with \
                 --header or --no-header"
            }
            Self::Totals => "this last row may hold totals rather than a value; remove it",
            Self::SplitLabel => {
                "this row is wider than others, so a blank may have split a label; put it in quotes"
            }
            Self::TrailingSeparator => {
                "every row up to here ends in a separator, which adds an empty cell; remove it"
            }
        }
    }
}

/// How the digits of a row are grouped, if it could be one number.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Grouping {
    Ungrouped,
    Thousands { mark: u8, has_leading_zero: bool },
    DecimalComma,
}

/// What is kept of the row before.
#[derive(Clone, Copy)]
struct Neighbour {
    line: u64,
    /// The row's cells, with tabs as separators and empty cells counted.
    cells: usize,
    filled: usize,
    width: usize,
    /// A separator after the wanted cell could have split a number.
    may_be_split: bool,
    has_label: bool,
}

#[derive(Default)]
pub(super) struct Doubts<'a> {
    vocabulary: Vocabulary<'a>,
    has_filled_end: bool,
    /// The first line that shows each sign.
    found: Vec<(Sign, u64)>,
    is_header_known: bool,
    takes_decimals: bool,
    rows: usize,
    pairs: usize,
    previous: Option<Neighbour>,
    /// The columns in which the first row has a word.
    first_words: Vec<usize>,
    /// Signs that count only if every row could be one number.
    if_all_single: Vec<(Sign, u64)>,
    has_several_numbers: bool,
    has_decimal_commas: bool,
    has_ungrouped: bool,
    has_short_row: bool,
    /// A row such as `0,5`, which is suspect wherever another row has a comma within a cell.
    first_split_decimal: Option<u64>,
    has_comma_in_cell: bool,
    /// Signs that count only if another row follows, and only if none does.
    if_followed: Option<(Sign, u64)>,
    if_last: Option<(Sign, u64)>,
    sum: i128,
}

fn record(signs: &mut Vec<(Sign, u64)>, (sign, line): (Sign, u64)) {
    if signs.iter().all(|&(known, _)| known != sign) {
        signs.push((sign, line));
    }
}

impl<'a> Doubts<'a> {
    pub fn new(request: &Request<'a>) -> Self {
        let takes_decimals: bool = request.notation != Notation::Whole;
        Self {
            is_header_known: request.has_header.is_some(),
            takes_decimals,
            vocabulary: request.vocabulary,
            ..Self::default()
        }
    }

    /// `value` is the row's last.
    pub fn observe(&mut self, row: &Row<'_>, value: i128) {
        let this = Neighbour::of(row);
        if let Some(sign) = self.if_followed.take() {
            record(&mut self.found, sign);
        }
        if row.cells.separator == Separator::Blanks && has_no_break_group(row.raw.text()) {
            record(&mut self.found, (Sign::ThousandsSpaces, row.line));
        }
        if row.header.is_none_or(|header| !header.is_written()) {
            self.observe_grouping(row);
        }
        if self.vocabulary.has_labels && row.cells.separator == Separator::Blanks {
            self.observe_words(this);
        }
        match row.header {
            None if self.vocabulary.takes_empty() => {
                self.has_filled_end |=
                    row.picked.width == row.picked.cells || row.picked.cells == 1;
                self.if_last =
                    (!self.has_filled_end).then_some((Sign::TrailingSeparator, row.line));
            }
            None => self.observe_grid(row, this),
            Some(header) => {
                self.observe_totals(row, this, value);
                if !header.is_written() {
                    self.observe_unheaded(row, this);
                }
            }
        }
        self.pairs += usize::from(row.header.is_none() && this.width == 2);
        (self.rows, self.previous) = (self.rows + 1, Some(this));
    }

    /// The notes to give, unless the request refuses doubts.
    pub fn settle(mut self, request: &Request<'_>, values: usize) -> Result<Vec<Note>, InputError> {
        self.found.extend(self.if_last);
        if self.rows > 1 && !self.has_several_numbers {
            let is_due = |&(sign, _): &(Sign, u64)| match sign {
                Sign::DecimalCommas => self.has_short_row || self.takes_decimals,
                Sign::ThousandsSpaces => self.has_ungrouped && !self.has_decimal_commas,
                _ => !self.has_decimal_commas,
            };
            self.found.extend(self.if_all_single.iter().copied().filter(is_due));
        }
        let is_alone: bool = self.takes_decimals && self.rows == 1;
        if let Some(line) = self.first_split_decimal.filter(|_| self.has_comma_in_cell || is_alone)
        {
            record(&mut self.found, (Sign::DecimalCommas, line));
        }
        self.found.sort();
        let doubt = |&(sign, line): &(Sign, u64)| {
            request.doubt(line, Cause::Number, sign.message().to_owned())
        };
        let mut notes: Vec<Note> = self.found.iter().map(doubt).collect::<Result<_, _>>()?;
        if let Some(last) = self
            .previous
            .filter(|_| request.refuses_doubts && self.rows > 1 && self.pairs * 2 > self.rows)
        {
            let message = format!(
                "up to here lines hold two numbers, and both were taken ({values} values); --column takes one"
            );
            notes.push(Note::new(last.line, message));
        }
        Ok(notes)
    }

    fn observe_grouping(&mut self, row: &Row<'_>) {
        // A short last line is how a list of pairs ends, so only an earlier one counts.
        self.has_short_row |= self.previous.is_some_and(|before| before.width == 1);
        if self.takes_decimals && row.header.is_none() {
            self.has_comma_in_cell |= row.cells.texts().any(|cell| cell.contains(&b','));
            if is_split_decimal(row) {
                self.first_split_decimal.get_or_insert(row.line);
            }
        }
        let sign = match grouping(row, self.takes_decimals) {
            None => return self.has_several_numbers = true,
            Some(Grouping::Ungrouped) => return self.has_ungrouped = true,
            Some(Grouping::DecimalComma) => {
                self.has_decimal_commas = true;
                Sign::DecimalCommas
            }
            Some(Grouping::Thousands { mark, has_leading_zero }) => {
                self.has_ungrouped |= has_leading_zero;
                // With one column chosen, `1,200` is far more likely an index and its value.
                if row.header.is_some() && !has_leading_zero {
                    return;
                }
                if mark == b',' { Sign::ThousandsCommas } else { Sign::ThousandsSpaces }
            }
        };
        let is_first_column = |header: &Header| self.takes_decimals && header.columns == [0];
        if row.header.is_none_or(is_first_column) || sign != Sign::DecimalCommas {
            record(&mut self.if_all_single, (sign, row.line));
        }
    }

    fn observe_words(&mut self, this: Neighbour) {
        if let Some(before) = self.previous.filter(|before| before.width != this.width) {
            let wider: Neighbour = if this.width > before.width { this } else { before };
            record(&mut self.found, (Sign::SplitLabel, wider.line));
        }
    }

    /// Tabs count as blanks and trailing separators as nothing, which hides an empty cell.
    fn observe_grid(&mut self, row: &Row<'_>, this: Neighbour) {
        let Some(before) = self.previous.filter(|before| before.cells == this.cells) else {
            return;
        };
        if before.filled < this.filled {
            record(&mut self.found, (Sign::EmptyCell, before.line));
        } else if this.filled < before.filled && this.filled < row.cells.tabbed().width() {
            record(&mut self.found, (Sign::EmptyCell, this.line));
        } else if this.filled < before.filled {
            self.if_followed = Some((Sign::EmptyCell, this.line));
        }
    }

    fn observe_totals(&mut self, row: &Row<'_>, this: Neighbour, value: i128) {
        let lost_its_label = !self.vocabulary.has_text_keys
            && !this.has_label
            && self.previous.is_some_and(|before| before.has_label);
        let rounding: usize = if self.takes_decimals { self.rows.div_ceil(2) } else { 0 };
        let is_bare_sum =
            lost_its_label && self.rows > 1 && value.abs_diff(self.sum) <= rounding as u128;
        let is_labelled: bool = row.picked.cells > 1 && row.cells.is_labelled_as_totals();
        let has_totals = self.rows > 0 && (is_bare_sum || is_labelled);
        self.if_last = has_totals.then_some((Sign::Totals, row.line));
        self.sum += value;
    }

    fn observe_unheaded(&mut self, row: &Row<'_>, this: Neighbour) {
        let Some(before) = self.previous else {
            let is_word = |(_, cell): &(usize, &[u8])| {
                !cell.is_empty() && !self.vocabulary.is_value(cell) && !number::is_stand_in(cell)
            };
            self.first_words =
                row.cells.texts().enumerate().filter(is_word).map(|(at, _)| at).collect();
            return;
        };
        let is_under_a_word = |(column, cell): (usize, &[u8])| {
            self.first_words.binary_search(&column).is_ok() && number::is_numeric(cell)
        };
        if self.rows == 1
            && !self.is_header_known
            && row.cells.texts().enumerate().any(is_under_a_word)
        {
            record(&mut self.found, (Sign::NumbersInHeader, before.line));
        }
        let wider = if this.cells > before.cells { this } else { before };
        if this.cells != before.cells && this.width != before.width && wider.may_be_split {
            record(&mut self.found, (Sign::SplitNumber, wider.line));
        }
    }
}

impl Neighbour {
    fn of(row: &Row<'_>) -> Self {
        let (line, width) = (row.line, row.picked.width);
        if row.picked.cells == 1 && !row.cells.text.contains(&b'\t') {
            return Self { line, cells: 1, filled: 1, width, may_be_split: false, has_label: true };
        }
        let Some(header) = row.header else {
            let cells = row.cells.tabbed().texts();
            let filled = cells.clone().filter(|cell| !cell.is_empty()).count();
            return Self {
                line,
                cells: cells.count(),
                filled,
                width,
                may_be_split: false,
                has_label: false,
            };
        };
        let is_rest_of_number = |cell: &[u8]| {
            let has_digits = !cell.is_empty() && cell.iter().all(u8::is_ascii_digit);
            match row.cells.separator {
                Separator::Comma => has_digits,
                Separator::Blanks => has_digits && cell.len() == 3,
                _ => false,
            }
        };
        Self {
            line,
            cells: row.picked.cells,
            filled: width,
            width,
            may_be_split: row
                .cells
                .texts()
                .nth(header.columns.iter().max().map_or(0, |last| last + 1))
                .is_some_and(is_rest_of_number),
            has_label: row.cells.texts().next().is_some_and(|cell| !cell.is_empty()),
        }
    }
}

/// `None` for a row that can only be several numbers.
fn grouping(row: &Row<'_>, takes_decimals: bool) -> Option<Grouping> {
    if row.picked.width == 1 {
        return Some(Grouping::Ungrouped);
    }
    let (whole_row, mark) = (row.cells.text.trim_ascii(), row.cells.separator.byte());
    let starts_fraction = |&byte: &u8| takes_decimals && byte != mark && b".,".contains(&byte);
    let text: &[u8] = match whole_row.iter().rposition(starts_fraction) {
        Some(at) if whole_row[at + 1..].iter().all(u8::is_ascii_digit) => &whole_row[..at],
        _ => whole_row,
    };
    let mut groups = text.strip_prefix(b"-").unwrap_or(text).split(|&byte| byte == mark);
    let are_digits = |group: &[u8]| !group.is_empty() && group.iter().all(u8::is_ascii_digit);
    let as_decimal = || (takes_decimals && is_split_decimal(row)).then_some(Grouping::DecimalComma);
    let Some(first) =
        groups.next().filter(|_| b", ".contains(&mark) && groups.clone().all(are_digits))
    else {
        return as_decimal();
    };
    let leads = are_digits(first) && first.len() <= 3 && first[0] != b'0';
    if leads && groups.clone().all(|group| group.len() == 3) {
        Some(Grouping::Thousands { mark, has_leading_zero: groups.any(|group| group[0] == b'0') })
    } else if takes_decimals {
        as_decimal()
    } else {
        (mark == b',' && row.picked.cells == 2).then_some(Grouping::DecimalComma)
    }
}

fn is_split_decimal(row: &Row<'_>) -> bool {
    let has_comma = |decimal: Decimal| decimal.mark == Some(Mark::Comma);
    row.cells.separator == Separator::Comma && Decimal::parse(row.cells.text).is_ok_and(has_comma)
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
