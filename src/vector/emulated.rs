//! Vectors emulated with plain arrays, in safe code.
//!
//! This is the reference for what each operation means, and the tests hold AVX2 and NEON to it. On
//! any other processor it also stands in as `Native`, so that the kernels compile. They never run
//! there, since it is never detected.

use std::array::from_fn;
use std::ops::{Add, BitAnd, BitOr, Sub};

use super::{CHUNK, InstructionSet, Lanes, MAX_ENDS, PART};

/// The instruction set that every processor has, since it uses no vector instruction.
#[derive(Clone, Copy)]
pub(crate) struct Emulated;

/// 16 lanes, in one part.
#[derive(Clone, Copy)]
pub(crate) struct Vector([u8; PART]);

impl InstructionSet for Emulated {
    type Lanes = Vector;

    const LANES: usize = PART;

    /// Always `None`: the bytewise kernel is quicker than emulated vectors.
    fn detect() -> Option<Self> {
        None
    }

    fn run<T>(self, algorithm: impl FnOnce() -> T) -> T {
        algorithm()
    }

    fn splat(self, byte: u8) -> Vector {
        Vector([byte; PART])
    }

    fn load(self, bytes: &[u8]) -> Vector {
        Vector(from_fn(|lane| bytes[lane]))
    }

    fn load_parts<'a>(self, part: impl Fn(usize) -> &'a [u8; PART]) -> Vector {
        Vector(*part(0))
    }

    fn byte_mask(self, chunk: &[u8; CHUNK], byte: u8) -> u64 {
        (0..CHUNK).map(|at| u64::from(chunk[at] == byte) << at).sum()
    }
}

/// Defines a method on two vectors by what it does to each pair of lanes.
macro_rules! binary {
    ($name:ident = $each:expr) => {
        fn $name(self, other: Self) -> Self {
            Self(from_fn(|lane| $each(self.0[lane], other.0[lane])))
        }
    };
}

impl Lanes for Vector {
    binary!(equals = |left: u8, right: u8| u8::MAX * u8::from(left == right));
    binary!(at_most = |left: u8, right: u8| u8::MAX * u8::from(left <= right));

    fn select(self, chosen: Self, otherwise: Self) -> Self {
        Self(from_fn(|lane| if self.0[lane] == 0 { otherwise.0[lane] } else { chosen.0[lane] }))
    }

    fn shuffle(self, numbers: Self) -> Self {
        Self(numbers.0.map(|number| self.0[usize::from(number) % PART]))
    }

    fn interleave_low(self, other: Self) -> Self {
        Self(from_fn(|lane| [self, other][lane % 2].0[lane / 2]))
    }

    fn interleave_high(self, other: Self) -> Self {
        Self(from_fn(|lane| [self, other][lane % 2].0[(PART + lane) / 2]))
    }

    fn shift_right<const BITS: i32>(self) -> Self {
        Self(self.0.map(|byte| byte >> BITS))
    }

    fn sparse_ends(self, start: &mut Self, ends: &mut [u32; MAX_ENDS]) -> (usize, bool) {
        let position = u32::from_le_bytes(from_fn(|lane| start.0[lane]));
        let lanes: Vec<u32> = (0..PART as u32).filter(|&lane| self.0[lane as usize] != 0).collect();
        ends.iter_mut().zip(&lanes).for_each(|(end, lane)| *end = position + lane + 1);
        *start = Self(from_fn(|lane| (position + PART as u32).to_le_bytes()[lane % 4]));
        (lanes.len().min(MAX_ENDS), lanes.windows(2).all(|pair| pair[0] / 4 != pair[1] / 4))
    }

    fn eight_digit_numbers(self) -> Self {
        let append =
            |number: u64, &digit: &u8| (digit <= 9).then(|| 10 * number + u64::from(digit));
        let number = |group: usize| self.0[8 * group..][..8].iter().try_fold(0, append);
        Self(from_fn(|lane| number(lane / 8).unwrap_or(u64::MAX).to_le_bytes()[lane % 8]))
    }

    fn alternate_sums(self) -> (u32, u32) {
        let sum_from =
            |first: usize| self.0[first..].iter().step_by(2).map(|&byte| u32::from(byte)).sum();
        (sum_from(0), sum_from(1))
    }

    fn store(self, bytes: &mut [u8]) {
        bytes[..PART].copy_from_slice(&self.0);
    }
}

operators!(Vector: u8::wrapping_add, u8::wrapping_sub, u8::bitand, u8::bitor);
