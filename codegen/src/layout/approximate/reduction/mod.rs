//! Range reduction: the steps that take an argument to a place in a short range, which few pieces
//! can cover.
//!
//! A [`Reduction`] is everything in a lookup but its pieces. Any of its steps may do nothing.
//!
//! ```text
//! argument                                                    result
//!    │ frame: drop the sign                                      ▲ frame: make the result
//!   key ──── ends: a key near an end has its level at once ──▶ level
//!    │ position map: read a float, take off an origin            ▲ guards: the dead zone
//! position                                                       │
//!    │ period ─────────────── count ─────────────────────▶ reconstruction
//!  place ──────────────────── pieces ────────────────────────────┘
//! ```
//!
//! Take log₂ of the float 40.0, which is 1.25 · 2⁵. In its [frame] the key is its bits,
//! 0x4220_0000, and that is at neither of the [ends]. Its [position] is those bits as they are. The
//! [period] is an octave of 2²³ positions, so the count is the exponent field, 132, and the place
//! is the mantissa, 0x20_0000. The pieces give log₂ 1.25, and the reconstruction adds the 5,
//! which is the count less 127.
//!
//! [`proposals`] puts reductions together, with the help of [`periodicity`]. [`bounds`] works out
//! what one leaves for its pieces. The [`guards`] keep a few results exact, and [`sides`] is the
//! last resort for a float whose two signs have no reduction in common.
//!
//! # Adding a step
//!
//! Each step is a small type that has both its meanings side by side. Its `write` method adds it to
//! the lookup. The others give it in real numbers, in both directions, and say how much the
//! lookup's version may truncate. If the two meanings disagreed, the proof would fail.
//!
//! So a new kind of step is a variant of its type, with an arm in each method, a proposal in
//! [`proposals`], and a name for reports in the `Display` of [`ReducedLookup`].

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
use crate::program::{Body, Expr, Interval, MANTISSA_BITS, Role};

/// The steps of a lookup before and after its pieces.
#[derive(Clone)]
pub(in crate::layout) struct Reduction {
    /// Many reductions share one frame.
    pub frame: Arc<CoordinateFrame>,
    ends: Ends,
    position_map: PositionMap,
    period: Period,
    reconstruction: Reconstruction,
    guards: Guards,
    /// With a trend, the pieces stay within this interval, so that no period passes the start of
    /// the next.
    monotone_limits: RoundingInterval,
    /// The counts of the periods that constrain the pieces most. Sampled bounds are taken from
    /// these alone.
    binding_counts: Vec<i128>,
}

/// The layout of a whole lookup, apart from its special cases.
pub(in crate::layout) enum ReducedLookup {
    /// The flat ends cover every key, so no pieces are needed.
    Flat(Arc<CoordinateFrame>, Ends),
    /// A reduction, with the plan that takes its places.
    Pieces(Arc<Reduction>, Plan),
}

impl Reduction {
    /// How many places the pieces have.
    pub fn length(&self) -> usize {
        self.period.length(self.position_map.positions()) as usize
    }

    /// The counts that the keys between the ends can have.
    pub fn counts(&self) -> Interval {
        self.period.counts(self.position_map.positions())
    }

    pub fn is_periodic(&self) -> bool {
        !matches!(self.period, Period::None)
    }

    /// The octaves in a period, if the function repeats when its argument is multiplied.
    fn octaves(&self) -> Option<u32> {
        match (self.period, self.position_map.reading) {
            (Period::Multiplicative(count), _) => Some(count),
            (Period::Additive { scaling: None, bits, group, .. }, KeyReading::FloatBits) => {
                Some(group << bits.checked_sub(MANTISSA_BITS)?)
            }
            _ => None,
        }
    }

    /// The tests that have to come before the lookup's other steps.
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

    /// The reduction with each guard left out, and with both left out. The pieces then have to keep
    /// those results exact by themselves.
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

    /// Writes the steps from a key to its level.
    fn write(&self, body: &mut Body<'_>, role: Role, key: &Expr, pieces: &Plan) -> Expr {
        let inner: Expr = self.ends.write(body, role, key);
        let position: Expr = self.position_map.write(body, &inner);
        let [count, place] = self.period.write(body, &position);
        if self.is_periodic() {
            body.explain(|| match self.octaves() {
                None => "The argument is reduced to one period.".to_owned(),
                Some(1) => {
                    "The argument is reduced to one octave, which serves as a period.".to_owned()
                }
                Some(count) => format!("The argument is reduced to a period of {count} octaves."),
            });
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

/// Names each step that does something, the outermost first, as in `odd(fixed(period(…)))`.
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
