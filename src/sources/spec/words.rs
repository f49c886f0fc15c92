//! The types of a spec's options, and how each is read from a word and written back.
//!
//! Each implements [`OptionWord`]: by `choices!` if it is one of a fixed list, by `self_spelled!` if it
//! has `FromStr` and `Display` of its own, and otherwise by hand.

use std::num::{NonZeroU8, NonZeroU32};

use dabiao_codegen::builder::Scalar::{self, Bool, Float, Signed, Text, Unsigned};
use dabiao_codegen::{Extra, Goal, MAX_ENTRIES, Name, Outside, Section, Target, Tolerance};

use super::super::compiled::CommandLine;
use super::super::exact::Factor;
use super::super::font::Characters;
use super::super::formula::{DomainVariable, constant};
use super::super::literals;
use crate::batch::index::overlaps::Duplicates;
use crate::batch::printer::RowFilter;
use crate::options::OptionWord;
use crate::text::key::Radix;
use crate::text::number;

/// The value of `--type`. `None` is `auto`: the narrowest integer, or `bool` where the values are
/// words such as `true`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ResultType(pub Option<Scalar>);

/// The kind of a source's file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Rows,
    Code(literals::CodeLanguage),
    /// A file of the Unicode Character Database.
    Ucd,
    Font,
}

/// The type of the keys or of the argument, where that is not a whole number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum KeyType {
    Text,
    F32,
}

/// The language of the generated file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Rust,
    C,
    Python,
    Csv,
}

/// The size of each dimension.
#[derive(Clone)]
pub(crate) struct Shape(pub Vec<usize>);

/// A relative error, as a fraction from 0 to below 1.
#[derive(Clone, Copy)]
pub(crate) struct Share(pub f64);

/// An argument at which a curve has to be exact. `None` is the word `none`, which gives up the
/// points that are exact by default.
#[derive(Clone, Copy)]
pub(crate) struct ExactPoint(pub Option<f64>);

/// The bits of a font's pixel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Depth(pub u32);

pub(crate) type Seconds = NonZeroU32;

/// Implements [`OptionWord`] for each type from a list of `word => value, help`.
macro_rules! choices {
    ($($Type:ty { $($word:literal => $value:expr, $meaning:literal;)+ })+) => {$(
        impl OptionWord for $Type {
            const CHOICES: &'static [(&'static str, &'static str)] = &[$(($word, $meaning)),+];

            fn parse(word: &str) -> Result<Self, String> {
                match word {
                    $($word => Ok($value),)+
                    _ => Err(format!("give one of {}", [$($word),+].join(", "))),
                }
            }

            fn word(&self) -> String {
                let mut all = [$(($word, $value)),+].into_iter();
                all.find(|(_, value)| value == self).map_or("", |(word, _)| word).to_owned()
            }
        }
    )+};
}

choices! {
    Language {
        "rust" => Self::Rust, "";
        "c" => Self::C, "";
        "python" => Self::Python, "";
        "csv" => Self::Csv, "The plain table, for `emit game` only";
    }
    Format {
        "text" => Self::Rows, "Rows of cells, as in a CSV";
        "c" => Self::Code(literals::CodeLanguage::C), "An array in C, C++ or Arduino source";
        "rust" => Self::Code(literals::CodeLanguage::Rust), "An array in Rust source";
        "python" => Self::Code(literals::CodeLanguage::Python), "A list or tuple in Python source";
        "json" => Self::Code(literals::CodeLanguage::Json), "An array in JSON, or with --keys an object";
        "ucd" => Self::Ucd, "A file of the Unicode Character Database";
        "font" => Self::Font, "A font in BDF, TrueType or OpenType";
    }
    KeyType {
        "text" => Self::Text, "Any text, with --keys";
        "f32" => Self::F32, "A float. It needs --formula or --points, and --max-error or --relative-error";
    }
    ResultType {
        "auto" => Self(None), "";
        "u8" => Self(Some(Unsigned(8))), "";
        "u16" => Self(Some(Unsigned(16))), "";
        "u32" => Self(Some(Unsigned(32))), "";
        "u64" => Self(Some(Unsigned(64))), "";
        "i8" => Self(Some(Signed(8))), "";
        "i16" => Self(Some(Signed(16))), "";
        "i32" => Self(Some(Signed(32))), "";
        "i64" => Self(Some(Signed(64))), "";
        "bool" => Self(Some(Bool)), "";
        "f32" => Self(Some(Float(32))), "";
        "f64" => Self(Some(Float(64))), "";
        "text" => Self(Some(Text)), "";
    }
    Radix {
        "2" => Self::Of(2), "";
        "8" => Self::Of(8), "";
        "10" => Self::Of(10), "";
        "16" => Self::Of(16), "";
    }
    Depth {
        "1" => Self(1), "";
        "2" => Self(2), "";
        "4" => Self(4), "";
        "8" => Self(8), "";
    }
    Duplicates {
        "first" => Self::First, "";
        "last" => Self::Last, "";
    }
    RowFilter {
        "matched" => Self::Matched, "The rows whose key is in the table";
        "unmatched" => Self::Unmatched, "The rows whose key is not in the table, unchanged";
    }
    Outside {
        "clamp" => Self::Clamp, "The entry at the nearer end";
        "wrap" => Self::Wrap, "The entry at the index modulo the table's length";
    }
    Goal {
        "speed" => Self::Speed, "";
        "size" => Self::Size, "";
    }
    Extra {
        "count" => Self::Count, "NAME_COUNT, the number of entries";
        "copy" => Self::Copy, "NAME_copy(first, out, count), which copies consecutive values to an array";
        "many" => Self::Many, "NAME_many(keys, out, count), which looks up an array of keys. The layout is then chosen for throughput";
        "text" => Self::Text, "NAME_text(label), which gives a label as it was spelled";
        "entries" => Self::Entries, "NAME_entries(), which goes through the keys with their values. C has NAME_entry(place, ...)";
        "pointer" => Self::Pointer, "NAME_read(p), with the type NAME_pointer, for code that walks the table by a pointer";
    }
}

/// Implements [`OptionWord`] for each type by its own `FromStr` and `Display`.
macro_rules! self_spelled {
    ($($Type:ty),+) => {$(
        impl OptionWord for $Type {
            fn parse(word: &str) -> Result<Self, String> {
                word.parse::<Self>().map_err(|error| error.to_string())
            }

            fn word(&self) -> String {
                self.to_string()
            }
        }
    )+};
}

self_spelled!(
    String,
    u32,
    u64,
    usize,
    Seconds,
    Name,
    Section,
    Target,
    Tolerance,
    Factor,
    DomainVariable,
    Characters
);

/// A generated file records the compiler's command with its paths and definitions redacted.
impl OptionWord for CommandLine {
    fn parse(word: &str) -> Result<Self, String> {
        word.parse().map_err(str::to_owned)
    }

    fn word(&self) -> String {
        self.redacted()
    }
}

impl OptionWord for NonZeroU8 {
    fn parse(word: &str) -> Result<Self, String> {
        word.trim().parse().map_err(|_| "give a whole number from 1 to 255".to_owned())
    }

    fn word(&self) -> String {
        self.to_string()
    }
}

impl OptionWord for i128 {
    fn parse(word: &str) -> Result<Self, String> {
        let whole: Option<Self> = number::integer(word.as_bytes(), 10).ok().flatten();
        whole.ok_or_else(|| "give a whole number of up to 64 bits".to_owned())
    }

    fn word(&self) -> String {
        self.to_string()
    }
}

impl OptionWord for Shape {
    fn parse(word: &str) -> Result<Self, String> {
        let size = |part: &str| part.trim().parse::<usize>().ok().filter(|&size| size > 0);
        let sizes: Vec<usize> = (word.split([',', 'x']).map(size).collect::<Option<Vec<usize>>>())
            .filter(|sizes| sizes.len() <= 4)
            .ok_or("give one to four sizes of at least 1, such as 50,50,50")?;
        if sizes.iter().copied().fold(1, usize::saturating_mul) > MAX_ENTRIES {
            return Err(format!("that is more than the limit of {MAX_ENTRIES} entries (2^24)"));
        }
        Ok(Self(sizes))
    }

    fn word(&self) -> String {
        self.0.iter().map(usize::to_string).collect::<Vec<String>>().join(",")
    }
}

/// Reads `1e-6` or `0.1%`.
impl OptionWord for Share {
    fn parse(word: &str) -> Result<Self, String> {
        let share: Option<f64> = match word.trim().strip_suffix('%') {
            Some(percent) => percent.trim_end().parse().ok().map(|percent: f64| percent / 100.0),
            None => word.trim().parse().ok(),
        };
        // Dividing by 100 leaves noise in the last digit, which the recorded command would show.
        let tidy = |share: f64| format!("{share:.14e}").parse().ok();
        let share: Option<f64> = share.and_then(tidy).filter(|share| (0.0..1.0).contains(share));
        Ok(Self(share.ok_or("give a share from 0 to below 1, such as 1e-6 or 0.1%")?.abs()))
    }

    fn word(&self) -> String {
        format!("{:e}", self.0)
    }
}

impl OptionWord for ExactPoint {
    fn parse(word: &str) -> Result<Self, String> {
        if word.trim().eq_ignore_ascii_case("none") {
            return Ok(Self(None));
        }
        let argument: Option<f64> = constant(word).filter(|argument| argument.is_finite());
        Ok(Self(Some(argument.ok_or("give arguments such as 4,9 or pi/2, or `none`")?)))
    }

    fn word(&self) -> String {
        self.0.map_or("none".to_owned(), |argument| argument.to_string())
    }
}
