//! Names that do not clash, from the words that layouts have chosen.

use super::Data;
use crate::program::{Entry, Function};

/// A word that has been used before gets a number: `start`, `start2`.
pub(super) fn numbered<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let words: Vec<&str> = words.collect();
    let name = |(at, word): (usize, &&str)| match words[..at]
        .iter()
        .filter(|earlier| *earlier == word)
        .count()
    {
        0 => (*word).to_owned(),
        earlier => format!("{word}{}", earlier + 1),
    };
    words.iter().enumerate().map(name).collect()
}

/// What an entry's function for this output finds.
pub(super) fn found_by(entry: &Entry, output: usize) -> String {
    match entry.suffix {
        _ if entry.outputs.len() > 1 => format!("field{}", output + 1),
        "get" => "value".to_owned(),
        suffix => suffix.to_owned(),
    }
}

/// The variable that holds a row, and what its function finds.
pub(super) fn row_name(entry: &Entry) -> &'static str {
    if entry.outputs[0].is_the_row() && entry.outputs.len() == 1 { "entry" } else { "row" }
}

/// Each function of an entry that is printed, with what it finds.
pub(super) fn private_functions(entry: &Entry) -> impl Iterator<Item = (String, &Function)> {
    let row = entry.row.iter().map(|row| (row_name(entry).to_owned(), &row.function));
    let outputs = entry.outputs.iter().enumerate().filter(|(_, output)| !output.is_the_row());
    row.chain(outputs.map(|(number, output)| (found_by(entry, number), &output.function)))
}

/// The names that one function's statements can use.
pub(super) struct Scope<'a> {
    pub function: &'a Function,
    /// One that folding has dropped takes no number from the others.
    pub variables: Vec<String>,
    data: &'a [Data<'a>],
}

impl<'a> Scope<'a> {
    pub fn new(function: &'a Function, data: &'a [Data<'a>]) -> Self {
        let word = |(id, &(name, _)): (usize, &(&'static str, _))| {
            if id < function.arity || function.uses(id) { name } else { "" }
        };
        Self {
            function,
            variables: numbered(function.variables.iter().enumerate().map(word)),
            data,
        }
    }

    pub fn data(&self, id: usize) -> &'a Data<'a> {
        self.data.iter().find(|data| data.id == id).expect("every array that is read is printed")
    }
}
