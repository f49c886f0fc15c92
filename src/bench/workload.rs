//! The queries on which a built-in problem is timed.
//!
//! `dabiao-gen bench` and the criterion benchmarks share these, and their contenders, so that both
//! measure the same thing.

use std::time::Duration;

use super::rivals;
use crate::batch::Problem;
use crate::{game, snowman};

/// The size of a random workload: few enough queries to stay in cache, and too many for a branch
/// predictor to learn.
pub(super) const RANDOM_QUERIES: usize = 1 << 15;

/// The queries to time. There must be at least one.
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
    /// What is measured, as the report has it.
    pub name: &'static str,
    /// Whether it uses the table. The first contender does, at full throughput.
    pub uses_table: bool,
    /// The time taken by this many queries, going on from where the last call stopped.
    pub time: Box<dyn FnMut(u64) -> Duration>,
}

impl Workload {
    /// Seeded queries over the problem's whole range. Rod numbers have 1 to 100 digits.
    pub fn random(problem: Problem) -> Self {
        fn many<Query>(mut query: impl FnMut(&mut fastrand::Rng) -> Query) -> Vec<Query> {
            let mut random = fastrand::Rng::with_seed(1);
            (0..RANDOM_QUERIES).map(|_| query(&mut random)).collect()
        }
        let (snow, most) = (snowman::MAX_INITIAL_SNOW, snowman::MAX_PARAMETER);
        match problem {
            Problem::Game => {
                Self::Game(many(|random| [(); 3].map(|()| random.u32(1..=game::MAX_ENERGY))))
            }
            Problem::Rod => Self::Rod(many(|random| {
                (0..random.u32(1..=100)).map(|_| random.u8(b'0'..=b'9')).collect()
            })),
            Problem::Snowman => Self::Snowman(many(|random| {
                [0..=snow, 0..=most, 1..=most, 1..=most, 1..=most].map(|range| random.u32(range))
            })),
        }
    }

    /// Seeded game states that are all mixed, the only ones for which a solver has real work.
    pub fn mixed_states() -> Vec<[u32; 3]> {
        let mut random = fastrand::Rng::with_seed(1);
        let states = std::iter::repeat_with(|| [(); 3].map(|()| random.u32(1..=game::MAX_ENERGY)));
        states.filter(is_mixed).take(RANDOM_QUERIES).collect()
    }

    /// The contenders, once all are found to give the same answers.
    ///
    /// # Errors
    /// Names a query on which they differ.
    pub fn contenders(self) -> Result<Vec<Contender>, String> {
        Ok(rivals::of(self)?.into_iter().map(|(_, contender)| contender).collect())
    }

    pub(crate) fn count(&self) -> usize {
        match self {
            Self::Game(queries) => queries.len(),
            Self::Rod(queries) => queries.len(),
            Self::Snowman(queries) => queries.len(),
        }
    }

    /// How many queries leave a solver next to nothing to do, and what those are.
    pub(super) fn trivial(&self) -> (usize, &'static str) {
        let makes_none = |&&[n, m, k, p, t]: &&[u32; 5]| snowman::count(n, m, k, p, t) == Some(0);
        match self {
            Self::Game(queries) => {
                (queries.iter().filter(|state| !is_mixed(state)).count(), "a certain win or loss")
            }
            Self::Rod(queries) => {
                (queries.iter().filter(|digits| digits.len() == 1).count(), "a single digit")
            }
            Self::Snowman(queries) => (queries.iter().filter(makes_none).count(), "no snowman"),
        }
    }
}

fn is_mixed(&[h, d, a]: &[u32; 3]) -> bool {
    game::outcome(h, d, a) == Some(game::Outcome::Mixed)
}
