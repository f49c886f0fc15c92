//! A layout of some particular values, with what its lookup costs.

use std::fmt;
use std::rc::Rc;

use crate::Target;
use crate::cost::{self, Cost};
use crate::program::{Body, Expr, Program, Role, Span};

/// Displays as a short description, for reports.
pub(super) trait Layout: fmt::Display {
    /// Writes the steps that find the value at these coordinates.
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr;
}

/// What a plan is for: the length of each axis, and the span of the values.
#[derive(Clone)]
pub(super) struct Extent {
    pub lengths: Vec<usize>,
    pub span: Span,
}

impl Extent {
    pub fn of(values: &[i64]) -> Self {
        Self { lengths: vec![values.len()], span: Span::of(values) }
    }
}

#[derive(Clone)]
pub(crate) struct Plan {
    layout: Rc<dyn Layout>,
    extent: Extent,
    /// Of its steps alone.
    pub cost: Cost,
}

impl Plan {
    /// Writes the program, to price it. `None` if that would need more than 64 bits.
    pub(super) fn new(
        layout: impl Layout + 'static,
        extent: &Extent,
        target: Target,
    ) -> Option<Self> {
        let mut plan =
            Self { layout: Rc::new(layout), extent: extent.clone(), cost: Cost::default() };
        let axes: Vec<(&str, Span)> =
            extent.lengths.iter().map(|&length| ("index", Span::below(length))).collect();
        let mut program = Program::unexplained(target.narrowest());
        let function = program.function(&axes, |body, at| plan.value(body, Role::VALUES, at));
        plan.cost = cost::estimate(&program, &function, target)?;
        Some(plan)
    }

    pub fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let within_axis = |(at, &length): (&Expr, &usize)| at.within(Span::below(length));
        let at: Vec<Expr> = at.iter().zip(&self.extent.lengths).map(within_axis).collect();
        self.layout.value(body, role, &at).within(self.extent.span)
    }

    /// The item of a plan with one axis, under its role's name.
    pub fn item(&self, body: &mut Body<'_>, role: Role, index: impl Into<Expr>) -> Expr {
        let value = self.value(body, role, &[index.into()]);
        body.bind(role.item, value)
    }

    pub(super) fn length(&self) -> usize {
        self.extent.lengths.iter().product()
    }

    pub(super) fn axes(&self) -> usize {
        self.extent.lengths.len()
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layout.fmt(formatter)
    }
}
