//! Parses a vector's worth of texts at once, each in its own lane, backwards from their ends.
//!
//! The texts are transposed, so that one vector holds the last byte of each, the next the byte
//! before, and so on. For the lines `1 7`, `2 42` and `3 305`, with `_` for a space:
//!
//! ```text
//!             lane 0   lane 1   lane 2
//! unread[0]     7        2        5
//! unread[1]     _        4        0
//! unread[2]     1        _        3
//! unread[3]     \n       2        _
//! ```
//!
//! A parser then reads like a scalar one, but is predicated: where a scalar parser would branch, a
//! mask says which lanes move on. To read the last number above, all three lanes take their units.
//! Lanes 1 and 2 see another digit, and take their tens. Only lane 2 takes hundreds. Every lane
//! then has its space in `unread[0]`, and the numbers are 7, 42 and 305.
//!
//! Reading backwards means that the first digit read is always the units, whatever the number's
//! length. A lane that meets a wrong byte goes on with the others, and only its `valid` is cleared.

use crate::vector::{InstructionSet, Lanes, MAX_LANES, PART};

/// How many bytes before a cell's end the cell kernel transposes: enough for a short cell and the
/// delimiter before it.
pub(super) const WORD: usize = PART / 2;

/// A parser's state for one text in each lane, with up to `DEPTH` bytes of each. The compiler drops
/// the work on bytes that the parser never reaches.
pub(super) struct Transposed<Set: InstructionSet, const DEPTH: usize> {
    set: Set,
    /// The bytes that each lane has yet to read, with the next one first.
    unread: [Set::Lanes; DEPTH],
    /// All ones in each lane whose text has matched so far, and 0 in the others.
    pub valid: Set::Lanes,
}

impl<Set: InstructionSet> Transposed<Set, WORD> {
    /// Transposes one word for each lane.
    #[inline(always)]
    pub fn from_words(set: Set, words: &[[u8; WORD]]) -> Self {
        let bytes: &[u8] = words[..Set::LANES].as_flattened();
        let mut rows = [set.splat(0); WORD];
        for (at, row) in rows.iter_mut().enumerate() {
            *row = set.load_parts(
                #[inline(always)]
                |part| bytes[(part * WORD + at) * PART..].first_chunk().unwrap_or(&[0; PART]),
            );
        }
        let mut unread = transpose(rows);
        unread.reverse();
        Self { set, unread, valid: set.splat(u8::MAX) }
    }
}

impl<Set: InstructionSet, const DEPTH: usize> Transposed<Set, DEPTH> {
    /// Transposes the last `DEPTH` bytes of each lane's text. `tail(lane, back)` gives the 16 bytes
    /// that stop `back` before the end of that text.
    #[inline(always)]
    pub fn from_tails<'a>(set: Set, tail: impl Fn(usize, usize) -> &'a [u8; PART]) -> Self {
        let near = transposed_tails(set, &tail, 0);
        let far = if DEPTH > PART { transposed_tails(set, &tail, PART) } else { near };
        let mut unread = [set.splat(0); DEPTH];
        for (back, bytes) in unread.iter_mut().enumerate() {
            *bytes = if back < PART { near[PART - 1 - back] } else { far[2 * PART - 1 - back] };
        }
        Self { set, unread, valid: set.splat(u8::MAX) }
    }

    /// The lanes whose next byte, after skipping `ahead` others, is `byte`.
    #[inline(always)]
    pub fn peek_is(&self, ahead: usize, byte: u8) -> Set::Lanes {
        self.unread[ahead].equals(self.set.splat(byte))
    }

    /// Takes this byte in the lanes that have it next, and returns those lanes.
    #[inline(always)]
    pub fn optional(&mut self, byte: u8) -> Set::Lanes {
        let has_it = self.peek_is(0, byte);
        self.skip_where(has_it, 1);
        has_it
    }

    /// Takes the next byte, which must be one of these, and returns it.
    #[inline(always)]
    pub fn one_of<const COUNT: usize>(&mut self, bytes: [u8; COUNT]) -> Set::Lanes {
        let mut is_one = self.set.splat(0);
        for byte in bytes {
            is_one = is_one | self.peek_is(0, byte);
        }
        self.require(is_one);
        self.take()
    }

    /// Takes the next byte, which must be the same as that lane of `expected`.
    #[inline(always)]
    pub fn expect(&mut self, expected: Set::Lanes) {
        let byte = self.take();
        self.require(byte.equals(expected));
    }

    /// Takes from one to `MOST` digits, at most four, and writes each lane's number.
    #[inline(always)]
    pub fn number<const MOST: usize>(&mut self, numbers: &mut [u16]) {
        let (zero, nine) = (self.set.splat(b'0'), self.set.splat(9));
        let mut digits = [self.set.splat(0); 4];
        digits[0] = self.take() - zero;
        self.require(digits[0].at_most(nine));
        // A lane that has stopped sees the same byte again, so it stays stopped.
        for digit in &mut digits[1..MOST] {
            let next = self.unread[0] - zero;
            let is_digit = next.at_most(nine);
            *digit = next & is_digit;
            self.skip_where(is_digit, 1);
        }
        // There is no multiplication of bytes, so a shuffle looks up ten times each digit. Two
        // digits fit in a byte, and the two pairs are joined in 16 bits.
        let tens =
            self.set.load_parts(|_| &[0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 0, 0, 0, 0, 0, 0]);
        let (mut units, mut hundreds) = ([0_u8; MAX_LANES], [0_u8; MAX_LANES]);
        (digits[0] + tens.shuffle(digits[1])).store(&mut units);
        match MOST {
            3 => digits[2].store(&mut hundreds),
            4 => (digits[2] + tens.shuffle(digits[3])).store(&mut hundreds),
            _ => {}
        }
        for (lane, number) in numbers[..Set::LANES].iter_mut().enumerate() {
            *number = u16::from(hundreds[lane]) * 100 + u16::from(units[lane]);
        }
    }

    /// Makes each lane invalid in which the condition does not hold.
    #[inline(always)]
    pub fn require(&mut self, condition: Set::Lanes) {
        self.valid = self.valid & condition;
    }

    /// Moves the lanes in which the condition holds on by `bytes`. Past `DEPTH` come zeros, which
    /// nothing accepts.
    #[inline(always)]
    pub fn skip_where(&mut self, condition: Set::Lanes, bytes: usize) {
        for at in 0..DEPTH {
            let behind =
                if at + bytes < DEPTH { self.unread[at + bytes] } else { self.set.splat(0) };
            self.unread[at] = condition.select(behind, self.unread[at]);
        }
    }

    /// Takes the next byte in every lane.
    #[inline(always)]
    fn take(&mut self) -> Set::Lanes {
        let next = self.unread[0];
        self.skip_where(self.set.splat(u8::MAX), 1);
        next
    }
}

/// Transposes 16 bytes of each lane's text, which stop `back` before its end. The earliest byte
/// comes first in the result.
#[inline(always)]
fn transposed_tails<'a, Set: InstructionSet>(
    set: Set,
    tail: &impl Fn(usize, usize) -> &'a [u8; PART],
    back: usize,
) -> [Set::Lanes; PART] {
    let mut rows = [set.splat(0); PART];
    for (lane, row) in rows.iter_mut().enumerate() {
        *row = set.load_parts(
            #[inline(always)]
            |part| tail(part * PART + lane, back),
        );
    }
    transpose(rows)
}

/// Transposes a matrix of bytes within each part, by four perfect shuffles.
///
/// Write a byte's row and lane side by side as one binary number. A perfect shuffle rotates that
/// number left by one bit, so four of them move the top four bits, which say whose text the byte
/// is, into the lane. A matrix of four by four takes two:
///
/// ```text
/// a0 a1 a2 a3        a0 c0 a1 c1        a0 b0 c0 d0
/// b0 b1 b2 b3   ─▶   a2 c2 a3 c3   ─▶   a1 b1 c1 d1
/// c0 c1 c2 c3        b0 d0 b1 d1        a2 b2 c2 d2
/// d0 d1 d2 d3        b2 d2 b3 d3        a3 b3 c3 d3
/// ```
#[inline(always)]
fn transpose<Vector: Lanes, const ROWS: usize>(rows: [Vector; ROWS]) -> [Vector; ROWS] {
    perfect_shuffle(perfect_shuffle(perfect_shuffle(perfect_shuffle(rows))))
}

/// Interleaves the bytes of the first half of the rows with those of the second half.
#[inline(always)]
fn perfect_shuffle<Vector: Lanes, const ROWS: usize>(rows: [Vector; ROWS]) -> [Vector; ROWS] {
    let mut result = rows;
    for at in 0..ROWS / 2 {
        result[2 * at] = rows[at].interleave_low(rows[at + ROWS / 2]);
        result[2 * at + 1] = rows[at].interleave_high(rows[at + ROWS / 2]);
    }
    result
}
