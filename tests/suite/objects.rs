//! `pack --cc`, and arrays in object files and linked programs, which are found by their debug
//! information.
//!
//! The tests build real objects with this machine's compilers. An array must have the values and
//! the type that the compiler gave it, or be refused if those are not in the file. One test damages
//! an object at about a hundred places in turn. `tests/targets/objects` has other chips and
//! compilers.

use std::fs;

use crate::support::packed::printed_by;
use crate::support::project::Project;

/// An array of structs with a bit field, a nested struct, a pointer and designated initialisers.
const GLYPHS: &str = "
    #include <stdint.h>
    typedef struct { uint16_t code; int rise : 4; struct { int8_t x, y; } at; const char *name; } Glyph;
    const Glyph glyphs[] = {{65, -8, {1, -2}, \"A\"}, [2] = {.code = 67, .rise = 7}, [1] = {66}};";

#[test]
fn the_compiler_resolves_macros_conditions_and_includes() {
    let source: &str = "#include \"ov.h\"\nstatic const short t[N] = {OV(20), OV(40) - 1,\n#ifdef W\nW\n#endif\n};";
    let project =
        Project::with("t.h", source).and("my files/ov.h", "#define OV(n) (n * 16)\n#define N 4");
    assert_eq!(project.values("t.h --cc 'cc -I\"my files\"'"), "[320, 639, 0, 0]");
    assert_eq!(project.values("t.h --cc 'cc -O2 -I my\\ files -DW=-5'"), "[320, 639, -5, 0]");
    project.pack("t.h --cc cc").fails(1, "ov.h");
}

#[test]
fn the_result_has_the_declared_type() {
    for (declared, ty) in [
        ("int", "int32_t"),
        ("unsigned short", "uint16_t"),
        ("long long", "int64_t"),
        ("_Bool", "bool"),
        ("float", "float"),
        ("double", "double"),
    ] {
        let header = Project::with("t.c", &format!("const {declared} t[] = {{1, 0}};"))
            .pack("t.c --cc cc")
            .ok();
        assert!(header.contains(&format!("typedef {ty} t_value;")), "{header}");
    }
    let project = Project::with("t.c", "const float t[][2] = {{0.25f, 1}, {-2, 3}};");
    assert_eq!(project.evaluate("t.c --cc cc", "t_get(0, 0), t_get(1, 0)"), "0.25 -2.0");
    assert_eq!(project.values("t.c --cc cc --scale 1000 --column 1"), "[250, -2000]");
}

#[test]
fn structs_give_records_columns_keys_and_points() {
    let project = Project::with("t.c", GLYPHS);
    project.pack("t.c --cc cc").fails(1, "the member `name` is a pointer");
    project.pack("t.c --cc cc --column z").fails(1, "`at.x`");
    let chosen: &str = "t.c --cc cc --column rise --column at.x --column y";
    assert_eq!(project.evaluate(chosen, "t_get(0)"), "t_value(rise=-8, at_x=1, at_y=-2)");
    let by_code: &str = "t_get(64), t_get(65), t_get(67)";
    assert_eq!(project.evaluate("t.c --cc cc --keys --column rise", by_code), "None -8 7");
    assert_eq!(
        project.evaluate("t.c --cc cc --points --column code --column rise", by_code),
        "None -8 7"
    );
}

#[test]
fn a_union_needs_a_choice_unless_its_members_are_alike() {
    let source: &str =
        "const struct { union { short freq, code; } fc; char bits; } alike[] = {{{7}, 1}};
        const union { float real; unsigned bits; } mixed[] = {{1.0f}};";
    let project = Project::with("t.c", source);
    assert_eq!(project.evaluate("t.c --cc cc --array alike", "t_get(0)"), "t_value(fc=7, bits=1)");
    project.pack("t.c --cc cc --array mixed").fails(1, "choose with --column");
    assert_eq!(project.values("t.c --cc cc --array mixed --column bits"), "[1065353216]");
}

#[test]
fn an_enum_gives_numbers_or_labels() {
    let project =
        Project::with("t.c", "enum way { UP = -1, DOWN = 5 }; const enum way t[] = {DOWN, UP};");
    assert_eq!(project.values("t.c --cc cc"), "[5, -1]");
    assert_eq!(project.evaluate("t.c --cc cc --labels", "t_get(0).name, t_get(1).name"), "DOWN UP");
    let all = "[(int(t_at(i)), t_text(t_at(i))) for i in range(3)]";
    let labelled = "t.c --cc cc --labels --default NONE --with text";
    assert_eq!(project.evaluate(labelled, all), "[(5, 'DOWN'), (-1, 'UP'), (0, 'NONE')]");
    let main = r#"int main(void) { printf("%d %d %s %d", t_at(0), t_UP, t_text(t_at(1)), !t_text((t_value)1)); }"#;
    assert_eq!(printed_by(&project.pack(labelled).ok(), main), "5 -1 UP 1");
    project.generate(&format!("pack {labelled} -o t.rs")).ok();
    let main =
        r#"include!("t.rs"); fn main() { print!("{} {}", t_at(1) as i32, t_text(t_at(0))); }"#;
    let project = project.and("main.rs", main);
    project.run("rustc", "-D warnings main.rs -o main").ok();
    assert_eq!(project.run(project.path("main").to_str().unwrap(), "").ok(), "-1 DOWN");

    let two = "enum a { X }; enum b { Y }; const struct { enum a a; enum b b; } t[] = {{X, Y}};";
    Project::with("t.c", two).pack("t.c --cc cc --labels").fails(1, "`X` and `Y` are both 0");
}

#[test]
fn constants_in_cpp_are_found_wherever_they_are_declared() {
    let source: &str = "#include <array>
        constexpr auto squares = [] { std::array<short, 3> all{}; for (int i = 0; i < 3; i++) all[i] = i * i; return all; }();
        namespace a { inline constexpr int twin[] = {1}; }
        namespace b { const int twin[] = {2}; }
        struct Holder { static constexpr unsigned char member[] = {3, 4}; };
        int f(int i) { static const long local[] = {5, 6}; return local[i]; }";
    let project = Project::with("t.hpp", source);
    for compiler in ["c++ -std=c++17", "c++ -std=c++17 -O2"] {
        let of = |name: &str| project.values(&format!("t.hpp --cc '{compiler}' --array {name}"));
        let all = ["squares", "a::twin", "b::twin", "Holder::member", "local"].map(of);
        assert_eq!(all, ["[0, 1, 4]", "[1]", "[2]", "[3, 4]", "[5, 6]"], "{compiler}");
    }
}

#[test]
fn values_that_are_not_in_the_file_are_refused() {
    for (name, source, saying) in [
        ("t.c", "const char *const t[] = {\"a\"};", "give --type text"),
        ("t.c", "int x, *const t[] = {&x};", "is a pointer"),
        ("t.c", "extern int x; const unsigned long t[] = {1, (unsigned long)&x};", "an address"),
        ("t.c", "int t[9];", "only when the program runs"),
        ("t.cpp", "int f(); extern const int t[] = {1, f()};", "declare it constexpr"),
        (
            "t.cpp",
            "int f(); int g(int i) { static const int t[] = {1, f()}; return t[i]; }",
            "declare it constexpr",
        ),
        (
            "t.c",
            "int t[2] = {1}; __attribute__((constructor)) void f(void) { t[1] = 2; }",
            "when the program starts",
        ),
        ("t.c", "const volatile short t[] = {1};", "volatile"),
        (
            "t.c",
            "typedef volatile int port; const struct { int a; port b; } t[] = {{1, 2}};",
            "volatile",
        ),
        ("t.c", "const long double t[] = {1};", "up to 64 bits"),
        ("t.c", "const char t[1 << 25] = {1};", "limit of 16777216 entries"),
        ("t.c", "int x;", "it has no array"),
    ] {
        Project::with(name, source).pack(&format!("{name} --cc cc")).fails(1, saying);
    }
    Project::with("t.c", "int t[] = {1};").pack("t.c --cc cc").ok_with_note("is not const");
}

#[test]
fn a_compiler_that_fails_is_reported_and_no_shell_runs() {
    let project = Project::with("t.c", "const int t[] = {1};").and("bad.c", "int t[] = {oops};");
    project.pack("t.c --cc no-such-cc").fails(1, "cannot run the compiler `no-such-cc`");
    project.pack("bad.c --cc cc").fails(1, "oops");
    project.pack("t.c --cc \"cc '\"").fails(2, "quote");
    project.pack("t.c --cc 'cc -E'").fails(1, "object file");
    project.pack("t.c --cc 'cc ; touch made'").fails(1, "does not compile");
    project.pack("t.c --cc 'cc -DX=\"$(touch made)\"'").ok();
    assert!(!project.path("made").exists());
    let project = project.and("slow.py", "import time; time.sleep(60)");
    project.pack("t.c --cc 'python3 slow.py' --timeout 1").fails(1, "has not ended after 1 s");
}

#[test]
fn a_built_program_is_read_and_checked_against() {
    let main: &str = "static const short t[] = {1, 2}; int other(int); int main(int n, char **v) { return t[n] + other(n); }";
    let project = Project::with("a.c", main)
        .and("b.c", "static const short t[] = {3, 4}; int other(int n) { return t[n]; }");
    project.run("cc", "-g a.c b.c -o image").ok();
    project.pack("image --array t").fails(1, "`a.c::t`");
    assert_eq!(project.values("image --array b.c::t"), "[3, 4]");
    project.pack("image --array a.c::t -o t.h").ok();
    project.pack("image --array a.c::t -o t.h --check").ok();
    let project = project.and("a.c", main.replace("2}", "5}"));
    project.run("cc", "-g a.c b.c -o image").ok();
    project.pack("image --array a.c::t -o t.h --check").fails(1, "stale");
}

#[test]
fn a_file_without_debug_information_says_so() {
    let project = Project::with("a.c", "const int plain[] = {1};").and("b.c", "int main(void) {}");
    project.run("cc", "-c a.c").ok();
    project.pack("a.o").fails(1, "no debug information");
    project.run("cc", "-g b.c a.o -o image").ok();
    project.pack("image --array plain").fails(1, "no debug information");
}

#[test]
fn a_damaged_object_never_crashes_the_reader() {
    let mut project = Project::with("t.c", GLYPHS);
    project.run("cc", "-g -c t.c").ok();
    let whole: Vec<u8> = fs::read(project.path("t.o")).unwrap();
    project = project.and("cut.o", &whole[..whole.len() / 2]);
    project.pack("cut.o").fails(1, "damaged");
    for at in (4..whole.len()).step_by(whole.len() / 100) {
        let mut bytes: Vec<u8> = whole.clone();
        bytes[at] ^= 0xa5;
        project = project.and("bad.o", bytes);
        let ran = project.pack("bad.o --array glyphs --column rise");
        assert!(matches!(ran.status, Some(0 | 1)), "byte {at}: {}", ran.err);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn what_a_linker_has_replaced_or_filled_in_is_not_taken_as_declared() {
    let weak = "__attribute__((weak)) const unsigned char t[2] = {9, 9}; int main(int i, char **v) { return t[i]; }";
    let linked = |other: &str| {
        let project = Project::with("a.c", weak).and("b.c", other);
        project.run("cc", "-g -fno-sanitize=all -fno-pie -no-pie a.c b.c -o image").ok();
        project
    };
    assert_eq!(
        linked("const unsigned char t[] = {1, 2, 3};").values("image --array t"),
        "[1, 2, 3]"
    );
    linked("const signed char t[] = {-1, 2};").pack("image --array t").fails(1, "different types");

    let project = linked(
        "int x[9]; void f(void) {} const unsigned long all[] = {(unsigned long)f, 0, (unsigned long)x};",
    );
    project.pack("image --array all").fails(1, "an address");
    project.run("objcopy", "--only-keep-debug image image.debug").ok();
    project.pack("image.debug --array t").fails(1, "debug information alone");
}
