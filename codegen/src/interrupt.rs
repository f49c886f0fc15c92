//! Lets one thread stop another's search or proof, as Ctrl-C in a Python notebook has to.
//!
//! The cancellation is cooperative. A worker thread calls [`Interrupt::watch`], and each long loop
//! of the generator calls [`checkpoint`]. Once another thread has called [`Interrupt::raise`], the
//! worker's next checkpoint unwinds its stack. Unwinding spares every function in between from
//! returning an error that only the Python package could cause.

use std::cell::OnceCell;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    /// The interrupt that this thread's checkpoints test, if it has one.
    static WATCHED: OnceCell<Interrupt> = const { OnceCell::new() };
}

/// A request to stop, which all its clones share.
#[derive(Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Makes the calling thread obey this interrupt for the rest of its life. A thread obeys only
    /// the first one that it watches.
    pub fn watch(self) {
        WATCHED.with(|watched| drop(watched.set(self)));
    }

    /// Stops each thread that watches this interrupt, at that thread's next checkpoint.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Whether the calling thread has been told to stop, for code that must clean up before it unwinds.
#[inline]
pub fn is_interrupted() -> bool {
    WATCHED.with(|watched| watched.get().is_some_and(|flag| flag.0.load(Ordering::Relaxed)))
}

/// Unwinds the calling thread if it has been told to stop. Unlike a panic, this prints nothing.
#[inline]
pub fn checkpoint() {
    if is_interrupted() {
        resume_unwind(Box::new(()));
    }
}

#[cfg(test)]
mod tests {
    use super::Interrupt;

    #[test]
    fn a_raised_interrupt_stops_only_the_thread_that_watches_it() {
        let pack = || crate::Table::from_fn("square", 0..100, |i| i * i).unwrap().pack().is_ok();
        let interrupt = Interrupt::default();
        interrupt.raise();
        let watching = std::thread::spawn(move || {
            interrupt.watch();
            pack()
        });
        assert!(watching.join().is_err());
        assert!(pack());
    }
}
