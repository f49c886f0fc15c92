//! `pack` must not take much memory for a short source that declares a huge array, or for a noisy
//! curve. Each test runs it under a limit that `ulimit` sets.

use crate::support::programs::{DABIAO_GEN, Ran};
use crate::support::project::Project;

/// Runs `pack` with its data segment limited. Past the limit an allocation fails, and the program
/// aborts.
fn pack_within(megabytes: usize, project: Project, arguments: &str) -> Ran {
    let capped = format!("ulimit -d {} && '{DABIAO_GEN}' pack {arguments} -o t.h", megabytes << 10);
    project.and("capped.sh", capped).run("sh", "capped.sh")
}

#[test]
fn implicit_zeros_take_no_more_memory_than_their_values() {
    pack_within(80, Project::with("t.c", "int t[1<<21]={1};"), "t.c").ok();
}

#[test]
fn nested_repeats_are_refused_before_they_are_expanded() {
    let source = "const T: [[[[u8; 4096]; 4096]; 4096]; 4096] = [[[[1;4096];4096];4096];4096];";
    pack_within(128, Project::with("t.rs", source), "t.rs").fails(1, "entries");
}

#[test]
fn a_noisy_curve_keeps_only_one_large_segmentation_at_a_time() {
    let mut random = fastrand::Rng::with_seed(1);
    let point = |at: i32| format!("{}\n", (f64::from(at) / 4e3).sin() * 3e4 + random.f64() * 10.0);
    let points: String = (0..50_000).map(point).collect();
    pack_within(20, Project::with("t.txt", &points), "t.txt --max-error 4").ok();
}
