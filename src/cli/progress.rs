//! A line on standard error that says how far a long job has come.
//!
//! indicatif draws the line, and only on a terminal. This module words it, and holds it back for
//! the first half second, so that a short job shows nothing.

use std::fmt;
use std::io::{self, Read};
use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle};

use crate::files::Input;

/// How long a job runs before its line appears.
const DELAY: Duration = Duration::from_millis(500);
const REDRAWS_A_SECOND: u8 = 10;

/// Every line is drawn through this, so that [`erase`] can clear it from anywhere.
static LINES: LazyLock<MultiProgress> = LazyLock::new(|| {
    MultiProgress::with_draw_target(ProgressDrawTarget::stderr_with_hz(REDRAWS_A_SECOND))
});

/// The line of one job, which is erased when this is dropped.
pub(super) struct Progress(ProgressBar);

impl Progress {
    /// `describe` gives the line's text at each redraw.
    fn new(describe: impl Fn(&ProgressState) -> String + Clone + Send + Sync + 'static) -> Self {
        let write_line = move |state: &ProgressState, line: &mut dyn fmt::Write| {
            if state.elapsed() >= DELAY {
                let _ = line.write_str(&describe(state));
            }
        };
        let style = ProgressStyle::with_template("{line}").expect("the template is one key");
        Self(LINES.add(ProgressBar::hidden().with_style(style.with_key("line", write_line))))
    }

    /// A line that `describe` makes from the steps done and the steps in all.
    pub fn counting(describe: fn(u64, u64) -> String) -> Self {
        Self::new(move |state| describe(state.pos(), state.len().unwrap_or_default()))
    }

    /// A line that shows the seconds going by, and the steps done once [`Self::set`] has given any.
    pub fn timing(what: &str) -> Self {
        let what: String = what.to_owned();
        let progress = Self::new(move |state| {
            let steps: Option<String> =
                state.len().map(|all| format!("{} of {all} in ", state.pos()));
            format!("{what}: {}{} s", steps.unwrap_or_default(), state.elapsed().as_secs())
        });
        // Ticking takes a thread, which is wasted if there is no terminal.
        if !LINES.is_hidden() {
            progress.0.enable_steady_tick(Duration::from_secs(1) / REDRAWS_A_SECOND.into());
        }
        progress
    }

    pub fn set(&self, done: u64, total: u64) {
        self.0.update(|state| {
            state.set_len(total);
            state.set_pos(done);
        });
    }
}

/// Does the work, and meanwhile shows the seconds that it has taken.
pub(super) fn during<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let _progress = Progress::timing(what);
    work()
}

/// Clears the line to make way for a message. It comes back at the next redraw.
pub(super) fn erase() {
    let _ = LINES.clear();
}

/// An input that shows how much of it has been read.
pub(super) struct ProgressReader {
    input: Input,
    bytes_read: u64,
    /// `None` if the line would be in the way of answers on the same terminal, or there is none.
    progress: Option<Progress>,
}

const MEGABYTE: u64 = 1_000_000;

impl ProgressReader {
    pub fn new(input: Input, is_shown: bool) -> Self {
        let is_shown: bool = is_shown && !LINES.is_hidden();
        Self { input, bytes_read: 0, progress: is_shown.then(|| Progress::counting(describe_read)) }
    }
}

/// `length` is 0 for a pipe or a compressed file, and falls short for a file that is growing.
fn describe_read(bytes_read: u64, length: u64) -> String {
    match bytes_read / MEGABYTE {
        // A person may be typing the queries.
        0 => String::new(),
        read if length < bytes_read => format!("read {read} MB"),
        read => format!("read {read} of {} MB ({}%)", length / MEGABYTE, 100 * bytes_read / length),
    }
}

impl Read for ProgressReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count: usize = self.input.read(buffer)?;
        self.bytes_read += count as u64;
        if let Some(progress) = &self.progress {
            progress.set(self.bytes_read, self.input.length.unwrap_or_default());
        }
        Ok(count)
    }
}
