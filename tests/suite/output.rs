//! `-o` never loses data: through links, on streams, and when a run fails or is killed.
//!
//! The tests run the programs from a shell, with its redirections, and then look at what is left in
//! the folder. Links to descriptors are made in a scratch folder, so no test writes to the system's
//! own.
#![cfg(target_os = "linux")]

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::support::programs::{DABIAO, DABIAO_GEN, Ran, run_in};

/// A temporary folder with one file, `v`, which holds a game query or a table of three values.
struct OutputFolder(tempfile::TempDir);

impl OutputFolder {
    fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        fs::write(scratch.path("v"), "1 2 2\n").unwrap();
        scratch
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// How many files the folder has. A temporary file that is left behind would add to them.
    fn count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    /// Runs a script in the folder. The script can call `game` and `pack`, as shell functions.
    fn shell(&self, script: &str) -> Ran {
        let functions = format!(
            "game() {{ '{DABIAO}' game \"$@\"; }}; pack() {{ '{DABIAO_GEN}' pack --lang c --name t \"$@\"; }}"
        );
        run_in(self.0.path(), "sh", "", format!("{functions}\n{script}\n"))
    }
}

#[test]
fn a_link_to_a_stream_is_written_through_and_kept() {
    let scratch = OutputFolder::new();
    for descriptor in [1, 2, 5] {
        let link = format!("fd{descriptor}");
        symlink(format!("/proc/self/fd/{descriptor}"), scratch.path(&link)).unwrap();
        let runs = format!("game -i v -o {link}; pack v -o {link}; game 2 8 8 -o {link}");
        scratch.shell(&format!("echo first >log; {{ {runs}; }} {descriptor}>>log")).ok();
        let log = scratch.read("log");
        assert!(
            log.starts_with("first\n0.500000\n")
                && log.contains("t_get")
                && log.ends_with("\n0.363636\n")
        );
        assert!(scratch.path(&link).is_symlink());
    }
}

#[test]
fn links_are_followed_and_permissions_kept() {
    let scratch = OutputFolder::new();
    symlink("second", scratch.path("first")).unwrap();
    symlink("target", scratch.path("second")).unwrap();
    scratch.shell("game -i v -o first").ok();
    fs::set_permissions(scratch.path("target"), Permissions::from_mode(0o640)).unwrap();
    scratch.shell("game 2 8 8 -o first").ok();
    assert!(scratch.path("first").is_symlink() && scratch.path("second").is_symlink());
    assert_eq!(scratch.read("target"), "0.363636\n");
    assert_eq!(fs::metadata(scratch.path("target")).unwrap().permissions().mode() & 0o777, 0o640);

    symlink("circle", scratch.path("circle")).unwrap();
    scratch.shell("game -i v -o circle").fails(1, "circle");
}

#[test]
fn a_refused_or_failed_run_changes_nothing() {
    let scratch = OutputFolder::new();
    scratch.shell("echo old >out; ln v twin; echo 1 2 2 | game -o locked; chmod a-w locked").ok();
    scratch.shell("printf '1 2 2\\nx\\n' | game -o out").fails(1, "line 2");
    scratch.shell("pack v -o locked").fails(1, "read-only");
    for command in ["pack - -o v <v", "pack v -o twin", "game -o ./v <v", "game --append -i v >>v"]
    {
        scratch.shell(command).fails(2, "input file");
    }
    assert_eq!(
        ["out", "v", "locked"].map(|name| scratch.read(name)),
        ["old\n", "1 2 2\n", "0.500000\n"]
    );
    assert_eq!(scratch.count(), 4);
}

#[test]
fn a_killed_run_leaves_no_temporary_file() {
    let scratch = OutputFolder::new();
    let mut command = Command::new(DABIAO);
    let mut child =
        command.arg("game").arg("-o").arg(scratch.path("v")).stdin(Stdio::piped()).spawn().unwrap();
    // The input is more than a pipe holds, so once it is written the program has opened its output.
    child.stdin.as_mut().unwrap().write_all("2 8 8\n".repeat(200_000).as_bytes()).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!((scratch.count(), scratch.read("v").as_str()), (1, "1 2 2\n"));
}

#[test]
fn a_closed_pipe_for_the_report_stops_neither_the_file_nor_the_check() {
    let scratch = OutputFolder::new();
    let status = |more: &[&str]| {
        let mut command = Command::new(DABIAO_GEN);
        command
            .current_dir(scratch.0.path())
            .args("pack - --lang c -o t.h --report".split(' '))
            .args(more);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(b"1 2 3").unwrap();
        child.wait().unwrap().code()
    };
    assert_eq!(status(&["--name", "t"]), Some(0));
    assert!(scratch.read("t.h").contains("t_get"));
    assert_eq!(status(&["--name", "other", "--check"]), Some(1));
}

#[test]
fn check_does_not_mind_how_the_input_is_spelled() {
    let scratch = OutputFolder::new();
    scratch
        .shell("pack ./v -o t.h && pack v -o t.h --check && pack \"$PWD/v\" -o t.h --check")
        .ok();
    scratch.shell("echo 1 2 3 >v; pack ./v -o t.h --check").fails(1, "stale");
}
