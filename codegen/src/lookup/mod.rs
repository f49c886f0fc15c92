//! A verified program, with all that is known about how to print it.
//!
//! A [`Lookup`] is what packing makes and what the printers in `emit` take. It holds a `Verified`
//! program, so nothing can be printed that has not been proved. Its other fields add no steps: they
//! name the result's parts, list the optional items, and place or shorten the output.
//!
//! - `extras` describes the optional items, such as `NAME_copy`.
//! - `example` chooses the call that a C header shows.
//! - `interface` lets the Python package call a lookup without compiling it.
//! - `math` wraps a lookup whose getters are functions of libm.

mod example;
mod extras;
mod interface;
#[cfg(feature = "approximate")]
mod math;

pub(crate) use example::{Example, ExampleArguments, LONGEST_EXAMPLE_TEXT};
pub(crate) use extras::{
    COUNT_SUMMARY, CopyLoop, ENTRIES_SUMMARY, EntryKeys, EntryList, Extras, Many, POINTER_SUMMARY,
    Pointers, SPELLING_SUMMARY,
};
pub use interface::{Interface, Takes};
#[cfg(feature = "approximate")]
pub use math::{MathCost, MathLibrary};
use proc_macro2::{Ident, TokenStream};

use crate::program::{GlyphHelpers, IntType, Record, Signature, TextPurpose, Texts};
use crate::verify::{Accuracy, SpecifiedKeys, Verified};
use crate::{Error, Name, Section, Target, names};

/// Static arrays and a function over them, checked against the table they were made from.
///
/// Print it with [`Lookup::to_rust`], [`Lookup::to_c`] or [`Lookup::to_python`], or splice its Rust
/// into your own tokens:
///
/// ```
/// let lookup = dabiao_codegen::Table::from_fn("square", 0..10, |i| i * i)?.pack()?;
/// let module = quote::quote! { mod tables { #lookup } };
/// assert!(module.to_string().contains("fn square_get"));
/// # Ok::<(), dabiao_codegen::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Lookup {
    pub(crate) name: Name,
    pub(crate) verified: Verified,
    pub(crate) target: Target,
    /// The shape of the result, with its labels and the names of its fields.
    pub(crate) record: Record,
    pub(crate) accuracy: Option<Accuracy>,
    /// The significant bits of the results, if the getters are functions of libm.
    pub(crate) math_bits: Option<u32>,
    pub(crate) extras: Extras,
    /// The call that a C header shows.
    pub(crate) example: Option<Example>,
    pub(crate) wrapper: Option<&'static HandWrittenGetter>,
    pub(crate) section: Option<Section>,
    /// The command that made the file, already safe to put in a comment.
    pub(crate) command: Option<String>,
    /// Whether a printer may add data to gain speed. It may not for a small chip, for the goal of
    /// size, or within a budget of flash.
    pub(crate) has_flash_to_spare: bool,
    /// See [`Lookup::compact`].
    pub(crate) is_compact: bool,
    /// Whether its long arrays are decoded at run time. It is then compact too.
    pub(crate) is_unpacked: bool,
    /// The visibility of the public items in Rust, which has been checked to be one.
    pub(crate) visibility: String,
    /// The lines that stand in for the summary of `NAME_get` in Rust.
    pub(crate) doc: Option<Vec<String>>,
}

/// A `NAME_get` that is written by hand, for arguments that a program cannot take, such as the
/// digits of a number of rods. It calls the program's first helper, and is printed in place of the
/// getters. It is tested, and not proved.
#[derive(Debug)]
pub(crate) struct HandWrittenGetter {
    /// The sentences of its doc comment.
    pub documentation: fn() -> Vec<String>,
    /// What one call of the helper deals with, for the estimate of time: "each pair of digits".
    pub unit_of_work: &'static str,
    /// Writes the function in Rust, from the names of the private module and the helper, and the
    /// helper's integer type.
    pub rust: fn(&Ident, &Ident, IntType) -> HandWrittenRust,
    /// Writes the function's definition in C, from the names of the function, the helper and the
    /// macro that casts. Its first line must be the whole heading, from which the prototype is
    /// made.
    pub c: fn(&str, &str, &str) -> String,
    /// Writes the function's parameters and body in Python, from the name of the helper.
    pub python: fn(&str) -> [String; 2],
}

/// The tokens of a [`HandWrittenGetter`] in Rust.
pub(crate) struct HandWrittenRust {
    /// All that follows the function's name.
    pub function: TokenStream,
    /// What the function needs in the private module.
    pub private_items: TokenStream,
}

impl Lookup {
    /// A lookup that returns one plain number, with no optional items.
    pub(crate) fn new(name: Name, verified: Verified, target: Target) -> Self {
        Self {
            name,
            example: Example::among(SpecifiedKeys::Grid, &verified),
            verified,
            target,
            record: Record::default(),
            accuracy: None,
            math_bits: None,
            extras: Extras::default(),
            wrapper: None,
            section: None,
            command: None,
            has_flash_to_spare: target.may_be_large(),
            is_compact: false,
            is_unpacked: false,
            visibility: "pub".to_owned(),
            doc: None,
        }
    }

    /// The errors that were found on the whole domain, if the table [allows
    /// any](crate::Table::within).
    pub fn accuracy(&self) -> Option<Accuracy> {
        self.accuracy
    }

    /// What the generated `NAME_get` returns, worked out here: a number for each field. A `bool` is
    /// 0 or 1, a label its place, and a float its bits. A text is counted from 0, in order of first
    /// use. A lookup that takes text gives `None`.
    ///
    /// ```
    /// let lookup = dabiao_codegen::Table::from_fn("square", -9..=9, |i| i * i)?.pack()?;
    /// assert_eq!((lookup.get(&[-7]), lookup.get(&[10])), (Some(vec![49]), None));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    pub fn get(&self, arguments: &[i128]) -> Option<Vec<i128>> {
        let mut runner = self.verified.runner();
        let is_taken: bool =
            self.wrapper.is_none() && !self.takes_text() && runner.takes(arguments);
        is_taken.then(|| runner.answer(arguments))?.map(<[i128]>::to_vec)
    }

    /// The same as [`Lookup::get`], for a map whose keys are text.
    pub fn get_by_text(&self, key: impl AsRef<[u8]>) -> Option<Vec<i128>> {
        let mut runner = self.verified.runner();
        self.takes_text().then(|| runner.answer_text(key.as_ref()))?.map(<[i128]>::to_vec)
    }

    /// The program's list of texts for this purpose, if it has one.
    pub(crate) fn texts_for(&self, purpose: TextPurpose) -> Option<&Texts> {
        self.verified.program().texts_for(purpose)
    }

    /// The size of the buffer that a value's text is decoded into, if the texts are compressed.
    pub(crate) fn decoded_capacity(&self) -> Option<usize> {
        self.texts_for(TextPurpose::Values)?.capacity()
    }

    /// The helpers that make a glyph, if the table is a font.
    pub(crate) fn glyphs(&self) -> Option<&GlyphHelpers> {
        self.verified.program().glyphs.as_ref()
    }

    /// Whether the key is text.
    pub(crate) fn takes_text(&self) -> bool {
        self.verified.getters()[0].function.text.is_some()
    }

    /// The proved steps, in a plain notation that belongs to no language. It is for people to read,
    /// and may change in any version.
    ///
    /// ```
    /// let lookup = dabiao_codegen::Table::from_fn("square", 0..10, |i| i * i)?.pack()?;
    /// assert!(lookup.dump().contains("getter get(i: u32 in 0..=9)"));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    pub fn dump(&self) -> String {
        self.verified.program().dump(self.verified.getters())
    }

    /// The size of the arrays, with any texts in a pool. Rust that has them as string literals
    /// takes a few bytes more for each, which its opening comment counts.
    pub fn bytes(&self) -> usize {
        let pools = self.verified.program().texts.iter().map(Texts::pool_bytes);
        let printed =
            self.verified.contents().filter(|&(id, _)| self.verified.filler(id).is_none());
        printed.map(|(_, bytes)| bytes.len()).chain(pools).sum()
    }

    /// Puts the arrays in a linker section.
    #[must_use]
    pub fn in_section(self, section: Section) -> Self {
        Self { section: Some(section), ..self }
    }

    /// Makes the source short, for a judge that limits its size: the data becomes printable text
    /// of at most 1.4 bytes a byte, which each read decodes in place.
    ///
    /// ```
    /// let table = dabiao_codegen::Table::from_fn("cube", 0..9999_u64, |i| i.pow(3) % 65521)?;
    /// let lookup = table.pack()?.compact();
    /// assert!(lookup.to_c().len() < lookup.bytes() * 14 / 10 + 3000);
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    #[must_use]
    pub fn compact(self) -> Self {
        Self { is_compact: true, ..self }
    }

    /// Records the command that makes the file, word by word, for its opening comment.
    #[must_use]
    pub fn made_by(self, command: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let words: Vec<String> =
            command.into_iter().map(|word| names::shell_word(word.as_ref())).collect();
        Self { command: Some(words.join(" ")), ..self }
    }

    /// In Rust, gives the functions and types this visibility in place of `pub`. An empty text
    /// makes them private.
    ///
    /// ```
    /// let lookup = dabiao_codegen::Table::from_fn("square", 0..10, |i| i * i)?.pack()?;
    /// let code = lookup.with_visibility("pub(crate)")?.with_doc("A digit's square.").to_rust();
    /// assert!(code.contains("pub(crate) const fn square_get"));
    /// assert!(code.contains("/// A digit's square."));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the text is not one of Rust's visibilities.
    pub fn with_visibility(self, visibility: &str) -> Result<Self, Error> {
        Ok(Self { visibility: names::rust_visibility(visibility)?, ..self })
    }

    /// In Rust, opens the doc comment of `NAME_get` with this Markdown, in place of our summary.
    #[must_use]
    pub fn with_doc(self, text: &str) -> Self {
        Self { doc: Some(text.lines().map(names::comment_line).collect()), ..self }
    }

    /// A signature's doc comment, with the table's name in place of `NAME`.
    pub(crate) fn documentation(&self, signature: &Signature) -> Vec<String> {
        let own: String = format!("`{}", self.name);
        signature.documentation.iter().map(|line| line.replace("`NAME", &own)).collect()
    }

    /// The table's name, an underscore and `word`. Every name in C has that form, which keeps the
    /// names of two tables apart.
    pub(crate) fn prefixed(&self, word: &str) -> String {
        format!("{}_{word}", self.name)
    }
}
