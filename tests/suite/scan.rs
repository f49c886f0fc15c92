//! `dabiao-gen scan`, which lists the constant arrays of a compiled program by what packing would
//! save.
//!
//! The tests compile small objects and read the report. Each command that it suggests is run, and
//! must give the size that was promised.

use serde_json::Value;

use crate::support::project::Project;

/// A project with `t.c` and its object `t.o`. Of its arrays, two pack well, one is too small to
/// gain, one holds pointers and one is not constant.
fn firmware() -> Project {
    let listed =
        |entry: fn(u32) -> u32| (0..1000).map(|at| format!("{},", entry(at))).collect::<String>();
    let source: String = format!(
        "const unsigned short ramp[] = {{{}}};\nconst int squares[] = {{{}}};\n\
         const char tiny[] = {{3, 1}};\nconst char *const names[] = {{\"a\"}};\nint variable[] = {{1}};\n",
        listed(|at| at * 3),
        listed(|at| at * at)
    );
    let project = Project::with("t.c", &source);
    project.run("cc", "-g -c -fno-sanitize=all t.c").ok();
    project
}

#[test]
fn constant_arrays_are_listed_by_what_they_save() {
    let ran = firmware().generate("scan t.o --target cortex-m3 --json");
    let report: Vec<Value> =
        serde_json::from_str(&ran.ok_with_note("`names`: each element is a pointer")).unwrap();
    let row = |row: &Value| format!("{} {}", row["name"].as_str().unwrap(), row["bytes"]);
    assert_eq!(
        report.iter().map(row).collect::<Vec<String>>(),
        ["squares 4000", "ramp 2000", "tiny 2"]
    );
    assert!(report[..2].iter().all(|row| row["packed_bytes"].as_u64().unwrap() < 200));
}

#[test]
fn each_command_makes_the_lookup_that_was_estimated() {
    let project = firmware();
    let report: Vec<Value> =
        serde_json::from_str(&project.generate("scan t.o --json").ok()).unwrap();
    let text: String = project.generate("scan t.o").ok();
    assert!(text.contains("through a pointer") && text.contains("2 of these 3 arrays"), "{text}");
    for row in &report[..2] {
        let command: &str = row["command"].as_str().unwrap();
        assert!(text.contains(command));
        let layouts: String =
            project.generate(&(command.replace("dabiao-gen", "") + " --json")).ok();
        let layouts: Value = serde_json::from_str(&layouts).unwrap();
        let chosen =
            layouts["layouts"].as_array().unwrap().iter().find(|one| one["chosen"] == true);
        assert_eq!(chosen.unwrap()["flash_bytes"], row["packed_bytes"]);
    }
}

#[test]
fn a_file_or_an_array_that_cannot_be_scanned_is_reported() {
    let project = firmware().and("main.c", "int main(void) {}");
    project.generate("scan t.c").fails(1, "no ELF image");
    project.run("cc", "-c -fno-sanitize=all t.c").ok();
    project.generate("scan t.o").fails(1, "no debug information");
    project.run("cc", "-g -fno-sanitize=all main.c t.o -o image").ok();
    project.generate("scan image").ok_with_note("such as `squares` have no debug information");
}

#[test]
fn a_constant_in_a_namespace_counts_only_if_it_is_stored() {
    let source: &str = "namespace n { const int used[] = {1, 7, 2}, unused[] = {3, 4}; }
        int f(int at) { return n::used[at]; }";
    let project = Project::with("t.cpp", source);
    project.run("c++", "-g -O1 -c -fno-sanitize=all t.cpp").ok();
    let ran = project.generate("scan t.o");
    assert!(
        ran.err.is_empty() && ran.out.contains(" used") && !ran.out.contains("unused"),
        "{}",
        ran.out
    );
}

#[test]
fn arrays_of_one_name_get_headers_of_their_own() {
    let ramp: String = (0..200).map(|at| format!("{at},")).collect();
    let array = |name: &str| format!("static const int {name}[] = {{{ramp}}};");
    let source = format!(
        "int f(int i) {{ {} return t[i]; }} int g(int i) {{ {} return t[i]; }} int h(int i) {{ {}{} return T[i] + t_2[i]; }}",
        array("t"),
        array("t"),
        array("T"),
        array("t_2")
    );
    let project = Project::with("t.c", &source);
    project.run("cc", "-g -c -fno-sanitize=all t.c").ok();
    let text: String = project.generate("scan t.o").ok().to_lowercase();
    let outputs = text.lines().filter_map(|line| Some(line.split_once(" -o ")?.1));
    assert_eq!(outputs.collect::<std::collections::BTreeSet<&str>>().len(), 4, "{text}");
}
