//! Long work, done so that other Python threads go on and Ctrl-C is heard.
//!
//! Python's handler of a signal only sets a flag, which its main thread has to look at. So the calling
//! thread takes the GIL back for a moment, many times a second.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use dabiao::bindings::{Interrupt, RowFinder, share_out, threads_for};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

pub const BATCH: usize = RowFinder::BATCH;

const LISTENING_INTERVAL: Duration = Duration::from_millis(50);

/// Fewer items than this take less time than it may take to get the GIL back.
const LEAST_LONG: usize = 1 << 12;

/// As much as a program's main thread has, which the limits on nesting count on.
const STACK_BYTES: usize = 8 << 20;

/// A panic would reach Python as an exception that `except Exception` lets through.
pub fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(bug(&*panic)))
}

fn bug(panic: &dyn Any) -> PyErr {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let reason: &str = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
    PyRuntimeError::new_err(format!("this is a bug in dabiao: {reason}"))
}

/// Lets go of the GIL, if there are enough items for that to be worth it.
pub fn detached<T: Send>(py: Python<'_>, items: usize, work: impl FnOnce() -> T + Send) -> T {
    if items < LEAST_LONG { work() } else { py.detach(work) }
}

/// How many of so many items a thread takes at a time, in whole batches. The longest turn fills a huge
/// page with answers, so that two threads seldom wait for the same one to be cleared.
pub fn turn_for(items: usize) -> usize {
    const TURNS: usize = 16;
    (items / TURNS).clamp(16 * BATCH, 512 * BATCH).next_multiple_of(BATCH)
}

/// Does the turns of so many items, on every core if they are many.
pub fn in_turns<Turn>(
    py: Python<'_>,
    items: usize,
    turns: impl Iterator<Item = Turn> + Send,
    work: impl Fn(Turn) + Sync,
) -> PyResult<()> {
    if items < LEAST_LONG {
        turns.for_each(work);
        return Ok(());
    }
    let (caller, last_heard) = (thread::current().id(), Mutex::new(Instant::now()));
    let signal: OnceLock<PyErr> = OnceLock::new();
    let listen = || {
        let mut last_heard = last_heard.lock().unwrap_or_else(PoisonError::into_inner);
        if last_heard.elapsed() > LISTENING_INTERVAL {
            let _ = Python::attach(|py| py.check_signals()).map_err(|error| signal.set(error));
            *last_heard = Instant::now();
        }
    };
    py.detach(|| {
        share_out(threads_for(items, None), turns.take_while(|_| signal.get().is_none()), |turn| {
            work(turn);
            if thread::current().id() == caller {
                listen();
            }
        });
    });
    signal.into_inner().map_or(Ok(()), Err)
}

/// For the generator, whose work has no turns. After Ctrl-C the caller goes on at once, and the thread
/// ends at its next checkpoint.
pub fn on_own_thread<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    let (interrupt, (sender, receiver)) = (Interrupt::default(), mpsc::channel());
    let watched: Interrupt = interrupt.clone();
    thread::Builder::new().name("dabiao".to_owned()).stack_size(STACK_BYTES).spawn(move || {
        watched.watch();
        let _ = sender.send(catch_unwind(AssertUnwindSafe(work)));
    })?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(LISTENING_INTERVAL) {
                Ok(outcome) => return outcome.map_err(|panic| bug(&*panic)),
                Err(RecvTimeoutError::Timeout) => {
                    Python::attach(|py| py.check_signals()).inspect_err(|_| interrupt.raise())?
                }
                Err(RecvTimeoutError::Disconnected) => return Err(bug(&"a thread has vanished")),
            }
        }
    })
}
