//! Recognises titles, which are lines of words above the data, and guards against skipping one that
//! was meant as something else.
//!
//! A title is skipped, so a row that is mistaken for one would be lost, and in a list every index
//! after it would shift. [`is_title`] is the quick test, made as each line comes. Once the rows are
//! known, [`Sniffer::check_titles`] looks for signs that a title is none:
//!
//! | line | above rows such as | may be |
//! |---|---|---|
//! | `l0` | `20` | a mistyped row |
//! | `FF` | `10` | a value in hex |
//! | `lut[] = { 1, 2,` | `3, 4, 5,` | the first values of an array |
//! | `health,def,att` | `2,8,8` | a header, whose order would be a guess |

use super::Sniffer;
use super::held_line::{HeldLine, LineRole};
use crate::options::{Message, message};
use crate::text::key::RADIX;
use crate::text::number::{is_numeric, is_one_of, is_placeholder};
use crate::text::{
    Cause, CellKind, Fault, Hints, InputError, Line, Note, Quoted, ReadRequest, Separator,
};
use crate::text::{WantedCells, fault};

/// The most cells of a line that are compared with others, and the most rows that a title is
/// compared with.
pub(super) const MAX_CELLS: usize = 256;

/// Whether a line has a word, does not start with a digit or a sign, and has no value where a row has.
pub(super) fn is_title(text: &[u8], request: &ReadRequest<'_>) -> bool {
    if request.hints.header == Some(false) || !(request.has_typed_column() || request.needs_names())
    {
        return false;
    }
    let line: Line<'_> = request.hints.split(text);
    let is_by_number: bool =
        matches!(request.wanted, WantedCells::Chosen(_)) && !request.needs_names();
    let first: &[u8] = line.texts().next().unwrap_or_default();
    let has_digit_or_sign_first =
        matches!(first.iter().find(|&&byte| byte != b'.'), Some(b'0'..=b'9' | b'+' | b'-'));
    let is_word = |cell: &[u8]| request.vocabulary.is_word(cell, request.vocabulary.kind_of(0));
    (is_by_number && is_pandas_numbering(line))
        || (!has_digit_or_sign_first
            && line.texts().any(is_word)
            && !(is_by_number && has_values(text, request)))
}

/// Whether a line has values in its wanted cells. Blanks find a number in many a title, so with
/// them it takes all those cells, and otherwise one.
pub(super) fn has_values(text: &[u8], request: &ReadRequest<'_>) -> bool {
    let is_value = |cell: &[u8], kind: CellKind| {
        request.vocabulary.is_value(cell, kind) || is_placeholder(cell)
    };
    if request.wanted == WantedCells::EveryCell {
        return request
            .hints
            .split(text)
            .texts()
            .take(MAX_CELLS)
            .all(|cell| cell.is_empty() || is_value(cell, CellKind::Value));
    }
    let separators: Vec<Separator> = request
        .hints
        .delimiter
        .map_or_else(|| Separator::all_in(text).collect(), |given| vec![given]);
    separators.iter().any(|&separator| {
        let has_value = |(column, kind): (usize, CellKind)| {
            Line { separator, ..request.hints.split(text) }
                .texts()
                .nth(column)
                .is_some_and(|cell| is_value(cell, kind))
        };
        match separator {
            Separator::BLANKS => request.typed_columns().all(has_value),
            _ => request.typed_columns().any(has_value),
        }
    })
}

/// Whether the line is `,0,1,2` or the like. pandas heads unnamed columns with their numbers, after
/// an empty cell above its index.
fn is_pandas_numbering(line: Line<'_>) -> bool {
    let mut cells = line.texts();
    let counts_up = |(number, cell): (usize, &[u8])| cell == number.to_string().as_bytes();
    cells.next() == Some(b"") && line.width() > 1 && cells.enumerate().all(counts_up)
}

/// Refuses a title that is a mistyped query or a directive. This does not wait for the rows, since
/// whoever has mistyped a query may be waiting for its answer.
pub(super) fn check_at_once(title: &HeldLine, request: &ReadRequest<'_>) -> Result<(), InputError> {
    let (line, text) = (request.hints.split(&title.text), Quoted(&title.text));
    let fault: Option<Fault> = match request.wanted {
        WantedCells::Usual { first_line } => {
            let is_query_wide: bool =
                line.width() == request.columns.len() || Some(line.width()) == first_line;
            (is_query_wide && line.texts().any(is_numeric)).then(|| {
                fault!(
                    Cause::Number,
                    "{text} looks like a mistyped query; if it is a title, put `# ` before it"
                )
            })
        }
        _ => directive(&title.text, request),
    };
    fault.map_or(Ok(()), |fault| Err(fault.on_line(title.line)))
}

/// The fault for a directive of a memory file, which must not be skipped: `radix=16` changes what
/// every number means, and `@0A` where the values go.
fn directive(line: &[u8], request: &ReadRequest<'_>) -> Option<Fault> {
    let text = Quoted(line);
    if let Some([b'@', digits @ ..]) = words(line).next() {
        let is_address: bool = !digits.is_empty() && digits.iter().all(u8::is_ascii_hexdigit);
        return is_address.then(|| {
            fault!(
                Cause::Number,
                "{text} sets an address, which is not read; remove it, and give the first index"
            )
        });
    }
    let mut rest = words(line).skip_while(|word| !word.to_ascii_lowercase().ends_with(b"radix"));
    let radix: u32 = match &rest.nth(1)?.to_ascii_lowercase()[..] {
        b"2" | b"bin" => 2,
        b"8" | b"oct" => 8,
        b"10" | b"dec" => 10,
        b"16" | b"hex" => 16,
        _ => return None,
    };
    let is_other: bool = radix != request.vocabulary.radix;
    is_other.then(|| {
        fault!(
            Cause::Number,
            "{text} names a radix that the values are not read in; give {}",
            RADIX.of(radix)
        )
    })
}

fn words(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split(|byte| b" \t,;=".contains(byte)).filter(|word| !word.is_empty())
}

impl Sniffer {
    /// Refuses to drop a title that may be data, or a header that puts the values in doubt.
    pub(super) fn check_titles(
        &self,
        separator: Separator,
        request: &ReadRequest<'_>,
    ) -> Result<Option<Note>, InputError> {
        let is_chosen: bool = matches!(request.wanted, WantedCells::Chosen(_));
        let is_fixed: bool =
            is_chosen || !request.has_typed_column() || request.hints.delimiter.is_some();
        let split =
            |one: &'_ HeldLine| if is_fixed { separator } else { Separator::of_numbers(&one.text) };
        let rows: Vec<Line<'_>> = self
            .with_role(LineRole::Row)
            .map(|row| row.split(split(row)))
            .take(MAX_CELLS)
            .collect();
        let titles: Vec<&HeldLine> = self.with_role(LineRole::Title).collect();
        let mut is_under_header: bool = false;
        for (at, held_line) in titles.iter().enumerate().filter(|_| !rows.is_empty()) {
            let title = Title {
                line: held_line.split(split(held_line)),
                rows: &rows,
                is_last: at + 1 == titles.len(),
                request,
            };
            if let Some(message) = title.ambiguity(is_under_header) {
                return request.ambiguity(held_line.line, Cause::Header, message).map(Some);
            }
            is_under_header |= title.is_row_wide();
        }
        Ok(None)
    }
}

/// A title, with the rows to compare it with. There is at least one row.
struct Title<'a> {
    line: Line<'a>,
    rows: &'a [Line<'a>],
    /// Whether no other title follows.
    is_last: bool,
    request: &'a ReadRequest<'a>,
}

impl Title<'_> {
    /// The message for the first sign that the line is no title, if there is one. `is_under_header`
    /// says whether an earlier title was as wide as a row.
    fn ambiguity(&self, is_under_header: bool) -> Option<Message> {
        let (text, request) = (Quoted(self.line.text), self.request);
        let column = request.remedies.column.clone();
        let sign: &str = if is_pandas_numbering(self.line)
            && self.rows[0].texts().next() == Some(b"0")
        {
            return None;
        } else if self.is_like_a_row() || (is_under_header && self.is_one_more_row()) {
            "looks like a row with a mistyped or missing value"
        } else if self.may_be_hex() {
            "may be hexadecimal, which needs 0x"
        } else if self.ends_in_values() {
            "ends in numbers, which need a line of their own if they are values"
        } else if request.wanted == WantedCells::EveryCell
            && self.is_row_wide()
            && self.line.width() > 1
        {
            let others = request.remedies.for_columns.clone().map(|ways| message!("{}, or ", ways));
            return Some(message!(
                "{text} looks like a header, so {}pick one column with {}",
                others.unwrap_or_default(),
                column
            ));
        } else if self.hides_the_order() {
            let names: String = request.names().collect::<Vec<&str>>().join(", ");
            return Some(message!(
                "the header {text} does not name all of {names}, so their order would be a guess; give it with {}",
                column
            ));
        } else {
            return None;
        };
        Some(message!(
            "this {sign}: {text}; put `# ` before a title, or give {} for a header",
            Hints::HEADER
        ))
    }

    fn is_row_wide(&self) -> bool {
        self.line.width() == self.rows[0].width()
    }

    /// The cells that are not empty.
    fn cells(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.line.texts().filter(|cell| !cell.is_empty())
    }

    /// Whether the title has a number or something close to one, has a word that a row has in the
    /// same column, or only lacks its values.
    fn is_like_a_row(&self) -> bool {
        let (request, vocabulary) = (self.request, self.request.vocabulary);
        let is_mistyped = |cell: &[u8]| {
            cell.iter().any(u8::is_ascii_digit)
                && cell.iter().all(|byte| byte.is_ascii_digit() || b"lIoO".contains(byte))
        };
        let has_number: bool =
            self.cells().any(|cell| is_numeric(cell) || vocabulary.is_value(cell, CellKind::Key))
                || self.cells().all(is_mistyped);
        let shares_a_word = |row: &Line<'_>| {
            let mut pairs = self.line.texts().zip(row.texts()).take(MAX_CELLS);
            row.text != self.line.text
                && pairs.any(|(own, other)| {
                    own == other && !own.is_empty() && !vocabulary.is_value(own, CellKind::Value)
                })
        };
        let is_empty_at =
            |(column, _): (usize, CellKind)| self.line.texts().nth(column) == Some(b"");
        let lacks_values: bool = self.is_last
            && request.typed_columns().next().is_some()
            && request.typed_columns().all(is_empty_at)
            && self.line.width() < self.rows[0].width();
        (self.is_row_wide() && has_number)
            || (request.has_typed_column() && self.rows.iter().any(shares_a_word))
            || lacks_values
    }

    /// Whether a title below what looks like a header has the shape of a row.
    fn is_one_more_row(&self) -> bool {
        match self.rows[0].width() {
            1 => {
                self.is_last
                    && self.line.text.iter().any(u8::is_ascii_digit)
                    && !self.request.is_usual()
            }
            _ => {
                (self.is_row_wide()
                    || self.line.count() > 1 && self.line.separator != Separator::BLANKS)
                    && !self.request.is_usual()
            }
        }
    }

    /// Whether the title is hex digits, in cells like the first row's. `ADC` and `DAC` are
    /// headings, though their letters are hex digits.
    fn may_be_hex(&self) -> bool {
        let names_a_converter =
            |cell: &[u8]| is_one_of(&cell[..cell.len().min(3)], &["adc", "dac"]);
        let is_hex =
            |cell: &[u8]| cell.iter().all(u8::is_ascii_hexdigit) && !names_a_converter(cell);
        let length: Option<usize> =
            self.rows[0].texts().next().map(<[u8]>::len).filter(|&length| length > 1);
        self.request.has_typed_column()
            && self.is_row_wide()
            && self.cells().all(is_hex)
            && length.is_some()
            && self.cells().next().map(<[u8]>::len) == length
    }

    /// Whether values follow the title's words, as in `lut[] = { 1, 2,` and `vector=FF,`. A setting
    /// such as `n=3` looks much the same, so one number alone is not enough.
    fn ends_in_values(&self) -> bool {
        let text: &[u8] = self.line.text;
        let last_bracket: Option<usize> = text.iter().rposition(|byte| b"{[(}])".contains(byte));
        let is_in_bracket: bool = last_bracket
            .is_some_and(|at| b"{[(".contains(&text[at]) && words(&text[at + 1..]).any(is_numeric));
        let closing_numbers: usize = words(text).rev().take_while(|word| is_numeric(word)).count();
        let starts_list: bool = text.iter().rposition(|&byte| byte == b'=').is_some_and(|equals| {
            let (name, assigned) = (text[..equals].trim_ascii(), text[equals + 1..].trim_ascii());
            let is_list: bool = name.to_ascii_lowercase().ends_with(b"vector")
                || (assigned.ends_with(b",") && self.line.count() == 2);
            is_list
                && words(assigned)
                    .next()
                    .is_some_and(|first| self.request.vocabulary.is_value(first, CellKind::Value))
        });
        !self.request.is_usual()
            && (is_in_bracket
                || (self.is_last && (starts_list || closing_numbers.min(self.rows[0].width()) > 1)))
    }

    /// Whether the title is a header of queries, with other names than the usual ones.
    fn hides_the_order(&self) -> bool {
        let has_mark: bool = Separator::MARKS
            .iter()
            .any(|&mark| Line::split(self.line.text, mark).width() == self.line.width());
        self.request.is_usual() && self.is_row_wide() && self.line.width() > 1 && has_mark
    }
}
