//! A table's values, and the arrays of answers that are made of them.

mod gather;
mod texts;

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array as _, ArrayRef, UInt32Array, make_array, new_null_array};
use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer};
use arrow_data::ArrayData;
use arrow_schema::{ArrowError, DataType, Field};
use arrow_select::concat::concat;
use arrow_select::take::take;
use bytemuck::Pod;
use dabiao::batch::slices::NO_ROW;
use gather::{Gather, Gathered, Marking, Nulls, pack_bits};
use numpy::PyArrayDescr;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use texts::TextValues;

use crate::array::Array;
use crate::boundary::{self, NumpyAnswers, refusal, to_arrow};
use crate::column::Column;
use crate::index::{Index, Queries};
use crate::room::Room;
use crate::work::{detached, guarded};

/// What is copied for each query. Each list ends with the item for a miss.
enum Items {
    Bytes1(Vec<u8>),
    Bytes2(Vec<u16>),
    Bytes4(Vec<u32>),
    Bytes8(Vec<u64>),
    /// Decimals, and the views of polars' strings.
    Bytes16(Vec<u128>),
    Truths(Vec<u8>),
    Texts(TextValues),
    /// arrow-rs copies these, by the numbers of their rows.
    Nested(ArrayRef),
    /// The answer is the row's number.
    Rows,
}

#[pyclass(frozen, module = "dabiao._native")]
pub struct Values {
    index: Py<Index>,
    field: Arc<Field>,
    /// The answers share its dictionary, or the buffers that its views point into.
    model: ArrayData,
    items: Items,
    nulls: Nulls,
}

#[pymethods]
impl Values {
    /// `array` has a value for each row, and then any default. Without it, the answers are the rows' numbers.
    #[new]
    fn new(py: Python<'_>, index: Py<Index>, array: Option<&Array>) -> PyResult<Self> {
        let Some(Array { field, data }) = array else {
            let (field, model) =
                (Field::new("", DataType::UInt32, true), ArrayData::new_empty(&DataType::UInt32));
            return Ok(Self {
                index,
                field: Arc::new(field),
                model,
                items: Items::Rows,
                nulls: Nulls::Misses,
            });
        };
        let rows: usize = index.get().rows;
        let (items, nulls) =
            guarded(|| Ok(detached(py, rows, || (Items::of(data, rows), Nulls::of(data, rows)))))?;
        Ok(Self {
            index,
            field: field.clone(),
            model: data.clone(),
            items: items.map_err(refusal)?,
            nulls,
        })
    }

    fn for_arrow(&self, keys: &Bound<'_, PyAny>) -> PyResult<Array> {
        let py: Python<'_> = keys.py();
        let data: ArrayData =
            self.with_gather(keys, Marking::Bits, |gather| match &self.items {
                Items::Bytes1(items) => Ok(self.like_model(gather.items(py, items)?)),
                Items::Bytes2(items) => Ok(self.like_model(gather.items(py, items)?)),
                Items::Bytes4(items) => Ok(self.like_model(gather.items(py, items)?)),
                Items::Bytes8(items) => Ok(self.like_model(gather.items(py, items)?)),
                Items::Bytes16(items) => Ok(self.like_model(gather.items(py, items)?)),
                Items::Rows => Ok(self.like_model(gather.rows(py, NO_ROW)?)),
                Items::Truths(items) => {
                    let (truths, marks) = gather.items(py, items)?;
                    let mut bits: Room<u8> = Room::new(truths.len().div_ceil(8))?;
                    pack_bits(&truths, 0, &mut bits);
                    Ok(self.assembled(
                        self.model.data_type(),
                        truths.len(),
                        vec![to_arrow(bits)],
                        marks,
                    ))
                }
                Items::Texts(texts) => {
                    let (rows, marks) = gather.rows(py, NO_ROW)?;
                    let (data_type, buffers) = texts.gather(py, &rows)?;
                    Ok(self.assembled(&data_type, rows.len(), buffers.into(), marks))
                }
                Items::Nested(values) => {
                    let (rows, _) = gather.rows(py, values.len() as u32 - 1)?;
                    let rows = UInt32Array::new(to_arrow(rows).into(), None);
                    let taken = detached(py, rows.len(), || take(values, &rows, None));
                    Ok(taken.map_err(refusal)?.to_data())
                }
            })?;
        let field = Field::clone(&self.field).with_data_type(data.data_type().clone());
        Ok(Array { field: Arc::new(field), data })
    }

    /// The answers in this type, which must be as wide as the values, and a mask if any may be null.
    fn for_numpy<'py>(
        &self,
        keys: &Bound<'py, PyAny>,
        dtype: Bound<'py, PyArrayDescr>,
    ) -> PyResult<NumpyAnswers<'py>> {
        fn wrap<T: Pod>(
            (answers, mask): Gathered<T>,
            dtype: Bound<'_, PyArrayDescr>,
        ) -> PyResult<NumpyAnswers<'_>> {
            let mask = mask.map(|mask| boundary::to_numpy(mask, numpy::dtype::<bool>(dtype.py())));
            Ok((boundary::to_numpy(answers, dtype)?, mask.transpose()?))
        }
        let py: Python<'py> = keys.py();
        self.with_gather(keys, Marking::Bytes, |gather| match &self.items {
            Items::Bytes1(items) => wrap(gather.items(py, items)?, dtype),
            Items::Bytes2(items) => wrap(gather.items(py, items)?, dtype),
            Items::Bytes4(items) => wrap(gather.items(py, items)?, dtype),
            Items::Bytes8(items) => wrap(gather.items(py, items)?, dtype),
            Items::Rows => wrap(gather.rows(py, NO_ROW)?, dtype),
            _ => Err(PyTypeError::new_err(format!("the answers are not of {dtype}"))),
        })
    }

    /// `objects` has one for each row, and then one for a miss. Without any, the answers are the rows' numbers.
    fn for_list<'py>(
        &self,
        keys: &Bound<'py, PyAny>,
        objects: Option<&Bound<'py, PyList>>,
    ) -> PyResult<Bound<'py, PyList>> {
        let py: Python<'py> = keys.py();
        let (rows, _) = self.with_gather(keys, Marking::Bits, |gather| gather.rows(py, NO_ROW))?;
        let Some(objects) = objects else {
            return PyList::new(py, rows.iter().map(|&row| (row != NO_ROW).then_some(row)));
        };
        let last: usize = self.index.get().rows;
        PyList::new(py, rows.iter().map(|&row| objects.get_item(last.min(row as usize)).ok()))
    }
}

impl Values {
    fn with_gather<T>(
        &self,
        keys: &Bound<'_, PyAny>,
        marking: Marking,
        work: impl FnOnce(&Gather<'_>) -> PyResult<T>,
    ) -> PyResult<T> {
        guarded(|| {
            let column = Column::of_queries(keys)?;
            let queries = Queries::new(keys.py(), self.index.get(), &column)?;
            work(&Gather { queries, nulls: &self.nulls, marking })
        })
    }

    fn like_model<T: Pod>(&self, (answers, marks): Gathered<T>) -> ArrayData {
        let count: usize = answers.len();
        let shared = self.model.buffers().iter().skip(1).cloned();
        let buffers: Vec<Buffer> = [to_arrow(answers)].into_iter().chain(shared).collect();
        self.assembled(self.model.data_type(), count, buffers, marks)
    }

    #[allow(unsafe_code, reason = "this is where answers cross the Arrow boundary")]
    fn assembled(
        &self,
        data_type: &DataType,
        count: usize,
        buffers: Vec<Buffer>,
        marks: Option<Room<u8>>,
    ) -> ArrayData {
        let array = ArrayData::builder(data_type.clone()).len(count).buffers(buffers);
        let array =
            array.child_data(self.model.child_data().to_vec()).nulls(null_buffer(marks, count));
        // SAFETY: each answer is a copy of one of the model's items, with the same buffers and dictionary
        // behind it, or else it is zeros and marked as null. Checking that would take longer than the lookup did.
        unsafe { array.build_unchecked() }
    }
}

fn null_buffer(bits: Option<Room<u8>>, count: usize) -> Option<NullBuffer> {
    bits.map(|bits| NullBuffer::new(BooleanBuffer::new(to_arrow(bits), 0, count)))
}

impl Items {
    /// `values` has one for each of so many rows, and then any default.
    fn of(values: &ArrayData, rows: usize) -> Result<Self, ArrowError> {
        let width: Option<usize> = match values.data_type() {
            DataType::Dictionary(codes, _) => codes.primitive_width(),
            DataType::Utf8View | DataType::BinaryView => Some(size_of::<u128>()),
            other => other.primitive_width(),
        };
        let array: ArrayRef = make_array(values.clone());
        Ok(match (width, values.data_type()) {
            (Some(1), _) => Self::Bytes1(with_miss(values, rows)),
            (Some(2), _) => Self::Bytes2(with_miss(values, rows)),
            (Some(4), _) => Self::Bytes4(with_miss(values, rows)),
            (Some(8), _) => Self::Bytes8(with_miss(values, rows)),
            (Some(16), _) => Self::Bytes16(with_miss(values, rows)),
            (_, DataType::Boolean) => {
                let truths = array.as_boolean().values().iter().map(u8::from);
                Self::Truths(truths.chain([0]).take(rows + 1).collect())
            }
            _ => match TextValues::of(values, rows) {
                Some(texts) => Self::Texts(texts),
                None if array.len() > rows => Self::Nested(array),
                None => Self::Nested(concat(&[&array, &new_null_array(array.data_type(), 1)])?),
            },
        })
    }
}

/// A copy of the items, in which a miss has zeros unless it has a default.
fn with_miss<T: Pod>(values: &ArrayData, rows: usize) -> Vec<T> {
    let (mut items, size) = (vec![T::zeroed(); rows + 1], size_of::<T>());
    let count: usize = values.len().min(rows + 1);
    let bytes: &[u8] = &values.buffers()[0][values.offset() * size..][..count * size];
    bytemuck::cast_slice_mut(&mut items[..count]).copy_from_slice(bytes);
    items
}
