//! The certificate of a game's value: what a strategy guarantees, worked out in integers.
//!
//! By weak duality, the value is at least what a row strategy wins against its worst column, and at
//! most what a column strategy concedes to its worst row. That holds for any strategy, provided
//! that its weights are not negative and add up to exactly 1. So the proof trusts only this file
//! and the payoffs, and not the search that found the strategies.
//!
//! Weights have 60 fraction bits and payoffs 62, so an expected payoff is exact in a `u128`. It is
//! rounded only once, and outwards: down for a lower bound, and up for an upper bound. With 4
//! fraction bits for both, the lower bound for the weights (2/3, 1/3) would go like this:
//!
//! ```text
//! weight            column 0             column 1
//! 11/16              4/16                12/16
//!  5/16             15/16                 3/16
//! expectation      119/256              147/256      the worst is 119/256, rounded down to 7/16
//! ```
//!
//! The weights have lost a little in becoming 11/16 and 5/16. That may loosen the bound, but cannot
//! make it false, since the rounded weights are a strategy too.

use super::{Bracket, Matrix};

const WEIGHT_BITS: u32 = 60;
/// A probability of 1, which is the sum of a strategy's weights.
const TOTAL_WEIGHT: u64 = 1 << WEIGHT_BITS;

/// A weight within `SNAP_DISTANCE` of a multiple of `SNAP_GRID` is taken to be that multiple.
///
/// A value that is an exact tie can only be proved by exact strategies. Snapping recovers them from
/// floating-point noise whenever their weights are short binary fractions.
const SNAP_GRID: u64 = TOTAL_WEIGHT >> 20;
const SNAP_DISTANCE: u64 = TOTAL_WEIGHT >> 46;

// The index of each payoff within an entry of `Matrix::by_larger_move`.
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
            .map(|part| snap((usable(part) / total * TOTAL_WEIGHT as f64) as u64))
            .collect();
        let played = weights.iter().rposition(|&weight| weight > 0);
        weights.resize(played.map_or(1, |last| last + 1), 0);

        // The heaviest move absorbs the rounding, so that the sum is exact.
        let heaviest = (0..weights.len()).max_by_key(|&at| weights[at]).unwrap_or(0);
        let others = weights.iter().sum::<u64>() - weights[heaviest];
        weights[heaviest] = TOTAL_WEIGHT - others;
        Self { weights }
    }

    /// The chance of each row or column, up to the last that is played.
    pub fn weights(&self) -> impl Iterator<Item = f64> + '_ {
        self.weights.iter().map(|&weight| weight as f64 / TOTAL_WEIGHT as f64)
    }

    /// Splits off the weights of the first `moves` moves, which are those that the game has. The
    /// second result is what the other moves add to an expectation, if each of them pays `forfeit`.
    fn legal(&self, moves: usize, forfeit: u64) -> (&[u64], u128) {
        let (legal, illegal) = self.weights.split_at(moves.min(self.weights.len()));
        (legal, product(illegal.iter().sum(), forfeit))
    }
}

/// A weighted payoff, exactly. Like any expectation, it has `WEIGHT_BITS` more fraction bits than a
/// payoff.
#[inline(always)]
fn product(weight: u64, payoff: u64) -> u128 {
    weight as u128 * payoff as u128
}

/// The expected payoff against one reply.
fn expectation(weights: &[u64], payoff: impl Fn(usize) -> u64) -> u128 {
    weights.iter().enumerate().map(|(choice, &weight)| product(weight, payoff(choice))).sum()
}

/// The expected payoff against each of the opponent's replies in turn, in linear time for all.
///
/// `payoffs(i)` gives three payoffs: when the reply i is larger than the strategy's move, when both
/// are i, and when the strategy's move i is larger than the reply. The moves below a reply all get
/// one payoff, so only their total weight matters. The moves above it each get a payoff that does
/// not depend on the reply. Both totals are kept as running sums.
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

/// The nearest multiple of `SNAP_GRID` if that is within `SNAP_DISTANCE`, or else the weight
/// itself.
fn snap(weight: u64) -> u64 {
    let nearest = (weight + SNAP_GRID / 2) / SNAP_GRID * SNAP_GRID;
    if nearest.abs_diff(weight) <= SNAP_DISTANCE { nearest } else { weight }
}

/// A lower bound on the value: the row strategy's worst column, over the payoffs' lower ends.
pub(super) fn lower_bound(matrix: &impl Matrix, rows: &Strategy) -> u64 {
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
pub(super) fn upper_bound(matrix: &impl Matrix, columns: &Strategy) -> u64 {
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
    worst.map_or(0, |worst| worst + forfeited).div_ceil(u128::from(TOTAL_WEIGHT)) as u64
}
