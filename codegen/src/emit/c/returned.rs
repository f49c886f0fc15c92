//! The returned type in C. A tuple or an array is a struct there.

use super::scalar_type;
use crate::emit::Lookup;
use crate::emit::text::{self, INDENT};
use crate::program::{Entry, IntType, Output, Pattern, Scalar};

/// The member of a struct that only wraps an array.
const ITEMS: &str = "items";

pub(super) fn declarations(lookup: &Lookup, entry: &Entry) -> Vec<String> {
    let (name, returned) = (&lookup.name, &entry.returned);
    let mut parts: Vec<String> = Vec::new();
    if !returned.labels.is_empty() {
        let constants: Vec<String> =
            returned.labels.iter().map(|label| format!("{INDENT}{name}_{label}")).collect();
        let kind = type_of(lookup, entry, Scalar::Label);
        parts.push(format!("typedef enum {{\n{}\n}} {kind};\n", constants.join(",\n")));
    }
    let value = lookup.prefixed("value");
    let (pattern, outputs) = (&returned.pattern, &entry.outputs[..]);
    let declared = match pattern {
        Pattern::One if outputs[0].scalar == Scalar::Label => None,
        Pattern::Array(..) => {
            Some(structure(&declaration(lookup, entry, pattern, outputs, ITEMS), &value))
        }
        _ => Some(declaration(lookup, entry, pattern, outputs, &value)),
    };
    parts.extend(declared.map(|declared| format!("typedef {declared}")));
    let is_used = |scalar: &Scalar| outputs.iter().any(|output| output.scalar == *scalar);
    let floats = [Scalar::Float(32), Scalar::Float(64)].into_iter().filter(is_used);
    parts.extend(floats.map(|scalar| float_maker(lookup, scalar)));
    parts
}

fn type_of(lookup: &Lookup, entry: &Entry, scalar: Scalar) -> String {
    match (scalar, &entry.returned.pattern) {
        (Scalar::Label, Pattern::One) => lookup.prefixed("value"),
        (Scalar::Label, _) => lookup.prefixed("label"),
        _ => scalar_type(scalar),
    }
}

/// With its semicolon and line end.
fn declaration(
    lookup: &Lookup,
    entry: &Entry,
    pattern: &Pattern,
    outputs: &[Output],
    name: &str,
) -> String {
    match pattern {
        Pattern::One => format!("{} {name};\n", type_of(lookup, entry, outputs[0].scalar)),
        Pattern::Array(item, count) => {
            declaration(lookup, entry, item, outputs, &format!("{name}[{count}]"))
        }
        Pattern::Tuple(_) => {
            let member = |(number, (part, outputs)): (usize, (&Pattern, &[Output]))| {
                declaration(
                    lookup,
                    entry,
                    part,
                    outputs,
                    &entry.returned.member_name(pattern, number),
                )
            };
            let members: String =
                pattern.split(outputs).into_iter().enumerate().map(member).collect();
            structure(&members, name)
        }
    }
}

fn structure(members: &str, name: &str) -> String {
    format!("struct {{\n{}}} {name};\n", text::indented(members))
}

/// A function's value as an output's type.
pub(super) fn converted(
    lookup: &Lookup,
    entry: &Entry,
    scalar: Scalar,
    value: &str,
    ty: IntType,
) -> String {
    let name = &lookup.name;
    match scalar {
        Scalar::Bool => format!("{value} != 0"),
        Scalar::Float(bits) => format!("{name}_fromBits{bits}({name}_AS(uint{bits}_t, {value}))"),
        _ if scalar != Scalar::Label && scalar.int_type() == ty => value.to_owned(),
        _ => format!("{name}_AS({}, {value})", type_of(lookup, entry, scalar)),
    }
}

/// The lines that store the outputs in `whole`. Its members start with `before_member`.
pub(super) fn stores(
    entry: &Entry,
    [whole, before_member]: [&str; 2],
    outputs: &[String],
) -> String {
    fn places(entry: &Entry, pattern: &Pattern, path: &str) -> Vec<String> {
        let within = |(number, part): (usize, &Pattern)| match pattern {
            Pattern::Array(..) => places(entry, part, &format!("{path}[{number}]")),
            _ => places(
                entry,
                part,
                &format!("{path}.{}", entry.returned.member_name(pattern, number)),
            ),
        };
        match pattern {
            Pattern::One => vec![path.to_owned()],
            _ => pattern.parts().into_iter().enumerate().flat_map(within).collect(),
        }
    }
    let pattern = &entry.returned.pattern;
    let root = if matches!(pattern, Pattern::Array(..)) { ITEMS } else { "" };
    let store = |(place, output): (String, &String)| match place.trim_start_matches('.') {
        "" => format!("{whole} = {output};\n"),
        member => format!("{before_member}{member} = {output};\n"),
    };
    places(entry, pattern, root).into_iter().zip(outputs).map(store).collect()
}

/// Copying the bytes is the one way that both C and C++ define. Compilers make nothing of it.
fn float_maker(lookup: &Lookup, scalar: Scalar) -> String {
    let (name, float, bits) = (&lookup.name, scalar_type(scalar), scalar.int_type().bits);
    let is_other = if bits == 32 { "FLT_MANT_DIG != 24" } else { "DBL_MANT_DIG != 53" };
    format!(
        "#include <float.h>\n#include <string.h>\n\
         #if {is_other}\n#error \"this table needs a {float} of {bits} bits\"\n#endif\n\n\
         static inline {float} {name}_fromBits{bits}(uint{bits}_t bits) {{\n    \
         {float} value;\n    memcpy(&value, &bits, sizeof value);\n    return value;\n}}\n"
    )
}
