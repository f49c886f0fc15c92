//! `dabiao lookup TABLE`: answers keys from a user's own table, or joins it on to a file of
//! queries.
//!
//! The command reads two files, and each has options for how it is written. The queries' keep their
//! usual names, and the table's get the prefix `table-`. `sources::join` reads and indexes the
//! table, and the batch engine does the rest.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::batch::Table;
use crate::batch::printer::RowFilter;
use crate::batch::source::AnswerSource;
use crate::cli::Failure;
use crate::cli::arguments::{OptionSelection, ParsedOptions};
use crate::cli::help::ShortHelp;
use crate::cli::queries::{JoinStyle, QueryArguments};
use crate::cli::terminal::Terminal;
use crate::options::{OptionDeclaration, OptionSet, OptionWord};
use crate::sources::spec::PackStage;
use crate::sources::{self, Spec, join};
use crate::text::Hints;

/// A heading of the help.
const JOIN: &str = "The join";

const SHORT_HELP: &str = "\
TABLE is a list of values, or with --keys has rows of a key and its values.
Without a KEY, queries are read one per line.

Common options:
      --keys                 Each row of TABLE is a key, followed by its values
  -i, --input <FILE>...      Read queries from files instead of standard input
  -o, --output <FILE>        Write to this file instead of standard output
      --on <COLUMNS>         Join TABLE on to the queries by this column
      --column <COLUMN>      Take only this column of TABLE; may be repeated
      --end-column <COLUMN>  The column with the last key of each range
      --missing <TEXT>       The answer for a key that is not in TABLE

Examples:
  dabiao lookup services.csv --keys 443
  dabiao lookup zones.csv -i visits.csv --on ip=first --end-column last

See all options with '--help'.";

#[derive(Args)]
#[command(
    short_help_is(SHORT_HELP),
    mut_arg("numbers", |key| {
        key.value_name("KEY").help("One key, or an index for each dimension. Without it, queries are read one per line")
    })
)]
pub(super) struct LookupArguments {
    /// The table: a list of values, or with --keys, rows of a key and its values. `-` is standard
    /// input
    table: Option<PathBuf>,

    /// Join on this column, which both files have. If its names differ, give the queries' name and
    /// then the table's, as in ip=network. Several columns, with commas between them, make one key
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', conflicts_with = "columns", help_heading = JOIN)]
    on: Vec<String>,

    /// Treat each key as the start of a band that runs up to the next key, as in a scale of prices.
    /// Keys may then be decimals
    #[arg(long, help_heading = JOIN)]
    bands: bool,

    /// Write only these rows
    #[arg(long, value_name = "ROWS", value_parser = choice::<RowFilter>(), help_heading = JOIN)]
    only: Option<RowFilter>,

    /// Put this text before the name of each column that is added
    #[arg(long, value_name = "TEXT", help_heading = JOIN)]
    prefix: Option<String>,

    #[command(flatten, next_help_heading = "The queries")]
    queries: QueryArguments,

    #[command(flatten, next_help_heading = "The table")]
    options: ParsedOptions<TableOptions>,

    #[command(flatten, next_help_heading = "How the table is written")]
    hints: ParsedOptions<TableHints>,
}

/// The options of `pack` that say how to read a table.
struct TableOptions;
/// The options that say how the table's file is written.
struct TableHints;

impl OptionSelection for TableOptions {
    type All = Spec;

    fn takes(option: &OptionDeclaration<Spec>) -> bool {
        option.scope.0 == PackStage::Reading
    }

    fn prefix(name: &str) -> &'static str {
        table_prefix(name)
    }
}

impl OptionSelection for TableHints {
    type All = Hints;

    fn prefix(name: &str) -> &'static str {
        table_prefix(name)
    }
}

/// `table-` for an option of the table whose name the queries have too, and otherwise nothing.
fn table_prefix(name: &str) -> &'static str {
    let is_shared: bool = name == Spec::DECIMAL_COMMA.name
        || Hints::DECLARATIONS.iter().any(|hint| hint.name == name);
    if is_shared { "table-" } else { "" }
}

/// clap's parser for a value that is one of a fixed list.
fn choice<T: OptionWord + Clone + Send + Sync + 'static>() -> impl TypedValueParser<Value = T> {
    let all = T::CHOICES.iter().map(|&(word, meaning)| PossibleValue::new(word).help(meaning));
    PossibleValuesParser::new(all).try_map(|word| T::parse(&word))
}

pub(super) fn run(arguments: LookupArguments) -> Result<(), Failure> {
    let LookupArguments { table, on, bands, only, prefix, mut queries, options, hints } = arguments;
    let usage = |message: &str| Failure::Usage(message.to_owned());
    if !on.is_empty() && !queries.numbers.is_empty() {
        return Err(usage(
            "--on joins whole rows, and takes no KEY; give the file of rows with -i",
        ));
    }
    let path: PathBuf = table
        .or_else(|| queries.input.take_trailing_positional())
        .ok_or_else(|| usage("give the table's file"))?;
    queries.check_table_path(&path)?;
    let terminal = Terminal::for_table(&path, table_prefix);
    let mut spec = Spec { source: sources::Source::File(path), hints: hints.0, ..options.0 };
    let columns: Vec<String> =
        join::set_up(&mut spec, &on, bands).map_err(|error| terminal.failure(error))?;
    spec.join.threads = queries.threads();
    if !columns.is_empty() {
        queries.join_on(columns);
    }
    if (only.is_some() || prefix.is_some()) && !queries.appends() {
        return Err(usage("--only and --prefix need --on or --append"));
    }
    queries.join = JoinStyle {
        takes_any_key: !on.is_empty() && !bands,
        only,
        prefix: prefix.unwrap_or_default(),
    };

    let opening = || queries.opening();
    let partner = join::QueryPreview {
        columns: queries.columns(),
        hints: queries.hints(),
        opening: &opening,
    };
    let table: Table =
        join::read(&spec, &partner, &terminal).map_err(|error| terminal.failure(error))?;
    // This ends the table's notes, before those on the queries begin.
    drop(terminal);
    if !on.is_empty() && table.text_columns().is_some() {
        queries.expect_header();
    }
    queries.answer_from(AnswerSource::Table(&table))
}
