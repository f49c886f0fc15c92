//! A list of texts, and the way from a place in it to that text.

use std::sync::Arc;

use super::Interval;

/// Any bytes.
pub type Text = Vec<u8>;

/// The keys of a map, in the order given. No two are the same, or differ only by a case that is
/// ignored.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct TextKeys {
    pub keys: Arc<Vec<Text>>,
    pub ignores_case: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Texts {
    pub purpose: Purpose,
    pub all: Arc<Vec<Text>>,
    /// Whether Rust and Python give them as bytes. Otherwise they are all UTF-8.
    pub are_bytes: bool,
    /// It takes a text's place in the list. `keeping` says what it returns.
    pub helper: usize,
    pub keeping: Keeping,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Values,
    /// The labels, as they were spelled.
    Spellings,
    /// The keys, as they were given.
    Keys,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keeping {
    /// The texts are printed in a row, with a NUL after each. The helper returns where one starts,
    /// and for the place after the last one, the end of all.
    Pooled,
    /// The helper writes a text and a NUL into a buffer of this size, and returns the text's length.
    Encoded { capacity: usize },
}

impl TextKeys {
    /// The interval from the shortest key's length to the longest's.
    pub fn lengths(&self) -> Interval {
        let lengths = self.keys.iter().map(|key| Interval::only(key.len() as i128));
        lengths.fold(Interval::NONE, Interval::union)
    }
}

impl Texts {
    /// The size of the buffer, if they are decoded into one.
    pub fn capacity(&self) -> Option<usize> {
        if let Keeping::Encoded { capacity } = self.keeping { Some(capacity) } else { None }
    }

    /// The bytes that are printed beside the program's arrays.
    pub fn pool_bytes(&self) -> usize {
        match self.keeping {
            Keeping::Pooled => self.all.iter().map(|text| text.len() + 1).sum(),
            Keeping::Encoded { .. } => 0,
        }
    }
}

impl Purpose {
    /// One word for one such text, from which generated code makes its names.
    pub fn word(self) -> &'static str {
        match self {
            Self::Values => "text",
            Self::Spellings => "spelling",
            Self::Keys => "key",
        }
    }

    /// The name of the function that gives one by its place.
    pub fn accessor(self) -> String {
        format!("{}_at", self.word())
    }

    pub fn pool_constant(self) -> String {
        format!("{}S", self.word().to_uppercase())
    }

    pub fn pool_comment(self) -> String {
        format!("Each {}, and a NUL after it.", self.word())
    }
}
