//! Holds a program to what is claimed of it. This folder is all that a proof has to trust, with
//! the meaning of the operators and of a read.
//!
//! A [type check](types) comes first. One [machine] then runs the whole public function: on single
//! numbers, on intervals, on intervals that know their [remainder](residue), on values that
//! [follow the bytes](traced) of a text, or on [Taylor models](approximation::ranges).
//!
//! It proves, for every value of the parameters' types:
//! - No step overflows, shifts too far or divides by zero, and no read leaves its array.
//! - Each loop ends within its stated number of turns.
//! - Within the domain, the answer is what the [specification] lists, or keeps the promises
//!   of an [approximation].
//! - Outside the domain, the getter [refuses, clamps or wraps](beyond) as it was asked to.
//!
//! It assumes:
//! - Each printer writes the steps as the machine takes them. Tests compile and run what they print.
//! - The generator's own doubles follow IEEE 754.
//! - libm is within 2^-48 of the exact value, and has its sign. For `pow` with an exponent above
//!   2^20 that is 2^-38.

mod accuracy;
#[cfg(feature = "approximate")]
pub(crate) mod approximation;
mod bisection;
mod branch_free;
mod claim;
mod hash;
mod high_product;
mod machine;
mod outside;
mod runner;
mod specification;
#[cfg(test)]
mod tests;
mod text_keys;
mod text_lists;
mod types;
mod values;

use std::sync::Arc;

pub use accuracy::Accuracy;
use accuracy::Audit;
#[cfg(feature = "approximate")]
pub(crate) use approximation::{
    Allowance, Approximation, Given, Part, Trend, Truth,
    real::{RealFunction, Taylor},
};
pub(crate) use claim::{Claim, KeyRuns, Proof};
pub(crate) use high_product::{HIGH_PRODUCT_LOSS, high_product};
use machine::{LoadedProgram, Machine};
pub(crate) use outside::Beyond;
pub use runner::Runner;
pub(crate) use specification::{Column, Expected, Keys, Specification};

use crate::Error;
use crate::program::{Array, Function, Getter, Node, Program};

/// A program whose getters have all been held to their claims. Nothing else can be printed.
#[derive(Clone, Debug)]
pub(crate) struct Verified {
    program: Program,
    getters: Vec<Getter>,
    /// What each getter that was claimed does outside its domain.
    beyond: Vec<Beyond>,
    /// The bytes of each array, or `None` if folding has left it unread.
    contents: Vec<Option<Arc<Vec<u8>>>>,
    /// Each array whose reads are calls, with the helper that they call.
    readers: Vec<(usize, usize)>,
}

/// The error for a step of the proof whose fault no one point shows.
fn failed(step: impl Into<String>) -> Error {
    failed_at(step, &[])
}

fn failed_at(step: impl Into<String>, arguments: &[i128]) -> Error {
    Error::ProofFailed { step: step.into(), arguments: arguments.to_vec() }
}

/// Whether a function has one parameter, whose type holds this.
fn takes_argument(function: &Function, argument: i128) -> bool {
    matches!(function.parameters(), [(_, ty)] if ty.interval().has(argument))
}

impl Verified {
    pub fn new(program: Program, mut claims: Vec<Claim<'_>>) -> Result<Self, Error> {
        let getters: Vec<Getter> = claims.iter().map(|claim| claim.getter.clone()).collect();
        let beyond: Vec<Beyond> = claims.iter().map(|claim| claim.beyond.clone()).collect();
        let mut verified =
            Self { program, getters, beyond, contents: Vec::new(), readers: Vec::new() };
        verified.load()?;
        claims.iter_mut().try_for_each(|claim| claim.check(verified.loaded()))?;
        verified.program.texts.iter().try_for_each(|texts| verified.check_text_list(texts))?;
        Ok(verified)
    }

    /// Holds a helper of one parameter to these results, for the arguments from 0 on.
    pub fn check_helper(
        &self,
        helper: usize,
        results: impl IntoIterator<Item = i128>,
    ) -> Result<(), Error> {
        let function: &Function = &self.program.helpers[helper].function;
        let mut machine: Machine<'_, i128> = Machine::new(self.loaded());
        for (argument, result) in (0..).zip(results) {
            if !takes_argument(function, argument)
                || machine.call(function, &[argument]) != Some(result)
            {
                return Err(machine.failure(function, &[argument]));
            }
        }
        Ok(())
    }

    /// Checks the types and meanings, and makes the bytes of the arrays that are read.
    fn load(&mut self) -> Result<(), Error> {
        let Self { program, getters, contents, .. } = self;
        if let Some(at) =
            (0..program.helpers.len()).find(|&at| !types::is_helper_typed(program, at))
        {
            return Err(failed(format!("the type check refuses `{}`", program.helpers[at].name)));
        }
        if !getters.iter().all(|getter| types::is_getter_typed(program, getter)) {
            return Err(failed("the type check refuses a getter"));
        }
        let mut wrong_length: Option<&str> = None;
        contents.resize(program.arrays.len(), None);
        let helpers = program.helpers.iter().map(|helper| &helper.function);
        for function in helpers.chain(getters.iter().map(|getter| &getter.function)) {
            function.block.walk(&mut |expr| {
                if let Node::Read(id, _) = *expr.node {
                    let array: &Array = program.array(id);
                    let bytes = contents[id].get_or_insert_with(|| Arc::new((array.contents)()));
                    if bytes.len() != array.bytes() {
                        wrong_length = Some(program.arrays[id].1.name);
                    }
                }
            });
        }
        if let Some(name) = wrong_length {
            return Err(failed(format!("the array `{name}` does not have its stated length")));
        }
        // No other layout has a helper with a meaning.
        #[cfg(feature = "approximate")]
        approximation::ranges::check_intrinsics(self.loaded(), &self.program.helpers)?;
        Ok(())
    }

    /// Has each read of an array call a helper instead, which `add` puts into the program. That is
    /// run at every index, and must give what the read gives.
    pub fn read_through(
        &mut self,
        id: usize,
        add: impl FnOnce(&mut Program) -> usize,
    ) -> Result<(), Error> {
        let helper: usize = add(&mut self.program);
        self.load()?;
        let (array, reader): (&Array, &Function) =
            (self.program.array(id), &self.program.helpers[helper].function);
        let contents: &[u8] =
            self.contents[id].as_ref().ok_or_else(|| failed("the array is never read"))?;
        if reader.result_type() != array.read_type() {
            return Err(failed("a helper has another type than the array that it stands for"));
        }
        let item = |index: usize| array.read(contents, index, array.read_type());
        self.check_helper(helper, (0..).map_while(item))?;
        self.readers.push((id, helper));
        Ok(())
    }

    fn loaded(&self) -> LoadedProgram<'_> {
        LoadedProgram { program: &self.program, contents: &self.contents }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn getters(&self) -> &[Getter] {
        &self.getters
    }

    /// Each getter that was claimed, with what it is proved to do outside its domain.
    pub fn claimed(&self) -> impl Iterator<Item = (&Getter, &Beyond)> {
        self.getters.iter().zip(&self.beyond)
    }

    /// The helper that stands for a read of this array, if one does.
    pub fn reader(&self, array: usize) -> Option<usize> {
        self.readers.iter().find(|&&(read, _)| read == array).map(|&(_, helper)| helper)
    }

    /// The number and the bytes of each array that is read, and not through a helper.
    pub fn contents(&self) -> impl Iterator<Item = (usize, &Arc<Vec<u8>>)> {
        let all = self.contents.iter().enumerate().filter(|&(id, _)| self.reader(id).is_none());
        all.filter_map(|(id, bytes)| Some((id, bytes.as_ref()?)))
    }
}
