//! One Arrow array of keys, as the plain slices that a loop wants.
//!
//! Arrow has dozens of types, but a key is stored in only a few ways: as one of eleven kinds of
//! number, or in one of four layouts of text. Dates and times are numbers with a unit. The macros
//! `with_numbers!` and `with_texts!` compile a loop once for each of those ways, so that the type
//! is tested once for a batch, and not for each row.
//!
//! Numbers and texts stay in the caller's memory. Only truths and half-precision floats are copied,
//! since Rust has no slice of those, and so is a dictionary that is expanded.

use arrow_array::cast::AsArray;
use arrow_array::types::Float16Type;
use arrow_array::{Array, downcast_dictionary_array};
use arrow_buffer::{ArrowNativeType, Buffer, NullBuffer, ScalarBuffer};
use arrow_data::ArrayData;
use arrow_schema::{DataType, TimeUnit};
use arrow_select::take::take;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::number::{ExactNumber, NumberUnit, ToExact};
use crate::boundary::arrow_error;

/// The rows of one Arrow array.
#[derive(Clone)]
pub struct Chunk {
    pub length: usize,
    pub data: ChunkData,
    /// Arrow's validity bitmap, or `None` if no row is null.
    pub nulls: Option<NullBuffer>,
}

/// What a chunk's rows hold. At a null, that may be anything.
#[derive(Clone)]
pub enum ChunkData {
    /// Arrow's null type, which says nothing of what the keys would be.
    Nulls,
    Numbers(NumberBuffer, NumberUnit),
    Texts(TextBuffers),
    /// Dictionary encoding, as in a categorical column: each row's *code* is the index of its key
    /// in another chunk.
    Dictionary(NumberBuffer, Box<Chunk>),
}

/// A slice of numbers in their own type.
#[derive(Clone)]
pub enum NumberBuffer {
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
#[derive(Clone)]
pub enum TextBuffers {
    /// The texts lie end to end. The offsets say where each starts, and where the last ends.
    Offsets(ScalarBuffer<i32>, Buffer),
    /// The same, with offsets of 64 bits.
    LargeOffsets(ScalarBuffer<i64>, Buffer),
    /// Each view holds a short text, or says where a long one is among the other buffers.
    Views(Buffer, Vec<Buffer>),
    /// Every text has this number of bytes.
    Fixed(usize, Buffer),
}

/// A class of keys that can be compared with each other, whatever their exact types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Number,
    Time { is_zoned: bool },
    Text,
}

/// Compiles the body once for each type of number, with `$slice` bound to the numbers.
macro_rules! with_numbers {
    ($numbers:expr, |$slice:ident| $body:expr) => {
        with_numbers!($numbers, $slice, $body, I8 I16 I32 I64 I128 U8 U16 U32 U64 F32 F64)
    };
    ($numbers:expr, $slice:ident, $body:expr, $($Type:ident)+) => {
        match $numbers {
            $($crate::column::NumberBuffer::$Type($slice) => $body,)+
        }
    };
}

/// Compiles the body once for each layout of text, with `$text_at` bound to a function from a row
/// to its text.
///
/// That function returns all the bytes from the text's start to the end of its buffer, and the
/// text's length. The library can then load a whole vector from a short text without copying it.
macro_rules! with_texts {
    ($texts:expr, |$text_at:ident| $body:expr) => {{
        use $crate::column::{TextBuffers, text_by_offsets, text_by_view};
        match $texts {
            TextBuffers::Offsets(offsets, bytes) => {
                let (offsets, bytes): (&[i32], &[u8]) = (offsets, bytes);
                let $text_at = move |at: usize| text_by_offsets(offsets, bytes, at);
                $body
            }
            TextBuffers::LargeOffsets(offsets, bytes) => {
                let (offsets, bytes): (&[i64], &[u8]) = (offsets, bytes);
                let $text_at = move |at: usize| text_by_offsets(offsets, bytes, at);
                $body
            }
            TextBuffers::Views(views, buffers) => {
                let (views, buffers): (&[u8], &[_]) = (views, buffers);
                let $text_at = move |at: usize| text_by_view(views, buffers, at);
                $body
            }
            TextBuffers::Fixed(size, bytes) => {
                let $text_at = move |at: usize| (&bytes[at * size..], *size);
                $body
            }
        }
    }};
}

pub(crate) use {with_numbers, with_texts};

/// The bytes from the start of text `at` on, and its length.
#[inline(always)]
pub fn text_by_offsets<'a>(
    offsets: &[impl ArrowNativeType],
    bytes: &'a [u8],
    at: usize,
) -> (&'a [u8], usize) {
    let (end, start) = (offsets[at + 1].as_usize(), offsets[at].as_usize());
    (&bytes[start..], end - start)
}

const VIEW_BYTES: usize = 16;

/// The same for Arrow's string views.
///
/// A view starts with the text's length. A text of up to 12 bytes follows in the view itself. For a
/// longer one, there follow a prefix, the index of a buffer, and an offset in that buffer.
#[inline(always)]
pub fn text_by_view<'a>(views: &'a [u8], buffers: &'a [Buffer], at: usize) -> (&'a [u8], usize) {
    const LONGEST_INLINE: usize = 12;
    let view: &[u8] = &views[at * VIEW_BYTES..];
    let [length, _, buffer, offset] =
        bytemuck::pod_read_unaligned::<[u32; 4]>(&view[..VIEW_BYTES]).map(|word| word as usize);
    if length <= LONGEST_INLINE {
        return (&view[VIEW_BYTES - LONGEST_INLINE..], length);
    }
    // The view of a null may point anywhere.
    let bytes: &[u8] =
        buffers.get(buffer).and_then(|bytes| bytes.get(offset..)).unwrap_or_default();
    (bytes, length.min(bytes.len()))
}

impl Chunk {
    /// Opens an array of queries. A dictionary that is shorter than its array is kept, so that each
    /// of its keys is looked up only once.
    pub fn of_queries(array: &dyn Array) -> PyResult<Self> {
        let Some(encoded) =
            array.as_any_dictionary_opt().filter(|one| one.values().len() < one.len())
        else {
            return Self::decoded(array);
        };
        let Self { length, data: ChunkData::Numbers(codes, _), nulls } =
            Self::decoded(encoded.keys())?
        else {
            unreachable!("a dictionary's codes are integers")
        };
        Ok(Self {
            length,
            data: ChunkData::Dictionary(codes, Box::new(Self::decoded(encoded.values())?)),
            nulls,
        })
    }

    /// Opens an array, and expands any dictionary. The result is never [`ChunkData::Dictionary`].
    pub fn decoded(array: &dyn Array) -> PyResult<Self> {
        downcast_dictionary_array!(
            array => return Self::decoded(&take(array.values(), array.keys(), None).map_err(arrow_error)?),
            _ => {}
        );
        let (length, nulls) =
            (array.len(), array.nulls().filter(|nulls| nulls.null_count() > 0).cloned());
        Ok(Self { length, data: data_of(array)?, nulls })
    }

    /// The chunk that holds the keys themselves: the dictionary if there is one, or else this
    /// chunk.
    pub fn dictionary_or_self(&self) -> &Self {
        if let ChunkData::Dictionary(_, dictionary) = &self.data { dictionary } else { self }
    }

    /// The family of the chunk's type, or `None` for the null type.
    pub fn family(&self) -> Option<Family> {
        match &self.data {
            ChunkData::Nulls => None,
            ChunkData::Numbers(_, NumberUnit::Plain) => Some(Family::Number),
            &ChunkData::Numbers(_, NumberUnit::Time { is_zoned, .. }) => {
                Some(Family::Time { is_zoned })
            }
            ChunkData::Texts(_) => Some(Family::Text),
            ChunkData::Dictionary(_, dictionary) => dictionary.family(),
        }
    }

    #[inline(always)]
    pub fn is_valid(&self, at: usize) -> bool {
        self.nulls.as_ref().is_none_or(|nulls| nulls.is_valid(at))
    }

    /// The number in a row, with a time given in nanoseconds. `None` for a null, a NaN or a text.
    #[inline(always)]
    pub fn number(&self, at: usize) -> Option<ExactNumber> {
        let ChunkData::Numbers(numbers, unit) = &self.data else { return None };
        let number: ExactNumber = with_numbers!(numbers, |slice| slice[at].exact());
        self.is_valid(at).then_some(number)?.in_base_units(*unit)
    }

    /// The text in a row. `None` for a null or a number.
    #[inline(always)]
    pub fn text(&self, at: usize) -> Option<&[u8]> {
        let ChunkData::Texts(texts) = &self.data else { return None };
        let (bytes, length) = with_texts!(texts, |text_at| text_at(at));
        self.is_valid(at).then(|| &bytes[..length])
    }

    /// Whether every row is null or NaN. The chunk's type then says nothing, since libraries pick
    /// any type for a column of gaps.
    pub fn is_blank(&self) -> bool {
        match &self.data {
            ChunkData::Nulls => true,
            ChunkData::Dictionary(_, dictionary) => dictionary.is_blank(),
            _ => (0..self.length).all(|at| self.number(at).is_none() && self.text(at).is_none()),
        }
    }
}

/// The array's buffers as slices. It fails for a type that cannot be a key.
fn data_of(array: &dyn Array) -> PyResult<ChunkData> {
    use DataType as Type;
    let data: ArrayData = array.to_data();
    let numbers = |numbers: NumberBuffer| ChunkData::Numbers(numbers, NumberUnit::Plain);
    let times = |numbers: NumberBuffer, nanoseconds: i64, is_zoned: bool| {
        ChunkData::Numbers(numbers, NumberUnit::Time { nanoseconds, is_zoned })
    };
    let first_buffer = |size: usize| data.buffers()[0].slice(data.offset() * size);
    Ok(match data.data_type() {
        Type::Null => ChunkData::Nulls,
        Type::Boolean => {
            numbers(NumberBuffer::U8(array.as_boolean().values().iter().map(u8::from).collect()))
        }
        Type::Int8 => numbers(NumberBuffer::I8(items(&data, 0))),
        Type::Int16 => numbers(NumberBuffer::I16(items(&data, 0))),
        Type::Int32 => numbers(NumberBuffer::I32(items(&data, 0))),
        Type::Int64 => numbers(NumberBuffer::I64(items(&data, 0))),
        Type::Decimal128(_, 0) => numbers(NumberBuffer::I128(items(&data, 0))),
        Type::UInt8 => numbers(NumberBuffer::U8(items(&data, 0))),
        Type::UInt16 => numbers(NumberBuffer::U16(items(&data, 0))),
        Type::UInt32 => numbers(NumberBuffer::U32(items(&data, 0))),
        Type::UInt64 => numbers(NumberBuffer::U64(items(&data, 0))),
        Type::Float16 => {
            let halves = array.as_primitive::<Float16Type>().values();
            numbers(NumberBuffer::F32(halves.iter().map(|half| half.to_f32()).collect()))
        }
        Type::Float32 => numbers(NumberBuffer::F32(items(&data, 0))),
        Type::Float64 => numbers(NumberBuffer::F64(items(&data, 0))),
        Type::Date32 => {
            times(NumberBuffer::I32(items(&data, 0)), 86_400 * nanoseconds(TimeUnit::Second), false)
        }
        Type::Date64 => {
            times(NumberBuffer::I64(items(&data, 0)), nanoseconds(TimeUnit::Millisecond), false)
        }
        Type::Timestamp(unit, zone) => {
            times(NumberBuffer::I64(items(&data, 0)), nanoseconds(*unit), zone.is_some())
        }
        Type::Utf8 | Type::Binary => {
            ChunkData::Texts(TextBuffers::Offsets(items(&data, 1), data.buffers()[1].clone()))
        }
        Type::LargeUtf8 | Type::LargeBinary => {
            ChunkData::Texts(TextBuffers::LargeOffsets(items(&data, 1), data.buffers()[1].clone()))
        }
        Type::Utf8View | Type::BinaryView => ChunkData::Texts(TextBuffers::Views(
            first_buffer(VIEW_BYTES),
            data.buffers()[1..].to_vec(),
        )),
        &Type::FixedSizeBinary(size) => {
            ChunkData::Texts(TextBuffers::Fixed(size as usize, first_buffer(size as usize)))
        }
        other => {
            return Err(PyTypeError::new_err(format!(
                "an array of {other} holds no keys; cast it to integers, floats, dates or text"
            )));
        }
    })
}

/// The items in an array's first buffer, with `more` beyond the array's length. Offsets have one
/// more.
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
    /// The family as a message names it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "numbers",
            Self::Time { is_zoned: false } => "dates or times without a zone",
            Self::Time { is_zoned: true } => "times with a zone",
            Self::Text => "text",
        }
    }
}
