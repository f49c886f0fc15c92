//! Random tables of every kind, through every layout that will take them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::search::Search;
use super::*;
use crate::Table;

const ROW: usize = 23;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Noise,
    Stepped,
    FewValues,
    Repeats,
    ConstantEnds,
    Banded,
    Curve,
}

fn table(kind: Kind, rows: usize, bits: u32, base: u64, seed: u64) -> Values {
    let mut random = fastrand::Rng::with_seed(seed);
    let top = u64::MAX >> (64 - bits);
    let pool: Vec<u64> = (0..64).map(|_| random.u64(..=top)).collect();
    let (length, step) = (rows * ROW, (top >> 14).max(1));
    let value = |at: usize| match kind {
        Kind::Noise => random.u64(..=top),
        Kind::Stepped => at as u64 * step + u64::from(at % 50 == 7),
        Kind::FewValues => pool[random.usize(..5)],
        Kind::Repeats => pool[(at % 16) + 4 * (at / 128 % 3)],
        Kind::ConstantEnds if at < length / 3 || at > length / 2 => pool[2 * at / length],
        Kind::ConstantEnds => random.u64(..=top),
        Kind::Banded => match (at % ROW).checked_sub(1 + at / ROW % 17) {
            None => pool[0],
            Some(0..3) => random.u64(..=top),
            Some(_) => pool[1],
        },
        Kind::Curve => ((at as f64 / 400.0).sin().abs().sqrt() * top as f64) as u64,
    };
    Rc::new((0..length).map(value).map(|value| value.wrapping_add(base)).collect())
}

/// Each layout's plans, with the kind of table that it is for.
fn proposals(values: &Values) -> [(Kind, Vec<Plan>); 8] {
    [
        (Kind::Noise, vec![packed(values), whole_bytes(values)]),
        (Kind::Stepped, ramp::plans(values, Search::ALL)),
        (Kind::FewValues, palette::plans(values, Search::ALL)),
        (Kind::Repeats, levels::plans(values, Search::ALL)),
        (Kind::Repeats, blocks::row_plans(values, ROW, Search::ALL)),
        (Kind::ConstantEnds, bands::trimmed_plans(values, Search::ALL)),
        (Kind::Banded, bands::row_plans(values, ROW, Search::ALL)),
        (Kind::Curve, lines::plans(values, Search::ALL)),
    ]
}

fn assert_round_trip(values: &Values, plan: &Plan) {
    let table = Table::from_slice("t", (0..values.len() / ROW, 0..ROW), values).unwrap();
    let lookup = table.lookup(plan).unwrap_or_else(|error| panic!("{plan}: {error}"));
    assert_eq!(lookup.bytes(), plan.cost().bytes, "{plan}");
}

const KINDS: [Kind; 7] = [
    Kind::Noise,
    Kind::Stepped,
    Kind::FewValues,
    Kind::Repeats,
    Kind::ConstantEnds,
    Kind::Banded,
    Kind::Curve,
];

#[test]
fn every_layout_shrinks_the_kind_of_table_that_it_is_for() {
    for kind in &KINDS[1..] {
        let values = table(*kind, 100, 20, 0, 1);
        for (_, plans) in proposals(&values).iter().filter(|(suited, _)| suited == kind) {
            let smallest = plans.iter().map(|plan| plan.cost().bytes).min().unwrap();
            assert!(smallest * 2 < packed(&values).cost().bytes, "{kind:?}: {smallest}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn every_plan_gives_its_table_back(
        kind in prop::sample::select(&KINDS[..]),
        rows in 1..60_usize,
        bits in prop_oneof![1..=64_u32, Just(32), Just(64)],
        base in prop_oneof![Just(0), Just(u64::MAX), Just(u64::from(u32::MAX) - 9), any::<u64>()],
        seed: u64,
    ) {
        let values = table(kind, rows, bits, base, seed);
        for plan in proposals(&values).iter().flat_map(|(_, plans)| plans) {
            assert_round_trip(&values, plan);
        }
    }
}
