//! The sources of a user's table. Each reads its entries into the generator's one builder.
//!
//! ```text
//! rows, an array in source or object code, Unicode's files, a formula ─▶ fields ─▶ builder
//! ```

mod accumulator;
pub(crate) mod array;
mod columns;
pub(crate) mod compiled;
pub(crate) mod computed;
mod decimals;
mod directives;
mod doubts;
pub(crate) mod exact;
mod fields;
mod file;
pub(crate) mod followed;
pub(crate) mod formula;
mod gatherer;
pub(crate) mod join;
pub(crate) mod key_range;
mod keys;
mod labels;
pub(crate) mod list;
pub(crate) mod literals;
mod loaded;
pub(crate) mod object;
mod options;
pub(crate) mod place;
mod placed_cell;
mod points;
mod polyline;
pub(crate) mod scan;
mod survey;
mod ucd;
pub(crate) mod variable;

use std::fmt::Display;
use std::io::Read;

pub(crate) use array::Reading;
pub(crate) use columns::Columns;
pub(crate) use fields::default_cells;
pub(crate) use gatherer::Gatherer;
use gatherer::Values;
pub(crate) use loaded::{Loaded, TypesOrigin, axes, repeated, repeated_text, start_at};
pub(crate) use options::{Entries, FileFormat, ResultType, SourceOptions, is_float};
pub(crate) use placed_cell::PlacedCell;
pub(crate) use survey::Surveyed;

use crate::text::Note;

/// The error says where and why.
pub(crate) fn read(
    input: impl Read,
    options: SourceOptions<'_>,
    mut on_note: impl FnMut(&dyn Display),
) -> Result<Loaded, String> {
    match read_unless_cells(input, options, &mut on_note)? {
        Reading::Loaded(loaded) => Ok(*loaded),
        Reading::Rows(input) => {
            let (mut input, mut on_note) = (Surveyed::new(input), |note: &Note| on_note(note));
            let columns: Columns = Columns::of(&mut input, options, &mut on_note);
            columns.read::<Values<'_>>(input, options, on_note)
        }
    }
}

/// Reads any source but a list or keys in rows of cells, which it gives back.
pub(crate) fn read_unless_cells<R: Read>(
    input: R,
    options: SourceOptions<'_>,
    on_note: &mut impl FnMut(&dyn Display),
) -> Result<Reading<R>, String> {
    if options.format == Some(FileFormat::Ucd) {
        return ucd::read(input, options, on_note).map(Box::new).map(Reading::Loaded);
    }
    match (array::read(input, options, on_note)?, options.entries) {
        (Reading::Rows(input), Entries::Points { is_inverse }) => {
            points::read(input, options, is_inverse, on_note).map(Box::new).map(Reading::Loaded)
        }
        (reading, _) => Ok(reading),
    }
}
