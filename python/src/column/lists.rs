//! Python's lists, as Arrow arrays.
//!
//! A list may mix its types, and no one type holds both 2⁶³ − 1 and 0.5. So each run of items of
//! one type becomes a chunk of its own, and no item is ever rounded. `None` and NaN fit into any
//! run:
//!
//! ```text
//! [1, None, 2, 0.5, 3]   becomes   Int64 [1, null, 2], Float64 [0.5], Int64 [3]
//! ```
//!
//! Python's built-in types are read here. Any other item, such as a date or a numpy scalar, is
//! first passed to `plain_key` in the Python half.

use arrow_array::ArrayRef;
use arrow_buffer::{Buffer, NullBuffer, NullBufferBuilder};
use arrow_schema::{DECIMAL128_MAX_PRECISION, DataType, TimeUnit};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyBytes, PyFloat, PyInt, PyList, PyString};

use super::ndarrays::{array_of, time_unit};

/// The most items in a chunk. Ctrl-C is checked for whenever a chunk is full.
const LONGEST_RUN: usize = 1 << 16;

/// The type of a list's item.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum ItemType {
    #[default]
    Null,
    Truth,
    Whole,
    Float,
    Text,
    Bytes,
    Date,
    Time {
        unit: TimeUnit,
        is_zoned: bool,
    },
}

/// The chunks of a list so far, and the items of the run that will make the next.
struct ListReader {
    chunks: Vec<ArrayRef>,
    /// The type of the run, which is `Null` until it has an item that is not.
    item_type: ItemType,
    /// For each item, its value, the bits of its float, or where its text ends.
    numbers: Vec<i128>,
    /// The run's texts, end to end.
    bytes: Vec<u8>,
    nulls: NullBufferBuilder,
}

/// A Python integer as an `i128`. One that does not fit is beyond every table's keys too, so it
/// saturates at ±`i128::MAX`.
pub fn saturated(whole: &Bound<'_, PyAny>) -> PyResult<i128> {
    if let Ok(narrow) = whole.extract::<i64>() {
        return Ok(narrow.into());
    }
    whole.extract().or_else(|_| Ok(if whole.lt(0)? { -i128::MAX } else { i128::MAX }))
}

/// A list's items, as one Arrow array for each run of one type.
pub fn of_list(list: &Bound<'_, PyList>) -> PyResult<Vec<ArrayRef>> {
    static PLAIN_KEY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let mut reader = ListReader {
        chunks: Vec::new(),
        item_type: ItemType::Null,
        numbers: Vec::with_capacity(list.len().min(LONGEST_RUN)),
        bytes: Vec::new(),
        nulls: NullBufferBuilder::new(0),
    };
    for object in list {
        if reader.numbers.len() == LONGEST_RUN {
            reader.end_chunk()?;
            list.py().check_signals()?;
        }
        if reader.push_builtin(&object)? {
            continue;
        }
        let plain = PLAIN_KEY.import(list.py(), "dabiao._keys", "plain_key")?.call1((object,))?;
        if !reader.push_builtin(&plain)? {
            let (ticks, unit, is_zoned): (i64, PyBackedStr, bool) = plain.extract()?;
            reader.push(time_type(&unit, is_zoned)?, ticks.into())?;
        }
    }
    reader.end_chunk().map(|()| reader.chunks)
}

impl ListReader {
    /// Adds the object if it is of one of Python's built-in types, and returns whether it was.
    #[inline(always)]
    fn push_builtin(&mut self, object: &Bound<'_, PyAny>) -> PyResult<bool> {
        if object.is_exact_instance_of::<PyInt>() {
            self.push(ItemType::Whole, saturated(object)?)?;
        } else if let Ok(text) = object.cast_exact::<PyString>() {
            self.push_text(ItemType::Text, text.to_str()?.as_bytes())?;
        } else if object.is_none() {
            self.push_null();
        } else if let Ok(float) = object.cast::<PyFloat>() {
            match float.value() {
                // pandas has NaN for a gap in any column.
                float if float.is_nan() => self.push_null(),
                float => self.push(ItemType::Float, float.to_bits().into())?,
            }
        } else if let Ok(truth) = object.cast::<PyBool>() {
            self.push(ItemType::Truth, truth.is_true().into())?;
        } else if let Ok(text) = object.cast::<PyString>() {
            self.push_text(ItemType::Text, text.to_str()?.as_bytes())?;
        } else if let Ok(bytes) = object.cast::<PyBytes>() {
            self.push_text(ItemType::Bytes, bytes.as_bytes())?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    #[inline(always)]
    fn push(&mut self, item_type: ItemType, number: i128) -> PyResult<()> {
        self.switch_type(item_type)?;
        self.numbers.push(number);
        self.nulls.append_non_null();
        Ok(())
    }

    #[inline(always)]
    fn push_text(&mut self, item_type: ItemType, text: &[u8]) -> PyResult<()> {
        self.switch_type(item_type)?;
        self.bytes.extend_from_slice(text);
        self.push(item_type, self.bytes.len() as i128)
    }

    /// Adds a null. Its number is the end of the last text, which makes it an empty text in a run
    /// of those, and is harmless in any other.
    fn push_null(&mut self) {
        self.numbers.push(self.bytes.len() as i128);
        self.nulls.append_null();
    }

    /// Prepares for an item of this type, which ends the run if that has another.
    #[inline(always)]
    fn switch_type(&mut self, item_type: ItemType) -> PyResult<()> {
        if ![item_type, ItemType::Null].contains(&self.item_type) {
            self.end_chunk()?;
        }
        self.item_type = item_type;
        Ok(())
    }

    /// Makes a chunk of the run, and starts an empty one. Integers get `i64` or else `u64` if that
    /// holds them all, and otherwise 128 bits.
    #[cold]
    fn end_chunk(&mut self) -> PyResult<()> {
        let (numbers, nulls) = (|| self.numbers.iter().copied(), self.nulls.finish());
        let words = || Buffer::from_iter(numbers().map(|number| number as i64));
        let of_words = |data_type: DataType| (data_type, vec![words()]);
        let (data_type, buffers): (DataType, Vec<Buffer>) =
            match std::mem::take(&mut self.item_type) {
                ItemType::Null => (DataType::Null, Vec::new()),
                ItemType::Truth => {
                    (DataType::Boolean, vec![numbers().map(|number| number != 0).collect()])
                }
                ItemType::Whole if numbers().all(|whole| i64::try_from(whole).is_ok()) => {
                    of_words(DataType::Int64)
                }
                ItemType::Whole if numbers().all(|whole| u64::try_from(whole).is_ok()) => {
                    of_words(DataType::UInt64)
                }
                ItemType::Whole => {
                    (DataType::Decimal128(DECIMAL128_MAX_PRECISION, 0), vec![numbers().collect()])
                }
                ItemType::Float => of_words(DataType::Float64),
                ItemType::Date => {
                    (DataType::Date32, vec![numbers().map(|days| days as i32).collect()])
                }
                ItemType::Time { unit, is_zoned } => {
                    of_words(DataType::Timestamp(unit, is_zoned.then(|| "UTC".into())))
                }
                text @ (ItemType::Text | ItemType::Bytes) => {
                    let offsets: Buffer =
                        [0].into_iter().chain(numbers()).map(|end| end as i64).collect();
                    let data_type = if text == ItemType::Text {
                        DataType::LargeUtf8
                    } else {
                        DataType::LargeBinary
                    };
                    (data_type, vec![offsets, Buffer::from_slice_ref(&self.bytes)])
                }
            };
        let nulls: Option<NullBuffer> = nulls.filter(|_| !data_type.is_null());
        self.chunks.push(array_of(data_type, self.numbers.len(), buffers, nulls)?);
        self.numbers.clear();
        self.bytes.clear();
        Ok(())
    }
}

/// The type of a time whose unit numpy spells as `unit`.
fn time_type(unit: &str, is_zoned: bool) -> PyResult<ItemType> {
    match unit {
        "D" => Ok(ItemType::Date),
        _ => Ok(ItemType::Time { unit: time_unit(unit)?, is_zoned }),
    }
}
