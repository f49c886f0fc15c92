//! The same for the proof on boxes. Each plane is small enough to run every pair.

use fastrand::Rng;

use super::{holds_everywhere, is_proved, spoiled};
use crate::program::{Expr, Getter, Interval, Node, Parameter, Program, Scalar, Statement};
use crate::verify::{Allowance, Approximation, Claim, Verified, ratio};
use crate::{Options, Table, Target, Tolerance};

/// A part of a layout's name, a formula that suits it, the domain of both arguments, and the error.
const CASES: [(&str, &str, [i32; 2], f64); 8] = [
    ("patches/", "9000*exp(-(x*x+x*y+y*y)/40000)+100", [0, 255], 6.0),
    ("bilinear/", "1000*x/(x+y+1)+100", [0, 255], 6.0),
    ("ratio/", "1000*atan2(y,x)", [-150, 150], 8.0),
    ("product(", "40*hypot(x,y)", [-128, 127], 9.0),
    ("product(", "(300+200*sin(x/20))*(9+7*cos(y/15))", [0, 255], 9.0),
    ("sum(", "900*sin(x/9)+50*sqrt(y)+1000", [0, 255], 5.0),
    ("guarded(", "x*y/7-x*x/9+3*y", [-100, 199], 6.0),
    ("guarded(", "300*sin(x/30+y/25)", [0, 255], 9.0),
];

fn table(formula: &str, [least, most]: [i32; 2], error: f64) -> Table {
    let table = Table::from_formula("t", formula, (least..=most, least..=most)).unwrap();
    table.within(Tolerance::units(error)).unwrap()
}

fn promise_of(table: &Table) -> &Approximation {
    &table.fields[0].curve().unwrap().promise
}

/// The table of a case, and the proved program of its layout.
fn packed(case: usize) -> (Table, Verified) {
    let (layout, formula, ends, error) = CASES[case];
    let table = table(formula, ends, error);
    let all =
        table.trade_offs_with(Options::new().target([Target::CortexM0, Target::Avr][case % 2]));
    let found = all.iter().filter(|one| one.to_string().contains(layout)).last();
    let sound = found.unwrap_or_else(|| panic!("no {layout} in\n{all}")).lookup().unwrap().verified;
    (table, sound)
}

/// The promise with another function in its place.
fn for_function_of(other: &Table, promise: &Approximation) -> Approximation {
    Approximation { reference: promise_of(other).reference.clone(), ..promise.clone() }
}

#[test]
fn boxes_accept_just_what_every_pair_does() {
    let mut verdicts = [0; 2];
    for (case, (_, formula, ends @ [least, most], allowed)) in CASES.into_iter().enumerate() {
        let ((table, sound), random) = (packed(case), &mut Rng::with_seed(case as u64));
        let (promise, mut runner) = (promise_of(&table), sound.runner());
        let proves =
            |promise: &Approximation| is_proved(&table, promise, sound.program().clone(), &sound);

        let error = |place: i128| {
            let pair = promise.plane.as_ref().unwrap().pair(place);
            (runner.answer(&pair).unwrap()[0] as f64 - promise.value_at(place)).abs()
        };
        let largest = (promise.domain.least..=promise.domain.most).map(error).fold(0.0, f64::max);
        for (factor, is_true) in [(1.000_001, true), (0.999_999, false)] {
            let allowance = Allowance { units: largest * factor, share: 0.0 };
            assert_eq!(
                proves(&Approximation { allowance, ..promise.clone() }),
                is_true,
                "{formula}"
            );
        }

        // A spike at one pair: anywhere, and on each diagonal or beside it.
        let [x, y] = [(); 2].map(|()| random.i32(least + 1..most));
        for y in [y, x, x + 1, x - 1, least + most - x] {
            let spiked = format!("{formula}+{}*max(0,1-abs(x-{x})-abs(y-{y}))", 2.1 * allowed);
            assert!(
                !proves(&for_function_of(&self::table(&spiked, ends, allowed), promise)),
                "{spiked}"
            );
        }

        for array in sound.contents().flat_map(|array| [array; 4]) {
            let program = spoiled(&sound, array, random);
            let holds = holds_everywhere(&table, promise, program.clone(), &sound);
            assert_eq!(is_proved(&table, promise, program, &sound), holds, "{formula}");
            verdicts[usize::from(holds)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count >= 5), "{verdicts:?}");
}

#[test]
fn boxes_accept_just_the_signs_that_every_pair_does() {
    let (wave, ends) = ("300*sin(x/60+y/45)", [0, 255]);
    // The larger error has a dead zone, and the smaller has none.
    for error in [1.9, 5.0] {
        let table = table(wave, ends, error);
        let sound = table.pack().unwrap().verified;
        let verdicts = [-4.0, -2.0, -1.0, -0.3, 0.0, 0.3, 1.0, 2.0, 4.0].map(|shift| {
            let shifted = self::table(&format!("{wave}+({shift})"), ends, error);
            // With so much room, only a wrong sign can fail.
            let promise = Approximation {
                allowance: Allowance { units: 20.0, share: 0.0 },
                exact_at: Vec::new(),
                ..for_function_of(&shifted, promise_of(&table))
            };
            let holds = holds_everywhere(&table, &promise, sound.program().clone(), &sound);
            assert_eq!(is_proved(&table, &promise, sound.program().clone(), &sound), holds);
            holds
        });
        assert!(matches!(verdicts, [false, _, _, _, true, _, _, _, false]), "{verdicts:?}");
    }
}

#[test]
fn a_spike_at_one_pair_of_four_billion_is_found() {
    let plain = "1000+x/64+y*y/4000000";
    let table = table(plain, [0, 65_535], 3.0);
    let sound = table.pack().unwrap().verified;
    let spiked = format!("{plain}+7*max(0,1-abs(x-51234)-abs(y-777))");
    let spiked = self::table(&spiked, [0, 65_535], 3.0);
    let promise = for_function_of(&spiked, promise_of(&table));
    assert!(!is_proved(&table, &promise, sound.program().clone(), &sound));
    let message = spiked.pack().unwrap_err().to_string();
    assert!(message.contains("x = 51234, y = 777"), "{message}");
}

#[test]
fn a_grid_of_many_thousand_cells_is_proved_within_the_limit_of_work() {
    let table = table("x*y/(x+y+100)", [0, 65_535], 4.0);
    let all = table.trade_offs_with(Options::new().target(Target::CortexM0));
    let chosen = all.chosen().unwrap();
    assert!(chosen.to_string().contains("bilinear/") && chosen.flash() > 10_000, "{chosen}");
    let lookup = chosen.lookup().unwrap();
    let answer = lookup.verified.runner().answer(&[60_000, 39_900]).unwrap()[0];
    assert!(answer.abs_diff(23_940) <= 4, "{answer}");
}

#[test]
fn a_ratio_is_within_one_of_its_quotient() {
    for (narrowest, divides) in [(8, false), (32, false), (32, true)] {
        for (bits, largest) in [(1, 9), (2, 255), (7, 256), (8, 100), (17, 77)] {
            let mut program = Program::new(narrowest);
            let function = ratio(&mut program, bits, largest, divides);
            program.scalars = vec![Scalar::from(function.result_type())];
            let helper = program.add("ratio_of", function);
            let sizes = ["one", "larger"].map(|name| Parameter::unsigned(name, 0, largest));
            let getter = Getter::checked(&mut program, "get", "", &sizes, |body, at| {
                let smaller = body.select("smaller", at[0].is_above(&at[1]), &at[1], &at[0]);
                body.call(helper, &[smaller, at[1].clone()]).within(Interval::below(1 << bits))
            });
            let oracle = Box::new(|_: usize, at: &[i128], answer: &[i128]| {
                let (dividend, larger) = (at[0].min(at[1]) << bits, at[1]);
                let is_near = (answer[0] * larger..=(answer[0] + 1) * larger).contains(&dividend);
                is_near && (larger > 0 || answer[0] == 0)
            });
            let claim = Claim { oracle, ..Claim::everywhere(getter, |_, _| 0) };
            Verified::new(program, vec![claim]).unwrap();
        }
    }
}

#[test]
fn a_ratio_that_is_not_as_meant_is_refused() {
    let (table, sound) = packed(2);
    let mut program = sound.program().clone();
    let helper = program.helpers.iter_mut().find(|helper| helper.name == "ratio_of");
    let function = &mut helper.unwrap().function;
    // No size is so large, so only the check of the helper's form can tell.
    let smaller = Expr::of_type(Node::Variable(0), function.variables[0].1);
    let wrong = Expr::from(7).cast(function.result_type());
    function.block.statements.insert(0, Statement::LeaveIf(smaller.equals(250), wrong));
    assert!(!is_proved(&table, promise_of(&table), program, &sound));
}
