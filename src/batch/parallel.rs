//! Threads that each read a block, draft its answers, and write them in their turn.
//!
//! A block stays in one core's cache from the read to the write. A draft is made without knowing
//! what came before, so the sink adopts it only if that made no difference. Otherwise the sink
//! reads the block again itself, which is why errors never depend on the number of threads.

use std::io::{Read, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::output::Output;
use super::reader::Reader;
use super::sink::Sink;
use super::{Error, Summary};
use crate::text::{Block, Blocks, Cursor};

/// Most waits are over sooner than a sleeping thread could be woken, so a thread first polls.
const POLLS: u32 = 200;

/// The turn once the run is over.
const NOBODY: u64 = u64::MAX;

struct Crew<'a, R, W> {
    /// With the number of the next block.
    input: Mutex<(Blocks<R>, u64)>,
    /// With the run's result.
    sink: Mutex<(Sink<'a, W>, Option<Result<Summary, Error>>)>,
    /// The block to be written next. It changes only while `sink` is held.
    turn: AtomicU64,
    turn_changed: Condvar,
}

pub(super) fn run<R: Read + Send, W: Write + Send>(
    blocks: Blocks<R>,
    sink: Sink<'_, W>,
    threads: usize,
    read_size: usize,
    on_error: &(dyn Fn(&Error) + Sync),
) -> Result<Summary, Error> {
    let template = sink.reader.draft();
    let crew = Crew {
        input: Mutex::new((blocks, 0)),
        sink: Mutex::new((sink, None)),
        turn: AtomicU64::new(0),
        turn_changed: Condvar::new(),
    };
    let work = || crew.work(&template, Block::new(read_size), on_error);
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        for _ in 1..threads {
            drop(thread::Builder::new().spawn_scoped(scope, work));
        }
        work();
    });
    let result = lock(&crew.sink).1.take();
    result.expect("only a result or a panic ends the run")
}

impl<'a, R: Read, W: Write> Crew<'a, R, W> {
    fn work(&self, template: &Reader<'a>, mut block: Block, on_error: &dyn Fn(&Error)) {
        let _leaving = EndsTheRun(self);
        let mut answers = Output::default();
        loop {
            let (has_block, number) = {
                let mut input =
                    poll(|| self.input.try_lock().ok()).unwrap_or_else(|| lock(&self.input));
                if self.turn.load(Ordering::Acquire) == NOBODY {
                    return;
                }
                input.1 += 1;
                (input.0.next(&mut block), input.1 - 1)
            };
            let draft = matches!(has_block, Ok(true))
                .then(|| Draft::new(template, block.cursor(), &mut answers));

            let has_come = || self.turn.load(Ordering::Acquire) >= number;
            poll(|| has_come().then_some(()));
            let waited = self.turn_changed.wait_while(lock(&self.sink), |_| !has_come());
            let (sink, result) = &mut *waited.unwrap_or_else(PoisonError::into_inner);
            if self.turn.load(Ordering::Acquire) == NOBODY {
                return;
            }
            *result = sink
                .step(has_block, |sink| draft.map_or(Ok(()), |draft| draft.submit(sink, &answers)));
            if let Some(result) = result {
                if let Err(error) = result {
                    on_error(error);
                }
                return;
            }
            self.turn.store(number + 1, Ordering::Release);
            self.turn_changed.notify_all();
        }
    }
}

/// Releases the other threads when one leaves, even by a panic in the caller's reader or writer.
struct EndsTheRun<'c, 'a, R, W>(&'c Crew<'a, R, W>);

impl<R, W> Drop for EndsTheRun<'_, '_, R, W> {
    fn drop(&mut self) {
        let _held = lock(&self.0.sink);
        self.0.turn.store(NOBODY, Ordering::Release);
        self.0.turn_changed.notify_all();
    }
}

struct Draft<'a, 'b> {
    /// Lines that make no sense alone, such as the end of a query from the block before.
    head: Cursor<'b>,
    body: Cursor<'b>,
    /// The state after the body, unless the body has an error.
    reader: Option<Reader<'a>>,
}

impl<'a, 'b> Draft<'a, 'b> {
    fn new(template: &Reader<'a>, block: Cursor<'b>, answers: &mut Output) -> Self {
        let mut read_from = |mut cursor: Cursor<'b>| -> (Reader<'a>, Result<(), Cursor<'b>>) {
            let mut reader = template.clone();
            answers.truncate(0);
            let result = reader.read(&mut cursor, answers).map_err(|_| cursor);
            (reader, result)
        };
        let (body, (reader, result)) = match read_from(block) {
            (reader, Err(after_fault)) if reader.is_fresh() => {
                (after_fault, read_from(after_fault))
            }
            first_try => (block, first_try),
        };
        Self { head: block.up_to(body), body, reader: result.is_ok().then_some(reader) }
    }

    fn submit(self, sink: &mut Sink<'a, impl Write>, answers: &Output) -> Result<(), Error> {
        sink.answer(self.head)?;
        if self.reader.is_some_and(|draft| sink.reader.adopt(&draft)) {
            sink.write(answers)
        } else {
            sink.answer(self.body)
        }
    }
}

fn poll<T>(ready: impl Fn() -> Option<T>) -> Option<T> {
    (0..POLLS).find_map(|_| {
        ready().or_else(|| {
            thread::yield_now();
            None
        })
    })
}

/// A panic reaches the caller when the threads are joined, so poison has nothing to add.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
