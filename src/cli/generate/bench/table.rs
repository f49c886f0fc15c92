//! `dabiao-gen bench table`: times a user's table against a plain array, and against their
//! function.
//!
//! The table is read as for `pack`, and `bench::table` compiles and times it. This module writes
//! the report.

use std::path::PathBuf;

use clap::Args;
use dabiao_codegen::Table;
use serde_json::{Value, json};
use textwrap::WordSplitter;

use super::figures::{self, ReportSummary};
use crate::bench::table::{
    self, MODES, Opponent, TABLE_NAME, TableComparison, TimedLayout, TimedLayouts,
};
use crate::bench::timing::Timing;
use crate::cli::arguments::{ForBench, ParsedOptions, SourceArguments};
use crate::cli::failure::{Failure, printable};
use crate::cli::terminal::Terminal;
use crate::cli::{progress, streams};
use crate::sources::compiled::function::UserFunction;
use crate::sources::compiled::{CompiledLanguage, Compiler};
use crate::sources::{self, Loaded, Source, Spec};

/// What `bench table -h` shows after its usage line.
pub(super) const SHORT_HELP: &str = "\
The table is given as it is for `pack`: by a FILE, a formula or a function.

Common options:
      --function <FILE>     Make the table from `compute` in FILE, and time both
      --formula <EXPR>      Make the table from a formula
      --domain <NAME=A..B>  The argument of either, with its range
      --against <FILE>      Also time `compute` from this file of C, C++ or Rust
      --max-error <E>       Allow each result to be this far off
      --json                Write JSON

Examples:
  dabiao-gen bench table squares.txt --max-error 1.5
  dabiao-gen bench table --function collatz.cpp --domain n=1..65535

See all options with '--help'.";

const WORKLOAD: &str = "random queries";

#[derive(Args)]
#[group(skip)]
pub(super) struct BenchTableArguments {
    /// Also time the function `compute` in this file of C, C++ or Rust, after checking that it
    /// agrees with the table
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,

    #[command(flatten)]
    source: SourceArguments,

    #[command(flatten)]
    options: ParsedOptions<ForBench>,
}

/// The layouts that were timed, and their times.
struct TableReport {
    layouts: TimedLayouts,
    comparison: TableComparison,
}

pub(super) fn run(arguments: &BenchTableArguments, is_json: bool) -> Result<(), Failure> {
    let spec: Spec = arguments.source.with(&arguments.options.0)?;
    let opponent: Opponent<'_> = match (&arguments.against, &spec.source) {
        (Some(path), _) => Opponent::Other(UserFunction::open(path, None, spec.timeout())?),
        // With a step, the function takes other arguments than the lookups do.
        (None, Source::Function(path)) if !spec.has_step() => {
            Opponent::Source(UserFunction::open(path, spec.cc.as_ref(), spec.timeout())?)
        }
        (None, _) => Opponent::Nobody(Compiler::find(CompiledLanguage::C, spec.timeout())?),
    };
    let loaded: Loaded = sources::load(&spec, &Terminal::new())?;
    if arguments.against.is_some() && loaded.builder.columns.len() > 1 {
        let message = "--against compares one value, not a record: choose one --column";
        return Err(Failure::Usage(message.to_owned()));
    }
    if loaded.has_text_keys() || loaded.has_texts() || spec.is_font() {
        let message =
            "this times tables of numbers; for text or a font, `pack --report` has estimates";
        return Err(Failure::Usage(message.to_owned()));
    }
    let table: Table = loaded.table(TABLE_NAME)?;
    let layouts: TimedLayouts = progress::during("searching the layouts", || {
        TimedLayouts::of(&table, spec.search_options(loaded.target), spec.compact)
    })?;
    let comparison: TableComparison = progress::during("compiling and timing", || {
        table::compare(&opponent, &loaded.builder, &layouts)
    })?;
    let report = TableReport { layouts, comparison };
    streams::print(match is_json {
        true => format!("{:#}\n", json!([report.to_json()])),
        false => report.to_text(),
    })
}

impl TableReport {
    fn chosen_bytes(&self) -> usize {
        self.layouts.all[self.layouts.chosen].bytes
    }

    fn to_text(&self) -> String {
        let rival = self.comparison.rival.as_ref();
        let mut text =
            format!("your table, on {WORKLOAD}, with {}\n", printable(&self.comparison.compiler));
        if let Some(rival) = rival {
            let share: &str = if rival.are_all_checked { "all" } else { "a spread of" };
            text += &format!("  `compute` agrees on {share} {} inputs.\n", rival.points_checked);
        }
        text += &figures::size_and_generation(self.chosen_bytes(), self.layouts.generation);
        text += &figures::heading();
        if let Some(rival) = rival {
            text += "compute\n";
            for (mode, timing) in MODES.iter().zip(&rival.timings) {
                text += &figures::row(mode, timing, None);
            }
        }
        let layouts = self.layouts.all.iter().zip(&self.comparison.layouts);
        for (at, (layout, timings)) in layouts.enumerate() {
            let mark: &str = if at == self.layouts.chosen { ", chosen" } else { "" };
            text += &wrapped(&format!("{} bytes{mark}: {}", layout.bytes, layout.name));
            for (mode, timing) in MODES.iter().zip(timings) {
                text += &figures::row(mode, timing, timing.verdict.map(|one| one.to_string()));
            }
        }
        if let Some(rival) = rival {
            text += "The chosen layout against `compute`\n";
            for (mode, timing) in MODES.iter().zip(&rival.timings) {
                text.extend(timing.verdict.map(|verdict| format!("  {mode}: {verdict}\n")));
            }
            text += &figures::break_even(&rival.timings[0]);
        }
        text
    }

    fn to_json(&self) -> Value {
        let rival = self.comparison.rival.as_ref();
        let mut timings: Vec<Value> = Vec::new();
        let mut push = |own: &[Timing; 3], layout: Option<&TimedLayout>, is_chosen: bool| {
            for (mode, timing) in MODES.into_iter().zip(own) {
                let mut row: Value = figures::timing_json(timing);
                row["mode"] = mode.into();
                row["layout"] = layout.map(|layout| &*layout.name).into();
                row["table_bytes"] = layout.map(|layout| layout.bytes).into();
                row["plain"] = layout.is_some_and(|layout| layout.is_plain).into();
                row["chosen"] = is_chosen.into();
                timings.push(row);
            }
        };
        // As for a built-in problem, the first timing is the lookup's throughput.
        let chosen: usize = self.layouts.chosen;
        let others = (0..self.layouts.all.len()).filter(|&at| at != chosen);
        for at in [chosen].into_iter().chain(others) {
            push(&self.comparison.layouts[at], Some(&self.layouts.all[at]), at == chosen);
        }
        if let Some(rival) = rival {
            push(&rival.timings, None, false);
        }
        let summary = ReportSummary {
            problem: "table",
            workload: WORKLOAD,
            table_bytes: self.chosen_bytes(),
            generation: self.layouts.generation,
            best_rival: rival.map(|rival| &rival.timings[0]),
        };
        let mut report: Value = summary.to_json(timings.into());
        report["compiler"] = self.comparison.compiler.as_str().into();
        report["inputs_checked"] = rival.map(|rival| rival.points_checked).into();
        report
    }
}

/// Wraps a title to a terminal's width, since a nested layout's name can be longer than a line.
fn wrapped(title: &str) -> String {
    let options = textwrap::Options::new(80).word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(title, options.subsequent_indent("    ")) + "\n"
}
