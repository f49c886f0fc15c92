//! An array as it is written in source code, as a table's elements.

use dabiao_codegen::builder::Scalar;

use super::{Array, Item, Source, SourceError};
use crate::options::Message;
use crate::sources::entries::{Cell, Elements, Member};
use crate::sources::{Error, Place};

pub(crate) struct Written<'a> {
    pub source: &'a Source<'a>,
    pub array: &'a Array,
}

impl Elements for Written<'_> {
    fn shape(&self) -> &[usize] {
        &self.array.shape
    }

    fn members(&self) -> &[Member] {
        &self.array.members
    }

    fn cell(&self, at: usize) -> Cell<'_> {
        match self.array.entries[at].item.clone() {
            Item::Number(number) => Cell::Number(number),
            Item::Word(word) => Cell::Word(word),
        }
    }

    fn written_type(&self, column: usize, columns: usize) -> Option<Scalar> {
        let types: &[Option<Scalar>] = &self.array.types;
        let common = || types.first()?.filter(|_| types.iter().all(|other| *other == types[0]));
        if types.len() == columns { types[column] } else { common() }
    }

    fn number_of(&self, label: &str) -> Option<i128> {
        self.array.constants.get(label).copied()
    }

    fn place(&self, at: usize) -> Place {
        Place::Line(self.source.line_of(self.array.entries[at].place))
    }

    fn refuse(&self, at: usize, reason: Message) -> Error {
        self.source.say(SourceError { place: self.array.entries[at].place, reason }).into()
    }
}
