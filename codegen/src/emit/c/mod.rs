//! The C printer. Its output is C99 and C++, for any byte order and an `int` of 16 bits or more.

mod data;
mod entries;
mod placement;
mod returned;
mod steps;
mod strings;

use super::Lookup;
use crate::program::{IntType, Scalar};

pub(super) fn print(lookup: &Lookup) -> String {
    let (name, data) = (&lookup.name, lookup.data());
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
    parts.extend(data::parts(lookup, &data));
    parts.extend(entries::parts(lookup, &data));
    parts.push("#endif\n// clang-format on\n".to_owned());
    parts.join("\n")
}

fn word_type(ty: IntType) -> String {
    scalar_type(ty.into())
}

fn scalar_type(scalar: Scalar) -> String {
    match scalar {
        Scalar::Bool => "bool".to_owned(),
        Scalar::Unsigned(bits) => format!("uint{bits}_t"),
        Scalar::Signed(bits) => format!("int{bits}_t"),
        Scalar::Char | Scalar::Label => word_type(scalar.int_type()),
        Scalar::Float(32) => "float".to_owned(),
        Scalar::Float(_) => "double".to_owned(),
    }
}
