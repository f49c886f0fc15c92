//! The integer types that a program computes in, and the choice of the narrowest one for a range of
//! values.

use super::Interval;

/// An integer type in two's complement. A width of 128 bits stands for "wider than any target has",
/// and rules its program out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct IntType {
    pub bits: u32,
    pub is_signed: bool,
}

impl IntType {
    /// The most bits that generated code computes in.
    pub const WIDEST: u32 = 64;

    pub const fn unsigned(bits: u32) -> Self {
        Self { bits, is_signed: false }
    }

    /// The narrowest type that holds `interval`, and has at least `narrowest` bits. It is signed
    /// only if it has to be.
    pub fn holding(interval: Interval, narrowest: u32) -> Self {
        let mut ty = Self { bits: narrowest, is_signed: interval.least < 0 };
        while ty.bits <= Self::WIDEST && !ty.holds(interval) {
            ty.bits *= 2;
        }
        ty
    }

    /// All the values of the type.
    #[inline(always)]
    pub fn interval(self) -> Interval {
        match self {
            Self { bits: 65.., .. } => Interval::ANY,
            Self { bits, is_signed: true } => {
                Interval { least: -1 << (bits - 1), most: (1 << (bits - 1)) - 1 }
            }
            Self { bits, is_signed: false } => Interval { least: 0, most: (1 << bits) - 1 },
        }
    }

    pub fn holds(self, interval: Interval) -> bool {
        self.interval().covers(interval)
    }

    /// The numbers of this type that some little-endian bytes hold.
    pub fn elements_of(self, bytes: &[u8]) -> impl Iterator<Item = i128> {
        let number =
            |bytes: &[u8]| bytes.iter().rev().fold(0, |all, &byte| all << 8 | i128::from(byte));
        bytes.chunks(self.bits as usize / 8).map(move |bytes| self.wrap(number(bytes)))
    }

    /// The value modulo this type, which is what a cast gives.
    #[inline(always)]
    pub fn wrap(self, value: i128) -> i128 {
        let unused_bits = i128::BITS - self.bits;
        if self.is_signed {
            (value << unused_bits) >> unused_bits
        } else {
            ((value as u128) << unused_bits >> unused_bits) as i128
        }
    }
}
