//! The steps from a number to its slot, by the factor and the displacements that
//! [placing](super::placing) has found.

use super::placing::{Hashing, Move};
use crate::layout::Plan;
use crate::program::{Body, Expr, Interval, Role};

/// Writes the steps of [`HashFunction`], and returns a key's tag and its slot. For a key that is
/// not listed, the slot may lie past the last one.
pub(super) fn tag_and_slot(
    body: &mut Body<'_>,
    role: Role,
    (hashing, displacements): (Hashing, &Plan),
    key: Expr,
) -> [Expr; 2] {
    let (tag_bits, kept_bits) = (hashing.tag_bits(), hashing.kept_bits());
    let mixed: Expr = mixed(body, hashing, key);
    let tag = body.bind("tag", mixed.modulo_bits(tag_bits));
    let picking =
        if kept_bits == 0 { tag.clone() } else { mixed.modulo_bits(tag_bits + kept_bits) };
    let bucket = body.shift_right("bucket", picking, tag_bits + kept_bits - hashing.bucket_bits);
    let about = "what moves each bucket's keys to free slots";
    let displacement = displacements.item(body, role.part("moves", "displacement", about), bucket);
    let home = body.shift_right("home", mixed, tag_bits);
    let (distance, slots) = (displacement * (1_i128 << kept_bits), hashing.slots);
    let slot: Expr = match hashing.movement {
        Move::Xor => home ^ distance,
        Move::MaskedSum => (home + distance).modulo_bits(hashing.slot_bits),
        Move::WrappedSum => {
            // The proof bounds a displacement only by its bits, so the steps allow for any.
            let distance = body.variable("distance", Interval::below(2 * slots), distance);
            let sum = body.define("sum", home + distance);
            body.choice(sum.is_at_least(slots), (&sum - slots).within(sum.interval), sum)
        }
    };
    [tag, slot]
}

/// Writes the steps of [`HashFunction::mixed`].
fn mixed(body: &mut Body<'_>, hashing: Hashing, mut key: Expr) -> Expr {
    let times_factor = |key: Expr| (key * i128::from(hashing.factor)).modulo_bits(hashing.key_bits);
    if hashing.mixes_twice {
        key = body.bind("stirred", times_factor(key));
        key = body.bind("folded", &key ^ (&key >> hashing.key_bits.div_ceil(2)));
    }
    body.bind("mixed", times_factor(key))
}
