//! The index of a table that has an entry for every key of each axis: a list, or an array of up to
//! four dimensions.
//!
//! Nothing is stored, since an entry's number is the row-major offset of its indices. With the axes
//! 0..=2 and 10..=13, the key (1, 12) has the entry 1 × 4 + 2 = 6.

use std::ops::RangeInclusive;

use super::{Number, absent_mask, present_if_within};

/// What an index beyond its axis stands for.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) enum OutOfBounds {
    /// No entry: the key is absent.
    Absent,
    /// The nearer end of the axis.
    Clamped,
    /// The index that is a whole number of the axis's lengths away.
    Wrapped,
}

/// The axes of a table whose entries are in row-major order.
pub(crate) struct GridIndex {
    /// The first and the last index of each axis.
    pub indices: Vec<RangeInclusive<i128>>,
    pub beyond: OutOfBounds,
}

impl GridIndex {
    pub fn axes(&self) -> usize {
        self.indices.len()
    }

    /// Gives each key its entry, or all ones. `keys_on` gives the keys' indices on each axis.
    #[inline(always)]
    pub fn find<'a, N: Number + 'a>(
        &self,
        keys_on: impl Fn(usize) -> &'a [N],
        entries: &mut [u32],
    ) {
        // The usual grid is a list, whose search fits the lanes of a vector if its keys do.
        if let ([only], OutOfBounds::Absent) = (&self.indices[..], self.beyond) {
            let (first, last) = (*only.start(), *only.end());
            if N::never_wraps(first, last) {
                for (entry, key) in entries.iter_mut().zip(keys_on(0)) {
                    let offset: u64 = (key.number() as u64).wrapping_sub(first as u64);
                    *entry =
                        offset as u32 | u32::from(offset > (last - first) as u64).wrapping_neg();
                }
                return;
            }
        }
        entries.fill(0);
        for (axis, indices) in self.indices.iter().enumerate() {
            let (first, size) = (*indices.start(), indices.end() - indices.start() + 1);
            for (entry, key) in entries.iter_mut().zip(keys_on(axis).iter().map(N::number)) {
                let offset: i128 = match self.beyond {
                    OutOfBounds::Absent => key.wrapping_sub(first),
                    OutOfBounds::Clamped => (key.saturating_sub(first)).max(0).min(size - 1),
                    OutOfBounds::Wrapped => wrapped(key.saturating_sub(first), size),
                };
                let place: u32 = entry.wrapping_mul(size as u32).wrapping_add(offset as u32);
                *entry = present_if_within(offset, size - 1, place) | absent_mask(*entry);
            }
        }
    }
}

/// The offset modulo the size, from 0 up. It tries 64 bits first, since processors divide those in
/// one instruction, and 128 in many.
#[inline(always)]
fn wrapped(offset: i128, size: i128) -> i128 {
    match i64::try_from(offset) {
        Ok(offset) => offset.rem_euclid(size as i64).into(),
        Err(_) => offset.rem_euclid(size),
    }
}
