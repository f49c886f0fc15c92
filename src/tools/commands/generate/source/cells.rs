//! The arguments that say what the cells of `pack`'s file mean, beyond decimal numbers in order.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::text::Vocabulary;
use crate::tools::commands::generate::export::Command;

#[derive(Args)]
#[group(id = "cells", conflicts_with_all = ["formula", "points"])]
pub(super) struct Arguments {
    /// Each row is a key, or a range such as 10..12 in which both ends count, and its values
    #[arg(long, conflicts_with_all = ["shape", "origin"])]
    pub keys: bool,

    /// The column of the keys, by its header or by its number [default: the first]
    #[arg(long, value_name = "COLUMN", requires = "keys")]
    pub key_column: Option<String>,

    /// The result for any other key, written as a cell is. For a record: one, or a list such as 0,idle
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub default: Option<String>,

    /// With --format ucd: the set of code points to tell from the rest, such as Alphabetic or Greek
    #[arg(long, value_name = "NAME")]
    pub property: Option<String>,

    /// The cells are labels, and the result an enum. In a record, only the columns that have words
    #[arg(long)]
    pub labels: bool,

    /// A cell with just this text may return anything, such as x, NaN, -1 or ''
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub dont_care: Option<String>,

    /// The radix of the file's numbers, keys included
    #[arg(long, value_parser = PossibleValuesParser::new(["2", "8", "10", "16"]).try_map(|text| text.parse::<u32>()))]
    pub radix: Option<u32>,
}

impl Arguments {
    pub fn vocabulary(&self) -> Vocabulary<'_> {
        Vocabulary {
            radix: self.radix.filter(|&radix| radix != 10),
            has_labels: self.labels,
            dont_care: self.dont_care.as_deref(),
            ..Vocabulary::default()
        }
    }

    /// Whether one is given that only rows of text can follow.
    pub fn describe_rows(&self) -> bool {
        self.keys || self.labels || self.dont_care.is_some() || self.radix.is_some()
    }

    pub fn record(&self, command: Command) -> Command {
        command.with_flags([("--keys", self.keys), ("--labels", self.labels)]).with([
            ("--key-column", self.key_column.clone()),
            ("--default", self.default.clone()),
            ("--property", self.property.clone()),
            ("--dont-care", self.dont_care.clone()),
            ("--radix", self.radix.map(|radix| radix.to_string())),
        ])
    }
}
