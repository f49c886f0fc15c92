//! The second half of a `Lookup`: from row numbers to an array of answers.
//!
//! This is a *gather*, or what numpy and Arrow call `take`: answer i is the value in the row that
//! query i found. A value of a fixed width is copied as plain bits, so one loop for each width
//! serves every type. That also covers dictionaries and string views, where only the code or the
//! view is copied, and the answers share the memory behind it with the table.
//!
//! `gather` has the loop, and marks the answers that are null. `texts` gathers strings that lie end
//! to end. Any other type, such as a list or a struct, is left to arrow-rs.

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
use gather::{Gather, MarkedAnswers, NullAnswers, NullFormat, pack_bits};
use numpy::PyArrayDescr;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use texts::TextValues;

use crate::array::ArrowArray;
use crate::boundary::{self, NumpyAnswers, arrow_error, to_arrow};
use crate::column::ChunkedColumn;
use crate::index::{KeyIndex, QueryColumn};
use crate::pool::AnswerBuffer;
use crate::threads::{catching_panics, detach_if_long};

/// What is copied for each query. Each list has an item for each row, and then one for a miss.
enum ValueItems {
    Bytes1(Vec<u8>),
    Bytes2(Vec<u16>),
    Bytes4(Vec<u32>),
    Bytes8(Vec<u64>),
    /// Decimals, and the views of polars' strings.
    Bytes16(Vec<u128>),
    /// A byte for each truth. The answers are packed into bits afterwards.
    Truths(Vec<u8>),
    Texts(TextValues),
    /// Any other type, which the `take` of arrow-rs copies by the rows' numbers.
    Nested(ArrayRef),
    /// There are no values: the answer is the row's number.
    Rows,
}

/// A table's values, ready to be gathered, with the index that finds their rows.
#[pyclass(frozen, module = "dabiao._native")]
pub struct ValueColumn {
    index: Py<KeyIndex>,
    field: Arc<Field>,
    /// The values as they were given. The answers have this array's type, and share its dictionary
    /// or the buffers that its views point into.
    template: ArrayData,
    items: ValueItems,
    nulls: NullAnswers,
}

#[pymethods]
impl ValueColumn {
    /// `array` has a value for each row, and then any default. Without it, the answers are the
    /// rows' numbers.
    #[new]
    fn new(py: Python<'_>, index: Py<KeyIndex>, array: Option<&ArrowArray>) -> PyResult<Self> {
        let Some(ArrowArray { field, data }) = array else {
            let (field, template) =
                (Field::new("", DataType::UInt32, true), ArrayData::new_empty(&DataType::UInt32));
            return Ok(Self {
                index,
                field: Arc::new(field),
                template,
                items: ValueItems::Rows,
                nulls: NullAnswers::Misses,
            });
        };
        let rows: usize = index.get().rows;
        let (items, nulls) = catching_panics(|| {
            Ok(detach_if_long(py, rows, || {
                (ValueItems::of(data, rows), NullAnswers::of(data, rows))
            }))
        })?;
        Ok(Self {
            index,
            field: field.clone(),
            template: data.clone(),
            items: items.map_err(arrow_error)?,
            nulls,
        })
    }

    /// Looks up the keys, and returns the answers as an Arrow array.
    fn for_arrow(&self, keys: &Bound<'_, PyAny>) -> PyResult<ArrowArray> {
        let py: Python<'_> = keys.py();
        let data: ArrayData =
            self.with_gather(keys, NullFormat::Bits, |gather| match &self.items {
                ValueItems::Bytes1(items) => Ok(self.like_template(gather.items(py, items)?)),
                ValueItems::Bytes2(items) => Ok(self.like_template(gather.items(py, items)?)),
                ValueItems::Bytes4(items) => Ok(self.like_template(gather.items(py, items)?)),
                ValueItems::Bytes8(items) => Ok(self.like_template(gather.items(py, items)?)),
                ValueItems::Bytes16(items) => Ok(self.like_template(gather.items(py, items)?)),
                ValueItems::Rows => Ok(self.like_template(gather.rows(py, NO_ROW)?)),
                ValueItems::Truths(items) => {
                    let (truths, marks) = gather.items(py, items)?;
                    let mut bits: AnswerBuffer<u8> = AnswerBuffer::new(truths.len().div_ceil(8))?;
                    pack_bits(&truths, 0, &mut bits);
                    Ok(self.assembled(
                        self.template.data_type(),
                        truths.len(),
                        vec![to_arrow(bits)],
                        marks,
                    ))
                }
                ValueItems::Texts(texts) => {
                    let (rows, marks) = gather.rows(py, NO_ROW)?;
                    let (data_type, buffers) = texts.gather(py, &rows)?;
                    Ok(self.assembled(&data_type, rows.len(), buffers.into(), marks))
                }
                ValueItems::Nested(values) => {
                    let (rows, _) = gather.rows(py, values.len() as u32 - 1)?;
                    let rows = UInt32Array::new(to_arrow(rows).into(), None);
                    let taken = detach_if_long(py, rows.len(), || take(values, &rows, None));
                    Ok(taken.map_err(arrow_error)?.to_data())
                }
            })?;
        let field = Field::clone(&self.field).with_data_type(data.data_type().clone());
        Ok(ArrowArray { field: Arc::new(field), data })
    }

    /// Looks up the keys, and returns the answers as a numpy array, with a mask if any may be null.
    /// `dtype` must be as wide as the values.
    fn for_numpy<'py>(
        &self,
        keys: &Bound<'py, PyAny>,
        dtype: Bound<'py, PyArrayDescr>,
    ) -> PyResult<NumpyAnswers<'py>> {
        fn wrap<T: Pod>(
            (answers, mask): MarkedAnswers<T>,
            dtype: Bound<'_, PyArrayDescr>,
        ) -> PyResult<NumpyAnswers<'_>> {
            let mask = mask.map(|mask| boundary::to_numpy(mask, numpy::dtype::<bool>(dtype.py())));
            Ok((boundary::to_numpy(answers, dtype)?, mask.transpose()?))
        }
        let py: Python<'py> = keys.py();
        self.with_gather(keys, NullFormat::Bytes, |gather| match &self.items {
            ValueItems::Bytes1(items) => wrap(gather.items(py, items)?, dtype),
            ValueItems::Bytes2(items) => wrap(gather.items(py, items)?, dtype),
            ValueItems::Bytes4(items) => wrap(gather.items(py, items)?, dtype),
            ValueItems::Bytes8(items) => wrap(gather.items(py, items)?, dtype),
            ValueItems::Rows => wrap(gather.rows(py, NO_ROW)?, dtype),
            _ => Err(PyTypeError::new_err(format!("the answers are not of {dtype}"))),
        })
    }

    /// Looks up the keys, and returns a list of items from `objects`, which has one for each row
    /// and then one for a miss. Without `objects`, the answers are the rows' numbers.
    fn for_list<'py>(
        &self,
        keys: &Bound<'py, PyAny>,
        objects: Option<&Bound<'py, PyList>>,
    ) -> PyResult<Bound<'py, PyList>> {
        let py: Python<'py> = keys.py();
        let (rows, _) =
            self.with_gather(keys, NullFormat::Bits, |gather| gather.rows(py, NO_ROW))?;
        let Some(objects) = objects else {
            return PyList::new(py, rows.iter().map(|&row| (row != NO_ROW).then_some(row)));
        };
        let last: usize = self.index.get().rows;
        PyList::new(py, rows.iter().map(|&row| objects.get_item(last.min(row as usize)).ok()))
    }
}

impl ValueColumn {
    /// Reads the keys, chooses their searches, and passes the resulting gather to `work`.
    fn with_gather<T>(
        &self,
        keys: &Bound<'_, PyAny>,
        format: NullFormat,
        work: impl FnOnce(&Gather<'_>) -> PyResult<T>,
    ) -> PyResult<T> {
        catching_panics(|| {
            let column = ChunkedColumn::of_queries(keys)?;
            let queries = QueryColumn::new(keys.py(), self.index.get(), &column)?;
            work(&Gather { queries, nulls: &self.nulls, format })
        })
    }

    /// An Arrow array of the values' type, with the answers in place of its first buffer.
    fn like_template<T: Pod>(&self, (answers, marks): MarkedAnswers<T>) -> ArrayData {
        let count: usize = answers.len();
        let shared = self.template.buffers().iter().skip(1).cloned();
        let buffers: Vec<Buffer> = [to_arrow(answers)].into_iter().chain(shared).collect();
        self.assembled(self.template.data_type(), count, buffers, marks)
    }

    /// An Arrow array of `count` answers in these buffers, with `marks` as its validity bitmap.
    #[allow(unsafe_code, reason = "this is where answers cross the Arrow boundary")]
    fn assembled(
        &self,
        data_type: &DataType,
        count: usize,
        buffers: Vec<Buffer>,
        marks: Option<AnswerBuffer<u8>>,
    ) -> ArrayData {
        let array = ArrayData::builder(data_type.clone()).len(count).buffers(buffers);
        let array =
            array.child_data(self.template.child_data().to_vec()).nulls(null_buffer(marks, count));
        // SAFETY: each answer is a copy of one of the template's items, with the same buffers and
        // dictionary behind it, or else it is zeros and marked as null. Checking that would take
        // longer than the lookup did.
        unsafe { array.build_unchecked() }
    }
}

fn null_buffer(bits: Option<AnswerBuffer<u8>>, count: usize) -> Option<NullBuffer> {
    bits.map(|bits| NullBuffer::new(BooleanBuffer::new(to_arrow(bits), 0, count)))
}

impl ValueItems {
    /// Prepares `values`, which has one for each of `rows` rows, and then any default.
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

/// A copy of the values' bits, and then the item for a miss: the default, or else zeros.
fn with_miss<T: Pod>(values: &ArrayData, rows: usize) -> Vec<T> {
    let (mut items, size) = (vec![T::zeroed(); rows + 1], size_of::<T>());
    let count: usize = values.len().min(rows + 1);
    let bytes: &[u8] = &values.buffers()[0][values.offset() * size..][..count * size];
    bytemuck::cast_slice_mut(&mut items[..count]).copy_from_slice(bytes);
    items
}
