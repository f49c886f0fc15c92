//! `dabiao-gen pack`: a user's table from a file or a formula.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use dabiao_codegen::{
    Accuracy, Error, Goal, Lookup, Name, Options, Outside, Table, Target, Tolerance, TradeOff,
    TradeOffs,
};
use serde_json::{Value, json};

use super::export::{Command, Export, Tuning};
use super::recorded::Recorded;
use super::{source, word};
use crate::tools::commands::failure::Failure;
use crate::tools::commands::progress;
use crate::tools::commands::streams::{self, Destination};
use crate::tools::files;
use crate::tools::plot::{self, Plot};
use crate::tools::sources::Loaded;

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    export: Export,

    /// The prefix of every name in the file: the lookup is NAME_get
    #[arg(long)]
    name: Name,

    #[command(flatten)]
    recipe: Recipe,

    /// List the best layouts, with their flash and time
    #[arg(long)]
    report: bool,

    /// Write that report as JSON
    #[arg(long)]
    json: bool,

    /// Draw the curve, its error and the layouts' costs in this SVG file
    #[arg(long, value_name = "FILE", conflicts_with = "check")]
    plot: Option<PathBuf>,
}

/// The values of a table and the demands on its lookup, which `bench table` takes too.
#[derive(Args)]
pub(super) struct Recipe {
    #[command(flatten)]
    source: source::Arguments,

    /// Let each result be this far from the unrounded value: in units, or as 0.1% of the values' span
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    max_error: Option<Tolerance>,

    /// Never let a rising curve's results fall, nor a falling one's rise
    #[arg(long)]
    monotone: bool,

    /// What an index outside the table gives, so that the lookup cannot fail
    #[arg(long, value_name = "RULE")]
    outside: Option<OutsideRule>,

    /// Take the fastest or the smallest lookup within the budgets [default: a balance]
    #[arg(long, value_name = "GOAL")]
    prefer: Option<Preference>,

    /// Take the fastest lookup that fits in this much flash, code included
    #[arg(long, value_name = "N")]
    max_bytes: Option<usize>,

    /// Take the smallest lookup that is this fast
    #[arg(long, value_name = "N")]
    max_cycles: Option<u32>,

    /// Take the smallest lookup within this many table reads [at most 4, without a target or budget]
    #[arg(long, value_name = "N")]
    max_loads: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum OutsideRule {
    /// The entry at the nearer end
    Clamp,
    /// The entry a whole number of the table's lengths away
    Wrap,
}

#[derive(Clone, Copy, ValueEnum)]
enum Preference {
    Speed,
    Size,
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    if let Some(input) = arguments.recipe.source.file() {
        streams::check_input_survives(arguments.export.file(), Some(input))?;
    }
    let picture: Option<Destination<'_>> =
        arguments.plot.as_deref().map(|path| arguments.open_plot(path)).transpose()?;
    let (name, target) =
        (arguments.name.to_string(), arguments.export.tuning.target.unwrap_or_default());
    let loaded: Loaded = arguments.recipe.read()?;
    if let Some(reason) = picture.as_ref().and_then(|_| plot::obstacle(&loaded.builder)) {
        return Err(Failure::Usage(format!("--plot draws one curve of integers, but {reason}")));
    }
    let table: Table = loaded.table(&name).map_err(Failure::Run)?;

    // A check needs no search.
    let trade_offs = LazyCell::new(|| {
        progress::during("searching the layouts", || {
            table.trade_offs_with(arguments.recipe.options(&arguments.export.tuning))
        })
    });
    let lookup = LazyCell::new(|| -> Result<Lookup, Error> {
        let chosen = trade_offs.chosen()?;
        progress::during("checking every entry", || chosen.lookup())
    });
    let report = |source_bytes: Option<usize>| match (arguments.json, arguments.report) {
        (true, _) => {
            let accuracy: Option<Accuracy> =
                arguments.recipe.tolerance().and_then(|_| lookup.as_ref().ok()?.accuracy());
            let mut report: Value = json_report(&trade_offs, target, accuracy);
            report["source_bytes"] = source_bytes.into();
            Some(format!("{report:#}\n"))
        }
        (false, true) => {
            let size: Option<String> =
                source_bytes.map(|bytes| format!("Source: {bytes} bytes.\n"));
            Some(trade_offs.to_string() + &size.unwrap_or_default())
        }
        (false, false) => None,
    };
    // This runs once -o is open and before it is written, so a failure of either spares both files.
    let plotted = || {
        let lookup: Lookup = lookup.clone()?;
        if let Some(picture) = picture {
            let plot = Plot {
                name: &name,
                given: &loaded.builder,
                target,
                trade_offs: &trade_offs,
                lookup: &lookup,
            };
            picture.write(progress::during("drawing the plot", || plot.to_svg()).as_bytes())?;
        }
        Ok(lookup)
    };
    arguments.export.write(arguments.command(), loaded.identity(), plotted, report)
}

impl Arguments {
    fn open_plot<'a>(&self, path: &'a Path) -> Result<Destination<'a>, Failure> {
        if let Some(input) = self.recipe.source.file() {
            streams::check_input_survives(Some(path), Some(input))?;
        }
        let (picture, output) = (Destination::open(Some(path))?, self.export.file());
        let is_standard_output_taken: bool = output.is_none() || self.report || self.json;
        if (picture.output.is_standard && is_standard_output_taken)
            || output.is_some_and(|output| files::is_same_output(path, output))
        {
            let message = "--plot needs a file of its own, apart from the code and the report";
            return Err(Failure::Usage(message.to_owned()));
        }
        Ok(picture)
    }

    fn command(&self) -> Command {
        let (recipe, source) = (&self.recipe, &self.recipe.source);
        let options: Recorded = Recorded::default()
            .with([("--name", Some(self.name.to_string()))])
            .then(source.recorded())
            .with([("--max-error", recipe.max_error.map(|error| error.to_string()))])
            .with_flags([("--monotone", recipe.monotone)])
            .with([
                ("--outside", recipe.outside.map(word)),
                ("--prefer", recipe.prefer.map(word)),
                ("--max-loads", recipe.max_loads.map(|loads| loads.to_string())),
                ("--max-bytes", recipe.max_bytes.map(|bytes| bytes.to_string())),
                ("--max-cycles", recipe.max_cycles.map(|cycles| cycles.to_string())),
            ])
            .with_flags(source.dialect.flags());
        let subject: Option<String> = source.file().map(|path| path.to_string_lossy().into_owned());
        Command { verb: "pack", subject, options }
    }
}

impl Recipe {
    pub fn read(&self) -> Result<Loaded, Failure> {
        let mut loaded: Loaded = self.source.read(self.max_error.is_some())?;
        loaded.builder.tolerance = self.tolerance();
        loaded.builder.outside = self.outside.map(|rule| match rule {
            OutsideRule::Clamp => Outside::Clamp,
            OutsideRule::Wrap => Outside::Wrap,
        });
        Ok(loaded)
    }

    fn tolerance(&self) -> Option<Tolerance> {
        match self.monotone {
            true => Some(self.max_error.unwrap_or(Tolerance::units(0.0)).monotone()),
            false => self.max_error,
        }
    }

    pub fn options(&self, tuning: &Tuning) -> Options {
        let options = tuning.target.into_iter().fold(Options::new(), Options::target);
        let options = self.max_bytes.into_iter().fold(options, Options::max_bytes);
        let options = self.max_cycles.into_iter().fold(options, Options::max_cycles);
        let options = self.max_loads.into_iter().fold(options, Options::max_loads);
        match self.prefer {
            Some(Preference::Speed) => options.prefer(Goal::Speed),
            Some(Preference::Size) => options.prefer(Goal::Size),
            // A short source needs the smallest layout, unless a limit on flash sees to that.
            None if tuning.compact && self.max_bytes.is_none() => options.prefer(Goal::Size),
            None => options,
        }
    }
}

fn json_report(trade_offs: &TradeOffs<'_>, target: Target, accuracy: Option<Accuracy>) -> Value {
    let row = |one: &TradeOff<'_>| {
        json!({
            "layout": one.to_string(),
            "flash_bytes": one.flash(),
            "data_bytes": one.bytes(),
            "reads": one.loads(),
            "cycles": one.cycles(),
            "instructions": one.instructions(),
            "plain": one.is_plain(),
            "chosen": trade_offs.chosen().is_ok_and(|chosen| std::ptr::eq(chosen, one)),
        })
    };
    let mut report: Value = json!({ "target": target.to_string(), "layouts": trade_offs.iter().map(row).collect::<Value>() });
    if let Some(accuracy) = accuracy {
        report["max_error"] = accuracy.bound.into();
        report["largest_error"] = accuracy.largest.into();
        report["rms_error"] = accuracy.rms.into();
    }
    report
}
