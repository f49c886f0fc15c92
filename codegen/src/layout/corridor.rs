//! The results that a curve allows: an interval at each point, and perhaps an order.

use std::rc::Rc;

use super::Values;
use crate::program::Interval;
use crate::verify::Trend;

/// With a trend, all three sequences follow it.
#[derive(Clone)]
pub(crate) struct Corridor {
    pub(super) lows: Values,
    pub(super) highs: Values,
    /// What to return where a choice costs nothing.
    pub best: Values,
    pub trend: Option<Trend>,
}

impl Corridor {
    pub fn new(lows: Vec<i64>, highs: Vec<i64>, best: Values) -> Self {
        Self { lows: Rc::new(lows), highs: Rc::new(highs), best, trend: None }
    }

    pub fn len(&self) -> usize {
        self.lows.len()
    }

    /// `None` if some interval is empty. Each best value moves into its interval.
    pub(super) fn narrowed(lows: Vec<i64>, highs: Vec<i64>, best: &[i64]) -> Option<Self> {
        let within =
            |at: usize| (lows[at] <= highs[at]).then(|| best[at].clamp(lows[at], highs[at]));
        let best: Vec<i64> = (0..lows.len()).map(within).collect::<Option<_>>()?;
        Some(Self::new(lows, highs, Rc::new(best)))
    }

    /// The corridor with the points of each sequence picked alike. The caller sees to the trend.
    pub(super) fn rearranged(&self, pick: impl Fn(&Values) -> Values) -> Self {
        Self { lows: pick(&self.lows), highs: pick(&self.highs), best: pick(&self.best), ..*self }
    }

    pub(super) fn interval(&self) -> Interval {
        Interval::of(&self.lows).union(Interval::of(&self.highs))
    }

    /// How many results a point allows, on average.
    pub(super) fn mean_width(&self) -> f64 {
        let widths = self.lows.iter().zip(&*self.highs).map(|(low, high)| high.abs_diff(*low));
        widths.map(|width| width as f64 + 1.0).sum::<f64>() / self.len() as f64
    }

    /// The corridor without the results that the trend rules out. If none is left, gives two places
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
        let (mut best, mut reached) = (self.best.to_vec(), i64::MIN);
        for &at in &upwards {
            reached = reached.max(best[at].min(highs[at]));
            best[at] = reached.max(lows[at]);
        }
        Ok(Self { trend: Some(trend), ..Self::new(lows, highs, Rc::new(best)) })
    }
}
