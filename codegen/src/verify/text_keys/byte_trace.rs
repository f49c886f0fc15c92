//! A value that stands for many texts at once, by how it follows their bytes.
//!
//! The texts all have the length of one key. The value is worked out for that key, and says which
//! of its bits may be otherwise for the rest, and what it shows of a text if it is zero.

use crate::program::{Expr, Interval, Operator};
use crate::verify::values::MachineValue;

const LANES: usize = 8;

/// The bit by which an ASCII letter's cases differ.
const CASE_BIT: u8 = 0x20;

#[derive(Clone, Copy)]
pub(super) struct ByteTrace {
    /// The value for the key. Only its bits that are not open, or that are telling, mean anything.
    for_key: i128,
    /// The bits that may differ for another text.
    varying: u64,
    /// Where a lane has any: if these bits are as for the key, its source byte matches the key's.
    witnesses: u64,
    /// For each lane of eight bits, the place of that byte.
    sources: [u16; LANES],
    /// If the value is zero, the bytes match before the first place, and from the second on.
    matched: [u16; 2],
    /// That of the texts, if the value follows any of their bytes.
    length: u16,
}

impl ByteTrace {
    pub const UNKNOWN: Self = Self { varying: u64::MAX, ..Self::fixed(0) };

    const fn fixed(number: i128) -> Self {
        let (matched, length) = ([0, u16::MAX], u16::MAX);
        Self { for_key: number, varying: 0, witnesses: 0, sources: [0; LANES], matched, length }
    }

    /// The bytes of the key in any case, or in its own unless `ignores_case`.
    pub fn spellings_of(key: &[u8], ignores_case: bool) -> impl Iterator<Item = Self> {
        let traced = move |&byte: &u8| Self {
            varying: free_bits(byte, ignores_case).into(),
            ..Self::fixed(byte.into())
        };
        key.iter().map(traced)
    }

    /// The bytes of any text of the key's length. The length must fit in 16 bits.
    pub fn any_text_against(key: &[u8], ignores_case: bool) -> impl Iterator<Item = Self> {
        let traced = move |(place, &byte): (usize, &u8)| Self {
            varying: u8::MAX.into(),
            witnesses: (!free_bits(byte, ignores_case)).into(),
            sources: [place as u16; LANES],
            length: key.len() as u16,
            ..Self::fixed(byte.into())
        };
        key.iter().enumerate().map(traced)
    }

    pub fn as_fixed(self) -> Option<i128> {
        (self.varying == 0).then_some(self.for_key)
    }

    /// Whether only the key's spellings can make it zero.
    pub fn matches_every_byte(self) -> bool {
        let [front, back] = self.with_lanes_matched(self.matched);
        front >= back
    }

    /// Extends both ends by the bytes that its lanes show to match, if it is zero.
    fn with_lanes_matched(self, [mut front, back]: [u16; 2]) -> [u16; 2] {
        let mut back: u16 = back.min(self.length);
        let source = |lane: usize| {
            let witnesses: u64 = self.witnesses & (0xff << (8 * lane));
            (witnesses != 0 && self.for_key as u64 & witnesses == 0).then_some(self.sources[lane])
        };
        for lane in 0..LANES {
            front += u16::from(source(lane) == Some(front));
            back -= u16::from(source(LANES - 1 - lane).is_some_and(|place| place + 1 == back));
        }
        [front, back]
    }

    /// The result of a bitwise step, with each lane that the other side leaves telling. `obscuring` has
    /// the bits of each side that can hide the other's.
    fn merged(for_key: i128, varying: u64, sides: [Self; 2], obscuring: [u64; 2]) -> Self {
        let mut merged =
            Self { varying, length: sides[0].length.min(sides[1].length), ..Self::fixed(for_key) };
        for (side, obscured) in [(sides[0], obscuring[1]), (sides[1], obscuring[0])] {
            for lane in 0..LANES {
                let witnesses: u64 = side.witnesses & (0xff << (8 * lane));
                if witnesses != 0 && witnesses & obscured == 0 {
                    merged.witnesses = (merged.witnesses & !(0xff << (8 * lane))) | witnesses;
                    merged.sources[lane] = side.sources[lane];
                }
            }
        }
        merged
    }

    /// A result of zero shows all that either side would.
    fn or(left: Self, right: Self) -> Self {
        let for_key: i128 = left.for_key | right.for_key;
        let [left_ones, right_ones] = [left, right].map(|side| side.for_key as u64 & !side.varying);
        let varying: u64 = (left.varying | right.varying) & !(left_ones | right_ones);
        let obscuring: [u64; 2] = [left.varying | left_ones, right.varying | right_ones];
        let known: [u16; 2] =
            [left.matched[0].max(right.matched[0]), left.matched[1].min(right.matched[1])];
        let matched =
            [left, right, left].iter().fold(known, |ends, one| one.with_lanes_matched(ends));
        Self { matched, ..Self::merged(for_key, varying, [left, right], obscuring) }
    }

    fn xor(left: Self, right: Self) -> Self {
        let (for_key, varying) = (left.for_key ^ right.for_key, left.varying | right.varying);
        Self::merged(for_key, varying, [left, right], [left.varying, right.varying])
    }

    /// A bit that leaves the type is lost, so the caller must know that none does.
    fn shifted_left(self, lanes: usize) -> Self {
        let (mut sources, count): ([u16; LANES], usize) = (self.sources, 8 * lanes);
        sources.rotate_right(lanes);
        let (varying, witnesses): (u64, u64) = (self.varying << count, self.witnesses << count);
        Self { for_key: self.for_key << count, varying, witnesses, sources, ..self }
    }
}

fn free_bits(byte: u8, ignores_case: bool) -> u8 {
    if ignores_case && byte.is_ascii_alphabetic() { CASE_BIT } else { 0 }
}

/// Unlike the other values, this one does not show that a step is safe for every text.
impl MachineValue for ByteTrace {
    fn exactly(number: i128) -> Self {
        Self::fixed(number)
    }

    fn interval(self) -> Interval {
        self.as_fixed().map_or(Interval::ANY, Interval::only)
    }

    fn from_bytes(bytes: &[Self]) -> Option<Self> {
        let mut word: Self = *bytes.first()?;
        for (lane, byte) in bytes.iter().enumerate().skip(1) {
            word.for_key |= byte.for_key << (8 * lane);
            word.varying |= byte.varying << (8 * lane);
            word.witnesses |= byte.witnesses << (8 * lane);
            word.sources[lane] = byte.sources[0];
        }
        Some(word)
    }

    fn cast(self, cast: &Expr) -> Self {
        let bits: i128 = self.for_key | i128::from(self.varying);
        match self.as_fixed() {
            Some(number) => Self::fixed(number.cast(cast)),
            None if !cast.ty.is_signed && cast.ty.interval().has(bits) => self,
            None => Self::UNKNOWN,
        }
    }

    fn apply(
        step: &Expr,
        operator: Operator,
        wraps: bool,
        left: Self,
        right: Self,
    ) -> Option<Self> {
        if left.varying == 0 && right.varying == 0 {
            return i128::apply(step, operator, wraps, left.for_key, right.for_key)
                .map(Self::fixed);
        }
        Some(match (operator, right.as_fixed()) {
            _ if step.ty.is_signed => Self::UNKNOWN,
            (Operator::Or, _) => Self::or(left, right),
            (Operator::Xor, _) => Self::xor(left, right),
            (Operator::ShiftLeft, Some(count @ 0..64)) if count % 8 == 0 => {
                left.shifted_left(count as usize / 8)
            }
            _ => Self::UNKNOWN,
        })
    }

    fn narrowed(self, _: Interval) -> Self {
        self
    }

    fn union(self, _: Self) -> Option<Self> {
        None
    }
}
