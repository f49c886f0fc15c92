//! The bytes of all keys in one array, in which each starts within another where it can.

use std::sync::Arc;

use super::slots::Slots;
use crate::layout::Values;
use crate::layout::exact::fields::window_interval;
use crate::layout::exact::overlap::HashedBlocks;
use crate::program::{Array, Body, Expr, IntType, Role, Text};

const POOL: Role = Role::new("pool", "stored", "the keys, overlapping where they can").of_text();

/// Each further byte of overlap takes a pass over the keys, and few keys would gain by it.
const MOST_SHARED: usize = 64;

pub(super) struct Pool {
    array: Arc<Array>,
    starts: Vec<i64>,
}

impl Pool {
    /// A read takes `window` bytes. A text is compared with any key before its length is known to
    /// match, so the longest key would fit at every start.
    pub fn new(keys: Vec<&[u8]>, window: usize) -> Self {
        let longest: usize = keys.iter().map(|key| key.len()).max().unwrap_or(0).max(window);
        let starts: Vec<i64> =
            HashedBlocks::new(keys.clone()).place(1, longest.min(MOST_SHARED)).starts;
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
    pub fn columns(&self, keys: &[Text], slots: &Slots) -> [Values; 2] {
        let lengths = slots.keys.iter().map(|&key| keys[key].len() as i64);
        let starts = slots.keys.iter().map(|&key| self.starts[key]);
        [Arc::new(lengths.collect()), Arc::new(starts.collect())]
    }

    pub fn read(&self, body: &mut Body<'_>, index: Expr) -> Expr {
        body.element(&self.array, POOL, &index)
    }
}
