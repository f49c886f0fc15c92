//! The options and the running of every command that answers queries: `game`, `rod`, `snowman`,
//! `strategy`, `lookup` and `solve`.
//!
//! One query may be given as arguments. Otherwise queries stream from files or standard input
//! through the batch engine. The command supplies only what answers them: a problem's `Answerer`,
//! or a table.

use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use clap::Args;

use super::arguments::{AllHints, ParsedOptions};
use super::failure::{Failure, Notes, note};
use super::help::ShortHelp;
use super::inputs::InputFiles;
use super::progress::ProgressReader;
use super::streams::{self, NamedOutput};
use crate::batch::index::text_key::escaped;
use crate::batch::printer::{AnswerPrinter, RowFilter, Style};
use crate::batch::query_format::{AnswerLength, Answerer, Query, QueryFormat};
use crate::batch::source::AnswerSource;
use crate::batch::{self, Engine, Note, Summary};
use crate::files::{self, Compression, Input};
use crate::options::OptionSet;
use crate::text::key::Radix;
use crate::text::{Hints, number};

// The options of a command that answers queries. clap would show a doc comment here as the
// command's description.
#[derive(Args)]
#[command(short_help_lists(&["input", "output", "append", "columns"]))]
pub(super) struct QueryArguments {
    /// One query. Without it, queries are read one per line
    #[arg(
        value_name = "NUMBER",
        allow_negative_numbers = true,
        conflicts_with_all = ["input", "append", "columns", "missing"]
    )]
    pub numbers: Vec<String>,

    #[command(flatten)]
    pub input: InputFiles,

    /// Write to this file instead of standard output. A name that ends in .gz or .zst gets a
    /// compressed file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Copy each row, with its answer as a last column
    #[arg(long)]
    append: bool,

    /// The columns that hold a query, in order, by name or by number from 1
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    columns: Option<Vec<String>>,

    /// The answer for a row with an empty or NA cell [default: an error], and for a key that is not
    /// in a table [default: empty]
    #[arg(long, value_name = "TEXT", allow_negative_numbers = true)]
    missing: Option<String>,

    /// Use a comma as the decimal mark: write 0,500000, and read 8,0 as 8
    #[arg(long)]
    decimal_comma: bool,

    #[command(flatten)]
    hints: ParsedOptions<AllHints>,

    /// Use at most this many threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    /// What `lookup` adds for a join.
    #[arg(skip)]
    pub join: JoinStyle,

    /// The first input, kept open after [`Self::opening`] has peeked at it, since a pipe cannot be
    /// opened twice.
    #[arg(skip)]
    first_input: Cell<Option<Input>>,
}

/// How `lookup` writes the rows of a join.
#[derive(Default)]
pub(super) struct JoinStyle {
    /// Whether a word among keys that are numbers just has no match, instead of being an error.
    pub takes_any_key: bool,
    pub only: Option<RowFilter>,
    pub prefix: String,
}

fn writes_json(answerer: &dyn Answerer) -> bool {
    answerer.format().answer.length == AnswerLength::Long
}

impl QueryArguments {
    /// Answers the queries of a problem.
    pub fn answer_with(&self, answerer: &dyn Answerer) -> Result<(), Failure> {
        if self.decimal_comma && writes_json(answerer) {
            return Err(Failure::Usage("JSON cannot have a --decimal-comma".to_owned()));
        }
        self.answer_from(AnswerSource::Problem(answerer))
    }

    /// Answers the query in the arguments, or else all those of the inputs.
    pub fn answer_from(&self, source: AnswerSource<'_>) -> Result<(), Failure> {
        let is_json: bool =
            matches!(source, AnswerSource::Problem(answerer) if writes_json(answerer));
        let own: &[&str] = if is_json && !self.append { &["json", "jsonl", "ndjson"] } else { &[] };
        streams::check_extension(
            self.output.as_deref().map(Compression::plain_name).as_deref(),
            own,
        )?;
        if self.numbers.is_empty() {
            return self.answer_streams(source);
        }
        if let Some(hint) = self.hints().settings().first() {
            return Err(Failure::Usage(format!(
                "--{} is for a file of queries, and cannot be used with one query",
                hint.flag()
            )));
        }
        let mut printer = AnswerPrinter::new(source, self.style(), None);
        printer.answer_alone(&query_of(source.format(), source.radix(), &self.numbers)?)?;
        NamedOutput::open(self.output.as_deref())?.write(printer.output.as_bytes())
    }

    /// Checks that a table's file is neither the output nor the stream of queries.
    pub fn check_table_path(&self, table: &Path) -> Result<(), Failure> {
        streams::check_inputs_survive(self.output.as_deref(), [table])?;
        let is_standard = |path: &Path| files::named_file(Some(path)).is_none();
        if is_standard(table)
            && self.numbers.is_empty()
            && self.paths().into_iter().any(is_standard)
        {
            let message = "the table is on standard input, so give the queries with --input";
            return Err(Failure::Usage(message.to_owned()));
        }
        Ok(())
    }

    pub fn columns(&self) -> &[String] {
        self.columns.as_deref().unwrap_or_default()
    }

    pub fn hints(&self) -> Hints {
        self.hints.0
    }

    /// Peeks at the first bytes of the queries. Empty if they are arguments, or have yet to be
    /// typed.
    pub fn opening(&self) -> Vec<u8> {
        let path: &Path = self.paths()[0];
        let is_typed: bool = files::named_file(Some(path)).is_none() && io::stdin().is_terminal();
        let mut input: Option<Input> =
            (self.numbers.is_empty() && !is_typed).then(|| Input::open(Some(path)).ok()).flatten();
        let opening: Vec<u8> = input.as_mut().map(Input::opening).unwrap_or_default();
        self.first_input.set(input);
        opening
    }

    /// Writes plain text as the whole output.
    pub fn write(&self, text: impl AsRef<[u8]>) -> Result<(), Failure> {
        streams::check_extension(self.output.as_deref(), &[])?;
        NamedOutput::open(self.output.as_deref())?.write(text.as_ref())
    }

    /// The inputs, in which `-` is standard input.
    fn paths(&self) -> Vec<&Path> {
        let given: Vec<&Path> = self.input.paths().map(PathBuf::as_path).collect();
        if given.is_empty() { vec![Path::new("-")] } else { given }
    }

    /// Runs the batch engine over all the inputs.
    fn answer_streams(&self, source: AnswerSource<'_>) -> Result<(), Failure> {
        let paths: Vec<&Path> = self.paths();
        for &path in &paths {
            Input::check_exists(Some(path)).map_err(|error| Failure::Run(error.to_string()))?;
            streams::check_inputs_survive(self.output.as_deref(), [path])?;
            if files::named_file(Some(path)).is_none() && io::stdin().is_terminal() {
                let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
                let names = source.query_names().join(" ");
                note(format!("waiting for queries, one a line as `{names}`; {end} ends"));
            }
        }
        let mut destination = NamedOutput::open(self.output.as_deref())?;
        let shows_progress = !(destination.output.is_standard && io::stdout().is_terminal());

        let (current, notes, name) = (AtomicUsize::new(0), Notes::default(), destination.name);
        let located = |message: String| match paths[current.load(Ordering::Relaxed)] {
            path if paths.len() > 1 => format!("{}: {message}", path.display()),
            _ => message,
        };
        // With a table there are two files, so a bad line names even the only file of queries.
        let only_file: Option<&Path> = files::named_file(Some(paths[0]))
            .filter(|_| paths.len() == 1 && matches!(source, AnswerSource::Table(_)));
        let failure = |error: &batch::Error| match (error, only_file) {
            (batch::Error::Write(error), _) => name.failure(error),
            (batch::Error::Settings(reason), _) => Failure::Usage(reason.clone()),
            (batch::Error::Input(_), Some(path)) => {
                Failure::Run(format!("{}: {error}", path.display()))
            }
            _ => Failure::Run(located(error.to_string())),
        };
        let on_note = |found: &Note| notes.say(|| located(found.to_string()));
        // Another thread may be waiting for input that never comes, so a failure exits from here.
        let exit = |error: &batch::Error| {
            notes.finish();
            std::process::exit(failure(error).report().into())
        };
        let inputs = paths.iter().enumerate().map(|(at, &path)| {
            current.store(at, Ordering::Relaxed);
            self.first_input
                .take()
                .map_or_else(|| Input::open(Some(path)), Ok)
                .map(|input| ProgressReader::new(input, shows_progress))
        });
        let columns: Option<Vec<&str>> =
            self.columns.as_ref().map(|columns| columns.iter().map(String::as_str).collect());
        let engine = self.engine(source, columns.as_deref()).on_note(&on_note).on_error(&exit);
        let summary: Summary =
            engine.run_all(inputs, &mut destination.output).map_err(|error| failure(&error))?;
        notes.finish();
        destination.write(&[])?;
        if matches!(source, AnswerSource::Table(_)) && summary.unmatched > 0 {
            note(format!("{} of {} rows had no match", summary.unmatched, summary.queries));
        }
        Ok(())
    }

    /// Makes this a join: each row is copied, and has its key in these columns. A row may lack a
    /// key.
    pub fn join_on(&mut self, columns: Vec<String>) {
        (self.append, self.columns) = (true, Some(columns));
        self.missing.get_or_insert_default();
    }

    /// Assumes a header, for a join on keys of text. Among words, only a column's name could show
    /// that a row is one, and columns that are given by number have no name.
    pub fn expect_header(&mut self) {
        if self.columns().iter().all(|column| column.trim().parse::<usize>().is_ok()) {
            self.hints.0.header.get_or_insert(true);
        }
    }

    pub fn threads(&self) -> usize {
        batch::parallel::thread_count(self.threads)
    }

    pub fn appends(&self) -> bool {
        self.append
    }

    fn style(&self) -> Style<'_> {
        Style {
            appends: self.append,
            has_decimal_commas: self.decimal_comma,
            missing: self.missing.as_deref(),
            takes_any_key: self.join.takes_any_key,
            only: self.join.only,
            prefix: &self.join.prefix,
        }
    }

    fn engine<'a>(
        &'a self,
        source: AnswerSource<'a>,
        columns: Option<&'a [&'a str]>,
    ) -> Engine<'a> {
        let mut engine = Engine::with_source(source).hints(self.hints()).style(self.style());
        engine = columns.map_or(engine, |columns| engine.columns(columns));
        self.threads.map_or(engine, |threads| engine.threads(threads))
    }
}

/// Reads one query from arguments, by the same rules as the cells of a row.
pub(super) fn query_of<'a>(
    format: &QueryFormat,
    radix: Radix,
    numbers: &'a [String],
) -> Result<Query<'a>, Failure> {
    // `dabiao game queries.txt` is a likely slip, which gets advice of its own.
    let is_a_file = |word: &&String| {
        let path = Path::new(word);
        !number::is_numeric(word.as_bytes())
            && number::integer(word.as_bytes(), radix.widest()).is_err()
            && (path.is_file()
                || path
                    .extension()
                    .is_some_and(|kind| kind.to_string_lossy().starts_with(char::is_alphabetic)))
    };
    if let (true, [key]) = (format.has_text_key(), numbers) {
        return Ok(Query { text: escaped(key.as_bytes().into()), ..Query::default() });
    }
    if let Some(file) = numbers.iter().find(is_a_file) {
        return Err(Failure::Usage(format!("to read queries from {file}, use --input {file}")));
    }
    if numbers.len() != format.fields.len() {
        let (names, given) = (format.names().join(" "), numbers.len());
        return Err(Failure::Usage(format!("a query is `{names}`, but {given} numbers are given")));
    }
    let mut query = Query::default();
    for (field, number) in numbers.iter().enumerate() {
        format.parse(field, number.trim().as_bytes(), radix, &mut query)?;
    }
    Ok(query)
}

/// The first `N` numbers of one query from arguments.
pub(super) fn numbers_of<const N: usize>(
    format: &QueryFormat,
    numbers: &[String],
) -> Result<[u32; N], Failure> {
    query_of(format, Radix::DECIMAL, numbers)
        .map(|query| std::array::from_fn(|at| query.numbers[at]))
}
