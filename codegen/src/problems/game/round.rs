//! One round of the game, as a matrix game.
//!
//! The next state depends only on the larger of the two amounts, and on who showed it. So the a × d
//! matrix has only three different payoffs for each amount: those of a parry, of a tie and of a
//! hit. With `Pn`, `Tn` and `Hn` for those at the amount n:
//!
//! ```text
//!                 defence 1   2    3    4
//!      attack 1          T1   P2   P3   P4
//!             2          H2   T2   P3   P4
//!             3          H3   H3   T3   P4
//! ```
//!
//! A round stores just those payoffs. The same structure lets the certificate run in linear time,
//! and gives a recurrence for the strategies that is usually optimal, so that the simplex is seldom
//! run.

use super::State;
use crate::matrix_game::{Bracket, COLUMN_IS_LARGER as PARRY, Matrix, ROW_IS_LARGER as HIT, TIE};

/// The values that one round can lead to. Row i is the attacker showing i + 1, and column j the
/// defender showing j + 1.
#[derive(Clone, Debug)]
pub struct Round {
    attacker_energy: usize,
    defender_energy: usize,
    /// Entry i has the payoffs when the larger amount is i + 1, indexed by `PARRY`, `TIE` and
    /// `HIT`.
    values: Vec<[Bracket; 3]>,
}

impl Round {
    /// The round at a state in play, given the value of each state that can follow it.
    pub(super) fn at<E>(
        state: State,
        mut value: impl FnMut(State) -> Result<Bracket, E>,
    ) -> Result<Self, E> {
        let State { defender_energy: d, attacker_energy: a, .. } = state;
        let mut values: Vec<[Bracket; 3]> = vec![[Bracket::ZERO; 3]; a.max(d) as usize];
        let mut fill = |place: usize, attack: u32, defence: u32| -> Result<(), E> {
            if let Some(next) = state.after(attack, defence) {
                values[attack.max(defence) as usize - 1][place] = value(next)?;
            }
            Ok(())
        };
        // The smaller amount does not matter, so 1 stands for every amount that is outbid.
        (2..d + 1).try_for_each(|defence| fill(PARRY, 1, defence))?;
        (2..a + 1).try_for_each(|attack| fill(HIT, attack, 1))?;
        (1..a.min(d) + 1).try_for_each(|amount| fill(TIE, amount, amount))?;
        Ok(Self { attacker_energy: a as usize, defender_energy: d as usize, values })
    }
}

impl Matrix for Round {
    fn size(&self) -> (usize, usize) {
        (self.attacker_energy, self.defender_energy)
    }

    #[inline]
    fn payoff(&self, row: usize, column: usize) -> Bracket {
        // The two comparisons add up to `PARRY`, `TIE` or `HIT`.
        self.values[row.max(column)][usize::from(row >= column) + usize::from(row > column)]
    }

    fn by_larger_move(&self) -> Option<&[[Bracket; 3]]> {
        Some(&self.values)
    }

    /// Nobody gains by showing an amount that loses for certain when it ties or outbids, nor by
    /// showing more than one above the other's largest useful amount.
    fn undominated_size(&self) -> (usize, usize) {
        let ties = self.attacker_energy.min(self.defender_energy);
        let useful_amounts = |energy: usize, when_larger: usize, defeat: Bracket| -> usize {
            let is_worth_showing = |&at: &usize| {
                self.values[at][when_larger] != defeat
                    || (at < ties && self.values[at][TIE] != defeat)
            };
            (1..energy).rev().find(is_worth_showing).map_or(1, |last| last + 1)
        };
        let rows = useful_amounts(self.attacker_energy, HIT, Bracket::ZERO);
        let columns = useful_amounts(self.defender_energy, PARRY, Bracket::ONE);
        (rows.min(columns + 1), columns.min(rows + 1))
    }

    /// Guesses the support of the optimal strategies, and solves for their weights by the principle
    /// of indifference.
    ///
    /// In most rounds both sides mix over the same run of consecutive amounts. The run starts just
    /// before the first amount at which the defender prefers a tie to a parry. Within it, each
    /// side's weights must leave the opponent indifferent between one amount and the next. That
    /// equation gives each weight from those before it, and the run ends where a weight would not
    /// be positive.
    ///
    /// The run may have a gap at its start. Where the defender would rather parry with the run's
    /// second amount than tie at the first, the defender leaves out the first, and the attacker the
    /// second.
    fn guess(&self) -> Option<(Vec<f64>, Vec<f64>)> {
        let shared = &self.values[..self.attacker_energy.min(self.defender_energy)];
        let values = |at: usize| -> [f64; 3] { shared[at].map(Bracket::midpoint) };
        let first = (1..shared.len())
            .position(|next| shared[next][PARRY].midpoint() > shared[next][TIE].midpoint())?;
        let has_gap: bool =
            first + 2 < shared.len() && values(first + 1)[PARRY] < values(first)[TIE];
        let start: usize = first + usize::from(has_gap);

        let mut attack: Vec<f64> = vec![0.0; start + 1];
        let mut defence = attack.clone();
        (attack[first], defence[start]) = (1.0, 1.0);
        let (mut attacks_below, mut defences_below): (f64, f64) = (f64::from(has_gap), 0.0);
        let mut this: [f64; 3] = values(start);
        if has_gap {
            // The attack to compare with the next is the one below the gap, which is parried here.
            this[TIE] = this[PARRY];
        }
        for at in start..shared.len() - 1 {
            let next: [f64; 3] = values(at + 1);
            // One side's weight for the next amount, given its `weight` for this one and its total
            // `below` that. `theirs` indexes the payoff when the opponent's amount is the larger,
            // and `ours` when this side's is.
            let next_weight = |theirs: usize, ours: usize, below: f64, weight: f64| -> f64 {
                ((next[theirs] - this[theirs]) * below + (next[theirs] - this[TIE]) * weight)
                    / (next[ours] - next[TIE])
            };
            let weights = [
                next_weight(PARRY, HIT, attacks_below, attack[at]),
                next_weight(HIT, PARRY, defences_below, defence[at]),
            ];
            if !weights.iter().all(|&weight| weight > 0.0 && weight.is_finite()) {
                break;
            }
            attacks_below += attack[at];
            defences_below += defence[at];
            attack.push(weights[0]);
            defence.push(weights[1]);
            this = next;
        }
        Some((attack, defence))
    }
}
