//! Tests of the exact layouts, on random tables of a kind that suits each.
//!
//! One test checks that the search finds the layout that is meant for each kind. The others give
//! every proposed plan to the verifier: at a few set widths, and at random ones of up to 64 bits.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::pack::Scheme;
use crate::{Table, Target};

/// The length of every test table's rows. It is no power of two, so rows and blocks differ.
const ROW: usize = 23;

/// A pattern in a table's values, which some layout should find.
#[derive(Clone, Copy, Debug, PartialEq)]
enum TableKind {
    Noise,
    Stepped,
    FewValues,
    Repeats,
    ConstantEnds,
    Banded,
    Curve,
    SteepCurve,
    Mirrored,
    MirroredStart,
    Periodic,
    ClippedSine,
    Sparse,
    Xor,
    RowsPlusColumns,
    Columns,
    Channels,
}

/// Each kind of table, with a part of the name of the layout that is meant for it.
const KINDS: &[(TableKind, &str)] = &[
    (TableKind::Noise, "-bit"),
    (TableKind::Stepped, "ramp("),
    (TableKind::FewValues, "palette("),
    (TableKind::Repeats, "overlapped/"),
    (TableKind::ConstantEnds, "band("),
    (TableKind::Banded, "bands("),
    (TableKind::Curve, "cubics/"),
    (TableKind::SteepCurve, "ragged("),
    (TableKind::Mirrored, "mirror("),
    (TableKind::MirroredStart, "negated-mirror("),
    (TableKind::Periodic, "period("),
    (TableKind::ClippedSine, "negated-period(mirror("),
    (TableKind::Sparse, "bitmap/"),
    (TableKind::Xor, "xor/"),
    (TableKind::RowsPlusColumns, "sum/23("),
    (TableKind::Columns, "axes/21("),
    (TableKind::Channels, "channels/3("),
];

/// A random table of one kind, whose values have about `bits` bits before `base` is added.
fn table(kind: TableKind, rows: usize, bits: u32, base: i64, seed: u64) -> Values {
    let mut random = fastrand::Rng::with_seed(seed);
    let (top, length) = (u64::MAX >> (64 - bits), rows * ROW);
    let pool: Vec<u64> = (0..length + 64).map(|_| random.u64(..=top)).collect();
    let wave = |angle: f64| ((angle.sin() + 1.0) / 2.0 * top as f64) as u64;
    let value = |at: usize| match kind {
        TableKind::Noise => pool[at],
        TableKind::Stepped => at as u64 * (top >> 14).max(1) + u64::from(at % 50 == 7),
        TableKind::FewValues => pool[random.usize(..5)],
        TableKind::Repeats => pool[(at % 16) + (pool[at / 16] % 4) as usize * 4],
        TableKind::ConstantEnds if at < length / 3 || at > length / 2 => pool[2 * at / length],
        TableKind::ConstantEnds => pool[at],
        TableKind::Banded => match (at % ROW).checked_sub(1 + at / ROW % 17) {
            None => pool[0],
            Some(0..3) => pool[at],
            Some(_) => pool[1],
        },
        TableKind::Curve => wave((at as f64 / 400.0).powf(1.1)),
        TableKind::SteepCurve => ((at as f64 / length as f64).sqrt() * top as f64) as u64,
        TableKind::Mirrored => pool[at.min(length + 4 - at)],
        TableKind::MirroredStart if at < length * 2 / 5 => top - pool[length * 2 / 5 * 2 - 1 - at],
        TableKind::MirroredStart => pool[at],
        TableKind::Periodic => pool[at % 37],
        TableKind::ClippedSine => {
            let (period, peak) = (length.next_multiple_of(4), (1_u64 << (bits.min(40) - 1)) as f64);
            (peak * (std::f64::consts::TAU * at as f64 / period as f64).sin())
                .round()
                .min(peak - 1.0) as i64 as u64
        }
        TableKind::Sparse => pool[if random.u8(..8) == 0 { at } else { 0 }],
        TableKind::Xor => {
            (0..16).filter(|bit| at >> bit & 1 == 1).fold(0, |sum, bit| sum ^ pool[bit])
        }
        TableKind::RowsPlusColumns => pool[at / ROW] / 2 + pool[at % ROW + 9] / 2,
        TableKind::Columns => wave((at / ROW) as f64 / 300.0 + (pool[at % ROW] % 99) as f64),
        TableKind::Channels => {
            wave((at / 3) as f64 / [300.0, 450.0, 700.0][at % 3] + (at % 3) as f64)
        }
    };
    Arc::new((0..length).map(value).map(|value| (value as i64).wrapping_add(base)).collect())
}

fn plans(values: &Values, target: Target) -> Vec<Plan> {
    table_plans(values, &[values.len() / ROW, ROW], target)
}

/// The plans for these values, each of which must pass the proof and have the size that it states.
fn proved_plans(values: &Values, target: Target) -> Vec<Plan> {
    let table = Table::from_slice("t", (0..values.len() / ROW, 0..ROW), values).unwrap();
    let plans: Vec<Plan> = plans(values, target);
    for plan in &plans {
        let proved = table.lookup(&Scheme::apart(vec![plan.clone()]), target);
        let lookup = proved.unwrap_or_else(|error| panic!("{plan}: {error}"));
        assert_eq!(lookup.bytes(), plan.cost.data, "{plan}");
    }
    plans
}

#[test]
fn every_layout_is_the_smallest_for_its_kind_of_table() {
    // Noise has no pattern, so no layout saves anything on it.
    for (kind, layout) in KINDS.iter().filter(|(kind, _)| *kind != TableKind::Noise) {
        let values = table(*kind, 100, 20, 0, 1);
        let smallest =
            plans(&values, Target::Generic).into_iter().min_by_key(|plan| plan.cost.flash).unwrap();
        assert!(smallest.to_string().contains(layout), "{kind:?}: {smallest}");
        assert!(
            smallest.cost.data * 3 < packed_bytes(&values) * 2,
            "{kind:?}: {:?}",
            smallest.cost
        );
    }
}

/// A random base spoils some patterns, so the random test alone might never reach their layouts.
#[test]
fn every_layout_is_proved_at_several_widths() {
    for &(kind, layout) in KINDS {
        let is_proved = |&bits: &u32| {
            let plans = proved_plans(&table(kind, 100, bits, 0, 1), Target::Generic);
            plans.iter().any(|plan| plan.to_string().contains(layout))
        };
        let widths: Vec<u32> = [8, 16, 20, 32, 48, 64].into_iter().filter(is_proved).collect();
        assert!(widths.len() >= 3, "{kind:?} gets its layout only at {widths:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn every_plan_gives_its_table_back(
        (kind, _) in prop::sample::select(KINDS),
        target in prop::sample::select(&[Target::Avr, Target::Generic][..]),
        rows in 1..60_usize,
        bits in prop_oneof![1..=64_u32, 1..=17_u32, Just(32), Just(64)],
        base in prop_oneof![
            Just(0), Just(-1), -70_000..70_000_i64, Just(i64::from(u32::MAX) - 9), any::<i64>()
        ],
        seed: u64,
    ) {
        proved_plans(&table(kind, rows, bits, base, seed), target);
    }
}

/// The description of the smallest plan for sections, once all those plans have passed the proof.
fn smallest_for_sections(sections: &[Vec<i64>], target: Target) -> String {
    let (values, lengths) =
        (Arc::new(sections.concat()), Vec::from_iter(sections.iter().map(Vec::len)));
    let table = Table::from_slice("t", 0..values.len(), &values).unwrap();
    let plans =
        [section_plans(&values, &lengths, target), table_plans(&values, &[values.len()], target)]
            .concat();
    for plan in &plans {
        let proved = table.lookup(&Scheme::apart(vec![plan.clone()]), target);
        assert_eq!(
            proved.unwrap_or_else(|error| panic!("{plan}: {error}")).bytes(),
            plan.cost.data
        );
    }
    plans.iter().min_by_key(|plan| plan.cost.flash).unwrap().to_string()
}

#[test]
fn sections_get_their_own_layouts_and_views_are_stored_once() {
    let mut random = fastrand::Rng::with_seed(1);
    for (bits, target) in
        [16, 32, 64].into_iter().flat_map(|bits| [(bits, Target::Avr), (bits, Target::Generic)])
    {
        let noise = table(TableKind::Noise, 12, bits, 0, random.u64(..));
        let own = [TableKind::Xor, TableKind::Periodic, TableKind::FewValues]
            .map(|kind| table(kind, 40, bits, 0, random.u64(..)).to_vec());
        assert!(smallest_for_sections(&own, target).starts_with("sections/3"));

        let mut family = vec![noise.to_vec()];
        for _ in 0..6 {
            let (stride, group) = (1 << random.u32(..3), 1 << random.u32(..3));
            let mut view: Vec<i64> =
                noise.chunks(group).step_by(stride).flatten().copied().collect();
            view.rotate_left(if stride == 1 { random.usize(..noise.len()) } else { 0 });
            // Of two with one length, either could be the base.
            view.pop();
            if bits == 32 && family.len() > 3 {
                view.iter_mut().for_each(|word| *word = (*word as u32).rotate_left(8).into());
            }
            family.insert(random.usize(..=family.len()), view);
            let smallest: String = smallest_for_sections(&family, target);
            assert!(
                smallest.starts_with("views/") && smallest.ends_with(&format!("({bits}-bit)")),
                "{smallest}"
            );
        }
    }
}

#[test]
fn a_few_odd_entries_do_not_defeat_the_folds_of_a_float_wave() {
    let mut random = fastrand::Rng::with_seed(1);
    let widths: [fn(f64) -> i64; 2] =
        [|value| (value as f32).to_bits().into(), |value| value.to_bits() as i64];
    for (length, odd, to_bits) in [(513, 0), (512, 1), (513, 3)]
        .into_iter()
        .flat_map(|(length, odd)| widths.map(|one| (length, odd, one)))
    {
        let quarter: Vec<f64> =
            (0..=128).map(|at| if at == 0 { 0.0 } else { random.f64() }).collect();
        let wave =
            |at: usize| quarter[(at % 256).min(256 - at % 256)] * if at > 256 { -1.0 } else { 1.0 };
        let mut values: Vec<i64> = (0..length).map(|at| to_bits(wave(at) + 0.0)).collect();
        (0..odd).for_each(|_| values[random.usize(300..500)] = 7);
        let smallest: String = smallest_for_sections(&[values], Target::CortexM4);
        assert!(smallest.contains("negated-mirror(mirror("), "{length}, {odd}: {smallest}");
    }
}
