//! The returned type in Python.
//!
//! Labels are an `IntEnum`, a record with named fields is a `namedtuple`, and any other tuple or
//! array is a plain tuple.

use super::syntax::private;
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::emit::spelling::Spelling;
use crate::program::{Coding, GLYPH_ACCESSOR, Pattern, Record, Scalar, TextPurpose};
use crate::text::{INDENT, indented};

/// The imports, and the classes for labels and records.
pub(super) fn declarations(listing: &Listing<'_>) -> Vec<String> {
    let lookup: &Lookup = listing.lookup;
    let has_base85: bool = listing.arrays.iter().any(|data| data.spelling == Spelling::Base85);
    let (name, record, scalars) =
        (&lookup.name, &lookup.record, &lookup.verified.program().scalars);
    let (has_labels, has_fields) = (!record.labels.is_empty(), !record.field_names.is_empty());
    let has_floats: bool = scalars.iter().any(|scalar| matches!(scalar, Scalar::Float(_)))
        || lookup.verified.getters()[0].coding == Coding::Float;
    let imports: String = [
        ("base64", has_base85),
        ("collections", has_fields || record.font.is_some()),
        ("struct", has_floats),
    ]
    .into_iter()
    .filter(|&(_, is_needed)| is_needed)
    .map(|(module, _)| format!("import {module}\n"))
    .collect();
    let mut parts: Vec<String> = Vec::from_iter((!imports.is_empty()).then_some(imports));
    if has_labels {
        let (base, ty) = (private(lookup, "Labels"), label_type(lookup));
        let member = |(code, label): (i32, &String)| format!("{INDENT}{label} = {code}\n");
        parts.push(format!(
            "try:\n{INDENT}from enum import IntEnum as {base}\n\
             except ImportError:\n{INDENT}# On MicroPython, labels are plain integers.\n{INDENT}{base} = object\n"
        ));
        parts.push(format!(
            "class {ty}({base}):\n{INDENT}\"\"\"A label in the table `{name}`.\"\"\"\n{}",
            record.numbered_labels().map(member).collect::<String>()
        ));
        parts.push(format!("{} = int if {base} is object else {ty}\n", label_maker(lookup)));
    }
    if has_fields {
        let fields: String =
            record.field_names.iter().map(|field| format!("\"{field}\",\n")).collect();
        parts.push(format!(
            "# An entry of the table `{name}`.\n{name}_value = collections.namedtuple(\"{name}_value\", (\n{}))\n",
            indented(&fields)
        ));
    }
    parts
}

/// The name of what turns a number into a label: the enum, or on MicroPython `int`.
fn label_maker(lookup: &Lookup) -> String {
    private(lookup, "labelled")
}

fn label_type(lookup: &Lookup) -> String {
    lookup.prefixed(lookup.record.label_type_suffix())
}

/// A number as the scalar that it stands for.
pub(super) fn converted(lookup: &Lookup, scalar: Scalar, number: String) -> String {
    match scalar {
        Scalar::Bool => format!("bool({number})"),
        Scalar::Float(32) => format!("struct.unpack(\"<f\", struct.pack(\"<I\", {number}))[0]"),
        Scalar::Float(_) => format!("struct.unpack(\"<d\", struct.pack(\"<Q\", {number}))[0]"),
        Scalar::Char => format!("chr({number})"),
        Scalar::Label => format!("{}({number})", label_maker(lookup)),
        Scalar::Text => format!("{}({number})", private(lookup, &TextPurpose::Values.accessor())),
        Scalar::Glyph => format!("{}({number})", private(lookup, GLYPH_ACCESSOR)),
        Scalar::Expression | Scalar::Unsigned(_) | Scalar::Signed(_) => number,
    }
}

/// The returned value, from an expression for each scalar.
pub(super) fn value(lookup: &Lookup, scalars: &[String]) -> String {
    let record: &Record = &lookup.record;
    if record.field_names.is_empty() {
        return written(&record.pattern, scalars);
    }
    let members = record.field_names.iter().zip(record.pattern.split(scalars));
    let fields: String =
        members.map(|(name, (part, own))| format!("{name}={},\n", written(part, own))).collect();
    format!("{}(\n{})", lookup.prefixed("value"), indented(&fields))
}

/// A value with no named fields, as nested tuples.
fn written(pattern: &Pattern, scalars: &[String]) -> String {
    if *pattern == Pattern::One {
        return scalars[0].clone();
    }
    let member = |(part, own): (&Pattern, &[String])| written(part, own) + ",\n";
    format!("(\n{})", indented(&pattern.split(scalars).into_iter().map(member).collect::<String>()))
}
