//! The calls by which a public function comes to its outputs, which are the same in every language.

use super::naming::{found_by, row_name};
use crate::program::{Entry, Function, IntType, Parameter, Scalar};

/// A name and its type.
pub(super) type Argument = (&'static str, IntType);

pub(super) struct Finding {
    /// The variable for the row, and the call that sets it.
    pub row: Option<(Argument, String)>,
    /// The type that each output should have, its expression, and the type of that.
    pub outputs: Vec<(Scalar, String, IntType)>,
}

impl Finding {
    /// `call` prints a call of the private function that finds something.
    pub fn new(
        entry: &Entry,
        parameters: &[Parameter],
        call: impl Fn(&str, &Function, &[Argument]) -> String,
    ) -> Self {
        let arguments: Vec<Argument> = parameters
            .iter()
            .map(|parameter| (parameter.name, parameter.scalar.int_type()))
            .collect();
        let row: Argument = (row_name(entry), entry.first_function().block.result.ty);
        let output = |number: usize| {
            let output = &entry.outputs[number];
            if output.is_the_row() {
                return (output.scalar, row.0.to_owned(), row.1);
            }
            let given: &[Argument] = if output.takes_row { &[row] } else { &arguments };
            let value = call(&found_by(entry, number), &output.function, given);
            (output.scalar, value, output.function.block.result.ty)
        };
        Self {
            row: entry.row.as_ref().map(|finder| (row, call(row.0, &finder.function, &arguments))),
            outputs: (0..entry.outputs.len()).map(output).collect(),
        }
    }
}
