//! Finds what the queries call their columns, which bears on how the table is read.
//!
//! A header of words looks just like a row of words. If the other file of the join has one of those
//! words at its top too, then both lines are headers:
//!
//! ```text
//! table           queries
//! city,country    city,visits     both start with `city`, so that is no key
//! Oslo,Norway     Oslo,3
//! ```

use crate::sources::Spec;
use crate::text::lines::whole_text;
use crate::text::{ColumnRef, Headings, Hints, Line, Separator, number};

/// A header is looked for in so many lines.
const LINES: usize = 8;

/// What is known of the queries before they are read.
pub(crate) struct QueryPreview<'a> {
    /// The columns that the user has chosen.
    pub columns: &'a [String],
    pub hints: Hints,
    /// Returns the first bytes of the queries, or none. It may have to wait for them, so it is
    /// called only where they are needed.
    pub opening: &'a dyn Fn() -> Vec<u8>,
}

impl QueryPreview<'_> {
    /// The queries' headings, or their first cells where it is not sure that they have a header.
    /// Only keys of text, and a list with a chosen column, have any use for them.
    pub(super) fn headings(&self, spec: &Spec) -> Headings {
        let is_name =
            |column: &&String| ColumnRef::parse(column).is_ok_and(|one| one.name().is_some());
        let named: Vec<String> =
            self.columns.iter().filter(is_name).map(|name| name.trim().to_owned()).collect();
        let is_list_of_a_column: bool = !spec.keys && !spec.points && !spec.column.is_empty();
        if self.hints.header == Some(false) || !(spec.has_text_keys() || is_list_of_a_column) {
            return Headings::default();
        }
        if is_list_of_a_column && !self.columns.is_empty() {
            return Headings { names: named, are_sure: true };
        }
        let lines: Vec<Vec<String>> = self.first_lines();
        let first: Vec<String> = lines.first().cloned().unwrap_or_default();
        let has_names = |line: &&Vec<String>| {
            named.iter().all(|name| line.iter().any(|cell| cell.eq_ignore_ascii_case(name)))
        };
        // Lines of several cells are no queries without a header, since each line would be one key.
        let table: &[Vec<String>] =
            &lines[lines.iter().position(|line| line.len() > 1).unwrap_or(lines.len())..];
        let header: Option<&Vec<String>> = table.first().filter(|header| {
            !header.iter().any(|cell| number::is_numeric(cell.as_bytes()))
                && 2 * table.iter().filter(|line| line.len() > 1).count() > table.len()
        });
        match header {
            _ if is_list_of_a_column => Headings {
                names: if first.len() == 1 { first } else { Vec::new() },
                are_sure: false,
            },
            _ if !named.is_empty() => Headings {
                names: lines.iter().find(has_names).cloned().unwrap_or(named.clone()),
                are_sure: true,
            },
            Some(header) if self.columns.is_empty() => {
                Headings { names: header.clone(), are_sure: true }
            }
            _ => Headings { names: first, are_sure: self.hints.header == Some(true) },
        }
    }

    /// The filled cells of each of the first lines, leaving out comments and blank lines.
    fn first_lines(&self) -> Vec<Vec<String>> {
        let text: String = whole_text(&(self.opening)()).unwrap_or_default();
        let cells = |line: &str| {
            let own: Option<Separator> =
                Separator::all_in(line.as_bytes()).next().filter(|&one| one != Separator::BLANKS);
            let cells = Line::split(
                line.as_bytes(),
                self.hints.delimiter.or(own).unwrap_or(Separator::TAB),
            )
            .texts();
            cells
                .filter(|cell| !cell.is_empty())
                .map(|cell| String::from_utf8_lossy(cell).into_owned())
                .collect::<Vec<String>>()
        };
        text.lines()
            .filter(|line| !line.starts_with("# "))
            .map(cells)
            .filter(|cells| !cells.is_empty())
            .take(LINES)
            .collect()
    }
}
