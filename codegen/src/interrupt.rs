//! Lets one thread stop another's search or proof, as Ctrl-C in a notebook has to.
//!
//! The cancellation is cooperative. Each long loop passes a [`checkpoint`], which unwinds a thread that
//! has been told to stop. So no function between has to return an error that only a binding could cause.

use std::cell::OnceCell;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static WATCHED: OnceCell<Interrupt> = const { OnceCell::new() };
}

/// A flag that all its clones share.
#[derive(Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Has the calling thread heed it for the rest of its life. A thread heeds only its first.
    pub fn watch(self) {
        WATCHED.with(|watched| drop(watched.set(self)));
    }

    /// Stops each thread that watches it, at that thread's next checkpoint.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Whether the calling thread has been told to stop. It is for those who must clean up first.
#[inline]
pub fn is_interrupted() -> bool {
    WATCHED.with(|watched| watched.get().is_some_and(|flag| flag.0.load(Ordering::Relaxed)))
}

/// Unwinds the calling thread if it has been told to stop. Unlike a panic, that prints nothing.
#[inline]
pub fn checkpoint() {
    if is_interrupted() {
        resume_unwind(Box::new(()));
    }
}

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
