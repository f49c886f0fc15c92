//! From keys to the numbers of their rows, by the library's [`RowFinder`].

mod addresses;
mod queries;
mod rows;
mod scale;
mod table;

use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError};

use dabiao::bindings::RowFinder;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;
pub use queries::Queries;
use scale::{Scale, Ticks};
use table::{Keys, Table};

use crate::array::Array;
use crate::column::{Column, Family};
use crate::work::{detached, guarded};

#[pyclass(frozen, module = "dabiao._native")]
pub struct Index {
    keys: Keys,
    finder: Arc<RowFinder>,
    table: Table,
    /// One more for each other [`Scale`] of query that has come.
    rescaled: Mutex<Vec<(Scale, Arc<RowFinder>)>>,
    #[pyo3(get)]
    pub rows: usize,
    /// The pairs of rows that share a key, and so must have the same value.
    shared: Vec<[usize; 2]>,
}

#[pymethods]
impl Index {
    /// `duplicates` is `first`, `last` or `None`. With `is_text`, no key is taken for an address.
    #[new]
    fn new(
        keys: &Bound<'_, PyAny>,
        ends: Option<&Bound<'_, PyAny>>,
        duplicates: Option<&str>,
        is_text: bool,
    ) -> PyResult<Self> {
        guarded(|| {
            let (firsts, lasts) = (Column::decoded(keys)?, ends.map(Column::decoded).transpose()?);
            let (rows, table) =
                (firsts.len(), Table { firsts, lasts, keeps_last: duplicates == Some("last") });
            detached(keys.py(), rows, || {
                let (keys, shared) = (table.keys(is_text)?, RefCell::new(Vec::new()));
                // The values are not here yet, so each pair is taken to agree, and is noted for later.
                let finder: RowFinder = table.index(keys, &|one, other| {
                    shared
                        .borrow_mut()
                        .extend(duplicates.is_none().then_some([one.min(other), one.max(other)]));
                    true
                })?;
                let (finder, shared) = (Arc::new(finder), shared.into_inner());
                Ok(Self { keys, finder, table, rescaled: Mutex::default(), rows, shared })
            })
        })
    }

    #[getter]
    fn has_shared_keys(&self) -> bool {
        !self.shared.is_empty()
    }

    /// The first two rows that give one key different values.
    fn first_conflict(&self, py: Python<'_>, values: &Array) -> PyResult<Option<[usize; 2]>> {
        guarded(|| {
            Ok(detached(py, self.shared.len(), || {
                let are_same = values.comparer();
                let conflicts =
                    self.shared.iter().filter(|&&[earlier, later]| !are_same(earlier, later));
                conflicts.min_by_key(|&&[_, later]| later).copied()
            }))
        })
    }

    /// The same for Python's objects, which this function compares.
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

    /// The first row that has no key, if one has none.
    fn first_blank_row(&self) -> Option<usize> {
        self.table.first_blank_row(self.keys)
    }
}

impl Index {
    /// The index of ordered keys that suits queries of this scale.
    fn finder_for(&self, py: Python<'_>, scale: Scale) -> PyResult<Arc<RowFinder>> {
        let Keys::Ordered(family, own) = self.keys else { return Ok(self.finder.clone()) };
        // The library itself compares integers of any two types.
        let are_integers: bool = family == Family::Number && ![own, scale].contains(&Scale::Floats);
        if scale == own || are_integers {
            return Ok(self.finder.clone());
        }
        if scale == Scale::Ticks(Ticks::INTEGERS) {
            let message = "the table's keys are floats, but no type of 64 bits holds these integers; convert them";
            return Err(PyValueError::new_err(message));
        }
        let rescaled = || self.rescaled.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, finder)) = rescaled().iter().find(|(made_for, _)| *made_for == scale) {
            return Ok(finder.clone());
        }
        let finder = detached(py, self.rows, || {
            self.table.index(Keys::Ordered(family, scale), &|_, _| true)
        });
        let finder = Arc::new(finder?);
        rescaled().push((scale, finder.clone()));
        Ok(finder)
    }
}
