//! What a table needs of an array, be it in source code, in an object file or from a function.

use dabiao_codegen::builder::Scalar;

use super::super::literals::{Array, Item, Source, SourceError};
use super::super::place::Place;

/// Each method takes a number's position in row-major order. A struct has one for each member.
pub(crate) trait Elements {
    /// The size of each dimension. A struct's members are none.
    fn shape(&self) -> &[usize];

    /// What each element is made of. It is empty where no compiler has said.
    fn members(&self) -> &[Member];

    fn item(&self, at: usize) -> Item;

    /// The type that source text declares for one column of so many.
    fn written_type(&self, _column: usize, _columns: usize) -> Option<Scalar> {
        None
    }

    /// The number of a constant of the user's enum.
    fn number_of(&self, _label: &str) -> Option<i128> {
        None
    }

    fn place(&self, at: usize) -> Place;

    /// The reason, after where the number is.
    fn say(&self, at: usize, reason: String) -> String {
        self.place(at).say(reason)
    }
}

/// One number of an element.
#[derive(Clone)]
pub(crate) struct Member {
    /// Its path within a struct, such as `size.width`. Any further ones are its aliases in a union.
    pub names: Vec<String>,
    /// `None` stands for the narrowest integer. The error is a clause that says why it has no
    /// value, such as `is a pointer`.
    pub scalar: Result<Option<Scalar>, &'static str>,
    /// Whether a union lays other members over it.
    pub is_overlaid: bool,
}

impl Member {
    pub fn unnamed(scalar: Result<Option<Scalar>, &'static str>) -> Self {
        Self { names: vec![String::new()], scalar, is_overlaid: false }
    }
}

/// An array as it is written in source code.
pub(super) struct Written<'a> {
    pub source: &'a Source<'a>,
    pub array: &'a Array,
}

impl Elements for Written<'_> {
    fn shape(&self) -> &[usize] {
        &self.array.shape
    }

    fn members(&self) -> &[Member] {
        &[]
    }

    fn item(&self, at: usize) -> Item {
        self.array.entries[at].item.clone()
    }

    fn written_type(&self, column: usize, columns: usize) -> Option<Scalar> {
        let types: &[Option<Scalar>] = &self.array.types;
        let common = || types[0].filter(|_| types.iter().all(|other| *other == types[0]));
        if types.len() == columns { types[column] } else { common() }
    }

    fn number_of(&self, label: &str) -> Option<i128> {
        self.array.constants.get(label).copied()
    }

    fn place(&self, at: usize) -> Place {
        Place::Line(self.source.line_of(self.array.entries[at].place))
    }

    fn say(&self, at: usize, reason: String) -> String {
        self.source.say(&SourceError { place: self.array.entries[at].place, reason })
    }
}
