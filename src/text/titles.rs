//! Lines of words above the data, and the signs that one was meant as something else.

use super::number::{is_numeric, is_one_of, is_stand_in};
use super::{Cause, Fault, InputError, Line, Note, Quoted, Request, Separator, Wanted};

/// Whether the line holds a word, and does not start as a number would.
pub(super) fn reads_as_title(line: Line<'_>, request: &Request<'_>) -> bool {
    let first = line.texts().next().unwrap_or_default();
    let starts_as_number =
        matches!(first.iter().find(|&&byte| byte != b'.'), Some(b'0'..=b'9' | b'+' | b'-'));
    // Bytes that are not UTF-8 are most likely letters in an older encoding.
    let is_letter = |c: char| c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER;
    let is_word = |cell: &[u8]| {
        String::from_utf8_lossy(cell).contains(is_letter)
            && !is_stand_in(cell)
            && !request.vocabulary.has(cell)
    };
    !starts_as_number && line.texts().any(is_word)
}

/// Where a row's width is known beforehand, a doubtful title is refused at once: whoever typed it
/// may be waiting for an answer.
pub(super) fn check_above_queries(line: Line<'_>, request: &Request<'_>) -> Result<(), Fault> {
    let Wanted::Usual { first_line } = request.wanted else { return Ok(()) };
    let (text, names) = (Quoted(line.text), request.names().collect::<Vec<&str>>());
    let starts_a_query = |width: usize| width == names.len() || Some(width) == first_line;

    let as_data = line.untabbed();
    if starts_a_query(as_data.width()) && as_data.texts().any(is_numeric) {
        let message =
            format!("{text} looks like a mistyped query; if it is a title, put `# ` before it");
        return Err(Fault::new(Cause::Number, message));
    }
    let width = line.width();
    let has_a_name = line.texts().any(|cell| is_one_of(cell, &names));
    let is_query_wide = width == names.len() || (starts_a_query(width) && has_a_name);
    // Merged cells above a wider header leave gaps, and empty cells at the end.
    let spans_columns =
        line.texts().take(width).any(<[u8]>::is_empty) && line.cells().count() > width;
    if line.separator != Separator::Blanks && width > 1 && is_query_wide && !spans_columns {
        let message = format!(
            "the header {text} does not name all of {}, so their order would be a guess; \
             give it with --columns",
            names.join(", ")
        );
        return Err(Fault::new(Cause::Header, message));
    }
    Ok(())
}

/// What is kept of a title until the first row shows whether it was more than that.
#[derive(Clone)]
pub(super) struct Title {
    line: u64,
    quoted: String,
    separator: Separator,
    width: usize,
    has_number: bool,
    has_digit: bool,
    /// Digits, and letters that look like them.
    is_mistyped_number: bool,
    /// The length of its first cell, if all its cells could be hexadecimal.
    hex_digits: Option<usize>,
    /// How many numbers end it.
    closing_numbers: usize,
    has_number_in_open_bracket: bool,
    /// It ends as `vector=FF,` does, where the list goes on in the next line.
    starts_list: bool,
}

impl Title {
    pub fn new(number: u64, line: Line<'_>, request: &Request<'_>) -> Self {
        let has_digit = line.text.iter().any(u8::is_ascii_digit);
        let cells = line.untabbed().texts().filter(|cell| !cell.is_empty());
        let is_like_digit = |byte: &u8| byte.is_ascii_digit() || b"lIoO".contains(byte);
        let is_hex = |cell: &[u8]| {
            let names_a_converter = is_one_of(&cell[..cell.len().min(3)], &["adc", "dac"]);
            cell.iter().all(u8::is_ascii_hexdigit) && !names_a_converter
        };
        let last_bracket = line.text.iter().rposition(|byte| b"{[(}])".contains(byte));
        let in_open_bracket = last_bracket.filter(|&at| b"{[(".contains(&line.text[at]));
        Self {
            line: number,
            quoted: Quoted(line.text).to_string(),
            separator: line.separator,
            width: line.width(),
            has_number: cells.clone().any(|cell| request.vocabulary.is_value(cell)),
            has_digit,
            is_mistyped_number: has_digit && cells.clone().flatten().all(is_like_digit),
            hex_digits: cells.clone().next().filter(|_| cells.clone().all(is_hex)).map(<[u8]>::len),
            closing_numbers: words(line.text).rev().take_while(|word| is_numeric(word)).count(),
            has_number_in_open_bracket: in_open_bracket
                .is_some_and(|at| words(&line.text[at + 1..]).any(is_numeric)),
            starts_list: starts_list(line, request),
        }
    }
}

/// A setting such as `n=3` looks much the same, so it takes one more sign.
fn starts_list(line: Line<'_>, request: &Request<'_>) -> bool {
    let Some(equals) = line.text.iter().rposition(|&byte| byte == b'=') else { return false };
    let (name, assigned) = (line.text[..equals].trim_ascii(), line.text[equals + 1..].trim_ascii());
    let is_list: bool = name.to_ascii_lowercase().ends_with(b"vector")
        || (assigned.ends_with(b",") && !assigned.ends_with(b",,") && line.width() == 1);
    is_list && words(assigned).next().is_some_and(|first| request.vocabulary.is_value(first))
}

/// In a memory file, `@0A` says where the values after it go.
pub(super) fn check_address(line: Line<'_>) -> Result<(), Fault> {
    match words(line.text).next() {
        Some([b'@', digits @ ..])
            if !digits.is_empty() && digits.iter().all(u8::is_ascii_hexdigit) =>
        {
            let message: String = format!(
                "{} sets an address, which is not read; remove it, and give the first index with \
                 --origin",
                Quoted(line.text)
            );
            Err(Fault::new(Cause::Number, message))
        }
        _ => Ok(()),
    }
}

fn words(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split(|byte| b" \t,;=".contains(byte)).filter(|word| !word.is_empty())
}

/// A line such as `radix=16` changes what every number means, so no count can settle it.
pub(super) fn check_radix(line: Line<'_>, request: &Request<'_>) -> Result<(), Fault> {
    let mut rest =
        words(line.text).skip_while(|word| !word.to_ascii_lowercase().ends_with(b"radix"));
    let radix: u32 = match &rest.nth(1).unwrap_or_default().to_ascii_lowercase()[..] {
        b"2" | b"bin" => 2,
        b"8" | b"oct" => 8,
        b"10" | b"dec" => 10,
        b"16" | b"hex" => 16,
        _ => return Ok(()),
    };
    if radix == request.vocabulary.radix.unwrap_or(10) {
        return Ok(());
    }
    let message = format!(
        "{} names a radix that the values are not read in; give {} {radix}",
        Quoted(line.text),
        request.options.radix
    );
    Err(Fault::new(Cause::Number, message))
}

/// The note on the first title that may be data, or on a header that puts the values in doubt. No
/// count can show that a key is missing, so a title that may be a row of keys is always an error.
pub(super) fn first_doubt(
    titles: &[Title],
    first_row: Line<'_>,
    request: &Request<'_>,
) -> Result<Option<Note>, InputError> {
    let row_width = first_row.width();
    let first_length = first_row.texts().next().map(<[u8]>::len).filter(|&length| length > 1);
    let mut is_under_header = false;
    for (at, title) in titles.iter().enumerate() {
        let (is_row_wide, is_last) = (title.width == row_width, at + 1 == titles.len());
        let has_cells = is_row_wide || title.separator != Separator::Blanks;
        let is_one_more_row =
            is_under_header && if row_width > 1 { has_cells } else { is_last && title.has_digit };
        let is_mistyped = is_row_wide && (title.has_number || title.is_mistyped_number);
        let ends_in_values = title.has_number_in_open_bracket
            || (is_last && (title.starts_list || title.closing_numbers.min(row_width) > 1));
        let doubt = if is_mistyped || is_one_more_row {
            "looks like a row with a mistyped or missing value"
        } else if is_row_wide && first_length.is_some() && title.hex_digits == first_length {
            "may be hexadecimal, which needs 0x"
        } else if ends_in_values {
            "ends in numbers, which need a line of their own if they are values"
        } else if is_row_wide && row_width > 1 && request.wanted == Wanted::EveryCell {
            &format!("looks like a header, so pick one column with {}", request.options.column)
        } else {
            is_under_header |= is_row_wide;
            continue;
        };
        let text = &title.quoted;
        let message = format!("this {doubt}: {text}; if it is a title, put `# ` before it");
        if request.vocabulary.has_ranges && (is_mistyped || is_one_more_row) {
            return Err(Fault::new(Cause::Header, message).on_line(title.line));
        }
        return request.doubt(title.line, Cause::Header, message).map(Some);
    }
    Ok(None)
}
