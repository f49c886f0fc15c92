//! The results that a curve allows: an interval at each point, and perhaps an order.

use std::rc::Rc;

use super::Values;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trend {
    Rising,
    Falling,
}

impl Trend {
    /// Whether one result may follow another by this step.
    pub fn allows(self, step: i128) -> bool {
        if self == Self::Rising { step >= 0 } else { step <= 0 }
    }
}

/// With a trend, all three sequences follow it.
#[derive(Clone)]
pub(crate) struct Corridor {
    pub(super) lows: Vec<i64>,
    pub(super) highs: Vec<i64>,
    /// What to return where a choice costs nothing.
    pub best: Values,
    pub trend: Option<Trend>,
}

impl Corridor {
    pub fn new(lows: Vec<i64>, highs: Vec<i64>, best: Values) -> Self {
        Self { lows, highs, best, trend: None }
    }

    pub fn len(&self) -> usize {
        self.lows.len()
    }

    /// Without the results that the trend rules out. If none is left, gives two places between which
    /// the curve has to go the other way.
    pub fn with_trend(&self, trend: Trend) -> Result<Self, [usize; 2]> {
        let mut upwards: Vec<usize> = (0..self.len()).collect();
        if trend == Trend::Falling {
            upwards.reverse();
        }
        let (mut lows, mut highs) = (self.lows.clone(), self.highs.clone());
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
        Ok(Self { lows, highs, best: Rc::new(best), trend: Some(trend) })
    }
}
