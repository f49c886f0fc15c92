//! A small file, or a noisy one, must not take much memory.

use crate::support::programs::{DABIAO_GEN, Ran};
use crate::support::project::Project;

/// Past the cap an allocation fails, and the program aborts.
fn pack_within(megabytes: usize, project: Project, arguments: &str) -> Ran {
    let capped = format!("ulimit -d {} && '{DABIAO_GEN}' pack {arguments} -o t.h", megabytes << 10);
    project.and("capped.sh", capped).run("sh", "capped.sh")
}

#[test]
fn padding_takes_no_more_than_the_values_that_it_stands_for() {
    pack_within(80, Project::with("t.c", "int t[1<<21]={1};"), "t.c").ok();
}

#[test]
fn nested_repeats_are_refused_before_they_are_made() {
    let source = "const T: [[[[u8; 4096]; 4096]; 4096]; 4096] = [[[[1;4096];4096];4096];4096];";
    pack_within(128, Project::with("t.rs", source), "t.rs").fails(1, "entries");
}

#[test]
fn a_noisy_curve_keeps_only_one_large_cut_at_a_time() {
    let mut random = fastrand::Rng::with_seed(1);
    let point = |at: i32| format!("{}\n", (f64::from(at) / 4e3).sin() * 3e4 + random.f64() * 10.0);
    let points: String = (0..50_000).map(point).collect();
    pack_within(20, Project::with("t.txt", &points), "t.txt --max-error 4").ok();
}
