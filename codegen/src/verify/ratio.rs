//! The ratio of two sizes as a fraction, on which a function of an angle depends.
//!
//! For 0 ≤ `smaller` ≤ `larger` ≤ `largest`, the result r has `bits` bits, and
//!
//! ```text
//! r <= smaller * 2^bits / larger <= r + 1          and r = 0 if both are 0
//! ```
//!
//! A core that has no divider takes a restoring division, in one variable. Its high bits are the
//! remainder, which is at most `larger`, and its low bits gather the quotient. Each turn doubles
//! both. If the variable is then above `larger`, shifted to the remainder's place, it loses that
//! and gains a 1, which keeps the remainder from 0 to `larger`. So at the end, `smaller * 2^bits` is
//! r times `larger`, plus such a remainder.
//!
//! Proofs over ranges rely on that bound, which is argued here and not checked by the machine. As
//! with the [high product](mod@super::high_product), a helper may claim it only if it is this very
//! function.

use crate::program::{Body, Expr, Function, Interval, Program};

/// Builds one of the two functions that may implement `Intrinsic::Ratio`.
pub(crate) fn ratio(program: &mut Program, bits: u32, largest: u32, divides: bool) -> Function {
    let (sizes, ratios) = (Interval::new(0, largest), Interval::below(1 << bits));
    program.function(&[("smaller", sizes), ("larger", sizes)], |body, sizes| {
        let (smaller, larger) = (&sizes[0], &sizes[1]);
        if divides {
            let dividend: Expr =
                body.select("dividend", smaller.is_above(0), (smaller << bits) - 1, 0);
            let divisor: Expr = body.select("divisor", larger.is_above(0), larger, 1);
            let dividend: Expr = dividend.within(Interval::new(0, i128::MAX));
            return (dividend / divisor.within(Interval::new(1, largest))).within(ratios);
        }
        let divisor: Expr = body.define("divisor", larger << bits);
        let all = Interval::new(0, 2 * divisor.interval.most + ratios.most);
        let both: Expr = body.variable("both", all, smaller << bits);
        let turn = |body: &mut Body<'_>| {
            body.assign(&both, &both * 2);
            let reduced: Expr = ((&both - &divisor).within(all) + 1).within(all);
            body.assign(&both, body.choice(both.is_above(&divisor), reduced, &both));
        };
        // With words, counting costs nearly as much as a turn does. So each round then has two.
        let per_round: u32 = if body.is_bytewise() || bits < 2 { 1 } else { 2 };
        (0..bits % per_round).for_each(|_| turn(body));
        let count: u32 = bits / per_round;
        let rounds: Expr = body.variable("rounds", Interval::new(0, count), count.into());
        body.repeat(rounds.differs_from(0), count, |body| {
            (0..per_round).for_each(|_| turn(body));
            body.assign(&rounds, &rounds - 1);
        });
        both.modulo_bits(bits)
    })
}
