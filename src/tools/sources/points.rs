//! A data sheet's points: rows of x and y, in order of x.

use std::io::Read;

use num::BigRational;

use super::Samples;
use super::decimals::Decimals;
use super::doubts::Doubts;
use super::exact::Factor;
use super::fields::PlacedCell;
use super::file::{self, Options};
use super::polyline::{Point, Polyline};
use crate::text::{Cause, Fault, InputError, Note, Quoted, Request, Row};

/// Exact fractions take some hundred bytes a point.
const MOST_POINTS: usize = 1 << 20;

/// The error says where and why. `factors` are for x and y, whichever of them is the index.
pub(crate) fn read(
    input: impl Read,
    options: Options<'_>,
    factors: &[Factor; 2],
    is_inverse: bool,
    mut on_note: impl FnMut(&Note),
) -> Result<Samples, String> {
    let (first_two, are_chosen) = (["1", "2"].map(str::to_owned), !options.columns.is_empty());
    let columns: &[String] = if are_chosen { options.columns } else { &first_two };
    // Each row has its own x, so a line that is wrongly skipped moves no other.
    let request: Request<'_> = Options { columns, ..options }.request(false)?;
    let (mut decimals, mut doubts) = (Decimals::new(request.notation), Doubts::new(&request));
    let mut points: Vec<Point> = Vec::new();
    let on_row = |row: &Row<'_>| {
        if are_chosen {
            doubts.observe(row, 0);
        } else {
            check_is_pair(row)?;
        }
        if points.len() == MOST_POINTS {
            let message = format!("there are more points than the limit of {MOST_POINTS} (2^20)");
            return Err(Fault::new(Cause::Count, message));
        }
        let mut coordinate = |field: usize, name: &str| -> Result<BigRational, Fault> {
            let cell = PlacedCell::of(row, field, row.picked.wanted[field].unwrap_or_default());
            let number: BigRational = decimals.read(cell, field, || name.to_owned())?;
            Ok(factors[field].times(&number).reduced())
        };
        points.push(Point { x: coordinate(0, "x")?, y: coordinate(1, "y")?, line: row.line });
        Ok(())
    };
    let last_line: u64 = file::read_rows(input, &request, on_row, &mut on_note)?;

    let finish = || -> Result<Samples, InputError> {
        doubts
            .settle(&request, points.len())?
            .iter()
            .chain(&decimals.settle()?)
            .for_each(&mut on_note);
        let polyline: Polyline = Polyline::through(points, is_inverse, last_line)?;
        polyline.sample(options.precision, on_note)
    };
    finish().map_err(|error| error.to_string())
}

/// A third cell may be the rest of a number, and otherwise leaves open which two are meant.
fn check_is_pair(row: &Row<'_>) -> Result<(), Fault> {
    let advice: &str = match row.picked.width {
        1 if row.picked.cells == 1 => "has one cell, but a point needs x and y",
        ..=2 => return Ok(()),
        _ => {
            "has more than x and y; choose them with --column twice, or if a separator has split a \
             number, put semicolons between the columns"
        }
    };
    Err(Fault::new(Cause::Fields, format!("{} {advice}", Quoted(row.cells.text))))
}
