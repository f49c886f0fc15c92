//! The inner search of hash and displace: a displacement for each bucket, so that no two keys share
//! a slot.
//!
//! As in CHD and PTHash, the largest bucket goes first, while most slots are free, and takes the
//! first displacement at which all its keys fit. A bucket that fits nowhere evicts others, as in
//! cuckoo hashing, and those wait for another turn. That lets the table fill completely. After too
//! many evictions the search gives up, and [`placing`](super::placing) tries another function.
//!
//! ```text
//! bucket  homes   displacement   slots
//!      1  0 2     0 fits         0 2
//!      0  0 2     0 collides
//!                 1 fits         1 3
//! ```

use std::collections::BinaryHeap;

use super::hash_function::{DisplacementRule, HashFunction};
use super::placing::MAX_TIGHTLY_PLACED;

/// When every displacement collides, this many are compared by what they would evict.
const MAX_WEIGHED: usize = 512;

/// The last so many buckets to be placed are never evicted, since that would start a cycle.
const PROTECTED_BUCKETS: usize = 4;

/// This many consecutive displacements, whose slots are near each other, are tried before a jump to
/// another part of the table. Free slots end up in patches, so without jumps each search would take
/// time in proportion to the table.
const PROBE_RUN: u32 = 1 << 8;

/// The owner of a slot that no bucket has.
const FREE: u32 = u32::MAX;

/// 2^32 over the golden ratio, which is odd. Its multiples are well spread.
const GOLDEN: u32 = 0x9E37_79B9;

/// The keys' homes, grouped by bucket, and rising within each.
pub(super) struct KeyBuckets {
    /// Where each bucket starts in `homes`, and where the last one ends.
    starts: Vec<u32>,
    pub homes: Vec<u32>,
}

impl KeyBuckets {
    /// Groups the keys by a counting sort. `None` if they are badly spread, or if two keys of a
    /// bucket have one home, since no displacement could part those.
    pub fn new(keys: &[u64], function: HashFunction) -> Option<Self> {
        let mut starts: Vec<u32> = vec![0; (1 << function.bucket_bits) + 1];
        keys.iter().for_each(|&key| starts[function.bucket_and_home(key).0] += 1);
        let is_crowded = starts.iter().any(|&size| size > 2 * function.slot_bits);
        // If all tags were equal, their array would become a constant, and the lookup would lose
        // the slot that the verifier looks for.
        if is_crowded || keys.iter().all(|&key| function.tag(key) == function.tag(keys[0])) {
            return None;
        }
        // The running sums are the buckets' ends. Filling each bucket backwards turns them into its
        // start.
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        let mut homes: Vec<u32> = vec![0; keys.len()];
        for (bucket, home) in keys.iter().map(|&key| function.bucket_and_home(key)) {
            starts[bucket] -= 1;
            homes[starts[bucket] as usize] = home;
        }
        let are_apart = starts.windows(2).all(|ends| {
            let own: &mut [u32] = &mut homes[ends[0] as usize..ends[1] as usize];
            own.sort_unstable();
            own.windows(2).all(|two| two[0] < two[1])
        });
        are_apart.then_some(Self { starts, homes })
    }

    fn homes(&self, bucket: u32) -> &[u32] {
        let (start, end) = (self.starts[bucket as usize], self.starts[bucket as usize + 1]);
        &self.homes[start as usize..end as usize]
    }

    /// Finds a displacement for each bucket. `None` if that takes too many evictions.
    pub fn displacements(&self, function: HashFunction) -> Option<Vec<u32>> {
        let (count, slots) = (self.starts.len() as u32 - 1, function.slots);
        let sized = |bucket: u32| (self.homes(bucket).len(), bucket);
        let mut waiting: BinaryHeap<(usize, u32)> =
            (0..count).map(sized).filter(|&(size, _)| size > 0).collect();
        let mut table = SlotTable {
            function,
            buckets: self,
            owners: vec![FREE; slots],
            is_free: (0..slots.max(1 << function.slot_bits)).map(|slot| slot < slots).collect(),
            displacements: vec![0; count as usize],
        };
        let (mut recent, mut evictions_left) =
            ([FREE; PROTECTED_BUCKETS], max_evictions(self.homes.len()));
        let mut iteration: u32 = 0;
        while let Some((_, bucket)) = waiting.pop() {
            iteration += 1;
            let displacement =
                match table.candidates(bucket, iteration).find(|&one| table.fits(bucket, one)) {
                    Some(free) => free,
                    None => {
                        evictions_left = evictions_left.checked_sub(1)?;
                        let weighed =
                            |one: u32| Some((table.evicted_weight(bucket, one, &recent)?, one));
                        table
                            .candidates(bucket, iteration)
                            .take(MAX_WEIGHED)
                            .filter_map(weighed)
                            .min()?
                            .1
                    }
                };
            table.put(bucket, displacement, |evicted| waiting.push(sized(evicted)));
            recent[iteration as usize % PROTECTED_BUCKETS] = bucket;
        }
        Some(table.displacements)
    }
}

/// How many evictions are allowed before the search gives up. A tight table that needs many mostly
/// fails in the end, and each takes a pass over its slots. A build script would wait seconds for
/// that.
fn max_evictions(keys: usize) -> usize {
    match keys {
        ..=MAX_TIGHTLY_PLACED => ((1 << 16) / keys).clamp(160, 2048),
        _ => 2048 + keys / 256,
    }
}

/// The state of the slots, while buckets are being placed.
struct SlotTable<'a> {
    function: HashFunction,
    buckets: &'a KeyBuckets,
    /// The bucket that has each slot, or `FREE`.
    owners: Vec<u32>,
    /// Whether each slot is free. This is far smaller than `owners`, so it stays in the cache. It
    /// goes on to a power of two, and the slots past the table's end are never free.
    is_free: Vec<bool>,
    displacements: Vec<u32>,
}

impl<'a> SlotTable<'a> {
    /// The displacements to try for a bucket: those that may keep it within the table, from a start
    /// that differs with each iteration. Their fixed bits are 0.
    fn candidates(&self, bucket: u32, iteration: u32) -> impl Iterator<Item = u32> + use<> {
        let (function, homes) = (self.function, self.buckets.homes(bucket));
        let (fixed, all) = (function.fixed_bits(), 1_u32 << function.slot_bits);
        let (first, count, mask) = match function.rule {
            DisplacementRule::MaskedSum => {
                let lowest = homes[0] >> fixed << fixed;
                let room =
                    (self.owners.len() as u32).saturating_sub(homes[homes.len() - 1] - lowest);
                (all - lowest, room.div_ceil(1 << fixed), all - 1)
            }
            DisplacementRule::Xor => (0, all >> fixed, all - 1),
            DisplacementRule::WrappedSum => (0, function.slots as u32 >> fixed, u32::MAX),
        };
        let start = (iteration.wrapping_mul(GOLDEN) >> 7) % count.max(1);
        // The number of runs is a power of two, so an odd stride comes to each of them once.
        let runs: u32 = count.div_ceil(PROBE_RUN).next_power_of_two();
        let run = move |number: u32| {
            let from: u32 = (number.wrapping_mul(GOLDEN) & (runs - 1)) * PROBE_RUN;
            from..count.min(from + PROBE_RUN)
        };
        let steps = (0..runs).flat_map(run).map(move |ahead| start + ahead);
        let steps = steps.map(move |step| step.min(step.wrapping_sub(count)));
        steps.map(move |step| (first + (step << fixed)) & mask)
    }

    /// The slots that a bucket's keys would have at this displacement.
    fn slots(&self, bucket: u32, displacement: u32) -> impl Iterator<Item = usize> + use<'a> {
        let function = self.function;
        self.buckets.homes(bucket).iter().map(move |&home| function.slot(home, displacement))
    }

    fn fits(&self, bucket: u32, displacement: u32) -> bool {
        self.slots(bucket, displacement).all(|slot| self.is_free[slot])
    }

    /// What a displacement would evict: the sum of the squared sizes of the buckets that it hits,
    /// since a large one is hard to place again. `None` if the bucket would leave the table, or hit
    /// one of the `protected`.
    fn evicted_weight(&self, bucket: u32, displacement: u32, protected: &[u32]) -> Option<usize> {
        let weigh = |slot: usize| match *self.owners.get(slot)? {
            FREE => Some(0),
            owner => (!protected.contains(&owner)).then(|| self.buckets.homes(owner).len().pow(2)),
        };
        self.slots(bucket, displacement).map(weigh).sum()
    }

    /// Places a bucket, and evicts any bucket that is in its way.
    fn put(&mut self, bucket: u32, displacement: u32, mut on_evicted: impl FnMut(u32)) {
        for slot in self.slots(bucket, displacement) {
            let evicted = self.owners[slot];
            if evicted != FREE {
                for freed in self.slots(evicted, self.displacements[evicted as usize]) {
                    (self.owners[freed], self.is_free[freed]) = (FREE, true);
                }
                on_evicted(evicted);
            }
            (self.owners[slot], self.is_free[slot]) = (bucket, false);
        }
        self.displacements[bucket as usize] = displacement;
    }
}
