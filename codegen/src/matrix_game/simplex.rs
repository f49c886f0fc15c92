//! A floating-point simplex that proposes both players' strategies.
//!
//! With B = payoffs + 1, it maximises Σz subject to B·z ≤ 1 and z ≥ 0, from the slack basis.
//! Then z is proportional to the column strategy, and the dual solution to the row strategy.

use super::Matrix;

/// Rounding can make even Bland's rule cycle, so a run ends after this many pivots per variable.
const PIVOTS_PER_VARIABLE: usize = 20;

#[derive(Clone, Copy)]
pub(super) enum Rule {
    /// The largest gain enters, and near ties leave by the largest pivot: quick and stable.
    Steepest,
    /// The lowest variable enters and the lowest tied one leaves: slow, but escapes degeneracy.
    Bland,
}

#[derive(Clone, Copy)]
pub(super) struct Pivoting {
    rule: Rule,
    /// Smaller numbers count as zero.
    tolerance: f64,
}

impl Pivoting {
    pub(super) const fn new(rule: Rule, tolerance: f64) -> Self {
        Self { rule, tolerance }
    }
}

/// Proportions for the rows and for the columns. They may be poor: the certificate judges them.
pub(super) fn optimise(matrix: &impl Matrix, pivoting: Pivoting) -> (Vec<f64>, Vec<f64>) {
    let mut tableau = Tableau::new(matrix);
    for _ in 0..PIVOTS_PER_VARIABLE * (tableau.rows + tableau.columns) {
        let Some(column) = tableau.entering(pivoting) else { break };
        let Some(row) = tableau.leaving(column, pivoting) else { break };
        tableau.pivot(row, column);
    }
    tableau.proportions()
}

/// A condensed tableau. Variables below `columns` are the z, and the rest are the rows' slacks.
struct Tableau {
    rows: usize,
    columns: usize,
    /// Row-major, with the right-hand side as a last column and the objective as a last row.
    cells: Vec<f64>,
    basic: Vec<usize>,
    nonbasic: Vec<usize>,
}

impl Tableau {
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

    fn entering(&self, pivoting: Pivoting) -> Option<usize> {
        let costs = &self.cells[self.rows * (self.columns + 1)..][..self.columns];
        let least = costs.iter().fold(0.0, |least, &cost| if cost < least { cost } else { least });
        match pivoting.rule {
            _ if least >= -pivoting.tolerance => None,
            Rule::Steepest => costs.iter().position(|&cost| cost == least),
            Rule::Bland => (0..self.columns)
                .filter(|&column| costs[column] < -pivoting.tolerance)
                .min_by_key(|&column| self.nonbasic[column]),
        }
    }

    /// Harris's ratio test: any row may leave whose step overshoots no other by the tolerance.
    fn leaving(&self, column: usize, pivoting: Pivoting) -> Option<usize> {
        let Pivoting { rule, tolerance } = pivoting;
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
            Rule::Steepest => tied.max_by(|(_, one), (_, other)| one.0.total_cmp(&other.0)),
            Rule::Bland => tied.min_by_key(|&(row, _)| self.basic[row]),
        };
        chosen.map(|(row, _)| row)
    }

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
