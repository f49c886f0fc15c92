//! Queries from the command line or from a stream, for whoever answers them.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::failure::{Failure, note};
use super::streams;
use crate::batch::form::{Answerer, Form, Query};
use crate::batch::output::Output;
use crate::batch::{self, Engine};
use crate::text::in_plain_forms;

#[derive(Args)]
pub(super) struct Queries {
    /// One query. With none, queries are read one a line
    #[arg(value_name = "NUMBER", allow_negative_numbers = true, conflicts_with = "input")]
    pub numbers: Vec<String>,

    /// Read queries from a file instead of standard input
    #[arg(short, long, value_name = "FILE")]
    input: Option<PathBuf>,

    /// Use at most this many threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Queries {
    pub fn answer_with(&self, answerer: &dyn Answerer) -> Result<(), Failure> {
        if self.numbers.is_empty() {
            return self.answer_stream(answerer);
        }
        let mut output = Output::default();
        with_query(answerer.form(), &self.numbers, |query| {
            Ok(answerer.answer(query, &mut output)?)
        })?;
        streams::print(output.as_bytes())
    }

    fn answer_stream(&self, answerer: &dyn Answerer) -> Result<(), Failure> {
        if streams::named_file(self.input.as_deref()).is_none() && io::stdin().is_terminal() {
            let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            let names = answerer.form().names().join(" ");
            note(format!("waiting for queries, one a line as `{names}`; {end} ends"));
        }
        // Another thread may be waiting for input that never comes, so a failure exits from here.
        let exit = |error: &batch::Error| std::process::exit(Failure::from(error).report().into());
        let engine =
            Engine::answering_with(answerer).on_title(&|title| note(title)).on_error(&exit);
        let engine = self.threads.map_or(engine, |threads| engine.threads(threads));
        let result = engine.run(streams::open(self.input.as_deref())?, streams::stdout());
        result.map(drop).map_err(|error| Failure::from(&error))
    }
}

/// Reads one query from arguments, by the same rules as the fields of a line.
pub(super) fn with_query<T>(
    form: &Form,
    numbers: &[String],
    then: impl FnOnce(&Query<'_>) -> Result<T, Failure>,
) -> Result<T, Failure> {
    if numbers.len() != form.fields.len() {
        let (names, given) = (form.names().join(" "), numbers.len());
        return Err(Failure::Usage(format!("a query is `{names}`, but {given} numbers are given")));
    }
    let mut plain: Vec<Vec<u8>> = vec![Vec::new(); numbers.len()];
    let cells: Vec<&[u8]> = std::iter::zip(numbers, &mut plain)
        .map(|(number, plain)| in_plain_forms(number.as_bytes(), plain).trim_ascii())
        .collect();
    let mut query = Query::default();
    form.parse(0, &cells, &mut query)?;
    then(&query)
}

/// The first `N` numbers of one query from arguments.
pub(super) fn numbers_of<const N: usize>(
    form: &Form,
    numbers: &[String],
) -> Result<[u32; N], Failure> {
    with_query(form, numbers, |query| Ok(std::array::from_fn(|at| query.numbers[at])))
}
