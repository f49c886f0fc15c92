//! A matrix game that is simply a list of its payoffs, for the tests of the solver.

use dabiao_codegen::matrix_game::{Bracket, Matrix};

/// A matrix that offers the solver no first guess and no dominated moves, so that the simplex does
/// all the work.
pub struct Dense(pub Vec<Vec<Bracket>>);

impl Dense {
    pub fn from_fn(
        (rows, columns): (usize, usize),
        mut payoff: impl FnMut(usize, usize) -> Bracket,
    ) -> Self {
        let row = |row| (0..columns).map(|column| payoff(row, column)).collect();
        Self((0..rows).map(row).collect())
    }
}

impl Matrix for Dense {
    fn size(&self) -> (usize, usize) {
        (self.0.len(), self.0[0].len())
    }

    fn payoff(&self, row: usize, column: usize) -> Bracket {
        self.0[row][column]
    }
}
