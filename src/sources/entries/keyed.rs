//! Rows of keys and their values, as `--keys` reads them.
//!
//! A key is a number, a range, an address, a block of addresses or a text. The generator wants each
//! key in only one entry, so overlaps are resolved here where there is a rule for them:
//! `--duplicates`, or for nested blocks the longest prefix match.
//!
//! ```text
//! 10.0.0.0/8,1         10.0.0.0..10.0.255.255     1
//! 10.1.0.0/16,2   ─▶   10.2.0.0..10.255.255.255   1
//!                      10.1.0.0..10.1.255.255     2
//! ```
//!
//! Rows with a key alone make a set, in which each key gives `true`.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use dabiao_codegen::builder::{Points, Scalar, Text, TextBudget};

use super::columns::ColumnView;
use super::key_range::{self, KeySpelling};
use super::{FieldReaders, SourceCell, read_fields};
use crate::batch::index::overlaps::{Duplicates, Overlaps, SIGN_BIAS, Span};
use crate::options::{Message, message};
use crate::sources::{Error, Loaded, NoteHandler, Place, Spec, bail};
use crate::text::key::Radix;

/// Makes a map of the rows. A row whose values are all empty is left out, with a note.
pub(super) fn load(
    view: ColumnView<'_>,
    spec: &Spec,
    on_note: NoteHandler<'_>,
) -> Result<Loaded, Error> {
    let (elements, [first, last]) = (view.elements, view.key_columns(spec)?);
    view.declared_type(first).and(view.declared_type(last))?;
    let columns: Vec<usize> = view.value_columns(spec, &[first, last])?;
    let are_texts: Vec<bool> = (0..view.width)
        .map(|column| view.declared_type(column).is_ok_and(|scalar| scalar == Some(Scalar::Text)))
        .collect();
    let is_absent = |at: usize, column: usize| match elements.cell(at) {
        SourceCell::Missing => true,
        cell => cell.is_empty() && !are_texts[column],
    };
    // A code page lists its unassigned codes with empty values.
    let has_values = |row: &usize| {
        spec.takes_empty()
            || columns.is_empty()
            || !columns.iter().all(|column| is_absent(row + column, *column))
    };
    let (mut rows, unassigned): (Vec<usize>, Vec<usize>) =
        view.positions_in(0).partition(has_values);
    if let Some(&row) = unassigned.first() {
        if rows.is_empty() {
            return Err(elements.refuse(
                row,
                message!("the values are empty in every row; choose others with {}", Spec::COLUMN),
            ));
        }
        on_note(
            elements
                .place(row)
                .say("this key has no value, so it and any others like it are left out"),
        );
    }
    let mut key_sites: Vec<(Place, KeySpelling)> =
        rows.iter().map(|row| (elements.place(row + first), KeySpelling::DECIMAL)).collect();
    let mut points: Points = if spec.has_text_keys() {
        let mut budget = TextBudget::default();
        let key = |row: &usize| {
            text_key(elements.cell(row + first), &mut budget)
                .map_err(|why| elements.refuse(row + first, why))
        };
        Points::Texts(rows.iter().map(key).collect::<Result<_, _>>()?)
    } else {
        let radix: Radix = spec.radix.unwrap_or(Radix::DECIMAL);
        let keys = |row: &usize| {
            let (start, end) =
                (elements.cell(row + first), (last != first).then(|| elements.cell(row + last)));
            number_keys(&start, end.as_ref(), radix)
                .map_err(|why| elements.refuse(row + first, why))
        };
        unassigned.iter().try_for_each(|row| keys(row).map(drop))?;
        let ranges = rows.iter().zip(&mut key_sites).map(|(row, (_, own))| {
            keys(row).map(|(range, spelling)| {
                *own = spelling;
                range
            })
        });
        Points::Keys(ranges.collect::<Result<_, _>>()?)
    };
    let has_block = |row: &usize| match elements.cell(row + first) {
        cell @ (SourceCell::Text(_) | SourceCell::Word(_)) => key_range::is_block(&cell.text()),
        SourceCell::Number(_) | SourceCell::Missing => false,
    };
    let overlaps = Overlaps {
        nests: !spec.has_text_keys() && rows.iter().any(has_block),
        duplicates: spec.duplicates,
    };
    let agree = |one: usize, other: usize| {
        columns.iter().all(|column| {
            elements.cell(rows[one] + column).text() == elements.cell(rows[other] + column).text()
        })
    };
    if let Some(winners) = resolve_overlaps(&mut points, overlaps, spec.ignore_case, agree) {
        key_sites = winners.iter().map(|&entry| key_sites[entry]).collect();
        rows = winners.iter().map(|&entry| rows[entry]).collect();
    }
    let fields: FieldReaders<'_> = match &columns[..] {
        [] => FieldReaders::of_set(spec, rows.len())?,
        columns => read_fields(view, &rows, columns, spec, on_note)?,
    };
    let key_heading: Option<String> =
        view.heading(first).filter(|_| first == last).map(str::to_owned);
    Ok(Loaded { key_sites, key_heading, ..fields.finish(points)? })
}

/// A cell as a key of text, counted against the limit on all such keys.
fn text_key(cell: SourceCell<'_>, budget: &mut TextBudget) -> Result<Text, Message> {
    if let SourceCell::Number(number) = cell {
        bail!("the key {number} is a number, where {} needs a string", Spec::KEY_TYPE.of("text"));
    }
    if let SourceCell::Missing = cell {
        bail!("the key is missing");
    }
    let text: Text = cell.text().into_owned();
    budget.spend(&text).map_err(|error| error.to_string())?;
    Ok(text)
}

/// The keys that a cell stands for, and how it spells them. `end` is the cell in `--end-column`.
fn number_keys(
    start: &SourceCell<'_>,
    end: Option<&SourceCell<'_>>,
    radix: Radix,
) -> Result<(RangeInclusive<i128>, KeySpelling), Message> {
    let written = |cell: &SourceCell<'_>| match cell {
        SourceCell::Number(number) => number
            .whole()
            .map(|whole| whole.to_string().into_bytes())
            .ok_or("a key has to be a whole number"),
        _ => Ok(cell.text().trim_ascii().to_vec()),
    };
    let (start, end) = (written(start)?, end.map(written).transpose()?);
    let range = key_range::parse(&start, end.as_deref(), radix).map_err(|fault| fault.message)?;
    Ok((range, KeySpelling::of(&start, radix)))
}

/// Leaves each key in just one entry, where a rule says which. Returns the old entry that each new
/// one comes from. `agree` tells whether two entries have the same values.
///
/// `None` means that the keys are as they were, for the generator to name any conflict.
fn resolve_overlaps(
    points: &mut Points,
    overlaps: Overlaps,
    ignores_case: bool,
    agree: impl Fn(usize, usize) -> bool,
) -> Option<Vec<usize>> {
    match (points, overlaps.duplicates) {
        (Points::Texts(keys), Some(rule)) => {
            let (mut winners, mut seen) = (Vec::from_iter(0..keys.len()), HashSet::new());
            if rule == Duplicates::Last {
                winners.reverse();
            }
            winners.retain(|&at| {
                seen.insert(if ignores_case {
                    keys[at].to_ascii_lowercase()
                } else {
                    keys[at].clone()
                })
            });
            winners.sort_unstable();
            *keys = winners.iter().map(|&at| std::mem::take(&mut keys[at])).collect();
            Some(winners)
        }
        (Points::Keys(keys), rule) if rule.is_some() || overlaps.nests => {
            let ends = keys
                .iter()
                .map(|keys| [*keys.start(), *keys.end()].map(|key| key as u128 ^ SIGN_BIAS));
            let mut spans: Vec<Span> =
                ends.zip(0..).map(|([first, last], entry)| Span { first, last, entry }).collect();
            spans.sort_unstable();
            let mut kept: Vec<Span> = Vec::new();
            overlaps.resolve(spans.into_iter(), agree, |span| kept.push(span)).ok()?;
            // Labels are numbered in the order of the file.
            kept.sort_by_key(|span| span.entry);
            let signed = |key: u128| (key ^ SIGN_BIAS) as i128;
            *keys = kept.iter().map(|span| signed(span.first)..=signed(span.last)).collect();
            Some(kept.iter().map(|span| span.entry as usize).collect())
        }
        _ => None,
    }
}
