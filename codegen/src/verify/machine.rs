//! Runs a program in the generator, more strictly than any target will.
//!
//! An overflow, an oversized shift, a read outside an array or a text, or a loop past its bound gives `None`,
//! which is what lets the printed code go without those checks. On values that stand for many
//! numbers, `None` can also mean that those do not all take one path.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::failed_at;
use super::values::MachineValue;
use crate::program::{
    Block, Condition, Dump, Expr, Function, Helper, Interval, Meaning, Node, Program, Statement,
};
use crate::{Error, interrupt};

const LONG_SCAN: u128 = 1 << 10;

/// A well-typed program, with the bytes of each array that it reads.
#[derive(Clone, Copy)]
pub(super) struct LoadedProgram<'a> {
    pub program: &'a Program,
    pub contents: &'a [Option<Arc<Vec<u8>>>],
}

pub(super) struct Machine<'a, V> {
    loaded: LoadedProgram<'a>,
    /// The variables of every function that is running. Those of the innermost start at `frame`.
    stack: Vec<V>,
    frame: usize,
    answer: Vec<V>,
    /// The bytes of the key or of the buffer, for a function that takes one.
    pub text: Vec<V>,
    /// Whether a read at an uncertain index may give any of its items. Otherwise they must be equal.
    pub scans_arrays: bool,
    /// What each such read has given, by its array and the ends of its indices.
    scans: BTreeMap<(usize, i128, i128), Option<V>>,
    /// For each array that has been read otherwise, the indices whose items differ from the one before.
    changes: BTreeMap<usize, Vec<u32>>,
    /// Where the last run has failed, if it has.
    failed_step: Option<FailedStep>,
}

#[derive(Default)]
struct FailedStep {
    /// The innermost step that failed. There is none for a loop or a write.
    step: Option<Expr>,
    /// The helper that it is in.
    helper: Option<usize>,
}

/// How a run of statements ends.
pub(super) enum Flow<V> {
    Continues,
    Leaves(V),
}

impl LoadedProgram<'_> {
    #[inline(always)]
    pub fn read(self, array: usize, index: i128, read: &Expr) -> Option<i128> {
        let contents: &[u8] = self.contents[array].as_ref()?;
        self.program.array(array).read(contents, index.try_into().ok()?, read.ty)
    }
}

impl<'a, V: MachineValue> Machine<'a, V> {
    pub fn new(loaded: LoadedProgram<'a>) -> Self {
        Self {
            loaded,
            stack: Vec::new(),
            frame: 0,
            answer: Vec::new(),
            text: Vec::new(),
            scans_arrays: false,
            scans: BTreeMap::new(),
            changes: BTreeMap::new(),
            failed_step: None,
        }
    }

    /// The arguments must be of the parameters' types.
    pub fn call(&mut self, function: &Function, arguments: &[V]) -> Option<V> {
        self.enter(function, arguments);
        let result: Option<V> = self.block(&function.block);
        if result.is_none() {
            self.failed_step.get_or_insert_default();
        }
        result
    }

    /// The error for the last call, which was of this function, and has failed or was wrong.
    pub fn failure(&self, function: &Function, arguments: &[i128]) -> Error {
        match self.failed_step {
            Some(_) => failed_at(self.describe_failure(function), arguments),
            None => Error::Mismatch { arguments: arguments.to_vec() },
        }
    }

    /// Names the step at which the last call, which was of this function, has failed.
    pub fn describe_failure(&self, function: &Function) -> String {
        let (program, failed_step) = (self.loaded.program, self.failed_step.as_ref());
        let helper: Option<&Helper> =
            failed_step.and_then(|failed_step| Some(&program.helpers[failed_step.helper?]));
        let dump = Dump::new(program, helper.map_or(function, |helper| &helper.function));
        let step: String = match failed_step.and_then(|failed_step| failed_step.step.as_ref()) {
            Some(step) => format!("the step `{}`", dump.expr(step)),
            None => "a loop or a write".to_owned(),
        };
        let place: Option<String> = helper.map(|helper| format!(" in `{}`", helper.name));
        format!("{step}{} may pass its bounds", place.unwrap_or_default())
    }

    /// What a getter's function returns, which is nothing if it refuses.
    pub fn answer(&mut self, function: &Function, arguments: &[V]) -> Option<&[V]> {
        self.call(function, arguments).map(|_| &self.answer[..])
    }

    /// Starts a function, for whoever takes its statements one by one.
    pub fn enter(&mut self, function: &Function, arguments: &[V]) {
        interrupt::checkpoint();
        self.stack.clear();
        self.stack.extend_from_slice(arguments);
        self.stack.resize(function.variables.len(), V::exactly(0));
        (self.frame, self.failed_step) = (0, None);
    }

    #[inline(always)]
    pub fn variable(&mut self, number: usize) -> &mut V {
        &mut self.stack[self.frame + number]
    }

    pub fn last_answer(&self) -> &[V] {
        &self.answer
    }

    fn block(&mut self, block: &Block) -> Option<V> {
        self.finish(block, 0)
    }

    /// The result of a block, from the statement at this place on.
    pub fn finish(&mut self, block: &Block, first: usize) -> Option<V> {
        match self.run(&block.statements[first..])? {
            Flow::Continues => self.value(&block.result),
            Flow::Leaves(result) => Some(result),
        }
    }

    pub fn run(&mut self, statements: &[Statement]) -> Option<Flow<V>> {
        for statement in statements {
            match statement {
                Statement::Let(variable, value) | Statement::Assign(variable, value) => {
                    *self.variable(*variable) = self.value(value)?
                }
                Statement::LetBlock(variable, block) => {
                    *self.variable(*variable) = self.block(block)?
                }
                Statement::LeaveIf(condition, value) if self.holds(condition)? => {
                    return self.value(value).map(Flow::Leaves);
                }
                Statement::LeaveIf(..) => {}
                Statement::Write { index, byte } => {
                    let (place, byte): (usize, V) = (self.text_index(index)?, self.value(byte)?);
                    *self.text.get_mut(place)? = byte;
                }
                Statement::While { condition, most_turns, kind, steps } => {
                    self.repeat(condition, kind.least_turns()..=*most_turns, steps)?
                }
            }
        }
        Some(Flow::Continues)
    }

    fn repeat(
        &mut self,
        condition: &Condition,
        allowed_turns: RangeInclusive<u32>,
        steps: &[Statement],
    ) -> Option<()> {
        let mut turns: u32 = 0;
        while turns <= *allowed_turns.end() && self.holds(condition)? {
            self.run(steps)?;
            turns += 1;
        }
        allowed_turns.contains(&turns).then_some(())
    }

    fn text_index(&mut self, index: &Expr) -> Option<usize> {
        let Interval { least, most } = self.value(index)?.interval();
        least.try_into().ok().filter(|_| least == most)
    }

    #[inline(always)]
    fn holds(&mut self, condition: &Condition) -> Option<bool> {
        let (left, right) = (self.value(&condition.left)?, self.value(&condition.right)?);
        V::compare(condition.comparison, left, right)
    }

    /// Goes on with only the values for which a test of a variable against one number has this
    /// outcome. Returns the variable, and what it was before.
    pub fn assume(&mut self, condition: &Condition, outcome: bool) -> Option<(usize, V)> {
        let variable: usize = condition.left.before_cast().as_variable()?;
        let (before, limit) = (*self.variable(variable), self.value(&condition.right)?.interval());
        if limit.count() > 1 || !condition.left.ty.holds(before.interval()) {
            return None;
        }
        let kept: Interval =
            condition.comparison.narrowing(before.interval(), limit.least, outcome)?;
        *self.variable(variable) = before.narrowed(kept);
        Some((variable, before))
    }

    /// Leaves are half of all nodes, and are not worth a call.
    #[inline(always)]
    pub fn value(&mut self, expr: &Expr) -> Option<V> {
        match *expr.node {
            Node::Constant(value) => Some(V::exactly(value)),
            Node::Variable(variable) => Some(*self.variable(variable)),
            _ => self.compound_value(expr).or_else(|| self.fail(expr)),
        }
    }

    #[cold]
    fn fail(&mut self, step: &Expr) -> Option<V> {
        self.failed_step
            .get_or_insert_with(|| FailedStep { step: Some(step.clone()), helper: None });
        None
    }

    fn compound_value(&mut self, expr: &Expr) -> Option<V> {
        match &*expr.node {
            Node::Constant(_) | Node::Variable(_) => self.value(expr),
            Node::Cast(inner) => Some(self.value(inner)?.cast(expr)),
            Node::Binary { operator, wraps, left, right } => {
                V::apply(expr, *operator, *wraps, self.value(left)?, self.value(right)?)
            }
            Node::Select(condition, chosen, otherwise) => {
                let (left, right) = (self.value(&condition.left)?, self.value(&condition.right)?);
                match V::compare(condition.comparison, left, right) {
                    Some(holds) => self.value(if holds { chosen } else { otherwise }),
                    None => {
                        let one: V = self.value_assuming(condition, true, chosen)?;
                        one.union(self.value_assuming(condition, false, otherwise)?)
                    }
                }
            }
            Node::Read(array, index) => match self.value(index)?.interval() {
                Interval { least, most } if least == most => {
                    self.loaded.read(*array, least, expr).map(V::exactly)
                }
                indices => self.read_any(*array, indices, expr),
            },
            Node::Bytes(index) => {
                let first: usize = self.text_index(index)?;
                V::from_bytes(self.text.get(first..)?.get(..expr.ty.bits as usize / 8)?)
            }
            Node::Call(helper, arguments) => self.call_helper(*helper, arguments),
            Node::Answer(numbers) => {
                self.answer.clear();
                for number in numbers {
                    let number: V = self.value(number)?;
                    self.answer.push(number);
                }
                Some(V::exactly(0))
            }
        }
    }

    fn value_assuming(&mut self, condition: &Condition, outcome: bool, expr: &Expr) -> Option<V> {
        let Some((variable, before)) = self.assume(condition, outcome) else {
            return self.scans_arrays.then(|| self.value(expr))?;
        };
        let value: Option<V> = self.value(expr);
        *self.variable(variable) = before;
        value
    }

    fn read_any(&mut self, array: usize, indices: Interval, read: &Expr) -> Option<V> {
        let loaded: LoadedProgram<'_> = self.loaded;
        let item = |index: i128| loaded.read(array, index, read);
        let (first, last) = (item(indices.least)?, item(indices.most)?);
        if self.scans_arrays {
            // A loop reads at many such intervals, and one scan of all items serves for the long ones.
            let all: Interval = loaded.program.array(array).indices();
            let indices: Interval =
                if indices.count() > (all.count() / 2).max(LONG_SCAN) { all } else { indices };
            let scan = || {
                let mut items = (indices.least..=indices.most).map(item);
                items.try_fold(V::exactly(first), |all, one| all.union(V::exactly(one?)))
            };
            return *self.scans.entry((array, indices.least, indices.most)).or_insert_with(scan);
        }
        (first == last).then_some(())?;
        let changes: &[u32] = self.changes.entry(array).or_insert_with(|| {
            let all = 1..=loaded.program.array(array).indices().most;
            all.filter(|&index| item(index) != item(index - 1)).map(|index| index as u32).collect()
        });
        let changes_up_to = |index: i128| changes.partition_point(|&at| i128::from(at) <= index);
        (changes_up_to(indices.least) == changes_up_to(indices.most)).then(|| V::exactly(first))
    }

    fn call_helper(&mut self, helper: usize, arguments: &[Expr]) -> Option<V> {
        let callee: &Function = &self.loaded.program.helpers[helper].function;
        let (callers_frame, frame) = (self.frame, self.stack.len());
        for argument in arguments {
            let argument: V = self.value(argument)?;
            self.stack.push(argument);
        }
        let given: &[V] = &self.stack[frame..];
        let is_undefined: bool =
            callee.meaning == Some(Meaning::LeadingZeros) && given[0].interval().has(0);
        let modelled: Option<V> =
            callee.meaning.and_then(|meaning| V::of_intrinsic(meaning, given));
        self.stack.resize(frame + callee.variables.len(), V::exactly(0));
        self.frame = frame;
        let result: Option<V> =
            modelled.or_else(|| self.block(&callee.block)).filter(|_| !is_undefined);
        if result.is_none() {
            self.failed_step.get_or_insert_default().helper.get_or_insert(helper);
        }
        self.stack.truncate(frame);
        self.frame = callers_frame;
        result
    }
}
