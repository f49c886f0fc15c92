//! `dabiao-gen pack`: a user's table from a file.

use std::ops::Range;
use std::path::PathBuf;

use clap::{Args, value_parser};
use dabiao_codegen::{DEFAULT_MAX_LOADS, MAX_ENTRIES, Name, Table};

use super::export::{Command, Export};
use crate::cli::dialect::Dialect;
use crate::cli::failure::{Failure, Notes};
use crate::cli::progress::Metered;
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

    /// The most table reads that one lookup may make [default: 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_loads: Option<u32>,

    /// List the smallest layout for each number of reads
    #[arg(long)]
    report: bool,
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

pub(super) fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { file, export, name, shape, column, dialect, max_loads, report } = arguments;
    streams::check_input_survives(export.file(), Some(&file))?;
    let sizes: Option<&[usize]> = shape.as_ref().map(|shape| &shape.0[..]);
    let table = {
        let options = values::Options {
            column: column.as_deref(),
            shape: sizes,
            has_header: dialect.has_header(),
            has_comments: dialect.has_comments(),
        };
        let (input, notes) = (Metered::new(streams::open(Some(&file))?, true), Notes::default());
        let values = values::read(input, options, |note| notes.say(|| note));
        notes.finish();
        let values =
            values.map_err(|message| Failure::Run(format!("{}: {message}", file.display())))?;
        let domain: Vec<Range<usize>> =
            sizes.unwrap_or(&[values.len()]).iter().map(|&size| 0..size).collect();
        Table::from_slice(&name.to_string(), &domain[..], &values)?
    };
    let trade_offs = table.trade_offs();
    let lookup = trade_offs.pack(max_loads.unwrap_or(DEFAULT_MAX_LOADS))?;
    let report = report.then(|| format!("{trade_offs}chosen: {} bytes\n", lookup.bytes()));
    let options = [
        ("--name", Some(name.to_string())),
        ("--shape", sizes.map(values::shape_text)),
        ("--column", column),
        ("--max-loads", max_loads.map(|loads| loads.to_string())),
    ];
    let command = Command::new("pack", file.to_string_lossy().into_owned()).with(options);
    export.write(lookup, command.with_flags(dialect.flags()), report)
}
