//! What the user has said about a source.

use dabiao_codegen::Target;
use dabiao_codegen::builder::Scalar;
use num::{BigRational, ToPrimitive};

use super::exact::{self, Factor};
use super::literals::Language;
use crate::text::vocabulary::non_finite;
use crate::text::{Notation, Vocabulary};

/// `None` stands for the narrowest integer, or for `bool` where the values are words such as
/// `true`.
pub(crate) type ResultType = Option<Scalar>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileFormat {
    Rows,
    Code(Language),
    Ucd,
}

/// What a file's rows stand for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Entries {
    /// The values at each index in turn.
    #[default]
    List,
    Keys,
    Points {
        is_inverse: bool,
    },
}

#[derive(Clone, Copy, Default)]
pub(crate) struct SourceOptions<'a> {
    pub format: Option<FileFormat>,
    /// What the file's name suggests.
    pub extension: Option<Language>,
    /// The array to take from source code.
    pub array: Option<&'a str>,
    /// What to take from a file of Unicode's: one property, or the union of several sets.
    pub properties: &'a [String],
    /// Whether the user has said that the numbers are decimal, which mostly goes without saying.
    pub is_decimal: bool,
    /// The chip, where it is known and bears on what source code means.
    pub target: Option<Target>,
    pub entries: Entries,
    pub shape: Option<&'a [usize]>,
    pub key_column: Option<&'a str>,
    /// Whether keys of text that differ only in the case of ASCII letters are the same.
    pub ignores_case: bool,
    /// The column in which each range of keys ends.
    pub end_column: Option<&'a str>,
    pub columns: &'a [String],
    pub has_header: Option<bool>,
    pub has_comments: Option<bool>,
    pub notation: Notation,
    pub vocabulary: Vocabulary<'a>,
    /// Whether words among the values are labels. The vocabulary takes words for texts too.
    pub has_labels: bool,
    /// Whether fractions are kept, for an error to be measured from. Otherwise a number goes to the
    /// nearest value of its type, or the even one of two.
    pub keeps_fractions: bool,
    /// Whether the argument is a float.
    pub takes_float: bool,
    /// Whether a formula may be proved over ranges even though its values could be listed.
    pub may_follow: bool,
    /// These two lists are empty, or have one item for all the fields, or one for each.
    pub factors: &'a [Factor],
    pub types: &'a [ResultType],
    /// The cells of one more row, which is for any argument that has no entry.
    pub default: Option<&'a str>,
}

impl SourceOptions<'_> {
    /// How many of a row's wanted cells make up its keys. They come first.
    pub fn key_columns(&self) -> usize {
        match self.entries {
            Entries::Keys => 1 + usize::from(self.end_column.is_some()),
            _ => 0,
        }
    }

    /// Whether the values of this field are text.
    pub fn has_text_in(&self, field: usize) -> bool {
        self.types.get(if self.types.len() == 1 { 0 } else { field }) == Some(&Some(Scalar::Text))
    }

    /// Whether this field has `--type auto`.
    pub fn wants_narrowest(&self, field: usize) -> bool {
        self.types.get(if self.types.len() == 1 { 0 } else { field }) == Some(&None)
    }

    /// These options, where a cell may be a range of keys or an address, unless the keys are text.
    pub(super) fn with_ranges(self) -> Self {
        let has_ranges: bool = !self.vocabulary.has_text_keys;
        Self { vocabulary: Vocabulary { has_ranges, ..self.vocabulary }, ..self }
    }

    /// The value of the entries that do not matter, for a source that has numbers and not cells.
    pub(super) fn dont_care_number(&self) -> Option<BigRational> {
        self.vocabulary.dont_care.and_then(|text| exact::parse(text.trim()))
    }

    /// That value as a float, which may also be `inf` or `nan`.
    pub(super) fn dont_care_float(&self) -> Option<f64> {
        let number: Option<f64> = self.dont_care_number().and_then(|number| number.to_f64());
        number.or(non_finite(self.vocabulary.dont_care?.trim().as_bytes()))
    }
}

pub(crate) fn is_float(ty: ResultType) -> bool {
    matches!(ty, Some(Scalar::Float(_)))
}
