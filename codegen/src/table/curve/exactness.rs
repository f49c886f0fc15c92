//! The results that people take for granted: `sin(0)` is 0, a lamp goes right off, and `ln` is
//! negative below 1. A lookup could miss each and still be within its error, but its user would see
//! a bug.
//!
//! So a promise has two more clauses by default:
//!
//! - **Exact points.** At the ends of the domain, at 0, and for a float at 1, a value that is a
//!   whole number is returned exactly. The user may list more arguments, which give their nearest
//!   results.
//! - **Zeros and signs.** If the values are computed, a zero gives zero and no result has the wrong
//!   sign.

use super::CurveRequest;
use crate::Error;
use crate::program::{Coding, Interval};
use crate::table::{Axes, Field};
use crate::verify::Approximation;

/// Doubles make `sin(pi)` 1.2e-16, and more after many periods. A value counts as a whole number if
/// it is off by less than this share of the curve's scale. A larger share would take in true small
/// values.
const ROUNDING: f64 = 1.0 / (1_u64 << 40) as f64;

/// No curve's scale counts as more than this, so that a steep one keeps its small values.
const LARGEST_SCALE: f64 = (1 << 20) as f64;

/// The most arguments that a user may list. Each may cost a test in the lookup.
const MAX_LISTED: u128 = 1024;

/// Sets the promise's exact points to those that the user has listed. `with_defaults` adds the
/// default ones, and the clause on zeros and signs.
pub(super) fn add_to(
    promise: &mut Approximation,
    with_defaults: bool,
    field: &Field,
    request: &CurveRequest,
    axes: &Axes,
) -> Result<(), Error> {
    Error::check_range(
        "the number of exact points",
        request.exact_at.len() as u128,
        0,
        MAX_LISTED,
    )?;
    let listed = request.exact_at.iter().map(|&argument| rank_of(argument, promise, axes));
    let mut ranks: Vec<i128> = listed.collect::<Result<_, _>>()?;
    if with_defaults {
        let Interval { least, most } = promise.limits;
        let [lowest, highest] = [least, most].map(|rank| promise.results.value_ranked(rank));
        let noise: f64 = ROUNDING * highest.max(-lowest).min(LARGEST_SCALE);
        let zero: f64 = noise.min(promise.allowance.units);
        ranks.extend(
            default_ranks(promise, axes).into_iter().filter(|&rank| is_whole(promise, rank, zero)),
        );
        promise.zero_threshold = field.is_computed.then_some(zero);
        if field.is_computed && lowest.abs().min(highest.abs()) <= zero {
            promise.limits = promise.limits.union(Interval::only(0));
        }
    }
    let first: i128 = promise.domain.least;
    ranks.retain(|&rank| field.mask().is_none_or(|matters| matters[(rank - first) as usize]));
    ranks.sort_unstable();
    ranks.dedup();
    promise.exact_at = ranks;
    Ok(())
}

/// The rank of an argument that the user has listed. Fails unless the table has that argument.
fn rank_of(argument: f64, promise: &Approximation, axes: &Axes) -> Result<i128, Error> {
    let rank: i128 = promise.arguments.nearest_rank(argument);
    let is_argument: bool = promise.arguments == Coding::Float || argument.fract() == 0.0;
    match axes.parameters.len() {
        1 if is_argument && promise.domain.has(rank) => Ok(rank),
        1 => Err(Error::NoArgument { argument: argument.to_string() }),
        _ => Err(Error::Unsupported("exact points can be listed only for one dimension")),
    }
}

/// The ranks that are exact by default if their values are whole: the ends, 0, and for a float 1.
/// With several dimensions, they are the corners and the origin.
fn default_ranks(promise: &Approximation, axes: &Axes) -> Vec<i128> {
    let Interval { least, most } = promise.domain;
    if axes.parameters.len() == 1 {
        let one = (promise.arguments == Coding::Float).then(|| Coding::Float.nearest_rank(1.0));
        return [least, most, 0]
            .into_iter()
            .chain(one)
            .filter(|&rank| promise.domain.has(rank))
            .collect();
    }
    let (mut corners, mut origin): (Vec<i128>, Option<i128>) = (vec![0], Some(0));
    for domain in axes.parameters.iter().map(|axis| axis.domain) {
        let length = domain.count() as i128;
        corners = corners.iter().flat_map(|row| [row * length, (row + 1) * length - 1]).collect();
        origin = origin.filter(|_| domain.has(0)).map(|row| row * length - domain.least);
    }
    corners.into_iter().chain(origin).collect()
}

/// Whether the value at this rank is a whole number but for rounding, and one that a result can be.
fn is_whole(promise: &Approximation, rank: i128, zero: f64) -> bool {
    let value: f64 = promise.value_ranked(rank);
    let nearest: f64 = promise.results.value_ranked(promise.results.nearest_rank(value));
    let noise: f64 = (ROUNDING * value.abs()).min(promise.allowance.at(value));
    let is_zero: bool = value.abs() <= zero && (nearest == 0.0 || promise.results == Coding::Whole);
    is_zero || (nearest.fract() == 0.0 && (nearest - value).abs() <= noise)
}
