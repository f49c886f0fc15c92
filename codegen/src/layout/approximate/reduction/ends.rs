//! The keys at each end of a domain that need no pieces.

use std::sync::Arc;

use super::frame::CoordinateFrame;
use crate::Target;
use crate::layout::approximate::reconstruction::AllowedLevels;
use crate::layout::{Plan, plain_plan};
use crate::program::{Body, Expr, Interval, Role, real};

/// A flat end gives up this share of its room, so that its proof is quick.
const MARGIN_SHARE: f64 = 0.02;

/// The most keys that have their levels in an array.
pub(super) const MOST_LISTED: i128 = 64;

#[derive(Clone)]
pub(in crate::layout) struct Ends {
    /// The keys between them.
    pub inner: Interval,
    head: Option<Head>,
    /// The level of the keys above.
    tail: Option<i128>,
}

/// The levels of the keys below.
#[derive(Clone)]
enum Head {
    Flat(i128),
    Listed(Plan),
}

impl Ends {
    pub fn none(frame: &CoordinateFrame) -> Self {
        Self { inner: frame.keys, head: None, tail: None }
    }

    /// The longest ends that one level each serves.
    pub fn flat(frame: &CoordinateFrame) -> Self {
        match frame.curve.listed {
            Some(_) => Self::flat_among(frame, frame.keys.least..=frame.keys.most),
            None => Self::flat_among(frame, frame.sampled_keys.iter().copied()),
        }
    }

    fn flat_among(
        frame: &CoordinateFrame,
        keys: impl DoubleEndedIterator<Item = i128> + Clone,
    ) -> Self {
        let head: Option<(i128, i128)> = flat_run(frame, keys.clone());
        let first: i128 = head.map_or(frame.keys.least, |(last, _)| last + 1);
        let tail: Option<(i128, i128)> =
            flat_run(frame, keys.rev()).filter(|&(last, _)| last > first);
        let inner = Interval::new(first, tail.map_or(frame.keys.most, |(last, _)| last - 1));
        Self {
            inner,
            head: head.map(|(_, level)| Head::Flat(level)),
            tail: tail.map(|(_, level)| level),
        }
    }

    /// The keys below `end` have their levels in an array.
    pub fn listed(frame: &CoordinateFrame, end: i128, target: Target) -> Option<Self> {
        let level = |key: i128| {
            i64::try_from(frame.allowed_at(key)?.nearest(frame.level(frame.value_of(key)))?).ok()
        };
        let keys = frame.keys.least..end;
        let is_short: bool =
            (2..=MOST_LISTED).contains(&(end - keys.start)) && end < frame.keys.most;
        let levels: Vec<i64> = is_short.then(|| keys.map(level).collect::<Option<_>>())??;
        let lengths: [usize; 1] = [levels.len()];
        let head = Head::Listed(plain_plan(&Arc::new(levels), &lengths, target));
        Some(Self { inner: Interval::new(end, frame.keys.most), head: Some(head), tail: None })
    }

    pub fn without_head(&self, frame: &CoordinateFrame) -> Self {
        Self {
            inner: Interval::new(frame.keys.least, self.inner.most),
            head: None,
            tail: self.tail,
        }
    }

    pub fn without_tail(&self, frame: &CoordinateFrame) -> Self {
        Self {
            inner: Interval::new(self.inner.least, frame.keys.most),
            head: self.head.clone(),
            tail: None,
        }
    }

    pub fn with_tail_of(&self, other: &Self) -> Option<Self> {
        let inner = Interval::new(self.inner.least, other.inner.most);
        (inner.least < inner.most).then(|| Self {
            inner,
            head: self.head.clone(),
            tail: other.tail,
        })
    }

    /// With a trend, the levels between the ends must not pass theirs.
    pub fn limited_by_trend(
        &self,
        frame: &CoordinateFrame,
        mut allowed: AllowedLevels,
    ) -> AllowedLevels {
        let head: Option<i128> =
            if let Some(Head::Flat(level)) = self.head { Some(level) } else { None };
        if frame.promise().trend.is_some() {
            let [lowest, highest] =
                if frame.do_levels_rise { [head, self.tail] } else { [self.tail, head] };
            allowed.limits[0] = lowest.map(real).into_iter().fold(allowed.limits[0], f64::max);
            allowed.limits[1] = highest.map(real).into_iter().fold(allowed.limits[1], f64::min);
        }
        allowed
    }

    /// Whether they have all the keys.
    pub fn cover_all_keys(&self) -> bool {
        self.inner.least > self.inner.most
    }

    /// Leaves the block for a key at an end, and returns any other.
    pub fn write(&self, body: &mut Body<'_>, role: Role, key: &Expr) -> Expr {
        if self.head.is_some() || self.tail.is_some() {
            body.explain(|| {
                "Arguments near an end have their results without any pieces.".to_owned()
            });
        }
        let is_in_head = key.is_below(self.inner.least);
        match &self.head {
            Some(Head::Flat(level)) => body.leave_if(is_in_head, *level),
            Some(Head::Listed(plan)) => {
                let role: Role = role.part("first", "level", "the first of the {}");
                let level: Expr = body.block("listed", |body| {
                    body.leave_if(key.is_at_least(self.inner.least), 0);
                    plan.value(body, role, &[key - key.interval.least])
                });
                body.leave_if(is_in_head, level);
            }
            None => {}
        }
        self.tail.into_iter().for_each(|level| body.leave_if(key.is_above(self.inner.most), level));
        key.within(self.inner)
    }
}

/// The last key up to which one level will do, with that level.
fn flat_run(frame: &CoordinateFrame, mut keys: impl Iterator<Item = i128>) -> Option<(i128, i128)> {
    let mut reached: i128 = keys.next()?;
    let wanted: f64 = frame.level(frame.value_of(reached));
    let extended = |so_far: AllowedLevels, key: i128| {
        let Some(mut allowed) = frame.allowed_at(key) else { return Some(so_far) };
        let margin: f64 = MARGIN_SHARE * (allowed.within_error[1] - allowed.within_error[0]) / 2.0;
        allowed.within_error = [allowed.within_error[0] + margin, allowed.within_error[1] - margin];
        Some(so_far.intersect(allowed)).filter(|both| both.nearest(wanted).is_some())
    };
    let anything =
        AllowedLevels { within_error: [f64::MIN, f64::MAX], limits: [f64::MIN, f64::MAX] };
    let mut allowed: AllowedLevels = extended(anything, reached)?;
    for key in keys {
        let Some(further) = extended(allowed, key) else {
            let mut missed: i128 = key;
            while missed.abs_diff(reached) > 1 {
                let middle: i128 = reached + (missed - reached) / 2;
                match extended(allowed, middle) {
                    Some(further) => (reached, allowed) = (middle, further),
                    None => missed = middle,
                }
            }
            break;
        };
        (reached, allowed) = (key, further);
    }
    Some((reached, allowed.nearest(wanted)?))
}
