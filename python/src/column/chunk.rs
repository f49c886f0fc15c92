//! One Arrow array of keys, as the plain slices that a loop wants. Nothing is copied but truths and
//! half-precision floats, which have no slice of their own.

use arrow_array::cast::AsArray;
use arrow_array::types::Float16Type;
use arrow_array::{Array, downcast_dictionary_array};
use arrow_buffer::{ArrowNativeType, Buffer, NullBuffer, ScalarBuffer};
use arrow_data::ArrayData;
use arrow_schema::{DataType, TimeUnit};
use arrow_select::take::take;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::real::{Exact, Real, Unit};
use crate::boundary::refusal;

pub struct Chunk {
    pub length: usize,
    pub cells: Cells,
    pub nulls: Option<NullBuffer>,
}

pub enum Cells {
    Nulls,
    Numbers(Numbers, Unit),
    Texts(Texts),
    /// Each number is a place in a dictionary, as in a categorical column.
    Coded(Numbers, Box<Chunk>),
}

pub enum Numbers {
    I8(ScalarBuffer<i8>),
    I16(ScalarBuffer<i16>),
    I32(ScalarBuffer<i32>),
    I64(ScalarBuffer<i64>),
    I128(ScalarBuffer<i128>),
    U8(ScalarBuffer<u8>),
    U16(ScalarBuffer<u16>),
    U32(ScalarBuffer<u32>),
    U64(ScalarBuffer<u64>),
    F32(ScalarBuffer<f32>),
    F64(ScalarBuffer<f64>),
}

/// Arrow's layouts of strings and of bytes.
pub enum Texts {
    /// Where each starts, and where the last ends.
    Offsets(ScalarBuffer<i32>, Buffer),
    LargeOffsets(ScalarBuffer<i64>, Buffer),
    /// Each view holds a short text, or says where a long one is among the other buffers.
    Views(Buffer, Vec<Buffer>),
    /// Each has so many bytes.
    Fixed(usize, Buffer),
}

/// What can be compared with what.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Number,
    Time { is_zoned: bool },
    Text,
}

/// Compiles the body once for each type of number, with the slice of those.
macro_rules! with_numbers {
    ($numbers:expr, |$slice:ident| $body:expr) => {
        with_numbers!($numbers, $slice, $body, I8 I16 I32 I64 I128 U8 U16 U32 U64 F32 F64)
    };
    ($numbers:expr, $slice:ident, $body:expr, $($Type:ident)+) => {
        match $numbers {
            $($crate::column::Numbers::$Type($slice) => $body,)+
        }
    };
}

/// Compiles the body once for each layout, with a function from a place to its text. That gives the bytes
/// from the text's start on, and how many of those are its own.
macro_rules! with_texts {
    ($texts:expr, |$text_at:ident| $body:expr) => {{
        use $crate::column::{Texts, between, in_view};
        match $texts {
            Texts::Offsets(offsets, bytes) => {
                let (offsets, bytes): (&[i32], &[u8]) = (offsets, bytes);
                let $text_at = move |at: usize| between(offsets, bytes, at);
                $body
            }
            Texts::LargeOffsets(offsets, bytes) => {
                let (offsets, bytes): (&[i64], &[u8]) = (offsets, bytes);
                let $text_at = move |at: usize| between(offsets, bytes, at);
                $body
            }
            Texts::Views(views, buffers) => {
                let (views, buffers): (&[u8], &[_]) = (views, buffers);
                let $text_at = move |at: usize| in_view(views, buffers, at);
                $body
            }
            Texts::Fixed(size, bytes) => {
                let $text_at = move |at: usize| (&bytes[at * size..], *size);
                $body
            }
        }
    }};
}

pub(crate) use {with_numbers, with_texts};

#[inline(always)]
pub fn between<'a>(
    offsets: &[impl ArrowNativeType],
    bytes: &'a [u8],
    at: usize,
) -> (&'a [u8], usize) {
    let (end, start) = (offsets[at + 1].as_usize(), offsets[at].as_usize());
    (&bytes[start..], end - start)
}

const VIEW: usize = 16;

/// A view is a length, and then up to 12 bytes, or else a prefix, a buffer's number and an offset.
#[inline(always)]
pub fn in_view<'a>(views: &'a [u8], buffers: &'a [Buffer], at: usize) -> (&'a [u8], usize) {
    const LONGEST_INLINE: usize = 12;
    let view: &[u8] = &views[at * VIEW..];
    let [length, _, buffer, offset] =
        bytemuck::pod_read_unaligned::<[u32; 4]>(&view[..VIEW]).map(|word| word as usize);
    if length <= LONGEST_INLINE {
        return (&view[VIEW - LONGEST_INLINE..], length);
    }
    // The view of a null may point anywhere.
    let bytes: &[u8] =
        buffers.get(buffer).and_then(|bytes| bytes.get(offset..)).unwrap_or_default();
    (bytes, length.min(bytes.len()))
}

impl Chunk {
    /// A dictionary is looked up once for all its codes, unless it is the longer of the two.
    pub fn of_queries(array: &dyn Array) -> PyResult<Self> {
        let Some(coded) =
            array.as_any_dictionary_opt().filter(|one| one.values().len() < one.len())
        else {
            return Self::decoded(array);
        };
        let Self { length, cells: Cells::Numbers(codes, _), nulls } = Self::decoded(coded.keys())?
        else {
            unreachable!("a dictionary's codes are integers")
        };
        Ok(Self {
            length,
            cells: Cells::Coded(codes, Box::new(Self::decoded(coded.values())?)),
            nulls,
        })
    }

    /// It is never [`Cells::Coded`].
    pub fn decoded(array: &dyn Array) -> PyResult<Self> {
        downcast_dictionary_array!(
            array => return Self::decoded(&take(array.values(), array.keys(), None).map_err(refusal)?),
            _ => {}
        );
        let (length, nulls) =
            (array.len(), array.nulls().filter(|nulls| nulls.null_count() > 0).cloned());
        Ok(Self { length, cells: cells_of(array)?, nulls })
    }

    /// The dictionary, if it has one, and otherwise itself.
    pub fn uncoded(&self) -> &Self {
        if let Cells::Coded(_, dictionary) = &self.cells { dictionary } else { self }
    }

    /// `None` if it has no type.
    pub fn family(&self) -> Option<Family> {
        match &self.cells {
            Cells::Nulls => None,
            Cells::Numbers(_, Unit::Plain) => Some(Family::Number),
            &Cells::Numbers(_, Unit::Time { is_zoned, .. }) => Some(Family::Time { is_zoned }),
            Cells::Texts(_) => Some(Family::Text),
            Cells::Coded(_, dictionary) => dictionary.family(),
        }
    }

    #[inline(always)]
    pub fn is_valid(&self, at: usize) -> bool {
        self.nulls.as_ref().is_none_or(|nulls| nulls.is_valid(at))
    }

    /// A time is given in nanoseconds. `None` for a null, a NaN or a text.
    #[inline(always)]
    pub fn number(&self, at: usize) -> Option<Real> {
        let Cells::Numbers(numbers, unit) = &self.cells else { return None };
        let number: Real = with_numbers!(numbers, |slice| slice[at].exact());
        self.is_valid(at).then_some(number)?.in_base_units(*unit)
    }

    /// `None` for a null or a number.
    #[inline(always)]
    pub fn text(&self, at: usize) -> Option<&[u8]> {
        let Cells::Texts(texts) = &self.cells else { return None };
        let (bytes, length) = with_texts!(texts, |text_at| text_at(at));
        self.is_valid(at).then(|| &bytes[..length])
    }

    /// Whether it has no key at all, in which case its type says nothing.
    pub fn is_blank(&self) -> bool {
        match &self.cells {
            Cells::Nulls => true,
            Cells::Coded(_, dictionary) => dictionary.is_blank(),
            _ => (0..self.length).all(|at| self.number(at).is_none() && self.text(at).is_none()),
        }
    }
}

fn cells_of(array: &dyn Array) -> PyResult<Cells> {
    use DataType as Type;
    let data: ArrayData = array.to_data();
    let numbers = |numbers: Numbers| Cells::Numbers(numbers, Unit::Plain);
    let times = |numbers: Numbers, nanoseconds: i64, is_zoned: bool| {
        Cells::Numbers(numbers, Unit::Time { nanoseconds, is_zoned })
    };
    let first_buffer = |size: usize| data.buffers()[0].slice(data.offset() * size);
    Ok(match data.data_type() {
        Type::Null => Cells::Nulls,
        Type::Boolean => {
            numbers(Numbers::U8(array.as_boolean().values().iter().map(u8::from).collect()))
        }
        Type::Int8 => numbers(Numbers::I8(items(&data, 0))),
        Type::Int16 => numbers(Numbers::I16(items(&data, 0))),
        Type::Int32 => numbers(Numbers::I32(items(&data, 0))),
        Type::Int64 => numbers(Numbers::I64(items(&data, 0))),
        Type::Decimal128(_, 0) => numbers(Numbers::I128(items(&data, 0))),
        Type::UInt8 => numbers(Numbers::U8(items(&data, 0))),
        Type::UInt16 => numbers(Numbers::U16(items(&data, 0))),
        Type::UInt32 => numbers(Numbers::U32(items(&data, 0))),
        Type::UInt64 => numbers(Numbers::U64(items(&data, 0))),
        Type::Float16 => {
            let halves = array.as_primitive::<Float16Type>().values();
            numbers(Numbers::F32(halves.iter().map(|half| half.to_f32()).collect()))
        }
        Type::Float32 => numbers(Numbers::F32(items(&data, 0))),
        Type::Float64 => numbers(Numbers::F64(items(&data, 0))),
        Type::Date32 => {
            times(Numbers::I32(items(&data, 0)), 86_400 * nanoseconds(TimeUnit::Second), false)
        }
        Type::Date64 => {
            times(Numbers::I64(items(&data, 0)), nanoseconds(TimeUnit::Millisecond), false)
        }
        Type::Timestamp(unit, zone) => {
            times(Numbers::I64(items(&data, 0)), nanoseconds(*unit), zone.is_some())
        }
        Type::Utf8 | Type::Binary => {
            Cells::Texts(Texts::Offsets(items(&data, 1), data.buffers()[1].clone()))
        }
        Type::LargeUtf8 | Type::LargeBinary => {
            Cells::Texts(Texts::LargeOffsets(items(&data, 1), data.buffers()[1].clone()))
        }
        Type::Utf8View | Type::BinaryView => {
            Cells::Texts(Texts::Views(first_buffer(VIEW), data.buffers()[1..].to_vec()))
        }
        &Type::FixedSizeBinary(size) => {
            Cells::Texts(Texts::Fixed(size as usize, first_buffer(size as usize)))
        }
        other => {
            return Err(PyTypeError::new_err(format!(
                "an array of {other} holds no keys; cast it to integers, floats, dates or text"
            )));
        }
    })
}

/// The items of an array's first buffer, which may have some more than the array is long.
fn items<T: ArrowNativeType>(data: &ArrayData, more: usize) -> ScalarBuffer<T> {
    ScalarBuffer::new(data.buffers()[0].clone(), data.offset(), data.len() + more)
}

fn nanoseconds(unit: TimeUnit) -> i64 {
    match unit {
        TimeUnit::Second => 1_000_000_000,
        TimeUnit::Millisecond => 1_000_000,
        TimeUnit::Microsecond => 1_000,
        TimeUnit::Nanosecond => 1,
    }
}

impl Family {
    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "numbers",
            Self::Time { is_zoned: false } => "dates or times without a zone",
            Self::Time { is_zoned: true } => "times with a zone",
            Self::Text => "text",
        }
    }
}
