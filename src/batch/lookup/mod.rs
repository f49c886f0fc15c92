//! The three problems, answered from their tables.
//!
//! [`Problem`] answers one query here, for the scalar reader. Each problem also has a file that
//! answers a kernel's whole run, with loops over its columns that use vectors.

mod game;
mod rod;
mod snowman;

use super::flat;
use super::output::Output;
use super::query_format::{self, Answerer, Query, QueryFormat};
use crate::text::kernel::Run;
use crate::text::{Cause, Fault};
use crate::vector::{InstructionSet, Native, with_vectors};

/// What the queries ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Problem {
    /// `h d a`, answered with six decimals.
    Game,
    /// A number, answered with `horizontal vertical`.
    Rod,
    /// `n m k p t`, answered with a count.
    Snowman,
}

impl Problem {
    /// Writes a query's answer, unless the query is outside the table.
    fn write(self, query: &Query<'_>, output: &mut Output) -> Option<()> {
        match (self, query.numbers) {
            (Self::Game, [h, d, a, ..]) => {
                output.push(&flat::probability_text(flat::checked_slot([h, d, a])?)?);
                output.push(b"\n");
            }
            (Self::Rod, _) => {
                let rods = crate::rod::count_digits(&query.text)?;
                output.push_rows(&[[rods.horizontal, rods.vertical]]);
            }
            (Self::Snowman, [n, m, k, p, t]) => {
                output.push_rows(&[[crate::snowman::count(n, m, k, p, t)?]]);
            }
        }
        Some(())
    }
}

impl Answerer for Problem {
    fn format(&self) -> &'static QueryFormat {
        match self {
            Self::Game => &query_format::GAME,
            Self::Rod => &query_format::ROD,
            Self::Snowman => &query_format::SNOWMAN,
        }
    }

    fn answer(&self, query: &Query<'_>, output: &mut Output) -> Result<(), Fault> {
        self.write(query, output)
            .ok_or_else(|| Fault::new(Cause::Range, "the query is outside the table"))
    }

    fn answer_run(&self, run: &Run<'_>, vectors: Option<Native>, output: &mut Output) -> usize {
        match (self, vectors) {
            (Self::Game, _) => with_vectors(
                vectors,
                #[inline(always)]
                || game::answer(run, output),
            ),
            (Self::Snowman, _) => with_vectors(
                vectors,
                #[inline(always)]
                || snowman::answer(run, output),
            ),
            (Self::Rod, Some(set)) => set.run(
                #[inline(always)]
                || rod::answer(set, run, output),
            ),
            (Self::Rod, None) => return query_format::answer_one_by_one(self, run, output),
        }
        run.len()
    }
}
