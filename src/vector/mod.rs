//! Vectors of bytes, behind safe types. An algorithm is written once, over [`InstructionSet`].
//!
//! All unsafe code is in the file of each instruction set. `twin` is the same in safe code, which
//! the tests hold them to.

/// Implements `+`, `-`, `&` and `|` with the caller's own macro `binary`.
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
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
#[allow(unsafe_code)]
mod neon;
#[cfg(test)]
mod tests;
#[allow(dead_code, reason = "only tests, and processors with no other, use it")]
mod twin;

use std::ops::{Add, BitAnd, BitOr, Sub};

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2 as Native;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
pub(crate) use neon::Neon as Native;
#[cfg(not(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_endian = "little")
)))]
pub(crate) use twin::Twin as Native;

/// A vector is one or two parts of this many lanes. Shuffles stay within a part.
pub(crate) const PART: usize = 16;

/// The bytes that one prefetch brings in.
pub(crate) const CACHE_LINE: usize = 64;

pub(crate) const MOST_LANES: usize = 2 * PART;

/// The bytes that one `u64` has a bit for.
pub(crate) const CHUNK: usize = 64;

/// The most that [`Lanes::sparse_ends`] finds: one in each group of four lanes.
pub(crate) const MOST_ENDS: usize = MOST_LANES / 4;

/// A value of such a type is proof that the processor has the instructions.
pub(crate) trait InstructionSet: Copy {
    type Lanes: Lanes;

    const LANES: usize;

    fn detect() -> Option<Self>;

    /// Compiles an `#[inline(always)]` closure with these instructions, and calls it.
    fn run<T>(self, algorithm: impl FnOnce() -> T) -> T;

    fn splat(self, byte: u8) -> Self::Lanes;

    /// The first `LANES` of these bytes. Panics if there are fewer.
    fn load(self, bytes: &[u8]) -> Self::Lanes;

    /// `part` is given each part's number.
    fn load_parts<'a>(self, part: impl Fn(usize) -> &'a [u8; PART]) -> Self::Lanes;

    /// A bit for each place of `chunk` that holds `byte`.
    fn find(self, chunk: &[u8; CHUNK], byte: u8) -> u64;

    /// Starts to bring a value into the cache, and does not wait for it.
    fn prefetch<T>(_value: &T) {}

    /// A bit for each of these words that equals `word`. It needs no more than every processor has.
    #[inline(always)]
    fn find_word(words: &[u32; 8], word: u32) -> u32 {
        (0..8).fold(0, |bits, at| bits | (u32::from(words[at] == word) << at))
    }

    /// How many bytes come before the first that is `byte`. That too needs no more.
    #[inline(always)]
    fn position_in(part: &[u8; PART], byte: u8) -> usize {
        const ONES: u128 = u128::MAX / 0xFF;
        let differences = u128::from_le_bytes(*part) ^ (ONES * u128::from(byte));
        let zero_bytes = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
        zero_bytes.trailing_zeros() as usize / 8
    }

    /// For each bit, whether it and those below it have an odd number set.
    #[inline(always)]
    fn odd_counts(self, bits: u64) -> u64 {
        [1, 2, 4, 8, 16, 32].into_iter().fold(bits, |bits, shift| bits ^ (bits << shift))
    }

    /// Lane by lane.
    #[inline(always)]
    fn add_positions(self, one: [u16; 8], other: [u16; 8]) -> [u16; 8] {
        std::array::from_fn(|lane| one[lane].wrapping_add(other[lane]))
    }
}

/// Comparisons give 0xFF in each lane where they hold, and 0 elsewhere. Arithmetic wraps.
pub(crate) trait Lanes:
    Copy + Add<Output = Self> + Sub<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self>
{
    fn equals(self, other: Self) -> Self;

    fn at_most(self, limit: Self) -> Self;

    /// `chosen` where this comparison holds, and `otherwise` elsewhere.
    fn select(self, chosen: Self, otherwise: Self) -> Self;

    /// Within each part, the lanes that `numbers` names. Any number from 16 gives some byte.
    fn shuffle(self, numbers: Self) -> Self;

    /// Within each part, the first eight lanes of both, in turn.
    fn interleave_low(self, other: Self) -> Self;

    /// Within each part, the last eight lanes of both, in turn.
    fn interleave_high(self, other: Self) -> Self;

    fn shift_right<const BITS: i32>(self) -> Self;

    /// For each lane where this comparison holds, writes the position past it. Returns how many it
    /// has written, and whether they are right: no two such lanes may share a group of four.
    ///
    /// Each group of `start` is the vector's position as a `u32`, and is moved on to the next's.
    /// This is three times as fast as taking one bit at a time from a mask.
    fn sparse_ends(self, start: &mut Self, ends: &mut [u32; MOST_ENDS]) -> (usize, bool);

    /// Each group of eight lanes is the digits of a number, and becomes that number as a `u64`. It
    /// becomes all ones if any is above 9.
    fn eight_digit_numbers(self) -> Self;

    /// The sum of the even lanes, and the sum of the odd ones.
    fn alternate_sums(self) -> (u32, u32);

    /// Fills the start of `bytes`. Panics if they are too few.
    fn store(self, bytes: &mut [u8]);
}

/// Runs plain code that the compiler can vectorise, with the wider vectors if there are any.
#[inline(always)]
pub(crate) fn with_vectors<T>(vectors: Option<Native>, algorithm: impl FnOnce() -> T) -> T {
    match vectors {
        Some(set) => set.run(algorithm),
        None => algorithm(),
    }
}

/// Each lane's number from 1.
const NUMBERS: [u8; MOST_LANES] = {
    let (mut numbers, mut lane) = ([0; MOST_LANES], 0);
    while lane < MOST_LANES {
        numbers[lane] = lane as u8 + 1;
        lane += 1;
    }
    numbers
};

/// For each byte, the places of its set bits, lowest first. The spare entries are 0.
pub(crate) static SET_BITS: [[u8; 8]; 256] = {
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
