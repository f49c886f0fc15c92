//! Shows that two getters give the same answers, so that the proof of one serves for both.
//!
//! `NAME_at` may take narrower types than `NAME_get`, and is otherwise the same. Within the domain,
//! no guard is taken and no cast changes an argument. Without those, the two must have the very
//! same steps:
//!
//! ```text
//! get(i: u32)   leave if i > 65535; find(i)     ─▶   find(i)
//! at(i: u16)    find(i as u32)                  ─▶   find(i)
//! ```

use super::machine::{Flow, LoadedProgram, Machine};
use crate::program::{Coding, Expr, Getter, Interval, Node, Statement};

/// Whether two getters have one domain of whole numbers, and the same answer at each of its points.
pub(super) fn are_equivalent(loaded: LoadedProgram<'_>, one: &Getter, other: &Getter) -> bool {
    let domain: Vec<Interval> = domain_of(one);
    let [steps, other_steps] = [one, other].map(|getter| after_guards(loaded, getter));
    let is_same_step = |pair: (&Statement, &Statement)| match pair {
        (Statement::Let(variable, value), Statement::Let(other_variable, other_value)) => {
            variable == other_variable && is_same(value, other_value, &domain)
        }
        (step, other_step) => step == other_step,
    };
    [one.coding, other.coding] == [Coding::Whole; 2]
        && domain == domain_of(other)
        && steps.len() == other_steps.len()
        && steps.iter().zip(other_steps).all(is_same_step)
        && is_same(&one.function.block.result, &other.function.block.result, &domain)
}

fn domain_of(getter: &Getter) -> Vec<Interval> {
    getter.parameters.iter().map(|one| one.domain).collect()
}

/// A getter's statements, without the leading exits that no point of its domain takes.
fn after_guards<'a>(loaded: LoadedProgram<'_>, getter: &'a Getter) -> &'a [Statement] {
    let mut machine: Machine<'_, Interval> = Machine::new(loaded);
    machine.enter(&getter.function, &domain_of(getter));
    let is_idle_guard = |step: &&Statement| {
        matches!(step, Statement::LeaveIf(..))
            && matches!(machine.run(std::slice::from_ref(step)), Some(Flow::Continues))
    };
    let all: &[Statement] = &getter.function.block.statements;
    &all[all.iter().take_while(is_idle_guard).count()..]
}

/// Whether two expressions are the same, but for the types in which they hold the arguments.
fn is_same(one: &Expr, other: &Expr, domain: &[Interval]) -> bool {
    let are_same = |all: &[Expr], others: &[Expr]| {
        all.len() == others.len()
            && all.iter().zip(others).all(|(one, other)| is_same(one, other, domain))
    };
    if let Some(argument) = as_argument(one, domain) {
        return as_argument(other, domain) == Some(argument);
    }
    one.ty == other.ty
        && match (&*one.node, &*other.node) {
            (Node::Cast(inner), Node::Cast(other_inner)) => is_same(inner, other_inner, domain),
            (Node::Call(helper, all), Node::Call(other_helper, others)) => {
                helper == other_helper && are_same(all, others)
            }
            (Node::Answer(all), Node::Answer(others)) => are_same(all, others),
            (node, other_node) => node == other_node,
        }
}

/// The parameter that an expression is, perhaps cast to a type that holds its domain.
fn as_argument(expr: &Expr, domain: &[Interval]) -> Option<usize> {
    let parameter: usize = expr.before_cast().as_variable()?;
    expr.ty.holds(*domain.get(parameter)?).then_some(parameter)
}
