//! [`Loaded`], which is what every source gives, with the helpers for a grid's axes and for the
//! error about a repeated key. A join uses those helpers too.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use dabiao_codegen::builder::{Builder, Points, Scalar};
use dabiao_codegen::{Table, Target};

use super::entries::key_range::KeySpelling;
use super::formula::AVOID;
use super::{Error, Place, Spec};
use crate::options::message;
use crate::text::Quoted;

/// A source that has been read: the table's contents, and what later steps need to know of their
/// origin.
pub(crate) struct Loaded {
    pub builder: Builder,
    /// For a map, where each entry comes from, and how it spells its key.
    pub key_sites: Vec<(Place, KeySpelling)>,
    /// For a map, the heading of the column of keys.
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

/// What has settled the types of the results. A fingerprint has to include any that no option
/// records.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TypesOrigin {
    /// The options, or else the values.
    Options,
    /// The types are those of an object file, a compiled function, or an array in memory or `.npy`.
    Compiler,
    /// The types are declared in the source code that was read.
    SourceText,
}

/// Indices from 0, for a grid of these sizes.
pub(crate) fn axes(sizes: &[usize]) -> Vec<RangeInclusive<i128>> {
    sizes.iter().map(|&size| 0..=size as i128 - 1).collect()
}

/// Moves each axis to start at its index in `origin`, which may also be empty.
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

/// The error for a key that two entries give different values. It spells the key as the later entry
/// does.
pub(super) fn repeated(key: i128, sites: [(Place, KeySpelling); 2]) -> Error {
    let (_, spelling) = if sites[0].0 > sites[1].0 { sites[0] } else { sites[1] };
    repeated_text(spelling.spell(key), sites.map(|(place, _)| place))
}

/// The same error, for a key that is spelled already.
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

    /// Moves a grid's axes to start at `origin`. Any other table stays as it is.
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

    /// Builds the generator's table. Its errors gain what only the source knows: the lines of a
    /// repeated key, and the option that would help.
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

    /// The names of the results' types run together, if `origin` is what has settled them.
    pub fn types_from(&self, origin: TypesOrigin) -> Option<String> {
        let types = self.builder.columns.iter().filter_map(|one| one.scalar);
        (self.types_origin == origin).then(|| types.map(|scalar| scalar.to_string()).collect())
    }
}
