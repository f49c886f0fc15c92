//! Threads that each read a block and draft its answers. Whoever finishes the block that is due
//! writes it, and any finished blocks behind it, so that no thread waits for a slower one.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{hint, thread};

use super::Error;
use super::draft::Draft;
use super::reader::Reader;
use super::sink::Sink;
use crate::text::Blocks;

/// The drafts beyond one for each thread. This bounds both the memory and how far a thread may get
/// ahead.
const SPARE_DRAFTS: usize = 3;

/// Most waits for a lock are over sooner than a sleeping thread could be woken.
const SPIN: Duration = Duration::from_micros(60);

struct Crew<'s, 'a, R, W> {
    /// The input, with the number of its next block.
    input: Mutex<(Blocks<R>, u64)>,
    queue: Mutex<Queue<'s, 'a, W>>,
    has_changed: Condvar,
    template: Reader<'a>,
}

struct Queue<'s, 'a, W> {
    unused: Vec<Draft<'a>>,
    /// The finished drafts by block number, each with whether there was a block to read.
    finished: BTreeMap<u64, (io::Result<bool>, Draft<'a>)>,
    due: u64,
    /// Taken out by the thread that is writing.
    sink: Option<&'s mut Sink<'a, W>>,
    is_over: bool,
    result: Option<Result<(), Error>>,
}

pub(super) fn run<'a, R: Read + Send, W: Write + Send>(
    blocks: Blocks<R>,
    sink: &mut Sink<'a, W>,
    threads: usize,
) -> Result<(), Error> {
    let template = sink.reader.ahead();
    let queue = Queue {
        unused: (0..threads + SPARE_DRAFTS).map(|_| Draft::new(sink.settings)).collect(),
        finished: BTreeMap::new(),
        due: 0,
        sink: Some(sink),
        is_over: false,
        result: None,
    };
    let crew = &Crew {
        input: Mutex::new((blocks, 0)),
        queue: Mutex::new(queue),
        has_changed: Condvar::new(),
        template,
    };
    thread::scope(|scope| {
        // A new thread may start on its parent's core. Sleeping until it has started lets the
        // scheduler part them at once, rather than milliseconds later.
        let (starting, all_started) = mpsc::channel::<()>();
        for starting in vec![starting; threads - 1] {
            let work = move || {
                drop(starting);
                crew.work();
            };
            // If the system refuses a thread, the others do its share.
            drop(thread::Builder::new().spawn_scoped(scope, work));
        }
        let _ = all_started.recv();
        crew.work();
    });
    let result = lock(&crew.queue).result.take();
    result.expect("only a result or a panic ends the run")
}

impl<'a, R: Read, W: Write> Crew<'_, 'a, R, W> {
    fn work(&self) {
        let _leaving = EndsTheRun(self);
        while let Some(mut draft) = self.unused_draft() {
            let (has_block, number) = {
                let (blocks, next) = &mut *lock(&self.input);
                *next += 1;
                (blocks.next(&mut draft.block), *next - 1)
            };
            if let Ok(true) = has_block {
                draft.answer(&self.template);
            }
            lock(&self.queue).finished.insert(number, (has_block, draft));
            self.write_all_due();
        }
    }

    fn unused_draft(&self) -> Option<Draft<'a>> {
        let must_wait = |queue: &mut Queue<'_, 'a, W>| queue.unused.is_empty() && !queue.is_over;
        let waited = self.has_changed.wait_while(lock(&self.queue), must_wait);
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
        if queue.is_over { None } else { queue.unused.pop() }
    }

    fn write_all_due(&self) {
        let mut queue = lock(&self.queue);
        let Some(sink) = queue.sink.take() else { return };
        while let Some((has_block, draft)) = queue.take_due() {
            drop(queue);
            if let Some(result) = sink.step(has_block, |sink| draft.submit(&self.template, sink)) {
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
        queue.sink = Some(sink);
    }
}

impl<'a, W> Queue<'_, 'a, W> {
    fn take_due(&mut self) -> Option<(io::Result<bool>, Draft<'a>)> {
        self.finished.remove(&self.due).inspect(|_| self.due += 1)
    }
}

/// Releases the other threads when one leaves, even by a panic in the caller's reader or writer.
struct EndsTheRun<'c, 's, 'a, R, W>(&'c Crew<'s, 'a, R, W>);

impl<R, W> Drop for EndsTheRun<'_, '_, '_, R, W> {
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
