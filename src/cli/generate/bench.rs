//! `dabiao-gen bench`: what the tables buy on this machine.

use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use dabiao_codegen::Target;
use serde_json::{Value, json};

use super::contest::{Contender, Workload};
use super::{Subject, emit, word};
use crate::batch::Engine;
use crate::batch::form::{self, Answerer, Form, Query};
use crate::batch::output::Output;
use crate::cli::failure::{Failure, Notes};
use crate::cli::streams;
use crate::text::{Fault, Note};

/// Each contender runs for about this long in each of `ROUNDS` rounds, and its median counts.
const ROUND: Duration = Duration::from_millis(30);
const ROUNDS: usize = 5;

// A longer file is judged by its start, which keeps a run to a few seconds.
const MOST_QUERIES: usize = 1 << 18;
const MOST_DIGITS: usize = 1 << 25;

#[derive(Args)]
pub(super) struct Arguments {
    /// Only this problem [default: all three, or game with --input]
    problem: Option<Subject>,

    /// Time your own queries instead of random ones
    #[arg(short, long, value_name = "FILE")]
    input: Option<PathBuf>,

    /// Write JSON
    #[arg(long)]
    json: bool,
}

struct Report {
    subject: Subject,
    workload: String,
    table_bytes: usize,
    generation: Duration,
    /// The first is the lookup's throughput, which the others are compared with.
    timings: Vec<Timing>,
}

struct Timing {
    name: &'static str,
    uses_table: bool,
    nanoseconds: f64,
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let mut reports: Vec<Report> = Vec::new();
    if let Some(path) = &arguments.input {
        let subject = arguments.problem.unwrap_or(Subject::Game);
        let (workload, description) = read_workload(subject, path)?;
        reports.push(measure(subject, workload, description)?);
    } else {
        let is_chosen =
            |subject: &&Subject| arguments.problem.is_none_or(|chosen| chosen == **subject);
        for &subject in Subject::value_variants().iter().filter(is_chosen) {
            reports.push(measure(subject, Workload::random(subject), "random queries".to_owned())?);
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
    let start = Instant::now();
    let table_bytes = emit::generate(subject, None, None, None, Target::default())?.bytes();
    let generation = start.elapsed();
    let timings = workload.contenders().map_err(Failure::Run)?.into_iter().map(time).collect();
    Ok(Report { subject, workload: description, table_bytes, generation, timings })
}

fn time(Contender { name, uses_table, mut time }: Contender) -> Timing {
    let mut count: u64 = 1;
    loop {
        let start = Instant::now();
        time(count);
        if start.elapsed() * 2 >= ROUND {
            break;
        }
        count *= 2;
    }
    let mut rounds = [(); ROUNDS].map(|()| time(count));
    rounds.sort();
    Timing { name, uses_table, nanoseconds: rounds[ROUNDS / 2].as_nanos() as f64 / count as f64 }
}

impl Report {
    /// The number of queries at which the time saved equals the time to generate the table.
    fn break_even(&self, rival: &Timing) -> Option<u64> {
        let saved = rival.nanoseconds - self.timings[0].nanoseconds;
        (!rival.uses_table && saved > 0.0)
            .then(|| (self.generation.as_nanos() as f64 / saved).ceil() as u64)
    }

    fn to_text(&self) -> String {
        let mut text = format!(
            "{}, on {}: the answers agree\n  the table has {} bytes, and takes {:.2} ms to generate\n",
            word(self.subject),
            self.workload,
            self.table_bytes,
            self.generation.as_secs_f64() * 1e3,
        );
        for timing in &self.timings {
            let verdict = match self.break_even(timing) {
                Some(queries) => format!(
                    "  {:.1}x the lookup; the table pays for itself at query {queries}",
                    timing.nanoseconds / self.timings[0].nanoseconds
                ),
                None if timing.uses_table => String::new(),
                None => "  the table does not win".to_owned(),
            };
            text +=
                &format!("  {:24}{:12.1} ns a query{verdict}\n", timing.name, timing.nanoseconds);
        }
        text
    }

    fn to_json(&self) -> Value {
        let timing = |timing: &Timing| {
            json!({
                "method": timing.name,
                "uses_table": timing.uses_table,
                "ns_per_query": timing.nanoseconds,
                "break_even_queries": self.break_even(timing),
            })
        };
        json!({
            "problem": word(self.subject),
            "workload": self.workload,
            "answers_agree": true,
            "table_bytes": self.table_bytes,
            "generation_seconds": self.generation.as_secs_f64(),
            "timings": self.timings.iter().map(timing).collect::<Value>(),
        })
    }
}

/// Keeps queries instead of answering them.
struct Collector {
    form: &'static Form,
    /// With how many queries and digits it has.
    kept: Mutex<(Workload, usize, usize)>,
}

impl Answerer for Collector {
    fn form(&self) -> &'static Form {
        self.form
    }

    fn answer(&self, query: &Query<'_>, _: &mut Output) -> Result<(), Fault> {
        let (workload, queries, digits) =
            &mut *self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if *queries < MOST_QUERIES && *digits < MOST_DIGITS {
            let [h, d, a, ..] = query.numbers;
            match workload {
                Workload::Game(kept) => kept.push([h, d, a]),
                Workload::Rod(kept) => kept.push(query.digits.to_vec()),
                Workload::Snowman(kept) => kept.push(query.numbers),
            }
            (*queries, *digits) = (*queries + 1, *digits + query.digits.len());
        }
        Ok(())
    }
}

fn read_workload(subject: Subject, path: &Path) -> Result<(Workload, String), Failure> {
    let (form, workload) = match subject {
        Subject::Game => (&form::GAME, Workload::Game(Vec::new())),
        Subject::Rod => (&form::ROD, Workload::Rod(Vec::new())),
        Subject::Snowman => (&form::SNOWMAN, Workload::Snowman(Vec::new())),
    };
    let collector = Collector { form, kept: Mutex::new((workload, 0, 0)) };
    let notes = Notes::default();
    let on_note = |note: &Note| notes.say(|| note);
    let engine = Engine::answering_with(&collector).threads(NonZeroUsize::MIN).on_note(&on_note);
    let found = engine
        .run(streams::open(Some(path))?, io::sink())
        .map_err(|error| Failure::Run(error.to_string()))?
        .queries;
    notes.finish();
    match collector.kept.into_inner().unwrap_or_else(PoisonError::into_inner) {
        (_, 0, _) => Err(Failure::Run(format!("{} has no queries to time", path.display()))),
        (workload, kept, _) if kept as u64 == found => {
            Ok((workload, format!("your {found} queries")))
        }
        (workload, kept, _) => Ok((workload, format!("the first {kept} of your {found} queries"))),
    }
}
