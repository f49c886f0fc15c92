//! Listed bounds: an interval of whole numbers for each place, and perhaps an order.
//!
//! They are exact, so a polynomial that keeps within them at every place needs no margin. They are
//! also the only bounds that can keep a curve monotone. For that, each interval first loses the
//! results that its neighbours rule out:
//!
//! ```text
//! as given      3..=5    2..=4    4..=6
//! rising        3..=4    3..=4    4..=6
//! ```

use std::ops::Range;
use std::sync::Arc;

use super::ErrorBounds;
use crate::layout::Values;
use crate::layout::exact::symmetry::{Fold, FoldKind, exact_folds};
use crate::program::Interval;
use crate::verify::{Approximation, Trend};

/// Three sequences of one length. With a trend, all three are monotone in its direction.
#[derive(Clone)]
pub(crate) struct ListedBounds {
    /// The least result that each place allows.
    pub(in crate::layout) lows: Values,
    /// The greatest result that each place allows.
    pub(in crate::layout) highs: Values,
    /// The result to give where the choice is free: the allowed one that is nearest to the value.
    pub preferred: Values,
    /// The direction in which the results have to be monotone, if any.
    pub trend: Option<Trend>,
}

impl ListedBounds {
    pub fn new(lows: Vec<i64>, highs: Vec<i64>, preferred: Values) -> Self {
        Self { lows: Arc::new(lows), highs: Arc::new(highs), preferred, trend: None }
    }

    /// The bounds of the arguments with these ranks. Each bound is the rank of a result, less the
    /// promise's origin. A place for which `matters` is false allows anything within the limits.
    ///
    /// The error is a place that allows nothing.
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

    /// Bounds from the low, the high and the preferred result of each place, where `None` is a
    /// place that no argument comes to.
    ///
    /// A gap between two places allows anything from the lower low to the higher high, and a gap at
    /// an end anything that any place does. `None` if some place allows nothing.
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

    /// The bounds, unless some interval is empty. Each preferred result moves into its interval.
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

    /// The bounds of these places, within these limits. `None` if one then allows nothing. If they
    /// are all the places, the bounds are returned as they are.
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

    /// The bounds with `pick` applied to each of the three sequences. The trend is copied, so a
    /// caller that changes the order has to correct it.
    pub(in crate::layout) fn rearranged(&self, pick: impl Fn(&Values) -> Values) -> Self {
        Self {
            lows: pick(&self.lows),
            highs: pick(&self.highs),
            preferred: pick(&self.preferred),
            ..*self
        }
    }

    /// The bounds without the results that the trend rules out. Going uphill, each low becomes the
    /// highest so far. Going downhill, each high becomes the lowest so far.
    ///
    /// The error has two places between which the curve has to go the other way.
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

    /// The bounds with whichever trend they can keep. If they can keep both, their ends decide.
    ///
    /// The error has two places between which the curve must rise, and two between which it must
    /// fall.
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
    const MAX_FOLDS: usize = usize::MAX;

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
        let (FoldKind::Mirror(_), Some(sum)) = (fold.kind, fold.negation) else { return None };
        if (trend == Trend::Rising) == (fold.kept.start == 0) {
            highs.iter_mut().for_each(|high| *high = (*high).min(sum as i64 >> 1));
        } else {
            lows.iter_mut().for_each(|low| *low = (*low).max((sum as i64 + 1) >> 1));
        }
        Self::if_feasible(lows, highs, &self.preferred[kept()])?.with_trend(trend).ok()
    }
}
