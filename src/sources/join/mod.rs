//! Reads a table's file for a join, into the batch engine's `Table`.
//!
//! ```text
//! table        queries     dabiao lookup table.csv -i queries.csv --on port
//! port,name    host,port   host,port,name
//! 22,ssh       a,80        a,80,http
//! 80,http      b,22        b,22,ssh
//! ```
//!
//! A join only copies values to its output, so they are kept as text, and no layout is searched
//! for. There are three ways to the entries:
//!
//! - Rows with keys go straight into the table's builder, through `keys` and `runs`. This is the
//!   way that has to be fast.
//! - A list of rows is read as a `Sheet`, whose cells are copied.
//! - Any other source, and any values that are scaled or typed, are loaded as for `pack`. `numbers`
//!   then spells them out.
//!
//! Around these, `inferred` finds out whether the keys are numbers or text, and `headings` looks at
//! the queries for help in telling a header from a row.

mod headings;
mod inferred;
mod keys;
mod numbers;
mod runs;

use std::ops::RangeInclusive;
use std::path::Path;

use dabiao_codegen::{Outside, Tolerance};

use super::entries::key_range::KeySpelling;
use super::entries::{self, ElementMember, Elements};
use super::file_kind::{self, Opened};
use super::rows::Sheet;
use super::spec::{Format, ResultType};
use super::{Error, FrontEnd, NoteHandler, Place, Spec, Stream, loaded};
use crate::batch::Table;
use crate::batch::index::text_key::MAX_KEY_COLUMNS;
use crate::batch::index::{BuildError, OutOfBounds, RepeatedKey};
use crate::batch::settings::ON;
use crate::batch::table::JoinTableBuilder;
use crate::options::{Message, Setting, message};
use crate::text::key::Radix;
use crate::text::{Headings, Separator};
pub(crate) use headings::QueryPreview;

/// All the entries in the file's order, before they are indexed.
struct JoinEntries {
    builder: JoinTableBuilder,
    /// The axes of a grid. `None` for entries with keys.
    axes: Option<Vec<RangeInclusive<i128>>>,
    /// Where an entry comes from, and how it spells its key, for the error about a repeated one.
    site_of: Box<dyn Fn(usize) -> (Place, KeySpelling)>,
}

/// An option that only a join has, for messages.
const BANDS: Setting = Setting::named("BANDS");

/// Puts `--on` and `--bands` into the spec. Each of `on` is a name that both files use, or else
/// `theirs=ours`, with the queries' name first. Returns the queries' names.
pub(crate) fn set_up(
    spec: &mut Spec,
    on: &[String],
    has_bands: bool,
) -> Result<Vec<String>, Error> {
    let pairs = on.iter().map(|pair| pair.split_once('=').unwrap_or((pair, pair)));
    let (theirs, ours): (Vec<String>, Vec<String>) =
        pairs.map(|(theirs, ours)| (theirs.into(), ours.into())).unzip();
    let is_for_one_key: bool = has_bands || spec.end_column.is_some() || spec.radix.is_some();
    let conflict: Option<Message> = match ours.len() {
        1.. if spec.key_column.is_some() => {
            Some(message!("{} cannot be used with {}", ON, Spec::KEY_COLUMN))
        }
        1.. if ours.iter().chain(&theirs).any(|name| name.trim().is_empty()) => {
            Some(message!("{} has an empty name", ON))
        }
        count if count > MAX_KEY_COLUMNS => {
            Some(message!("{} takes up to {MAX_KEY_COLUMNS} columns", ON))
        }
        2.. if is_for_one_key => Some(message!(
            "a key of several columns takes no {}, {} or {}",
            BANDS,
            Spec::END_COLUMN,
            Spec::RADIX
        )),
        _ if has_bands
            && (spec.end_column.is_some() || spec.radix.is_some() || spec.key_type.is_some()) =>
        {
            Some(message!(
                "{} takes no {}, {} or {}",
                BANDS,
                Spec::END_COLUMN,
                Spec::RADIX,
                Spec::KEY_TYPE
            ))
        }
        _ => None,
    };
    conflict.map_or(Ok(()), |conflict| Err(Error::usage(conflict)))?;
    spec.keys |= has_bands || !on.is_empty();
    spec.join.has_bands = has_bands;
    spec.join.on = Some(theirs.iter().cloned().zip(ours.iter().cloned()).collect());
    if let [first, further @ ..] = &ours[..] {
        spec.key_column = Some(first.clone());
        (spec.join.infers_keys, spec.join.extra_key_columns) = (true, further.to_vec());
    }
    Ok(theirs)
}

/// Reads and indexes the spec's file, for joining with these queries.
pub(crate) fn read(
    spec: &Spec,
    queries: &QueryPreview<'_>,
    front_end: &dyn FrontEnd,
) -> Result<Table, Error> {
    Spec { keeps_text: true, ..spec.clone() }.validate()?;
    let is_ucd: bool = spec.format == Some(Format::Ucd);
    let beyond: OutOfBounds = match spec.outside {
        None => OutOfBounds::Absent,
        Some(_) if spec.keys || is_ucd => {
            return Err(Error::usage(message!(
                "keys take a {}, and no {}",
                Spec::DEFAULT,
                Spec::OUTSIDE
            )));
        }
        Some(_) if spec.default.is_some() => {
            return Err(Error::usage(message!(
                "{} cannot be used with {}",
                Spec::OUTSIDE,
                Spec::DEFAULT
            )));
        }
        Some(Outside::Clamp) => OutOfBounds::Clamped,
        Some(_) => OutOfBounds::Wrapped,
    };
    let path: &Path = spec.source.file().ok_or_else(|| Error::usage("a join needs a file"))?;
    let headings: Headings =
        if spec.join.infers_keys { Headings::default() } else { queries.headings(spec) };
    let mut table: Table = inferred::table(path, spec, front_end, |input, spec, on_note| {
        let gathered = gather(path, input, spec, headings.clone(), on_note);
        gathered.and_then(|all| all.finish(spec, beyond)).map_err(|error| error.about(path))
    })?;
    table.radix = match spec.radix {
        _ if spec.join.has_bands => Radix::OfBands,
        None if is_ucd => Radix::OfCodePoints,
        radix => radix.unwrap_or(Radix::DECIMAL),
    };
    let is_shared = |own: &String| headings.has(own.as_bytes());
    table.is_heading_shared =
        headings.are_sure && table.key_heading.as_ref().is_some_and(is_shared);
    Ok(table)
}

/// Reads the entries in whichever of the three ways suits the file and the options.
fn gather(
    path: &Path,
    input: Stream,
    spec: &Spec,
    headings: Headings,
    on_note: NoteHandler<'_>,
) -> Result<JoinEntries, Error> {
    let are_computed: bool = !spec.scale.is_empty() || !spec.types.is_empty() || spec.points;
    let as_written = Spec { keeps_text: !are_computed, ..spec.clone() };
    // The answers are text, so no number is rounded, and no declared type has to hold a default.
    let of_numbers: &Spec = match are_computed {
        true => spec,
        false => &Spec {
            max_error: Some(Tolerance::units(0.0)),
            types: vec![ResultType(None)],
            ..as_written.clone()
        },
    };
    let opened: Opened = file_kind::open(path, input, of_numbers, on_note)?;
    let is_plain: bool = matches!(opened, Opened::Rows(_)) && !are_computed && spec.shape.is_none();
    if !is_plain && (spec.join.has_bands || !spec.join.extra_key_columns.is_empty()) {
        return Err(Error::usage(message!(
            "bands, and keys of several columns, need rows of text with no {}, {} or {}",
            Spec::SCALE,
            Spec::TYPE,
            Spec::SHAPE
        )));
    }
    match opened {
        Opened::Loaded(loaded) => numbers::gather(*loaded),
        Opened::Rows(input) if are_computed || (spec.keys && spec.shape.is_some()) => {
            numbers::gather(entries::load(
                &Sheet::read(input, of_numbers, headings, on_note)?,
                of_numbers,
                on_note,
            )?)
        }
        Opened::Rows(input) if spec.keys => keys::gather(input, &as_written, headings, on_note),
        Opened::Rows(input) => list(&Sheet::read(input, &as_written, headings, on_note)?, spec),
    }
}

/// The cells of a list, as they are written.
fn list(sheet: &Sheet, spec: &Spec) -> Result<JoinEntries, Error> {
    let heading = |(field, member): (usize, &ElementMember)| {
        heading_for(member.name(), sheet.column_of(field).unwrap_or(field), sheet.width())
    };
    let mut builder =
        JoinTableBuilder::new(sheet.members().iter().enumerate().map(heading).collect());
    builder.separator =
        separator_of_answers(sheet.separator.filter(|_| sheet.are_chosen()), sheet.width());
    for at in 0..sheet.count() * sheet.width() {
        builder
            .push_cell(sheet.text(at))
            .map_err(|error| sheet.refuse(at, error.to_string().into()))?;
    }
    push_default(&mut builder, spec)?;
    let axes = loaded::axes(spec.shape.as_ref().map_or(sheet.shape(), |shape| &shape.0));
    Ok(JoinEntries {
        builder,
        axes: Some(axes),
        site_of: Box::new(|entry| (Place::Entry(entry), KeySpelling::DECIMAL)),
    })
}

/// Adds any default as a last entry.
fn push_default(builder: &mut JoinTableBuilder, spec: &Spec) -> Result<(), Error> {
    let cells: Vec<&str> = entries::default_cells(spec, builder.headings.len())?;
    builder.has_default = !cells.is_empty();
    let pushed = cells.iter().try_for_each(|cell| builder.push_cell(cell.as_bytes()));
    pushed.map_err(|error| message!("{}: {error}", Spec::DEFAULT).into())
}

impl JoinEntries {
    /// Indexes the entries. `beyond` says what an index outside a grid gives.
    fn finish(self, spec: &Spec, beyond: OutOfBounds) -> Result<Table, Error> {
        let Self { mut builder, axes, site_of } = self;
        builder.keys.threads = spec.join.threads;
        let Some(mut axes) = axes else {
            return builder.finish_keys().map_err(|error| match error {
                BuildError::Repeated { key: RepeatedKey::Number(key), entries } => {
                    loaded::repeated(key, entries.map(site_of))
                }
                BuildError::Repeated { key, entries } => {
                    loaded::repeated_text(key, entries.map(|entry| site_of(entry).0))
                }
                _ => Error::new(error.to_string()),
            });
        };
        loaded::start_at(&mut axes, &spec.origin)?;
        Ok(builder.finish_grid(axes, beyond))
    }
}

/// The heading for one of so many fields: its own, or else `value` for the only one, or else one
/// such as `column3`. `column` counts from 0.
fn heading_for(own: Option<&str>, column: usize, fields: usize) -> String {
    let made_up = || if fields == 1 { "value".to_owned() } else { format!("column{}", column + 1) };
    own.filter(|own| !own.is_empty()).map_or_else(made_up, str::to_owned)
}

/// The separator for the answers: the file's own if it shows one, or else a comma. A single value
/// between blanks would need quotes for nothing, so it gets a comma too.
fn separator_of_answers(own: Option<Separator>, fields: usize) -> u8 {
    own.filter(|&own| own != Separator::BLANKS || fields > 1).map_or(b',', Separator::byte)
}
