//! A source that has been read, and what stands for it in a fingerprint.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use dabiao_codegen::builder::{Arguments, Builder, Column, Formula, Numbers, Points, Scalar, Text};
use dabiao_codegen::{Table, Target};

use super::entries::key_range::Spelling;
use super::formula::AVOID;
use super::{Error, Place, Spec};
use crate::options::message;
use crate::text::Quoted;

pub(crate) struct Loaded {
    pub builder: Builder,
    /// For a map, where each entry comes from, and how it spells its key.
    pub key_sites: Vec<(Place, Spelling)>,
    pub key_heading: Option<String>,
    /// Whether the file gave the grid its shape, which no option then records.
    pub has_own_shape: bool,
    pub types_origin: TypesOrigin,
    /// The microcontroller that the source was compiled for.
    pub target: Option<Target>,
    /// The points of a data sheet whose values are not listed.
    pub corners: Vec<[f64; 2]>,
    /// What was read beside the source's own file, such as the headers that it includes.
    pub other_files: Vec<PathBuf>,
}

/// What has settled the types of the results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TypesOrigin {
    /// The options, or else the values.
    Options,
    Compiler,
    SourceText,
}

// A table of whole numbers from index 0 must always be just those numbers in a fingerprint, so all
// else has a tag that puts it beyond 64 bits.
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

/// Indices from 0, for a grid of these sizes.
pub(crate) fn axes(sizes: &[usize]) -> Vec<RangeInclusive<i128>> {
    sizes.iter().map(|&size| 0..=size as i128 - 1).collect()
}

/// Gives axes other first indices.
pub(crate) fn start_at(axes: &mut [RangeInclusive<i128>], origin: &[i128]) -> Result<(), Error> {
    if ![0, axes.len()].contains(&origin.len()) {
        let count: usize = axes.len();
        return Err(Error::usage(message!(
            "{} needs one index for each dimension: here {count}",
            Spec::ORIGIN
        )));
    }
    for (range, &first) in axes.iter_mut().zip(origin) {
        *range = first..=first + (range.end() - range.start());
    }
    Ok(())
}

/// What is said of a key that two entries give different values.
pub(super) fn repeated(key: i128, sites: [(Place, Spelling); 2]) -> Error {
    let (_, spelling) = if sites[0].0 > sites[1].0 { sites[0] } else { sites[1] };
    repeated_text(spelling.spell(key), sites.map(|(place, _)| place))
}

pub(super) fn repeated_text(key: impl Display, [one, other]: [Place; 2]) -> Error {
    let earlier: Place = one.min(other);
    one.max(other)
        .refuse(message!("the key {key} has another value on {earlier}; give each key once"))
}

impl Loaded {
    pub(super) fn new(builder: Builder) -> Self {
        let (key_sites, corners) = (Vec::new(), Vec::new());
        Self {
            builder,
            key_sites,
            key_heading: None,
            has_own_shape: false,
            types_origin: TypesOrigin::Options,
            target: None,
            corners,
            other_files: Vec::new(),
        }
    }

    /// Gives a grid other first indices.
    pub fn start_at(&mut self, origin: &[i128]) -> Result<(), Error> {
        let Points::Grid(domain) = &mut self.builder.points else { return Ok(()) };
        start_at(domain, origin)
    }

    pub fn has_text_keys(&self) -> bool {
        matches!(self.builder.points, Points::Texts(_))
    }

    pub fn has_texts(&self) -> bool {
        self.builder.columns.iter().any(|column| column.scalar == Some(Scalar::Text))
    }

    pub fn table(&self, name: &str) -> Result<Table, Error> {
        use dabiao_codegen::Error::{Repeated, RepeatedText, Swamped, Undefined};
        let sites = |entries: [usize; 2]| entries.map(|entry| self.key_sites[entry]);
        self.builder.build(name).map_err(|error| match error {
            Repeated { key, entries, .. } => repeated(key, sites(entries)),
            RepeatedText { key, entries, .. } => {
                repeated_text(Quoted(key.as_bytes()), sites(entries).map(|(place, _)| place))
            }
            Swamped { .. } => {
                message!("{error}. {} takes a share of each value", Spec::RELATIVE_ERROR).into()
            }
            Undefined { .. } => message!("{error}; {AVOID}").into(),
            _ => error.into(),
        })
    }

    /// The names of the results' types, if they come from there.
    pub fn types_from(&self, origin: TypesOrigin) -> Option<String> {
        let types = self.builder.columns.iter().filter_map(|one| one.scalar);
        (self.types_origin == origin).then(|| types.map(|scalar| scalar.to_string()).collect())
    }

    /// All that the source says, and no option does.
    pub fn identity(&self) -> impl Iterator<Item = i128> {
        let Builder { points, columns, labels, label_numbers, texts, .. } = &self.builder;
        let (domain, keys): (&[RangeInclusive<i128>], &[RangeInclusive<i128>]) = match points {
            Points::Grid(domain) => (domain, &[]),
            Points::Keys(keys) => (&[], keys),
            Points::Formula(Formula { arguments: Arguments::Whole(range), .. }) => {
                (std::slice::from_ref(range), &[])
            }
            Points::Texts(_) | Points::Formula(_) => (&[], &[]),
        };
        let text_keys: &[Text] = if let Points::Texts(keys) = points { keys } else { &[] };
        let starts = domain.iter().map(|range| *range.start()).filter(|&start| start != 0);
        let rows = domain.iter().skip(1).filter(|_| self.has_own_shape);
        let types: String = self.types_from(TypesOrigin::Compiler).unwrap_or_default();
        (starts.map(|start| START + start))
            .chain(types.into_bytes().into_iter().map(|letter| TYPE + i128::from(letter)))
            .chain(rows.map(|range| SIZE + range.end() - range.start()))
            .chain(keys.iter().flat_map(|range| [KEY + range.start(), KEY + range.end()]))
            .chain(self.corners.iter().flatten().map(|&number| real_identity(number)))
            .chain(columns.iter().flat_map(column_identity))
            .chain(labels.iter().flat_map(|label| text_identity(label.as_bytes())))
            .chain(label_numbers.iter().map(|&number| LABEL_NUMBER + i128::from(number)))
            .chain(text_keys.iter().chain(texts.all()).flat_map(|text| text_identity(text)))
    }
}

fn real_identity(value: f64) -> i128 {
    REAL + i128::from(value.to_bits())
}

fn text_identity(text: &[u8]) -> impl Iterator<Item = i128> {
    [TEXT + text.len() as i128].into_iter().chain(text.iter().copied().map(i128::from))
}

fn column_identity(column: &Column) -> impl Iterator<Item = i128> {
    let (whole, real): (&[i128], &[f64]) = match &column.numbers {
        Numbers::Whole(values) => (values, &[]),
        Numbers::Real(values) => (&[], values),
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
