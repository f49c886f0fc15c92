//! Bilinear interpolation in a map with two uneven axes, as a function that can be proved over boxes.
//!
//! ```text
//!        1000   2000        At (45, 1500), each cell has a quarter of the weight,
//!   30     40     45        so the value is 50.5.
//!   60     55     62
//! ```
//!
//! The four cells around a point make a *quad*. Within one, the value is a polynomial, which a Taylor
//! model holds exactly. Across several, only their least and greatest cells bound it.

use std::ops::RangeInclusive;

use super::{Enclosure, RealSurface, TaylorModel};

/// The roundings in [`BilinearMap::at`] lose less than this share of the largest cell of a quad.
const ROUNDING: f64 = 16.0 * f64::EPSILON;

/// A value for each pair of breakpoints. Beyond the outermost, the function is not used.
pub struct BilinearMap {
    /// The breakpoints of the rows and of the columns. Each axis has at least two, which rise by at
    /// least 2^-20.
    pub axes: [Vec<f64>; 2],
    /// The finite values, row by row.
    pub cells: Vec<f64>,
}

impl BilinearMap {
    /// The cell in this row and column.
    pub fn cell(&self, row: usize, column: usize) -> f64 {
        self.cells[row * self.axes[1].len() + column]
    }

    /// The breakpoint that starts the interval in which an argument lies.
    pub fn interval_of(&self, axis: usize, argument: f64) -> usize {
        let inner: &[f64] = &self.axes[axis][1..self.axes[axis].len() - 1];
        inner.partition_point(|&breakpoint| breakpoint <= argument)
    }

    /// The breakpoints from the one below a range of arguments to the one above it.
    fn around(&self, axis: usize, [first, last]: [f64; 2]) -> RangeInclusive<usize> {
        let start: usize = self.interval_of(axis, first);
        let end: usize = self.axes[axis].partition_point(|&breakpoint| breakpoint < last);
        start..=end.clamp(start + 1, self.axes[axis].len() - 1)
    }
}

impl RealSurface for BilinearMap {
    /// The one division comes last, so that a map of whole numbers has its halves exactly.
    fn at(&self, [x, y]: [f64; 2]) -> f64 {
        let (row, column) = (self.interval_of(0, x), self.interval_of(1, y));
        let ([top, bottom], [left, right]) = (
            [0, 1].map(|next| self.axes[0][row + next]),
            [0, 1].map(|next| self.axes[1][column + next]),
        );
        let along = |row: usize| {
            self.cell(row, column) * (right - y) + self.cell(row, column + 1) * (y - left)
        };
        (along(row) * (bottom - x) + along(row + 1) * (x - top)) / ((bottom - top) * (right - left))
    }

    fn over(&self, [x, y]: [TaylorModel; 2]) -> TaylorModel {
        let (rows, columns) = (self.around(0, x.range()), self.around(1, y.range()));
        let (row, column) = (*rows.start(), *columns.start());
        let is_one_quad: bool = (*rows.end(), *columns.end()) == (row + 1, column + 1);
        let cells =
            rows.flat_map(|row| columns.clone().map(move |column| self.cell(row, column).into()));
        let hull: Enclosure = cells.reduce(Enclosure::hull).unwrap_or(Enclosure::UNKNOWN);
        // The second term is for a product that underflows.
        let rounding = Enclosure::around_zero(hull.error(ROUNDING) + f64::MIN_POSITIVE);
        if !is_one_quad {
            return (hull + rounding).into();
        }
        let share = |axis: &[f64], start: usize, argument: TaylorModel| {
            (argument - axis[start])
                * (Enclosure::from(1.0) / (Enclosure::from(axis[start + 1]) - axis[start]))
        };
        let (down, across) = (share(&self.axes[0], row, x), share(&self.axes[1], column, y));
        let along = |row: usize| {
            across * (Enclosure::from(self.cell(row, column + 1)) - self.cell(row, column))
                + self.cell(row, column)
        };
        (down * (along(row + 1) - along(row)) + along(row)).within(hull) + rounding
    }

    fn as_map(&self) -> Option<&BilinearMap> {
        Some(self)
    }
}
