//! How a map's cells are stored, which is most of its flash.
//!
//! A cell is `base + unit · (stored + ramp)`. Two things can bring cells of nine bits or more into a byte:
//!
//! - **A ramp,** which rises by a whole number with each row and each column. Interpolation keeps a
//!   plane as it is, so it can be taken off the cells, and added back at the end.
//! - **A coarser unit.** With a unit of 2 and a base of ½, no whole number is more than a half off.

use std::sync::Arc;

use super::quads;
use crate::layout::Values;
use crate::layout::arithmetic::exponent;
use crate::program::{Interval, power_of_two, truncated};
use crate::verify::BilinearMap;

/// The cells may take at most this share of the error. The positions need the rest.
const MAX_SHARE: f64 = 0.7;

/// A finer unit is of no use once the cells take less than this share.
const MIN_SHARE: f64 = 0.25;

/// The bases that are tried are so many parts of a unit apart.
const BASES: u32 = 8;

#[derive(Clone)]
pub(super) struct StoredCells {
    /// What is stored, row by row, from 0 up.
    pub values: Values,
    pub row_length: usize,
    /// The unit is 2 to this power.
    pub exponent: i32,
    pub base: f64,
    /// The ramp's step from one row to the next, and from one column to the next.
    pub slopes: [i128; 2],
    pub steps: QuadSteps,
    /// How far any cell is from its value.
    pub error: f64,
    /// All that a lookup may give.
    pub results: Interval,
    /// The interval of `stored + ramp`.
    pub sums: Interval,
}

/// How much `stored + ramp` differs within any quad.
#[derive(Clone, Copy)]
pub(super) struct QuadSteps {
    /// From its first corner to the next row, and to the next column.
    pub rises: [Interval; 2],
    /// The rise along its second row, less that along its first.
    pub twists: Interval,
    /// From its first corner to any of the four.
    pub offsets: Interval,
}

impl QuadSteps {
    fn of(map: &BilinearMap, grades: &[i64]) -> Self {
        let length: usize = map.axes[1].len();
        let over_quads = |step: fn([i64; 4]) -> i64| {
            let corners = quads(map).map(|[row, column]| {
                [0, 1, length, length + 1].map(|next| grades[row * length + column + next])
            });
            Interval::of(&Vec::from_iter(corners.map(step)))
        };
        let rises: [Interval; 2] = [
            over_quads(|[own, _, below, _]| below - own),
            over_quads(|[own, right, ..]| right - own),
        ];
        let diagonals: Interval = over_quads(|[own, .., beyond]| beyond - own);
        Self {
            rises,
            twists: over_quads(|[own, right, below, beyond]| beyond - below - (right - own)),
            offsets: diagonals.union(rises[0]).union(rises[1]).union(Interval::only(0)),
        }
    }
}

impl StoredCells {
    /// The ways to store a map that are worth pricing, if its lookup may be this far off. Each has fewer
    /// bytes than all that are more precise.
    pub fn all(map: &BilinearMap, budget: f64) -> Vec<Self> {
        if budget <= 0.0 {
            return Vec::new();
        }
        let coarsest: i32 = exponent(budget.min(power_of_two(40))).max(-1) + 2;
        let mut by_unit: Vec<Self> = Vec::new();
        for exponent in (coarsest - 24..=coarsest).rev() {
            let cells: Self = Self::in_unit(map, exponent);
            let error: f64 = cells.error;
            by_unit.extend((error <= MAX_SHARE * budget).then_some(cells));
            if error <= MIN_SHARE * budget {
                break;
            }
        }
        let mut all: Vec<Self> = Vec::new();
        for cells in by_unit.into_iter().rev() {
            let ramped: Self = cells.over_ramp();
            let fewest: u32 = all.iter().map(Self::width).min().unwrap_or(u32::MAX);
            let has_ramp: bool = ramped.width() < cells.width().min(fewest);
            // A coarser unit takes no steps, so it may be worth having beside a ramp that is as narrow.
            let is_new: bool = all.iter().all(|one| {
                cells.width() < one.width()
                    || (cells.width() == one.width() && one.slopes != [0; 2])
            });
            all.extend(is_new.then_some(cells).into_iter().chain(has_ramp.then_some(ramped)));
        }
        all
    }

    /// The cells in one unit, from the base that leaves the least error.
    fn in_unit(map: &BilinearMap, exponent: i32) -> Self {
        let unit: f64 = power_of_two(exponent);
        let grade = |cell: f64, base: f64| ((cell - base) / unit).round();
        let error = |base: f64| {
            map.cells
                .iter()
                .map(|&cell| (base + unit * grade(cell, base) - cell).abs())
                .fold(0.0, f64::max)
        };
        let bases = (0..BASES).map(|part| unit * f64::from(part) / f64::from(BASES));
        let base: f64 =
            bases.min_by(|&one, &other| error(one).total_cmp(&error(other))).unwrap_or(0.0);
        let grades: Vec<i64> = map.cells.iter().map(|&cell| grade(cell, base) as i64).collect();
        let Interval { least, most } = Interval::of(&grades);
        let [lowest, highest] = [least, most].map(|end| base + unit * end as f64);
        let results =
            Interval::new(truncated((lowest - unit).floor()), truncated((highest + unit).ceil()));
        let empty = Self {
            values: Arc::default(),
            row_length: map.axes[1].len(),
            exponent,
            base,
            slopes: [0; 2],
            steps: QuadSteps::of(map, &grades),
            error: error(base),
            results,
            sums: Interval::new(least, most),
        };
        empty.with_values(grades)
    }

    /// The same cells with other numbers stored, whose least moves into the base. That takes a step, so
    /// numbers that are as narrow without it are left alone.
    fn with_values(&self, values: Vec<i64>) -> Self {
        let all: Interval = Interval::of(&values);
        let is_kept: bool =
            all.least >= 0 && width_for(Interval::new(0, all.most)) == width_for(all);
        let least: i128 = if is_kept { 0 } else { all.least };
        let values: Vec<i64> = values.into_iter().map(|value| value - least as i64).collect();
        Self {
            base: self.base + self.unit() * least as f64,
            sums: Interval::new(self.sums.least - least, self.sums.most - least),
            values: Arc::new(values),
            ..self.clone()
        }
    }

    /// The cells over the ramp that leaves them the narrowest span, which is found by descent.
    fn over_ramp(&self) -> Self {
        let length: usize = self.row_length;
        let rests = |[down, across]: [i64; 2]| {
            let rest = |(at, value): (usize, &i64)| {
                value - down * (at / length) as i64 - across * (at % length) as i64
            };
            self.values.iter().enumerate().map(rest).collect::<Vec<i64>>()
        };
        let (mut slopes, mut step): ([i64; 2], i64) =
            ([0; 2], 1 << Interval::of(&self.values).bits());
        while step > 0 {
            let moves =
                [[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];
            let moved =
                moves.map(|[down, across]| [slopes[0] + down * step, slopes[1] + across * step]);
            let best: [i64; 2] = moved
                .into_iter()
                .min_by_key(|&one| Interval::of(&rests(one)).count())
                .unwrap_or(slopes);
            (slopes, step) = (best, if best == slopes { step / 2 } else { step });
        }
        // Each slope costs a product, so one is dropped if the other does as well alone.
        let simpler = [[slopes[0], 0], [0, slopes[1]], slopes].into_iter();
        let slopes: [i64; 2] =
            simpler.min_by_key(|&one| width_for(Interval::of(&rests(one)))).unwrap_or(slopes);
        Self { slopes: slopes.map(i128::from), ..self.clone() }.with_values(rests(slopes))
    }

    fn width(&self) -> u32 {
        width_for(Interval::of(&self.values))
    }

    fn unit(&self) -> f64 {
        power_of_two(self.exponent)
    }

    /// The comment on their array.
    pub fn description(&self) -> &'static str {
        match (self.slopes, self.exponent, self.base) {
            ([0, 0], 0, 0.0) => "the cells of the map, row by row",
            ([0, 0], ..) => {
                "the cells of the map, row by row, less a base and in a unit of their own"
            }
            _ => "the cells of the map, row by row, less a ramp",
        }
    }
}

/// The bits of the element that holds such numbers. Other widths would cost each of four reads more than
/// they save.
fn width_for(numbers: Interval) -> u32 {
    numbers.bits().next_power_of_two().max(4)
}
