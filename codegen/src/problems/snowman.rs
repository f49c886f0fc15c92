//! The snowman problem (堆雪人): its simulation, and the closed formula that replaces it.
//!
//! There are n layers of snow. In each of t minutes, m more fall, and then up to p snowmen are
//! built, of k layers each. The most that can be built is min(p·t, ⌊(n + m·t) / k⌋), since either
//! time or snow runs out. `docs/reference/problems.md` shows why no minute in between can be a
//! tighter limit.
//!
//! The 10¹¹ queries fit in no table. What the table holds is the fixed-point reciprocal ⌊65535 /
//! k⌋, so that a core without a divider can multiply instead, as in Barrett reduction. The
//! reciprocal is a little too small, so the estimated quotient may be one too low, and the
//! remainder shows when it is. With k = 7, whose reciprocal is 9362:
//!
//! ```text
//! snow    (snow * 9362) >> 16    left over    quotient
//! 100     14                     2            14
//!  98     13                     7            13 + 1
//! ```

use std::sync::Arc;

use crate::layout::{self, Plan};
use crate::program::{Body, Expr, Getter, Interval, Parameter, Program, Role};
use crate::verify::{Claim, Proof, Verified};
use crate::{Error, Lookup, Name, Target};

/// The most snow at the start, n, that the lookup takes.
pub const MAX_INITIAL_SNOW: u32 = 1000;

/// The most that the lookup takes for each of m, k, p and t.
pub const MAX_PARAMETER: u32 = 100;

/// One minute of the simulation, as things stand at its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Minute {
    /// Snowmen built in this minute.
    pub built: u64,
    /// Snowmen built so far.
    pub total: u64,
    /// Layers of snow left.
    pub snow: u64,
}

/// Each minute of the query `[n, m, k, p, t]`: m layers fall, then up to p snowmen are built, of k
/// layers each. With k = 0 snow is no limit.
pub fn minutes(query: [u32; 5]) -> impl Iterator<Item = Minute> {
    let [n, m, k, p, t] = query.map(u64::from);
    (0..t).scan(Minute { snow: n, ..Minute::default() }, move |minute, _| {
        let snow = minute.snow + m;
        let built = snow.checked_div(k).map_or(p, |enough_for| enough_for.min(p));
        *minute = Minute { built, total: minute.total + built, snow: snow - built * k };
        Some(*minute)
    })
}

/// The snowmen built by the end of the query `[n, m, k, p, t]`, minute by minute.
///
/// ```
/// assert_eq!(dabiao_codegen::snowman::simulate([3, 1, 2, 1, 3]), 3);
/// ```
pub fn simulate(query: [u32; 5]) -> u64 {
    minutes(query).last().map_or(0, |minute| minute.total)
}

/// The lookup: min(p·t, ⌊(n + m·t) / k⌋), with the division done by a reciprocal.
///
/// # Errors
/// Only for a bug in the generator.
pub fn lookup(name: Name) -> Result<Lookup, Error> {
    lookup_for(name, Target::default())
}

/// The same as [`lookup`], with arithmetic that suits the target.
///
/// # Errors
/// Only for a bug in the generator.
pub fn lookup_for(name: Name, target: Target) -> Result<Lookup, Error> {
    let reciprocals = (1..=i64::from(MAX_PARAMETER)).map(|k| i64::from(u16::MAX) / k).collect();
    let reciprocals = layout::whole_bytes(&Arc::new(reciprocals), target);
    verify_quotients(&reciprocals, target)?;

    let parameters = [
        Parameter::unsigned("n", 0, MAX_INITIAL_SNOW),
        Parameter::unsigned("m", 0, MAX_PARAMETER),
        Parameter::unsigned("k", 1, MAX_PARAMETER),
        Parameter::unsigned("p", 1, MAX_PARAMETER),
        Parameter::unsigned("t", 1, MAX_PARAMETER),
    ];
    let summary =
        "The most snowmen of k layers, at p a minute for t minutes, from n layers plus m a minute.";
    let mut program = Program::new(target.narrowest());
    let getter = Getter::checked(&mut program, "get", summary, &parameters, |body, query| {
        let [n, m, k, p, t] = std::array::from_fn(|at| &query[at]);
        body.explain(|| {
            "The answer is the lesser of p * t and (n + m * t) / k. A reciprocal, and \
            one correction, stand in for the division."
                .to_owned()
        });
        let snow = body.bind("snow", n + m * t);
        let by_snow = quotient(body, &reciprocals, &snow, k);
        let by_time = body.bind("by_time", p * t);
        body.min("least", &by_snow, by_time)
    });

    // The 10^11 queries cannot all be run. `verify_quotients` has covered every division, and the
    // steps around it take their types from their intervals, so they cannot overflow. What is left
    // to check is that the steps are put together rightly. For that, the lookup is compared with
    // the simulation at both ends of each range, and at points between them.
    let ends_and_middle = |Parameter { domain, .. }: &Parameter| {
        [domain.least, domain.least + 1, domain.most * 3 / 8, domain.most]
            .map(Interval::only)
            .to_vec()
    };
    let expected = |_, query: &[i128]| simulate(std::array::from_fn(|at| query[at] as u32)).into();
    let claim = Claim {
        proof: Proof::SomePoints(parameters.iter().map(ends_and_middle).collect()),
        ..Claim::everywhere(getter, expected)
    };
    Ok(Lookup::new(name, Verified::new(program, vec![claim])?, target))
}

/// Writes the steps for ⌊snow / k⌋: a multiplication by the reciprocal, and one correction.
fn quotient(body: &mut Body<'_>, reciprocals: &Plan, snow: &Expr, k: &Expr) -> Expr {
    const RECIPROCALS: Role =
        Role::new("reciprocals", "reciprocal", "65535 / k, rounded down, for k from 1");
    let reciprocal = reciprocals.item(body, RECIPROCALS, k - 1);
    let estimate = body.bind("estimate", (snow * reciprocal) >> 16);
    let left_over = (snow - &estimate * k).within(snow.interval);
    body.select("by_snow", left_over.is_below(k), &estimate, &estimate + 1)
}

/// Proves that [`quotient`] is exact for every amount of snow and every k.
///
/// The estimate never falls as the snow grows. So if the result is right at both ends of a run of
/// equal quotients, it is right within that run, and only the ends are checked.
fn verify_quotients(reciprocals: &Plan, target: Target) -> Result<(), Error> {
    let most_snow = MAX_INITIAL_SNOW + MAX_PARAMETER * MAX_PARAMETER;
    let parameters =
        [Parameter::unsigned("snow", 0, most_snow), Parameter::unsigned("k", 1, MAX_PARAMETER)];
    let mut program = Program::new(target.narrowest());
    let getter = Getter::checked(&mut program, "get", "", &parameters, |body, at| {
        quotient(body, reciprocals, &at[0], &at[1])
    });
    let claim = |k: u32| {
        let run_ends = (0..=most_snow / k)
            .flat_map(|quotient| [quotient * k, most_snow.min(quotient * k + k - 1)]);
        let cases = vec![run_ends.map(Interval::only).collect(), vec![Interval::only(k)]];
        Claim {
            proof: Proof::SomePoints(cases),
            ..Claim::everywhere(getter.clone(), |_, at| at[0] / at[1])
        }
    };
    Verified::new(program, (1..=MAX_PARAMETER).map(claim).collect()).map(drop)
}
