//! The commands of `dabiao-gen`, which solves the problems and generates tables.
//!
//! Each command has a module of its name. `export` writes or checks the generated file for `emit`,
//! `pack` and `math`.

mod bench;
mod emit;
mod explain;
mod export;
mod math;
mod pack;
mod scan;
mod solve;

/// The workloads and contenders of `dabiao-gen bench`, for the criterion benchmarks.
pub mod contest {
    pub use crate::bench::workload::{Contender, Workload};
}

use std::ffi::OsString;

use clap::{Parser, ValueEnum};
use clap_complete::Shell;

use super::help::ShortHelp;
use super::queries::QueryArguments;
use super::{Failure, print_completions, run_program};
use crate::batch::Problem;
use pack::help::GroupedByJob;

/// Generates proved lookup tables as standalone Rust, C or Python
#[derive(Parser)]
#[command(
    name = "dabiao-gen",
    max_term_width = 80,
    version,
    after_help = "\
Examples:
  dabiao-gen pack squares.txt -o square.rs
  dabiao-gen scan firmware.o
  dabiao-gen emit game -o dabiao_game.h",
    after_long_help = "\
Examples:
  dabiao-gen solve game 3 100 90
  dabiao-gen emit game -o dabiao_game.h
  dabiao-gen pack squares.txt -o square.rs
  dabiao-gen math sinf cosf --target cortex-m0 -o fast.c
  dabiao-gen scan firmware.o
  dabiao-gen explain game 1 3 3
  dabiao-gen bench

Exit status: 0 done, 1 bad input, a stale file or failed I/O, 2 bad usage."
)]
enum GenCommand {
    /// Answer queries as `dabiao` does, but with no table
    #[command(
        after_help = "Example:\n  dabiao-gen solve game 3 100 90",
        after_long_help = "\
Limits: game energies up to 255; snowman n, m, k and p up to 1000000000, and
t up to 1000000.

Examples:
  dabiao-gen solve game 3 100 90
  dabiao-gen solve game --input queries.txt",
        override_usage = "dabiao-gen solve PROBLEM [OPTIONS] [NUMBER]..."
    )]
    Solve {
        /// The problem to solve
        problem: Option<ProblemName>,
        #[command(flatten)]
        queries: Box<QueryArguments>,
    },

    /// Write a built-in table and its lookup as one self-contained file
    #[command(short_help_lists(&["output", "lang", "max", "decimals"]), after_help = "\
Examples:
  dabiao-gen emit game -o dabiao_game.h
  dabiao-gen emit game --lang rust --max 20 --decimals 3")]
    Emit(Box<emit::EmitArguments>),

    /// Pack a table of your own into a small, proved lookup
    ///
    /// The values come from a file, a formula or a function. The result is one file of C, Rust or
    /// Python, with the table and a function NAME_get that reads it. The options below are grouped
    /// by the job that they serve, with an example of each job.
    #[command(
        grouped_by_job(),
        short_help_is(pack::help::SHORT_HELP),
        after_long_help = "\
A formula has + - * / % ^, comparisons, && || !, bit operators, a ? b : c, the
constants pi, tau and e, and functions such as sin, atan2, exp, ln, sqrt, abs,
floor, min and clamp. Angles are in radians. Without --max-error or
--relative-error, values are rounded to the nearest, and a half to even."
    )]
    Pack(Box<pack::PackArguments>),

    /// Write libm's functions for a small chip, proved on every float
    ///
    /// They compute in integers, take a fraction of libm's flash and time on a chip with no
    /// floating-point unit, and give the same bits everywhere. A .h or .rs file has NAME_sinf and
    /// the like. A .c file has sinf itself: link it, and the program's own calls go there.
    #[command(short_help_lists(&["functions", "output", "bits", "target", "report"]), after_help = "\
Examples:
  dabiao-gen math sinf cosf atan2f --target cortex-m0 -o fast.h   # fast_sinf
  dabiao-gen math sinf cosf atan2f --target cortex-m0 -o fast.c   # sinf")]
    Math(Box<math::MathArguments>),

    /// List a firmware's arrays, by the flash that packing would save
    #[command(
        short_help_lists(&["file", "target", "prefer", "json"]),
        after_help = "Examples:\n  dabiao-gen scan firmware.o\n  dabiao-gen scan firmware.o --json"
    )]
    Scan(Box<scan::ScanArguments>),

    /// Show the working behind one answer
    #[command(subcommand)]
    Explain(explain::ExplainCommand),

    /// Compare lookup with solving on the fly, on this machine
    #[command(after_help = "\
Examples:
  dabiao-gen bench
  dabiao-gen bench game --input queries.txt --json
  dabiao-gen bench table --function root.c --domain x=0..4095")]
    Bench(bench::BenchArguments),

    /// Write a shell's completion script
    #[command(after_help = "Example:\n  source <(dabiao-gen completions bash)")]
    Completions { shell: Shell },
}

/// One of the three problems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum ProblemName {
    /// The Attacker-Defender Game: h d a
    Game,
    /// Counting rods: n
    Rod,
    /// Snowmen: n m k p t
    Snowman,
}

/// A problem's name as it is typed.
fn command_word(problem: ProblemName) -> String {
    problem.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

impl From<ProblemName> for Problem {
    fn from(problem: ProblemName) -> Self {
        match problem {
            ProblemName::Game => Self::Game,
            ProblemName::Rod => Self::Rod,
            ProblemName::Snowman => Self::Snowman,
        }
    }
}

/// Runs the program, and returns its exit status. The first argument is its name.
pub fn main(arguments: Vec<OsString>) -> u8 {
    run_program(arguments, run)
}

fn run(program: GenCommand) -> Result<(), Failure> {
    match program {
        GenCommand::Solve { problem, mut queries } => {
            // In `solve -i queries.txt game`, `-i` has taken the problem for a file.
            let after_inputs = || {
                ProblemName::from_str(queries.input.take_trailing_positional()?.to_str()?, false)
                    .ok()
            };
            let lacking = || Failure::Usage("give the problem: game, rod or snowman".to_owned());
            let problem: ProblemName = problem.or_else(after_inputs).ok_or_else(lacking)?;
            queries.answer_with(&*solve::answerer(problem))
        }
        GenCommand::Emit(arguments) => emit::run(*arguments),
        GenCommand::Pack(arguments) => pack::run(&arguments),
        GenCommand::Math(arguments) => math::run(*arguments),
        GenCommand::Scan(arguments) => scan::run(&arguments),
        GenCommand::Explain(arguments) => explain::run(&arguments),
        GenCommand::Bench(arguments) => bench::run(&arguments),
        GenCommand::Completions { shell } => print_completions::<GenCommand>(shell),
    }
}
