//! Reads a text in overlapping words of four bytes, with hardly a branch.
//!
//! A loop over a text's length ends at a different turn each time, which a large core mispredicts.
//! So every text is read in the same number of words. They follow each other from its start, but
//! none starts after the word at its end, so no read leaves the text.
//!
//! ```text
//! with 4 words
//! identifier   iden tifi fier fier     from the bytes 0, 4, 6 and 6
//! while        whil hile hile hile     from the bytes 0, 1, 1 and 1
//! if           i f f NUL, four times
//! ```
//!
//! A text of under four bytes is *spread* over one word, as its first, middle and last byte, and
//! such a key is stored in that form. The few texts that are too long for the words have a
//! *middle*, which a loop takes. The same words are hashed, and then compared with those of the
//! slot's key.

use std::fmt;
use std::sync::Arc;

use super::case::{CaseFolding, LetterTest};
use super::pool::StringPool;
use super::slots::TextSlots;
use super::{LENGTHS, PlacedKeys, Priorities, SLOTS, STARTS, SlotComparison, TextMap, TextReader};
use crate::Target;
use crate::layout::exact::fields;
use crate::layout::keys::hash_function::factor;
use crate::program::{Array, Body, Expr, IntType, Interval, Loop, Role, Text};

/// The bytes of a word.
const WORD: usize = 4;

/// Reading more words than this takes longer than a loop that is sometimes mispredicted.
const MAX_WORDS: usize = 8;

/// The number of words is chosen so that about one key in this many, at most, has a middle.
const LONG_KEY_DIVISOR: usize = 20;

const WORDS: Role = Role::new("words", "stored", "the words of each slot's key");

/// How much of a text is hashed, the quickest first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum HashCoverage {
    /// The first word and the last, side by side.
    OuterWords,
    /// The NH hash of UMAC: the sum of the products of pairs of words, each with a seed added.
    AllWords,
    /// The same, and then each word of the middle is mixed in.
    Whole,
}

/// The constants of the hash, which has 64 bits and includes the text's length.
#[derive(Clone, Copy)]
struct WordHash {
    coverage: HashCoverage,
    folding: CaseFolding,
    seed: u64,
    /// How many words a text has, which is the same for all.
    words: usize,
}

/// The reader.
struct WordReader {
    hash: WordHash,
    letters: LetterTest,
    pool: Arc<StringPool>,
    /// The words of each slot's key, if those are not read from the pool. The pool then serves only
    /// for middles.
    in_slots: Option<Arc<Array>>,
}

/// The ways to find the keys with the quickest hash that tells them apart: with the keys in a pool,
/// or for speed with their words in the slots.
pub(super) fn placements(
    keys: &[Text],
    ignores_case: bool,
    target: Target,
    priorities: Priorities,
) -> Vec<Arc<PlacedKeys>> {
    let words: usize = word_count(keys);
    let with_seed = |seed: u64| {
        let with_folding = move |&folding: &CaseFolding| {
            [HashCoverage::OuterWords, HashCoverage::AllWords, HashCoverage::Whole]
                .map(|coverage| WordHash { coverage, folding, seed, words })
        };
        CaseFolding::choices(ignores_case).iter().flat_map(with_folding)
    };
    let placed = |hash: WordHash| {
        let hashes: Vec<u64> = keys.iter().map(|key| hash.of(key)).collect();
        Some((hash, TextSlots::tight(&hashes, u64::BITS, target)?, hashes))
    };
    let (hash, tight, hashes) =
        (0..).flat_map(with_seed).find_map(placed).expect("some seed tells different keys apart");

    let letters = LetterTest::of(keys, ignores_case);
    let placement = |slots: TextSlots, pool: &Arc<StringPool>, in_slots: Option<Arc<Array>>| {
        let (columns, pool) = (pool.columns(keys, &slots), pool.clone());
        Arc::new(PlacedKeys {
            slots,
            columns,
            reader: Box::new(WordReader { hash, letters, pool, in_slots }),
        })
    };
    let spread: Vec<Text> = keys.iter().map(|key| spread(key)).collect();
    let mut placements: Vec<Arc<PlacedKeys>> = Vec::new();
    // A read from the pool has to wait for the key's start, which the prices of single steps do not
    // show. So the pool is not offered where only speed is wanted.
    if priorities.wants_size || !priorities.wants_speed {
        let pool = Arc::new(StringPool::new(spread.iter().map(Vec::as_slice).collect(), WORD));
        placements.push(placement(tight.clone(), &pool, None));
    }
    if priorities.wants_speed {
        let with_middles =
            keys.iter().map(|key| if key.len() > words * WORD { &key[..] } else { &[] });
        let pool = Arc::new(StringPool::new(with_middles.collect(), WORD));
        for slots in [tight].into_iter().chain(TextSlots::direct(&hashes, u64::BITS)) {
            let stored = slots.keys.iter().flat_map(|&key| words_of(&spread[key], words));
            let array: Array = fields::plain_array(Arc::new(stored.map(i64::from).collect()));
            placements.push(placement(slots, &pool, Some(Arc::new(array))));
        }
    }
    placements
}

/// A key as it is stored: one of under four bytes is spread over a word.
fn spread(key: &[u8]) -> Text {
    match key.len() {
        length @ ..WORD => vec![key[0], key[length / 2], key[length - 1], 0],
        _ => key.to_vec(),
    }
}

fn word_at(bytes: &[u8], start: usize) -> u32 {
    u32::from_le_bytes([bytes[start], bytes[start + 1], bytes[start + 2], bytes[start + 3]])
}

/// How many words every text is read in: enough for most keys. The loop for middles takes about as
/// much code as a word, so it is left out if one more word covers all keys.
fn word_count(keys: &[Text]) -> usize {
    let mut needs: Vec<usize> = keys.iter().map(|key| key.len().div_ceil(WORD)).collect();
    needs.sort_unstable_by(|one, other| other.cmp(one));
    let (for_all, for_most) = (needs[0], needs[keys.len() / LONG_KEY_DIVISOR].clamp(2, MAX_WORDS));
    if for_all <= for_most + 1 { for_all } else { for_most }
}

/// The `count` words of a stored key.
fn words_of(stored: &[u8], count: usize) -> Vec<u32> {
    let last: usize = stored.len() - WORD;
    let starts = (0..count - 1).map(|word| last.min(word * WORD)).chain([last]);
    starts.map(|start| word_at(stored, start)).collect()
}

/// Writes where each of the words of [`words_of`] starts, in a text of this length.
fn word_starts(body: &mut Body<'_>, length: &Expr, count: usize) -> Vec<Expr> {
    let beyond_word: Expr = (length - WORD).within(Interval::new(0, length.interval.most));
    let last: Expr = body.select("last", length.is_below(WORD), 0, beyond_word);
    (0..count - 1).map(|word| body.min("place", &last, word * WORD)).chain([last.clone()]).collect()
}

/// Writes the reads of the text's words at `starts`. Every word of a short text is its spread form.
fn read_words(body: &mut Body<'_>, length: &Expr, starts: &[Expr]) -> Vec<Expr> {
    let places: [Expr; 3] = [0.into(), length >> 1, length - 1];
    let [first, middle, last] = places.map(|place| body.bytes_at(place, 1));
    let spread: Expr = (first | (middle << 8) | (last << 16)).cast(IntType::unsigned(32));
    let mut words: Vec<Expr> = Vec::new();
    for start in starts {
        let if_short: &Expr = words.first().unwrap_or(&spread);
        words.push(body.select("piece", length.is_below(WORD), if_short, body.bytes_at(start, 4)));
    }
    words
}

/// Where the words of the middle start, in a text of `length` bytes that is read in `words` others.
fn middle_starts(length: usize, words: usize) -> impl ExactSizeIterator<Item = usize> {
    ((words - 1) * WORD..length.saturating_sub(WORD)).step_by(WORD)
}

/// Writes a loop over the words of the middle, if any key has one. `write` is given a word's start,
/// and adds the steps for it.
fn each_middle_word(
    body: &mut Body<'_>,
    length: &Expr,
    words: usize,
    write: impl FnOnce(&mut Body<'_>, &Expr),
) {
    let longest = length.interval.most as usize;
    let turns = middle_starts(longest, words).len() as u32;
    if turns > 0 {
        let at: Expr = body.variable("at", Interval::below(longest), ((words - 1) * WORD).into());
        body.repeat_as(Loop::Optional, (&at + WORD).is_below(length), turns, |body| {
            write(body, &at);
            body.assign(&at, &at + WORD);
        });
    }
}

impl WordHash {
    /// What is added to a word before it is multiplied.
    fn addend(self, word: usize) -> u32 {
        factor(self.seed * 16 + word as u64 + 1, u32::BITS) as u32
    }

    /// The multiplier that mixes in each word of the middle.
    fn middle_factor(self) -> u64 {
        factor(self.seed * 16 + 15, u64::BITS)
    }

    /// The hash of a key.
    fn of(self, key: &[u8]) -> u64 {
        let stored: Text =
            spread(key).into_iter().map(|byte| self.folding.of_stored(byte)).collect();
        let (words, length) = (words_of(&stored, self.words), key.len() as u64);
        if self.coverage == HashCoverage::OuterWords {
            let last: u64 = words[1..].last().map_or(0, |&word| word.into());
            return (u64::from(words[0]) | (last << 32)).wrapping_add(length);
        }
        let seeded =
            |at: usize| u64::from(words.get(at).unwrap_or(&0).wrapping_add(self.addend(at)));
        let products = (0..words.len()).step_by(2).map(|at| seeded(at) * seeded(at + 1));
        let mut hash: u64 = products.fold(length, u64::wrapping_add);
        for start in
            middle_starts(key.len(), self.words).filter(|_| self.coverage == HashCoverage::Whole)
        {
            hash = hash
                .wrapping_add(word_at(&stored, start).into())
                .wrapping_mul(self.middle_factor());
            hash ^= hash >> 32;
        }
        hash
    }

    /// Writes the steps of [`Self::of`], for a text that has been read into `words`.
    fn write(self, body: &mut Body<'_>, length: &Expr, words: &[Expr]) -> Expr {
        let words: Vec<Expr> = words.iter().map(|word| self.folding.apply(body, word, 4)).collect();
        if self.coverage == HashCoverage::OuterWords {
            let last: Expr = words[1..].last().map_or(0.into(), |word| word << 32);
            return body.bind("hash", ((&words[0] | last) + length).modulo_bits(u64::BITS));
        }
        let seeded = |at: usize| match words.get(at) {
            Some(word) => (word + self.addend(at)).modulo_bits(u32::BITS),
            None => self.addend(at).into(),
        };
        let mut sum: Expr = length.clone();
        for at in (0..words.len()).step_by(2) {
            sum = sum + body.bind("product", seeded(at) * seeded(at + 1));
        }
        let hash =
            body.variable("hash", IntType::unsigned(64).interval(), sum.modulo_bits(u64::BITS));
        if self.coverage == HashCoverage::Whole {
            each_middle_word(body, length, self.words, |body, start| {
                let word: Expr = body.bind("middle", body.bytes_at(start, 4));
                let sum: Expr = (&hash + self.folding.apply(body, &word, 4)).modulo_bits(u64::BITS);
                body.assign(&hash, (sum * i128::from(self.middle_factor())).modulo_bits(u64::BITS));
                body.assign(&hash, &hash ^ (&hash >> 32));
            });
        }
        hash
    }
}

impl TextReader for WordReader {
    fn has_few_branches(&self) -> bool {
        true
    }

    fn find<'a>(&self, body: &mut Body<'_>, length: &Expr, map: &'a TextMap) -> SlotComparison<'a> {
        body.explain(|| {
            "The given text is read in words of four bytes, which overlap so that none \
                 passes its end."
                .to_owned()
        });
        let starts: Vec<Expr> = word_starts(body, length, self.hash.words);
        let words: Vec<Expr> = read_words(body, length, &starts);
        let slot: Expr =
            map.placement.slots.slot(body, |body| self.hash.write(body, length, &words));
        let mut row = map.columns.row(slot.clone(), SLOTS);
        let (wanted, start) = (row.get(body, 0, LENGTHS), row.get(body, 1, STARTS));

        let first_word: Expr = body.bind("own", &slot * words.len());
        let compare = |at: usize| {
            let stored: Expr = match &self.in_slots {
                Some(array) => body.element(array, WORDS, &(&first_word + at)),
                None => self.pool.read(body, &start + &starts[at]),
            };
            self.letters.differences(body, &words[at], stored, 4)
        };
        let of_words: Vec<Expr> = (0..words.len()).map(compare).collect();
        let of_all: Expr = of_words.into_iter().fold(0.into(), |any, one| any | one);
        let differences = body.variable("differences", IntType::unsigned(32).interval(), of_all);
        each_middle_word(body, length, words.len(), |body, at| {
            let (given, stored) = (body.bytes_at(at, 4), self.pool.read(body, &start + at));
            let of_word: Expr = self.letters.differences(body, &given, stored, 4);
            body.assign(&differences, &differences | of_word);
        });
        SlotComparison { slot, row, differences: differences | (length ^ wanted) }
    }
}

impl fmt::Display for WordReader {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if self.in_slots.is_some() { "words in slots" } else { "words" })
    }
}
