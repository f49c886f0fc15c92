//! Tables of both players' optimal strategies, proved again as they are stored.
//!
//! A strategy is stored as its cumulative distribution, in units of 1 / `WEIGHT_SCALE`. The weights
//! 1/2, 1/4 and 1/4 become the running totals 5,000,000, 7,500,000 and 10,000,000. To play it, draw
//! a number below the scale, and show the first amount whose total exceeds that number.
//!
//! Rounding changes the strategies, so the solver's proof does not cover what is stored. The
//! certificate is therefore run once more, on the rounded weights.

use super::ProvedTable;
use crate::matrix_game::{Solution, Strategy};
use crate::{Error, Lookup, Name, Table};

/// Stored weights are whole numbers that add up to this.
pub const WEIGHT_SCALE: u32 = 10_000_000;

/// The widest gap allowed between what a state's two stored strategies guarantee: half a millionth.
const WIDEST_STORED_BRACKET: f64 = 5e-7;

impl ProvedTable {
    /// Three lookups that hold every strategy.
    ///
    /// - `NAME_totals_get(i)`: running totals of the weights, up to each strategy's last amount.
    /// - `NAME_starts_get(i)`: where a strategy starts among them. The mixed state of rank r has
    ///   the attacker's at 2r and the defender's at 2r + 1.
    /// - `NAME_defence_get(h, d)`: the amount with which the defender keeps a certain win.
    ///
    /// # Errors
    /// If rounding the weights costs some state more than half a millionth, or no state is mixed.
    pub fn strategy_lookups(&mut self, name: &Name) -> Result<[Lookup; 3], Error> {
        let (mut totals, mut starts): (Vec<u32>, Vec<u32>) = (Vec::new(), vec![0]);
        for (state, solution) in &self.mixed {
            let stored = [&solution.row_strategy, &solution.column_strategy].map(running_totals);
            let [attack, defence] = stored.each_ref().map(|totals| strategy_from_totals(totals));
            let bracket = Solution::proved_by(&self.solver.round(*state)?, attack, defence).value;
            if bracket.width() > WIDEST_STORED_BRACKET {
                return Err(Error::Unproved { state: *state, bracket });
            }
            for strategy in stored {
                totals.extend(strategy);
                starts.push(totals.len() as u32);
            }
        }
        let defence = |(h, d): (u32, u32)| self.solver.thresholds.get(h, d).winning_defence;
        let in_play = (1..=self.bound, 1..=self.bound);
        Ok([
            Table::from_slice(&format!("{name}_totals"), 0..totals.len(), &totals)?
                .pack_plainly()?,
            Table::from_slice(&format!("{name}_starts"), 0..starts.len(), &starts)?
                .pack_plainly()?,
            Table::from_fn(&format!("{name}_defence"), in_play, defence)?.pack_plainly()?,
        ])
    }
}

/// The strategy's cumulative weights, up to the first that reaches `WEIGHT_SCALE`. Rounding the
/// totals rather than the weights keeps the sum exact, and keeps the errors from adding up.
fn running_totals(strategy: &Strategy) -> Vec<u32> {
    let mut totals: Vec<u32> = Vec::new();
    let mut sum: f64 = 0.0;
    for weight in strategy.weights() {
        sum += weight;
        totals.push((sum * f64::from(WEIGHT_SCALE)).round() as u32);
    }
    totals.truncate(totals.partition_point(|&total| total < WEIGHT_SCALE) + 1);
    totals
}

/// The strategy that a player follows who draws from these running totals.
fn strategy_from_totals(totals: &[u32]) -> Strategy {
    let before = std::iter::once(&0).chain(totals);
    let weights: Vec<f64> =
        totals.iter().zip(before).map(|(to, from)| (to - from).into()).collect();
    Strategy::round(&weights)
}
