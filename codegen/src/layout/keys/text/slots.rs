//! From the hash of a text to a slot. Every hash gets one, so that the steps after need no branch.

use std::fmt;

use crate::Target;
use crate::layout::Plan;
use crate::layout::exact::fields;
use crate::layout::keys::displacing::tag_and_slot;
use crate::layout::keys::placing::{Hashing, Placement, factor, low, place_wrapping};
use crate::program::{Body, Expr, Interval, Role};

/// Factors are tried for a direct hash until so many keys have been mixed.
const KEYS_MIXED: usize = 1 << 19;

/// Up to so many keys, some factor alone fills a table nearly.
const MOST_TIGHTLY_DIRECT: usize = 8;

/// A larger direct table would not stay in the fastest cache.
const MOST_DIRECT_BITS: u32 = 10;

#[derive(Clone)]
pub(super) struct Slots {
    route: Route,
    /// The key of each slot. One that no key reaches has the first.
    pub keys: Vec<usize>,
}

#[derive(Clone)]
enum Route {
    /// There is one key, so nothing is hashed.
    Single,
    /// The top bits of a product are the slot.
    Direct {
        factor: u64,
        hash_bits: u32,
    },
    Displaced {
        hashing: Hashing,
        displacements: Plan,
    },
}

impl Slots {
    /// With about one slot for each hash. `None` if two are equal, or they cannot be placed.
    pub fn tight(hashes: &[u64], hash_bits: u32, target: Target) -> Option<Self> {
        let mut sorted: Vec<u64> = hashes.to_vec();
        sorted.sort_unstable();
        match hashes.len() {
            1 => Some(Self { route: Route::Single, keys: vec![0] }),
            _ if sorted.windows(2).any(|two| two[0] == two[1]) => None,
            ..=MOST_TIGHTLY_DIRECT => Self::direct(hashes, hash_bits),
            _ => {
                let Placement { hashing, displacements, keys } = place_wrapping(hashes, hash_bits)?;
                let displacements: Plan = fields::plain(&displacements, target);
                let keys: Vec<usize> = keys.iter().map(|key| key.unwrap_or(0) as usize).collect();
                Some(Self { route: Route::Displaced { hashing, displacements }, keys })
            }
        }
    }

    /// With as few slots as one factor can keep the hashes apart in. That takes about a twentieth of
    /// the square of their number.
    pub fn direct(hashes: &[u64], hash_bits: u32) -> Option<Self> {
        let is_likely = |slot_bits: &u32| hashes.len().pow(2) <= 20 << slot_bits;
        let fewest: u32 = Interval::below(hashes.len()).bits().max(1);
        (fewest..=MOST_DIRECT_BITS).filter(is_likely).find_map(|slot_bits| {
            let slot_of = |hash: u64, factor: u64| {
                (low(hash.wrapping_mul(factor), hash_bits) >> (hash_bits - slot_bits)) as usize
            };
            let mut last_taken: Vec<u64> = vec![0; 1 << slot_bits];
            let is_perfect = |&factor: &u64| {
                let mut slots = hashes.iter().map(|&hash| slot_of(hash, factor));
                slots.all(|slot| std::mem::replace(&mut last_taken[slot], factor) != factor)
            };
            let tries = (KEYS_MIXED / hashes.len()) as u64;
            let factor: u64 =
                (1..=tries).map(|number| factor(number, hash_bits)).find(is_perfect)?;
            let mut keys: Vec<usize> = vec![0; 1 << slot_bits];
            hashes.iter().enumerate().for_each(|(key, &hash)| keys[slot_of(hash, factor)] = key);
            Some(Self { route: Route::Direct { factor, hash_bits }, keys })
        })
    }

    /// `hash` writes the steps that hash the text.
    pub fn slot(&self, body: &mut Body<'_>, hash: impl FnOnce(&mut Body<'_>) -> Expr) -> Expr {
        let count: usize = self.keys.len();
        let slot: Expr = match &self.route {
            Route::Single => return 0.into(),
            &Route::Direct { factor, hash_bits } => {
                let mixed: Expr = (hash(body) * i128::from(factor)).modulo_bits(hash_bits);
                body.bind("mixed", mixed) >> (hash_bits - count.ilog2())
            }
            Route::Displaced { hashing, displacements } => {
                let hash: Expr = hash(body);
                let [_, moved] = tag_and_slot(body, Role::VALUES, (*hashing, displacements), hash);
                moved.within(Interval::below(count))
            }
        };
        body.explain(|| format!("A perfect hash gives each key one of {count} slots."));
        body.define_slot(slot)
    }
}

impl fmt::Display for Slots {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind: &str = if let Route::Displaced { .. } = self.route { "hash" } else { "direct" };
        write!(formatter, "{kind}/{}", self.keys.len())
    }
}
