//! An array that is too large for the target's compilers, as several parts behind one helper.

use std::sync::Arc;

use super::scope::numbered;
use super::spelling::Storage;
use crate::Lookup;
use crate::program::{Array, Expr, Function, Interval, Program, Role};
use crate::verify::Verified;

/// The lookup's program, with each array that the language could not hold read through its parts.
pub(super) fn within_limit(lookup: &Lookup, storage: Storage) -> Verified {
    let (whole, limit): (&Verified, usize) = (&lookup.verified, lookup.target.largest_array());
    let mut parted: Verified = whole.clone();
    if !storage.limits_arrays || limit == usize::MAX {
        return parted;
    }
    let names = numbered(whole.contents().map(|(id, _)| whole.program().arrays[id].1.name));
    for ((id, contents), name) in whole.contents().zip(names) {
        let (array, role): &(Arc<Array>, Role) = &whole.program().arrays[id];
        let (_, printed, _) =
            storage.stored(array, contents, storage.spelling(array, *role, lookup.is_compact));
        if printed.len() > limit {
            // Half of the limit leaves room for any spelling.
            let step: usize = limit.div_ceil(2) / array.element_size();
            let add = |program: &mut Program| {
                let chooser: Function = chooser(program, array, *role, contents, step);
                program.add(format!("choose_{name}"), chooser)
            };
            parted
                .read_through(id, add)
                .unwrap_or_else(|error| panic!("the parts of the {name}: {error}"));
        }
    }
    parted
}

/// A part has the `step` elements at which a read may start, and those that such a read reaches.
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
