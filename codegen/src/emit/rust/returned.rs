//! The returned type in Rust.

use super::{cast, literal, scalar_type};
use crate::emit::Lookup;
use crate::emit::text::{INDENT, indented};
use crate::program::{Entry, IntType, Pattern, Scalar};

const TYPE_ATTRIBUTES: &str = "#[rustfmt::skip]\n\
    #[allow(dead_code, missing_docs, non_camel_case_types, non_snake_case, clippy::all, clippy::pedantic)]\n";

const CONVERTER_ATTRIBUTES: &str =
    "#[rustfmt::skip]\n#[allow(non_snake_case, clippy::all, clippy::pedantic)]\n#[inline]\n";

/// The types that the user has not defined, and the functions that make labels and characters.
pub(super) fn declarations(lookup: &Lookup, entry: &Entry) -> Vec<String> {
    let (name, returned) = (&lookup.name, &entry.returned);
    let mut items: Vec<String> = Vec::new();
    if !returned.field_names.is_empty() && returned.path.is_none() {
        let types = member_types(lookup, entry);
        let field = |(name, kind): (&String, String)| format!("{INDENT}pub {name}: {kind},\n");
        let fields: String = returned.field_names.iter().zip(types).map(field).collect();
        let has_floats =
            entry.outputs.iter().any(|output| matches!(output.scalar, Scalar::Float(_)));
        let exact = if has_floats { "" } else { ", Eq, Hash" };
        items.push(format!(
            "/// An entry of the table `{name}`.\n{TYPE_ATTRIBUTES}\
             #[derive(Clone, Copy, Debug, PartialEq{exact})]\npub struct {name}_value {{\n{fields}}}\n"
        ));
    }
    if !returned.labels.is_empty() {
        items.extend(label_items(lookup, entry));
    }
    if entry.outputs.iter().any(|output| output.scalar == Scalar::Char) {
        items.push(format!(
            "{CONVERTER_ATTRIBUTES}const fn {name}_character(code: u32) -> char {{\n    \
             match char::from_u32(code) {{ Some(character) => character, None => '\\0' }}\n}}\n"
        ));
    }
    items
}

fn label_items(lookup: &Lookup, entry: &Entry) -> Vec<String> {
    let (name, labels, kind) = (&lookup.name, &entry.returned.labels, label_type(lookup, entry));
    let variants: String = labels.iter().map(|label| format!("{INDENT}{label},\n")).collect();
    let declared = format!(
        "/// A label in the table `{name}`.\n{TYPE_ATTRIBUTES}\
         #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]\npub enum {kind} {{\n{variants}}}\n"
    );
    let arm = |(code, label): (usize, &String)| {
        let code = if code + 1 == labels.len() { "_".to_owned() } else { literal(code as i128) };
        format!("{INDENT}{INDENT}{code} => {kind}::{label},\n")
    };
    let converter = format!(
        "{CONVERTER_ATTRIBUTES}const fn {name}_labelled(code: u16) -> {kind} {{\n    match code {{\n{}    }}\n}}\n",
        labels.iter().enumerate().map(arm).collect::<String>()
    );
    let is_own = entry.returned.labels_path.is_none();
    is_own.then_some(declared).into_iter().chain([converter]).collect()
}

fn label_type(lookup: &Lookup, entry: &Entry) -> String {
    let ty = if entry.returned.pattern == Pattern::One { "value" } else { "label" };
    entry.returned.labels_path.clone().unwrap_or_else(|| lookup.prefixed(ty))
}

pub(super) fn type_name(lookup: &Lookup, entry: &Entry) -> String {
    let returned = &entry.returned;
    match &returned.path {
        Some(path) => path.clone(),
        None if !returned.field_names.is_empty() => lookup.prefixed("value"),
        None => written(&returned.pattern, &output_types(lookup, entry), true),
    }
}

fn output_types(lookup: &Lookup, entry: &Entry) -> Vec<String> {
    let of = |scalar: Scalar| match scalar {
        Scalar::Label => label_type(lookup, entry),
        _ => scalar_type(scalar),
    };
    entry.outputs.iter().map(|output| of(output.scalar)).collect()
}

fn member_types(lookup: &Lookup, entry: &Entry) -> Vec<String> {
    members(&entry.returned.pattern, &output_types(lookup, entry), true)
}

/// The returned value, from an expression for each output.
pub(super) fn value(lookup: &Lookup, entry: &Entry, outputs: &[String]) -> String {
    let returned = &entry.returned;
    if !returned.field_names.is_empty() {
        let field = |(name, value): (&String, String)| match *name == value {
            true => format!("{name},\n"),
            false => format!("{name}: {value},\n"),
        };
        let values = members(&returned.pattern, outputs, false);
        let fields: String = returned.field_names.iter().zip(values).map(field).collect();
        return format!("{} {{\n{}}}", type_name(lookup, entry), indented(&fields));
    }
    let plain = written(&returned.pattern, outputs, false);
    match (&returned.path, &returned.pattern) {
        (Some(path), Pattern::Tuple(_)) => format!("{path}{plain}"),
        (Some(path), _) => format!("{path}({plain})"),
        (None, _) => plain,
    }
}

/// A type from its outputs' types, or a value from their values.
fn written(pattern: &Pattern, outputs: &[String], is_type: bool) -> String {
    let members = members(pattern, outputs, is_type);
    match pattern {
        Pattern::One => outputs[0].clone(),
        Pattern::Array(_, count) if is_type => format!("[{}; {count}]", members[0]),
        Pattern::Array(..) => format!("[{}]", members.join(", ")),
        Pattern::Tuple(parts) if parts.len() == 1 => format!("({},)", members[0]),
        Pattern::Tuple(_) => format!("({})", members.join(", ")),
    }
}

fn members(pattern: &Pattern, outputs: &[String], is_type: bool) -> Vec<String> {
    pattern.split(outputs).into_iter().map(|(part, own)| written(part, own, is_type)).collect()
}

/// A function's value as an output's type.
pub(super) fn converted(lookup: &Lookup, scalar: Scalar, value: &str, ty: IntType) -> String {
    let (name, number) = (&lookup.name, cast(value, ty, scalar.int_type()));
    match scalar {
        Scalar::Bool => format!("{value} != 0"),
        Scalar::Float(bits) => format!("f{bits}::from_bits({number})"),
        Scalar::Char => format!("{name}_character({number})"),
        Scalar::Label => format!("{name}_labelled({number})"),
        Scalar::Unsigned(_) | Scalar::Signed(_) => number,
    }
}
