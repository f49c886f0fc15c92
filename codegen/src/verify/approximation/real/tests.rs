//! Tests the models of formulas against brute force: a model must enclose the formula's value at
//! every argument that is tried in its range.

use std::f64::consts::TAU;

use fastrand::Rng;

use super::{Builtin, Enclosure, ModelledFormula, RealFunction, TaylorModel};
use crate::builder::parse;

/// The forms from which random formulas are built, in which `a` and `b` stand for smaller ones.
const OF_TWO: &str = "a+b a-b a*b a/b a**b a%b atan2(a,b) hypot(a,b) log(a,b) min(a,b) max(a,b) \
    a<b a==b a?b:x floor(a)>>7 floor(a)<<3 round(a)&7 ~ceil(a)";

/// A range is cut into this many equal parts, whose ends are all tried.
const PARTS: u32 = 24;

fn function(text: &str) -> Option<ModelledFormula> {
    Some(ModelledFormula { expression: parse::formula(text, &["x"]).ok()?, is_whole: false })
}

/// A call such as `sin(x)` for each function that takes one argument.
fn calls_of_one() -> Vec<String> {
    let all = Builtin::all_names().into_iter().map(|name| format!("{name}(x)"));
    all.filter(|text| function(text).is_some()).collect()
}

/// Returns whether the model over a range is known, and asserts that if so it encloses the values
/// there.
///
/// Subtracting the cubic through four of those values leaves a model so thin that any fault in a
/// term or in a remainder shows.
fn check(text: &str, function: &ModelledFormula, first: f64, step: f64) -> bool {
    let at = |part: u32| first + step * f64::from(part);
    let line = TaylorModel::line(first, at(PARTS));
    let model = function.over(line);
    if !model.is_known() {
        return false;
    }
    let [a, b, c, d] = [0, 8, 16, 24].map(|part| function.at(at(part)));
    let differences = [(d - 3.0 * c + 3.0 * b - a) / 6.0, (c - 2.0 * b + a) / 2.0, b - a, a];
    let cubic = |x: TaylorModel| {
        let place = (x - first) * (8.0 * step).recip();
        let horner =
            |sum: TaylorModel, (node, term): (u8, f64)| sum * (place - f64::from(node)) + term;
        (0..4).rev().zip(differences).fold(TaylorModel::from(0.0), horner)
    };
    let ([low, high], [least, most]) = ((model - cubic(line)).range(), model.range());
    for x in (0..=PARTS).map(at) {
        let value = function.at(x);
        let [below, above] = (-cubic(x.into()) + value).range();
        let is_enclosed = above >= low && below <= high && (least..=most).contains(&value);
        assert!(
            is_enclosed,
            "{text} is {value:e} at {x:e}, in steps of {step:e} from {first:e}: {model:?}"
        );
    }
    true
}

#[test]
fn every_model_encloses_its_function() {
    let others = "x^3 x^2 x^-2 x^2.2 x^-0.3 2^x x^x 1/x 7/(x-1) x%0.37 x%-3 5%x atan2(x,0.7) \
        atan2(-1,x) hypot(x,2) log(x,3) log(7,x) min(x,1-x) max(x*x,x,0.3) clamp(x,-1,2) x<1?x:x*x \
        x==1 x>=0&&x!=2 !x sin(x)/x exp(-x*x) floor(x)>>2 floor(x)<<3 round(x)&7 ~ceil(x) \
        sqrt(1-x*x) tan(1/x)";
    let random = &mut Rng::with_seed(1);
    assert!(calls_of_one().len() >= 30);
    for text in calls_of_one().iter().map(String::as_str).chain(others.split_whitespace()) {
        let function = function(text).unwrap();
        let is_known = |_: &u32| {
            let step = 2.0_f64.powi(random.i32(-24..0));
            let size = 2.0_f64.powi(random.i32(-4..7));
            check(text, &function, ((random.f64() - 0.4) * size / step).round() * step, step)
        };
        let known = (0..2000).filter(is_known).count();
        assert!(known > 200, "{text} is known {known} times");
    }
}

/// A number that is ordinary, near 1, or near either end of what doubles hold.
fn number(random: &mut Rng) -> String {
    let size = match random.u8(..6) {
        0 => f64::from(random.u8(..4)),
        1 => 1.0 + (random.f64() - 0.5) * 10_f64.powi(random.i32(-15..0)),
        2 | 3 => random.f64() * 10_f64.powi(random.i32(-12..12)),
        4 => random.f64() * 10_f64.powi(random.i32(-200..200)),
        _ => {
            1e308
                * random.f64()
                * [1.0, 1e-150, 1e-300][random.usize(..3)]
                * [1.0, 1e-320][random.usize(..2)]
        }
    };
    format!("({:e})", if random.u8(..4) == 0 { -size } else { size })
}

/// A random formula, nested at most `depth` deep.
fn formula(random: &mut Rng, calls: &[String], depth: u32) -> String {
    let part = |random: &mut Rng| format!("({})", formula(random, calls, depth - 1));
    match random.u8(if depth == 0 { 0..4 } else { 3..10 }) {
        0 => "x".to_owned(),
        1 => format!("{}+{}*x", number(random), number(random)),
        // A spike that only a few arguments see.
        2 => format!("{}*max(0,{}-abs(x-{}))", number(random), random.u8(1..9), random.u8(..40)),
        3 => number(random),
        4 | 5 => random.choice(calls).unwrap().replace("(x)", &part(random)),
        _ => {
            let form = random.choice(OF_TWO.split_whitespace().collect::<Vec<_>>()).unwrap();
            let filled = |word: &str| match word.strip_prefix(['a', 'b']) {
                Some(rest) if !rest.starts_with(char::is_alphabetic) => part(random) + rest,
                _ => word.to_owned(),
            };
            form.split_inclusive(|one: char| !one.is_alphanumeric()).map(filled).collect()
        }
    }
}

#[test]
fn models_hold_at_extreme_scales_and_narrow_spikes() {
    let (calls, mut known) = (calls_of_one(), 0);
    for seed in 0..12_000 {
        let random = &mut Rng::with_seed(seed);
        let text = formula(random, &calls, 1 + seed as u32 % 3);
        let function = function(&text).unwrap();
        for _ in 0..8 {
            let step = 2.0_f64
                .powi([0, 0, random.i32(-30..30), random.i32(-1000..900)][random.usize(..4)]);
            let steps = random.i64(-30..30) << [0, random.u32(..40)][random.usize(..2)];
            known += usize::from(check(&text, &function, steps as f64 * step, step));
        }
    }
    assert!(known > 40_000, "{known}");
}

/// The same as [`check`], for a box of 6 steps each way. What is subtracted is the cubic in two
/// variables through ten of its values.
fn check_box(
    text: &str,
    surface: &dyn super::RealSurface,
    firsts: [f64; 2],
    steps: [f64; 2],
) -> bool {
    let at =
        |parts: [u8; 2]| [0, 1].map(|axis| firsts[axis] + steps[axis] * f64::from(parts[axis]));
    let [x, y] = at([6, 6]);
    let sides = [TaylorModel::line(firsts[0], x), TaylorModel::second_line(firsts[1], y)];
    let model = surface.over(sides);
    if !model.is_known() {
        return false;
    }
    // Lagrange's form on a triangle, in its three barycentric coordinates.
    let cubic = |point: [TaylorModel; 2]| {
        let [u, v] = [0, 1].map(|axis| (point[axis] - firsts[axis]) * (0.5 / steps[axis]));
        let binomial = |of: TaylorModel, count: u8| {
            let factor = |below: u8| (of - f64::from(below)) * f64::from(below + 1).recip();
            (0..count).map(factor).fold(TaylorModel::from(1.0), |product, one| product * one)
        };
        let nodes = (0..4).flat_map(|i| (0..4 - i).map(move |j| [i, j]));
        nodes.fold(TaylorModel::from(0.0), |sum, [i, j]| {
            let weight = binomial(u, i) * binomial(v, j) * binomial(-u - v + 3.0, 3 - i - j);
            sum + weight * surface.at(at([2 * i, 2 * j]))
        })
    };
    let ([low, high], [least, most]) = ((model - cubic(sides)).range(), model.range());
    for point in (0..7).flat_map(|i| (0..7).map(move |j| at([i, j]))) {
        let value = surface.at(point);
        let [below, above] = (-cubic(point.map(TaylorModel::from)) + value).range();
        let is_enclosed = above >= low && below <= high && (least..=most).contains(&value);
        assert!(is_enclosed, "{text} is {value:e} at {point:?}, in steps of {steps:?}: {model:?}");
    }
    true
}

#[test]
fn a_model_of_two_variables_encloses_its_function_on_a_box() {
    let (calls, mut known) = (calls_of_one(), 0);
    let forms = "A+B A-B A*B A/B A**B A%B atan2(A,B) hypot(A,B) log(A,B) min(A,B) A<B?A:B";
    for seed in 0..6000 {
        let random = &mut Rng::with_seed(seed);
        let form = random.choice(forms.split(' ').collect::<Vec<_>>()).unwrap();
        let sides = ["x", "y", "x*y/9", "x+2*y", "x*x-y", "x/y"];
        let [a, b] = [(); 2].map(|()| format!("({})", random.choice(sides).unwrap()));
        let inner = form.replace('A', &a).replace('B', &b);
        let text = random.choice(&calls).unwrap().replace("(x)", &format!("({inner})"));
        let expression = parse::formula(&text, &["x", "y"]).unwrap();
        let surface = ModelledFormula { expression, is_whole: false };
        let steps = [(); 2].map(|()| 2.0_f64.powi(random.i32(-16..-2)));
        let firsts = steps.map(|step| ((random.f64() - 0.3) * 4.0 / step).round() * step);
        known += usize::from(check_box(&text, &surface, firsts, steps));
    }
    assert!(known > 3000, "{known}");
}

#[test]
fn a_sweep_encloses_each_turn_and_a_wave_drops_it() {
    let random = &mut Rng::with_seed(1);
    let waves = "sin(x) cos(3*x)*sin(x+1) exp(sin(-x)) 1/(2+sin(x)) x%(2*pi) sin(x)+x/1e6";
    let others = "x*x x*sin(x) sin(x*x) sqrt(x) sin(1.1*x) max(x,50) x%7";
    let cases = [(waves, true), (others, false)];
    for (text, is_wave) in
        cases.iter().flat_map(|(all, is)| all.split(' ').map(move |one| (one, is)))
    {
        let function = function(text).unwrap();
        for _ in 0..200 {
            let (first, turns) = (0.1 + 2.0 * random.f64(), f64::from(random.u8(1..)));
            let stride = TAU + (random.f64() - 0.5) * 1e-6;
            let sweep = TaylorModel::sweep(Enclosure::product(stride, turns), turns);
            let [least, most] =
                function.over(TaylorModel::line(first, first + 1e-3) + sweep).range();
            for turn in [0.0, (turns * random.f64()).floor(), turns] {
                let value =
                    function.at(first + (0.001 + 0.998 * random.f64()) * 1e-3 + turn * stride);
                assert!((least..=most).contains(&value), "{text} from {first}, in turn {turn}");
            }
            assert!(!is_wave || most - least < 0.01, "{text} is from {least} to {most}");
        }
    }
}

#[test]
fn a_power_of_nearly_one_is_enclosed() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..2000 {
        let gap = 2.0_f64.powi(-random.i32(10..40)) * (random.f64() - 0.5);
        let text = format!("{:e}^x", 1.0 + gap);
        assert!(check(&text, &function(&text).unwrap(), (700.0 * random.f64() / gap).round(), 1.0));
    }
}

#[test]
fn a_function_has_no_value_outside_its_domain() {
    let below_one = ["acosh(x)", "sqrt(x-1)", "ln(x-1)", "log2(x-1)", "log10(x-1)", "log1p(x-2)"];
    for text in below_one.into_iter().chain(["asin(x-2)", "acos(2-x)", "atanh(x-2)", "(x-1)^0.5"]) {
        let function = function(text).unwrap();
        let is_undefined = |power: i32| function.at(1.0 - 1.1_f64.powi(power)).is_nan();
        assert!((-300..7000).all(is_undefined), "{text}");
    }
}

#[test]
fn a_caret_among_bit_operators_is_refused() {
    for text in ["x ^ (x >> 1)", "(x ^ 5) & 7", "x ^ 0x3", "~x^2", "(x | 1) ^ x", "x xor 2^x"] {
        let error = parse::formula(text, &["x"]).err().unwrap();
        assert!(error.reason.contains("xor") && text[error.place..].starts_with('^'), "{text}");
    }
    for text in ["x**2 & 255", "floor(x^2.2) >> 1", "x^2 + 0xFF", "x^2 > 1 && x < 9 || x"] {
        assert!(function(text).is_some(), "{text}");
    }
}

#[test]
fn a_remainder_has_what_rounding_took_from_the_coefficients() {
    let x = TaylorModel::line(1.0, 2.0);
    let holds = |model: TaylorModel, exact: f64| {
        let [least, most] = model.range();
        (least..=most).contains(&exact)
    };
    // The first sum loses all of the constant term.
    assert!(holds(x + 1e17 - 1e17 - x, 0.0));
    // The double 0.1 is 2^-54 / 10 too large, and yet ten times it rounds to 1.
    assert!(holds(x * 0.1 * 10.0 - x, 2.0 * 0.5_f64.powi(54)));
    // The first product underflows to 0.
    assert!(holds(x * 1e-200 * 1e-200 * 1e300 * 1e100 - x, 0.0));
    assert_eq!(((x * 0.5 + 3.0) * 2.0 - x).range(), [6.0, 6.0]);
}
