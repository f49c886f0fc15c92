//! Tables of both players' optimal strategies, proved again as they are stored.

use super::ProvedTable;
use crate::matrix_game::{Solution, Strategy};
use crate::{Error, Lookup, Name, Table};

/// Stored weights are whole numbers that add up to this.
pub const WEIGHT_SCALE: u32 = 10_000_000;

/// What a pair of stored strategies may leave between their two guarantees.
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
            let [attack, defence] = stored.each_ref().map(|totals| as_played(totals));
            let bracket = Solution::proved_by(&self.solver.round(*state)?, attack, defence).value;
            if bracket.width() > WIDEST_STORED_BRACKET {
                return Err(Error::Unproved { state: *state, bracket });
            }
            for strategy in stored {
                totals.extend(strategy);
                starts.push(totals.len() as u32);
            }
        }
        let defence = |(h, d): (u32, u32)| self.solver.thresholds.filled(h, d).winning_defence;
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

/// Rounding the totals rather than the weights keeps the sum exact, and the errors from adding up.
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

fn as_played(totals: &[u32]) -> Strategy {
    let before = std::iter::once(&0).chain(totals);
    let weights: Vec<f64> =
        totals.iter().zip(before).map(|(to, from)| (to - from).into()).collect();
    Strategy::round(&weights)
}
