//! An array in the form in which it is printed.
//!
//! A program's [`Array`] says what a read gives. A [`PrintedArray`] says what stands in the source
//! file, which may be a string of bytes where the program has 32-bit numbers.

use std::sync::Arc;

use super::identifiers::numbered;
use super::spelling::{ArrayRules, Spelling};
use crate::program::{Array, IntType, Role};
use crate::verify::Verified;
use crate::{Lookup, text};

/// An array that is printed. A read of it gives one element.
pub(super) struct PrintedArray {
    /// The number by which the program's reads refer to it.
    pub id: usize,
    /// Lower-case words, joined by underscores. No other array has the same.
    pub name: String,
    /// The comment above it.
    pub description: String,
    pub spelling: Spelling,
    /// Whether its bytes are best read as characters.
    pub is_text: bool,
    /// Whether each element is the bits of an `f32`, and so is written in hex.
    pub has_floats: bool,
    pub element: IntType,
    /// The bytes of its elements, little-endian.
    pub contents: Arc<Vec<u8>>,
    /// The bytes in each row, if it is a string that is cut into rows. Each ends in a NUL.
    pub row_length: Option<usize>,
}

impl PrintedArray {
    /// The program's array number `id`, which holds `contents`, as a language with these rules
    /// prints it. `field` is the word for the field that it serves.
    pub fn new(
        id: usize,
        name: String,
        field: Option<&str>,
        original @ (array, role): &(Arc<Array>, Role),
        contents: &Arc<Vec<u8>>,
        rules: ArrayRules,
        lookup: &Lookup,
    ) -> Self {
        let spelling: Spelling = rules.spelling(lookup, id, original);
        let (element, contents, row_length) = rules.stored(array, contents, spelling);
        let packing: Option<String> = array.packing.as_ref().map(|packing| format!(", {packing}"));
        let about: String = format!("{}{}.", role.description(), packing.unwrap_or_default());
        let description: String = field
            .map_or_else(|| text::capitalised(&about), |word| format!("For `{word}`: {about}"));
        Self {
            id,
            name,
            description,
            spelling,
            is_text: role.is_text && !matches!(spelling, Spelling::Filled(_)),
            has_floats: false,
            element,
            contents,
            row_length,
        }
    }

    /// The number of elements.
    pub fn length(&self) -> usize {
        self.contents.len() / (self.element.bits as usize / 8)
    }

    /// The value of each element, with the sign that its type gives it.
    pub fn elements(&self) -> impl Iterator<Item = i128> {
        self.element.elements_of(&self.contents)
    }
}

/// The name of each array that a program reads: its role, after the field that it serves. Compact
/// source does without the field.
pub(super) fn array_names(verified: &Verified, is_compact: bool) -> Vec<String> {
    let name = |id: usize| {
        let (_, role): &(Arc<Array>, Role) = &verified.program().arrays[id];
        match verified.program().field_word(*role).filter(|_| !is_compact) {
            Some(word) => format!("{word}_{}", role.name),
            None => role.name.to_owned(),
        }
    };
    let names: Vec<String> = verified.contents().map(|(id, _)| name(id)).collect();
    numbered(names.iter().map(String::as_str))
}
