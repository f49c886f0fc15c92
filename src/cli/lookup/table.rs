//! `dabiao lookup TABLE`: answers from a user's own table.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::batch::Table;
use crate::batch::printer::Only;
use crate::batch::source::Source;
use crate::cli::Failure;
use crate::cli::arguments::{Declared, Selection};
use crate::cli::queries::{JoinStyle, Queries};
use crate::cli::terminal::Terminal;
use crate::options::{Declaration, Options, Word};
use crate::sources::spec::Stage;
use crate::sources::{self, Spec, join};
use crate::text::Hints;

const JOIN: &str = "The join";

#[derive(Args)]
pub(super) struct Arguments {
    /// A list of values, or with --keys rows of a key and its values; - is standard input
    table: Option<PathBuf>,

    /// Join on this column of both files, or on ip=network if the table calls it otherwise. Several, with commas, make one key
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', conflicts_with_all = ["numbers", "columns"], help_heading = JOIN)]
    on: Vec<String>,

    /// Each key starts a band that runs up to the next. Keys may be decimals
    #[arg(long, help_heading = JOIN)]
    bands: bool,

    /// Write only these rows
    #[arg(long, value_name = "ROWS", value_parser = choice::<Only>(), help_heading = JOIN)]
    only: Option<Only>,

    /// Start each new heading with this
    #[arg(long, value_name = "TEXT", help_heading = JOIN)]
    prefix: Option<String>,

    #[command(flatten, next_help_heading = "The queries")]
    queries: Queries,

    #[command(flatten, next_help_heading = "The table")]
    options: Declared<TableOptions>,

    #[command(flatten, next_help_heading = "How the table is written")]
    hints: Declared<TableHints>,
}

struct TableOptions;
struct TableHints;

impl Selection for TableOptions {
    type All = Spec;

    fn takes(option: &Declaration<Spec>) -> bool {
        option.scope.0 == Stage::Reading
    }

    fn prefix(name: &str) -> &'static str {
        table_prefix(name)
    }
}

impl Selection for TableHints {
    type All = Hints;

    fn prefix(name: &str) -> &'static str {
        table_prefix(name)
    }
}

/// Where the queries have an option of the same name, the table's starts with this.
fn table_prefix(name: &str) -> &'static str {
    let is_shared: bool = name == Spec::DECIMAL_COMMA.name
        || Hints::DECLARATIONS.iter().any(|hint| hint.name == name);
    if is_shared { "table-" } else { "" }
}

fn choice<T: Word + Clone + Send + Sync + 'static>() -> impl TypedValueParser<Value = T> {
    let all = T::CHOICES.iter().map(|&(word, meaning)| PossibleValue::new(word).help(meaning));
    PossibleValuesParser::new(all).try_map(|word| T::parse(&word))
}

pub(super) fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { table, on, bands, only, prefix, mut queries, options, hints } = arguments;
    let usage = |message: &str| Failure::Usage(message.to_owned());
    let path: PathBuf = table
        .or_else(|| queries.input.give_back_last())
        .ok_or_else(|| usage("give the table's file"))?;
    queries.check_apart_from(&path)?;
    let terminal = Terminal::for_one_of_two(&path, table_prefix);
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
    let partner =
        join::Queries { columns: queries.columns(), hints: queries.hints(), opening: &opening };
    let table: Table =
        join::read(&spec, &partner, &terminal).map_err(|error| terminal.failure(error))?;
    drop(terminal);
    if !on.is_empty() && table.text_columns().is_some() {
        queries.expect_header();
    }
    queries.answer_from(Source::Table(&table))
}
