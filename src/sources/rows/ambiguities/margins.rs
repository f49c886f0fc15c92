//! Finds what may stand around a list's values without being one of them.
//!
//! ```text
//! Sizes       Totals        SharedColumn
//! 2 3   ◀─    jan,10        id,price     ◀─ the queries have `id` too,
//! 1 2 3       feb,20        7,10            and it does not count 0, 1, …
//! 4 5 6       Total,30 ◀─   9,20
//! ```

use num::ToPrimitive;

use super::{Ambiguity, Sheet, Sighting};
use crate::options::message;
use crate::sources::{Spec, exact};
use crate::text::{Cause, Fault, Note, Quoted, ReadRequest, Row, fault, number};

/// A first row whose product is the number of values below it, as `2 3` is above six.
#[derive(Default)]
pub(super) struct Sizes {
    /// The first row's line and width.
    first: Option<(u64, usize)>,
    /// The product of the first row's cells, if they could be sizes.
    product: Option<u64>,
    cells_below: u64,
    has_other_widths: bool,
    last_line: u64,
}

impl Sizes {
    pub fn observe(&mut self, row: &Row<'_>, spec: &Spec) {
        self.last_line = row.number;
        if let Some((_, width)) = self.first {
            self.cells_below += row.width as u64;
            self.has_other_widths |= row.width != width;
            return;
        }
        self.first = Some((row.number, row.width));
        if row.width <= 4 && spec.hints.header.is_none() {
            let mut sizes = row.texts().take(row.width).map(number::unsigned);
            self.product = sizes.try_fold(1, |product: u64, size| product.checked_mul(size?));
        }
    }

    /// The first row's line, if it counts the cells below it.
    fn line(&self) -> Option<u64> {
        let counts_the_rest: bool = self.cells_below > 1 && self.product == Some(self.cells_below);
        self.first.filter(|_| counts_the_rest).map(|(line, _)| line)
    }

    pub fn sighting(&self) -> Option<Sighting> {
        self.line().filter(|_| self.has_other_widths).map(|line| (Ambiguity::Sizes, line))
    }

    /// Notes for rows of one width: that the first counts the others, which is then mostly chance,
    /// or that they are pairs and both halves were taken.
    pub fn notes(&self, request: &ReadRequest<'_>) -> Vec<Note> {
        if self.has_other_widths || self.cells_below == 0 {
            return Vec::new();
        }
        let takes_pairs: bool = request.columns.is_empty()
            && !request.is_counted
            && self.first.is_some_and(|(_, width)| width == 2);
        let of_pairs = || {
            let message = message!(
                "up to here lines hold two numbers, and both were taken; {} takes one",
                Spec::COLUMN
            );
            Note::new(self.last_line, message)
        };
        let of_sizes: Option<Note> =
            self.line().map(|line| Note::new(line, Ambiguity::Sizes.message()));
        of_sizes.into_iter().chain(takes_pairs.then(of_pairs)).collect()
    }
}

/// A last row that is labelled as totals, or that has no label and is the sum of the others.
#[derive(Default)]
pub(super) struct Totals {
    last_line: u64,
    /// Whether the latest row is labelled as totals.
    is_labelled: bool,
    /// Whether the latest row's first cell is filled.
    has_label: bool,
    /// Whether that cell is empty, although the one above it is filled.
    has_lost_label: bool,
}

impl Totals {
    pub fn observe(&mut self, row: &Row<'_>) {
        let has_label: bool = row.cell(0).is_some_and(|cell| !cell.text.is_empty());
        *self = Self {
            last_line: row.number,
            is_labelled: self.last_line > 0 && row.count() > 1 && row.line.is_labelled_as_totals(),
            has_label,
            has_lost_label: self.has_label && !has_label,
        };
    }

    pub fn sighting(&self, sheet: &Sheet) -> Option<Sighting> {
        let has_totals: bool = self.is_labelled || (self.has_lost_label && ends_in_sum(sheet));
        has_totals.then_some((Ambiguity::Totals, self.last_line))
    }
}

/// Whether the first field's last value is within 0.5% of the sum of the others, which may have
/// been rounded.
fn ends_in_sum(sheet: &Sheet) -> bool {
    let value = |row: usize| {
        exact::parse(&String::from_utf8_lossy(sheet.text(row * sheet.width())))?.to_f64()
    };
    let last: usize = sheet.count() - 1;
    let sum: Option<f64> = (0..last).map(value).sum();
    last > 1
        && sum.zip(value(last)).is_some_and(|(sum, total)| (sum - total).abs() <= 0.005 * sum.abs())
}

/// In a join, a column that both the list and the queries have. A list is looked up by a row's
/// position, so unless that column counts the rows, it was meant to be the key.
#[derive(Default)]
pub(super) struct SharedColumn {
    rows: i128,
    /// The column's number from 0, and its heading.
    found: Option<(usize, String)>,
}

impl SharedColumn {
    /// Fails at the first row whose cell in the shared column is not its index.
    pub fn check(
        &mut self,
        row: &Row<'_>,
        request: &ReadRequest<'_>,
        spec: &Spec,
    ) -> Result<(), Fault> {
        if self.rows == 0 && spec.shape.is_none() {
            let wanted: &[usize] = row.dialect.columns.as_ref().map_or(&[], |all| &all.wanted);
            let mut headings = row.dialect.headings().into_iter().enumerate();
            self.found = headings.find(|(column, heading)| {
                !wanted.contains(column) && request.headings.has(heading.as_bytes())
            });
        }
        let index: i128 = spec.origin.first().unwrap_or(&0) + self.rows;
        self.rows += 1;
        let Some((column, heading)) = &self.found else { return Ok(()) };
        let cell: &[u8] = row.cell(*column).map_or(&[], |cell| cell.text);
        if number::integer(cell, spec.number_radix()) == Ok(Some(index)) {
            return Ok(());
        }
        let name = Quoted(heading.as_bytes());
        Err(fault!(
            Cause::Header,
            "the queries have the column {name} too, but a list is looked up by a row's place; give \
             {} {}, or confirm the list with {}",
            Spec::KEYS,
            Spec::KEY_COLUMN.of(heading),
            Spec::SHAPE
        ))
    }
}
