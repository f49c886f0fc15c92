//! The C printer. Its output is C99 and C++, for any byte order and an `int` of 16 bits or more.

mod arguments;
mod data;
mod extras;
mod functions;
mod many;
mod names;
mod placement;
mod returned;
mod sharing;
mod steps;
mod texts;
mod vector_sets;
mod vectors;

use names::private;

use super::listing::Listing;
use super::spelling::{LONGEST_LIST, Storage};
use crate::Lookup;
use crate::program::{IntType, Node, Operator};

/// C99 promises only 4,095 characters in a literal, and MSVC 65,535.
const STORAGE: Storage = Storage {
    longest_list: LONGEST_LIST,
    has_rows: true,
    checks_bounds: false,
    limits_arrays: true,
};

const SIGNED_SHIFTS: &str = "\
// C leaves the right shift of a negative number to the compiler. This code needs it to round down.
#if (-5 >> 1) != -3
#error \"this table needs a right shift that keeps the sign\"
#endif
";

pub(super) fn print(lookup: &Lookup) -> String {
    let (name, listing) = (&lookup.name, Listing::new(lookup, STORAGE));
    let mut parts: Vec<String> = vec![format!(
        "// clang-format off\n\
         #ifndef {name}_INCLUDED\n#define {name}_INCLUDED\n\n\
         #include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n\
         #ifdef __cplusplus\n\
         #define {name}_AS(type, value) static_cast<type>(value)\n\
         #else\n\
         #define {name}_AS(type, value) ((type)(value))\n\
         #endif\n"
    )];
    parts.extend(shifts_negative_numbers(&listing).then(|| SIGNED_SHIFTS.to_owned()));
    parts.extend((!listing.arrays.is_empty()).then(|| placement::macros(&listing)));
    parts.extend(sharing::private_parts(&listing));
    parts.extend(functions::public_parts(&listing));
    parts.push("#endif\n// clang-format on\n".to_owned());
    parts.join("\n")
}

fn shifts_negative_numbers(listing: &Listing<'_>) -> bool {
    listing.has_expression(|expr| {
        matches!(&*expr.node, Node::Binary { operator: Operator::ShiftRight, left, .. } if left.interval.least < 0)
    })
}

fn int_type(ty: IntType) -> String {
    format!("{}int{}_t", if ty.is_signed { "" } else { "u" }, ty.bits)
}

fn cast(lookup: &Lookup, ty: &str, value: &str) -> String {
    format!("{}_AS({ty}, {value})", lookup.name)
}
