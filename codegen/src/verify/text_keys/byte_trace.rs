//! The abstract domain that proves a comparison of texts: it traces each bit to the byte that it
//! came from.
//!
//! A finder compares a text with a key by XORing their bytes or words, and ORing the results
//! together. The proof must show that if this gives zero, then every byte matches. Intervals
//! cannot, since they do not know which byte a bit belongs to.
//!
//! So the comparison is run once, on a text that stands for all texts of the key's length. Each
//! value is worked out as if the text were the key, and records:
//!
//! - Which of its bits are *varying*, and so may differ for another text.
//! - Which bits are *witnesses* for a byte of the text: if they are as for the key, that byte
//!   matches the key's. Each byte of the value, or *lane*, witnesses at most one byte.
//! - Which bytes are *matched* if the whole value is zero: those of a prefix, and of a suffix.
//!
//! For the key `ab`:
//!
//! ```text
//!                      for the key   what is known
//! text[0]              0x61          lane 0 witnesses byte 0
//! d = text[0] ^ 0x61   0             the same, so if d is zero, byte 0 matches
//! e = text[1] ^ 0x62   0             if e is zero, byte 1 matches
//! d | e                0             if it is zero, so are both: every byte matches
//! d ^ e                0             nothing, since two differences may cancel
//! ```
//!
//! If case is ignored, a letter's case bit is no witness. Only OR, XOR, widening and left shifts by
//! whole bytes are followed. Any other step on a varying value gives [`ByteTrace::UNKNOWN`], from
//! which nothing can be proved.

use crate::program::{Expr, Interval, Operator};
use crate::verify::values::MachineValue;

/// The bytes of the widest value.
const LANES: usize = 8;

/// The bit by which an ASCII letter's cases differ.
const CASE_BIT: u8 = 0x20;

/// What a value is for the key, and what it shows of any other text.
#[derive(Clone, Copy)]
pub(super) struct ByteTrace {
    /// The value for the key. Only its bits that do not vary, or that are witnesses, mean anything.
    for_key: i128,
    /// The bits that may differ for another text.
    varying: u64,
    /// If a lane has any of these bits, and they are as for the key, then its source byte matches
    /// the key's.
    witnesses: u64,
    /// For each lane, the place in the text of the byte that it witnesses.
    sources: [u16; LANES],
    /// If the value is zero, the bytes match before the first of these places, and from the second
    /// on.
    matched: [u16; 2],
    /// The length of the texts, or `u16::MAX` if the value follows none of their bytes.
    length: u16,
}

impl ByteTrace {
    /// A value that may be anything, and shows nothing.
    pub const UNKNOWN: Self = Self { varying: u64::MAX, ..Self::fixed(0) };

    /// A value that is the same for every text.
    const fn fixed(number: i128) -> Self {
        let (matched, length) = ([0, u16::MAX], u16::MAX);
        Self { for_key: number, varying: 0, witnesses: 0, sources: [0; LANES], matched, length }
    }

    /// The bytes of a text that stands for all spellings of the key. If case is ignored, each
    /// letter's case bit varies.
    pub fn spellings_of(key: &[u8], ignores_case: bool) -> impl Iterator<Item = Self> {
        let traced = move |&byte: &u8| Self {
            varying: free_bits(byte, ignores_case).into(),
            ..Self::fixed(byte.into())
        };
        key.iter().map(traced)
    }

    /// The bytes of a text that stands for all texts of the key's length. Each varies, and is its
    /// own witness. The length must fit in 16 bits.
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

    /// The number, if it is the same for every text.
    pub fn as_fixed(self) -> Option<i128> {
        (self.varying == 0).then_some(self.for_key)
    }

    /// Whether only the key's spellings can make it zero.
    pub fn matches_every_byte(self) -> bool {
        let [front, back] = self.with_lanes_matched(self.matched);
        front >= back
    }

    /// Extends a matched prefix and suffix by the bytes next to them that this value shows to
    /// match, if it is zero. A lane shows that if its witnesses are zero for the key.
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

    /// The result of a bitwise step, which keeps each lane's witnesses unless the other side can
    /// obscure them. `obscuring` has, for each side, the bits that can hide the other's.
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

    /// An OR is zero only if both sides are, so it shows all that either does. A bit that varies or
    /// is 1 obscures the other side's.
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

    /// An XOR with fixed bits keeps the witnesses, since it can be undone. Only a varying bit
    /// obscures the other side's.
    fn xor(left: Self, right: Self) -> Self {
        let (for_key, varying) = (left.for_key ^ right.for_key, left.varying | right.varying);
        Self::merged(for_key, varying, [left, right], [left.varying, right.varying])
    }

    /// Shifts left by whole lanes. No bit may leave the type, which the proof of safety shows.
    fn shifted_left(self, lanes: usize) -> Self {
        let (mut sources, count): ([u16; LANES], usize) = (self.sources, 8 * lanes);
        sources.rotate_right(lanes);
        let (varying, witnesses): (u64, u64) = (self.varying << count, self.witnesses << count);
        Self { for_key: self.for_key << count, varying, witnesses, sources, ..self }
    }
}

/// The bits in which a byte may differ from this one of the key, and still match.
fn free_bits(byte: u8, ignores_case: bool) -> u8 {
    if ignores_case && byte.is_ascii_alphabetic() { CASE_BIT } else { 0 }
}

/// Unlike the other domains, this one does not show that a step on varying values is safe. The
/// proof does that with intervals.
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
