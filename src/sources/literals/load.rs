//! Reads the chosen array of a source text, and shows it to `entries` as [`Elements`]. An error
//! about a cell then has the line and the column of its literal.

use dabiao_codegen::MAX_ENTRIES;
use dabiao_codegen::builder::Scalar;

use super::{Diagnostic, ElementValue, LiteralArray, ReadOptions, SourceCode};
use crate::options::Message;
use crate::sources::entries::{self, ElementMember, Elements, SourceCell};
use crate::sources::loaded::TypesOrigin;
use crate::sources::{Error, Loaded, NoteHandler, Place, Spec};

/// Makes a table of the array that the spec asks for.
pub(in crate::sources) fn load<'a>(
    source: &SourceCode<'a>,
    spec: &'a Spec,
    on_note: NoteHandler<'_>,
) -> Result<Loaded, Error> {
    let context = ReadOptions {
        has_labels: spec.has_words(),
        takes_names: spec.labels,
        takes_map: spec.keys,
        dont_care: spec.dont_care.as_deref(),
        target: spec.target,
        needs_type: spec.types.is_empty() && spec.scale.is_empty() && !spec.keeps_fractions(),
    };
    let shape = spec.shape.as_ref().filter(|_| !entries::takes_rows_apart(spec));
    let array: LiteralArray = source.array(
        spec.array.as_deref(),
        shape.map(|shape| &shape.0[..]),
        context,
        MAX_ENTRIES,
    )?;
    let loaded: Loaded = entries::load(&LiteralElements { source, array: &array }, spec, on_note)?;
    array.notes.iter().for_each(|note| on_note(source.say(note.clone())));
    Ok(Loaded { types_origin: TypesOrigin::SourceText, ..loaded })
}

/// An array, with the text that its places refer to.
struct LiteralElements<'a> {
    source: &'a SourceCode<'a>,
    array: &'a LiteralArray,
}

impl Elements for LiteralElements<'_> {
    fn shape(&self) -> &[usize] {
        &self.array.shape
    }

    fn members(&self) -> &[ElementMember] {
        &self.array.members
    }

    fn cell(&self, at: usize) -> SourceCell<'_> {
        match self.array.entries[at].item.clone() {
            ElementValue::Number(number) => SourceCell::Number(number),
            ElementValue::Word(word) => SourceCell::Word(word),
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
        self.source.say(Diagnostic { place: self.array.entries[at].place, reason }).into()
    }
}
