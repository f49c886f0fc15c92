//! `dabiao-gen bench`: times the built-in tables against their solvers, on this machine.
//!
//! The crate's `bench` module measures and judges. This one chooses the workloads, and writes the
//! reports. `table` is the subcommand for a user's own table, and `figures` formats what both
//! report.

mod figures;
mod table;

use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueEnum};
use dabiao_codegen::Target;
use serde_json::Value;

use super::command_word;
use super::{ProblemName, emit};
use crate::batch::source::AnswerSource;
use crate::batch::{Engine, query_format};
use crate::bench::problem::{self, ProblemComparison};
use crate::bench::sample::Sampler;
use crate::bench::timing::Timing;
use crate::bench::workload::Workload;
use crate::cli::failure::{Failure, Notes};
use crate::cli::help::ShortHelp;
use crate::cli::{progress, streams};
use crate::text::Note;
use figures::ReportSummary;

#[derive(Args)]
#[command(disable_help_subcommand = true)]
pub(super) struct BenchArguments {
    #[command(subcommand)]
    command: Option<BenchCommand>,

    /// Time only this problem [default: all three, or game with --input]
    problem: Option<ProblemName>,

    /// Time your own queries instead of random ones
    #[arg(short, long, value_name = "FILE")]
    input: Option<PathBuf>,

    /// Write JSON
    #[arg(long, global = true, hide_short_help = true)]
    json: bool,
}

#[derive(Subcommand)]
enum BenchCommand {
    /// Time a table of your own in C, against a plain array and your function
    #[command(
        short_help_is(table::SHORT_HELP),
        after_long_help = "\
The table is given as it is for `pack`. The compiler is $CC with its flags, or
else cc, gcc or clang; for C++ it is $CXX, and for Rust $RUSTC. Your function is
named `compute`, and has one argument for each dimension, of any type that holds
its range. With --function, it gives the table's values and is also timed.

Examples:
  dabiao-gen bench table squares.txt --max-error 1.5
  dabiao-gen bench table --function root.c --domain x=0..4095 --json
  dabiao-gen bench table --formula 'sqrt(x)' --domain x=0..4095 --against root.c
  dabiao-gen bench table --function collatz.cpp --domain n=1..65535
  CC='clang -O3' dabiao-gen bench table can.csv --keys"
    )]
    Table(Box<table::BenchTableArguments>),
}

/// The result for one problem on one workload.
struct ProblemReport {
    problem: ProblemName,
    /// What the queries were, in words.
    workload: String,
    comparison: ProblemComparison,
}

pub(super) fn run(arguments: &BenchArguments) -> Result<(), Failure> {
    if let Some(BenchCommand::Table(table)) = &arguments.command {
        if arguments.problem.is_some() || arguments.input.is_some() {
            let message = "`bench table` takes no problem and no --input";
            return Err(Failure::Usage(message.to_owned()));
        }
        return table::run(table, arguments.json);
    }
    let mut reports: Vec<ProblemReport> = Vec::new();
    if let Some(path) = &arguments.input {
        let problem = arguments.problem.unwrap_or(ProblemName::Game);
        let (workload, description) = read_workload(problem, path)?;
        reports.push(measure(problem, workload, description)?);
    } else {
        let is_chosen =
            |problem: &&ProblemName| arguments.problem.is_none_or(|chosen| chosen == **problem);
        for &problem in ProblemName::value_variants().iter().filter(is_chosen) {
            reports.push(measure(
                problem,
                Workload::random(problem.into()),
                "random queries".to_owned(),
            )?);
            // Most random states are certain wins or losses, which leave a solver nothing to do.
            if problem == ProblemName::Game {
                let mixed = Workload::Game(Workload::mixed_states());
                reports.push(measure(problem, mixed, "random mixed states".to_owned())?);
            }
        }
    }
    streams::print(if arguments.json {
        format!("{:#}\n", reports.iter().map(ProblemReport::to_json).collect::<Value>())
    } else {
        reports.iter().map(ProblemReport::to_text).collect::<Vec<String>>().join("\n")
    })
}

fn measure(
    problem: ProblemName,
    workload: Workload,
    description: String,
) -> Result<ProblemReport, Failure> {
    let generate = || Ok(emit::generate(problem, None, None, None, Target::default())?.bytes());
    let comparison: ProblemComparison =
        progress::during(&format!("timing {}", command_word(problem)), || {
            problem::compare(workload, generate, Failure::Run)
        })?;
    Ok(ProblemReport { problem, workload: description, comparison })
}

impl ProblemReport {
    fn to_text(&self) -> String {
        let ProblemComparison { queries, trivial: (trivial, kind), timings, .. } = &self.comparison;
        let mut text =
            format!("{}, on {}: the answers agree\n", command_word(self.problem), self.workload);
        text += &format!("  Trivial queries ({kind}): {trivial} of {queries}.\n");
        text +=
            &figures::size_and_generation(self.comparison.table_bytes, self.comparison.generation);
        text += &figures::heading();
        for (at, timing) in timings.iter().enumerate() {
            let remark: Option<String> = match self.comparison.useless_caches.contains(&at) {
                true => Some("slower than no cache".to_owned()),
                false => timing.verdict.filter(|_| !timing.uses_table).map(|one| one.to_string()),
            };
            text += &figures::row(&timing.method, timing, remark);
        }
        let best: &Timing = &timings[self.comparison.best_rival];
        if let Some(verdict) = best.verdict {
            text += &format!("  Against the best rival ({}): {verdict}.\n", best.method);
        }
        text + &figures::break_even(best)
    }

    fn to_json(&self) -> Value {
        let comparison: &ProblemComparison = &self.comparison;
        let summary = ReportSummary {
            problem: &command_word(self.problem),
            workload: &self.workload,
            table_bytes: comparison.table_bytes,
            generation: comparison.generation,
            best_rival: comparison.timings.get(comparison.best_rival),
        };
        let mut report: Value =
            summary.to_json(comparison.timings.iter().map(figures::timing_json).collect());
        report["queries"] = comparison.queries.into();
        report["trivial_queries"] = comparison.trivial.0.into();
        report
    }
}

/// Reads a user's queries, or a sample of them, and describes them for the report.
fn read_workload(problem: ProblemName, path: &Path) -> Result<(Workload, String), Failure> {
    let sampler: Sampler = match problem {
        ProblemName::Game => Sampler::new(&query_format::GAME, Workload::Game(Vec::new())),
        ProblemName::Rod => Sampler::new(&query_format::ROD, Workload::Rod(Vec::new())),
        ProblemName::Snowman => Sampler::new(&query_format::SNOWMAN, Workload::Snowman(Vec::new())),
    };
    let notes = Notes::default();
    let on_note = |note: &Note| notes.say(|| note);
    let engine = Engine::with_source(AnswerSource::Problem(&sampler))
        .threads(NonZeroUsize::MIN)
        .on_note(&on_note);
    let found = engine
        .run(streams::open(Some(path))?, io::sink())
        .map_err(|error| Failure::Run(error.to_string()))?
        .queries;
    notes.finish();
    let workload: Workload = sampler.finish();
    match workload.count() {
        0 => Err(Failure::Run(format!("{} has no queries to time", path.display()))),
        kept if kept as u64 == found => Ok((workload, format!("your {found} queries"))),
        kept => Ok((workload, format!("a random {kept} of your {found} queries"))),
    }
}
