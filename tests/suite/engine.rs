//! How `batch::Engine` treats its reader, its writer and its threads, tested by fault injection.
//!
//! A read or a write is made to fail or panic partway through a long input. The engine must keep
//! the answers so far, stop all its threads, and report the failure once.

use std::io::{self, ErrorKind, Read, Write};
use std::sync::Mutex;
use std::thread;

use dabiao::batch::{Engine, Error, Problem};

/// A reader or writer that calls a function at each read or write, and fails if that does.
/// Otherwise it reads as an empty input, and discards what is written.
struct Hook<F>(F);

impl<F: FnMut() -> io::Result<()>> Read for Hook<F> {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0().map(|()| 0)
    }
}

impl<F: FnMut() -> io::Result<()>> Write for Hook<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0().map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn engine() -> Engine<'static> {
    Engine::new(Problem::Game).threads(4.try_into().unwrap())
}

/// About 4 MB of queries. Threads start only after the first megabyte.
fn long_input() -> String {
    "1 2 2\n".repeat(700_000)
}

#[test]
fn small_inputs_start_no_threads() {
    let caller = thread::current().id();
    let writers = Mutex::new(Vec::new());
    let record = Hook(|| {
        writers.lock().unwrap().push(thread::current().id());
        Ok(())
    });
    engine().run(&long_input().as_bytes()[..900_000], record).unwrap();
    let writers = writers.into_inner().unwrap();
    assert!(writers.len() > 1 && writers.iter().all(|&writer| writer == caller));
}

#[test]
fn every_whole_line_before_a_failed_read_is_answered() {
    let (input, mut output) = (long_input() + "1 2 2", Vec::new());
    let result =
        engine().run(input.as_bytes().chain(Hook(|| Err(io::Error::other("gone")))), &mut output);
    assert!(matches!(result, Err(Error::Read(_))));
    assert!(output == "0.500000\n".repeat(700_000).as_bytes());
}

#[test]
fn an_interrupted_read_is_tried_again() {
    let mut errors = [ErrorKind::Interrupted].into_iter();
    let input = Hook(|| errors.next().map_or(Ok(()), |kind| Err(kind.into()))).chain(&b"1 2 2"[..]);
    assert_eq!(engine().run(input, io::sink()).unwrap().queries, 1);
}

#[test]
fn a_failed_write_stops_every_thread_and_is_reported_once() {
    let (mut writes, reports) = (0, Mutex::new(0));
    let output = Hook(|| {
        writes += 1;
        if writes == 20 { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
    });
    let result =
        engine().on_error(&|_| *reports.lock().unwrap() += 1).run(long_input().as_bytes(), output);
    assert!(matches!(result, Err(Error::Write(_))));
    assert_eq!((writes, reports.into_inner().unwrap()), (20, 1));
}

#[test]
fn a_panic_in_the_writer_reaches_the_caller() {
    let mut writes = 0;
    let output = Hook(move || {
        writes += 1;
        assert!(writes < 20);
        Ok(())
    });
    assert!(thread::spawn(|| engine().run(long_input().as_bytes(), output)).join().is_err());
}
