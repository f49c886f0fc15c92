//! The string pool: the bytes of all keys in one array, [overlapped](crate::layout::exact::overlap)
//! where one ends as another starts.
//!
//! Keys have no terminator. Each slot stores where its key starts, and its length.
//!
//! ```text
//! keys   print, integer
//! pool   printeger          print starts at 0, and integer at 2
//! ```

use std::sync::Arc;

use super::slots::TextSlots;
use crate::layout::Values;
use crate::layout::exact::fields::window_interval;
use crate::layout::exact::overlap::HashedBlocks;
use crate::program::{Array, Body, Expr, IntType, Role, Text};

const POOL: Role = Role::new("pool", "stored", "the keys, overlapping where they can").of_text();

/// The longest overlap that is looked for. Each further byte takes a pass over the keys, and few
/// would gain by it.
const MAX_OVERLAP: usize = 64;

/// The pool's array, and where each key starts in it.
pub(super) struct StringPool {
    array: Arc<Array>,
    starts: Vec<i64>,
}

impl StringPool {
    /// Pools the keys, for reads of `window` bytes. A text may be compared with a key before their
    /// lengths are known to match, so the array is padded until the longest key fits at every
    /// start.
    pub fn new(keys: Vec<&[u8]>, window: usize) -> Self {
        let longest: usize = keys.iter().map(|key| key.len()).max().unwrap_or(0).max(window);
        let starts: Vec<i64> =
            HashedBlocks::new(keys.clone()).place(1, longest.min(MAX_OVERLAP)).starts;
        let stored = || keys.iter().zip(&starts).filter(|(key, _)| !key.is_empty());
        let last_start = stored().map(|(_, &start)| start).max().unwrap_or(0);
        let mut bytes: Vec<u8> = vec![0; last_start as usize + longest];
        stored()
            .for_each(|(key, &start)| bytes[start as usize..][..key.len()].copy_from_slice(key));
        let array = Array {
            element: IntType::unsigned(u8::BITS),
            length: bytes.len(),
            window,
            interval: window_interval(window),
            packing: None,
            contents: Box::new(move || bytes.clone()),
        };
        let start_of = |(key, &start): (&&[u8], &i64)| if key.is_empty() { 0 } else { start };
        Self { array: Arc::new(array), starts: keys.iter().zip(&starts).map(start_of).collect() }
    }

    /// For each slot, the length of its key, and where that starts.
    pub fn columns(&self, keys: &[Text], slots: &TextSlots) -> [Values; 2] {
        let lengths = slots.keys.iter().map(|&key| keys[key].len() as i64);
        let starts = slots.keys.iter().map(|&key| self.starts[key]);
        [Arc::new(lengths.collect()), Arc::new(starts.collect())]
    }

    /// The window of bytes from `index` on.
    pub fn read(&self, body: &mut Body<'_>, index: Expr) -> Expr {
        body.element(&self.array, POOL, &index)
    }
}
