//! The first half of a `Lookup`: from keys to the numbers of their rows.
//!
//! The search itself is the library's [`RowFinder`], the same as behind `dabiao lookup`. This
//! module adapts Python's columns to it.
//!
//! | file | job |
//! |---|---|
//! | `key_columns` | Decides what kind of keys a table has, and builds its index. |
//! | `queries` | Chooses the search for each chunk of queries, and runs it. |
//! | `scale` | Lets queries of one type of number match keys of another, exactly. |
//! | `addresses` | Reads text as IP addresses and CIDR blocks. |
//!
//! An index knows nothing of the values. Two rows may share a key only if their values are equal,
//! so it notes each such pair, and the Python half has those checked afterwards.

mod addresses;
mod key_columns;
mod queries;
mod scale;

use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError};

use dabiao::bindings::RowFinder;
use key_columns::{KeyColumns, KeyKind};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;
pub use queries::QueryColumn;
use scale::{KeyScale, Ticks};

use crate::array::ArrowArray;
use crate::column::{ChunkedColumn, Family};
use crate::threads::{catching_panics, detach_if_long};

/// A table's keys, indexed.
#[pyclass(frozen, module = "dabiao._native")]
pub struct KeyIndex {
    keys: KeyKind,
    /// The index in the keys' own type.
    finder: Arc<RowFinder>,
    /// The keys themselves, from which an index for another type of query can be built.
    table: KeyColumns,
    /// A further index for each other [`KeyScale`] that queries have come in.
    rescaled: Mutex<Vec<(KeyScale, Arc<RowFinder>)>>,
    #[pyo3(get)]
    pub rows: usize,
    /// The pairs of rows that share a key, and so must have the same value.
    shared: Vec<[usize; 2]>,
}

#[pymethods]
impl KeyIndex {
    /// Indexes `keys`, or with `ends` the ranges from each key to its end. `duplicates` is `first`,
    /// `last` or `None`. With `is_text`, no key is taken for an address.
    #[new]
    fn new(
        keys: &Bound<'_, PyAny>,
        ends: Option<&Bound<'_, PyAny>>,
        duplicates: Option<&str>,
        is_text: bool,
    ) -> PyResult<Self> {
        catching_panics(|| {
            let (firsts, lasts) =
                (ChunkedColumn::decoded(keys)?, ends.map(ChunkedColumn::decoded).transpose()?);
            let (rows, table) = (
                firsts.len(),
                KeyColumns { firsts, lasts, keeps_last: duplicates == Some("last") },
            );
            detach_if_long(keys.py(), rows, || {
                let (keys, shared) = (table.keys(is_text)?, RefCell::new(Vec::new()));
                // The values are not here yet, so each pair of rows is taken to agree, and is noted
                // for `first_conflict` to check.
                let finder: RowFinder = table.index(keys, &|one, other| {
                    if duplicates.is_none() {
                        shared.borrow_mut().push([one.min(other), one.max(other)]);
                    }
                    true
                })?;
                let (finder, shared) = (Arc::new(finder), shared.into_inner());
                Ok(Self { keys, finder, table, rescaled: Mutex::default(), rows, shared })
            })
        })
    }

    /// Whether any rows share a key, so that their values have to be compared.
    #[getter]
    fn has_shared_keys(&self) -> bool {
        !self.shared.is_empty()
    }

    /// Two rows that give one key different values, if any do. Of several such pairs, it is the one
    /// whose later row comes first.
    fn first_conflict(&self, py: Python<'_>, values: &ArrowArray) -> PyResult<Option<[usize; 2]>> {
        catching_panics(|| {
            Ok(detach_if_long(py, self.shared.len(), || {
                let are_same = values.comparer();
                let conflicts =
                    self.shared.iter().filter(|&&[earlier, later]| !are_same(earlier, later));
                conflicts.min_by_key(|&&[_, later]| later).copied()
            }))
        })
    }

    /// The same for values that are Python's objects, which `are_same` compares.
    fn first_conflict_by(
        &self,
        objects: &Bound<'_, PyList>,
        are_same: &Bound<'_, PyAny>,
    ) -> PyResult<Option<[usize; 2]>> {
        let mut first: Option<[usize; 2]> = None;
        for &[earlier, later] in &self.shared {
            let (one, other) = (objects.get_item(earlier)?, objects.get_item(later)?);
            let is_earliest: bool = first.is_none_or(|[_, so_far]| later < so_far);
            if is_earliest && !one.is(&other) && !are_same.call1((one, other))?.is_truthy()? {
                first = Some([earlier, later]);
            }
        }
        Ok(first)
    }

    /// The first row whose key is missing, if there is one.
    fn first_blank_row(&self) -> Option<usize> {
        self.table.first_blank_row(self.keys)
    }
}

impl KeyIndex {
    /// The index that suits numbers or times of this scale. It is built when it is first needed.
    fn finder_for(&self, py: Python<'_>, scale: KeyScale) -> PyResult<Arc<RowFinder>> {
        let KeyKind::Ordered(family, own) = self.keys else { return Ok(self.finder.clone()) };
        // The library itself compares integers of any two types.
        let are_integers: bool =
            family == Family::Number && ![own, scale].contains(&KeyScale::Floats);
        if scale == own || are_integers {
            return Ok(self.finder.clone());
        }
        if scale == KeyScale::Ticks(Ticks::INTEGERS) {
            let message = "the table's keys are floats, but no type of 64 bits holds these integers; convert them";
            return Err(PyValueError::new_err(message));
        }
        let rescaled = || self.rescaled.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, finder)) = rescaled().iter().find(|(made_for, _)| *made_for == scale) {
            return Ok(finder.clone());
        }
        let finder = detach_if_long(py, self.rows, || {
            self.table.index(KeyKind::Ordered(family, scale), &|_, _| true)
        });
        let finder = Arc::new(finder?);
        rescaled().push((scale, finder.clone()));
        Ok(finder)
    }
}
