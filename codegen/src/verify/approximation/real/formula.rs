//! A formula of one or two variables, evaluated over a whole range of arguments at once.
//!
//! This is `Expression::at` again, with Taylor models in place of doubles. Each node is modelled
//! exactly, and then widened by the error that doubles make at that node: a rounding for
//! arithmetic, and the assumed error of libm for a function. By induction over the tree, the model
//! encloses the very value that `at` computes.
//!
//! If a condition is undecided over the range, the model covers both branches. If any step may have
//! no value, the model is unknown.

use super::expression::{Bitwise, EXACT_UP_TO, Expression, FormulaOperator};
use super::{Enclosure, RealFunction, RealSurface, TaylorModel, Undefined, models};

/// A formula as a function that can be proved over ranges.
pub struct ModelledFormula {
    /// The formula, which may use only as many variables as it is given arguments.
    pub expression: Expression,
    /// Whether the variables take only whole values.
    pub is_whole: bool,
}

impl RealFunction for ModelledFormula {
    fn at(&self, argument: f64) -> f64 {
        self.expression.at(&[argument]).unwrap_or(f64::NAN)
    }

    fn over(&self, arguments: TaylorModel) -> TaylorModel {
        self.model(&self.expression, &[arguments])
    }

    fn exactly_at(&self, argument: f64) -> Option<i128> {
        self.expression.exactly_at(&[argument])
    }

    fn fault_at(&self, argument: f64) -> Option<Undefined> {
        self.expression.at(&[argument]).err().map(|fault| *fault)
    }
}

impl RealSurface for ModelledFormula {
    fn at(&self, point: [f64; 2]) -> f64 {
        self.expression.at(&point).unwrap_or(f64::NAN)
    }

    fn over(&self, arguments: [TaylorModel; 2]) -> TaylorModel {
        self.model(&self.expression, &arguments)
    }

    fn exactly_at(&self, point: [f64; 2]) -> Option<i128> {
        self.expression.exactly_at(&point)
    }

    fn fault_at(&self, point: [f64; 2]) -> Option<Undefined> {
        self.expression.at(&point).err().map(|fault| *fault)
    }
}

impl ModelledFormula {
    /// Encloses all that [`Expression::at`] gives. It is unknown if any of that may be undefined.
    fn model(&self, expression: &Expression, arguments: &[TaylorModel]) -> TaylorModel {
        let part = |part: &Expression| self.model(part, arguments);
        match expression {
            Expression::Number(number) => (*number).into(),
            Expression::Variable(place) => arguments[*place],
            Expression::Operation(operator, sides) => {
                let at = |[left, right]: [f64; 2]| operator.apply(left, right).unwrap_or(f64::NAN);
                let over = |[left, right]: [TaylorModel; 2]| match operator {
                    FormulaOperator::Bits(_) if !self.is_whole(&sides[0]) => TaylorModel::UNKNOWN,
                    _ => operator.over(left, right),
                };
                step(sides.each_ref().map(part), at, over)
            }
            Expression::UnaryCall(_, function, argument) => {
                step([part(argument)], |[x]| (function.at)(x), |[x]| function.over(x))
            }
            Expression::BinaryCall(_, function, sides) => {
                let (at, over) = (function.at, function.over);
                step(sides.each_ref().map(part), |[x, y]| at(x, y), |[x, y]| over(x, y))
            }
            Expression::Choice(parts) => {
                let [condition, then, otherwise] = &**parts;
                match part(condition).bounds() {
                    condition if !condition.is_known() => TaylorModel::UNKNOWN,
                    condition if condition.min_abs() > 0.0 => part(then),
                    condition if condition.max_abs() == 0.0 => part(otherwise),
                    _ => part(then).either(part(otherwise)),
                }
            }
        }
    }

    /// Whether an expression's form alone shows that its values are whole, as a bit operator
    /// requires.
    fn is_whole(&self, expression: &Expression) -> bool {
        use FormulaOperator::{Add, Divide, Multiply, Power, Remainder, Subtract};
        let are_whole = |parts: &[Expression]| parts.iter().all(|part| self.is_whole(part));
        match expression {
            Expression::Number(number) => number.fract() == 0.0,
            Expression::Variable(_) => self.is_whole,
            Expression::Operation(Add | Subtract | Multiply | Remainder, sides) => {
                are_whole(&sides[..])
            }
            Expression::Operation(operator, _) => !matches!(operator, Divide | Power),
            Expression::UnaryCall(name, ..) => {
                ["floor", "ceil", "trunc", "round", "sign"].contains(name)
            }
            Expression::BinaryCall(..) => false,
            Expression::Choice(parts) => are_whole(&parts[1..]),
        }
    }
}

/// Models one step of a formula, which `at` takes on doubles and `over` on models. A step on
/// constants is simply taken, which leaves no error to add.
fn step<const COUNT: usize>(
    operands: [TaylorModel; COUNT],
    at: impl Fn([f64; COUNT]) -> f64,
    over: impl FnOnce([TaylorModel; COUNT]) -> TaylorModel,
) -> TaylorModel {
    if !operands.iter().all(|operand| operand.is_known()) {
        return TaylorModel::UNKNOWN;
    }
    if operands.iter().any(|operand| operand.as_constant().is_none()) {
        return over(operands);
    }
    // A model does not know the sign of a zero, which `atan2` would show. So a zero is tried with
    // both signs.
    let with_signs = |signs: usize| {
        let operand = |place: usize| match operands[place].bounds().middle() {
            0.0 if signs >> place & 1 == 1 => -0.0,
            0.0 => 0.0,
            constant => constant,
        };
        Enclosure::from(at(std::array::from_fn(operand)))
    };
    let has_zero: bool = operands.iter().any(|operand| operand.as_constant() == Some(0.0));
    let others = (1..1 << COUNT).filter(|_| has_zero).map(with_signs);
    others.fold(with_signs(0), Enclosure::hull).into()
}

impl FormulaOperator {
    /// Encloses what [`FormulaOperator::apply`] computes, with its rounding.
    fn over(self, left: TaylorModel, right: TaylorModel) -> TaylorModel {
        let is_exact: bool = left.bounds().max_abs() < EXACT_UP_TO;
        match self {
            Self::Add => (left + right).rounded(),
            Self::Subtract => (left - right).rounded(),
            Self::Multiply => (left * right).rounded(),
            Self::Divide => (left * models::reciprocal(right)).rounded(),
            Self::Power => models::computed_pow(left, right),
            Self::Remainder if is_exact => models::remainder(left, right).rounded(),
            Self::Bits(operator) if is_exact => right
                .as_constant()
                .and_then(|right| operator.over(left, right))
                .unwrap_or(TaylorModel::UNKNOWN),
            Self::Remainder | Self::Bits(_) => TaylorModel::UNKNOWN,
            comparison => {
                // The outcome changes only where the difference passes zero.
                let [least, most] = (left - right).range();
                let outcome = |gap: f64| comparison.apply(gap, 0.0).unwrap_or(f64::NAN).into();
                let outcomes: [Enclosure; 3] =
                    [least, 0.0_f64.clamp(least, most), most].map(outcome);
                outcomes[0].hull(outcomes[1]).hull(outcomes[2]).into()
            }
        }
    }
}

impl Bitwise {
    /// Models a shift, a mask of low bits or a complement, all of which are exact in doubles.
    /// `None` for any other bit operation, which no curve can follow.
    fn over(self, whole: TaylorModel, right: f64) -> Option<TaylorModel> {
        let [first, last] = whole.range().map(|end| self.apply(end.round(), right).ok());
        let ends = Enclosure::between(first?, last?);
        // A longer shift to the right gives the same, and would underflow here.
        let times_two_to = |count: f64| whole * libm::scalbn(1.0, count.max(-64.0) as i32);
        match self {
            Self::ShiftLeft => Some(times_two_to(right)),
            Self::ShiftRight => Some(models::floor(times_two_to(-right)).within(ends)),
            Self::And if right >= 0.0 && (right as u64 + 1).is_power_of_two() => {
                Some(models::remainder(whole, (right + 1.0).into()))
            }
            Self::Xor if right == -1.0 => Some(-whole - 1.0),
            _ => None,
        }
    }
}
