//! A data sheet's points: rows of x and y, in order of x.

use std::fmt::Display;
use std::io::Read;

use dabiao_codegen::builder::{Arguments, Lines, Points, Scalar, length};
use num::BigRational;

use super::decimals::Decimals;
use super::doubts::Doubts;
use super::exact::Factor;
use super::fields::Fields;
use super::place::Place;
use super::placed_cell::PlacedCell;
use super::polyline::{Point, Polyline};
use super::{Loaded, SourceOptions};
use super::{file, followed};
use crate::text::{Cause, Fault, InputError, Note, Quoted, Request, Row};

/// Exact fractions take some hundred bytes a point.
pub(super) const MOST_POINTS: usize = 1 << 20;

/// The error says where and why.
pub(super) fn read(
    input: impl Read,
    options: SourceOptions<'_>,
    is_inverse: bool,
    mut on_note: impl FnMut(&dyn Display),
) -> Result<Loaded, String> {
    let (first_two, are_chosen) = (["1", "2"].map(str::to_owned), !options.columns.is_empty());
    let columns: &[String] = if are_chosen { options.columns } else { &first_two };
    // Each row has its own x, so a line that is wrongly skipped moves no other.
    let request: Request<'_> = SourceOptions { columns, ..options }.request(false)?;
    let (mut decimals, mut doubts) = (Decimals::new(request.notation), Doubts::new(&request));
    let mut points: Vec<Point> = Vec::new();
    let mut on_row = |row: &Row<'_>| {
        if are_chosen {
            doubts.observe(row, 0);
        } else {
            check_is_pair(row)?;
        }
        if points.len() == MOST_POINTS {
            return Err(Fault::new(Cause::Count, too_many()));
        }
        let mut coordinate = |field: usize, name: &str| -> Result<BigRational, Fault> {
            let cell = PlacedCell::of(row, field, None)
                .with_text(row.picked.wanted[field].unwrap_or_default());
            decimals.read(cell, field, || name.to_owned())
        };
        let (x, y) = (coordinate(0, "x")?, coordinate(1, "y")?);
        points.push(Point { x, y, place: Place::Line(row.line) });
        Ok(())
    };
    let last_line: u64 = file::read_rows(input, &request, &mut on_row, &mut |note| on_note(note))?;

    let say = |error: InputError| error.to_string();
    let notes: Vec<Note> = doubts.settle(&request, points.len()).map_err(say)?;
    notes.iter().chain(&decimals.settle().map_err(say)?).for_each(|note| on_note(note));
    through(points, is_inverse, Place::Line(last_line), None, options, on_note)
}

pub(super) fn too_many() -> String {
    format!("there are more points than the limit of {MOST_POINTS} (2^20)")
}

/// The table on the straight lines through these points, once they are scaled. The factors are for
/// x and y, whichever of them is the index. `declared` is the result's type in the source.
pub(super) fn through(
    mut points: Vec<Point>,
    is_inverse: bool,
    end: Place,
    declared: Option<Scalar>,
    options: SourceOptions<'_>,
    on_note: impl FnMut(&dyn Display),
) -> Result<Loaded, String> {
    let factors: [Factor; 2] =
        [0, 1].map(|at| options.factors.get(at).cloned().unwrap_or_default());
    for Point { x, y, .. } in &mut points {
        (*x, *y) = (factors[0].times(x).reduced(), factors[1].times(y).reduced());
    }
    let of_result: &[Factor] = match &factors[usize::from(!is_inverse)] {
        unscaled if unscaled.is_one() && declared.is_some() => &[],
        factor => std::slice::from_ref(factor),
    };
    let mut fields = Fields::new(SourceOptions { factors: of_result, ..options }, &[false])?;
    declared.into_iter().for_each(|scalar| fields.declare(0, scalar));
    let polyline = Polyline::through(points, is_inverse, end)?;
    let arguments: Arguments = match options.takes_float {
        true => Arguments::Floats(polyline.float_ends()),
        false => Arguments::Whole(polyline.whole_ends()?),
    };
    let count: u128 = if let Arguments::Whole(range) = &arguments { length(range) } else { 0 };
    if options.must_follow(count) {
        let corners: Vec<[f64; 2]> = polyline.corners();
        let loaded: Loaded =
            followed::loaded(Lines { points: corners.clone() }, arguments, fields)?;
        return Ok(Loaded { corners, ..loaded });
    }
    let indices = polyline.sample(&mut fields.readers[0].values, on_note)?;
    fields.finish(Points::Grid(vec![indices]))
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
