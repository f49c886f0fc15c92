//! A proved program whose getters are functions of libm, and what each of them costs.

use std::fmt;

use super::Lookup;
use crate::cost::{Cost, estimate_functions};
use crate::program::Getter;
use crate::verify::Verified;
use crate::{MathFunction, Name, Section, Target};

/// Functions of libm that have been proved for every argument. [`Math`](crate::Math) makes one.
///
/// Print it with [`MathLibrary::to_c`], [`MathLibrary::to_libm`] or [`MathLibrary::to_rust`], or
/// splice its Rust into your own tokens. It displays as a report of its costs.
#[derive(Clone, Debug)]
pub struct MathLibrary {
    /// It has a getter for each function, in the same order.
    pub(crate) lookup: Lookup,
    pub(crate) functions: Vec<MathFunction>,
}

/// The estimated cost of one function of a [`MathLibrary`], for C at `-Os` on its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MathCost {
    /// The function.
    pub function: MathFunction,
    /// The bytes of its code and data, if no other function is called.
    pub flash_alone: usize,
    /// The bytes that it adds to all the library's other functions.
    pub flash_added: usize,
    /// The cycles for its slowest arguments, apart from subnormal ones.
    pub cycles: u32,
    /// The instructions for those, on [`Target::CortexM0`], where emulators count these.
    pub instructions: Option<u32>,
}

impl MathLibrary {
    pub(crate) fn new(
        name: Name,
        verified: Verified,
        target: Target,
        functions: Vec<MathFunction>,
        bits: u32,
    ) -> Self {
        let lookup = Lookup { math_bits: Some(bits), ..Lookup::new(name, verified, target) };
        Self { lookup, functions }
    }

    /// Its functions, in the order of [`MathFunction::all`].
    pub fn functions(&self) -> &[MathFunction] {
        &self.functions
    }

    /// What a generated function returns, worked out here: one float, or for `sincosf` two. `None`
    /// unless the library has the function, and that takes so many arguments.
    pub fn call(&self, function: MathFunction, arguments: &[f32]) -> Option<Vec<f32>> {
        let getter: usize = self.functions.iter().position(|&own| own == function)?;
        let bits: Vec<i128> = arguments.iter().map(|argument| argument.to_bits().into()).collect();
        let answer: Vec<i128> = self.lookup.verified.answer_of(getter, &bits)?;
        Some(answer.into_iter().map(|bits| f32::from_bits(bits as u32)).collect())
    }

    /// The estimated bytes of code and data, if every function is called.
    pub fn flash(&self) -> usize {
        self.cost_of(|_| true).flash
    }

    /// The estimated cost of each function.
    pub fn costs(&self) -> Vec<MathCost> {
        let flash: usize = self.flash();
        let cost = |&function: &MathFunction| {
            let alone: Cost = self.cost_of(|one| one == function);
            MathCost {
                function,
                flash_alone: alone.flash,
                flash_added: flash.saturating_sub(self.cost_of(|one| one != function).flash),
                cycles: alone.cycles(),
                instructions: self
                    .lookup
                    .target
                    .counts_instructions()
                    .then_some(alone.instructions),
            }
        };
        self.functions.iter().map(cost).collect()
    }

    fn cost_of(&self, is_called: impl Fn(MathFunction) -> bool) -> Cost {
        let Lookup { verified, target, .. } = &self.lookup;
        let all = self.functions.iter().zip(verified.getters());
        let getters: Vec<&Getter> =
            all.filter(|(one, _)| is_called(**one)).map(|(_, getter)| getter).collect();
        estimate_functions(verified.program(), &getters, *target)
    }

    /// Puts the arrays in a linker section.
    #[must_use]
    pub fn in_section(self, section: Section) -> Self {
        self.with_lookup(|lookup| lookup.in_section(section))
    }

    /// Changes the name, the section or the recorded command, as the front ends do for any lookup.
    #[doc(hidden)]
    #[must_use]
    pub fn with_lookup(self, change: impl FnOnce(Lookup) -> Lookup) -> Self {
        Self { lookup: change(self.lookup), ..self }
    }
}

impl fmt::Display for MathLibrary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading: &str =
            if self.lookup.target.counts_instructions() { " instructions" } else { "" };
        writeln!(formatter, "function  flash alone  flash added  cycles{heading}")?;
        for MathCost { function, flash_alone, flash_added, cycles, instructions } in self.costs() {
            let instructions: String =
                instructions.map_or(String::new(), |count| format!("{count:13}"));
            writeln!(
                formatter,
                "{function:8}{flash_alone:13}{flash_added:13}{cycles:8}{instructions}"
            )?;
        }
        writeln!(
            formatter,
            "Together: {} bytes of flash, of which {} are data.",
            self.flash(),
            self.lookup.bytes()
        )
    }
}
