//! The arguments that say where a table's values come from.

mod conflicts;
mod contents;
mod reading;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use dabiao_codegen::Target;
use dabiao_codegen::builder::Scalar;

use super::dialect::Dialect;
use super::recorded::{Recorded, word};
use crate::sources::compiled::CommandLine;
use crate::sources::literals::Language;
use crate::sources::variable::Variable;
use crate::sources::{self, Entries, SourceOptions, list};
use crate::text::{Notation, Vocabulary};
pub(super) use contents::Contents;
use contents::{Format, KeyType};

#[derive(Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// Numbers in row-major order, decimal or 0x hex, source or object code with an array, or else --points; - is standard input
    #[arg(required_unless_present_any = ["formula", "function"])]
    file: Option<PathBuf>,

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

    #[command(flatten)]
    contents: Contents,

    /// A comma within a number is its decimal mark
    #[arg(long)]
    decimal_comma: bool,

    #[command(flatten)]
    pub dialect: Dialect,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum OutsideRule {
    /// The entry at the nearer end
    Clamp,
    /// The entry a whole number of the table's lengths away
    Wrap,
}

impl Arguments {
    /// The arguments for a file that no compiler reads.
    pub fn of_file(path: &Path, contents: Contents, dialect: Dialect, decimal_comma: bool) -> Self {
        let (formula, function, cc, timeout, domain) = Default::default();
        let file: Option<PathBuf> = Some(path.to_owned());
        Self { file, formula, function, cc, timeout, domain, contents, decimal_comma, dialect }
    }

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
            format: self.contents.format.map(Format::of_file),
            extension: self.file().and_then(Language::of_file),
            array: self.contents.array.as_deref(),
            properties: &self.contents.property,
            is_decimal: self.contents.radix == Some(10),
            target,
            entries: match (self.contents.points, self.contents.keys) {
                (true, _) => Entries::Points { is_inverse: self.contents.inverse },
                (_, true) => Entries::Keys,
                _ => Entries::List,
            },
            shape: self.sizes(),
            key_column: self.contents.key_column.as_deref(),
            ignores_case: self.contents.ignore_case,
            end_column: self.contents.end_column.as_deref(),
            columns: &self.contents.column,
            has_header: self.dialect.has_header(),
            has_comments: self.dialect.has_comments(),
            notation: match self.takes_decimals(keeps_fractions) {
                _ if self.decimal_comma => Notation::DecimalComma,
                true => Notation::Decimal,
                false => Notation::Whole,
            },
            vocabulary: Vocabulary {
                radix: self.radix(),
                has_labels: self.contents.labels || self.has_text_keys() || self.has_texts(),
                has_text_keys: self.has_text_keys(),
                has_texts: self.has_texts(),
                has_line_breaks: self.has_text_keys() || self.has_texts(),
                dont_care: self.contents.dont_care.as_deref(),
                has_non_finite: self.has_floats(),
                ..Vocabulary::default()
            },
            has_labels: self.contents.labels,
            keeps_fractions,
            takes_float: self.takes_float(),
            may_follow: false,
            factors: &self.contents.scale,
            types: &self.contents.types,
            default: self.contents.default.as_deref(),
        }
    }

    /// Decimals are taken only where the user has said what is to become of them.
    fn takes_decimals(&self, keeps_fractions: bool) -> bool {
        self.contents.points
            || !self.contents.scale.is_empty()
            || keeps_fractions
            || self.has_floats()
    }

    fn has_text_keys(&self) -> bool {
        self.contents.key_type == Some(KeyType::Text)
    }

    fn takes_float(&self) -> bool {
        self.contents.key_type == Some(KeyType::F32)
    }

    fn has_texts(&self) -> bool {
        self.contents.types.contains(&Some(Scalar::Text))
    }

    fn has_floats(&self) -> bool {
        self.contents.types.iter().copied().any(sources::is_float)
    }

    /// The radix, unless it is the usual one.
    fn radix(&self) -> Option<u32> {
        self.contents.radix.filter(|&radix| radix != 10)
    }

    /// All the options but the dialect, in the order that fingerprints have them in.
    pub fn recorded(&self) -> Recorded {
        let type_names: Vec<String> = self
            .contents
            .types
            .iter()
            .map(|ty| ty.map_or("auto".to_owned(), |ty| ty.to_string()))
            .collect();
        Recorded::default()
            .with_flags([("--keys", self.contents.keys), ("--labels", self.contents.labels)])
            .with([
                ("--key-column", self.contents.key_column.clone()),
                ("--end-column", self.contents.end_column.clone()),
                ("--default", self.contents.default.clone()),
            ])
            .with(self.contents.property.iter().map(|name| ("--property", Some(name.clone()))))
            .with([
                ("--dont-care", self.contents.dont_care.clone()),
                ("--radix", self.contents.radix.map(|radix| radix.to_string())),
                ("--formula", self.formula.clone()),
            ])
            .with(self.domain.iter().map(|variable| ("--domain", Some(variable.to_string()))))
            .with([("--shape", self.sizes().map(list::shape_text))])
            .with(self.contents.column.iter().map(|column| ("--column", Some(column.clone()))))
            .with_flags([("--points", self.contents.points), ("--inverse", self.contents.inverse)])
            .with([("--scale", listed(&self.contents.scale))])
            .with_flags([("--decimal-comma", self.decimal_comma)])
            .with([
                ("--format", self.contents.format.map(word)),
                ("--array", self.contents.array.clone()),
            ])
            .with([("--cc", self.cc.as_ref().map(CommandLine::redacted))])
            .with([("--origin", listed(&self.contents.origin)), ("--type", listed(&type_names))])
            .with([("--key-type", self.contents.key_type.map(word))])
            .with_flags([("--ignore-case", self.contents.ignore_case)])
    }

    fn sizes(&self) -> Option<&[usize]> {
        self.contents.shape.as_ref().map(|shape| &shape.0[..])
    }
}

/// `None` for an option that was not given.
fn listed(values: &[impl ToString]) -> Option<String> {
    let words: Vec<String> = values.iter().map(ToString::to_string).collect();
    (!words.is_empty()).then(|| words.join(","))
}
