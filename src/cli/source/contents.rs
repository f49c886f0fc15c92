//! The arguments that say what a table's file holds, which `pack` and `lookup` both take.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use dabiao_codegen::MAX_ENTRIES;
use dabiao_codegen::builder::Scalar::{Bool, Float, Signed, Text, Unsigned};

use crate::sources::exact::Factor;
use crate::sources::literals::Language;
use crate::sources::{FileFormat, ResultType};
use crate::text::number;

const TYPES: [(&str, ResultType); 13] = [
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
    ("text", Some(Text)),
];

#[derive(Args, Clone)]
#[group(skip)]
pub(crate) struct Contents {
    /// What kind of file it is
    #[arg(long)]
    pub(super) format: Option<Format>,

    /// Take this array from a file that has several. NAME:LINE tells two of one name apart
    #[arg(long, value_name = "NAME")]
    pub(super) array: Option<String>,

    /// The rows are x and y: take every whole x between the ends, on the straight lines through them
    #[arg(long)]
    pub(super) points: bool,

    /// Look up x by y
    #[arg(long)]
    pub(super) inverse: bool,

    /// Multiply the values by this. Give one for all columns or one for each, and for --points x's and y's: 10,1000
    #[arg(long, value_name = "FACTORS", value_delimiter = ',', allow_hyphen_values = true)]
    pub(super) scale: Vec<Factor>,

    /// The size of each of up to four dimensions, such as 50,50,50 [default: one dimension]
    #[arg(long, value_name = "SIZES", value_parser = shape)]
    pub(super) shape: Option<Shape>,

    /// The first index of each dimension, such as -270 [default: 0]
    #[arg(long, value_name = "INDICES", value_delimiter = ',', allow_hyphen_values = true)]
    #[arg(value_parser = index)]
    pub(super) origin: Vec<i128>,

    /// The result's type, or one for each --column. A value outside it is an error
    #[arg(long = "type", value_name = "TYPES", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(TYPES.map(|(name, _)| name)).map(named_type))]
    pub(super) types: Vec<ResultType>,

    /// Take a column of a CSV or a member of a struct, by its name or by its number from 1; several make a record. With --points give it twice: x, then y
    #[arg(long)]
    pub(super) column: Vec<String>,

    /// Each row is a key and its values. A key may be a range such as 10..12 in which both ends count, an IPv4 address or a CIDR block
    #[arg(long)]
    pub(super) keys: bool,

    /// What the keys or the argument are, if not whole numbers
    #[arg(long, value_name = "TYPE")]
    pub(super) key_type: Option<KeyType>,

    /// Take keys of text for the same if they differ only in the case of ASCII letters
    #[arg(long)]
    pub(super) ignore_case: bool,

    /// The column of the keys, by its header or by its number [default: the first]
    #[arg(long, value_name = "COLUMN")]
    pub(super) key_column: Option<String>,

    /// The column in which each range of keys ends, that key included
    #[arg(long, value_name = "COLUMN")]
    pub(super) end_column: Option<String>,

    /// The result for any other key or index, written as a cell is. For a record: one, or a list such as 0,idle
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub(super) default: Option<String>,

    /// With --format ucd: the set of code points to tell from the rest, such as Alphabetic or Greek. Several make a union
    #[arg(long, value_name = "NAME")]
    pub(super) property: Vec<String>,

    /// The cells are labels, and the result an enum. In a record, only the columns that have words
    #[arg(long)]
    pub(super) labels: bool,

    /// A cell with just this text may return anything, such as x, NaN, -1 or ''
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(super) dont_care: Option<String>,

    /// The radix of the file's numbers, keys included
    #[arg(long, value_parser = PossibleValuesParser::new(["2", "8", "10", "16"]).try_map(|text| text.parse::<u32>()))]
    pub(super) radix: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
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

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum KeyType {
    /// Any text, with --keys
    Text,
    /// A float, with --formula or --points and an error to allow
    F32,
}

impl Format {
    pub fn language(self) -> Option<Language> {
        match self {
            Self::C => Some(Language::C),
            Self::Rust => Some(Language::Rust),
            Self::Python => Some(Language::Python),
            Self::Json => Some(Language::Json),
            Self::Text | Self::Ucd => None,
        }
    }

    pub fn of_file(self) -> FileFormat {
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
pub(super) struct Shape(pub Vec<usize>);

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
