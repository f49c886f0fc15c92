//! Adds one of a table's rows to its list of keys, or says what is wrong with it.

use dabiao::batch::TableError;
use dabiao::batch::slices::Key;
use dabiao::bindings::KeyList;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Why some keys make no table.
pub struct Refused(String);

/// A row with neither end has no key. A null at one end may or may not mean that the range is open.
#[inline(always)]
pub fn range_of<T>(
    row: usize,
    first: Option<T>,
    last: Option<T>,
) -> Result<Option<[T; 2]>, Refused> {
    match (first, last) {
        (Some(first), Some(last)) => Ok(Some([first, last])),
        (None, None) => Ok(None),
        _ => Err(Refused::at(
            row,
            "one of the range's ends is missing; for an open range, fill in a far one",
        )),
    }
}

/// Adds the next row, with its first and its last key if it has any.
#[inline(always)]
pub fn push_range<K: Key>(list: &mut KeyList, range: Option<[K; 2]>) -> Result<(), Refused> {
    Ok(match range {
        Some([first, last]) => list.push(&first, &last),
        None => list.skip(),
    }?)
}

impl Refused {
    #[cold]
    pub fn at(row: usize, reason: impl std::fmt::Display) -> Self {
        Self(format!("row {row}: {reason}"))
    }
}

impl From<TableError> for Refused {
    fn from(error: TableError) -> Self {
        Self(error.to_string())
    }
}

impl From<Refused> for PyErr {
    fn from(Refused(reason): Refused) -> Self {
        PyValueError::new_err(reason)
    }
}
