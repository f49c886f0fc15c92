//! `dabiao-gen solve`: answers queries with the reference solvers instead of the tables.
//!
//! Each solver is an [`Answerer`], so it gets the same readers, threads and options as a table
//! does.

use std::sync::{PoisonError, RwLock};

use dabiao_codegen::game::{Solver, State};
use dabiao_codegen::{Error, rod, snowman};

use super::ProblemName;
use crate::batch::output::Output;
use crate::batch::query_format::{self, Answerer, Query, QueryFormat};
use crate::text::kernel::{BATCH, Run};
use crate::text::{Cause, Fault};
use crate::vector::Native;

pub(super) fn answerer(problem: ProblemName) -> Box<dyn Answerer> {
    match problem {
        ProblemName::Game => Box::new(GameSolver::default()),
        ProblemName::Rod => Box::new(RodSolver),
        ProblemName::Snowman => Box::new(SnowmanSolver),
    }
}

struct RodSolver;

impl Answerer for RodSolver {
    fn format(&self) -> &'static QueryFormat {
        &query_format::ROD
    }

    fn answer(&self, query: &Query<'_>, output: &mut Output) -> Result<(), Fault> {
        let (horizontal, vertical) = rod::simulate(query.text.iter().map(|digit| digit - b'0'));
        // A line has too few digits for either count to pass 32 bits.
        output.push_rows(&[[horizontal as u32, vertical as u32]]);
        Ok(())
    }
}

struct SnowmanSolver;

impl Answerer for SnowmanSolver {
    fn format(&self) -> &'static QueryFormat {
        &query_format::SOLVED_SNOWMAN
    }

    fn answer(&self, query: &Query<'_>, output: &mut Output) -> Result<(), Fault> {
        output.push_display(format_args!("{}\n", snowman::simulate(query.numbers)));
        Ok(())
    }
}

const ANSWER_BYTES: usize = "0.500000\n".len();

/// The game's solver, which remembers the states that it has solved.
///
/// Threads share one, so that no state is solved twice. They lock it once for a run of queries, and
/// keep each other out only while something has to be proved.
#[derive(Default)]
struct GameSolver(RwLock<Solver>);

impl GameSolver {
    /// Fills in the chance of each state, in millionths. Returns how many were filled in, and any
    /// error that stopped the rest.
    #[inline]
    fn solve(&self, state: impl Fn(usize) -> State, chances: &mut [u32]) -> (usize, Option<Error>) {
        let mut known: usize = 0;
        let reader = self.0.read().unwrap_or_else(PoisonError::into_inner);
        for chance in chances.iter_mut() {
            let Some(millionths) = reader.known_millionths(state(known)) else { break };
            (*chance, known) = (millionths, known + 1);
        }
        drop(reader);
        if known < chances.len() {
            let mut solver = self.0.write().unwrap_or_else(PoisonError::into_inner);
            for (at, chance) in chances.iter_mut().enumerate().skip(known) {
                match solver.millionths(state(at)) {
                    Ok(millionths) => *chance = millionths,
                    Err(error) => return (at, Some(error)),
                }
            }
        }
        (chances.len(), None)
    }
}

impl Answerer for GameSolver {
    fn format(&self) -> &'static QueryFormat {
        &query_format::SOLVED_GAME
    }

    fn answer(&self, query: &Query<'_>, output: &mut Output) -> Result<(), Fault> {
        let ([h, d, a, ..], mut chance) = (query.numbers, [0]);
        if let (_, Some(error)) = self.solve(|_| State::new(h, d, a), &mut chance) {
            return Err(Fault::new(Cause::Range, error.to_string()));
        }
        write_chances(&chance, output);
        Ok(())
    }

    fn answer_run(&self, run: &Run<'_>, _: Option<Native>, output: &mut Output) -> usize {
        let (h, d, a) = (run.numbers(0), run.numbers(1), run.numbers(2));
        let state = |at: usize| State::new(h[at].into(), d[at].into(), a[at].into());
        let mut chances: [u32; BATCH] = [0; BATCH];
        let (answered, _) = self.solve(state, &mut chances[..run.len()]);
        write_chances(&chances[..answered], output);
        answered
    }
}

/// The three ASCII digits of each number below 1000, in the low bytes of a little-endian word.
static THREE_DIGITS: [u32; 1000] = {
    let (mut table, mut number) = ([0; 1000], 0);
    while number < table.len() {
        let digits: [u8; 3] = [(number / 100) as u8, (number / 10 % 10) as u8, (number % 10) as u8];
        table[number] =
            u32::from_le_bytes([b'0' + digits[0], b'0' + digits[1], b'0' + digits[2], 0]);
        number += 1;
    }
    table
};

/// Writes each number of millionths as a line. Its eight characters are put together in one word.
fn write_chances(chances: &[u32], output: &mut Output) {
    let digits = |number: u32| u64::from(THREE_DIGITS[number as usize % 1000]);
    let room: &mut [u8] = output.room(chances.len() * ANSWER_BYTES);
    for (line, &chance) in room.chunks_exact_mut(ANSWER_BYTES).zip(chances) {
        let whole: u64 = u64::from(u16::from_le_bytes(*b"0.")) + u64::from(chance >= 1_000_000);
        let text: u64 = whole | (digits(chance / 1000) << 16) | (digits(chance) << 40);
        line[..ANSWER_BYTES - 1].copy_from_slice(&text.to_le_bytes());
        line[ANSWER_BYTES - 1] = b'\n';
    }
    output.advance(chances.len() * ANSWER_BYTES);
}
