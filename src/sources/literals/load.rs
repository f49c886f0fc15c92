//! Reads the chosen arrays of a source text, and shows them to `entries` as [`Elements`]. An error
//! about a cell then has the line and the column of its literal.

use dabiao_codegen::MAX_ENTRIES;
use dabiao_codegen::builder::Scalar;

use super::{Diagnostic, ElementValue, LiteralArray, ReadOptions, SourceCode};
use crate::options::Message;
use crate::sources::entries::{self, ElementMember, Elements, SourceCell};
use crate::sources::loaded::TypesOrigin;
use crate::sources::{Error, Loaded, NoteHandler, Place, Spec};

/// Makes a table of the arrays that the spec asks for.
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
    let shape: Option<&[usize]> = shape.map(|shape| &shape.0[..]);
    let read = |wanted: Option<&'a str>| {
        Ok(LiteralElements { source, array: source.array(wanted, shape, context, MAX_ENTRIES)? })
    };
    let all: Vec<LiteralElements<'_>> =
        spec.wanted_arrays().into_iter().map(read).collect::<Result<_, Error>>()?;
    let elements: Vec<&dyn Elements> = all.iter().map(|one| one as &dyn Elements).collect();
    let loaded: Loaded = entries::load_arrays(&elements, spec, on_note)?;
    all.iter().flat_map(|one| &one.array.notes).for_each(|note| on_note(source.say(note.clone())));
    Ok(Loaded { types_origin: TypesOrigin::SourceText, ..loaded })
}

/// An array, with the text that its places refer to.
struct LiteralElements<'a> {
    source: &'a SourceCode<'a>,
    array: LiteralArray,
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
