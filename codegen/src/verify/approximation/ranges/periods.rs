//! Proves all the periods of a wave at once.
//!
//! Each argument of a long range is a place in its first period, plus a whole number of periods. The
//! models carry that number along, as their [sweep](Taylor::sweep). A sine drops it, and so does the mask
//! by which a lookup finds its place. Each keeps what the period misses of 2π, or of the mask's size.
//! So only the first period has to be halved, and each part of it is proved for all the others too.
//!
//! The period is no more than a hint. If it is wrong, nothing drops the sweep, and no part is proved.

use super::modelled::ModelledInteger;
use super::{FEW_ARGUMENTS, MOST_WORK};
use crate::program::{Interval, real, truncated};
use crate::verify::approximation::real::{Enclosure, Taylor};
use crate::verify::bisection::bisect;

/// Fewer periods are quicker to prove one by one.
const FEWEST_PERIODS: f64 = 3.0;

/// A place or two stay open where each piece ends. So many more show that the lookup has too little
/// room for the drift of its periods, which each have more.
const MOST_UNPROVED: usize = 1 << 12;

/// A range of arguments, as the places of its first period and their images in the later ones.
pub(super) struct Periods {
    arguments: Interval,
    /// The length of a period, in arguments.
    stride: f64,
    /// How many periods start after the first.
    turns: f64,
}

impl Periods {
    /// `None` if the range has too few.
    pub fn of(arguments: Interval, stride: f64) -> Option<Self> {
        // Rounding up costs nothing, and spares an argument about the quotient's own rounding.
        let turns: f64 = (real(arguments.most - arguments.least) / stride).ceil();
        let is_worthwhile: bool = stride > FEW_ARGUMENTS as f64 && turns > FEWEST_PERIODS;
        is_worthwhile.then_some(Self { arguments, stride, turns })
    }

    /// The images of all that lies from the first of these places up to the one after the last.
    fn inputs(&self, places: Interval) -> ModelledInteger {
        let [first, end] = [places.least, places.most + 1].map(Enclosure::of_integer);
        let sweep = Taylor::sweep(Enclosure::product(self.stride, self.turns), self.turns);
        ModelledInteger::new(self.arguments, Taylor::through(first, end) + sweep)
    }

    /// Whether `holds` proves the images of any single place. It does not if the lookup has no such
    /// period, or if the range has an exact point or floats of several exponents.
    pub fn seem_alike(&self, holds: &mut impl FnMut(ModelledInteger) -> bool) -> bool {
        let place = |share: f64| self.arguments.least + truncated(share * self.stride);
        [0.37, 0.61].into_iter().any(|share| holds(self.inputs(Interval::only(place(share)))))
    }

    /// The places whose images `holds` cannot prove. `None` if there are too many to run.
    pub fn unproved_places(
        &self,
        holds: &mut impl FnMut(ModelledInteger) -> bool,
    ) -> Option<Vec<Interval>> {
        let most_unproved: usize = MOST_UNPROVED.min((MOST_WORK as f64 / self.turns) as usize);
        let first: i128 = self.arguments.least;
        let mut unproved: Vec<Interval> = Vec::new();
        let outcome = bisect(Interval::new(first, first + truncated(self.stride)), |places| {
            let is_short: bool =
                places.count() == 1 || places.count() as f64 * self.turns <= FEW_ARGUMENTS as f64;
            match holds(self.inputs(places)) {
                false if is_short && unproved.len() == most_unproved => return Err(()),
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
