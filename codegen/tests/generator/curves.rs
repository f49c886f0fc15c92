//! Holds the printed Rust, C and Python of random curves to their bounds, on every input.
//!
//! `DABIAO_TEST_SEED=N` tries other curves.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use dabiao_codegen::{Accuracy, Error, Options, Table, Target, Tolerance, Value};
use fastrand::Rng;

use crate::compiled;
use crate::compiled::{Results, Subject};
use crate::shapes;
use crate::shapes::Shape;

const CURVES: usize = 6 * shapes::KINDS;
const TARGETS: [Target; 3] = [Target::Generic, Target::CortexM0, Target::Avr];

const LAYOUTS_EACH: usize = 5;

/// Every table's name, which nothing else in a generated file spells.
const NAME: &str = "xyzzy";

/// Values are whole numbers of these parts of a unit, so that the checks round nothing.
const PARTS: i128 = 1 << 32;

/// What is promised of every lookup of one table.
struct Promise {
    description: String,
    domain: Vec<RangeInclusive<i64>>,
    /// In parts.
    values: Vec<i128>,
    /// In units.
    bound: f64,
    is_monotone: bool,
    result_bytes: usize,
}

/// One layout of a table, with the accuracy that it states.
struct Trial {
    promise: Arc<Promise>,
    layout: String,
    stated: Accuracy,
    subject: Subject,
}

/// A type in which a table's values are given.
struct Kind {
    range: RangeInclusive<i128>,
    /// `None` for a float, whose results have the narrowest type that holds them.
    bytes: Option<usize>,
    /// Makes the table from values in parts, which it first rounds in place to what the type can
    /// hold.
    table: fn(&[RangeInclusive<i64>], &mut [i128]) -> Table,
}

fn integers<V: Value + TryFrom<i128> + Into<i128>>(least: V, most: V) -> Kind {
    Kind {
        range: least.into()..=most.into(),
        bytes: Some(size_of::<V>()),
        table: |domain, parts| {
            parts.iter_mut().for_each(|value| *value = (*value + PARTS / 2) & -PARTS);
            let narrow = |value: &i128| V::try_from(value / PARTS).ok().unwrap();
            Table::from_slice(NAME, domain, &parts.iter().map(narrow).collect::<Vec<V>>()).unwrap()
        },
    }
}

fn floats(range: RangeInclusive<i128>) -> Kind {
    Kind {
        range,
        bytes: None,
        table: |domain, parts| {
            parts.iter_mut().for_each(|value| *value = *value as f64 as i128);
            let values: Vec<f64> = parts.iter().map(|&value| units(value)).collect();
            Table::from_slice(NAME, domain, &values).unwrap()
        },
    }
}

fn units(parts: i128) -> f64 {
    parts as f64 / PARTS as f64
}

fn kinds() -> [Kind; 13] {
    [
        integers(u8::MIN, u8::MAX),
        integers(i8::MIN, i8::MAX),
        integers(u16::MIN, u16::MAX),
        integers(i16::MIN, i16::MAX),
        integers(u32::MIN, u32::MAX),
        integers(i32::MIN, i32::MAX),
        integers(u64::MIN, u64::MAX),
        integers(i64::MIN, i64::MAX),
        floats(0..=255),
        floats(-32767..=32767),
        floats(0..=65535),
        floats(-400..=1250),
        floats(-(1 << 40)..=1 << 40),
    ]
}

/// The whole of a range, or a stretch at either of its ends, in parts.
fn stretch(range: &RangeInclusive<i128>, random: &mut Rng) -> [i128; 2] {
    let (least, most) = (range.start() * PARTS, range.end() * PARTS);
    let length = (random.i128(100..20_000) * PARTS).min(most - least);
    [[least, most], [least, most], [least, least + length], [most - length, most]]
        [random.usize(..4)]
}

/// A random tolerance for values that span so many units, and the bound in units that it comes to.
/// The bound is never below `least`.
fn tolerance(span: f64, least: f64, random: &mut Rng) -> (Tolerance, f64) {
    let percent = random.choice([0.01, 0.1, 1.0, 7.5]).unwrap();
    if random.u8(..4) == 0 && span * percent / 100.0 > least {
        return (Tolerance::percent(percent), span * percent / 100.0);
    }
    let bound = match random.u8(..16) {
        0 => 0.0,
        1 | 2 => 0.5,
        3..=8 => random.choice([0.625, 1.0, 1.5, 2.0, 3.25]).unwrap(),
        9 => random.choice([span / 2.0, span, 1e30]).unwrap(),
        _ => span / f64::from(1 << random.u32(5..14)),
    };
    (Tolerance::units(bound.max(least)), bound.max(least))
}

fn random_curve(number: usize, random: &mut Rng) -> (Table, Promise) {
    let (shape, kinds) = (Shape::new(number, random), kinds());
    let kind = &kinds[number % kinds.len()];
    let [least, most] = stretch(&kind.range, random);
    let noise = random.choice([0, 0, 0, PARTS, 3 * PARTS]).unwrap();
    let value = |&height: &f64| {
        // An `f64` has too few bits to reach the end of a 64-bit type by itself.
        let smooth =
            if height < 1.0 { least + ((most - least) as f64 * height) as i128 } else { most };
        (smooth + random.i128(-noise..=noise)).clamp(least, most)
    };
    let mut values: Vec<i128> = shape.heights.iter().map(value).collect();
    let table = (kind.table)(&shape.domain, &mut values);

    let is_monotone = shape.is_monotone && random.bool();
    // Rounding and, for a monotone curve, the noise have to fit in the bound.
    let rounding = if kind.bytes.is_none() { 0.5 } else { 0.0 };
    let least_bound = rounding + if is_monotone { units(noise) } else { 0.0 };
    let ends = [values.iter().min(), values.iter().max()].map(|end| *end.unwrap());
    let (tolerance, bound) = tolerance(units(ends[1] - ends[0]), least_bound, random);
    let tolerance = if is_monotone { tolerance.monotone() } else { tolerance };
    let description =
        format!("{} {:?} in {:?}, {tolerance:?}", shape.name, shape.domain, ends.map(units));
    let result_bytes = kind.bytes.unwrap_or_else(|| narrowest_bytes(ends));
    let table = table.within(tolerance).expect(&description);
    (table, Promise { description, domain: shape.domain, values, bound, is_monotone, result_bytes })
}

fn narrowest_bytes(ends: [i128; 2]) -> usize {
    let [least, most] = ends.map(|end| units(end).round_ties_even() as i128);
    let holds = |&bytes: &usize| {
        let count = 1_i128 << (8 * bytes);
        if least < 0 { -count / 2 <= least && most < count / 2 } else { most < count }
    };
    [1, 2, 4, 8].into_iter().find(holds).unwrap()
}

/// The layouts to try for one random curve: the chosen one, the smallest, and some at random.
fn trials_of(number: usize, random: &mut Rng) -> Vec<Trial> {
    let (table, promise) = random_curve(number, random);
    let (promise, target) = (Arc::new(promise), random.choice(TARGETS).unwrap());
    let trade_offs = table.trade_offs_with(Options::new().target(target));
    let mut layouts: Vec<_> = trade_offs.iter().collect();
    let (chosen, smallest) = (trade_offs.chosen().unwrap(), layouts[layouts.len() - 1]);
    random.shuffle(&mut layouts);
    layouts.sort_by_key(|&one| !std::ptr::eq(one, chosen) && !std::ptr::eq(one, smallest));

    let mut trials = Vec::new();
    for (at, one) in layouts.into_iter().take(LAYOUTS_EACH).enumerate() {
        let layout = format!("curve {number}, {}: {one} for {target}", promise.description);
        let lookup = one.lookup().expect(&layout);
        let lookup = if (number + at) % 3 == 0 { lookup.compact() } else { lookup };
        let name = format!("t{number}_{at}");
        let renamed = |text: &str| {
            text.replace(NAME, &name).replace(&NAME.to_uppercase(), &name.to_uppercase())
        };
        let subject = Subject::new(&name, &lookup, &promise.domain);
        let subject = Subject {
            rust: renamed(&subject.rust),
            c: renamed(&subject.c),
            python: renamed(&subject.python),
            ..subject
        };
        let stated = lookup.accuracy().expect(&layout);
        trials.push(Trial { promise: promise.clone(), layout, stated, subject });
    }
    trials
}

static TRIALS: LazyLock<Vec<Trial>> = LazyLock::new(|| {
    let seed = std::env::var("DABIAO_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut random = Rng::with_seed(seed);
    // Each curve has its own generator, so that a change in the search leaves the curves alone.
    (0..CURVES).flat_map(|number| trials_of(number, &mut random.fork())).collect()
});

fn is_close(one: f64, other: f64) -> bool {
    (one - other).abs() <= 1e-9 * other.max(1.0)
}

impl Trial {
    fn assert_kept_by(&self, Results { bytes, values: results }: &Results) {
        let Self { promise, layout, stated, .. } = self;
        assert!(bytes.is_none_or(|bytes| bytes == promise.result_bytes), "{layout}");
        assert!(is_close(stated.bound, promise.bound), "{stated:?} of {layout}");

        let error = |(result, value): (&i128, &i128)| (result * PARTS - value).abs();
        let errors: Vec<i128> = results.iter().zip(&promise.values).map(error).collect();
        let beyond = errors.iter().position(|&error| error > (stated.bound * PARTS as f64) as i128);
        assert_eq!(beyond, None, "{layout}");

        let largest = units(*errors.iter().max().unwrap());
        let squares: f64 = errors.iter().map(|&error| units(error).powi(2)).sum();
        let rms = (squares / errors.len() as f64).sqrt();
        assert!(is_close(stated.largest, largest), "{largest}, not {stated:?} of {layout}");
        assert!(is_close(stated.rms, rms), "{rms}, not {stated:?} of {layout}");

        let (least, most) = (promise.values.iter().min(), promise.values.iter().max());
        let limits = least.unwrap() - PARTS / 2..=most.unwrap() + PARTS / 2;
        assert!(results.iter().all(|result| limits.contains(&(result * PARTS))), "{layout}");
        let is_ordered = results.is_sorted() || results.iter().rev().is_sorted();
        assert!(is_ordered || !promise.is_monotone, "{layout}");
    }
}

fn assert_every_promise_is_kept(compile: fn(&[&Subject]) -> Vec<Results>) {
    assert!(TRIALS.len() > 2 * CURVES);
    let subjects: Vec<&Subject> = TRIALS.iter().map(|trial| &trial.subject).collect();
    for (trial, results) in TRIALS.iter().zip(compile(&subjects)) {
        trial.assert_kept_by(&results);
    }
}

#[test]
fn random_curves_keep_their_promises_in_rust() {
    assert_every_promise_is_kept(compiled::as_rust);
}

#[test]
fn random_curves_keep_their_promises_in_c() {
    assert_every_promise_is_kept(compiled::as_c);
}

#[test]
fn random_curves_keep_their_promises_in_python() {
    assert_every_promise_is_kept(compiled::as_python);
}

fn float_subject<V: Value>(name: &str, values: &[V], target: Target) -> Subject {
    let domain = [-3..=values.len() as i64 - 4];
    let table = Table::from_slice(name, &domain[..], values).unwrap();
    let lookup = table.pack_with(Options::new().target(target)).unwrap();
    assert_eq!(lookup.accuracy(), None);
    Subject::new(name, &lookup, &domain)
}

#[test]
fn floats_without_a_tolerance_keep_every_bit() {
    let payload = f64::from_bits(0xfff8_1234_5678_9abc);
    let odd = [f64::NAN, payload, -0.0, 0.0, f64::INFINITY, f64::MIN, 5e-324, 1e-45, -1.5];
    let smooth = (0..700).map(|at| (f64::from(at) / 200.0).sin()).collect();
    let rows: [Vec<f64>; 4] = [odd.to_vec(), odd.repeat(60), vec![-0.0; 5], smooth];
    let (mut subjects, mut expected) = (Vec::new(), Vec::new());
    for (at, (wide, target)) in
        rows.iter().flat_map(|row| TARGETS.map(|one| (row, one))).enumerate()
    {
        let narrow: Vec<f32> = wide.iter().map(|&value| value as f32).collect();
        subjects.push(float_subject(&format!("wide{at}"), wide, target));
        subjects.push(float_subject(&format!("narrow{at}"), &narrow, target));
        expected.extend([
            Results {
                bytes: Some(8),
                values: wide.iter().map(|one| one.to_bits().into()).collect(),
            },
            Results {
                bytes: Some(4),
                values: narrow.iter().map(|one| one.to_bits().into()).collect(),
            },
        ]);
    }
    let subjects: Vec<&Subject> = subjects.iter().collect();
    assert_eq!(compiled::as_rust(&subjects), expected);
    assert_eq!(compiled::as_c(&subjects), expected);
    for Results { bytes, values } in &mut expected {
        if bytes.take() == Some(4) {
            let widened =
                |bits: &i128| i128::from(f64::from(f32::from_bits(*bits as u32)).to_bits());
            *values = values.iter().map(widened).collect();
        }
    }
    assert_eq!(compiled::as_python(&subjects), expected);
}

/// A table of these values within the tolerance. Its first index is −2.
fn within(values: &[f64], tolerance: Tolerance) -> Result<Table, Error> {
    Table::from_slice(NAME, -2..values.len() as i32 - 2, values)?.within(tolerance)
}

#[test]
fn a_value_that_no_integer_holds_is_refused_by_its_index() {
    for value in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 2_f64.powi(64), -1e19] {
        let error = within(&[0.0, value, 1.0], Tolerance::units(9.0)).unwrap_err();
        assert!(
            matches!(&error, Error::NotFinite { arguments, .. } if arguments == &[-1]),
            "{error}"
        );
    }
    assert!(matches!(within(&[-1.0, 1e19], Tolerance::units(9.0)), Err(Error::TooWide(_))));
}

#[test]
fn a_bound_that_reaches_no_whole_number_is_refused_by_its_index() {
    let values = [0.0, 1.25, 2.0, -3.375];
    let error = within(&values, Tolerance::units(0.25)).unwrap_err();
    assert!(matches!(&error, Error::TooPrecise { arguments, .. } if arguments == &[1]), "{error}");
    assert!(within(&values, Tolerance::units(0.375)).is_ok());
}

#[test]
fn a_curve_is_monotone_only_if_the_bound_hides_its_turns() {
    let values = [0.0, 10.0, 6.0, 20.0];
    let error = within(&values, Tolerance::units(1.9).monotone()).unwrap_err();
    assert!(matches!(error, Error::NotMonotone { fall: [-1, 0], .. }), "{error}");
    let lookup = within(&values, Tolerance::units(2.0).monotone()).unwrap().pack().unwrap();
    assert_eq!([lookup.get(&[-1]), lookup.get(&[0])], [Some(vec![8]), Some(vec![8])]);

    let plane = Table::from_fn(NAME, (0..3, 0..3), |(i, j)| 3 * i + j).unwrap();
    let error = plane.within(Tolerance::units(1.0).monotone()).unwrap_err();
    assert!(matches!(error, Error::OutOfRange { value: 2, max: 1, .. }), "{error}");
}

#[test]
fn a_tolerance_must_be_a_number_that_is_not_negative() {
    for amount in [-0.5, f64::NAN, f64::INFINITY] {
        for tolerance in [Tolerance::units(amount), Tolerance::percent(amount)] {
            assert!(matches!(within(&[0.0, 9.0], tolerance), Err(Error::Tolerance(_))));
        }
    }
    for text in ["", "%", "-1", "-1%", "nan", "inf%", "1%%", "1,5", "1e999"] {
        assert_eq!(text.parse::<Tolerance>(), Err(Error::Tolerance(text.to_owned())));
    }
}

#[test]
fn a_closure_may_have_floats_for_its_argument_and_its_result() {
    let roots =
        || Table::from_fn("root", 0.999_f32..=1.01, |x| 1000.0 * f64::from(x).sqrt()).unwrap();
    let gains =
        Table::from_fn("gain", -600..=120, |step: i32| 10_f32.powf(step as f32 / 200.0)).unwrap();
    let gains =
        gains.otherwise(-1.0_f32).unwrap().floats_within(Tolerance::relative(1e-4)).unwrap();
    let lookups = [roots().floats_within(Tolerance::units(1e-3)).unwrap(), gains]
        .map(|table| table.pack().unwrap());
    let rust = r#"pub fn main() {
        print!("{:.2} {:?} {:.2} {:.1}", root_get(1.0025).unwrap(), root_get(0.99).is_some() as u8, gain_at(100), gain_at(121));
    }"#;
    let c = r#"float root = 0, other = 0;
        root_get(1.0025f, &root);
        printf("%.2f %d %.2f %.1f", root, root_get(0.99f, &other), gain_at(100), gain_at(121));"#;
    assert_eq!(compiled::printed_by(&lookups, rust, c), ["1001.25 0 3.16 -1.0"; 2]);

    let whole = roots().within(Tolerance::units(1.0)).unwrap().pack().unwrap();
    assert!(
        whole.to_rust().contains("fn root_get(x: f32)")
            && whole.to_c().contains("uint16_t root_value")
    );
    assert!(
        matches!(roots().pack(), Err(Error::Unsupported(reason)) if reason.contains("needs an error"))
    );
    assert!(matches!(Table::from_fn("t", 0.0_f32..=1.0, |x| x), Err(Error::OutOfRange { .. })));
    let whole_values = Table::from_fn("t", 0..9, |x: u8| x).unwrap();
    assert!(matches!(
        whole_values.floats_within(Tolerance::units(1.0)),
        Err(Error::Unsupported(_))
    ));
}
