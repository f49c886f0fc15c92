//! numpy's arrays, as Arrow arrays.
//!
//! Numbers and times have the same layout in both, and keep their memory. Truths and masks are
//! packed into bits. numpy's strings have a fixed width, and for `str` are UTF-32, so they are
//! encoded anew.

use std::sync::Arc;

use arrow_array::builder::{LargeBinaryBuilder, LargeStringBuilder};
use arrow_array::{ArrayRef, BooleanArray, make_array};
use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer};
use arrow_data::ArrayData;
use arrow_schema::{DataType, TimeUnit};
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::boundary::{self, arrow_error};
use crate::threads::detach_if_long;

/// The array's items in row-major order. It must be in the machine's byte order. `mask` is true at
/// each null.
pub fn of_numpy(
    array: &Bound<'_, PyUntypedArray>,
    mask: Option<&Bound<'_, PyUntypedArray>>,
) -> PyResult<ArrayRef> {
    use DataType::{
        Float16, Float32, Float64, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64,
    };
    let (dtype, count) = (array.dtype(), array.len());
    let (items, size): (Buffer, usize) = (boundary::borrow(array)?, dtype.itemsize());
    let mask: Option<Buffer> = mask.map(boundary::borrow).transpose()?;
    let nulls =
        mask.map(|mask| NullBuffer::new(BooleanBuffer::collect_bool(count, |at| mask[at] == 0)));
    let data_type: DataType = match (dtype.kind(), size) {
        (b'i', 1) => Int8,
        (b'i', 2) => Int16,
        (b'i', 4) => Int32,
        (b'i', 8) => Int64,
        (b'u', 1) => UInt8,
        (b'u', 2) => UInt16,
        (b'u', 4) => UInt32,
        (b'u', 8) => UInt64,
        (b'f', 2) => Float16,
        (b'f', 4) => Float32,
        (b'f', 8) => Float64,
        (b'M', _) => {
            let name: String = dtype.to_string();
            DataType::Timestamp(
                time_unit(name.trim_start_matches("datetime64[").trim_end_matches(']'))?,
                None,
            )
        }
        (b'b', _) => {
            let truths = BooleanBuffer::collect_bool(count, |at| items[at] != 0);
            return Ok(Arc::new(BooleanArray::new(truths, nulls)));
        }
        (kind @ (b'S' | b'U'), _) => {
            let item = |at: usize| {
                nulls
                    .as_ref()
                    .is_none_or(|nulls| nulls.is_valid(at))
                    .then(|| &items[at * size..][..size])
            };
            let of_items = if kind == b'S' { of_padded_bytes } else { of_padded_code_points };
            return Ok(detach_if_long(array.py(), count, || of_items(&mut (0..count).map(item))));
        }
        _ => return Err(PyTypeError::new_err(format!("an array of {dtype} holds no keys"))),
    };
    array_of(data_type, count, vec![items], nulls)
}

/// An Arrow array of `count` items in these buffers, which are validated.
pub fn array_of(
    data_type: DataType,
    count: usize,
    buffers: Vec<Buffer>,
    nulls: Option<NullBuffer>,
) -> PyResult<ArrayRef> {
    let array = ArrayData::builder(data_type).len(count).buffers(buffers).nulls(nulls);
    array.build().map(make_array).map_err(arrow_error)
}

/// The bytes of each item in an array of strings, or `None` where it is masked.
type PaddedItems<'a, 'b> = &'a mut dyn Iterator<Item = Option<&'b [u8]>>;

/// The text without the trailing zeros by which numpy pads it to the array's width.
fn unpadded<T: Default + PartialEq>(padded: &[T]) -> &[T] {
    &padded[..padded.iter().rposition(|unit| *unit != T::default()).map_or(0, |last| last + 1)]
}

fn of_padded_bytes(items: PaddedItems<'_, '_>) -> ArrayRef {
    let mut texts = LargeBinaryBuilder::new();
    texts.extend(items.map(|item| item.map(unpadded)));
    Arc::new(texts.finish())
}

/// Encodes UTF-32 as UTF-8. A text with a lone surrogate has no UTF-8, so no table has it as a key,
/// and it becomes a null.
fn of_padded_code_points(items: PaddedItems<'_, '_>) -> ArrayRef {
    let (mut texts, mut text) = (LargeStringBuilder::new(), String::new());
    for item in items {
        text.clear();
        let encoded: Option<()> = item.and_then(|item| {
            let points: &[u32] = unpadded(bytemuck::cast_slice(item));
            points.iter().try_for_each(|&point| char::from_u32(point).map(|one| text.push(one)))
        });
        texts.append_option(encoded.map(|()| &text));
    }
    Arc::new(texts.finish())
}

/// Arrow's unit for the one that numpy spells as `unit`.
pub fn time_unit(unit: &str) -> PyResult<TimeUnit> {
    match unit {
        "s" => Ok(TimeUnit::Second),
        "ms" => Ok(TimeUnit::Millisecond),
        "us" => Ok(TimeUnit::Microsecond),
        "ns" => Ok(TimeUnit::Nanosecond),
        _ => Err(PyTypeError::new_err(format!("a time in units of `{unit}` is no key"))),
    }
}
