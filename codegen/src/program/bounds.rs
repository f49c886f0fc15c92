//! Runs a function on a whole interval of arguments at once, by interval arithmetic.
//!
//! It trusts no interval that a layout has claimed. `None` means only that it cannot tell.

use super::machine::{Memory, is_defined, step};
use super::{
    Block, Comparison, Condition, Expr, Function, IntType, Interval, Node, Operator, Statement,
};

pub(super) struct Bounds<'a> {
    memory: Memory<'a>,
    pub variables: Vec<Interval>,
    /// Whether to look at every item that a read could give, rather than give up.
    pub scans_arrays: bool,
}

impl<'a> Bounds<'a> {
    pub fn new(memory: Memory<'a>, function: &Function) -> Self {
        Self {
            memory,
            variables: vec![Interval::ANY; function.variables.len()],
            scans_arrays: false,
        }
    }

    /// Whether a function of one argument is safe on all these, and has one result.
    pub fn is_constant(&mut self, function: &Function, arguments: Interval) -> bool {
        self.variables[0] = arguments;
        self.run(&function.block).is_some_and(|results| results.count() == 1)
    }

    fn run(&mut self, block: &Block) -> Option<Interval> {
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

    fn holds(&self, Condition { left, comparison, right }: &Condition) -> Option<bool> {
        comparison.outcome(self.value(left)?, self.value(right)?)
    }

    /// Goes on with only the values for which a test of a variable against a limit fails.
    pub fn assume_not(&mut self, Condition { left, comparison, right }: &Condition) -> Option<()> {
        let (Node::Variable(variable), limit) = (&*left.uncast().node, right.as_constant()?) else {
            return None;
        };
        let Interval { least, most } = self.variables[*variable];
        self.variables[*variable] = match comparison {
            _ if !left.ty.holds(self.variables[*variable]) => return None,
            Comparison::Less => Interval::new(least.max(limit), most),
            Comparison::AtLeast => Interval::new(least, most.min(limit - 1)),
            Comparison::Equal | Comparison::Unequal => return None,
        };
        Some(())
    }

    pub fn value(&self, expr: &Expr) -> Option<Interval> {
        match &*expr.node {
            Node::Constant(value) => Some(Interval::only(*value)),
            Node::Variable(variable) => Some(self.variables[*variable]),
            Node::Cast(inner) => Some(wrapped(self.value(inner)?, expr.ty)),
            Node::Select(condition, chosen, otherwise) => {
                self.value(if self.holds(condition)? { chosen } else { otherwise })
            }
            Node::Search(id, key) => self.memory.search(*id, self.value(key)?).map(Interval::only),
            Node::Read(id, index) => {
                let indices =
                    self.value(index).filter(|all| all.count() == 1 || self.scans_arrays)?;
                (indices.least..=indices.most).try_fold(Interval::NONE, |items, index| {
                    Some(items.union(Interval::only(self.memory.read(*id, index, expr.ty)?)))
                })
            }
            Node::Binary { operator, wraps, left, right } => {
                binary(expr, *operator, *wraps, [self.value(left)?, self.value(right)?])
            }
        }
    }
}

fn binary(
    expr: &Expr,
    operator: Operator,
    wraps: bool,
    [left, right]: [Interval; 2],
) -> Option<Interval> {
    if left.count() == 1 && right.count() == 1 {
        return step(expr, operator, wraps, left.least, right.least).map(Interval::only);
    }
    let is_safe = [right.least, right.most]
        .iter()
        .all(|&right| is_defined(operator, expr.ty, left.least, right));
    let has_interval = match operator {
        Operator::And => right.least >= 0,
        Operator::Or | Operator::Xor => left.least >= 0 && right.least >= 0,
        _ => true,
    };
    let exact = (is_safe && has_interval).then(|| operator.interval(left, right))?;
    (wraps || expr.ty.holds(exact)).then(|| wrapped(exact, expr.ty))
}

fn wrapped(interval: Interval, ty: IntType) -> Interval {
    let (least, most) = (ty.wrap(interval.least), ty.wrap(interval.most));
    // A product that has passed 128 bits has lost its ends.
    let is_whole = interval.least > i128::MIN && interval.most < i128::MAX;
    let wraps_alike = least <= most && Interval::new(least, most).count() == interval.count();
    if is_whole && wraps_alike { Interval::new(least, most) } else { ty.interval() }
}
