//! Kernels for x86-64 processors with AVX2. They take one separator character between numbers.
//!
//! All unsafe code is in `lanes` and `line_ends`, behind safe types. Everything is inlined into
//! [`Avx2::run`], which is what lets it use the instructions. The safe twin is the portable kernel.

mod columns;
mod game;
#[allow(unsafe_code)]
mod lanes;
#[allow(unsafe_code)]
mod line_ends;
mod rod;
mod snowman;

pub(crate) use lanes::Avx2;

use super::Progress;
use crate::batch::Problem;
use crate::batch::output::Output;
use crate::text::Cursor;

pub(super) fn run(
    avx2: Avx2,
    problem: Problem,
    text: Cursor<'_>,
    may_split: bool,
    output: &mut Output,
) -> Progress {
    match problem {
        Problem::Game => game::run(avx2, text, output),
        Problem::Rod => rod::run(avx2, text, output),
        Problem::Snowman => snowman::run(avx2, text, may_split, output),
    }
}
