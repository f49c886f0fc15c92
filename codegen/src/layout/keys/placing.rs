//! Finds a factor and displacements that give each key a slot of its own.

use std::collections::BinaryHeap;
use std::rc::Rc;

use crate::layout::Values;
use crate::program::Interval;

/// Placing needs about 1.44 bits of choice for each key, and is slow unless it has well over that.
const LEAST_CHOICE_A_KEY: f64 = 1.9;
const MOST_KEYS_A_BUCKET: f64 = 5.0;

/// With no empty slots, fuller buckets hardly ever fit.
const MOST_KEYS_A_TIGHT_BUCKET: f64 = 4.25;

/// Factors are tried until so many keys have been mixed, and at least so many factors.
const KEYS_MIXED: usize = 1 << 17;
const FEWEST_FACTORS: usize = 48;

/// The most factors that are tried in full, of those that put no two keys of a bucket in one home.
const MOST_PLACINGS: usize = 4;

/// When every displacement collides, so many are weighed for what they would evict.
const MOST_WEIGHED: usize = 512;

/// A bucket that was placed this recently is not evicted, which would start a cycle.
const RECENT: usize = 4;

/// Past this many keys, time to place them matters more than the last bytes and steps: some slots are
/// left empty for the last buckets, and no masked sum is tried.
const MOST_TIGHTLY_PLACED: usize = 1 << 12;

const FREE: u32 = u32::MAX;

/// How a displacement moves a home to a slot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Move {
    /// It needs no mask, but keeps some bucket's keys in both halves of a power of two. So it suits a
    /// table that nearly fills one.
    Xor,
    /// No bucket goes round the end of the table, so its middle fills first.
    MaskedSum,
    /// The sum modulo the number of slots, which may be any.
    WrappedSum,
}

#[derive(Clone, Copy)]
pub(super) struct Hashing {
    pub movement: Move,
    pub key_bits: u32,
    pub slot_bits: u32,
    /// A home has as many bits as a slot, or for a sum no more values than there are slots.
    home_bits: u32,
    pub bucket_bits: u32,
    /// How many slots there are, once that is known.
    pub slots: usize,
    pub factor: u64,
    /// Whether a second product is needed, for keys so regular that one leaves them in a few
    /// buckets.
    pub mixes_twice: bool,
}

pub(super) struct Placement {
    pub hashing: Hashing,
    pub displacements: Values,
    /// The number of the key in each slot.
    pub keys: Vec<Option<usize>>,
}

/// The keys' homes, bucket by bucket, and rising within each.
struct Buckets {
    starts: Vec<u32>,
    homes: Vec<u32>,
}

impl Hashing {
    pub fn tag_bits(self) -> u32 {
        self.key_bits - self.home_bits
    }

    /// Where a tag is too short to pick a bucket, the lowest bits of the home help. No displacement
    /// changes those, so the slot still implies them.
    pub fn kept_bits(self) -> u32 {
        self.bucket_bits.saturating_sub(self.tag_bits())
    }

    #[inline(always)]
    fn slot(self, home: u32, displacement: u32) -> usize {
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

pub(super) fn low(value: u64, bits: u32) -> u64 {
    value & (u64::MAX >> (u64::BITS - bits))
}

/// With as few buckets, and then as short a tag, as it can. The keys are distinct.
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

/// The same, where even a key that is not listed has to get one of the slots.
pub(super) fn place_wrapping(keys: &[u64], key_bits: u32) -> Option<Placement> {
    place_by(keys, key_bits, &[vec![(Move::WrappedSum, keys.len().ilog2())]])
}

/// Each round has its moves, each with the bits of a home.
fn place_by(keys: &[u64], key_bits: u32, rounds: &[Vec<(Move, u32)>]) -> Option<Placement> {
    let slot_bits = Interval::below(keys.len()).bits();
    let mut hashings: Vec<Hashing> = Vec::new();
    for (round, bucket_bits) in
        rounds.iter().flat_map(|round| (1..=slot_bits).map(move |bits| (round, bits)))
    {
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

/// An odd number of so many bits. The top bits of multiples of the golden ratio are well spread.
pub(super) fn factor(number: u64, bits: u32) -> u64 {
    (number.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - bits)) | 1
}

fn with_any_factor(keys: &[u64], hashing: Hashing) -> Option<Placement> {
    let factor = |number: u64| factor(number, hashing.key_bits);
    let tries = (KEYS_MIXED / keys.len()).max(FEWEST_FACTORS) as u64;
    let factors = (1..=tries).map(factor).filter(|factor| factor.ilog2() >= hashing.key_bits / 2);
    let hashings = factors.map(|factor| Hashing { factor, ..hashing });
    let separable = hashings.filter_map(|hashing| Some((hashing, Buckets::new(keys, hashing)?)));
    separable.take(MOST_PLACINGS).find_map(|(hashing, buckets)| {
        let hashing = Hashing { slots: slot_count(&buckets.homes, hashing)?, ..hashing };
        let displacements = buckets.displacements(hashing)?;
        let mut placed: Vec<Option<usize>> = vec![None; hashing.slots];
        for (number, &key) in keys.iter().enumerate() {
            let (bucket, home) = hashing.bucket_and_home(key);
            placed[hashing.slot(home, displacements[bucket])] = Some(number);
        }
        let stored = displacements.iter().map(|&all| i64::from(all >> hashing.kept_bits()));
        Some(Placement { hashing, displacements: Rc::new(stored.collect()), keys: placed })
    })
}

/// A key can only move among the slots that have its kept bits, so the most common such bits
/// decide.
fn slot_count(homes: &[u32], hashing: Hashing) -> Option<usize> {
    let mut counts: Vec<usize> = vec![0; 1 << hashing.kept_bits()];
    let mask = counts.len() - 1;
    homes.iter().for_each(|&home| counts[home as usize & mask] += 1);
    let needed = counts.iter().max()? * counts.len();
    let slack = if homes.len() > MOST_TIGHTLY_PLACED { needed / 48 } else { 0 };
    let most = homes.len() + homes.len() / 2;
    if hashing.movement == Move::WrappedSum {
        // Going round the end must not change the kept bits.
        return (needed <= most).then_some((needed + slack).next_multiple_of(counts.len()));
    }
    let most = most.min(1 << hashing.slot_bits);
    (needed <= most).then_some((needed + slack).min(most))
}

impl Buckets {
    /// `None` if two keys of a bucket have one home, or if the keys are badly spread.
    fn new(keys: &[u64], hashing: Hashing) -> Option<Self> {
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

    /// Largest bucket first. One that fits nowhere evicts the least that it can.
    fn displacements(&self, hashing: Hashing) -> Option<Vec<u32>> {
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
    /// Those that may keep a bucket within the table, from a start that differs with each turn.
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
        (start..count).chain(0..start).map(move |step| (first + (step << kept)) & mask)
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
