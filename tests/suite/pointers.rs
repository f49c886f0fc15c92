//! `--with pointer`, and families of arrays that share one space.

use serde_json::Value;

use crate::support::project::Project;

fn declared(ty: &str, name: &str, values: impl IntoIterator<Item = u32>) -> String {
    let values: Vec<String> = values.into_iter().map(|value| format!("{value}u")).collect();
    format!("const {ty} {name}[] = {{{}}};\n", values.join(","))
}

fn noise(count: usize) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count).map(|_| random.u32(..)).collect()
}

/// `big`, and a view of it of each kind.
fn family() -> String {
    let big: Vec<u32> = noise(512);
    let pairs = big.chunks(2).step_by(8).flatten().copied();
    "#include <stdint.h>\n".to_owned()
        + &declared("uint32_t", "big", big.clone())
        + &declared("uint32_t", "copy", big[100..300].to_vec())
        + &declared("uint32_t", "stride", big.iter().copied().step_by(4))
        + &declared("uint32_t", "pairs", pairs)
        + &declared("uint32_t", "shifted", [&big[128..], &big[..128]].concat())
        + &declared("uint32_t", "turned", big.iter().map(|word| word.rotate_left(8)))
}

const ARRAYS: &str =
    "--array stride --array big --array copy --array pairs --array shifted --array turned";

#[test]
fn a_family_is_stored_once_and_walked_as_its_arrays_were_in_c() {
    let main = r#"#include "a.c"
#include "t.h"
static const t_pointer chosen[] = {0, t_pairs, t_copy_};
#define SAME(array, name) { t_pointer p = name, end = p + name##_COUNT; \
    for (const uint32_t *q = array; p < end; q++) if (t_read(p++) != *q) return 1; \
    if (name - end != -(int)(sizeof array / 4) || !name || t_read(end - 1) != array[end - name - 1]) return 2; }
#define t_copy__COUNT t_copy_COUNT
int main(void) {
    SAME(big, t_big) SAME(copy, t_copy_) SAME(stride, t_stride) SAME(pairs, t_pairs)
    SAME(shifted, t_shifted) SAME(turned, t_turned)
    return chosen[0] || t_read(chosen[1] + 3) != big[17];
}"#;
    let project = Project::with("a.c", &family()).and("main.c", main);
    for options in ["--target avr", "--target cortex-m4 --cc cc"] {
        let command =
            format!("pack a.c {ARRAYS} --with count {options} --type u32 --name t -o t.h --json");
        let report: Value = serde_json::from_str(&project.generate(&command).ok()).unwrap();
        let chosen = report["layouts"].as_array().unwrap().iter().find(|one| one["chosen"] == true);
        assert!(chosen.unwrap()["data_bytes"].as_u64().unwrap() < 2048 + 100, "{report}");
        project.run("cc", "-Wall -Wextra -Werror main.c -o main").ok();
        project.run(project.path("main").to_str().unwrap(), "").ok();
    }
}

#[test]
fn rust_and_python_have_the_same_pointers() {
    let project =
        Project::with("a.c", "const short a[2][3] = {{1, 2, 3}, {4, 5, 6}}, get[] = {-7, 8};");
    let both = "a.c --array a --array get";
    let read = "t_read(t_a + 4), t_read(t_get_), t_get_ - t_a, t_get(7)";
    assert_eq!(project.evaluate(both, read), "5 -7 6 8");
    assert_eq!(
        project.evaluate("a.c --array a --with pointer", "t_read(t_a + 3), t_get(1, 0)"),
        "4 4"
    );

    project.generate(&format!("pack {both} -o t.rs")).ok();
    let main = "//! A test.\n#![forbid(missing_docs)]\ninclude!(\"t.rs\");\n\
        fn main() { const P: t_pointer = t_get_ + 1; assert_eq!(const { t_read(P) }, 8_i16); }";
    let project = project.and("main.rs", main);
    project.run("rustc", "--edition 2021 -D warnings main.rs").ok();
    project.run(project.path("main").to_str().unwrap(), "").ok();
}

#[test]
fn a_list_with_no_name_starts_at_its_first_entry() {
    let project = Project::with("t.txt", "5 7 9");
    let options = "t.txt --origin -9 --outside wrap --with pointer";
    assert_eq!(project.evaluate(options, "t_read(t_start), t_read(t_start + 2)"), "5 9");
}

#[test]
fn moving_an_entry_from_one_array_to_the_next_makes_a_file_stale() {
    let project = Project::with("a.c", "const int a[] = {1, 2}, b[] = {3};");
    let command = "pack a.c --array a --array b -o t.h";
    project.generate(command).ok();
    project.generate(&format!("{command} --check")).ok();
    let project = project.and("a.c", "const int a[] = {1}, b[] = {2, 3};");
    project.generate(&format!("{command} --check")).fails(1, "is stale");
}

#[test]
fn what_no_pointer_can_walk_is_refused() {
    let project =
        Project::with("a.c", "const int a[] = {1, 2}, b[] = {3, 400}; const float c[] = {1};")
            .and("k.csv", "1,2\n9,3\n");
    project.pack("a.c --array a --array c").fails(1, "`c` has another type than `a`");
    project.pack("a.c --array a --array b --type u8").fails(1, "in `b`, the value is 400");
    project.pack("a.c --array a --array b --keys").fails(2, "give one --array");
    project.pack("a.c --array a --array b --origin 1").fails(2, "a list from 0");
    project.pack("k.csv --keys --with pointer").fails(1, "a pointer walks a list");
}
