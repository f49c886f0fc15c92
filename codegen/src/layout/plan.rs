//! The [`Layout`] trait, and the [`Plan`]: a layout of some particular values, with its cost.
//!
//! A layout's only duty is to write the steps that read one entry. Everything else comes from those
//! steps. [`Plan::new`] writes them into a scratch program to price them, and `pack` writes them
//! again into the real program, which is then proved and printed. So the estimate, the proof and
//! the output all describe the same code.

use std::fmt;
use std::sync::Arc;

use crate::Target;
use crate::cost::{self, Cost};
use crate::program::{Body, Expr, Interval, Program, Role};

/// A way to read an entry from stored data. Its `Display` gives the short description that reports
/// show, such as `palette(2-bit, 13-bit)`.
pub(super) trait Layout: fmt::Display + Send + Sync {
    /// Writes the steps that read the entry at the coordinates `at`, and returns its value. There
    /// is one coordinate for each axis of the plan's [`Extent`], and each lies within its axis.
    /// `role` gives the names and comments for arrays and variables in the generated code.
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr;

    /// For a layout that only drops low bits of its coordinate: how many it drops, and the plan
    /// that it reads with the rest. Two nested shifts can then be merged into one.
    #[cfg(feature = "approximate")]
    fn as_shift(&self) -> Option<(u32, Plan)> {
        None
    }
}

/// A plan's domain and range. The generated code takes its integer types from these.
#[derive(Clone)]
pub(super) struct Extent {
    /// The values that each coordinate may take.
    pub axes: Vec<Interval>,
    /// The values that a lookup may give.
    pub interval: Interval,
}

impl Extent {
    /// An extent whose axes start at 0, and have these lengths.
    pub fn new(lengths: &[usize], interval: Interval) -> Self {
        Self { axes: lengths.iter().copied().map(Interval::below).collect(), interval }
    }

    /// The extent of a sequence with one index.
    pub fn of(values: &[i64]) -> Self {
        Self::new(&[values.len()], Interval::of(values))
    }

    pub fn lengths(&self) -> Vec<usize> {
        self.axes.iter().map(|axis| axis.count() as usize).collect()
    }
}

/// A layout of some particular values, with the layouts of all its parts and its cost on one
/// target. Clones share the data.
#[derive(Clone)]
pub(crate) struct Plan {
    layout: Arc<dyn Layout>,
    extent: Extent,
    /// The cost of the plan's data and steps, without a getter's call and range checks.
    pub cost: Cost,
}

impl Plan {
    /// Prices a layout, by writing its steps into a scratch program. `None` if some step would need
    /// more than 64 bits.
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

    /// As [`Layout::value`], and narrows the coordinates and the result to the plan's extent.
    pub fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let within_axis = |(at, &axis): (&Expr, &Interval)| at.within(axis);
        let at: Vec<Expr> = at.iter().zip(&self.extent.axes).map(within_axis).collect();
        self.layout.value(body, role, &at).within(self.extent.interval)
    }

    /// Reads one entry of a plan with one axis, into a variable that is named after `role`.
    pub fn item(&self, body: &mut Body<'_>, role: Role, index: impl Into<Expr>) -> Expr {
        let value = self.value(body, role, &[index.into()]);
        body.bind(role.item, value)
    }

    /// The number of entries.
    pub fn length(&self) -> usize {
        self.extent.lengths().iter().product()
    }

    /// The least coordinate along an axis.
    pub fn first(&self, axis: usize) -> i128 {
        self.extent.axes[axis].least
    }

    /// As [`Layout::as_shift`]. Any other layout counts as a shift by 0.
    #[cfg(feature = "approximate")]
    pub(super) fn as_shift(&self) -> (u32, Self) {
        self.layout.as_shift().unwrap_or_else(|| (0, self.clone()))
    }

    pub(super) fn extent(&self) -> &Extent {
        &self.extent
    }

    /// The number of coordinates that a lookup takes.
    pub(super) fn axes(&self) -> usize {
        self.extent.axes.len()
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layout.fmt(formatter)
    }
}

/// The flash of the smallest plan, or `usize::MAX` if there is none.
pub(crate) fn min_flash(plans: &[Plan]) -> usize {
    plans.iter().map(|plan| plan.cost.flash).min().unwrap_or(usize::MAX)
}
