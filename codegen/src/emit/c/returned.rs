//! The returned type in C, and the code that makes a value of it from the program's numbers.
//!
//! Labels are an enum. A tuple is a struct, and so is an array, since C cannot return or assign
//! one:
//!
//! ```text
//! (u8, [i16; 2])    typedef struct { uint8_t _0; int16_t _1[2]; } NAME_value;
//! [u8; 3]           typedef struct { uint8_t items[3]; } NAME_value;
//! ```

use super::names::{self, private};
use super::syntax::{cast, int_type, literal};
use crate::Lookup;
use crate::program::{Coding, GLYPH_ACCESSOR, Pattern, Record, Scalar, TextPurpose};
use crate::text::{self, INDENT};

/// The member of a struct that only wraps an array.
const ITEMS: &str = "items";

/// The definitions of `NAME_value` and of the types within it.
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
    parts
}

/// The functions between floats and their bits that the lookup calls, each with its checks.
pub(super) fn float_conversions(lookup: &Lookup) -> Vec<String> {
    let (scalars, mut parts) = (&lookup.verified.program().scalars, Vec::<String>::new());
    let takes_float: bool = lookup.verified.getters()[0].coding == Coding::Float;
    let has_floats: bool = takes_float || scalars.iter().any(|one| matches!(one, Scalar::Float(_)));
    parts.extend(has_floats.then(|| copy_macro(lookup)));
    for bits in [32, 64] {
        let (is_returned, is_argument) =
            (scalars.contains(&Scalar::Float(bits)), takes_float && bits == 32);
        parts.extend((is_returned || is_argument).then(|| float_check(lookup, bits)));
        parts.extend(is_returned.then(|| from_bits(lookup, bits)));
        parts.extend(is_argument.then(|| to_bits(lookup)));
    }
    parts
}

/// Whether `NAME_value` is a struct.
pub(super) fn is_struct(lookup: &Lookup) -> bool {
    lookup.record.pattern != Pattern::One
        || lookup.decoded_capacity().is_some()
        || lookup.glyphs().is_some()
}

/// The struct that a compressed text is decoded into.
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
        Scalar::Glyph => lookup.prefixed("value"),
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

/// The operand `number` as the scalar that it stands for. A compressed text or a glyph is no
/// expression, and is left to [`stores`].
pub(super) fn converted(lookup: &Lookup, scalar: Scalar, number: &str) -> String {
    match scalar {
        Scalar::Bool => format!("{number} != 0"),
        Scalar::Float(bits) => format!("{}({number})", from_bits_name(lookup, bits)),
        Scalar::Label => cast(lookup, &type_of(lookup, scalar), number),
        Scalar::Text => format!("{}({number})", private(lookup, &TextPurpose::Values.accessor())),
        Scalar::Char
        | Scalar::Expression
        | Scalar::Glyph
        | Scalar::Unsigned(_)
        | Scalar::Signed(_) => number.to_owned(),
    }
}

/// The statements that store the scalars that these operands stand for. `destination` is as for
/// [`places`].
pub(super) fn stores(lookup: &Lookup, destination: [&str; 2], numbers: &[String]) -> String {
    let (record, scalars) = (&names::record(lookup), &lookup.verified.program().scalars);
    let store = |((place, number), &scalar): ((String, &String), &Scalar)| {
        let decoder: Option<String> = match scalar {
            Scalar::Text if lookup.record.is_compressed => Some(TextPurpose::Values.accessor()),
            Scalar::Glyph => Some(GLYPH_ACCESSOR.to_owned()),
            _ => None,
        };
        if let Some(decoder) = decoder {
            let address: String =
                place.strip_prefix('*').map_or(format!("&{place}"), str::to_owned);
            return format!("{}({number}, {address});\n", private(lookup, &decoder));
        }
        format!("{place} = {};\n", converted(lookup, scalar, number))
    };
    places(record, destination).into_iter().zip(numbers).zip(scalars).map(store).collect()
}

/// An lvalue for each scalar of a value. `whole` is the value itself, such as `*out`, and its
/// members follow `before_member`, such as `out->`.
pub(super) fn places(record: &Record, [whole, before_member]: [&str; 2]) -> Vec<String> {
    let root: &str = if matches!(record.pattern, Pattern::Array(..)) { ITEMS } else { "" };
    let place = |path: String| match path.trim_start_matches('.') {
        "" => whole.to_owned(),
        member => format!("{before_member}{member}"),
    };
    paths(record, &record.pattern, root).into_iter().map(place).collect()
}

/// The path to each scalar within a pattern that lies at `path`.
fn paths(record: &Record, pattern: &Pattern, path: &str) -> Vec<String> {
    let within = |(number, part): (usize, &Pattern)| match pattern {
        Pattern::Array(..) => paths(record, part, &format!("{path}[{number}]")),
        _ => paths(record, part, &format!("{path}.{}", record.member_name(pattern, number))),
    };
    match pattern {
        Pattern::One => vec![path.to_owned()],
        _ => pattern.parts().into_iter().enumerate().flat_map(within).collect(),
    }
}

fn from_bits_name(lookup: &Lookup, bits: u32) -> String {
    private(lookup, &format!("from_bits{bits}"))
}

/// An `#error` unless the float type has so many bits. On AVR a `double` may have 32.
fn float_check(lookup: &Lookup, bits: u32) -> String {
    let float: String = type_of(lookup, Scalar::Float(bits));
    let is_other: &str = if bits == 32 { "FLT_MANT_DIG != 24" } else { "DBL_MANT_DIG != 53" };
    format!("#if {is_other}\n#error \"this table needs a {float} of {bits} bits\"\n#endif\n")
}

fn copy_name(lookup: &Lookup) -> String {
    private(lookup, "copy_bytes")
}

/// Names `memcpy`, the one way between a float and its bits that both C and C++ define. Compilers
/// make no call of it, but in a freestanding build gcc and clang know it only as a builtin.
fn copy_macro(lookup: &Lookup) -> String {
    let name: String = copy_name(lookup);
    format!(
        "#ifdef __GNUC__\n#define {name} __builtin_memcpy\n#else\n#define {name} memcpy\n#endif\n"
    )
}

/// The function from bits to a float.
fn from_bits(lookup: &Lookup, bits: u32) -> String {
    let (name, float) = (from_bits_name(lookup, bits), type_of(lookup, Scalar::Float(bits)));
    format!(
        "static inline {float} {name}(uint{bits}_t bits) {{\n    \
         {float} value;\n    (void){}(&value, &bits, sizeof value);\n    return value;\n}}\n",
        copy_name(lookup)
    )
}

pub(super) fn to_bits_name(lookup: &Lookup) -> String {
    private(lookup, "to_bits")
}

/// The function from a float to its bits.
fn to_bits(lookup: &Lookup) -> String {
    format!(
        "static inline uint32_t {}(float value) {{\n    \
         uint32_t bits;\n    (void){}(&bits, &value, sizeof bits);\n    return bits;\n}}\n",
        to_bits_name(lookup),
        copy_name(lookup)
    )
}
