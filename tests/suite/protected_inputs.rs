//! No output replaces a file that its command has read, or gives away a compiler's flags.
//!
//! With `--cc` or `--function`, the files that are read include headers and modules that the
//! command line never names. The flags may hold private paths or secrets, and a generated file
//! records its command, so their values must be left out.

use std::fs;

use crate::support::project::Project;

#[test]
fn a_file_that_a_compiler_has_read_is_never_replaced() {
    let project = Project::with("my font/inner.h", "#define SIX 6\n")
        .and("font.h", "#include \"my font/inner.h\"\nstatic const int digits[] = {63, SIX};\n")
        .and("main.c", "#include \"font.h\"\nint compute(int i) { return digits[i]; }\n")
        .and("flags", "-DUNUSED\n")
        .and("f.rs", "mod part;\nfn compute(i: u32) -> u32 { part::K * i }\n")
        .and("part.rs", "pub const K: u32 = 3;\n");
    for (source, option, file) in [
        ("main.c --cc cc", "-o", "font.h"),
        ("main.c --cc cc", "-o", "my font/inner.h"),
        ("main.c --cc cc", "-o", "my font/../font.h"),
        ("main.c --cc cc -o t.h", "--plot", "font.h"),
        ("main.c --cc 'cc @flags'", "-o", "flags"),
        ("--function main.c --domain i=0..1", "-o", "font.h"),
        ("--function f.rs --domain i=0..1", "-o", "part.rs"),
    ] {
        let before = fs::read(project.path(file)).unwrap();
        project.pack(&format!("{source} {option} '{file}'")).fails(2, "would be lost");
        assert_eq!(fs::read(project.path(file)).unwrap(), before, "{source}");
    }
}

#[test]
fn a_source_may_include_the_header_that_is_made_from_it() {
    let array = "const int digits[] = {63, 6};\n";
    let project = Project::with("main.c", array);
    project.pack("main.c --cc cc --array digits -o t.h").ok();
    let project = project.and("main.c", format!("#include \"t.h\"\n{}", array.replace("63", "62")));
    project.pack("main.c --cc cc --array digits -o t.h --check").fails(1, "stale");
    project.pack("main.c --cc cc --array digits -o t.h").ok();
    project.pack("main.c --cc cc --array digits -o t.h --check").ok();
}

#[test]
fn a_compilers_definitions_and_paths_reach_neither_the_file_nor_its_check() {
    let project = Project::with("a.c", "const int a[] = {1, K};");
    let packed = |flags: &str| project.pack(&format!("a.c --cc 'cc {flags}'")).ok();
    let header = packed("-I/home/lin/sdk -DK=2 -DPASSWORD=tulip7");
    assert!(header.contains("--cc 'cc -I... -DK=... -DPASSWORD=...'"), "{header}");
    assert_eq!(header, packed("-I/opt/sdk -DK=2 -DPASSWORD=other"), "no hash holds them either");
    let project = project.and("t.h", header);
    project.pack("a.c --cc 'cc -O2 -DK=2' -o t.h --check").ok();
    project.pack("a.c --cc 'cc -DK=3' -o t.h --check").fails(1, "stale");
}
