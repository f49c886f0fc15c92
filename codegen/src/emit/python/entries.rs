//! A lookup's functions in Python.

use super::{identifier, private, returned, steps};
use crate::emit::finding::Finding;
use crate::emit::naming::{Scope, found_by, private_functions};
use crate::emit::{Data, Front, Lookup, digit_pairs, text};
use crate::program::{Entry, Function, Parameter};

pub(super) fn parts(lookup: &Lookup, data: &[Data<'_>]) -> Vec<String> {
    let entries: &[Entry] = lookup.verified.entries();
    let mut parts: Vec<String> = returned::declarations(lookup, &entries[0]);
    match lookup.front {
        Front::Entries => parts.extend(entries.iter().map(|entry| public_function(lookup, entry))),
        Front::DigitPairs(most) => {
            let pair: String = private_name(lookup, &found_by(&entries[0], 0));
            parts.push(digit_pairs::in_python(&lookup.prefixed("get"), &pair, most));
        }
    }
    let functions = entries.iter().flat_map(private_functions);
    parts.extend(
        functions.map(|(found, function)| private_function(lookup, &found, function, data)),
    );
    parts
}

fn private_name(lookup: &Lookup, found: &str) -> String {
    private(lookup, &format!("find_{found}"))
}

fn private_function(
    lookup: &Lookup,
    found: &str,
    function: &Function,
    data: &[Data<'_>],
) -> String {
    let scope = Scope::new(function, data);
    let parameters: Vec<String> =
        scope.variables[..function.arity].iter().map(|name| identifier(name)).collect();
    let body: String = text::indented(&steps::function_body(lookup, &scope));
    format!("def {}({}):\n{body}", private_name(lookup, found), parameters.join(", "))
}

fn public_function(lookup: &Lookup, entry: &Entry) -> String {
    let names: Vec<String> =
        entry.parameters.iter().map(|parameter| identifier(parameter.name)).collect();
    // NumPy's integers would overflow in the steps, and a float is no index.
    let conversions: String =
        names.iter().map(|name| format!("{name} = {name}.__index__()\n")).collect();
    // No type limits an argument here, so both its ends are checked.
    let check = |(Parameter { interval, .. }, name): (&Parameter, &String)| {
        format!("{} <= {name} <= {}", interval.least, interval.most)
    };
    let checks: Vec<String> = entry.parameters.iter().zip(&names).map(check).collect();
    let arguments: String = names.join(", ");
    let body: String = format!(
        "\"\"\"{}\nReturns None for any other arguments.\n\"\"\"\n\
         {conversions}if not ({}):\n    return None\n{}",
        entry.documentation().join("\n"),
        checks.join(" and "),
        finding(lookup, entry)
    );
    format!("def {}({arguments}):\n{}", lookup.prefixed(entry.suffix), text::indented(&body))
}

/// For arguments that are within their intervals: the lines that find the row, and return the value.
fn finding(lookup: &Lookup, entry: &Entry) -> String {
    let Finding { row, outputs } = Finding::new(entry, &entry.parameters, |found, _, arguments| {
        let names: Vec<String> = arguments.iter().map(|(name, _)| identifier(name)).collect();
        format!("{}({})", private_name(lookup, found), names.join(", "))
    });
    let mut lines = String::new();
    if let Some(((row, _), found)) = row {
        lines += &format!("{row} = {found}\n");
        if let Some(absent) = entry.absent() {
            lines += &format!("if {row} == {absent}:\n    return None\n");
        }
    }
    let converted = |(scalar, value, ty): &(_, String, _)| {
        returned::converted(lookup, entry, *scalar, value, *ty)
    };
    let outputs: Vec<String> = outputs.iter().map(converted).collect();
    format!("{lines}return {}\n", returned::value(lookup, entry, &outputs))
}
