//! Parses 32 queries at once, each in its own lane, backwards from their line ends.
//!
//! The queries are transposed, so that one vector holds the last byte of each, the next the byte
//! before, and so on. The parser then reads like a scalar one. Where lanes differ, as when a number
//! has a second digit, only those lanes move on.

use super::lanes::{Avx2, LANES, Lanes};
use super::line_ends::{BATCH, LineEnds};
use crate::batch::kernel::Progress;
use crate::text::Cursor;

pub(super) const SEPARATORS: [u8; 4] = *b" ,;\t";

const HALF: usize = LANES / 2;

/// Up to `DEPTH` bytes of each query. The compiler drops the work on those that are never reached.
pub(super) struct Columns<const DEPTH: usize> {
    avx2: Avx2,
    /// Nearest first.
    unread: [Lanes; DEPTH],
    valid: Lanes,
}

/// Calls `answer` on each group of queries that take `LINES` lines each, until one falls short.
/// It is told how many lanes hold a query, and returns how many it has answered.
#[inline(always)]
pub(super) fn each_group<const DEPTH: usize, const LINES: usize>(
    avx2: Avx2,
    text: Cursor<'_>,
    mut answer: impl FnMut(Columns<DEPTH>, usize) -> usize,
) -> Progress {
    let (mut ends, mut progress) = (LineEnds::new(avx2, text), Progress::default());
    loop {
        let queries = ends.next_batch() / LINES;
        let mut answered: usize = 0;
        while answered < queries {
            // The remainder changes nothing, but shows the compiler that no index needs a check.
            let columns = Columns::gather::<LINES>(avx2, &ends, (answered * LINES) % BATCH);
            let count = answer(columns, (queries - answered).min(LANES));
            answered += count;
            if count < LANES {
                break;
            }
        }
        if answered > 0 {
            progress.bytes = ends.end(answered * LINES - 1) - text.in_block().1;
            progress.lines += (answered * LINES) as u64;
            progress.queries += answered as u64;
        }
        if answered < queries || queries == 0 {
            return progress;
        }
    }
}

impl<const DEPTH: usize> Columns<DEPTH> {
    #[inline(always)]
    fn gather<const LINES: usize>(avx2: Avx2, ends: &LineEnds<'_>, first_line: usize) -> Self {
        let mut unread = [avx2.splat(0); DEPTH];
        let near = transposed::<LINES, 0>(avx2, ends, first_line);
        let far =
            if DEPTH > HALF { transposed::<LINES, HALF>(avx2, ends, first_line) } else { near };
        for (back, column) in unread.iter_mut().enumerate() {
            *column = if back < HALF { near[HALF - 1 - back] } else { far[LANES - 1 - back] };
        }
        Self { avx2, unread, valid: avx2.splat(u8::MAX) }
    }

    /// Takes the carriage return before a line feed, if there is one.
    #[inline(always)]
    pub fn carriage_return(&mut self) {
        self.advance_where(self.unread[0].equals(self.avx2.splat(b'\r')));
    }

    /// Takes the end of the line before.
    #[inline(always)]
    pub fn line_feed(&mut self) {
        self.expect(self.avx2.splat(b'\n'));
    }

    /// Takes any one separator, and returns it: the line's others have to be the same.
    #[inline(always)]
    pub fn separator(&mut self) -> Lanes {
        let (byte, mut is_separator) = (self.take(), self.avx2.splat(0));
        for separator in SEPARATORS {
            is_separator = is_separator | byte.equals(self.avx2.splat(separator));
        }
        self.require(is_separator);
        byte
    }

    #[inline(always)]
    pub fn expect(&mut self, expected: Lanes) {
        let byte = self.take();
        self.require(byte.equals(expected));
    }

    /// Takes from one to `MOST` digits, at most four. Returns the number modulo 100, and its
    /// hundreds.
    #[inline(always)]
    pub fn number<const MOST: usize>(&mut self) -> [Lanes; 2] {
        let (zero, nine) = (self.avx2.splat(b'0'), self.avx2.splat(9));
        let mut digits = [self.avx2.splat(0); 4];
        digits[0] = self.take() - zero;
        self.require(digits[0].at_most(nine));
        // A lane that has stopped sees the same byte again, so it stays stopped.
        for digit in &mut digits[1..MOST] {
            let next = self.unread[0] - zero;
            let is_digit = next.at_most(nine);
            *digit = next & is_digit;
            self.advance_where(is_digit);
        }
        let tens = [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 0, 0, 0, 0, 0, 0];
        let tens = self.avx2.load_halves(&tens, &tens);
        [digits[0] + tens.shuffle(digits[1]), digits[2] + tens.shuffle(digits[3])]
    }

    #[inline(always)]
    pub fn require(&mut self, condition: Lanes) {
        self.valid = self.valid & condition;
    }

    /// How many lanes are valid before the first that is not.
    #[inline(always)]
    pub fn leading_valid(&self) -> usize {
        self.valid.bits().trailing_ones() as usize
    }

    #[inline(always)]
    fn take(&mut self) -> Lanes {
        let next = self.unread[0];
        self.advance_where(self.avx2.splat(u8::MAX));
        next
    }

    /// Past `DEPTH` come zeros, which nothing accepts.
    #[inline(always)]
    fn advance_where(&mut self, condition: Lanes) {
        for at in 0..DEPTH {
            let behind = if at + 1 < DEPTH { self.unread[at + 1] } else { self.avx2.splat(0) };
            self.unread[at] = condition.select(behind, self.unread[at]);
        }
    }
}

/// The 16 bytes that end `BACK` before each query's last line feed, one vector for each position.
#[inline(always)]
fn transposed<const LINES: usize, const BACK: usize>(
    avx2: Avx2,
    ends: &LineEnds<'_>,
    first_line: usize,
) -> [Lanes; HALF] {
    let tail = |query: usize| ends.before::<HALF, BACK>(first_line + query * LINES + LINES - 1);
    let mut rows = [avx2.splat(0); HALF];
    for (query, row) in rows.iter_mut().enumerate() {
        *row = avx2.load_halves(tail(query), tail(HALF + query));
    }
    // Each riffle rotates the bits of (row, position) by one, so four exchange the two.
    riffled(riffled(riffled(riffled(rows))))
}

#[inline(always)]
fn riffled(rows: [Lanes; HALF]) -> [Lanes; HALF] {
    let mut result = rows;
    for at in 0..HALF / 2 {
        result[2 * at] = rows[at].interleave_low(rows[at + HALF / 2]);
        result[2 * at + 1] = rows[at].interleave_high(rows[at + HALF / 2]);
    }
    result
}
