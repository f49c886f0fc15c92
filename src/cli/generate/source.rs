//! The arguments that say where `pack`'s values come from.

use std::path::{Path, PathBuf};

use clap::Args;
use dabiao_codegen::MAX_ENTRIES;

use super::export::Command;
use crate::cli::dialect::Dialect;
use crate::cli::failure::{self, Failure, Notes};
use crate::cli::progress::{self, Metered};
use crate::cli::streams;
use crate::formula::{Formula, SyntaxError};
use crate::values::axis::Axis;
use crate::values::computed::Grid;
use crate::values::{Samples, file, list};

#[derive(Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// Integers in row-major order, decimal or 0x hex; - is standard input
    #[arg(required_unless_present = "formula")]
    file: Option<PathBuf>,

    /// Compute the values instead, such as '32767*sin(2*pi*x/1024)'
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, requires = "domain")]
    #[arg(conflicts_with_all = ["file", "shape", "column", "dialect"])]
    formula: Option<String>,

    /// A variable of the formula and its range, such as x=-128..127. Both ends count; give up to four
    #[arg(long, value_name = "NAME=A..B", requires = "formula", conflicts_with = "file")]
    domain: Vec<Axis>,

    /// The size of each of up to four dimensions, such as 50,50,50 [default: one dimension]
    #[arg(long, value_name = "SIZES", value_parser = shape)]
    shape: Option<Shape>,

    /// Take one column of a CSV, by its header or by its number from 1
    #[arg(long)]
    column: Option<String>,

    #[command(flatten)]
    pub dialect: Dialect,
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

impl Arguments {
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub fn read(&self) -> Result<Samples, Failure> {
        match &self.file {
            Some(path) => self.read_file(path),
            None => self.compute(self.formula.as_deref().unwrap_or_default()),
        }
    }

    fn compute(&self, text: &str) -> Result<Samples, Failure> {
        let grid: Grid<'_> = Grid::new(&self.domain).map_err(Failure::Usage)?;
        let mistyped = |SyntaxError { place, reason }| Failure::Mistyped {
            message: format!("--formula, column {}: {reason}", place + 1),
            argument: text.to_owned(),
            place,
        };
        let formula: Formula = Formula::parse(text, &grid.variables()).map_err(mistyped)?;
        progress::during("computing the values", || grid.tabulate(&formula, failure::note))
            .map_err(Failure::Run)
    }

    fn read_file(&self, path: &Path) -> Result<Samples, Failure> {
        let options = file::Options {
            columns: self.column.as_slice(),
            has_header: self.dialect.has_header(),
            has_comments: self.dialect.has_comments(),
        };
        let (input, notes) = (Metered::new(streams::open(Some(path))?, true), Notes::default());
        let samples = list::read(input, options, self.sizes(), |note| notes.say(|| note));
        notes.finish();
        samples.map_err(|message| Failure::Run(format!("{}: {message}", path.display())))
    }

    /// Adds all but the dialect.
    pub fn record(&self, command: Command) -> Command {
        let domain = self.domain.iter().map(|axis| ("--domain", Some(axis.to_string())));
        command.with([("--formula", self.formula.clone())]).with(domain).with([
            ("--shape", self.sizes().map(list::shape_text)),
            ("--column", self.column.clone()),
        ])
    }

    fn sizes(&self) -> Option<&[usize]> {
        self.shape.as_ref().map(|shape| &shape.0[..])
    }
}
