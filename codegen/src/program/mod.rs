//! The intermediate representation (IR): a whole lookup as data, in no particular language.
//!
//! A layout describes its lookup once, as a [`Program`]. `cost` prices that description, `verify`
//! runs it, and the printers in `emit` give it each language's syntax. What is priced and proved is
//! therefore what is printed, and the crate, the Rust, the C and the Python cannot drift apart.
//!
//! A program has constant arrays and private helper functions. Its public functions, the
//! [`Getter`]s, are kept beside it. Here is a table of ten squares, in the notation of [`dump`]:
//!
//! ```text
//! array values#0: 10 of u8, read 1 at a time, 0..=81
//!
//! fn find_value(i: u32) -> u32
//!     u32(values#0[i])
//!
//! getter get(i: u32 in 0..=9)
//!     leave with refusal if i < 0
//!     leave with refusal if i > 9
//!     answer(find_value(i))
//! ```
//!
//! A getter either gives an *answer*, which is one number for each field of the table, or a
//! *refusal*, which is printed as `None` or `false`. The range checks are part of the program, so
//! the proof covers them. Even `i < 0` is there, because Python's integers have no type to rule it
//! out.
//!
//! The language is kept small so that it can be verified. Every value is an integer of 8 to 64
//! bits, and a float is handled as its bit pattern. There is no recursion, and each loop states a
//! bound on its iterations. Nothing is written but local variables and the caller's buffer.
//!
//! # Files
//!
//! | files | job |
//! |---|---|
//! | [`expr`], [`operator`], [`condition`] | Expression trees. |
//! | [`function`], [`getter`] | Statements, blocks and functions. |
//! | [`mod@array`], [`texts`], [`glyphs`] | The data. |
//! | [`int_type`], [`interval`], [`coding`] | Types, ranges, and floats as integers. |
//! | [`record`] | How an answer's numbers make up the user's type. |
//! | [`body`], [`folding`], [`dead_code`] | The builder for layouts, which infers types and simplifies. |
//! | [`branch_free`], [`stages`], [`lanes`] | If-conversion, loop fission and vectorisation. |
//! | [`dump`] | The notation above. |
//!
//! The three passes that start with if-conversion serve `NAME_many`, which looks up a whole array
//! of keys.

mod array;
mod body;
mod branch_free;
mod coding;
mod condition;
mod dead_code;
mod dump;
mod expr;
mod folding;
mod function;
mod getter;
mod glyphs;
mod int_type;
mod interval;
mod lanes;
mod operator;
mod record;
mod stages;
mod texts;

use std::sync::Arc;

pub(crate) use array::{Array, Contents, Role};
pub(crate) use body::Body;
pub(crate) use coding::{
    Coding, EXPONENT_BIAS, INFINITY_BITS, MANTISSA_BITS, ONE_BITS, SIGN_BIT, power_of_two, real,
    truncated,
};
pub(crate) use condition::{Comparison, Condition};
pub(crate) use dump::Dump;
pub(crate) use expr::{Expr, Node};
pub(crate) use function::{Block, Function, Intrinsic, Loop, Statement, TextUse};
pub(crate) use getter::{Getter, Parameter, Signature};
pub use glyphs::{Font, Glyph};
pub(crate) use glyphs::{GLYPH_ACCESSOR, GlyphHelpers, METRICS, PIXELS_MEANING};
pub(crate) use int_type::IntType;
pub(crate) use interval::{Interval, each_point};
pub(crate) use lanes::{LaneProgram, LaneStep};
pub(crate) use operator::Operator;
pub(crate) use record::Record;
pub use record::{Pattern, Scalar};
pub(crate) use stages::{LANES, Stage, Stages};
pub use texts::Text;
pub(crate) use texts::{TextKeys, TextPurpose, TextStorage, Texts};

/// The arrays and helpers that a lookup's getters share. An expression refers to either by its
/// index here.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub arrays: Vec<(Arc<Array>, Role)>,
    /// Each helper calls only those before it, which rules out recursion.
    pub helpers: Vec<Helper>,
    /// The type of each number that a getter returns.
    pub scalars: Vec<Scalar>,
    /// A word for each of those numbers, which its arrays and helpers are named after. Empty if
    /// there is only one. In a maths library, there is a word for each kernel instead.
    pub field_words: Vec<String>,
    /// The lists of texts that numbers stand for. No two have one purpose.
    pub texts: Vec<Texts>,
    /// The helpers that turn a glyph's number into the glyph, if the table is a font.
    pub glyphs: Option<GlyphHelpers>,
    /// Whether a lookup decodes a block of entropy-coded data, one symbol after another.
    pub is_coded: bool,
    /// The fewest bits worth computing in. Narrower arithmetic gains nothing on the target.
    pub narrowest: u32,
    /// How the lookup works, a sentence a step, for the comments of the generated file. `None`
    /// while only the program's cost is wanted.
    pub steps: Option<Vec<String>>,
}

/// A private function.
#[derive(Clone, Debug)]
pub(crate) struct Helper {
    /// Two or more lower-case words, joined by underscores.
    pub name: String,
    /// A sentence for whoever reads the code, where the name does not say enough.
    pub comment: Option<&'static str>,
    pub function: Function,
}

impl Program {
    /// An empty program. Its getters return one `u32`, until `scalars` is set.
    pub fn new(narrowest: u32) -> Self {
        Self { scalars: vec![Scalar::U32], steps: Some(Vec::new()), ..Self::unexplained(narrowest) }
    }

    /// An empty program that will only be priced, and so spends no time on describing its steps.
    pub fn unexplained(narrowest: u32) -> Self {
        Self {
            arrays: Vec::new(),
            helpers: Vec::new(),
            scalars: Vec::new(),
            field_words: Vec::new(),
            texts: Vec::new(),
            glyphs: None,
            is_coded: false,
            narrowest,
            steps: None,
        }
    }

    #[inline(always)]
    pub fn array(&self, id: usize) -> &Array {
        &self.arrays[id].0
    }

    /// The word for the field that an array of this role serves, if the result has several.
    pub fn field_word(&self, role: Role) -> Option<&str> {
        self.field_words.get(role.field?).map(String::as_str)
    }

    /// The name of a helper that finds `what` for one field: `find_red_value`.
    pub fn finder_name(&self, field: usize, what: &str) -> String {
        match self.field_words.get(field) {
            Some(word) => format!("find_{word}_{what}"),
            None => format!("find_{what}"),
        }
    }

    pub fn texts_for(&self, purpose: TextPurpose) -> Option<&Texts> {
        self.texts.iter().find(|texts| texts.purpose == purpose)
    }

    /// Builds a function with these parameters, each given as its name and the interval of its
    /// arguments. `write` adds the statements, and returns the result.
    pub fn function(
        &mut self,
        parameters: &[(&'static str, Interval)],
        write: impl FnOnce(&mut Body<'_>, &[Expr]) -> Expr,
    ) -> Function {
        crate::interrupt::checkpoint();
        let mut body = Body::new(self);
        let parameters: Vec<Expr> =
            parameters.iter().map(|&(name, interval)| body.declare(name, interval)).collect();
        let result = write(&mut body, &parameters);
        body.finish(parameters.len(), result)
    }

    /// Makes a function a helper, and returns the index by which [`Body::call`] knows it.
    pub fn add(&mut self, name: impl Into<String>, function: Function) -> usize {
        self.helpers.push(Helper { name: name.into(), comment: None, function });
        self.helpers.len() - 1
    }

    /// Like [`Program::add`], for a name that another helper may have. It then gets a number.
    pub fn add_another(&mut self, [stem, comment]: [&'static str; 2], function: Function) -> usize {
        let earlier: usize = self.helpers.iter().filter(|one| one.name.starts_with(stem)).count();
        let name: String =
            if earlier == 0 { stem.into() } else { format!("{stem}{}", earlier + 1) };
        self.helpers.push(Helper { name, comment: Some(comment), function });
        self.helpers.len() - 1
    }

    pub fn helper_named(&self, name: &str) -> Option<usize> {
        self.helpers.iter().position(|helper| helper.name == name)
    }

    /// The index of the helper that implements this operation, if there is one.
    pub fn implementing(&self, intrinsic: Intrinsic) -> Option<usize> {
        self.helpers.iter().position(|helper| helper.function.intrinsic == Some(intrinsic))
    }

    /// The same, but if there is no such helper yet, `write` makes it.
    pub fn shared(
        &mut self,
        intrinsic: Intrinsic,
        write: impl FnOnce(&mut Self) -> Helper,
    ) -> usize {
        self.implementing(intrinsic).unwrap_or_else(|| {
            let mut helper: Helper = write(self);
            helper.function.intrinsic = Some(intrinsic);
            while self.helper_named(&helper.name).is_some() {
                helper.name.insert_str(0, "other_");
            }
            self.helpers.push(helper);
            self.helpers.len() - 1
        })
    }
}
