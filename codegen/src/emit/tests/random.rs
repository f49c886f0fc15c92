//! Random well-typed programs, built node by node so that nothing is folded away. Every step is
//! safe for any values of its variables.

use std::cell::Cell;
use std::sync::Arc;

use fastrand::Rng;

use crate::program::Operator::*;
use crate::program::*;

const COMPARISONS: [Comparison; 5] = [
    Comparison::Less,
    Comparison::AtLeast,
    Comparison::Greater,
    Comparison::Equal,
    Comparison::Unequal,
];

thread_local! {
    /// Whether programs keep to 32 bits, small plain arrays and no division, as a vector form
    /// needs.
    static IS_NARROW: Cell<bool> = const { Cell::new(false) };
}

/// A random program that may have a SIMD form.
pub fn narrow_program(random: &mut Rng) -> (Program, Getter) {
    IS_NARROW.set(true);
    let narrow = program(random);
    IS_NARROW.set(false);
    narrow
}

/// A program whose answer is a shifted product of two narrow numbers, joined with a shifted item. A
/// curve has such steps, and they need the high half of a product.
pub fn product_program(random: &mut Rng, key: IntType) -> (Program, Getter) {
    let (mut program, mut getter) = narrow_program(random);
    let ty = IntType { bits: 32, is_signed: random.bool() };
    let answer = IntType { bits: 16, is_signed: random.bool() };
    let item = |random: &mut Rng| {
        let (id, index) = (random.usize(..3), cast(Expr::of_type(Node::Variable(0), key), ty));
        let index = binary(index, And, constant(program.array(id).indices().most.min(31), ty));
        Expr::of_type(Node::Read(id, index), program.array(id).read_type())
    };
    let factors = [item(random), Expr::of_type(Node::Variable(1), key)].map(|number| {
        let own = IntType { bits: 16, is_signed: ty.is_signed || random.bool() };
        cast(binary(cast(number, own), ShiftRight, constant(random.i128(0..9), own)), ty)
    });
    let [one, other] = factors;
    let product =
        Node::Binary { operator: Multiply, wraps: !ty.is_signed, left: one, right: other };
    let terms = [Expr::of_type(product, ty), cast(item(random), ty)];
    let [left, right] =
        terms.map(|term| cast(binary(term, ShiftRight, constant(random.i128(1..24), ty)), answer));
    let result = Expr::of_type(Node::Answer(vec![binary(left, Xor, right)]), IntType::unsigned(8));
    (program.scalars, program.helpers) = (vec![answer.into()], Vec::new());
    getter.function.variables = vec![("i", key), ("j", key)];
    getter.function.block = Block { statements: Vec::new(), result };
    getter.parameters.iter_mut().for_each(|one| (one.ty, one.domain) = (key, key.interval()));
    (program, getter)
}

/// A random program, with a getter that takes two arguments and returns one number.
pub fn program(random: &mut Rng) -> (Program, Getter) {
    let mut program = Program::new(if random.bool() { 8 } else { 32 });
    program.arrays = (0..3).map(|_| (Arc::new(array(random)), Role::VALUES)).collect();
    for number in 0..3 {
        let result = any_type(random);
        let helper = RandomFunction::new(random, &program).function(Some(result));
        program.add(format!("find_field{number}"), helper);
    }
    program.scalars = vec![any_type(random).into()];
    let function = RandomFunction::new(random, &program).function(None);
    let parameter =
        |&(name, ty): &(&'static str, IntType)| Parameter { name, ty, domain: ty.interval() };
    let parameters = function.parameters().iter().map(parameter).collect();
    (
        program,
        Getter {
            outputs: 1,
            parameters,
            function,
            signatures: Vec::new(),
            wraps: false,
            coding: Coding::Whole,
        },
    )
}

/// A random value of the type, which is often at one of its ends or near zero.
pub fn number(random: &mut Rng, ty: IntType) -> i128 {
    let Interval { least, most } = ty.interval();
    match random.u8(..5) {
        0 => least + random.i128(0..2),
        1 => most - random.i128(0..2),
        2 => random.i128(least.max(-3)..4),
        _ => random.i128(least..=most) >> random.u32(..ty.bits / 2),
    }
}

fn any_type(random: &mut Rng) -> IntType {
    IntType {
        bits: 8 << random.u32(..if IS_NARROW.get() { 3 } else { 4 }),
        is_signed: random.bool(),
    }
}

fn array(random: &mut Rng) -> Array {
    let (bits, window) = [(8, 1), (16, 1), (32, 1), (32, 2), (8, random.usize(2..=8))]
        [random.usize(..if IS_NARROW.get() { 3 } else { 5 })];
    let is_signed = random.bool() && (window == 1 || bits == 32);
    let element = IntType { bits, is_signed: is_signed && window == 1 };
    let (length, interval) = (
        window + random.usize(1..120),
        IntType { bits: bits * window as u32, is_signed }.interval(),
    );
    let bytes: Vec<u8> = (0..length * bits as usize / 8).map(|_| random.u8(..)).collect();
    Array {
        element,
        length,
        window,
        interval,
        packing: None,
        contents: Box::new(move || bytes.clone()),
    }
}

fn constant(value: i128, ty: IntType) -> Expr {
    Expr::of_type(Node::Constant(value), ty)
}

fn cast(value: Expr, ty: IntType) -> Expr {
    if value.ty == ty { value } else { Expr::of_type(Node::Cast(value), ty) }
}

fn binary(left: Expr, operator: Operator, right: Expr) -> Expr {
    let ty = left.ty;
    Expr::of_type(Node::Binary { operator, wraps: false, left, right }, ty)
}

/// Builds one random function of two parameters.
struct RandomFunction<'a> {
    random: &'a mut Rng,
    program: &'a Program,
    variables: Vec<(&'static str, IntType)>,
    /// The variables that the next expression may use.
    in_scope: Vec<usize>,
}

impl<'a> RandomFunction<'a> {
    fn new(random: &'a mut Rng, program: &'a Program) -> Self {
        let variables = vec![("i", any_type(random)), ("j", any_type(random))];
        Self { random, program, variables, in_scope: vec![0, 1] }
    }

    /// The finished function. With no result type, it is a getter's.
    fn function(mut self, result: Option<IntType>) -> Function {
        let block = self.block(result, 2);
        Function {
            variables: self.variables,
            arity: 2,
            block,
            slot: None,
            text: None,
            intrinsic: None,
        }
    }

    fn block(&mut self, result: Option<IntType>, depth: u32) -> Block {
        let (outer, mut statements) = (self.in_scope.len(), Vec::new());
        for _ in 0..self.random.u8(..4) {
            let ty = any_type(self.random);
            match self.random.u8(..5) {
                0 => statements
                    .push(Statement::LeaveIf(self.condition(2), self.result(result, true))),
                1 if depth > 0 => {
                    let block = self.block(Some(ty), depth - 1);
                    statements.push(Statement::LetBlock(self.declare(ty), block));
                }
                2 => statements.extend(self.repetition(ty)),
                _ => {
                    let value = self.expr(ty, 3);
                    statements.push(Statement::Let(self.declare(ty), value));
                }
            }
        }
        let block = Block { statements, result: self.result(result, false) };
        self.in_scope.truncate(outer);
        block
    }

    fn result(&mut self, ty: Option<IntType>, may_refuse: bool) -> Expr {
        let Some(ty) = ty else {
            let numbers = match may_refuse && self.random.bool() {
                true => Vec::new(),
                false => vec![self.expr(self.program.scalars[0].int_type(), 4)],
            };
            return Expr::of_type(Node::Answer(numbers), IntType::unsigned(8));
        };
        self.expr(ty, 3)
    }

    /// A loop of a few turns, each of which changes a total.
    fn repetition(&mut self, ty: IntType) -> [Statement; 3] {
        let (start, counter_type, turns) =
            (self.expr(ty, 1), any_type(self.random), self.random.u32(1..4));
        let (total, counter) = (self.declare(ty), self.declare(counter_type));
        let (left, one) =
            (Expr::of_type(Node::Variable(counter), counter_type), constant(1, counter_type));
        let steps = vec![
            Statement::Assign(total, self.expr(ty, 2)),
            Statement::Assign(counter, binary(left.clone(), Subtract, one.clone())),
        ];
        let condition = Condition { left, comparison: Comparison::AtLeast, right: one };
        [
            Statement::Let(total, start),
            Statement::Let(counter, constant(turns.into(), counter_type)),
            Statement::While { condition, max_iterations: turns, kind: Loop::Plain, steps },
        ]
    }

    fn declare(&mut self, ty: IntType) -> usize {
        self.in_scope.push(self.variables.len());
        self.variables.push(("step", ty));
        self.variables.len() - 1
    }

    fn condition(&mut self, depth: u32) -> Condition {
        let (ty, comparison) = (any_type(self.random), COMPARISONS[self.random.usize(..5)]);
        Condition { left: self.expr(ty, depth), comparison, right: self.expr(ty, depth) }
    }

    fn expr(&mut self, ty: IntType, depth: u32) -> Expr {
        let (other, deeper) = (any_type(self.random), depth.saturating_sub(1));
        match self.random.u8(..if depth == 0 { 3 } else { 14 }) {
            0 => constant(number(self.random, ty), ty),
            1 | 2 => {
                let variable = self.in_scope[self.random.usize(..self.in_scope.len())];
                cast(Expr::of_type(Node::Variable(variable), self.variables[variable].1), ty)
            }
            3 => cast(self.expr(other, deeper), ty),
            4 | 5 => cast(self.read(deeper), ty),
            6 => {
                let condition = self.condition(deeper);
                Expr::of_type(
                    Node::Select(condition, self.expr(ty, deeper), self.expr(ty, deeper)),
                    ty,
                )
            }
            7 if !self.program.helpers.is_empty() => {
                let helper = self.random.usize(..self.program.helpers.len());
                let callee = &self.program.helpers[helper].function;
                let arguments =
                    callee.parameters().iter().map(|&(_, ty)| self.expr(ty, deeper)).collect();
                cast(Expr::of_type(Node::Call(helper, arguments), callee.result_type()), ty)
            }
            _ => self.arithmetic(ty, deeper),
        }
    }

    fn read(&mut self, depth: u32) -> Expr {
        let (id, ty) = (self.random.usize(..self.program.arrays.len()), any_type(self.random));
        let array = self.program.array(id);
        let offset = self.random.i128(0..=array.indices().most);
        let first = self.natural(ty, 7, depth);
        let first = match array.indices().most - offset {
            last if IS_NARROW.get() => binary(first, And, constant(last, ty)),
            last => binary(first, Remainder, constant(last + 1, ty)),
        };
        Expr::of_type(Node::Read(id, binary(first, Add, constant(offset, ty))), array.read_type())
    }

    /// One operator, whose operands are limited so that it cannot overflow.
    fn arithmetic(&mut self, ty: IntType, depth: u32) -> Expr {
        let (room, count_type) = (ty.bits - u32::from(ty.is_signed), any_type(self.random));
        let part = self.random.u32(1..room);
        let one = constant(1, ty);
        match self.random.u8(..10) {
            0 => binary(self.small(ty, room - 1, depth), Add, self.small(ty, room - 1, depth)),
            1 if ty.is_signed => {
                binary(self.small(ty, room - 1, depth), Subtract, self.small(ty, room - 1, depth))
            }
            1 => {
                let large = binary(self.expr(ty, depth), Or, constant(1 << part, ty));
                binary(large, Subtract, self.natural(ty, part, depth))
            }
            2 => binary(
                self.small(ty, part - 1, depth),
                Multiply,
                self.small(ty, room - part, depth),
            ),
            3 => binary(
                self.natural(ty, room - part, depth),
                ShiftLeft,
                self.count(count_type, part, depth),
            ),
            4 => {
                binary(self.expr(ty, depth), ShiftRight, self.count(count_type, ty.bits - 1, depth))
            }
            5 if !IS_NARROW.get() => {
                let divisor = binary(self.natural(ty, part, depth), Or, one);
                binary(
                    self.natural(ty, room, depth),
                    [Divide, Remainder][self.random.usize(..2)],
                    divisor,
                )
            }
            6 | 7 if !ty.is_signed => {
                let (left, right) = (self.expr(ty, depth), self.expr(ty, depth));
                let operator = [Add, Subtract, Multiply][self.random.usize(..3)];
                Expr::of_type(Node::Binary { operator, wraps: true, left, right }, ty)
            }
            _ => binary(
                self.expr(ty, depth),
                [And, Or, Xor][self.random.usize(..3)],
                self.expr(ty, depth),
            ),
        }
    }

    /// A count from 0 to `most`.
    fn count(&mut self, ty: IntType, most: u32, depth: u32) -> Expr {
        if self.random.bool() {
            constant(most.into(), ty)
        } else {
            self.natural(ty, (most + 1).ilog2(), depth)
        }
    }

    /// A number that is at least 0, and below 2 to the power `bits`.
    fn natural(&mut self, ty: IntType, bits: u32, depth: u32) -> Expr {
        let mut literal =
            || constant(self.random.i128(0..1 << bits) >> self.random.u32(..=bits), ty);
        let (one, other) = (literal(), literal());
        match self.random.u8(..5) {
            0 => one,
            1 => Expr::of_type(Node::Select(self.condition(0), one, other), ty),
            2 | 3 if bits >= 8 => cast(self.expr(IntType::unsigned(1 << bits.ilog2()), depth), ty),
            _ => binary(self.expr(ty, depth), And, constant((1 << bits) - 1, ty)),
        }
    }

    /// A number within 2 to the power `bits` of zero.
    fn small(&mut self, ty: IntType, bits: u32, depth: u32) -> Expr {
        match ty.is_signed && self.random.bool() {
            true => binary(constant(0, ty), Subtract, self.natural(ty, bits, depth)),
            false => self.natural(ty, bits, depth),
        }
    }
}
