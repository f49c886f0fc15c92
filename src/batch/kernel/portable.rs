//! The kernel for any processor, in safe code, a byte at a time.
//!
//! It also takes what the vector kernels leave: padding, and columns in any order among others.

use super::Progress;
use crate::batch::Problem;
use crate::batch::form::{Answerer, Query};
use crate::batch::header::Header;
use crate::batch::output::Output;
use crate::text::MAX_LINE_BYTES;

/// Nine digits cannot overflow a `u32`.
const MOST_DIGITS: usize = 9;

/// Answers up to `most` queries.
pub(super) fn run(
    problem: Problem,
    text: &[u8],
    header: Option<&Header>,
    most: u64,
    output: &mut Output,
) -> Progress {
    // A constant in each arm gives each problem a loop of its own.
    match problem {
        Problem::Game => answer_all(Problem::Game, text, header, most, output),
        Problem::Rod => answer_all(Problem::Rod, text, header, most, output),
        Problem::Snowman => answer_all(Problem::Snowman, text, header, most, output),
    }
}

#[inline(always)]
fn answer_all(
    problem: Problem,
    text: &[u8],
    header: Option<&Header>,
    most: u64,
    output: &mut Output,
) -> Progress {
    let mut progress = Progress::default();
    while progress.queries < most {
        let rest = &text[progress.bytes..];
        let mut scanner = Scanner { rest, separator: None, lines: 0 };
        let Some(query) = scanner.query(problem, header) else { break };
        let bytes = rest.len() - scanner.rest.len();
        if bytes > MAX_LINE_BYTES || problem.write(&query, output).is_none() {
            break;
        }
        progress += Progress { bytes, lines: scanner.lines, queries: 1 };
    }
    progress
}

struct Scanner<'a> {
    rest: &'a [u8],
    /// The current line's. A space stands for a run of them.
    separator: Option<u8>,
    lines: u64,
}

impl<'a> Scanner<'a> {
    #[inline(always)]
    fn query(&mut self, problem: Problem, header: Option<&Header>) -> Option<Query<'a>> {
        let (form, mut query) = (problem.form(), Query::default());
        self.spaces();
        for column in 0..header.map_or(form.fields.len(), |header| header.width) {
            let is_split =
                header.is_none() && Some(column) == form.first_line && self.line_end().is_some();
            if is_split {
                self.spaces();
            } else if column > 0 {
                self.separator()?;
            }
            match header.map_or(Some(column), |header| header.field_in(column)) {
                Some(_) if problem == Problem::Rod => {
                    query.digits = self.take(|byte| byte.is_ascii_digit())?
                }
                Some(field) => query.numbers[field] = self.number()?,
                None => {
                    _ = self.take(|byte| {
                        byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_')
                    })?
                }
            }
        }
        self.line_end().map(|()| query)
    }

    /// At least one byte, and as many as pass.
    #[inline(always)]
    fn take(&mut self, passes: impl Fn(u8) -> bool) -> Option<&'a [u8]> {
        let taken: &[u8];
        (taken, self.rest) = self.rest.split_at(self.rest.iter().position(|&byte| !passes(byte))?);
        Some(taken).filter(|taken| !taken.is_empty())
    }

    #[inline(always)]
    fn spaces(&mut self) -> bool {
        self.take(|byte| byte == b' ').is_some()
    }

    #[inline(always)]
    fn number(&mut self) -> Option<u32> {
        let (mut value, mut digits): (u32, usize) = (0, 0);
        while let [digit @ b'0'..=b'9', after @ ..] = self.rest {
            value = value.wrapping_mul(10).wrapping_add((digit - b'0').into());
            (digits, self.rest) = (digits + 1, after);
        }
        (1..=MOST_DIGITS).contains(&digits).then_some(value)
    }

    #[inline(always)]
    fn separator(&mut self) -> Option<()> {
        let mut found = self.spaces().then_some(b' ');
        if let [mark @ (b',' | b';' | b'\t'), after @ ..] = self.rest {
            (found, self.rest) = (Some(*mark), after);
            self.spaces();
        }
        (*self.separator.get_or_insert(found?) == found?).then_some(())
    }

    /// Takes nothing unless it finds one.
    #[inline(always)]
    fn line_end(&mut self) -> Option<()> {
        let end = &self.rest[self.rest.iter().position(|&byte| byte != b' ')?..];
        let ([b'\r', b'\n', after @ ..] | [b'\n' | b'\r', after @ ..]) = end else { return None };
        *self = Self { rest: after, separator: None, lines: self.lines + 1 };
        Some(())
    }
}
