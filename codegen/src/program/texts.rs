//! The texts in a lookup: its keys, and the lists that its results refer to.
//!
//! A program computes only with integers, so a getter returns a text as its *place* in a list. Each
//! list, a [`Texts`], names the helper that turns a place into the text, either by finding it in a
//! pool or by decoding it:
//!
//! ```text
//! texts     "on", "off"
//! pool      o n \0 o f f \0
//! helper    0 -> 0, 1 -> 3, 2 -> 7
//! ```

use std::sync::Arc;

use super::{Interval, Program};

/// A longer list stays in its pool, since a `match` of its literals would be slow to compile.
const MAX_LITERALS: usize = 4096;

/// A string of bytes, which need not be UTF-8.
pub type Text = Vec<u8>;

/// The keys of a map from text, in the order given. No two are equal, nor equal but for case if
/// case is ignored.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct TextKeys {
    pub keys: Arc<Vec<Text>>,
    /// Whether an ASCII letter matches in either case.
    pub ignores_case: bool,
}

/// A list of texts, and how the lookup gets each from its place.
#[derive(Clone, Debug)]
pub(crate) struct Texts {
    pub purpose: TextPurpose,
    pub all: Arc<Vec<Text>>,
    /// Whether Rust and Python give the texts as bytes. Otherwise they are all UTF-8.
    pub are_bytes: bool,
    /// The helper that takes a text's place in the list. What it returns depends on how the texts
    /// are stored.
    pub helper: usize,
    pub storage: TextStorage,
    /// How a text is found, for the comments of the generated file. These sentences are kept apart
    /// from the program's, since they change with the storage.
    pub steps: Vec<String>,
}

/// What a list of texts is to the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextPurpose {
    /// The table's values.
    Values,
    /// The labels, as they were spelled.
    Spellings,
    /// The keys, as they were given.
    Keys,
}

/// How a list of texts is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextStorage {
    /// The texts are printed in a row, with a NUL after each. The helper returns where one starts.
    /// For the place after the last, it returns the end of the pool.
    Pooled,
    /// The texts are compressed. The helper writes one and a NUL into a buffer of this size, and
    /// returns the text's length.
    Encoded { capacity: usize },
    /// Each text is a string literal, and the helper is not used. The compiler adds an address and
    /// a length for each, which together take up to `overhead` bytes.
    Literal { overhead: usize },
}

impl TextKeys {
    /// The interval from the shortest key's length to the longest's.
    pub fn lengths(&self) -> Interval {
        let lengths = self.keys.iter().map(|key| Interval::only(key.len() as i128));
        lengths.fold(Interval::NONE, Interval::union)
    }
}

impl Texts {
    /// The size of the buffer, if the texts are decoded into one.
    pub fn capacity(&self) -> Option<usize> {
        if let TextStorage::Encoded { capacity } = self.storage { Some(capacity) } else { None }
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.storage, TextStorage::Literal { .. })
    }

    /// The size of the pool or the literals, which are printed beside the program's arrays.
    pub fn pool_bytes(&self) -> usize {
        match self.storage {
            TextStorage::Pooled => self.all.iter().map(|text| text.len() + 1).sum(),
            TextStorage::Encoded { .. } => 0,
            TextStorage::Literal { overhead } => {
                self.all.iter().map(|text| text.len() + overhead).sum()
            }
        }
    }
}

impl Program {
    /// Turns each pool that they suit into string literals, and says whether there was one. Its
    /// helper becomes the identity. Bytes stay in their pool, since they need no check of UTF-8.
    pub fn spell_as_literals(&mut self, overhead: usize) -> bool {
        let mut helpers: Vec<(usize, Interval)> = Vec::new();
        for texts in &mut self.texts {
            let is_pooled_text: bool = texts.storage == TextStorage::Pooled && !texts.are_bytes;
            if is_pooled_text && (1..=MAX_LITERALS).contains(&texts.all.len()) {
                texts.storage = TextStorage::Literal { overhead };
                texts.steps = vec![format!(
                    "Each {} is a string literal, and is counted here with {overhead} bytes for its \
                     address and length.",
                    texts.purpose.word()
                )];
                helpers.push((texts.helper, Interval::below(texts.all.len())));
            }
        }
        for &(helper, places) in &helpers {
            self.helpers[helper].function =
                self.function(&[("place", places)], |_, at| at[0].clone());
        }
        !helpers.is_empty()
    }
}

impl TextPurpose {
    /// One word for one such text, from which generated code makes its names.
    pub fn word(self) -> &'static str {
        match self {
            Self::Values => "text",
            Self::Spellings => "spelling",
            Self::Keys => "key",
        }
    }

    /// The name of the generated function that gives a text by its place.
    pub fn accessor(self) -> String {
        format!("{}_at", self.word())
    }

    /// The name of the pool in generated code.
    pub fn pool_constant(self) -> String {
        format!("{}S", self.word().to_uppercase())
    }

    pub fn pool_comment(self) -> String {
        format!("Each {}, and a NUL after it.", self.word())
    }
}
