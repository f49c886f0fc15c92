//! Answers queries from a verified program here in the generator, by running its first getter on
//! the machine.
//!
//! A lookup can thus be called without printing or compiling it. This is no part of the proof.

use super::machine::Machine;
use super::{OutsideDomain, Verified};
use crate::program::{Getter, Interval, Parameter};

/// Runs a lookup's getter, and keeps its allocations from one answer to the next. An answer has a
/// number for each field.
pub struct Runner<'a> {
    getter: &'a Getter,
    outside: &'a OutsideDomain,
    machine: Machine<'a, i128>,
}

impl Verified {
    pub fn runner(&self) -> Runner<'_> {
        let machine = Machine::new(self.loaded());
        Runner { getter: &self.getters[0], outside: &self.outside[0], machine }
    }

    /// Runs a helper that nothing is claimed of, for a search to try it. A run that fails gives `None`.
    #[cfg(feature = "approximate")]
    pub fn trial_of(&self, helper: usize) -> impl FnMut(&[i128]) -> Option<i128> {
        let (function, mut machine) =
            (&self.program.helpers[helper].function, Machine::new(self.loaded()));
        move |arguments| machine.call(function, arguments)
    }

    /// The answer of any getter, for arguments of its parameters' types. `None` if they are too
    /// many or too few.
    pub fn answer_of(&self, getter: usize, arguments: &[i128]) -> Option<Vec<i128>> {
        let (function, mut machine) = (&self.getters[getter].function, Machine::new(self.loaded()));
        (arguments.len() == function.arity)
            .then(|| machine.answer(function, arguments))?
            .map(<[i128]>::to_vec)
    }
}

impl Runner<'_> {
    /// Whether there is an argument for each parameter, and of its type.
    pub fn takes(&self, arguments: &[i128]) -> bool {
        let parameters: &[Parameter] = &self.getter.parameters;
        arguments.len() == parameters.len()
            && parameters.iter().zip(arguments).all(|(one, &given)| one.ty.interval().has(given))
    }

    /// The answer for these arguments, or `None` for a refusal.
    ///
    /// A float is given as its bits. An integer that its parameter's type cannot hold is outside
    /// the domain, and gets what the getter is proved to give there.
    pub fn answer(&mut self, arguments: &[i128]) -> Option<&[i128]> {
        if self.takes(arguments) {
            return self.run(arguments);
        }
        let move_in: fn(i128, Interval) -> i128 = match self.outside {
            OutsideDomain::Answers(default) => return unless_refusal(default),
            OutsideDomain::Unchecked => return None,
            OutsideDomain::Clamps => |given, Interval { least, most }| given.clamp(least, most),
            OutsideDomain::Wraps => |given, domain| {
                let length = domain.count() as i128;
                domain.least + (given % length - domain.least).rem_euclid(length)
            },
        };
        let each = self.getter.parameters.iter().zip(arguments);
        let inside: Vec<i128> = each.map(|(one, &given)| move_in(given, one.domain)).collect();
        self.takes(&inside).then(|| self.run(&inside))?
    }

    /// The answer of a getter whose key is text, or `None` for a refusal.
    pub fn answer_text(&mut self, key: &[u8]) -> Option<&[i128]> {
        self.machine.text.clear();
        self.machine.text.extend(key.iter().map(|&byte| i128::from(byte)));
        self.answer(&[key.len() as i128])
    }

    fn run(&mut self, arguments: &[i128]) -> Option<&[i128]> {
        unless_refusal(self.machine.answer(&self.getter.function, arguments)?)
    }
}

fn unless_refusal(answer: &[i128]) -> Option<&[i128]> {
    (!answer.is_empty()).then_some(answer)
}
