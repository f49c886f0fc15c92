//! The ways to answer each built-in problem.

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

/// The roles, in the order of the report.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Lookup(Mode),
    /// Keeps nothing between queries.
    Forgetful,
    /// Has seen every query.
    Warm,
    Formula,
    /// Starts each batch empty, and remembers.
    Remembering,
}

/// The error names a query on which two of them differ.
pub(super) fn of(workload: Workload) -> Result<Vec<(Role, Contender)>, String> {
    match workload {
        Workload::Game(queries) => {
            let solve = |solver: &mut Solver, &[h, d, a]: &[u32; 3]| {
                solver.millionths(State::new(h, d, a)).map_or(u64::MAX, u64::from)
            };
            let look_up = |&[h, d, a]: &[u32; 3]| {
                game::win_probability(h, d, a).unwrap_or_default().millionths().into()
            };
            let mut lineup = Lineup::new(queries, look_up);
            // Checking every query from cold would take minutes, and it is the same solver.
            lineup.enter(Role::Forgetful, FROM_COLD, move |query| solve(&mut Solver::new(), query));
            lineup.enter_remembering(solve)?;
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
            lineup.check_and_enter(Role::Forgetful, FROM_COLD, simulate)?;
            lineup.enter_remembering(cached(simulate))?;
            Ok(lineup.finish())
        }
        Workload::Snowman(queries) => {
            let mut lineup = Lineup::new(queries, |&[n, m, k, p, t]: &[u32; 5]| {
                snowman::count(n, m, k, p, t).unwrap_or_default().into()
            });
            let simulate = |&query: &[u32; 5]| solving::snowman::simulate(query);
            lineup.check_and_enter(Role::Forgetful, FROM_COLD, simulate)?;
            lineup.enter_remembering(cached(simulate))?;
            lineup.check_and_enter(
                Role::Formula,
                "formula, with division",
                |&[n, m, k, p, t]| (p * t).min((n + m * t) / k).into(),
            )?;
            Ok(lineup.finish())
        }
    }
}

/// A simulation shares nothing between queries, so its only cache is of whole answers.
fn cached<Query: Clone + Eq + Hash>(
    simulate: impl Fn(&Query) -> u64 + Copy,
) -> impl Fn(&mut HashMap<Query, u64>, &Query) -> u64 + Copy {
    move |cache, query| match cache.get(query) {
        Some(&known) => known,
        None => *cache.entry(query.clone()).or_insert(simulate(query)),
    }
}

struct Lineup<Query> {
    queries: Rc<[Query]>,
    answers: Vec<u64>,
    contenders: Vec<(Role, Contender)>,
}

impl<Query: Clone + Debug + Ord + 'static> Lineup<Query> {
    fn new(mut queries: Vec<Query>, look_up: impl Fn(&Query) -> u64 + Copy + 'static) -> Self {
        // The same queries in any order come to one order, of which any stretch is a fair sample.
        queries.sort_unstable();
        fastrand::Rng::with_seed(1).shuffle(&mut queries);
        // Copies lie in memory in the order that they are read.
        let queries: Rc<[Query]> = queries.iter().cloned().collect();
        let answers: Vec<u64> = queries.iter().map(look_up).collect();
        let mut lineup = Self { queries: queries.clone(), answers, contenders: Vec::new() };
        lineup.enter(Role::Lookup(Mode::Throughput), "lookup, throughput", look_up);
        let chain: Timer = timers::dependent_chain(queries.clone(), look_up);
        lineup.push(Role::Lookup(Mode::DependentChain), "lookup, dependent chain", chain);
        let cold: Timer = timers::cold_cache(queries, look_up);
        lineup.push(Role::Lookup(Mode::ColdCache), "lookup, cold cache", cold);
        lineup
    }

    fn push(&mut self, role: Role, name: &'static str, time: Timer) {
        let uses_table: bool = matches!(role, Role::Lookup(_));
        self.contenders.push((role, Contender { name, uses_table, time }));
    }

    fn enter(
        &mut self,
        role: Role,
        name: &'static str,
        answer: impl FnMut(&Query) -> u64 + 'static,
    ) {
        self.push(role, name, timers::throughput(self.queries.clone(), answer));
    }

    /// The check also warms whatever cache `answer` keeps.
    fn check_and_enter(
        &mut self,
        role: Role,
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

    fn enter_remembering<Memory: Default + 'static>(
        &mut self,
        solve: impl Fn(&mut Memory, &Query) -> u64 + Copy + 'static,
    ) -> Result<(), String> {
        let batch: Timer = timers::from_empty(self.queries.clone(), solve);
        self.push(Role::Remembering, "solve, remembering", batch);
        let mut memory = Memory::default();
        self.check_and_enter(Role::Warm, "solve, warm cache", move |query| {
            solve(&mut memory, query)
        })
    }

    fn finish(mut self) -> Vec<(Role, Contender)> {
        self.contenders.sort_by_key(|&(role, _)| role);
        self.contenders
    }
}
