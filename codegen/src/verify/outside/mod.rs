//! Proves what a getter does with every argument outside its domain, without trying each.
//!
//! Together with the proof within the domain, this covers every value of the parameters' types.
//! There is an argument for each rule. Only `NAME_read` has no rule, since it stands for a pointer.
//!
//! **A refusal or a default.** All the arguments below the domain are run as one interval, and so
//! are all above it. Both runs must give exactly the expected answer.
//!
//! **A clamp.** The getter must use the parameter only as the argument of one helper, the
//! *reducer*. Two arguments that the reducer takes to the same number then have the same answer.
//! The reducer is run on each side of the domain as an interval, and must give the one number that
//! it gives for the nearest argument inside.
//!
//! **A wrap.** Again only a reducer may see the parameter. It is run on the whole type, on
//! [intervals with a congruence](residue), and with bisection. Its result must lie in the domain,
//! and be congruent to its argument modulo the domain's length. Only one number is both, so
//! arguments that are whole domains apart have the same answer.

mod residue;

use residue::Residue;

use super::bisection::bisect;
use super::machine::{LoadedProgram, Machine};
use super::values::MachineValue;
use crate::program::{Coding, Expr, Function, Getter, Interval, Node, Parameter, Statement};

/// Where the proof of a wrap gives up. A correct wrap is decided in a few bisections for each bit
/// of its argument.
const MAX_BISECTIONS: usize = 1024;

/// What a getter must do outside its domain.
#[derive(Clone, Debug)]
pub(crate) enum OutsideDomain {
    /// Give this answer, which is empty for a refusal.
    Answers(Vec<i128>),
    /// Answer as for the nearest argument inside.
    Clamps,
    /// Answer as for the argument inside that lies a whole number of domains away.
    Wraps,
    /// Nothing is claimed. The caller has to stay within the domain, as with an array.
    Unchecked,
}

impl OutsideDomain {
    /// What the getter has to do, for a message.
    pub(super) fn verb(&self) -> &'static str {
        match self {
            Self::Answers(answer) if answer.is_empty() => "refuse",
            Self::Answers(_) => "give the default for",
            Self::Clamps => "clamp",
            Self::Wraps => "wrap",
            Self::Unchecked => "ignore",
        }
    }

    /// Whether the getter is proved to follow this rule.
    pub(super) fn is_kept_by(&self, loaded: LoadedProgram<'_>, getter: &Getter) -> bool {
        let is_reduced_rightly = |(at, parameter): (usize, &Parameter)| {
            let Some(helper) = sole_callee(&getter.function, at) else { return false };
            let reducer: &Function = &loaded.program.helpers[helper].function;
            if getter.wraps {
                getter.coding == Coding::Whole && wraps(loaded, reducer, parameter)
            } else {
                clamps(loaded, reducer, parameter, getter.coding)
            }
        };
        getter.wraps == matches!(self, Self::Wraps)
            && match self {
                Self::Answers(expected) => answers(loaded, getter, expected),
                Self::Unchecked => true,
                Self::Clamps | Self::Wraps => {
                    getter.parameters.iter().enumerate().all(is_reduced_rightly)
                }
            }
    }
}

/// The arguments below the domain and those above it, as intervals, each with the nearest argument
/// inside. For floats these are bit patterns, and include the NaNs.
fn sides(parameter: &Parameter, coding: Coding) -> impl Iterator<Item = (Interval, i128)> {
    let all: Interval =
        if coding == Coding::Float { Coding::FLOAT_RANKS } else { parameter.ty.interval() };
    let Interval { least, most } = parameter.domain;
    let both =
        [(Interval::new(all.least, least - 1), least), (Interval::new(most + 1, all.most), most)];
    both.into_iter().flat_map(move |(side, nearest)| {
        coding.runs(side).into_iter().map(move |run| (run, coding.number_ranked(nearest)))
    })
}

/// Whether the getter gives `expected` at every point outside its domain.
///
/// Such a point has a first argument that is outside. So each parameter in turn is run outside its
/// domain, with the earlier ones inside theirs, and the later ones anywhere.
fn answers(loaded: LoadedProgram<'_>, getter: &Getter, expected: &[i128]) -> bool {
    let expected: Vec<Interval> = expected.iter().copied().map(Interval::only).collect();
    let mut machine: Machine<'_, Interval> = Machine::new(loaded);
    let mut arguments: Vec<Interval> =
        getter.parameters.iter().map(|one| one.ty.interval()).collect();
    getter.parameters.iter().enumerate().all(|(at, parameter)| {
        let is_right: bool = sides(parameter, getter.coding).all(|(side, _)| {
            arguments[at] = side;
            machine.answer(&getter.function, &arguments) == Some(&expected)
        });
        arguments[at] = parameter.domain;
        is_right
    })
}

/// Whether the reducer gives for each argument outside the domain what it gives for the nearest one
/// inside.
fn clamps(
    loaded: LoadedProgram<'_>,
    reducer: &Function,
    parameter: &Parameter,
    coding: Coding,
) -> bool {
    let mut machine: Machine<'_, Interval> = Machine::new(loaded);
    sides(parameter, coding).all(|(side, nearest)| {
        let inside: Option<Interval> = machine.call(reducer, &[Interval::only(nearest)]);
        inside.is_some() && machine.call(reducer, &[side]) == inside
    })
}

/// Whether the reducer takes every argument to the number in the domain that is congruent to it.
fn wraps(loaded: LoadedProgram<'_>, reducer: &Function, parameter: &Parameter) -> bool {
    let (length, mut bisections) = (parameter.domain.count() as i128, 0..MAX_BISECTIONS);
    let mut machine: Machine<'_, Residue> = Machine::new(loaded);
    let is_proved = |arguments: Interval| {
        let reduced: Option<Residue> =
            machine.call(reducer, &[Residue::argument(arguments, length)]);
        let is_right: bool = reduced.is_some_and(|reduced| {
            parameter.domain.covers(reduced.interval())
                && reduced.is_congruent_to(arguments, length)
        });
        let can_bisect: bool = arguments.count() > 1 && bisections.next().is_some();
        if is_right || can_bisect { Ok(is_right) } else { Err(()) }
    };
    bisect(parameter.ty.interval(), is_proved).is_ok()
}

/// The helper through which alone a getter's answer depends on a parameter. `None` unless every use
/// of the parameter is as the only argument of that one helper. An exit that can never be taken
/// does not count.
pub(super) fn sole_callee(getter: &Function, parameter: usize) -> Option<usize> {
    let is_parameter = |expr: &Expr| expr.as_variable() == Some(parameter);
    let (mut uses, mut readers): (usize, Vec<usize>) = (0, Vec::new());
    let mut visit = |expr: &Expr| match &*expr.node {
        Node::Call(helper, arguments) if matches!(&arguments[..], [only] if is_parameter(only)) => {
            readers.push(*helper)
        }
        _ => uses += usize::from(is_parameter(expr)),
    };
    for statement in &getter.block.statements {
        match statement {
            Statement::LeaveIf(condition, _) if condition.is_ruled_out_by_type() => {}
            _ => statement.walk(&mut visit),
        }
    }
    getter.block.result.walk(&mut visit);
    let first: usize = *readers.first()?;
    (uses == readers.len() && readers.iter().all(|&reader| reader == first)).then_some(first)
}
