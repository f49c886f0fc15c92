//! The primal simplex method in floating point, which proposes both players' strategies.
//!
//! Adding 1 to every payoff gives a positive matrix B, whose game has the same optimal strategies.
//! The standard reduction to a linear program then is: maximise Z = Σz subject to B·z ≤ 1 and z ≥
//! 0. At the optimum, z / Z is the column strategy, the dual solution divided by Z is the row
//! strategy, and the original game's value is 1 / Z − 1. Since z = 0 is feasible, the search starts
//! from the slack basis and needs no first phase.
//!
//! The game with payoffs `[[0, 1], [1, 0]]` takes two pivots, each marked with a star. `s0` and
//! `s1` are the slacks of its rows:
//!
//! ```text
//!      z0   z1 |               s1    z1  |                s1    s0  |
//! s0    1    2 | 1       s0  -1/2   3/2* | 1/2      z1  -1/3   2/3  | 1/3
//! s1    2*   1 | 1       z0   1/2   1/2  | 1/2      z0   2/3  -1/3  | 1/3
//! Z    -1   -1 | 0       Z    1/2  -1/2  | 1/2      Z    1/3   1/3  | 2/3
//! ```
//!
//! The last tableau has no negative cost in its bottom row, so it is optimal. Its right-hand column
//! has z = (1/3, 1/3), and its bottom row the dual solution, which is the same here. So each player
//! mixes half and half, and the value is 3/2 − 1 = 1/2.
//!
//! Nothing here is trusted. The strategies are only a proposal, which `certificate` judges.

use super::Matrix;

/// Rounding can make even Bland's rule cycle, so a run ends after this many pivots per variable.
const PIVOTS_PER_VARIABLE: usize = 20;

/// A pivot rule: which variable enters the basis, and which leaves it if the ratio test ties.
#[derive(Clone, Copy)]
pub(super) enum Rule {
    /// Dantzig's rule: the most negative reduced cost enters. Of the tied rows, the one with the
    /// largest pivot leaves. This is quick and numerically stable.
    Dantzig,
    /// Bland's rule: the lowest-numbered variable that can enter does so, and the lowest-numbered
    /// tied one leaves. This is slow, but in exact arithmetic it cannot cycle at a degenerate
    /// vertex.
    Bland,
}

/// The settings for one run of the simplex.
#[derive(Clone, Copy)]
pub(super) struct Pivoting {
    rule: Rule,
    /// A cost or a pivot of at most this size counts as zero.
    tolerance: f64,
}

impl Pivoting {
    pub(super) const fn new(rule: Rule, tolerance: f64) -> Self {
        Self { rule, tolerance }
    }
}

/// Runs the simplex, and returns unnormalised weights for the rows and for the columns. They may be
/// far from optimal, if rounding has led the run astray.
pub(super) fn optimise(matrix: &impl Matrix, pivoting: Pivoting) -> (Vec<f64>, Vec<f64>) {
    let mut tableau = Tableau::new(matrix);
    for _ in 0..PIVOTS_PER_VARIABLE * (tableau.rows + tableau.columns) {
        let Some(column) = tableau.entering(pivoting) else { break };
        let Some(row) = tableau.leaving(column, pivoting) else { break };
        tableau.pivot(row, column);
    }
    tableau.proportions()
}

/// A condensed (Tucker) tableau, which has a column only for each nonbasic variable.
///
/// The variables are numbered with the z first, from 0 to `columns - 1`, and then the rows' slacks.
struct Tableau {
    rows: usize,
    columns: usize,
    /// Row-major, with the right-hand side as a last column and the objective as a last row.
    cells: Vec<f64>,
    /// The variable of each row.
    basic: Vec<usize>,
    /// The variable of each column.
    nonbasic: Vec<usize>,
}

impl Tableau {
    /// The tableau at the slack basis, for the rows and columns that are not dominated.
    fn new(matrix: &impl Matrix) -> Self {
        let (rows, columns) = matrix.undominated_size();
        let mut cells: Vec<f64> = Vec::with_capacity((rows + 1) * (columns + 1));
        for row in 0..rows {
            cells.extend((0..columns).map(|column| matrix.payoff(row, column).midpoint() + 1.0));
            cells.push(1.0);
        }
        cells.resize(cells.len() + columns, -1.0);
        cells.push(0.0);
        Self {
            rows,
            columns,
            cells,
            basic: (columns..columns + rows).collect(),
            nonbasic: (0..columns).collect(),
        }
    }

    fn cell(&self, row: usize, column: usize) -> f64 {
        self.cells[row * (self.columns + 1) + column]
    }

    /// The column whose variable enters the basis, or `None` if the tableau is optimal.
    fn entering(&self, pivoting: Pivoting) -> Option<usize> {
        let costs = &self.cells[self.rows * (self.columns + 1)..][..self.columns];
        let least = costs.iter().fold(0.0, |least, &cost| if cost < least { cost } else { least });
        match pivoting.rule {
            _ if least >= -pivoting.tolerance => None,
            Rule::Dantzig => costs.iter().position(|&cost| cost == least),
            Rule::Bland => (0..self.columns)
                .filter(|&column| costs[column] < -pivoting.tolerance)
                .min_by_key(|&column| self.nonbasic[column]),
        }
    }

    /// The row whose variable leaves the basis, or `None` if no row has a usable pivot.
    ///
    /// This is Harris's two-pass ratio test. The first pass finds the longest step that takes no
    /// basic variable below zero by more than the tolerance. Every row that blocks within that step
    /// counts as tied, and the pivot rule chooses among those in the second pass.
    fn leaving(&self, column: usize, pivoting: Pivoting) -> Option<usize> {
        let Pivoting { rule, tolerance } = pivoting;
        // How fast each basic variable falls as the entering one rises, and how far it may fall.
        let rates_and_rooms =
            self.cells.chunks_exact(self.columns + 1).take(self.rows).map(|row| {
                let room = row[self.columns];
                (row[column], if room > 0.0 { room } else { 0.0 })
            });
        // Steps are compared by their inverses, so that rows that do not block need no branch.
        let tightest = (rates_and_rooms.clone().map(|(rate, room)| rate / (room + tolerance)))
            .fold(0.0, |most, tightness| if tightness > most { tightness } else { most });
        let tied = (rates_and_rooms.enumerate())
            .filter(|&(_, (rate, room))| rate >= room * tightest && rate > tolerance);
        let chosen = match rule {
            Rule::Dantzig => tied.max_by(|(_, one), (_, other)| one.0.total_cmp(&other.0)),
            Rule::Bland => tied.min_by_key(|&(row, _)| self.basic[row]),
        };
        chosen.map(|(row, _)| row)
    }

    /// Exchanges the row's basic variable with the column's nonbasic one, by Gauss-Jordan
    /// elimination.
    fn pivot(&mut self, row: usize, column: usize) {
        let width = self.columns + 1;
        let (above, rest) = self.cells.split_at_mut(row * width);
        let (pivot_row, below) = rest.split_at_mut(width);
        let inverse = 1.0 / std::mem::replace(&mut pivot_row[column], 1.0);
        for cell in pivot_row.iter_mut() {
            *cell *= inverse;
        }
        for other in above.chunks_exact_mut(width).chain(below.chunks_exact_mut(width)) {
            let factor = other[column];
            if factor == 0.0 {
                continue;
            }
            for (cell, pivot_cell) in other.iter_mut().zip(&*pivot_row) {
                *cell -= factor * pivot_cell;
            }
            other[column] = -factor * inverse;
        }
        std::mem::swap(&mut self.basic[row], &mut self.nonbasic[column]);
    }

    /// The dual solution, which weights the game's rows, and z, which weights its columns.
    fn proportions(&self) -> (Vec<f64>, Vec<f64>) {
        let mut rows: Vec<f64> = vec![0.0; self.rows];
        let mut columns: Vec<f64> = vec![0.0; self.columns];
        for (row, &variable) in self.basic.iter().enumerate() {
            if variable < self.columns {
                columns[variable] = self.cell(row, self.columns);
            }
        }
        for (column, &variable) in self.nonbasic.iter().enumerate() {
            if variable >= self.columns {
                rows[variable - self.columns] = self.cell(self.rows, column);
            }
        }
        (rows, columns)
    }
}
