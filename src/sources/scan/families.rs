//! Finds the arrays of an image that belong together.
//!
//! Arrays of one type are related if one is a copy, a stride or a rotation of another. They are
//! also related if their names differ only in one number, as `twiddle16` and `twiddle32` do, since
//! one pointer often chooses among such a *series*. A family is all the arrays that a chain of
//! those relations connects.

use std::collections::BTreeMap;

use dabiao_codegen::builder::{ColumnNumbers, Scalar, bases_of};

use super::offers::PricedArrays;
use crate::sources::Spec;
use crate::sources::object::Image;

/// A shorter array is part of many by chance.
const MIN_ENTRIES: usize = 8;

/// A family is offered if it saves at least so many tenths of what its arrays do apart. One type of
/// pointer for them all is worth the rest.
const MIN_TENTHS_SAVED: u64 = 9;

/// An array that may be in a family, with its values.
type ListedArray<'p, 'image, 'a> = (&'p PricedArrays<'image, 'a>, Vec<i64>);

/// The families among these arrays. Each keeps their order.
pub(super) fn among<'p, 'image, 'a>(
    arrays: &'p [PricedArrays<'image, 'a>],
) -> Vec<Vec<&'p PricedArrays<'image, 'a>>> {
    let mut by_type: BTreeMap<String, Vec<ListedArray<'_, '_, '_>>> = BTreeMap::new();
    for array in arrays {
        let [column] = &array.loaded.builder.columns[..] else { continue };
        let (Some(scalar), ColumnNumbers::Whole(numbers)) = (column.scalar, &column.numbers) else {
            continue;
        };
        if scalar != Scalar::Text && numbers.len() >= MIN_ENTRIES {
            let values: Vec<i64> = numbers.iter().map(|&number| number as i64).collect();
            by_type.entry(scalar.to_string()).or_default().push((array, values));
        }
    }
    by_type.values().flat_map(|candidates| connected(candidates)).collect()
}

/// The families among arrays of one type.
fn connected<'p, 'image, 'a>(
    candidates: &[ListedArray<'p, 'image, 'a>],
) -> Vec<Vec<&'p PricedArrays<'image, 'a>>> {
    let values: Vec<&[i64]> = candidates.iter().map(|(_, values)| &values[..]).collect();
    let mut labels: Vec<usize> = bases_of(&values);
    let mut firsts: BTreeMap<[&str; 2], usize> = BTreeMap::new();
    for (number, (array, _)) in candidates.iter().enumerate() {
        for series in series_of(&array.variables[0].name) {
            let [joined, own] =
                [*firsts.entry(series).or_insert(number), number].map(|at| labels[at]);
            labels.iter_mut().filter(|label| **label == own).for_each(|label| *label = joined);
        }
    }
    let mut families: BTreeMap<usize, Vec<&PricedArrays<'_, '_>>> = BTreeMap::new();
    for (label, (array, _)) in labels.into_iter().zip(candidates) {
        families.entry(label).or_default().push(array);
    }
    families.into_values().filter(|members| members.len() > 1).collect()
}

/// For each number in a name, what stands before it and after it.
pub(super) fn series_of(name: &str) -> impl Iterator<Item = [&str; 2]> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let starts = name.match_indices(is_digit).map(|(at, _)| name.split_at(at));
    let starts = starts.filter(move |(before, _)| !before.ends_with(is_digit));
    starts.map(move |(before, rest)| [before, rest.trim_start_matches(is_digit)])
}

/// The offer for a family, unless its arrays are better off apart.
pub(super) fn priced<'image, 'a>(
    image: &Image<'a>,
    members: &[&PricedArrays<'image, 'a>],
    options: &Spec,
) -> Option<PricedArrays<'image, 'a>> {
    let variables = members.iter().map(|one| one.variables[0]).collect();
    let family = PricedArrays::of(image, variables, options).ok()?;
    let saved_apart: u64 = members.iter().map(|one| one.offer.savings()[1]).sum();
    let [_, saved] = family.offer.savings();
    (saved > 0 && 10 * saved >= MIN_TENTHS_SAVED * saved_apart).then_some(family)
}
