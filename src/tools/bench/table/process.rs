//! Runs the harness, which holds a user's code and so may do anything.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use tempfile::TempDir;

use super::probes::Point;

const POLL: Duration = Duration::from_millis(5);

/// A function that prints in a loop must not fill the disk.
const MOST_PRINTED: u64 = 1 << 16;

/// Its scratch folder is removed when this is dropped.
pub(super) struct Harness {
    folder: TempDir,
    dimensions: usize,
}

pub(super) struct Run {
    /// `None` if it had to be stopped.
    pub status: Option<ExitStatus>,
    pub results: Vec<u8>,
    pub printed: String,
}

impl Harness {
    pub fn new(dimensions: usize) -> io::Result<Self> {
        Ok(Self { folder: tempfile::Builder::new().prefix("dabiao-bench").tempdir()?, dimensions })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn program(&self) -> PathBuf {
        self.path(&format!("harness{}", env::consts::EXE_SUFFIX))
    }

    pub fn write(&self, name: &str, text: &str) -> io::Result<PathBuf> {
        fs::write(self.path(name), text).map(|()| self.path(name))
    }

    /// It is stopped once it has written no result for as long as `patience`.
    pub fn run(
        &self,
        verb: &str,
        mut points: impl Iterator<Item = Point> + Send,
        patience: Duration,
    ) -> io::Result<Run> {
        let (results, printed) = (self.write("results", "")?, File::create(self.path("printed"))?);
        let mut child: Child = Command::new(self.program())
            .arg(verb)
            .arg(&results)
            .stdin(Stdio::piped())
            .stdout(printed.try_clone()?)
            .stderr(printed)
            .spawn()?;
        let (input, dimensions) = (child.stdin.take(), self.dimensions);
        let feed = move || {
            let mut input = BufWriter::new(input?);
            let write = |point: Point| {
                let mut arguments = point[..dimensions].iter();
                arguments.try_for_each(|&one| input.write_all(&(one as i64).to_ne_bytes()))
            };
            // If it stops reading, its status and its results say why.
            points.try_for_each(write).ok()
        };
        let status: Option<ExitStatus> = thread::scope(|scope| {
            let feeding = thread::Builder::new().spawn_scoped(scope, feed);
            let status = feeding.and_then(|_| self.watch(&mut child, patience));
            if !matches!(status, Ok(Some(_))) {
                let _ = child.kill().and_then(|()| child.wait());
            }
            status
        })?;
        let printed: String = String::from_utf8_lossy(&fs::read(self.path("printed"))?).into();
        Ok(Run { status, results: fs::read(results)?, printed })
    }

    fn watch(&self, child: &mut Child, patience: Duration) -> io::Result<Option<ExitStatus>> {
        let size = |name: &str| fs::metadata(self.path(name)).map(|file| file.len());
        let (mut written, mut since): (u64, Instant) = (0, Instant::now());
        loop {
            let (status, latest) = (child.try_wait()?, size("results")?);
            if latest > written {
                (written, since) = (latest, Instant::now());
            }
            if status.is_some() || since.elapsed() > patience || size("printed")? > MOST_PRINTED {
                return Ok(status);
            }
            thread::sleep(POLL);
        }
    }
}

impl Run {
    /// What went wrong, to follow the name of the code at fault.
    pub fn mishap(&self, is_complete: bool) -> Option<String> {
        Some(match self.status {
            Some(status) if status.code().is_none_or(|code| code < 0) => {
                format!("crashed ({status})")
            }
            Some(status) if !status.success() || !is_complete => {
                format!("ended the program ({status})")
            }
            _ if !self.printed.is_empty() => "prints, which would be timed too".to_owned(),
            None => "hangs or is far too slow, so it was stopped".to_owned(),
            Some(_) => return None,
        })
    }

    pub fn first_lines(&self) -> Vec<String> {
        self.printed.lines().take(3).map(|line| line.chars().take(200).collect()).collect()
    }
}
