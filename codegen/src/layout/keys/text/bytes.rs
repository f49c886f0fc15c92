//! Reads a text a byte at a time, which takes the least code, and suits a core with no wide loads.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::case::{Folding, Letters};
use super::pool::Pool;
use super::slots::Slots;
use super::{Finder, Found, LENGTHS, Reader, SLOTS, STARTS, Way};
use crate::Target;
use crate::layout::keys::placing::low;
use crate::program::{Body, Expr, IntType, Interval, Text};

/// More chosen bytes take longer than a loop over all.
const MOST_CHOSEN: usize = 5;

/// So far from either end may a chosen byte lie.
const FURTHEST_CHOSEN: usize = 16;

/// More keys are seldom told apart by a few bytes.
const MOST_KEYS_TO_CHOOSE_FOR: usize = 1024;

/// Each is tried in turn. A small core takes the first few as a shift, or as a shift and a sum.
const MULTIPLIERS: [u32; 12] = [32, 16, 64, 33, 31, 17, 65, 127, 131, 157, 199, 251];

/// The place of a byte. One that would lie outside a text stands for its first.
#[derive(Clone, Copy)]
enum Place {
    FromStart(usize),
    FromEnd(usize),
    Middle,
}

/// It starts as the length, and is multiplied before each byte is added.
#[derive(Clone)]
struct Hash {
    /// With none, it takes all bytes, from the last to the first.
    chosen: Option<Vec<Place>>,
    folding: Folding,
    multiplier: u32,
    bits: u32,
}

struct Bytewise {
    hash: Hash,
    letters: Letters,
    pool: Arc<Pool>,
}

pub(super) fn ways(keys: &[Text], ignores_case: bool, target: Target) -> Vec<Arc<Way>> {
    let (letters, foldings) = (Letters::of(keys, ignores_case), Folding::choices(ignores_case));
    let pool = Arc::new(Pool::new(keys.iter().map(Vec::as_slice).collect(), 1));
    // Far more keys than the root of a hash's range are sure to collide in it.
    let is_enough = |bits: &u32| *bits >= target.narrowest() && keys.len().ilog2() <= bits / 2;
    let way = |chosen: Option<Vec<Place>>, folding: Folding| {
        let mut kinds = [16, 32, 64]
            .into_iter()
            .filter(is_enough)
            .flat_map(|bits| MULTIPLIERS.map(|one| (bits, one)));
        kinds.find_map(|(bits, multiplier)| {
            let hash = Hash { chosen: chosen.clone(), folding, multiplier, bits };
            let hashes: Vec<u64> = keys.iter().map(|key| hash.of(key)).collect();
            let slots = Slots::tight(&hashes, bits, target)?;
            let (columns, pool) = (pool.columns(keys, &slots), pool.clone());
            Some(Arc::new(Way {
                slots,
                columns,
                reader: Box::new(Bytewise { hash, letters, pool }),
            }))
        })
    };
    let by_few =
        foldings.iter().find_map(|&folding| way(Some(telling_places(keys, folding)?), folding));
    by_few.into_iter().chain(foldings.iter().find_map(|&folding| way(None, folding))).collect()
}

/// A few places whose bytes, with the length, tell all keys apart. Each adds as much as any can.
fn telling_places(keys: &[Text], folding: Folding) -> Option<Vec<Place>> {
    let from_ends = (0..FURTHEST_CHOSEN).flat_map(|by| [Place::FromStart(by), Place::FromEnd(by)]);
    let mut candidates: Vec<Place> = from_ends.collect();
    candidates.insert(2, Place::Middle);
    let with = |marks: &[u64], place: Place| -> Vec<u64> {
        let byte = |key: &Text| folding.of_stored(key[place.within(key.len())]);
        marks.iter().zip(keys).map(|(mark, key)| (mark << 8) | u64::from(byte(key))).collect()
    };
    let repeats = |marks: &[u64]| marks.len() - marks.iter().collect::<FxHashSet<&u64>>().len();
    let mut marks: Vec<u64> = keys.iter().map(|key| key.len() as u64).collect();
    let mut chosen: Vec<Place> = Vec::new();
    while repeats(&marks) > 0 {
        if chosen.len() == MOST_CHOSEN || keys.len() > MOST_KEYS_TO_CHOOSE_FOR {
            return None;
        }
        let best: Place = *candidates.iter().min_by_key(|&&place| repeats(&with(&marks, place)))?;
        marks = with(&marks, best);
        chosen.push(best);
    }
    Some(chosen)
}

impl Place {
    fn within(self, length: usize) -> usize {
        match self {
            Self::FromStart(by) | Self::FromEnd(by) if by >= length => 0,
            Self::FromStart(by) => by,
            Self::FromEnd(by) => length - 1 - by,
            Self::Middle => length / 2,
        }
    }

    /// The same as steps.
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

/// Takes the steps that `write` adds for each byte, from the last to the first. It is given its place.
fn each_byte(body: &mut Body<'_>, length: &Expr, write: impl FnOnce(&mut Body<'_>, &Expr)) {
    let longest = length.interval.most as usize;
    let at: Expr = body.variable("at", Interval::below(longest + 1), length.clone());
    body.repeat(at.differs_from(0), longest as u32, |body| {
        body.assign(&at, &at - 1);
        write(body, &at);
    });
}

impl Hash {
    fn of(&self, key: &[u8]) -> u64 {
        let add = |hash: u64, place: usize| {
            let byte: u8 = self.folding.of_stored(key[place]);
            low(hash.wrapping_mul(self.multiplier.into()).wrapping_add(byte.into()), self.bits)
        };
        match &self.chosen {
            Some(places) => {
                places.iter().map(|one| one.within(key.len())).fold(key.len() as u64, add)
            }
            None => (0..key.len()).rev().fold(key.len() as u64, add),
        }
    }

    /// The same as steps.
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

impl Reader for Bytewise {
    fn has_few_branches(&self) -> bool {
        false
    }

    fn find<'a>(&self, body: &mut Body<'_>, length: &Expr, finder: &'a Finder) -> Found<'a> {
        let slot: Expr = finder.way.slots.slot(body, |body| self.hash.write(body, length));
        body.explain(|| "A text is compared with its slot's key, byte by byte.".into());
        let mut row = finder.columns.row(slot.clone(), SLOTS);
        let wanted: Expr = row.get(body, 0, LENGTHS);
        body.leave_if(length.differs_from(wanted), finder.absent);
        let start: Expr = row.get(body, 1, STARTS);
        let differences: Expr = body.variable("differences", Interval::new(0, u8::MAX), 0.into());
        each_byte(body, length, |body, at| {
            let (given, stored) = (body.bytes_at(at, 1), self.pool.read(body, &start + at));
            let of_byte: Expr = self.letters.differences(body, &given, stored, 1);
            body.assign(&differences, &differences | of_byte);
        });
        Found { slot, row, differences }
    }
}

impl fmt::Display for Bytewise {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.hash.chosen {
            Some(places) => write!(formatter, "{} chosen bytes", places.len()),
            None => formatter.write_str("all bytes"),
        }
    }
}
