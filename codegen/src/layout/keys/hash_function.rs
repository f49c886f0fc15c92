//! The function behind both perfect hashes, from a number to its tag and its slot.
//!
//! A key is mixed by a product, whose bits are then divided up:
//!
//! ```text
//!           high bits                         low bits
//! product   |     home     |           tag           |
//!                          |  bucket  |
//!
//! slot = home, moved by displacements[bucket]
//! ```
//!
//! The function is here twice. The methods of [`HashFunction`] compute it, for the search in
//! [`placing`](super::placing). [`tag_and_slot`] writes the same as steps of the lookup.
//! [`hash`](super::hash) has a worked example.

use crate::layout::Plan;
use crate::program::{Body, Expr, Interval, Role};

/// How a displacement moves a home to a slot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DisplacementRule {
    /// `home ^ displacement`. It needs no mask, but keeps some bucket's keys in both halves of a
    /// power of two. So it suits a table that nearly fills one.
    Xor,
    /// The sum modulo a power of two. No bucket wraps round the end of the table, so its middle
    /// fills first.
    MaskedSum,
    /// The sum modulo the number of slots, which need not be a power of two.
    WrappedSum,
}

/// The constants of a hash function, apart from its displacements.
#[derive(Clone, Copy)]
pub(super) struct HashFunction {
    pub rule: DisplacementRule,
    /// The width of a key, and of the product.
    pub key_bits: u32,
    /// The bits that it takes to number the keys.
    pub slot_bits: u32,
    /// The width of a home. For XOR it is `slot_bits`. For a sum, there are no more homes than
    /// slots.
    pub home_bits: u32,
    /// There are `2^bucket_bits` buckets.
    pub bucket_bits: u32,
    /// How many slots there are, once that is known.
    pub slots: usize,
    /// The multiplier, which is odd.
    pub factor: u64,
    /// Whether a second product is needed, for keys so regular that one leaves them in a few
    /// buckets.
    pub mixes_twice: bool,
}

impl HashFunction {
    pub fn tag_bits(self) -> u32 {
        self.key_bits - self.home_bits
    }

    /// How many low bits of the home help to pick the bucket, where the tag is too short for that.
    /// No displacement changes these *fixed* bits, so the slot still implies them.
    pub fn fixed_bits(self) -> u32 {
        self.bucket_bits.saturating_sub(self.tag_bits())
    }

    /// The slot for a home, at a displacement whose fixed bits are 0.
    #[inline(always)]
    pub fn slot(self, home: u32, displacement: u32) -> usize {
        let sum: usize = (home + displacement) as usize;
        match self.rule {
            DisplacementRule::Xor => (home ^ displacement) as usize,
            DisplacementRule::MaskedSum => sum & ((1 << self.slot_bits) - 1),
            DisplacementRule::WrappedSum => sum.min(sum.wrapping_sub(self.slots)),
        }
    }

    pub fn tag(self, key: u64) -> u64 {
        low_bits(self.mixed(key), self.tag_bits())
    }

    /// A bijection of the numbers of `key_bits` bits: a product, or a product, an xorshift and
    /// another product.
    fn mixed(self, mut key: u64) -> u64 {
        if self.mixes_twice {
            key = low_bits(key.wrapping_mul(self.factor), self.key_bits);
            key ^= key >> self.key_bits.div_ceil(2);
        }
        low_bits(key.wrapping_mul(self.factor), self.key_bits)
    }

    pub fn bucket_and_home(self, key: u64) -> (usize, u32) {
        let (mixed, picking_bits) = (self.mixed(key), self.tag_bits() + self.fixed_bits());
        let bucket = low_bits(mixed, picking_bits) >> (picking_bits - self.bucket_bits);
        (bucket as usize, (mixed >> self.tag_bits()) as u32)
    }
}

/// Writes the steps of [`HashFunction`], and returns a key's tag and its slot. For a key that is
/// not listed, the slot may lie past the last one.
pub(super) fn tag_and_slot(
    body: &mut Body<'_>,
    role: Role,
    function: HashFunction,
    displacements: &Plan,
    key: Expr,
) -> [Expr; 2] {
    let (tag_bits, fixed_bits) = (function.tag_bits(), function.fixed_bits());
    let mixed: Expr = write_mixed(body, function, key);
    let tag = body.bind("tag", mixed.modulo_bits(tag_bits));
    let picking =
        if fixed_bits == 0 { tag.clone() } else { mixed.modulo_bits(tag_bits + fixed_bits) };
    let bucket = body.shift_right("bucket", picking, tag_bits + fixed_bits - function.bucket_bits);
    let about = "what moves each bucket's keys to free slots";
    let displacement = displacements.item(body, role.part("moves", "displacement", about), bucket);
    let home = body.shift_right("home", mixed, tag_bits);
    let (distance, slots) = (displacement * (1_i128 << fixed_bits), function.slots);
    let slot: Expr = match function.rule {
        DisplacementRule::Xor => home ^ distance,
        DisplacementRule::MaskedSum => (home + distance).modulo_bits(function.slot_bits),
        DisplacementRule::WrappedSum => {
            // The proof bounds a displacement only by its bits, so the steps allow for any.
            let distance = body.variable("distance", Interval::below(2 * slots), distance);
            let sum = body.define("sum", home + distance);
            body.choice(sum.is_at_least(slots), (&sum - slots).within(sum.interval), sum)
        }
    };
    [tag, slot]
}

/// Writes the steps of [`HashFunction::mixed`].
fn write_mixed(body: &mut Body<'_>, function: HashFunction, mut key: Expr) -> Expr {
    let times_factor =
        |key: Expr| (key * i128::from(function.factor)).modulo_bits(function.key_bits);
    if function.mixes_twice {
        key = body.bind("stirred", times_factor(key));
        key = body.bind("folded", &key ^ (&key >> function.key_bits.div_ceil(2)));
    }
    body.bind("mixed", times_factor(key))
}

/// The `number`th of a sequence of odd multipliers of `bits` bits. They are the top bits of
/// multiples of the golden ratio, which are well spread, as in Fibonacci hashing.
pub(super) fn factor(number: u64, bits: u32) -> u64 {
    (number.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - bits)) | 1
}

/// The lowest `bits` bits of `value`, for `bits` from 1 to 64.
pub(super) fn low_bits(value: u64, bits: u32) -> u64 {
    value & (u64::MAX >> (u64::BITS - bits))
}
