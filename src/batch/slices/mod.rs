//! Lookups from slice to slice, for callers who hold their keys in memory. A [`Lookup`] answers
//! from your own table, and the functions here answer the three problems.
//!
//! ```
//! use dabiao::batch::slices;
//! use dabiao::game::Probability;
//!
//! let mut answers = [Probability::default(); 2];
//! slices::game(&[[1, 2, 2], [2, 8, 8]], &mut answers)?;
//! assert_eq!(answers.map(Probability::millionths), [500_000, 363_636]);
//! # Ok::<(), slices::Error>(())
//! ```

mod key;
mod lookup;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "bindings use the rest"))]
pub(crate) mod row_finder;

use std::fmt;

pub use key::{Address, Bound, Float, Integer, Key, Text};
pub use lookup::Lookup;
pub use row_finder::NO_ROW;

use super::flat;
use crate::game::Probability;
use crate::rod::{self, Rods};
use crate::snowman;

/// Why a slice was not answered to its end.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The slices differ in length. Nothing was written.
    Lengths {
        /// The number of queries.
        queries: usize,
        /// The room for answers.
        answers: usize,
    },
    /// A query is outside the table. Every answer before it was written, and no other.
    OutOfRange {
        /// The query's position in the slice.
        index: usize,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lengths { queries, answers } => {
                write!(formatter, "there are {queries} queries, but room for {answers} answers")
            }
            Self::OutOfRange { index } => {
                write!(formatter, "the query at index {index} is outside the table")
            }
        }
    }
}

/// Prints as `Display` does, since `main` uses `Debug` when it returns an error.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}

/// [`win_probability`](crate::game::win_probability) for each `[h, d, a]`.
///
/// # Errors
/// If the lengths differ, or at the first query outside the table.
pub fn game(queries: &[[u32; 3]], answers: &mut [Probability]) -> Result<(), Error> {
    each(queries, answers, flat::probability)
}

/// [`rod::count`] for each number.
///
/// # Errors
/// If the lengths differ.
pub fn rod(queries: &[u64], answers: &mut [Rods]) -> Result<(), Error> {
    each(queries, answers, |number| Some(rod::count(number)))
}

/// [`snowman::count`] for each `[n, m, k, p, t]`.
///
/// # Errors
/// If the lengths differ, or at the first query outside the table.
pub fn snowman(queries: &[[u32; 5]], answers: &mut [u32]) -> Result<(), Error> {
    each(queries, answers, |[n, m, k, p, t]| snowman::count(n, m, k, p, t))
}

/// Answers each query, up to the first for which `look_up` has no answer.
fn each<Query: Copy, Answer>(
    queries: &[Query],
    answers: &mut [Answer],
    look_up: impl Fn(Query) -> Option<Answer>,
) -> Result<(), Error> {
    check_lengths(queries, answers)?;
    for (index, (&query, answer)) in queries.iter().zip(answers).enumerate() {
        *answer = look_up(query).ok_or(Error::OutOfRange { index })?;
    }
    Ok(())
}

fn check_lengths<Query, Answer>(queries: &[Query], answers: &[Answer]) -> Result<(), Error> {
    let (queries, answers) = (queries.len(), answers.len());
    if queries == answers { Ok(()) } else { Err(Error::Lengths { queries, answers }) }
}
