//! Memory for answers, which is used again once Python has dropped them.
//!
//! The system clears each new page, and for a small table that takes as long as the lookups do. polars and
//! pyarrow avoid the same cost through their allocators. An allocator would have to clear the memory for
//! safe code too, so the last few blocks are kept here, with their old answers still in them.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use bytemuck::Pod;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

/// A smaller block comes from memory that the system's allocator keeps anyway.
const LEAST_KEPT_BYTES: usize = 1 << 18;
const MOST_KEPT_BYTES: usize = 128 << 20;
const MOST_KEPT_BLOCKS: usize = 8;

/// The oldest comes first. Nobody waits for this lock, which another thread may have held at a fork.
static SPARE: Mutex<Vec<Vec<Word>>> = Mutex::new(Vec::new());

/// It is aligned for any answer.
type Word = u128;

pub struct Block(Vec<Word>);

/// Room for so many answers. They start as anything, so each must be written.
pub struct Room<T> {
    block: Block,
    count: usize,
    answers: PhantomData<T>,
}

impl<T: Pod> Room<T> {
    /// If there is no memory, Python gets an error, where Rust would end the process.
    pub fn new(count: usize) -> PyResult<Self> {
        let words: usize = count.saturating_mul(size_of::<T>()).div_ceil(size_of::<Word>());
        let block = spare(words).or_else(|| bytemuck::try_zeroed_vec(words).ok());
        let lacking = || PyMemoryError::new_err(format!("there is no room for {count} answers"));
        Ok(Self { block: Block(block.ok_or_else(lacking)?), count, answers: PhantomData })
    }

    /// The block starts with the answers.
    pub fn into_block(self) -> Block {
        self.block
    }
}

/// Answers may live long, so they get no block that is much larger than they are.
fn spare(words: usize) -> Option<Vec<Word>> {
    let mut spare =
        (words >= LEAST_KEPT_BYTES / size_of::<Word>()).then(|| SPARE.try_lock().ok())??;
    let place: usize =
        spare.iter().rposition(|block| (words..=words + words / 4).contains(&block.len()))?;
    Some(spare.remove(place))
}

impl Drop for Block {
    fn drop(&mut self) {
        let bytes = |block: &Vec<Word>| size_of_val(&block[..]);
        let is_kept: bool = (LEAST_KEPT_BYTES..=MOST_KEPT_BYTES).contains(&bytes(&self.0));
        let Some(mut spare) = is_kept.then(|| SPARE.try_lock().ok()).flatten() else { return };
        spare.push(std::mem::take(&mut self.0));
        while spare.len() > MOST_KEPT_BLOCKS
            || spare.iter().map(bytes).sum::<usize>() > MOST_KEPT_BYTES
        {
            spare.remove(0);
        }
    }
}

impl<T: Pod> Deref for Room<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &bytemuck::cast_slice(&self.block.0)[..self.count]
    }
}

impl<T: Pod> DerefMut for Room<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut bytemuck::cast_slice_mut(&mut self.block.0)[..self.count]
    }
}
