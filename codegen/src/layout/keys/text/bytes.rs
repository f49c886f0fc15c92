//! Reads a text a byte at a time, which takes the least code, and suits a core with no wide loads.
//!
//! The hash is a polynomial one: it starts as the length, and is multiplied before each byte is
//! added. As in gperf, a few positions often tell all keys apart, and then only those bytes are
//! hashed. A hash of all bytes is proposed too.
//!
//! ```text
//! key   length  last byte  length * 32 + byte
//! if         2        102                 166
//! in         2        110                 174
//! int        3        116                 212
//! for        3        114                 210
//! ```
//!
//! Either way, every byte of the text is then compared with the slot's key.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::case::{CaseFolding, LetterTest};
use super::pool::StringPool;
use super::slots::TextSlots;
use super::{LENGTHS, PlacedKeys, SLOTS, STARTS, SlotComparison, TextMap, TextReader};
use crate::Target;
use crate::layout::keys::hash_function::low_bits;
use crate::program::{Body, Expr, IntType, Interval, Text};

/// Hashing more chosen bytes than this takes longer than a loop over all.
const MAX_CHOSEN: usize = 5;

/// A chosen byte lies within this many of one end, or in the middle.
const MAX_DISTANCE_FROM_END: usize = 16;

/// More keys than this are seldom told apart by a few bytes.
const MAX_KEYS_TO_CHOOSE_FOR: usize = 1024;

/// The hash's multipliers, in the order in which they are tried. A small core takes the first few
/// as a shift, or as a shift and a sum.
const MULTIPLIERS: [u32; 12] = [32, 16, 64, 33, 31, 17, 65, 127, 131, 157, 199, 251];

/// The position of a byte in a text of any length. One that would lie outside the text stands for
/// its first byte.
#[derive(Clone, Copy)]
enum BytePosition {
    FromStart(usize),
    FromEnd(usize),
    Middle,
}

/// The constants of the hash.
#[derive(Clone)]
struct ByteHash {
    /// The bytes that are hashed. `None` for all of them, from the last to the first.
    chosen: Option<Vec<BytePosition>>,
    folding: CaseFolding,
    multiplier: u32,
    /// The width of the hash.
    bits: u32,
}

/// The reader.
struct ByteReader {
    hash: ByteHash,
    letters: LetterTest,
    pool: Arc<StringPool>,
}

/// Up to two ways to find the keys: by a few chosen bytes, and by all. Each has the narrowest hash
/// that works.
pub(super) fn placements(
    keys: &[Text],
    ignores_case: bool,
    target: Target,
) -> Vec<Arc<PlacedKeys>> {
    let (letters, foldings) =
        (LetterTest::of(keys, ignores_case), CaseFolding::choices(ignores_case));
    let pool = Arc::new(StringPool::new(keys.iter().map(Vec::as_slice).collect(), 1));
    // By the birthday bound, far more keys than the square root of a hash's range will collide.
    let is_enough = |bits: &u32| *bits >= target.narrowest() && keys.len().ilog2() <= bits / 2;
    let placement = |chosen: Option<Vec<BytePosition>>, folding: CaseFolding| {
        let mut kinds = [16, 32, 64]
            .into_iter()
            .filter(is_enough)
            .flat_map(|bits| MULTIPLIERS.map(|one| (bits, one)));
        kinds.find_map(|(bits, multiplier)| {
            let hash = ByteHash { chosen: chosen.clone(), folding, multiplier, bits };
            let hashes: Vec<u64> = keys.iter().map(|key| hash.of(key)).collect();
            let slots = TextSlots::tight(&hashes, bits, target)?;
            let (columns, pool) = (pool.columns(keys, &slots), pool.clone());
            Some(Arc::new(PlacedKeys {
                slots,
                columns,
                reader: Box::new(ByteReader { hash, letters, pool }),
            }))
        })
    };
    let by_few = foldings
        .iter()
        .find_map(|&folding| placement(Some(distinguishing_positions(keys, folding)?), folding));
    by_few
        .into_iter()
        .chain(foldings.iter().find_map(|&folding| placement(None, folding)))
        .collect()
}

/// A few positions whose bytes, with the length, tell all keys apart. They are chosen greedily:
/// each leaves the fewest keys alike. `None` if too many would be needed.
fn distinguishing_positions(keys: &[Text], folding: CaseFolding) -> Option<Vec<BytePosition>> {
    let from_ends = (0..MAX_DISTANCE_FROM_END)
        .flat_map(|by| [BytePosition::FromStart(by), BytePosition::FromEnd(by)]);
    let mut candidates: Vec<BytePosition> = from_ends.collect();
    candidates.insert(2, BytePosition::Middle);
    let with = |signatures: &[u64], place: BytePosition| -> Vec<u64> {
        let byte = |key: &Text| folding.of_stored(key[place.within(key.len())]);
        signatures
            .iter()
            .zip(keys)
            .map(|(signature, key)| (signature << 8) | u64::from(byte(key)))
            .collect()
    };
    let repeats = |signatures: &[u64]| {
        signatures.len() - signatures.iter().collect::<FxHashSet<&u64>>().len()
    };
    let mut signatures: Vec<u64> = keys.iter().map(|key| key.len() as u64).collect();
    let mut chosen: Vec<BytePosition> = Vec::new();
    while repeats(&signatures) > 0 {
        if chosen.len() == MAX_CHOSEN || keys.len() > MAX_KEYS_TO_CHOOSE_FOR {
            return None;
        }
        let best: BytePosition =
            *candidates.iter().min_by_key(|&&place| repeats(&with(&signatures, place)))?;
        signatures = with(&signatures, best);
        chosen.push(best);
    }
    Some(chosen)
}

impl BytePosition {
    /// The index of this byte in a text of `length` bytes.
    fn within(self, length: usize) -> usize {
        match self {
            Self::FromStart(by) | Self::FromEnd(by) if by >= length => 0,
            Self::FromStart(by) => by,
            Self::FromEnd(by) => length - 1 - by,
            Self::Middle => length / 2,
        }
    }

    /// Writes the steps of [`Self::within`].
    fn write(self, body: &Body<'_>, length: &Expr) -> Expr {
        let places = Interval::new(0, length.interval.most);
        match self {
            Self::FromStart(by) => body.choice(length.is_above(by), by, 0),
            Self::FromEnd(by) => {
                body.choice(length.is_above(by), (length - (by + 1)).within(places), 0)
            }
            Self::Middle => length >> 1,
        }
    }
}

/// Writes a loop over a text's bytes, from the last to the first. `write` is given a byte's index,
/// and adds the steps for it.
fn each_byte(body: &mut Body<'_>, length: &Expr, write: impl FnOnce(&mut Body<'_>, &Expr)) {
    let longest = length.interval.most as usize;
    let at: Expr = body.variable("at", Interval::below(longest + 1), length.clone());
    body.repeat(at.differs_from(0), longest as u32, |body| {
        body.assign(&at, &at - 1);
        write(body, &at);
    });
}

impl ByteHash {
    /// The hash of a stored key.
    fn of(&self, key: &[u8]) -> u64 {
        let add = |hash: u64, place: usize| {
            let byte: u8 = self.folding.of_stored(key[place]);
            low_bits(hash.wrapping_mul(self.multiplier.into()).wrapping_add(byte.into()), self.bits)
        };
        match &self.chosen {
            Some(places) => {
                places.iter().map(|one| one.within(key.len())).fold(key.len() as u64, add)
            }
            None => (0..key.len()).rev().fold(key.len() as u64, add),
        }
    }

    /// Writes the steps of [`Self::of`], for the text that is looked up.
    fn write(&self, body: &mut Body<'_>, length: &Expr) -> Expr {
        let add = |body: &mut Body<'_>, hash: &Expr, place: Expr| {
            let byte: Expr = body.bind("byte", body.bytes_at(place, 1));
            (hash * self.multiplier + self.folding.apply(body, &byte, 1)).modulo_bits(self.bits)
        };
        let Some(places) = &self.chosen else {
            let hash =
                body.variable("hash", IntType::unsigned(self.bits).interval(), length.clone());
            each_byte(body, length, |body, at| {
                let next: Expr = add(body, &hash, at.clone());
                body.assign(&hash, next);
            });
            return hash;
        };
        places.iter().fold(length.clone(), |hash, place| {
            let next: Expr = add(body, &hash, place.write(body, length));
            body.bind("hash", next)
        })
    }
}

impl TextReader for ByteReader {
    fn has_few_branches(&self) -> bool {
        false
    }

    fn find<'a>(&self, body: &mut Body<'_>, length: &Expr, map: &'a TextMap) -> SlotComparison<'a> {
        let slot: Expr = map.placement.slots.slot(body, |body| self.hash.write(body, length));
        body.explain(|| {
            "The given text is compared with the key in its slot, byte by byte.".to_owned()
        });
        let mut row = map.columns.row(slot.clone(), SLOTS);
        let wanted: Expr = row.get(body, 0, LENGTHS);
        body.leave_if(length.differs_from(wanted), map.absent);
        let start: Expr = row.get(body, 1, STARTS);
        let differences: Expr = body.variable("differences", Interval::new(0, u8::MAX), 0.into());
        each_byte(body, length, |body, at| {
            let (given, stored) = (body.bytes_at(at, 1), self.pool.read(body, &start + at));
            let of_byte: Expr = self.letters.differences(body, &given, stored, 1);
            body.assign(&differences, &differences | of_byte);
        });
        SlotComparison { slot, row, differences }
    }
}

impl fmt::Display for ByteReader {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.hash.chosen {
            Some(places) => write!(formatter, "{} chosen bytes", places.len()),
            None => formatter.write_str("all bytes"),
        }
    }
}
