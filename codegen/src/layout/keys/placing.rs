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

use super::buckets::KeyBuckets;
use super::hash_function::{DisplacementRule, HashFunction, factor};
use crate::layout::Values;
use crate::program::Interval;

/// The fewest bits of displacement for each key. A minimal perfect hash needs log₂ e, or about
/// 1.44, and the search is slow unless it has well over that.
const MIN_BITS_PER_KEY: f64 = 1.9;
/// The largest mean size of a bucket, in a table with some empty slots.
const MAX_KEYS_PER_BUCKET: f64 = 5.0;

/// The same for a table with no empty slots, in which fuller buckets hardly ever fit.
const MAX_KEYS_PER_TIGHT_BUCKET: f64 = 4.25;

/// The budget for trying factors, in keys hashed.
const HASHING_BUDGET: usize = 1 << 17;
/// At least this many factors are tried, however many keys there are.
const MIN_FACTORS: usize = 48;

/// Displacements are sought for at most this many of the factors that [`KeyBuckets::new`] accepts.
const MAX_PLACINGS: usize = 4;

/// Past this many keys, the time to place them matters more than the last bytes and steps. Some
/// slots are then left empty for the last buckets, and no masked sum is tried.
pub(super) const MAX_TIGHTLY_PLACED: usize = 1 << 12;

/// A perfect hash of some keys.
pub(super) struct KeyPlacement {
    pub function: HashFunction,
    /// The displacement of each bucket, without its fixed bits.
    pub displacements: Values,
    /// For each slot, the place of its key in the list that was given.
    pub keys: Vec<Option<u32>>,
}

/// Finds a perfect hash of distinct keys, with as few buckets, and then as short a tag, as it can.
pub(super) fn place(keys: &[u64], key_bits: u32) -> Option<KeyPlacement> {
    let slot_bits = Interval::below(keys.len()).bits();
    let is_nearly_full = keys.len() * 8 > 7 << slot_bits;
    let xor = is_nearly_full.then_some((DisplacementRule::Xor, slot_bits));
    let (masked, wrapped) = (
        (DisplacementRule::MaskedSum, slot_bits - 1),
        (DisplacementRule::WrappedSum, keys.len().ilog2()),
    );
    let rounds: Vec<Vec<(DisplacementRule, u32)>> = match keys.len() {
        ..=MAX_TIGHTLY_PLACED => vec![xor.into_iter().chain([masked]).collect(), vec![wrapped]],
        _ => vec![xor.into_iter().chain([wrapped]).collect()],
    };
    place_by(keys, key_bits, &rounds)
}

/// As [`place`], but even a key that is not listed gets a slot within the table.
pub(super) fn place_wrapping(keys: &[u64], key_bits: u32) -> Option<KeyPlacement> {
    place_by(keys, key_bits, &[vec![(DisplacementRule::WrappedSum, keys.len().ilog2())]])
}

/// Tries the `rounds` in turn. Each is a list of displacement rules, with the width of a home for
/// each, and is tried with every number of buckets before the next.
fn place_by(
    keys: &[u64],
    key_bits: u32,
    rounds: &[Vec<(DisplacementRule, u32)>],
) -> Option<KeyPlacement> {
    let slot_bits = Interval::below(keys.len()).bits();
    let mut functions: Vec<HashFunction> = Vec::new();
    for (round, bucket_bits) in
        rounds.iter().flat_map(|round| (1..=slot_bits).map(move |bits| (round, bits)))
    {
        // These three are chosen later.
        let (slots, factor, mixes_twice) = (0, 1, false);
        functions.extend(round.iter().map(|&(rule, home_bits)| HashFunction {
            rule,
            key_bits,
            slot_bits,
            home_bits,
            bucket_bits,
            slots,
            factor,
            mixes_twice,
        }));
    }
    functions.retain(|function| {
        function.home_bits < key_bits && function.fixed_bits() <= function.home_bits
    });
    let is_promising = |function: &HashFunction| {
        let keys_per_bucket = keys.len() as f64 / f64::from(1 << function.bucket_bits);
        let displacement_bits = f64::from(function.home_bits - function.fixed_bits());
        let most = if keys.len() > MAX_TIGHTLY_PLACED {
            MAX_KEYS_PER_BUCKET
        } else {
            MAX_KEYS_PER_TIGHT_BUCKET
        };
        keys_per_bucket <= most.min(displacement_bits / MIN_BITS_PER_KEY)
    };
    let both_ways =
        |one: HashFunction| [false, true].map(|mixes_twice| HashFunction { mixes_twice, ..one });
    let mut tried = functions.into_iter().filter(is_promising).flat_map(both_ways);
    tried.find_map(|function| with_any_factor(keys, function))
}

/// Completes `function` with a factor, a number of slots and displacements, if any are found.
fn with_any_factor(keys: &[u64], function: HashFunction) -> Option<KeyPlacement> {
    let factor = |number: u64| factor(number, function.key_bits);
    let tries = (HASHING_BUDGET / keys.len()).max(MIN_FACTORS) as u64;
    let factors = (1..=tries).map(factor).filter(|factor| factor.ilog2() >= function.key_bits / 2);
    let functions = factors.map(|factor| HashFunction { factor, ..function });
    let separable =
        functions.filter_map(|function| Some((function, KeyBuckets::new(keys, function)?)));
    separable.take(MAX_PLACINGS).find_map(|(function, buckets)| {
        let function = HashFunction { slots: slot_count(&buckets.homes, function)?, ..function };
        let displacements = buckets.displacements(function)?;
        let mut placed: Vec<Option<u32>> = vec![None; function.slots];
        for (number, &key) in (0..).zip(keys) {
            let (bucket, home) = function.bucket_and_home(key);
            placed[function.slot(home, displacements[bucket])] = Some(number);
        }
        let stored = displacements.iter().map(|&all| i64::from(all >> function.fixed_bits()));
        Some(KeyPlacement { function, displacements: Arc::new(stored.collect()), keys: placed })
    })
}

/// The slots that these homes need. A key can only move among the slots that have its fixed bits,
/// so the most common such bits decide. `None` if that is over one and a half for each key, or more
/// than the rule can reach.
fn slot_count(homes: &[u32], function: HashFunction) -> Option<usize> {
    let mut counts: Vec<usize> = vec![0; 1 << function.fixed_bits()];
    let mask = counts.len() - 1;
    homes.iter().for_each(|&home| counts[home as usize & mask] += 1);
    let needed = counts.iter().max()? * counts.len();
    let slack = if homes.len() > MAX_TIGHTLY_PLACED { needed / 48 } else { 0 };
    let most = homes.len() + homes.len() / 2;
    if function.rule == DisplacementRule::WrappedSum {
        // Wrapping round the end must not change the fixed bits.
        return (needed <= most).then_some((needed + slack).next_multiple_of(counts.len()));
    }
    let most = most.min(1 << function.slot_bits);
    (needed <= most).then_some((needed + slack).min(most))
}
