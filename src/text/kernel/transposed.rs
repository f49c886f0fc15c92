//! Parses a vector's worth of texts at once, each in its own lane, backwards from their ends.
//!
//! The texts are transposed, so that one vector holds the last byte of each, the next the byte
//! before, and so on. The parser then reads like a scalar one. Where lanes differ, as when a number
//! has a second digit, only those lanes move on.

use crate::vector::{InstructionSet, Lanes, MOST_LANES, PART};

/// The bytes of a cell that are looked at, with what comes before it.
pub(super) const WORD: usize = PART / 2;

/// Holds up to `DEPTH` bytes of each text. The compiler drops the work on those that are never
/// reached.
pub(super) struct Transposed<Set: InstructionSet, const DEPTH: usize> {
    set: Set,
    /// Nearest first.
    unread: [Set::Lanes; DEPTH],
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
    /// `tail(lane, back)` is the bytes that stop `back` before the end of that lane's text.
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

    /// The lanes that have this byte so many places ahead.
    #[inline(always)]
    pub fn sees(&self, ahead: usize, byte: u8) -> Set::Lanes {
        self.unread[ahead].equals(self.set.splat(byte))
    }

    /// Takes this byte in the lanes that have it next, and returns those lanes.
    #[inline(always)]
    pub fn optional(&mut self, byte: u8) -> Set::Lanes {
        let has_it = self.sees(0, byte);
        self.skip_where(has_it, 1);
        has_it
    }

    /// Takes any one of these bytes, and returns it.
    #[inline(always)]
    pub fn one_of<const COUNT: usize>(&mut self, bytes: [u8; COUNT]) -> Set::Lanes {
        let mut is_one = self.set.splat(0);
        for byte in bytes {
            is_one = is_one | self.sees(0, byte);
        }
        self.require(is_one);
        self.take()
    }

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
        let tens =
            self.set.load_parts(|_| &[0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 0, 0, 0, 0, 0, 0]);
        let (mut units, mut hundreds) = ([0_u8; MOST_LANES], [0_u8; MOST_LANES]);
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

    #[inline(always)]
    pub fn require(&mut self, condition: Set::Lanes) {
        self.valid = self.valid & condition;
    }

    /// Past `DEPTH` come zeros, which nothing accepts.
    #[inline(always)]
    pub fn skip_where(&mut self, condition: Set::Lanes, bytes: usize) {
        for at in 0..DEPTH {
            let behind =
                if at + bytes < DEPTH { self.unread[at + bytes] } else { self.set.splat(0) };
            self.unread[at] = condition.select(behind, self.unread[at]);
        }
    }

    #[inline(always)]
    fn take(&mut self) -> Set::Lanes {
        let next = self.unread[0];
        self.skip_where(self.set.splat(u8::MAX), 1);
        next
    }
}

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

/// Each riffle rotates the bits of (row, lane) by one, so four bring a text's number into the lane.
#[inline(always)]
fn transpose<Vector: Lanes, const ROWS: usize>(rows: [Vector; ROWS]) -> [Vector; ROWS] {
    riffled(riffled(riffled(riffled(rows))))
}

#[inline(always)]
fn riffled<Vector: Lanes, const ROWS: usize>(rows: [Vector; ROWS]) -> [Vector; ROWS] {
    let mut result = rows;
    for at in 0..ROWS / 2 {
        result[2 * at] = rows[at].interleave_low(rows[at + ROWS / 2]);
        result[2 * at + 1] = rows[at].interleave_high(rows[at + ROWS / 2]);
    }
    result
}
