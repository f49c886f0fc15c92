//! The returned type in Python. Its tuples and arrays are both tuples.

use super::steps::wrapped;
use crate::emit::Lookup;
use crate::emit::text::{INDENT, indented};
use crate::program::{Entry, IntType, Pattern, Scalar};

/// The imports, and the classes for labels and records.
pub(super) fn declarations(lookup: &Lookup, entry: &Entry) -> Vec<String> {
    let (name, returned) = (&lookup.name, &entry.returned);
    let (has_labels, has_fields) = (!returned.labels.is_empty(), !returned.field_names.is_empty());
    let has_floats: bool =
        entry.outputs.iter().any(|output| matches!(output.scalar, Scalar::Float(_)));
    let imports: String = [("enum", has_labels), ("struct", has_floats), ("typing", has_fields)]
        .into_iter()
        .filter(|&(_, is_needed)| is_needed)
        .map(|(module, _)| format!("import {module}\n"))
        .collect();
    let mut parts: Vec<String> = Vec::from_iter((!imports.is_empty()).then_some(imports));
    if has_labels {
        let member = |(code, label): (usize, &String)| format!("{INDENT}{label} = {code}\n");
        parts.push(format!(
            "class {}(enum.IntEnum):\n{INDENT}\"\"\"A label in the table `{name}`.\"\"\"\n{}",
            label_type(lookup, entry),
            returned.labels.iter().enumerate().map(member).collect::<String>()
        ));
    }
    if has_fields {
        let types =
            returned.pattern.split(&entry.outputs).into_iter().map(|(part, outputs)| match part {
                Pattern::One => type_name(lookup, entry, outputs[0].scalar),
                _ => "tuple".to_owned(),
            });
        let field = |(field, kind): (&String, String)| format!("{INDENT}{field}: {kind}\n");
        parts.push(format!(
            "class {name}_value(typing.NamedTuple):\n{INDENT}\"\"\"An entry of the table `{name}`.\"\"\"\n{}",
            returned.field_names.iter().zip(types).map(field).collect::<String>()
        ));
    }
    parts
}

fn label_type(lookup: &Lookup, entry: &Entry) -> String {
    lookup.prefixed(if entry.returned.pattern == Pattern::One { "value" } else { "label" })
}

fn type_name(lookup: &Lookup, entry: &Entry, scalar: Scalar) -> String {
    match scalar {
        Scalar::Bool => "bool".to_owned(),
        Scalar::Unsigned(_) | Scalar::Signed(_) => "int".to_owned(),
        Scalar::Float(_) => "float".to_owned(),
        Scalar::Char => "str".to_owned(),
        // Unquoted, a name that starts with two underscores would be changed within a class.
        Scalar::Label => format!("\"{}\"", label_type(lookup, entry)),
    }
}

/// The returned value, from an expression for each output.
pub(super) fn value(lookup: &Lookup, entry: &Entry, outputs: &[String]) -> String {
    let returned = &entry.returned;
    if returned.field_names.is_empty() {
        return written(&returned.pattern, outputs);
    }
    let members = returned.field_names.iter().zip(returned.pattern.split(outputs));
    let fields: String =
        members.map(|(name, (part, own))| format!("{name}={},\n", written(part, own))).collect();
    format!("{}(\n{})", lookup.prefixed("value"), indented(&fields))
}

fn written(pattern: &Pattern, outputs: &[String]) -> String {
    if *pattern == Pattern::One {
        return outputs[0].clone();
    }
    let member = |(part, own): (&Pattern, &[String])| written(part, own) + ",\n";
    format!("(\n{})", indented(&pattern.split(outputs).into_iter().map(member).collect::<String>()))
}

/// A function's value as an output's type.
pub(super) fn converted(
    lookup: &Lookup,
    entry: &Entry,
    scalar: Scalar,
    value: &str,
    ty: IntType,
) -> String {
    let wanted: IntType = scalar.int_type();
    let number: String =
        if wanted.holds(ty.interval()) { value.to_owned() } else { wrapped(value, wanted) };
    match scalar {
        Scalar::Bool => format!("{value} != 0"),
        Scalar::Float(32) => format!("struct.unpack(\"<f\", struct.pack(\"<I\", {number}))[0]"),
        Scalar::Float(_) => format!("struct.unpack(\"<d\", struct.pack(\"<Q\", {number}))[0]"),
        Scalar::Char => format!("chr({number})"),
        Scalar::Label => format!("{}({number})", label_type(lookup, entry)),
        Scalar::Unsigned(_) | Scalar::Signed(_) => number,
    }
}
