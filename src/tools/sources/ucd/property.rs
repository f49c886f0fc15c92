//! Which property of a file is wanted, and the text that it has at each code point.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::records::{LAST_CODE_POINT, Record, Records};
use crate::text::Quoted;

/// The long names that `@missing` lines use, for a file that has lost its headings.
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
const UNICODE_DATA_COLUMNS: usize = 15;

#[derive(Clone)]
pub(super) struct Assignment<'a> {
    pub line: u64,
    pub code_points: RangeInclusive<usize>,
    pub text: &'a str,
}

pub(super) struct Property<'a> {
    pub rows: Vec<Assignment<'a>>,
    pub defaults: Vec<Assignment<'a>>,
    /// The value whose code points are wanted as a set.
    pub member: Option<&'a str>,
}

impl<'a> Property<'a> {
    /// `column` counts from 1, where the code points are.
    pub fn choose(
        records: &'a Records,
        name: Option<&str>,
        column: Option<usize>,
    ) -> Result<Self, String> {
        let is_named =
            |record: &Record| name.zip(record.fields.first()).is_some_and(|(a, b)| is_same(a, b));
        let has_value = |record: &Record| record.fields.get(1).is_some_and(|text| !text.is_empty());
        // As in `0340 ; NFC_QC; N`.
        if column.is_none() && records.rows.iter().any(|row| is_named(row) && has_value(row)) {
            return Ok(Self::in_column(records, 3, is_named));
        }
        let width: usize = records.rows.iter().map(|row| row.fields.len() + 1).max().unwrap_or(1);
        let mut property: Self = match column {
            Some(column) if (2..=width).contains(&column) => {
                Self::in_column(records, column, |_| true)
            }
            Some(_) => return Err(format!("--column must be from 2 to {width} for this file")),
            None if name.is_some() || !records.rows.iter().any(has_value) => {
                Self::in_column(records, 2, |_| true)
            }
            None if records.rows.iter().all(has_value) => {
                return Err(format!("it has {width} columns, so choose one with --column, from 2"));
            }
            None => return Err(Self::in_column(records, 2, |_| true).several()),
        };
        if let Some(name) = name {
            property.keep_set(name, records)?;
        } else if width == 1 {
            property.member = Some("");
        }
        Ok(property)
    }

    fn in_column(records: &'a Records, column: usize, is_wanted: impl Fn(&Record) -> bool) -> Self {
        let assignments = |all: &'a [Record]| -> Vec<Assignment<'a>> {
            let assignment = |record: &'a Record| Assignment {
                line: record.line,
                code_points: record.code_points.clone(),
                text: record.fields.get(column - 2).map_or("", String::as_str),
            };
            all.iter().filter(|record| is_wanted(record)).map(assignment).collect()
        };
        let (rows, mut defaults) = (assignments(&records.rows), assignments(&records.defaults));
        if column == 2 {
            // `@missing: 0000..10FFFF; Emoji; No` does not make every code point an emoji.
            let mut names_a_property = records.defaults.iter().map(|line| line.fields.len() > 1);
            defaults.retain(|_| names_a_property.next() == Some(false));
        }
        if records.rows[0].fields.len() + 1 == UNICODE_DATA_COLUMNS {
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
        Self { rows, defaults, member: None }
    }

    fn keep_set(&mut self, name: &str, records: &'a Records) -> Result<(), String> {
        let all: Vec<&str> = [distinct(&self.rows), distinct(&self.defaults)].concat();
        let member: &str = as_in_rows(name, &all, records).ok_or_else(|| {
            format!("it has no property {}, but only {}", Quoted(name.as_bytes()), listing(&all))
        })?;
        // Other rows matter only where they override a default, and may overlap these.
        if self.defaults.iter().all(|default| default.text != member) {
            self.rows.retain(|row| row.text == member);
        }
        self.member = Some(member);
        Ok(())
    }

    pub fn several(&self) -> String {
        format!("it has several properties, so choose one with --property: {}", self.values())
    }

    pub fn values(&self) -> String {
        listing(&distinct(&self.rows))
    }
}

/// The spelling that the rows use for a value.
fn as_in_rows<'a>(name: &str, used: &[&'a str], records: &Records) -> Option<&'a str> {
    let exactly = |name: &str| used.iter().copied().find(|&text| text == name);
    let headed = records.short_names.iter().map(|(long, short)| (long.as_str(), short.as_str()));
    let aliases = headed.chain(SHORT_NAMES).filter(|(long, _)| is_same(long, name));
    exactly(name)
        .or_else(|| used.iter().copied().find(|text| is_same(text, name)))
        .or_else(|| aliases.filter_map(|(_, short)| exactly(short)).min())
}

/// Unicode's loose matching: case, blanks, hyphens and underscores do not count.
fn is_same(one: &str, other: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(|byte| !b" -_".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

fn distinct<'a>(assignments: &[Assignment<'a>]) -> Vec<&'a str> {
    let mut seen: HashSet<&str> = HashSet::new();
    assignments.iter().map(|assignment| assignment.text).filter(|text| seen.insert(text)).collect()
}

fn listing(names: &[&str]) -> String {
    const MOST: usize = 60;
    let mut seen: HashSet<&str> = HashSet::new();
    let names: Vec<&str> = names.iter().copied().filter(|name| seen.insert(name)).collect();
    let shown = names.iter().take(MOST).map(|name| Quoted(name.as_bytes()).to_string());
    let rest = (names.len() > MOST).then(|| format!("and {} more", names.len() - MOST));
    shown.chain(rest).collect::<Vec<String>>().join(", ")
}
