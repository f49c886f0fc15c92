//! A table's file as the batch engine wants it: with each value as text.

mod cells;
mod numbers;

use std::fmt::Display;
use std::io::Read;
use std::ops::RangeInclusive;

use crate::batch::Table;
use crate::batch::table::{Beyond, BuildError, Builder, Key};
use crate::sources::place::Place;
use crate::sources::{self, Columns, Entries, Reading, SourceOptions, Surveyed};
use crate::text::{Notation, Note};
use cells::Cells;

/// What becomes of a list's indices.
#[derive(Clone, Copy)]
pub(crate) struct Indices<'a> {
    pub origin: &'a [i128],
    pub beyond: Beyond,
}

/// All the entries, in the file's order.
struct Gathered {
    builder: Builder,
    /// Entries with keys have none.
    axes: Option<Vec<RangeInclusive<i128>>>,
    place_of: Box<dyn Fn(usize) -> Place>,
}

/// The error says where and why.
pub(crate) fn read(
    input: impl Read,
    options: SourceOptions<'_>,
    indices: Indices<'_>,
    mut on_note: impl FnMut(&dyn Display),
) -> Result<Table, String> {
    let are_computed: bool = !options.factors.is_empty()
        || !options.types.is_empty()
        || matches!(options.entries, Entries::Points { .. });
    let gathered: Gathered = if are_computed {
        numbers::gather(sources::read(input, options, on_note)?)?
    } else {
        // The answers are text, so no declared type has to hold a default.
        let with_decimals = SourceOptions { keeps_fractions: true, types: &[None], ..options };
        match sources::read_unless_cells(input, with_decimals, &mut on_note)? {
            Reading::Loaded(loaded) => numbers::gather(*loaded)?,
            Reading::Rows(rows) => gather_cells(rows, options, |note: &Note| on_note(note))?,
        }
    };
    gathered.finish(indices)
}

fn gather_cells(
    input: impl Read,
    mut options: SourceOptions<'_>,
    mut on_note: impl FnMut(&Note),
) -> Result<Gathered, String> {
    let mut input = Surveyed::new(input);
    options.vocabulary.has_line_breaks = true;
    if options.entries == Entries::Keys {
        options.vocabulary.has_labels = true;
        let columns: Columns = Columns::of(&mut input, options, &mut on_note);
        return columns.read::<Cells<'_>>(input, options, on_note);
    }
    if options.notation == Notation::Whole {
        options.notation = Notation::Decimal;
    }
    options.vocabulary.has_non_finite = true;
    let signs = input.list_signs(options);
    options.vocabulary.has_labels |= signs.has_words;
    let columns: Columns = match signs.is_one_column && options.columns.is_empty() {
        true => Columns::Only(["1".to_owned()]),
        false => Columns::OfList,
    };
    columns.read::<Cells<'_>>(input, options, on_note)
}

impl Gathered {
    fn finish(self, Indices { origin, beyond }: Indices<'_>) -> Result<Table, String> {
        let Self { builder, axes, place_of } = self;
        let Some(mut axes) = axes else {
            return builder.finish_keys().map_err(|error| match error {
                BuildError::Repeated { key: Key::Number(key), entries } => {
                    sources::repeated(key, entries.map(place_of))
                }
                BuildError::Repeated { key, entries } => {
                    sources::repeated_text(key, entries.map(place_of))
                }
                _ => error.to_string(),
            });
        };
        sources::start_at(&mut axes, origin)?;
        Ok(builder.finish_grid(axes, beyond))
    }
}

/// The heading of a field that has none, by its column's place from 0.
fn heading_for(column: usize, fields: usize) -> String {
    if fields == 1 { "value".to_owned() } else { format!("column{}", column + 1) }
}
