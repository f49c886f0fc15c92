//! The arguments that say where `pack`'s values come from.

mod cells;
mod conflicts;

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use dabiao_codegen::MAX_ENTRIES;

use super::export::Command;
use super::word;
use crate::text::{Note, Vocabulary, number};
use crate::tools::commands::dialect::Dialect;
use crate::tools::commands::failure::{self, Failure, Notes};
use crate::tools::commands::progress::{self, Metered};
use crate::tools::commands::streams;
use crate::tools::sources::axis::Axis;
use crate::tools::sources::computed::Lattice;
use crate::tools::sources::exact::Factor;
use crate::tools::sources::formula::{Formula, SyntaxError};
use crate::tools::sources::literals::Language;
use crate::tools::sources::source_array::{self, Reading};
use crate::tools::sources::{Precision, Samples, ValueType, file, keys, list, points, ucd};

#[derive(Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// Numbers in row-major order, decimal or 0x hex, source code with an array, or else --points; - is standard input
    #[arg(required_unless_present = "formula")]
    file: Option<PathBuf>,

    /// What kind of file it is
    #[arg(long)]
    format: Option<Format>,

    /// Take this array from source code that has several. NAME:LINE tells two of one name apart
    #[arg(long, value_name = "NAME", conflicts_with = "formula")]
    array: Option<String>,

    /// Compute the values instead, such as '32767*sin(2*pi*x/1024)'
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, requires = "domain")]
    #[arg(conflicts_with_all = ["file", "shape", "column", "points", "inverse", "scale", "decimal_comma", "dialect", "format", "origin"])]
    formula: Option<String>,

    /// A variable of the formula and its range, such as x=-128..127. Both ends count; give up to four
    #[arg(long, value_name = "NAME=A..B", requires = "formula", conflicts_with = "file")]
    domain: Vec<Axis>,

    /// The rows are x and y: take every whole x between the ends, on the straight lines through them
    #[arg(long, conflicts_with = "shape")]
    points: bool,

    /// Look up x by y
    #[arg(long, requires = "points")]
    inverse: bool,

    /// Multiply the file's decimals by this. Give one for all columns or one for each, and for --points x's and y's: 10,1000
    #[arg(long, value_name = "FACTORS", value_delimiter = ',', allow_hyphen_values = true)]
    scale: Vec<Factor>,

    /// A comma within a number is its decimal mark
    #[arg(long)]
    decimal_comma: bool,

    /// The size of each of up to four dimensions, such as 50,50,50 [default: one dimension]
    #[arg(long, value_name = "SIZES", value_parser = shape)]
    shape: Option<Shape>,

    /// The first index of each dimension, such as -270 [default: 0]
    #[arg(long, value_name = "INDICES", value_delimiter = ',', allow_hyphen_values = true)]
    #[arg(value_parser = index, conflicts_with = "points")]
    origin: Vec<i128>,

    /// The result's type, or one for each --column. A value outside it is an error
    #[arg(long = "type", value_name = "TYPES", value_delimiter = ',')]
    types: Vec<ValueType>,

    /// Take a column of a CSV, by its header or by its number from 1; several make a record. With --points give it twice: x, then y
    #[arg(long)]
    column: Vec<String>,

    #[command(flatten)]
    cells: cells::Arguments,

    #[command(flatten)]
    pub dialect: Dialect,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// Rows of cells, as in a CSV
    Text,
    /// An array in C, C++ or Arduino source
    C,
    /// An array in Rust source
    Rust,
    /// A list or tuple in Python source
    Python,
    /// An array in JSON
    Json,
    /// A file of the Unicode Character Database
    Ucd,
}

impl Format {
    fn language(self) -> Option<Language> {
        match self {
            Self::C => Some(Language::C),
            Self::Rust => Some(Language::Rust),
            Self::Python => Some(Language::Python),
            Self::Json => Some(Language::Json),
            Self::Text | Self::Ucd => None,
        }
    }
}

fn index(text: &str) -> Result<i128, &'static str> {
    number::integer(text.as_bytes()).ok().flatten().ok_or("give a whole number of up to 64 bits")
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

    pub fn read(&self, keeps_fractions: bool) -> Result<Samples, Failure> {
        self.check_options().map_err(|reason| Failure::Usage(reason.to_owned()))?;
        let value_type: ValueType = self.types.first().copied().unwrap_or_default();
        let precision = Precision { keeps_fractions, value_type };
        let samples: Samples = match &self.file {
            Some(path) => self.read_file(path, precision)?,
            None => self.compute(self.formula.as_deref().unwrap_or_default(), precision)?,
        };
        samples.starting_at(&self.origin).map_err(Failure::Usage)
    }

    fn compute(&self, text: &str, precision: Precision) -> Result<Samples, Failure> {
        let lattice: Lattice<'_> = Lattice::new(&self.domain).map_err(Failure::Usage)?;
        let mistyped = |SyntaxError { place, reason }| Failure::Mistyped {
            message: format!("--formula, column {}: {reason}", place + 1),
            argument: text.to_owned(),
            place,
        };
        let formula: Formula = Formula::parse(text, &lattice.variables()).map_err(mistyped)?;
        progress::during("computing the values", || {
            lattice.tabulate(&formula, precision, failure::note)
        })
        .map_err(Failure::Run)
    }

    fn read_file(&self, path: &Path, precision: Precision) -> Result<Samples, Failure> {
        self.check_columns()?;
        let format: Option<Language> = self.format.and_then(Format::language);
        let has_rows: bool = self.describes_rows();
        if has_rows && (format.is_some() || self.array.is_some()) {
            let message = "an array in source code takes no option for rows, such as --column";
            return Err(Failure::Usage(message.to_owned()));
        }
        let input = Metered::new(streams::open(Some(path))?, true);
        if has_rows {
            return self.read_rows(path, input, precision);
        }
        let options = source_array::Options {
            format,
            extension: Language::of_file(path),
            name: self.array.as_deref(),
            shape: self.sizes(),
            factor: self.scale.first(),
            precision,
        };
        match source_array::read(input, &options, failure::note) {
            Ok(Reading::Array(samples)) => Ok(samples),
            Ok(Reading::Rows(input)) => self.read_rows(path, input, precision),
            Err(message) => Err(Failure::Run(format!("{}: {message}", path.display()))),
        }
    }

    /// Whether an option says that the file is no source code.
    fn describes_rows(&self) -> bool {
        self.format.is_some_and(|format| format.language().is_none())
            || self.cells.describe_rows()
            || self.points
            || self.decimal_comma
            || !self.column.is_empty()
            || self.dialect.flags().iter().any(|&(_, is_given)| is_given)
    }

    fn read_rows(
        &self,
        path: &Path,
        input: impl Read,
        precision: Precision,
    ) -> Result<Samples, Failure> {
        let options = file::Options {
            columns: &self.column,
            has_header: self.dialect.has_header(),
            has_comments: self.dialect.has_comments(),
            notation: self.notation(precision)?,
            vocabulary: Vocabulary { has_non_finite: self.has_floats(), ..self.cells.vocabulary() },
            precision,
            factors: &self.scale,
            types: &self.types,
        };
        let factors: [Factor; 2] = [0, 1].map(|at| self.scale.get(at).cloned().unwrap_or_default());
        let notes: Notes = Notes::default();
        let on_note = |note: &Note| notes.say(|| note);
        let samples: Result<Samples, String> = if self.format == Some(Format::Ucd) {
            ucd::read(input, self.ucd_options(precision.value_type)?)
        } else if self.points {
            points::read(input, options, &factors, self.inverse, on_note)
        } else if self.cells.keys {
            let (key_column, default) = (&self.cells.key_column, &self.cells.default);
            keys::read(input, options, key_column.as_deref(), default.as_deref(), on_note)
        } else {
            list::read(input, options, self.sizes(), on_note)
        };
        notes.finish();
        samples.map_err(|message| Failure::Run(format!("{}: {message}", path.display())))
    }

    fn ucd_options(&self, value_type: ValueType) -> Result<ucd::Options<'_>, Failure> {
        let column: Option<usize> = match &self.column[..] {
            [] => None,
            [one] if one.parse::<usize>().is_ok() => one.parse().ok(),
            _ => return Err(Failure::Usage("--format ucd takes one --column, by number".into())),
        };
        let (property, default) = (self.cells.property.as_deref(), self.cells.default.as_deref());
        Ok(ucd::Options { property, column, default, has_labels: self.cells.labels, value_type })
    }

    /// Adds all but the dialect.
    pub fn record(&self, command: Command) -> Command {
        let domain = self.domain.iter().map(|axis| ("--domain", Some(axis.to_string())));
        let columns = self.column.iter().map(|column| ("--column", Some(column.clone())));
        self.cells
            .record(command)
            .with([("--formula", self.formula.clone())])
            .with(domain)
            .with([("--shape", self.sizes().map(list::shape_text))])
            .with(columns)
            .with_flags([("--points", self.points), ("--inverse", self.inverse)])
            .with([("--scale", listed(&self.scale))])
            .with_flags([("--decimal-comma", self.decimal_comma)])
            .with([("--format", self.format.map(word)), ("--array", self.array.clone())])
            .with([("--origin", listed(&self.origin)), ("--type", listed(&self.types))])
    }

    fn sizes(&self) -> Option<&[usize]> {
        self.shape.as_ref().map(|shape| &shape.0[..])
    }
}

/// `None` for an option that was not given.
fn listed(values: &[impl ToString]) -> Option<String> {
    let words: Vec<String> = values.iter().map(ToString::to_string).collect();
    (!words.is_empty()).then(|| words.join(","))
}
