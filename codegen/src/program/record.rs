//! The type that a lookup returns, and how it is put together from numbers.
//!
//! A getter's answer is a flat list of integers, its *outputs*. A [`Scalar`] says what one output
//! stands for, and a [`Pattern`] how they nest. A [`Record`] adds the user's names. The printers
//! build the user's value from these, outside the program.
//!
//! ```text
//! type       (u8, [f32; 2])
//! pattern    Tuple([One, Array(One, 2)])
//! scalars    Unsigned(8), Float(32), Float(32)
//! answer     7, 0x3f800000, 0x40000000            which is (7, [1.0, 2.0])
//! ```

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Font, IntType, Interval, Text};

/// The type of one number in what a lookup returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// The output is 0 or 1.
    Bool,
    /// An integer of so many bits, with no sign.
    Unsigned(u32),
    /// An integer of so many bits, with a sign.
    Signed(u32),
    /// A float of so many bits. The output is its bit pattern.
    Float(u32),
    /// The output is a code point.
    Char,
    /// The output is the number of one of the table's labels.
    Label,
    /// The output is a place among the table's texts.
    Text,
    /// The output is a place among the table's texts, each of which is an expression in Rust.
    Expression,
    /// The output is a place among the font's glyphs.
    Glyph,
}

/// How outputs make up a value. Each `One` takes the next output.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Pattern {
    #[default]
    One,
    Tuple(Vec<Pattern>),
    Array(Box<Pattern>, usize),
}

/// The shape of what a lookup returns. Its labels and field names are the user's own words, which
/// are made into identifiers only when they are printed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub pattern: Pattern,
    /// The user's names for the fields. If there are any, the pattern is a tuple that is printed as
    /// a struct.
    pub field_names: Vec<String>,
    /// The user's Rust type to build, in place of declaring one.
    pub path: Option<String>,
    /// The labels. Every output that is a label draws on this one list.
    pub labels: Vec<String>,
    /// The number of each label, where those are not simply their places.
    pub label_numbers: Vec<i32>,
    /// The user's Rust enum to use for the labels, in place of declaring one.
    pub labels_path: Option<String>,
    /// The texts or the expressions, which all scalars of their kind share. No two are the same.
    pub texts: Arc<Vec<Text>>,
    /// Whether the texts were given as bytes, or some is not UTF-8.
    pub has_bytes: bool,
    /// Whether the texts are stored compressed, and decoded by the lookup.
    pub is_compressed: bool,
    /// The Rust type of the expressions.
    pub expression_type: Option<String>,
    /// The glyphs, if the table is a font.
    pub font: Option<Arc<Font>>,
}

impl Record {
    /// Each label, paired with the number that stands for it.
    pub fn numbered_labels(&self) -> impl Iterator<Item = (i32, &String)> {
        let numbers =
            (0..).map(|place: i32| *self.label_numbers.get(place as usize).unwrap_or(&place));
        numbers.zip(&self.labels)
    }

    /// The word after the table's name in the name of the labels' type.
    pub fn label_type_suffix(&self) -> &'static str {
        if self.pattern == Pattern::One { "value" } else { "label" }
    }

    /// The word after the table's name in the name of a decoded text's type.
    pub fn decoded_type_suffix(&self) -> &'static str {
        if self.pattern == Pattern::One { "value" } else { "decoded" }
    }

    /// The name of a member of `tuple`, which must be borrowed from this record's pattern. Only the
    /// outermost tuple can have the user's names, and the others have `_0`, `_1` and so on.
    pub fn member_name(&self, tuple: &Pattern, number: usize) -> String {
        let named = self.field_names.get(number).filter(|_| std::ptr::eq(tuple, &self.pattern));
        named.cloned().unwrap_or_else(|| format!("_{number}"))
    }
}

impl Scalar {
    pub(crate) const U32: Self = Self::Unsigned(32);

    /// The real number that an output of this type stands for.
    pub(crate) fn real(self, result: i128) -> f64 {
        match self {
            Self::Float(32) => f32::from_bits(result as u32).into(),
            Self::Float(_) => f64::from_bits(result as u64),
            _ => result as f64,
        }
    }

    /// The type of the integer that stands for this scalar in a program.
    pub(crate) fn int_type(self) -> IntType {
        match self {
            Self::Bool => IntType::unsigned(1),
            Self::Label => IntType { bits: 32, is_signed: true },
            Self::Char | Self::Text | Self::Expression | Self::Glyph => IntType::unsigned(32),
            Self::Unsigned(bits) | Self::Float(bits) => IntType::unsigned(bits),
            Self::Signed(bits) => IntType { bits, is_signed: true },
        }
    }

    /// Whether it is a whole number, and not one that stands for something else.
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Unsigned(_) | Self::Signed(_))
    }

    /// Whether it stands for one of the table's texts.
    pub fn is_textual(self) -> bool {
        matches!(self, Self::Text | Self::Expression)
    }

    /// The least and the greatest number that can stand for it.
    pub fn range(self) -> RangeInclusive<i128> {
        let Interval { least, most } = self.int_type().interval();
        least..=most
    }
}

impl From<IntType> for Scalar {
    fn from(IntType { bits, is_signed }: IntType) -> Self {
        if is_signed { Self::Signed(bits) } else { Self::Unsigned(bits) }
    }
}

/// A scalar displays as Rust names its type.
impl fmt::Display for Scalar {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => formatter.write_str("bool"),
            Self::Unsigned(bits) => write!(formatter, "u{bits}"),
            Self::Signed(bits) => write!(formatter, "i{bits}"),
            Self::Float(bits) => write!(formatter, "f{bits}"),
            Self::Char => formatter.write_str("char"),
            Self::Label => formatter.write_str("label"),
            Self::Text => formatter.write_str("text"),
            Self::Expression => formatter.write_str("expression"),
            Self::Glyph => formatter.write_str("glyph"),
        }
    }
}

impl Pattern {
    /// How many outputs the pattern takes.
    pub(crate) fn outputs(&self) -> usize {
        match self {
            Self::One => 1,
            Self::Tuple(parts) => parts.iter().map(Self::outputs).fold(0, usize::saturating_add),
            Self::Array(item, count) => item.outputs().saturating_mul(*count),
        }
    }

    pub(crate) fn has_array(&self) -> bool {
        matches!(self, Self::Array(..)) || self.parts().into_iter().any(Self::has_array)
    }

    /// Its members, in order.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        match self {
            Self::One => Vec::new(),
            Self::Tuple(parts) => parts.iter().collect(),
            Self::Array(item, count) => vec![item; *count],
        }
    }

    /// Each member, with its share of a list that has an item for each output.
    pub(crate) fn split<'a, T>(&self, mut items: &'a [T]) -> Vec<(&Self, &'a [T])> {
        let mut shares: Vec<(&Self, &[T])> = Vec::new();
        for part in self.parts() {
            let (own, rest) = items.split_at(part.outputs());
            shares.push((part, own));
            items = rest;
        }
        shares
    }
}
