//! Zero-sum matrix games with payoffs in \[0, 1\], solved in floating point and proved in integers.
//!
//! One player picks a row and the other a column, at the same time. The entry there is what the row
//! player wins. Each may pick at random, by a *mixed strategy*. By the minimax theorem, the most
//! that the row player can guarantee equals the least that the column player can hold them to. That
//! number is the game's *value*.
//!
//! Finding the value is a linear program, but these programs are often so degenerate that a
//! floating-point simplex returns a wrong answer, and exact fractions grow too long to use. So
//! [`solve`] is a certifying algorithm: an untrusted search proposes strategies, and a short check
//! in integers works out what they guarantee. Any row strategy proves a lower bound on the value,
//! and any column strategy an upper bound:
//!
//! ```text
//! payoffs            both players' strategy    worst column    worst row    the value is in
//! 1/2   1    1       1/3  1/3  1/3             2/3             5/6          [2/3, 5/6]
//!  1    0    1       1/2  1/4  1/4             3/4             3/4          [3/4, 3/4]
//!  1    1    0
//! ```
//!
//! A poor strategy gives a wide [`Bracket`], but never a false one. The payoffs are brackets too,
//! so one game's proved value can be a payoff of the next.
//!
//! | file | job |
//! |---|---|
//! | `simplex` | Proposes the strategies, in floating point. It is not trusted. |
//! | `certificate` | Rounds a strategy to integer weights, and works out what it proves. |
//! | `bracket` | The fixed-point interval that holds a payoff or a value. |

mod bracket;
mod certificate;
mod simplex;

pub use bracket::Bracket;
pub use certificate::Strategy;

pub(crate) use certificate::{COLUMN_IS_LARGER, ROW_IS_LARGER, TIE};
use simplex::{Pivoting, Rule};

/// A game's payoffs to the row player, who maximises them. The column player minimises them.
pub trait Matrix {
    /// The numbers of rows and of columns, each at least 1.
    fn size(&self) -> (usize, usize);

    /// Bounds on one payoff.
    fn payoff(&self, row: usize, column: usize) -> Bracket;

    /// The same payoffs in a compact form, for a game in which a payoff depends only on the larger
    /// of the two moves and on who made it.
    ///
    /// Entry i has three payoffs, in this order: that of column i against any smaller row, that of
    /// (i, i), and that of row i against any smaller column. With these the proof takes linear time
    /// rather than quadratic. It trusts them as it trusts [`Matrix::payoff`].
    fn by_larger_move(&self) -> Option<&[[Bracket; 3]]> {
        None
    }

    /// How many leading rows and columns the simplex needs, if the rest are dominated.
    ///
    /// The proof still covers the whole matrix, so a mistake here can only widen the bracket.
    fn undominated_size(&self) -> (usize, usize) {
        self.size()
    }

    /// Unnormalised weights for the rows and for the columns that are likely to be optimal. If they
    /// prove a narrow enough bracket, the simplex is not run.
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

/// The ways to run the simplex, in the order in which they are tried. No single pivot rule and
/// tolerance is accurate on every degenerate game.
const ATTEMPTS: [Pivoting; 8] = [
    Pivoting::new(Rule::Dantzig, 1e-14),
    Pivoting::new(Rule::Bland, 1e-14),
    Pivoting::new(Rule::Dantzig, 1e-15),
    Pivoting::new(Rule::Dantzig, 1e-13),
    Pivoting::new(Rule::Bland, 1e-13),
    Pivoting::new(Rule::Dantzig, 1e-12),
    Pivoting::new(Rule::Bland, 1e-12),
    Pivoting::new(Rule::Bland, 1e-10),
];

/// Solves a game and proves a bracket around its value.
///
/// The matrix's own [guess](Matrix::guess) is tried first. Until `accept` approves of the bracket,
/// the simplex is then run with one pivot rule and tolerance after another, and the best bounds so
/// far are kept.
///
/// This always terminates, and the bracket always holds the value. If every attempt has been used,
/// it may be wider than `accept` wants.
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
                low: certificate::lower_bound(matrix, &rows),
                high: certificate::upper_bound(matrix, &columns),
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
