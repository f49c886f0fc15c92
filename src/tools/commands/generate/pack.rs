//! `dabiao-gen pack`: a user's table from a file, a formula or a function.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use dabiao_codegen::{
    Accuracy, Error, Extra, Goal, Lookup, Name, Options, Outside, Table, Target, Tolerance,
    TradeOff, TradeOffs,
};
use serde_json::{Value, json};

use super::export::{Command, Export, Printer, Tuning};
use crate::text::Quoted;
use crate::tools::commands::failure::{self, Failure};
use crate::tools::commands::progress;
use crate::tools::commands::recorded::{Recorded, word};
use crate::tools::commands::source::{self, OutsideRule};
use crate::tools::commands::streams::{self, Destination};
use crate::tools::files;
use crate::tools::plot::{self, Plot};
use crate::tools::sources::Loaded;

const NO_ERROR: Tolerance = Tolerance::units(0.0);

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    export: Export,

    /// The prefix of every name in the file: the lookup is NAME_get
    #[arg(long)]
    name: Name,

    #[command(flatten)]
    recipe: Recipe,

    /// Add these items to the file
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    with: Vec<Item>,

    /// Store the values of --type text in a code, and return each decoded in a struct
    #[arg(long)]
    compress: bool,

    /// Take the fastest lookup whose file has at most this many bytes, as a judge may demand
    #[arg(long, value_name = "N")]
    max_source: Option<u64>,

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
    pub source: source::Arguments,

    /// Let each result be this far from the unrounded value: in units, or as 0.1% of the values' span (see --relative-error)
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    max_error: Option<Tolerance>,

    /// Let each result be this share of its own value away, such as 1e-6 or 0.1%. With --max-error, the larger holds
    #[arg(long, value_name = "R", allow_negative_numbers = true, value_parser = share)]
    relative_error: Option<f64>,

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
enum Preference {
    Speed,
    Size,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Item {
    /// NAME_COUNT, the number of entries
    Count,
    /// NAME_copy(first, out, count), which writes a run of values
    Copy,
    /// NAME_many(keys, out, count), which looks up an array of keys. The layout is then chosen for throughput
    Many,
    /// NAME_text(label), which gives a label as it was spelled
    Text,
    /// NAME_entries(), which goes through the keys with their values. C has NAME_entry(place, ...)
    Entries,
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    pack(arguments, !arguments.needs_list())
}

/// A formula that is followed only because that is quicker is listed after all, if that fails.
fn pack(arguments: &Arguments, may_follow: bool) -> Result<(), Failure> {
    if let Some(input) = arguments.recipe.source.file() {
        streams::check_input_survives(arguments.export.file(), Some(input))?;
    }
    let picture: Option<Destination<'_>> =
        arguments.plot.as_deref().map(|path| arguments.open_plot(path)).transpose()?;
    let (name, tuning) = (arguments.name.to_string(), &arguments.export.tuning);
    let mut loaded: Loaded = arguments.recipe.read(tuning, may_follow)?;
    loaded.builder.is_compressed = arguments.compress;
    let with_nul = loaded.builder.texts.all().iter().find(|text| text.contains(&0));
    if let Some(text) = with_nul.filter(|_| arguments.export.is_c() && !arguments.compress) {
        let reason: &str =
            "has a NUL, which would end it in C; --compress gives each text its length";
        return Err(Failure::Run(format!("the text {} {reason}", Quoted(text))));
    }
    let target: Target = tuning.target.or(loaded.target).unwrap_or_default();
    if let Some(reason) = picture.as_ref().and_then(|_| plot::obstacle(&loaded.builder)) {
        return Err(Failure::Usage(format!("--plot draws one curve of integers, but {reason}")));
    }
    let table: Table = match loaded.table(&name) {
        Err(_) if loaded.could_be_listed => return pack(arguments, false),
        table => table.map_err(Failure::Run)?,
    };
    let table: Table =
        arguments.with.iter().map(|&item| item.into()).try_fold(table, Table::with)?;
    let printer: Printer<'_> = arguments.export.printer(arguments.command(), loaded.identity())?;

    // A check needs no search.
    let trade_offs = LazyCell::new(|| {
        progress::during("searching the layouts", || arguments.search(&table, &loaded, &printer))
    });
    // A file that was made from the list has the list's fingerprint.
    let succeeds =
        || arguments.export.is_current(&printer).unwrap_or_else(|| trade_offs.chosen().is_ok());
    if loaded.could_be_listed && !succeeds() {
        return pack(arguments, false);
    }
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
    arguments.export.write(&printer, plotted, |size| {
        arguments.advise_on(size);
        report(size)
    })
}

impl From<Item> for Extra {
    fn from(item: Item) -> Self {
        match item {
            Item::Count => Self::Count,
            Item::Copy => Self::Copy,
            Item::Many => Self::Many,
            Item::Text => Self::Text,
            Item::Entries => Self::Entries,
        }
    }
}

impl Arguments {
    /// Whether it asks for what only a list of the values has: an order, a picture, extras, or a
    /// large array.
    fn needs_list(&self) -> bool {
        let recipe: &Recipe = &self.recipe;
        let wants_speed: bool = matches!(recipe.prefer, Some(Preference::Speed))
            || recipe.max_bytes.is_some()
            || self.max_source.is_some();
        recipe.monotone || self.plot.is_some() || !self.with.is_empty() || wants_speed
    }

    fn search<'a>(
        &self,
        table: &'a Table,
        loaded: &Loaded,
        printer: &Printer<'_>,
    ) -> TradeOffs<'a> {
        let options: Options = self.recipe.options(&self.export.tuning, loaded);
        let Some(budget) = self.max_source else { return table.trade_offs_with(options) };
        let options =
            if self.recipe.prefer.is_none() { options.prefer(Goal::Speed) } else { options };
        let mut trade_offs: TradeOffs<'a> = table.trade_offs_with(options);
        trade_offs.limit_source(budget, |lookup| printer.text(lookup).len() as u64);
        if trade_offs.chosen().is_err() && !self.export.tuning.compact {
            failure::note("--compact writes the same data in a shorter file");
        }
        trade_offs
    }

    /// Whoever gives a budget with `--compact` most likely means it for the file.
    fn advise_on(&self, file_size: Option<usize>) {
        let is_for_a_judge: bool = self.export.tuning.compact && self.max_source.is_none();
        let excess = file_size.zip(self.recipe.max_bytes).filter(|(size, budget)| size > budget);
        if let Some((size, _)) = excess.filter(|_| is_for_a_judge) {
            failure::note(format!(
                "the file has {size} bytes; --max-bytes limits flash, and --max-source the file"
            ));
        }
    }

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
        let items = Item::value_variants().iter().filter(|item| self.with.contains(item));
        let items: Vec<String> = items.copied().map(word).collect();
        let options: Recorded = Recorded::default()
            .with([("--name", Some(self.name.to_string()))])
            .then(source.recorded())
            .with([("--max-error", recipe.max_error.map(|error| error.to_string()))])
            .with([("--relative-error", recipe.relative_error.map(|share| format!("{share:e}")))])
            .with_flags([("--monotone", recipe.monotone)])
            .with([
                ("--outside", recipe.outside.map(word)),
                ("--prefer", recipe.prefer.map(word)),
                ("--max-loads", recipe.max_loads.map(|loads| loads.to_string())),
                ("--max-bytes", recipe.max_bytes.map(|bytes| bytes.to_string())),
                ("--max-cycles", recipe.max_cycles.map(|cycles| cycles.to_string())),
                ("--max-source", self.max_source.map(|bytes| bytes.to_string())),
                ("--with", (!items.is_empty()).then(|| items.join(","))),
            ])
            .with_flags([("--compress", self.compress)])
            .with_flags(source.dialect.flags());
        let subject: Option<String> = source.file().map(|path| path.to_string_lossy().into_owned());
        Command { verb: "pack", subject_option: source.file_option(), subject, options }
    }
}

impl Recipe {
    pub fn read(&self, tuning: &Tuning, may_follow: bool) -> Result<Loaded, Failure> {
        let mut loaded: Loaded =
            self.source.read(self.error().is_some(), tuning.target, may_follow)?;
        loaded.builder.tolerance = self.tolerance();
        loaded.builder.outside = self.outside.map(|rule| match rule {
            OutsideRule::Clamp => Outside::Clamp,
            OutsideRule::Wrap => Outside::Wrap,
        });
        Ok(loaded)
    }

    fn error(&self) -> Option<Tolerance> {
        let with_share = |share: f64| self.max_error.unwrap_or(NO_ERROR).or_relative(share);
        self.relative_error.map(with_share).or(self.max_error)
    }

    fn tolerance(&self) -> Option<Tolerance> {
        match self.monotone {
            true => Some(self.error().unwrap_or(NO_ERROR).monotone()),
            false => self.error(),
        }
    }

    pub fn options(&self, tuning: &Tuning, loaded: &Loaded) -> Options {
        let options =
            tuning.target.or(loaded.target).into_iter().fold(Options::new(), Options::target);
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

/// Reads `1e-6` or `0.1%`.
fn share(text: &str) -> Result<f64, &'static str> {
    let share: Option<f64> = match text.trim().strip_suffix('%') {
        Some(percent) => percent.trim_end().parse().ok().map(|percent: f64| percent / 100.0),
        None => text.trim().parse().ok(),
    };
    // Dividing by 100 leaves noise in the last digit, which the recorded command would show.
    let tidy = |share: f64| format!("{share:.14e}").parse().ok();
    share
        .and_then(tidy)
        .filter(|share| (0.0..1.0).contains(share))
        .map(f64::abs)
        .ok_or("give a share from 0 to below 1, such as 1e-6 or 0.1%")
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
        report["relative_error"] = accuracy.relative_bound.into();
        report["proof"] = if accuracy.is_enumerated { "every input" } else { "ranges" }.into();
        report["largest_error"] = accuracy.largest.into();
        report["rms_error"] = accuracy.rms.into();
    }
    report
}
