//! The outermost steps of a lookup: from an argument to a key, and from a level to the result.
//!
//! They set the coordinates in which all the inner steps see the curve. Across is the *key*: the
//! argument's rank, or the rank of its size if the sign is dropped. Up is the *level*: a whole
//! number on some [`LevelScale`]. The inner steps so need not know about signs or about float
//! results.
//!
//! For sin(x) on floats, with 13 bits of fraction in the level:
//!
//! ```text
//! argument −0.5 ─▶ key 0x3F00_0000, the bits of 0.5 ─▶ … ─▶ level 3927 ─▶ result −3927 / 2¹³
//! ```
//!
//! A frame also has the usual shortcut for tiny arguments. Under a relative error, sin(x) is x
//! itself for all floats near zero, which spares the pieces a hundred octaves or so.

use std::sync::Arc;

use crate::layout::approximate::indices::bisect;
use crate::layout::approximate::reconstruction::{AllowedLevels, LevelScale};
use crate::layout::approximate::{AdaptiveSample, Curve};
use crate::layout::arithmetic::{WORDS, absolute_value, exponent, float_rank};
use crate::program::{Body, Coding, Condition, Expr, Interval, MANTISSA_BITS, SIGN_BIT};
use crate::verify::Approximation;

/// A symmetry is tested at so many of the sample's arguments. The bounds test it at the rest.
const TESTED_RANKS: usize = 256;

/// A symmetry may use up this share of the allowed error. More would cost pieces.
const SYMMETRY_SHARE: f64 = 0.1;

/// An argument serves as its own result only if it is within this share of the relative error.
const IDENTITY_SHARE: f64 = 0.9;

/// What a lookup does with the sign of its argument.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::layout) enum SignReduction {
    /// The key is the argument's rank.
    Kept,
    /// The key is the rank of the argument's size.
    ///
    /// Without a `total`, both signs have the same level: the function is even, or its domain has
    /// only one sign. With one, a negative argument has `total` less the level of its size. The
    /// total is 0 for an odd function, and the level of 1 for a logistic curve.
    Dropped { total: Option<i128> },
}

/// A curve as a function from keys to levels.
#[derive(Clone)]
pub(in crate::layout) struct CoordinateFrame {
    pub curve: Arc<Curve>,
    pub sign: SignReduction,
    pub scale: LevelScale,
    /// All the keys that reach the inner steps.
    pub keys: Interval,
    /// The keys of the adaptive sample and of the exact points, in order.
    pub sampled_keys: Vec<i128>,
    /// A float whose size has a lower rank than this is its own result. It is 0 if none is.
    identity_below: i128,
    /// Whether no level is negative, which makes a float quicker to put together.
    pub is_unsigned: bool,
    /// Whether the last key has a higher level than the first.
    pub do_levels_rise: bool,
}

/// The scales that may suit the function. For `identity_below`, see [`CoordinateFrame`].
fn scales(
    promise: &Approximation,
    sample: &AdaptiveSample,
    identity_below: i128,
) -> Vec<LevelScale> {
    if promise.results == Coding::Whole {
        return vec![LevelScale::Whole];
    }
    let changed = sample.ranks.iter().copied().filter(|rank| rank.abs() >= identity_below);
    let errors = changed.map(|rank| promise.allowance.at(promise.value_ranked(rank)));
    let [least, most] = sample.extremes;
    let fixed: Option<LevelScale> =
        LevelScale::fixed(most.max(-least), errors.fold(f64::MAX, f64::min));
    let by_bits = [false, true].map(|is_negative| LevelScale::FloatBits { is_negative });
    fixed.into_iter().chain(by_bits).collect()
}

impl CoordinateFrame {
    /// A frame for each scale that may suit the curve.
    pub fn all(curve: &Arc<Curve>) -> Vec<Self> {
        let (promise, sample) = (&curve.promise, &*curve.sample);
        let identity_below: i128 = identity_below(promise, sample);
        let frame = |scale| Self::new(curve, sign_reduction(curve, scale), scale, identity_below);
        scales(promise, sample, identity_below).into_iter().filter_map(frame).collect()
    }

    /// `None` if the scale is a float's bits, and the values do not all have its sign.
    fn new(
        curve: &Arc<Curve>,
        sign: SignReduction,
        scale: LevelScale,
        identity_below: i128,
    ) -> Option<Self> {
        let domain @ Interval { least, most } = curve.promise.domain;
        let keys: Interval = match sign {
            SignReduction::Kept => domain,
            SignReduction::Dropped { .. } => {
                let [smallest, largest] = [least.max(-most).max(identity_below), most.max(-least)];
                Interval::new(smallest.min(largest), largest)
            }
        };
        // The last three fields are found with the frame's own methods.
        let mut frame = Self {
            curve: curve.clone(),
            sign,
            scale,
            keys,
            identity_below,
            sampled_keys: Vec::new(),
            is_unsigned: false,
            do_levels_rise: false,
        };
        frame.sampled_keys = frame.keys_to_sample();
        // A key can do without negative levels if that leaves it a quarter of its room.
        let may_be_unsigned = |&key: &i128| {
            let allowed: Option<AllowedLevels> = frame.allowed(frame.argument_of(key));
            allowed.is_none_or(|allowed| {
                allowed.within_error[0] + 3.0 * allowed.within_error[1] >= 0.0
            })
        };
        frame.is_unsigned =
            scale != LevelScale::Whole && frame.sampled_keys.iter().all(may_be_unsigned);
        let [first, last] = [keys.least, keys.most].map(|key| frame.level(frame.argument_of(key)));
        frame.do_levels_rise = last > first;
        (frame.is_unsigned || !matches!(scale, LevelScale::FloatBits { .. })).then_some(frame)
    }

    pub fn promise(&self) -> &Approximation {
        &self.curve.promise
    }

    pub fn has_float_keys(&self) -> bool {
        self.promise().arguments == Coding::Float
    }

    pub fn keeps_sign(&self) -> bool {
        self.sign == SignReduction::Kept
    }

    /// The real argument that a key stands for, without any sign that is dropped.
    pub fn argument_of(&self, key: i128) -> f64 {
        self.promise().arguments.value_ranked(key)
    }

    /// The key of the argument with this rank.
    pub fn key_of(&self, rank: i128) -> i128 {
        if self.keeps_sign() { rank } else { rank.abs() }
    }

    /// The rank of an argument that has this key.
    pub fn rank_of(&self, key: i128) -> i128 {
        if self.promise().domain.has(key) { key } else { -key }
    }

    /// The keys of the sample, the exact points and the ends, with any binade boundaries between.
    fn keys_to_sample(&self) -> Vec<i128> {
        let ranks = self.curve.sample.ranks.iter().chain(&self.promise().exact_at);
        let mut keys: Vec<i128> =
            ranks.map(|&rank| self.key_of(rank)).filter(|&key| self.keys.has(key)).collect();
        keys.extend([self.keys.least, self.keys.most]);
        keys.sort_unstable();
        if matches!(self.scale, LevelScale::FloatBits { .. }) {
            let boundaries: Vec<i128> =
                keys.windows(2).filter_map(|pair| self.binade_boundary(pair[0], pair[1])).collect();
            keys.extend(boundaries);
            keys.sort_unstable();
        }
        keys.dedup();
        keys
    }

    /// A key between these two at which the least allowed size of the result passes a power of two.
    /// The bits of a float change their slope there, so the bounds have a corner that a fit must
    /// see.
    fn binade_boundary(&self, first: i128, last: i128) -> Option<i128> {
        let binade = |key: i128| {
            let size: f64 = self.function(self.argument_of(key)).abs();
            exponent((size - self.promise().allowance.at(size)).abs())
        };
        let is_alike = |steps: usize| binade(first + steps as i128) == binade(first);
        let steps = (last - first) as usize;
        (!is_alike(steps)).then(|| first + bisect((0, steps), 1, is_alike) as i128)
    }

    /// The function at a key's argument, or at any other real number. If the sign is simply
    /// dropped, it is taken on the side of zero where the domain is longer.
    pub fn function(&self, at: f64) -> f64 {
        let Interval { least, most } = self.promise().domain;
        let is_negative: bool =
            self.sign == (SignReduction::Dropped { total: None }) && most < -least;
        self.promise().value(if is_negative { -at } else { at })
    }

    /// The result of [`Self::function`], as a real level.
    pub fn level(&self, at: f64) -> f64 {
        self.scale.level(self.function(at))
    }

    /// The levels that are allowed at any real number `at`, and at its negative if the sign is
    /// dropped. Exact points are not considered. `None` if neither argument is in the domain.
    pub fn allowed(&self, at: f64) -> Option<AllowedLevels> {
        let (promise, domain) = (self.promise(), self.promise().domain);
        let ends = self.argument_of(domain.least)..=self.argument_of(domain.most);
        self.for_both_signs(at, |is_negated| {
            let argument: f64 = if is_negated { -at } else { at };
            let value: f64 = ends.contains(&argument).then(|| promise.value(argument))?;
            Some(self.levels(value, promise.limits_for(value)))
        })
    }

    /// The levels that an actual key allows. Unlike [`Self::allowed`], this heeds the exact points,
    /// and uses the curve's listed bounds if it has any.
    pub fn allowed_at(&self, key: i128) -> Option<AllowedLevels> {
        let promise: &Approximation = self.promise();
        self.for_both_signs(self.argument_of(key), |is_negated| {
            let rank: i128 =
                Some(if is_negated { -key } else { key }).filter(|&one| promise.domain.has(one))?;
            if let Some(listed_bounds) = &self.curve.listed_bounds {
                let place = (rank - promise.domain.least) as usize;
                return Some(AllowedLevels::between(
                    listed_bounds.lows[place] as f64,
                    listed_bounds.highs[place] as f64,
                ));
            }
            let argument: i128 = promise.arguments.number_ranked(rank);
            let value: f64 = promise.value_at(argument);
            Some(self.levels(value, promise.limits_at(argument, value)))
        })
    }

    /// The levels that are near enough to a value, and whose results have ranks within `limits`.
    fn levels(&self, value: f64, limits: Interval) -> AllowedLevels {
        let Approximation { results, allowance, .. } = self.promise();
        let limits: [f64; 2] = [limits.least, limits.most].map(|rank| results.value_ranked(rank));
        self.scale.allowed(value, allowance.at(value), limits)
    }

    /// Intersects what the positive and the negative argument of a key allow. `of_argument` is told
    /// whether it is asked about the negative one.
    fn for_both_signs(
        &self,
        at: f64,
        of_argument: impl Fn(bool) -> Option<AllowedLevels>,
    ) -> Option<AllowedLevels> {
        if at.abs() < self.argument_of(self.identity_below) {
            return None;
        }
        let of_negative: Option<AllowedLevels> = match self.sign {
            SignReduction::Kept => None,
            _ if at == 0.0 && !self.has_float_keys() => None,
            SignReduction::Dropped { total: None } => of_argument(true),
            SignReduction::Dropped { total: Some(total) } => {
                of_argument(true).map(|one| one.subtracted_from(total))
            }
        };
        let mut allowed: AllowedLevels =
            of_argument(false).into_iter().chain(of_negative).reduce(AllowedLevels::intersect)?;
        if self.is_unsigned {
            allowed.limits[0] = allowed.limits[0].max(0.0);
        }
        Some(allowed)
    }

    /// Writes the steps from the argument to the result. `level` writes those from the key to the
    /// level.
    pub fn write(
        &self,
        body: &mut Body<'_>,
        argument: &Expr,
        level: impl FnOnce(&mut Body<'_>, &Expr) -> Expr,
    ) -> Expr {
        let is_negative: Condition = if self.has_float_keys() {
            argument.is_at_least(SIGN_BIT)
        } else {
            argument.is_below(0)
        };
        let size: Expr = match self.has_float_keys() {
            true => body.bind("size", argument.modulo_bits(u32::BITS - 1)),
            false => absolute_value(body, argument),
        };
        if self.identity_below > 0 {
            body.explain(|| {
                format!(
                    "An argument nearer to zero than {} is its own result.",
                    Coding::Float.show(self.identity_below)
                )
            });
            body.leave_if(size.is_below(self.identity_below), argument);
        }
        let key: Expr = match self.sign {
            SignReduction::Kept if self.has_float_keys() => float_rank(body, argument, &size),
            SignReduction::Kept => argument.clone(),
            SignReduction::Dropped { .. } => size,
        };
        let level: Expr = body.block("level", |body| level(body, &key.within(self.keys)));
        let level: Expr = if self.is_unsigned { level.within(WORDS) } else { level };
        self.write_result(body, level, is_negative)
    }

    /// Writes the steps from the level to the result. An odd float is negated by its sign bit, and
    /// any other reflection is a subtraction from the total.
    fn write_result(&self, body: &mut Body<'_>, mut level: Expr, is_negative: Condition) -> Expr {
        let own_sign: i128 =
            if self.scale == (LevelScale::FloatBits { is_negative: true }) { SIGN_BIT } else { 0 };
        let mut sign: Expr = own_sign.into();
        if let SignReduction::Dropped { total: Some(total) } = self.sign {
            body.explain(|| {
                "A negative argument takes its result from the positive one, by the curve's \
                 odd symmetry."
                    .to_owned()
            });
            match total == 0 && self.scale != LevelScale::Whole {
                true => sign = body.select("sign", is_negative, own_sign ^ SIGN_BIT, own_sign),
                false => {
                    level = body.select("level", is_negative, Expr::from(total) - &level, &level)
                }
            }
        }
        let result: Expr = self.scale.write(body, level);
        if sign.as_constant() == Some(0) { result } else { result ^ sign }
    }
}

/// Decides whether to drop the sign.
///
/// It is dropped if the function is even, or odd about some level. A domain with only one sign
/// drops it too, if its arguments are floats, or are negative and not listed. The symmetries of a
/// list, and those that have to keep an order, are left to the bounds.
fn sign_reduction(
    Curve { promise, sample, listed_bounds }: &Curve,
    scale: LevelScale,
) -> SignReduction {
    // The largest size that has both signs in the domain.
    let shared: i128 = promise.domain.most.min(-promise.domain.least);
    if shared <= 0 {
        let is_whole: bool = promise.arguments == Coding::Whole;
        let is_kept: bool = is_whole && (promise.domain.least >= 0 || listed_bounds.is_some());
        return if is_kept { SignReduction::Kept } else { SignReduction::Dropped { total: None } };
    }
    if promise.function().is_none() || promise.trend.is_some() {
        return SignReduction::Kept;
    }
    let pair = |size: i128| [size, -size].map(|rank| promise.value_ranked(rank));
    // Only a float has a negative zero.
    let min_size: i128 = (promise.arguments == Coding::Whole).into();
    let sizes =
        sample.some_ranks(TESTED_RANKS).chain([0]).map(|rank| rank.abs().clamp(min_size, shared));
    let pairs: Vec<[f64; 2]> = sizes.map(pair).collect();
    let always = |gap: &dyn Fn([f64; 2]) -> f64| {
        pairs.iter().all(|&pair| gap(pair).abs() <= SYMMETRY_SHARE * promise.allowance.at(pair[0]))
    };
    let sum: f64 = pair(shared).iter().sum();
    // A total other than 0 puts the zeros of the two halves at different levels, and one dead zone
    // could not serve both.
    let has_zeros: bool = promise.zero_threshold.is_some() && sample.crossing(promise).is_some();
    let may_have_total: bool = !matches!(scale, LevelScale::FloatBits { .. }) && !has_zeros;
    if always(&|[one, other]| one - other) {
        SignReduction::Dropped { total: None }
    } else if always(&|[one, other]| one + other) {
        SignReduction::Dropped { total: Some(0) }
    } else if may_have_total && always(&|[one, other]| one + other - sum) {
        SignReduction::Dropped { total: Some(scale.level(sum).round() as i128) }
    } else {
        SignReduction::Kept
    }
}

/// The rank of the power of two below which each float is near enough to the function's value to be
/// its own result. It is 0 unless the error is relative, since only then do tiny arguments need
/// such a shortcut.
fn identity_below(promise: &Approximation, sample: &AdaptiveSample) -> i128 {
    let has_floats: bool = [promise.arguments, promise.results] == [Coding::Float; 2];
    if !has_floats || promise.allowance.share == 0.0 || promise.trend.is_some() {
        return 0;
    }
    let powers = (0..SIGN_BIT >> MANTISSA_BITS).map(|exponent| exponent << MANTISSA_BITS);
    let ranks = powers.flat_map(|power| [power, -power]).filter(|&rank| promise.domain.has(rank));
    let is_changed = |&rank: &i128| {
        let (own, value) = (Coding::Float.value_ranked(rank), promise.value_ranked(rank));
        (own - value).abs() > IDENTITY_SHARE * promise.allowance.share * value.abs()
            || !promise.limits_at(Coding::Float.number_ranked(rank), value).has(rank)
    };
    let first_changed: Option<i128> = ranks
        .chain(sample.ranks.iter().chain(&promise.exact_at).copied())
        .filter(is_changed)
        .map(i128::abs)
        .min();
    let power: i128 = first_changed
        .map_or(SIGN_BIT - 1, |size| (size - 1).max(0) >> MANTISSA_BITS << MANTISSA_BITS);
    let min_size: i128 = promise.domain.least.max(-promise.domain.most);
    if power > min_size { power } else { 0 }
}
