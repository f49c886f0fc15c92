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

// The places in an entry of `Matrix::by_larger_move`.
pub(crate) const COLUMN_IS_LARGER: usize = 0;
pub(crate) const TIE: usize = 1;
pub(crate) const ROW_IS_LARGER: usize = 2;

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

    /// The weights of the game's `moves`, and what the others add to an expectation if each pays
    /// `forfeit`. An expectation has `WEIGHT_BITS` more fraction bits than a payoff.
    fn legal(&self, moves: usize, forfeit: u64) -> (&[u64], u128) {
        let (legal, illegal) = self.weights.split_at(moves.min(self.weights.len()));
        (legal, product(illegal.iter().sum(), forfeit))
    }
}

#[inline(always)]
fn product(weight: u64, payoff: u64) -> u128 {
    weight as u128 * payoff as u128
}

/// The expected payoff against one reply.
fn expectation(weights: &[u64], payoff: impl Fn(usize) -> u64) -> u128 {
    weights.iter().enumerate().map(|(choice, &weight)| product(weight, payoff(choice))).sum()
}

/// The expected payoff against each reply in turn, by running sums. `payoffs` gives a move's when
/// it is the reply and the larger, when it ties, and when it is the strategy's and the larger.
fn expectations_by_larger_move(
    weights: &[u64],
    replies: usize,
    payoffs: impl Fn(usize) -> [u64; 3],
) -> impl Iterator<Item = u128> {
    let mut weight_below: u64 = 0;
    let mut paid_above: u128 = expectation(weights, |choice| payoffs(choice)[2]);
    (0..replies).map(move |reply| {
        let [if_outbid, if_tied, if_outbidding] = payoffs(reply);
        let paid_below: u128 = product(weight_below, if_outbid);
        let Some(&weight) = weights.get(reply) else { return paid_below };
        weight_below += weight;
        paid_above -= product(weight, if_outbidding);
        paid_below + product(weight, if_tied) + paid_above
    })
}

/// [`Matrix::by_larger_move`], if it covers every move.
fn by_larger_move(matrix: &impl Matrix) -> Option<&[[Bracket; 3]]> {
    let (height, width) = matrix.size();
    matrix.by_larger_move()?.get(..height.max(width))
}

fn snap(weight: u64) -> u64 {
    let nearest = (weight + SNAP_GRID / 2) / SNAP_GRID * SNAP_GRID;
    if nearest.abs_diff(weight) <= SNAP_REACH { nearest } else { weight }
}

/// A lower bound on the value: the row strategy's worst column, over the payoffs' lower ends.
pub(super) fn least_won(matrix: &impl Matrix, rows: &Strategy) -> u64 {
    let (height, width) = matrix.size();
    let (weights, forfeited) = rows.legal(height, Bracket::ZERO.low);
    let worst: Option<u128> = match by_larger_move(matrix) {
        Some(moves) => expectations_by_larger_move(weights, width, |at| {
            let payoffs: &[Bracket; 3] = &moves[at];
            [payoffs[COLUMN_IS_LARGER].low, payoffs[TIE].low, payoffs[ROW_IS_LARGER].low]
        })
        .min(),
        None => (0..width)
            .map(|column| expectation(weights, |row| matrix.payoff(row, column).low))
            .min(),
    };
    (worst.map_or(u128::MAX, |worst| worst + forfeited) >> WEIGHT_BITS) as u64
}

/// An upper bound on the value: the column strategy's worst row, over the payoffs' upper ends.
pub(super) fn most_conceded(matrix: &impl Matrix, columns: &Strategy) -> u64 {
    let (height, width) = matrix.size();
    let (weights, forfeited) = columns.legal(width, Bracket::ONE.high);
    let worst: Option<u128> = match by_larger_move(matrix) {
        Some(moves) => expectations_by_larger_move(weights, height, |at| {
            let payoffs: &[Bracket; 3] = &moves[at];
            [payoffs[ROW_IS_LARGER].high, payoffs[TIE].high, payoffs[COLUMN_IS_LARGER].high]
        })
        .max(),
        None => (0..height)
            .map(|row| expectation(weights, |column| matrix.payoff(row, column).high))
            .max(),
    };
    worst.map_or(0, |worst| worst + forfeited).div_ceil(u128::from(WHOLE)) as u64
}
