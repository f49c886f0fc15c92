//! `dabiao lookup TABLE`: answers from a user's own table.

use std::path::PathBuf;

use clap::Args;

use crate::batch::Table;
use crate::batch::source::Source;
use crate::cli::Failure;
use crate::cli::dialect::Dialect;
use crate::cli::queries::Queries;
use crate::cli::source::{self, Contents, OutsideRule};

/// `pack`'s options that are taken here by the queries. The table's have `table-` before them.
const SHARED_NAMES: [&str; 5] = ["header", "no-header", "comments", "no-comments", "decimal-comma"];

#[derive(Args)]
pub(super) struct Arguments {
    /// A list of values, or with --keys rows of a key and its values; - is standard input
    table: PathBuf,

    #[command(flatten, next_help_heading = "The queries")]
    queries: Queries,

    #[command(flatten, next_help_heading = "The table")]
    contents: Contents,

    /// What an index outside a list gives
    #[arg(long, value_name = "RULE")]
    outside: Option<OutsideRule>,

    /// The table's first row is a header, whatever it looks like
    #[arg(long, conflicts_with = "table_no_header")]
    table_header: bool,

    /// The table's first row is data
    #[arg(long)]
    table_no_header: bool,

    /// A line of the table that starts with `# ` is a comment, even if it looks like a row
    #[arg(long, conflicts_with = "table_no_comments")]
    table_comments: bool,

    /// The table has no comments: `#` is text
    #[arg(long)]
    table_no_comments: bool,

    /// A comma within a number of the table is its decimal mark
    #[arg(long)]
    table_decimal_comma: bool,
}

pub(super) fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { table, queries, contents, outside, table_decimal_comma, .. } = arguments;
    queries.check_apart_from(&table)?;
    let dialect = Dialect::new(
        arguments.table_header,
        arguments.table_no_header,
        arguments.table_comments,
        arguments.table_no_comments,
    );
    let file = source::Arguments::of_file(&table, contents, dialect, table_decimal_comma);
    let table: Table = file.read_as_text(outside, with_own_names)?;
    queries.answer_from(Source::Table(&table))
}

/// A message about the table, with the names that its options have here.
fn with_own_names(message: String) -> String {
    let rename = |text: String, name: &&str| {
        text.replace(&format!(" --{name}"), &format!(" --table-{name}"))
    };
    SHARED_NAMES.iter().fold(format!(" {message}"), rename).split_off(1)
}
