//! Runs long work without the GIL, so that other Python threads go on, and lets Ctrl-C stop it.
//!
//! Python's handler for a signal only sets a flag, which the main thread has to poll while it holds
//! the GIL. So the calling thread takes the GIL back for a moment, many times a second. There are
//! two ways to find those moments:
//!
//! - A lookup is cut into *tasks*, each a run of rows, which all cores share. The calling thread
//!   polls between its own tasks. See [`run_tasks`].
//! - The generator's search cannot be cut up. It gets a thread of its own, while the calling thread
//!   only waits and polls. See [`on_own_thread`].

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use dabiao::bindings::{Interrupt, RowFinder, for_each_parallel, threads_for};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// How many keys the library looks up together. A task is worked through in batches of this size.
pub const BATCH: usize = RowFinder::BATCH;

const SIGNAL_CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// Fewer items than this are done with the GIL held, since they take less time than getting it back
/// may.
const MIN_ITEMS_TO_DETACH: usize = 1 << 12;

/// The stack of the generator's thread. It is as large as a program's main thread has, which the
/// limits on nesting count on.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work`, and turns a panic into a `RuntimeError`. PyO3's own exception for a panic would
/// pass through `except Exception`.
pub fn catching_panics<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(panic_error(&*panic)))
}

fn panic_error(panic: &dyn Any) -> PyErr {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let reason: &str = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
    PyRuntimeError::new_err(format!("this is a bug in dabiao: {reason}"))
}

/// Runs `work` on this thread, and releases the GIL meanwhile if there are enough items for that to
/// pay.
pub fn detach_if_long<T: Send>(py: Python<'_>, items: usize, work: impl FnOnce() -> T + Send) -> T {
    if items < MIN_ITEMS_TO_DETACH { work() } else { py.detach(work) }
}

/// How many of `items` items make one task: about a sixteenth, in whole batches. The largest task
/// fills a huge page with answers, so that two threads seldom wait for the same page to be cleared.
pub fn task_size(items: usize) -> usize {
    const TASKS: usize = 16;
    (items / TASKS).clamp(16 * BATCH, 512 * BATCH).next_multiple_of(BATCH)
}

/// Calls `work` for each task, on every core if their `items` items are many. If a signal's handler
/// raises an exception, no further task is started, and that exception is returned.
pub fn run_tasks<Task>(
    py: Python<'_>,
    items: usize,
    tasks: impl Iterator<Item = Task> + Send,
    work: impl Fn(Task) + Sync,
) -> PyResult<()> {
    if items < MIN_ITEMS_TO_DETACH {
        tasks.for_each(work);
        return Ok(());
    }
    let (caller, last_check) = (thread::current().id(), Mutex::new(Instant::now()));
    let signal: OnceLock<PyErr> = OnceLock::new();
    let check_signals = || {
        let mut last_check = last_check.lock().unwrap_or_else(PoisonError::into_inner);
        if last_check.elapsed() > SIGNAL_CHECK_INTERVAL {
            let _ = Python::attach(|py| py.check_signals()).map_err(|error| signal.set(error));
            *last_check = Instant::now();
        }
    };
    py.detach(|| {
        for_each_parallel(
            threads_for(items, None),
            tasks.take_while(|_| signal.get().is_none()),
            |task| {
                work(task);
                if thread::current().id() == caller {
                    check_signals();
                }
            },
        );
    });
    signal.into_inner().map_or(Ok(()), Err)
}

/// Runs the generator's work on a new thread, and waits for it. After Ctrl-C the caller returns at
/// once, and the thread unwinds at its next checkpoint.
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
            match receiver.recv_timeout(SIGNAL_CHECK_INTERVAL) {
                Ok(outcome) => return outcome.map_err(|panic| panic_error(&*panic)),
                Err(RecvTimeoutError::Timeout) => {
                    Python::attach(|py| py.check_signals()).inspect_err(|_| interrupt.raise())?
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(panic_error(&"a thread has vanished"));
                }
            }
        }
    })
}
