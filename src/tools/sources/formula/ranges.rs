//! A formula of one variable, over a whole range of its values at once.

use dabiao_codegen::builder::Taylor;

use super::models;
use super::tree::{Bitwise, EXACT_UP_TO, Operator, Subtree};

/// The values of the one variable.
#[derive(Clone, Copy)]
pub(super) struct Arguments {
    pub values: Taylor,
    pub are_whole: bool,
}

impl Subtree {
    /// Encloses all that [`Subtree::at`] gives. It is unknown if any of that may be undefined.
    pub fn over(&self, arguments: Arguments) -> Taylor {
        let of_two = |sides: &[Self; 2],
                      exactly: &dyn Fn(f64, f64) -> f64,
                      model: &dyn Fn(Taylor, Taylor) -> Taylor| {
            let (left, right): (Taylor, Taylor) =
                (sides[0].over(arguments), sides[1].over(arguments));
            match left.as_constant().zip(right.as_constant()) {
                Some((left, right)) => Taylor::constant(exactly(left, right)),
                None if left.is_known() && right.is_known() => model(left, right),
                None => Taylor::UNKNOWN,
            }
        };
        match self {
            Self::Number(number) => Taylor::constant(*number),
            Self::Variable(_) => arguments.values,
            Self::Operation(operator, sides) => {
                let exactly =
                    |left: f64, right: f64| operator.apply(left, right).unwrap_or(f64::NAN);
                let has_bits: bool =
                    !matches!(operator, Operator::Bits(_)) || sides[0].is_whole(arguments);
                let model = |left: Taylor, right: Taylor| {
                    if has_bits { operator.over(left, right) } else { Taylor::UNKNOWN }
                };
                of_two(sides, &exactly, &model)
            }
            Self::CallOfOne(_, function, argument) => {
                let argument: Taylor = argument.over(arguments);
                match argument.as_constant() {
                    Some(constant) => Taylor::constant((function.at)(constant)),
                    None if argument.is_known() => (function.over)(argument),
                    None => Taylor::UNKNOWN,
                }
            }
            Self::CallOfTwo(_, function, sides) => of_two(sides, &function.at, &function.over),
            Self::Choice(parts) => {
                let [condition, then, otherwise] = &**parts;
                match condition.over(arguments) {
                    condition if !condition.is_known() => Taylor::UNKNOWN,
                    condition if condition.smallest() > 0.0 => then.over(arguments),
                    condition if condition.largest() == 0.0 => otherwise.over(arguments),
                    _ => then.over(arguments).either(otherwise.over(arguments)),
                }
            }
        }
    }

    /// Whether its form alone shows that it has no fraction.
    fn is_whole(&self, arguments: Arguments) -> bool {
        use Operator::{Add, Divide, Multiply, Power, Remainder, Subtract};
        let are_whole = |parts: &[Self]| parts.iter().all(|part| part.is_whole(arguments));
        match self {
            Self::Number(number) => number.fract() == 0.0,
            Self::Variable(_) => arguments.are_whole,
            Self::Operation(Add | Subtract | Multiply | Remainder, sides) => are_whole(&sides[..]),
            Self::Operation(operator, _) => !matches!(operator, Divide | Power),
            Self::CallOfOne(name, ..) => ["floor", "ceil", "trunc", "round", "sign"].contains(name),
            Self::CallOfTwo(..) => false,
            Self::Choice(parts) => are_whole(&parts[1..]),
        }
    }
}

impl Operator {
    fn over(self, left: Taylor, right: Taylor) -> Taylor {
        let is_exact: bool = left.largest() < EXACT_UP_TO;
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left * models::reciprocal(right),
            Self::Power => models::pow(left, right),
            Self::Remainder if is_exact => models::remainder(left, right),
            Self::Bits(operator) if is_exact => right
                .as_constant()
                .and_then(|right| operator.over(left, right))
                .unwrap_or(Taylor::UNKNOWN),
            Self::Remainder | Self::Bits(_) => Taylor::UNKNOWN,
            comparison => {
                // The outcome changes only where the difference passes zero.
                let [least, most] = (left - right).range();
                let outcome =
                    |gap: f64| Taylor::constant(comparison.apply(gap, 0.0).unwrap_or(f64::NAN));
                let outcomes = [least, 0.0_f64.clamp(least, most), most].map(outcome);
                let is_decided = outcomes.iter().all(|one| one.range() == outcomes[0].range());
                if is_decided { outcomes[0] } else { Taylor::between(0.0, 1.0) }
            }
        }
    }
}

impl Bitwise {
    /// `None` for the steps that no curve can follow.
    fn over(self, whole: Taylor, right: f64) -> Option<Taylor> {
        let [first, last] = whole.range().map(|end| self.apply(end.round(), right).ok());
        let (ends, unit): ([f64; 2], f64) = ([first?, last?], libm::exp2(right));
        match self {
            Self::ShiftLeft => Some(whole * unit),
            Self::ShiftRight => Some(models::floor(whole * unit.recip()).within(ends)),
            Self::And if right >= 0.0 && (right as u64 + 1).is_power_of_two() => {
                Some(models::remainder(whole, Taylor::constant(right + 1.0)))
            }
            Self::Xor if right == -1.0 => Some(-whole - 1.0),
            _ => None,
        }
    }
}

/// Taking away the cubic through four of its values leaves a model so thin that any fault in a term
/// or in a remainder shows.
#[test]
fn every_model_encloses_its_function() {
    let of_one = super::names::Builtin::all_names().into_iter().map(|name| format!("{name}(x)"));
    let others = "x^3 x^2 x^-2 x^2.2 x^-0.3 2^x x^x 1/x 7/(x-1) x%0.37 x%-3 5%x atan2(x,0.7) atan2(-1,x) hypot(x,2) \
        log(x,3) log(7,x) min(x,1-x) max(x*x,x,0.3) clamp(x,-1,2) x<1?x:x*x x==1 x>=0&&x!=2 !x \
        sin(x)/x exp(-x*x) floor(x)>>2 floor(x)<<3 round(x)&7 ~ceil(x) sqrt(1-x*x) tan(1/x)";
    let random = &mut fastrand::Rng::with_seed(1);
    for text in of_one.chain(others.split_whitespace().map(str::to_owned)) {
        let Ok(formula) = super::Formula::parse(&text, &["x"]) else {
            assert!(
                ["atan2", "pow", "hypot", "mod", "min", "max", "clamp", "if"]
                    .iter()
                    .any(|name| text == format!("{name}(x)")),
                "{text}"
            );
            continue;
        };
        let mut known = 0;
        for _ in 0..2000 {
            let step = 2.0_f64.powi(random.i32(-24..0));
            let first =
                (((random.f64() - 0.4) * 2.0_f64.powi(random.i32(-4..7))) / step).round() * step;
            let (at, line) = (
                |part: u32| first + step * f64::from(part),
                Taylor::line(first, first + 24.0 * step),
            );
            let model = formula.0.over(Arguments { values: line, are_whole: false });
            if !model.is_known() {
                continue;
            }
            known += 1;
            let value =
                |part: u32| formula.at(&[at(part)]).unwrap_or_else(|why| panic!("{text}: {why}"));
            let [a, b, c, d] = [0, 8, 16, 24].map(value);
            let differences =
                [(d - 3.0 * c + 3.0 * b - a) / 6.0, (c - 2.0 * b + a) / 2.0, b - a, a];
            let cubic = |x: Taylor| {
                let place = (x - first) * (8.0 * step).recip();
                (0..4).rev().zip(differences).fold(Taylor::constant(0.0), |sum, (node, term)| {
                    sum * (place - f64::from(node)) + term
                })
            };
            let ([low, high], [least, most]) = ((model - cubic(line)).range(), model.range());
            for part in 0..=24 {
                let [below, above] = (-cubic(Taylor::constant(at(part))) + value(part)).range();
                let is_enclosed =
                    above >= low && below <= high && (least..=most).contains(&value(part));
                assert!(is_enclosed, "{text} at {} in steps of {step}", at(part));
            }
        }
        assert!(known > 200, "{text} is known {known} times");
    }
}
