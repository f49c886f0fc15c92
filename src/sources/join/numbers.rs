//! Spells out the values of a source that has numbers rather than cells: an array, one of Unicode's
//! files, or any file whose values are scaled or given a type.
//!
//! Such a source is loaded just as for `pack`, and its columns are turned back into text. With
//! `--scale 10`, the cell `1.5` is answered as `15`. An entry that does not matter becomes an empty
//! cell.

use std::fmt;

use dabiao_codegen::builder::{self, Column, ColumnNumbers, Points, Scalar, Text};

use super::{JoinEntries, heading_for};
use crate::batch::index::BuildError;
use crate::batch::index::text_key::escaped;
use crate::batch::table::JoinTableBuilder;
use crate::sources::entries::key_range::KeySpelling;
use crate::sources::{Error, Loaded, Place};

/// Copies a loaded table's keys, and its values as text.
pub(super) fn gather(loaded: Loaded) -> Result<JoinEntries, Error> {
    let Loaded {
        builder: builder::Builder { points, columns, labels, texts, has_default, ignores_case, .. },
        key_sites,
        key_heading,
        ..
    } = loaded;
    let heading =
        |(at, column): (usize, &Column)| heading_for(column.name.as_deref(), at, columns.len());
    let mut builder = JoinTableBuilder::new(columns.iter().enumerate().map(heading).collect());
    (builder.has_default, builder.keys.ignores_case, builder.key_heading) =
        (has_default, ignores_case, key_heading);
    let site_of = move |entry: usize| {
        key_sites.get(entry).copied().unwrap_or((Place::Entry(entry), KeySpelling::DECIMAL))
    };
    for entry in 0..columns[0].count() {
        let here = |error: BuildError| site_of(entry).0.refuse(error.to_string());
        // A default has no key.
        let pushed: Option<Result<(), BuildError>> = match &points {
            Points::Grid(_) | Points::Formula(_) | Points::Surface(_) => None,
            Points::Keys(keys) => {
                keys.get(entry).map(|keys| builder.keys.push_keys(*keys.start(), *keys.end()))
            }
            Points::Texts(keys) => keys
                .get(entry)
                .map(|key| builder.keys.push_text_key([escaped(key[..].into())].into_iter())),
        };
        pushed.transpose().map_err(here)?;
        let cell = |column: &Column| match (&column.numbers, column.scalar) {
            _ if column.dont_care.binary_search(&entry).is_ok() => Text::new(),
            (ColumnNumbers::Whole(all), Some(Scalar::Text)) => {
                texts.all()[all[entry] as usize].clone()
            }
            _ => text_of(column, entry, &labels).into_bytes(),
        };
        builder.push_cells(columns.iter().map(cell)).map_err(here)?;
    }
    let axes = if let Points::Grid(axes) = points { Some(axes) } else { None };
    Ok(JoinEntries { builder, axes, site_of: Box::new(site_of) })
}

/// A float with the fewest digits that read back as the same float, as in `0.1`, `3` or `1e20`.
fn shortest(float: impl fmt::Debug) -> String {
    format!("{float:?}").trim_end_matches(".0").to_owned()
}

/// One value as text.
fn text_of(column: &Column, entry: usize, labels: &[String]) -> String {
    let number: i128 = match &column.numbers {
        ColumnNumbers::Whole(all) => all[entry],
        ColumnNumbers::Real(all) => return shortest(all[entry]),
    };
    match column.scalar {
        Some(Scalar::Bool) => (number != 0).to_string(),
        Some(Scalar::Float(32)) => shortest(f32::from_bits(number as u32)),
        Some(Scalar::Float(_)) => shortest(f64::from_bits(number as u64)),
        Some(Scalar::Char) => char::from_u32(number as u32).map(String::from).unwrap_or_default(),
        Some(Scalar::Label) => labels[number as usize].clone(),
        _ => number.to_string(),
    }
}
