//! Vectors of 32 bytes, on x86-64.
//!
//! An [`Avx2`] exists only if the processor has the instructions, and a [`Vector`] can be made only
//! from an `Avx2`. Holding either is therefore the whole safety argument for an instruction that
//! touches no memory.

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, BitAnd, BitOr, Sub};

use super::{CHUNK, InstructionSet, LANE_NUMBERS, Lanes, MAX_ENDS, PART, SET_BIT_PLACES};

/// Proof that the processor has AVX2, BMI1, BMI2, PCLMULQDQ and POPCNT.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

/// 32 lanes, in two parts.
#[derive(Clone, Copy)]
pub(crate) struct Vector(__m256i);

impl InstructionSet for Avx2 {
    type Lanes = Vector;

    const LANES: usize = 32;

    fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("pclmulqdq")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Self(()))
    }

    #[inline(always)]
    fn run<T>(self, algorithm: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,pclmulqdq,popcnt")]
        unsafe fn enabled<T>(algorithm: impl FnOnce() -> T) -> T {
            algorithm()
        }
        // SAFETY: `self` proves that the processor has each feature.
        unsafe { enabled(algorithm) }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Vector {
        // SAFETY: `self` proves AVX2.
        Vector(unsafe { _mm256_set1_epi8(byte as i8) })
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Vector {
        // SAFETY: `self` proves AVX2, and the slice has been cut to the 32 bytes that are read.
        Vector(unsafe { _mm256_loadu_si256(bytes[..Self::LANES].as_ptr().cast()) })
    }

    #[inline(always)]
    fn load_parts<'a>(self, part: impl Fn(usize) -> &'a [u8; PART]) -> Vector {
        let (low, high) = (part(0), part(1));
        // SAFETY: `self` proves AVX2, and each array has the 16 bytes that are read from it.
        Vector(unsafe { _mm256_loadu2_m128i(high.as_ptr().cast(), low.as_ptr().cast()) })
    }

    #[inline(always)]
    fn byte_mask(self, chunk: &[u8; CHUNK], byte: u8) -> u64 {
        let low = self.load(chunk).equals(self.splat(byte)).bit_mask();
        let high = self.load(&chunk[Self::LANES..]).equals(self.splat(byte)).bit_mask();
        (u64::from(high) << Self::LANES) | u64::from(low)
    }

    #[inline(always)]
    fn prefetch<T>(value: &T) {
        // SAFETY: every x86-64 processor has this instruction, and it changes nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast()) }
    }

    #[inline(always)]
    fn word_mask(words: &[u32; 8], word: u32) -> u32 {
        // SAFETY: every x86-64 processor has SSE2. Both types are 32 bytes, of which any are valid.
        unsafe {
            let (halves, word) =
                (transmute::<[u32; 8], [__m128i; 2]>(*words), _mm_set1_epi32(word as i32));
            let both =
                _mm_packs_epi32(_mm_cmpeq_epi32(halves[0], word), _mm_cmpeq_epi32(halves[1], word));
            _mm_movemask_epi8(_mm_packs_epi16(both, _mm_setzero_si128())) as u32
        }
    }

    #[inline(always)]
    fn position_in(part: &[u8; PART], byte: u8) -> usize {
        // SAFETY: every x86-64 processor has SSE2, and the array has the 16 bytes that are read.
        let bits: i32 = unsafe {
            _mm_movemask_epi8(_mm_cmpeq_epi8(
                _mm_loadu_si128(part.as_ptr().cast()),
                _mm_set1_epi8(byte as i8),
            ))
        };
        (bits | (1 << PART)).trailing_zeros() as usize
    }

    /// A prefix XOR is the carry-less product with all ones, which takes one instruction.
    #[inline(always)]
    fn prefix_xor(self, bits: u64) -> u64 {
        // SAFETY: `self` proves PCLMULQDQ.
        unsafe {
            let product =
                _mm_clmulepi64_si128::<0>(_mm_cvtsi64_si128(bits as i64), _mm_set1_epi8(-1));
            _mm_cvtsi128_si64(product) as u64
        }
    }

    /// The instruction is spelled out, since whether the compiler makes it from the default's loop
    /// depends on how the crate is split into codegen units.
    #[inline(always)]
    fn add_positions(self, one: [u16; 8], other: [u16; 8]) -> [u16; 8] {
        // SAFETY: `self` proves AVX2. The arrays and the vectors are 16 bytes, of which any are
        // valid.
        unsafe {
            let [one, other] = transmute::<[[u16; 8]; 2], [__m128i; 2]>([one, other]);
            transmute::<__m128i, [u16; 8]>(_mm_add_epi16(one, other))
        }
    }
}

impl Vector {
    /// The top bit of each lane, which makes a comparison a bit mask.
    #[inline(always)]
    fn bit_mask(self) -> u32 {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_movemask_epi8(self.0) as u32 }
    }
}

/// Defines a method on two vectors as one intrinsic.
macro_rules! binary {
    ($name:ident = $intrinsic:path) => {
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            // SAFETY: `self` proves AVX2.
            Self(unsafe { $intrinsic(self.0, other.0) })
        }
    };
}

impl Lanes for Vector {
    binary!(equals = _mm256_cmpeq_epi8);
    binary!(shuffle = _mm256_shuffle_epi8);
    binary!(interleave_low = _mm256_unpacklo_epi8);
    binary!(interleave_high = _mm256_unpackhi_epi8);

    /// AVX2 orders only signed bytes, so this tests whether the unsigned minimum is `self`.
    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_min_epu8(self.0, limit.0) }).equals(self)
    }

    #[inline(always)]
    fn select(self, chosen: Self, otherwise: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_blendv_epi8(otherwise.0, chosen.0, self.0) })
    }

    /// AVX2 has no shift of bytes, so this shifts pairs of lanes, and clears the bits that crossed
    /// over.
    #[inline(always)]
    fn shift_right<const BITS: i32>(self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_srli_epi16::<BITS>(self.0) }) & Avx2(()).splat(u8::MAX >> BITS)
    }

    #[inline(always)]
    fn sparse_ends(self, start: &mut Self, ends: &mut [u32; MAX_ENDS]) -> (usize, bool) {
        let numbers = self & Avx2(()).load(&LANE_NUMBERS);
        // SAFETY: `self` proves AVX2. A row of `SET_BIT_PLACES` has the 8 bytes that are read, and
        // `ends` the 32 that are written.
        let taken: u8 = unsafe {
            let pairs = _mm256_maddubs_epi16(numbers.0, _mm256_set1_epi8(1));
            let sums = _mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
            let is_taken = _mm256_cmpgt_epi32(sums, _mm256_setzero_si256());
            let taken = _mm256_movemask_ps(_mm256_castsi256_ps(is_taken)) as u8;
            let groups = _mm_loadl_epi64(SET_BIT_PLACES[usize::from(taken)].as_ptr().cast());
            let packed = _mm256_permutevar8x32_epi32(sums, _mm256_cvtepu8_epi32(groups));
            let placed = _mm256_add_epi32(packed, start.0);
            start.0 = _mm256_add_epi32(start.0, _mm256_set1_epi32(Avx2::LANES as i32));
            _mm256_storeu_si256(ends.as_mut_ptr().cast(), placed);
            taken
        };
        (taken.count_ones() as usize, taken.count_ones() == self.bit_mask().count_ones())
    }

    /// Three rounds of multiplying and adding join neighbours into numbers of 2, 4 and 8 digits.
    #[inline(always)]
    fn eight_digit_numbers(self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe {
            let pairs = _mm256_maddubs_epi16(self.0, _mm256_set1_epi16((1 << 8) | 10));
            let fours = _mm256_madd_epi16(pairs, _mm256_set1_epi32((1 << 16) | 100));
            let leading = _mm256_mul_epu32(fours, _mm256_set1_epi64x(10_000));
            let numbers = _mm256_add_epi64(leading, _mm256_srli_epi64::<32>(fours));
            let excess = _mm256_subs_epu8(self.0, _mm256_set1_epi8(9));
            let are_digits = _mm256_cmpeq_epi64(excess, _mm256_setzero_si256());
            _mm256_blendv_epi8(_mm256_set1_epi8(-1), numbers, are_digits)
        })
    }

    /// A sum of absolute differences from zero adds up eight lanes. The even and the odd sums then
    /// share each `u64`, so that one reduction serves both.
    #[inline(always)]
    fn alternate_sums(self) -> (u32, u32) {
        // SAFETY: `self` proves AVX2.
        let both = unsafe {
            let zero = _mm256_setzero_si256();
            let even = _mm256_sad_epu8(_mm256_and_si256(self.0, _mm256_set1_epi16(0xFF)), zero);
            let odd = _mm256_sad_epu8(_mm256_srli_epi16::<8>(self.0), zero);
            let four = _mm256_or_si256(even, _mm256_slli_epi64::<32>(odd));
            let two =
                _mm_add_epi64(_mm256_castsi256_si128(four), _mm256_extracti128_si256::<1>(four));
            _mm_cvtsi128_si64(_mm_add_epi64(two, _mm_unpackhi_epi64(two, two))) as u64
        };
        (both as u32, (both >> 32) as u32)
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        // SAFETY: `self` proves AVX2, and the slice has been cut to the 32 bytes that are written.
        unsafe { _mm256_storeu_si256(bytes[..Avx2::LANES].as_mut_ptr().cast(), self.0) }
    }
}

operators!(Vector: _mm256_add_epi8, _mm256_sub_epi8, _mm256_and_si256, _mm256_or_si256);
