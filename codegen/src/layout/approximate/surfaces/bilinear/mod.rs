//! Bilinear interpolation among stored cells, with no search and no division.
//!
//! By hand, each argument is searched for among its breakpoints, and then divided by the width of its
//! interval. Here a curve does both at once. It gives a *position* in fixed point, whose whole part is the
//! row or the column, and whose fraction is the way to the next:
//!
//! ```text
//! breakpoints   500   700   1000   2000
//! argument      850                          has the position 1.5
//! ```
//!
//! Such a curve is a few straight lines, and need only be precise where the cells are steep. So it is an
//! ordinary job for the pipeline, and even breakpoints come to one product.
//!
//! With the fractions u and v, the four cells of a *quad* are then joined as
//!
//! ```text
//! corner + u·(rise to the next row) + v·(rise to the next column) + u·v·twist
//! ```
//!
//! Rises are small, and u·v is cut to the bits of u. So on an AVR each product is mostly of two bytes.
//!
//! The cells and the roundings take their parts of the error first, and the two [`positions`] share
//! what is left. [`cells`] are stored in as few bytes as that allows.

mod cells;
mod positions;

use std::fmt;

use super::{call_curve, priced};
use crate::layout::Plan;
use crate::layout::exact::fields;
use crate::layout::plan::Layout;
use crate::layout::search::{Search, pareto_combinations};
use crate::program::{Body, Expr, Interval, Role, power_of_two, truncated};
use crate::verify::{Approximation, BilinearMap};
use cells::{QuadSteps, StoredCells};

/// Within less than a half of a whole number, rounding gives that number.
const UNDER_HALF: f64 = 0.49;

/// The share of the error that is kept in hand for a proof on boxes.
const MODELLING_MARGIN: f64 = 0.1;

/// A map, and how far the lookup may be from it before the last rounding.
pub(super) struct MapJob<'a> {
    pub map: &'a BilinearMap,
    /// The arguments.
    pub axes: [Interval; 2],
    /// The error for each quad, row by row.
    pub budgets: Vec<f64>,
}

/// The layout.
struct Bilinear {
    axes: [Interval; 2],
    /// The curve of each axis.
    positions: [Plan; 2],
    /// The bits of a position's fraction.
    bits: u32,
    cells: StoredCells,
    stored: Plan,
}

/// The promising plans for a map that a user has given.
pub(super) fn map_plans(
    map: &BilinearMap,
    promise: &Approximation,
    axes: [Interval; 2],
    search: Search,
) -> Vec<Plan> {
    let are_whole: bool =
        map.axes.iter().flatten().chain(&map.cells).all(|number| number.fract() == 0.0);
    let budget = |[row, column]: [usize; 2]| {
        let corners = [[0, 0], [0, 1], [1, 0], [1, 1]]
            .map(|[down, right]| map.cell(row + down, column + right));
        let [least, most] =
            [f64::min, f64::max].map(|pick| corners.into_iter().fold(corners[0], pick));
        let mut budget: f64 = promise.allowance.at(least.max(-most).max(0.0)) - 0.5;
        if promise.zero_threshold.is_some() && least <= 0.0 && most >= 0.0 {
            budget = budget.min(UNDER_HALF);
        }
        if !promise.is_enumerated() {
            return budget * (1.0 - MODELLING_MARGIN);
        }
        // Among whole numbers, the values of a quad are multiples of 1 over its area. So one that is no
        // half lies at least half of that from any half.
        let area: f64 = (map.axes[0][row + 1] - map.axes[0][row])
            * (map.axes[1][column + 1] - map.axes[1][column]);
        if are_whole && budget >= 0.0 { budget.max(UNDER_HALF / area) } else { budget }
    };
    MapJob { map, axes, budgets: quads(map).map(budget).collect() }.plans(search)
}

/// The first row and column of each quad.
pub(super) fn quads(map: &BilinearMap) -> impl Iterator<Item = [usize; 2]> {
    let [rows, columns] = [0, 1].map(|axis| map.axes[axis].len() - 1);
    (0..rows).flat_map(move |row| (0..columns).map(move |column| [row, column]))
}

impl MapJob<'_> {
    pub fn plans(&self, search: Search) -> Vec<Plan> {
        let least_budget: f64 = self.budgets.iter().copied().fold(f64::MAX, f64::min);
        let mut plans: Vec<Plan> = Vec::new();
        for cells in StoredCells::all(self.map, least_budget) {
            let stored: Vec<Plan> = fields::plans(&cells.values, search.target);
            for (bits, [rows, columns]) in positions::plans(self, cells.error, search) {
                for chosen in pareto_combinations(&[rows, columns, stored.clone()]) {
                    let layout = Bilinear {
                        axes: self.axes,
                        positions: [chosen[0].clone(), chosen[1].clone()],
                        bits,
                        cells: cells.clone(),
                        stored: chosen[2].clone(),
                    };
                    plans.extend(priced(layout, self.axes, cells.results, search.target));
                }
            }
        }
        plans
    }
}

impl Layout for Bilinear {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let Self { cells, bits, .. } = self;
        body.explain(|| {
            "Each argument goes to a position among its breakpoints, by a curve of its own. \
             The four cells around those positions are then interpolated."
                .to_owned()
        });
        let [down, across] = self.write_positions(body, role, at);
        let row: Expr = body.bind("row", down.upper_bits(*bits));
        let column: Expr = body.bind("column", across.upper_bits(*bits));
        let u: Expr = body.bind("u", down.modulo_bits(*bits));
        let v: Expr = body.bind("v", across.modulo_bits(*bits));

        let first: Expr = body.bind("first", &row * cells.row_length + &column);
        let role: Role = role.part("cells", "cell", cells.description());
        let steps = [0, 1, cells.row_length, cells.row_length + 1];
        let [own, right, below, beyond] = [0, 1, 2, 3].map(|at| {
            let name: &str = ["own", "right", "below", "beyond"][at];
            let cell: Expr = self.stored.item(body, role.with_item(name), &first + steps[at]);
            body.bind(name, cell)
        });
        let QuadSteps { rises, twists, offsets } = cells.steps;
        let [of_row, of_column] = cells.slopes;
        let twist: Expr = body.bind("twist", (beyond + &own - &right - &below).within(twists));
        let down: Expr = body.bind("down", (below - &own + of_row).within(rises[0]));
        let across: Expr = body.bind("across", (right - &own + of_column).within(rises[1]));
        let corner: Expr = (own + row * of_row + column * of_column).within(cells.sums);

        // Though it is rounded down, no cell gets a negative weight. So the sum stays among the four.
        let both: Expr = body.shift_right("both", &u * &v, *bits);
        let offset: Expr = (down * u + across * v + twist * both)
            .within(Interval::new(offsets.least << bits, offsets.most << bits));
        let offset: Expr = body.bind("offset", offset);
        self.write_rounding(body, corner, offset).within(cells.results)
    }
}

impl Bilinear {
    /// Writes the calls of the two curves.
    fn write_positions(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> [Expr; 2] {
        let headings = [
            [
                "find_row_position",
                "The row of an argument, and in its low bits the way to the next.",
            ],
            [
                "find_column_position",
                "The column of an argument, and in its low bits the way to the next.",
            ],
        ];
        let roles = [
            role.part("rows", "position", "the positions of the {} among the rows"),
            role.part("columns", "position", "the positions of the {} among the columns"),
        ];
        [0, 1].map(|axis| {
            let argument = (self.axes[axis], &at[axis]);
            call_curve(body, (headings[axis], roles[axis]), &self.positions[axis], argument)
        })
    }

    /// Writes the nearest whole result to a corner plus an offset. Both are in the cells' unit, and the
    /// offset has the bits of a fraction too.
    fn write_rounding(&self, body: &mut Body<'_>, corner: Expr, offset: Expr) -> Expr {
        let Self { cells: StoredCells { exponent, base, .. }, bits, .. } = self;
        // A whole corner stays out of the shift, which keeps that narrow.
        let (whole, fraction): (Expr, Expr) = match u32::try_from(*exponent) {
            Ok(exponent) => (corner * (1_i128 << exponent), offset),
            Err(_) => (0.into(), corner * (1_i128 << bits) + offset),
        };
        let (constant, shift) = (base + 0.5, *bits as i32 - exponent);
        let rounded: Expr = match u32::try_from(shift) {
            Ok(bits) => {
                let part: f64 = (constant - constant.floor()) * power_of_two(shift);
                body.shift_right("rounded", fraction + truncated(part), bits)
            }
            Err(_) => fraction * (1_i128 << -shift),
        };
        whole + rounded + truncated(constant.floor())
    }
}

impl fmt::Display for Bilinear {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { positions: [rows, columns], cells, stored, .. } = self;
        let (ramp, length) =
            (if cells.slopes == [0; 2] { "" } else { " over a ramp" }, cells.row_length);
        write!(
            formatter,
            "bilinear/{}x{length}({rows}, {columns}, {stored}{ramp})",
            cells.values.len() / length
        )
    }
}
