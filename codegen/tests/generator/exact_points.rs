//! The results that are exact although an error is allowed, whatever the source of the curve.

use std::f64::consts::TAU;

use dabiao_codegen::{Lookup, Options, Table, Target, Tolerance};
use fastrand::Rng;

const TARGETS: [Target; 3] = [Target::CortexM0, Target::Avr, Target::CortexM4];

fn whole(lookup: &Lookup, argument: i128) -> i128 {
    lookup.get(&[argument]).unwrap()[0]
}

fn float(lookup: &Lookup, argument: f32) -> f32 {
    f32::from_bits(whole(lookup, argument.to_bits().into()) as u32)
}

#[test]
fn every_layout_of_a_random_wave_keeps_its_zeros_signs_and_listed_points() {
    for seed in 0..9 {
        let random = &mut Rng::with_seed(seed);
        let (peak, period) =
            (f64::from(random.u32(50..30_000)), f64::from(2 * random.u32(40..900)));
        let (last, error) = (random.i32(100..4000), 1.0 + 6.0 * random.f64());
        let wave = |x: i32| peak * (TAU * f64::from(x) / period).sin();
        let table = match seed % 2 {
            0 => Table::from_fn("t", -50..=last, wave),
            _ => Table::from_formula("t", &format!("{peak}*sin(tau*x/{period})"), -50..=last),
        };
        let listed = random.i32(1..last);
        let table =
            table.unwrap().within(Tolerance::units(error)).unwrap().exact_at([listed]).unwrap();
        let trade_offs = table.trade_offs_with(Options::new().target(TARGETS[seed as usize % 3]));
        for layout in trade_offs.iter() {
            let lookup = layout.lookup().unwrap();
            assert_eq!(whole(&lookup, listed.into()), wave(listed).round() as i128, "{layout}");
            for x in -50..=last {
                let result = whole(&lookup, x.into()) as f64;
                let is_zero = x % (period as i32 / 2) == 0;
                assert!((result - wave(x)).abs() <= error + 1e-9, "{layout} at {x}");
                assert!(
                    if is_zero { result == 0.0 } else { result * wave(x) >= 0.0 },
                    "{layout} at {x}"
                );
            }
        }
    }
}

#[test]
fn noise_in_coarse_steps_keeps_its_corners() {
    let random = &mut Rng::with_seed(1);
    let values: Vec<u16> = (0..60 * 70).map(|_| random.u16(..1000)).collect();
    let noise = Table::from_slice("t", (0..60, 0..70), &values).unwrap();
    let packed = |tolerance| noise.clone().within(tolerance).unwrap().pack().unwrap();
    let corners = |lookup: &Lookup| {
        [[0, 0], [0, 69], [59, 0], [59, 69]].map(|at| lookup.get(&at).unwrap()[0])
    };
    let expected = [0, 69, 59 * 70, 60 * 70 - 1].map(|at| i128::from(values[at]));
    let (exact, inexact) =
        (packed(Tolerance::units(32.0)), packed(Tolerance::units(32.0).inexact()));
    assert_eq!(corners(&exact), expected);
    assert_ne!(corners(&inexact), expected);
    assert_eq!(exact.bytes(), inexact.bytes());
}

#[test]
fn floats_are_exact_at_zero_at_one_and_at_whole_ends() {
    for (formula, domain, points) in [
        ("exp(x)", -3.0..=2.0_f32, &[(0.0, 1.0), (-0.0, 1.0)][..]),
        ("log2(x)", 0.25..=8.0, &[(0.25, -2.0), (1.0, 0.0), (8.0, 3.0)]),
        ("x*x*x-2*x", -2.0..=3.0, &[(-2.0, -4.0), (0.0, 0.0), (1.0, -1.0), (3.0, 21.0)]),
    ] {
        let table = Table::from_formula("t", formula, domain).unwrap();
        let lookup = table.floats_within(Tolerance::units(0.01)).unwrap().pack().unwrap();
        for &(argument, value) in points {
            assert_eq!(float(&lookup, argument), value, "{formula} at {argument}");
        }
    }
}

#[test]
fn no_float_beside_a_crossing_has_the_wrong_sign() {
    let table = Table::from_formula("t", "x*x-2", 0.0..=3.0).unwrap();
    let lookup = table.floats_within(Tolerance::units(1e-3)).unwrap().pack().unwrap();
    let root = 2_f32.sqrt().to_bits();
    for x in (root - 9000..root + 9000).map(f32::from_bits) {
        assert!(f64::from(float(&lookup, x)) * (f64::from(x).powi(2) - 2.0) >= 0.0, "{x}");
    }
}

#[test]
fn a_closure_and_a_short_domain_get_the_folds_of_a_wide_formula() {
    let layout = |table: Table| {
        let table = table.within(Tolerance::units(1.5)).unwrap();
        table.trade_offs_with(Options::new().target(Target::CortexM0)).chosen().unwrap().to_string()
    };
    let wave = Table::from_fn("t", 0..30_000, |x| 2000.0 * (f64::from(x) / 100.0).sin());
    assert!(layout(wave.unwrap()).starts_with("period("));
    let reciprocals: Vec<u32> = (1..=9999).map(|x| (1_000_000 + x / 2) / x).collect();
    assert!(layout(Table::from_slice("t", 0..9999, &reciprocals).unwrap()).contains("octave("));
}

#[test]
fn what_cannot_be_exact_or_read_is_refused_with_its_place() {
    let root = || Table::from_formula("t", "sqrt(x)", 0..100).unwrap();
    let message = |table: Result<Table, dabiao_codegen::Error>| table.unwrap_err().to_string();
    assert!(message(root().exact_at([4])).contains("give that first"));
    for point in [100.0, 2.5, f64::NAN] {
        let refusal = message(root().within(Tolerance::units(1.0)).unwrap().exact_at([point]));
        assert!(refusal.starts_with(&format!("{point} cannot be an exact point")), "{refusal}");
    }
    assert!(root().pack().unwrap_err().to_string().contains("needs an error"));
    assert!(message(Table::from_formula("t", "2*y", 0..9)).contains("column 3: `y` is unknown"));
}
