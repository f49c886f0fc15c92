//! Generates libm's functions for small chips: in integers, and proved on every float.
//!
//! Each function has the three stages of any maths library, and all are steps of one program:
//!
//! ```text
//! floats ──▶ special cases ──▶ range reduction ──▶ kernel ──▶ reconstruction ──▶ rounding
//! ```
//!
//! The reductions are written here, since they rest on identities that no search would find. The
//! kernels come from `layout::approximate`, like any curve. Helpers are added to the program at
//! their first call, so a library has only what its functions need, and has that once.
//!
//! | file | job |
//! |---|---|
//! | this one | The request. |
//! | [`precision`] | Shares the allowed error among the kernels. |
//! | [`kernels`], [`chebyshev`] | Defines each kernel, and has it fitted. |
//! | [`steps`] | Takes floats apart, and puts them together. |
//! | [`angles`], [`arcs`], [`powers`] | The functions. |
//! | [`assembly`] | Makes the program, and the claim for `verify::math`. |
//!
//! Nothing here is trusted. A wrong step or too generous an error fails the proof.

mod angles;
mod arcs;
mod assembly;
mod chebyshev;
mod kernels;
mod powers;
mod precision;
mod steps;
#[cfg(test)]
mod tests;

use crate::verify::Verified;
use crate::{Error, Goal, MathFunction, MathLibrary, Name, Target};

/// A request for some of libm's functions, as C or as `const fn`s in Rust.
///
/// They compute in integers, and give the same bits on every chip. Each result is faithfully
/// rounded to [so many bits](Math::bits), which is proved for every argument.
///
/// ```
/// use dabiao_codegen::{Math, MathFunction, Target};
///
/// let request = Math::new("fast", [MathFunction::Sqrt])?.bits(12).target(Target::CortexM0);
/// let library = request.generate()?;
/// assert_eq!(library.call(MathFunction::Sqrt, &[9.0]), Some(vec![3.0]));
/// assert!(library.to_rust().contains("pub const fn fast_sqrtf(x: f32) -> f32"));
/// # Ok::<(), dabiao_codegen::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Math {
    name: Name,
    /// In the order of their variants, and each once.
    functions: Vec<MathFunction>,
    bits: u32,
    target: Target,
    goal: Option<Goal>,
}

impl Math {
    /// The fewest significant bits that can be asked for.
    pub const MIN_BITS: u32 = 8;
    /// The significant bits, unless others are asked for.
    pub const DEFAULT_BITS: u32 = 16;
    /// The most significant bits that can be asked for. A float has 24.
    pub const MAX_BITS: u32 = 22;

    /// Asks for these functions, each with `name` and an underscore before its own name. Their
    /// order makes no difference.
    ///
    /// # Errors
    /// If the name is no identifier, or there is no function.
    pub fn new(
        name: &str,
        functions: impl IntoIterator<Item = MathFunction>,
    ) -> Result<Self, Error> {
        let mut functions: Vec<MathFunction> = functions.into_iter().collect();
        functions.sort_unstable();
        functions.dedup();
        if functions.is_empty() {
            return Err(Error::Unsupported("a maths library needs at least one function"));
        }
        Ok(Self {
            name: name.parse()?,
            functions,
            bits: Self::DEFAULT_BITS,
            target: Target::default(),
            goal: None,
        })
    }

    /// The significant bits of each result. It is then less than one unit of its last bit from the
    /// true value, and is exact if that has no more bits.
    pub fn bits(self, bits: u32) -> Self {
        Self { bits, ..self }
    }

    /// The processor to tune for.
    pub fn target(self, target: Target) -> Self {
        Self { target, ..self }
    }

    /// Trades flash for time, or time for flash.
    pub fn prefer(self, goal: Goal) -> Self {
        Self { goal: Some(goal), ..self }
    }

    /// Makes the functions, and proves them.
    ///
    /// # Errors
    /// If the bits are not from [`Math::MIN_BITS`] to [`Math::MAX_BITS`].
    pub fn generate(&self) -> Result<MathLibrary, Error> {
        let Self { bits, target, goal, .. } = *self;
        Error::check_range(
            "the number of bits",
            bits.into(),
            Self::MIN_BITS.into(),
            Self::MAX_BITS.into(),
        )?;
        let (program, claim) = assembly::assemble(&self.functions, bits, target, goal)?;
        let verified = Verified::of_math(program, &claim)?;
        Ok(MathLibrary::new(self.name.clone(), verified, target, self.functions.clone(), bits))
    }
}
