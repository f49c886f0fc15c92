//! A value that stands for many texts at once, by how it follows their bytes.
//!
//! The texts all have the length of one key. The value is worked out for that key, and says which
//! of its bits may be otherwise for the rest, and what it shows of a text if it is zero.

use super::values::Value;
use crate::program::{Expr, Interval, Operator};

const LANES: usize = 8;

/// The bit by which an ASCII letter's cases differ.
const CASE_BIT: u8 = 0x20;

#[derive(Clone, Copy)]
pub(super) struct Traced {
    /// The value for the key. Only its bits that are not open, or that are telling, mean anything.
    for_key: i128,
    /// The bits that may differ for another text.
    open: u64,
    /// Where a lane has any: if these bits are as for the key, its source byte matches the key's.
    telling: u64,
    /// For each lane of eight bits, the place of that byte.
    sources: [u16; LANES],
    /// If the value is zero, the bytes match before the first place, and from the second on.
    matched: [u16; 2],
    /// That of the texts, if the value follows any of their bytes.
    length: u16,
}

impl Traced {
    pub const UNKNOWN: Self = Self { open: u64::MAX, ..Self::fixed(0) };

    const fn fixed(number: i128) -> Self {
        let (matched, length) = ([0, u16::MAX], u16::MAX);
        Self { for_key: number, open: 0, telling: 0, sources: [0; LANES], matched, length }
    }

    /// The bytes of the key in any case, or in its own unless `ignores_case`.
    pub fn spellings_of(key: &[u8], ignores_case: bool) -> impl Iterator<Item = Self> {
        let traced = move |&byte: &u8| Self {
            open: free_bits(byte, ignores_case).into(),
            ..Self::fixed(byte.into())
        };
        key.iter().map(traced)
    }

    /// The bytes of any text of the key's length. The length must fit in 16 bits.
    pub fn rivals_of(key: &[u8], ignores_case: bool) -> impl Iterator<Item = Self> {
        let traced = move |(place, &byte): (usize, &u8)| Self {
            open: u8::MAX.into(),
            telling: (!free_bits(byte, ignores_case)).into(),
            sources: [place as u16; LANES],
            length: key.len() as u16,
            ..Self::fixed(byte.into())
        };
        key.iter().enumerate().map(traced)
    }

    pub fn as_fixed(self) -> Option<i128> {
        (self.open == 0).then_some(self.for_key)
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
            let telling: u64 = self.telling & (0xff << (8 * lane));
            (telling != 0 && self.for_key as u64 & telling == 0).then_some(self.sources[lane])
        };
        for lane in 0..LANES {
            front += u16::from(source(lane) == Some(front));
            back -= u16::from(source(LANES - 1 - lane).is_some_and(|place| place + 1 == back));
        }
        [front, back]
    }

    /// The result of a bitwise step, with each lane that the other side leaves telling. `blurs` has
    /// the bits of each side that can hide the other's.
    fn merged(for_key: i128, open: u64, sides: [Self; 2], blurs: [u64; 2]) -> Self {
        let mut merged =
            Self { open, length: sides[0].length.min(sides[1].length), ..Self::fixed(for_key) };
        for (side, blur) in [(sides[0], blurs[1]), (sides[1], blurs[0])] {
            for lane in 0..LANES {
                let telling: u64 = side.telling & (0xff << (8 * lane));
                if telling != 0 && telling & blur == 0 {
                    merged.telling = (merged.telling & !(0xff << (8 * lane))) | telling;
                    merged.sources[lane] = side.sources[lane];
                }
            }
        }
        merged
    }

    /// A result of zero shows all that either side would.
    fn or(for_key: i128, left: Self, right: Self) -> Self {
        let [left_ones, right_ones] = [left, right].map(|side| side.for_key as u64 & !side.open);
        let open: u64 = (left.open | right.open) & !(left_ones | right_ones);
        let blurs: [u64; 2] = [left.open | left_ones, right.open | right_ones];
        let known: [u16; 2] =
            [left.matched[0].max(right.matched[0]), left.matched[1].min(right.matched[1])];
        let matched =
            [left, right, left].iter().fold(known, |ends, one| one.with_lanes_matched(ends));
        Self { matched, ..Self::merged(for_key, open, [left, right], blurs) }
    }

    /// A bit that leaves the type is lost, so the caller must know that none does.
    fn raised(self, lanes: usize) -> Self {
        let (mut sources, count): ([u16; LANES], usize) = (self.sources, 8 * lanes);
        sources.rotate_right(lanes);
        let (open, telling): (u64, u64) = (self.open << count, self.telling << count);
        Self { for_key: self.for_key << count, open, telling, sources, ..self }
    }
}

fn free_bits(byte: u8, ignores_case: bool) -> u8 {
    if ignores_case && byte.is_ascii_alphabetic() { CASE_BIT } else { 0 }
}

/// Unlike the other values, this one does not show that a step is safe for every text.
impl Value for Traced {
    fn exactly(number: i128) -> Self {
        Self::fixed(number)
    }

    fn interval(self) -> Interval {
        self.as_fixed().map_or(Interval::ANY, Interval::only)
    }

    fn joined(bytes: &[Self]) -> Option<Self> {
        let mut word: Self = *bytes.first()?;
        for (lane, byte) in bytes.iter().enumerate().skip(1) {
            word.for_key |= byte.for_key << (8 * lane);
            word.open |= byte.open << (8 * lane);
            word.telling |= byte.telling << (8 * lane);
            word.sources[lane] = byte.sources[0];
        }
        Some(word)
    }

    fn cast(self, cast: &Expr) -> Self {
        let bits: i128 = self.for_key | i128::from(self.open);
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
        if left.open == 0 && right.open == 0 {
            return i128::apply(step, operator, wraps, left.for_key, right.for_key)
                .map(Self::fixed);
        }
        let for_key: i128 = left.for_key ^ right.for_key;
        Some(match (operator, right.as_fixed()) {
            _ if step.ty.is_signed => Self::UNKNOWN,
            (Operator::Or, _) => Self::or(left.for_key | right.for_key, left, right),
            (Operator::Xor, _) => Self::merged(
                for_key,
                left.open | right.open,
                [left, right],
                [left.open, right.open],
            ),
            (Operator::ShiftLeft, Some(count @ 0..64)) if count % 8 == 0 => {
                left.raised(count as usize / 8)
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
