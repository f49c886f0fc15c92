//! Carries the promise through a reduction, to find the error bounds that its pieces must keep.
//!
//! The levels that a key allows are taken back through the dead zone and the reconstruction, which
//! gives an interval for the pieces. Every period shares the pieces, so a place allows the
//! intersection of those intervals. Say that each period is half the one before it, within an error
//! of 1:
//!
//! ```text
//! count    value    allowed levels    the pieces may give
//! 0        100.4    100..=101         100 up to 102
//! 1         50.2     50..=51          100 up to 104       which the lookup shifts right by 1
//! both                                100 up to 102
//! ```
//!
//! - **Listed bounds go forwards,** from each key to its count and place. They are exact, but need
//!   a visit to every key.
//! - **Sampled bounds go backwards,** from a place to the real arguments that would come there.
//!   There may be thousands of periods, so only the few *binding* ones are asked: those that leave
//!   the least room.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::{Period, Reduction};
use crate::layout::approximate::bounds::{
    ListedBounds, RoundingInterval, SampledBounds, intersection,
};
use crate::layout::approximate::indices::evenly_spaced;
use crate::layout::approximate::reconstruction::{AllowedLevels, Reconstruction};
use crate::program::{Interval, real};

/// The tightest period is looked for among so many. The room changes slowly from one to the next.
const MAX_COMPARED_PERIODS: i128 = 1 << 9;

/// Each binding period makes every interval slower to find. So one is left out if it narrows no
/// interval by this much of a level. The margins of the bounds are larger.
const NEGLIGIBLE: f64 = 0.003;
/// Periods are compared at so many evenly spaced places, besides those of the adaptive sample.
const COMPARED_PLACES: usize = 65;

/// With more places than this for each argument, a list would be mostly gaps.
const SPARSEST_LIST: u128 = 16;

impl Reduction {
    /// The real argument, without any sign that is dropped, that comes to this count and place.
    pub(super) fn argument_at(&self, count: i128, place: f64) -> f64 {
        self.position_map.argument_at(self.period.position(count, place))
    }

    /// The count and the place of a key: first in exact arithmetic, and then as low as a truncated
    /// product may leave them.
    fn places_of(&self, key: i128) -> [(i128, usize); 2] {
        let position: f64 = self.position_map.whole_position_of(self.frame.argument_of(key));
        [0.0, self.period.truncation()].map(|truncation| {
            let (count, place) = self.period.split((position - truncation).max(0.0));
            (count, (place as usize).min(self.length() - 1))
        })
    }

    /// The levels that every key with this count and place allows. `None` if no key comes there.
    ///
    /// Truncation brings a short range of real arguments to one place, and its two ends stand for
    /// it.
    pub(super) fn allowed(&self, count: i128, place: usize) -> Option<AllowedLevels> {
        let position: f64 = self.period.position(count, place as f64);
        let [below, above] = self.position_map.truncation();
        let [low, high] = [below, above + self.period.truncation()]
            .map(|truncation| self.position_map.argument_at(position + truncation));
        let [first, last] =
            [self.ends.inner.least, self.ends.inner.most].map(|key| self.frame.argument_of(key));
        // The place of an end may be rounded down past it.
        if self.argument_at(count, place as f64 + 1.0).max(high) < first || low > last {
            return None;
        }
        let arguments = [low].into_iter().chain((high > low).then_some(high));
        arguments
            .filter_map(|argument| self.frame.allowed(argument.clamp(first, last)))
            .reduce(AllowedLevels::intersect)
    }

    /// What the pieces must give, before their floor, for the lookup to reach one of these levels
    /// at this count.
    fn rounding_interval(&self, allowed: AllowedLevels, count: i128) -> RoundingInterval {
        let allowed: AllowedLevels =
            self.guards.before_dead_zone(self.ends.limited_by_trend(&self.frame, allowed));
        intersection(self.reconstruction.rounding_interval(allowed, count), self.monotone_limits)
    }

    /// What the pieces must give at a place, for the sake of one period.
    fn interval_in_period(&self, count: i128, place: usize) -> Option<RoundingInterval> {
        Some(self.rounding_interval(self.allowed(count, place)?, count))
    }

    /// What the pieces must give at a place, for the sake of all the binding periods.
    pub(super) fn interval_at(&self, place: usize) -> Option<RoundingInterval> {
        self.binding_counts
            .iter()
            .filter_map(|&count| self.interval_in_period(count, place))
            .reduce(intersection)
    }

    /// The reduction with this reconstruction, and with the monotone limits and the binding periods
    /// that follow from it.
    pub(super) fn with_reconstruction(mut self, reconstruction: Reconstruction) -> Self {
        self.reconstruction = reconstruction;
        if self.frame.promise().trend.is_some() && self.is_periodic() {
            // The last period that starts among the keys is the most precise. Octaves are counted
            // down, so for them it has the least count.
            let (Interval { least, most }, is_down) =
                (self.counts(), matches!(self.period, Period::Multiplicative(_)));
            let (count, next): (i128, i128) = if is_down { (least, -1) } else { (most, 1) };
            self.monotone_limits = reconstruction.monotone_limits(
                self.frame.level(self.argument_at(count, 0.0)),
                count,
                next,
            );
        }
        self.choose_binding_counts();
        self
    }

    /// Picks the periods that leave the least room at the first, the middle and the last place. Two
    /// at each end are added, since a period there may be cut short.
    fn choose_binding_counts(&mut self) {
        let (Interval { least, most }, length) = (self.counts(), self.length());
        let compared: i128 = MAX_COMPARED_PERIODS.min(most - least).max(1);
        let tightest = |place: usize| {
            let counts = (0..=compared).map(|at| least + (most - least) * at / compared);
            let rooms = counts.filter_map(|count| {
                self.interval_in_period(count, place).map(|[low, high]| (count, high - low))
            });
            // A wave has the same room in each period but for rounding, so a later period must be
            // clearly tighter to count.
            let tighter = |one: (i128, f64), other: (i128, f64)| {
                if other.1 < 0.999 * one.1 { other } else { one }
            };
            rooms.reduce(tighter).map(|(count, _)| count)
        };
        let tight = [0, length / 2, length - 1].into_iter().filter_map(tightest);
        let mut counts: Vec<i128> =
            tight.chain([least, (least + 1).min(most), (most - 1).max(least), most]).collect();
        counts.sort_unstable();
        counts.dedup();
        self.binding_counts = counts;
        // The periods at the ends are dropped again if they add no constraint.
        for count in [least, most, most - 1] {
            if self.is_redundant(count) {
                self.binding_counts.retain(|&other| other != count);
            }
        }
    }

    /// Whether the other binding periods allow no more than this one, at every place that is
    /// compared.
    fn is_redundant(&self, count: i128) -> bool {
        let keys = self.frame.sampled_keys.iter().filter(|&&key| self.ends.inner.has(key));
        let sampled = keys.map(|&key| self.places_of(key)[0]).filter(|&(own, _)| own == count);
        let mut places =
            sampled.map(|(_, place)| place).chain(evenly_spaced(0..self.length(), COMPARED_PLACES));
        places.all(|place| {
            let others = self.binding_counts.iter().filter(|&&other| other != count);
            let interval = others
                .filter_map(|&other| self.interval_in_period(other, place))
                .reduce(intersection);
            self.interval_in_period(count, place).is_none_or(|[low, high]| {
                interval.is_some_and(|[least, most]| {
                    low < least + NEGLIGIBLE && most < high + NEGLIGIBLE
                })
            })
        })
    }

    /// The bounds of the pieces, to be computed on demand. The error is the rank of an argument
    /// near which nothing is allowed.
    pub fn sampled_bounds(self: &Arc<Self>) -> Result<SampledBounds, i128> {
        let (frame, inner) = (&self.frame, self.ends.inner);
        // An exact point or a sign change may lie in any period, binding or not. So each is taken
        // forwards to its place.
        let exact = frame.promise().exact_at.iter().chain(&frame.curve.sample.sign_changes);
        let unguarded = exact.filter(|rank| !self.guards.special_cases.contains(rank));
        let mut exact_places: BTreeMap<usize, RoundingInterval> = BTreeMap::new();
        for key in unguarded.map(|&rank| frame.key_of(rank)).filter(|&key| inner.has(key)) {
            let Some(allowed) = frame.allowed_at(key) else { continue };
            for (count, place) in self.places_of(key) {
                let interval: RoundingInterval = self.rounding_interval(allowed, count);
                exact_places
                    .entry(place)
                    .and_modify(|own| *own = intersection(*own, interval))
                    .or_insert(interval);
            }
        }
        let keys = frame.sampled_keys.iter().copied().filter(|&key| inner.has(key));
        let is_binding = |&key: &i128| self.binding_counts.contains(&self.places_of(key)[0].0);
        let keys = keys.filter(is_binding).chain([inner.least, inner.most]);
        let place_of = |key: i128| self.places_of(key)[0].1;
        let places = [keys.clone().map(place_of).collect(), exact_places.keys().copied().collect()];
        let own: Arc<Self> = self.clone();
        let interval_at = move |place| {
            own.interval_at(place)
                .into_iter()
                .chain(exact_places.get(&place).copied())
                .reduce(intersection)
        };
        let bounds = SampledBounds::new(self.length(), Rc::new(interval_at), places);
        bounds.map_err(|infeasible: usize| {
            let nearest = keys.min_by_key(|&key| place_of(key).abs_diff(infeasible));
            frame.rank_of(nearest.unwrap_or(inner.least))
        })
    }

    /// How many low bits are 0 in the place of every key, because each is shifted left that far.
    fn unused_low_bits(&self) -> u32 {
        if let Period::Multiplicative(group) = self.period {
            self.counts().least as u32 * group
        } else {
            0
        }
    }

    /// How many places [`Reduction::listed_bounds`] would have. `None` if the curve's own bounds
    /// are not listed, a truncated product makes the places uncertain, or the list would be too
    /// sparse.
    pub fn listed_length(&self) -> Option<usize> {
        let length: usize = ((self.length() - 1) >> self.unused_low_bits()) + 1;
        let is_dense: bool = length as u128 <= SPARSEST_LIST * self.ends.inner.count();
        (self.frame.curve.listed_bounds.is_some() && self.period.truncation() == 0.0 && is_dense)
            .then_some(length)
    }

    /// The bounds of the pieces as a list, with the right shift that takes a place to its index
    /// there. `None` if some place allows nothing.
    ///
    /// Only the keys count whose positions end in `skipped_bits` zeros. More than 0 makes a quick
    /// test.
    pub fn listed_bounds(&self, skipped_bits: u32) -> Option<(ListedBounds, u32)> {
        let (frame, shift) = (&self.frame, self.unused_low_bits() + skipped_bits);
        let own: &ListedBounds = frame.curve.listed_bounds.as_ref()?;
        // Each key has a place of its own, so the bounds are a part of the curve's.
        if !self.is_periodic() && frame.keeps_sign() {
            let [first, last] = [self.ends.inner.least, self.ends.inner.most]
                .map(|key| (key - frame.promise().domain.least) as usize);
            let anything = AllowedLevels::between(i64::MIN as f64, i64::MAX as f64);
            let limits =
                self.ends.limited_by_trend(frame, anything).limits.map(|limit| limit as i64);
            return Some((own.part(first..last + 1, limits)?, 0));
        }
        let mut places: Vec<Option<[i64; 3]>> = vec![None; ((self.length() - 1) >> shift) + 1];
        let is_kept = |&key: &i128| {
            (self.position_map.position_of(real(key)) as u64).trailing_zeros() >= skipped_bits
        };
        for key in (self.ends.inner.least..=self.ends.inner.most).filter(is_kept) {
            let Some(allowed) = frame.allowed_at(key) else { continue };
            let level: f64 = frame.level(real(key)).round_ties_even();
            let [(count, place), _] = self.places_of(key);
            let [low, end] = self.rounding_interval(allowed, count);
            let [first, past] =
                self.reconstruction.rounding_interval(AllowedLevels::between(level, level), count);
            let [low, high, preferred] =
                [low.ceil(), end.ceil() - 1.0, (first + past - 1.0) / 2.0].map(|one| one as i64);
            let [least, most, _] = places[place >> shift].unwrap_or([low, high, preferred]);
            places[place >> shift] = Some([low.max(least), high.min(most), preferred]);
        }
        Some((ListedBounds::with_gaps(places)?, shift))
    }
}
