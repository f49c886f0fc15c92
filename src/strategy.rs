//! Optimal play in the [game], by lookup.
//!
//! As stored, each strategy guarantees its state's true value to within 10⁻⁶. Where a player's win
//! is certain, the strategy is one amount that keeps it so. Where the loss is certain, it is 1.
//!
//! A mixed strategy is stored as the running totals of its weights, which is its cumulative
//! distribution. [`Strategy::pick`] draws from it by inverse transform sampling.
//!
//! ```
//! use dabiao::strategy::{self, Player};
//!
//! let attack = strategy::optimal(Player::Attacker, 1, 2, 2).unwrap();
//! let chances: Vec<(u32, f64)> = attack.moves().map(|m| (m.amount(), m.chance())).collect();
//! assert_eq!(chances, [(1, 0.5), (2, 0.5)]);
//!
//! let random: u32 = 0xC0FF_EE00;
//! assert_eq!(attack.pick(random), 2);
//! ```

use core::iter::FusedIterator;

use crate::game::{self, Outcome};
use crate::tables;

/// What the weights of a strategy's moves add up to.
pub const TOTAL_WEIGHT: u32 = tables::WEIGHT_SCALE;

/// A side in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// Wins by taking the defender's health to 0.
    Attacker,
    /// Wins by outlasting the attacker's energy.
    Defender,
}

/// How often one player should show each amount in one state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strategy {
    /// Where this strategy's running totals start in their table. There is one for each amount
    /// below `highest`. `None` for a pure strategy, which always shows `highest`.
    totals: Option<u32>,
    /// The largest amount that is ever shown.
    highest: u32,
}

/// A player's optimal strategy.
///
/// `None` if the game is over, or an energy exceeds [`game::MAX_ENERGY`].
#[must_use]
pub const fn optimal(
    player: Player,
    health: u32,
    defender_energy: u32,
    attacker_energy: u32,
) -> Option<Strategy> {
    if health == 0 || attacker_energy < health || defender_energy == 0 {
        return None;
    }
    let highest = match (game::outcome(health, defender_energy, attacker_energy), player) {
        (None, _) => return None,
        (Some(Outcome::Mixed), _) => {
            // The mixed states are numbered in order, and each has a strategy for each player.
            let rank = stored(tables::game_rank(health, defender_energy))
                + (attacker_energy - stored(game::threshold(health, defender_energy)));
            let index = 2 * rank + player as u32;
            let start = stored(tables::strategy_starts_get(index));
            let end = stored(tables::strategy_starts_get(index + 1));
            return Some(Strategy { totals: Some(start), highest: end - start });
        }
        (Some(Outcome::CertainLoss), Player::Defender) => {
            stored(tables::strategy_defence_get(health, defender_energy))
        }
        (Some(_), _) => 1,
    };
    Some(Strategy { totals: None, highest })
}

/// Unwraps an entry that is known to be in its table. `Option::unwrap` would link a panic path.
const fn stored(entry: Option<u32>) -> u32 {
    if let Some(value) = entry { value } else { 0 }
}

impl Strategy {
    /// The amounts that are ever shown, from the lowest.
    #[must_use]
    pub const fn moves(self) -> Moves {
        Moves { strategy: self, amount: 0 }
    }

    /// The amount to show, given a uniformly random number. All 32 bits matter, the high ones most.
    #[must_use]
    pub const fn pick(self, random: u32) -> u32 {
        let point = ((random as u64 * TOTAL_WEIGHT as u64) >> u32::BITS) as u32;
        let mut amount: u32 = 1;
        while self.total_up_to(amount) <= point {
            amount += 1;
        }
        amount
    }

    /// The sum of the weights of the amounts from 1 to `amount`.
    const fn total_up_to(self, amount: u32) -> u32 {
        match self.totals {
            _ if amount >= self.highest => TOTAL_WEIGHT,
            Some(start) if amount > 0 => stored(tables::strategy_totals_get(start + amount - 1)),
            _ => 0,
        }
    }
}

/// An amount that a strategy shows, and how often.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    amount: u32,
    weight: u32,
}

impl Move {
    /// The energy to show.
    #[must_use]
    pub const fn amount(self) -> u32 {
        self.amount
    }

    /// How often, out of [`TOTAL_WEIGHT`]. Never 0.
    #[must_use]
    pub const fn weight(self) -> u32 {
        self.weight
    }

    /// How often, out of 1.
    #[must_use]
    pub const fn chance(self) -> f64 {
        self.weight as f64 / TOTAL_WEIGHT as f64
    }
}

/// The iterator of [`Strategy::moves`].
#[derive(Clone, Debug)]
pub struct Moves {
    strategy: Strategy,
    amount: u32,
}

impl Iterator for Moves {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        while self.amount < self.strategy.highest {
            let before = self.strategy.total_up_to(self.amount);
            self.amount += 1;
            let weight = self.strategy.total_up_to(self.amount) - before;
            if weight > 0 {
                return Some(Move { amount: self.amount, weight });
            }
        }
        None
    }
}

impl FusedIterator for Moves {}
