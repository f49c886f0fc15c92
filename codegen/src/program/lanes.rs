//! Vectorisation: lowers a [branch-free](super::branch_free) function to operations on SIMD lanes,
//! with its arrays held in registers.
//!
//! Each lane runs one lookup, and a read becomes a shuffle. The printer for C spells these
//! operations for AVX2, AVX-512 and NEON, and the cost model prices them. This pass is tested, and
//! not proved.
//!
//! Narrower lanes mean more lookups at once, so the lowering keeps only the low 16 or 32 bits of
//! each value. That is all that a sum, a product or a mask needs. A comparison or a right shift
//! needs the whole value, so its interval must fit in a lane. Two kinds of wider value can be
//! shifted right all the same:
//!
//! - An item of an array, because a copy of the array can be shifted beforehand.
//! - A product of two 16-bit factors, because one instruction gives its high half.
//!
//! With `slope` up to 1,000 and `along` up to 2,047, the product below has 21 bits, and still takes
//! lanes of 16:
//!
//! ```text
//! (slope * along) >> 11   =   high_half((slope << 1) * (along << 4))
//! ```

use std::collections::BTreeMap;

use super::{
    Comparison, Condition, Expr, Function, IntType, Interval, Node, Operator, Program, Statement,
};

/// The widths of lane to try, narrowest first.
const LANE_BITS: [u32; 2] = [16, 32];

/// A function as operations on lanes of one width.
pub(crate) struct LaneProgram {
    /// The width of a lane.
    pub bits: u32,
    /// The tables to hold in registers. Each is the number of an array, and the count by which its
    /// items are shifted right beforehand.
    pub tables: Vec<(usize, u32)>,
    /// The variables that are needed, each after those that it uses. A parameter has no step.
    pub variables: Vec<(usize, Option<LaneStep>)>,
    pub result: LaneStep,
    /// How many items the tables have in all.
    pub items: usize,
}

/// An expression on whole vectors. Lanes have no sign of their own, so an operation that depends on
/// one says which it takes.
#[derive(Clone)]
pub(crate) enum LaneStep {
    Constant(u32),
    Variable(usize),
    /// In each lane, the item of a table at that lane's index.
    Pick {
        table: usize,
        index: Box<LaneStep>,
    },
    Binary {
        operator: Operator,
        is_signed: bool,
        operands: Box<[LaneStep; 2]>,
    },
    /// The high 16 bits of the product of two 16-bit lanes.
    HighProduct {
        is_signed: bool,
        factors: Box<[LaneStep; 2]>,
    },
    /// The operands are the two sides of the comparison, and then the results if it holds and if
    /// not.
    Select {
        comparison: Comparison,
        is_signed: bool,
        operands: Box<[LaneStep; 4]>,
    },
}

/// The state of lowering one function for one width. Its methods return `None` for an expression
/// that lanes of that width cannot compute.
struct Lowering<'a> {
    bits: u32,
    /// The value of each variable that is not a parameter.
    definitions: BTreeMap<usize, &'a Expr>,
    tables: Vec<(usize, u32)>,
    variables: Vec<(usize, Option<LaneStep>)>,
}

impl LaneProgram {
    /// The function in each width of lane that can compute it, narrowest first. There is none
    /// unless it reads some array, and its answer is a single integer.
    pub fn all(program: &Program, function: &Function) -> impl Iterator<Item = Self> {
        let is_integer: bool = matches!(program.scalars[..], [only] if only.is_integer());
        LANE_BITS
            .into_iter()
            .filter_map(move |bits| Self::of(program, function, bits).filter(|_| is_integer))
    }

    fn of(program: &Program, function: &Function, bits: u32) -> Option<Self> {
        let Node::Answer(numbers) = &*function.block.result.node else { return None };
        let definitions = function.block.statements.iter().filter_map(Statement::as_let);
        let mut lowering = Lowering {
            bits,
            definitions: definitions.collect(),
            tables: Vec::new(),
            variables: Vec::new(),
        };
        // The store cuts each lane down to the result's type.
        let answer: &Expr = numbers.first().filter(|answer| answer.ty.bits <= bits)?;
        let result: LaneStep = lowering.low_bits(answer.before_cast())?;
        let Lowering { tables, variables, .. } = lowering;
        let items: usize = tables.iter().map(|&(array, _)| program.array(array).length).sum();
        let are_single_elements: bool =
            tables.iter().all(|&(array, _)| program.array(array).window == 1);
        (items > 0 && are_single_elements).then_some(Self {
            bits,
            tables,
            variables,
            result,
            items,
        })
    }
}

impl LaneStep {
    fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary { operator, is_signed: false, operands: Box::new([left, right]) }
    }

    fn shifted_left(self, count: u32) -> Self {
        if count == 0 {
            self
        } else {
            Self::binary(Operator::ShiftLeft, self, Self::Constant(count))
        }
    }

    fn shifted_right(self, count: Self, is_signed: bool) -> Self {
        match count {
            Self::Constant(0) => self,
            _ => Self::Binary {
                operator: Operator::ShiftRight,
                is_signed,
                operands: Box::new([self, count]),
            },
        }
    }
}

impl<'a> Lowering<'a> {
    /// An operation that gives as many of the expression's low bits as a lane has.
    fn low_bits(&mut self, expr: &'a Expr) -> Option<LaneStep> {
        Some(match &*expr.node {
            Node::Constant(value) => LaneStep::Constant(self.lane(false).wrap(*value) as u32),
            Node::Variable(variable) => self.variable(*variable, expr.ty)?,
            Node::Read(array, index) => self.pick(*array, 0, index)?,
            Node::Cast(inner) => {
                let step: LaneStep = self.low_bits(inner)?;
                if expr.ty.holds(inner.ty.interval()) {
                    step
                } else {
                    self.wrapped_to(expr.ty, step)
                }
            }
            Node::Select(Condition { left, comparison, right }, chosen, otherwise) => {
                let is_signed: bool = self.signedness_for([left, right])?;
                let [left, right, chosen, otherwise] =
                    [left, right, chosen, otherwise].map(|one| self.low_bits(one));
                let operands = Box::new([left?, right?, chosen?, otherwise?]);
                LaneStep::Select { comparison: *comparison, is_signed, operands }
            }
            Node::Binary { operator, wraps, left, right } => {
                let step: LaneStep = self.binary(*operator, left, right)?;
                if *wraps { self.wrapped_to(expr.ty, step) } else { step }
            }
            Node::Bytes(_) | Node::Call(..) | Node::Answer(_) => return None,
        })
    }

    /// Refers to a variable, and lowers its definition at the first use.
    fn variable(&mut self, variable: usize, ty: IntType) -> Option<LaneStep> {
        if self.variables.iter().all(|&(known, _)| known != variable) {
            let step: Option<LaneStep> = match self.definitions.get(&variable) {
                Some(value) => Some(self.low_bits(value)?),
                None if ty.bits <= self.bits => None,
                None => return None,
            };
            self.variables.push((variable, step));
        }
        Some(LaneStep::Variable(variable))
    }

    /// Reads the copy of an array whose items are shifted right by `shift`.
    fn pick(&mut self, array: usize, shift: u32, index: &'a Expr) -> Option<LaneStep> {
        if !self.tables.contains(&(array, shift)) {
            self.tables.push((array, shift));
        }
        let table: usize = self.tables.iter().position(|&known| known == (array, shift))?;
        Some(LaneStep::Pick { table, index: Box::new(self.low_bits(index)?) })
    }

    fn binary(&mut self, operator: Operator, left: &'a Expr, right: &'a Expr) -> Option<LaneStep> {
        // AVX2 cannot shift each lane of 16 bits by its own count.
        let may_vary: bool = self.bits == u32::BITS && left.ty.bits <= self.bits;
        match (operator, right.as_constant()) {
            (Operator::Divide | Operator::Remainder, _) => None,
            (Operator::ShiftLeft | Operator::ShiftRight, None) if !may_vary => None,
            (Operator::ShiftLeft, Some(count)) if count >= self.bits.into() => None,
            (Operator::ShiftRight, Some(count)) => self.shifted_right(left, count as u32),
            (Operator::ShiftRight, None) => {
                let is_signed: bool = self.signedness_for([left])?;
                Some(self.low_bits(left)?.shifted_right(self.low_bits(right)?, is_signed))
            }
            _ => Some(LaneStep::binary(operator, self.low_bits(left)?, self.low_bits(right)?)),
        }
    }

    /// Lowers `value >> count`. If the value is wider than a lane, it must come from a read or a
    /// product.
    fn shifted_right(&mut self, value: &'a Expr, count: u32) -> Option<LaneStep> {
        if let Some(is_signed) = self.signedness_for([value]).filter(|_| count < self.bits) {
            return Some(self.low_bits(value)?.shifted_right(LaneStep::Constant(count), is_signed));
        }
        // Neither a cast nor a wrap changes any bit that its type has.
        let keeps_wanted_bits: bool = count + self.bits <= value.ty.bits;
        match &*value.node {
            _ if !(1..u32::BITS).contains(&count) => None,
            Node::Variable(variable) => self.shifted_right(self.definitions.get(variable)?, count),
            Node::Cast(inner) if keeps_wanted_bits || value.ty.holds(inner.interval) => {
                self.shifted_right(inner, count)
            }
            Node::Read(array, index) => self.pick(*array, count, index),
            Node::Binary { operator: Operator::Multiply, left, right, .. } if keeps_wanted_bits => {
                let bare = |factor: &'a Expr| {
                    self.signedness_for([factor]).map_or(factor.before_cast(), |_| factor)
                };
                self.shifted_product([bare(left), bare(right)], count)
            }
            Node::Binary { operator: Operator::Multiply, wraps: false, left, right } => {
                self.shifted_product([left, right], count)
            }
            _ => None,
        }
    }

    /// Lowers `(one * other) >> count`, for factors that each fit in a lane of 16 bits.
    fn shifted_product(&mut self, factors: [&'a Expr; 2], count: u32) -> Option<LaneStep> {
        let is_signed: bool = self.signedness_for(factors).filter(|_| self.bits == 16)?;
        let (one, other) = (self.low_bits(factors[0])?, self.low_bits(factors[1])?);
        let high = |one: LaneStep, other: LaneStep| LaneStep::HighProduct {
            is_signed,
            factors: Box::new([one, other]),
        };
        // The high half is the product shifted right by 16, which is this many bits too far.
        let missing_bits: u32 = self.bits.saturating_sub(count);
        // Factors that have room are shifted left until the high half is all that is wanted.
        let [room_of_one, room_of_other] = factors.map(|factor| {
            let Interval { least, most } = factor.interval;
            let has_room =
                |bits: &u32| self.lane(is_signed).holds(Interval::new(least << bits, most << bits));
            (1..=missing_bits.min(self.bits - 1)).take_while(has_room).count() as u32
        });
        Some(if room_of_one + room_of_other >= missing_bits {
            let raised = high(
                one.shifted_left(missing_bits - room_of_other),
                other.shifted_left(room_of_other),
            );
            raised.shifted_right(LaneStep::Constant(count.saturating_sub(self.bits)), is_signed)
        } else {
            // Otherwise the missing bits come from the low half.
            let low: LaneStep = LaneStep::binary(Operator::Multiply, one.clone(), other.clone());
            let low: LaneStep = low.shifted_right(LaneStep::Constant(count), false);
            LaneStep::binary(Operator::Or, high(one, other).shifted_left(missing_bits), low)
        })
    }

    fn lane(&self, is_signed: bool) -> IntType {
        IntType { bits: self.bits, is_signed }
    }

    /// Whether to take lanes as signed, so that they hold each of these values whole. `None` if
    /// neither way does. AVX2 compares only signed lanes, so those are preferred.
    fn signedness_for<const COUNT: usize>(&self, values: [&Expr; COUNT]) -> Option<bool> {
        let holds_all = |&is_signed: &bool| {
            values.iter().all(|value| self.lane(is_signed).holds(value.interval))
        };
        [true, false].into_iter().find(holds_all)
    }

    /// Takes each lane modulo a type, and extends it to the lane's width with that type's sign or
    /// with zeros.
    fn wrapped_to(&self, ty: IntType, step: LaneStep) -> LaneStep {
        match (self.bits.saturating_sub(ty.bits), ty.is_signed) {
            (0, _) => step,
            (unused_bits, true) => {
                step.shifted_left(unused_bits).shifted_right(LaneStep::Constant(unused_bits), true)
            }
            (_, false) => {
                LaneStep::binary(Operator::And, step, LaneStep::Constant(ty.interval().most as u32))
            }
        }
    }
}
