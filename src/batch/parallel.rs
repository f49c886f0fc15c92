//! Threads that each read a block and make a draft of it. Whoever finishes the block that is due
//! submits it, and any finished blocks behind it, so that no thread waits for a slower one.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{hint, thread};

use crate::text::{Block, Blocks};

/// Reading and submitting take turns, so more threads would add memory and no speed.
const MOST_THREADS: usize = 16;

/// The drafts beyond one for each thread. This bounds both the memory and how far a thread may get
/// ahead.
const SPARE_DRAFTS: usize = 3;

/// Most waits for a lock are over sooner than a sleeping thread could be woken.
const SPIN: Duration = Duration::from_micros(60);

/// The work on one block that needs nothing from those before it.
pub(crate) trait Draft: Send {
    fn block(&mut self) -> &mut Block;

    fn make(&mut self);
}

/// It is given each draft in order, with whether there was a block to read. A result ends the run.
type Submit<'s, D, T> = &'s mut (dyn FnMut(io::Result<bool>, &D) -> Option<T> + Send);

struct Crew<'s, R, D, T> {
    /// The input, with the number of its next block.
    input: Mutex<(&'s mut Blocks<R>, u64)>,
    queue: Mutex<Queue<'s, D, T>>,
    has_changed: Condvar,
}

struct Queue<'s, D, T> {
    unused: Vec<D>,
    /// The finished drafts by block number, each with whether there was a block to read.
    finished: BTreeMap<u64, (io::Result<bool>, D)>,
    due: u64,
    /// Taken out by the thread that is submitting.
    submit: Option<Submit<'s, D, T>>,
    is_over: bool,
    result: Option<T>,
}

/// Enough for up to so many threads.
pub(crate) fn drafts<D>(threads: usize, new: impl Fn() -> D) -> Vec<D> {
    std::iter::repeat_with(new).take(threads.min(MOST_THREADS) + SPARE_DRAFTS).collect()
}

/// Takes all further blocks through the [`drafts`], on as many threads as those are for.
pub(crate) fn run<'s, D: Draft, T: Send>(
    blocks: &'s mut Blocks<impl Read + Send>,
    drafts: Vec<D>,
    submit: Submit<'s, D, T>,
) -> T {
    let threads: usize = drafts.len() - SPARE_DRAFTS;
    let queue = Queue {
        unused: drafts,
        finished: BTreeMap::new(),
        due: 0,
        submit: Some(submit),
        is_over: false,
        result: None,
    };
    let crew = &Crew {
        input: Mutex::new((blocks, 0)),
        queue: Mutex::new(queue),
        has_changed: Condvar::new(),
    };
    on_threads(threads, || crew.work());
    let result = lock(&crew.queue).result.take();
    result.expect("only a result or a panic ends the run")
}

/// As many as are wanted, or else one for each core.
pub(crate) fn thread_count(wanted: Option<NonZeroUsize>) -> usize {
    wanted.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
}

/// How many threads are worth starting for so many keys.
pub fn threads_for(keys: usize, wanted: Option<NonZeroUsize>) -> usize {
    const LEAST_SHARE: usize = 1 << 16;
    let useful: usize = (keys / LEAST_SHARE).min(MOST_THREADS);
    // Counting the cores takes longer than a short slice does.
    if useful < 2 { 1 } else { thread_count(wanted).min(useful) }
}

/// Does each job on whichever of so many threads is free first. The caller's is among them.
pub fn share_out<Job>(
    threads: usize,
    jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(Job) + Sync,
) {
    let waiting = Mutex::new(jobs);
    on_threads(threads, || std::iter::from_fn(|| lock(&waiting).next()).for_each(&work));
}

/// Does the work on so many threads, the caller's included. The system may refuse some.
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

impl<R: Read, D: Draft, T> Crew<'_, R, D, T> {
    fn work(&self) {
        let _leaving = EndsTheRun(self);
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
            self.submit_all_due();
        }
    }

    fn unused_draft(&self) -> Option<D> {
        let must_wait = |queue: &mut Queue<'_, D, T>| queue.unused.is_empty() && !queue.is_over;
        let waited = self.has_changed.wait_while(lock(&self.queue), must_wait);
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
        if queue.is_over { None } else { queue.unused.pop() }
    }

    fn submit_all_due(&self) {
        let mut queue = lock(&self.queue);
        let Some(submit) = queue.submit.take() else { return };
        while let Some((has_block, draft)) = queue.take_due() {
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

impl<D, T> Queue<'_, D, T> {
    fn take_due(&mut self) -> Option<(io::Result<bool>, D)> {
        self.finished.remove(&self.due).inspect(|_| self.due += 1)
    }
}

/// Releases the other threads when one leaves, even by a panic in the caller's reader or writer.
struct EndsTheRun<'c, 's, R, D, T>(&'c Crew<'s, R, D, T>);

impl<R, D, T> Drop for EndsTheRun<'_, '_, R, D, T> {
    fn drop(&mut self) {
        lock(&self.0.queue).is_over = true;
        self.0.has_changed.notify_all();
    }
}

/// A panic reaches the caller when the threads are joined, so poison has nothing to add.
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
