//! Infers whether the keys that `--on` names are numbers, addresses or text.
//!
//! One word among a million numbers makes them all text, so no sample can tell. The table is read
//! with numbers for keys, and read again with text if that fails. The keys `7` and `12` are
//! numbers, but with `A4` below them all three are text. Notes are held back until an attempt
//! succeeds, so that none is given twice.

use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::{Arc, mpsc};

use crate::batch::Table;
use crate::sources::spec::KeyType;
use crate::sources::{Error, FrontEnd, NoteHandler, Remark, Spec, Stream, bail};
use crate::text::key::{is_ipv6, range_ends, starts_as_address};

/// The most bytes that are kept of a pipe, which cannot be opened again for a second attempt.
const MAX_KEPT: usize = 1 << 30;

/// Reads the table, twice if need be. `read` makes one attempt, with the spec that it is given.
pub(super) fn table(
    path: &Path,
    spec: &Spec,
    front_end: &dyn FrontEnd,
    read: impl Fn(Stream, &Spec, NoteHandler<'_>) -> Result<Table, Error>,
) -> Result<Table, Error> {
    let open_file = || front_end.open(path).map_err(Error::cannot_open);
    let may_be_text: bool =
        spec.key_type.is_none() && spec.end_column.is_none() && spec.radix.is_none();
    if !spec.join.infers_keys || spec.join.has_bands || !may_be_text {
        return read(open_file()?, &with_header(spec), &|note| front_end.note(note));
    }
    let kept: Option<Arc<[u8]>> = match path != Path::new("-") && path.is_file() {
        true => None,
        false => Some(whole(open_file()?)?.into()),
    };
    let attempt = |spec: &Spec| {
        let input: Stream =
            kept.clone().map_or_else(open_file, |bytes| Ok(Box::new(Cursor::new(bytes))))?;
        let (notes, held) = mpsc::channel::<Remark>();
        let table: Table = read(input, spec, &|note| drop(notes.send(note)))?;
        Ok((table, held.try_iter().collect()))
    };
    let as_text: Spec = with_header(&Spec { key_type: Some(KeyType::Text), ..spec.clone() });
    let is_text: bool = spec.ignore_case || !spec.join.extra_key_columns.is_empty();
    let (table, notes): (Table, Vec<Remark>) = match is_text {
        true => attempt(&as_text)?,
        false => attempt(spec).or_else(|of_numbers: Error| {
            let (table, notes) = attempt(&as_text)?;
            // Among addresses or ranges, a key that is neither is a mistake, and text would match
            // nothing.
            let is_surely_no_text =
                |key: &[u8]| starts_as_address(key) || is_ipv6(key) || is_range(key);
            if table.first_text_key().is_some_and(is_surely_no_text) {
                Err(of_numbers)
            } else {
                Ok((table, notes))
            }
        })?,
    };
    notes.into_iter().for_each(|note| front_end.note(note));
    Ok(table)
}

/// The spec, made to expect a header if `--on` gives a column of text by its number. A header of
/// words looks just like a row of them, and without a name to find it by, it has to be taken on
/// trust.
fn with_header(spec: &Spec) -> Spec {
    let mut spec: Spec = spec.clone();
    let is_numbered: bool =
        spec.key_column.as_ref().is_some_and(|column| column.trim().parse::<usize>().is_ok());
    if spec.join.infers_keys && spec.has_text_keys() && is_numbered {
        spec.hints.header.get_or_insert(true);
    }
    spec
}

/// Whether a key looks like `10..12`.
fn is_range(key: &[u8]) -> bool {
    range_ends(key).is_some_and(|(first, _)| crate::text::number::is_numeric(first))
}

/// All the bytes of a pipe.
fn whole(input: Stream) -> Result<Vec<u8>, Error> {
    let mut bytes: Vec<u8> = Vec::new();
    input.take(MAX_KEPT as u64 + 1).read_to_end(&mut bytes).map_err(Error::cannot_read)?;
    if bytes.len() > MAX_KEPT {
        bail!("a table from a pipe may have 1 GiB; give it as a file");
    }
    Ok(bytes)
}
