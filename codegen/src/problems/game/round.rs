//! One round of the game, as a matrix.

use super::State;
use crate::matrix_game::{Bracket, Matrix};

/// The values that one round can lead to. Row i is the attacker showing i + 1, and column j the
/// defender showing j + 1.
#[derive(Clone, Debug)]
pub struct Round {
    attacker_energy: usize,
    defender_energy: usize,
    /// By the larger amount, since the smaller does not matter, and then by who showed it.
    values: Vec<[Bracket; 3]>,
}

const PARRY: usize = 0;
const TIE: usize = 1;
const HIT: usize = 2;

impl Round {
    /// The round at a state in play, given the value of each state that can follow it.
    pub(super) fn at<E>(
        state: State,
        mut value: impl FnMut(State) -> Result<Bracket, E>,
    ) -> Result<Self, E> {
        let State { health: h, defender_energy: d, attacker_energy: a } = state;
        let mut values = vec![[Bracket::ZERO; 3]; a.max(d) as usize];
        // Showing 1 outbids nobody.
        for y in 2..d + 1 {
            values[y as usize - 1][PARRY] = value(State::new(h + 1, d - y, a))?;
        }
        for x in 2..a + 1 {
            values[x as usize - 1][HIT] = value(State::new(h - 1, d, a - x))?;
        }
        for x in 1..a.min(d) + 1 {
            values[x as usize - 1][TIE] = value(State::new(h, d - x, a - x))?;
        }
        Ok(Self { attacker_energy: a as usize, defender_energy: d as usize, values })
    }
}

impl Matrix for Round {
    fn size(&self) -> (usize, usize) {
        (self.attacker_energy, self.defender_energy)
    }

    #[inline]
    fn payoff(&self, row: usize, column: usize) -> Bracket {
        self.values[row.max(column)][usize::from(row >= column) + usize::from(row > column)]
    }

    /// Nobody gains by showing an amount that loses for certain when it ties or outbids, nor by
    /// showing more than one above the other's largest useful amount.
    fn undominated_size(&self) -> (usize, usize) {
        let ties = self.attacker_energy.min(self.defender_energy);
        let useful = |energy: usize, outbid: usize, defeat: Bracket| -> usize {
            let is_worth_showing = |&at: &usize| {
                self.values[at][outbid] != defeat || (at < ties && self.values[at][TIE] != defeat)
            };
            (1..energy).rev().find(is_worth_showing).map_or(1, |last| last + 1)
        };
        let rows = useful(self.attacker_energy, HIT, Bracket::ZERO);
        let columns = useful(self.defender_energy, PARRY, Bracket::ONE);
        (rows.min(columns + 1), columns.min(rows + 1))
    }

    /// Most rounds are played best over one run of amounts, the same for both sides. It starts just
    /// before the defender comes to prefer a tie to outbidding. Making the opponent indifferent
    /// between one amount and the next then gives each weight from those before it.
    fn guess(&self) -> Option<(Vec<f64>, Vec<f64>)> {
        let shared = &self.values[..self.attacker_energy.min(self.defender_energy)];
        let values: Vec<[f64; 3]> =
            shared.iter().map(|three| three.map(Bracket::midpoint)).collect();
        let first = values[1..].iter().position(|next| next[PARRY] > next[TIE])?;

        let mut attack: Vec<f64> = vec![0.0; values.len()];
        attack[first] = 1.0;
        let mut defence = attack.clone();
        let (mut attacks_below, mut defences_below): (f64, f64) = (0.0, 0.0);
        for at in first..values.len() - 1 {
            let (this, next) = (values[at], values[at + 1]);
            let following = |theirs: usize, ours: usize, below: f64, weight: f64| -> f64 {
                ((next[theirs] - this[theirs]) * below + (next[theirs] - this[TIE]) * weight)
                    / (next[ours] - next[TIE])
            };
            let weights = [
                following(PARRY, HIT, attacks_below, attack[at]),
                following(HIT, PARRY, defences_below, defence[at]),
            ];
            if !weights.iter().all(|&weight| weight > 0.0 && weight.is_finite()) {
                break;
            }
            attacks_below += attack[at];
            defences_below += defence[at];
            [attack[at + 1], defence[at + 1]] = weights;
        }
        Some((attack, defence))
    }
}
