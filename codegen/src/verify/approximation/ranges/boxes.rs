//! Proves that a lookup follows a function of two arguments, at too many pairs to run each.
//!
//! This is the branch and bound of [`super`], on *boxes*: a range of each argument. The models have a
//! variable for each, and a box of a few pairs is run pair by pair.
//!
//! A box that is not proved is cut in two, and it matters along which axis. Often only one is at
//! fault, as where a box straddles two patches. Cutting the other too would take a box for every few
//! pairs along that border. So the box's two middle lines are tried first. If just one of them fails,
//! the cut is across that one, and otherwise across the longer side. Once halving has found a *border*
//! between two neighbouring arguments, later boxes are cut right there. All this only guides the search:
//! however the cuts go, the boxes cover the domain.
//!
//! No cut follows a diagonal, where a lookup by ratio changes its octant. So a box on one is also tried
//! as three *wedges*: its pairs below that line, on it, and above it. In a wedge, the second variable of
//! the models is the distance from the line.

use std::collections::BTreeSet;

use super::curves::TabulatedCurves;
use super::modelled::ModelledInteger;
use crate::Error;
use crate::program::{Coding, Getter, Interval, Operator, each_point};
use crate::verify::bisection::halves;
use crate::verify::machine::{LoadedProgram, Machine};
use crate::verify::{Approximation, Plane, RealSurface, TaylorModel, failed};

/// Up to this many pairs are quicker to run one by one than to model.
const FEW_PAIRS: u128 = 64;

/// The work after which a proof gives up, which takes several seconds. A pair counts as one, and a box
/// or a line as half of [`FEW_PAIRS`], even if it is taken apart by [cases](super::cases).
const MAX_WORK: u128 = 1 << 24;

/// A part of a plane that is offered to be settled.
pub(crate) enum PlanePart<'a> {
    Region(&'a Region<'a>),
    Pair([i128; 2]),
}

/// Some or all of the pairs in a box.
pub(crate) struct Region<'a> {
    /// The box.
    pub sides: [Interval; 2],
    pub(super) arguments: [ModelledInteger; 2],
    surface: &'a dyn RealSurface,
}

impl Region<'_> {
    /// A model of the function's values.
    pub fn values(&self) -> TaylorModel {
        self.surface.over(self.arguments.map(|one| one.decoded(Coding::Whole)))
    }
}

/// The wedges of a box, if a diagonal crosses it: one through the origin, or through the plane's middle.
fn wedges(
    sides @ [rows, columns]: [Interval; 2],
    plane: &Plane,
) -> Option<Vec<[ModelledInteger; 2]>> {
    let middle: [i128; 2] = plane.axes.map(|axis| (axis.least + axis.most + 1) >> 1);
    let mut diagonals =
        [[0, 0], middle].into_iter().flat_map(|[x, y]| [1, -1].map(|sign| (sign, y - sign * x)));
    diagonals.find_map(|(sign, line)| {
        let gaps = Operator::Subtract
            .interval(columns, Operator::Multiply.interval(rows, Interval::only(sign)));
        let parts = [
            Interval::new(gaps.least, line - 1),
            Interval::only(line),
            Interval::new(line + 1, gaps.most),
        ];
        let parts = parts.into_iter().filter(|part| part.least <= part.most);
        gaps.has(line)
            .then(|| parts.map(|part| ModelledInteger::pairs_along(sides, sign, part)).collect())
    })
}

/// The two parts of a side: at the border nearest to its middle, or if it has none, its halves. A border
/// is the first argument of the upper part.
fn cut(side: Interval, borders: &BTreeSet<i128>) -> [Interval; 2] {
    let middle: i128 = halves(side)[1].least;
    let below = borders.range(side.least + 1..=middle).next_back();
    let around = below.into_iter().chain(borders.range(middle..=side.most).next());
    let at: i128 = around.copied().min_by_key(|at| at.abs_diff(middle)).unwrap_or(middle);
    [Interval::new(side.least, at - 1), Interval::new(at, side.most)]
}

impl Approximation {
    /// Cuts a surface's plane until `is_settled` returns true for every part. It must return true or
    /// an error for a pair. The layouts use this too, to find the extremes.
    pub fn subdivide_plane(
        &self,
        mut is_settled: impl FnMut(PlanePart<'_>) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let (surface, plane) =
            self.surface().ok_or_else(|| failed("the function is no surface"))?;
        let (mut pending, mut work): (Vec<[Interval; 2]>, u128) = (vec![plane.axes], 0);
        let mut borders: [BTreeSet<i128>; 2] = Default::default();
        while let Some(sides @ [rows, columns]) = pending.pop() {
            if work > MAX_WORK && !self.is_enumerated() {
                return Err(self.undecided_near(plane.place([rows.least, columns.least])));
            }
            if rows.count() * columns.count() <= FEW_PAIRS {
                work += rows.count() * columns.count();
                each_point(&[vec![rows], vec![columns]], |at| {
                    is_settled(PlanePart::Pair([at[0], at[1]])).map(drop)
                })?;
                continue;
            }
            let mut offer = |sides: [Interval; 2], arguments: [ModelledInteger; 2]| {
                work += FEW_PAIRS / 2;
                is_settled(PlanePart::Region(&Region { sides, arguments, surface }))
            };
            let mut is_whole_settled: bool = offer(sides, ModelledInteger::pairs(sides))?;
            if let Some(wedges) = (!is_whole_settled).then(|| wedges(sides, plane)).flatten() {
                is_whole_settled = wedges.into_iter().try_fold(true, |so_far, one| {
                    Ok::<bool, Error>(so_far && offer(sides, one)?)
                })?;
            }
            if is_whole_settled {
                continue;
            }
            let mut offer = |line: [Interval; 2]| offer(line, ModelledInteger::pairs(line));
            let middle = |side: Interval| Interval::only((side.least + side.most) >> 1);
            let lines: Option<[bool; 2]> = match rows.count().min(columns.count()) {
                1 => None,
                _ => Some([offer([rows, middle(columns)])?, offer([middle(rows), columns])?]),
            };
            let axis: usize = match lines {
                Some([true, false]) => 1,
                Some([false, true]) => 0,
                _ => usize::from(columns.count() > rows.count()),
            };
            if sides[axis].count() == 2 && lines.is_some_and(|passed| !passed[axis]) {
                borders[axis].insert(sides[axis].most);
            }
            for part in cut(sides[axis], &borders[axis]).into_iter().rev() {
                pending.push(if axis == 0 { [part, columns] } else { [rows, part] });
            }
        }
        Ok(())
    }

    /// Proves that the getter keeps every promise at each pair. `check_pair` runs it at one, and checks
    /// that answer.
    pub(in crate::verify) fn prove_on_boxes(
        &self,
        loaded: LoadedProgram<'_>,
        getter: &Getter,
        mut check_pair: impl FnMut([i128; 2]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let domains = getter.parameters.iter().map(|one| one.domain);
        let plane =
            self.plane.as_ref().filter(|plane| domains.eq(plane.axes) && self.trend.is_none());
        let plane =
            plane.ok_or_else(|| failed("the getter has another domain than the function"))?;
        // A model cannot show that a result is exact, so such a pair has to be run. The boxes ask less
        // of it, so they need not go round it.
        self.exact_at.iter().try_for_each(|&place| check_pair(plane.pair(place)))?;

        let curves = TabulatedCurves::new(loaded);
        let contracts =
            |helper: usize, arguments: &[ModelledInteger]| curves.result(helper, arguments);
        let mut machine: Machine<'_, ModelledInteger> = Machine::with_contracts(loaded, &contracts);
        self.subdivide_plane(|part| match part {
            PlanePart::Pair(pair) => check_pair(pair).map(|()| true),
            PlanePart::Region(region) => {
                Ok(self.allows_each_case(&mut machine, &getter.function, region))
            }
        })
    }
}
