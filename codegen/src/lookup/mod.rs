//! A verified program, with all that is said about how to print it.

mod extras;
mod interface;

pub(crate) use extras::{
    COUNT_SUMMARY, Copier, ENTRIES_SUMMARY, EntryKeys, EntryList, Extras, Many, SPELLING_SUMMARY,
};
pub use interface::{Interface, Takes};
use proc_macro2::{Ident, TokenStream};

use crate::program::{IntType, Purpose, Record, Signature, Texts};
use crate::verify::{Accuracy, Verified};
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
    pub(crate) record: Record,
    pub(crate) accuracy: Option<Accuracy>,
    pub(crate) extras: Extras,
    pub(crate) wrapper: Option<&'static Wrapper>,
    pub(crate) section: Option<Section>,
    pub(crate) command: Option<String>,
    pub(crate) is_compact: bool,
    /// The visibility of the public items in Rust, which has been checked to be one.
    pub(crate) visibility: String,
    /// The lines that stand in for the summary of `NAME_get` in Rust.
    pub(crate) doc: Option<Vec<String>>,
}

/// A `NAME_get` that is written by hand, for arguments that a program cannot take. It calls the
/// program's first helper, and is printed in place of the getters. It is tested, and not proved.
#[derive(Debug)]
pub(crate) struct Wrapper {
    pub documentation: fn() -> Vec<String>,
    /// What the estimate of the helper's time is for.
    pub unit_of_work: &'static str,
    /// Writes it in Rust, from the private module, the helper, and the type of its arguments and its result.
    pub rust: fn(&Ident, &Ident, IntType) -> RustWrapper,
    /// Writes it in C, from the names of the function, of the helper and of the macro that casts.
    pub c: fn(&str, &str, &str) -> String,
    /// Writes its parameters and its body in Python, from the name of the helper.
    pub python: fn(&str) -> [String; 2],
}

pub(crate) struct RustWrapper {
    /// All that follows the function's name.
    pub function: TokenStream,
    pub private_items: TokenStream,
}

impl Lookup {
    pub(crate) fn new(name: Name, verified: Verified, target: Target) -> Self {
        Self {
            name,
            verified,
            target,
            record: Record::default(),
            accuracy: None,
            extras: Extras::default(),
            wrapper: None,
            section: None,
            command: None,
            is_compact: false,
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

    pub(crate) fn texts_for(&self, purpose: Purpose) -> Option<&Texts> {
        self.verified.program().texts_for(purpose)
    }

    /// The size of the buffer in a value's text, if those are compressed.
    pub(crate) fn decoded_capacity(&self) -> Option<usize> {
        self.texts_for(Purpose::Values)?.capacity()
    }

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

    /// The size of the arrays.
    pub fn bytes(&self) -> usize {
        let pools = self.verified.program().texts.iter().map(Texts::pool_bytes);
        self.verified.contents().map(|(_, bytes)| bytes.len()).chain(pools).sum()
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
    /// assert!(code.contains("pub(crate) const fn square_get") && code.contains("/// A digit's square."));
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

    /// A signature's sentences, with the names that it has in this lookup.
    pub(crate) fn documentation(&self, signature: &Signature) -> Vec<String> {
        let own: String = format!("`{}", self.name);
        signature.documentation.iter().map(|line| line.replace("`NAME", &own)).collect()
    }

    /// Every name in C is the table's plus one word, so no two tables' names can collide.
    pub(crate) fn prefixed(&self, word: &str) -> String {
        format!("{}_{word}", self.name)
    }
}
