//! The perfect hash from the hash of a text to a slot.
//!
//! A few keys need only multiply-shift hashing: factors are tried until the top bits of the product
//! differ for all. That needs no table of its own, but its slots grow with the square of the number
//! of keys. More keys use the same [hash and displace](crate::layout::keys::hash) as integers do,
//! without the tags.
//!
//! Every hash gets a slot within the table, and every slot holds some key. So the steps that follow
//! need no branch: a text that is no key just fails the comparison.

use std::fmt;

use crate::Target;
use crate::layout::Plan;
use crate::layout::exact::fields;
use crate::layout::keys::hash_function::{HashFunction, factor, low_bits, tag_and_slot};
use crate::layout::keys::placing::{KeyPlacement, place_wrapping};
use crate::program::{Body, Expr, Interval, Role};

/// The budget for trying the factors of a direct hash, in keys hashed.
const HASHING_BUDGET: usize = 1 << 19;

/// For up to this many keys, some factor alone nearly fills a table.
const MAX_TIGHTLY_DIRECT: usize = 8;

/// A direct table has at most this many bits of slot. A larger one would not stay in the fastest
/// cache.
const MAX_DIRECT_BITS: u32 = 10;

/// The keys in their slots, and the function that takes a hash to its slot.
#[derive(Clone)]
pub(super) struct TextSlots {
    method: SlotMethod,
    /// The key of each slot. A slot that no key reaches holds the first key.
    pub keys: Vec<usize>,
}

/// How a hash becomes a slot.
#[derive(Clone)]
enum SlotMethod {
    /// There is one key, so nothing is hashed.
    Single,
    /// Multiply-shift: the top bits of a product are the slot.
    Direct { factor: u64, hash_bits: u32 },
    /// Hash and displace.
    Displaced { function: HashFunction, displacements: Plan },
}

impl TextSlots {
    /// Places the hashes in about one slot each. `None` if two are equal, or they cannot be placed.
    pub fn tight(hashes: &[u64], hash_bits: u32, target: Target) -> Option<Self> {
        let mut sorted: Vec<u64> = hashes.to_vec();
        sorted.sort_unstable();
        match hashes.len() {
            1 => Some(Self { method: SlotMethod::Single, keys: vec![0] }),
            _ if sorted.windows(2).any(|two| two[0] == two[1]) => None,
            ..=MAX_TIGHTLY_DIRECT => Self::direct(hashes, hash_bits),
            _ => {
                let KeyPlacement { function, displacements, keys } =
                    place_wrapping(hashes, hash_bits)?;
                let displacements: Plan = fields::plain(&displacements, target);
                let keys: Vec<usize> = keys.iter().map(|key| key.unwrap_or(0) as usize).collect();
                Some(Self { method: SlotMethod::Displaced { function, displacements }, keys })
            }
        }
    }

    /// Places the hashes by multiply-shift, in as few slots as some factor keeps them apart in.
    /// That takes about a twentieth of the square of their number. `None` if it would take too
    /// many.
    pub fn direct(hashes: &[u64], hash_bits: u32) -> Option<Self> {
        let is_likely = |slot_bits: &u32| hashes.len().pow(2) <= 20 << slot_bits;
        let fewest: u32 = Interval::below(hashes.len()).bits().max(1);
        (fewest..=MAX_DIRECT_BITS).filter(is_likely).find_map(|slot_bits| {
            let slot_of = |hash: u64, factor: u64| {
                (low_bits(hash.wrapping_mul(factor), hash_bits) >> (hash_bits - slot_bits)) as usize
            };
            // Each slot is marked with the factor that last hit it, so nothing is cleared between
            // tries.
            let mut last_taken: Vec<u64> = vec![0; 1 << slot_bits];
            let is_perfect = |&factor: &u64| {
                let mut slots = hashes.iter().map(|&hash| slot_of(hash, factor));
                slots.all(|slot| std::mem::replace(&mut last_taken[slot], factor) != factor)
            };
            let tries = (HASHING_BUDGET / hashes.len()) as u64;
            let factor: u64 =
                (1..=tries).map(|number| factor(number, hash_bits)).find(is_perfect)?;
            let mut keys: Vec<usize> = vec![0; 1 << slot_bits];
            hashes.iter().enumerate().for_each(|(key, &hash)| keys[slot_of(hash, factor)] = key);
            Some(Self { method: SlotMethod::Direct { factor, hash_bits }, keys })
        })
    }

    /// Writes the steps to a text's slot. `hash` writes those that hash the text.
    pub fn slot(&self, body: &mut Body<'_>, hash: impl FnOnce(&mut Body<'_>) -> Expr) -> Expr {
        let count: usize = self.keys.len();
        let slot: Expr = match &self.method {
            SlotMethod::Single => return 0.into(),
            &SlotMethod::Direct { factor, hash_bits } => {
                let mixed: Expr = (hash(body) * i128::from(factor)).modulo_bits(hash_bits);
                body.bind("mixed", mixed) >> (hash_bits - count.ilog2())
            }
            SlotMethod::Displaced { function, displacements } => {
                let hash: Expr = hash(body);
                let [_, moved] = tag_and_slot(body, Role::VALUES, *function, displacements, hash);
                moved.within(Interval::below(count))
            }
        };
        body.explain(|| format!("A perfect hash gives each key one of {count} slots."));
        body.define_slot(slot)
    }
}

impl fmt::Display for TextSlots {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind: &str =
            if let SlotMethod::Displaced { .. } = self.method { "hash" } else { "direct" };
        write!(formatter, "{kind}/{}", self.keys.len())
    }
}
