//! Runs a surface's plans on a sample of pairs, before any is offered to the proof.
//!
//! A proof takes seconds, and this a hundredth of one. It drops nearly every plan that would fail, and
//! mends two faults that a fit cannot always avoid: a result beyond a limit gets a clamp, and a missed
//! exact point becomes a special case. It also keeps only plans that differ much in cost, since a report
//! proves each one that it lists.

use super::guards::{Guarded, ResultGuards};
use super::{MAX_FLASH_RATIO, priced};
use crate::Target;
use crate::cost::Cost;
use crate::layout::Plan;
use crate::layout::approximate::Curve;
use crate::layout::approximate::indices::evenly_spaced;
use crate::layout::approximate::special_cases::SpecialCases;
use crate::layout::plan::{Extent, min_flash};
use crate::program::{Coding, Interval, Program, Role, truncated};
use crate::verify::{Approximation, Plane, Verified};

/// So many pairs are scattered over the plane, beside those that are chosen.
const SCATTERED: u64 = 1 << 13;

/// The most breakpoints of a map's axis that are tried.
const MAX_BREAKPOINTS: usize = 64;

/// A larger plan is kept if it is faster by one part in so many, or the better by the default choice.
const MIN_SPEEDUP: u32 = 8;

/// The pairs to try, and the plans that have passed so far.
pub(super) struct Trial<'a> {
    promise: &'a Approximation,
    plane: &'a Plane,
    target: Target,
    /// Each pair's place, and the results that it allows.
    points: Vec<(i128, Option<Interval>)>,
    kept: Vec<Plan>,
    /// A place at which some plan was wrong.
    hardest: Option<i128>,
}

impl<'a> Trial<'a> {
    pub fn new(curve: &'a Curve, plane: &'a Plane, target: Target) -> Self {
        let promise: &Approximation = &curve.promise;
        let [xs, ys] = [0, 1].map(|axis| marks(curve, plane, axis));
        let chosen = xs.iter().flat_map(|&x| ys.iter().map(move |&y| plane.place([x, y])));
        // The factor is odd, and near 2^64 over the golden ratio.
        let scattered = (1..=SCATTERED).map(|step| step.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let scattered =
            scattered.map(|share| ((u128::from(share) * promise.domain.count()) >> 64) as i128);
        let mut places: Vec<i128> =
            chosen.chain(scattered).chain(promise.exact_at.iter().copied()).collect();
        places.sort_unstable();
        places.dedup();
        let points = places.into_iter().map(|place| (place, promise.allowed(place))).collect();
        Self { promise, plane, target, points, kept: Vec::new(), hardest: None }
    }

    pub fn kept(&self) -> &[Plan] {
        &self.kept
    }

    /// Tries those of some plans that could be worth keeping. They were made for these guards.
    pub fn offer(&mut self, mut plans: Vec<Plan>, guards: ResultGuards) {
        plans.sort_by_key(|plan| (plan.cost.flash, plan.cost.time));
        for plan in plans {
            if self.is_worth_keeping(plan.cost) {
                let mended: Result<Plan, Option<i128>> = self.mended(&plan, guards);
                self.hardest = self.hardest.or(mended.as_ref().err().copied().flatten());
                self.kept.extend(mended);
            }
        }
    }

    /// The plans that are worth a proof, which take indices from 0. The error is the hardest place.
    pub fn finish(mut self) -> Result<Vec<Plan>, Option<i128>> {
        let mut all: Vec<Plan> = std::mem::take(&mut self.kept);
        all.sort_by_key(|plan| (plan.cost.flash, plan.cost.time));
        for plan in all {
            self.kept.extend(self.is_worth_keeping(plan.cost).then_some(plan));
        }
        if self.kept.is_empty() { Err(self.hardest) } else { Ok(self.kept) }
    }

    fn is_worth_keeping(&self, cost: Cost) -> bool {
        let merit = |cost: Cost| {
            (cost.flash as u128).pow(self.target.flash_weight()) * u128::from(cost.time)
        };
        let is_as_good = |other: Cost| {
            other.flash <= cost.flash
                && other.time - other.time / MIN_SPEEDUP <= cost.time
                && merit(other) <= merit(cost)
        };
        cost.flash / MAX_FLASH_RATIO <= min_flash(&self.kept)
            && !self.kept.iter().any(|one| is_as_good(one.cost))
    }

    /// The plan with the guards and the special cases that it needs. The error is a place at which
    /// none would help.
    fn mended(&self, plan: &Plan, mut guards: ResultGuards) -> Result<Plan, Option<i128>> {
        let Self { promise, plane, target, .. } = *self;
        let guarded: Plan = match guards.take_steps() {
            true => {
                priced(Guarded(guards, plan.clone()), plane.axes, plan.extent().interval, target)
                    .ok_or(None)?
            }
            false => plan.clone(),
        };
        let mut program = Program::unexplained(target.narrowest());
        let parameters = plane.axes.map(|axis| ("index", axis));
        let function =
            program.function(&parameters, |body, at| guarded.value(body, Role::VALUES, at));
        let helper: usize = program.add("tried_plan", function);
        let unproved: Verified = Verified::new(program, Vec::new()).map_err(|_| None)?;
        let (mut run, mut cases) = (unproved.trial_of(helper), Vec::<(i128, i128)>::new());
        for &(place, allowed) in &self.points {
            let pair @ [x, y] = plane.pair(place);
            let (allowed, result) = allowed.zip(run(&pair)).ok_or(place)?;
            let (side, limit) = if result < allowed.least {
                (0, promise.limits.least)
            } else {
                (1, promise.limits.most)
            };
            if allowed.has(result) {
                continue;
            } else if allowed.has(limit) && guards.clamps[side].is_none() {
                guards.clamps[side] = Some(limit);
                return self.mended(plan, guards);
            }
            promise.exact_at.binary_search(&place).map_err(|_| place)?;
            cases.push((x * plane.axes[1].count() as i128 + y, allowed.least));
        }
        let extent = Extent {
            axes: plane.axes.to_vec(),
            interval: guarded.extent().interval.union(promise.limits),
        };
        SpecialCases { arguments: Coding::Whole, cases }
            .ahead_of(guarded, &extent, target)
            .ok_or(None)
    }
}

/// The coordinates along an axis whose every pair is tried: a few even ones, those near its ends, near 0
/// and near the extremes, and a map's breakpoints.
fn marks(curve: &Curve, plane: &Plane, axis: usize) -> Vec<i128> {
    let domain @ Interval { least, most } = plane.axes[axis];
    let even = evenly_spaced(0..domain.count() as usize, 17).map(|at| least + at as i128);
    let extremes = curve.sample.ranks.iter().map(|&place| plane.pair(place)[axis]);
    let around = |centre: i128| {
        [0, 1, 2, 5, 24, 200].into_iter().flat_map(move |step| [centre - step, centre + step])
    };
    let mut marks: Vec<i128> =
        [least, most, 0].into_iter().chain(extremes).flat_map(around).chain(even).collect();
    if let Some(map) = curve.promise.surface().and_then(|(surface, _)| surface.as_map()) {
        marks.extend(
            evenly_spaced(0..map.axes[axis].len(), MAX_BREAKPOINTS)
                .map(|at| truncated(map.axes[axis][at])),
        );
    }
    marks.retain(|&mark| domain.has(mark));
    marks.sort_unstable();
    marks.dedup();
    marks
}
