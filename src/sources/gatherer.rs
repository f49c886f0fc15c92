//! What the readers of lists and of keys hand their cells to.

use std::io::Read;
use std::ops::RangeInclusive;

use dabiao_codegen::builder::{Points, Text, TextBudget};

use super::fields::Fields;
use super::loaded::grid;
use super::place::Place;
use super::placed_cell::PlacedCell;
use super::survey::Surveyed;
use super::{Loaded, SourceOptions, key_range};
use crate::text::kernel::Run;
use crate::text::{Cause, Fault, Header, InputError, Note, Vocabulary};

pub(crate) trait Gatherer<'a>: Sized {
    type Gathered;

    /// Whether it takes cells just as they are, empty ones too, so that a kernel can find them.
    const KEEPS_TEXT: bool;

    /// The error says which option does not suit so many fields.
    fn new(
        input: &mut Surveyed<impl Read>,
        options: SourceOptions<'a>,
        fields: usize,
        on_note: &mut impl FnMut(&Note),
    ) -> Result<Self, String>;

    /// Comes before the first row. The first of the header's columns are those of the keys.
    fn name(&mut self, header: &Header, key_columns: usize);

    /// `end` is the cell of the last key, where that has a column of its own.
    fn push_keys(&mut self, key: PlacedCell<'_>, end: Option<&[u8]>) -> Result<(), Fault>;

    fn push(&mut self, field: usize, cell: PlacedCell<'_>) -> Result<(), Fault>;

    /// Takes rows of keys and texts, one a line from `line` on. Returns how many: it stops without
    /// a word at one that may be at fault.
    fn push_run(&mut self, _run: &Run<'_>, _line: u64) -> usize {
        0
    }

    /// How many entries it has.
    fn rows(&self) -> usize;

    /// The first field's last value, as a whole number, or else 0.
    fn last_rounded(&self) -> i128 {
        0
    }

    fn has_label(&self, text: &str) -> bool;

    /// Settles the doubts that are left once the file's rows have all been read.
    fn settle(&self) -> Result<Option<Note>, InputError> {
        Ok(None)
    }

    /// Entries with keys have no shape. The error says where and why.
    fn finish(self, shape: Option<&[usize]>) -> Result<Self::Gathered, String>;
}

/// Gathers numbers, for the generator.
pub(super) struct Values<'a> {
    fields: Fields<'a>,
    vocabulary: Vocabulary<'a>,
    keys: Vec<RangeInclusive<i128>>,
    text_keys: Vec<Text>,
    budget: TextBudget,
    key_places: Vec<Place>,
}

impl<'a> Gatherer<'a> for Values<'a> {
    type Gathered = Loaded;

    const KEEPS_TEXT: bool = false;

    fn new(
        input: &mut Surveyed<impl Read>,
        options: SourceOptions<'a>,
        fields: usize,
        on_note: &mut impl FnMut(&Note),
    ) -> Result<Self, String> {
        let fields = Fields::new(options, &input.labelled_fields(options, fields, on_note)?)?;
        Ok(Self {
            fields,
            vocabulary: options.vocabulary,
            keys: Vec::new(),
            text_keys: Vec::new(),
            budget: TextBudget::default(),
            key_places: Vec::new(),
        })
    }

    fn name(&mut self, header: &Header, key_columns: usize) {
        self.fields.name(&header.columns[key_columns..], |column| header.heading(column));
    }

    fn push_keys(&mut self, key: PlacedCell<'_>, end: Option<&[u8]>) -> Result<(), Fault> {
        if self.vocabulary.has_text_keys {
            let text: Text = key.text_key()?.into_owned();
            self.budget
                .spend(&text)
                .map_err(|error| Fault::new(Cause::Range, error.to_string()))?;
            self.text_keys.push(text);
        } else {
            self.keys.push(key_range::parse(key.text, end, &self.vocabulary)?);
        }
        self.key_places.push(Place::Line(key.line));
        Ok(())
    }

    fn push(&mut self, field: usize, cell: PlacedCell<'_>) -> Result<(), Fault> {
        self.fields.push(field, cell)
    }

    fn rows(&self) -> usize {
        self.fields.rows()
    }

    fn last_rounded(&self) -> i128 {
        self.fields.last_rounded()
    }

    fn has_label(&self, text: &str) -> bool {
        self.fields.labels.has(text)
    }

    fn settle(&self) -> Result<Option<Note>, InputError> {
        self.fields.settle()
    }

    fn finish(self, shape: Option<&[usize]>) -> Result<Loaded, String> {
        let points: Points = match shape {
            Some(sizes) => grid(sizes),
            None if self.vocabulary.has_text_keys => Points::Texts(self.text_keys),
            None => Points::Keys(self.keys),
        };
        Ok(Loaded { key_places: self.key_places, ..self.fields.finish(points)? })
    }
}
