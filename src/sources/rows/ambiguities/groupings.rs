//! Finds lists whose separators may be within numbers, as in `1,000`, `1 000` and `0,5`.
//!
//! Each row is classed by what it would be as one number. A row that cannot be one, such as
//! `1,2,3`, mostly clears the whole file: its commas are separators, so the others are too.

use std::collections::BTreeMap;

use super::{Ambiguity, Sighting};
use crate::sources::Spec;
use crate::text::{NumberNotation, ReadRequest, Row, Separator, number};

const NO_BREAK_SPACES: [&str; 3] = ["\u{A0}", "\u{2007}", "\u{202F}"];

/// What a row would be as one number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grouping {
    /// A single cell, such as `999`.
    Ungrouped,
    /// The mark between its thousands, and whether a group starts with 0. Such a group is hardly a
    /// number of its own.
    Thousands(u8, bool),
    /// Such as `0,5`.
    DecimalComma,
    /// The row cannot be one number.
    SeveralNumbers,
}

/// The classes of all the rows so far.
#[derive(Default)]
pub(super) struct Groupings {
    /// The first line of each class.
    first_lines: BTreeMap<Grouping, u64>,
    rows: usize,
    last_width: usize,
    /// Whether some row but the last has one cell. A short last line is how a list of pairs ends.
    has_short_row: bool,
    /// Whether a row with another separator has a comma.
    has_comma_in_cell: bool,
}

impl Groupings {
    pub fn observe(&mut self, row: &Row<'_>, notation: NumberNotation) {
        self.has_short_row |= self.last_width == 1;
        self.has_comma_in_cell |=
            row.line.separator != Separator::COMMA && row.line.text.contains(&b',');
        self.first_lines.entry(grouping(row, notation)).or_insert(row.number);
        (self.rows, self.last_width) = (self.rows + 1, row.width);
    }

    /// The ambiguity that the rows show together, if any.
    pub fn sighting(&self, request: &ReadRequest<'_>, spec: &Spec) -> Option<Sighting> {
        let first = |grouping: Grouping| self.first_lines.get(&grouping).copied();
        let takes_decimals: bool = request.notation != NumberNotation::Whole;
        let takes_all: bool = request.columns.is_empty();
        let are_single: bool =
            first(Grouping::SeveralNumbers).is_none() && (self.rows > 1 || takes_decimals);
        if let Some(line) = first(Grouping::DecimalComma) {
            let takes_first: bool = takes_all || spec.column == ["1"];
            let is_suspect: bool = match takes_decimals {
                true => takes_first && (are_single || self.has_comma_in_cell),
                false => takes_all && are_single && self.has_short_row,
            };
            return is_suspect.then_some((Ambiguity::DecimalCommas, line));
        }
        // With one column chosen, `1,200` is far more likely an index and its value.
        let earliest = |mark: u8| {
            let plain: Option<u64> = first(Grouping::Thousands(mark, false)).filter(|_| takes_all);
            plain.into_iter().chain(first(Grouping::Thousands(mark, true))).min()
        };
        let may_have_spaces: bool =
            first(Grouping::Ungrouped).or(first(Grouping::Thousands(b' ', true))).is_some();
        match (earliest(b','), earliest(b' ')) {
            _ if !are_single => None,
            (Some(line), _) => Some((Ambiguity::ThousandsCommas, line)),
            (None, line) => Some((Ambiguity::ThousandsSpaces, line.filter(|_| may_have_spaces)?)),
        }
    }
}

/// Classes one row.
fn grouping(row: &Row<'_>, notation: NumberNotation) -> Grouping {
    if row.width == 1 {
        return Grouping::Ungrouped;
    }
    let (text, mark): (&[u8], u8) = (row.line.text.trim_ascii(), row.line.separator.byte());
    let are_digits = |group: &[u8]| !group.is_empty() && group.iter().all(u8::is_ascii_digit);
    let starts_fraction =
        |&byte: &u8| notation != NumberNotation::Whole && byte != mark && b".,".contains(&byte);
    let fraction: Option<usize> =
        text.iter().rposition(starts_fraction).filter(|&at| are_digits(&text[at + 1..]));
    let whole: &[u8] = &text[..fraction.unwrap_or(text.len())];
    let mut groups = whole.strip_prefix(b"-").unwrap_or(whole).split(|&byte| byte == mark);
    let first: &[u8] = groups.next().unwrap_or_default();
    let leads: bool = are_digits(first) && first.len() <= 3 && first[0] != b'0';
    let is_thousand = |group: &[u8]| are_digits(group) && group.len() == 3;
    if leads && b", ".contains(&mark) && groups.clone().all(is_thousand) {
        return Grouping::Thousands(mark, groups.any(|group| group[0] == b'0'));
    }
    let is_decimal: bool = mark == b',' && number::read(text, 10, |_| Ok(())).is_ok();
    if is_decimal { Grouping::DecimalComma } else { Grouping::SeveralNumbers }
}

/// Whether a no-break space stands between a digit and just three more.
pub(super) fn has_no_break_group(text: &[u8]) -> bool {
    let is_group_at = |at: usize, space: &str| {
        let digits = text[at + space.len()..].iter().take_while(|byte| byte.is_ascii_digit());
        text[..at].last().is_some_and(u8::is_ascii_digit) && digits.count() == 3
    };
    let has_group =
        |space: &&str| memchr::memmem::find_iter(text, space).any(|at| is_group_at(at, space));
    !text.is_ascii() && NO_BREAK_SPACES.iter().any(has_group)
}
