//! A table as one sequence of numbers, which its fingerprint hashes.
//!
//! One table has many spellings, so the hash is of its values and not of its file. A comment or a
//! change to hex leaves a generated file current.
//!
//! ```text
//! the list 5, 7                5, 7
//! the same from index 1        START + 1, 5, 7
//! the map 3 → 5                KEY + 3, KEY + 3, 5
//! ```
//!
//! Stored files have these hashes, so the tags and their order must never change.

use std::ops::RangeInclusive;

use dabiao_codegen::builder::{
    BilinearMap, Builder, Column, ColumnNumbers, Font, Formula, FormulaDomain, Points, Scalar, Text,
};

use crate::sources::loaded::{Loaded, TypesOrigin};

// A list of whole numbers from index 0 must always be just those numbers. So all else has a tag
// added, which puts it beyond 64 bits.
const START: i128 = 1 << 80;
const REAL: i128 = 1 << 96;
const KEY: i128 = 2 << 96;
const TEXT: i128 = 3 << 96;
const DONT_CARE: i128 = 4 << 96;
const TRUTHS: i128 = 5 << 96;
const LABELS: i128 = 6 << 96;
const SIZE: i128 = 7 << 96;
const TYPE: i128 = 8 << 96;
const LABEL_NUMBER: i128 = 9 << 96;
const METRIC: i128 = 10 << 96;

impl Loaded {
    /// The numbers that stand for all that the source says. The options are hashed apart from
    /// these.
    pub(super) fn identity(&self) -> impl Iterator<Item = i128> {
        let Builder { points, columns, labels, label_numbers, texts, arrays, font, .. } =
            &self.builder;
        let (domain, keys): (&[RangeInclusive<i128>], &[RangeInclusive<i128>]) = match points {
            Points::Grid(domain) => (domain, &[]),
            Points::Keys(keys) => (&[], keys),
            Points::Formula(Formula { arguments: FormulaDomain::Whole(range), .. }) => {
                (std::slice::from_ref(range), &[])
            }
            Points::Surface(surface) => (&surface.axes, &[]),
            Points::Texts(_) | Points::Formula(_) => (&[], &[]),
        };
        let text_keys: &[Text] = if let Points::Texts(keys) = points { keys } else { &[] };
        let map: Option<&BilinearMap> =
            if let Points::Surface(surface) = points { surface.function.as_map() } else { None };
        let starts = domain.iter().map(|range| *range.start()).filter(|&start| start != 0);
        let rows = domain.iter().skip(1).filter(|_| self.has_own_shape);
        let types: String = self.types_from(TypesOrigin::Compiler).unwrap_or_default();
        let family = arrays.iter().filter(|_| arrays.len() > 1).flat_map(|array| &array.shape);
        (starts.map(|start| START + start))
            .chain(types.into_bytes().into_iter().map(|letter| TYPE + i128::from(letter)))
            .chain(rows.map(|range| SIZE + range.end() - range.start()))
            .chain(family.map(|&size| SIZE + size as i128))
            .chain(keys.iter().flat_map(|range| [KEY + range.start(), KEY + range.end()]))
            .chain(self.corners.iter().flatten().map(|&number| real_identity(number)))
            .chain(map.into_iter().flat_map(map_identity))
            .chain(columns.iter().flat_map(column_identity))
            .chain(labels.iter().flat_map(|label| text_identity(label.as_bytes())))
            .chain(label_numbers.iter().map(|&number| LABEL_NUMBER + i128::from(number)))
            .chain(text_keys.iter().chain(texts.all()).flat_map(|text| text_identity(text)))
            .chain(font.iter().flat_map(|font| font_identity(font)))
    }
}

/// A font's own numbers, and then each glyph's advance and ink. Its box is left out, as a lookup may
/// choose another.
fn font_identity(font: &Font) -> impl Iterator<Item = i128> {
    let own =
        [font.depth as i16, font.ascent, font.descent].map(|number| METRIC + i128::from(number));
    own.into_iter().chain(font.glyphs.iter().flat_map(|glyph| {
        let pixels = glyph
            .ink()
            .map(|(x, y, level)| (i128::from(x) << 40) + (i128::from(y) << 8) + i128::from(level));
        [METRIC + i128::from(glyph.advance)].into_iter().chain(pixels)
    }))
}

/// A map's axes, each after its length, and then its cells.
fn map_identity(map: &BilinearMap) -> impl Iterator<Item = i128> {
    let lists = map.axes.iter().chain([&map.cells]);
    lists.flat_map(|list| {
        [SIZE + list.len() as i128].into_iter().chain(list.iter().copied().map(real_identity))
    })
}

fn real_identity(value: f64) -> i128 {
    REAL + i128::from(value.to_bits())
}

/// A text's length, and then its bytes.
fn text_identity(text: &[u8]) -> impl Iterator<Item = i128> {
    [TEXT + text.len() as i128].into_iter().chain(text.iter().copied().map(i128::from))
}

/// A column's name, its kind, its values, and the positions that do not matter.
fn column_identity(column: &Column) -> impl Iterator<Item = i128> {
    let (whole, real): (&[i128], &[f64]) = match &column.numbers {
        ColumnNumbers::Whole(values) => (values, &[]),
        ColumnNumbers::Real(values) => (&[], values),
    };
    // Any other type is among the options.
    let kind: Option<i128> = match column.scalar {
        Some(Scalar::Bool) => Some(TRUTHS),
        Some(Scalar::Label) => Some(LABELS),
        _ => None,
    };
    (column.name.iter().flat_map(|name| text_identity(name.as_bytes())))
        .chain(kind)
        .chain(whole.iter().copied())
        .chain(real.iter().copied().map(real_identity))
        .chain(column.dont_care.iter().map(|&place| DONT_CARE + place as i128))
}
