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
//! The cells and the last rounding take their parts of the error first, and the two [`positions`] share
//! what is left. [`cells`] are stored in as few bytes as that allows.

mod cells;
mod positions;

use std::fmt;

use super::{call_curve, priced};
use crate::layout::Plan;
use crate::layout::arithmetic::WORD_BITS;
use crate::layout::exact::fields;
use crate::layout::plan::Layout;
use crate::layout::search::{Search, pareto_combinations};
use crate::program::{Body, Expr, Interval, Role, power_of_two, truncated};
use crate::verify::{Approximation, BilinearMap};
use cells::StoredCells;
use positions::AxisPositions;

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
    /// For each axis, the bits of a position's fraction, and its curve.
    positions: [(u32, Plan); 2],
    cells: StoredCells,
    stored: Plan,
    /// The bits that are dropped after the interpolation along a row, to keep the next product narrow.
    dropped: u32,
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
            // Dropping bits loses up to a half of what is then the unit, to each side.
            let guard: u32 = (0..16)
                .find(|&bits| {
                    cells.unit() * power_of_two(-1 - bits as i32)
                        <= (least_budget - cells.error) / 3.0
                })
                .unwrap_or(16);
            let whole_bits: u32 = cells.sums().field_bits();
            let mut parts: Vec<(f64, [Vec<(u32, Vec<Plan>)>; 2])> = Vec::new();
            for may_drop in [false, true] {
                let noise: f64 =
                    if may_drop { cells.unit() * power_of_two(-1 - guard as i32) } else { 0.0 };
                let positions =
                    [0, 1].map(|axis| AxisPositions::new(self, axis, cells.error, noise));
                let fewest: u32 =
                    positions.iter().map(|one| one.widths(search.target).next().unwrap_or(0)).sum();
                if may_drop == (whole_bits + fewest > WORD_BITS) {
                    parts.push((noise, positions.map(|one| one.plans(search))));
                }
            }
            for (noise, [rows, columns]) in parts {
                for ((row_bits, rows), (column_bits, columns)) in
                    rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column)))
                {
                    let excess: u32 =
                        (whole_bits + row_bits + column_bits).saturating_sub(WORD_BITS);
                    let excess: u32 = if search.target.is_bytewise() {
                        excess.next_multiple_of(u8::BITS)
                    } else {
                        excess
                    };
                    let dropped: u32 =
                        if noise > 0.0 { excess.min(column_bits.saturating_sub(guard)) } else { 0 };
                    for chosen in pareto_combinations(&[
                        rows.clone(),
                        columns.clone(),
                        fields::plans(&cells.values, search.target),
                    ]) {
                        let positions =
                            [(*row_bits, chosen[0].clone()), (*column_bits, chosen[1].clone())];
                        let layout = Bilinear {
                            axes: self.axes,
                            positions,
                            cells: cells.clone(),
                            stored: chosen[2].clone(),
                            dropped,
                        };
                        plans.extend(priced(layout, self.axes, cells.results, search.target));
                    }
                }
            }
        }
        plans
    }
}

impl Layout for Bilinear {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let Self { cells, dropped, .. } = self;
        body.explain(|| {
            "Each argument goes to a position among its breakpoints, by a curve of its own. The four cells around those positions are then interpolated.".to_owned()
        });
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
        let [down, across] = [0, 1].map(|axis| {
            call_curve(
                body,
                (headings[axis], roles[axis]),
                &self.positions[axis].1,
                (self.axes[axis], &at[axis]),
            )
        });
        let [row_bits, column_bits] = [0, 1].map(|axis| self.positions[axis].0);
        let [row, column] = [
            body.bind("row", down.upper_bits(row_bits)),
            body.bind("column", across.upper_bits(column_bits)),
        ];
        let [u, v] = [
            body.bind("down", down.modulo_bits(row_bits)),
            body.bind("across", across.modulo_bits(column_bits)),
        ];

        let first: Expr = body.bind("first", &row * cells.row_length + &column);
        let role: Role = role.part("cells", "cell", cells.description());
        let stored: Interval = self.stored.extent().interval;
        let [upper, lower] = [("upper", 0), ("lower", cells.row_length)].map(|(name, start)| {
            let left: Expr = self.stored.item(body, role.with_item("left"), &first + start);
            let right: Expr = self.stored.item(body, role.with_item("right"), &first + (start + 1));
            let mixed: Expr = mixed(body, [left, right], (&v, column_bits), stored, cells.rises[1]);
            body.shift_right(name, mixed, *dropped)
        });
        let fraction: u32 = column_bits - dropped;
        let scaled = |Interval { least, most }: Interval, slack: i128| {
            Interval::new((least << fraction) - slack, (most << fraction) + slack)
        };
        let rises: Interval = scaled(cells.rises[0], i128::from(*dropped > 0));
        let mut sum: Expr = mixed(body, [upper, lower], (&u, row_bits), scaled(stored, 0), rises);
        // A position is a multiple of the ramp's step, so the ramp needs no interpolation of its own.
        let ramp: Expr = &down * (cells.slopes[0] << fraction)
            + ((&across * cells.slopes[1]) >> *dropped) * (1_i128 << row_bits);
        sum = (body.bind("mixed", sum) + ramp).within(Interval::new(
            cells.sums().least << (fraction + row_bits),
            cells.sums().most << (fraction + row_bits),
        ));

        // The half makes the shift round to the nearest, and makes up for what has been dropped.
        let shift: i32 = (row_bits + fraction) as i32 - cells.exponent;
        let lost: f64 =
            if *dropped > 0 { cells.unit() * power_of_two(-1 - fraction as i32) } else { 0.0 };
        let offset: f64 = cells.base + 0.5 + lost;
        if shift < 0 {
            return sum * (1_i128 << -shift) + truncated(offset.floor());
        }
        let whole: f64 =
            if body.is_bytewise() || offset.abs() * power_of_two(shift) > power_of_two(30) {
                offset.floor()
            } else {
                0.0
            };
        let rounded: Expr = sum + truncated(((offset - whole) * power_of_two(shift)).floor());
        body.shift_right("rounded", rounded, shift as u32) + truncated(whole)
    }
}

/// Writes the interpolation between two numbers of this interval, by a fraction of so many bits. The
/// result has those bits of fraction too. The second number less the first is within `rises`.
fn mixed(
    body: &mut Body<'_>,
    [from, to]: [Expr; 2],
    (share, bits): (&Expr, u32),
    numbers: Interval,
    rises: Interval,
) -> Expr {
    let rise: Expr = body.bind("rise", (to - &from).within(rises));
    (from * (1_i128 << bits) + rise * share)
        .within(Interval::new(numbers.least << bits, numbers.most << bits))
}

impl fmt::Display for Bilinear {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { positions: [(_, rows), (_, columns)], cells, stored, .. } = self;
        let (ramp, length) =
            (if cells.slopes == [0; 2] { "" } else { " over a ramp" }, cells.row_length);
        write!(
            formatter,
            "bilinear/{}x{length}({rows}, {columns}, {stored}{ramp})",
            cells.values.len() / length
        )
    }
}
