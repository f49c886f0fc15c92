//! Range reduction: the steps from an argument to a place among the pieces.
//!
//! ```text
//! argument ─▶ key ─▶ (ends) ─▶ position ─▶ count of periods, and place
//! ```
//!
//! Take log₂ of the float 40.0. Its [frame] keeps the sign, so the key is its pattern. That is not at
//! one of the [ends]. The [measure] reads the pattern as the position, and the [period] is an octave:
//! the count says 2⁵, and the place 1.25. The pieces give log₂ 1.25, and the reconstruction adds 5.
//!
//! Each step is a small type that has both its meanings side by side: as the lookup takes it, and in
//! real numbers, to find the error bounds. If the two disagreed, the proof would fail.

mod bounds;
mod ends;
mod frame;
mod guards;
mod measure;
mod period;
pub(super) mod proposals;
pub(super) mod repeats;
mod sides;

use std::fmt;
use std::sync::Arc;

pub(super) use ends::Ends;
pub(super) use frame::Frame;
use frame::Sign;
use guards::Guards;
use measure::{Measure, Reading};
use period::Period;
pub(super) use sides::Sides;

use super::bounds::Band;
use super::cases::SpecialCases;
use super::reconstruction::{Reconstruction, Scale};
use crate::layout::Plan;
use crate::layout::plan::Layout;
use crate::program::{Body, Expr, Interval, Role};

#[derive(Clone)]
pub(in crate::layout) struct Reduction {
    pub frame: Arc<Frame>,
    ends: Ends,
    measure: Measure,
    period: Period,
    reconstruction: Reconstruction,
    guards: Guards,
    /// The pieces stay within this, so that no period passes the start of the next.
    seams: Band,
    /// Sampled bounds are taken from these periods alone.
    telling_counts: Vec<i128>,
}

/// A whole lookup.
pub(in crate::layout) enum Reduced {
    /// The ends meet, so it needs no pieces.
    Flat(Arc<Frame>, Ends),
    Pieces(Arc<Reduction>, Plan),
}

impl Reduction {
    /// How many places the pieces have.
    pub fn length(&self) -> usize {
        self.period.length(self.measure.positions()) as usize
    }

    pub fn counts(&self) -> Interval {
        self.period.counts(self.measure.positions())
    }

    pub fn is_periodic(&self) -> bool {
        !matches!(self.period, Period::None)
    }

    /// The tests that have to come before it.
    pub fn special_cases(&self) -> SpecialCases {
        let promise = self.frame.promise();
        let case = |&rank: &i128| {
            let argument: i128 = promise.arguments.number_ranked(rank);
            (argument, promise.results.number_ranked(promise.nearest(argument)))
        };
        let cases = self.guards.special_cases.iter().map(case).collect();
        SpecialCases { arguments: promise.arguments, cases }
    }

    pub fn without_guards(&self) -> Self {
        Self { guards: Guards::default(), ..self.clone() }
    }

    /// The same with each guard left out, and with neither. The pieces then have to do their work.
    pub fn with_fewer_guards(&self) -> Vec<Self> {
        let mut all: Vec<Guards> = vec![
            Guards { special_cases: Vec::new(), ..self.guards },
            Guards { dead_zone: 0, ..self.guards.clone() },
            Guards::default(),
        ];
        all.retain(|guards| *guards != self.guards);
        all.dedup();
        all.into_iter().map(|guards| Self { guards, ..self.clone() }).collect()
    }

    fn write(&self, body: &mut Body<'_>, role: Role, key: &Expr, pieces: &Plan) -> Expr {
        let inner: Expr = self.ends.write(body, role, key);
        let position: Expr = self.measure.write(body, &inner);
        let [count, place] = self.period.write(body, &position);
        if self.is_periodic() {
            body.explain(|| "The pieces cover one period of the function.".to_owned());
        }
        let on_curve: Expr = pieces.value(body, role, &[place]);
        let level: Expr = self.reconstruction.write(body, on_curve, &count);
        self.guards.write_dead_zone(body, &self.frame, level)
    }
}

impl Layout for Reduced {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        match self {
            Self::Flat(frame, ends) => frame.write(body, &at[0], |body, key| {
                ends.write(body, role, key);
                0.into()
            }),
            Self::Pieces(reduction, pieces) => reduction
                .frame
                .write(body, &at[0], |body, key| reduction.write(body, role, key, pieces)),
        }
    }
}

impl fmt::Display for Reduced {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Pieces(reduction, pieces) = self else { return formatter.write_str("flat") };
        let Reduction { frame, ends, measure, period, guards, .. } = &**reduction;
        let is_by_pattern: bool = measure.reading == Reading::Pattern;
        let steps: [(bool, &str); 7] = [
            (matches!(frame.sign, Sign::Dropped { total: Some(_) }), "odd"),
            (ends.inner != frame.keys, "ends"),
            (guards.dead_zone > 0, "zeroed"),
            (matches!(measure.reading, Reading::Fixed { .. }), "fixed"),
            (
                matches!(period, Period::Turns { .. }),
                if is_by_pattern { "octave" } else { "period" },
            ),
            (matches!(period, Period::Octaves(_)), "octave"),
            (matches!(frame.scale, Scale::Pattern { .. }), "bits"),
        ];
        let taken = steps.iter().filter(|(is_taken, _)| *is_taken);
        let nested: String =
            taken.rfold(pieces.to_string(), |inner, (_, name)| format!("{name}({inner})"));
        formatter.write_str(&nested)
    }
}
