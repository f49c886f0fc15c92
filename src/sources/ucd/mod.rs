//! Reads a file of the Unicode Character Database, as one property's value at every code point.
//!
//! ```text
//! # @missing: 0000..10FFFF; Unknown      0000..0040     Unknown
//! 0041..005A ; Latin                ─▶   0041..005A     Latin
//! 0391..03A1 ; Greek                     005B..0390     Unknown
//!                                        0391..03A1     Greek
//!                                        03A2..10FFFF   Unknown
//! ```
//!
//! The result is a map with a range for each key. With `--property Greek` it is a set instead,
//! which is true on the fourth of these ranges.
//!
//! `records` parses the lines, and `names` fills in the names that Unicode gives by rule.
//! `property` picks the rows and the column that are wanted. This file lays those rows over the
//! defaults, and `values` reads their texts as code points, numbers or labels.

mod names;
mod property;
mod records;
mod values;

use std::io::Read;

use dabiao_codegen::builder::Points;

use super::entries::FieldReaders;
use super::entries::key_range::KeySpelling;
use super::{Error, Loaded, NoteHandler, Place, Spec, bail};
use crate::options::message;
use crate::text::Quoted;
use crate::text::key::Radix;
use property::{Assignment, Property};
use records::{LAST_CODE_POINT, UcdFile};
use values::is_given;

/// Makes a table that covers every code point.
pub(super) fn read(
    input: impl Read,
    spec: &Spec,
    on_note: NoteHandler<'_>,
) -> Result<Loaded, Error> {
    let mut records: UcdFile = UcdFile::read(input)?;
    let column: Option<usize> = spec.column.first().and_then(|column| column.parse().ok());
    if column.is_none_or(|column| column == 2) && spec.property.is_empty() {
        records.spell_out_names()?;
    }
    let property: Property<'_> = Property::choose(&records, &spec.property, column)?;
    if property.defers_to_script() {
        bail!(
            "its @missing line leaves most code points to their Script, which Scripts.txt \
            has; pack that beside a copy of this file without the line, and look there if this has no entry"
        );
    }
    let runs: Vec<Assignment<'_>> = runs(&property)?;
    // The default fills the gaps among the code points, and is not for the keys beyond them.
    let without_default = Spec { default: None, ..spec.clone() };
    let fields: FieldReaders<'_> = match property.member {
        Some(member) => set(&runs, member, spec)?,
        None => match runs.iter().find(|run| !is_given(run.text) && spec.default.is_none()) {
            None => {
                let is_decimal: bool = spec.radix == Some(Radix::DECIMAL) || property.is_decimal;
                values::read(
                    &runs,
                    &without_default,
                    spec.default.as_deref().unwrap_or_default(),
                    is_decimal,
                    on_note,
                )?
            }
            Some(gap) => {
                let (first, values) = (gap.code_points.start(), property.values());
                bail!(
                    "it gives U+{first:04X} no value, so give {}, or choose a set with {}: {values}",
                    Spec::DEFAULT,
                    Spec::PROPERTY
                );
            }
        },
    };
    let keys =
        |run: &Assignment<'_>| *run.code_points.start() as i128..=*run.code_points.end() as i128;
    let loaded: Loaded = fields.finish(Points::Keys(runs.iter().map(keys).collect()))?;
    Ok(Loaded {
        key_sites: runs.iter().map(|run| (Place::Line(run.line), KeySpelling::DECIMAL)).collect(),
        ..loaded
    })
}

/// The field of a set: whether each run has the value `member`. Every code point is in it or not,
/// so a default is only for the keys beyond them.
fn set<'a>(
    runs: &[Assignment<'_>],
    member: &str,
    spec: &'a Spec,
) -> Result<FieldReaders<'a>, Error> {
    if spec.labels || spec.dont_care.is_some() {
        bail!(
            "a set is true or false everywhere, so it takes no {} or {}",
            Spec::LABELS,
            Spec::DONT_CARE
        );
    }
    let mut fields = FieldReaders::of_truths(spec)?;
    for run in runs {
        let first: &usize = run.code_points.start();
        let pushed = fields.readers[0].push_whole(is_member(run, member).into());
        pushed.map_err(|why| message!("U+{first:04X} has 1, {}", why))?;
    }
    Ok(fields)
}

/// Whether a run is in the set. One on line 0 comes from no row, so it is not even in the set of a
/// file whose rows have code points alone.
fn is_member(run: &Assignment<'_>, member: &str) -> bool {
    run.text == member && (run.line > 0 || !member.is_empty())
}

/// Every code point, in the fewest runs of one text. A row overrides any default, and where the
/// file says nothing, the text is empty. The error is for two rows that disagree.
fn runs<'a>(property: &Property<'a>) -> Result<Vec<Assignment<'a>>, Error> {
    // Coordinate compression: nothing changes from one bound to the next, so each such stretch has
    // one owner.
    let assignments = property.rows.iter().chain(&property.defaults);
    let ends = assignments
        .flat_map(|assignment| [*assignment.code_points.start(), assignment.code_points.end() + 1]);
    let mut bounds: Vec<usize> = ends.chain([0, LAST_CODE_POINT + 1]).collect();
    bounds.sort_unstable();
    bounds.dedup();
    let place = |code_point: usize| bounds.partition_point(|&bound| bound < code_point);
    let mut owners: Vec<Option<&Assignment<'a>>> = vec![None; bounds.len() - 1];
    for default in &property.defaults {
        let (first, last) = (*default.code_points.start(), *default.code_points.end());
        owners[place(first)..place(last + 1)].fill(Some(default));
    }
    let mut rows: Vec<&Assignment<'a>> = property.rows.iter().collect();
    rows.sort_by_key(|row| *row.code_points.start());
    // Among the rows so far, this one reaches the highest code point.
    let mut furthest: Option<&Assignment<'a>> = None;
    for row in rows {
        let (mut first, last) = (*row.code_points.start(), *row.code_points.end());
        if let Some(earlier) = furthest.filter(|earlier| earlier.code_points.contains(&first)) {
            if earlier.text != row.text {
                let said = |assignment: &Assignment<'_>| {
                    format!("{} on line {}", Quoted(assignment.text.as_bytes()), assignment.line)
                };
                let (one, other) = (said(earlier), said(row));
                bail!("U+{first:04X} is {one} and {other}; {}", property.several_properties());
            }
            first = earlier.code_points.end() + 1;
        }
        if first <= last {
            owners[place(first)..place(last + 1)].fill(Some(row));
            furthest = Some(row);
        }
    }
    let text = |owner: &Option<&Assignment<'a>>| owner.map(|assignment| assignment.text);
    let mut next: usize = 0;
    let run = |owners: &[Option<&Assignment<'a>>]| {
        next += owners.len();
        Assignment {
            line: owners.iter().flatten().map(|assignment| assignment.line).min().unwrap_or(0),
            code_points: bounds[next - owners.len()]..=bounds[next] - 1,
            text: text(&owners[0]).unwrap_or_default(),
        }
    };
    Ok(owners.chunk_by(|one, other| text(one) == text(other)).map(run).collect())
}
