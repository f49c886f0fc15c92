//! `dabiao` as a process: its arguments, exit statuses, pipes and memory.
//!
//! Several tests talk to the running program, to see that it answers without waiting for more
//! input, and what it does when its output is closed or its file shrinks.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::thread;

use crate::support::programs::{DABIAO, DABIAO_GEN, dabiao, dabiao_gen, run_in};

/// Starts `dabiao` with a pipe on each of its three streams.
fn spawn(arguments: &[&str]) -> Child {
    let mut command = Command::new(DABIAO);
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

#[test]
fn one_query_may_be_given_as_arguments() {
    assert_eq!(dabiao("game 1 8 8", "").ok(), "0.992188\n");
    assert_eq!(dabiao("game ２ +8 8.0", "").ok(), "0.363636\n");
    assert_eq!(dabiao(&format!("rod 1{:0100}", 0), "").ok(), "0 1\n");
    assert_eq!(dabiao("snowman 3 1 2 1 3", "").ok(), "3\n");
}

#[test]
fn bad_data_exits_with_1_and_a_bad_command_with_2() {
    dabiao("game 1 -2 2", "").fails(1, "negative");
    dabiao("snowman 1001 1 1 1 1", "").fails(1, "dabiao-gen solve snowman");
    dabiao("game --input no-such-file", "").fails(1, "no-such-file");
    dabiao("game --input .", "").fails(1, "cannot");
    dabiao("game 1 2", "").fails(2, "h d a");
    dabiao("game 1 2 2 --input x", "").fails(2, "cannot be used");
    dabiao("game --threads 0", "").fails(2, "--threads");
    dabiao("", "").fails(2, "Examples:");
    dabiao("game --threads \u{1b}[2J", "").fails(2, r"\u{1b}[2J");
    dabiao("game --input \u{1b}[2J", "").fails(1, r"\u{1b}[2J");
}

#[test]
fn a_file_with_a_title_gets_a_note() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.csv"), "My games\n1,2,2\n").unwrap();
    let ran = run_in(folder.path(), DABIAO, "game --input in.csv", "");
    assert_eq!(ran.err, "note: line 1: skipped the title `My games`\n");
    assert_eq!(ran.ok(), "0.500000\n");
}

#[test]
fn a_first_line_of_two_bytes_is_answered_at_once() {
    let mut child = spawn(&["rod"]);
    child.stdin.as_mut().unwrap().write_all(b"7\n").unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(answers.next().unwrap().unwrap(), "1 2");
    assert!(child.wait().unwrap().success());
}

#[test]
fn each_query_on_a_pipe_is_answered_at_once_even_after_threads_start() {
    const FLOOD: usize = 400_000;
    let mut child = spawn(&["game", "--threads", "3"]);
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    for lines in [1, 1, FLOOD, 1, 1] {
        thread::scope(|scope| {
            scope.spawn(|| input.write_all("2 8 8\r".repeat(lines).as_bytes()).unwrap());
            assert_eq!(
                answers.by_ref().take(lines).filter(|answer| answer == "0.363636").count(),
                lines
            );
        });
    }
    // The input stays open, and yet the error ends the program.
    input.write_all(b"\noops\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("line {}:", FLOOD + 5)));
}

#[test]
fn a_closed_output_ends_the_program_quietly() {
    let mut child = spawn(&["rod"]);
    drop(child.stdout.take());
    child.stdin.as_mut().unwrap().write_all(b"17\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn a_file_that_shrinks_is_an_error_and_half_a_line_is_not_answered() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "3 10 12\r\n".repeat(2_000_000)).unwrap();
    let mut child = spawn(&["game", "--threads", "2", "--input", file.path().to_str().unwrap()]);
    // The program cannot get far ahead of whoever reads its output.
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 9]).unwrap();
    File::options().write(true).open(&file).unwrap().set_len(9 * 1_500_000 + 6).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.stdout == "0.504480\n".repeat(1_499_999).as_bytes());
    assert!(String::from_utf8_lossy(&output.stderr).contains("shrank"));
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_bounded_with_the_longest_lines_on_the_most_threads() {
    const LINES: usize = 100;
    let mut child = spawn(&["rod", "--threads", "1000"]);
    let line = format!("{}\u{a0}\n", "1".repeat((1 << 20) - 2));
    (0..LINES).for_each(|_| child.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap());
    assert_eq!(BufReader::new(child.stdout.as_mut().unwrap()).lines().take(LINES).count(), LINES);
    // `VmHWM` is the peak resident memory of the process, which is still running.
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    assert!(peak.trim_end_matches("kB").trim().parse::<u32>().unwrap() < 64 * 1024, "{peak}");
    assert!(child.wait().unwrap().success());
}

#[cfg(target_os = "linux")]
#[test]
fn sixty_four_processes_take_at_most_half_of_a_users_pipe_quota() {
    let mut child = spawn(&["game"]);
    let (mut input, mut output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    thread::scope(|scope| {
        scope.spawn(|| input.write_all("2 8 8\n".repeat(400_000).as_bytes()).unwrap());
        output.read_exact(&mut vec![0; 9 * 400_000]).unwrap();
    });
    let size = |pipe| rustix::pipe::fcntl_getpipe_size(pipe).unwrap();
    let both = size(std::os::fd::AsFd::as_fd(&input)) + size(std::os::fd::AsFd::as_fd(&output));
    // By default, Linux allows a user 16,384 pages for all pipes. A new pipe has 16 pages, which
    // gives the size of a page.
    let (_reader, fresh) = rustix::pipe::pipe().unwrap();
    assert!(64 * both <= 16_384 * (size(std::os::fd::AsFd::as_fd(&fresh)) / 16) / 2);
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn only_the_generator_contains_the_solver() {
    // A program that has the solver has its file's name too, in the places of its panics.
    let has_solver =
        |program| String::from_utf8_lossy(&fs::read(program).unwrap()).contains("simplex.rs");
    assert_eq!([DABIAO, DABIAO_GEN].map(has_solver), [false, true]);
}

#[test]
fn both_programs_complete_their_own_options() {
    assert!(dabiao("completions bash", "").ok().contains("--draw"));
    assert!(dabiao_gen("completions zsh", "").ok().contains("--max-loads"));
}
