//! Proved values of states, worked out as they are asked for.
//!
//! This is backward induction by memoised recursion. The thresholds are proved first, as far as the
//! query's energies, which settles every certain state. A mixed state then asks for the value of
//! each state that can follow it, and solves the matrix game of those. Every round lowers d + a, so
//! the recursion ends.

use super::certainty::{self, EnergyBounds};
use super::memo::ValueMemo;
use super::thresholds::Thresholds;
use super::{MAX_BOUND, Round, State};
use crate::Error;
use crate::matrix_game::{self, Bracket, Solution};

/// The widest bracket that is accepted without another attempt. A state's bracket is a payoff of
/// the states that lead to it, so they would all inherit its width.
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
    proved: Option<EnergyBounds>,
    memo: ValueMemo,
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
        settled_millionths(state, self.value(state)?)
    }

    /// What [`Solver::millionths`] would return, or `None` if that would take more solving or
    /// proving. This needs only a shared reference, so several threads can call it at once.
    #[inline(always)]
    pub fn known_millionths(&self, state: State) -> Option<u32> {
        if self.is_proved(state) { self.memo.millionths(state) } else { final_millionths(state) }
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
        self.memoised_value(state)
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
        let old: EnergyBounds =
            self.proved.unwrap_or(EnergyBounds { defender_energy: 0, attacker_energy: 0 });
        let bounds: EnergyBounds = EnergyBounds {
            defender_energy: grown(old.defender_energy, state.defender_energy),
            attacker_energy: grown(old.attacker_energy, state.attacker_energy),
        };
        self.thresholds.fill_to(bounds.defender_energy);
        certainty::prove(&self.thresholds, bounds)?;
        self.memo.extend_to(bounds.defender_energy, &self.thresholds);
        self.proved = Some(bounds);
        Ok(())
    }

    /// The matrix at a state in play. Any mixed state that can follow it is solved first.
    pub(super) fn round(&mut self, state: State) -> Result<Round, Error> {
        Round::at(state, |next| self.memoised_value(next))
    }

    /// Solves a state in play whose thresholds are proved, and remembers its value.
    #[inline(never)]
    pub(super) fn solve(&mut self, state: State) -> Result<(Round, Solution), Error> {
        let round = self.round(state)?;
        let solution = matrix_game::solve(&round, |value| {
            value.width() <= WIDEST_BRACKET && value.millionths().is_some()
        });
        settled_millionths(state, solution.value)?;
        self.memo.remember(state, solution.value);
        Ok((round, solution))
    }

    /// The value of a state whose thresholds are proved. It is solved only if it is not yet known.
    #[inline(always)]
    fn memoised_value(&mut self, state: State) -> Result<Bracket, Error> {
        match self.memo.value(state) {
            Some(known) => Ok(known),
            None => Ok(self.solve(state)?.1.value),
        }
    }

    /// Whether the thresholds are proved as far as this state's energies.
    #[inline]
    fn is_proved(&self, state: State) -> bool {
        self.proved.is_some_and(|bounds| bounds.contains(state))
    }
}

/// The value of a game that is over, or `None` if it is still in play.
fn final_value(state: State) -> Option<Bracket> {
    (!state.is_in_play()).then_some(if state.is_won() { Bracket::ONE } else { Bracket::ZERO })
}

/// The same in millionths. An energy beyond `MAX_BOUND` gives `None`, even if the game is over.
#[cold]
fn final_millionths(state: State) -> Option<u32> {
    check_bound(state, MAX_BOUND).ok().and(final_value(state)?.millionths())
}

/// Fails if either of the state's energies exceeds `bound`.
pub(super) fn check_bound(state: State, bound: u32) -> Result<(), Error> {
    let energy = state.defender_energy.max(state.attacker_energy);
    Error::check_range("an energy", energy.into(), 0, bound.into())
}

/// The value in millionths. It fails if the bracket's ends round differently.
fn settled_millionths(state: State, bracket: Bracket) -> Result<u32, Error> {
    match bracket.millionths() {
        Some(millionths) => Ok(millionths),
        None => Err(Error::Unproved { state, bracket }),
    }
}
