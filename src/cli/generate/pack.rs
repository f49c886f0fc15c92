//! `dabiao-gen pack`: a user's table from a file or a formula.

use std::cell::LazyCell;

use clap::{Args, value_parser};
use dabiao_codegen::{Name, Options, Table, Target, TradeOff, TradeOffs};
use serde_json::{Value, json};

use super::export::{Command, Export};
use super::source;
use crate::cli::failure::Failure;
use crate::cli::{progress, streams};
use crate::values::{Precision, Samples};

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    export: Export,

    /// The prefix of every name in the file: the lookup is NAME_get
    #[arg(long)]
    name: Name,

    #[command(flatten)]
    source: source::Arguments,

    /// Take the fastest lookup that fits in this much flash, code included
    #[arg(long, value_name = "N")]
    max_bytes: Option<usize>,

    /// Take the smallest lookup that is this fast
    #[arg(long, value_name = "N")]
    max_cycles: Option<u32>,

    /// Take the smallest lookup within this many table reads [at most 4, without a target or budget]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_loads: Option<u32>,

    /// List the best layouts, with their flash and time
    #[arg(long)]
    report: bool,

    /// Write that report as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    if let Some(input) = arguments.source.file() {
        streams::check_input_survives(arguments.export.file(), Some(input))?;
    }
    let samples: Samples = arguments.source.read(Precision::Rounded)?;
    let table: Table = samples.table(&arguments.name.to_string())?;

    // A check needs no search.
    let trade_offs = LazyCell::new(|| {
        progress::during("searching the layouts", || table.trade_offs_with(arguments.options()))
    });
    let lookup = || {
        let chosen = trade_offs.chosen()?;
        Ok(progress::during("checking every entry", || chosen.lookup())?)
    };
    let report = match (arguments.json, arguments.report) {
        (true, _) => Some(format!(
            "{:#}\n",
            json_report(&trade_offs, arguments.export.target.unwrap_or_default())
        )),
        (false, true) => Some(trade_offs.to_string()),
        (false, false) => None,
    };
    arguments.export.write(arguments.command(), samples.identity(), lookup, report)
}

impl Arguments {
    fn options(&self) -> Options {
        let options = self.export.target.into_iter().fold(Options::new(), Options::target);
        let options = self.max_bytes.into_iter().fold(options, Options::max_bytes);
        let options = self.max_cycles.into_iter().fold(options, Options::max_cycles);
        self.max_loads.into_iter().fold(options, Options::max_loads)
    }

    fn command(&self) -> Command {
        let file: Option<String> =
            self.source.file().map(|path| path.to_string_lossy().into_owned());
        let named = Command::new("pack", file).with([("--name", Some(self.name.to_string()))]);
        let budgets = [
            ("--max-loads", self.max_loads.map(|loads| loads.to_string())),
            ("--max-bytes", self.max_bytes.map(|bytes| bytes.to_string())),
            ("--max-cycles", self.max_cycles.map(|cycles| cycles.to_string())),
        ];
        self.source.record(named).with(budgets).with_flags(self.source.dialect.flags())
    }
}

fn json_report(trade_offs: &TradeOffs<'_>, target: Target) -> Value {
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
    json!({ "target": target.to_string(), "layouts": trade_offs.iter().map(row).collect::<Value>() })
}
