//! Proves that a lookup follows a function of two arguments, at too many pairs to run each.
//!
//! This is the branch and bound of [`super`], on *boxes*: a range of each argument. The models have a
//! variable for each, and a box of a few pairs is run pair by pair.
//!
//! A box that is not proved is cut in two, and it matters along which axis. Often only one is at
//! fault, as where a box straddles two patches. Cutting the other too would take a box for every few
//! pairs along that border. So the box's two middle lines are tried first. If just one of them fails,
//! the cut is across that one, and otherwise across the longer side. Borders between patches or cells run
//! along the axes, and halving would have to find each again in every box. So they are first looked for on
//! the plane's own middle lines, and boxes are cut right there. All this only guides the search: however the
//! cuts go, the boxes cover the domain.
//!
//! No cut follows a diagonal, where a lookup by ratio changes its octant. So a box on one is also tried
//! as three *wedges*: its pairs below that line, on it, and above it. In a wedge, the second variable of
//! the models is the distance from the line.

use std::collections::BTreeSet;

use super::curves::TabulatedCurves;
use super::modelled::ModelledInteger;
use crate::Error;
use crate::program::{Coding, Getter, Interval, Operator, each_point};
use crate::verify::bisection::{bisect, halves};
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

/// The line through the middle of a box, along this axis.
fn middle_line(sides: [Interval; 2], axis: usize) -> [Interval; 2] {
    let mut line: [Interval; 2] = sides.map(|side| Interval::only((side.least + side.most) >> 1));
    line[axis] = sides[axis];
    line
}

/// The box with another side along this axis.
fn with_side(mut sides: [Interval; 2], axis: usize, side: Interval) -> [Interval; 2] {
    sides[axis] = side;
    sides
}

/// The state of one search of a plane.
struct BoxSearch<'a> {
    plane: &'a Plane,
    surface: &'a dyn RealSurface,
    is_settled: &'a mut dyn FnMut(PlanePart<'_>) -> Result<bool, Error>,
    work: u128,
    /// For each axis, the arguments that were not settled together with the one before.
    borders: [BTreeSet<i128>; 2],
}

impl BoxSearch<'_> {
    /// Offers the pairs of a box that these arguments run through.
    fn offer_region(
        &mut self,
        sides: [Interval; 2],
        arguments: [ModelledInteger; 2],
    ) -> Result<bool, Error> {
        self.work += FEW_PAIRS / 2;
        (self.is_settled)(PlanePart::Region(&Region { sides, arguments, surface: self.surface }))
    }

    fn offer(&mut self, sides: [Interval; 2]) -> Result<bool, Error> {
        self.offer_region(sides, ModelledInteger::pairs(sides))
    }

    /// Whether a box is settled without a cut: pair by pair, as a whole, or as wedges.
    fn settles(&mut self, sides @ [rows, columns]: [Interval; 2]) -> Result<bool, Error> {
        if rows.count() * columns.count() <= FEW_PAIRS {
            self.work += rows.count() * columns.count();
            let offer = |at: &[i128]| (self.is_settled)(PlanePart::Pair([at[0], at[1]])).map(drop);
            return each_point(&[vec![rows], vec![columns]], offer).map(|()| true);
        }
        if self.offer(sides)? {
            return Ok(true);
        }
        let Some(wedges) = wedges(sides, self.plane) else { return Ok(false) };
        wedges
            .into_iter()
            .try_fold(true, |so_far, one| Ok(so_far && self.offer_region(sides, one)?))
    }

    /// Finds the borders that the plane's middle line along this axis crosses.
    fn find_borders(&mut self, axis: usize) -> Result<(), Error> {
        let line: [Interval; 2] = middle_line(self.plane.axes, axis);
        bisect(line[axis], |part| {
            if part.count() == 1 || self.offer(with_side(line, axis, part))? {
                return Ok(true);
            }
            // A border that lies just between the halves would show in neither.
            let [lower, upper] = halves(part);
            if !self.offer(with_side(line, axis, Interval::new(lower.most, upper.least)))? {
                self.borders[axis].insert(upper.least);
            }
            Ok(false)
        })
    }

    /// The axis across which to cut a box that is not settled.
    fn axis_at_fault(&mut self, sides @ [rows, columns]: [Interval; 2]) -> Result<usize, Error> {
        let longer = usize::from(columns.count() > rows.count());
        if rows.count().min(columns.count()) == 1 {
            return Ok(longer);
        }
        let passed = [self.offer(middle_line(sides, 0))?, self.offer(middle_line(sides, 1))?];
        Ok(match passed {
            [true, false] => 1,
            [false, true] => 0,
            _ => longer,
        })
    }

    /// The two parts of a box: at the border nearest to the middle of a side, or else its halves.
    fn cut(&self, sides: [Interval; 2], axis: usize) -> [[Interval; 2]; 2] {
        let (side, borders) = (sides[axis], &self.borders[axis]);
        let middle: i128 = halves(side)[1].least;
        let below = borders.range(side.least + 1..=middle).next_back();
        let around = below.into_iter().chain(borders.range(middle..=side.most).next());
        let at: i128 = around.copied().min_by_key(|at| at.abs_diff(middle)).unwrap_or(middle);
        [Interval::new(side.least, at - 1), Interval::new(at, side.most)]
            .map(|part| with_side(sides, axis, part))
    }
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
        let mut search = BoxSearch {
            plane,
            surface,
            is_settled: &mut is_settled,
            work: 0,
            borders: Default::default(),
        };
        (0..2).try_for_each(|axis| search.find_borders(axis))?;
        let mut pending: Vec<[Interval; 2]> = vec![plane.axes];
        while let Some(sides) = pending.pop() {
            if search.work > MAX_WORK && !self.is_enumerated() {
                return Err(self.undecided_near(plane.place(sides.map(|side| side.least))));
            }
            if !search.settles(sides)? {
                let axis: usize = search.axis_at_fault(sides)?;
                pending.extend(search.cut(sides, axis).into_iter().rev());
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
