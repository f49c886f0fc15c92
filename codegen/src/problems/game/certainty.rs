//! The proof of the certain wins and losses, which plays them through the rules.
//!
//! Each check is one step of an induction on d + a, which docs/problems.md writes out. It is made
//! at the last attacker energy of its claim. The others follow, because the same two amounts lead
//! to the same state, but for the same difference in that energy.

use super::State;
use super::thresholds::{SATURATED, Thresholds};
use crate::Error;

/// The states with at most these energies, and any health. No round leads out of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach {
    pub(super) defender_energy: u32,
    pub(super) attacker_energy: u32,
}

impl Reach {
    #[inline]
    pub(super) fn holds(self, state: State) -> bool {
        state.defender_energy <= self.defender_energy
            && state.attacker_energy <= self.attacker_energy
    }

    /// Checks each (h, d) at the attacker energy that `edge` gives it, if that is within reach.
    /// `SATURATED` stands for all greater healths: they share its threshold, and the rules end the
    /// game alike, since no attacker has that much energy.
    fn check(
        self,
        edge: impl Fn(State) -> Option<u32>,
        is_upheld: impl Fn(State) -> bool,
    ) -> Result<(), Error> {
        for d in 0..self.defender_energy + 1 {
            for h in 0..SATURATED + 1 {
                let Some(a) = edge(State::new(h, d, 0)) else { continue };
                let state: State = State::new(h, d, a);
                if a <= self.attacker_energy && !is_upheld(state) {
                    return Err(Error::Refuted { state });
                }
            }
        }
        Ok(())
    }

    /// The most attacker energy within reach that is less than `limit`.
    fn below(self, limit: u32) -> Option<u32> {
        limit.min(self.attacker_energy + 1).checked_sub(1)
    }
}

/// Proves that the attacker loses below each threshold and wins from h + d, and that every state
/// between the two is in play.
pub(super) fn prove(thresholds: &Thresholds, reach: Reach) -> Result<(), Error> {
    let threshold = |state: State| thresholds.filled(state.health, state.defender_energy);
    let is_defended = |state: State| -> bool {
        if !state.is_in_play() {
            return !state.is_won();
        }
        let defence: u32 = threshold(state).winning_defence;
        (1..state.attacker_energy + 1).all(|attack| {
            state.after(attack, defence).is_some_and(|next| is_loss(thresholds, next))
        })
    };
    let is_won_by_showing_one = |state: State| -> bool {
        if !state.is_in_play() {
            return state.is_won();
        }
        (1..state.defender_energy + 1).all(|defence| state.after(1, defence).is_some_and(is_win))
    };
    reach.check(|state| reach.below(threshold(state).energy), is_defended)?;
    reach.check(|state| Some(state.winning_energy()), is_won_by_showing_one)?;
    reach.check(|state| Some(threshold(state).energy), |state| state.is_in_play() || is_win(state))
}

/// Proves that no other state is certain: whatever one side shows there, the other has an answer
/// that keeps a chance. The values do not rest on this, but a table of thresholds does.
pub(super) fn prove_exact(thresholds: &Thresholds, reach: Reach) -> Result<(), Error> {
    let attacker_has_a_chance = |state: State| -> bool {
        is_win(state)
            || (1..state.defender_energy + 1).all(|defence| {
                let answers = [1, defence, defence + 1].into_iter();
                answers
                    .filter_map(|attack| state.after(attack, defence))
                    .any(|next| !is_loss(thresholds, next))
            })
    };
    let defender_has_a_chance = |state: State| -> bool {
        if !state.is_in_play() {
            return !state.is_won();
        }
        (1..state.attacker_energy + 1).all(|attack| {
            let answers = [1, attack].into_iter();
            answers.filter_map(|defence| state.after(attack, defence)).any(|next| !is_win(next))
        })
    };
    let threshold = |state: State| thresholds.filled(state.health, state.defender_energy).energy;
    reach.check(|state| Some(threshold(state)), attacker_has_a_chance)?;
    reach.check(|state| reach.below(state.winning_energy()), defender_has_a_chance)
}

#[inline]
fn is_loss(thresholds: &Thresholds, state: State) -> bool {
    state.attacker_energy < thresholds.filled(state.health, state.defender_energy).energy
}

#[inline]
fn is_win(state: State) -> bool {
    state.attacker_energy >= state.winning_energy()
}

#[cfg(test)]
mod tests {
    use super::super::thresholds::Threshold;
    use super::super::{ProvedTable, Solver};
    use super::*;

    fn spoiled(health: u32, defender_energy: u32, spoil: impl Fn(&mut Threshold)) -> Solver {
        let mut solver: Solver = Solver::new();
        solver.thresholds.fill_to(defender_energy);
        spoil(solver.thresholds.entry(health, defender_energy));
        solver
    }

    fn is_refused(solver: Solver, bound: u32) -> bool {
        matches!(ProvedTable::solved_by(solver, bound, |_| ()), Err(Error::Refuted { .. }))
    }

    #[test]
    fn the_build_refuses_any_threshold_that_is_off_by_one() {
        for (h, d) in (0..=6).flat_map(|h| (0..=12).map(move |d| (h, d))) {
            assert!(!is_refused(spoiled(h, d, |_| ()), 18));
            assert!(is_refused(spoiled(h, d, |entry| entry.energy += 1), 18), "{h} {d}");
            assert!(h == 0 || is_refused(spoiled(h, d, |entry| entry.energy -= 1), 18), "{h} {d}");
        }
    }

    #[test]
    fn the_build_refuses_a_defence_that_loses_or_cannot_be_shown() {
        for defence in [0, 1, 9, 10] {
            assert!(is_refused(spoiled(1, 9, |entry| entry.winning_defence = defence), 12));
        }
    }

    #[test]
    fn the_build_refuses_spoiled_entries_beyond_the_table() {
        assert!(is_refused(spoiled(1, 9, |entry| entry.energy = SATURATED), 12));
        assert!(is_refused(spoiled(12, 9, |entry| entry.winning_defence = 10), 12));
        for health in [13, SATURATED] {
            assert!(is_refused(spoiled(health, 9, |entry| entry.energy = 12), 12));
        }
    }

    #[test]
    fn the_solver_proves_a_threshold_before_it_relies_on_it() {
        let mut solver: Solver = spoiled(1, 9, |entry| entry.energy += 1);
        assert_eq!(solver.millionths(State::new(1, 2, 2)), Ok(500_000));
        let state: State = State::new(1, 9, 5);
        for _ in 0..2 {
            assert_eq!(solver.millionths(state), Err(Error::Refuted { state }));
            assert_eq!(solver.known_millionths(state), None);
        }
    }
}
