//! Lookup against solving on the fly. `dabiao-gen bench` and the criterion benchmarks both time
//! these contenders.

use std::collections::HashMap;
use std::hash::Hash;
use std::hint::black_box;
use std::rc::Rc;
use std::time::{Duration, Instant};

use dabiao_codegen as solving;
use dabiao_codegen::game::{Solver, State};

use super::Subject;
use crate::{game, rod, snowman};

/// Few enough to stay in cache, and too many for a branch predictor to learn.
const RANDOM_QUERIES: usize = 1 << 15;

/// Reading this much pushes a table out of every cache of most processors.
const EVICTION_BYTES: usize = 96 << 20;

/// The queries of a contest. There must be at least one.
pub enum Workload {
    /// Each `[h, d, a]`.
    Game(Vec<[u32; 3]>),
    /// Each number's ASCII digits.
    Rod(Vec<Vec<u8>>),
    /// Each `[n, m, k, p, t]`.
    Snowman(Vec<[u32; 5]>),
}

/// One way to answer a workload.
pub struct Contender {
    /// Says what is measured.
    pub name: &'static str,
    /// Whether it uses the table. The first contender does, at full throughput.
    pub uses_table: bool,
    /// The time taken by this many queries, going on from where the last call stopped.
    pub time: Box<dyn FnMut(u64) -> Duration>,
}

impl Workload {
    /// Seeded queries over the problem's whole range. Rod numbers have 1 to 100 digits.
    pub fn random(subject: Subject) -> Self {
        fn many<Query>(mut query: impl FnMut(&mut fastrand::Rng) -> Query) -> Vec<Query> {
            let mut random = fastrand::Rng::with_seed(1);
            (0..RANDOM_QUERIES).map(|_| query(&mut random)).collect()
        }
        let (snow, most) = (snowman::MAX_INITIAL_SNOW, snowman::MAX_PARAMETER);
        match subject {
            Subject::Game => {
                Self::Game(many(|random| [(); 3].map(|()| random.u32(1..=game::MAX_ENERGY))))
            }
            Subject::Rod => Self::Rod(many(|random| {
                (0..random.u32(1..=100)).map(|_| random.u8(b'0'..=b'9')).collect()
            })),
            Subject::Snowman => Self::Snowman(many(|random| {
                [0..=snow, 0..=most, 1..=most, 1..=most, 1..=most].map(|range| random.u32(range))
            })),
        }
    }

    /// Seeded game states that are all mixed, the only ones for which a solver has real work.
    pub fn mixed_states() -> Vec<[u32; 3]> {
        let mut random = fastrand::Rng::with_seed(1);
        let states = std::iter::repeat_with(|| [(); 3].map(|()| random.u32(1..=game::MAX_ENERGY)));
        let is_mixed = |&[h, d, a]: &[u32; 3]| game::outcome(h, d, a) == Some(game::Outcome::Mixed);
        states.filter(is_mixed).take(RANDOM_QUERIES).collect()
    }

    /// The contenders, once all are found to give the same answers.
    ///
    /// # Errors
    /// Names the first query on which they differ.
    pub fn contenders(self) -> Result<Vec<Contender>, String> {
        match self {
            Self::Game(queries) => {
                let solve = |solver: &mut Solver, &[h, d, a]: &[u32; 3]| {
                    solver.millionths(State::new(h, d, a)).map_or(u64::MAX, u64::from)
                };
                let look_up = |&[h, d, a]: &[u32; 3]| {
                    game::win_probability(h, d, a).unwrap_or_default().millionths().into()
                };
                let (mut field, mut solver) = (Field::new(queries, look_up), Solver::new());
                // Checking every query from cold would take minutes, and it is the same solver.
                field.enter("solve, from cold", move |query| solve(&mut Solver::new(), query));
                field
                    .check_and_enter("solve, warm cache", move |query| solve(&mut solver, query))?;
                Ok(field.contenders)
            }
            Self::Rod(queries) => {
                let both = |(horizontal, vertical): (u64, u64)| (horizontal << 32) | vertical;
                let mut field = Field::new(queries, move |digits: &Vec<u8>| {
                    let rods = rod::count_digits(digits).unwrap_or_default();
                    both((rods.horizontal.into(), rods.vertical.into()))
                });
                field.enter_simulation(move |digits| {
                    both(solving::rod::simulate(digits.iter().map(|digit| digit - b'0')))
                })?;
                Ok(field.contenders)
            }
            Self::Snowman(queries) => {
                let mut field = Field::new(queries, |&[n, m, k, p, t]: &[u32; 5]| {
                    snowman::count(n, m, k, p, t).unwrap_or_default().into()
                });
                field.enter_simulation(|&query| solving::snowman::simulate(query))?;
                field.check_and_enter("formula, with division", |&[n, m, k, p, t]| {
                    (p * t).min((n + m * t) / k).into()
                })?;
                Ok(field.contenders)
            }
        }
    }
}

struct Field<Query> {
    queries: Rc<[Query]>,
    answers: Vec<u64>,
    contenders: Vec<Contender>,
}

impl<Query: Clone + Eq + Hash + 'static> Field<Query> {
    fn new(queries: Vec<Query>, look_up: impl Fn(&Query) -> u64 + Copy + 'static) -> Self {
        let (answers, queries) =
            (queries.iter().map(look_up).collect(), Rc::<[Query]>::from(queries));
        let timers = [
            ("lookup, throughput", throughput(queries.clone(), look_up)),
            ("lookup, dependent chain", latency(queries.clone(), look_up)),
            ("lookup, cold cache", cold_cache(queries.clone(), look_up)),
        ];
        let contenders =
            timers.map(|(name, time)| Contender { name, uses_table: true, time }).into();
        Self { queries, answers, contenders }
    }

    fn enter(&mut self, name: &'static str, answer: impl FnMut(&Query) -> u64 + 'static) {
        self.contenders.push(Contender {
            name,
            uses_table: false,
            time: throughput(self.queries.clone(), answer),
        });
    }

    /// The check also warms whatever cache `answer` keeps.
    fn check_and_enter(
        &mut self,
        name: &'static str,
        mut answer: impl FnMut(&Query) -> u64 + 'static,
    ) -> Result<(), String> {
        match self
            .queries
            .iter()
            .zip(&self.answers)
            .position(|(query, &known)| answer(query) != known)
        {
            Some(at) => Err(format!("`{name}` and the table differ on query {}", at + 1)),
            None => {
                self.enter(name, answer);
                Ok(())
            }
        }
    }

    /// A simulation shares nothing between queries, so its only cache is of whole answers.
    fn enter_simulation(
        &mut self,
        simulate: impl Fn(&Query) -> u64 + Copy + 'static,
    ) -> Result<(), String> {
        self.check_and_enter("solve, from cold", simulate)?;
        let mut cache: HashMap<Query, u64> = HashMap::new();
        self.check_and_enter("solve, warm cache", move |query| match cache.get(query) {
            Some(&known) => known,
            None => *cache.entry(query.clone()).or_insert(simulate(query)),
        })
    }
}

type Timer = Box<dyn FnMut(u64) -> Duration>;

/// Times `count` steps through the queries. `step` is given a query's position.
fn stepping(length: usize, mut step: impl FnMut(usize) + 'static) -> Timer {
    let mut next: usize = 0;
    Box::new(move |count| {
        let (start, mut left) = (Instant::now(), count as usize);
        while left > 0 {
            let end = length.min(next + left);
            (next..end).for_each(&mut step);
            (left, next) = (left - (end - next), end % length);
        }
        start.elapsed()
    })
}

fn throughput<Query: 'static>(
    queries: Rc<[Query]>,
    mut answer: impl FnMut(&Query) -> u64 + 'static,
) -> Timer {
    stepping(queries.len(), move |at| {
        black_box(answer(&queries[at]));
    })
}

/// Each query's address depends on the answer before, through a zero that the compiler cannot see.
fn latency<Query: 'static>(
    queries: Rc<[Query]>,
    answer: impl Fn(&Query) -> u64 + 'static,
) -> Timer {
    let (zero, mut previous): (u64, u64) = (black_box(0), 0);
    stepping(queries.len(), move |at| previous = answer(&queries[at + (previous & zero) as usize]))
}

/// One lookup at a time after emptying the caches, with the time to read the clock included.
fn cold_cache<Query: Clone + 'static>(
    queries: Rc<[Query]>,
    answer: impl Fn(&Query) -> u64 + 'static,
) -> Timer {
    let mut positions = (0..queries.len()).cycle();
    Box::new(move |count| {
        let filler: Vec<u8> = vec![1; EVICTION_BYTES];
        let time_one = |at: usize| {
            black_box(black_box(&filler).iter().step_by(64).fold(0_u8, |sum, &byte| sum ^ byte));
            let query = black_box(queries[at].clone());
            // The first reading brings the clock back into cache.
            let [_, start] = [(); 2].map(|()| Instant::now());
            black_box(answer(black_box(&query)));
            start.elapsed()
        };
        positions.by_ref().take(count as usize).map(time_one).sum()
    })
}
