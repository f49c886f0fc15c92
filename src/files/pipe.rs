//! A pipe of the usual 64 KiB makes both ends wait on every block, so a busy one is enlarged.

use std::fs::File;

/// Only a stream of more than this gains.
const BUSY_BYTES: u64 = 1 << 20;

/// Linux allows a user 64 MiB of pipes, and past that shrinks every new pipe to 8 KiB. With two of
/// these each, 64 copies of a program take half.
#[cfg(target_os = "linux")]
const PIPE_BYTES: usize = 1 << 18;

/// The bytes that have gone through a file.
#[derive(Default)]
pub(super) struct Traffic(pub u64);

impl Traffic {
    pub fn add(&mut self, bytes: usize, file: &File) {
        let was_quiet = self.0 < BUSY_BYTES;
        self.0 += bytes as u64;
        if was_quiet && self.0 >= BUSY_BYTES {
            enlarge(file);
        }
    }
}

/// Only speed depends on this, so a refusal is no error.
#[cfg(target_os = "linux")]
fn enlarge(file: &File) {
    if rustix::pipe::fcntl_getpipe_size(file).is_ok_and(|size| size < PIPE_BYTES) {
        let _ = rustix::pipe::fcntl_setpipe_size(file, PIPE_BYTES);
    }
}

#[cfg(not(target_os = "linux"))]
fn enlarge(_: &File) {}
