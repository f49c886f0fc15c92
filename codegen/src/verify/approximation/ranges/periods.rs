//! Proves all the periods of a wave at once.
//!
//! Bisection alone would prove each period of `sin(x)` anew, and a wide domain can have too many.
//! But each argument of a long range is a *place* in the first period, plus a whole number of
//! periods. It is called an *image* of that place:
//!
//! ```text
//! argument = place + k * stride        k = 0, 1, … turns
//! ```
//!
//! The models carry the second term along, as their [`TaylorModel::sweep`]. A sine drops it, since
//! whole multiples of 2π make no difference, and so does the mask by which a lookup finds its
//! phase. Each keeps the drift: the little by which a period misses 2π, or the mask's size. So only
//! the first period has to be bisected, and each part of it is proved for all its images too. The
//! images of the few places that stay unproved are run one by one.
//!
//! The period is no more than a hint. If it is wrong, nothing drops the sweep, the models are too
//! wide, and no part is proved this way.

use super::modelled::ModelledInteger;
use super::{FEW_ARGUMENTS, MAX_WORK};
use crate::program::{Interval, real, truncated};
use crate::verify::approximation::real::{Enclosure, TaylorModel};
use crate::verify::bisection::bisect;

/// Up to this many periods are quicker to prove one by one.
const MIN_PERIODS: f64 = 3.0;

/// The most places that may stay unproved. A place or two do wherever a piece of the lookup ends.
/// More than this show that its error leaves too little room for the drift of all periods together,
/// and they are better proved apart.
const MAX_UNPROVED: usize = 1 << 12;

/// A range of arguments, as the places of its first period and their images in the later ones.
pub(super) struct Periods {
    arguments: Interval,
    /// The length of a period, in arguments. It need not be whole.
    stride: f64,
    /// How many periods start after the first.
    turns: f64,
}

impl Periods {
    /// Divides a range into periods. `None` if they are too few or too short to be worth it.
    pub fn of(arguments: Interval, stride: f64) -> Option<Self> {
        // Rounding up costs nothing, and makes sure that the periods cover the range, however the
        // division has rounded.
        let turns: f64 = (real(arguments.most - arguments.least) / stride).ceil();
        let is_worthwhile: bool = stride > FEW_ARGUMENTS as f64 && turns > MIN_PERIODS;
        is_worthwhile.then_some(Self { arguments, stride, turns })
    }

    /// An input that stands for all images of these places. A stride need not be whole, so a place
    /// covers the real numbers up to the next one.
    fn inputs(&self, places: Interval) -> ModelledInteger {
        let [first, end] = [places.least, places.most + 1].map(Enclosure::of_integer);
        let sweep = TaylorModel::sweep(Enclosure::product(self.stride, self.turns), self.turns);
        ModelledInteger::new(self.arguments, TaylorModel::through(first, end) + sweep)
    }

    /// A quick trial: whether `holds` proves the images of either of two places. It does not if the
    /// lookup has no such period, or if the range has an exact point, or floats of several
    /// exponents.
    pub fn seem_alike(&self, holds: &mut impl FnMut(ModelledInteger) -> bool) -> bool {
        let place = |share: f64| self.arguments.least + truncated(share * self.stride);
        [0.37, 0.61].into_iter().any(|share| holds(self.inputs(Interval::only(place(share)))))
    }

    /// Bisects the first period, and returns the places whose images `holds` cannot prove. `None`
    /// if there are too many to run.
    pub fn unproved_places(
        &self,
        holds: &mut impl FnMut(ModelledInteger) -> bool,
    ) -> Option<Vec<Interval>> {
        let max_unproved: usize = MAX_UNPROVED.min((MAX_WORK as f64 / self.turns) as usize);
        let first: i128 = self.arguments.least;
        let mut unproved: Vec<Interval> = Vec::new();
        let outcome = bisect(Interval::new(first, first + truncated(self.stride)), |places| {
            let is_short: bool =
                places.count() == 1 || places.count() as f64 * self.turns <= FEW_ARGUMENTS as f64;
            match holds(self.inputs(places)) {
                false if is_short && unproved.len() == max_unproved => return Err(()),
                false if is_short => unproved.push(places),
                is_proved => return Ok(is_proved),
            }
            Ok(true)
        });
        outcome.ok().map(|()| unproved)
    }

    /// Each argument that is an image of these places, and a few that lie next to one.
    pub fn images(&self, places: Interval) -> impl Iterator<Item = i128> {
        let of_turn = move |turn: i128| {
            let [least, most] = Enclosure::product(self.stride, real(turn)).ends();
            let last: i128 = self.arguments.most.min(places.most + truncated(most.ceil()));
            places.least + truncated(least.ceil())..=last
        };
        (0..=truncated(self.turns)).flat_map(of_turn)
    }
}
