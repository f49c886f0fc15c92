//! Gathers the keys of a table's entries, in any order, for `choice` to index.
//!
//! A table may have millions of keys, so they are held in the smallest form that has sufficed so
//! far:
//!
//! | the keys so far | are held in |
//! |---|---|
//! | single keys that one 64-bit type holds | `firsts` |
//! | the same, with a range among them | `firsts` and `lasts` |
//! | IPv6 addresses, or bands | `wide` |
//! | text | `text_keys` |
//!
//! The first key that needs a larger form converts those before it. The least and the greatest key,
//! and whether they are in order, are tracked on the way, so that choosing the index takes no
//! further pass.

use super::error::{BuildError, MAX_BYTES, MAX_ENTRIES, MAX_ENTRY_BYTES};
use super::overlaps::{Overlaps, SIGN_BIAS};
use super::text_key;
use super::texts::TextArena;
use crate::text::key::IPV4_MAPPED_BASE;

/// The keys of each entry so far, and the rules for indexing them.
pub(crate) struct IndexBuilder {
    /// Whether keys of text that differ only in the case of ASCII letters are the same.
    pub ignores_case: bool,
    pub overlaps: Overlaps,
    /// Whether each key is in fixed point, and starts a band that runs to the next.
    pub has_bands: bool,
    /// How many threads may build the index.
    pub threads: usize,
    pub(super) text_keys: TextArena,
    /// How many columns make a key of text.
    pub(super) key_columns: usize,
    /// The first and the last key of each entry, once any takes more than 64 bits.
    /// [`IndexBuilder::bias`] is added to them.
    pub(super) wide: Vec<[u128; 2]>,
    /// The low 64 bits of each entry's first key.
    pub(super) firsts: Vec<u64>,
    /// The low 64 bits of each entry's last key. This is empty until some entry has a range.
    pub(super) lasts: Vec<u64>,
    /// The least key in `firsts`, in full. With it, the low 64 bits give any key back.
    pub(super) least: i128,
    /// The greatest key in `firsts` or `lasts`, in full.
    pub(super) most: i128,
    /// Whether each entry's keys are above all those before.
    pub(super) is_in_order: bool,
}

/// Whether one 64-bit type, signed or not, holds both numbers.
fn is_narrow(least: i128, most: i128) -> bool {
    least >= i64::MIN.into()
        && most <= if least < 0 { i64::MAX.into() } else { i128::from(u64::MAX) }
}

impl IndexBuilder {
    pub fn new() -> Self {
        Self {
            ignores_case: false,
            overlaps: Overlaps::default(),
            has_bands: false,
            threads: 1,
            key_columns: 1,
            wide: Vec::new(),
            text_keys: TextArena::new(),
            firsts: Vec::new(),
            lasts: Vec::new(),
            least: i128::MAX,
            most: i128::MIN,
            is_in_order: true,
        }
    }

    /// Makes room for keys of text. Memory that grows by doubling is slower to fill, and to read.
    pub fn reserve_texts(&mut self, count: usize, bytes: usize) {
        self.text_keys.starts.reserve(count.min(MAX_ENTRIES));
        self.text_keys.bytes.reserve(bytes.min(MAX_BYTES));
    }

    /// Adds the next entry's keys, from `first` to `last`. One 64-bit type must hold all the
    /// table's keys.
    #[inline(always)]
    pub fn push_keys(&mut self, first: i128, last: i128) -> Result<(), BuildError> {
        let (least, most) = (self.least.min(first), self.most.max(last));
        match () {
            _ if first > last => return Err(BuildError::EmptyRange),
            _ if !is_narrow(least, most) => return Err(BuildError::KeysTooWide),
            _ if self.firsts.len() == MAX_ENTRIES => return Err(BuildError::TooMany),
            _ => {}
        }
        if first < last || !self.lasts.is_empty() {
            self.lasts.extend_from_slice(&self.firsts[self.lasts.len()..]);
            self.lasts.push(last as u64);
        }
        self.firsts.push(first as u64);
        self.is_in_order &= first > self.most;
        (self.least, self.most) = (least, most);
        Ok(())
    }

    /// Adds the next entry's keys, which may also be those of IPv6 addresses or of bands.
    #[inline(always)]
    pub fn push_any_keys(&mut self, first: i128, last: i128) -> Result<(), BuildError> {
        match self.wide.is_empty()
            && !self.has_bands
            && is_narrow(first, first)
            && is_narrow(last, last)
        {
            true => self.push_keys(first, last),
            false => {
                self.push_wide([first, last].map(|key| (key as u128).wrapping_add(self.bias())))
            }
        }
    }

    /// Adds the next entry's keys with the bias added already, as the first and the last of some
    /// IPv6 addresses have it.
    pub fn push_wide(&mut self, [first, last]: [u128; 2]) -> Result<(), BuildError> {
        if !self.firsts.is_empty() {
            self.widen()?;
        }
        match () {
            _ if first > last => return Err(BuildError::EmptyRange),
            _ if self.wide.len() == MAX_ENTRIES => return Err(BuildError::TooMany),
            _ => self.wide.push([first, last]),
        }
        Ok(())
    }

    /// Makes each key so far the IPv6 address that it is mapped to.
    fn widen(&mut self) -> Result<(), BuildError> {
        let least: i128 = self.least;
        let lowest: u128 =
            IPV4_MAPPED_BASE.checked_add_signed(least).ok_or(BuildError::KeysTooWide)?;
        let widened = |key: u64| lowest + u128::from(key.wrapping_sub(least as u64));
        let (firsts, lasts) = (std::mem::take(&mut self.firsts), std::mem::take(&mut self.lasts));
        let lasts: &[u64] = if lasts.is_empty() { &firsts } else { &lasts };
        self.wide =
            firsts.iter().zip(lasts).map(|(&first, &last)| [first, last].map(widened)).collect();
        Ok(())
    }

    /// What is added to a wide key to make it unsigned and keep its order. For an address, that
    /// gives the address back.
    pub(super) fn bias(&self) -> u128 {
        if self.has_bands { SIGN_BIAS } else { IPV4_MAPPED_BASE }
    }

    /// Adds the key of the next entry, where keys are text. Its cells are
    /// [escaped](text_key::escaped).
    #[inline(always)]
    pub fn push_text_key(
        &mut self,
        cells: impl ExactSizeIterator<Item: AsRef<[u8]>>,
    ) -> Result<(), BuildError> {
        let keys: &mut TextArena = &mut self.text_keys;
        let before: usize = keys.bytes.len();
        self.key_columns = cells.len();
        match self.key_columns {
            1 => cells.for_each(|only| keys.bytes.push(only.as_ref())),
            _ => text_key::push_joined(cells, &mut keys.bytes),
        }
        let outcome: Result<(), BuildError> = match () {
            _ if keys.open_length() > MAX_ENTRY_BYTES => Err(BuildError::EntryTooLong),
            _ if keys.bytes.len() > MAX_BYTES => Err(BuildError::TooLong),
            _ if keys.count() == MAX_ENTRIES => Err(BuildError::TooMany),
            _ => Ok(()),
        };
        match outcome {
            Ok(()) => keys.end_text(),
            Err(_) => keys.bytes.truncate(before),
        }
        outcome
    }
}

/// The ways to add many keys at once: a kernel's run, or all that another thread has gathered.
#[cfg(feature = "cli")]
impl IndexBuilder {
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
        if !(are_singles && are_small && self.firsts.len() + firsts.len() <= MAX_ENTRIES) {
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
        if self.text_keys.bytes.len() + other.text_keys.bytes.len() > MAX_BYTES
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
