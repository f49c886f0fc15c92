//! The boundary at which memory passes between Python's libraries and this crate, without a copy.
//!
//! An Arrow array travels by Arrow's C data interface, in capsules as the [PyCapsule interface]
//! describes. Its contents are not validated: its producer vouches for them, as in every library
//! that takes one. A numpy array is borrowed as an Arrow buffer, and answers become a numpy array
//! that owns their memory.
//!
//! All of the crate's unsafe code is here, apart from one call in `values`.
//!
//! [PyCapsule interface]:
//!     https://arrow.apache.org/docs/format/CDataInterface/PyCapsuleInterface.html

use std::ffi::CStr;
use std::panic::AssertUnwindSafe;
use std::ptr::{NonNull, null_mut};
use std::sync::Arc;

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi_and_data_type};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{ArrayRef, NullArray, make_array};
use arrow_buffer::Buffer;
use arrow_data::ArrayData;
use arrow_schema::{ArrowError, DataType, Field, UnionMode};
use bytemuck::Pod;
use numpy::npyffi::{
    _PyArray_GET_ITEM_DATA, NPY_ARRAY_WRITEABLE, NpyTypes, PY_ARRAY_API, get_type_object, npy_intp,
};
use numpy::{PyArrayDescr, PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::pool::{AnswerBuffer, PooledBlock};

/// A Python capsule, which holds one struct of Arrow's C data interface.
pub type Capsule<'py> = Bound<'py, PyCapsule>;

/// A numpy array of answers, and perhaps a mask, which is true where a query has no answer.
pub type NumpyAnswers<'py> = (Bound<'py, PyAny>, Option<Bound<'py, PyAny>>);

// The names that the interface gives to its three kinds of capsule.
const SCHEMA: &CStr = c"arrow_schema";
const ARRAY: &CStr = c"arrow_array";
const STREAM: &CStr = c"arrow_array_stream";

/// An error of arrow-rs as a `ValueError`.
pub fn arrow_error(error: ArrowError) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// The type and the chunks of anything that has Arrow's C interface.
pub fn import(object: &Bound<'_, PyAny>) -> PyResult<(Field, Vec<ArrayRef>)> {
    // An array in several chunks may have both methods, but then only the stream's works.
    if let Some(export) = object.getattr_opt(intern!(object.py(), "__arrow_c_stream__"))? {
        return import_stream(&export.call0()?.cast_into()?);
    }
    let capsules = object.call_method0(intern!(object.py(), "__arrow_c_array__"))?;
    let (schema, array): (Capsule<'_>, Capsule<'_>) = capsules.extract()?;
    let (of_schema, of_array) =
        (schema.pointer_checked(Some(SCHEMA))?, array.pointer_checked(Some(ARRAY))?);
    // SAFETY: each capsule's name promises the struct that it holds, and both capsules are alive.
    // The array is moved out, which leaves a released one for the capsule to drop.
    let (schema, array) = unsafe {
        (
            of_schema.cast::<FFI_ArrowSchema>().as_ref(),
            FFI_ArrowArray::from_raw(of_array.cast().as_ptr()),
        )
    };
    let field: Field = field_of(schema)?;
    // SAFETY: the producer has given this schema for this array.
    let chunk: ArrayRef = unsafe { chunk_of(array, &field) }?;
    Ok((field, vec![chunk]))
}

/// Reads every chunk of a stream. The reader in arrow-rs is of no use here, since it takes only
/// streams of record batches, and these are of one column.
fn import_stream(capsule: &Capsule<'_>) -> PyResult<(Field, Vec<ArrayRef>)> {
    let held = capsule.pointer_checked(Some(STREAM))?;
    // SAFETY: the capsule's name promises a stream. It is moved out, which leaves a released one.
    let mut stream = unsafe { FFI_ArrowArrayStream::from_raw(held.cast().as_ptr()) };
    let (Some(get_schema), Some(get_next), Some(_)) =
        (stream.get_schema, stream.get_next, stream.release)
    else {
        return Err(PyValueError::new_err("the Arrow stream has been read already"));
    };
    let mut schema = FFI_ArrowSchema::empty();
    // SAFETY: the stream is not released, and the schema is empty room for it to fill.
    if unsafe { get_schema(&mut stream, &mut schema) } != 0 {
        return Err(stream_error(&mut stream));
    }
    let (field, mut chunks): (Field, Vec<ArrayRef>) = (field_of(&schema)?, Vec::new());
    loop {
        let mut array = FFI_ArrowArray::empty();
        // SAFETY: the same holds for the array, and no call has failed so far.
        if unsafe { get_next(&mut stream, &mut array) } != 0 {
            return Err(stream_error(&mut stream));
        }
        if array.is_released() {
            return Ok((field, chunks));
        }
        // SAFETY: each of a stream's arrays has the stream's schema.
        chunks.push(unsafe { chunk_of(array, &field) }?);
        capsule.py().check_signals()?;
    }
}

/// The error of a stream whose last call has failed.
fn stream_error(stream: &mut FFI_ArrowArrayStream) -> PyErr {
    // SAFETY: after a failure the stream gives null, or else a C string that lasts until its next
    // call.
    let reason: Option<String> = stream.get_last_error.and_then(|get_last_error| unsafe {
        let text = get_last_error(stream);
        (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy().into_owned())
    });
    let reason: &str = reason.as_deref().unwrap_or("it gives no reason");
    PyValueError::new_err(format!("the array's own library cannot export it to Arrow: {reason}"))
}

fn field_of(schema: &FFI_ArrowSchema) -> PyResult<Field> {
    Field::try_from(schema).map_err(|error| {
        PyTypeError::new_err(format!("the array has no standard Arrow type: {error}"))
    })
}

/// Takes over one exported array.
///
/// # Safety
/// The array must be a valid one of the field's type.
unsafe fn chunk_of(array: FFI_ArrowArray, field: &Field) -> PyResult<ArrayRef> {
    // polars gives an array of nulls a buffer, which arrow-rs refuses.
    if *field.data_type() == DataType::Null {
        return Ok(Arc::new(NullArray::new(array.len())));
    }
    // SAFETY: the caller has promised that the array is valid, and of this type.
    let data = unsafe { from_ffi_and_data_type(array, field.data_type().clone()) };
    let data: ArrayData = data.map_err(arrow_error)?;
    let too_short =
        || PyValueError::new_err("the Arrow array is damaged: it is longer than its children");
    resliced(&data, 0, data.len()).map(make_array).ok_or_else(too_short)
}

/// `count` of an array's items from `first` on, or `None` if it or a child is too short for that.
///
/// The offset of each struct, sparse union or list of a fixed size is pushed down into its
/// children, at every depth. That works around arrow-rs, which adds a struct's offset twice where
/// its children are structs too.
fn resliced(data: &ArrayData, first: usize, count: usize) -> Option<ArrayData> {
    if first + count > data.len() {
        return None;
    }
    if data.child_data().is_empty() {
        return Some(data.slice(first, count));
    }
    let start: usize = data.offset() + first;
    // How many of a child's items belong to each of the array's, if that is fixed.
    let items_each: Option<usize> = match data.data_type() {
        DataType::Struct(_) | DataType::Union(_, UnionMode::Sparse) => Some(1),
        &DataType::FixedSizeList(_, size) => Some(size as usize),
        _ => None,
    };
    let of_child = |child: &ArrayData| match items_each {
        Some(each) => resliced(child, start * each, count * each),
        None => resliced(child, 0, child.len()),
    };
    let children: Vec<ArrayData> = data.child_data().iter().map(of_child).collect::<Option<_>>()?;
    let array = data.clone().into_builder().len(count).child_data(children);
    let array = match items_each {
        // Of these types, only a union has a buffer, with one byte of type for each item.
        Some(_) => {
            array.offset(0).buffers(data.buffers().iter().map(|kinds| kinds.slice(start)).collect())
        }
        None => array.offset(start),
    };
    // SAFETY: the result has the same items as a part of an array that its producer has vouched
    // for.
    Some(unsafe {
        array.nulls(data.nulls().map(|nulls| nulls.slice(first, count))).build_unchecked()
    })
}

/// The capsules of a schema and of an array. Each releases its struct when it is dropped, unless a
/// consumer has taken that struct over.
pub fn export<'py>(
    py: Python<'py>,
    field: &Field,
    data: &ArrayData,
) -> PyResult<[Capsule<'py>; 2]> {
    let schema = FFI_ArrowSchema::try_from(field).map_err(arrow_error)?;
    Ok([
        PyCapsule::new_with_value(py, schema, SCHEMA)?,
        PyCapsule::new_with_value(py, FFI_ArrowArray::new(data), ARRAY)?,
    ])
}

/// The items of a numpy array, in row-major order. They are copied only if the array is strided or
/// misaligned.
pub fn borrow(array: &Bound<'_, PyUntypedArray>) -> PyResult<Buffer> {
    if !array.is_c_contiguous() || !array.is_aligned() {
        return borrow(array.call_method0(intern!(array.py(), "copy"))?.cast()?);
    }
    let bytes: usize = array.len() * array.dtype().itemsize();
    // SAFETY: the pointer is that of a live array.
    let start =
        NonNull::new(unsafe { (*_PyArray_GET_ITEM_DATA(array.as_array_ptr())).data }.cast::<u8>());
    let Some(start) = start.filter(|_| bytes > 0) else {
        // Even an empty buffer has to be aligned for its items, and this one is for any.
        return Ok(Buffer::from(Vec::<i128>::new()));
    };
    let owner = Arc::new(AssertUnwindSafe(array.clone().unbind()));
    // SAFETY: a contiguous array has `bytes` bytes, and numpy neither moves nor frees them while
    // the buffer holds its reference. As with numpy's own functions, no other thread may write to
    // them meanwhile.
    Ok(unsafe { Buffer::from_custom_allocation(start, bytes, owner) })
}

/// Hands answers over as the buffer of an Arrow array.
pub fn to_arrow<T: Pod>(answers: AnswerBuffer<T>) -> Buffer {
    let (start, bytes) = (NonNull::from(&*answers).cast::<u8>(), size_of_val(&*answers));
    // SAFETY: the block has `bytes` bytes from `start` on, and they stay where they are while the
    // buffer owns it.
    unsafe { Buffer::from_custom_allocation(start, bytes, Arc::new(answers.into_block())) }
}

/// The base object of a numpy array of answers, which keeps their memory alive.
#[pyclass(frozen, module = "dabiao._native")]
struct NumpyOwner(#[expect(dead_code, reason = "it is only dropped")] PooledBlock);

/// Hands answers over as a numpy array of `dtype`, which reinterprets their bits and so must have
/// their size.
pub fn to_numpy<'py, T: Pod>(
    mut answers: AnswerBuffer<T>,
    dtype: Bound<'py, PyArrayDescr>,
) -> PyResult<Bound<'py, PyAny>> {
    if dtype.has_object() || dtype.has_subarray() || dtype.itemsize() != size_of::<T>() {
        return Err(PyTypeError::new_err(format!("the answers are not of {dtype}")));
    }
    let (py, mut length, start) = (dtype.py(), answers.len() as npy_intp, answers.as_mut_ptr());
    let memory = Bound::new(py, NumpyOwner(answers.into_block()))?;
    // SAFETY: the block has `length` aligned items of the type's size, any bits of which are valid
    // since they are not objects. Each call takes over the reference that it is given, and the
    // array owns the block from then on.
    unsafe {
        let (class, dtype) = (get_type_object(py, NpyTypes::PyArray_Type), dtype.into_dtype_ptr());
        let (strides, parent) = (null_mut(), null_mut());
        let array = PY_ARRAY_API.PyArray_NewFromDescr(
            py,
            class,
            dtype,
            1,
            &mut length,
            strides,
            start.cast(),
            NPY_ARRAY_WRITEABLE,
            parent,
        );
        let array = Bound::from_owned_ptr_or_err(py, array)?;
        match PY_ARRAY_API.PyArray_SetBaseObject(py, array.as_ptr().cast(), memory.into_ptr()) {
            0 => Ok(array),
            _ => Err(PyErr::fetch(py)),
        }
    }
}
