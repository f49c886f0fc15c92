//! Two Criterion benchmarks of the built-in problems: `cargo bench --bench compare`.
//!
//! One times each problem's lookup against solving it on the fly. The other times the game's lookup
//! for slices against a flat array of every state.

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use dabiao::batch::{Problem, slices};
use dabiao::cli::generate::contest::Workload;
use dabiao::game::{self, Probability};

/// Times each way to answer a problem, on the same workloads as `dabiao-gen bench` uses.
fn lookup_against_solving(criterion: &mut Criterion) {
    for (name, workload) in [
        ("game", Workload::random(Problem::Game)),
        ("game-mixed", Workload::Game(Workload::mixed_states())),
        ("rod", Workload::random(Problem::Rod)),
        ("snowman", Workload::random(Problem::Snowman)),
    ] {
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements(1)).sampling_mode(SamplingMode::Flat);
        for mut contender in workload.contenders().expect("the answers agree") {
            group
                .bench_function(contender.name, |bencher| bencher.iter_custom(&mut contender.time));
        }
    }
}

/// Times `slices::game` against an array of all 125,000 states. That rival checks its arguments
/// too, as the library must.
fn slices_against_a_flat_array(criterion: &mut Criterion) {
    let flat: Vec<Probability> = (0..125_000)
        .filter_map(|at| game::win_probability(at / 2500, at / 50 % 50, at % 50))
        .collect();
    let flat: Box<[Probability; 125_000]> = flat.try_into().expect("every state has a value");
    let from_flat = |states: &[[u32; 3]], answers: &mut [Probability]| -> Option<()> {
        for (&[h, d, a], answer) in states.iter().zip(answers) {
            *answer =
                (h < 50 && d < 50 && a < 50).then(|| flat[((h * 50 + d) * 50 + a) as usize])?;
        }
        Some(())
    };
    let Workload::Game(uniform) = Workload::random(Problem::Game) else { unreachable!() };
    for (name, states) in [("slices-uniform", uniform), ("slices-mixed", Workload::mixed_states())]
    {
        let mut answers: Vec<Probability> = vec![Probability::default(); states.len()];
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements(states.len() as u64));
        group.bench_function("flat array", |bencher| {
            bencher.iter(|| from_flat(black_box(&states), black_box(&mut answers)));
        });
        group.bench_function("slices::game", |bencher| {
            bencher.iter(|| slices::game(black_box(&states), black_box(&mut answers)));
        });
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .sample_size(30)
        .configure_from_args();
    lookup_against_solving(&mut criterion);
    slices_against_a_flat_array(&mut criterion);
    criterion.final_summary();
}
