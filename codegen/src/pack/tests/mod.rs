//! Differential tests of the proof over ranges, on lookups that the search has really made.
//!
//! The domains are mostly small enough to run every argument, and the proof must agree with that:
//! on sound lookups, on ones with a flipped bit, and on promises that are just too strict. The
//! tests are here, and not in `verify`, because they need `pack` to make the lookups.

mod boxes;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;

use crate::builder::{
    Builder, Column, Formula, FormulaDomain, Points, RealFunction, Scalar, TaylorModel,
};
use crate::program::{
    Array, Expr, Getter, IntType, Interval, Intrinsic, Node, Parameter, Program, Statement,
};
use crate::verify::{
    Allowance, Approximation, Claim, HIGH_PRODUCT_LOSS, OutsideDomain, Proof, Reference, Trend,
    Verified, high_product,
};
use crate::{Goal, Options, Table, Target, Tolerance};

/// A polynomial in `x / unit`, with its terms from the highest down.
struct TestPolynomial {
    unit: f64,
    terms: Vec<f64>,
}

impl RealFunction for TestPolynomial {
    fn at(&self, x: f64) -> f64 {
        self.terms.iter().fold(0.0, |sum, term| sum * (x * self.unit.recip()) + term)
    }

    fn over(&self, x: TaylorModel) -> TaylorModel {
        self.terms.iter().fold(TaylorModel::from(0.0), |sum, &term| {
            ((sum * (x * self.unit.recip()).rounded()).rounded() + term).rounded()
        })
    }
}

/// A random polynomial within an error. The seeds take whole or float arguments, and whole or float
/// results, in turn.
fn random_table(seed: u64) -> Table {
    let random = &mut Rng::with_seed(seed);
    let size = f64::from(1 << random.u32(8..26));
    let terms = (0..7).map(|_| (random.f64() - 0.5) * size).collect();
    let (arguments, unit) = match seed % 2 {
        0 => (FormulaDomain::Whole(-random.i128(0..9000)..=random.i128(9000..20_000)), 20_000.0),
        _ => (FormulaDomain::Floats(0.9995..=1.001), 1.0),
    };
    let (scalar, error) = match seed / 2 % 2 {
        0 => (None, 0.8 + random.f64()),
        _ => (Some(Scalar::Float(32)), size * 1e-5),
    };
    let formula = Formula { function: Arc::new(TestPolynomial { unit, terms }), arguments };
    let mut builder =
        Builder::new(Points::Formula(formula), vec![Column { scalar, ..Column::default() }]);
    (builder.tolerance, builder.has_float_curve) =
        (Some(Tolerance::units(error)), scalar.is_some());
    builder.build("t").unwrap()
}

/// The proved program of the table's smallest layout.
fn smallest(table: &Table, target: Target) -> Verified {
    table
        .trade_offs_with(Options::new().target(target))
        .iter()
        .last()
        .unwrap()
        .lookup()
        .unwrap()
        .verified
}

/// Whether the proof over ranges accepts `program` for `promise`. `sound` lends its getter.
fn is_proved(table: &Table, promise: &Approximation, program: Program, sound: &Verified) -> bool {
    let claim =
        Claim::over_ranges(sound.getters()[0].clone(), promise, table.specification().outside);
    Verified::new(program, vec![claim]).is_ok()
}

/// The same verdict as [`is_proved`] should give, found by running every argument.
fn holds_everywhere(
    table: &Table,
    promise: &Approximation,
    program: Program,
    sound: &Verified,
) -> bool {
    let claim =
        Claim::over_ranges(sound.getters()[0].clone(), promise, table.specification().outside);
    let proof = match promise.plane {
        Some(_) => Proof::EveryPoint,
        None => Proof::SomePoints(vec![promise.arguments.runs(promise.domain)]),
    };
    Verified::new(program, vec![Claim { proof, ..claim }]).is_ok()
}

/// The program with one low bit flipped, somewhere in one of its arrays.
fn spoiled(sound: &Verified, (id, bytes): (usize, &Arc<Vec<u8>>), random: &mut Rng) -> Program {
    let mut bytes = bytes.to_vec();
    let at = random.usize(..bytes.len());
    bytes[at] ^= 1 << random.u32(..3);
    let mut program = sound.program().clone();
    let Array { element, length, window, interval, .. } = *program.arrays[id].0;
    let contents = Box::new(move || bytes.clone());
    program.arrays[id].0 =
        Arc::new(Array { element, length, window, interval, packing: None, contents });
    program
}

#[test]
fn the_proof_accepts_the_largest_error_and_nothing_less() {
    for seed in 0..12 {
        let table = random_table(seed);
        let promise = &table.fields[0].curve().unwrap().promise;
        let sound =
            smallest(&table, [Target::CortexM0, Target::CortexM4, Target::Avr][seed as usize % 3]);
        let error = |argument: i128| {
            let result = promise.results.value(sound.runner().answer(&[argument]).unwrap()[0]);
            (result - promise.value_at(argument)).abs()
        };
        let arguments =
            promise.arguments.runs(promise.domain).into_iter().flat_map(|run| run.least..=run.most);
        let largest = arguments.map(error).fold(0.0, f64::max);
        assert!(largest <= promise.allowance.units, "seed {seed}");
        for (factor, is_true) in [(1.000_001, true), (0.999_999, false)] {
            let promise = Approximation {
                allowance: Allowance { units: largest * factor, share: 0.0 },
                ..promise.clone()
            };
            assert_eq!(
                is_proved(&table, &promise, sound.program().clone(), &sound),
                is_true,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_spoiled_term_is_refused_just_when_some_argument_shows_it() {
    let mut verdicts = [0; 2];
    for seed in 0..16 {
        let (table, random) = (random_table(seed), &mut Rng::with_seed(seed));
        let promise = &table.fields[0].curve().unwrap().promise;
        let sound = table
            .pack_with(Options::new().target(Target::CortexM0).prefer(Goal::Speed))
            .unwrap()
            .verified;
        for array in sound.contents().flat_map(|array| [array; 6]) {
            let program = spoiled(&sound, array, random);
            let holds = holds_everywhere(&table, promise, program.clone(), &sound);
            assert_eq!(is_proved(&table, promise, program, &sound), holds, "seed {seed}");
            verdicts[usize::from(holds)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count >= 5), "{verdicts:?}");
}

#[test]
fn an_exact_point_a_sign_and_an_order_are_proved_just_when_they_hold() {
    let mut verdicts = [[0; 2]; 3];
    for seed in 0..16 {
        let (table, random) = (random_table(seed), &mut Rng::with_seed(seed));
        let promise = &table.fields[0].curve().unwrap().promise;
        let sound = table.pack_with(Options::new().target(Target::CortexM4)).unwrap().verified;
        let ranks = promise.domain.least..=promise.domain.most;
        let result = |rank| {
            promise
                .results
                .rank(sound.runner().answer(&[promise.arguments.number_ranked(rank)]).unwrap()[0])
        };
        let results: Vec<i128> = ranks.clone().map(result).collect();
        let (point, zero) = (random.i128(ranks.clone()), 40.0 * promise.allowance.units);
        let has_its_sign =
            |(rank, &result): (i128, &i128)| result == 0 || promise.value_ranked(rank).abs() > zero;
        let cases = [
            (
                Approximation { exact_at: vec![point], ..promise.clone() },
                result(point) == promise.results.nearest_rank(promise.value_ranked(point)),
            ),
            (
                Approximation { zero_threshold: Some(zero), ..promise.clone() },
                ranks.zip(&results).all(has_its_sign),
            ),
            (Approximation { trend: Some(Trend::Rising), ..promise.clone() }, results.is_sorted()),
        ];
        for ((stricter, holds), verdicts) in cases.into_iter().zip(&mut verdicts) {
            assert_eq!(
                is_proved(&table, &stricter, sound.program().clone(), &sound),
                holds,
                "seed {seed}"
            );
            verdicts[usize::from(holds)] += 1;
        }
    }
    assert!(verdicts.iter().flatten().all(|&count| count > 0), "{verdicts:?}");
}

/// A wave with dozens of periods, whose length is no whole number of arguments. The arguments are
/// few enough to run each.
fn wave(seed: u64) -> (Table, Approximation) {
    let period = 300.0 + 900.0 * Rng::with_seed(seed).f64();
    let table = match seed % 3 {
        0 => Table::from_formula("t", &format!("2000*sin(2*pi*x/{period})"), -9000..=40_000),
        1 => Table::from_formula("t", &format!("700*cos(2*pi*x/{period}+1)**3"), 0..=40_000),
        _ => Table::from_formula("t", &format!("2000*sin(2*pi*x*8192/{period})"), 1021.0..=1027.0),
    };
    let table = table.unwrap().within(Tolerance::units(2.0)).unwrap();
    let period = Some(if seed % 3 == 2 { period / 8192.0 } else { period });
    let promise = Approximation { period, ..table.fields[0].curve().unwrap().promise.clone() };
    (table, promise)
}

#[test]
fn all_periods_are_proved_at_once_just_when_each_argument_holds() {
    for seed in 0..6 {
        let (table, promise) = wave(seed);
        let sound = smallest(&table, [Target::CortexM0, Target::Avr][seed as usize % 2]);
        let error = |rank: i128| {
            let argument = promise.arguments.number_ranked(rank);
            (sound.runner().answer(&[argument]).unwrap()[0] as f64 - promise.value_at(argument))
                .abs()
        };
        let largest = (promise.domain.least..=promise.domain.most).map(error).fold(0.0, f64::max);
        // A wrong period must not change the verdict either.
        for stretch in [1.0, 1.000_01, 1.5] {
            for (factor, is_true) in [(1.000_001, true), (0.999_999, false)] {
                let promise = Approximation {
                    allowance: Allowance { units: largest * factor, share: 0.0 },
                    period: promise.period.map(|period| period * stretch),
                    ..promise.clone()
                };
                let verdict = is_proved(&table, &promise, sound.program().clone(), &sound);
                assert_eq!(verdict, is_true, "seed {seed}, stretch {stretch}");
            }
        }
    }
}

#[test]
fn a_wave_that_is_wrong_in_one_period_is_refused() {
    let (table, promise) = wave(0);
    let (sound, period) = (smallest(&table, Target::CortexM0), promise.period.unwrap());
    for (fault, is_true) in [("0", true), ("9*(x==31234)", false), ("x/9000", false)] {
        let formula = format!("2000*sin(2*pi*x/{period})+{fault}");
        let other = Table::from_formula("t", &formula, -9000..=40_000).unwrap();
        let reference = other.within(Tolerance::units(2.0)).unwrap().fields[0]
            .curve()
            .unwrap()
            .promise
            .reference
            .clone();
        let promise = Approximation { reference, ..promise.clone() };
        assert_eq!(
            is_proved(&table, &promise, sound.program().clone(), &sound),
            is_true,
            "{fault}"
        );
    }
}

/// Counts the models that a proof asks of a function.
struct Counted(Arc<dyn RealFunction>, AtomicUsize);

impl RealFunction for Counted {
    fn at(&self, x: f64) -> f64 {
        self.0.at(x)
    }

    fn over(&self, x: TaylorModel) -> TaylorModel {
        self.1.fetch_add(1, Ordering::Relaxed);
        self.0.over(x)
    }
}

#[test]
fn a_hundred_times_the_periods_take_few_more_ranges() {
    let ranges = |periods: u32| {
        let table = Table::from_formula("t", "2000*sin(x/100000)", 1..=periods * 628_319);
        let table = table.unwrap().within(Tolerance::units(2.0)).unwrap();
        let (promise, sound) =
            (&table.fields[0].curve().unwrap().promise, smallest(&table, Target::CortexM0));
        let Reference::Function(function) = &promise.reference else { unreachable!() };
        let counted = Arc::new(Counted(function.clone(), AtomicUsize::new(0)));
        let promise =
            Approximation { reference: Reference::Function(counted.clone()), ..promise.clone() };
        assert!(is_proved(&table, &promise, sound.program().clone(), &sound));
        counted.1.load(Ordering::Relaxed)
    };
    let (of_few, of_many) = (ranges(2), ranges(200));
    assert!(of_many < 10 * of_few, "{of_few} and {of_many}");
}

#[test]
fn a_helper_that_is_not_as_meant_is_refused() {
    let function = Arc::new(TestPolynomial { unit: 4e9, terms: vec![3.0, -2.0, 1.0, 0.5, -1.0] });
    let formula = Formula { function, arguments: FormulaDomain::Whole(0..=4_000_000_000) };
    let column = Column { scalar: Some(Scalar::Float(32)), ..Column::default() };
    let mut builder = Builder::new(Points::Formula(formula), vec![column]);
    (builder.tolerance, builder.has_float_curve) = (Some(Tolerance::units(1e-6)), true);
    let table = builder.build("t").unwrap();
    let (promise, sound) =
        (&table.fields[0].curve().unwrap().promise, smallest(&table, Target::CortexM0));
    let meant = sound
        .program()
        .helpers
        .iter()
        .enumerate()
        .filter_map(|(at, helper)| Some((at, helper.function.intrinsic?)));
    let meant: Vec<(usize, Intrinsic)> = meant.collect();
    assert_eq!(meant.len(), 3, "{meant:?}");
    for (helper, intrinsic) in meant {
        // The helper is made wrong at one argument alone, which the lookup never gives it.
        let mut program = sound.program().clone();
        let function = &mut program.helpers[helper].function;
        let first = Expr::of_type(Node::Variable(0), function.variables[0].1);
        let wrong = Expr::from(7).cast(function.result_type());
        function.block.statements.insert(0, Statement::LeaveIf(first.equals(i32::MAX - 5), wrong));
        assert!(!is_proved(&table, promise, program, &sound), "{intrinsic:?}");
    }
}

#[test]
fn a_high_product_is_less_than_its_stated_loss_too_low() {
    [8, 32].into_iter().for_each(check_high_product);
}

fn check_high_product(narrowest: u32) {
    let mut program = Program::new(narrowest);
    let function = high_product(&mut program);
    let domain = |name, ty: IntType| Parameter { name, ty, domain: ty.interval() };
    let parameters =
        [domain("value", function.variables[0].1), domain("share", function.variables[1].1)];
    let helper = program.add("high_product", function);
    program.scalars = vec![Scalar::from(parameters[0].ty)];
    let getter = Getter::new(&mut program, &parameters, |body, factors| {
        body.answer([body.call(helper, factors)])
    });
    let random = &mut Rng::with_seed(1);
    let mut some = |all: Interval| {
        let edges = [all.least, all.least + 0xFFFF, all.most - 0xFFFF, all.most, 0, 0xFFFF];
        let drawn: Vec<i128> = (0..200).map(|_| random.i128(all.least..=all.most)).collect();
        edges.into_iter().chain(drawn).map(Interval::only).collect()
    };
    let proof = Proof::SomePoints(parameters.map(|one| some(one.domain)).to_vec());
    let oracle = |_: usize, at: &[i128], answer: &[i128]| {
        let lost = (at[0] * at[1] - (answer[0] << 32)) as f64 / 2.0_f64.powi(32);
        (0.0..HIGH_PRODUCT_LOSS).contains(&lost) && (at[0] < 0 || answer[0] >= 0)
    };
    let outside = OutsideDomain::Answers(Vec::new());
    assert!(
        Verified::new(program, vec![Claim { getter, oracle: Box::new(oracle), proof, outside }])
            .is_ok()
    );
}

/// A line whose model leaves out a spike.
struct Unsound;

impl RealFunction for Unsound {
    fn at(&self, x: f64) -> f64 {
        x / 1e6 + if (123_400_000.0..123_450_000.0).contains(&x) { 400.0 } else { 0.0 }
    }

    fn over(&self, x: TaylorModel) -> TaylorModel {
        (x * 1e-6).rounded()
    }
}

#[test]
fn a_sample_beyond_the_bound_stops_the_run() {
    let arguments = FormulaDomain::Whole(0..=1_000_000_000);
    let formula = Formula { function: Arc::new(Unsound), arguments };
    let mut builder = Builder::new(Points::Formula(formula), vec![Column::default()]);
    builder.tolerance = Some(Tolerance::units(1.0));
    let message = builder.build("t").unwrap().pack().unwrap_err().to_string();
    assert!(
        message.contains("the error at 1234") && message.contains("is beyond what was proved"),
        "{message}"
    );
}
