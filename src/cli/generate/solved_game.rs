//! Game queries, answered by the solver rather than from the table.

use std::sync::{PoisonError, RwLock};

use dabiao_codegen::Error;
use dabiao_codegen::game::{Solver, State};

use crate::batch::output::Output;
use crate::batch::query_format::{self, Answerer, Query, QueryFormat};
use crate::text::kernel::{BATCH, Run};
use crate::text::{Cause, Fault};
use crate::vector::Native;

const ANSWER: usize = "0.500000\n".len();

/// Threads share one solver, so that no state is solved twice. They lock it once for a run of
/// queries, and keep each other out only while something has to be proved.
#[derive(Default)]
pub(crate) struct SolvedGame(RwLock<Solver>);

impl SolvedGame {
    /// Fills in the chance of each state, and says how many it has before any error.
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

impl Answerer for SolvedGame {
    fn format(&self) -> &'static QueryFormat {
        &query_format::SOLVED_GAME
    }

    fn answer(&self, query: &Query<'_>, output: &mut Output) -> Result<(), Fault> {
        let ([h, d, a, ..], mut chance) = (query.numbers, [0]);
        if let (_, Some(error)) = self.solve(|_| State::new(h, d, a), &mut chance) {
            return Err(Fault::new(Cause::Range, error.to_string()));
        }
        write(&chance, output);
        Ok(())
    }

    fn answer_run(&self, run: &Run<'_>, _: Option<Native>, output: &mut Output) -> usize {
        let (h, d, a) = (run.numbers(0), run.numbers(1), run.numbers(2));
        let state = |at: usize| State::new(h[at].into(), d[at].into(), a[at].into());
        let mut chances: [u32; BATCH] = [0; BATCH];
        let (answered, _) = self.solve(state, &mut chances[..run.len()]);
        write(&chances[..answered], output);
        answered
    }
}

/// The three digits of each number below 1000, in the low bytes.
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

/// Writes each number of millionths as a line.
fn write(chances: &[u32], output: &mut Output) {
    let digits = |number: u32| u64::from(THREE_DIGITS[number as usize % 1000]);
    let room: &mut [u8] = output.room(chances.len() * ANSWER);
    for (line, &chance) in room.chunks_exact_mut(ANSWER).zip(chances) {
        let whole: u64 = u64::from(u16::from_le_bytes(*b"0.")) + u64::from(chance >= 1_000_000);
        let text: u64 = whole | (digits(chance / 1000) << 16) | (digits(chance) << 40);
        line[..ANSWER - 1].copy_from_slice(&text.to_le_bytes());
        line[ANSWER - 1] = b'\n';
    }
    output.advance(chances.len() * ANSWER);
}
