//! Every state up to a bound, and the lookup that stores only the mixed ones.
//!
//! For each (h, d), the mixed states are a *band* of attacker energies, from the threshold to just
//! below h + d. The lookup stores the bands end to end, with an array of offsets to them, much as a
//! sparse matrix is stored by rows (CSR). With h = 1, they start like this:
//!
//! ```text
//! d             0    1    2    3    4      5      6
//! mixed a       -    -    2    3    3, 4   4, 5   4, 5, 6
//! offset        0    0    0    1    2      4      6
//! ```
//!
//! A band's end is a formula, so the thresholds need not be stored: the lookup counts back from
//! that end. For (1, 4, 3), the band ends at a = 1 + 4, and its values end at the next offset, 4.
//! The state is 2 before the end, so its value is at position 4 − 2. For (1, 4, 2), the position
//! would be 1. That is before the band's own offset, so the state is a certain loss.
//!
//! A band is cut off at the table's bound, if h + d lies beyond that.

use std::sync::Arc;

use super::certainty::{self, EnergyBounds};
use super::solver::check_bound;
use super::{MAX_BOUND, MAX_DECIMALS, Solver, State};
use crate::layout::exact::bands;
use crate::layout::{self, Plan};
use crate::matrix_game::Solution;
use crate::program::{Body, Expr, Getter, Interval, Parameter, Program, Role};
use crate::verify::{Claim, Proof, Verified};
use crate::{Error, Lookup, Name, Target};

/// Which functions a game lookup has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// `NAME_get(h, d, a)` alone.
    Values,
    /// Also `NAME_threshold(h, d)`, which is one past the bound where r(h, d) lies beyond it, and
    /// `NAME_rank(h, d)`, the number of mixed states with a lower (h, d).
    Thresholds,
}

/// The proved value of every state whose energies are within a bound.
///
/// ```
/// use dabiao_codegen::game::{Detail, ProvedTable};
///
/// let table = ProvedTable::new(12, |_| ())?;
/// let header = table.lookup("game".parse()?, 3, Detail::Values)?.to_c();
/// assert!(header.contains("bool game_get("));
/// # Ok::<(), dabiao_codegen::Error>(())
/// ```
#[derive(Debug)]
pub struct ProvedTable {
    pub(super) bound: u32,
    pub(super) solver: Solver,
    /// The mixed states, by rising (h, d, a).
    pub(super) mixed: Vec<(State, Solution)>,
}

impl ProvedTable {
    /// Proves the thresholds, then solves and proves every mixed state. `progress` is called with
    /// each defender energy as it is finished.
    ///
    /// # Errors
    /// At once if the bound is not from 1 to [`MAX_BOUND`]; later if a state cannot be proved.
    pub fn new(bound: u32, progress: impl FnMut(u32)) -> Result<Self, Error> {
        Error::check_range("the bound", bound.into(), 1, MAX_BOUND.into())?;
        Self::solved_by(Solver::new(), bound, progress)
    }

    /// The same as [`ProvedTable::new`] with a given solver, so that a test can pass a spoiled one.
    pub(super) fn solved_by(
        mut solver: Solver,
        bound: u32,
        mut progress: impl FnMut(u32),
    ) -> Result<Self, Error> {
        solver.prove_thresholds(State::new(1, bound, bound))?;
        let bounds: EnergyBounds = EnergyBounds { defender_energy: bound, attacker_energy: bound };
        certainty::prove_exact(&solver.thresholds, bounds)?;
        let mut mixed: Vec<(State, Solution)> = Vec::new();
        for d in 1..=bound {
            for h in 1..=bound {
                for a in solver.thresholds.get(h, d).energy..(h + d).min(bound + 1) {
                    let state = State::new(h, d, a);
                    mixed.push((state, solver.solve(state)?.1));
                }
            }
            progress(d);
        }
        mixed.sort_by_key(|&(state, _)| state);
        Ok(Self { bound, solver, mixed })
    }

    /// The least health from which no state is mixed.
    pub fn certain_health(&self) -> u32 {
        self.mixed.last().map_or(0, |(state, _)| state.health) + 1
    }

    /// A state's value in units of 10^-`decimals`, rounded once from its bracket.
    ///
    /// # Errors
    /// If the state is outside the table, or `decimals` is not from 1 to [`MAX_DECIMALS`].
    pub fn rounded(&self, state: State, decimals: u32) -> Result<u32, Error> {
        let scale = scale(decimals)?;
        check_bound(state, self.bound).map(|()| self.scaled(state, scale))
    }

    /// The lookup, checked on every state. Its values are in units of 10^-`decimals`.
    ///
    /// # Errors
    /// If `decimals` is not from 1 to [`MAX_DECIMALS`].
    pub fn lookup(&self, name: Name, decimals: u32, detail: Detail) -> Result<Lookup, Error> {
        self.lookup_for(name, decimals, detail, Target::default())
    }

    /// The same as [`ProvedTable::lookup`], with arithmetic that suits the target.
    ///
    /// # Errors
    /// As for [`ProvedTable::lookup`].
    pub fn lookup_for(
        &self,
        name: Name,
        decimals: u32,
        detail: Detail,
        target: Target,
    ) -> Result<Lookup, Error> {
        let (mut program, index) = (Program::new(target.narrowest()), self.index(target));
        let mut claims = vec![self.values_claim(&mut program, &index, scale(decimals)?, target)];
        if detail == Detail::Thresholds {
            claims.extend([
                self.threshold_claim(&mut program, &index),
                self.rank_claim(&mut program, &index),
            ]);
        }
        Ok(Lookup::new(name, Verified::new(program, claims)?, target))
    }

    /// The state's value times `scale`, rounded.
    fn scaled(&self, state: State, scale: u32) -> u32 {
        if state.attacker_energy >= state.winning_energy() {
            scale
        } else if state.attacker_energy < self.threshold(state.health, state.defender_energy) {
            0
        } else {
            self.mixed[self.rank(state)].1.value.rounded_as_tie(scale)
        }
    }

    /// r(h, d), or one past the bound if that is less.
    fn threshold(&self, health: u32, defender_energy: u32) -> u32 {
        self.solver.thresholds.get(health, defender_energy).energy.min(self.bound + 1)
    }

    /// How many mixed states come before this state, by rising (h, d, a).
    fn rank(&self, state: State) -> usize {
        self.mixed.partition_point(|(other, _)| *other < state)
    }

    fn index(&self, target: Target) -> BandIndex {
        let (side, certain_health) = (self.bound + 1, self.certain_health());
        let offset = |row: u32| self.rank(State::new(1 + row / side, row % side, 0)) as i64;
        let offsets = Arc::new((0..=(certain_health - 1) * side).map(offset).collect());
        BandIndex { offsets: layout::whole_bytes(&offsets, target), side, certain_health }
    }

    /// Adds the getter `get` to the program, and returns what it must be proved to answer. `win` is
    /// the number that stands for a chance of 1.
    fn values_claim(
        &self,
        program: &mut Program,
        index: &BandIndex,
        win: u32,
        target: Target,
    ) -> Claim<'_> {
        const CHANCES: Role =
            Role::new("chances", "chance", "the chance at each mixed state, by rising (h, d, a)");
        let rounded = self.mixed.iter().map(|(_, solution)| solution.value.rounded_as_tie(win));
        let mut stored: Vec<i64> = rounded.map(i64::from).collect();
        // A very small bound has no mixed state, but an array cannot be empty.
        stored.resize(stored.len().max(1), 0);
        let chances = layout::packed(&Arc::new(stored), target);

        let summary = format!(
            "The attacker's chance out of {win}, at health h, defender energy d and attacker energy a."
        );
        let getter = Getter::checked(
            program,
            "get",
            summary,
            &self.parameters(&["d", "a"]),
            |body, state| {
                let [h, d, a] = [&state[0], &state[1], &state[2]];
                body.explain(|| {
                    "Certain wins and losses follow from the arguments. For each (h, d), \
                the other states are a band of attacker energies that ends just below h + d, \
                and only the bands are stored."
                        .to_owned()
                });
                body.leave_if(h.is_below(1), win);
                body.leave_if(a.is_below(h), 0);
                let h = h.within(Interval::new(1, self.bound));
                body.leave_if((a - &h).within(a.interval).is_at_least(d), win);
                body.leave_if(h.is_at_least(index.certain_health), 0);
                let (row, end) = (index.row(body, &h, d), index.end(body, &h, d));
                let position = bands::position(body, &index.offsets, &row, end - a, 0);
                chances.item(body, CHANCES, position)
            },
        );
        self.claim(getter, move |state| self.scaled(state, win))
    }

    /// Adds the getter `threshold`, which takes a band's length away from its end.
    fn threshold_claim(&self, program: &mut Program, index: &BandIndex) -> Claim<'_> {
        let summary = "The least attacker energy with any chance, or one past the bound.";
        let getter = Getter::checked(
            program,
            "threshold",
            summary,
            &self.parameters(&["d"]),
            |body, state| {
                let [h, d] = [&state[0], &state[1]];
                body.leave_if(h.is_below(1), 0);
                body.leave_if(h.is_at_least(index.side), index.side);
                let h = h.within(Interval::new(1, self.bound));
                let end = index.end(body, &h, d);
                body.leave_if(h.is_at_least(index.certain_health), &end);
                let row = index.row(body, &h, d);
                let (first, limit) = bands::extent(body, &index.offsets, &row);
                let energies = Interval::new(0, index.side);
                (end - (limit - first).within(energies)).within(energies)
            },
        );
        self.claim(getter, |state| self.threshold(state.health, state.defender_energy))
    }

    /// Adds the getter `rank`, which reads a band's offset.
    fn rank_claim(&self, program: &mut Program, index: &BandIndex) -> Claim<'_> {
        let summary = "The number of mixed states with a lower (h, d).";
        let getter =
            Getter::checked(program, "rank", summary, &self.parameters(&["d"]), |body, state| {
                let [h, d] = [&state[0], &state[1]];
                body.leave_if(h.is_below(1), 0);
                body.leave_if(h.is_at_least(index.certain_health), self.mixed.len());
                let row = index.row(body, h, d);
                index.offsets.item(body, bands::OFFSETS, row)
            });
        self.claim(getter, |state| self.rank(state) as u32)
    }

    /// The claim that a getter answers as `expected` does.
    ///
    /// Every health above the bound takes the same path, so only the least and the greatest of
    /// those are run. For a getter that takes no attacker energy, `expected` is given 0 for it.
    fn claim<'a>(&self, getter: Getter, expected: impl Fn(State) -> u32 + 'a) -> Claim<'a> {
        let mut cases: Vec<Vec<Interval>> =
            getter.parameters.iter().map(|parameter| vec![parameter.domain]).collect();
        cases[0] = vec![Interval::new(0, self.bound + 1), Interval::only(u32::MAX)];
        let state = |at: &[i128]| {
            State::new(at[0] as u32, at[1] as u32, at.get(2).map_or(0, |&a| a as u32))
        };
        Claim {
            proof: Proof::Stretches(cases),
            ..Claim::everywhere(getter, move |_, at| expected(state(at)).into())
        }
    }

    /// A parameter for any health, and then one for each of these energies.
    fn parameters(&self, energies: &[&'static str]) -> Vec<Parameter> {
        let energies = energies.iter().map(|name| Parameter::unsigned(name, 0, self.bound));
        [Parameter::unsigned("h", 0, u32::MAX)].into_iter().chain(energies).collect()
    }
}

/// Where each (h, d) has its band, for health from 1 to just below `certain_health`.
struct BandIndex {
    /// The layout of the bands' offsets, by h and then d. One more marks the end of the last band.
    offsets: Plan,
    /// How many values an energy can have, which is one more than the bound.
    side: u32,
    certain_health: u32,
}

impl BandIndex {
    /// The index of (h, d) among the offsets.
    fn row(&self, body: &mut Body<'_>, h: &Expr, d: &Expr) -> Expr {
        let h = h.within(Interval::new(1, self.certain_health - 1));
        body.bind("row", (h - 1) * self.side + d)
    }

    /// The attacker energy just past the band of (h, d).
    fn end(&self, body: &mut Body<'_>, h: &Expr, d: &Expr) -> Expr {
        let winning = body.bind("winning", h + d);
        body.min("end", &winning, self.side)
    }
}

/// 10 to the power of `decimals`, which must be from 1 to `MAX_DECIMALS`.
fn scale(decimals: u32) -> Result<u32, Error> {
    Error::check_range("the number of decimals", decimals.into(), 1, MAX_DECIMALS.into())?;
    Ok(10_u32.pow(decimals))
}
