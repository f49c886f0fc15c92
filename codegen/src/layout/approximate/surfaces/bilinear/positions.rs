//! The curve from an argument to its position among the breakpoints of one axis.
//!
//! A position that is off by a share of an interval moves the result by that share of the rise across the
//! interval. So each interval has a *cost*: its steepest rise, over the error that is allowed there. A
//! position may be off by as much as costs a half, and the other axis has the other half.
//!
//! With an error of 0.5, an interval whose cells rise by at most 10 costs 20, so a position in it may be
//! 1/40 off.

use super::{MapJob, UNDER_HALF, quads};
use crate::layout::Plan;
use crate::layout::approximate::surfaces::separable::curve_plans;
use crate::layout::arithmetic::exponent;
use crate::layout::search::Search;
use crate::program::{power_of_two, real};

/// Every interval costs at least this, so that no position strays beyond the next one.
const MIN_COST: f64 = 1.0;

/// The most bits of a position's fraction.
const MAX_BITS: u32 = 26;

/// The positions that each argument of an axis allows.
struct AxisPositions {
    allowed: Vec<[f64; 2]>,
    /// The position of the last breakpoint. A lookup's must stay below it, as no cell follows.
    end: f64,
}

/// For each number of bits of fraction that is worth trying, the plans of both axes. `cell_error` is how
/// far the stored cells are off.
pub(super) fn plans(
    job: &MapJob<'_>,
    cell_error: f64,
    search: Search,
) -> Vec<(u32, [Vec<Plan>; 2])> {
    let with_bits = |bits: u32| [0, 1].map(|axis| AxisPositions::new(job, axis, cell_error, bits));
    let needed =
        |bits: u32| with_bits(bits).iter().map(AxisPositions::fewest_bits).fold(0, u32::max);
    let Some(fewest) = (needed(MAX_BITS)..=MAX_BITS).find(|&bits| needed(bits) <= bits) else {
        return Vec::new();
    };
    let widths: Vec<u32> = match search.target.is_bytewise() {
        true if fewest <= u8::BITS => vec![u8::BITS],
        true if fewest < u16::BITS => vec![fewest, u16::BITS],
        true => vec![fewest],
        false => vec![fewest, fewest + 2],
    };
    let plans = |bits: u32| (bits, with_bits(bits).map(|axis| axis.plans(bits, search)));
    widths.into_iter().map(plans).collect()
}

impl AxisPositions {
    /// The positions for fractions of so many bits, whose product is rounded to as many.
    fn new(job: &MapJob<'_>, axis: usize, cell_error: f64, bits: u32) -> Self {
        let (map, breakpoints) = (job.map, &job.map.axes[axis]);
        let [rows, columns] = [0, 1].map(|axis| map.axes[axis].len() - 1);
        let rise = |[row, column]: [usize; 2]| {
            (map.cell(row + 1 - axis, column + axis) - map.cell(row, column)).abs()
                + 2.0 * cell_error
        };
        let noise = |[row, column]: [usize; 2]| {
            let [upper, lower] =
                [row, row + 1].map(|row| map.cell(row, column + 1) - map.cell(row, column));
            ((lower - upper).abs() + 4.0 * cell_error) * power_of_two(-(bits as i32))
        };
        let mut costs: Vec<f64> = vec![MIN_COST; breakpoints.len() - 1];
        for quad @ [row, column] in quads(map) {
            // A position may stray into this quad from any beside it.
            let beside = |at: usize, count: usize| at.saturating_sub(1)..count.min(at + 2);
            let budgets = beside(row, rows).flat_map(|row| {
                beside(column, columns)
                    .map(move |column| job.budgets[row * columns + column] - noise([row, column]))
            });
            let budget: f64 = budgets.fold(f64::MAX, f64::min) - cell_error;
            let steepest: f64 = rise(quad).max(rise([row + axis, column + 1 - axis]));
            costs[quad[axis]] = costs[quad[axis]].max(steepest / budget.max(power_of_two(-60)));
        }

        let end: f64 = costs.len() as f64;
        let around = |argument: i128| {
            let interval: usize = map.interval_of(axis, real(argument));
            let share: f64 = (real(argument) - breakpoints[interval])
                / (breakpoints[interval + 1] - breakpoints[interval]);
            // How far a cost of a half goes, if so much of this interval lies that way.
            let reach = |own: f64, next: Option<&f64>| match 0.5 - own * costs[interval] {
                rest if rest > 0.0 => own + next.map_or(0.0, |next| rest / next),
                _ => 0.5 / costs[interval],
            };
            let position: f64 = interval as f64 + share;
            [
                position - reach(share, interval.checked_sub(1).map(|before| &costs[before])),
                position + reach(1.0 - share, costs.get(interval + 1)),
            ]
        };
        let mut allowed: Vec<[f64; 2]> =
            (job.axes[axis].least..=job.axes[axis].most).map(around).collect();

        // The corners are exact if they are whole, which takes less than a quarter from each axis.
        let edges = |start: usize| {
            if axis == 0 { [[start, 0], [start, columns]] } else { [[0, start], [rows, start]] }
        };
        let corner_reach = |start: usize| {
            UNDER_HALF / 2.0 / edges(start).map(rise).into_iter().fold(f64::MIN_POSITIVE, f64::max)
        };
        if let [first, .., last] = &mut allowed[..] {
            first[1] = first[1].min(first[0] + corner_reach(0));
            last[0] = last[0].max(last[1] - corner_reach(costs.len() - 1));
        }
        Self { allowed, end }
    }

    /// The fewest bits of fraction that leave each argument a position.
    fn fewest_bits(&self) -> u32 {
        let narrowest: f64 = self.allowed.iter().map(|[low, high]| high - low).fold(1.0, f64::min);
        -exponent(narrowest.max(power_of_two(-60))) as u32
    }

    fn plans(&self, bits: u32, search: Search) -> Vec<Plan> {
        let last: f64 = self.end - power_of_two(-(bits as i32));
        let allowed = self.allowed.iter().map(|&[low, high]| Some([low.max(0.0), high.min(last)]));
        curve_plans(&allowed.collect(), bits as i32, search)
    }
}
