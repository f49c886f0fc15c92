//! The arguments that say where `pack`'s values come from.

mod conflicts;
mod reading;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use dabiao_codegen::builder::Scalar::{Bool, Float, Signed, Unsigned};
use dabiao_codegen::{MAX_ENTRIES, Target};

use super::recorded::Recorded;
use super::word;
use crate::text::{Notation, Vocabulary, number};
use crate::tools::commands::dialect::Dialect;
use crate::tools::compiled::CommandLine;
use crate::tools::sources::exact::Factor;
use crate::tools::sources::literals::Language;
use crate::tools::sources::variable::Variable;
use crate::tools::sources::{self, Entries, FileFormat, ResultType, SourceOptions, list};

const TYPES: [(&str, ResultType); 12] = [
    ("auto", None),
    ("u8", Some(Unsigned(8))),
    ("u16", Some(Unsigned(16))),
    ("u32", Some(Unsigned(32))),
    ("u64", Some(Unsigned(64))),
    ("i8", Some(Signed(8))),
    ("i16", Some(Signed(16))),
    ("i32", Some(Signed(32))),
    ("i64", Some(Signed(64))),
    ("bool", Some(Bool)),
    ("f32", Some(Float(32))),
    ("f64", Some(Float(64))),
];

#[derive(Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// Numbers in row-major order, decimal or 0x hex, source or object code with an array, or else --points; - is standard input
    #[arg(required_unless_present_any = ["formula", "function"])]
    file: Option<PathBuf>,

    /// What kind of file it is
    #[arg(long)]
    format: Option<Format>,

    /// Take this array from a file that has several. NAME:LINE tells two of one name apart
    #[arg(long, value_name = "NAME")]
    array: Option<String>,

    /// Compute the values instead, such as '32767*sin(2*pi*x/1024)'
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    formula: Option<String>,

    /// Compute them with `compute` from this file of C, C++ or Rust, which is compiled and run
    #[arg(long, value_name = "FILE")]
    function: Option<PathBuf>,

    /// Compile the file with this command, such as 'avr-gcc -mmcu=atmega328p -Iinclude', and take the array from the object
    #[arg(long, value_name = "COMMAND")]
    cc: Option<CommandLine>,

    /// Stop a compiler, or one call of `compute`, after so many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,

    /// An argument of the formula or function and its range, such as x=-128..127. Both ends count; give up to four
    #[arg(long, value_name = "NAME=A..B")]
    domain: Vec<Variable>,

    /// The rows are x and y: take every whole x between the ends, on the straight lines through them
    #[arg(long)]
    points: bool,

    /// Look up x by y
    #[arg(long)]
    inverse: bool,

    /// Multiply the values by this. Give one for all columns or one for each, and for --points x's and y's: 10,1000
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
    #[arg(value_parser = index)]
    origin: Vec<i128>,

    /// The result's type, or one for each --column. A value outside it is an error
    #[arg(long = "type", value_name = "TYPES", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(TYPES.map(|(name, _)| name)).map(named_type))]
    types: Vec<ResultType>,

    /// Take a column of a CSV or a member of a struct, by its name or by its number from 1; several make a record. With --points give it twice: x, then y
    #[arg(long)]
    column: Vec<String>,

    /// Each row is a key and its values. A key may be a range such as 10..12 in which both ends count, an IPv4 address or a CIDR block
    #[arg(long)]
    keys: bool,

    /// The column of the keys, by its header or by its number [default: the first]
    #[arg(long, value_name = "COLUMN")]
    key_column: Option<String>,

    /// The column in which each range of keys ends, that key included
    #[arg(long, value_name = "COLUMN")]
    end_column: Option<String>,

    /// The result for any other key or index, written as a cell is. For a record: one, or a list such as 0,idle
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    default: Option<String>,

    /// With --format ucd: the set of code points to tell from the rest, such as Alphabetic or Greek. Several make a union
    #[arg(long, value_name = "NAME")]
    property: Vec<String>,

    /// The cells are labels, and the result an enum. In a record, only the columns that have words
    #[arg(long)]
    labels: bool,

    /// A cell with just this text may return anything, such as x, NaN, -1 or ''
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    dont_care: Option<String>,

    /// The radix of the file's numbers, keys included
    #[arg(long, value_parser = PossibleValuesParser::new(["2", "8", "10", "16"]).try_map(|text| text.parse::<u32>()))]
    radix: Option<u32>,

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

    fn of_file(self) -> FileFormat {
        let otherwise = if self == Self::Ucd { FileFormat::Ucd } else { FileFormat::Rows };
        self.language().map_or(otherwise, FileFormat::Code)
    }
}

fn named_type(name: String) -> ResultType {
    TYPES.into_iter().find(|&(known, _)| known == name).and_then(|(_, ty)| ty)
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
    /// The file that is read or compiled.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref().or(self.function.as_deref())
    }

    /// The option that stands before that file, if any does.
    pub fn file_option(&self) -> Option<&'static str> {
        self.function.as_ref().map(|_| "--function")
    }

    pub fn patience(&self) -> Duration {
        Duration::from_secs(self.timeout.into())
    }

    fn options(&self, keeps_fractions: bool, target: Option<Target>) -> SourceOptions<'_> {
        SourceOptions {
            format: self.format.map(Format::of_file),
            extension: self.file().and_then(Language::of_file),
            array: self.array.as_deref(),
            properties: &self.property,
            is_decimal: self.radix == Some(10),
            target,
            entries: match (self.points, self.keys) {
                (true, _) => Entries::Points { is_inverse: self.inverse },
                (_, true) => Entries::Keys,
                _ => Entries::List,
            },
            shape: self.sizes(),
            key_column: self.key_column.as_deref(),
            end_column: self.end_column.as_deref(),
            columns: &self.column,
            has_header: self.dialect.has_header(),
            has_comments: self.dialect.has_comments(),
            notation: match self.takes_decimals(keeps_fractions) {
                _ if self.decimal_comma => Notation::DecimalComma,
                true => Notation::Decimal,
                false => Notation::Whole,
            },
            vocabulary: Vocabulary {
                radix: self.radix(),
                has_labels: self.labels,
                dont_care: self.dont_care.as_deref(),
                has_non_finite: self.has_floats(),
                ..Vocabulary::default()
            },
            keeps_fractions,
            factors: &self.scale,
            types: &self.types,
            default: self.default.as_deref(),
        }
    }

    /// Decimals are taken only where the user has said what is to become of them.
    fn takes_decimals(&self, keeps_fractions: bool) -> bool {
        self.points || !self.scale.is_empty() || keeps_fractions || self.has_floats()
    }

    fn has_floats(&self) -> bool {
        self.types.iter().copied().any(sources::is_float)
    }

    /// The radix, unless it is the usual one.
    fn radix(&self) -> Option<u32> {
        self.radix.filter(|&radix| radix != 10)
    }

    /// All but the dialect, in the order that fingerprints have them in.
    pub fn recorded(&self) -> Recorded {
        let type_names: Vec<String> =
            self.types.iter().map(|ty| ty.map_or("auto".to_owned(), |ty| ty.to_string())).collect();
        Recorded::default()
            .with_flags([("--keys", self.keys), ("--labels", self.labels)])
            .with([
                ("--key-column", self.key_column.clone()),
                ("--end-column", self.end_column.clone()),
                ("--default", self.default.clone()),
            ])
            .with(self.property.iter().map(|name| ("--property", Some(name.clone()))))
            .with([
                ("--dont-care", self.dont_care.clone()),
                ("--radix", self.radix.map(|radix| radix.to_string())),
                ("--formula", self.formula.clone()),
            ])
            .with(self.domain.iter().map(|variable| ("--domain", Some(variable.to_string()))))
            .with([("--shape", self.sizes().map(list::shape_text))])
            .with(self.column.iter().map(|column| ("--column", Some(column.clone()))))
            .with_flags([("--points", self.points), ("--inverse", self.inverse)])
            .with([("--scale", listed(&self.scale))])
            .with_flags([("--decimal-comma", self.decimal_comma)])
            .with([("--format", self.format.map(word)), ("--array", self.array.clone())])
            .with([("--cc", self.cc.as_ref().map(CommandLine::to_string))])
            .with([("--origin", listed(&self.origin)), ("--type", listed(&type_names))])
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
