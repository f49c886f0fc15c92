//! Tests of the proof, on libraries that have been spoiled, and of the helpers that it trusts.
//!
//! They are here, and not in `verify`, because they need this module to make the libraries.

use std::sync::Arc;

use fastrand::Rng;

use super::assembly::assemble;
use crate::layout::arithmetic::leading_zeros_helper;
use crate::program::{
    Array, Block, Condition, Expr, Getter, IntType, Intrinsic, Node, Operator, Parameter, Program,
    Statement,
};
use crate::verify::math::{MathClaim, lemmas, log_scale};
use crate::verify::{Claim, OutsideDomain, Proof, Verified};
use crate::{MathFunction, Target};

/// One unit of the last of so many bits of a value.
fn unit(value: f64, bits: u32) -> f64 {
    libm::ldexp(1.0, libm::frexp(value).1 - bits as i32).max(libm::ldexp(1.0, -149))
}

/// The promise for one result, as the manual states it.
fn is_faithful(function: MathFunction, arguments: [f32; 2], result: f32, bits: u32) -> bool {
    let (value, result) = (function.at(arguments.map(f64::from)), f64::from(result));
    let (unit, error) = (unit(value, bits), (result - value).abs());
    if value.is_nan() {
        return result.is_nan();
    } else if function.takes_angle() && arguments[0].abs() > 1.0 {
        let slope = if function == MathFunction::Tan { 1.0 + value * value } else { 1.0 };
        return error < libm::ldexp(slope, -(bits as i32));
    }
    let overflows = result.is_infinite() && value.abs() + unit >= libm::ldexp(1.0, 128);
    let is_near = result == value || overflows || (error < unit && value % unit != 0.0);
    is_near && result.is_sign_negative() == value.is_sign_negative()
}

/// Special floats in all pairs, and then floats of any size, of ordinary size, and near 1.
fn samples() -> Vec<[f32; 2]> {
    let sizes = [
        0.0,
        1e-45,
        1e-40,
        1e-9,
        0.5,
        0.75,
        1.0,
        2.0,
        3.0,
        9.0,
        1e9,
        f32::MAX,
        f32::INFINITY,
        f32::NAN,
    ];
    let special: Vec<f32> = sizes.into_iter().flat_map(|size| [size, -size]).collect();
    let random = &mut Rng::with_seed(1);
    let mut float = || match random.u8(..3) {
        0 => f32::from_bits(random.u32(..)),
        1 => (random.f32() - 0.5) * libm::exp2f(random.f32() * 12.0 - 3.0),
        _ => 1.0 + (random.f32() - 0.5) * libm::exp2f(random.f32() * -24.0),
    };
    let pairs =
        special.iter().flat_map(|&first| special.iter().map(move |&second| [first, second]));
    pairs.chain((0..20_000).map(|_| [float(), float()])).collect()
}

/// The first sample at which a library of one function breaks its promise.
fn counterexample(verified: &Verified, function: MathFunction, bits: u32) -> Option<[f32; 2]> {
    samples().into_iter().find(|&floats| {
        let arguments = floats.map(|float| i128::from(float.to_bits()));
        let answer = verified.answer_of(0, &arguments[..function.parameters().len()]);
        let mut results = function.results().into_iter().zip(answer.unwrap_or_else(|| vec![-1; 2]));
        !results.all(|(one, result)| {
            result >= 0 && is_faithful(one, floats, f32::from_bits(result as u32), bits)
        })
    })
}

/// Changes one node of a program: the one at which `countdown` reaches 0. A constant has a bit
/// flipped, and a sum and a difference change places, as do the sides of a choice.
struct Spoiler {
    countdown: isize,
    random: Rng,
}

impl Spoiler {
    fn is_due(&mut self) -> bool {
        self.countdown -= 1;
        self.countdown == -1
    }

    fn spoil_program(&mut self, program: &mut Program, getter: &mut Getter) {
        let helpers = program.helpers.iter_mut().map(|helper| &mut helper.function);
        helpers
            .chain([&mut getter.function])
            .for_each(|function| self.spoil_block(&mut function.block));
        for (array, _) in &mut program.arrays {
            if self.is_due() {
                let mut bytes = (array.contents)();
                let at = self.random.usize(..bytes.len());
                bytes[at] ^= 1 << self.random.u32(..8);
                *array = Arc::new(Array {
                    packing: None,
                    contents: Box::new(move || bytes.clone()),
                    ..**array
                });
            }
        }
    }

    fn spoil_block(&mut self, block: &mut Block) {
        for statement in &mut block.statements {
            match statement {
                Statement::Let(_, value) => *value = self.spoiled(value),
                Statement::LetBlock(_, inner) => self.spoil_block(inner),
                Statement::LeaveIf(test, value) => {
                    (*test, *value) = (self.spoiled_test(test), self.spoiled(value))
                }
                _ => unreachable!("a maths library has no other statements"),
            }
        }
        block.result = self.spoiled(&block.result);
    }

    fn spoiled_test(&mut self, test: &Condition) -> Condition {
        Condition { left: self.spoiled(&test.left), right: self.spoiled(&test.right), ..*test }
    }

    fn spoiled(&mut self, expr: &Expr) -> Expr {
        let mut copy = expr.clone();
        copy.node = Arc::new(match &*expr.node {
            &Node::Constant(value) if self.is_due() => {
                let top = value.unsigned_abs().checked_ilog2().unwrap_or(0);
                let bit = [0, self.random.u32(..=top)][self.random.usize(..2)];
                Node::Constant(expr.ty.wrap(value ^ (1 << bit)))
            }
            Node::Constant(_) | Node::Variable(_) | Node::Bytes(_) => return copy,
            Node::Read(array, index) => Node::Read(*array, self.spoiled(index)),
            Node::Cast(inner) => Node::Cast(self.spoiled(inner)),
            Node::Call(helper, parts) => {
                Node::Call(*helper, parts.iter().map(|one| self.spoiled(one)).collect())
            }
            Node::Answer(parts) => {
                Node::Answer(parts.iter().map(|one| self.spoiled(one)).collect())
            }
            Node::Select(test, one, other) if self.is_due() => {
                Node::Select(test.clone(), other.clone(), one.clone())
            }
            Node::Select(test, one, other) => {
                Node::Select(self.spoiled_test(test), self.spoiled(one), self.spoiled(other))
            }
            Node::Binary { operator, wraps, left, right } => {
                let operator = match operator {
                    Operator::Add if self.is_due() => Operator::Subtract,
                    Operator::Subtract if self.is_due() => Operator::Add,
                    _ => *operator,
                };
                Node::Binary {
                    operator,
                    wraps: *wraps,
                    left: self.spoiled(left),
                    right: self.spoiled(right),
                }
            }
        });
        copy
    }
}

/// Spoils every `step`th node of a function in turn. Whatever the proof still accepts has to keep
/// the promise at every sample. Returns how many it has refused, and how many accepted.
fn verdicts_on_spoiled(
    function: MathFunction,
    bits: u32,
    target: Target,
    step: usize,
) -> [usize; 2] {
    let (sound, claim) = assemble(&[function], bits, target, None).unwrap();
    let mut verdicts = [0; 2];
    for place in (function as usize % step..).step_by(step) {
        let (mut program, mut claim): (Program, MathClaim) = (sound.clone(), claim.clone());
        let mut spoiler =
            Spoiler { countdown: place as isize, random: Rng::with_seed(place as u64) };
        spoiler.spoil_program(&mut program, &mut claim.getters[0].1);
        if spoiler.countdown >= 0 {
            break;
        }
        let verdict = Verified::of_math(program, &claim);
        if let Ok(verified) = &verdict {
            assert_eq!(counterexample(verified, function, bits), None, "{function}, node {place}");
        }
        verdicts[usize::from(verdict.is_ok())] += 1;
    }
    verdicts
}

#[test]
fn a_spoiled_function_is_refused_unless_it_still_keeps_the_promise() {
    use MathFunction::{Acos, Atan2, Hypot, Pow, SinCos, Tan};
    let verdicts = [Acos, Atan2, Hypot, Pow, SinCos, Tan]
        .map(|function| verdicts_on_spoiled(function, 8, Target::CortexM4, 7));
    assert!(verdicts.iter().all(|&[refused, accepted]| refused > accepted), "{verdicts:?}");
    assert!(verdicts.iter().any(|&[_, accepted]| accepted > 0), "{verdicts:?}");
}

#[test]
#[ignore = "takes a few minutes"]
fn every_node_of_every_function_is_spoiled() {
    for function in MathFunction::all() {
        let [refused, accepted] = verdicts_on_spoiled(function, 12, Target::CortexM0, 1);
        println!("{function}: {refused} refused, {accepted} accepted");
        assert!(refused > accepted);
    }
}

#[test]
fn a_function_is_not_accepted_as_another_or_with_more_bits() {
    use MathFunction::{Acos, Asin, Atan2, Cos, Exp, Exp2, Hypot, Log, Log2, Pow, Sin};
    for (made, claimed) in
        [(Sin, Cos), (Asin, Acos), (Exp, Exp2), (Log2, Log), (Atan2, Hypot), (Pow, Atan2)]
    {
        let (program, mut claim) = assemble(&[made], 8, Target::CortexM0, None).unwrap();
        assert!(
            Verified::of_math(program.clone(), &MathClaim { bits: 9, ..claim.clone() }).is_err(),
            "{made}"
        );
        claim.getters[0].0 = claimed;
        assert!(Verified::of_math(program, &claim).is_err(), "{made} as {claimed}");
    }
}

#[test]
fn a_kernel_that_promises_too_little_fails_the_functions_that_use_it() {
    for function in [MathFunction::Cos, MathFunction::Atan2, MathFunction::Pow, MathFunction::Hypot]
    {
        let (program, sound) = assemble(&[function], 8, Target::CortexM0, None).unwrap();
        for kernel in 0..sound.kernels.len() {
            let mut claim = sound.clone();
            claim.kernels[kernel].1.allowance.share *= 3.0;
            assert!(
                Verified::of_math(program.clone(), &claim).is_err(),
                "{function}, kernel {kernel}"
            );
        }
    }
}

/// Runs a helper at each of these points, and asserts that `is_right` accepts its result.
fn check_helper(
    mut program: Program,
    helper: usize,
    points: &[Vec<i128>],
    is_right: impl Fn(&[i128], i128) -> bool,
) {
    let any = |&(name, ty): &(&'static str, IntType)| Parameter { name, ty, domain: ty.interval() };
    let parameters: Vec<Parameter> =
        program.helpers[helper].function.parameters().iter().map(any).collect();
    let getter = Getter::new(&mut program, &parameters, |body, given| {
        body.answer([body.call(helper, given)])
    });
    let (oracle, outside) =
        (Box::new(|_: usize, _: &[i128], _: &[i128]| false), OutsideDomain::Answers(Vec::new()));
    let no_points = Proof::SomePoints(vec![Vec::new(); parameters.len()]);
    let verified =
        Verified::new(program, vec![Claim { getter, oracle, proof: no_points, outside }]).unwrap();
    for point in points {
        assert!(is_right(point, verified.answer_of(0, point).unwrap()[0]), "{point:?}");
    }
}

#[test]
fn rounding_gives_the_nearest_number_of_so_many_bits_and_cuts_off_a_subnormal() {
    let random = &mut Rng::with_seed(1);
    for (bits, narrowest) in (8..=22).zip([8, 32].into_iter().cycle()) {
        let mut program = Program::new(narrowest);
        let zeros = program.shared(Intrinsic::LeadingZeros, leading_zeros_helper);
        let function = lemmas::rounded(&mut program, bits, zeros);
        let helper = program.add("rounded", function);
        let mut point = |exponent: i128| {
            let value = [random.u32(..), u32::MAX][random.usize(..2)] << random.u32(..32)
                >> random.u32(..32);
            vec![value.max(1).into(), exponent]
        };
        let exponents = (-200..=140).chain([-1 << 14, 1 << 14]).flat_map(|exponent| [exponent; 60]);
        check_helper(
            program,
            helper,
            &exponents.map(&mut point).collect::<Vec<_>>(),
            |at, result| {
                let step = libm::ldexp(1.0, libm::frexp(at[0] as f64).1 - bits as i32);
                let nearest = libm::ldexp(
                    (at[0] as f64 / step).round() * step,
                    at[1].clamp(-500, 500) as i32,
                );
                let cut_off = libm::ldexp(libm::ldexp(nearest, 149).floor(), -149);
                result == (cut_off as f32).to_bits().into()
            },
        );
    }
}

#[test]
fn parity_tells_even_odd_and_other_numbers_apart() {
    let random = &mut Rng::with_seed(1);
    let mut size = |exponent: u32| {
        f32::from_bits((exponent << 23) + (random.u32(..) << random.u32(..32)) % (1 << 23))
    };
    let sizes =
        (0..255).flat_map(|exponent| [exponent; 200]).map(&mut size).filter(|&size| size > 0.0);
    let point = |size: f32| vec![log_scale(size.to_bits().into())];
    let cases: std::collections::BTreeMap<Vec<i128>, f32> =
        sizes.map(|size| (point(size), size % 2.0)).collect();
    for narrowest in [8, 32] {
        let mut program = Program::new(narrowest);
        let function = lemmas::parity(&mut program);
        let helper = program.add("parity", function);
        check_helper(program, helper, &Vec::from_iter(cases.keys().cloned()), |at, result| {
            match cases[at] {
                0.0 => result == 0,
                1.0 => result == 1 << 31,
                _ => result == 1,
            }
        });
    }
}
