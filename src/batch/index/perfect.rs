//! A perfect hash table, for tables that stay in the cache. There a search costs its instructions
//! and not its reads, and this takes fewer of those than a bucket does.
//!
//! The method is hash and displace, as in CHD and PTHash. A hash's top bits name its *group*, of
//! about two members. Each group has an odd multiplier, its *pilot*, and the top bits of hash ×
//! pilot name the slot. The largest groups are placed first, and each tries pilots until all its
//! members land in free slots. With hashes of 8 bits and 8 slots, for a group of two:
//!
//! ```text
//! hash    × 1     slot      × 5     slot
//! 0x35    0x35    1         0x09    0
//! 0x3A    0x3A    1         0x22    1        so the pilot is 5
//! ```
//!
//! A search reads one pilot and one slot, and compares the whole hash that is stored there.

use std::cmp::Reverse;

use super::hash_table::folded_multiply;

/// The most entries in a perfect table. More would not stay in the cache, and would take a
/// noticeable time to place.
pub(super) const MAX_MEMBERS: usize = 1 << 14;

/// The slots for each group. Larger groups would need fewer pilots, but more tries to find each.
const SLOTS_A_GROUP: usize = 4;

/// A group seldom needs ten tries. One that needs more than this has met a bad seed.
const MAX_TRIES: u64 = 1 << 10;

/// An entry with its hash, as a slot holds it.
#[derive(Clone, Copy)]
pub(super) struct PerfectMember {
    pub hash: u64,
    /// The entry's number, below [`MAX_MEMBERS`], or −1 in a free slot. The compiler would put the
    /// read of a wider type behind a branch.
    pub entry: i16,
}

/// An empty slot. Its entry widens to all ones, so a hash of 0 finds nothing there.
const FREE: PerfectMember = PerfectMember { hash: 0, entry: -1 };

/// A table in which each member has a slot to itself.
pub(crate) struct PerfectTable {
    /// The multiplier of each group.
    pilots: Vec<u64>,
    slots: Vec<PerfectMember>,
    /// The right shift that leaves just the bits of a slot's number.
    shift: u32,
}

impl PerfectTable {
    /// Builds the table of members whose hashes all differ. Returns `None` if some group finds no
    /// pilot.
    pub(super) fn of(mut members: Vec<PerfectMember>) -> Option<Self> {
        // At least a third of the slots stay free.
        let group_count: usize = (members.len() * 3 / 2 / SLOTS_A_GROUP + 2).next_power_of_two();
        let slots: Vec<PerfectMember> = vec![FREE; group_count * SLOTS_A_GROUP];
        let shift: u32 = u64::BITS - slots.len().ilog2();
        let mut table = Self { pilots: vec![1; group_count], slots, shift };

        members.sort_unstable_by_key(|member| member.hash);
        let are_together = |one: &PerfectMember, next: &PerfectMember| {
            group(one.hash, shift) == group(next.hash, shift)
        };
        let mut groups: Vec<&[PerfectMember]> = members.chunk_by(are_together).collect();
        groups.sort_unstable_by_key(|together| Reverse(together.len()));
        for together in groups {
            let mut pilots = (1..=MAX_TRIES).map(|turn| folded_multiply(folded_multiply(turn)) | 1);
            let pilot: u64 = pilots.find(|&pilot| table.place(together, pilot))?;
            table.pilots[group(together[0].hash, shift)] = pilot;
        }
        Some(table)
    }

    /// Gives each hash its entry, or all ones.
    #[inline(always)]
    pub fn find(&self, hashes: impl Iterator<Item = u64>, entries: &mut [u32]) {
        let (pilots, slots, shift) = (&self.pilots[..], &self.slots[..], self.shift);
        for (entry, hash) in entries.iter_mut().zip(hashes) {
            let member: PerfectMember = slots[slot(hash, pilots[group(hash, shift)], shift)];
            *entry = member.entry as u32 | u32::from(member.hash != hash).wrapping_neg();
        }
    }

    /// Places all of a group by this pilot, or else none of it, and says which.
    fn place(&mut self, together: &[PerfectMember], pilot: u64) -> bool {
        for (placed, &member) in together.iter().enumerate() {
            let own: &mut PerfectMember = &mut self.slots[slot(member.hash, pilot, self.shift)];
            if own.entry != FREE.entry {
                for earlier in &together[..placed] {
                    self.slots[slot(earlier.hash, pilot, self.shift)] = FREE;
                }
                return false;
            }
            *own = member;
        }
        true
    }
}

#[inline(always)]
fn group(hash: u64, shift: u32) -> usize {
    (hash >> shift) as usize / SLOTS_A_GROUP
}

#[inline(always)]
fn slot(hash: u64, pilot: u64, shift: u32) -> usize {
    (hash.wrapping_mul(pilot) >> shift) as usize
}

#[test]
fn each_hash_finds_its_entry_unless_the_hashes_are_crowded() {
    let members = |hashes: &[u64]| {
        hashes.iter().zip(0..).map(|(&hash, entry)| PerfectMember { hash, entry }).collect()
    };
    let mut random = fastrand::Rng::with_seed(1);
    for count in (1..100).chain([1362, 10_918, MAX_MEMBERS]) {
        let hashes: Vec<u64> = (0..count).map(|_| random.u64(..)).collect();
        let table = PerfectTable::of(members(&hashes)).unwrap();
        let mut found = vec![0; count];
        table.find(hashes.iter().copied(), &mut found);
        assert!(found.iter().copied().eq(0..count as u32));
        table.find(hashes.iter().zip(0..).map(|(hash, at)| hash ^ (1 << (at % 64))), &mut found);
        assert!(found.iter().all(|&entry| entry == u32::MAX));
    }
    let one_group: Vec<u64> = (0..1000).map(|_| random.u64(..1 << 40)).collect();
    assert!(PerfectTable::of(members(&one_group)).is_none());
}
