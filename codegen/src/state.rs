//! The states of the game. [`Error`](crate::Error) names one, so they lie below the problems.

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
    pub const fn new(health: u32, defender_energy: u32, attacker_energy: u32) -> Self {
        Self { health, defender_energy, attacker_energy }
    }

    /// Whether there is a round left to play.
    pub const fn is_in_play(self) -> bool {
        self.health > 0 && self.attacker_energy >= self.health && self.defender_energy > 0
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
