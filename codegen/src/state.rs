//! The states of the Attacker-Defender Game, and its rules.
//!
//! The rules are written only here, in [`State::after`], and the solver and the proofs all play
//! through them. This file lies outside `problems` because [`Error`](crate::Error) names a state,
//! and no lower layer may import the problems.

use std::fmt;

/// A position before a round. It displays as `(h, d, a)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    /// The defender's health, h.
    pub health: u32,
    /// The defender's energy, d.
    pub defender_energy: u32,
    /// The attacker's energy, a.
    pub attacker_energy: u32,
}

impl State {
    /// The state (h, d, a).
    #[inline]
    pub const fn new(health: u32, defender_energy: u32, attacker_energy: u32) -> Self {
        Self { health, defender_energy, attacker_energy }
    }

    /// Whether there is a round left to play.
    #[inline]
    pub const fn is_in_play(self) -> bool {
        self.health > 0 && self.attacker_energy >= self.health && self.defender_energy > 0
    }

    /// Whether the game is over, and the attacker has won it.
    pub const fn is_won(self) -> bool {
        self.health == 0 || (self.attacker_energy >= self.health && self.defender_energy == 0)
    }

    /// The state after a round in which these amounts are shown. `None` if the game is over, or an
    /// amount is not from 1 to its player's energy.
    ///
    /// Whoever shows more pays that amount, and in a tie both pay. A larger attack takes one health
    /// away, and a larger defence adds one.
    ///
    /// ```
    /// use dabiao_codegen::game::State;
    ///
    /// assert_eq!(State::new(2, 8, 8).after(3, 1), Some(State::new(1, 8, 5)));
    /// assert_eq!(State::new(2, 8, 8).after(9, 1), None);
    /// ```
    #[inline]
    pub const fn after(self, attack: u32, defence: u32) -> Option<Self> {
        let Self { health: h, defender_energy: d, attacker_energy: a } = self;
        if !self.is_in_play() || attack < 1 || attack > a || defence < 1 || defence > d {
            return None;
        }
        Some(if attack > defence {
            Self::new(h - 1, d, a - attack)
        } else if attack < defence {
            Self::new(h.saturating_add(1), d - defence, a)
        } else {
            Self::new(h, d - defence, a - attack)
        })
    }

    /// The least energy with which the attacker wins for certain, by always showing 1.
    pub(crate) const fn winning_energy(self) -> u32 {
        if self.health == 0 { 0 } else { self.health.saturating_add(self.defender_energy) }
    }
}

impl fmt::Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "({}, {}, {})", self.health, self.defender_energy, self.attacker_energy)
    }
}
