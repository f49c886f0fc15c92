//! A safe vector of 32 bytes.
//!
//! An [`Avx2`] exists only if the processor has the instructions, and a [`Lanes`] can be made only
//! from an `Avx2`. Holding either is therefore the whole safety argument for an instruction that
//! touches no memory.

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, BitAnd, BitOr, Sub};

pub(super) const LANES: usize = 32;

/// A vector also divides into this many groups of four lanes.
pub(super) const GROUPS: usize = 8;

/// For each set of groups, its members in order.
static MEMBERS: [[u32; GROUPS]; 1 << GROUPS] = {
    let (mut table, mut at) = ([[0; GROUPS]; 1 << GROUPS], 0);
    while at < GROUPS << GROUPS {
        let (set, group) = (at / GROUPS, at % GROUPS);
        if (set >> group) & 1 == 1 {
            table[set][(set & ((1 << group) - 1)).count_ones() as usize] = group as u32;
        }
        at += 1;
    }
    table
};

/// Proof that the processor has AVX2, BMI1, BMI2 and POPCNT.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Self(()))
    }

    /// Compiles an `#[inline(always)]` closure with those instructions, and calls it.
    #[inline(always)]
    pub(super) fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        unsafe fn enabled<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }
        // SAFETY: `self` proves that the processor has each feature.
        unsafe { enabled(kernel) }
    }

    #[inline(always)]
    pub(super) fn splat(self, byte: u8) -> Lanes {
        // SAFETY: `self` proves AVX2.
        Lanes(unsafe { _mm256_set1_epi8(byte as i8) })
    }

    /// The first 32 of these bytes. Panics if there are fewer.
    #[inline(always)]
    pub(super) fn load(self, bytes: &[u8]) -> Lanes {
        // SAFETY: `self` proves AVX2, and the slice has been cut to the 32 bytes that are read.
        Lanes(unsafe { _mm256_loadu_si256(bytes[..LANES].as_ptr().cast()) })
    }

    #[inline(always)]
    pub(super) fn load_halves(self, low: &[u8; 16], high: &[u8; 16]) -> Lanes {
        // SAFETY: `self` proves AVX2, and each array has the 16 bytes that are read from it.
        Lanes(unsafe { _mm256_loadu2_m128i(high.as_ptr().cast(), low.as_ptr().cast()) })
    }
}

/// Comparisons give 0xFF in each lane where they hold, and 0 elsewhere.
#[derive(Clone, Copy)]
pub(super) struct Lanes(__m256i);

macro_rules! binary {
    ($(#[$doc:meta])* $visibility:vis $name:ident = $intrinsic:ident) => {
        $(#[$doc])*
        #[inline(always)]
        $visibility fn $name(self, other: Self) -> Self {
            // SAFETY: `self` proves AVX2.
            Self(unsafe { $intrinsic(self.0, other.0) })
        }
    };
}

impl Lanes {
    binary!(pub equals = _mm256_cmpeq_epi8);
    binary!(pub min = _mm256_min_epu8);
    binary!(pub max = _mm256_max_epu8);
    binary! {
        /// Within each half, the lanes that `other` numbers.
        pub shuffle = _mm256_shuffle_epi8
    }
    binary! {
        /// Within each half, the first eight lanes of both, in turn.
        pub interleave_low = _mm256_unpacklo_epi8
    }
    binary! {
        /// Within each half, the last eight lanes of both, in turn.
        pub interleave_high = _mm256_unpackhi_epi8
    }

    #[inline(always)]
    pub fn at_most(self, limit: Self) -> Self {
        self.min(limit).equals(self)
    }

    /// `chosen` where this comparison holds, and `otherwise` elsewhere.
    #[inline(always)]
    pub fn select(self, chosen: Self, otherwise: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_blendv_epi8(otherwise.0, chosen.0, self.0) })
    }

    /// One bit for each lane of a comparison.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_movemask_epi8(self.0) as u32 }
    }

    #[inline(always)]
    pub fn shift_right<const BITS: i32>(self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_srli_epi16::<BITS>(self.0) }) & Avx2(()).splat(u8::MAX >> BITS)
    }

    /// For each lane where this comparison holds, `start` plus its number from 1, and how many such
    /// lanes there are. The spare entries are also from `start` to `start + LANES`. `None` if two
    /// of the lanes share a group.
    ///
    /// This is three times as fast as taking one bit at a time from [`Lanes::bits`].
    #[inline(always)]
    pub fn sparse_ends(self, start: u32) -> Option<([u32; GROUPS], usize)> {
        let numbers =
            self & Avx2(()).load(&std::array::from_fn::<u8, LANES, _>(|lane| lane as u8 + 1));
        // SAFETY: `self` proves AVX2. The transmutes are between a vector and `[u32; 8]`, which are
        // both 32 bytes and valid for any bytes.
        unsafe {
            let pairs = _mm256_maddubs_epi16(numbers.0, _mm256_set1_epi8(1));
            let sums = _mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
            let is_taken = _mm256_cmpgt_epi32(sums, _mm256_setzero_si256());
            let taken = _mm256_movemask_ps(_mm256_castsi256_ps(is_taken)) as u8;
            let members = transmute::<[u32; GROUPS], __m256i>(MEMBERS[usize::from(taken)]);
            let ends = _mm256_add_epi32(
                _mm256_permutevar8x32_epi32(sums, members),
                _mm256_set1_epi32(start as i32),
            );
            let count = self.bits().count_ones();
            (count == taken.count_ones())
                .then_some((transmute::<__m256i, [u32; GROUPS]>(ends), count as usize))
        }
    }

    /// The sum of the even lanes, and the sum of the odd ones.
    #[inline(always)]
    pub fn alternate_sums(self) -> (u32, u32) {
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
    pub fn to_array(self) -> [u8; LANES] {
        // SAFETY: both types are 32 bytes, and any bytes are valid for either.
        unsafe { transmute::<__m256i, [u8; LANES]>(self.0) }
    }
}

macro_rules! operators {
    ($($operator:ident :: $name:ident = $intrinsic:ident),+) => {$(
        impl $operator for Lanes {
            type Output = Self;
            binary!($name = $intrinsic);
        }
    )+};
}

operators!(
    Add::add = _mm256_add_epi8,
    Sub::sub = _mm256_sub_epi8,
    BitAnd::bitand = _mm256_and_si256,
    BitOr::bitor = _mm256_or_si256
);
