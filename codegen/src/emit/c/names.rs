//! Names in C, which has one namespace for the header, the caller and every macro.
//!
//! Each name starts with the table's. Labels share that prefix with the generated items, so one of
//! the two gives way with an underscore. A field has no prefix, so a macro from any other header
//! may replace it: avr/io.h defines `ADC`, and math.h `NAN`. Only the preprocessor knows whether
//! one does, so a field in capitals is named through a macro of our own that asks it.

use crate::program::{Record, Signature, TextPurpose};
use crate::{Lookup, text};

/// Common macros that take arguments. They expand only before a bracket, so they leave a field
/// alone.
const WITH_ARGUMENTS: [&str; 8] = ["ABS", "BIT", "CLAMP", "F", "MAX", "MIN", "PSTR", "SIGN"];

/// The name of a private item: `find_value` becomes `sine_findValue`. Camel case keeps it clear of
/// the caller's own names. It gets an underscore if a label or an array has the same name.
pub(super) fn private(lookup: &Lookup, words: &str) -> String {
    let (first, others) = words.split_once('_').unwrap_or((words, ""));
    let mut word: String =
        others.split('_').map(text::capitalised).fold(first.into(), |all, one| all + &one);
    let is_array =
        |word: &String| lookup.extras.pointers.iter().any(|all| all.names.contains(word));
    while lookup.record.labels.contains(&word) || is_array(&word) {
        word.push('_');
    }
    lookup.prefixed(&word)
}

/// The name of a getter under this signature.
pub(super) fn getter_name(lookup: &Lookup, signature: &Signature) -> String {
    if signature.is_private {
        private(lookup, signature.suffix)
    } else {
        lookup.prefixed(signature.suffix)
    }
}

/// The enum constant for a label. It gets an underscore if a standard header or an optional item
/// has the same name.
pub(super) fn label(lookup: &Lookup, label: &str) -> String {
    let is_optional_item: bool = (label == "COUNT" && lookup.extras.count.is_some())
        || (label == "copy" && lookup.extras.copy.is_some())
        || (["key", "many"].contains(&label) && lookup.extras.many.is_some())
        || (label == "text" && lookup.texts_for(TextPurpose::Spellings).is_some())
        || (["pointer", "read"].contains(&label) && lookup.extras.pointers.is_some())
        || (label == "entry" && lookup.extras.entries.is_some())
        || (label == "decoded" && lookup.record.is_compressed);
    match lookup.prefixed(label) {
        name if is_optional_item || is_standard(&name) => name + "_",
        name => name,
    }
}

/// Whether stdint.h or stddef.h defines this name, as they do `INT8_MAX` and `size_t`.
fn is_standard(name: &str) -> bool {
    let is_integer = |stem: &str| {
        let Some(rest) = stem.strip_prefix("int") else { return false };
        let width: &str = rest.trim_start_matches("_least").trim_start_matches("_fast");
        ["8", "16", "32", "64"].contains(&width) || ["ptr", "max"].contains(&rest)
    };
    let Some((stem, ending)) = name.rsplit_once('_') else { return false };
    let (lower, is_upper): (String, bool) = (stem.to_lowercase(), stem == stem.to_uppercase());
    let is_signed: bool = is_integer(&lower) || ["ptrdiff", "wchar"].contains(&&*lower);
    let is_unsigned: bool = lower == "size" || lower.strip_prefix('u').is_some_and(is_integer);
    let has_limits_only: bool = ["WINT", "SIG_ATOMIC"].contains(&stem);
    match ending {
        "t" => stem == lower && (is_signed || is_unsigned),
        "MAX" => is_upper && (is_signed || is_unsigned || has_limits_only),
        "MIN" => is_upper && (is_signed || has_limits_only),
        _ => false,
    }
}

fn may_be_macro(field: &str) -> bool {
    field == field.to_uppercase() && !WITH_ARGUMENTS.contains(&field)
}

fn field_macro(lookup: &Lookup, field: &str) -> String {
    private(lookup, "field_named") + field
}

/// The lookup's record, with our macro in place of each field whose name may be another header's
/// macro.
pub(super) fn record(lookup: &Lookup) -> Record {
    let written = |field: &String| {
        if may_be_macro(field) { field_macro(lookup, field) } else { field.clone() }
    };
    let field_names: Vec<String> = lookup.record.field_names.iter().map(written).collect();
    Record { pattern: lookup.record.pattern.clone(), field_names, ..Record::default() }
}

/// The definitions of the macros that [`record`] uses, if there are any.
pub(super) fn field_macros(lookup: &Lookup) -> Option<String> {
    let fields: &[String] = &lookup.record.field_names;
    let define = |field: &String| {
        let (name, mut other): (String, String) = (field_macro(lookup, field), format!("{field}_"));
        while fields.contains(&other) {
            other.push('_');
        }
        format!("#ifdef {field}\n#define {name} {other}\n#else\n#define {name} {field}\n#endif\n")
    };
    let all: String = fields.iter().filter(|field| may_be_macro(field)).map(define).collect();
    let comment: &str = "// A field gets an underscore where a macro has its name.";
    (!all.is_empty()).then(|| format!("{comment}\n{all}"))
}
