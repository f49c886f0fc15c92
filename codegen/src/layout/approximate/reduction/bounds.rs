//! The error bounds that a reduction leaves for its pieces.
//!
//! Listed bounds go forwards, from each argument to its place. Sampled ones go backwards, from a place
//! to the real arguments that would come there, in those periods that leave the least room.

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
const MOST_COMPARED_PERIODS: i128 = 1 << 9;

/// Each band takes time for each period that it is taken from. So a period is left out if it narrows
/// none by this much of a level, at the sample's places and at so many even ones. Bounds spare more.
const NEGLIGIBLE: f64 = 0.003;
const COMPARED_PLACES: usize = 65;

/// With more places than this for each argument, a list would be mostly gaps.
const SPARSEST_LIST: u128 = 16;

impl Reduction {
    /// The value of the key at this count and this place.
    pub(super) fn value_at(&self, count: i128, place: f64) -> f64 {
        self.position_map.value_at(self.period.position(count, place))
    }

    /// The count and the place of a key: as they should be, and as low as a product may leave them.
    fn places_of(&self, key: i128) -> [(i128, usize); 2] {
        let position: f64 = self.position_map.whole_position_of(self.frame.value_of(key));
        [0.0, self.period.truncation()].map(|truncation| {
            let (count, place) = self.period.split((position - truncation).max(0.0));
            (count, (place as usize).min(self.length() - 1))
        })
    }

    /// What all the keys allow that come to this count and place. `None` if none does.
    pub(super) fn allowed(&self, count: i128, place: usize) -> Option<AllowedLevels> {
        let position: f64 = self.period.position(count, place as f64);
        let [below, above] = self.position_map.truncation();
        let [low, high] = [below, above + self.period.truncation()]
            .map(|truncation| self.position_map.value_at(position + truncation));
        let [first, last] =
            [self.ends.inner.least, self.ends.inner.most].map(|key| self.frame.value_of(key));
        // The place of an end may be rounded down past it.
        if self.value_at(count, place as f64 + 1.0).max(high) < first || low > last {
            return None;
        }
        let values = [low].into_iter().chain((high > low).then_some(high));
        values
            .filter_map(|value| self.frame.allowed(value.clamp(first, last)))
            .reduce(AllowedLevels::intersect)
    }

    /// What the pieces must give, before their floor, for a level that is allowed at this count.
    fn rounding_interval(&self, allowed: AllowedLevels, count: i128) -> RoundingInterval {
        let allowed: AllowedLevels =
            self.guards.before_dead_zone(self.ends.limited_by_trend(&self.frame, allowed));
        intersection(self.reconstruction.rounding_interval(allowed, count), self.monotone_limits)
    }

    fn interval_in_period(&self, count: i128, place: usize) -> Option<RoundingInterval> {
        Some(self.rounding_interval(self.allowed(count, place)?, count))
    }

    pub(super) fn interval_at(&self, place: usize) -> Option<RoundingInterval> {
        self.binding_counts
            .iter()
            .filter_map(|&count| self.interval_in_period(count, place))
            .reduce(intersection)
    }

    /// The same with this reconstruction, and the counts that tell most under it: two at each end, where
    /// a period may be cut short, and those that leave the least room.
    pub(super) fn with_reconstruction(mut self, reconstruction: Reconstruction) -> Self {
        self.reconstruction = reconstruction;
        if self.frame.promise().trend.is_some() && self.is_periodic() {
            // Octaves are counted down, and the last that starts among the keys is the most precise.
            let (Interval { least, most }, is_down) =
                (self.counts(), matches!(self.period, Period::Multiplicative(_)));
            let (count, next): (i128, i128) = if is_down { (least, -1) } else { (most, 1) };
            self.monotone_limits = reconstruction.monotone_limits(
                self.frame.level(self.value_at(count, 0.0)),
                count,
                next,
            );
        }
        self.choose_binding_counts();
        self
    }

    fn choose_binding_counts(&mut self) {
        let (Interval { least, most }, length) = (self.counts(), self.length());
        let compared: i128 = MOST_COMPARED_PERIODS.min(most - least).max(1);
        let tightest = |place: usize| {
            let counts = (0..=compared).map(|at| least + (most - least) * at / compared);
            let rooms = counts.filter_map(|count| {
                self.interval_in_period(count, place).map(|[low, high]| (count, high - low))
            });
            // A wave has the same room in each period but for rounding, and then needs no further count.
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
        // The periods at the ends may be cut short, so they go first if they tell nothing new.
        for count in [least, most, most - 1] {
            if self.is_redundant(count) {
                self.binding_counts.retain(|&other| other != count);
            }
        }
    }

    /// Whether the other telling counts allow no more than this one, wherever the sample has looked.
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

    /// The error is the rank of an argument near which nothing is allowed.
    pub fn sampled_bounds(self: &Arc<Self>) -> Result<SampledBounds, i128> {
        let (frame, inner) = (&self.frame, self.ends.inner);
        // A landmark may lie in any period, so it goes forwards.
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
        SampledBounds::new(self.length(), Rc::new(interval_at), places).map_err(
            |infeasible: usize| {
                let nearest = keys.min_by_key(|&key| place_of(key).abs_diff(infeasible));
                frame.rank_of(nearest.unwrap_or(inner.least))
            },
        )
    }

    /// The low bits that no argument's place has set.
    fn unused_low_bits(&self) -> u32 {
        if let Period::Multiplicative(group) = self.period {
            self.counts().least as u32 * group
        } else {
            0
        }
    }

    /// How many places its listed bounds would have. `None` if the arguments' own are not listed, or
    /// their places are not known exactly.
    pub fn listed_length(&self) -> Option<usize> {
        let length: usize = ((self.length() - 1) >> self.unused_low_bits()) + 1;
        let is_dense: bool = length as u128 <= SPARSEST_LIST * self.ends.inner.count();
        (self.frame.curve.listed.is_some() && self.period.truncation() == 0.0 && is_dense)
            .then_some(length)
    }

    /// Those bounds, with the low bits that a place drops to be one of theirs. `None` if some place
    /// allows nothing. Only the positions count whose lowest `skipped_bits` are 0.
    pub fn listed_bounds(&self, skipped_bits: u32) -> Option<(ListedBounds, u32)> {
        let (frame, shift) = (&self.frame, self.unused_low_bits() + skipped_bits);
        let own: &ListedBounds = frame.curve.listed.as_ref()?;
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
