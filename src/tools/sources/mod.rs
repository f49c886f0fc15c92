//! The sources of a user's table. Each reads its entries into the generator's one builder.
//!
//! ```text
//! rows, an array in source or object code, Unicode's files, a formula ─▶ fields ─▶ builder
//! ```

mod accumulator;
pub(crate) mod array;
pub(crate) mod computed;
mod decimals;
mod directives;
mod doubts;
pub(crate) mod exact;
mod fields;
mod file;
pub(crate) mod formula;
mod key;
mod keys;
mod labels;
pub(crate) mod list;
pub(crate) mod literals;
mod loaded;
pub(crate) mod object;
mod options;
pub(crate) mod place;
mod points;
mod polyline;
mod survey;
mod ucd;
pub(crate) mod variable;

use std::io::Read;

use array::Reading;
pub(crate) use loaded::Loaded;
pub(crate) use options::{Entries, FileFormat, ResultType, SourceOptions, is_float};

use crate::text::Note;

/// The error says where and why.
pub(crate) fn read(
    input: impl Read,
    options: SourceOptions<'_>,
    mut on_note: impl FnMut(&dyn std::fmt::Display),
) -> Result<Loaded, String> {
    let input = match options.format {
        Some(FileFormat::Ucd) => return ucd::read(input, options, on_note),
        _ => match array::read(input, options, &mut on_note)? {
            Reading::Array(loaded) => return Ok(loaded),
            Reading::Rows(input) => input,
        },
    };
    match options.entries {
        Entries::List => list::read(input, options, |note: &Note| on_note(note)),
        Entries::Keys => keys::read(input, options, |note: &Note| on_note(note)),
        Entries::Points { is_inverse } => points::read(input, options, is_inverse, on_note),
    }
}
