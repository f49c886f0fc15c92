//! The kernel for any processor, in safe code, a byte at a time.

use super::{Progress, SEPARATORS};
use crate::batch::Problem;
use crate::batch::form::{Answerer, Query};
use crate::batch::output::Output;

/// Nine digits cannot overflow a `u32`.
const MOST_DIGITS: usize = 9;

pub(super) fn run(problem: Problem, text: &[u8], may_split: bool, output: &mut Output) -> Progress {
    // A constant in each arm gives each problem a loop of its own.
    match problem {
        Problem::Game => answer_all(Problem::Game, text, may_split, output),
        Problem::Rod => answer_all(Problem::Rod, text, may_split, output),
        Problem::Snowman => answer_all(Problem::Snowman, text, may_split, output),
    }
}

#[inline(always)]
fn answer_all(problem: Problem, text: &[u8], may_split: bool, output: &mut Output) -> Progress {
    let (mut rest, mut progress) = (text, Progress::default());
    while let Some(lines) = answer_one(problem, &mut rest, may_split, output) {
        progress.bytes = text.len() - rest.len();
        progress.lines += lines;
        progress.queries += 1;
    }
    progress
}

/// Returns the number of lines that the query took.
#[inline(always)]
fn answer_one(
    problem: Problem,
    rest: &mut &[u8],
    may_split: bool,
    output: &mut Output,
) -> Option<u64> {
    let (form, mut query, mut lines) = (problem.form(), Query::default(), 1);
    if problem == Problem::Rod {
        (query.digits, *rest) = rest.split_at(memchr::memchr2(b'\n', b'\r', rest)?);
    } else {
        let mut separator: Option<u8> = None;
        query.numbers[0] = number(rest)?;
        for field in 1..form.fields.len() {
            if may_split && Some(field) == form.first_line && line_end(rest).is_some() {
                (separator, lines) = (None, 2);
            } else {
                let (&byte, after) = rest.split_first()?;
                if *separator.get_or_insert(byte) != byte || !SEPARATORS.contains(&byte) {
                    return None;
                }
                *rest = after;
            }
            query.numbers[field] = number(rest)?;
        }
    }
    line_end(rest)?;
    problem.write(&query, output).map(|()| lines)
}

#[inline(always)]
fn number(rest: &mut &[u8]) -> Option<u32> {
    let (mut value, mut digits): (u32, usize) = (0, 0);
    while let [digit @ b'0'..=b'9', after @ ..] = *rest {
        value = value.wrapping_mul(10).wrapping_add((digit - b'0').into());
        (digits, *rest) = (digits + 1, after);
    }
    (1..=MOST_DIGITS).contains(&digits).then_some(value)
}

#[inline(always)]
fn line_end(rest: &mut &[u8]) -> Option<()> {
    let ([b'\r', b'\n', after @ ..] | [b'\n' | b'\r', after @ ..]) = *rest else { return None };
    *rest = after;
    Some(())
}
