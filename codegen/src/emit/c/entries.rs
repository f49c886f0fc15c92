//! A lookup's functions in C.

use super::{returned, scalar_type, steps, word_type};
use crate::emit::finding::Finding;
use crate::emit::naming::{Scope, found_by, private_functions};
use crate::emit::{Data, Front, Lookup, digit_pairs, text};
use crate::program::{Entry, Function, IntType, Parameter, Pattern};

pub(super) fn parts(lookup: &Lookup, data: &[Data<'_>]) -> Vec<String> {
    let entries = lookup.verified.entries();
    let private = entries.iter().flat_map(private_functions);
    let mut parts: Vec<String> =
        private.map(|(found, function)| private_function(lookup, &found, function, data)).collect();
    match lookup.front {
        Front::Entries => {
            parts.extend(returned::declarations(lookup, &entries[0]));
            parts.extend(entries.iter().map(|entry| public_function(lookup, entry)));
            parts.extend(total_function(lookup, &entries[0]));
        }
        Front::DigitPairs(most) => {
            let (pair, cast) =
                (private_name(lookup, &found_by(&entries[0], 0)), lookup.prefixed("AS"));
            parts.push(digit_pairs::in_c(&lookup.prefixed("get"), &pair, &cast, most));
        }
    }
    parts
}

fn private_name(lookup: &Lookup, found: &str) -> String {
    lookup.prefixed(&format!("find{}", text::capitalised(found)))
}

fn private_function(
    lookup: &Lookup,
    found: &str,
    function: &Function,
    data: &[Data<'_>],
) -> String {
    let scope = Scope::new(function, data);
    let parameters = &function.variables[..function.arity];
    let declared: Vec<String> =
        parameters.iter().map(|(name, ty)| format!("{} {name}", word_type(*ty))).collect();
    let unused = (0..function.arity).filter(|&variable| !function.uses(variable));
    let lines: String =
        unused.map(|variable| format!("(void){};\n", parameters[variable].0)).collect();
    format!(
        "static inline {} {}({}) {{\n{}}}\n",
        word_type(function.block.result.ty),
        private_name(lookup, found),
        declared.join(", "),
        text::indented(&(lines + &steps::function_body(lookup, &scope)))
    )
}

/// Each argument is a name and its type.
fn call(
    lookup: &Lookup,
    found: &str,
    function: &Function,
    arguments: &[(&str, IntType)],
) -> String {
    let argument =
        |(&(name, given), &(_, ty)): (&(&str, IntType), &(&str, IntType))| match given == ty {
            true => name.to_owned(),
            false => format!("{}_AS({}, {name})", lookup.name, word_type(ty)),
        };
    let arguments: Vec<String> = arguments.iter().zip(&function.variables).map(argument).collect();
    format!("{}({})", private_name(lookup, found), arguments.join(", "))
}

/// For arguments that are within their intervals: the lines that find the row, and then each output.
fn finding(lookup: &Lookup, entry: &Entry, parameters: &[Parameter]) -> (String, Vec<String>) {
    let Finding { row, outputs } = Finding::new(entry, parameters, |found, function, arguments| {
        call(lookup, found, function, arguments)
    });
    let mut lines = String::new();
    if let Some(((row, ty), found)) = row {
        lines += &format!("const {} {row} = {found};\n", word_type(ty));
        if let Some(absent) = entry.absent() {
            lines += &format!("if ({row} == {}) return false;\n", steps::literal(absent, ty));
        }
    }
    let converted = |(scalar, value, ty): &(_, String, _)| {
        returned::converted(lookup, entry, *scalar, value, *ty)
    };
    (lines, outputs.iter().map(converted).collect())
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
        let limit = |limit: i128| steps::literal(limit, parameter.scalar.int_type());
        [
            least.map(|least| format!("{name} < {}", limit(least))),
            most.map(|most| format!("{name} > {}", limit(most))),
        ]
    };
    let refusals: Vec<String> = entry.parameters.iter().flat_map(refusals).flatten().collect();
    if !refusals.is_empty() {
        text += &format!("    if ({}) return false;\n", refusals.join(" || "));
    }
    let (lines, outputs) = finding(lookup, entry, &entry.parameters);
    let stores = returned::stores(entry, ["*out", "out->"], &outputs);
    text + &text::indented(&format!("{lines}{stores}return true;\n")) + "}\n"
}

fn total_function(lookup: &Lookup, entry: &Entry) -> Option<String> {
    let (name, parameters) = (&lookup.name, entry.total_parameters()?);
    let (lines, outputs) = finding(lookup, entry, &parameters);
    let giving = match entry.returned.pattern {
        Pattern::One => format!("return {};\n", outputs[0]),
        _ => {
            let stores = returned::stores(entry, ["value", "value."], &outputs);
            format!("{name}_value value;\n{stores}return value;\n")
        }
    };
    Some(format!(
        "// The same, for types that hold no other arguments.\n\
         static inline {name}_value {name}_at({}) {{\n{}}}\n",
        declared(&parameters),
        text::indented(&(lines + &giving))
    ))
}
