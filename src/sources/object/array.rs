//! [`ArrayVariable`]: one array of a file, with its type and its bytes.

use std::collections::BTreeSet;
use std::path::PathBuf;

use dabiao_codegen::builder::Scalar;

use super::pointers::{StoredText, StoredTexts};
use super::sections::{InitialData, Location};
use super::types::{ArrayType, Leaf};
use crate::sources::spec::ResultType;

// The clauses that say why an array has no values, each to follow its name.
pub(super) const LEFT_OUT: &str = "is declared, but is not in the file; the compiler or the linker \
    has left it out, so make use of it, or build without -O";
pub(super) const FILLED_LATER: &str = "gets its values only when the program runs, so they are not \
    in the file; declare it constexpr, or pack a function that computes them";
pub(super) const PERHAPS_FILLED_LATER: &str = "may get values only when the program starts, as \
    something in its file does; declare it constexpr, or in C const";
pub(super) const AMBIGUOUS: &str = "is declared with different types at one address, as a weak \
    array and its replacement may be; give the object file that has the one you mean";
pub(super) const UNTYPED: &str = "has no type in the debug information, as happens to __flash with \
    an old avr-gcc; give its file of source, to be read by its compiler";

/// A variable that is an array, or an array that a variable holds or refers to.
pub(crate) struct ArrayVariable<'a> {
    /// The variable's name, and then the path to any member, as in `font.widths`.
    pub name: String,
    pub(super) is_member: bool,
    /// The namespaces, classes and functions around it, outermost first.
    pub(super) scopes: Vec<String>,
    /// The name of the file that was compiled.
    pub(super) unit: String,
    /// The name of the file that declares it, which may be a header.
    pub(super) file: String,
    /// The path of that file, where it was built.
    pub source: Option<PathBuf>,
    pub line: u64,
    pub(super) ty: ArrayType,
    /// Where its elements are. The debug information may have the values of one that takes no room.
    pub(super) location: Option<Location>,
    /// Its initial values. The error is a clause that says why the file does not have them.
    pub(super) contents: Result<InitialData<'a>, &'static str>,
    pub(super) texts: StoredTexts<'a>,
    /// Whether it is declared const, or lies in a section that cannot be written.
    pub is_constant: bool,
    /// Whether it is the data of a lookup that Dabiao has generated.
    pub is_generated: bool,
}

impl<'a> ArrayVariable<'a> {
    pub fn bytes(&self) -> u64 {
        self.ty.bytes()
    }

    /// Its bytes, and those of each string that it points to.
    pub fn bytes_with_texts(&self) -> u64 {
        let distinct: BTreeSet<_> =
            self.stored_texts().map(|one| (one.location, one.size)).collect();
        // A linker lets a string share the end of another.
        let mut counted: Location = (0, 0);
        let new_bytes = |((section, start), size): (Location, u64)| {
            let first: u64 = if counted.0 == section { start.max(counted.1) } else { start };
            counted = counted.max((section, start.saturating_add(size)));
            start.saturating_add(size).saturating_sub(first)
        };
        self.bytes() + distinct.into_iter().map(new_bytes).sum::<u64>()
    }

    pub(super) fn stored_texts(&self) -> impl Iterator<Item = StoredText<'a>> {
        self.texts.values().flatten().copied()
    }

    /// Drops each array that another points to as a string, since that one counts it already.
    pub fn drop_texts_of_others(all: &mut Vec<&Self>) {
        let texts = all.iter().flat_map(|array| array.stored_texts().filter(|text| text.size > 0));
        let texts: BTreeSet<Location> = texts.map(|text| text.location).collect();
        all.retain(|array| array.location.is_none_or(|own| !texts.contains(&own)));
    }

    /// Whether a leaf is a string, or null, in every element.
    pub(super) fn has_text_in(&self, leaf: &Leaf) -> bool {
        let last: u64 = self.bytes().saturating_sub(self.ty.element_bytes) + leaf.first_bit / 8;
        leaf.text.is_some() && self.texts.contains_key(&last)
    }

    /// The type of each member, if some are strings, which have to be asked for. Otherwise none.
    pub fn types_with_texts(&self) -> Vec<ResultType> {
        let of_leaf = |leaf: &Leaf| match self.has_text_in(leaf) {
            true => ResultType(Some(Scalar::Text)),
            false => ResultType(leaf.member.scalar.ok().flatten()),
        };
        let has_texts: bool = self.ty.leaves.iter().any(|leaf| self.has_text_in(leaf));
        self.ty.leaves.iter().filter(|_| has_texts).map(of_leaf).collect()
    }

    /// Whether it takes room.
    pub fn is_stored(&self) -> bool {
        self.location.is_some()
    }

    /// Whether the compiler or the linker has dropped it.
    pub fn is_left_out(&self) -> bool {
        matches!(self.contents, Err(LEFT_OUT))
    }

    pub fn has_lost_its_type(&self) -> bool {
        matches!(self.contents, Err(UNTYPED))
    }

    /// Its name as C++ qualifies it.
    pub fn path(&self) -> String {
        self.scopes.iter().map(|scope| format!("{scope}::")).collect::<String>() + &self.name
    }
}
