//! Runs a program in the generator, more strictly than any target will.
//!
//! An overflow, an oversized shift or a read outside an array gives `None`, which is what lets the
//! printed code go without those checks.

use super::{
    Block, Condition, Entry, Expr, Function, IntType, Interval, Node, Operator, Program, Statement,
};

/// A program's arrays.
#[derive(Clone, Copy)]
pub(super) struct Memory<'a> {
    pub program: &'a Program,
    pub contents: &'a [Option<Vec<u8>>],
}

pub(super) struct Machine<'a> {
    memory: Memory<'a>,
    pub variables: Vec<i128>,
    outputs: Vec<i128>,
}

impl Memory<'_> {
    #[inline(always)]
    pub fn read(self, id: usize, index: i128, ty: IntType) -> Option<i128> {
        let array = &self.program.arrays[id].0;
        array.read(self.contents[id].as_ref()?, index.try_into().ok()?, ty, array.window)
    }

    /// The printers' loop, step for step. `None` unless all these keys take the same steps.
    pub fn search(self, id: usize, keys: Interval) -> Option<i128> {
        let array = &self.program.arrays[id].0;
        let (mut low, mut count): (usize, usize) = (0, array.items());
        while count > 1 {
            let middle = low + count / 2;
            let item = self.read(id, (middle * array.window) as i128, array.read_type())?;
            if item <= keys.least {
                low = middle;
            } else if item <= keys.most {
                return None;
            }
            count -= count / 2;
        }
        Some(low as i128)
    }
}

impl<'a> Machine<'a> {
    pub fn new(memory: Memory<'a>, entry: &Entry) -> Self {
        let most = entry.functions().map(|function| function.variables.len()).max().unwrap_or(0);
        Self { memory, variables: vec![0; most], outputs: Vec::new() }
    }

    /// The outputs, of which there are none if the entry finds nothing.
    pub fn call(&mut self, entry: &Entry, arguments: &[i128]) -> Option<&[i128]> {
        self.outputs.clear();
        let row: i128 = match &entry.row {
            Some(row) => self.apply(&row.function, arguments)?,
            None => 0,
        };
        if entry.absent() != Some(row) {
            for output in &entry.outputs {
                let given = if output.takes_row { &[row] } else { arguments };
                let value = self.apply(&output.function, given)?;
                self.outputs.push(output.scalar.convert(value));
            }
        }
        Some(&self.outputs)
    }

    fn apply(&mut self, function: &Function, arguments: &[i128]) -> Option<i128> {
        for (at, &argument) in arguments.iter().enumerate() {
            self.variables[at] = function.variables[at].1.wrap(argument);
        }
        self.run(&function.block)
    }

    fn run(&mut self, block: &Block) -> Option<i128> {
        for statement in &block.statements {
            match statement {
                Statement::Let(variable, value) => self.variables[*variable] = self.value(value)?,
                Statement::LetBlock(variable, block) => {
                    self.variables[*variable] = self.run(block)?
                }
                Statement::LeaveIf(condition, value) if self.holds(condition)? => {
                    return self.value(value);
                }
                Statement::LeaveIf(..) => {}
            }
        }
        self.value(&block.result)
    }

    pub fn holds(&self, Condition { left, comparison, right }: &Condition) -> Option<bool> {
        Some(comparison.holds(self.value(left)?, self.value(right)?))
    }

    /// Leaves are half of all nodes, and are not worth a call.
    #[inline(always)]
    pub fn value(&self, expr: &Expr) -> Option<i128> {
        match *expr.node {
            Node::Constant(value) => Some(value),
            Node::Variable(variable) => Some(self.variables[variable]),
            _ => self.compound_value(expr),
        }
    }

    fn compound_value(&self, expr: &Expr) -> Option<i128> {
        match &*expr.node {
            Node::Constant(_) | Node::Variable(_) => self.value(expr),
            Node::Cast(inner) => Some(wrapped(expr, self.value(inner)?)),
            Node::Select(condition, chosen, otherwise) => {
                self.value(if self.holds(condition)? { chosen } else { otherwise })
            }
            Node::Read(id, index) => self.memory.read(*id, self.value(index)?, expr.ty),
            Node::Search(id, key) => self.memory.search(*id, Interval::only(self.value(key)?)),
            Node::Binary { operator, wraps, left, right } => {
                step(expr, *operator, *wraps, self.value(left)?, self.value(right)?)
            }
        }
    }
}

#[inline(always)]
pub(super) fn step(
    expr: &Expr,
    operator: Operator,
    wraps: bool,
    left: i128,
    right: i128,
) -> Option<i128> {
    if !is_defined(operator, expr.ty, left, right) {
        return None;
    }
    let exact = operator.apply(left, right);
    let result = wrapped(expr, exact);
    (wraps || result == exact).then_some(result)
}

/// C leaves some shifts undefined.
#[inline(always)]
pub(super) fn is_defined(operator: Operator, ty: IntType, left: i128, right: i128) -> bool {
    let is_bad_count = operator.is_shift() && (right < 0 || right >= ty.bits.into());
    !is_bad_count && (operator != Operator::ShiftLeft || left >= 0)
}

/// An interval lies within its type, and is quicker to test.
#[inline(always)]
fn wrapped(expr: &Expr, value: i128) -> i128 {
    if expr.interval.has(value) { value } else { expr.ty.wrap(value) }
}
