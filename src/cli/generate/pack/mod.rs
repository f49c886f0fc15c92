//! `dabiao-gen pack`: a user's table from a file, a formula or a function.

pub(super) mod help;
mod report;

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use dabiao_codegen::builder::Builder;
use dabiao_codegen::{
    Accuracy, Error, Extra, Goal, Lookup, Name, Options, Table, Target, TradeOffs,
};

use super::export::{Command, Export, Language, Printer};
use super::recipe::Recipe;
use crate::cli::failure::{self, Failure};
use crate::cli::files;
use crate::cli::plot::{self, Plot};
use crate::cli::progress;
use crate::cli::recorded::{Recorded, word};
use crate::cli::streams::{self, Destination};
use crate::sources::Loaded;
use crate::text::Quoted;

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    export: Export,

    /// The prefix of every name in the file: the lookup is NAME_get [default: the stem of -o]
    #[arg(long)]
    name: Option<Name>,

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
    streams::check_inputs_survive(arguments.export.file(), arguments.recipe.source.file())?;
    let picture: Option<Destination<'_>> =
        arguments.plot.as_deref().map(|path| arguments.open_plot(path)).transpose()?;
    let (language, tuning) = (arguments.export.language()?, &arguments.export.tuning);
    let name: String = arguments.name()?.to_string();
    let mut loaded: Loaded = arguments.recipe.read(tuning, may_follow)?;
    loaded.builder.is_compressed = arguments.compress;
    let with_nul = loaded.builder.texts.all().iter().find(|text| text.contains(&0));
    if let Some(text) = with_nul.filter(|_| language == Language::C && !arguments.compress) {
        let reason: &str =
            "has a NUL, which would end it in C; --compress gives each text its length";
        return Err(Failure::Run(format!("the text {} {reason}", Quoted(text))));
    }
    let target: Target = tuning.target.or(loaded.target).unwrap_or_default();
    // A plot needs the values, but must not change how the lookup is made.
    let needs_listing: bool = picture.is_some() && loaded.could_be_listed;
    let listed: Option<Loaded> =
        needs_listing.then(|| arguments.recipe.read(tuning, false)).transpose()?;
    let given: &Builder = &listed.as_ref().unwrap_or(&loaded).builder;
    if let Some(reason) = picture.as_ref().and_then(|_| plot::obstacle(given)) {
        return Err(Failure::Usage(format!("--plot draws one curve of integers, but {reason}")));
    }
    let table: Table = match loaded.table(&name) {
        Err(_) if loaded.could_be_listed => return pack(arguments, false),
        table => table.map_err(Failure::Run)?,
    };
    let table: Table =
        arguments.with.iter().map(|&item| item.into()).try_fold(table, Table::with)?;
    let printer: Printer<'_> = arguments.export.printer(arguments.command(&name), Some(&loaded))?;
    arguments.export.check_files_survive(&loaded.other_files, &printer)?;
    match arguments.plot.as_deref() {
        Some(plot) => {
            streams::check_inputs_survive(Some(plot), loaded.other_files.iter().map(AsRef::as_ref))?
        }
        // The table has its own copy, and the search needs the memory.
        None => loaded.builder.columns = Vec::new(),
    }

    // A check mostly needs no search.
    let trade_offs = LazyCell::new(|| {
        progress::during("searching the layouts", || arguments.search(&table, &loaded, &printer))
    });
    if loaded.could_be_listed && trade_offs.chosen().is_err() {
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
            Some(format!("{:#}\n", report::json(&trade_offs, target, accuracy, source_bytes)))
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
                given: &listed.as_ref().unwrap_or(&loaded).builder,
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
    fn name(&self) -> Result<Name, Failure> {
        let stem = self.export.file().and_then(Path::file_stem);
        match (&self.name, stem) {
            (Some(name), _) => Ok(name.clone()),
            (None, Some(stem)) => {
                let name: String = stem.to_string_lossy().replace(['-', '.', ' '], "_");
                name.parse().map_err(|why| Failure::Usage(format!("give --name, since {why}")))
            }
            (None, None) => {
                Err(Failure::Usage("give --name, or a file at -o to name it after".to_owned()))
            }
        }
    }

    /// Whether it asks for what only a list of the values has.
    fn needs_list(&self) -> bool {
        self.recipe.needs_list() || self.max_source.is_some() || !self.with.is_empty()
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
        streams::check_inputs_survive(Some(path), self.recipe.source.file())?;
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

    fn command(&self, name: &str) -> Command {
        let source = &self.recipe.source;
        let items = Item::value_variants().iter().filter(|item| self.with.contains(item));
        let items: Vec<String> = items.copied().map(word).collect();
        let options: Recorded = Recorded::default()
            .with([("--name", Some(name.to_owned()))])
            .then(source.recorded())
            .then(self.recipe.recorded())
            .with([
                ("--max-source", self.max_source.map(|bytes| bytes.to_string())),
                ("--with", (!items.is_empty()).then(|| items.join(","))),
            ])
            .with_flags([("--compress", self.compress)])
            .with_flags(source.dialect.flags());
        let subject: Option<String> = source.file().map(|path| path.to_string_lossy().into_owned());
        Command { verb: "pack", subject_option: source.file_option(), subject, options }
    }
}
