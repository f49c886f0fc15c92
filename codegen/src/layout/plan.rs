//! A layout of some particular values, with what its lookup costs.

use std::fmt;
use std::sync::Arc;

use crate::Target;
use crate::cost::{self, Cost};
use crate::program::{Body, Expr, Interval, Program, Role};

/// Displays as a short description, for reports.
pub(super) trait Layout: fmt::Display + Send + Sync {
    /// Writes the steps that find the value at these coordinates.
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr;

    /// If all it does is drop low bits of its coordinate: how many, and the plan for what is left.
    #[cfg(feature = "approximate")]
    fn as_shift(&self) -> Option<(u32, Plan)> {
        None
    }
}

/// What a plan is for: the interval of each coordinate, and that of the values.
#[derive(Clone)]
pub(super) struct Extent {
    pub axes: Vec<Interval>,
    pub interval: Interval,
}

impl Extent {
    pub fn new(lengths: &[usize], interval: Interval) -> Self {
        Self { axes: lengths.iter().copied().map(Interval::below).collect(), interval }
    }

    pub fn of(values: &[i64]) -> Self {
        Self::new(&[values.len()], Interval::of(values))
    }

    pub fn lengths(&self) -> Vec<usize> {
        self.axes.iter().map(|axis| axis.count() as usize).collect()
    }
}

#[derive(Clone)]
pub(crate) struct Plan {
    layout: Arc<dyn Layout>,
    extent: Extent,
    /// The cost of its steps alone.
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
            Self { layout: Arc::new(layout), extent: extent.clone(), cost: Cost::default() };
        let axes: Vec<(&str, Interval)> = extent.axes.iter().map(|&axis| ("index", axis)).collect();
        let mut program = Program::unexplained(target.narrowest());
        let function = program.function(&axes, |body, at| plan.value(body, Role::VALUES, at));
        plan.cost = cost::estimate(&program, &function, target)?;
        Some(plan)
    }

    pub fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let within_axis = |(at, &axis): (&Expr, &Interval)| at.within(axis);
        let at: Vec<Expr> = at.iter().zip(&self.extent.axes).map(within_axis).collect();
        self.layout.value(body, role, &at).within(self.extent.interval)
    }

    /// The item of a plan with one axis, under its role's name.
    pub fn item(&self, body: &mut Body<'_>, role: Role, index: impl Into<Expr>) -> Expr {
        let value = self.value(body, role, &[index.into()]);
        body.bind(role.item, value)
    }

    pub fn length(&self) -> usize {
        self.extent.lengths().iter().product()
    }

    /// The least coordinate that it takes along an axis.
    pub fn first(&self, axis: usize) -> i128 {
        self.extent.axes[axis].least
    }

    /// See [`Layout::as_shift`].
    #[cfg(feature = "approximate")]
    pub(super) fn as_shift(&self) -> (u32, Self) {
        self.layout.as_shift().unwrap_or_else(|| (0, self.clone()))
    }

    pub(super) fn extent(&self) -> &Extent {
        &self.extent
    }

    pub(super) fn axes(&self) -> usize {
        self.extent.axes.len()
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layout.fmt(formatter)
    }
}

/// The flash of the smallest plan. With no plan, it is more than any could take.
pub(crate) fn least_flash(plans: &[Plan]) -> usize {
    plans.iter().map(|plan| plan.cost.flash).min().unwrap_or(usize::MAX)
}
