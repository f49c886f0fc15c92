//! Chooses the property of a file that is wanted, and finds the text that it has in each row.
//!
//! The files come in three forms, so `--property` means different things:
//!
//! ```text
//! 0041..005A ; Latin             one property       --property Latin gives a set
//! 0340..0341 ; NFC_QC; N         several, by name   --property NFC_QC picks rows, and gives `N`
//! 0041;LATIN CAPITAL …;Lu;0;…    several columns    --column 3 gives `Lu`
//! ```
//!
//! Columns count from 1, where the code points are.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::super::literals::listed;
use super::records::{LAST_CODE_POINT, UcdFile, UcdRecord};
use crate::options::{Message, message};
use crate::sources::{Spec, bail};
use crate::text::Quoted;

/// The long names that `@missing` lines use, each with the short one that rows use. A file's
/// headings usually give these, and this list is for one that has lost them.
const SHORT_NAMES: [(&str, &str); 12] = [
    ("Left_To_Right", "L"),
    ("Right_To_Left", "R"),
    ("Arabic_Letter", "AL"),
    ("European_Terminator", "ET"),
    ("Boundary_Neutral", "BN"),
    ("Neutral", "N"),
    ("Wide", "W"),
    ("Unknown", "XX"),
    ("Prefix_Numeric", "PR"),
    ("Ideographic", "ID"),
    ("Not_Reordered", "0"),
    ("Non_Joining", "U"),
];

/// UnicodeData.txt has no `@missing` lines. These are its defaults, by column.
const UNICODE_DATA_DEFAULTS: [(usize, &str); 3] = [(3, "Cn"), (4, "0"), (10, "N")];
/// The columns of UnicodeData.txt whose numbers are decimal.
const UNICODE_DATA_DECIMALS: [usize; 4] = [4, 7, 8, 9];
const UNICODE_DATA_COLUMNS: usize = 15;

/// The names of what the rows marked C and S make up in CaseFolding.txt.
const SIMPLE_FOLDING: [&str; 2] = ["Simple_Case_Folding", "scf"];

/// In the rows of these properties, an empty field maps a code point to nothing at all.
const MAY_MAP_TO_NOTHING: [&str; 2] = ["NFKC_CF", "NFKC_SCF"];
/// The label that stands for such a mapping.
pub(super) const EMPTY_MAPPING: &str = "empty";

/// The text that a property has on a range of code points.
#[derive(Clone)]
pub(super) struct Assignment<'a> {
    /// The line that says so, or 0 if none does.
    pub line: u64,
    pub code_points: RangeInclusive<usize>,
    pub text: &'a str,
}

/// One property of a file.
pub(super) struct Property<'a> {
    pub rows: Vec<Assignment<'a>>,
    /// The values for code points that have no row. A later one overrides an earlier.
    pub defaults: Vec<Assignment<'a>>,
    /// The value whose code points are wanted as a set.
    pub member: Option<&'a str>,
    /// Whether its values are known to be decimal, however much they look like code points.
    pub is_decimal: bool,
}

impl<'a> Property<'a> {
    /// The property that `--property` and `--column` ask for, or the file's only one. Several names
    /// give the rows of any of them.
    pub fn choose(
        records: &'a UcdFile,
        names: &[String],
        column: Option<usize>,
    ) -> Result<Self, Message> {
        let names: Vec<&str> = match names {
            [name] if SIMPLE_FOLDING.iter().any(|alias| matches_loosely(alias, name)) => {
                vec!["C", "S"]
            }
            _ => names.iter().map(String::as_str).collect(),
        };
        let has_field = |record: &UcdRecord, at: usize, name: &str| {
            record.fields.get(at).is_some_and(|field| matches_loosely(name, field))
        };
        let is_named = |record: &UcdRecord| names.iter().any(|name| has_field(record, 0, name));
        let has_value = |record: &UcdRecord| !text_in(record, 3).is_empty();
        let width: usize = records.rows.iter().map(|row| row.fields.len() + 1).max().unwrap_or(1);
        if column.is_some_and(|column| !(2..=width).contains(&column)) {
            bail!("{} must be from 2 to {width} for this file", Spec::COLUMN);
        }
        // As in `0340 ; NFC_QC; N`, where the name picks rows and a later column has their values.
        let of_values: usize = column.unwrap_or(3);
        let is_a_value =
            |row: &UcdRecord| names.iter().any(|name| has_field(row, of_values - 2, name));
        if records.rows.iter().any(|row| is_named(row) && has_value(row))
            && (column.is_none() || !records.rows.iter().any(is_a_value))
        {
            let has_rows = |name: &str| {
                records.rows.iter().any(|row| has_field(row, 0, name) && has_value(row))
            };
            return match names.iter().find(|name| !has_rows(name) && names != ["C", "S"]) {
                Some(name) => Err(message!(
                    "{} has no values in it, so it cannot be joined to a property that has",
                    Quoted(name.as_bytes()).to_string()
                )),
                None => Ok(Self::in_column(records, of_values, is_named)),
            };
        }
        let mut property: Self = match column {
            Some(column) => Self::in_column(records, column, |_| true),
            None if !names.is_empty() || !records.rows.iter().any(has_value) => {
                Self::in_column(records, 2, |_| true)
            }
            None if records.rows.iter().all(has_value) => {
                bail!("it has {width} columns, so choose one with {}, from 2", Spec::COLUMN);
            }
            None => return Err(Self::in_column(records, 2, |_| true).several_properties()),
        };
        if !names.is_empty() {
            property.keep_set(&names, records)?;
        } else if width == 1 {
            property.member = Some("");
        }
        Ok(property)
    }

    /// The property in one column of the wanted rows, with its defaults spelled as those rows spell
    /// them.
    fn in_column(
        records: &'a UcdFile,
        column: usize,
        is_wanted: impl Fn(&UcdRecord) -> bool,
    ) -> Self {
        let assignments = |all: &'a [UcdRecord]| -> Vec<Assignment<'a>> {
            let assignment = |record: &'a UcdRecord| Assignment {
                line: record.line,
                code_points: record.code_points.clone(),
                text: text_in(record, column),
            };
            all.iter().filter(|record| is_wanted(record)).map(assignment).collect()
        };
        let (rows, mut defaults) = (assignments(&records.rows), assignments(&records.defaults));
        if column == 2 {
            // `@missing: 0000..10FFFF; Emoji; No` does not make every code point an emoji.
            let mut names_a_property = records.defaults.iter().map(|line| line.fields.len() > 1);
            defaults.retain(|_| names_a_property.next() == Some(false));
        }
        let is_unicode_data: bool = records.rows[0].fields.len() + 1 == UNICODE_DATA_COLUMNS;
        if is_unicode_data {
            let known = UNICODE_DATA_DEFAULTS.iter().filter(|&&(at, _)| at == column);
            let everywhere = |&(_, text): &(usize, &'a str)| Assignment {
                line: 0,
                code_points: 0..=LAST_CODE_POINT,
                text,
            };
            defaults.splice(..0, known.map(everywhere));
        }
        let used: Vec<&str> = distinct(&rows);
        for default in &mut defaults {
            default.text = as_in_rows(default.text, &used, records).unwrap_or(default.text);
        }
        let is_decimal: bool = is_unicode_data && UNICODE_DATA_DECIMALS.contains(&column);
        Self { rows, defaults, member: None, is_decimal }
    }

    /// Turns the property into the set of code points that have any of these values. All of those
    /// are respelled as the first.
    fn keep_set(&mut self, names: &[&str], records: &'a UcdFile) -> Result<(), Message> {
        let has_lists: bool = self.has_lists_of_scripts();
        let parts = move |text: &'a str| text.split(move |blank: char| has_lists && blank == ' ');
        let texts: Vec<&str> = [distinct(&self.rows), distinct(&self.defaults)].concat();
        let all: Vec<&str> = texts.into_iter().flat_map(parts).collect();
        let spelled = |name: &&str| {
            as_in_rows(name, &all, records).ok_or_else(|| {
                format!(
                    "it has no property {}, but only {}",
                    Quoted(name.as_bytes()),
                    listing(&all)
                )
            })
        };
        let members: Vec<&'a str> = names.iter().map(spelled).collect::<Result<_, String>>()?;
        for assignment in self.rows.iter_mut().chain(&mut self.defaults) {
            if parts(assignment.text).any(|part| members.contains(&part)) {
                assignment.text = members[0];
            }
        }
        // Other rows matter only where they override a default, and may overlap these.
        if self.defaults.iter().all(|default| default.text != members[0]) {
            self.rows.retain(|row| row.text == members[0]);
        }
        self.member = Some(members[0]);
        Ok(())
    }

    /// Whether the values are lists, as in `0964 ; Beng Deva`. Any other value with a blank, such
    /// as a block's name, is a single one.
    fn has_lists_of_scripts(&self) -> bool {
        let is_code = |word: &str| matches!(word.as_bytes(), [b'A'..=b'Z', b'a'..=b'z', _, _]);
        self.rows.iter().all(|row| row.text.split_whitespace().all(is_code))
    }

    /// Whether the file leaves most code points to their Script, which it does not list.
    pub fn defers_to_script(&self) -> bool {
        self.defaults.iter().any(|default| default.text == "<script>")
    }

    /// The error for a file that needs `--property`.
    pub fn several_properties(&self) -> Message {
        message!(
            "it has several properties, so choose one with {}: {}",
            Spec::PROPERTY,
            self.values()
        )
    }

    /// The distinct values, listed for a message.
    pub fn values(&self) -> String {
        listing(&distinct(&self.rows))
    }
}

/// A row's text in a column, which is empty if the row stops before it.
fn text_in(record: &UcdRecord, column: usize) -> &str {
    match (&record.fields[..], column) {
        ([name, mapping], 3) if mapping.is_empty() && MAY_MAP_TO_NOTHING.contains(&&**name) => {
            EMPTY_MAPPING
        }
        (fields, _) => fields.get(column - 2).map_or("", String::as_str),
    }
}

/// The spelling among `used` that stands for `name`: the same text, one that matches loosely, or
/// its short name.
fn as_in_rows<'a>(name: &str, used: &[&'a str], records: &UcdFile) -> Option<&'a str> {
    let exactly = |name: &str| used.iter().copied().find(|&text| text == name);
    let headed = records.short_names.iter().map(|(long, short)| (long.as_str(), short.as_str()));
    let aliases = headed.chain(SHORT_NAMES).filter(|(long, _)| matches_loosely(long, name));
    exactly(name)
        .or_else(|| used.iter().copied().find(|text| matches_loosely(text, name)))
        .or_else(|| aliases.filter_map(|(_, short)| exactly(short)).min())
}

/// Unicode's loose matching: case, blanks, hyphens and underscores do not count.
fn matches_loosely(one: &str, other: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(|byte| !b" -_".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

/// The texts, each once, in the order in which they first appear.
fn distinct<'a>(assignments: &[Assignment<'a>]) -> Vec<&'a str> {
    let mut seen: HashSet<&str> = HashSet::new();
    assignments.iter().map(|assignment| assignment.text).filter(|text| seen.insert(text)).collect()
}

fn listing(names: &[&str]) -> String {
    let mut seen: HashSet<&str> = HashSet::new();
    let distinct = names.iter().filter(|name| seen.insert(name));
    listed(distinct.map(|name| Quoted(name.as_bytes()).to_string()).collect())
}
