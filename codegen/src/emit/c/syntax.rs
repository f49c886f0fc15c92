//! The smallest pieces of C: integer types, literals, casts and comments.

use crate::Lookup;
use crate::program::IntType;

/// The type's name in stdint.h.
pub(super) fn int_type(ty: IntType) -> String {
    format!("{}int{}_t", if ty.is_signed { "" } else { "u" }, ty.bits)
}

/// A constant of this type. The least of a wide signed type is written as a difference, since C has
/// no literal for it, and older C++ hides the macro.
pub(super) fn literal(value: i128, ty: IntType) -> String {
    match ty {
        IntType { bits: 32.., is_signed: true } if value == ty.interval().least => {
            format!("({} - 1)", value + 1)
        }
        IntType { bits: 16.., is_signed: false } => format!("{value}u"),
        _ => value.to_string(),
    }
}

/// A cast, through the macro that [`cast_macro`] defines.
pub(super) fn cast(lookup: &Lookup, ty: &str, value: &str) -> String {
    format!("{}_AS({ty}, {value})", lookup.name)
}

/// The definition of `NAME_AS`, which spares C++ the warning of an old-style cast.
pub(super) fn cast_macro(lookup: &Lookup) -> String {
    let name: String = lookup.prefixed("AS");
    format!(
        "#ifdef __cplusplus\n\
         #define {name}(type, value) static_cast<type>(value)\n\
         #else\n\
         #define {name}(type, value) ((type)(value))\n\
         #endif\n"
    )
}

pub(super) fn comment(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    lines.into_iter().map(|line| format!("// {}\n", line.as_ref())).collect()
}
