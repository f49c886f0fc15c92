//! The proof that a program does what is claimed of it.
//!
//! Nothing that searches for a layout or builds a program is trusted. Each finished program is
//! checked on its own, which is known as translation validation, and only a [`Verified`] one can be
//! printed. A bug in a layout can thus make the generator fail, but not make it print a wrong
//! table.
//!
//! # What is proved
//!
//! For every value of a getter's parameter types:
//!
//! - No step overflows, shifts too far or divides by zero, and no read leaves its array or its
//!   text.
//! - Each loop ends within its stated number of iterations.
//! - Within the domain, the answer is what the [specification] lists, or keeps the promises of an
//!   [approximation].
//! - Outside the domain, the getter [refuses, gives a default, clamps or wraps](outside), as it was
//!   asked to.
//!
//! There are two exceptions. With [`Proof::SomePoints`] and `Proof::Stretches`, which the built-in
//! problems use, only chosen points are run, and the caller argues that they stand for the rest of
//! the domain. And the [branch-free getter](branch_free) of `NAME_many` is proved safe, but its
//! answers are only compared at chosen keys.
//!
//! # What is trusted
//!
//! - This folder.
//! - The definitions in `program` that it evaluates by: operators, comparisons, casts, intervals,
//!   reads of arrays and the ranks of floats. The intervals that a layout claims for its
//!   expressions are not trusted.
//! - That each printer writes the steps as the machine takes them. Tests compile and run what they
//!   print.
//! - That the generator's own doubles follow IEEE 754.
//! - For a formula, that each function of libm has the right sign, and a relative error of at most
//!   2^-48. For `pow` with an exponent above 2^20, that is 2^-38.
//!
//! # How
//!
//! A [type check](types) comes first. One interpreter, the [machine], then runs the whole getter.
//! Where there are few enough arguments, it runs each. Otherwise it works by abstract
//! interpretation: it computes with [values] that stand for many numbers, so that one run covers
//! many arguments. If such a run is inconclusive, the arguments are [split in two](bisection).
//!
//! | arguments | the machine's values | module |
//! |---|---|---|
//! | The points of a grid | Single numbers | [`claim`] |
//! | Keys of a search, a trie or a dense table | Intervals | [`claim`] |
//! | Keys of a perfect hash | Intervals, with an argument by counting | [`hash`] |
//! | Keys of text | Intervals, and bits traced to the bytes of the text | [`text_keys`] |
//! | A wide or float domain of a formula | Taylor models | [`approximation::ranges`] |
//! | Over 2²⁴ pairs of a formula or a map | Taylor models in two variables | [`approximation::ranges`] |
//! | Every float, or every pair, for libm's functions | Taylor models, and symbolic products | [`math`] |
//! | Those of a second getter with narrower types | Intervals, and a comparison of the steps | [`equivalence`] |
//! | Those outside the domain | Intervals, with congruences for a wrap | [`outside`] |
//!
//! The callers state what they want as a [`Specification`], or directly as [`Claim`]s.
//! [`text_lists`] checks the texts that answers refer to, and [`buffers`] the glyphs and any unpacked
//! arrays. [`resumption`] makes coded blocks quick to run, and [`memo`] and [`lockstep`] tables of several dimensions. [`accuracy`] reports a curve's errors,
//! and [`runner`] lets the rest of the crate ask a verified program for its answers.

mod accuracy;
#[cfg(feature = "approximate")]
pub(crate) mod approximation;
mod bisection;
mod branch_free;
mod buffers;
mod claim;
mod equivalence;
mod hash;
mod high_product;
mod lockstep;
mod machine;
#[cfg(feature = "approximate")]
pub(crate) mod math;
mod memo;
mod outside;
#[cfg(feature = "approximate")]
mod ratio;
mod resumption;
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
    Allowance, Approximation, ListedValues, Plane, PlanePart, Reference, Subdomain, Trend,
    real::{BilinearMap, RealFunction, RealSurface, TaylorModel},
};
pub(crate) use claim::{Claim, ClaimedRuns, Proof};
pub(crate) use high_product::{HIGH_PRODUCT_LOSS, high_product};
use machine::{LoadedProgram, Machine};
pub(crate) use outside::OutsideDomain;
#[cfg(feature = "approximate")]
pub(crate) use ratio::ratio;
pub use runner::Runner;
pub(crate) use specification::{Expected, Specification, SpecifiedColumn, SpecifiedKeys};

use crate::Error;
use crate::program::{Array, Function, Getter, Node, Program};

/// A program whose getters have all been proved to meet their claims. Nothing else can be printed.
#[derive(Clone, Debug)]
pub(crate) struct Verified {
    program: Program,
    /// The getters in the order of their claims, and then any branch-free one.
    getters: Vec<Getter>,
    /// For each getter that had a claim, what it does outside its domain.
    outside: Vec<OutsideDomain>,
    /// The bytes of each array, or `None` if folding has left it unread.
    contents: Vec<Option<Arc<Vec<u8>>>>,
    /// Each array that is read through a helper, with that helper. See [`Verified::read_through`].
    readers: Vec<(usize, usize)>,
    /// Each array that is filled at run time, with its helper. See [`Verified::fill_by`].
    fillers: Vec<(usize, usize)>,
}

/// The error for a step of the proof that has failed, with no single argument to blame.
fn failed(step: impl Into<String>) -> Error {
    failed_at(step, &[])
}

/// The error for a step of the proof that has failed at these arguments.
fn failed_at(step: impl Into<String>, arguments: &[i128]) -> Error {
    Error::ProofFailed { step: step.into(), arguments: arguments.to_vec() }
}

/// Whether a function has exactly one parameter, whose type holds `argument`.
fn takes_argument(function: &Function, argument: i128) -> bool {
    matches!(function.parameters(), [(_, ty)] if ty.interval().has(argument))
}

impl Verified {
    /// Proves each claim, and checks the program's texts and glyphs.
    pub fn new(program: Program, mut claims: Vec<Claim<'_>>) -> Result<Self, Error> {
        let getters: Vec<Getter> = claims.iter().map(|claim| claim.getter.clone()).collect();
        let outside: Vec<OutsideDomain> =
            claims.iter().map(|claim| claim.outside.clone()).collect();
        let (contents, readers, fillers) = Default::default();
        let mut verified = Self { program, getters, outside, contents, readers, fillers };
        verified.load()?;
        for (at, claim) in claims.iter_mut().enumerate() {
            claim.check(verified.loaded(), &verified.getters[..at])?;
        }
        verified.program.texts.iter().try_for_each(|texts| verified.check_text_list(texts))?;
        verified.program.glyphs.iter().try_for_each(|helpers| verified.check_glyphs(helpers))?;
        Ok(verified)
    }

    /// Checks that a helper of one parameter gives these results for the arguments 0, 1, 2 and so
    /// on.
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

    /// Prepares the program for the machine: checks its types, makes the bytes of the arrays that
    /// are read, and checks the helpers that claim to implement an intrinsic.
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
        // Only approximate layouts use intrinsics.
        #[cfg(feature = "approximate")]
        approximation::ranges::check_intrinsics(self.loaded(), &self.program.helpers)?;
        Ok(())
    }

    /// Replaces each read of an array with a call of a helper, for a language that stores the array
    /// in another form, such as bytes or compact text.
    ///
    /// `add` puts the helper into the program. The helper is run at every index, and must give what
    /// the read gives, so the proofs of the getters still hold.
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

    /// Each getter that had a claim, with what it is proved to do outside its domain.
    pub fn claimed(&self) -> impl Iterator<Item = (&Getter, &OutsideDomain)> {
        self.getters.iter().zip(&self.outside)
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
