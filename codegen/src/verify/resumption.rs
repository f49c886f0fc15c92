//! Runs a block's decoder once for all of the block's entries, and not from its start for each.
//!
//! The decoder is a helper of this form:
//!
//! ```text
//! fn decode_block(block, sought)
//!     some steps
//!     while sought >= something
//!         more steps
//!     a result
//! ```
//!
//! If `sought` stands nowhere else, it decides only when the loop ends. A call that seeks a later
//! entry of the same block then takes all the turns that an earlier call took, with the same
//! variables. So it can go on from where that call stopped. The form is checked here, and a helper
//! of any other form is simply run.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::machine::{Flow, LoadedProgram, Machine};
use super::values::MachineValue;
use crate::program::{Comparison, Function, Interval, Statement};

/// The number of the parameter `sought`.
const SOUGHT: usize = 1;

/// The calls of decoders so far, each where it has stopped.
pub(super) struct Resumptions<'a, V> {
    /// Each helper's function, if it has the form.
    decoders: Vec<Option<&'a Function>>,
    machine: RefCell<Machine<'a, V>>,
    /// By helper and block.
    stopped: RefCell<FxHashMap<(usize, i128), Stopped<V>>>,
}

/// A call at the end of its loop.
struct Stopped<V> {
    variables: Vec<V>,
    turns: u32,
}

impl<'a, V: MachineValue> Resumptions<'a, V> {
    pub fn new(loaded: LoadedProgram<'a>) -> Self {
        let functions = loaded.program.helpers.iter().map(|helper| &helper.function);
        Self {
            decoders: functions.map(|function| is_decoder(function).then_some(function)).collect(),
            machine: RefCell::new(Machine::new(loaded)),
            stopped: RefCell::default(),
        }
    }

    /// The result of a call, as a machine's contracts give it. `None` if the helper is no decoder,
    /// or the call fails.
    #[inline]
    pub fn result(&self, helper: usize, arguments: &[V]) -> Option<V> {
        let function: &Function = self.decoders[helper]?;
        let (Statement::While { condition, max_iterations, kind, steps }, before) =
            function.block.statements.split_last()?
        else {
            return None;
        };
        let Interval { least: block, most } = arguments[0].interval();
        (block == most).then_some(())?;

        let (mut machine, mut all) = (self.machine.borrow_mut(), self.stopped.borrow_mut());
        let sought = |variables: &[V]| variables[SOUGHT].interval().least;
        let earlier =
            all.get_mut(&(helper, block)).filter(|one| sought(&one.variables) <= sought(arguments));
        let taken: u32 = if let Some(Stopped { variables, turns }) = earlier {
            machine.enter(function, variables);
            *machine.variable(SOUGHT) = arguments[SOUGHT];
            *turns
        } else {
            machine.enter(function, arguments);
            matches!(machine.run(before)?, Flow::Continues).then_some(0)?
        };
        let allowed = kind.min_iterations().saturating_sub(taken)..=max_iterations - taken;
        let turns: u32 = taken + machine.repeat(condition, allowed, steps)?;
        let variables: Vec<V> =
            (0..function.variables.len()).map(|one| *machine.variable(one)).collect();
        all.insert((helper, block), Stopped { variables, turns });
        machine.value(&function.block.result)
    }
}

/// Whether a function has the form that the module's doc shows.
fn is_decoder(function: &Function) -> bool {
    let Some(Statement::While { condition, .. }) = function.block.statements.last() else {
        return false;
    };
    let mut uses: usize = 0;
    function.block.walk(&mut |expr| uses += usize::from(expr.as_variable() == Some(SOUGHT)));
    (function.arity, function.text, uses) == (2, None, 1)
        && condition.comparison == Comparison::AtLeast
        && condition.left.without_widening().as_variable() == Some(SOUGHT)
}
