//! `dabiao-gen pack`: a user's table from a file.

use std::cell::LazyCell;
use std::ops::Range;
use std::path::PathBuf;

use clap::{Args, value_parser};
use dabiao_codegen::{MAX_ENTRIES, Name, Options, Table, Target, TradeOff, TradeOffs};
use serde_json::{Value, json};

use super::export::{Command, Export};
use crate::cli::dialect::Dialect;
use crate::cli::failure::{Failure, Notes};
use crate::cli::progress::{self, Metered};
use crate::cli::streams;
use crate::values;

#[derive(Args)]
pub(super) struct Arguments {
    /// Integers in row-major order, decimal or 0x hex; - is standard input
    file: PathBuf,

    #[command(flatten)]
    export: Export,

    /// The prefix of every name in the file: the lookup is NAME_get
    #[arg(long)]
    name: Name,

    /// The size of each of up to four dimensions, such as 50,50,50 [default: one dimension]
    #[arg(long, value_name = "SIZES", value_parser = shape)]
    shape: Option<Shape>,

    /// Take one column of a CSV, by its header or by its number from 1
    #[arg(long)]
    column: Option<String>,

    #[command(flatten)]
    dialect: Dialect,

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

#[derive(Clone)]
struct Shape(Vec<usize>);

fn shape(text: &str) -> Result<Shape, String> {
    let size = |part: &str| part.trim().parse::<usize>().ok().filter(|&size| size > 0);
    let sizes: Vec<usize> = (text.split([',', 'x']).map(size).collect::<Option<Vec<usize>>>())
        .filter(|sizes| sizes.len() <= 4)
        .ok_or("give one to four sizes of at least 1, such as 50,50,50")?;
    if sizes.iter().copied().fold(1, usize::saturating_mul) > MAX_ENTRIES {
        return Err(format!("that is more than the limit of {MAX_ENTRIES} entries (2^24)"));
    }
    Ok(Shape(sizes))
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    streams::check_input_survives(arguments.export.file(), Some(&arguments.file))?;
    let values: Vec<i128> = arguments.read_values()?;
    let domain: Vec<Range<usize>> =
        arguments.sizes().unwrap_or(&[values.len()]).iter().map(|&size| 0..size).collect();
    let table = Table::from_slice(&arguments.name.to_string(), &domain[..], &values)?;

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
    arguments.export.write(arguments.command(), &values, lookup, report)
}

impl Arguments {
    fn sizes(&self) -> Option<&[usize]> {
        self.shape.as_ref().map(|shape| &shape.0[..])
    }

    fn read_values(&self) -> Result<Vec<i128>, Failure> {
        let options = values::Options {
            column: self.column.as_deref(),
            shape: self.sizes(),
            has_header: self.dialect.has_header(),
            has_comments: self.dialect.has_comments(),
        };
        let (input, notes) =
            (Metered::new(streams::open(Some(&self.file))?, true), Notes::default());
        let values = values::read(input, options, |note| notes.say(|| note));
        notes.finish();
        values.map_err(|message| Failure::Run(format!("{}: {message}", self.file.display())))
    }

    fn options(&self) -> Options {
        let options = self.export.target.into_iter().fold(Options::new(), Options::target);
        let options = self.max_bytes.into_iter().fold(options, Options::max_bytes);
        let options = self.max_cycles.into_iter().fold(options, Options::max_cycles);
        self.max_loads.into_iter().fold(options, Options::max_loads)
    }

    fn command(&self) -> Command {
        let options = [
            ("--name", Some(self.name.to_string())),
            ("--shape", self.sizes().map(values::shape_text)),
            ("--column", self.column.clone()),
            ("--max-loads", self.max_loads.map(|loads| loads.to_string())),
            ("--max-bytes", self.max_bytes.map(|bytes| bytes.to_string())),
            ("--max-cycles", self.max_cycles.map(|cycles| cycles.to_string())),
        ];
        Command::new("pack", self.file.to_string_lossy().into_owned())
            .with(options)
            .with_flags(self.dialect.flags())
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
