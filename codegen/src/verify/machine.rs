//! The interpreter that runs a program in the generator, more strictly than any target will.
//!
//! A run gives `None` at an overflow, an oversized shift, a read outside an array or a text, or a
//! loop past its bound. Proving that none of these happens is what lets the printed code go without
//! checks.
//!
//! The machine is generic over its [`MachineValue`]. On single numbers it is an ordinary
//! interpreter. On values that stand for sets of numbers it is an abstract interpreter, with this
//! guarantee: if the run succeeds, then the run on any one of those arguments is safe, and its
//! result is among those that the result stands for.
//!
//! The machine follows one path through the statements. If an exit or a loop would go different
//! ways for different arguments, it gives `None`, and the caller splits the arguments. So on such
//! values `None` means "not proved", and not "wrong". Only a conditional expression may be
//! evaluated both ways, and joined. A proof by cases may instead ask for one way at a time.
//!
//! ```text
//! leave with 0 if i >= 10        i in 20..=99   gives 0
//! i * 2                          i in 0..=9     gives 0..=18
//!                                i in 5..=15    gives None: the exit is undecided
//! ```
//!
//! Loops are run iteration by iteration. They are all bounded, so no widening or fixed point is
//! needed.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::failed_at;
use super::values::{LaneSet, MachineValue};
use crate::program::{
    Block, Condition, Dump, Expr, Function, Helper, Interval, Intrinsic, Node, Program, Statement,
};
use crate::{Error, interrupt};

/// A scan of more indices than this, and than half of the array, is widened to the whole array.
const LONG_SCAN: u128 = 1 << 10;

/// A well-typed program, with the bytes of each array that it reads.
#[derive(Clone, Copy)]
pub(super) struct LoadedProgram<'a> {
    pub program: &'a Program,
    pub contents: &'a [Option<Arc<Vec<u8>>>],
}

/// Gives the result of a call from what has been proved of its helper, so that the helper's steps
/// need not be run. It takes the helper's number and the arguments. With `None`, they are run.
pub(super) type Contracts<'a, V> = dyn Fn(usize, &[V]) -> Option<V> + 'a;

/// A value that an undecided choice has tested, and the part of it that takes the assumed side.
pub(super) type AssumedTest<V> = (V, Interval);

/// Runs the functions of one program, on values of type `V`. It keeps its allocations and caches
/// from run to run.
pub(super) struct Machine<'a, V> {
    loaded: LoadedProgram<'a>,
    /// The variables of every function that is running. Those of the innermost start at `frame`.
    stack: Vec<V>,
    frame: usize,
    /// The numbers of the last answer that a getter has given.
    answer: Vec<V>,
    /// The bytes of the key or of the buffer, for a function that takes one.
    pub text: Vec<V>,
    /// Whether `text` has the elements of an array in place of bytes.
    pub has_elements: bool,
    /// Whether to give up precision in order to get through, as a proof of safety may.
    ///
    /// If set, a read at an interval of indices gives the union of those items, and any undecided
    /// choice gives the union of its sides. If not, such a read fails unless all those items are
    /// equal, and such a choice unless its test narrows a variable.
    pub scans_arrays: bool,
    contracts: Option<&'a Contracts<'a, V>>,
    /// The outcomes that the first undecided choices of a run are taken to have.
    assumed_outcomes: &'static [bool],
    /// The tests of those choices that the run has met.
    assumed_tests: Vec<AssumedTest<V>>,
    /// The union of the items of each scan so far, by its array and the ends of its indices.
    scans: BTreeMap<(usize, i128, i128), Option<V>>,
    /// For each array that has been read at an interval without a scan, the indices whose items
    /// differ from the one before. A binary search then shows whether an interval's items are all
    /// equal.
    changes: BTreeMap<usize, Vec<u32>>,
    /// Where the last run has failed, if it has.
    failed_step: Option<FailedStep>,
}

/// Where a run has failed, for the error message.
#[derive(Default)]
struct FailedStep {
    /// The innermost step that failed. There is none for a loop or a write.
    step: Option<Expr>,
    /// The helper that has the step, or `None` for the function that the run began in.
    helper: Option<usize>,
}

/// How a run of statements ends.
pub(super) enum Flow<V> {
    /// No exit was taken.
    Continues,
    /// An exit was taken, with this result.
    Leaves(V),
}

impl LoadedProgram<'_> {
    /// The item that the expression `read` finds at this index. `None` outside the array.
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
            has_elements: false,
            scans_arrays: false,
            contracts: None,
            assumed_outcomes: &[],
            assumed_tests: Vec::new(),
            scans: BTreeMap::new(),
            changes: BTreeMap::new(),
            failed_step: None,
        }
    }

    /// A machine that takes the result of a call from these contracts, where one applies.
    pub fn with_contracts(loaded: LoadedProgram<'a>, contracts: &'a Contracts<'a, V>) -> Self {
        Self { contracts: Some(contracts), ..Self::new(loaded) }
    }

    /// Runs a function, and returns its result. The arguments must be of the parameters' types.
    pub fn call(&mut self, function: &Function, arguments: &[V]) -> Option<V> {
        self.enter(function, arguments);
        let result: Option<V> = self.block(&function.block);
        if result.is_none() {
            self.failed_step.get_or_insert_default();
        }
        result
    }

    /// Like [`Machine::call`], for a helper. Its contract or its intrinsic stands in for its steps,
    /// as in a call from another function.
    pub fn call_helper(&mut self, helper: usize, arguments: &[V]) -> Option<V> {
        self.enter(&self.loaded.program.helpers[helper].function, arguments);
        self.stack.truncate(arguments.len());
        self.run_helper(helper, 0)
    }

    /// The error for the last call, which must have been of `function`. It names the step that
    /// failed, or else reports a wrong result at these arguments.
    pub fn failure(&self, function: &Function, arguments: &[i128]) -> Error {
        match self.failed_step {
            Some(_) => failed_at(self.describe_failure(function), arguments),
            None => Error::Mismatch { arguments: arguments.to_vec() },
        }
    }

    /// Names the step at which the last call has failed, in the notation of a dump. That call must
    /// have been of `function`.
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

    /// Runs a getter's function, and returns the numbers of its answer. A refusal has none.
    pub fn answer(&mut self, function: &Function, arguments: &[V]) -> Option<&[V]> {
        self.call(function, arguments).map(|_| &self.answer[..])
    }

    /// Like [`Machine::answer`], for only those arguments whose first undecided choices have these
    /// outcomes. It also returns the test of each such choice that the run has met.
    pub fn answer_in_case(
        &mut self,
        outcomes: &'static [bool],
        function: &Function,
        arguments: &[V],
    ) -> Option<(&[V], &[AssumedTest<V>])> {
        self.assumed_tests.clear();
        self.assumed_outcomes = outcomes;
        let result: Option<V> = self.call(function, arguments);
        self.assumed_outcomes = &[];
        result.map(|_| (&self.answer[..], &self.assumed_tests[..]))
    }

    /// Starts a function without running it, for a proof that takes its statements one by one. Any
    /// variable with no argument starts as 0.
    pub fn enter(&mut self, function: &Function, arguments: &[V]) {
        interrupt::checkpoint();
        self.stack.clear();
        self.stack.extend_from_slice(arguments);
        self.stack.resize(function.variables.len(), V::exactly(0));
        (self.frame, self.failed_step) = (0, None);
    }

    /// A variable of the innermost running function.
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

    /// Runs a block from the statement at index `first` on, and returns its result.
    pub fn finish(&mut self, block: &Block, first: usize) -> Option<V> {
        match self.run(&block.statements[first..])? {
            Flow::Continues => self.value(&block.result),
            Flow::Leaves(result) => Some(result),
        }
    }

    /// Runs statements of the function that has been entered, up to any exit that is taken.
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
                Statement::While { condition, max_iterations, kind, steps } => {
                    self.repeat(condition, kind.min_iterations()..=*max_iterations, steps)?;
                }
            }
        }
        Some(Flow::Continues)
    }

    /// Runs a loop, and returns the number of its iterations. It fails unless that is allowed.
    pub fn repeat(
        &mut self,
        condition: &Condition,
        allowed_turns: RangeInclusive<u32>,
        steps: &[Statement],
    ) -> Option<u32> {
        let mut turns: u32 = 0;
        while turns <= *allowed_turns.end() && self.holds(condition)? {
            self.run(steps)?;
            turns += 1;
        }
        allowed_turns.contains(&turns).then_some(turns)
    }

    /// The value of an index into the text, which must be a single number.
    fn text_index(&mut self, index: &Expr) -> Option<usize> {
        let Interval { least, most } = self.value(index)?.interval();
        least.try_into().ok().filter(|_| least == most)
    }

    #[inline(always)]
    fn holds(&mut self, condition: &Condition) -> Option<bool> {
        let (left, right) = (self.value(&condition.left)?, self.value(&condition.right)?);
        V::compare(condition.comparison, left, right)
    }

    /// Narrows a variable to the values for which the condition has this outcome, and returns the
    /// variable with its former value. `None` unless the condition compares a variable with a
    /// single number, by `<`, `>=` or `>`.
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

    /// Evaluates an expression. Leaves are half of all nodes, so they are handled inline.
    #[inline(always)]
    pub fn value(&mut self, expr: &Expr) -> Option<V> {
        match *expr.node {
            Node::Constant(value) => Some(V::exactly(value)),
            Node::Variable(variable) => Some(*self.variable(variable)),
            _ => self.compound_value(expr).or_else(|| self.fail(expr)),
        }
    }

    /// Records that this step has failed, unless a step within it has already.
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
                    None => match V::lanes_where(condition.comparison, left, right) {
                        Some(lanes) => self.choice_by_lanes(lanes, chosen, otherwise),
                        None => self.undecided_choice(condition, chosen, otherwise),
                    },
                }
            }
            Node::Read(array, index) => match self.value(index)?.interval() {
                Interval { least, most } if least == most => {
                    self.loaded.read(*array, least, expr).map(V::exactly)
                }
                indices => self.read_any(*array, indices, expr),
            },
            Node::Bytes(index) if self.has_elements => {
                let place: usize = self.text_index(index)?;
                // No type holds what stands for an element that is not written yet.
                self.text.get(place).copied().filter(|element| expr.ty.holds(element.interval()))
            }
            Node::Bytes(index) => {
                let first: usize = self.text_index(index)?;
                V::from_bytes(self.text.get(first..)?.get(..expr.ty.bits as usize / 8)?)
            }
            Node::Call(helper, arguments) => {
                let frame: usize = self.stack.len();
                for argument in arguments {
                    let argument: V = self.value(argument)?;
                    self.stack.push(argument);
                }
                self.run_helper(*helper, frame)
            }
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

    /// Evaluates a choice whose first side is taken in some lanes, but not in all.
    fn choice_by_lanes(&mut self, lanes: LaneSet, chosen: &Expr, otherwise: &Expr) -> Option<V> {
        let rest: V = self.value_in_lanes(!lanes, otherwise)?;
        Some(self.value_in_lanes(lanes, chosen)?.in_lanes(lanes, Some(rest)))
    }

    /// Evaluates an expression for some lanes. It runs on a copy of the variables, in which the other
    /// lanes repeat one of these, so that none fails in a step that it does not take.
    fn value_in_lanes(&mut self, lanes: LaneSet, expr: &Expr) -> Option<V> {
        if expr.as_variable().is_some() {
            return self.value(expr);
        }
        let (own_frame, frame) = (self.frame, self.stack.len());
        for at in own_frame..frame {
            self.stack.push(self.stack[at].in_lanes(lanes, None));
        }
        self.frame = frame;
        let value: Option<V> = self.value(expr);
        self.stack.truncate(frame);
        self.frame = own_frame;
        value
    }

    /// Evaluates the side of a choice that is assumed, or else the union of both.
    fn undecided_choice(
        &mut self,
        condition: &Condition,
        chosen: &Expr,
        otherwise: &Expr,
    ) -> Option<V> {
        let Some(&outcome) = self.assumed_outcomes.get(self.assumed_tests.len()) else {
            let one: V = self.value_assuming(condition, true, chosen)?;
            return one.union(self.value_assuming(condition, false, otherwise)?);
        };
        let (variable, before) = self.assume(condition, outcome)?;
        let part: Interval = self.variable(variable).interval();
        self.assumed_tests.push((before, part));
        self.value(if outcome { chosen } else { otherwise })
    }

    /// Evaluates one side of an undecided choice, for the values that take that side.
    fn value_assuming(&mut self, condition: &Condition, outcome: bool, expr: &Expr) -> Option<V> {
        let Some((variable, before)) = self.assume(condition, outcome) else {
            return self.scans_arrays.then(|| self.value(expr))?;
        };
        let value: Option<V> = self.value(expr);
        *self.variable(variable) = before;
        value
    }

    /// Reads an array at an index that is only known to lie in an interval.
    fn read_any(&mut self, array: usize, indices: Interval, read: &Expr) -> Option<V> {
        let loaded: LoadedProgram<'_> = self.loaded;
        let item = |index: i128| loaded.read(array, index, read);
        // If both ends lie in the array, so does every index between them.
        let (first, last) = (item(indices.least)?, item(indices.most)?);
        if self.scans_arrays {
            // A loop reads at many different intervals, and one cached scan of the whole array
            // serves for all the long ones.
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

    /// Runs a helper whose arguments are on the stack from `frame` on. A contract, or the model of
    /// an intrinsic if the values have one, takes the place of its steps.
    fn run_helper(&mut self, helper: usize, frame: usize) -> Option<V> {
        let callee: &Function = &self.loaded.program.helpers[helper].function;
        let (callers_frame, given): (usize, &[V]) = (self.frame, &self.stack[frame..]);
        // A printer may count leading zeros by an instruction that is undefined for 0.
        let is_undefined: bool =
            callee.intrinsic == Some(Intrinsic::LeadingZeros) && given[0].interval().has(0);
        let modelled: Option<V> = (self.contracts.and_then(|contracts| contracts(helper, given)))
            .or_else(|| V::of_intrinsic(callee.intrinsic?, given));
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
