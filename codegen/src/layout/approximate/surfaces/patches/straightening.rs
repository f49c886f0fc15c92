//! Straightens an axis: replaces an argument by the surface's own height along one slice.
//!
//! A dew point goes with the logarithm of the humidity at every temperature, which no polynomial of
//! low degree follows. But against the dew point at any one temperature, all the others are nearly
//! straight lines. That slice is a curve of one argument, and the patches then need few terms.

use std::cell::OnceCell;

use crate::layout::Plan;
use crate::layout::approximate::surfaces::bounds::SurfaceBounds;
use crate::layout::approximate::surfaces::separable::curve_plans;
use crate::layout::arithmetic::exponent;
use crate::layout::search::Search;
use crate::program::{Interval, power_of_two, real};

/// A slice that needs more bits than this leaves no room in a product.
const MAX_BITS: u32 = 20;

/// A slice that strays from a line by less than this share of its height is straight already.
const MIN_BEND: f64 = 0.02;

/// A slice, and the curve that gives its height as a fraction.
pub(super) struct Straightening {
    /// For each argument, the height as a fraction of its span.
    pub levels: Vec<f64>,
    /// How far the curve may be from those.
    pub tolerance: f64,
    /// The share of the surface's error that this comes to.
    pub share: f64,
    /// Most slices are of no use, so the curve is not searched for until it is needed.
    plans: OnceCell<Vec<Plan>>,
}

impl Straightening {
    /// Takes the slice along an axis that rises and falls the most. `None` if that is of no use.
    pub fn of(bounds: &SurfaceBounds<'_>, axis: usize, share: f64) -> Option<Self> {
        let along: SurfaceBounds<'_> = if axis == 0 { bounds.transposed() } else { bounds.clone() };
        let slice = |x: f64, ys: &[f64]| {
            ys.iter().map(|&y| Some(along.at([x, y])?.value)).collect::<Option<Vec<f64>>>()
        };
        let marks: Vec<f64> = along.marks(1, 65);
        let variation = |&x: &f64| {
            slice(x, &marks)
                .map_or(0.0, |all| all.windows(2).map(|two| (two[1] - two[0]).abs()).sum())
        };
        let x: f64 = along
            .marks(0, 9)
            .into_iter()
            .max_by(|one, other| variation(one).total_cmp(&variation(other)))?;
        let Interval { least, most } = along.axes[1];
        let heights: Vec<f64> = slice(x, &Vec::from_iter((least..=most).map(real)))?;

        let [lowest, highest] =
            [f64::min, f64::max].map(|pick| heights.iter().copied().fold(heights[0], pick));
        let room: f64 =
            bounds.survey().iter().map(|(_, room)| room.radius() - 0.5).fold(f64::MAX, f64::min);
        let tolerance: f64 = share * room / (highest - lowest);
        // The tolerance is left free at both ends.
        let level = |height: &f64| {
            tolerance + (height - lowest) / (highest - lowest) * (1.0 - 3.0 * tolerance)
        };
        let levels: Vec<f64> = heights.iter().map(level).collect();
        let on_line = |at: usize| {
            levels[0] + (levels[levels.len() - 1] - levels[0]) * at as f64 / real(most - least)
        };
        let bends: bool =
            levels.iter().enumerate().any(|(at, level)| (level - on_line(at)).abs() > MIN_BEND);
        let is_of_use: bool =
            bends && (power_of_two(-(MAX_BITS as i32))..MIN_BEND).contains(&tolerance);
        is_of_use.then(|| Self { levels, tolerance, share, plans: OnceCell::new() })
    }

    /// The bits of a level, which give each argument at least two to choose from.
    pub fn bits(&self, is_bytewise: bool) -> u32 {
        let fewest = -exponent(self.tolerance) as u32;
        if is_bytewise && fewest < u16::BITS { fewest.next_multiple_of(u8::BITS) } else { fewest }
    }

    pub fn plans(&self, search: Search) -> Vec<Plan> {
        let search = || {
            let bounds = self
                .levels
                .iter()
                .map(|level| Some([level - self.tolerance, level + self.tolerance]));
            curve_plans(&bounds.collect(), self.bits(search.target.is_bytewise()) as i32, search)
        };
        self.plans.get_or_init(search).clone()
    }
}
