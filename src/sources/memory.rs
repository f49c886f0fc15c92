//! Values that a caller holds in memory: an array, the rows of a map, or all that its own function
//! returned. The Python package fills a [`HeldArray`], which `entries` reads like any other source.
//!
//! ```text
//! [[1, 2, 3], [4, 5, 6]]   shape [2, 3]   1 field    data 1, 2, 3, 4, 5, 6
//! {22: "ssh", 80: "http"}  shape [2]      2 fields   data 22, "ssh", 80, "http"
//! ```
//!
//! Such values have no written form, so nothing is parsed or guessed at. A column has the type that
//! its values have, which for integers is the narrowest.

use std::ops::RangeInclusive;

use dabiao_codegen::MAX_ENTRIES;
use dabiao_codegen::builder::{Points, Scalar};

use super::compiled::tabulate::refuse_call;
use super::entries::{self, CellRules, ElementMember, Elements, SourceCell};
use super::formula::DomainGrid;
use super::literals::SourceNumber;
use super::{Error, Loaded, NoteHandler, Spec, bail};
use crate::options::Message;

/// One number or text.
pub enum Datum {
    /// A null, which counts as an empty cell does.
    Missing,
    /// A `bool`.
    Truth(bool),
    /// An integer.
    Whole(i128),
    /// A float.
    Real(f64),
    /// A string.
    Text(Box<str>),
    /// A text that need not be UTF-8.
    Bytes(Box<[u8]>),
}

/// An array, each of whose elements has a datum for each field.
#[derive(Default)]
pub struct HeldArray {
    /// The size of each dimension.
    pub shape: Vec<usize>,
    /// The name of each field, which may be empty, and any type that the caller has declared for
    /// it.
    pub fields: Vec<(String, Option<Scalar>)>,
    /// The elements in row-major order, each as one datum for each field.
    pub data: Vec<Datum>,
    /// The name of the function that returned these at each point of the domain, if one did.
    pub function: Option<String>,
}

/// A [`HeldArray`] as [`Elements`].
struct HeldElements<'a> {
    array: &'a HeldArray,
    members: Vec<ElementMember>,
    rules: CellRules<'a>,
    /// The function's domain. It is empty for a plain array.
    domain: Vec<RangeInclusive<i128>>,
}

impl HeldArray {
    /// Checks that a table can have this shape, so that a caller can refuse an array before copying
    /// it.
    pub fn check_shape(shape: &[usize]) -> Result<(), String> {
        let count: usize = shape.iter().copied().fold(1, usize::saturating_mul);
        if (1..=4).contains(&shape.len()) && (1..=MAX_ENTRIES).contains(&count) {
            return Ok(());
        }
        Err(format!(
            "its shape is {shape:?}, but a table has from 1 to 4 dimensions, and from 1 to {MAX_ENTRIES} entries"
        ))
    }

    pub(super) fn load(&self, spec: &Spec, on_note: NoteHandler<'_>) -> Result<Loaded, Error> {
        Self::check_shape(&self.shape)?;
        if self.shape.iter().product::<usize>() * self.fields.len() != self.data.len() {
            bail!("the values do not fill their shape");
        }
        let member = |(name, scalar): &(String, Option<Scalar>)| ElementMember {
            scalar: Ok(*scalar),
            ..ElementMember::named(name.clone())
        };
        let elements = HeldElements {
            array: self,
            members: self.fields.iter().map(member).collect(),
            rules: CellRules::of(spec),
            domain: DomainGrid::new(&spec.domain)?.ranges(),
        };
        let mut loaded: Loaded = entries::load(&elements, spec, on_note)?;
        if self.function.is_some() {
            loaded.builder.points = Points::Grid(elements.domain);
        }
        Ok(loaded)
    }
}

impl Elements for HeldElements<'_> {
    fn shape(&self) -> &[usize] {
        &self.array.shape
    }

    fn members(&self) -> &[ElementMember] {
        &self.members
    }

    fn cell(&self, at: usize) -> SourceCell<'_> {
        match &self.array.data[at] {
            Datum::Missing => SourceCell::Missing,
            Datum::Truth(truth) => SourceCell::Number(SourceNumber::Truth(*truth)),
            Datum::Whole(whole) => SourceCell::Number(SourceNumber::Whole(*whole)),
            Datum::Real(real) => SourceCell::Number(SourceNumber::Float(*real)),
            Datum::Text(text) => SourceCell::Word((**text).into()),
            Datum::Bytes(bytes) => SourceCell::Text(bytes),
        }
    }

    /// A float or a text anywhere in a column gives it that type, unless that entry does not
    /// matter.
    fn written_type(&self, column: usize, columns: usize) -> Option<Scalar> {
        let type_at = |at: usize| match self.array.data[at] {
            Datum::Real(_) => Some((at, Scalar::Float(64))),
            Datum::Text(_) | Datum::Bytes(_) => Some((at, Scalar::Text)),
            _ => None,
        };
        let mut typed = (column..self.array.data.len()).step_by(columns).filter_map(type_at);
        typed.find(|&(at, _)| !self.rules.is_dont_care(&self.cell(at))).map(|(_, scalar)| scalar)
    }

    fn refuse(&self, at: usize, reason: Message) -> Error {
        match &self.array.function {
            Some(function) => refuse_call(function, &self.domain, at / self.members.len(), reason),
            None => self.place(at).refuse(reason),
        }
    }
}
