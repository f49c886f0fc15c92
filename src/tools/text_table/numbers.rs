//! Spells the values of a source that has numbers rather than cells: an array, one of Unicode's
//! files, or any file whose values are scaled or given a type.

use dabiao_codegen::builder::{self, Column, Numbers, Points, Scalar};

use super::{Gathered, heading_for};
use crate::batch::table::{Builder, Flaw};
use crate::tools::sources::Loaded;
use crate::tools::sources::place::Place;

/// The error says where and why.
pub(super) fn gather(loaded: Loaded) -> Result<Gathered, String> {
    let Loaded {
        builder: builder::Builder { points, columns, labels, has_default, .. },
        key_places,
        ..
    } = loaded;
    let heading = |(at, column): (usize, &Column)| {
        column.name.clone().unwrap_or(heading_for(at, columns.len()))
    };
    let mut builder = Builder::new(columns.iter().enumerate().map(heading).collect());
    builder.has_default = has_default;
    let place_of =
        move |entry: usize| key_places.get(entry).copied().unwrap_or(Place::Entry(entry));
    let (axes, keys) = match points {
        Points::Grid(axes) => (Some(axes), Vec::new()),
        Points::Keys(keys) => (None, keys),
    };
    for entry in 0..columns[0].count() {
        let here = |flaw: Flaw| place_of(entry).say(flaw);
        if let Some(keys) = keys.get(entry) {
            builder.push_keys(*keys.start(), *keys.end()).map_err(here)?;
        }
        builder.push_cells(columns.iter().map(|one| text_of(one, entry, &labels))).map_err(here)?;
    }
    Ok(Gathered { builder, axes, place_of: Box::new(place_of) })
}

/// A float has the fewest digits that tell it from its neighbours.
fn text_of(column: &Column, entry: usize, labels: &[String]) -> String {
    if column.dont_care.binary_search(&entry).is_ok() {
        return String::new();
    }
    let number: i128 = match &column.numbers {
        Numbers::Whole(all) => all[entry],
        Numbers::Real(all) => return all[entry].to_string(),
    };
    match column.scalar {
        Some(Scalar::Bool) => (number != 0).to_string(),
        Some(Scalar::Float(32)) => format!("{:?}", f32::from_bits(number as u32)),
        Some(Scalar::Float(_)) => format!("{:?}", f64::from_bits(number as u64)),
        Some(Scalar::Char) => char::from_u32(number as u32).map(String::from).unwrap_or_default(),
        Some(Scalar::Label) => labels[number as usize].clone(),
        _ => number.to_string(),
    }
}
