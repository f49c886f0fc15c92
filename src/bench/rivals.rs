//! The contenders for each built-in problem: its lookup, and the ways to solve it without a table.
//!
//! Before anything is timed, the solvers' answers to all the queries are checked against the
//! table's.

use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::rc::Rc;

use dabiao_codegen as solving;
use dabiao_codegen::game::{Solver, State};

use super::timers::{self, Timer};
use super::timing::Mode;
use super::workload::{Contender, Workload};
use crate::{game, rod, snowman};

const FROM_COLD: &str = "solve, from cold";

/// What kind of contender one is. The report lists them in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ContenderRole {
    Lookup(Mode),
    /// A solver that keeps nothing between queries.
    Uncached,
    /// A solver whose cache has already seen every query.
    Warm,
    /// A closed formula.
    Formula,
    /// A solver whose cache is empty at the start of each pass through the queries.
    Memoising,
}

/// The contenders for a workload. The error names a query on which two of them differ.
pub(super) fn of(workload: Workload) -> Result<Vec<(ContenderRole, Contender)>, String> {
    match workload {
        Workload::Game(queries) => {
            let solve = |solver: &mut Solver, &[h, d, a]: &[u32; 3]| {
                solver.millionths(State::new(h, d, a)).map_or(u64::MAX, u64::from)
            };
            let look_up = |&[h, d, a]: &[u32; 3]| {
                game::win_probability(h, d, a).unwrap_or_default().millionths().into()
            };
            let mut lineup = Lineup::new(queries, look_up);
            // This one is not checked. From cold that would take minutes, and the warm contender's
            // check covers the same solver.
            lineup.enter(ContenderRole::Uncached, FROM_COLD, move |query| {
                solve(&mut Solver::new(), query)
            });
            lineup.enter_memoising(solve)?;
            Ok(lineup.finish())
        }
        Workload::Rod(queries) => {
            let both = |(horizontal, vertical): (u64, u64)| (horizontal << 32) | vertical;
            let mut lineup = Lineup::new(queries, move |digits: &Vec<u8>| {
                let rods = rod::count_digits(digits).unwrap_or_default();
                both((rods.horizontal.into(), rods.vertical.into()))
            });
            let simulate = move |digits: &Vec<u8>| {
                both(solving::rod::simulate(digits.iter().map(|digit| digit - b'0')))
            };
            lineup.check_and_enter(ContenderRole::Uncached, FROM_COLD, simulate)?;
            lineup.enter_memoising(cached(simulate))?;
            Ok(lineup.finish())
        }
        Workload::Snowman(queries) => {
            let mut lineup = Lineup::new(queries, |&[n, m, k, p, t]: &[u32; 5]| {
                snowman::count(n, m, k, p, t).unwrap_or_default().into()
            });
            let simulate = |&query: &[u32; 5]| solving::snowman::simulate(query);
            lineup.check_and_enter(ContenderRole::Uncached, FROM_COLD, simulate)?;
            lineup.enter_memoising(cached(simulate))?;
            lineup.check_and_enter(
                ContenderRole::Formula,
                "formula, with division",
                |&[n, m, k, p, t]| (p * t).min((n + m * t) / k).into(),
            )?;
            Ok(lineup.finish())
        }
    }
}

/// Memoises a simulation. It shares no work between queries, so all that it can cache is whole
/// answers.
fn cached<Query: Clone + Eq + Hash>(
    simulate: impl Fn(&Query) -> u64 + Copy,
) -> impl Fn(&mut HashMap<Query, u64>, &Query) -> u64 + Copy {
    move |cache, query| match cache.get(query) {
        Some(&known) => known,
        None => *cache.entry(query.clone()).or_insert(simulate(query)),
    }
}

/// The contenders for one problem, as they are being gathered.
struct Lineup<Query> {
    queries: Rc<[Query]>,
    /// The table's answer to each query.
    answers: Vec<u64>,
    contenders: Vec<(ContenderRole, Contender)>,
}

impl<Query: Clone + Debug + Ord + 'static> Lineup<Query> {
    /// Starts with the lookup, in each of its modes.
    fn new(mut queries: Vec<Query>, look_up: impl Fn(&Query) -> u64 + Copy + 'static) -> Self {
        // Sorting and then shuffling gives the same order however the queries came, and makes any
        // stretch of them a fair sample.
        queries.sort_unstable();
        fastrand::Rng::with_seed(1).shuffle(&mut queries);
        // Cloning puts each query's own allocation, if it has one, in the order of reading.
        let queries: Rc<[Query]> = queries.iter().cloned().collect();
        let answers: Vec<u64> = queries.iter().map(look_up).collect();
        let mut lineup = Self { queries: queries.clone(), answers, contenders: Vec::new() };
        lineup.enter(ContenderRole::Lookup(Mode::Throughput), "lookup, throughput", look_up);
        let chain: Timer = timers::dependent_chain(queries.clone(), look_up);
        lineup.push(ContenderRole::Lookup(Mode::DependentChain), "lookup, dependent chain", chain);
        let cold: Timer = timers::cold_cache(queries, look_up);
        lineup.push(ContenderRole::Lookup(Mode::ColdCache), "lookup, cold cache", cold);
        lineup
    }

    fn push(&mut self, role: ContenderRole, name: &'static str, time: Timer) {
        let uses_table: bool = matches!(role, ContenderRole::Lookup(_));
        self.contenders.push((role, Contender { name, uses_table, time }));
    }

    /// Adds a contender that is timed for throughput.
    fn enter(
        &mut self,
        role: ContenderRole,
        name: &'static str,
        answer: impl FnMut(&Query) -> u64 + 'static,
    ) {
        self.push(role, name, timers::throughput(self.queries.clone(), answer));
    }

    /// Adds a contender, once its answers are found to be the table's. The check also warms
    /// whatever cache `answer` keeps.
    fn check_and_enter(
        &mut self,
        role: ContenderRole,
        name: &'static str,
        mut answer: impl FnMut(&Query) -> u64 + 'static,
    ) -> Result<(), String> {
        let mut known = self.queries.iter().zip(&self.answers);
        if let Some((query, _)) = known.find(|&(query, &known)| answer(query) != known) {
            return Err(format!("`{name}` and the table differ on the query {query:?}"));
        }
        self.enter(role, name, answer);
        Ok(())
    }

    /// Adds a solver with a cache twice: starting empty, and warm.
    fn enter_memoising<Memory: Default + 'static>(
        &mut self,
        solve: impl Fn(&mut Memory, &Query) -> u64 + Copy + 'static,
    ) -> Result<(), String> {
        let batch: Timer = timers::from_empty(self.queries.clone(), solve);
        self.push(ContenderRole::Memoising, "solve, remembering", batch);
        let mut memory = Memory::default();
        self.check_and_enter(ContenderRole::Warm, "solve, warm cache", move |query| {
            solve(&mut memory, query)
        })
    }

    fn finish(mut self) -> Vec<(ContenderRole, Contender)> {
        self.contenders.sort_by_key(|&(role, _)| role);
        self.contenders
    }
}
