//! A property's values: code points, numbers, or else labels.

use std::fmt::Display;

use num::{BigInt, BigRational, Zero};

use super::super::fields::Fields;
use super::super::placed_cell::PlacedCell;
use super::super::{SourceOptions, exact};
use super::property::{Assignment, EMPTY_MAPPING};
use super::records::code_point;
use crate::text::{Notation, Separator, number};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    CodePoints,
    Numbers,
    /// Or texts.
    Labels,
}

/// A placeholder such as `<none>` is no value.
pub(super) fn is_given(text: &str) -> bool {
    let is_placeholder: bool = text.starts_with('<') && text.ends_with('>');
    !text.is_empty() && !is_placeholder
}

/// The default is for the code points to which the file gives no value.
pub(super) fn read<'a>(
    runs: &[Assignment<'_>],
    options: SourceOptions<'a>,
    on_note: &mut impl FnMut(&dyn Display),
) -> Result<Fields<'a>, String> {
    let default: &str = options.default.unwrap_or_default();
    let text_of =
        |run: &Assignment<'_>| if is_given(run.text) { run.text } else { default }.to_owned();
    let matters = |run: &&Assignment<'_>| options.vocabulary.dont_care != Some(&text_of(run));
    let mut mattering: Vec<&Assignment<'_>> = runs.iter().filter(matters).collect();
    let kind: Kind = kind_of(&mattering, options, on_note)?;
    let has_labels: bool =
        options.has_labels || (kind == Kind::Labels && !options.vocabulary.has_texts);
    let mut fields = Fields::new(SourceOptions { default: None, ..options }, &[has_labels])?;
    // Labels are numbered in the file's order.
    mattering.sort_by_key(|run| run.line);
    for run in mattering.into_iter().filter(|_| has_labels) {
        let place = fields.labels.place_of(text_of(run).as_bytes());
        place.map_err(|fault| fault.on_line(run.line).to_string())?;
    }
    for run in runs {
        let number: Option<BigRational> = match kind {
            Kind::CodePoints => code_point(run.text.as_bytes()).map(|one| BigInt::from(one).into()),
            _ => fraction(run.text),
        };
        match number {
            _ if !matters(&run) => fields.readers[0].values.column.push_dont_care(),
            _ if kind == Kind::Labels => fields.push_word(0, &text_of(run))?,
            Some(number) => fields.readers[0]
                .push_exact(&number)
                .map_err(|why| format!("U+{:04X} has {number}, {why}", run.code_points.start()))?,
            None => {
                let (text, separator) = (default.as_bytes(), Separator::Semicolon);
                let cell = PlacedCell::alone(text, separator);
                fields.push(0, cell).map_err(|fault| fault.to_string())?;
            }
        }
    }
    Ok(fields)
}

fn kind_of(
    runs: &[&Assignment<'_>],
    options: SourceOptions<'_>,
    on_note: &mut impl FnMut(&dyn Display),
) -> Result<Kind, String> {
    if options.vocabulary.has_labels {
        return Ok(Kind::Labels);
    }
    let given: Vec<&&Assignment<'_>> = runs.iter().filter(|run| is_given(run.text)).collect();
    if let Some(run) = given.iter().find(|run| run.text == EMPTY_MAPPING) {
        return Err(format!(
            "line {}: U+{:04X} maps to nothing, which no number stands for; with --labels each \
             mapping is a label, and this one is `{EMPTY_MAPPING}`",
            run.line,
            run.code_points.start()
        ));
    }
    let are_all = |test: &dyn Fn(&str) -> bool| given.iter().all(|run| test(run.text));
    let are_whole: bool =
        are_all(&|text| text.parse::<i64>().is_ok_and(|one| one.to_string() == text));
    let are_code_points: bool =
        !options.is_decimal && are_all(&|text| code_point(text.as_bytes()).is_some());
    let are_fractions: bool = are_all(&|text| fraction(text).is_some());
    let takes_fractions: bool = options.notation != Notation::Whole;
    let is_default_a_word: bool = given.len() < runs.len()
        && !takes_fractions
        && number::integer(options.default.unwrap_or_default().as_bytes()).is_err();
    let mut note =
        |reason: &str| given.first().map(|run| on_note(&format!("line {}: {reason}", run.line)));
    Ok(match () {
        () if is_default_a_word => Kind::Labels,
        () if are_code_points => {
            if are_whole {
                note(
                    "took the values for code points in hex; if they are decimal, give --radix 10",
                );
            }
            Kind::CodePoints
        }
        () if are_whole || (are_fractions && takes_fractions) => Kind::Numbers,
        () => {
            if are_fractions {
                note("took the fractions for labels; --type f64 or --scale makes numbers of them");
            }
            Kind::Labels
        }
    })
}

/// A number such as `12`, `0.5` or `-1/2`.
fn fraction(text: &str) -> Option<BigRational> {
    let (above, below): (&str, &str) = text.split_once('/').unwrap_or((text, "1"));
    let is_plain: bool = text.bytes().all(|byte| byte.is_ascii_digit() || b"-./".contains(&byte));
    Some(
        exact::parse(above).filter(|_| is_plain)?
            / exact::parse(below).filter(|one| !one.is_zero())?,
    )
}
