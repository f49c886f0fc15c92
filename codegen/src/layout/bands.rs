//! Rows that start with one constant and end with another: only the band between is stored.

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use super::search::{Kind, Search, compose};
use super::{Cost, Layout, Plan, Values, majority};
use crate::program::Comparison::{AtLeast, Less};
use crate::program::{Body, Expr, Program, Source};

/// What rows hold on either side of their bands.
#[derive(Clone, Copy)]
struct Sides {
    before: u64,
    after: u64,
}

impl Sides {
    fn band(self, row: &[u64]) -> Range<usize> {
        let end = row.len() - row.iter().rev().take_while(|&&value| value == self.after).count();
        row[..end].iter().take_while(|&&value| value == self.before).count()..end
    }
}

/// The bands lie end to end in `values`; row r's is at `offsets[r]..offsets[r + 1]`.
struct Bands {
    ends: Plan,
    offsets: Plan,
    values: Plan,
    sides: Sides,
}

/// Where a row's band lies among all the stored values: its first position, and one past its last.
pub(crate) fn extent(body: &mut Body, offsets: Source, row: &Expr) -> (Expr, Expr) {
    (body.bind("first", offsets.at(row)), body.bind("limit", offsets.at(row + 1)))
}

/// The position of the value that lies `distance` before the end of a row's band. If the band is
/// shorter than that, the function returns `before`.
pub(crate) fn position(
    body: &mut Body,
    offsets: Source,
    row: &Expr,
    distance: Expr,
    before: u64,
) -> Expr {
    let distance = body.bind("distance", distance);
    let (first, limit) = extent(body, offsets, row);
    body.return_if(&limit, Less, first + &distance, before);
    limit - distance
}

pub(super) fn row_plans(values: &Values, row_length: usize, search: Search) -> Vec<Plan> {
    let rows = values.chunks(row_length);
    let varied = rows.clone().filter(|row| row.iter().any(|&value| value != row[0]));
    let sides = Sides {
        before: majority(varied.clone().map(|row| row[0])),
        after: majority(varied.map(|row| row[row_length - 1])),
    };
    let (mut ends, mut offsets, mut stored) = (Vec::new(), vec![0], Vec::new());
    for row in rows {
        let band = sides.band(row);
        ends.push(band.end as u64);
        stored.extend_from_slice(&row[band]);
        offsets.push(stored.len() as u64);
    }
    if !saves_enough(stored.len(), values.len()) {
        return Vec::new();
    }
    if stored.is_empty() {
        stored.push(sides.before);
    }
    let parts = [ends, offsets, stored].map(|part| search.deeper().plans(&Rc::new(part)));
    compose(parts, |[ends, offsets, values]| Rc::new(Bands { ends, offsets, values, sides }))
}

fn saves_enough(stored: usize, whole: usize) -> bool {
    stored * 8 < whole * 7
}

impl Layout for Bands {
    fn cost(&self) -> Cost {
        let second_offset = Cost { bytes: 0, ..self.offsets.cost() };
        self.ends.cost() + self.offsets.cost() + second_offset + self.values.cost()
    }

    fn build(&self, program: &mut Program, role: &'static str) -> Source {
        let ends = self.ends.build(program, "ends");
        let offsets = self.offsets.build(program, "offsets");
        let values = self.values.build(program, role);
        let (mut body, [row, column]) = Body::taking(["row", "column"]);
        let end = body.bind("end", ends.at(&row));
        body.return_if(&column, AtLeast, &end, self.sides.after);
        let position = position(&mut body, offsets, &row, end - column, self.sides.before);
        program.add_function(body.returning(role, values.at(position)))
    }

    fn takes_rows(&self) -> bool {
        true
    }
}

impl fmt::Display for Bands {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "bands({}, {}, {})", self.ends, self.offsets, self.values)
    }
}

/// A whole table as one band, whose edges are constants in the code and cost no read.
struct Trimmed {
    band: Range<usize>,
    values: Plan,
    sides: Sides,
}

pub(super) fn trimmed_plans(values: &Values, search: Search) -> Vec<Plan> {
    let sides = Sides { before: values[0], after: values[values.len() - 1] };
    let mut band = sides.band(values);
    // Blocks that repeat in a table tend to be aligned, and must stay so.
    band.start -= band.start % (band.len() / 32).next_power_of_two();
    if !saves_enough(band.len(), values.len()) {
        return Vec::new();
    }
    let stored: Values = Rc::new(values[band.start..band.end.max(band.start + 1)].to_vec());
    let wrap = |values: Plan| -> Plan { Rc::new(Trimmed { band: band.clone(), values, sides }) };
    search.without(Kind::Trim).without(Kind::Ramp).plans(&stored).into_iter().map(wrap).collect()
}

impl Layout for Trimmed {
    fn cost(&self) -> Cost {
        self.values.cost()
    }

    fn build(&self, program: &mut Program, role: &'static str) -> Source {
        let values = self.values.build(program, role);
        let (start, end) = (self.band.start as u64, self.band.end as u64);
        let (mut body, [index]) = Body::taking(["index"]);
        if start > 0 {
            body.return_if(&index, Less, start, self.sides.before);
        }
        body.return_if(&index, AtLeast, end, self.sides.after);
        program.add_function(body.returning(role, values.at(index - start)))
    }
}

impl fmt::Display for Trimmed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "band({})", self.values)
    }
}
