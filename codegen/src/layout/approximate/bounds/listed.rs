//! Bounds with an interval of whole numbers for each place, and perhaps an order.

use std::ops::Range;
use std::sync::Arc;

use super::ErrorBounds;
use crate::layout::Values;
use crate::layout::exact::symmetry::{Fold, Motion, exact_folds};
use crate::program::Interval;
use crate::verify::{Approximation, Trend};

/// With a trend, all three sequences follow it.
#[derive(Clone)]
pub(crate) struct ListedBounds {
    pub(in crate::layout) lows: Values,
    pub(in crate::layout) highs: Values,
    /// What to return where a choice costs nothing.
    pub preferred: Values,
    pub trend: Option<Trend>,
}

impl ListedBounds {
    pub fn new(lows: Vec<i64>, highs: Vec<i64>, preferred: Values) -> Self {
        Self { lows: Arc::new(lows), highs: Arc::new(highs), preferred, trend: None }
    }

    /// What the arguments of these ranks allow, as the ranks of results less any origin. One whose
    /// place does not matter allows all within the limits. The error is a place that allows nothing.
    pub fn of(
        promise: &Approximation,
        ranks: impl Iterator<Item = i128>,
        matters: impl Fn(usize) -> bool,
    ) -> Result<Self, usize> {
        let origin: i128 = promise.origin();
        let [mut lows, mut highs, mut preferred]: [Vec<i64>; 3] = Default::default();
        for (place, argument) in ranks.map(|rank| promise.arguments.number_ranked(rank)).enumerate()
        {
            let allowed =
                if matters(place) { promise.allowed(argument) } else { Some(promise.limits) };
            let Interval { least, most } = allowed.ok_or(place)?;
            lows.push((least - origin) as i64);
            highs.push((most - origin) as i64);
            preferred.push((promise.nearest(argument).clamp(least, most) - origin) as i64);
        }
        Ok(Self::new(lows, highs, Arc::new(preferred)))
    }

    /// From the least, the most and the best of each place that an argument comes to. A gap between
    /// two such places allows what either does, and one at an end anything.
    pub(in crate::layout) fn with_gaps(places: Vec<Option<[i64; 3]>>) -> Option<Self> {
        let union =
            |one: [i64; 3], other: [i64; 3]| [one[0].min(other[0]), one[1].max(other[1]), one[2]];
        let [least, most, _] = places.iter().flatten().copied().reduce(union)?;
        let [mut lows, mut highs, mut preferred]: [Vec<i64>; 3] = Default::default();
        let (mut ahead, mut before) = (places.iter().flatten().copied().peekable(), None);
        for &place in &places {
            let [low, high, middle] = match (place, before, ahead.peek()) {
                (Some(own), ..) => {
                    before = ahead.next();
                    own
                }
                (None, Some(before), Some(&after)) => union(before, after),
                (None, before, after) => [least, most, before.or(after.copied())?[2]],
            };
            lows.push(low);
            highs.push(high);
            preferred.push(middle);
        }
        Self::if_feasible(lows, highs, &preferred)
    }

    pub fn len(&self) -> usize {
        self.lows.len()
    }

    /// `None` if some interval is empty. Each best value moves into its interval.
    pub(in crate::layout) fn if_feasible(
        lows: Vec<i64>,
        highs: Vec<i64>,
        preferred: &[i64],
    ) -> Option<Self> {
        let within =
            |at: usize| (lows[at] <= highs[at]).then(|| preferred[at].clamp(lows[at], highs[at]));
        let preferred: Vec<i64> = (0..lows.len()).map(within).collect::<Option<_>>()?;
        Some(Self::new(lows, highs, Arc::new(preferred)))
    }

    /// The bounds of these places, within these limits. `None` if one then allows nothing.
    pub(in crate::layout) fn part(
        &self,
        places: Range<usize>,
        [least, most]: [i64; 2],
    ) -> Option<Self> {
        if places.len() == self.len() {
            return Some(self.clone());
        }
        let lows = self.lows[places.clone()].iter().map(|&low| low.max(least)).collect();
        let highs = self.highs[places.clone()].iter().map(|&high| high.min(most)).collect();
        Some(Self { trend: self.trend, ..Self::if_feasible(lows, highs, &self.preferred[places])? })
    }

    /// The bounds with the points of each sequence picked alike. The caller sees to the trend.
    pub(in crate::layout) fn rearranged(&self, pick: impl Fn(&Values) -> Values) -> Self {
        Self {
            lows: pick(&self.lows),
            highs: pick(&self.highs),
            preferred: pick(&self.preferred),
            ..*self
        }
    }

    /// The bounds without the results that the trend rules out. If none is left, gives two places
    /// between which the curve has to go the other way.
    pub fn with_trend(&self, trend: Trend) -> Result<Self, [usize; 2]> {
        let mut upwards: Vec<usize> = (0..self.len()).collect();
        if trend == Trend::Falling {
            upwards.reverse();
        }
        let (mut lows, mut highs) = (self.lows.to_vec(), self.highs.to_vec());
        let mut highest = upwards[0];
        for &at in &upwards {
            highest = if self.lows[at] >= self.lows[highest] { at } else { highest };
            lows[at] = self.lows[highest];
            if lows[at] > highs[at] {
                return Err([highest.min(at), highest.max(at)]);
            }
        }
        for pair in upwards.windows(2).rev() {
            highs[pair[0]] = highs[pair[0]].min(highs[pair[1]]);
        }
        let (mut preferred, mut reached) = (self.preferred.to_vec(), i64::MIN);
        for &at in &upwards {
            reached = reached.max(preferred[at].min(highs[at]));
            preferred[at] = reached.max(lows[at]);
        }
        Ok(Self { trend: Some(trend), ..Self::new(lows, highs, Arc::new(preferred)) })
    }

    /// The bounds with whichever trend they can keep. The error has two places between which they must
    /// rise, and two between which they must fall.
    pub fn with_either_trend(&self) -> Result<Self, [[usize; 2]; 2]> {
        let ends_lower: bool = self.preferred.last() < self.preferred.first();
        match (self.with_trend(Trend::Rising), self.with_trend(Trend::Falling)) {
            (Ok(_), Ok(falling)) if ends_lower => Ok(falling),
            (Ok(either), _) | (_, Ok(either)) => Ok(either),
            (Err(fall), Err(rise)) => Err([rise, fall]),
        }
    }
}

impl ErrorBounds for ListedBounds {
    const MOST_FOLDS: usize = usize::MAX;

    fn interval(&self) -> Interval {
        Interval::of(&self.lows).union(Interval::of(&self.highs))
    }

    fn mean_width(&self) -> f64 {
        let widths = self.lows.iter().zip(&*self.highs).map(|(low, high)| high.abs_diff(*low));
        widths.map(|width| width as f64 + 1.0).sum::<f64>() / self.len() as f64
    }

    fn middle(&self, place: usize) -> Option<f64> {
        Some(self.preferred[place] as f64)
    }

    fn exact_folds(&self) -> Vec<Fold> {
        exact_folds(&self.preferred).collect()
    }

    fn folded(&self, fold: &Fold) -> Option<Self> {
        let kept = || fold.kept.clone();
        let (mut lows, mut highs) = (self.lows[kept()].to_vec(), self.highs[kept()].to_vec());
        for at in fold.others(self.len()) {
            let (low, high) = match fold.negation {
                Some(sum) => (sum as i64 - self.highs[at], sum as i64 - self.lows[at]),
                None => (self.lows[at], self.highs[at]),
            };
            let image = fold.image(at) - fold.kept.start;
            (lows[image], highs[image]) = (lows[image].max(low), highs[image].min(high));
        }
        let Some(trend) = self.trend else {
            return Self::if_feasible(lows, highs, &self.preferred[kept()]);
        };
        // Only a negated mirror keeps a trend, and only if the kept part stays on its side of the
        // middle.
        let (Motion::Mirror(_), Some(sum)) = (fold.motion, fold.negation) else { return None };
        if (trend == Trend::Rising) == (fold.kept.start == 0) {
            highs.iter_mut().for_each(|high| *high = (*high).min(sum as i64 >> 1));
        } else {
            lows.iter_mut().for_each(|low| *low = (*low).max((sum as i64 + 1) >> 1));
        }
        Self::if_feasible(lows, highs, &self.preferred[kept()])?.with_trend(trend).ok()
    }
}
