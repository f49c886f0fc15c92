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
         const char tiny[] = {{3, 1}};\nconst int *const links[] = {{squares}};\nint variable[] = {{1}};\n",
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
        serde_json::from_str(&ran.ok_with_note("`links`: each element is a pointer")).unwrap();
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
    assert!(text.contains("through a pointer") && text.contains("not shrink: tiny"), "{text}");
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
    // Each has other values, or they would be one family.
    let mut starts = (0..).step_by(1000);
    let mut array = |name: &str| {
        let ramp: String =
            (starts.next().unwrap()..).take(200).map(|at| format!("{at},")).collect();
        format!("static const int {name}[] = {{{ramp}}};")
    };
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

/// A list of so many numbers, which no layout shrinks much.
fn noise(count: usize, bits: u32) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count).map(|_| random.u32(..1 << bits).to_string()).collect()
}

fn json_of(project: &Project, arguments: &str) -> Vec<Value> {
    serde_json::from_str(&project.generate(&format!("scan {arguments} --json")).ok()).unwrap()
}

#[test]
fn the_smallest_layout_is_shown_and_a_goal_or_a_budget_moves_the_choice() {
    let source = format!("const unsigned short t[] = {{{}}};", noise(9000, 14).join(","));
    let project = Project::with("t.c", &source);
    project.run("cc", "-g -c -fno-sanitize=all t.c").ok();
    let row =
        |options: &str| json_of(&project, &format!("t.o --target cortex-m0 {options}")).remove(0);
    let (balanced, smallest) = (row(""), row("--prefer size"));
    assert_eq!(balanced["saved_bytes"], 0);
    assert!(balanced["command"].as_str().unwrap().contains("--prefer size"));
    assert_eq!(balanced["smallest_bytes"], smallest["packed_bytes"]);
    assert!(smallest["saved_bytes"].as_u64().unwrap() > 2000);
    assert_eq!(row("--max-bytes 100")["saved_bytes"], 0);
}

#[test]
fn every_constant_byte_is_in_a_row_or_a_remainder() {
    let source = format!(
        "const struct {{ char n; short v[300]; }} s = {{1, {{{}}}}};
        const char late[] = \"Timed out\", *const messages[] = {{\"No memory\", late}};
        const char *greeting(void) {{ return \"twenty-one characters\"; }}",
        Vec::from_iter((0..300).map(|at| at.to_string())).join(",")
    );
    let project = Project::with("t.c", &source);
    project.run("cc", "-g -c -fno-sanitize=all t.c").ok();
    let text: String = project.generate("scan t.o").ok();
    for line in ["--array messages --type text", "22  string literals", "2  structs", "--array s.v"]
    {
        assert!(text.contains(line), "{line}: {text}");
    }
    let first_number = |line: &str| line.split_whitespace().next()?.parse::<u64>().ok();
    let listed: u64 = text.lines().filter_map(first_number).sum();
    assert!(text.contains(&format!("of which {listed} (")), "{text}");
}

#[test]
fn a_family_is_offered_with_what_refers_to_it() {
    let big: Vec<String> = noise(1024, 16);
    let small: Vec<&str> = big.iter().step_by(2).map(String::as_str).collect();
    let source = format!(
        "const unsigned short big[] = {{{}}}, small[] = {{{}}};
        const struct {{ int n; const unsigned short *t; }} plan = {{512, small}};
        __attribute__((noinline)) int reader(int at) {{ return big[at]; }}
        int main(int count, char **words) {{ return reader(count) + !words; }}",
        big.join(","),
        small.join(",")
    );
    let project = Project::with("t.c", &source);
    for build in ["-c -o image", "-Wl,--emit-relocs -o image", "-o image"] {
        project.run("cc", &format!("-g -O1 -fno-sanitize=all t.c {build}")).ok();
        let rows: Vec<Value> = json_of(&project, "image --target cortex-m0");
        let family: &Value = &rows[0]["family"];
        assert_eq!(family["arrays"], serde_json::json!(["big", "small"]));
        assert!(family["smallest_bytes"].as_u64().unwrap() < 2200, "{family}");
        assert_eq!(family["stored_in"], serde_json::json!(["plan"]), "{build}");
        if cfg!(target_arch = "x86_64") {
            assert_eq!(family["functions"], serde_json::json!(["reader"]), "{build}");
        }
    }
}

#[test]
fn the_commands_work_once_the_arrays_are_gone_and_our_own_are_not_offered() {
    let plain: String = noise(400, 7).join(",");
    let source = format!(
        "#define SAME(n) n
        static const int plain[] = {{{plain}}};
        static const long by_macro[] = {{SAME(1), {plain}}};
        #ifdef PACKED
        #include \"plain_packed.h\"
        #include \"by_macro_packed.h\"
        int main(int at, char **words) {{ return plain_read(plain_plain + at) - by_macro_read(by_macro_by_macro + at + 1) + !words; }}
        #else
        int main(int at, char **words) {{ return plain[at] * by_macro[at] + !words; }}
        #endif\n"
    );
    let project = Project::with("t.c", &source);
    project.run("cc", "-g -O1 -fno-sanitize=all t.c -o image").ok();
    let commands = json_of(&project, "image")
        .into_iter()
        .map(|row| row["command"].as_str().unwrap().to_owned() + "\n");
    let script: String =
        commands.collect::<String>().replace("dabiao-gen", crate::support::programs::DABIAO_GEN);
    assert!(script.contains("pack t.c") && script.contains("cp image"), "{script}");
    let project = project.and("pack.sh", script);
    project.run("sh", "-e pack.sh").ok();
    project.run("cc", "-g -O1 -fno-sanitize=all -DPACKED t.c -o image").ok();
    project.run(project.path("image").to_str().unwrap(), "").ok();
    project.run("sh", "-e pack.sh").ok();
    assert_eq!(json_of(&project, "image"), Vec::<Value>::new());
    assert!(project.generate("scan image").ok().contains("tables that Dabiao has packed"));
}

#[test]
fn libms_functions_are_named_unless_they_are_ours() {
    let main =
        "float expf(float); int main(int count, char **words) { return expf(count) + !words; }";
    let libm = "float __ieee754_expf(float x) { return x; } float expf(float x) { return __ieee754_expf(x); }";
    let project = Project::with("main.c", main).and("libm.c", libm);
    let scan_with = |file: &str| {
        project
            .run("cc", &format!("-g -fno-builtin -fno-sanitize=all main.c {file} -o image"))
            .ok();
        project.generate("scan image --target cortex-m0").ok()
    };
    assert!(scan_with("libm.c").contains("dabiao-gen math expf --target cortex-m0 -o fast_math.c"));
    project.generate("math expf --bits 8 -o fast_math.c").ok();
    assert!(!scan_with("fast_math.c").contains("dabiao-gen math"));
}

#[test]
fn strings_members_and_slices_are_packed_from_an_image() {
    let in_c =
        "const struct { int id; const char *name; } rows[] = {{7, \"seven\"}, {9, \" nine\"}};
        const char blob[] = {1, 0, 2}, *const blobs[] = {blob}, *const gaps[] = {\"a\", 0};
        const struct { struct { char n; int v[2]; } in; } s = {{1, {-4, 5}}};
        int main(void) {}";
    let in_rust = "#[unsafe(no_mangle)] pub static WORDS: &[&str] = &[\"\", \"één\", \"two\"];
        #[unsafe(no_mangle)] pub static PAIRS: &[[u8; 2]; 2] = &[[1, 2], [3, 4]];
        fn main() { std::hint::black_box((&WORDS, &PAIRS)); }";
    let project = Project::with("t.c", in_c).and("r.rs", in_rust);
    for build in ["-c", "", "-no-pie"] {
        project.run("cc", &format!("-g -fno-sanitize=all {build} t.c -o image")).ok();
        assert_eq!(
            project.values("image --array rows --type i8,text"),
            "[(7, 'seven'), (9, ' nine')]"
        );
        assert_eq!(project.values("image --array s.in.v"), "[-4, 5]");
        assert_eq!(
            project.values("image --array gaps --type text --default none")[..12],
            *"['a', 'none'"
        );
        project.pack("image --array gaps").fails(1, "give --type text");
        project.pack("image --array blobs --type text").fails(1, "is a pointer");
    }
    project.run("rustc", "-g -O r.rs -o image").ok();
    assert_eq!(project.values("image --array WORDS --type text"), "['', 'één', 'two']");
    assert_eq!(project.evaluate("image --array PAIRS", "t_get(1, 0)"), "3");
}
