//! The outer search of hash and displace: a [`HashFunction`] that gives each key a slot of its own.
//!
//! Fewer buckets mean fewer displacements to store, but each is harder to find. So the search
//! starts with the fewest buckets that stand a chance, and takes the first function that works. For
//! each number of buckets it tries the displacement rules, one round of mixing and then two, and a
//! sequence of factors. [`KeyBuckets`] rejects most factors cheaply, and looks for displacements
//! for the others.
//!
//! The factors are a fixed sequence, so the output is the same on every run.

use std::sync::Arc;

use super::buckets::Buckets;
use crate::layout::Values;
use crate::program::Interval;

/// The fewest bits of displacement for each key. A minimal perfect hash needs log₂ e, or about
/// 1.44, and the search is slow unless it has well over that.
const LEAST_CHOICE_A_KEY: f64 = 1.9;
/// The largest mean size of a bucket, in a table with some empty slots.
const MOST_KEYS_A_BUCKET: f64 = 5.0;

/// The same for a table with no empty slots, in which fuller buckets hardly ever fit.
const MOST_KEYS_A_TIGHT_BUCKET: f64 = 4.25;

/// The budget for trying factors, in keys hashed.
const KEYS_MIXED: usize = 1 << 17;
/// At least this many factors are tried, however many keys there are.
const FEWEST_FACTORS: usize = 48;

/// Displacements are sought for at most this many of the factors that [`KeyBuckets::new`] accepts.
const MOST_PLACINGS: usize = 4;

/// Past this many keys, time to place them matters more than the last bytes and steps: some slots are
/// left empty for the last buckets, and no masked sum is tried.
pub(super) const MOST_TIGHTLY_PLACED: usize = 1 << 12;

/// How a displacement moves a home to a slot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Move {
    /// `home ^ displacement`. It needs no mask, but keeps some bucket's keys in both halves of a
    /// power of two. So it suits a table that nearly fills one.
    Xor,
    /// The sum modulo a power of two. No bucket wraps round the end of the table, so its middle
    /// fills first.
    MaskedSum,
    /// The sum modulo the number of slots, which need not be a power of two.
    WrappedSum,
}

/// The constants of a hash function, apart from its displacements.
#[derive(Clone, Copy)]
pub(super) struct Hashing {
    pub movement: Move,
    /// The width of a key, and of the product.
    pub key_bits: u32,
    /// The bits that it takes to number the keys.
    pub slot_bits: u32,
    /// The width of a home. For XOR it is `slot_bits`. For a sum, there are no more homes than
    /// slots.
    home_bits: u32,
    /// There are `2^bucket_bits` buckets.
    pub bucket_bits: u32,
    /// How many slots there are, once that is known.
    pub slots: usize,
    /// The multiplier, which is odd.
    pub factor: u64,
    /// Whether a second product is needed, for keys so regular that one leaves them in a few
    /// buckets.
    pub mixes_twice: bool,
}

/// A perfect hash of some keys.
pub(super) struct Placement {
    pub hashing: Hashing,
    /// The displacement of each bucket, without its fixed bits.
    pub displacements: Values,
    /// For each slot, the place of its key in the list that was given.
    pub keys: Vec<Option<u32>>,
}

impl Hashing {
    pub fn tag_bits(self) -> u32 {
        self.key_bits - self.home_bits
    }

    /// How many low bits of the home help to pick the bucket, where the tag is too short for that.
    /// No displacement changes these *fixed* bits, so the slot still implies them.
    pub fn kept_bits(self) -> u32 {
        self.bucket_bits.saturating_sub(self.tag_bits())
    }

    /// The slot for a home, at a displacement whose fixed bits are 0.
    #[inline(always)]
    pub fn slot(self, home: u32, displacement: u32) -> usize {
        let sum: usize = (home + displacement) as usize;
        match self.movement {
            Move::Xor => (home ^ displacement) as usize,
            Move::MaskedSum => sum & ((1 << self.slot_bits) - 1),
            Move::WrappedSum => sum.min(sum.wrapping_sub(self.slots)),
        }
    }

    pub fn tag(self, key: u64) -> u64 {
        low(self.mixed(key), self.tag_bits())
    }

    /// A bijection of the numbers of `key_bits` bits: a product, or a product, an xorshift and
    /// another product.
    fn mixed(self, mut key: u64) -> u64 {
        if self.mixes_twice {
            key = low(key.wrapping_mul(self.factor), self.key_bits);
            key ^= key >> self.key_bits.div_ceil(2);
        }
        low(key.wrapping_mul(self.factor), self.key_bits)
    }

    pub fn bucket_and_home(self, key: u64) -> (usize, u32) {
        let (mixed, picking_bits) = (self.mixed(key), self.tag_bits() + self.kept_bits());
        let bucket = low(mixed, picking_bits) >> (picking_bits - self.bucket_bits);
        (bucket as usize, (mixed >> self.tag_bits()) as u32)
    }
}

/// The lowest `bits` bits of `value`, for `bits` from 1 to 64.
pub(super) fn low(value: u64, bits: u32) -> u64 {
    value & (u64::MAX >> (u64::BITS - bits))
}

/// Finds a perfect hash of distinct keys, with as few buckets, and then as short a tag, as it can.
pub(super) fn place(keys: &[u64], key_bits: u32) -> Option<Placement> {
    let slot_bits = Interval::below(keys.len()).bits();
    let is_nearly_full = keys.len() * 8 > 7 << slot_bits;
    let xor = is_nearly_full.then_some((Move::Xor, slot_bits));
    let (masked, wrapped) =
        ((Move::MaskedSum, slot_bits - 1), (Move::WrappedSum, keys.len().ilog2()));
    let rounds: Vec<Vec<(Move, u32)>> = match keys.len() {
        ..=MOST_TIGHTLY_PLACED => vec![xor.into_iter().chain([masked]).collect(), vec![wrapped]],
        _ => vec![xor.into_iter().chain([wrapped]).collect()],
    };
    place_by(keys, key_bits, &rounds)
}

/// As [`place`], but even a key that is not listed gets a slot within the table.
pub(super) fn place_wrapping(keys: &[u64], key_bits: u32) -> Option<Placement> {
    place_by(keys, key_bits, &[vec![(Move::WrappedSum, keys.len().ilog2())]])
}

/// Tries the `rounds` in turn. Each is a list of displacement rules, with the width of a home for
/// each, and is tried with every number of buckets before the next.
fn place_by(keys: &[u64], key_bits: u32, rounds: &[Vec<(Move, u32)>]) -> Option<Placement> {
    let slot_bits = Interval::below(keys.len()).bits();
    let mut hashings: Vec<Hashing> = Vec::new();
    for (round, bucket_bits) in
        rounds.iter().flat_map(|round| (1..=slot_bits).map(move |bits| (round, bits)))
    {
        // These three are chosen later.
        let (slots, factor, mixes_twice) = (0, 1, false);
        hashings.extend(round.iter().map(|&(movement, home_bits)| Hashing {
            movement,
            key_bits,
            slot_bits,
            home_bits,
            bucket_bits,
            slots,
            factor,
            mixes_twice,
        }));
    }
    hashings
        .retain(|hashing| hashing.home_bits < key_bits && hashing.kept_bits() <= hashing.home_bits);
    let is_promising = |hashing: &Hashing| {
        let a_bucket = keys.len() as f64 / f64::from(1 << hashing.bucket_bits);
        let choice = f64::from(hashing.home_bits - hashing.kept_bits());
        let most = if keys.len() > MOST_TIGHTLY_PLACED {
            MOST_KEYS_A_BUCKET
        } else {
            MOST_KEYS_A_TIGHT_BUCKET
        };
        a_bucket <= most.min(choice / LEAST_CHOICE_A_KEY)
    };
    let both_ways = |one: Hashing| [false, true].map(|mixes_twice| Hashing { mixes_twice, ..one });
    let mut tried = hashings.into_iter().filter(is_promising).flat_map(both_ways);
    tried.find_map(|hashing| with_any_factor(keys, hashing))
}

/// The `number`th of a sequence of odd multipliers of `bits` bits. They are the top bits of
/// multiples of the golden ratio, which are well spread, as in Fibonacci hashing.
pub(super) fn factor(number: u64, bits: u32) -> u64 {
    (number.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - bits)) | 1
}

/// Completes `hash` with a factor, a number of slots and displacements, if any are found.
fn with_any_factor(keys: &[u64], hashing: Hashing) -> Option<Placement> {
    let factor = |number: u64| factor(number, hashing.key_bits);
    let tries = (KEYS_MIXED / keys.len()).max(FEWEST_FACTORS) as u64;
    let factors = (1..=tries).map(factor).filter(|factor| factor.ilog2() >= hashing.key_bits / 2);
    let hashings = factors.map(|factor| Hashing { factor, ..hashing });
    let separable = hashings.filter_map(|hashing| Some((hashing, Buckets::new(keys, hashing)?)));
    separable.take(MOST_PLACINGS).find_map(|(hashing, buckets)| {
        let hashing = Hashing { slots: slot_count(&buckets.homes, hashing)?, ..hashing };
        let displacements = buckets.displacements(hashing)?;
        let mut placed: Vec<Option<u32>> = vec![None; hashing.slots];
        for (number, &key) in (0..).zip(keys) {
            let (bucket, home) = hashing.bucket_and_home(key);
            placed[hashing.slot(home, displacements[bucket])] = Some(number);
        }
        let stored = displacements.iter().map(|&all| i64::from(all >> hashing.kept_bits()));
        Some(Placement { hashing, displacements: Arc::new(stored.collect()), keys: placed })
    })
}

/// The slots that these homes need. A key can only move among the slots that have its fixed bits,
/// so the most common such bits decide. `None` if that is over one and a half for each key, or more
/// than the rule can reach.
fn slot_count(homes: &[u32], hashing: Hashing) -> Option<usize> {
    let mut counts: Vec<usize> = vec![0; 1 << hashing.kept_bits()];
    let mask = counts.len() - 1;
    homes.iter().for_each(|&home| counts[home as usize & mask] += 1);
    let needed = counts.iter().max()? * counts.len();
    let slack = if homes.len() > MOST_TIGHTLY_PLACED { needed / 48 } else { 0 };
    let most = homes.len() + homes.len() / 2;
    if hashing.movement == Move::WrappedSum {
        // Wrapping round the end must not change the fixed bits.
        return (needed <= most).then_some((needed + slack).next_multiple_of(counts.len()));
    }
    let most = most.min(1 << hashing.slot_bits);
    (needed <= most).then_some((needed + slack).min(most))
}
