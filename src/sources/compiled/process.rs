//! Runs a compiler or a user's code, either of which may never end.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use dabiao_codegen::interrupt;

use super::scratch::ScratchDir;

const POLL: Duration = Duration::from_millis(2);

/// When a program is stopped.
pub(super) struct Limits {
    /// How long it may go without adding to `results`.
    pub timeout: Duration,
    pub results: Option<PathBuf>,
    /// One that prints in a loop must not fill the disk.
    pub most_printed: u64,
    /// Whether it starts others, which have to stop with it.
    #[cfg_attr(not(unix), allow(dead_code))]
    pub has_children: bool,
}

pub(crate) struct Exit {
    /// `None` if it had to be stopped.
    pub status: Option<ExitStatus>,
    pub printed: String,
}

/// `feed` writes its input. If it stops reading that, its status says why.
pub(super) fn run(
    mut command: Command,
    scratch: &ScratchDir,
    limits: &Limits,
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

fn watch(child: &mut Child, log: &File, limits: &Limits) -> io::Result<Option<ExitStatus>> {
    let (mut written, mut since): (u64, Instant) = (0, Instant::now());
    loop {
        let status: Option<ExitStatus> = child.try_wait()?;
        let results = limits.results.as_ref().map(fs::metadata).transpose()?;
        if let Some(latest) = results.map(|file| file.len()).filter(|&latest| latest > written) {
            (written, since) = (latest, Instant::now());
        }
        let is_past_limits: bool =
            since.elapsed() > limits.timeout || log.metadata()?.len() > limits.most_printed;
        if status.is_some() || is_past_limits || interrupt::is_interrupted() {
            return Ok(status);
        }
        thread::sleep(POLL);
    }
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn stop(child: &mut Child, limits: &Limits) {
    #[cfg(unix)]
    if limits.has_children {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
    let _ = child.kill().and_then(|()| child.wait());
}
