//! The threads: an ordered pipeline for streams, and a plain parallel loop for slices and indexes.
//!
//! In the pipeline, [`run`], every thread repeats three steps:
//!
//! 1. Under a lock, it reads the next block, which gets a number.
//! 2. With no lock, it makes a [`BlockDraft`] of the block. This is most of the work.
//! 3. It puts the draft in a reorder buffer. If the draft whose turn has come is there, it submits
//!    that one, and any finished ones behind it.
//!
//! So there is no thread just for reading or writing, and none waits for a slower one: if block 8
//! is finished before block 7, its thread goes on to block 9, and the thread of 7 submits both.
//! Drafts come from a fixed pool and go back to it, which bounds the memory.
//!
//! [`for_each_parallel`] is the parallel loop. Both use scoped threads, which last for one call.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{hint, thread};

use crate::text::{BlockReader, TextBlock};

/// Reading and submitting take turns, so more threads would add memory and no speed.
const MAX_THREADS: usize = 16;

/// The drafts in the pool beyond one for each thread. This bounds both the memory and how far a
/// thread may get ahead.
const EXTRA_DRAFTS: usize = 3;

/// How long to spin for a lock before sleeping. Most waits are over sooner than a sleeping thread
/// could be woken.
const SPIN: Duration = Duration::from_micros(60);

/// The work on one block that needs nothing from those before it, with the memory for that work.
pub(crate) trait BlockDraft: Send {
    /// The buffer into which the next block is read.
    fn block(&mut self) -> &mut TextBlock;

    /// Does the work on the block that has been read.
    fn make(&mut self);
}

/// The receiver of the drafts, in order. Each comes with the outcome of its read: `Ok(false)` at
/// the end of the input. Returning `Some` ends the run with that result.
type Submit<'s, D, T> = &'s mut (dyn FnMut(io::Result<bool>, &D) -> Option<T> + Send);

/// All that the threads of one run share.
struct Pipeline<'s, R, D, T> {
    /// The input, with the number of its next block.
    input: Mutex<(&'s mut BlockReader<R>, u64)>,
    queue: Mutex<DraftQueue<'s, D, T>>,
    /// Signals that a draft has come back to an empty pool, or that the run is over.
    has_changed: Condvar,
}

/// The drafts that no thread is working on.
struct DraftQueue<'s, D, T> {
    /// The pool.
    unused: Vec<D>,
    /// The reorder buffer: finished drafts by block number, each with the outcome of its read.
    finished: BTreeMap<u64, (io::Result<bool>, D)>,
    /// The number of the block to submit next.
    next_to_submit: u64,
    /// `None` while a thread is submitting, which keeps any other from doing so.
    submit: Option<Submit<'s, D, T>>,
    is_over: bool,
    result: Option<T>,
}

/// A pool of drafts for [`run`], with enough for up to `threads` threads.
pub(crate) fn drafts<D>(threads: usize, new: impl Fn() -> D) -> Vec<D> {
    std::iter::repeat_with(new).take(threads.min(MAX_THREADS) + EXTRA_DRAFTS).collect()
}

/// Takes all further blocks through a pool from [`drafts`], on as many threads as that is for.
/// Returns the result with which `submit` ends the run.
pub(crate) fn run<'s, D: BlockDraft, T: Send>(
    blocks: &'s mut BlockReader<impl Read + Send>,
    drafts: Vec<D>,
    submit: Submit<'s, D, T>,
) -> T {
    let threads: usize = drafts.len() - EXTRA_DRAFTS;
    let queue = DraftQueue {
        unused: drafts,
        finished: BTreeMap::new(),
        next_to_submit: 0,
        submit: Some(submit),
        is_over: false,
        result: None,
    };
    let pipeline = &Pipeline {
        input: Mutex::new((blocks, 0)),
        queue: Mutex::new(queue),
        has_changed: Condvar::new(),
    };
    on_threads(threads, || pipeline.work());
    let result = lock(&pipeline.queue).result.take();
    result.expect("only a result or a panic ends the run")
}

/// As many threads as are wanted, or else one for each core.
pub(crate) fn thread_count(wanted: Option<NonZeroUsize>) -> usize {
    wanted.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
}

/// How many threads are worth using for this many keys, up to the number that is `wanted`.
pub fn threads_for(keys: usize, wanted: Option<NonZeroUsize>) -> usize {
    const MIN_SHARE: usize = 1 << 16;
    let useful: usize = (keys / MIN_SHARE).min(MAX_THREADS);
    // Counting the cores takes longer than a short slice does.
    if useful < 2 { 1 } else { thread_count(wanted).min(useful) }
}

/// Does each job on whichever of `threads` threads is free first. The caller's thread is among
/// them.
pub fn for_each_parallel<Job>(
    threads: usize,
    jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(Job) + Sync,
) {
    let waiting = Mutex::new(jobs);
    on_threads(threads, || std::iter::from_fn(|| lock(&waiting).next()).for_each(&work));
}

/// Calls `work` on each of `threads` threads, the caller's included. If the system refuses some,
/// the others do their share.
fn on_threads(threads: usize, work: impl Fn() + Sync) {
    thread::scope(|scope| {
        // A new thread may start on its parent's core. Sleeping until it has started lets the
        // scheduler part them at once, rather than milliseconds later.
        let (starting, all_started) = mpsc::channel::<()>();
        for starting in vec![starting; threads - 1] {
            let start = || {
                drop(starting);
                work();
            };
            drop(thread::Builder::new().spawn_scoped(scope, start));
        }
        let _ = all_started.recv();
        work();
    });
}

impl<R: Read, D: BlockDraft, T> Pipeline<'_, R, D, T> {
    /// One thread's loop, until the run is over.
    fn work(&self) {
        let _stop_on_drop = StopOnDrop(self);
        while let Some(mut draft) = self.unused_draft() {
            let (has_block, number) = {
                let (blocks, next) = &mut *lock(&self.input);
                *next += 1;
                (blocks.next(draft.block()), *next - 1)
            };
            if let Ok(true) = has_block {
                draft.make();
            }
            lock(&self.queue).finished.insert(number, (has_block, draft));
            self.submit_in_order();
        }
    }

    /// Waits for a draft from the pool. Returns `None` once the run is over.
    fn unused_draft(&self) -> Option<D> {
        let must_wait =
            |queue: &mut DraftQueue<'_, D, T>| queue.unused.is_empty() && !queue.is_over;
        let waited = self.has_changed.wait_while(lock(&self.queue), must_wait);
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
        if queue.is_over { None } else { queue.unused.pop() }
    }

    /// Submits the finished drafts that are next in order, unless another thread is doing so. The
    /// lock is not held during a submission.
    fn submit_in_order(&self) {
        let mut queue = lock(&self.queue);
        let Some(submit) = queue.submit.take() else { return };
        while let Some((has_block, draft)) = queue.take_next() {
            drop(queue);
            if let Some(result) = submit(has_block, &draft) {
                let mut queue = lock(&self.queue);
                (queue.result, queue.is_over) = (Some(result), true);
                return;
            }
            queue = lock(&self.queue);
            if queue.unused.is_empty() {
                self.has_changed.notify_all();
            }
            queue.unused.push(draft);
        }
        queue.submit = Some(submit);
    }
}

impl<D, T> DraftQueue<'_, D, T> {
    fn take_next(&mut self) -> Option<(io::Result<bool>, D)> {
        self.finished.remove(&self.next_to_submit).inspect(|_| self.next_to_submit += 1)
    }
}

/// Releases the other threads when one leaves, even by a panic in the caller's reader or writer.
struct StopOnDrop<'c, 's, R, D, T>(&'c Pipeline<'s, R, D, T>);

impl<R, D, T> Drop for StopOnDrop<'_, '_, R, D, T> {
    fn drop(&mut self) {
        lock(&self.0.queue).is_over = true;
        self.0.has_changed.notify_all();
    }
}

/// Locks a mutex, spinning briefly before it sleeps. Poison is ignored, since a panic reaches the
/// caller anyway when the threads are joined.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    let mut spinning_since: Option<Instant> = None;
    loop {
        match mutex.try_lock() {
            Ok(guard) => return guard,
            Err(_) if spinning_since.get_or_insert_with(Instant::now).elapsed() < SPIN => {
                hint::spin_loop()
            }
            Err(_) => return mutex.lock().unwrap_or_else(PoisonError::into_inner),
        }
    }
}
