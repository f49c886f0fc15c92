//! Finds a displacement for each bucket of keys, so that no two keys share a slot.

use std::collections::BinaryHeap;

use super::placing::{Hashing, MOST_TIGHTLY_PLACED, Move};

/// When every displacement collides, so many are weighed for what they would evict.
const MOST_WEIGHED: usize = 512;

/// A bucket that was placed this recently is not evicted, which would start a cycle.
const RECENT: usize = 4;

/// So many displacements in a row are tried, whose slots are near each other, before a leap. Free slots
/// end up in patches, and a search without leaps would take time in step with the table.
const STRETCH: u32 = 1 << 8;

const FREE: u32 = u32::MAX;

/// The keys' homes, bucket by bucket, and rising within each.
pub(super) struct Buckets {
    starts: Vec<u32>,
    pub homes: Vec<u32>,
}

impl Buckets {
    /// `None` if two keys of a bucket have one home, or if the keys are badly spread.
    pub fn new(keys: &[u64], hashing: Hashing) -> Option<Self> {
        let mut starts: Vec<u32> = vec![0; (1 << hashing.bucket_bits) + 1];
        keys.iter().for_each(|&key| starts[hashing.bucket_and_home(key).0] += 1);
        let is_crowded = starts.iter().any(|&size| size > 2 * hashing.slot_bits);
        // A table of one tag would not need its slots, which the verifier looks for.
        if is_crowded || keys.iter().all(|&key| hashing.tag(key) == hashing.tag(keys[0])) {
            return None;
        }
        // Each bucket is filled from its end, which leaves its start.
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        let mut homes: Vec<u32> = vec![0; keys.len()];
        for (bucket, home) in keys.iter().map(|&key| hashing.bucket_and_home(key)) {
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
        &self.homes
            [self.starts[bucket as usize] as usize..self.starts[bucket as usize + 1] as usize]
    }

    /// Places the largest bucket first. One that fits nowhere evicts the least that it can.
    pub fn displacements(&self, hashing: Hashing) -> Option<Vec<u32>> {
        let (count, slots) = (self.starts.len() as u32 - 1, hashing.slots);
        let sized = |bucket: u32| (self.homes(bucket).len(), bucket);
        let mut waiting: BinaryHeap<(usize, u32)> =
            (0..count).map(sized).filter(|&(size, _)| size > 0).collect();
        let mut board = Board {
            hashing,
            buckets: self,
            owners: vec![FREE; slots],
            is_free: (0..slots.max(1 << hashing.slot_bits)).map(|slot| slot < slots).collect(),
            displacements: vec![0; count as usize],
        };
        let (mut recent, mut evictions_left) = ([FREE; RECENT], most_evictions(self.homes.len()));
        let mut turn: u32 = 0;
        while let Some((_, bucket)) = waiting.pop() {
            turn += 1;
            let displacement =
                match board.choices(bucket, turn).find(|&one| board.fits(bucket, one)) {
                    Some(free) => free,
                    None => {
                        evictions_left = evictions_left.checked_sub(1)?;
                        let weighed =
                            |one: u32| Some((board.evicted_weight(bucket, one, &recent)?, one));
                        board.choices(bucket, turn).take(MOST_WEIGHED).filter_map(weighed).min()?.1
                    }
                };
            board.put(bucket, displacement, |evicted| waiting.push(sized(evicted)));
            recent[turn as usize % RECENT] = bucket;
        }
        Some(board.displacements)
    }
}

/// A tight table that needs many evictions mostly fails in the end, and each takes a pass over its
/// slots. A build script would wait seconds for that.
fn most_evictions(keys: usize) -> usize {
    match keys {
        ..=MOST_TIGHTLY_PLACED => ((1 << 16) / keys).clamp(160, 2048),
        _ => 2048 + keys / 256,
    }
}

/// The slots, while buckets are being placed.
struct Board<'a> {
    hashing: Hashing,
    buckets: &'a Buckets,
    owners: Vec<u32>,
    /// Far smaller than `owners`, so it stays in the cache. It covers every slot that has a number.
    is_free: Vec<bool>,
    displacements: Vec<u32>,
}

impl<'a> Board<'a> {
    /// The displacements that may keep a bucket within the table, from a start that differs with each turn.
    fn choices(&self, bucket: u32, turn: u32) -> impl Iterator<Item = u32> + use<> {
        let (hashing, homes) = (self.hashing, self.buckets.homes(bucket));
        let (kept, all) = (hashing.kept_bits(), 1_u32 << hashing.slot_bits);
        let (first, count, mask) = match hashing.movement {
            Move::MaskedSum => {
                let lowest = homes[0] >> kept << kept;
                let room =
                    (self.owners.len() as u32).saturating_sub(homes[homes.len() - 1] - lowest);
                (all - lowest, room.div_ceil(1 << kept), all - 1)
            }
            Move::Xor => (0, all >> kept, all - 1),
            Move::WrappedSum => (0, hashing.slots as u32 >> kept, u32::MAX),
        };
        let start = (turn.wrapping_mul(0x9E37_79B9) >> 7) % count.max(1);
        // An odd stride comes to each of a power of two of stretches once.
        let stretches: u32 = count.div_ceil(STRETCH).next_power_of_two();
        let stretch = move |number: u32| {
            let from: u32 = (number.wrapping_mul(0x9E37_79B9) & (stretches - 1)) * STRETCH;
            from..count.min(from + STRETCH)
        };
        let steps = (0..stretches).flat_map(stretch).map(move |ahead| start + ahead);
        let steps = steps.map(move |step| step.min(step.wrapping_sub(count)));
        steps.map(move |step| (first + (step << kept)) & mask)
    }

    fn slots(&self, bucket: u32, displacement: u32) -> impl Iterator<Item = usize> + use<'a> {
        let hashing = self.hashing;
        self.buckets.homes(bucket).iter().map(move |&home| hashing.slot(home, displacement))
    }

    fn fits(&self, bucket: u32, displacement: u32) -> bool {
        self.slots(bucket, displacement).all(|slot| self.is_free[slot])
    }

    /// `None` if the bucket would leave the table, or evict one that is to be spared.
    fn evicted_weight(&self, bucket: u32, displacement: u32, spared: &[u32]) -> Option<usize> {
        let weigh = |slot: usize| match *self.owners.get(slot)? {
            FREE => Some(0),
            owner => (!spared.contains(&owner)).then(|| self.buckets.homes(owner).len().pow(2)),
        };
        self.slots(bucket, displacement).map(weigh).sum()
    }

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
