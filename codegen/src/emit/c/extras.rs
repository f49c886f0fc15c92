//! The optional items in C.

use super::functions::{comment, name_of};
use super::{cast, int_type};
use crate::Lookup;
use crate::lookup::{COUNT_SUMMARY, Copier};
use crate::program::IntType;

pub(super) fn parts(lookup: &Lookup) -> impl Iterator<Item = String> {
    let define = |count: u64| {
        let suffix: &str = if i64::try_from(count).is_ok() { "" } else { "u" };
        format!(
            "{}#define {} {count}{suffix}\n",
            comment([COUNT_SUMMARY]),
            lookup.prefixed("COUNT")
        )
    };
    let copy: Option<String> = lookup.extras.copier.as_ref().map(|copier| copy(lookup, copier));
    lookup.extras.count.map(define).into_iter().chain(copy)
}

/// Its sums are unsigned, so that none can overflow.
fn copy(lookup: &Lookup, copier: &Copier) -> String {
    let (name, value, get) =
        (lookup.prefixed("copy"), lookup.prefixed("value"), name_of(lookup, &copier.getter));
    let unsigned = IntType::unsigned(copier.ty.bits);
    let (ty, wide): (String, String) = (int_type(copier.ty), int_type(unsigned));
    let first: String =
        if copier.ty.is_signed { cast(lookup, &wide, "first") } else { "first".to_owned() };
    let start: String = match copier.indices.least {
        0 => first.clone(),
        least @ ..0 => format!("{first} + {}u", -least),
        least => format!("{first} - {least}u"),
    };
    let last: i128 = copier.indices.most - copier.indices.least;
    let is_past: String = if last == unsigned.interval().most {
        String::new()
    } else {
        format!("(start > {last}u) || ")
    };
    let index: String = format!("{first} + {}", cast(lookup, &wide, "at"));
    let index: String = if copier.ty.is_signed { cast(lookup, &ty, &index) } else { index };
    format!(
        "{}static inline bool {name}({ty} first, {value} *out, size_t count) {{
    const {wide} start = {start};
    if ((count > 0u) && ({is_past}((count - 1u) > ({last}u - start)))) {{
        return false;
    }}
    for (size_t at = 0; at < count; at++) {{
        (void){get}({index}, &out[at]);
    }}
    return true;
}}
",
        comment(copier.documentation())
    )
}
