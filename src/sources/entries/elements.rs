//! [`Elements`], the one interface through which a source gives its cells, be it rows of text, an
//! array in source code or in an object file, or the results of a function.
//!
//! A source is an array of *elements*, each with one cell for each *member*. Cells are numbered in
//! row-major order:
//!
//! ```text
//! struct { int x, y; } t[3] = {{1, 2}, {3, 4}, {5, 6}};
//!
//! shape [3]    members x, y    cell(3) is t[1].y, which is 4
//! ```

use std::borrow::Cow;
use std::rc::Rc;

use dabiao_codegen::builder::Scalar;

use crate::options::{Message, message};
use crate::sources::literals::SourceNumber;
use crate::sources::{Error, Place, Spec};

/// One cell, as far as its source has interpreted it.
#[derive(Clone)]
pub(crate) enum SourceCell<'a> {
    /// A number that the source has parsed or computed.
    Number(SourceNumber),
    /// A string or a name in source code. It is never read as a number.
    Word(Rc<str>),
    /// A cell of a file, which is a number or a word as its column needs.
    Text(&'a [u8]),
    /// A null among a caller's values. It counts as an empty cell, but never as the empty text.
    Missing,
}

impl SourceCell<'_> {
    /// The cell as text. A number is spelled out.
    pub fn text(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Number(number) => number.to_string().into_bytes().into(),
            Self::Word(word) => word.as_bytes().into(),
            Self::Text(text) => (*text).into(),
            Self::Missing => Cow::default(),
        }
    }

    /// Whether the cell is missing, or has only blanks.
    pub fn is_empty(&self) -> bool {
        !matches!(self, Self::Number(_)) && self.text().trim_ascii().is_empty()
    }
}

/// A source's cells. `at` is always a cell's position in row-major order.
pub(crate) trait Elements {
    /// The size of each dimension. A struct's members are not a dimension.
    fn shape(&self) -> &[usize];

    /// What each element is made of. It is empty where the source does not say.
    fn members(&self) -> &[ElementMember];

    fn cell(&self, at: usize) -> SourceCell<'_>;

    /// Where a cell is, for a message. A source without lines gives the first index of its element.
    fn place(&self, at: usize) -> Place {
        let element: usize = at / self.members().len();
        Place::Entry(element / self.shape()[1..].iter().product::<usize>())
    }

    /// An error about a cell: where it is, and then the reason.
    fn refuse(&self, at: usize, reason: Message) -> Error {
        self.place(at).refuse(reason)
    }

    /// For a cell of a file, its column from 0.
    fn column_of(&self, _at: usize) -> Option<usize> {
        None
    }

    /// Whether the source has picked the columns already, so that its members are just those that
    /// the spec asks for, in the spec's order.
    fn are_chosen(&self) -> bool {
        false
    }

    /// Whether a comma within a number is more likely its decimal mark than a thousands separator.
    fn expects_decimal_commas(&self) -> bool {
        false
    }

    /// The type of one column of so many, where the source tells it otherwise than by a member.
    fn written_type(&self, _column: usize, _columns: usize) -> Option<Scalar> {
        None
    }

    /// The number of a constant of the user's enum.
    fn number_of(&self, _label: &str) -> Option<i128> {
        None
    }
}

/// Describes one of the cells that every element has: a column of a file, or a number in a struct.
#[derive(Clone)]
pub(crate) struct ElementMember {
    /// Its heading, or its path within a struct, such as `size.width`. Any further ones are its
    /// aliases in a union.
    pub names: Vec<String>,
    /// Its type, where `None` stands for the narrowest integer. The error is a clause that says why
    /// it has no value, such as `is a pointer`.
    pub scalar: Result<Option<Scalar>, &'static str>,
    /// Whether a union lays other members over it.
    pub is_overlaid: bool,
}

impl ElementMember {
    pub fn unnamed(scalar: Result<Option<Scalar>, &'static str>) -> Self {
        Self { names: vec![String::new()], scalar, is_overlaid: false }
    }

    pub fn named(name: String) -> Self {
        Self { names: vec![name], ..Self::unnamed(Ok(None)) }
    }

    pub fn name(&self) -> Option<&str> {
        Some(&*self.names[0]).filter(|name| !name.is_empty())
    }
}

/// Where a cell comes from. Only a message needs to know.
#[derive(Clone, Copy)]
pub(in crate::sources) enum Site<'a> {
    /// At this position among a source's elements.
    Among(&'a dyn Elements, usize),
    /// In the option `--default`.
    Default,
}

impl Site<'_> {
    pub fn place(self) -> Option<Place> {
        if let Self::Among(elements, at) = self { Some(elements.place(at)) } else { None }
    }

    /// What a message calls the cell.
    pub fn name(self) -> Message {
        let Self::Among(elements, at) = self else { return Spec::DEFAULT.into() };
        elements
            .column_of(at)
            .map(|column| column + 1)
            .map_or("the value".into(), |number| message!("the value in column {number}"))
    }
}
