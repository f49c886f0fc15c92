//! Takes apart the helper that finds a key of text, for the [proof](super) of it.
//!
//! The proof needs the getter and the finder to have this shape:
//!
//! ```text
//! getter    exits that no text of the domain's lengths takes
//!           let row = finder(length)
//!           steps that see neither the text nor its length
//!
//! finder    steps and exits
//!           let slot = …
//!           more steps and exits, which gather the differences from the slot's key
//!           let missed = 1 if differences != 0 else 0                  the verdict
//!           steps that see only the slot and the verdict
//! ```
//!
//! The shape is recognised by pattern matching, and "sees only" by a taint analysis,
//! [`Dependence`]. A program of any other shape fails the proof, even if it is right.

use crate::program::{
    Block, Comparison, Condition, Expr, Function, Getter, IntType, Interval, Node, Operator,
    Statement,
};
use crate::verify::machine::{Flow, LoadedProgram, Machine};
use crate::verify::values::MachineValue;

/// The variable that holds the key's length, which is the first parameter of a function that takes
/// a key.
const LENGTH: usize = 0;

/// The parts of a finder, and its place in its getter.
pub(super) struct FinderShape<'a> {
    pub function: &'a Function,
    /// The variable that holds the slot. A table of one key has none.
    pub slot: Option<usize>,
    /// The statements before the verdict.
    pub steps: Vec<(&'a Statement, StepKind)>,
    /// What the verdict compares with zero.
    pub tested: &'a Expr,
    /// The part of `tested` that compares the bytes. If `tested` is zero, so is this.
    pub differences: &'a Expr,
    /// The length that a text must have to be accepted, which depends on the slot alone. `None` if
    /// the finder has no such test.
    pub stored_length: Option<&'a Expr>,
    /// The variable that is 1 for an absent text, and otherwise 0.
    verdict: usize,
    getter: &'a Function,
    /// The index of the getter's statement that calls the finder, and the variable that it defines.
    call: (usize, usize),
}

/// The part that a statement before the verdict plays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StepKind {
    /// Defines the slot.
    Slot,
    /// Defines a value that depends on the slot alone.
    FromSlot,
    /// Defines a value that may depend on the text, or is a loop.
    FromText,
    /// May leave the finder early.
    Exit,
}

/// For each variable, whether it may depend on the text or its length other than through the slot.
struct Dependence(Vec<bool>);

impl Dependence {
    /// Whether any part of an expression depends on the text.
    fn on_text(&self, expr: &Expr) -> bool {
        let mut depends: bool = false;
        expr.walk(&mut |part| depends |= self.is_source(part));
        depends
    }

    /// Whether nothing in a block depends on the text, from the statement at index `first` on.
    fn is_independent(&self, block: &Block, first: usize) -> bool {
        let mut depends: bool = self.on_text(&block.result);
        for statement in &block.statements[first..] {
            statement.walk(&mut |part| depends |= self.is_source(part));
        }
        !depends
    }

    /// Whether an expression is itself a read of the text, or a variable that depends on it.
    fn is_source(&self, expr: &Expr) -> bool {
        matches!(*expr.node, Node::Bytes(_)) || expr.as_variable().is_some_and(|id| self.0[id])
    }
}

impl<'a> FinderShape<'a> {
    /// Takes apart the finder that a getter calls for texts of these lengths. `None` unless both
    /// have the shape above.
    pub fn of(loaded: LoadedProgram<'a>, getter: &'a Getter, lengths: Interval) -> Option<Self> {
        let (call, function): ((usize, usize), &Function) = callee(loaded, getter, lengths)?;
        let (block, variables) = (&function.block, function.variables.len());
        // A variable that is assigned anywhere is taken to depend on the text.
        let is_changed = |id: usize| id == LENGTH || block.assigns(id);
        let mut dependence = Dependence((0..variables).map(is_changed).collect());
        let mut steps: Vec<(&Statement, StepKind)> = Vec::new();
        let (verdict, tested): (usize, &Expr) = loop {
            let statement: &Statement = block.statements.get(steps.len())?;
            let step: StepKind = match statement {
                &Statement::Let(id, _) if function.slot == Some(id) => StepKind::Slot,
                &Statement::Let(id, ref value) if is_changed(id) || dependence.on_text(value) => {
                    match tested_by_choice(value).or(tested_by_carry(value)) {
                        Some(tested) => break (id, tested),
                        None => dependence.0[id] = true,
                    }
                    StepKind::FromText
                }
                Statement::Let(..) => StepKind::FromSlot,
                Statement::LeaveIf(..) => StepKind::Exit,
                Statement::While { .. } => StepKind::FromText,
                _ => return None,
            };
            steps.push((statement, step));
        };
        let slot: Option<usize> =
            function.slot.filter(|_| steps.iter().any(|one| one.1 == StepKind::Slot));
        let (differences, in_verdict): (&Expr, Option<&Expr>) = split_off_length(tested);
        let in_exit = |&(statement, _): &(&'a Statement, StepKind)| match statement {
            Statement::LeaveIf(Condition { left, comparison: Comparison::Unequal, right }, _) => {
                is_length(left).then_some(right)
            }
            _ => None,
        };
        let stored_length: Option<&Expr> = in_verdict.or(steps.iter().find_map(in_exit));
        let is_sound: bool = dependence.is_independent(block, steps.len() + 1)
            && !stored_length.is_some_and(|stored| dependence.on_text(stored));
        let getter: &Function = &getter.function;
        is_sound.then_some(Self {
            function,
            slot,
            steps,
            tested,
            differences,
            stored_length,
            verdict,
            getter,
            call,
        })
    }

    /// The statements up to the slot's definition, which is included. If there is no slot, they are
    /// the leading exits.
    pub fn up_to_slot(&self) -> &'a [Statement] {
        let slot: Option<usize> = self.steps.iter().position(|&(_, step)| step == StepKind::Slot);
        let exits = self.steps.iter().take_while(|&&(_, step)| step == StepKind::Exit);
        &self.function.block.statements[..slot.map_or(exits.count(), |place| place + 1)]
    }

    /// Whether each exit before the verdict gives this row. One for the empty text may give any.
    pub fn leaves_only_with(&self, row: i128) -> bool {
        self.steps.iter().all(|(statement, _)| match statement {
            Statement::LeaveIf(Condition { left, comparison, right }, value) => {
                let is_for_empty: bool = is_length(left)
                    && *comparison == Comparison::Equal
                    && right.as_constant() == Some(0);
                is_for_empty || value.as_constant() == Some(row)
            }
            _ => true,
        })
    }

    /// Runs the rest of the finder with the verdict "absent", and returns the row. The machine must
    /// have run the steps before the verdict.
    pub fn row_if_absent<V: MachineValue>(&self, machine: &mut Machine<'_, V>) -> Option<V> {
        *machine.variable(self.verdict) = V::exactly(1);
        machine.finish(&self.function.block, self.steps.len() + 1)
    }

    /// The getter's answer when the finder returns this row.
    pub fn answer_for_row(&self, loaded: LoadedProgram<'_>, row: i128) -> Option<Vec<i128>> {
        let ((place, variable), mut machine) = (self.call, Machine::<i128>::new(loaded));
        machine.enter(self.getter, &[]);
        *machine.variable(variable) = row;
        machine.finish(&self.getter.block, place + 1)?;
        Some(machine.last_answer().to_vec())
    }
}

/// Checks the getter's shape. Returns the index and the variable of the statement that calls the
/// finder, and the finder itself. No other call, in either of the two, may pass the key on.
fn callee<'a>(
    loaded: LoadedProgram<'a>,
    getter: &Getter,
    lengths: Interval,
) -> Option<((usize, usize), &'a Function)> {
    let (block, helpers) = (&getter.function.block, &loaded.program.helpers);
    let place: usize =
        block.statements.iter().position(|one| !matches!(one, Statement::LeaveIf(..)))?;
    let Statement::Let(row, call) = &block.statements[place] else { return None };
    let Node::Call(helper, arguments) = &*call.node else { return None };
    let is_given_length: bool = matches!(&arguments[..], [only]
        if only.before_cast().as_variable() == Some(LENGTH) && only.ty.holds(lengths));

    let mut calls_with_key: usize = 0;
    let mut count = |expr: &Expr| {
        let takes_key =
            matches!(*expr.node, Node::Call(id, _) if helpers[id].function.text.is_some());
        calls_with_key += usize::from(takes_key);
    };
    block.walk(&mut count);
    helpers[*helper].function.block.walk(&mut count);
    let has_only_that_call: bool = calls_with_key == 1 && helpers[*helper].function.text.is_some();

    let mut bounds: Machine<'_, Interval> = Machine::new(loaded);
    bounds.enter(&getter.function, &[lengths]);
    let passes_guards: bool = matches!(bounds.run(&block.statements[..place])?, Flow::Continues);
    let on_length =
        Dependence((0..getter.function.variables.len()).map(|id| id == LENGTH).collect());
    (is_given_length
        && has_only_that_call
        && passes_guards
        && on_length.is_independent(block, place + 1))
    .then_some(((place, *row), &helpers[*helper].function))
}

/// Matches the verdict `1 if tested != 0 else 0`, and returns `tested`.
fn tested_by_choice(value: &Expr) -> Option<&Expr> {
    let Node::Select(Condition { left, comparison, right }, chosen, otherwise) = &*value.node
    else {
        return None;
    };
    let constants: [Option<i128>; 3] = [right, chosen, otherwise].map(Expr::as_constant);
    (*comparison == Comparison::Unequal && constants == [0, 1, 0].map(Some)).then_some(left)
}

/// Matches the branch-free verdict `(tested + 0xffffffff) >> 32`, and returns `tested`. For a value
/// of up to 32 bits, that carry is 1 unless the value is zero.
fn tested_by_carry(value: &Expr) -> Option<&Expr> {
    let (sum, count): (&Expr, i128) = value.before_cast().as_right_shift()?;
    let (tested, addend): (&Expr, i128) = sum.as_offset()?;
    let is_word: bool = IntType::unsigned(u32::BITS).holds(tested.without_widening().ty.interval());
    (is_word && (addend, count) == (u32::MAX.into(), u32::BITS.into())).then_some(tested)
}

/// Splits `differences | (length ^ stored)` into `differences` and `stored`. Any other expression
/// is taken to be all differences.
fn split_off_length(tested: &Expr) -> (&Expr, Option<&Expr>) {
    let split = || {
        let (differences, of_length) = sides(Operator::Or, tested)?;
        let (length, stored) = sides(Operator::Xor, of_length)?;
        is_length(length).then_some((differences, Some(stored)))
    };
    split().unwrap_or((tested, None))
}

/// The operands of an expression, if its operator is the wanted one.
fn sides(wanted: Operator, expr: &Expr) -> Option<(&Expr, &Expr)> {
    match &*expr.without_widening().node {
        Node::Binary { operator, left, right, .. } if *operator == wanted => Some((left, right)),
        _ => None,
    }
}

fn is_length(expr: &Expr) -> bool {
    expr.without_widening().as_variable() == Some(LENGTH)
}
