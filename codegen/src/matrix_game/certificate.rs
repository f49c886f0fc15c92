//! What a strategy guarantees, in integers rounded outwards. The proofs trust nothing else.

use super::{Bracket, Matrix};

const WEIGHT_BITS: u32 = 60;
const WHOLE: u64 = 1 << WEIGHT_BITS;

/// A weight within `SNAP_REACH` of a multiple of `SNAP_GRID` is taken to be that multiple.
///
/// A value that is an exact tie can only be proved by exact strategies. Snapping recovers them from
/// floating-point noise whenever their weights are short binary fractions.
const SNAP_GRID: u64 = WHOLE >> 20;
const SNAP_REACH: u64 = WHOLE >> 46;

/// A mixed strategy: integer weights for the first rows or columns, which add up to exactly 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strategy {
    weights: Vec<u64>,
}

impl Strategy {
    /// The strategy nearest to these proportions. One that is negative or not finite counts as
    /// zero, and if all are zero the first move is played.
    pub fn round(proportions: &[f64]) -> Self {
        let usable = |&part: &f64| if part.is_finite() { part.max(0.0) } else { 0.0 };
        let total: f64 = proportions.iter().map(usable).sum();
        let mut weights: Vec<u64> = proportions
            .iter()
            .map(|part| snap((usable(part) / total * WHOLE as f64) as u64))
            .collect();
        let played = weights.iter().rposition(|&weight| weight > 0);
        weights.resize(played.map_or(1, |last| last + 1), 0);

        // The heaviest move absorbs the rounding, so that the sum is exact.
        let heaviest = (0..weights.len()).max_by_key(|&at| weights[at]).unwrap_or(0);
        let others = weights.iter().sum::<u64>() - weights[heaviest];
        weights[heaviest] = WHOLE - others;
        Self { weights }
    }

    /// The chance of each row or column, up to the last that is played.
    pub fn weights(&self) -> impl Iterator<Item = f64> + '_ {
        self.weights.iter().map(|&weight| weight as f64 / WHOLE as f64)
    }

    /// The expected payoff against one reply, with `WEIGHT_BITS` more fraction bits. A move past the
    /// last of the game's `moves` pays `forfeit`.
    fn expectation(&self, moves: usize, forfeit: u64, payoff: impl Fn(usize) -> u64) -> u128 {
        let (legal, illegal) = self.weights.split_at(moves.min(self.weights.len()));
        let mut sum = u128::from(illegal.iter().sum::<u64>()) * u128::from(forfeit);
        for (choice, &weight) in legal.iter().enumerate() {
            sum += u128::from(weight) * u128::from(payoff(choice));
        }
        sum
    }
}

fn snap(weight: u64) -> u64 {
    let nearest = (weight + SNAP_GRID / 2) / SNAP_GRID * SNAP_GRID;
    if nearest.abs_diff(weight) <= SNAP_REACH { nearest } else { weight }
}

/// A lower bound on the value: the row strategy's worst column, over the payoffs' lower ends.
pub(super) fn least_won(matrix: &impl Matrix, rows: &Strategy) -> u64 {
    let (height, width) = matrix.size();
    let worst = (0..width)
        .map(|column| {
            rows.expectation(height, Bracket::ZERO.low, |row| matrix.payoff(row, column).low)
        })
        .fold(u128::MAX, u128::min);
    (worst >> WEIGHT_BITS) as u64
}

/// An upper bound on the value: the column strategy's worst row, over the payoffs' upper ends.
pub(super) fn most_conceded(matrix: &impl Matrix, columns: &Strategy) -> u64 {
    let (height, width) = matrix.size();
    let worst = (0..height)
        .map(|row| {
            columns.expectation(width, Bracket::ONE.high, |column| matrix.payoff(row, column).high)
        })
        .fold(0, u128::max);
    worst.div_ceil(u128::from(WHOLE)) as u64
}
