//! If-conversion: rewrites a getter as straight-line code, so that many lookups can take each step
//! together.
//!
//! This is the first pass for `NAME_many`, before `stages` and `lanes`. It inlines every call,
//! unrolls every loop, and turns each early exit into a choice between two results. Every variable
//! of the result is assigned once.
//!
//! ```text
//! before                                    after
//! leave with answer(0) if i > 9             let index: u32 = i if i < 9 else 9
//! answer(u32(values#0[i]))                  let value: u32 = u32(values#0[index])
//!                                           let result: u32 = 0 if i >= 10 else value
//!                                           answer(result)
//! ```
//!
//! The steps after an exit then run speculatively, for arguments that the exit had kept from them.
//! So each step is made safe for any argument:
//!
//! - An index that could leave its array is clamped.
//! - A result that could overflow wraps.
//! - A shift's count is masked, and a divisor is raised to at least 1.
//!
//! None of these changes anything for the arguments that reached the step in the original, and what
//! the others compute is discarded by the final choices. The intervals that the layout claimed may
//! only hold behind an exit, so those of all steps are worked out afresh.

use super::{
    Block, Body, Comparison, Condition, Expr, Function, Getter, IntType, Interval, Node, Operator,
    Parameter, Program, Statement,
};

impl Getter {
    /// A branch-free getter with the same answers for arguments of type `key`, which must keep
    /// their meaning in this getter's types. Each read is a statement of its own, and its index is
    /// a variable or a constant.
    ///
    /// `None` if this getter may refuse such arguments, if it uses a text, or if the number of a
    /// loop's iterations depends on them.
    pub fn branch_free(&self, program: &mut Program, key: IntType) -> Option<Self> {
        let of_key = |one: &Parameter| Parameter { ty: key, domain: key.interval(), ..*one };
        let parameters: Vec<Parameter> = self.parameters.iter().map(of_key).collect();
        let helpers: Vec<Function> =
            program.helpers.iter().map(|one| one.function.clone()).collect();
        let mut is_converted: bool = false;
        let getter = Self::new(program, &parameters, |body, keys| {
            let mut converter = IfConverter { body, helpers: &helpers, clamped: Vec::new() };
            let numbers: Option<Vec<Expr>> = converter.function(&self.function, keys.to_vec());
            is_converted = numbers.is_some();
            body.answer(numbers.unwrap_or_default())
        });
        is_converted.then_some(getter)
    }
}

/// Copies functions into one new body, by symbolic execution. Its methods return `None` for code
/// that cannot be converted.
struct IfConverter<'a, 'b> {
    body: &'a mut Body<'b>,
    helpers: &'a [Function],
    /// Each variable that has been clamped, with its limit and the result, so that reads at one
    /// index share a clamp.
    clamped: Vec<(usize, i128, Expr)>,
}

/// A function that is being copied.
#[derive(Clone)]
struct InlinedCall<'a> {
    function: &'a Function,
    /// For each of its variables, the expression in the new body that has its latest value.
    values: Vec<Expr>,
}

impl IfConverter<'_, '_> {
    /// Inlines a call. Returns a helper's one result, or the numbers of a getter's answer.
    fn function(&mut self, function: &Function, arguments: Vec<Expr>) -> Option<Vec<Expr>> {
        let mut call = InlinedCall { function, values: vec![0.into(); function.variables.len()] };
        for (parameter, argument) in arguments.into_iter().enumerate() {
            self.set(&mut call, parameter, argument);
        }
        self.block(&mut call, &function.block)
    }

    /// Copies a block, and returns its result as choices among the results of its exits.
    fn block(&mut self, call: &mut InlinedCall<'_>, block: &Block) -> Option<Vec<Expr>> {
        let (mut exits, mut last) = (Vec::<(Condition, Vec<Expr>)>::new(), &block.result);
        for statement in &block.statements {
            let Statement::LeaveIf(condition, value) = statement else {
                self.statement(call, statement)?;
                continue;
            };
            let condition: Condition = self.condition(call, condition)?;
            match condition.outcome() {
                None => exits.push((condition, self.result(call, value)?)),
                Some(false) => {}
                Some(true) => {
                    last = value;
                    break;
                }
            }
        }
        let mut numbers: Vec<Expr> = self.result(call, last)?;
        // The first exit whose condition holds must win, so its choice is the outermost.
        for (condition, early) in exits.into_iter().rev() {
            let choose = |(early, late): (Expr, Expr)| {
                let late: Expr = self.named("result", late);
                let choice: Expr = select(condition.clone(), early, late);
                self.named("result", choice)
            };
            numbers = early.into_iter().zip(numbers).map(choose).collect();
        }
        Some(numbers)
    }

    /// Copies a statement that is not an exit. A loop is unrolled for as long as its condition is
    /// known to hold.
    fn statement(&mut self, call: &mut InlinedCall<'_>, statement: &Statement) -> Option<()> {
        match statement {
            Statement::Let(variable, value) | Statement::Assign(variable, value) => {
                let value: Expr = self.expr(call, value)?;
                self.set(call, *variable, value);
            }
            Statement::LetBlock(variable, block) => {
                let value: Expr = self.block(call, block)?.pop()?;
                self.set(call, *variable, value);
            }
            Statement::While { condition, steps, .. } => {
                while self.condition(call, condition)?.outcome()? {
                    steps.iter().try_for_each(|inner| self.statement(call, inner))?;
                }
            }
            Statement::LeaveIf(..) | Statement::Write { .. } => return None,
        }
        Some(())
    }

    /// Records a new value for one of the inlined function's variables.
    fn set(&mut self, call: &mut InlinedCall<'_>, variable: usize, value: Expr) {
        let (name, ty) = call.function.variables[variable];
        call.values[variable] = self.named(name, value.cast(ty));
    }

    /// The value as a variable or a constant, in its own type.
    fn named(&mut self, name: &'static str, value: Expr) -> Expr {
        match &*value.node {
            Node::Constant(_) | Node::Variable(_) => value,
            Node::Cast(inner)
                if inner.as_variable().is_some() && inner.interval == value.interval =>
            {
                value
            }
            _ => self.body.define_as_typed(name, value),
        }
    }

    /// Copies the result of a block or an exit, as a list of numbers. `None` for a refusal.
    fn result(&mut self, call: &InlinedCall<'_>, value: &Expr) -> Option<Vec<Expr>> {
        match &*value.node {
            Node::Answer(numbers) if numbers.is_empty() => None,
            Node::Answer(numbers) => numbers.iter().map(|one| self.expr(call, one)).collect(),
            _ => Some(vec![self.expr(call, value)?]),
        }
    }

    /// Copies a condition. `x > 9` becomes `x >= 10`, a form by which the verifier can narrow `x`.
    fn condition(&mut self, call: &InlinedCall<'_>, given: &Condition) -> Option<Condition> {
        let (left, right) = (self.expr(call, &given.left)?, self.expr(call, &given.right)?);
        Some(match (given.comparison, right.as_constant()) {
            (Comparison::Greater, Some(limit)) if limit < left.interval.most => Condition {
                right: constant(limit + 1, left.ty),
                comparison: Comparison::AtLeast,
                left,
            },
            (comparison, _) => Condition { left, comparison, right },
        })
    }

    fn expr(&mut self, call: &InlinedCall<'_>, expr: &Expr) -> Option<Expr> {
        Some(match &*expr.node {
            Node::Constant(value) => constant(*value, expr.ty),
            Node::Variable(variable) => call.values[*variable].clone(),
            Node::Cast(inner) => self.expr(call, inner)?.cast(expr.ty),
            Node::Read(array, index) => {
                let index: Expr = self.expr(call, index)?;
                self.read(*array, index)
            }
            Node::Call(helper, arguments) => {
                let arguments = arguments.iter().map(|argument| self.expr(call, argument));
                let arguments: Vec<Expr> = arguments.collect::<Option<_>>()?;
                self.function(&self.helpers[*helper], arguments)?.pop()?
            }
            Node::Binary { operator, left, right, .. } => {
                let (left, right) = (self.expr(call, left)?, self.expr(call, right)?);
                self.binary(*operator, left, right)
            }
            Node::Select(condition, chosen, otherwise) => {
                let condition: Condition = self.condition(call, condition)?;
                match condition.outcome() {
                    Some(holds) => self.expr(call, if holds { chosen } else { otherwise })?,
                    None => {
                        select(condition, self.expr(call, chosen)?, self.expr(call, otherwise)?)
                    }
                }
            }
            Node::Bytes(_) | Node::Answer(_) => return None,
        })
    }

    /// Reads an array in a statement of its own, with the index clamped to the array.
    fn read(&mut self, id: usize, index: Expr) -> Expr {
        let (array, role) = self.body.program.arrays[id].clone();
        let index: Expr = match index.as_constant() {
            Some(place) => place.clamp(0, array.indices().most).into(),
            None => self.clamp_to("index", unsigned(index), array.indices().most),
        };
        // A window that starts between two items may hold anything.
        let interval: Interval =
            if array.window == 1 { array.interval } else { array.read_type().interval() };
        let read = Expr { interval, ..Expr::of_type(Node::Read(id, index), array.read_type()) };
        // A load can widen a narrow item at no cost.
        let wide = IntType { bits: read.ty.bits.max(self.body.program.narrowest), ..read.ty };
        self.body.define_as_typed(role.item, read.cast(wide)).cast(array.read_type())
    }

    /// The lesser of `value` and `most`, as a variable or a constant.
    fn clamp_to(&mut self, name: &'static str, value: Expr, most: i128) -> Expr {
        let value: Expr = self.named(name, value);
        let Some(variable) =
            value.before_cast().as_variable().filter(|_| value.interval.most > most)
        else {
            return if value.interval.most > most { constant(most, value.ty) } else { value };
        };
        let known = self.clamped.iter().find(|known| (known.0, known.1) == (variable, most));
        if let Some((.., clamped)) = known {
            return clamped.clone().cast(value.ty);
        }
        let limit: Expr = constant(most, value.ty);
        let is_below =
            Condition { left: value.clone(), comparison: Comparison::Less, right: limit.clone() };
        let clamped: Expr = self.named(name, select(is_below, value, limit));
        self.clamped.push((variable, most, clamped.clone()));
        clamped
    }

    /// Applies an operator in a form that is defined for all operands.
    fn binary(&mut self, operator: Operator, left: Expr, right: Expr) -> Expr {
        let ty: IntType = left.ty;
        let is_negative: bool = left.interval.least < 0 || right.interval.least < 0;
        let safe: Expr = match operator {
            Operator::ShiftLeft | Operator::ShiftRight => {
                let last: i128 = (ty.bits - 1).into();
                let count: Expr = if Interval::new(0, last).covers(right.interval) {
                    right
                } else {
                    let count: Expr = unsigned(right);
                    let mask: Expr = constant(last, count.ty);
                    operation(Operator::And, count, mask)
                };
                let fits: bool = left.interval.least >= 0
                    && ty.holds(operator.interval(left.interval, count.interval));
                if operator == Operator::ShiftRight || fits {
                    return operation(operator, left, count);
                }
                // A left shift may not overflow, but a product with a power of two may wrap.
                let power: Expr =
                    operation(operator, constant(1, IntType::unsigned(ty.bits)), count);
                operation(Operator::Multiply, unsigned(left), power)
            }
            Operator::Divide | Operator::Remainder => {
                let divisor: Expr = self.named("divisor", unsigned(right));
                let one: Expr = constant(1, divisor.ty);
                let is_zero = Condition {
                    left: divisor.clone(),
                    comparison: Comparison::Less,
                    right: one.clone(),
                };
                operation(operator, unsigned(left), select(is_zero, one, divisor))
            }
            Operator::And if right.interval.least >= 0 => operation(operator, left, right),
            _ if (operator.is_bitwise() && is_negative)
                || !ty.holds(operator.interval(left.interval, right.interval)) =>
            {
                operation(operator, unsigned(left), unsigned(right))
            }
            _ => operation(operator, left, right),
        };
        safe.cast(ty)
    }
}

fn constant(value: i128, ty: IntType) -> Expr {
    Expr { ty, ..value.into() }
}

/// The same bits in the unsigned type of the same width.
fn unsigned(value: Expr) -> Expr {
    let ty = IntType::unsigned(value.ty.bits);
    value.cast(ty)
}

/// Applies an operator in the type of `left`. The operation wraps if that type cannot hold every
/// result, and the type must then be unsigned.
fn operation(operator: Operator, left: Expr, right: Expr) -> Expr {
    let ty: IntType = left.ty;
    match (left.as_constant(), operator, right.as_constant()) {
        (Some(left), _, Some(right)) => return constant(ty.wrap(operator.apply(left, right)), ty),
        (Some(0), Operator::Add, _) => return right,
        _ => {}
    }
    let exact: Interval = operator.interval(left.interval, right.interval);
    let wraps: bool = !ty.holds(exact);
    let interval: Interval = if wraps { ty.interval() } else { exact };
    Expr { interval, ..Expr::of_type(Node::Binary { operator, wraps, left, right }, ty) }
}

/// A choice between two values, with as narrow an interval as the condition allows.
fn select(condition: Condition, chosen: Expr, otherwise: Expr) -> Expr {
    if let Some(holds) = condition.outcome() {
        return if holds { chosen } else { otherwise };
    }
    // Where a side is the very variable that is tested, the test narrows it.
    let narrowed = |side: &Expr, holds: bool| {
        let Condition { left, comparison, right } = &condition;
        let plain = |expr: &Expr| {
            let inner: &Expr = expr.before_cast();
            inner.as_variable().filter(|_| inner.interval == expr.interval)
        };
        let kept = plain(left)
            .filter(|&tested| plain(side) == Some(tested))
            .and_then(|_| comparison.narrowing(left.interval, right.as_constant()?, holds));
        kept.unwrap_or(side.interval)
    };
    let interval: Interval = narrowed(&chosen, true).union(narrowed(&otherwise, false));
    // The two sides differ in type only if they stand for a `bool`.
    let ty: IntType = if otherwise.ty.holds(interval) { otherwise.ty } else { chosen.ty };
    let node = Node::Select(condition, chosen.cast(ty), otherwise.cast(ty));
    Expr { interval, ..Expr::of_type(node, ty) }
}
