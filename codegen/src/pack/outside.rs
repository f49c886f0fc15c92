//! The steps that deal with an argument outside its domain: they clamp it, wrap it or reject it.
//!
//! ```text
//! domain 10..=14     argument   7   12   16
//!                    clamped   10   12   14
//!                    wrapped   12   12   11
//! ```
//!
//! A clamp or a wrap is a helper of its own, through which the argument passes before anything else
//! uses it. The verifier can then prove that helper for every argument, and the rest of the lookup
//! on the domain alone. A float comes as its bits, and is compared by its [rank](float_rank), with
//! integer steps alone.

use crate::Outside;
use crate::layout::arithmetic::float_rank;
use crate::program::{Body, Coding, Expr, IntType, Interval, Parameter, Program, SIGN_BIT};

/// Adds a helper that clamps or wraps any argument into its domain, and returns the helper's
/// number. Without `may_divide`, a wrap uses no division.
pub(super) fn add_clamp_or_wrap(
    program: &mut Program,
    &Parameter { name, ty, domain }: &Parameter,
    rule: Outside,
    may_divide: bool,
) -> usize {
    let adjuster = program.function(&[(name, ty.interval())], |body, arguments| match rule {
        Outside::Clamp => {
            body.guard(&arguments[0], domain, [domain.least.into(), domain.most.into()]);
            arguments[0].within(domain)
        }
        Outside::Wrap => wrapped(body, &arguments[0], domain, may_divide),
    });
    let verb: &str = if rule == Outside::Clamp { "clamp" } else { "wrap" };
    program.add(format!("{verb}_{name}"), adjuster)
}

/// Adds a helper that clamps a float, given as its bits, and returns the helper's number.
pub(super) fn add_float_clamp(
    program: &mut Program,
    &Parameter { name, ty, domain }: &Parameter,
) -> usize {
    let adjuster = program.function(&[(name, ty.interval())], |body, arguments| {
        let (bits, size) = (&arguments[0], body.bind("size", &arguments[0] & (SIGN_BIT - 1)));
        let rank: Expr = float_rank(body, bits, &size);
        body.leave_if(rank.is_below(domain.least), Coding::Float.number_ranked(domain.least));
        body.leave_if(rank.is_above(domain.most), Coding::Float.number_ranked(domain.most));
        bits.within(Coding::Float.hull(domain))
    });
    program.add("clamp_float", adjuster)
}

/// Writes a test that ends the getter with `answer`, unless the float with these `bits` has one of
/// these `ranks`.
pub(super) fn guard_float(body: &mut Body<'_>, bits: &Expr, ranks: Interval, answer: Expr) {
    if let [run] = Coding::Float.runs(ranks)[..] {
        return body.guard(bits, run, [answer.clone(), answer]);
    }
    let largest: Expr = match -ranks.least == ranks.most {
        true => ranks.most.into(),
        false => body.select("largest", bits.is_at_least(SIGN_BIT), -ranks.least, ranks.most),
    };
    body.leave_if((bits & (SIGN_BIT - 1)).is_above(largest), answer);
}

/// Writes `least + (argument - least) mod length`, for the domain's `least` and `length`.
fn wrapped(body: &mut Body<'_>, argument: &Expr, domain: Interval, may_divide: bool) -> Expr {
    let (length, ty) = (domain.count() as i128, argument.ty);
    if length.count_ones() == 1 {
        return ((argument - domain.least) & (length - 1)) + domain.least;
    }
    // The remainder is taken of the distance from the least value of the argument's type, which is
    // never negative. It is then rotated to count from the start of the domain.
    let lowest: i128 = ty.interval().least;
    let rest: Expr = if may_divide {
        body.bind("rest", (argument - lowest) % length)
    } else {
        let offset = (argument - domain.least) & IntType::unsigned(ty.bits).interval().most;
        body.leave_if(offset.is_below(length), argument.within(domain));
        remainder_by_loop(body, argument - lowest, length)
    };
    let offsets = Interval::below(length as usize);
    let offset: Expr = match (lowest - domain.least).rem_euclid(length) {
        0 => rest,
        rotation => {
            // With a tighter interval, constant folding could remove one side of the choice, and
            // the proof has to see both.
            let loose = Interval::new(0, length);
            let (rest, room) = (body.variable("place", loose, rest), length - rotation);
            let [past_end, within_end] =
                [&rest - room, &rest + rotation].map(|sum| sum.within(loose));
            body.select("offset", rest.is_at_least(room), past_end, within_end)
        }
    };
    offset.within(offsets) + domain.least
}

/// Writes a remainder by binary long division, without the quotient. That is a fraction of the size
/// of a library's routine.
fn remainder_by_loop(body: &mut Body<'_>, number: Expr, divisor: i128) -> Expr {
    let doublings: u32 = (number.interval.most / divisor).ilog2();
    let rest = body.variable("rest", number.interval, number);
    let multiple = body.variable("multiple", rest.interval, (divisor << doublings).into());
    body.repeat(multiple.is_at_least(divisor), doublings + 1, |body| {
        let less = (&rest - &multiple).within(rest.interval);
        body.assign(&rest, body.choice(rest.is_at_least(&multiple), less, &rest));
        body.assign(&multiple, &multiple >> 1);
    });
    rest.within(Interval::below(divisor as usize))
}
