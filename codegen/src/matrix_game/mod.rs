//! Zero-sum matrix games with payoffs in \[0, 1\], solved in floating point and proved in integers.
//!
//! The simplex only proposes strategies. What they guarantee is then worked out exactly, so a
//! [`Bracket`] holds the true value whatever the floating-point arithmetic did.

mod bracket;
mod certificate;
mod simplex;

pub use bracket::Bracket;
pub use certificate::Strategy;

pub(crate) use certificate::{COLUMN_IS_LARGER, ROW_IS_LARGER, TIE};
use simplex::{Pivoting, Rule};

/// The payoffs of a game, to the row player, who maximises.
pub trait Matrix {
    /// The numbers of rows and of columns, each at least 1.
    fn size(&self) -> (usize, usize);

    /// Bounds on one payoff.
    fn payoff(&self, row: usize, column: usize) -> Bracket;

    /// The same payoffs, for a game in which only the larger of the two moves matters, and who made
    /// it. Entry i holds them for a column i above the row, for (i, i), and for a row i above the
    /// column. The proof then takes linear time, and trusts this as it trusts [`Matrix::payoff`].
    fn by_larger_move(&self) -> Option<&[[Bracket; 3]]> {
        None
    }

    /// How many leading rows and columns the simplex needs, if the rest are dominated.
    ///
    /// The proof still covers the whole matrix, so a mistake here can only widen the bracket.
    fn undominated_size(&self) -> (usize, usize) {
        self.size()
    }

    /// Proportions for the rows and the columns at a basis that is likely to be optimal. If the
    /// proof bears them out, the simplex has nothing to do.
    fn guess(&self) -> Option<(Vec<f64>, Vec<f64>)> {
        None
    }
}

/// A game's proved value, with the two strategies that prove it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// Holds the true value.
    pub value: Bracket,
    /// Wins at least the bracket's lower end against every column.
    pub row_strategy: Strategy,
    /// Concedes at most the bracket's upper end against every row.
    pub column_strategy: Strategy,
}

/// No one way to pivot is accurate on every degenerate game, so these are tried in turn.
const ATTEMPTS: [Pivoting; 8] = [
    Pivoting::new(Rule::Steepest, 1e-14),
    Pivoting::new(Rule::Bland, 1e-14),
    Pivoting::new(Rule::Steepest, 1e-15),
    Pivoting::new(Rule::Steepest, 1e-13),
    Pivoting::new(Rule::Bland, 1e-13),
    Pivoting::new(Rule::Steepest, 1e-12),
    Pivoting::new(Rule::Bland, 1e-12),
    Pivoting::new(Rule::Bland, 1e-10),
];

/// Solves a game, trying again with other pivots until `accept` likes the bracket or no way is
/// left.
///
/// Always terminates. The bracket is true either way, but may be wider than `accept` wants.
pub fn solve(matrix: &impl Matrix, accept: impl Fn(Bracket) -> bool) -> Solution {
    let prove = |(rows, columns): (Vec<f64>, Vec<f64>)| -> Solution {
        Solution::proved_by(matrix, Strategy::round(&rows), Strategy::round(&columns))
    };
    let mut attempts = ATTEMPTS.into_iter().map(|pivoting| simplex::optimise(matrix, pivoting));
    let mut best = prove(matrix.guess().or_else(|| attempts.next()).unwrap_or_default());
    while !accept(best.value) {
        let Some(proposal) = attempts.next() else { break };
        best.tighten(prove(proposal));
    }
    best
}

impl Solution {
    /// What any two strategies prove about a game, however they were found. A move that the game
    /// does not have loses for whoever plays it.
    pub fn proved_by(matrix: &impl Matrix, rows: Strategy, columns: Strategy) -> Self {
        Self {
            value: Bracket {
                low: certificate::least_won(matrix, &rows),
                high: certificate::most_conceded(matrix, &columns),
            },
            row_strategy: rows,
            column_strategy: columns,
        }
    }

    /// Keeps each player's better strategy, which intersects the two brackets.
    fn tighten(&mut self, other: Self) {
        if other.value.low > self.value.low {
            self.value.low = other.value.low;
            self.row_strategy = other.row_strategy;
        }
        if other.value.high < self.value.high {
            self.value.high = other.value.high;
            self.column_strategy = other.column_strategy;
        }
    }
}
