//! A small SIMD layer: vectors of bytes behind safe types, so that a kernel is written once and
//! compiled for each instruction set.
//!
//! There are two traits. A value of an [`InstructionSet`] is a token of no size, which only
//! `detect` can make, and only if the processor has the instructions. Vectors are made from the
//! token, and [`Lanes`] has the operations on them. So the callers need no `unsafe`.
//!
//! | file | vectors |
//! |---|---|
//! | `avx2` | 32 bytes, on x86-64 |
//! | `neon` | 16 bytes, on little-endian aarch64 |
//! | `emulated` | 16 bytes in a plain array, in safe code. The tests hold the other two to it. |
//!
//! [`Native`] is whichever of the three suits the target. All unsafe code is in the first two
//! files.
//!
//! # Calling a kernel
//!
//! ```text
//! let set = Native::detect()?;
//! set.run(#[inline(always)] || set.load(text).equals(set.splat(b'\n')))
//! ```
//!
//! The crate is compiled for the target's baseline, which on x86-64 lacks AVX2. `run` calls the
//! closure from a function that has AVX2 enabled, and only code that is inlined into that function
//! can use it. That is why the kernels mark every function and closure `#[inline(always)]`: one
//! that stayed out of line would still be right, but would make a call for each instruction.
//!
//! # Terms
//!
//! - A *lane* is one byte of a vector.
//! - A *part* is 16 lanes. AVX2 shuffles each half of its vector by itself (Intel calls the halves
//!   128-bit lanes), so the operations that move bytes are defined within a part.
//! - A *chunk* is 64 bytes of text, and a *bit mask* is a `u64` with a bit for each. The lowest bit
//!   is for the first byte.

/// Implements `+`, `-`, `&` and `|` for a vector type, with the macro `binary` of its own file.
macro_rules! operators {
    ($vector:ty: $add:path, $sub:path, $and:path, $or:path) => {
        operators!($vector, Add::add = $add, Sub::sub = $sub, BitAnd::bitand = $and, BitOr::bitor = $or);
    };
    ($vector:ty, $($operator:ident :: $name:ident = $function:path),+) => {$(
        impl $operator for $vector {
            type Output = Self;
            binary!($name = $function);
        }
    )+};
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
#[allow(dead_code, reason = "only tests, and processors with no other, use it")]
mod emulated;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
#[allow(unsafe_code)]
mod neon;
#[cfg(test)]
mod tests;

use std::ops::{Add, BitAnd, BitOr, Sub};

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2 as Native;
#[cfg(not(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_endian = "little")
)))]
pub(crate) use emulated::Emulated as Native;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
pub(crate) use neon::Neon as Native;

/// A vector is one or two parts of this many lanes. Shuffles stay within a part.
pub(crate) const PART: usize = 16;

/// The bytes that one prefetch brings in.
pub(crate) const CACHE_LINE: usize = 64;

/// The lanes of the widest vector, for sizing arrays that must suit any instruction set.
pub(crate) const MAX_LANES: usize = 2 * PART;

/// The bytes of text that one `u64` bit mask covers.
pub(crate) const CHUNK: usize = 64;

/// The most positions that [`Lanes::sparse_ends`] finds: one in each group of four lanes.
pub(crate) const MAX_ENDS: usize = MAX_LANES / 4;

/// An instruction set. A value of such a type is proof that the processor has the instructions.
///
/// The functions without `self` need only what every processor of the architecture has, so scalar
/// code may call them too.
pub(crate) trait InstructionSet: Copy {
    /// A vector of this instruction set.
    type Lanes: Lanes;

    /// The bytes in a vector.
    const LANES: usize;

    /// Returns the token if this processor has the instructions.
    fn detect() -> Option<Self>;

    /// Compiles an `#[inline(always)]` closure with these instructions, and calls it.
    fn run<T>(self, algorithm: impl FnOnce() -> T) -> T;

    /// A vector with `byte` in every lane.
    fn splat(self, byte: u8) -> Self::Lanes;

    /// A vector of the first `LANES` of these bytes. Panics if there are fewer.
    fn load(self, bytes: &[u8]) -> Self::Lanes;

    /// A vector whose parts come from separate places: `part(0)`, and `part(1)` if it has two.
    fn load_parts<'a>(self, part: impl Fn(usize) -> &'a [u8; PART]) -> Self::Lanes;

    /// The bit mask of the places in `chunk` that hold `byte`.
    fn byte_mask(self, chunk: &[u8; CHUNK], byte: u8) -> u64;

    /// Starts to bring a value into the cache, and does not wait for it.
    fn prefetch<T>(_value: &T) {}

    /// A mask of eight bits, with a 1 for each of `words` that equals `word`.
    #[inline(always)]
    fn word_mask(words: &[u32; 8], word: u32) -> u32 {
        (0..8).fold(0, |bits, at| bits | (u32::from(words[at] == word) << at))
    }

    /// The position of the first `byte` in `part`, or [`PART`] if there is none.
    ///
    /// The default is the SWAR (SIMD within a register) test for a zero byte. Its borrows can mark
    /// later bytes falsely, but never one before the first match.
    #[inline(always)]
    fn position_in(part: &[u8; PART], byte: u8) -> usize {
        const ONES: u128 = u128::MAX / 0xFF;
        let differences = u128::from_le_bytes(*part) ^ (ONES * u128::from(byte));
        let zero_bytes = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
        zero_bytes.trailing_zeros() as usize / 8
    }

    /// The prefix XOR of a bit mask: bit i of the result is the XOR of bits 0 to i.
    ///
    /// From a mask of quotes, this gives the bytes that lie inside them. With the lowest bit on the
    /// left, `00100010` becomes `00111100`.
    #[inline(always)]
    fn prefix_xor(self, bits: u64) -> u64 {
        [1, 2, 4, 8, 16, 32].into_iter().fold(bits, |bits, shift| bits ^ (bits << shift))
    }

    /// Adds two arrays of positions, element by element.
    #[inline(always)]
    fn add_positions(self, one: [u16; 8], other: [u16; 8]) -> [u16; 8] {
        std::array::from_fn(|lane| one[lane].wrapping_add(other[lane]))
    }
}

/// A vector of bytes, and the operations on all its lanes at once.
///
/// A comparison gives 0xFF in each lane where it holds, and 0 elsewhere. Arithmetic wraps.
pub(crate) trait Lanes:
    Copy + Add<Output = Self> + Sub<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self>
{
    fn equals(self, other: Self) -> Self;

    /// Compares the lanes as unsigned numbers: `self <= limit`.
    fn at_most(self, limit: Self) -> Self;

    /// Blends two vectors by the comparison in `self`: `chosen` where it holds, and `otherwise`
    /// elsewhere.
    fn select(self, chosen: Self, otherwise: Self) -> Self;

    /// Looks each lane of `numbers` up in `self`, which serves as a table of 16 bytes for each
    /// part. A number from 16 up gives an unspecified byte.
    fn shuffle(self, numbers: Self) -> Self;

    /// Within each part, the first eight lanes of both vectors in turn: `a0 b0 a1 b1 … a7 b7`.
    fn interleave_low(self, other: Self) -> Self;

    /// Within each part, the last eight lanes of both vectors in turn: `a8 b8 … a15 b15`.
    fn interleave_high(self, other: Self) -> Self;

    /// Shifts each lane by itself, and fills it with zeros.
    fn shift_right<const BITS: i32>(self) -> Self;

    /// Turns the comparison in `self` into a list: for each lane where it holds, writes the
    /// position past that lane to `ends`. Returns how many it has written, and whether the list is
    /// right. It is right only if no two such lanes share a group of four.
    ///
    /// Each match is replaced by its lane's number from 1, each group of four is summed into a
    /// `u32`, and the groups that are not 0 are left-packed by a table of shuffles:
    ///
    /// ```text
    /// text       1 _ 2 _   2 \n 1 _   8 _ 8 _   _ _ _ \n
    /// matches    0 0 0 0   0  6 0 0   0 0 0 0   0 0 0 16
    /// sums       0         6          0         16
    /// packed     6, 16     (and then `start` is added to each)
    /// ```
    ///
    /// Each group of `start` holds the vector's position in the text as a `u32`, and is moved on to
    /// the next vector's. This is three times as fast as taking one bit at a time from a mask.
    fn sparse_ends(self, start: &mut Self, ends: &mut [u32; MAX_ENDS]) -> (usize, bool);

    /// Turns each group of eight lanes, which hold the values of decimal digits with the leading
    /// one first, into their number as a `u64`. A group with a lane above 9 becomes all ones.
    fn eight_digit_numbers(self) -> Self;

    /// The sum of the even lanes, and the sum of the odd ones.
    fn alternate_sums(self) -> (u32, u32);

    /// Fills the start of `bytes`. Panics if they are too few.
    fn store(self, bytes: &mut [u8]);
}

/// Runs scalar code that the compiler can auto-vectorise, with this processor's wider vectors if
/// `vectors` has any. `algorithm` must be `#[inline(always)]`, as for [`InstructionSet::run`].
#[inline(always)]
pub(crate) fn with_vectors<T>(vectors: Option<Native>, algorithm: impl FnOnce() -> T) -> T {
    match vectors {
        Some(set) => set.run(algorithm),
        None => algorithm(),
    }
}

/// Each lane's number from 1.
const LANE_NUMBERS: [u8; MAX_LANES] = {
    let (mut numbers, mut lane) = ([0; MAX_LANES], 0);
    while lane < MAX_LANES {
        numbers[lane] = lane as u8 + 1;
        lane += 1;
    }
    numbers
};

/// For each byte, the places of its set bits, lowest first, and then zeros. The row for
/// `0b1010_0100` is `[2, 5, 7, 0, 0, 0, 0, 0]`.
pub(crate) static SET_BIT_PLACES: [[u8; 8]; 256] = {
    let (mut table, mut at) = ([[0; 8]; 256], 0);
    while at < 8 * 256 {
        let (byte, bit) = (at / 8, at % 8);
        if (byte >> bit) & 1 == 1 {
            table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u8;
        }
        at += 1;
    }
    table
};
