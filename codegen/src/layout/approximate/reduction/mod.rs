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
mod period;
pub(super) mod periodicity;
mod position;
pub(super) mod proposals;
mod sides;

use std::fmt;
use std::sync::Arc;

pub(super) use ends::Ends;
pub(super) use frame::CoordinateFrame;
use frame::SignReduction;
use guards::Guards;
use period::Period;
use position::{KeyReading, PositionMap};
pub(super) use sides::SplitBySign;

use super::bounds::RoundingInterval;
use super::reconstruction::{LevelScale, Reconstruction};
use super::special_cases::SpecialCases;
use crate::layout::Plan;
use crate::layout::plan::Layout;
use crate::program::{Body, Expr, Interval, Role};

#[derive(Clone)]
pub(in crate::layout) struct Reduction {
    pub frame: Arc<CoordinateFrame>,
    ends: Ends,
    position_map: PositionMap,
    period: Period,
    reconstruction: Reconstruction,
    guards: Guards,
    /// The pieces stay within this, so that no period passes the start of the next.
    monotone_limits: RoundingInterval,
    /// Sampled bounds are taken from these periods alone.
    binding_counts: Vec<i128>,
}

/// A whole lookup.
pub(in crate::layout) enum ReducedLookup {
    /// The ends meet, so it needs no pieces.
    Flat(Arc<CoordinateFrame>, Ends),
    Pieces(Arc<Reduction>, Plan),
}

impl Reduction {
    /// How many places the pieces have.
    pub fn length(&self) -> usize {
        self.period.length(self.position_map.positions()) as usize
    }

    pub fn counts(&self) -> Interval {
        self.period.counts(self.position_map.positions())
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
        let position: Expr = self.position_map.write(body, &inner);
        let [count, place] = self.period.write(body, &position);
        if self.is_periodic() {
            body.explain(|| "The pieces cover one period of the function.".to_owned());
        }
        let on_curve: Expr = pieces.value(body, role, &[place]);
        let level: Expr = self.reconstruction.write(body, on_curve, &count);
        self.guards.write_dead_zone(body, &self.frame, level)
    }
}

impl Layout for ReducedLookup {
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

impl fmt::Display for ReducedLookup {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Pieces(reduction, pieces) = self else { return formatter.write_str("flat") };
        let Reduction { frame, ends, position_map, period, guards, .. } = &**reduction;
        let is_by_bits: bool = position_map.reading == KeyReading::FloatBits;
        let steps: [(bool, &str); 7] = [
            (matches!(frame.sign, SignReduction::Dropped { total: Some(_) }), "odd"),
            (ends.inner != frame.keys, "ends"),
            (guards.dead_zone > 0, "zeroed"),
            (matches!(position_map.reading, KeyReading::Fixed { .. }), "fixed"),
            (
                matches!(period, Period::Additive { .. }),
                if is_by_bits { "octave" } else { "period" },
            ),
            (matches!(period, Period::Multiplicative(_)), "octave"),
            (matches!(frame.scale, LevelScale::FloatBits { .. }), "bits"),
        ];
        let taken = steps.iter().filter(|(is_taken, _)| *is_taken);
        let nested: String =
            taken.rfold(pieces.to_string(), |inner, (_, name)| format!("{name}({inner})"));
        formatter.write_str(&nested)
    }
}
