//! Every state up to a bound, and the lookup that stores only the mixed ones.
//!
//! For each (h, d) the mixed states are a band of attacker energies: from the threshold to just
//! below h + d. The band's end is a formula, so the index needs only its offset.

use std::rc::Rc;

use super::solver::check_bound;
use super::{MAX_BOUND, MAX_DECIMALS, Solver, State};
use crate::layout::{self, bands};
use crate::matrix_game::Solution;
use crate::program::Comparison::{AtLeast, Less};
use crate::program::{Body, Entry, Expr, Parameter, Program, Source, Verifier};
use crate::{Error, Lookup, Name};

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
    /// By rising (h, d, a).
    pub(super) mixed: Vec<(State, Solution)>,
}

impl ProvedTable {
    /// Solves and proves every mixed state. `progress` hears each defender energy as it is finished.
    ///
    /// # Errors
    /// At once if the bound is not from 1 to [`MAX_BOUND`]; later if a state cannot be proved.
    pub fn new(bound: u32, mut progress: impl FnMut(u32)) -> Result<Self, Error> {
        Error::unless_within("the bound", bound.into(), 1, MAX_BOUND.into())?;
        let mut solver = Solver::new();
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
        check_bound(state, self.bound)?;
        Ok(if state.attacker_energy >= state.winning_energy() {
            scale
        } else if state.attacker_energy < self.threshold(state.health, state.defender_energy) {
            0
        } else {
            self.mixed[self.rank(state)].1.value.rounded_as_tie(scale)
        })
    }

    /// The lookup, checked on every state. Its values are in units of 10^-`decimals`.
    ///
    /// # Errors
    /// If `decimals` is not from 1 to [`MAX_DECIMALS`].
    pub fn lookup(&self, name: Name, decimals: u32, detail: Detail) -> Result<Lookup, Error> {
        let mut program = Program::default();
        let index = self.index(&mut program);
        let mut entries = vec![self.values_entry(&mut program, &index, decimals)?];
        if detail == Detail::Thresholds {
            entries.push(self.threshold_entry(&mut program, &index)?);
            entries.push(self.rank_entry(&mut program, &index)?);
        }
        Ok(Lookup::new(name, program, entries))
    }

    fn threshold(&self, health: u32, defender_energy: u32) -> u32 {
        self.solver.thresholds.filled(health, defender_energy).energy.min(self.bound + 1)
    }

    fn rank(&self, state: State) -> usize {
        self.mixed.partition_point(|(other, _)| *other < state)
    }

    fn index(&self, program: &mut Program) -> Index {
        let (side, certain_health) = (self.bound + 1, self.certain_health());
        let offset = |row: u32| self.rank(State::new(1 + row / side, row % side, 0)) as u64;
        let offsets = Rc::new((0..=(certain_health - 1) * side).map(offset).collect());
        Index {
            offsets: layout::whole_bytes(&offsets).build(program, "offsets"),
            side: side.into(),
            certain_health: certain_health.into(),
        }
    }

    fn values_entry(
        &self,
        program: &mut Program,
        index: &Index,
        decimals: u32,
    ) -> Result<Entry, Error> {
        let scale = scale(decimals)?;
        let rounded = self.mixed.iter().map(|(_, solution)| solution.value.rounded_as_tie(scale));
        let mut stored: Vec<u64> = rounded.map(u64::from).collect();
        stored.resize(stored.len().max(1), 0);
        let values = layout::packed(&Rc::new(stored)).build(program, "values");

        let win = u64::from(scale);
        let (mut body, [h, d, a]) = Body::taking(["h", "d", "a"]);
        body.return_if(&h, Less, 1, win);
        body.return_if(&a, Less, &h, 0);
        body.return_if(&a - &h, AtLeast, &d, win);
        body.return_if(&h, AtLeast, index.certain_health, 0);
        let (row, end) = (index.row(&mut body, &h, &d), index.end(&mut body, &h, &d));
        let position = bands::position(&mut body, index.offsets, &row, end - a, 0);
        program.add_function(body.returning("lookup", values.at(position)));

        let summary = format!(
            "The attacker's chance out of {scale}, at health h, defender energy d and attacker energy a."
        );
        let entry = Entry::get(program, summary, self.parameters(&["d", "a"]));
        let mut verifier = Verifier::new(program, &entry);
        for (h, d) in self.rows() {
            for a in 0..=self.bound {
                let expected = self.rounded(State::new(h, d, a), decimals)?;
                verifier.verify(&[h.into(), d.into(), a.into()], expected.into())?;
            }
        }
        Ok(entry)
    }

    fn threshold_entry(&self, program: &mut Program, index: &Index) -> Result<Entry, Error> {
        let (mut body, [h, d]) = Body::taking(["h", "d"]);
        body.return_if(&h, Less, 1, 0);
        body.return_if(&h, AtLeast, index.side, index.side);
        let end = index.end(&mut body, &h, &d);
        body.return_if(&h, AtLeast, index.certain_health, &end);
        let row = index.row(&mut body, &h, &d);
        let (first, limit) = bands::extent(&mut body, index.offsets, &row);
        program.add_function(body.returning("threshold", end - (limit - first)));

        let summary = "The least attacker energy with any chance, or one past the bound.";
        self.row_entry(program, "threshold", summary, |h, d| self.threshold(h, d).into())
    }

    fn rank_entry(&self, program: &mut Program, index: &Index) -> Result<Entry, Error> {
        let (mut body, [h, d]) = Body::taking(["h", "d"]);
        body.return_if(&h, Less, 1, 0);
        body.return_if(&h, AtLeast, index.certain_health, self.mixed.len() as u64);
        let row = index.row(&mut body, &h, &d);
        program.add_function(body.returning("rank", index.offsets.at(row)));

        let summary = "The number of mixed states with a lower (h, d).";
        self.row_entry(program, "rank", summary, |h, d| self.rank(State::new(h, d, 0)) as i128)
    }

    fn row_entry(
        &self,
        program: &Program,
        suffix: &'static str,
        summary: &str,
        expected: impl Fn(u32, u32) -> i128,
    ) -> Result<Entry, Error> {
        let entry =
            Entry { suffix, ..Entry::get(program, summary.to_owned(), self.parameters(&["d"])) };
        let mut verifier = Verifier::new(program, &entry);
        for (h, d) in self.rows() {
            verifier.verify(&[h.into(), d.into()], expected(h, d))?;
        }
        Ok(entry)
    }

    /// Every (h, d). All healths above the bound take the same path, so two stand for them.
    fn rows(&self) -> impl Iterator<Item = (u32, u32)> {
        let healths = (0..=self.bound + 1).chain([u32::MAX]);
        healths.flat_map(|h| (0..=self.bound).map(move |d| (h, d)))
    }

    fn parameters(&self, energies: &[&'static str]) -> Vec<Parameter> {
        let energies = energies.iter().map(|name| Parameter::unsigned(name, 0..=self.bound));
        [Parameter::unsigned("h", 0..=u32::MAX)].into_iter().chain(energies).collect()
    }
}

/// The bands' offsets, for health from 1 to just below `certain_health`.
struct Index {
    offsets: Source,
    side: u64,
    certain_health: u64,
}

impl Index {
    fn row(&self, body: &mut Body, h: &Expr, d: &Expr) -> Expr {
        body.bind("row", (h - 1) * self.side + d)
    }

    fn end(&self, body: &mut Body, h: &Expr, d: &Expr) -> Expr {
        let winning = body.bind("winning", h + d);
        body.bind("end", winning.min(self.side))
    }
}

fn scale(decimals: u32) -> Result<u32, Error> {
    Error::unless_within("the number of decimals", decimals.into(), 1, MAX_DECIMALS.into())?;
    Ok(10_u32.pow(decimals))
}
