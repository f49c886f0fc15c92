//! Enlarges the kernel's buffer of a pipe that carries much data.
//!
//! With the usual 64 KiB, the programs at both ends wait for each other on every block. Only Linux
//! lets a program change that size.

use std::fs::File;

/// A pipe is enlarged once it has carried this much, since a shorter stream would not gain.
const BUSY_BYTES: u64 = 1 << 20;

/// The new size. Linux allows a user 64 MiB of pipes, and past that shrinks every new pipe to 8
/// KiB. With two pipes of this size each, 64 copies of a program take half of that allowance.
#[cfg(target_os = "linux")]
const PIPE_BYTES: usize = 1 << 18;

/// Counts the bytes that have gone through a file, which may be a pipe.
#[derive(Default)]
pub(super) struct PipeTraffic(u64);

impl PipeTraffic {
    pub fn add(&mut self, bytes: usize, file: &File) {
        let was_quiet = self.0 < BUSY_BYTES;
        self.0 += bytes as u64;
        if was_quiet && self.0 >= BUSY_BYTES {
            enlarge(file);
        }
    }
}

/// Does nothing if the file is no pipe. Only speed depends on the size, so a refusal is no error.
#[cfg(target_os = "linux")]
fn enlarge(file: &File) {
    if rustix::pipe::fcntl_getpipe_size(file).is_ok_and(|size| size < PIPE_BYTES) {
        let _ = rustix::pipe::fcntl_setpipe_size(file, PIPE_BYTES);
    }
}

#[cfg(not(target_os = "linux"))]
fn enlarge(_: &File) {}
