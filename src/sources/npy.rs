//! An array that numpy has saved, in its `.npy` format.
//!
//! The file is a magic string, a version, the length of a header, the header, and the elements. The
//! header is a Python dict:
//!
//! ```text
//! {'descr': '<u2', 'fortran_order': False, 'shape': (2, 2), }     01 00  02 00  00 01  ff ff
//! ```
//!
//! `<u2` is a little-endian unsigned integer of two bytes, so this is the table
//! `[[1, 2], [256, 65535]]` with results of type `u16`. Only arrays of plain numbers are read.

use dabiao_codegen::builder::Scalar;

use super::entries::{ElementMember, Elements, SourceCell};
use super::literals::SourceNumber;
use super::memory::HeldArray;
use super::object::{sign_extended, unsigned};
use super::{Error, bail};
use crate::text::Quoted;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

/// A parsed header, with the bytes of the elements.
pub(super) struct NpyArray<'a> {
    shape: Vec<usize>,
    member: [ElementMember; 1],
    /// numpy's letter for the kind of number, and its size in bytes.
    element: (char, usize),
    is_big_endian: bool,
    /// Whether the first index changes fastest, as in Fortran.
    is_column_major: bool,
    bytes: &'a [u8],
}

impl<'a> NpyArray<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let damaged = || Error::new("it is a damaged npy file, or one that is cut short");
        let (header, bytes): (&str, &[u8]) = split(file).ok_or_else(damaged)?;
        let after = |key: &str| {
            header
                .split_once(key)
                .map(|(_, rest)| rest.trim_start_matches([':', ' ']))
                .ok_or_else(damaged)
        };
        let sizes: &str =
            after("'shape'")?.trim_start_matches('(').split(')').next().unwrap_or_default();
        let sizes = sizes.split(',').map(str::trim).filter(|size| !size.is_empty());
        let shape: Vec<usize> =
            sizes.map(str::parse).collect::<Result<_, _>>().map_err(|_| damaged())?;
        HeldArray::check_shape(&shape)?;
        let count: usize = shape.iter().product();
        let code: &str =
            after("'descr'")?.trim_start_matches('\'').split('\'').next().unwrap_or_default();
        let Some((element, scalar)) = element(code) else {
            let code = Quoted(code.as_bytes());
            bail!(
                "its elements are {code}, and no plain numbers; convert them with `astype`, or save a CSV"
            );
        };
        if bytes.len() != count * element.1 {
            return Err(damaged());
        }
        let (is_big_endian, is_column_major) =
            (code.starts_with('>'), after("'fortran_order'")?.starts_with("True"));
        Ok(Self {
            shape,
            member: [ElementMember::unnamed(Ok(Some(scalar)))],
            element,
            is_big_endian,
            is_column_major,
            bytes,
        })
    }

    /// The position in the file of the element that is number `at` in row-major order.
    fn stored_place(&self, at: usize) -> usize {
        if !self.is_column_major {
            return at;
        }
        let take_axis = |(rest, stored): (usize, usize), &size: &usize| {
            (rest / size, stored * size + rest % size)
        };
        self.shape.iter().rev().fold((at, 0), take_axis).1
    }
}

/// Splits a file into its header and its elements. From the format's second version on, the
/// header's length takes four bytes.
fn split(file: &[u8]) -> Option<(&str, &[u8])> {
    let [major, _, rest @ ..] = file.strip_prefix(MAGIC)? else { return None };
    let (length, rest) = rest.split_at_checked(if *major == 1 { 2 } else { 4 })?;
    let (header, bytes) = rest.split_at_checked(unsigned(length, false) as usize)?;
    Some((std::str::from_utf8(header).ok()?, bytes))
}

/// The kind, size and result type for a code such as `<u2`. Half-precision floats become `f32`,
/// which holds each exactly.
fn element(code: &str) -> Option<((char, usize), Scalar)> {
    let mut letters = code.trim_start_matches(['<', '>', '|']).chars();
    let (kind, size): (char, u32) = (letters.next()?, letters.as_str().parse().ok()?);
    let scalar: Scalar = match (kind, size) {
        ('b', 1) => Scalar::Bool,
        ('i', 1 | 2 | 4 | 8) => Scalar::Signed(8 * size),
        ('u', 1 | 2 | 4 | 8) => Scalar::Unsigned(8 * size),
        ('f', 2 | 4 | 8) => Scalar::Float(8 * size.max(4)),
        _ => return None,
    };
    Some(((kind, size as usize), scalar))
}

/// The value of an IEEE 754 binary16: a sign, 5 bits of exponent and 10 of fraction.
fn half_float(bits: u64) -> f64 {
    let (exponent, fraction): (i32, f64) = ((bits >> 10 & 0x1F) as i32, (bits & 0x3FF) as f64);
    let size: f64 = match exponent {
        0 => libm::scalbn(fraction, -24),
        0x1F if fraction == 0.0 => f64::INFINITY,
        0x1F => f64::NAN,
        _ => libm::scalbn(1024.0 + fraction, exponent - 25),
    };
    if bits >> 15 == 1 { -size } else { size }
}

impl Elements for NpyArray<'_> {
    fn shape(&self) -> &[usize] {
        &self.shape
    }

    fn members(&self) -> &[ElementMember] {
        &self.member
    }

    fn cell(&self, at: usize) -> SourceCell<'_> {
        let size: usize = self.element.1;
        let bits = unsigned(&self.bytes[self.stored_place(at) * size..][..size], self.is_big_endian)
            as u64;
        SourceCell::Number(match self.element {
            ('b', _) => SourceNumber::Truth(bits != 0),
            ('i', _) => SourceNumber::Whole(sign_extended(bits, 8 * size as u64)),
            ('f', 2) => SourceNumber::Float(half_float(bits)),
            ('f', 4) => SourceNumber::Float(f32::from_bits(bits as u32).into()),
            ('f', _) => SourceNumber::Float(f64::from_bits(bits)),
            _ => SourceNumber::Whole(bits.into()),
        })
    }
}
