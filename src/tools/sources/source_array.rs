//! An array in source code, and how such a file is told from one of rows.

use std::io::{Chain, Cursor, Read};

use dabiao_codegen::MAX_ENTRIES;
use num::BigRational;

use super::accumulator::{Accumulator, RangeError};
use super::exact::Factor;
use super::literals::{Array, Language, Number, Source, SourceError};
use super::{Precision, Samples, ValueType, list};
use crate::text::whole;

const LARGEST_FILE: usize = 256 << 20;
/// A file with no array this near its start is not held in memory on the chance of one.
const OPENING: usize = 64 << 10;

/// What the user has said about the file.
pub(crate) struct Options<'a> {
    pub format: Option<Language>,
    /// What the file's name suggests.
    pub extension: Option<Language>,
    pub name: Option<&'a str>,
    pub shape: Option<&'a [usize]>,
    pub factor: Option<&'a Factor>,
    pub precision: Precision,
}

pub(crate) enum Reading<R> {
    Array(Samples),
    /// It is no source code. This is the input from its start.
    Rows(Chain<Cursor<Vec<u8>>, R>),
}

/// The error says where and why.
pub(crate) fn read<R: Read>(
    mut input: R,
    options: &Options<'_>,
    on_note: impl FnOnce(String),
) -> Result<Reading<R>, String> {
    let is_asked_for: bool = options.format.is_some() || options.name.is_some();
    let language: Option<Language> = options.format.or(options.extension);
    let mut bytes: Vec<u8> = Vec::new();
    let mut read_up_to = |length: usize, bytes: &mut Vec<u8>| {
        let mut rest = input.by_ref().take((length - bytes.len()) as u64);
        rest.read_to_end(bytes).map_err(|error| format!("cannot read it: {error}"))
    };
    read_up_to(OPENING, &mut bytes)?;
    let may_be_source: bool = is_asked_for
        || language.is_some()
        || whole::decode(&bytes).is_ok_and(|text| Source::recognise(&text).is_some());
    if may_be_source {
        if bytes.len() == OPENING {
            read_up_to(LARGEST_FILE + 1, &mut bytes)?;
        }
        if bytes.len() > LARGEST_FILE {
            return Err(
                "it passes the limit of 256 MiB for source code; if it is rows of numbers, \
                        give --format text"
                    .to_owned(),
            );
        }
        let text: String = whole::decode(&bytes)?;
        match language.map(|known| Source::new(&text, known)).or_else(|| Source::recognise(&text)) {
            Some(source) if is_asked_for || is_code(&text, &source, language.is_some()) => {
                return samples(&source, options, on_note).map(Reading::Array);
            }
            None if is_asked_for => {
                return Err("it declares no array in C, Rust, Python or JSON".to_owned());
            }
            _ => {}
        }
    }
    Ok(Reading::Rows(Cursor::new(bytes).chain(input)))
}

/// Rows may have any title, even one that declares an array, but they never end as code does.
fn is_code(text: &str, source: &Source<'_>, is_named_as_code: bool) -> bool {
    let mut lines = text.lines().rev().map(|line| line.split('#').next().unwrap_or(line).trim());
    let last: &str = lines.find(|line| !line.is_empty()).unwrap_or_default();
    let ends_as_code: bool = last.contains(['[', ']', '{', '}', '(', ')', '='])
        || last.starts_with("//")
        || last.ends_with("*/");
    let ends_in_text: bool = last.starts_with(|first: char| first.is_alphabetic() || first == '_')
        || last.ends_with("\"\"\"")
        || last.ends_with("'''");
    ends_as_code || (is_named_as_code && (ends_in_text || source.is_cut_short()))
}

fn samples(
    source: &Source<'_>,
    options: &Options<'_>,
    on_note: impl FnOnce(String),
) -> Result<Samples, String> {
    let Array { shape, entries, note } = source.array(options.name, options.shape, MAX_ENTRIES)?;
    let sizes: &[usize] = options.shape.unwrap_or(&shape);
    if sizes.iter().product::<usize>() != entries.len() {
        let (own, given) = (list::shape_text(&shape), list::shape_text(sizes));
        return Err(format!("the array's shape is {own}, which does not fill --shape {given}"));
    }
    let mut precision: Precision = options.precision;
    let is_plain: bool = options.factor.is_none() && !precision.keeps_fractions;
    let has_truths: bool = entries.iter().all(|entry| matches!(entry.number, Number::Truth(_)));
    if is_plain && has_truths && precision.value_type == ValueType::Auto {
        precision.value_type = ValueType::Bool;
    }
    let mut values: Accumulator = Accumulator::new(precision);
    for entry in entries {
        push(&mut values, &entry.number, options)
            .map_err(|reason| source.say(&SourceError { place: entry.place, reason }))?;
    }
    note.map(|note| source.say(&note)).map(on_note);
    let domain = sizes.iter().map(|&size| 0..=size as i128 - 1).collect();
    Ok(Samples { has_own_shape: true, ..Samples::grid(domain, values.finish()) })
}

fn push(values: &mut Accumulator, number: &Number, options: &Options<'_>) -> Result<(), String> {
    let Precision { keeps_fractions, value_type, .. } = options.precision;
    let pushed: Result<(), RangeError> = match (number, options.factor) {
        (Number::Truth(truth), _) => return push(values, &Number::Whole((*truth).into()), options),
        (Number::Whole(value), None) => values.push_whole(*value),
        (Number::Whole(value), Some(factor)) => {
            values.push_exact(&factor.times(&BigRational::from_integer((*value).into())))
        }
        (Number::Real(real), Some(factor)) => values.push_exact(&factor.times(&real.written)),
        (Number::Real(real), None) if value_type.is_float() => values.push_float(real.compiled),
        (Number::Real(real), None) if keeps_fractions || real.is_whole() => {
            values.push_exact(&real.written)
        }
        (Number::Real(_), None) => {
            return Err(format!(
                "the value {number} has a fraction; give --scale, --max-error, or --type f32 or f64"
            ));
        }
    };
    pushed.map_err(|error| format!("the value is {number}, {error}"))
}
