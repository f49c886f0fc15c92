//! The index of keys that take 128 bits: IPv6 addresses, and the decimals at which bands start.
//!
//! Neither spreads evenly enough for buckets, so this is a binary search. All the searches of a run take
//! each step together, and none branches on what it finds.

use super::overlaps::Span;

pub(super) struct Wide {
    /// What is added to a key, so that the order is that of unsigned numbers.
    bias: u128,
    /// Where each range starts, and each gap between two. The first is 0.
    starts: Vec<u128>,
    /// The entry of each. A gap has all ones.
    entries: Vec<u32>,
}

impl Wide {
    pub fn new(bias: u128) -> Self {
        Self { bias, starts: vec![0], entries: vec![u32::MAX] }
    }

    /// Adds a range above all those before.
    pub fn push(&mut self, Span { first, last, entry }: Span) {
        if self.starts.last() == Some(&first) {
            self.starts.pop();
            self.entries.pop();
        }
        self.starts.push(first);
        self.entries.push(entry);
        self.starts.extend(last.checked_add(1));
        self.entries.resize(self.starts.len(), u32::MAX);
    }

    /// Lets each range run on to the next, and the last to the end.
    pub fn close_gaps(&mut self) {
        let is_kept: Vec<bool> =
            (0..).zip(&self.entries).map(|(at, &entry)| at == 0 || entry != u32::MAX).collect();
        let (mut of_starts, mut of_entries) = (is_kept.iter(), is_kept.iter());
        self.starts.retain(|_| of_starts.next() == Some(&true));
        self.entries.retain(|_| of_entries.next() == Some(&true));
    }

    #[inline(always)]
    pub fn find(&self, keys: &[i128], entries: &mut [u32]) {
        entries.fill(0);
        let mut open: usize = self.starts.len();
        while open > 1 {
            let half: usize = open / 2;
            for (passed, &key) in entries.iter_mut().zip(keys) {
                let passes: bool =
                    self.starts[*passed as usize + half] <= (key as u128).wrapping_add(self.bias);
                *passed += u32::from(passes) * half as u32;
            }
            open -= half;
        }
        entries.iter_mut().for_each(|entry| *entry = self.entries[*entry as usize]);
    }
}
