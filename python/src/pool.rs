//! A pool of memory for answers, which is used again once Python has dropped them.
//!
//! The operating system clears each new page, and for a small table that takes as long as the
//! lookups do. polars and pyarrow avoid the same cost through their allocators. That would not be
//! enough here, since safe code needs initialised memory, which would have to be cleared again. So
//! the last few blocks are kept with their old answers still in them, and are simply overwritten.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use bytemuck::Pod;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

/// A smaller block is not pooled, since the system's allocator keeps such memory anyway.
const MIN_KEPT_BYTES: usize = 1 << 18;
/// The most that the pool holds in all.
const MAX_KEPT_BYTES: usize = 128 << 20;
const MAX_KEPT_BLOCKS: usize = 8;

/// The free blocks, oldest first. The lock is only ever tried, and never waited for: in a forked
/// process, it may be held by a thread that no longer exists.
static POOL: Mutex<Vec<Vec<AlignedWord>>> = Mutex::new(Vec::new());

/// The unit of a block, whose alignment suits any answer.
type AlignedWord = u128;

/// Memory that returns to the pool when it is dropped.
pub struct PooledBlock(Vec<AlignedWord>);

/// A slice of answers in pooled memory. Its items start with arbitrary values, so each must be
/// written.
pub struct AnswerBuffer<T> {
    block: PooledBlock,
    count: usize,
    answers: PhantomData<T>,
}

impl<T: Pod> AnswerBuffer<T> {
    /// A buffer of `count` answers. If memory runs out, Python gets a `MemoryError`, where a plain
    /// `Vec` would abort the process.
    pub fn new(count: usize) -> PyResult<Self> {
        let words: usize = count.saturating_mul(size_of::<T>()).div_ceil(size_of::<AlignedWord>());
        let block = take_from_pool(words).or_else(|| bytemuck::try_zeroed_vec(words).ok());
        let out_of_memory =
            || PyMemoryError::new_err(format!("there is no room for {count} answers"));
        Ok(Self {
            block: PooledBlock(block.ok_or_else(out_of_memory)?),
            count,
            answers: PhantomData,
        })
    }

    /// Gives up the memory, which has the answers at its start.
    pub fn into_block(self) -> PooledBlock {
        self.block
    }
}

/// The newest free block of at least `words` words. Answers may live long, so a block that is more
/// than a quarter too large is not used.
fn take_from_pool(words: usize) -> Option<Vec<AlignedWord>> {
    if words < MIN_KEPT_BYTES / size_of::<AlignedWord>() {
        return None;
    }
    let mut pool = POOL.try_lock().ok()?;
    let place: usize =
        pool.iter().rposition(|block| (words..=words + words / 4).contains(&block.len()))?;
    Some(pool.remove(place))
}

impl Drop for PooledBlock {
    fn drop(&mut self) {
        let bytes = |block: &Vec<AlignedWord>| size_of_val(&block[..]);
        if !(MIN_KEPT_BYTES..=MAX_KEPT_BYTES).contains(&bytes(&self.0)) {
            return;
        }
        let Ok(mut pool) = POOL.try_lock() else { return };
        pool.push(std::mem::take(&mut self.0));
        while pool.len() > MAX_KEPT_BLOCKS || pool.iter().map(bytes).sum::<usize>() > MAX_KEPT_BYTES
        {
            pool.remove(0);
        }
    }
}

impl<T: Pod> Deref for AnswerBuffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &bytemuck::cast_slice(&self.block.0)[..self.count]
    }
}

impl<T: Pod> DerefMut for AnswerBuffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut bytemuck::cast_slice_mut(&mut self.block.0)[..self.count]
    }
}
