//! `dabiao-gen bench`: what the tables buy on this machine.

mod figures;
mod table;

use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueEnum};
use dabiao_codegen::Target;
use serde_json::Value;

use super::word;
use super::{Subject, emit};
use crate::batch::source::Source;
use crate::batch::{Engine, query_format};
use crate::bench::problem::{self, Comparison};
use crate::bench::sample::Sampler;
use crate::bench::timing::Timing;
use crate::bench::workload::Workload;
use crate::cli::failure::{Failure, Notes};
use crate::cli::help::ShortHelp;
use crate::cli::{progress, streams};
use crate::text::Note;
use figures::Summary;

#[derive(Args)]
#[command(disable_help_subcommand = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    own: Option<Own>,

    /// Time only this problem [default: all three, or game with --input]
    problem: Option<Subject>,

    /// Time your own queries instead of random ones
    #[arg(short, long, value_name = "FILE")]
    input: Option<PathBuf>,

    /// Write JSON
    #[arg(long, global = true, hide_short_help = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Own {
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
    Table(Box<table::Arguments>),
}

struct Report {
    subject: Subject,
    workload: String,
    comparison: Comparison,
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    if let Some(Own::Table(table)) = &arguments.own {
        if arguments.problem.is_some() || arguments.input.is_some() {
            let message = "`bench table` takes no problem and no --input";
            return Err(Failure::Usage(message.to_owned()));
        }
        return table::run(table, arguments.json);
    }
    let mut reports: Vec<Report> = Vec::new();
    if let Some(path) = &arguments.input {
        let subject = arguments.problem.unwrap_or(Subject::Game);
        let (workload, description) = read_workload(subject, path)?;
        reports.push(measure(subject, workload, description)?);
    } else {
        let is_chosen =
            |subject: &&Subject| arguments.problem.is_none_or(|chosen| chosen == **subject);
        for &subject in Subject::value_variants().iter().filter(is_chosen) {
            reports.push(measure(
                subject,
                Workload::random(subject.into()),
                "random queries".to_owned(),
            )?);
            if subject == Subject::Game {
                let mixed = Workload::Game(Workload::mixed_states());
                reports.push(measure(subject, mixed, "random mixed states".to_owned())?);
            }
        }
    }
    streams::print(if arguments.json {
        format!("{:#}\n", reports.iter().map(Report::to_json).collect::<Value>())
    } else {
        reports.iter().map(Report::to_text).collect::<Vec<String>>().join("\n")
    })
}

fn measure(subject: Subject, workload: Workload, description: String) -> Result<Report, Failure> {
    let generate = || Ok(emit::generate(subject, None, None, None, Target::default())?.bytes());
    let comparison: Comparison = progress::during(&format!("timing {}", word(subject)), || {
        problem::compare(workload, generate, Failure::Run)
    })?;
    Ok(Report { subject, workload: description, comparison })
}

impl Report {
    fn to_text(&self) -> String {
        let Comparison { queries, trivial: (trivial, kind), timings, .. } = &self.comparison;
        let mut text = format!("{}, on {}: the answers agree\n", word(self.subject), self.workload);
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
        let comparison: &Comparison = &self.comparison;
        let summary = Summary {
            problem: &word(self.subject),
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

fn read_workload(subject: Subject, path: &Path) -> Result<(Workload, String), Failure> {
    let sampler: Sampler = match subject {
        Subject::Game => Sampler::new(&query_format::GAME, Workload::Game(Vec::new())),
        Subject::Rod => Sampler::new(&query_format::ROD, Workload::Rod(Vec::new())),
        Subject::Snowman => Sampler::new(&query_format::SNOWMAN, Workload::Snowman(Vec::new())),
    };
    let notes = Notes::default();
    let on_note = |note: &Note| notes.say(|| note);
    let engine =
        Engine::with_source(Source::Problem(&sampler)).threads(NonZeroUsize::MIN).on_note(&on_note);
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
