//! Runs a compiler or a user's code, either of which may never end.
//!
//! The child's output goes to a file, and its input comes from a thread of its own, so no pipe can
//! block the caller. The caller polls, and kills the child if it makes no progress, prints too
//! much, or the user interrupts.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use dabiao_codegen::interrupt;

use super::scratch::ScratchDir;

const POLL: Duration = Duration::from_millis(2);

/// When a program is stopped.
pub(super) struct Limits<'a> {
    /// How long it may go without adding to `results`, or without those, how long it may run.
    pub timeout: Duration,
    /// The file whose growth shows that it is getting on, and who is told each new size.
    pub results: Option<(&'a Path, &'a dyn Fn(u64))>,
    /// The most bytes that it may print, so that one which prints in a loop does not fill the disk.
    pub max_printed: u64,
    /// Whether it starts others, which have to stop with it.
    #[cfg_attr(not(unix), allow(dead_code))]
    pub has_children: bool,
}

/// How a program has ended.
pub(crate) struct Exit {
    /// `None` if it had to be stopped.
    pub status: Option<ExitStatus>,
    /// Its standard output and standard error, together.
    pub printed: String,
}

/// Runs a command to its end or its limits. `feed` writes its input. An error in that is ignored:
/// if the program stops reading, its status says why.
pub(super) fn run(
    mut command: Command,
    scratch: &ScratchDir,
    limits: &Limits<'_>,
    feed: impl FnOnce(ChildStdin) -> io::Result<()> + Send,
) -> io::Result<Exit> {
    let log: File = File::create(scratch.path("printed"))?;
    command.stdin(Stdio::piped()).stdout(log.try_clone()?).stderr(log.try_clone()?);
    #[cfg(unix)]
    if limits.has_children {
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
    }
    let mut child: Child = command.spawn()?;
    let input: Option<ChildStdin> = child.stdin.take();
    let status: Option<ExitStatus> = thread::scope(|scope| {
        let feeding = thread::Builder::new().spawn_scoped(scope, || input.map(feed));
        let status = feeding.and_then(|_| watch(&mut child, &log, limits));
        if !matches!(status, Ok(Some(_))) {
            stop(&mut child, limits);
        }
        status
    })?;
    let printed: String = String::from_utf8_lossy(&fs::read(scratch.path("printed"))?).into();
    Ok(Exit { status, printed })
}

/// Waits for the child to end, and returns its status. `None` means that it has to be stopped.
fn watch(child: &mut Child, log: &File, limits: &Limits<'_>) -> io::Result<Option<ExitStatus>> {
    let (mut written, mut since): (u64, Instant) = (0, Instant::now());
    loop {
        let status: Option<ExitStatus> = child.try_wait()?;
        if let Some((results, on_written)) = limits.results {
            let latest: u64 = fs::metadata(results)?.len();
            if latest > written {
                (written, since) = (latest, Instant::now());
                on_written(latest);
            }
        }
        let is_past_limits: bool =
            since.elapsed() > limits.timeout || log.metadata()?.len() > limits.max_printed;
        if status.is_some() || is_past_limits || interrupt::is_interrupted() {
            return Ok(status);
        }
        thread::sleep(POLL);
    }
}

/// Kills the child, and on Unix any programs that it has started.
#[cfg_attr(not(unix), allow(unused_variables))]
fn stop(child: &mut Child, limits: &Limits<'_>) {
    #[cfg(unix)]
    if limits.has_children {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
    let _ = child.kill().and_then(|()| child.wait());
}
