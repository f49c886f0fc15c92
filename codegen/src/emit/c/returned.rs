//! The returned type in C. A tuple or an array is a struct there.

use super::steps::literal;
use super::{cast, int_type, names, private};
use crate::Lookup;
use crate::program::{Coding, Pattern, Purpose, Record, Scalar};
use crate::text::{self, INDENT};

/// The member of a struct that only wraps an array.
const ITEMS: &str = "items";

pub(super) fn declarations(lookup: &Lookup) -> Vec<String> {
    let (record, scalars): (&Record, &[Scalar]) =
        (&names::record(lookup), &lookup.verified.program().scalars);
    let mut parts: Vec<String> = Vec::from_iter(names::field_macros(lookup));
    if !lookup.record.labels.is_empty() {
        let constant = |(number, label): (i32, &String)| match names::label(lookup, label) {
            name if lookup.record.label_numbers.is_empty() => format!("{INDENT}{name}"),
            name => {
                format!("{INDENT}{name} = {}", literal(number.into(), Scalar::Label.int_type()))
            }
        };
        let constants: Vec<String> = lookup.record.numbered_labels().map(constant).collect();
        let ty: String = type_of(lookup, Scalar::Label);
        parts.push(format!("typedef enum {{\n{}\n}} {ty};\n", constants.join(",\n")));
    }
    parts.extend(lookup.decoded_capacity().map(|capacity| decoded_type(lookup, capacity)));
    let (pattern, value) = (&record.pattern, lookup.prefixed("value"));
    let declared: Option<String> = match pattern {
        Pattern::One if scalars[0] == Scalar::Label || is_struct(lookup) => None,
        Pattern::Array(..) => {
            Some(structure(&declaration(lookup, record, pattern, scalars, ITEMS), &value))
        }
        _ => Some(declaration(lookup, record, pattern, scalars, &value)),
    };
    parts.extend(declared.map(|declared| format!("typedef {declared}")));
    let takes_float: bool = lookup.verified.getters()[0].takes == Coding::Float;
    for bits in [32, 64] {
        let (is_made, is_taken) =
            (scalars.contains(&Scalar::Float(bits)), takes_float && bits == 32);
        parts.extend((is_made || is_taken).then(|| float_check(lookup, bits)));
        parts.extend(is_made.then(|| float_maker(lookup, bits)));
        parts.extend(is_taken.then(|| float_taker(lookup)));
    }
    parts
}

pub(super) fn is_struct(lookup: &Lookup) -> bool {
    lookup.record.pattern != Pattern::One || lookup.decoded_capacity().is_some()
}

fn decoded_type(lookup: &Lookup, capacity: usize) -> String {
    let members: String = format!("char text[{capacity}];\nsize_t length;\n");
    let declared: String = structure(&members, &type_of(lookup, Scalar::Text));
    format!("// A text, with a NUL after its `length` bytes.\ntypedef {declared}")
}

pub(super) fn type_of(lookup: &Lookup, scalar: Scalar) -> String {
    match scalar {
        Scalar::Bool => "bool".to_owned(),
        Scalar::Float(32) => "float".to_owned(),
        Scalar::Float(_) => "double".to_owned(),
        Scalar::Label => lookup.prefixed(lookup.record.label_type_suffix()),
        Scalar::Text if lookup.record.is_compressed => {
            lookup.prefixed(lookup.record.decoded_type_suffix())
        }
        Scalar::Text => "const char *".to_owned(),
        Scalar::Char | Scalar::Expression | Scalar::Unsigned(_) | Scalar::Signed(_) => {
            int_type(scalar.int_type())
        }
    }
}

/// The declaration of `name`, with its semicolon and line end.
fn declaration(
    lookup: &Lookup,
    record: &Record,
    pattern: &Pattern,
    scalars: &[Scalar],
    name: &str,
) -> String {
    match pattern {
        Pattern::One => format!("{} {name};\n", type_of(lookup, scalars[0])).replace("* ", "*"),
        Pattern::Array(item, count) => {
            declaration(lookup, record, item, scalars, &format!("{name}[{count}]"))
        }
        Pattern::Tuple(_) => {
            let member = |(number, (part, scalars)): (usize, (&Pattern, &[Scalar]))| {
                declaration(lookup, record, part, scalars, &record.member_name(pattern, number))
            };
            let members: String =
                pattern.split(scalars).into_iter().enumerate().map(member).collect();
            structure(&members, name)
        }
    }
}

fn structure(members: &str, name: &str) -> String {
    format!("struct {{\n{}}} {name};\n", text::indented(members))
}

/// An operand as the scalar that it stands for, unless that is a compressed text.
pub(super) fn converted(lookup: &Lookup, scalar: Scalar, number: &str) -> String {
    match scalar {
        Scalar::Bool => format!("{number} != 0"),
        Scalar::Float(bits) => format!("{}({number})", float_maker_name(lookup, bits)),
        Scalar::Label => cast(lookup, &type_of(lookup, scalar), number),
        Scalar::Text => format!("{}({number})", private(lookup, &Purpose::Values.accessor())),
        Scalar::Char | Scalar::Expression | Scalar::Unsigned(_) | Scalar::Signed(_) => {
            number.to_owned()
        }
    }
}

/// The lines that store in `whole` the scalars that these operands stand for. Its members start with
/// `before_member`.
pub(super) fn stores(
    lookup: &Lookup,
    [whole, before_member]: [&str; 2],
    numbers: &[String],
) -> String {
    let (record, scalars) = (&names::record(lookup), &lookup.verified.program().scalars);
    let root: &str = if matches!(record.pattern, Pattern::Array(..)) { ITEMS } else { "" };
    let store = |((path, number), &scalar): ((String, &String), &Scalar)| {
        let place: String = match path.trim_start_matches('.') {
            "" => whole.to_owned(),
            member => format!("{before_member}{member}"),
        };
        if scalar == Scalar::Text && lookup.record.is_compressed {
            let address: String =
                place.strip_prefix('*').map_or(format!("&{place}"), str::to_owned);
            return format!(
                "{}({number}, {address});\n",
                private(lookup, &Purpose::Values.accessor())
            );
        }
        format!("{place} = {};\n", converted(lookup, scalar, number))
    };
    places(record, &record.pattern, root).into_iter().zip(numbers).zip(scalars).map(store).collect()
}

/// The path to each scalar within a pattern that lies at `path`.
fn places(record: &Record, pattern: &Pattern, path: &str) -> Vec<String> {
    let within = |(number, part): (usize, &Pattern)| match pattern {
        Pattern::Array(..) => places(record, part, &format!("{path}[{number}]")),
        _ => places(record, part, &format!("{path}.{}", record.member_name(pattern, number))),
    };
    match pattern {
        Pattern::One => vec![path.to_owned()],
        _ => pattern.parts().into_iter().enumerate().flat_map(within).collect(),
    }
}

fn float_maker_name(lookup: &Lookup, bits: u32) -> String {
    private(lookup, &format!("from_bits{bits}"))
}

fn float_check(lookup: &Lookup, bits: u32) -> String {
    let float: String = type_of(lookup, Scalar::Float(bits));
    let is_other: &str = if bits == 32 { "FLT_MANT_DIG != 24" } else { "DBL_MANT_DIG != 53" };
    format!(
        "#include <float.h>\n#include <string.h>\n\
         #if {is_other}\n#error \"this table needs a {float} of {bits} bits\"\n#endif\n"
    )
}

/// Copying the bytes is the one way that both C and C++ define. Compilers make nothing of it.
fn float_maker(lookup: &Lookup, bits: u32) -> String {
    let (name, float) = (float_maker_name(lookup, bits), type_of(lookup, Scalar::Float(bits)));
    format!(
        "static inline {float} {name}(uint{bits}_t bits) {{\n    \
         {float} value;\n    memcpy(&value, &bits, sizeof value);\n    return value;\n}}\n"
    )
}

pub(super) fn float_taker_name(lookup: &Lookup) -> String {
    private(lookup, "to_bits")
}

fn float_taker(lookup: &Lookup) -> String {
    format!(
        "static inline uint32_t {}(float value) {{\n    \
         uint32_t bits;\n    memcpy(&bits, &value, sizeof bits);\n    return bits;\n}}\n",
        float_taker_name(lookup)
    )
}
