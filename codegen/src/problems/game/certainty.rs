//! The proof of the certain wins and losses, which plays them through the rules.
//!
//! The proof is an induction on d + a, which every round lowers. Each check here is an inductive
//! step, such as "from below the threshold, the winning defence keeps every attack below the
//! threshold". `docs/reference/problems.md` has the argument in full.
//!
//! A claim is about a whole stretch of attacker energies, but is checked only at the end of that
//! stretch which is hardest for it. The other energies follow: the same two amounts lead to the
//! same health and defender energy, with the same difference in the attacker's energy. For example,
//! r(1, 3) = 3 claims that the defence 2 wins for every a up to 2. It is checked at a = 2:
//!
//! ```text
//! (1, 3, 2), attack 1:  parried, leads to (2, 1, 2), and 2 < r(2, 1) = 3
//! (1, 3, 2), attack 2:  tied,    leads to (1, 1, 0), and 0 < r(1, 1) = 2
//! ```

use super::State;
use super::thresholds::{SATURATED, Thresholds};
use crate::Error;

/// The extent of a proof: the states with at most these energies, and any health. No round raises
/// an energy, so the induction never leaves them.
#[derive(Clone, Copy, Debug)]
pub(super) struct EnergyBounds {
    pub(super) defender_energy: u32,
    pub(super) attacker_energy: u32,
}

impl EnergyBounds {
    #[inline]
    pub(super) fn contains(self, state: State) -> bool {
        state.defender_energy <= self.defender_energy
            && state.attacker_energy <= self.attacker_energy
    }

    /// Checks a claim for each (h, d), at the attacker energy that `energy_to_check` gives for it.
    /// That function sees only the state's h and d. An energy beyond the bounds is skipped.
    ///
    /// The health `SATURATED` stands for all greater ones. They share its threshold, and the rules
    /// end the game alike, since no attacker has that much energy.
    fn check(
        self,
        energy_to_check: impl Fn(State) -> Option<u32>,
        claim_holds: impl Fn(State) -> bool,
    ) -> Result<(), Error> {
        for d in 0..self.defender_energy + 1 {
            for h in 0..SATURATED + 1 {
                let Some(a) = energy_to_check(State::new(h, d, 0)) else { continue };
                let state: State = State::new(h, d, a);
                if a <= self.attacker_energy && !claim_holds(state) {
                    return Err(Error::Refuted { state });
                }
            }
        }
        Ok(())
    }

    /// The greatest attacker energy that is within the bounds and less than `limit`, if there is
    /// one.
    fn greatest_energy_below(self, limit: u32) -> Option<u32> {
        limit.min(self.attacker_energy + 1).checked_sub(1)
    }
}

/// Proves that the attacker loses below each threshold and wins from h + d, and that every state
/// between the two is in play.
pub(super) fn prove(thresholds: &Thresholds, bounds: EnergyBounds) -> Result<(), Error> {
    let threshold = |state: State| thresholds.get(state.health, state.defender_energy);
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
    bounds.check(|state| bounds.greatest_energy_below(threshold(state).energy), is_defended)?;
    bounds.check(|state| Some(state.winning_energy()), is_won_by_showing_one)?;
    bounds.check(|state| Some(threshold(state).energy), |state| state.is_in_play() || is_win(state))
}

/// Proves that no other state is certain: whatever one side shows there, the other has an answer
/// that keeps a chance. The values would be right without this, but the published thresholds and
/// the count of mixed states rest on it.
pub(super) fn prove_exact(thresholds: &Thresholds, bounds: EnergyBounds) -> Result<(), Error> {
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
    let threshold = |state: State| thresholds.get(state.health, state.defender_energy).energy;
    bounds.check(|state| Some(threshold(state)), attacker_has_a_chance)?;
    bounds
        .check(|state| bounds.greatest_energy_below(state.winning_energy()), defender_has_a_chance)
}

/// Whether the thresholds claim that the attacker loses for certain.
#[inline]
fn is_loss(thresholds: &Thresholds, state: State) -> bool {
    state.attacker_energy < thresholds.get(state.health, state.defender_energy).energy
}

/// Whether the attacker is claimed to win for certain, by always showing 1.
#[inline]
fn is_win(state: State) -> bool {
    state.attacker_energy >= state.winning_energy()
}

#[cfg(test)]
mod tests {
    use super::super::thresholds::Threshold;
    use super::super::{ProvedTable, Solver};
    use super::*;

    /// A solver in which one threshold has been changed before its proof.
    fn spoiled(health: u32, defender_energy: u32, spoil: impl Fn(&mut Threshold)) -> Solver {
        let mut solver: Solver = Solver::new();
        solver.thresholds.fill_to(defender_energy);
        spoil(solver.thresholds.get_mut(health, defender_energy));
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
