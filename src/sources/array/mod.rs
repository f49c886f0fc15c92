//! An array in source code or in an object file, and how such a file is told from one of rows.

mod columns;
pub(crate) mod elements;
pub(crate) mod entries;

use std::fmt::Display;
use std::io::{Chain, Cursor, Read};

use dabiao_codegen::MAX_ENTRIES;

use super::literals::{Array, Context, Language, Source};
use super::loaded::TypesOrigin;
use super::object::{self, Image, LARGEST_OBJECT};
use super::{Entries, FileFormat, Loaded, SourceOptions};
use crate::text::{Notation, whole};
use elements::Written;

const LARGEST_FILE: usize = 256 << 20;
/// A file with no array this near its start is not held in memory on the chance of one.
const OPENING: usize = 64 << 10;

pub(crate) enum Reading<R> {
    Loaded(Box<Loaded>),
    /// It is no source code. This is the input from its start.
    Rows(Chain<Cursor<Vec<u8>>, R>),
}

/// The error says where and why.
pub(super) fn read<R: Read>(
    mut input: R,
    options: SourceOptions<'_>,
    on_note: &mut impl FnMut(&dyn Display),
) -> Result<Reading<R>, String> {
    let mut bytes: Vec<u8> = Vec::new();
    let language: Option<Language> = match options.format {
        Some(FileFormat::Code(language)) => Some(language),
        None if !describes_text(options) => options.extension,
        _ => return Ok(Reading::Rows(Cursor::new(bytes).chain(input))),
    };
    let is_asked_for: bool = options.format.is_some() || options.array.is_some();
    let mut read_up_to = |length: usize, bytes: &mut Vec<u8>| {
        let mut rest = input.by_ref().take((length - bytes.len()) as u64);
        rest.read_to_end(bytes).map_err(|error| format!("cannot read it: {error}"))
    };
    read_up_to(OPENING, &mut bytes)?;
    if object::is_object(&bytes) && options.format.is_none() {
        read_up_to(LARGEST_OBJECT + 1, &mut bytes)?;
        let image = Image::parse(&bytes)?;
        return image
            .load(image.choose(options.array, None)?, options, on_note)
            .map(Box::new)
            .map(Reading::Loaded);
    }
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
            Some(source) if is_asked_for || is_code(&text, &source, options) => {
                return load(&source, options, on_note).map(Box::new).map(Reading::Loaded);
            }
            None if is_asked_for => {
                return Err("it declares no array in C, Rust, Python or JSON".to_owned());
            }
            _ => {}
        }
    }
    Ok(Reading::Rows(Cursor::new(bytes).chain(input)))
}

/// Whether an option is about how cells are written, which in source code the language settles.
fn describes_text(options: SourceOptions<'_>) -> bool {
    options.has_header.or(options.has_comments).is_some()
        || options.vocabulary.radix.is_some()
        || options.notation == Notation::DecimalComma
}

/// Whether an option picks cells out of rows.
fn takes_rows_apart(options: SourceOptions<'_>) -> bool {
    options.entries != Entries::List || !options.columns.is_empty()
}

/// Rows may have any title, even one that declares an array, but they never end as code does.
fn is_code(text: &str, source: &Source<'_>, options: SourceOptions<'_>) -> bool {
    let (is_named_as_code, vocabulary) = (options.extension.is_some(), options.vocabulary);
    let mut lines = text.lines().rev().map(|line| line.split('#').next().unwrap_or(line).trim());
    let last: &str = lines.find(|line| !line.is_empty()).unwrap_or_default();
    let ends_as_code: bool = last.contains(['[', ']', '{', '}', '(', ')', '='])
        || last.starts_with("//")
        || last.ends_with("*/");
    let ends_in_text: bool = last.starts_with(|first: char| first.is_alphabetic() || first == '_')
        || last.ends_with("\"\"\"")
        || last.ends_with("'''");
    if source.has_arrays() && (is_named_as_code || (last.ends_with(';') && source.has_statements()))
    {
        return true;
    }
    // With these options a row may hold any text, so it takes more to tell that it is none.
    if takes_rows_apart(options) || vocabulary.has_labels || vocabulary.dont_care.is_some() {
        let closes_array: bool = last.trim_end_matches(';').ends_with([']', '}']);
        return source.has_arrays() && closes_array;
    }
    ends_as_code || (is_named_as_code && ends_in_text)
}

fn load<'a>(
    source: &Source<'a>,
    options: SourceOptions<'a>,
    on_note: &mut impl FnMut(&dyn Display),
) -> Result<Loaded, String> {
    let context = Context {
        has_labels: options.vocabulary.has_labels,
        takes_names: options.has_labels,
        dont_care: options.vocabulary.dont_care,
        target: options.target,
        needs_type: options.types.is_empty()
            && options.factors.is_empty()
            && !options.keeps_fractions,
    };
    let shape: Option<&[usize]> = options.shape.filter(|_| !takes_rows_apart(options));
    let array: Array = source.array(options.array, shape, context, MAX_ENTRIES)?;
    let loaded: Loaded = entries::load(&Written { source, array: &array }, options, on_note)?;
    array.notes.iter().for_each(|note| on_note(&source.say(note)));
    Ok(Loaded { types_origin: TypesOrigin::SourceText, ..loaded })
}
