//! The arguments that say where `pack`'s values come from.

use std::path::{Path, PathBuf};

use clap::Args;
use dabiao_codegen::MAX_ENTRIES;

use super::export::Command;
use crate::cli::dialect::Dialect;
use crate::cli::failure::{Failure, Notes};
use crate::cli::progress::Metered;
use crate::cli::streams;
use crate::values::{Given, file, list};

#[derive(Args)]
pub(super) struct Source {
    /// Integers in row-major order, decimal or 0x hex; - is standard input
    file: PathBuf,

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

impl Source {
    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn read(&self) -> Result<Given, Failure> {
        let options = file::Options {
            columns: self.column.as_slice(),
            has_header: self.dialect.has_header(),
            has_comments: self.dialect.has_comments(),
        };
        let (input, notes) =
            (Metered::new(streams::open(Some(&self.file))?, true), Notes::default());
        let given = list::read(input, options, self.sizes(), |note| notes.say(|| note));
        notes.finish();
        given.map_err(|message| Failure::Run(format!("{}: {message}", self.file.display())))
    }

    /// Adds all but the dialect.
    pub fn record(&self, command: Command) -> Command {
        command.with([
            ("--shape", self.sizes().map(list::shape_text)),
            ("--column", self.column.clone()),
        ])
    }

    fn sizes(&self) -> Option<&[usize]> {
        self.shape.as_ref().map(|shape| &shape.0[..])
    }
}
