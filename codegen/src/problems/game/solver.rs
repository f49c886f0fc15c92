//! Proved values of states, worked out as they are asked for.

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
    /// The mixed states solved so far: by h, then d, then a from the top of its band down.
    solved: Vec<Vec<Vec<Option<Bracket>>>>,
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

    /// A bracket around the attacker's chance of winning that settles its sixth decimal.
    ///
    /// # Errors
    /// If an energy exceeds [`MAX_BOUND`], or a state's value cannot be proved.
    pub fn value(&mut self, state: State) -> Result<Bracket, Error> {
        check_bound(state, MAX_BOUND)?;
        self.bounded_value(state)
    }

    /// The round at a state and its solution, or `None` if the game is over.
    ///
    /// # Errors
    /// As for [`Solver::value`].
    pub fn explain(&mut self, state: State) -> Result<Option<(Round, Solution)>, Error> {
        check_bound(state, MAX_BOUND)?;
        state.is_in_play().then(|| self.solve(state)).transpose()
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
        if self.certain_value(state).is_none() {
            *self.memory(state) = Some(solution.value);
        }
        Ok((round, solution))
    }

    #[inline(always)]
    fn bounded_value(&mut self, state: State) -> Result<Bracket, Error> {
        match self.certain_value(state).or_else(|| *self.memory(state)) {
            Some(known) => Ok(known),
            None => Ok(self.solve(state)?.1.value),
        }
    }

    #[inline]
    fn certain_value(&mut self, state: State) -> Option<Bracket> {
        if state.attacker_energy >= state.winning_energy() {
            return Some(Bracket::ONE);
        }
        let threshold = self.thresholds.get(state.health, state.defender_energy).energy;
        (state.attacker_energy < threshold).then_some(Bracket::ZERO)
    }

    #[inline]
    fn memory(&mut self, mixed: State) -> &mut Option<Bracket> {
        let band = grown_to(grown_to(&mut self.solved, mixed.health), mixed.defender_energy);
        grown_to(band, mixed.winning_energy() - 1 - mixed.attacker_energy)
    }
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

#[inline]
fn grown_to<T: Default>(items: &mut Vec<T>, index: u32) -> &mut T {
    if items.len() <= index as usize {
        items.resize_with(index as usize + 1, T::default);
    }
    &mut items[index as usize]
}
