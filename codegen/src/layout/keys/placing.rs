//! Finds a factor and displacements that give each key a slot of its own.

use std::collections::BinaryHeap;
use std::rc::Rc;

use crate::layout::Values;

/// Placing needs about 1.44 bits of choice for each key, and is slow unless it has well over that.
const LEAST_CHOICE_A_KEY: f64 = 1.9;
const MOST_KEYS_A_BUCKET: f64 = 5.0;

/// Factors are tried until so many keys have been mixed, and at least so many factors.
const KEYS_MIXED: usize = 1 << 17;
const FEWEST_FACTORS: usize = 12;

/// Of those that put no two keys of a bucket in one home, so many are tried in full.
const MOST_PLACINGS: usize = 4;

/// When every displacement collides, so many are weighed for what they would evict.
const MOST_WEIGHED: u32 = 512;

/// A bucket that was placed this recently is not evicted, which would start a cycle.
const RECENT: usize = 4;

/// Past this many keys, some slots are left empty to make the last buckets quick to place.
const MOST_WITHOUT_SLACK: usize = 1 << 14;

const FREE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Scheme {
    pub key_bits: u32,
    slot_bits: u32,
    pub bucket_bits: u32,
    pub factor: u64,
    /// For keys so regular that one product leaves them in a few buckets.
    pub mixes_twice: bool,
}

pub(super) struct Placement {
    pub scheme: Scheme,
    pub displacements: Values,
    /// The number of the key in each slot.
    pub keys: Vec<Option<usize>>,
}

/// The keys' homes, bucket by bucket.
struct Buckets {
    starts: Vec<u32>,
    homes: Vec<u32>,
}

impl Scheme {
    pub fn tag_bits(self) -> u32 {
        self.key_bits - self.slot_bits
    }

    /// Where a tag is too short to pick a bucket, the lowest bits of the home help. No displacement
    /// changes those, so the slot still implies them.
    pub fn kept_bits(self) -> u32 {
        self.bucket_bits.saturating_sub(self.tag_bits())
    }

    pub fn tag(self, key: u64) -> u64 {
        low(self.mixed(key), self.tag_bits())
    }

    fn mixed(self, mut key: u64) -> u64 {
        if self.mixes_twice {
            key = low(key.wrapping_mul(self.factor), self.key_bits);
            key ^= key >> self.key_bits.div_ceil(2);
        }
        low(key.wrapping_mul(self.factor), self.key_bits)
    }

    fn bucket_and_home(self, key: u64) -> (usize, u32) {
        let (mixed, picking_bits) = (self.mixed(key), self.tag_bits() + self.kept_bits());
        let bucket = low(mixed, picking_bits) >> (picking_bits - self.bucket_bits);
        (bucket as usize, (mixed >> self.tag_bits()) as u32)
    }
}

fn low(value: u64, bits: u32) -> u64 {
    value & (u64::MAX >> (u64::BITS - bits))
}

/// With as few buckets as it can. The keys are distinct, and no more than the slot's bits can count.
pub(super) fn place(keys: &[u64], key_bits: u32, slot_bits: u32) -> Option<Placement> {
    let scheme = |bucket_bits: u32| Scheme {
        key_bits,
        slot_bits,
        bucket_bits,
        factor: 1,
        mixes_twice: false,
    };
    let is_promising = |scheme: &Scheme| {
        let a_bucket = keys.len() as f64 / f64::from(1 << scheme.bucket_bits);
        let choice = f64::from(slot_bits - scheme.kept_bits());
        a_bucket <= MOST_KEYS_A_BUCKET.min(choice / LEAST_CHOICE_A_KEY)
    };
    let schemes = (1..=slot_bits).map(scheme).filter(is_promising).take(2);
    let mut both_ways =
        schemes.flat_map(|one| [false, true].map(|mixes_twice| Scheme { mixes_twice, ..one }));
    both_ways.find_map(|scheme| with_any_factor(keys, scheme))
}

fn with_any_factor(keys: &[u64], scheme: Scheme) -> Option<Placement> {
    // The top bits of multiples of the golden ratio are well spread.
    let factor = |number: u64| {
        (number.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - scheme.key_bits)) | 1
    };
    let tries = (KEYS_MIXED / keys.len()).max(FEWEST_FACTORS) as u64;
    let factors = (1..=tries).map(factor).filter(|factor| factor.ilog2() >= scheme.key_bits / 2);
    let schemes = factors.map(|factor| Scheme { factor, ..scheme });
    let separable = schemes.filter_map(|scheme| Some((scheme, Buckets::new(keys, scheme)?)));
    separable.take(MOST_PLACINGS).find_map(|(scheme, buckets)| {
        let slots = slot_count(&buckets.homes, scheme)?;
        let displacements = buckets.displacements(scheme, slots)?;
        let mut placed: Vec<Option<usize>> = vec![None; slots];
        for (number, &key) in keys.iter().enumerate() {
            let (bucket, home) = scheme.bucket_and_home(key);
            placed[(home ^ displacements[bucket]) as usize] = Some(number);
        }
        let stored = displacements.iter().map(|&all| i64::from(all >> scheme.kept_bits()));
        Some(Placement { scheme, displacements: Rc::new(stored.collect()), keys: placed })
    })
}

/// A key can only move among the slots that have its kept bits, so the most common such bits decide.
fn slot_count(homes: &[u32], scheme: Scheme) -> Option<usize> {
    let mut counts: Vec<usize> = vec![0; 1 << scheme.kept_bits()];
    let mask = counts.len() - 1;
    homes.iter().for_each(|&home| counts[home as usize & mask] += 1);
    let needed = counts.iter().max()? * counts.len();
    let slack = if homes.len() > MOST_WITHOUT_SLACK { needed / 128 } else { 0 };
    let most = (1 << scheme.slot_bits).min(homes.len() + homes.len() / 2);
    (needed <= most).then_some((needed + slack).min(most))
}

impl Buckets {
    /// `None` if two keys of a bucket have one home, or if the keys are badly spread.
    fn new(keys: &[u64], scheme: Scheme) -> Option<Self> {
        let mut pairs: Vec<(u32, u32)> = keys
            .iter()
            .map(|&key| scheme.bucket_and_home(key))
            .map(|(bucket, home)| (bucket as u32, home))
            .collect();
        pairs.sort_unstable();
        // A table of one tag would not need its slots, which the verifier looks for.
        let has_one_tag = keys.iter().all(|&key| scheme.tag(key) == scheme.tag(keys[0]));
        let is_crowded = |bucket: &[(u32, u32)]| bucket.len() > 2 * scheme.slot_bits as usize;
        if has_one_tag
            || pairs.windows(2).any(|two| two[0] == two[1])
            || pairs.chunk_by(|one, next| one.0 == next.0).any(is_crowded)
        {
            return None;
        }
        let mut starts: Vec<u32> = vec![0; (1 << scheme.bucket_bits) + 1];
        pairs.iter().for_each(|&(bucket, _)| starts[bucket as usize + 1] += 1);
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        Some(Self { starts, homes: pairs.into_iter().map(|(_, home)| home).collect() })
    }

    fn homes(&self, bucket: u32) -> &[u32] {
        &self.homes
            [self.starts[bucket as usize] as usize..self.starts[bucket as usize + 1] as usize]
    }

    /// Largest bucket first. One that fits nowhere evicts the least that it can.
    fn displacements(&self, scheme: Scheme, slots: usize) -> Option<Vec<u32>> {
        let (count, choices) =
            (self.starts.len() as u32 - 1, 1_u32 << (scheme.slot_bits - scheme.kept_bits()));
        let sized = |bucket: u32| (self.homes(bucket).len(), bucket);
        let mut waiting: BinaryHeap<(usize, u32)> =
            (0..count).map(sized).filter(|(size, _)| *size > 0).collect();
        let (mut owners, mut displacements) = (vec![FREE; slots], vec![0_u32; count as usize]);
        // Far smaller than `owners`, so it stays in the cache.
        let mut is_free: Vec<bool> = (0..1 << scheme.slot_bits).map(|slot| slot < slots).collect();
        let (mut recent, mut evictions_left) = ([FREE; RECENT], 2048 + self.homes.len() / 64);
        for turn in 0_u32.. {
            let Some((_, bucket)) = waiting.pop() else { break };
            let homes = self.homes(bucket);
            let start = turn.wrapping_mul(0x9E37_79B9) >> 7;
            let mut all =
                (0..choices).map(|step| ((start + step) & (choices - 1)) << scheme.kept_bits());
            let weight = |displacement: u32| {
                let weigh = |home: &u32| match *owners.get((home ^ displacement) as usize)? {
                    FREE => Some(0),
                    owner => (!recent.contains(&owner)).then(|| self.homes(owner).len().pow(2)),
                };
                Some((homes.iter().map(weigh).sum::<Option<usize>>()?, displacement))
            };
            let weighed = all.clone().take(MOST_WEIGHED as usize);
            let displacement =
                match all.find(|moved| homes.iter().all(|home| is_free[(home ^ moved) as usize])) {
                    Some(free) => free,
                    None => {
                        evictions_left = evictions_left.checked_sub(1)?;
                        weighed.filter_map(weight).min_by_key(|&(weight, _)| weight)?.1
                    }
                };
            for slot in homes.iter().map(|home| (home ^ displacement) as usize) {
                let evicted = owners[slot];
                if evicted != FREE {
                    for freed in self
                        .homes(evicted)
                        .iter()
                        .map(|home| (home ^ displacements[evicted as usize]) as usize)
                    {
                        (owners[freed], is_free[freed]) = (FREE, true);
                    }
                    waiting.push(sized(evicted));
                }
                (owners[slot], is_free[slot]) = (bucket, false);
            }
            (displacements[bucket as usize], recent[turn as usize % RECENT]) =
                (displacement, bucket);
        }
        Some(displacements)
    }
}
