//! The states of the game, and one round of it as a matrix.

use std::cmp::Ordering;
use std::fmt;

use crate::matrix_game::{Bracket, Matrix};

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
    pub(super) const fn winning_energy(self) -> u32 {
        if self.health == 0 { 0 } else { self.health.saturating_add(self.defender_energy) }
    }
}

impl fmt::Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "({}, {}, {})", self.health, self.defender_energy, self.attacker_energy)
    }
}

/// The values that one round can lead to. Row i is the attacker showing i + 1, and column j the
/// defender showing j + 1.
#[derive(Clone, Debug)]
pub struct Round {
    /// By the attacker's amount, when it is the larger: the defender's does not matter.
    hit: Vec<Bracket>,
    /// By the defender's amount, when it is the larger.
    parry: Vec<Bracket>,
    tie: Vec<Bracket>,
}

impl Round {
    /// The round at a state in play, given the value of each state that can follow it.
    pub(super) fn at<E>(
        state: State,
        mut value: impl FnMut(State) -> Result<Bracket, E>,
    ) -> Result<Self, E> {
        let State { health: h, defender_energy: d, attacker_energy: a } = state;
        let mut values = |first: u32, last: u32, next: &dyn Fn(u32) -> State| {
            let mut brackets: Vec<Bracket> = vec![Bracket::ZERO; last as usize];
            for shown in first..last + 1 {
                brackets[shown as usize - 1] = value(next(shown))?;
            }
            Ok(brackets)
        };
        // Showing 1 outbids nobody, so those two successors are never reached.
        Ok(Self {
            hit: values(2, a, &|x| State::new(h - 1, d, a - x))?,
            parry: values(2, d, &|y| State::new(h + 1, d - y, a))?,
            tie: values(1, a.min(d), &|x| State::new(h, d - x, a - x))?,
        })
    }
}

impl Matrix for Round {
    fn size(&self) -> (usize, usize) {
        (self.hit.len(), self.parry.len())
    }

    #[inline]
    fn payoff(&self, row: usize, column: usize) -> Bracket {
        match row.cmp(&column) {
            Ordering::Greater => self.hit[row],
            Ordering::Less => self.parry[column],
            Ordering::Equal => self.tie[row],
        }
    }

    /// Nobody gains by showing an amount that loses for certain when it outbids the other's, nor by
    /// showing more than one above the other's largest useful amount.
    fn undominated_size(&self) -> (usize, usize) {
        let useful = |outbids: &[Bracket], defeat: Bracket| -> usize {
            let worth_showing = |&at: &usize| {
                outbids[at] != defeat || self.tie.get(at).is_some_and(|&tie| tie != defeat)
            };
            (1..outbids.len()).rev().find(worth_showing).map_or(1, |last| last + 1)
        };
        let rows = useful(&self.hit, Bracket::ZERO);
        let columns = useful(&self.parry, Bracket::ONE);
        (rows.min(columns + 1), columns.min(rows + 1))
    }
}
