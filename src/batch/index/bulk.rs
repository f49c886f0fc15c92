//! Adds many keys at once: a kernel's run, or all that another thread has gathered.

use super::error::{MOST_BYTES, MOST_ENTRIES};
use super::keys::{Keys, is_narrow};

impl Keys {
    /// Adds the first and the last key of each entry in a kernel's run. Returns how many it has
    /// taken: it stops before one that would be an error.
    ///
    /// Single keys from 0 to `i64::MAX` take a quick path. The caller shows that keys are single by
    /// passing one slice twice.
    pub fn push_run_keys(&mut self, firsts: &[i128], lasts: &[i128]) -> usize {
        let are_singles: bool = std::ptr::eq(firsts, lasts)
            && self.lasts.is_empty()
            && self.wide.is_empty()
            && !self.has_bands;
        let are_small: bool = firsts.iter().fold(0, |all, key| all | key) >> (i64::BITS - 1) == 0;
        if !(are_singles && are_small && self.firsts.len() + firsts.len() <= MOST_ENTRIES) {
            let keys = firsts.iter().zip(lasts);
            return keys
                .take_while(|&(&first, &last)| self.push_any_keys(first, last).is_ok())
                .count();
        }
        let start: usize = self.firsts.len();
        self.firsts.extend(firsts.iter().map(|&key| key as u64));
        let keys: &[u64] = &self.firsts[start..];
        self.is_in_order &= firsts[0] > self.most && keys.is_sorted_by(|one, next| one < next);
        let widen = |[least, most]: [u64; 2], &key: &u64| [least.min(key), most.max(key)];
        let [least, most] = keys.iter().fold([u64::MAX, 0], widen).map(i128::from);
        (self.least, self.most) = (self.least.min(least), self.most.max(most));
        firsts.len()
    }

    /// Drops all keys, and keeps the memory.
    pub fn clear(&mut self) {
        self.text_keys.clear();
        self.firsts.clear();
        self.lasts.clear();
        self.wide.clear();
        (self.least, self.most, self.is_in_order) = (i128::MAX, i128::MIN, true);
    }

    /// Adds all the other's keys. Returns false, and adds none, if the two differ in width, or
    /// would pass a limit together.
    pub fn append(&mut self, other: &Self) -> bool {
        let (least, most) = (self.least.min(other.least), self.most.max(other.most));
        if self.text_keys.bytes.len() + other.text_keys.bytes.len() > MOST_BYTES
            || self.wide.is_empty() != other.wide.is_empty()
            || !(other.firsts.is_empty() || is_narrow(least, most))
        {
            return false;
        }
        if !self.lasts.is_empty() || !other.lasts.is_empty() {
            self.lasts.extend_from_slice(&self.firsts[self.lasts.len()..]);
            self.lasts.extend(if other.lasts.is_empty() { &other.firsts } else { &other.lasts });
        }
        self.firsts.extend(&other.firsts);
        self.wide.extend(&other.wide);
        self.is_in_order &= other.is_in_order && other.least > self.most;
        (self.least, self.most) = (least, most);
        self.text_keys.append(&other.text_keys);
        true
    }
}
