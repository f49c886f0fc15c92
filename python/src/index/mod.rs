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
pub use queries::Queries;
use scale::{Scale, Ticks};
use table::{Keys, Table};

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
                // Only the Python half can compare the values, so each pair is taken to agree, and noted.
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

    /// The earlier and the later row of each pair that shares a key, by rising later row.
    fn shared_rows(&self) -> (Vec<usize>, Vec<usize>) {
        let mut pairs: Vec<[usize; 2]> = self.shared.clone();
        pairs.sort_unstable_by_key(|&[_, later]| later);
        pairs.into_iter().map(<(usize, usize)>::from).unzip()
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
