//! Decides what kind of file a source is, and reads it unless it is rows of text.
//!
//! The first of these that applies settles the kind:
//!
//! 1. `--format` names it.
//! 2. An option that describes rows, such as `--radix`, makes it rows.
//! 3. The first bytes are those of a `.npy` file or of an object file.
//! 4. The text is source code. Its extension, a declaration of an array and the look of its last
//!    line are the evidence, which `is_code` weighs.
//! 5. Anything else is rows.
//!
//! An extension of a format that is not read at all is refused before these. Rows are handed back
//! as a stream, because a table and a join read them differently.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use super::literals::{self, CodeLanguage, SourceCode};
use super::object::{self, Image, LARGEST_OBJECT};
use super::spec::Format;
use super::{Error, Loaded, NoteHandler, Spec, Stream, bail, entries, font, npy, ucd};
use crate::options::message;
use crate::text::formats::ForeignFormat;
use crate::text::lines::whole_text;

/// The limit on source code and `.npy` files, which are held in memory whole.
const LARGEST_FILE: usize = 256 << 20;
/// How much of a file is read to tell its kind. One with no array this near its start is not held
/// in memory on the chance of one.
const SNIFFED_BYTES: usize = 64 << 10;

/// A file whose kind is known.
pub(super) enum Opened {
    /// Any kind but rows, already read.
    Loaded(Box<Loaded>),
    /// Rows of text: the input from its start, with the sniffed bytes put back.
    Rows(Stream),
}

/// Tells the kind of `input`. `path` is needed only for its extension.
pub(super) fn open(
    path: &Path,
    mut input: Stream,
    spec: &Spec,
    on_note: NoteHandler<'_>,
) -> Result<Opened, Error> {
    let loaded = |loaded: Result<Loaded, Error>| loaded.map(Box::new).map(Opened::Loaded);
    let (extension, path): (String, &Path) = (extension_of(path), &uncompressed(path));
    if let Some(foreign) = ForeignFormat::of_extension(&extension)
        .filter(|_| spec.format.is_none() && spec.hints.delimiter.is_none())
    {
        return Err(foreign.fault().into());
    }
    let language: Option<CodeLanguage> = match spec.format {
        Some(Format::Ucd) => return loaded(ucd::read(input, spec, on_note)),
        Some(Format::Font) => return Err(no_rows_in_a_font()),
        Some(Format::Code(language)) => Some(language),
        None if spec.text_format_option().is_none() => CodeLanguage::of_file(path),
        _ => return Ok(Opened::Rows(input)),
    };
    let mut bytes: Vec<u8> = Vec::new();
    let mut read_up_to = |length: usize, bytes: &mut Vec<u8>| {
        input
            .by_ref()
            .take((length - bytes.len()) as u64)
            .read_to_end(bytes)
            .map_err(Error::cannot_read)
    };
    read_up_to(SNIFFED_BYTES, &mut bytes)?;
    if spec.format.is_none() && font::starts_as_font(&bytes) {
        return Err(no_rows_in_a_font());
    }
    if spec.format.is_none() && bytes.starts_with(npy::MAGIC) {
        read_up_to(LARGEST_FILE, &mut bytes)?;
        return loaded(entries::load(&npy::NpyArray::parse(&bytes)?, spec, on_note));
    }
    if spec.format.is_none() && object::is_object(&bytes) {
        read_up_to(LARGEST_OBJECT + 1, &mut bytes)?;
        let image = Image::parse(&bytes)?;
        return loaded(image.load(&image.choose_all(spec, None)?, spec, on_note));
    }
    let is_asked_for: bool = spec.format.is_some() || !spec.array.is_empty();
    if is_asked_for
        || language.is_some()
        || whole_text(&bytes).is_ok_and(|text| SourceCode::recognise(&text).is_some())
    {
        if bytes.len() == SNIFFED_BYTES {
            read_up_to(LARGEST_FILE + 1, &mut bytes)?;
        }
        if bytes.len() > LARGEST_FILE {
            let as_rows = Spec::FORMAT.of("text");
            bail!(
                "it passes the limit of 256 MiB for source code; if it is rows of numbers, give {}",
                as_rows
            );
        }
        let text: String = whole_text(&bytes)?;
        match language
            .map(|known| SourceCode::new(&text, known))
            .or_else(|| SourceCode::recognise(&text))
        {
            Some(source) if is_asked_for || is_code(&text, &source, language.is_some(), spec) => {
                return loaded(literals::load(&source, spec, on_note));
            }
            None if is_asked_for => {
                bail!("it declares no array in C, Rust, Python or JSON");
            }
            _ => {}
        }
    }
    Ok(Opened::Rows(Box::new(Cursor::new(bytes).chain(input))))
}

/// The name of what is in a file, whose compression the front end has undone.
fn uncompressed(path: &Path) -> PathBuf {
    let is_compressed: bool = path
        .extension()
        .is_some_and(|end| ["gz", "zst"].iter().any(|own| end.eq_ignore_ascii_case(own)));
    if is_compressed { path.with_extension("") } else { path.to_owned() }
}

/// The extension of that name, in lower case.
pub(super) fn extension_of(path: &Path) -> String {
    uncompressed(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The error for a font that is not named as one, or that is to be joined.
fn no_rows_in_a_font() -> Error {
    message!("it is a font, which only `dabiao-gen pack` reads, with {}", Spec::FORMAT.of("font"))
        .into()
}

/// Whether a text that may declare an array is source code rather than rows. Its last line mostly
/// decides: rows may have any title, even one that declares an array, but they never end as code
/// does.
fn is_code(text: &str, source: &SourceCode<'_>, is_named_as_code: bool, spec: &Spec) -> bool {
    let mut lines = text.lines().rev().map(|line| line.split('#').next().unwrap_or(line).trim());
    let last: &str = lines.find(|line| !line.is_empty()).unwrap_or_default();
    let ends_as_code: bool = last.contains(['[', ']', '{', '}', '(', ')', '='])
        || last.starts_with("//")
        || last.ends_with("*/");
    let ends_in_text: bool = last.starts_with(|first: char| first.is_alphabetic() || first == '_')
        || last.ends_with("\"\"\"")
        || last.ends_with("'''");
    let is_declared: bool = is_named_as_code || (last.ends_with(';') && source.has_statements());
    if source.is_object() || (source.has_arrays() && is_declared) {
        return true;
    }
    // With these options a row may hold any text, so it takes more evidence to rule rows out.
    if entries::takes_rows_apart(spec) || spec.has_words() || spec.dont_care.is_some() {
        return source.has_arrays() && last.trim_end_matches(';').ends_with([']', '}']);
    }
    ends_as_code || (is_named_as_code && ends_in_text)
}
