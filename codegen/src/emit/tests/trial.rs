//! Makes a printable lookup of a program that belongs to no table.

use crate::program::{Getter, Interval, Program, Signature};
use crate::verify::{Claim, Proof, Verified};
use crate::{Lookup, Target};

/// A lookup of two arguments, and some pairs to try it on.
pub type Trial = (Lookup, Vec<[i128; 2]>);

/// The lookup `tNUMBER`, to be tried on each pair of these arguments. The verifier checks that its
/// steps are safe there, and accepts any answer.
pub fn trial(number: usize, program: Program, getter: Getter, arguments: [Vec<i128>; 2]) -> Trial {
    let points = arguments.each_ref().map(|all| all.iter().copied().map(Interval::only).collect());
    let signatures = vec![Signature::new("get", Vec::new())];
    let claim = Claim {
        oracle: Box::new(|_, _, _| true),
        proof: Proof::SomePoints(points.to_vec()),
        ..Claim::everywhere(Getter { signatures, ..getter }, |_, _| 0)
    };
    let verified = Verified::new(program, vec![claim]).unwrap();
    let lookup = Lookup::new(format!("t{number}").parse().unwrap(), verified, Target::Generic);
    let [firsts, seconds] = arguments;
    (lookup, firsts.iter().flat_map(|&i| seconds.iter().map(move |&j| [i, j])).collect())
}
