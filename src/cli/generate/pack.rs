//! `dabiao-gen pack`: a user's table from a file.

use std::fs;
use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;

use clap::{Args, value_parser};
use dabiao_codegen::{DEFAULT_MAX_LOADS, MAX_ENTRIES, Name, Table};

use super::export::Export;
use super::values;
use crate::cli::{Failure, streams};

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
    let Arguments { file, export, name, shape, column, max_loads, report } = arguments;
    let output = export.file().and_then(|path| fs::canonicalize(path).ok());
    if output.is_some() && output == fs::canonicalize(&file).ok() {
        return Err(Failure::Usage(
            "-o names the input file, whose values would be lost".to_owned(),
        ));
    }
    let sizes: Option<&[usize]> = shape.as_ref().map(|shape| &shape.0[..]);
    let table = {
        let values = values::read(streams::open(Some(&file))?, column.as_deref(), sizes)
            .map_err(|message| Failure::Run(format!("{}: {message}", file.display())))?;
        let domain: Vec<Range<usize>> =
            sizes.unwrap_or(&[values.len()]).iter().map(|&size| 0..size).collect();
        Table::from_slice(&name.to_string(), &domain[..], &values)?
    };
    let trade_offs = table.trade_offs();
    let lookup = trade_offs.pack(max_loads.unwrap_or(DEFAULT_MAX_LOADS))?;
    if report {
        let report = format!("{trade_offs}chosen: {} bytes\n", lookup.bytes());
        match export.file() {
            Some(_) => streams::print(report)?,
            None => drop(io::stderr().write_all(report.as_bytes())),
        }
    }
    let options = [
        ("--name", Some(name.to_string())),
        ("--shape", sizes.map(values::shape_text)),
        ("--column", column),
        ("--max-loads", max_loads.map(|loads| loads.to_string())),
    ];
    export.write(lookup, ["pack", &file.to_string_lossy()], &options)
}
