//! A lookup's functions in C.

use super::{scalar_type, steps, word_type};
use crate::emit::naming::{Scope, found_by};
use crate::emit::{Data, Front, Lookup, digit_pairs, text};
use crate::program::{Entry, Parameter, Scalar, Word};

pub(super) fn parts(lookup: &Lookup, data: &[Data<'_>]) -> Vec<String> {
    let (name, entries) = (&lookup.name, lookup.verified.entries());
    let mut parts: Vec<String> = Vec::new();
    parts.extend(entries.iter().map(|entry| private_function(lookup, entry, data)));
    match lookup.front {
        Front::Entries => {
            parts.push(format!("typedef {} {name}_value;\n", scalar_type(entries[0].result)));
            parts.extend(float_maker(lookup, entries[0].result));
            parts.extend(entries.iter().map(|entry| public_function(lookup, entry)));
            parts.extend(total_function(lookup, &entries[0]));
        }
        Front::DigitPairs(most) => {
            let (pair, cast) = (private_name(lookup, &entries[0]), lookup.prefixed("AS"));
            parts.push(digit_pairs::in_c(&lookup.prefixed("get"), &pair, &cast, most));
        }
    }
    parts
}

fn private_name(lookup: &Lookup, entry: &Entry) -> String {
    lookup.prefixed(&format!("find{}", text::capitalised(found_by(entry))))
}

fn private_function(lookup: &Lookup, entry: &Entry, data: &[Data<'_>]) -> String {
    let (function, scope) = (&entry.function, Scope::new(&entry.function, data));
    let parameters = &function.variables[..function.arity];
    let declared: Vec<String> =
        parameters.iter().map(|(name, word)| format!("{} {name}", word_type(*word))).collect();
    let unused = (0..function.arity).filter(|&variable| !function.uses(variable));
    let lines: String =
        unused.map(|variable| format!("(void){};\n", parameters[variable].0)).collect();
    format!(
        "static inline {} {}({}) {{\n{}}}\n",
        word_type(function.block.result.word),
        private_name(lookup, entry),
        declared.join(", "),
        text::indented(&(lines + &steps::function_body(lookup, &scope)))
    )
}

/// Copying the bytes is the one way that both C and C++ define. Compilers make nothing of it.
fn float_maker(lookup: &Lookup, scalar: Scalar) -> Option<String> {
    let Scalar::Float(bits) = scalar else { return None };
    let (name, float) = (&lookup.name, scalar_type(scalar));
    let is_other = if bits == 32 { "FLT_MANT_DIG != 24" } else { "DBL_MANT_DIG != 53" };
    Some(format!(
        "#include <float.h>\n#include <string.h>\n\
         #if {is_other}\n#error \"this table needs a {float} of {bits} bits\"\n#endif\n\n\
         static inline {float} {name}_fromBits(uint{bits}_t bits) {{\n    \
         {float} value;\n    memcpy(&value, &bits, sizeof value);\n    return value;\n}}\n"
    ))
}

/// The value from the private function, for arguments that are within their spans.
fn call(lookup: &Lookup, entry: &Entry, parameters: &[Parameter]) -> String {
    let argument = |(parameter, &(name, word)): (&Parameter, &(&str, Word))| {
        if parameter.scalar.word() == word {
            name.to_owned()
        } else {
            format!("{}_AS({}, {name})", lookup.name, word_type(word))
        }
    };
    let arguments: Vec<String> =
        parameters.iter().zip(&entry.function.variables).map(argument).collect();
    let call = format!("{}({})", private_name(lookup, entry), arguments.join(", "));
    match entry.result {
        Scalar::Bool => format!("{call} != 0"),
        Scalar::Float(bits) => {
            format!("{0}_fromBits({0}_AS(uint{bits}_t, {call}))", lookup.name)
        }
        result if result.word() == entry.function.block.result.word => call,
        _ => format!("{0}_AS({0}_value, {call})", lookup.name),
    }
}

fn declared(parameters: &[Parameter]) -> String {
    let declare =
        |parameter: &Parameter| format!("{} {}", scalar_type(parameter.scalar), parameter.name);
    parameters.iter().map(declare).collect::<Vec<String>>().join(", ")
}

fn public_function(lookup: &Lookup, entry: &Entry) -> String {
    let mut text: String =
        entry.documentation().iter().map(|line| format!("// {line}\n")).collect();
    text += "// Returns false, and leaves *out alone, for any other arguments.\n";
    let (name, value_type) = (lookup.prefixed(entry.suffix), lookup.prefixed("value"));
    text += &format!(
        "static inline bool {name}({}, {value_type} *out) {{\n",
        declared(&entry.parameters)
    );
    let refusals = |parameter: &Parameter| {
        let ((least, most), name) = (parameter.checks(), parameter.name);
        let limit = |limit: i128| steps::literal(limit, parameter.scalar.word());
        [
            least.map(|least| format!("{name} < {}", limit(least))),
            most.map(|most| format!("{name} > {}", limit(most))),
        ]
    };
    let refusals: Vec<String> = entry.parameters.iter().flat_map(refusals).flatten().collect();
    if !refusals.is_empty() {
        text += &format!("    if ({}) return false;\n", refusals.join(" || "));
    }
    text + &format!(
        "    *out = {};\n    return true;\n}}\n",
        call(lookup, entry, &entry.parameters)
    )
}

fn total_function(lookup: &Lookup, entry: &Entry) -> Option<String> {
    let parameters = entry.total_parameters()?;
    Some(format!(
        "// The same, for types that hold no other arguments.\n\
         static inline {0}_value {0}_at({1}) {{\n    return {2};\n}}\n",
        lookup.name,
        declared(&parameters),
        call(lookup, entry, &parameters)
    ))
}
