//! Runs neighbouring points of a grid in lockstep, so that each step is decoded once for all of them.
//!
//! Most of an interpreter's time goes in finding out what a step is. A [`Lockstep`] value holds one
//! number for each of several points, and takes a step on each just as a single run does. In a
//! conditional expression each point takes its own side. But the machine follows one path through the
//! statements and reads at one index, so a run fails wherever the points part ways there. They are then
//! run one by one. Neighbours on a surface mostly lie in one patch, and do not part.

use super::machine::{LoadedProgram, Machine};
use super::memo::Memo;
use super::values::{LaneSet, MachineValue};
use crate::Error;
use crate::program::{Comparison, Expr, Getter, IntType, Interval, Operator};

/// The points that are run together.
const POINTS: usize = LaneSet::BITS as usize;

/// Runs in lockstep are given up once so many more have failed than have succeeded.
const MAX_FAILURES: i64 = 1 << 10;

/// A number for each point. It serves only a program that has no `u64`.
#[derive(Clone, Copy)]
struct Lockstep([i64; POINTS]);

/// Gives the answer at each pair of a getter's two domains, in row-major order, to `check`. Where that is
/// `None`, the pair has yet to be run.
pub(super) fn each_pair(
    loaded: LoadedProgram<'_>,
    getter: &Getter,
    [rows, columns]: [Interval; 2],
    mut check: impl FnMut(&[i128], Option<&[i128]>) -> Result<(), Error>,
) -> Result<(), Error> {
    let memo = Memo::new(loaded);
    let contracts = |helper: usize, arguments: &[Lockstep]| match arguments {
        [only] => Lockstep::from_each(|at| memo.result(helper, only.0[at].into())),
        _ => None,
    };
    let mut machine: Machine<'_, Lockstep> = Machine::with_contracts(loaded, &contracts);
    let (mut failures, mut answer): (i64, Vec<i128>) = (0, Vec::new());
    let is_narrow: bool = is_narrow(loaded, getter);
    for row in rows.least..=rows.most {
        for first in (columns.least..=columns.most).step_by(POINTS) {
            let column = |at: usize| columns.most.min(first + at as i128);
            let arguments =
                Lockstep::from_each(|_| Some(row)).zip(Lockstep::from_each(|at| Some(column(at))));
            let arguments = arguments.filter(|_| is_narrow && failures < MAX_FAILURES);
            let answers = arguments
                .and_then(|(rows, columns)| machine.answer(&getter.function, &[rows, columns]));
            failures += if answers.is_some() { -1 } else { 1 };
            for at in 0..=(column(POINTS - 1) - first) as usize {
                answer.clear();
                answer.extend(answers.into_iter().flatten().map(|number| i128::from(number.0[at])));
                check(&[row, column(at)], answers.map(|_| &answer[..]))?;
            }
        }
    }
    Ok(())
}

impl Lockstep {
    #[inline(always)]
    fn from_each(mut number: impl FnMut(usize) -> Option<i128>) -> Option<Self> {
        let mut all: [i64; POINTS] = [0; POINTS];
        for (at, own) in all.iter_mut().enumerate() {
            *own = number(at)?.try_into().ok()?;
        }
        Some(Self(all))
    }
}

impl MachineValue for Lockstep {
    fn exactly(number: i128) -> Self {
        Self([number as i64; POINTS])
    }

    fn interval(self) -> Interval {
        Interval::of(&self.0)
    }

    fn cast(self, cast: &Expr) -> Self {
        Self(self.0.map(|number| i128::from(number).cast(cast) as i64))
    }

    fn apply(
        step: &Expr,
        operator: Operator,
        wraps: bool,
        left: Self,
        right: Self,
    ) -> Option<Self> {
        // A loop of its own for each common operator lets the compiler leave out the others.
        macro_rules! at_each_point {
            ($operator:expr) => {
                Self::from_each(|at| {
                    i128::apply(step, $operator, wraps, left.0[at].into(), right.0[at].into())
                })
            };
        }
        match operator {
            Operator::Add => at_each_point!(Operator::Add),
            Operator::Subtract => at_each_point!(Operator::Subtract),
            Operator::Multiply => at_each_point!(Operator::Multiply),
            Operator::ShiftRight => at_each_point!(Operator::ShiftRight),
            _ => at_each_point!(operator),
        }
    }

    fn narrowed(self, _: Interval) -> Self {
        self
    }

    fn union(self, _: Self) -> Option<Self> {
        None
    }

    fn compare(comparison: Comparison, left: Self, right: Self) -> Option<bool> {
        let lanes: LaneSet = Self::lanes_where(comparison, left, right)?;
        (lanes == 0 || lanes == LaneSet::MAX).then_some(lanes != 0)
    }

    fn lanes_where(comparison: Comparison, left: Self, right: Self) -> Option<LaneSet> {
        let holds = |at: usize| comparison.holds(left.0[at].into(), right.0[at].into());
        Some((0..POINTS).fold(0, |lanes, at| lanes | LaneSet::from(holds(at)) << at))
    }

    fn in_lanes(self, lanes: LaneSet, rest: Option<Self>) -> Self {
        let rest: Self = rest.unwrap_or(Self([self.0[lanes.trailing_zeros() as usize]; POINTS]));
        // A branch on each lane's bit would mostly be mispredicted.
        let mask = |at: usize| -i64::from(lanes >> at & 1);
        Self(std::array::from_fn(|at| (self.0[at] & mask(at)) | (rest.0[at] & !mask(at))))
    }
}

/// Whether every number of a getter and its helpers fits in an `i64`.
fn is_narrow(loaded: LoadedProgram<'_>, getter: &Getter) -> bool {
    let (mut is_narrow, helpers) =
        (true, loaded.program.helpers.iter().map(|helper| &helper.function));
    for function in helpers.chain([&getter.function]) {
        function.block.walk(&mut |expr| is_narrow &= expr.ty != IntType::unsigned(u64::BITS));
    }
    is_narrow
}
