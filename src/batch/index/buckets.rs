//! The hash table for many keys: open addressing with buckets of one cache line each, and linear
//! probing from bucket to bucket.
//!
//! The high half of a 64-bit hash names a bucket, and the low half is the key's *tag*. A bucket has
//! eight *ways*, each a tag and an entry:
//!
//! ```text
//! │ tag 0 … tag 7 │ entry 0 + 1 … entry 7 + 1 │     16 words of 32 bits
//! ```
//!
//! The eight tags are compared at once with vectors, as in SwissTable and F14. A bucket holds four
//! on average, so a search is nearly always one read, with no branch on what it finds. A full
//! bucket overflows into the next.
//!
//! The table stores no keys, and a search gives the first entry that has its tag. So an entry whose
//! search would meet its own tag is not inserted, but reported as a [`RepeatedEntry`]. The caller
//! sees whether that is the same key again, or a collision that needs another seed.
//!
//! Threads fill the table without locks. Each has a shard of the buckets to itself, looks at every
//! hash, and inserts those that belong there.

use std::ops::Range;

use super::prefetch_each;
use crate::batch::parallel::for_each_parallel;
use crate::vector::{InstructionSet, Native, with_vectors};

/// The entries that a bucket has room for.
const WAYS: usize = 8;

/// The mean load. More would save memory, but make a search go on to a second bucket more than once
/// in twenty times.
const ENTRIES_A_BUCKET: usize = 4;

/// The fewest entries that are worth a thread.
const MIN_SHARE: usize = 1 << 16;
/// Each thread hashes all the entries, so more would gain nothing.
const MAX_THREADS: usize = 8;

/// How many entries are hashed, and have their buckets prefetched, before any is inserted.
const PREFETCH_GROUP: usize = 256;

/// The tags, and then each one's entry plus 1. So a free way is all zeros.
type Bucket = [u32; 2 * WAYS];

/// The words in a bucket.
const WORDS: usize = 2 * WAYS;

/// A table from hashes to the numbers of entries.
pub(crate) struct BucketTable {
    /// The buckets, with one more bucket's worth of room so that they can be aligned.
    words: Vec<u32>,
    /// The part of `words` that the buckets take. It starts on a cache line.
    used: Range<usize>,
}

/// An entry that was left out of an index, since a search for its key finds an earlier one.
#[derive(Clone, Copy)]
pub(crate) struct RepeatedEntry {
    pub earlier: usize,
    pub later: usize,
}

/// The buckets that one thread fills.
struct Shard<'a> {
    words: &'a mut [u32],
    /// Where `words` starts among the words of all the buckets.
    first: usize,
    repeats: Vec<RepeatedEntry>,
    /// The entries that found every bucket full, from their own to the shard's last. They are
    /// inserted when all threads are done.
    overflow: Vec<usize>,
}

impl BucketTable {
    /// Builds the table of the entries from 0 up to `entries`, and lists those that it has left
    /// out. The repeats of any one entry come in order.
    pub fn of(
        entries: usize,
        hash_of: impl Fn(usize) -> u64 + Sync,
        threads: usize,
    ) -> (Self, Vec<RepeatedEntry>) {
        let count: usize = entries.div_ceil(ENTRIES_A_BUCKET);
        // These pages are first touched by the thread that fills them.
        let words: Vec<u32> = vec![0; (count + 1) * WORDS];
        let first: usize = words.as_ptr().align_offset(size_of::<Bucket>()).min(WORDS);
        let mut buckets = Self { words, used: first..first + count * WORDS };

        let share: usize =
            WORDS * count.div_ceil(threads.min(entries / MIN_SHARE).clamp(1, MAX_THREADS));
        let shares = buckets.words[buckets.used.clone()].chunks_mut(share);
        let mut shards: Vec<Shard<'_>> = shares.zip((0..).step_by(share)).map(Shard::new).collect();
        for_each_parallel(shards.len(), shards.iter_mut(), |shard| {
            with_vectors(
                Native::detect(),
                #[inline(always)]
                || shard.fill(entries, count * WORDS, &hash_of),
            );
        });
        let (repeats, overflows): (Vec<Vec<RepeatedEntry>>, Vec<Vec<usize>>) =
            shards.into_iter().map(|shard| (shard.repeats, shard.overflow)).unzip();

        let mut repeats: Vec<RepeatedEntry> = repeats.concat();
        for later in overflows.concat() {
            let hash: u64 = hash_of(later);
            let (bucket, way) = buckets.way_mut(hash);
            repeats.extend(put(bucket, way, hash as u32, later));
        }
        (buckets, repeats)
    }

    /// The entries that are in the table, in no order.
    pub fn entries(&self) -> impl Iterator<Item = u32> {
        let buckets = self.words[self.used.clone()].chunks(WORDS);
        buckets.flat_map(|bucket| &bucket[WAYS..]).filter_map(|way| way.checked_sub(1))
    }

    /// Gives a hash that is in the table another entry.
    pub fn replace(&mut self, hash: u64, entry: usize) {
        let (bucket, way) = self.way_mut(hash);
        bucket[WAYS + way] = entry as u32 + 1;
    }

    /// Gives each hash the entry that has its tag, or all ones.
    #[inline(always)]
    pub fn find(&self, hashes: &[u64], entries: &mut [u32]) {
        let words: &[u32] = &self.words[self.used.clone()];
        prefetch_each(words, hashes.iter().map(|&hash| home(hash, words.len())));
        for (entry, &hash) in entries.iter_mut().zip(hashes) {
            let (start, way) = search(words, hash);
            *entry = words[start + WAYS + way].wrapping_sub(1);
        }
    }

    /// The bucket and the way at which a search for this hash ends.
    fn way_mut(&mut self, hash: u64) -> (&mut Bucket, usize) {
        let words: &mut [u32] = &mut self.words[self.used.clone()];
        let (start, way) = search(words, hash);
        (words[start..].first_chunk_mut().expect("a search ends in a bucket"), way)
    }
}

impl<'a> Shard<'a> {
    fn new((words, first): (&'a mut [u32], usize)) -> Self {
        Self { words, first, repeats: Vec::new(), overflow: Vec::new() }
    }

    /// Looks at every entry, and inserts those whose home bucket is in this shard. The whole table
    /// has `all_words`.
    #[inline(always)]
    fn fill(&mut self, entries: usize, all_words: usize, hash_of: impl Fn(usize) -> u64) {
        let mut staged: [[u32; 3]; PREFETCH_GROUP] = [[0; 3]; PREFETCH_GROUP];
        let (first_word, own_words): (usize, usize) = (self.first, self.words.len());
        for first in (0..entries).step_by(PREFETCH_GROUP) {
            let mut taken: usize = 0;
            for entry in first..entries.min(first + PREFETCH_GROUP) {
                let hash: u64 = hash_of(entry);
                let start: usize = home(hash, all_words).wrapping_sub(first_word);
                // Every entry is stored, and only one that belongs here moves the count on, so
                // there is no branch.
                staged[taken % PREFETCH_GROUP] = [start as u32, hash as u32, entry as u32];
                taken += usize::from(start < own_words);
                Native::prefetch(&self.words[start.min(own_words - 1)]);
            }
            for &[start, tag, entry] in &staged[..taken] {
                self.insert(start as usize, tag, entry as usize);
            }
        }
    }

    #[inline(always)]
    fn insert(&mut self, mut start: usize, tag: u32, entry: usize) {
        while let Some(bucket) = self.words[start..].first_chunk_mut() {
            if let Some(way) = way_in(bucket, tag) {
                if let Some(repeat) = put(bucket, way, tag, entry) {
                    self.repeats.push(repeat);
                }
                return;
            }
            start += WORDS;
        }
        self.overflow.push(entry);
    }
}

/// The first word of a hash's home bucket, in a table of `words` words. A multiplication and a
/// shift take the place of a remainder (Lemire's fast range reduction).
#[inline(always)]
fn home(hash: u64, words: usize) -> usize {
    (((hash >> 32) * words as u64) >> 32) as usize / WORDS * WORDS
}

/// Probes from a hash's home, wrapping at the end, to the first bucket that has its tag or a free
/// way. Returns that bucket's first word, and the way.
#[inline(always)]
fn search(words: &[u32], hash: u64) -> (usize, usize) {
    let mut start: usize = home(hash, words.len());
    loop {
        match words.get(start..start + WORDS).and_then(|all| all.first_chunk()) {
            Some(bucket) => match way_in(bucket, hash as u32) {
                Some(way) => return (start, way),
                None => start += WORDS,
            },
            None => start = 0,
        }
    }
}

/// The first way that has this tag or is free. Ways are filled in order, so none with the tag comes
/// later.
#[inline(always)]
fn way_in(bucket: &Bucket, tag: u32) -> Option<usize> {
    let (tags, entries) = (bucket.first_chunk()?, bucket.last_chunk()?);
    let ways: u32 = Native::word_mask(tags, tag) | Native::word_mask(entries, 0);
    (ways != 0).then_some(ways.trailing_zeros() as usize % WAYS)
}

/// Fills a way. If it is taken, which means that it has this tag, returns the repeat instead.
#[inline(always)]
fn put(bucket: &mut Bucket, way: usize, tag: u32, entry: usize) -> Option<RepeatedEntry> {
    if let Some(earlier) = bucket[WAYS + way].checked_sub(1) {
        return Some(RepeatedEntry { earlier: earlier as usize, later: entry });
    }
    (bucket[way], bucket[WAYS + way]) = (tag, entry as u32 + 1);
    None
}

#[test]
fn each_hash_finds_the_first_entry_that_has_it() {
    let mut random = fastrand::Rng::with_seed(1);
    // Crowded hashes overflow each thread's part, and the end of the table.
    for (entries, threads, crowded) in [(1, 1, 0), (9, 1, 9), (700, 1, 90), (200_000, 3, 900)] {
        let homes = [u32::MAX / 3 - 9999, u32::MAX];
        let mut hash = |entry: usize| {
            let home = if entry < crowded { homes[entry % 2] } else { random.u32(..) };
            u64::from(home) << 32 | entry as u64
        };
        let mut hashes: Vec<u64> = (0..entries).map(&mut hash).collect();
        hashes.extend_from_within(..entries.div_ceil(9));
        let (buckets, repeats) = BucketTable::of(hashes.len(), |entry| hashes[entry], threads);
        assert_eq!(repeats.len(), entries.div_ceil(9));
        assert!(repeats.iter().all(|repeat| repeat.earlier + entries == repeat.later));

        let mut found = vec![0; entries];
        buckets.find(&hashes[..entries], &mut found);
        assert!(found.iter().copied().eq(0..entries as u32));
        buckets.find(&Vec::from_iter(hashes.iter().map(|hash| hash | 1 << 31)), &mut found);
        assert!(found.iter().all(|&entry| entry == u32::MAX));
    }
}
