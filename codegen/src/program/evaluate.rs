//! Runs a program in the generator, more strictly than any target will.

use super::{Entry, Expr, Node, Program, Statement, View, little_endian};
use crate::Error;

const MOST_PARAMETERS: usize = 5;

/// Room for the parameters and named values of any one function.
type Frame = [u64; 12];

/// Checks the results of one entry. An overflow, an oversized shift or a read outside an array is
/// a mismatch too, which is what lets the printed code go without those checks.
pub(crate) struct Verifier<'a> {
    program: &'a Program,
    entry: &'a Entry,
    /// Each function's latest arguments and result: neighbouring entries share most of their work.
    latest: Vec<Option<([u64; MOST_PARAMETERS], u64)>>,
}

impl<'a> Verifier<'a> {
    pub fn new(program: &'a Program, entry: &'a Entry) -> Self {
        Self { program, entry, latest: vec![None; program.functions.len()] }
    }

    pub fn verify(&mut self, arguments: &[i128], expected: i128) -> Result<(), Error> {
        let mut words = [0_u64; MOST_PARAMETERS];
        for (at, parameter) in self.entry.parameters.iter().enumerate() {
            words[at] = arguments[at] as u64 & parameter.scalar.word().largest();
        }
        match self.run(self.entry.function, words) {
            Some(value) if self.entry.result.convert(value) == expected => Ok(()),
            _ => Err(Error::Mismatch { arguments: arguments.to_vec() }),
        }
    }

    fn run(&mut self, function: usize, arguments: [u64; MOST_PARAMETERS]) -> Option<u64> {
        let function = &self.program.functions[function];
        let frame = &mut Frame::default();
        frame[..MOST_PARAMETERS].copy_from_slice(&arguments);
        for statement in &function.statements {
            match statement {
                Statement::Let { variable, value } => {
                    frame[*variable] = self.value(value, frame)?
                }
                Statement::ReturnIf { left, comparison, right, value } => {
                    if comparison.holds(self.value(left, frame)?, self.value(right, frame)?) {
                        return self.value(value, frame);
                    }
                }
            }
        }
        self.value(&function.result, frame)
    }

    /// Leaves are half of all nodes, and are not worth a call.
    #[inline(always)]
    fn value(&mut self, expr: &Expr, frame: &Frame) -> Option<u64> {
        match *expr.node {
            Node::Constant(value) => Some(value),
            Node::Variable(variable) => Some(frame[variable]),
            _ => self.compound_value(expr, frame),
        }
    }

    fn compound_value(&mut self, expr: &Expr, frame: &Frame) -> Option<u64> {
        match &*expr.node {
            Node::Constant(_) | Node::Variable(_) => self.value(expr, frame),
            Node::Cast(inner) => Some(self.value(inner, frame)? & expr.word.largest()),
            Node::Binary(operator, left, right) => {
                operator.apply(self.value(left, frame)?, self.value(right, frame)?, expr.word)
            }
            Node::Read(array, index) => {
                let (array, index) =
                    (&self.program.arrays[*array], self.value(index, frame)? as usize);
                let (View::Element(size) | View::Window(size)) = array.view;
                let start = index * array.element_size();
                array.bytes.get(start..start + size).map(little_endian)
            }
            Node::Call(function, arguments) => {
                let mut words = [0_u64; MOST_PARAMETERS];
                for (at, argument) in arguments.iter().enumerate() {
                    words[at] = self.value(argument, frame)?;
                }
                match self.latest[*function] {
                    Some((latest, result)) if latest == words => Some(result),
                    _ => {
                        let result = self.run(*function, words)?;
                        self.latest[*function] = Some((words, result));
                        Some(result)
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::program::*;

    #[test]
    fn wrong_values_overflows_and_stray_reads_are_all_mismatches() {
        let mut program = Program::default();
        let array = Array { role: "values", bytes: vec![7, 8], view: View::Element(1) };
        let values = program.add_array(array);
        let (body, [i]) = Body::taking(["i"]);
        program.add_function(body.returning("lookup", values.at(i - 1)));
        let entry = Entry::get(&program, String::new(), vec![Parameter::unsigned("i", 0..=3)]);
        let mut verifier = Verifier::new(&program, &entry);

        assert!(verifier.verify(&[2], 8).is_ok());
        assert!(verifier.verify(&[2], 7).is_err());
        assert!(verifier.verify(&[0], 0).is_err());
        assert!(verifier.verify(&[3], 0).is_err());
    }
}
