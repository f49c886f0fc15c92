//! The keys at each end of a domain that need no pieces.
//!
//! Within an error of 0.001, tanh(x) is 1 for every x from about 3.8 up. One comparison then serves
//! all those keys, and the pieces cover only the rest. This is a *flat* end, and there may be one
//! at the head of the keys and one at their tail.
//!
//! The head may instead be *listed*, with its levels in a short array. That suits the first few
//! keys after a pole, as in 65536/x, which need more digits than the later octaves do.

use std::sync::Arc;

use super::frame::CoordinateFrame;
use crate::Target;
use crate::layout::approximate::reconstruction::AllowedLevels;
use crate::layout::{Plan, plain_plan};
use crate::program::{Body, Expr, Interval, Role, real};

/// A flat end gives up this share of its room, so that its proof is quick.
const MARGIN_SHARE: f64 = 0.02;

/// The most keys that have their levels in an array.
pub(super) const MAX_LISTED: i128 = 64;

/// The two ends of a frame's keys. Either may be absent.
#[derive(Clone)]
pub(in crate::layout) struct Ends {
    /// The keys between the ends, which are left to the pieces.
    pub inner: Interval,
    head: Option<Head>,
    /// The one level of the keys above `inner`.
    tail: Option<i128>,
}

/// The levels of the keys below `inner`.
#[derive(Clone)]
enum Head {
    Flat(i128),
    Listed(Plan),
}

impl Ends {
    /// No ends: the pieces take every key.
    pub fn none(frame: &CoordinateFrame) -> Self {
        Self { inner: frame.keys, head: None, tail: None }
    }

    /// The longest ends that one level each serves.
    pub fn flat(frame: &CoordinateFrame) -> Self {
        match frame.curve.listed_bounds {
            Some(_) => Self::flat_among(frame, frame.keys.least..=frame.keys.most),
            None => Self::flat_among(frame, frame.sampled_keys.iter().copied()),
        }
    }

    /// The flat ends, as judged at these keys, which are in order.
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

    /// A head that has the levels of the keys below `end` in an array. `None` if those keys are too
    /// few or too many, or one of them allows no level.
    pub fn listed(frame: &CoordinateFrame, end: i128, target: Target) -> Option<Self> {
        let level = |key: i128| {
            i64::try_from(frame.allowed_at(key)?.nearest(frame.level(frame.argument_of(key)))?).ok()
        };
        let keys = frame.keys.least..end;
        let is_short: bool =
            (2..=MAX_LISTED).contains(&(end - keys.start)) && end < frame.keys.most;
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

    /// This head with the tail of `other`, if that leaves more than one key between them.
    pub fn with_tail_of(&self, other: &Self) -> Option<Self> {
        let inner = Interval::new(self.inner.least, other.inner.most);
        (inner.least < inner.most).then(|| Self {
            inner,
            head: self.head.clone(),
            tail: other.tail,
        })
    }

    /// Narrows the levels that an inner key allows. With a trend, they must not pass those of the
    /// flat ends.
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

    /// Whether no key is left for the pieces.
    pub fn cover_all_keys(&self) -> bool {
        self.inner.least > self.inner.most
    }

    /// Writes the tests that leave the block with the level of a key at an end. Returns the key,
    /// which is then known to be an inner one.
    pub fn write(&self, body: &mut Body<'_>, role: Role, key: &Expr) -> Expr {
        if self.head.is_some() || self.tail.is_some() {
            body.explain(|| "Arguments near an end of the range are answered directly.".to_owned());
        }
        let is_in_head = key.is_below(self.inner.least);
        match &self.head {
            Some(Head::Flat(level)) => body.leave_if(is_in_head, *level),
            Some(Head::Listed(plan)) => {
                let role: Role = role.part("firsts", "level", "the first of the {}");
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

/// Follows the keys inwards from an end for as long as one level will do for all. Returns the last
/// such key, and that level.
fn flat_run(frame: &CoordinateFrame, mut keys: impl Iterator<Item = i128>) -> Option<(i128, i128)> {
    let mut reached: i128 = keys.next()?;
    let wanted: f64 = frame.level(frame.argument_of(reached));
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
            // The keys may be samples, so the true end is found by bisection.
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
