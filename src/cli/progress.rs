//! One line on a terminal that says how far a long job has come.

use std::fmt::Display;
use std::io::{self, IsTerminal, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use console::Term;

use crate::files::Input;

/// A job that is over sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
const INTERVAL: Duration = Duration::from_millis(100);

static IS_SHOWING: AtomicBool = AtomicBool::new(false);

/// The line is erased when this is dropped.
pub(super) struct Progress {
    /// `None` once it is known that nobody is watching.
    due: Option<Instant>,
}

impl Progress {
    pub fn start() -> Self {
        Self { due: Some(Instant::now() + PATIENCE) }
    }

    pub fn show<Text: Display>(&mut self, text: impl FnOnce() -> Text) {
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        self.due = io::stderr().is_terminal().then(|| Instant::now() + INTERVAL);
        if self.due.is_some() {
            erase();
            IS_SHOWING.store(true, Ordering::Relaxed);
            let _ = Term::stderr().write_str(&text().to_string());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        erase();
    }
}

/// Shows the seconds that go by, for work that cannot say how far it has come.
pub(super) fn during<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let _ticking = Ticking::start(what);
    work()
}

/// It shows those seconds until it is dropped.
pub(super) struct Ticking(Option<(Sender<()>, JoinHandle<()>)>);

impl Ticking {
    pub fn start(what: &str) -> Self {
        let ((working, has_ended), what) = (mpsc::channel::<()>(), what.to_owned());
        let tick = move || {
            let (start, mut progress) = (Instant::now(), Progress::start());
            while has_ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                progress.show(|| format!("{what}: {} s", start.elapsed().as_secs()));
            }
        };
        let ticker = io::stderr().is_terminal().then(|| thread::Builder::new().spawn(tick).ok());
        Self(ticker.flatten().map(|ticker| (working, ticker)))
    }
}

impl Drop for Ticking {
    fn drop(&mut self) {
        if let Some((working, ticker)) = self.0.take() {
            drop(working);
            let _ = ticker.join();
        }
    }
}

/// Makes way for a message.
pub(super) fn erase() {
    if IS_SHOWING.swap(false, Ordering::Relaxed) {
        let _ = Term::stderr().clear_line();
    }
}

/// An input that shows how much of it has been read.
pub(super) struct Metered {
    input: Input,
    bytes: u64,
    /// `None` while it would be in the way of answers on the same terminal.
    progress: Option<Progress>,
}

impl Metered {
    pub fn new(input: Input, is_shown: bool) -> Self {
        Self { input, bytes: 0, progress: is_shown.then(Progress::start) }
    }
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const MEGABYTE: u64 = 1_000_000;
        let count = self.input.read(buffer)?;
        self.bytes += count as u64;
        if let Some(progress) = self.progress.as_mut().filter(|_| self.bytes >= MEGABYTE) {
            let read = self.bytes / MEGABYTE;
            progress.show(|| match self.input.length.filter(|&length| length >= self.bytes) {
                Some(length) => {
                    format!(
                        "read {read} of {} MB ({}%)",
                        length / MEGABYTE,
                        100 * self.bytes / length
                    )
                }
                None => format!("read {read} MB"),
            });
        }
        Ok(count)
    }
}
