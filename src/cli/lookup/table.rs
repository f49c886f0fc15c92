//! `dabiao lookup TABLE`: answers from a user's own table.

use std::path::PathBuf;

use clap::Args;

use crate::batch::Table;
use crate::batch::source::Source;
use crate::cli::Failure;
use crate::cli::arguments::{Declared, Selection};
use crate::cli::queries::Queries;
use crate::cli::terminal::Terminal;
use crate::options::{Declaration, Options};
use crate::sources::spec::Stage;
use crate::sources::{self, Spec, join};
use crate::text::Hints;

#[derive(Args)]
pub(super) struct Arguments {
    /// A list of values, or with --keys rows of a key and its values; - is standard input
    table: PathBuf,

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

pub(super) fn run(
    Arguments { table: path, queries, options, hints }: Arguments,
) -> Result<(), Failure> {
    queries.check_apart_from(&path)?;
    let table: Table = {
        let terminal = Terminal::for_one_of_two(&path, table_prefix);
        let spec = Spec { source: sources::Source::File(path), hints: hints.0, ..options.0 };
        let opening = || queries.opening();
        let partner =
            join::Queries { columns: queries.columns(), hints: queries.hints(), opening: &opening };
        join::read(&spec, &partner, &terminal).map_err(|error| terminal.failure(error))?
    };
    queries.answer_from(Source::Table(&table))
}
