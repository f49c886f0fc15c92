//! Checks that each kind of layout is offered for a curve that it suits, that the vector scan of a
//! fit misses no point, and that a domain too large to list is refused.

use std::f64::consts::TAU;

use super::bounds::{ListedBounds, ListedPoints};
use super::fit::FitPoints;
use super::segmentation::{Offsets, PieceSpan};
use crate::{Options, Table, Target, Tolerance};

/// A part of the expected layout's name, the target, the length, the allowed error, and the curve
/// for x from 0 to 1.
type Case = (&'static str, Target, u32, f64, fn(f64) -> f64);

const CASES: [Case; 12] = [
    ("coarse/16777216(cubics/", Target::X86_64, 4000, 1e15, |x| 9e18 * (9.0 * x).sin()),
    ("quartics/4096(constant", Target::CortexM0, 4096, 1.2, |x| 4095.0 * x.powf(2.2)),
    ("knots/", Target::Avr, 4096, 1.2, |x| 4095.0 * x.powf(2.2)),
    ("negated-period(", Target::CortexM0, 8192, 1.5, |x| 32767.0 * (TAU * x).sin()),
    ("/octaves/", Target::CortexM0, 8192, 2.0, |x| 65535.0 / (1.0 + 32.0 * x)),
    ("reversed(", Target::Avr, 4096, 2.0, |x| 65535.0 * (8.0 * (x - 1.0)).exp2()),
    ("/index/", Target::CortexM0, 16384, 1.0, |x| 9000.0 * (40.0 * (4.0 * x - 2.0).tanh()).sin()),
    ("lines/search/", Target::CortexM0, 9999, 1.0, |x| 5000.0 * (x * 2.3).fract().min(0.7)),
    ("exceptions/", Target::CortexM0, 1024, 1.0, |x| 255.0 * x.powf(1.0 / 2.2)),
    ("ends(", Target::CortexM0, 8192, 1.0, |x| 1000.0 / (1.0 + (130.0 * (0.25 - x)).exp())),
    ("thinned/", Target::CortexM0, 1 << 17, 1.0, |x| 1000.0 * x * x),
    ("coarse/", Target::CortexM0, 2000, 8.0, |x| 250.0 * (x * x * 1e7).sin()),
];

#[test]
fn every_fit_is_offered_for_its_kind_of_curve_and_all_keep_the_bound() {
    for (layout, target, length, error, curve) in CASES {
        let table = Table::from_fn("t", 0..length, |at| curve(f64::from(at) / f64::from(length)));
        let table = table.unwrap().within(Tolerance::units(error)).unwrap();
        let trade_offs = table.trade_offs_with(Options::new().target(target));
        assert!(trade_offs.to_string().contains(layout), "no {layout} in\n{trade_offs}");
        for one in trade_offs.iter() {
            let lookup = one.lookup().unwrap_or_else(|error| panic!("{one}: {error}"));
            assert_eq!(lookup.bytes(), one.bytes(), "{one}");
        }
    }
}

#[test]
fn a_scan_in_blocks_keeps_the_worst_point() {
    let random = &mut fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let length = random.usize(300..900);
        let lows: Vec<i64> = (0..length).map(|_| random.i64(-500..500)).collect();
        let highs = lows.iter().map(|low| low + random.i64(0..4)).collect();
        let bounds = ListedBounds::new(lows.clone(), highs, lows.into());
        let places = random.usize(..40)..length;
        let offsets = Offsets { first: random.i64(0..5), step: random.i64(1..8), bits: 0 };
        let listed = ListedPoints::new(&bounds, PieceSpan { places: places.clone(), offsets });
        let terms = [(); 5].map(|()| 400.0 * (random.f64() - 0.5));
        let error = |at: &usize| listed.weighted_error(&terms, *at).abs();
        let worst = places.clone().max_by(|one, other| error(one).total_cmp(&error(other)));
        let kept = listed.around_worst(&terms, places.clone());
        assert!(kept.contains(&worst.unwrap()) && kept.len() < places.len(), "{kept:?}");
    }
}

#[test]
fn a_domain_too_large_to_list_is_refused_once_its_samples_have_failed() {
    let tolerance = Tolerance::units(2.0);
    let wide = Table::from_formula("t", "sqrt(x)", 0..=u32::MAX).unwrap().within(tolerance);
    let floats = Table::from_formula("t", "sqrt(x)", 0.0..=1e9).unwrap().within(tolerance);
    for table in [wide.unwrap(), floats.unwrap()] {
        let (curve, lengths) = (table.fields[0].curve().unwrap(), table.axes.lengths());
        assert!(super::plans(curve, &lengths, false, Target::Avr).is_ok());
        assert!(super::plans(curve, &lengths, true, Target::Avr).is_err());
    }
}
