//! Vectors of 16 bytes, on aarch64.
//!
//! A [`Neon`] exists only if the processor has the instructions, and a [`Vector`] can be made only
//! from a `Neon`. Holding either is therefore the whole safety argument for an instruction that
//! touches no memory.

use std::arch::aarch64::*;
use std::ops::{Add, BitAnd, BitOr, Sub};

use super::{CHUNK, InstructionSet, LANE_NUMBERS, Lanes, MAX_ENDS, PART, SET_BIT_PLACES};

/// The groups of four lanes in a vector.
const GROUPS: usize = PART / 4;

/// The shuffles that left-pack groups of four lanes. For each bit mask of groups, the row lists the
/// lanes of those groups in order.
static LEFT_PACK: [[u8; PART]; 1 << GROUPS] = {
    let (mut table, mut at) = ([[0; PART]; 1 << GROUPS], 0);
    while at < PART << GROUPS {
        let (set, lane) = (at / PART, at % PART);
        table[set][lane] = 4 * SET_BIT_PLACES[set][lane / 4] + (lane % 4) as u8;
        at += 1;
    }
    table
};

/// Proof that the processor has NEON.
#[derive(Clone, Copy)]
pub(crate) struct Neon(());

/// 16 lanes, in one part.
#[derive(Clone, Copy)]
pub(crate) struct Vector(uint8x16_t);

impl InstructionSet for Neon {
    type Lanes = Vector;

    const LANES: usize = PART;

    fn detect() -> Option<Self> {
        cfg!(target_feature = "neon").then_some(Self(()))
    }

    #[inline(always)]
    fn run<T>(self, algorithm: impl FnOnce() -> T) -> T {
        algorithm()
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Vector {
        // SAFETY: `self` proves NEON.
        Vector(unsafe { vdupq_n_u8(byte) })
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Vector {
        // SAFETY: `self` proves NEON, and the slice has been cut to the 16 bytes that are read.
        Vector(unsafe { vld1q_u8(bytes[..Self::LANES].as_ptr()) })
    }

    #[inline(always)]
    fn load_parts<'a>(self, part: impl Fn(usize) -> &'a [u8; PART]) -> Vector {
        self.load(part(0))
    }

    #[inline(always)]
    fn prefetch<T>(value: &T) {
        // SAFETY: every aarch64 processor has this instruction, and it changes nothing.
        unsafe {
            std::arch::asm!(
                "prfm pldl1keep, [{address}]",
                address = in(reg) std::ptr::from_ref(value),
                options(nostack, readonly, preserves_flags),
            );
        }
    }

    #[cfg(target_feature = "neon")]
    #[inline(always)]
    fn word_mask(words: &[u32; 8], word: u32) -> u32 {
        const BITS: [u32; 8] = [1, 2, 4, 8, 16, 32, 64, 128];
        // SAFETY: the target has NEON. Each array has the eight words that are read.
        unsafe {
            let (words, bits) = (vld1q_u32_x2(words.as_ptr()), vld1q_u32_x2(BITS.as_ptr()));
            let half = |words, bits| vandq_u32(vceqq_u32(words, vdupq_n_u32(word)), bits);
            vaddvq_u32(vorrq_u32(half(words.0, bits.0), half(words.1, bits.1)))
        }
    }

    /// NEON has no instruction that makes a bit mask. So each matching lane keeps the bit of its
    /// place, and pairwise additions gather eight lanes into each byte.
    #[inline(always)]
    fn byte_mask(self, chunk: &[u8; CHUNK], byte: u8) -> u64 {
        let bits = self.load(&[1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128]);
        let part = |at: usize| (self.load(&chunk[at * PART..]).equals(self.splat(byte)) & bits).0;
        // SAFETY: `self` proves NEON.
        unsafe {
            let all = vpaddq_u8(vpaddq_u8(part(0), part(1)), vpaddq_u8(part(2), part(3)));
            vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(all, all)))
        }
    }
}

/// Defines a method on two vectors as one intrinsic.
macro_rules! binary {
    ($name:ident = $intrinsic:path) => {
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            // SAFETY: `self` proves NEON.
            Self(unsafe { $intrinsic(self.0, other.0) })
        }
    };
}

impl Lanes for Vector {
    binary!(equals = vceqq_u8);
    binary!(at_most = vcleq_u8);
    binary!(shuffle = vqtbl1q_u8);
    binary!(interleave_low = vzip1q_u8);
    binary!(interleave_high = vzip2q_u8);

    #[inline(always)]
    fn select(self, chosen: Self, otherwise: Self) -> Self {
        // SAFETY: `self` proves NEON.
        Self(unsafe { vbslq_u8(self.0, chosen.0, otherwise.0) })
    }

    #[inline(always)]
    fn shift_right<const BITS: i32>(self) -> Self {
        // SAFETY: `self` proves NEON.
        Self(unsafe { vshrq_n_u8::<BITS>(self.0) })
    }

    #[inline(always)]
    fn sparse_ends(self, start: &mut Self, ends: &mut [u32; MAX_ENDS]) -> (usize, bool) {
        // A lane weighs 16 plus the bit of its group. So one sum gives the count of matches in its
        // high bits, and the bit mask of their groups in its low four.
        const WEIGHTS: [u8; PART] =
            [17, 17, 17, 17, 18, 18, 18, 18, 20, 20, 20, 20, 24, 24, 24, 24];
        let set = Neon(());
        let (numbers, weights) = (self & set.load(&LANE_NUMBERS), self & set.load(&WEIGHTS));
        // SAFETY: `self` proves NEON, and `ends` has the 16 bytes that are written.
        let sum = unsafe {
            let sum = usize::from(vaddlvq_u8(weights.0));
            let sums = Self(vreinterpretq_u8_u32(vpaddlq_u16(vpaddlq_u8(numbers.0))));
            let packed = sums.shuffle(set.load(&LEFT_PACK[sum % 16]));
            let starts = vreinterpretq_u32_u8(start.0);
            let placed = vaddq_u32(vreinterpretq_u32_u8(packed.0), starts);
            start.0 = vreinterpretq_u8_u32(vaddq_u32(starts, vdupq_n_u32(PART as u32)));
            vst1q_u32(ends.as_mut_ptr(), placed);
            sum
        };
        // Two matches in one group carry, which leaves fewer bits in the mask than there are
        // matches.
        const BITS_IN: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        let count = usize::from(BITS_IN[sum % 16]);
        (count, count == sum / 16)
    }

    /// Three rounds of multiplying and adding join neighbours into numbers of 2, 4 and 8 digits.
    #[inline(always)]
    fn eight_digit_numbers(self) -> Self {
        let tens = Neon(()).load(&[10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1]);
        // SAFETY: `self` proves NEON.
        Self(unsafe {
            let hundreds = vreinterpretq_u16_u32(vdupq_n_u32((1 << 16) | 100));
            let ten_thousands = vreinterpretq_u32_u64(vdupq_n_u64((1 << 32) | 10_000));
            let pairs = vpaddlq_u8(vmulq_u8(self.0, tens.0));
            let fours = vpaddlq_u16(vmulq_u16(pairs, hundreds));
            let numbers = vpaddlq_u32(vmulq_u32(fours, ten_thousands));
            let excess = vreinterpretq_u64_u8(vqsubq_u8(self.0, vdupq_n_u8(9)));
            vreinterpretq_u8_u64(vorrq_u64(numbers, vtstq_u64(excess, excess)))
        })
    }

    #[inline(always)]
    fn alternate_sums(self) -> (u32, u32) {
        // SAFETY: `self` proves NEON.
        unsafe {
            let pairs = vreinterpretq_u16_u8(self.0);
            let (even, odd) = (vandq_u16(pairs, vdupq_n_u16(0xFF)), vshrq_n_u16::<8>(pairs));
            (vaddvq_u16(even).into(), vaddvq_u16(odd).into())
        }
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: `self` proves NEON, and the slice has been cut to the 16 bytes that are written.
        unsafe { vst1q_u8(bytes[..Neon::LANES].as_mut_ptr(), self.0) }
    }
}

operators!(Vector: vaddq_u8, vsubq_u8, vandq_u8, vorrq_u8);
