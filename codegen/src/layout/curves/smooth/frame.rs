//! A function as its pieces see it: from a key, which may have lost its sign, to a level.

use super::Survey;
use super::levels::{Allowed, Scale};
use crate::layout::arithmetic::{WORDS, float_rank, size_of};
use crate::layout::curves::cut::furthest;
use crate::layout::curves::forms::exponent;
use crate::program::{Body, Coding, Condition, Expr, Interval, MANTISSA_BITS, SIGN_BIT};
use crate::verify::Course;

/// A symmetry is tested at so many of the survey's arguments.
pub(super) const TESTED_RANKS: usize = 256;

/// A symmetry may use up this share of the allowed error.
pub(super) const SYMMETRY_SHARE: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sign {
    /// The key is the argument's rank.
    Kept,
    /// The key is the rank of its size. For a function that is not even, the level of a negative
    /// argument is that of its size, taken from a total.
    Dropped { total: Option<i128> },
}

#[derive(Clone)]
pub(super) struct Frame {
    pub course: Course,
    pub sign: Sign,
    pub scale: Scale,
    pub keys: Interval,
    /// A float whose size has a lower rank than this is its own result.
    pub unchanged_below: i128,
    /// Whether no level is negative, which makes a float quicker to put together.
    is_unsigned: bool,
}

/// The scales that may suit the function. For `unchanged_below`, see [`Frame`].
pub(super) fn scales(course: &Course, survey: &Survey, unchanged_below: i128) -> Vec<Scale> {
    if course.results == Coding::Whole {
        return vec![Scale::Whole];
    }
    let changed = survey.ranks.iter().copied().filter(|rank| rank.abs() >= unchanged_below);
    let errors = changed.map(|rank| course.allowance.at(course.value_ranked(rank)));
    let [least, most] = survey.extremes;
    let fixed: Option<Scale> = Scale::fixed(most.max(-least), errors.fold(f64::MAX, f64::min));
    let patterns = [false, true].map(|is_negative| Scale::Pattern { is_negative });
    fixed.into_iter().chain(patterns).collect()
}

impl Frame {
    /// `None` if the scale is a pattern, and some value has the other sign.
    pub fn new(
        course: &Course,
        survey: &Survey,
        scale: Scale,
        unchanged_below: i128,
    ) -> Option<Self> {
        let sign: Sign = sign(course, survey, scale);
        let Interval { least, most } = course.domain;
        let keys: Interval = match sign {
            Sign::Kept => course.domain,
            Sign::Dropped { .. } => {
                let [smallest, largest] = [least.max(-most).max(unchanged_below), most.max(-least)];
                Interval::new(smallest.min(largest), largest)
            }
        };
        let frame =
            Self { course: course.clone(), sign, scale, keys, unchanged_below, is_unsigned: false };
        let may_be_unsigned = |key: i128| {
            let allowed: Option<Allowed> = frame.allowed(frame.value_of(key));
            allowed.is_none_or(|allowed| allowed.near[0] + 3.0 * allowed.near[1] >= 0.0)
        };
        let is_unsigned: bool =
            scale != Scale::Whole && frame.surveyed_keys(survey).into_iter().all(may_be_unsigned);
        (is_unsigned || !matches!(scale, Scale::Pattern { .. }))
            .then_some(Self { is_unsigned, ..frame })
    }

    pub fn has_float_keys(&self) -> bool {
        self.course.arguments == Coding::Float
    }

    pub fn value_of(&self, key: i128) -> f64 {
        self.course.arguments.value_ranked(key)
    }

    /// The keys of the survey's arguments, in order.
    pub fn surveyed_keys(&self, survey: &Survey) -> Vec<i128> {
        let key = |&rank: &i128| if self.sign == Sign::Kept { rank } else { rank.abs() };
        let mut keys: Vec<i128> =
            survey.ranks.iter().map(key).filter(|&key| self.keys.has(key)).collect();
        keys.extend([self.keys.least, self.keys.most]);
        keys.sort_unstable();
        if matches!(self.scale, Scale::Pattern { .. }) {
            let bends: Vec<i128> =
                keys.windows(2).filter_map(|pair| self.bend(pair[0], pair[1])).collect();
            keys.extend(bends);
            keys.sort_unstable();
        }
        keys.dedup();
        keys
    }

    /// A key between these at which the least size allowed passes a power of two, where its pattern bends.
    fn bend(&self, first: i128, last: i128) -> Option<i128> {
        let octave = |key: i128| {
            let size: f64 = self.function(self.value_of(key)).abs();
            exponent((size - self.course.allowance.at(size)).abs())
        };
        let is_alike = |steps: usize| octave(first + steps as i128) == octave(first);
        let steps = (last - first) as usize;
        (!is_alike(steps)).then(|| first + furthest((0, steps), 1, is_alike) as i128)
    }

    /// The function at the value of a key, or anywhere else.
    pub fn function(&self, at: f64) -> f64 {
        let is_negative: bool =
            self.sign != Sign::Kept && self.course.domain.most < -self.course.domain.least;
        match self.sign {
            Sign::Dropped { total: None } if is_negative => self.course.function.at(-at),
            _ => self.course.function.at(at),
        }
    }

    pub fn level(&self, at: f64) -> f64 {
        self.scale.level(self.function(at))
    }

    /// What all arguments allow whose key has this value. `None` if no argument has.
    pub fn allowed(&self, at: f64) -> Option<Allowed> {
        let Course { function, arguments, domain, results, limits, allowance, .. } = &self.course;
        let ends = arguments.value_ranked(domain.least)..=arguments.value_ranked(domain.most);
        let limits: [f64; 2] = [limits.least, limits.most].map(|rank| results.value_ranked(rank));
        let is_changed: bool = at.abs() >= self.value_of(self.unchanged_below);
        let of_argument = |argument: f64| {
            (is_changed && ends.contains(&argument)).then(|| {
                let value: f64 = function.at(argument);
                self.scale.allowed(value, allowance.at(value), limits)
            })
        };
        let of_negative: Option<Allowed> = match self.sign {
            Sign::Kept => None,
            _ if at == 0.0 && !self.has_float_keys() => None,
            Sign::Dropped { total: None } => of_argument(-at),
            Sign::Dropped { total: Some(total) } => {
                of_argument(-at).map(|one| one.taken_from(total))
            }
        };
        let mut allowed: Allowed =
            of_argument(at).into_iter().chain(of_negative).reduce(Allowed::and)?;
        if self.is_unsigned {
            allowed.limits[0] = allowed.limits[0].max(0.0);
        }
        Some(allowed)
    }

    /// The steps from the argument to the result. `level` writes those from the key to the level.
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
            false => size_of(body, argument),
        };
        if self.unchanged_below > 0 {
            body.explain(|| {
                format!(
                    "An argument nearer to zero than {} is its own result.",
                    Coding::Float.show(self.unchanged_below)
                )
            });
            body.leave_if(size.is_below(self.unchanged_below), argument);
        }
        let key: Expr = match self.sign {
            Sign::Kept if self.has_float_keys() => float_rank(body, argument, &size),
            Sign::Kept => argument.clone(),
            Sign::Dropped { .. } => size,
        };
        let level: Expr = body.block("level", |body| level(body, &key.within(self.keys)));
        let level: Expr = if self.is_unsigned { level.within(WORDS) } else { level };
        self.write_result(body, level, is_negative)
    }

    fn write_result(&self, body: &mut Body<'_>, mut level: Expr, is_negative: Condition) -> Expr {
        let own_sign: i128 =
            if self.scale == (Scale::Pattern { is_negative: true }) { SIGN_BIT } else { 0 };
        let mut sign: Expr = own_sign.into();
        if let Sign::Dropped { total: Some(total) } = self.sign {
            body.explain(|| {
                "The values for negative arguments mirror the others, upside down.".to_owned()
            });
            match total == 0 && self.scale != Scale::Whole {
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

/// The sign is dropped if the domain has only one, or the function is even or odd.
fn sign(course: &Course, survey: &Survey, scale: Scale) -> Sign {
    let shared: i128 = course.domain.most.min(-course.domain.least);
    if shared <= 0 {
        let is_whole_and_positive: bool =
            course.arguments == Coding::Whole && course.domain.least >= 0;
        return if is_whole_and_positive { Sign::Kept } else { Sign::Dropped { total: None } };
    }
    let pair = |size: i128| [size, -size].map(|rank| course.value_ranked(rank));
    // Only a float has a negative zero.
    let least_size: i128 = (course.arguments == Coding::Whole).into();
    let sizes =
        survey.some_ranks(TESTED_RANKS).chain([0]).map(|rank| rank.abs().clamp(least_size, shared));
    let pairs: Vec<[f64; 2]> = sizes.map(pair).collect();
    let always = |gap: &dyn Fn([f64; 2]) -> f64| {
        pairs.iter().all(|&pair| gap(pair).abs() <= SYMMETRY_SHARE * course.allowance.at(pair[0]))
    };
    let sum: f64 = pair(shared).iter().sum();
    let has_offset: bool = !matches!(scale, Scale::Pattern { .. });
    match () {
        () if always(&|[one, other]| one - other) => Sign::Dropped { total: None },
        () if always(&|[one, other]| one + other) => Sign::Dropped { total: Some(0) },
        () if has_offset && always(&|[one, other]| one + other - sum) => {
            Sign::Dropped { total: Some(scale.level(sum).round() as i128) }
        }
        () => Sign::Kept,
    }
}

/// The rank of the power of two below which a float is near enough to the function's value. It is
/// 0 unless an error that is a share of each value calls for that.
pub(super) fn unchanged_below(course: &Course, survey: &Survey) -> i128 {
    if [course.arguments, course.results] != [Coding::Float; 2] || course.allowance.share == 0.0 {
        return 0;
    }
    let powers = (0..SIGN_BIT >> MANTISSA_BITS).map(|exponent| exponent << MANTISSA_BITS);
    let ranks = powers.flat_map(|power| [power, -power]).filter(|&rank| course.domain.has(rank));
    let is_changed = |&rank: &i128| {
        let (own, value) = (Coding::Float.value_ranked(rank), course.value_ranked(rank));
        (own - value).abs() > 0.9 * course.allowance.share * value.abs() || !course.limits.has(rank)
    };
    let first_changed: Option<i128> =
        ranks.chain(survey.ranks.iter().copied()).filter(is_changed).map(i128::abs).min();
    let power: i128 = first_changed
        .map_or(SIGN_BIT - 1, |size| (size - 1).max(0) >> MANTISSA_BITS << MANTISSA_BITS);
    let least_size: i128 = course.domain.least.max(-course.domain.most);
    if power > least_size { power } else { 0 }
}
