//! Cuts ranges that overlap into ranges that do not, and settles which entry each key gets.
//!
//! The method is a sweep line. It goes up the keys with a heap of the ranges that it is within, and
//! the one on top wins. Where blocks of addresses nest, the smaller ranks higher, which is the
//! longest prefix match:
//!
//! ```text
//! entry 0, 10.0.0.0/24     │ .0                             .255 │
//! entry 1, 10.0.0.16/29               │ .16    .23 │
//! the result               │ entry 0  │ entry 1    │ entry 0     │
//! ```
//!
//! So a lookup needs no trie: it is one search among sorted ranges.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Which of two entries for one key counts.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) enum Duplicates {
    First,
    Last,
}

/// The rules for a key that several entries have. With neither rule, those entries must agree.
#[derive(Clone, Copy, Default)]
pub(crate) struct Overlaps {
    /// Whether a block of addresses gives way to a smaller one within it.
    pub nests: bool,
    /// Which entry counts where nesting does not decide.
    pub duplicates: Option<Duplicates>,
}

/// An entry's range of keys, with both ends included.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) struct Span {
    pub first: u128,
    pub last: u128,
    pub entry: u32,
}

/// A key that two entries give different values. The earlier entry comes first.
#[derive(Debug)]
pub(crate) struct Conflict {
    pub key: u128,
    pub entries: [usize; 2],
}

/// Adding this to an `i128` makes it a `u128` in the same order (offset binary), and keeps its low
/// bits.
pub(crate) const SIGN_BIAS: u128 = 1 << 127;

impl Span {
    /// Whether the range is a CIDR block: a power of two in size, and aligned to that.
    fn is_block(self) -> bool {
        let host_bits: u128 = self.last - self.first;
        host_bits & host_bits.wrapping_add(1) == 0 && self.first & host_bits == 0
    }

    /// Whether both are blocks and `inner` is the smaller. Of two blocks that overlap, the smaller
    /// lies within the other.
    fn has_nested(self, inner: Self) -> bool {
        self.is_block() && inner.is_block() && inner.last - inner.first < self.last - self.first
    }
}

impl Overlaps {
    /// Calls `keep` with ranges that do not overlap, in order. The spans must come by rising first
    /// key. `agree` says whether two entries have the same value.
    pub fn resolve(
        self,
        spans: impl Iterator<Item = Span>,
        agree: impl Fn(usize, usize) -> bool,
        mut keep: impl FnMut(Span),
    ) -> Result<(), Conflict> {
        let (mut spans, mut starting) = (spans.peekable(), Vec::<Span>::new());
        let mut open: BinaryHeap<((Reverse<u128>, u32), Span)> = BinaryHeap::new();
        while let Some(Span { first: start, .. }) = spans.peek().copied() {
            // Open all the spans that start here, the widest first, so that each is checked against
            // the one around it.
            starting.extend(std::iter::from_fn(|| spans.next_if(|span| span.first == start)));
            starting.sort_unstable_by_key(|span| (Reverse(span.last), span.entry));
            for span in starting.drain(..) {
                if let Some(&(_, winner)) = open.peek() {
                    let [one, other] = [winner.entry as usize, span.entry as usize];
                    let is_settled: bool =
                        self.duplicates.is_some() || (self.nests && winner.has_nested(span));
                    if !is_settled && !agree(one, other) {
                        return Err(Conflict {
                            key: start,
                            entries: [one.min(other), one.max(other)],
                        });
                    }
                }
                open.push((self.rank(span), span));
            }
            // Hand out the keys up to the next start, each to the open span that ranks highest.
            let (mut first, end) = (start, spans.peek().map_or(u128::MAX, |next| next.first - 1));
            while let Some(&(_, winner)) = open.peek() {
                let last: u128 = winner.last.min(end);
                keep(Span { first, last, ..winner });
                while open.peek().is_some_and(|(_, span)| span.last <= last) {
                    open.pop();
                }
                if last == end {
                    break;
                }
                first = last + 1;
            }
        }
        Ok(())
    }

    /// A span's rank in the heap, where the highest wins: by size if blocks nest, and then by the
    /// order of the entries.
    fn rank(self, span: Span) -> (Reverse<u128>, u32) {
        let size: u128 = if self.nests { span.last - span.first } else { 0 };
        (
            Reverse(size),
            if self.duplicates == Some(Duplicates::Last) { span.entry } else { !span.entry },
        )
    }
}

#[test]
fn each_key_gets_the_entry_that_a_scan_would_give_it() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..600 {
        let duplicates = [None, Some(Duplicates::First), Some(Duplicates::Last)][round % 3];
        let rule = Overlaps { nests: round % 2 == 0, duplicates };
        let block = |entry| {
            let (bits, key) = (random.u32(..6), random.u128(u128::MAX - 63..));
            Span { first: key >> bits << bits, last: key | ((1 << bits) - 1), entry }
        };
        let mut spans: Vec<Span> = (0..1 + round as u32 % 7).map(block).collect();
        spans.sort_by_key(|span| span.first);
        let mut kept = Vec::new();
        let outcome = rule.resolve(spans.iter().copied(), |_, _| false, |span| kept.push(span));
        let clash = |one: &Span, other: &Span| match rule.nests {
            true => (one.first, one.last) == (other.first, other.last),
            false => one.first <= other.last && other.first <= one.last,
        };
        let has_clash =
            spans.iter().any(|one| spans.iter().any(|other| one != other && clash(one, other)));
        assert_eq!(outcome.is_err(), has_clash && duplicates.is_none(), "{spans:?}");
        for key in (u128::MAX - 63..=u128::MAX).filter(|_| outcome.is_ok()) {
            let has_it = |span: &&Span| (span.first..=span.last).contains(&key);
            let size = |span: &Span| if rule.nests { span.last - span.first } else { 0 };
            let turn = |span: &Span| {
                if duplicates == Some(Duplicates::Last) { 99 - span.entry } else { span.entry }
            };
            let expected = spans.iter().filter(has_it).min_by_key(|span| (size(span), turn(span)));
            let found: Vec<u32> = kept.iter().filter(has_it).map(|span| span.entry).collect();
            assert_eq!(found, Vec::from_iter(expected.map(|span| span.entry)), "{spans:?}");
        }
    }
}
