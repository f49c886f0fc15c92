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

/// What an entry's private function finds.
pub(super) fn found_by(entry: &Entry) -> &'static str {
    if entry.suffix == "get" { "value" } else { entry.suffix }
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
