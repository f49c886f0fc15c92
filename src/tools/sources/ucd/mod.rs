//! A file of the Unicode Character Database, as one property's value at every code point.

mod property;
mod records;

use std::io::Read;

use super::accumulator::Accumulator;
use super::labels::Labels;
use super::{Field, Inputs, Keys, Precision, Samples, ValueType};
use crate::text::{Quoted, number};
use property::{Assignment, Property};
use records::{LAST_CODE_POINT, Records, code_point};

/// What the user has said about the file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Options<'a> {
    pub property: Option<&'a str>,
    /// From 1, where the code points are.
    pub column: Option<usize>,
    /// For code points to which the file gives no value.
    pub default: Option<&'a str>,
    /// Even values that are all numbers are labels.
    pub has_labels: bool,
    pub value_type: ValueType,
}

/// The error says where and why.
pub(crate) fn read(input: impl Read, options: Options<'_>) -> Result<Samples, String> {
    let records: Records = Records::read(input)?;
    let property: Property<'_> = Property::choose(&records, options.property, options.column)?;
    if property.member.is_some() && (options.default.is_some() || options.has_labels) {
        return Err(
            "a set is true or false everywhere, so it takes no --default or --labels".into()
        );
    }
    let runs: Vec<Assignment<'_>> = runs(&property)?;
    let gap: Option<&Assignment<'_>> = runs.iter().find(|run| !is_given(run.text));
    if let Some(gap) = gap.filter(|_| property.member.is_none() && options.default.is_none()) {
        return Err(format!(
            "it gives U+{:04X} no value, so give --default, or choose a set with --property: {}",
            gap.code_points.start(),
            property.values()
        ));
    }

    let numbers: Option<Vec<i128>> = match property.member {
        Some(member) => Some(runs.iter().map(|run| is_member(run, member).into()).collect()),
        None if options.has_labels => None,
        None => as_numbers(&runs, options.default),
    };
    let (has_labels, mut labels): (bool, Labels) = (numbers.is_none(), Labels::default());
    let numbers: Vec<i128> = match numbers {
        Some(numbers) => numbers,
        None if options.value_type == ValueType::Auto => as_labels(&runs, options, &mut labels)?,
        None => return Err("its values are labels, which take no --type".to_owned()),
    };
    let is_plain_set: bool = property.member.is_some() && options.value_type == ValueType::Auto;
    let value_type: ValueType = if is_plain_set { ValueType::Bool } else { options.value_type };
    let mut values = Accumulator::new(Precision { keeps_fractions: false, value_type });
    let mut keys = Keys::default();
    for (run, number) in runs.iter().zip(numbers) {
        let (first, last) = (*run.code_points.start(), *run.code_points.end());
        values.push_whole(number).map_err(|why| format!("U+{first:04X} has {number}, {why}"))?;
        keys.ranges.push(first as i128..=last as i128);
        keys.lines.push(run.line);
    }
    let fields: Vec<Field> = vec![Field { has_labels, ..values.finish() }];
    Ok(Samples {
        inputs: Inputs::Keys(keys),
        fields,
        labels: labels.finish(),
        has_own_shape: false,
    })
}

/// Line 0 stands for none, so such a run is in no set, even one whose rows have no text.
fn is_member(run: &Assignment<'_>, member: &str) -> bool {
    run.text == member && (run.line > 0 || !member.is_empty())
}

/// A placeholder such as `<none>` is no value.
fn is_given(text: &str) -> bool {
    let is_placeholder: bool = text.starts_with('<') && text.ends_with('>');
    !text.is_empty() && !is_placeholder
}

/// Every code point, in the fewest runs of one text. Where the file says nothing, that is empty.
fn runs<'a>(property: &Property<'a>) -> Result<Vec<Assignment<'a>>, String> {
    // Nothing changes from one bound to the next, so each such stretch has one owner.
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
    let mut furthest: Option<&Assignment<'a>> = None;
    for row in rows {
        let (mut first, last) = (*row.code_points.start(), *row.code_points.end());
        if let Some(earlier) = furthest.filter(|earlier| earlier.code_points.contains(&first)) {
            if earlier.text != row.text {
                let said = |assignment: &Assignment<'_>| {
                    format!("{} on line {}", Quoted(assignment.text.as_bytes()), assignment.line)
                };
                let (one, other) = (said(earlier), said(row));
                return Err(format!("U+{first:04X} is {one} and {other}; {}", property.several()));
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

/// The values, if all are code points, as those of a mapping are, or all are whole numbers.
fn as_numbers(runs: &[Assignment<'_>], default: Option<&str>) -> Option<Vec<i128>> {
    let is_decimal = |text: &str| text.parse::<i64>().is_ok_and(|value| value.to_string() == text);
    let are_decimal: bool = runs.iter().all(|run| !is_given(run.text) || is_decimal(run.text));
    let value = |run: &Assignment<'_>| match run.text {
        text if !is_given(text) => number::integer(default?.as_bytes()).ok()?,
        text if are_decimal => text.parse().ok(),
        text => code_point(text.as_bytes()).map(|value| value as i128),
    };
    runs.iter().map(value).collect()
}

fn as_labels(
    runs: &[Assignment<'_>],
    options: Options<'_>,
    labels: &mut Labels,
) -> Result<Vec<i128>, String> {
    let mut place_of = |run: &Assignment<'_>| {
        let text: &str = if is_given(run.text) { run.text } else { options.default.unwrap_or("") };
        let place = labels.place_of(text.as_bytes());
        place.map(|place| place as i128).map_err(|fault| fault.on_line(run.line).to_string())
    };
    let mut in_file_order: Vec<&Assignment<'_>> = runs.iter().collect();
    in_file_order.sort_by_key(|run| run.line);
    in_file_order.into_iter().try_for_each(|run| place_of(run).map(drop))?;
    runs.iter().map(place_of).collect()
}
