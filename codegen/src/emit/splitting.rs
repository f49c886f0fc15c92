//! Splits an array that is too large for the target's compilers into several, behind one helper.
//!
//! On AVR no object may have more than 32,767 bytes. An array of 30,000 16-bit numbers thus becomes
//! four, and each read of it becomes a call of:
//!
//! ```text
//! choose_values(at):
//!     if at < 8192:  return values[at]
//!     if at < 16384: return values2[at - 8192]
//!     if at < 24576: return values3[at - 16384]
//!     return values4[at - 24576]
//! ```
//!
//! The helper is added to the program, so the verifier checks it at every index.

use std::sync::Arc;

use super::array::array_names;
use super::spelling::ArrayRules;
use crate::Lookup;
use crate::program::{Array, Expr, Function, Interval, Program, Role};
use crate::verify::Verified;

/// The lookup's program, with each array that the language could not hold read through its parts.
pub(super) fn within_limit(lookup: &Lookup, rules: ArrayRules) -> Verified {
    let (whole, limit): (&Verified, usize) = (&lookup.verified, lookup.target.largest_array());
    let mut split: Verified = whole.clone();
    if !rules.limits_arrays || limit == usize::MAX || lookup.is_unpacked {
        return split;
    }
    let names = array_names(whole, lookup.is_compact);
    for ((id, contents), name) in whole.contents().zip(names) {
        let original @ (array, role) = &whole.program().arrays[id];
        let (_, printed, _) = rules.stored(array, contents, rules.spelling(lookup, id, original));
        if printed.len() > limit {
            // Half of the limit leaves room for any spelling.
            let step: usize = limit.div_ceil(2) / array.element_size();
            let add = |program: &mut Program| {
                let chooser: Function = chooser(program, array, *role, contents, step);
                program.add(format!("choose_{name}"), chooser)
            };
            split
                .read_through(id, add)
                .unwrap_or_else(|error| panic!("the parts of the {name}: {error}"));
        }
    }
    split
}

/// Adds the parts of an array to the program, and returns the function that reads the right one.
///
/// Each part serves `step` indices. Where one read joins several elements, the parts overlap, so
/// that no read spans two.
fn chooser(
    program: &mut Program,
    array: &Array,
    role: Role,
    contents: &[u8],
    step: usize,
) -> Function {
    let reads: usize = array.indices().count() as usize;
    let function: Function = program.function(&[("at", array.indices())], |body, at| {
        let mut item: Expr = 0.into();
        for start in (0..reads).step_by(step) {
            let end: usize = reads.min(start + step);
            let (length, size) = (end - start + array.window - 1, array.element_size());
            let bytes: Vec<u8> = contents[start * size..][..length * size].to_vec();
            let (packing, contents) = (array.packing.clone(), Box::new(move || bytes.clone()));
            let part = Arc::new(Array { length, packing, contents, ..*array });
            let within: Expr = at[0].within(Interval::new(start as i128, end as i128 - 1));
            item = body.element(&part, role, &(within - start));
            if end < reads {
                body.leave_if(at[0].is_below(end), &item);
            }
        }
        item
    });
    function.returning(array.read_type())
}
