//! The patches' polynomials in fixed point, by Horner's rule within Horner's rule.
//!
//! ```text
//! (c00 + c01·v + c02·v²) + u·((c10 + c11·v) + u·c20)
//! ```
//!
//! All terms have one unit, which is the coarsest that keeps every sampled point within its room. At each
//! point that is checked for the worst case of every rounding, as a proof on boxes takes it.

use std::sync::Arc;

use super::PatchAxis;
use super::fit::{Coefficients, SampledPatch, SampledPatches};
use crate::Target;
use crate::layout::Values;
use crate::layout::approximate::surfaces::bounds::Room;
use crate::layout::arithmetic::{WORD_BITS, exponent};
use crate::layout::exact::columns::{ColumnLayouts, ColumnStore};
use crate::layout::pieces::{HornerFormat, HornerIntervals, Product, Terms};
use crate::program::{Body, Expr, Interval, Role, power_of_two, real, truncated};

/// What generated code calls each term, by its powers of u and of v.
const NAMES: Terms<Terms<&str>> = [
    ["c00", "c01", "c02", "c03", "c04"],
    ["c10", "c11", "c12", "c13", "c14"],
    ["c20", "c21", "c22", "c23", "c24"],
    ["c30", "c31", "c32", "c33", "c34"],
    ["c40", "c41", "c42", "c43", "c44"],
];

/// So many units are tried, from about the narrowest room down.
const TRIED_UNITS: i32 = 10;

/// The share of the room that is left at each side, for the errors between the sampled points.
const BETWEEN_POINTS: f64 = 0.02;

/// A sum may go this share of its span beyond those at the sampled points.
const OVERSHOOT: f64 = 0.03;

/// One use of Horner's rule.
#[derive(Clone, Copy)]
struct HornerRule {
    format: HornerFormat,
    intervals: HornerIntervals,
    /// The bits of x that may not be zero.
    true_bits: u32,
}

/// The terms of all patches, and how they are evaluated.
#[derive(Clone)]
pub(super) struct FixedPatches {
    /// The bits of u and of v.
    pub x_bits: [u32; 2],
    pub results: Interval,
    /// The rule in u, whose terms are the results of those in v.
    outer: HornerRule,
    /// For each power of u, its rule in v, and a column for each term of that.
    inner: Vec<(HornerRule, ColumnStore)>,
}

/// The least and the most of a real number.
type RealSpan = [f64; 2];

/// A fit that is being rounded.
struct PatchRounding<'a> {
    fit: &'a SampledPatches,
    coefficients: Vec<Coefficients>,
    axes: [PatchAxis<'a>; 2],
    /// For each power of u, the highest of v.
    degrees: Vec<usize>,
    /// The span of each sum of the rule in u, and of each rule in v.
    sums: (Terms<RealSpan>, Terms<Terms<RealSpan>>),
    target: Target,
}

impl FixedPatches {
    /// The ways to store a fit. Products of 64 bits are used only if those of 32 cannot do.
    pub fn all(fit: &SampledPatches, axes: [PatchAxis<'_>; 2], target: Target) -> Vec<Self> {
        let rounding = PatchRounding::new(fit, axes, target);
        let rooms = fit.patches.iter().flat_map(|patch| patch.rooms.iter().flatten());
        let narrowest: f64 = rooms.map(|room| room.radius()).fold(power_of_two(40), f64::min);
        let coarsest: i32 = -exponent(narrowest.max(1.0));
        let mut formats = [WORD_BITS, u64::BITS]
            .into_iter()
            .flat_map(|width| (coarsest..coarsest + TRIED_UNITS).map(move |bits| (bits, width)));
        formats.find_map(|(bits, width)| rounding.rounded(bits, width)).unwrap_or_default()
    }

    pub fn terms(&self) -> usize {
        self.inner.iter().map(|(rule, _)| rule.format.degree + 1).sum()
    }

    /// Writes the steps that evaluate a patch at u and v.
    pub fn write(&self, body: &mut Body<'_>, role: Role, patch: &Expr, [u, v]: &[Expr; 2]) -> Expr {
        self.outer.format.write(body, u, &self.outer.intervals, |body, of_u| {
            let (rule, columns) = &self.inner[of_u];
            let mut row = columns.row(
                patch.clone(),
                role.part("patches", "terms", "for each patch of the {}, terms in bit fields"),
            );
            let sum: Expr = rule.format.write(body, v, &rule.intervals, |body, of_v| {
                let name: &str = NAMES[of_u][of_v];
                row.get(
                    body,
                    of_v,
                    role.part(
                        name,
                        name,
                        "a term of each patch of the {}, named by its powers of u and v",
                    ),
                )
            });
            body.bind("term", sum)
        })
    }
}

impl<'a> PatchRounding<'a> {
    fn new(fit: &'a SampledPatches, axes: [PatchAxis<'a>; 2], target: Target) -> Self {
        let degree_in_v =
            |of_u: usize| fit.powers.iter().filter(|[u, _]| *u == of_u).map(|[_, v]| *v).max();
        let coefficients: Vec<Coefficients> =
            fit.patches.iter().map(|patch| fit.coefficients(patch)).collect();
        let none: Terms<RealSpan> = [[f64::MAX, f64::MIN]; 5];
        let (mut outer, mut inner) = (none, [none; 5]);
        let evaluate = |spans: &mut Terms<RealSpan>, terms: &Terms<f64>, x: f64| {
            spans.iter_mut().zip(terms).rev().fold(0.0, |above: f64, (span, term)| {
                let sum: f64 = term + above * x;
                *span = [span[0].min(sum), span[1].max(sum)];
                sum
            })
        };
        for (patch, terms) in fit.patches.iter().zip(&coefficients) {
            for &v in &patch.along[1] {
                let in_u: Terms<f64> =
                    std::array::from_fn(|of_u| evaluate(&mut inner[of_u], &terms[of_u], v));
                patch.along[0].iter().for_each(|&u| _ = evaluate(&mut outer, &in_u, u));
            }
        }
        Self {
            fit,
            coefficients,
            axes,
            degrees: (0..).map_while(degree_in_v).collect(),
            sums: (outer, inner),
            target,
        }
    }

    /// The patches with so many bits of fraction, and products of at most this `width`. `None` if some
    /// point would leave its room.
    fn rounded(&self, bits: i32, width: u32) -> Option<Vec<FixedPatches>> {
        let mut outer: HornerRule =
            self.rule(0, self.degrees.len() - 1, &self.sums.0, (bits, width), false);
        outer.format.fraction_bits = [bits; 5];
        let rule_in_v = |(of_u, &degree): (usize, &usize)| {
            self.rule(1, degree, &self.sums.1[of_u], (bits, width), outer.format.is_negated[of_u])
        };
        let inner: Vec<HornerRule> = self.degrees.iter().enumerate().map(rule_in_v).collect();

        let mut all: Vec<Coefficients> = Vec::new();
        for (patch, exact) in self.fit.patches.iter().zip(&self.coefficients) {
            let mut terms: Coefficients =
                exact.map(|row| row.map(|term| (term * power_of_two(bits)).round()));
            terms[0][0] += self.constant_shift(patch, &terms, bits, (&outer, &inner))?;
            all.push(terms);
        }
        // A patch that a clamp covers has no fit, so its constant is in no span yet.
        let constants = all.iter().map(|terms| Interval::only(truncated(terms[0][0])));
        let last_sums: Interval = constants.fold(outer.intervals.sums[0], Interval::union);
        let mut inner: Vec<HornerRule> = inner;
        (outer.intervals.sums[0], inner[0].intervals.sums[0]) =
            (last_sums, last_sums.union(inner[0].intervals.sums[0]));
        let [least, most] = [last_sums.least, last_sums.most]
            .map(|sum| truncated((real(sum) * power_of_two(-bits)).floor()));

        let stores = |(of_u, rule): (usize, &HornerRule)| {
            let sign = |of_v: usize| if rule.format.is_negated[of_v] { -1.0 } else { 1.0 };
            let column = |of_v: usize| {
                Arc::new(all.iter().map(|terms| (terms[of_u][of_v] * sign(of_v)) as i64).collect())
            };
            ColumnStore::choices(
                &(0..=rule.format.degree).map(column).collect::<Vec<Values>>(),
                ColumnLayouts::Fields(self.target),
            )
        };
        let stores: Vec<Vec<ColumnStore>> = inner.iter().enumerate().map(stores).collect();
        let with_store = |choice: usize| FixedPatches {
            x_bits: [outer.format.x_bits, inner[0].format.x_bits],
            results: Interval::new(least, most),
            outer,
            inner: inner
                .iter()
                .zip(&stores)
                .map(|(&rule, own)| (rule, own[own.len().saturating_sub(choice + 1)].clone()))
                .collect(),
        };
        Some((0..stores.iter().map(Vec::len).max()?).map(with_store).collect())
    }

    /// The rule along one axis, for sums with these spans. `is_negated` is that of its result.
    fn rule(
        &self,
        axis: usize,
        degree: usize,
        spans: &Terms<RealSpan>,
        (bits, width): (i32, u32),
        is_negated: bool,
    ) -> HornerRule {
        let is_bytewise: bool = self.target.is_bytewise();
        let true_bits: u32 = self.axes[axis].bits(is_bytewise);
        let x_bits: u32 = if is_bytewise && true_bits < u16::BITS {
            true_bits.next_multiple_of(u8::BITS)
        } else {
            true_bits
        };
        let mut format = HornerFormat {
            degree,
            x_bits,
            fraction_bits: [0; 5],
            is_negated: [is_negated; 5],
            products: Product::EXACT,
        };
        let mut intervals =
            HornerIntervals { sums: [Interval::ANY; 5], products: [Interval::ANY; 5] };
        for (power, span) in spans.iter().enumerate().take(degree + 1) {
            let [low, high] = span.map(|end| end * power_of_two(bits));
            // Each term and each product may be a unit off, and the constant is moved for all of them.
            let slack: f64 = OVERSHOOT * (high - low) + if power == 0 { 24.0 } else { 8.0 };
            let [least, most] = [low - slack, high + slack].map(truncated);
            format.is_negated[power] = if power == 0 { is_negated } else { low + high < 0.0 };
            intervals.sums[power] = if format.is_negated[power] {
                Interval::new(-most, -least)
            } else {
                Interval::new(least, most)
            };
            let sum_bits: u32 = intervals.sums[power].field_bits();
            let kept: u32 = match width.saturating_sub(sum_bits) {
                _ if is_bytewise && width == WORD_BITS && sum_bits <= u8::BITS => u8::BITS,
                fitting if is_bytewise => fitting / u8::BITS * u8::BITS,
                fitting => fitting,
            };
            format.products[power] = Product::Truncated(x_bits.saturating_sub(kept));
        }
        HornerRule { format, intervals, true_bits }
    }

    /// What to add to a patch's constant so that it keeps furthest within its room, if anything does.
    fn constant_shift(
        &self,
        patch: &SampledPatch,
        terms: &Coefficients,
        bits: i32,
        (outer, inner): (&HornerRule, &[HornerRule]),
    ) -> Option<f64> {
        let around = |axis: usize, along: f64| match self.axes[axis].straightening() {
            Some(straightening) => {
                vec![along - straightening.tolerance, along + straightening.tolerance]
            }
            None => vec![along],
        };
        let [mut least, mut most] = [f64::NEG_INFINITY, f64::INFINITY];
        for (column, v) in patch.along[1]
            .iter()
            .enumerate()
            .flat_map(|(at, &v)| around(1, v).into_iter().map(move |v| (at, v)))
        {
            let in_u: Vec<RealSpan> = inner
                .iter()
                .zip(terms)
                .map(|(rule, own)| rule.worst_case(&own.map(|term| [term; 2]), v))
                .collect();
            for (row, u) in patch.along[0]
                .iter()
                .enumerate()
                .flat_map(|(at, &u)| around(0, u).into_iter().map(move |u| (at, u)))
            {
                let room: Option<Room> = patch.rooms[row * patch.along[1].len() + column];
                let Some(room) = room else { continue };
                let [floor, ceiling] = room.before_floor(power_of_two(-bits));
                let ([low, high], spare) = (
                    outer.worst_case(&in_u, u),
                    BETWEEN_POINTS * (ceiling - floor).min(2.0 * room.radius()),
                );
                least = least.max((floor + spare) * power_of_two(bits) - low);
                most = most.min((ceiling - spare) * power_of_two(bits) - high);
            }
        }
        let [least, most] = [least.ceil(), most.floor()];
        let middle: f64 =
            if (most - least).is_finite() { ((least + most) / 2.0).round() } else { 0.0 };
        (least <= most).then(|| middle.clamp(least, most))
    }
}

impl HornerRule {
    /// All that the rule may give at x, for terms within these spans. No sum is negated here.
    fn worst_case(&self, terms: &[RealSpan], x: f64) -> RealSpan {
        let HornerFormat { degree, x_bits, is_negated, products, .. } = self.format;
        (1..=degree).rev().fold(terms[degree], |[low, high], power| {
            let kept: i32 = if let Product::Truncated(dropped) = products[power] {
                (x_bits - dropped) as i32
            } else {
                0
            };
            let lowest_x: f64 =
                x - (power_of_two(-kept) - power_of_two(-(self.true_bits as i32))).max(0.0);
            // A negated product is rounded down, and so the true one up.
            let [down, up] = if is_negated[power] { [0.0, 1.0] } else { [1.0, 0.0] };
            let [least, most] = terms[power - 1];
            [
                least + (low * x).min(low * lowest_x) - down,
                most + (high * x).max(high * lowest_x) + up,
            ]
        })
    }
}
