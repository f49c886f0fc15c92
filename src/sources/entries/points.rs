//! A data sheet's points, as `--points` reads them: rows of x and y, in order of x.
//!
//! The points are scaled as exact fractions, and `polyline` joins them by straight lines. With
//! `--scale 10,1`:
//!
//! ```text
//! 0.0, 100
//! 0.4, 120    ─▶    0 → 100, 1 → 105, 2 → 110, 3 → 115, 4 → 120
//! ```
//!
//! Usually the value at every whole x is listed, as here. A curve with a float for its argument or
//! result, or with too many entries to list, goes to the generator as a function to approximate.

use dabiao_codegen::builder::{FormulaDomain, PiecewiseLinear, Points, Scalar, length};
use dabiao_codegen::{MAX_ENTRIES, Tolerance};
use num::BigRational;

use super::FieldReaders;
use super::columns::ColumnView;
use super::decimals::DecimalReader;
use super::polyline::{DataPoint, ErrorBudget, Polyline};
use crate::sources::exact::Factor;
use crate::sources::formula::unlisted;
use crate::sources::{Error, Loaded, NoteHandler, Spec, bail};

/// The limit is lower than that on entries, since exact fractions take some hundred bytes a point.
const MAX_POINTS: usize = 1 << 20;

/// The table on the straight lines through the points, once they are scaled. The factors are for x
/// and y, whichever of them is the index.
pub(super) fn load(
    view: ColumnView<'_>,
    spec: &Spec,
    on_note: NoteHandler<'_>,
) -> Result<Loaded, Error> {
    let columns: [usize; 2] = match view.value_columns(spec, &[])?[..] {
        [x, y] => [x, y],
        [_] => bail!("the array has no rows, but a point needs x and y"),
        _ => {
            bail!(
                "the array's rows have more than x and y; choose them with {} twice",
                Spec::COLUMN
            );
        }
    };
    let factors: [Factor; 2] = [0, 1].map(|at| spec.scale.get(at).cloned().unwrap_or_default());
    let result: usize = usize::from(!spec.inverse);
    let declared: Option<Scalar> =
        [view.declared_type(columns[0])?, view.declared_type(columns[1])?][result];
    let points: Vec<DataPoint> = scaled_points(view, columns, &factors, spec, on_note)?;

    // The points are scaled already. The field needs the factor only to choose its type: a scaled
    // result does not keep the declared one.
    let scale = Vec::from_iter(
        Some(factors[result].clone()).filter(|factor| !factor.is_one() || declared.is_none()),
    );
    let of_result = Spec { scale, ..spec.clone() };
    let mut fields = FieldReaders::new(&of_result, &[None])?;
    declared.into_iter().for_each(|scalar| fields.declare(0, scalar));

    let (end, budget) = (points[points.len() - 1].place, ErrorBudget::of(&points, spec));
    let polyline = Polyline::through(points, spec.inverse, budget, end)?;
    let arguments: FormulaDomain = match spec.takes_float() {
        true => FormulaDomain::Floats(polyline.float_ends()),
        false => FormulaDomain::Whole(polyline.whole_ends()?),
    };
    // A list has each value from exact fractions, but cannot hold all that may be approximated.
    let is_wide =
        matches!(&arguments, FormulaDomain::Whole(range) if length(range) > MAX_ENTRIES as u128);
    let has_floats: bool = spec.has_float_curve() || spec.takes_float();
    let mut loaded: Loaded = if has_floats || (is_wide && spec.keeps_fractions()) {
        let corners: Vec<[f64; 2]> = polyline.corners();
        Loaded {
            corners: corners.clone(),
            ..unlisted::loaded(PiecewiseLinear { points: corners }, arguments, fields)?
        }
    } else {
        let indices = polyline.sample(&mut fields.readers[0].values, on_note)?;
        fields.finish(Points::Grid(vec![indices]))?
    };
    if polyline.noise > 0.0 {
        let max_error = Some(Tolerance::units(budget.left_for_lookup(polyline.noise)));
        let rest = Spec { max_error, relative_error: None, ..spec.clone() };
        loaded.builder.tolerance = rest.tolerance();
    }
    Ok(loaded)
}

/// Each row's x and y, times their factors.
fn scaled_points(
    view: ColumnView<'_>,
    columns: [usize; 2],
    factors: &[Factor; 2],
    spec: &Spec,
    on_note: NoteHandler<'_>,
) -> Result<Vec<DataPoint>, Error> {
    if view.rows() > MAX_POINTS {
        bail!("there are more points than the limit of {MAX_POINTS} (2^20)");
    }
    let (elements, mut decimals) = (view.elements, DecimalReader::new(spec));
    let mut coordinate = |row: usize, field: usize| -> Result<BigRational, Error> {
        let number =
            decimals.finite(elements, row + columns[field], field, || ["x", "y"][field].into())?;
        Ok(factors[field].times(&number).reduced())
    };
    let point = |row: usize| {
        Ok(DataPoint { x: coordinate(row, 0)?, y: coordinate(row, 1)?, place: elements.place(row) })
    };
    let points: Vec<DataPoint> = view.positions_in(0).map(point).collect::<Result<_, Error>>()?;
    decimals.settle(elements.expects_decimal_commas(), on_note)?;
    Ok(points)
}
