//! Proved values of states, worked out as they are asked for.

use super::certainty::{self, Reach};
use super::memory::Memory;
use super::thresholds::Thresholds;
use super::{MAX_BOUND, Round, State};
use crate::Error;
use crate::matrix_game::{self, Bracket, Solution};

/// A bracket passes its width on to every earlier state, so a wider one is solved again.
const WIDEST_BRACKET: f64 = 2e-12;

/// Solves the states that a query needs, and remembers them.
///
/// ```
/// use dabiao_codegen::game::{Solver, State};
///
/// assert_eq!(Solver::new().millionths(State::new(2, 8, 8))?, 363_636);
/// # Ok::<(), dabiao_codegen::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Solver {
    pub(super) thresholds: Thresholds,
    /// How far the thresholds are proved. No value is read beyond it.
    proved: Option<Reach>,
    memory: Memory,
}

impl Solver {
    /// A solver that knows nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The attacker's chance of winning in millionths, rounded half to even.
    ///
    /// # Errors
    /// As for [`Solver::value`].
    pub fn millionths(&mut self, state: State) -> Result<u32, Error> {
        settled(state, self.value(state)?)
    }

    /// What [`Solver::millionths`] would return, if that needs no more proof. Threads can share
    /// this.
    #[inline(always)]
    pub fn known_millionths(&self, state: State) -> Option<u32> {
        if self.is_proved(state) { self.memory.millionths(state) } else { final_millionths(state) }
    }

    /// A bracket around the attacker's chance of winning that settles its sixth decimal.
    ///
    /// # Errors
    /// If an energy exceeds [`MAX_BOUND`], or a state's value cannot be proved.
    pub fn value(&mut self, state: State) -> Result<Bracket, Error> {
        check_bound(state, MAX_BOUND)?;
        if let Some(value) = final_value(state) {
            return Ok(value);
        }
        self.prove_thresholds(state)?;
        self.bounded_value(state)
    }

    /// The round at a state and its solution, or `None` if the game is over.
    ///
    /// # Errors
    /// As for [`Solver::value`].
    pub fn explain(&mut self, state: State) -> Result<Option<(Round, Solution)>, Error> {
        check_bound(state, MAX_BOUND)?;
        if !state.is_in_play() {
            return Ok(None);
        }
        self.prove_thresholds(state)?;
        self.solve(state).map(Some)
    }

    /// Proves the certain values of all states with no more energy than this one.
    pub(super) fn prove_thresholds(&mut self, state: State) -> Result<(), Error> {
        if self.is_proved(state) {
            return Ok(());
        }
        // Each proof starts afresh, so doubling keeps rising queries from repeating it often.
        let grown = |old: u32, needed: u32| -> u32 {
            if needed <= old { old } else { needed.max(2 * old).min(MAX_BOUND) }
        };
        let old: Reach = self.proved.unwrap_or(Reach { defender_energy: 0, attacker_energy: 0 });
        let reach: Reach = Reach {
            defender_energy: grown(old.defender_energy, state.defender_energy),
            attacker_energy: grown(old.attacker_energy, state.attacker_energy),
        };
        self.thresholds.fill_to(reach.defender_energy);
        certainty::prove(&self.thresholds, reach)?;
        self.memory.extend_to(reach.defender_energy, &self.thresholds);
        self.proved = Some(reach);
        Ok(())
    }

    pub(super) fn round(&mut self, state: State) -> Result<Round, Error> {
        Round::at(state, |next| self.bounded_value(next))
    }

    #[inline(never)]
    pub(super) fn solve(&mut self, state: State) -> Result<(Round, Solution), Error> {
        let round = self.round(state)?;
        let solution = matrix_game::solve(&round, |value| {
            value.width() <= WIDEST_BRACKET && value.millionths().is_some()
        });
        settled(state, solution.value)?;
        self.memory.remember(state, solution.value);
        Ok((round, solution))
    }

    #[inline(always)]
    fn bounded_value(&mut self, state: State) -> Result<Bracket, Error> {
        match self.memory.value(state) {
            Some(known) => Ok(known),
            None => Ok(self.solve(state)?.1.value),
        }
    }

    #[inline]
    fn is_proved(&self, state: State) -> bool {
        self.proved.is_some_and(|reach| reach.holds(state))
    }
}

/// The value of a game that is over.
fn final_value(state: State) -> Option<Bracket> {
    (!state.is_in_play()).then_some(if state.is_won() { Bracket::ONE } else { Bracket::ZERO })
}

#[cold]
fn final_millionths(state: State) -> Option<u32> {
    check_bound(state, MAX_BOUND).ok().and(final_value(state)?.millionths())
}

pub(super) fn check_bound(state: State, bound: u32) -> Result<(), Error> {
    let energy = state.defender_energy.max(state.attacker_energy);
    Error::unless_within("an energy", energy.into(), 0, bound.into())
}

fn settled(state: State, bracket: Bracket) -> Result<u32, Error> {
    match bracket.millionths() {
        Some(millionths) => Ok(millionths),
        None => Err(Error::Unproved { state, bracket }),
    }
}
