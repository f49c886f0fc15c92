//! The Rust printer. Its output passes pedantic clippy and, by opting out item by item, rustfmt.

mod data;
mod returned;
mod steps;

pub(super) use steps::literal;

use super::finding::Finding;
use super::naming::{Scope, found_by, private_functions};
use super::text;
use super::{Data, Front, Lookup, digit_pairs};
use crate::program::{Entry, Function, IntType, Parameter, Scalar};

/// Rust on AVR copies statics to RAM. Up to this much does little harm there.
const MOST_AVR_RAM: usize = 256;

const CAST_LINTS: &str =
    "clippy::cast_possible_truncation, clippy::cast_possible_wrap, clippy::cast_sign_loss";

pub(super) fn print(lookup: &Lookup) -> String {
    let (data, entries) = (lookup.data(), lookup.verified.entries());
    let mut items: Vec<String> = match lookup.front {
        Front::Entries => {
            let getters = entries.iter().map(|entry| public_function(lookup, entry));
            let types = returned::declarations(lookup, &entries[0]).into_iter();
            types.chain(getters).chain(total_function(lookup, &entries[0])).collect()
        }
        Front::DigitPairs(most) => {
            let (pair, ty) = (
                private_path(lookup, &found_by(&entries[0], 0)),
                word_type(entries[0].first_function().variables[0].1),
            );
            vec![digit_pairs::in_rust(
                &attributes(lookup, " as "),
                &lookup.prefixed("get"),
                &pair,
                &ty,
                most,
            )]
        }
    };
    let private = entries.iter().flat_map(private_functions);
    let private = private.map(|(found, function)| private_function(&found, function, &data));
    let private = private.chain(data::items(lookup, &data));
    let private: Vec<String> = refusals(lookup).into_iter().chain(private).collect();
    items.push(format!(
        "// Every cast here was checked on the whole table.\n\
         #[rustfmt::skip]\n#[allow({CAST_LINTS})]\n\
         #[allow(clippy::inline_always, clippy::many_single_char_names, clippy::similar_names{})]\n\
         mod {} {{\n{}}}\n",
        case_lint(lookup),
        module_name(lookup),
        text::indented(&private.join("\n"))
    ));
    items.join("\n")
}

/// All private names lie in a module, so that tables `t` and `T` can both have `VALUES`.
fn module_name(lookup: &Lookup) -> String {
    lookup.prefixed("packed")
}

fn private_path(lookup: &Lookup, found: &str) -> String {
    format!("{}::find_{found}", module_name(lookup))
}

fn case_lint(lookup: &Lookup) -> &'static str {
    let name = lookup.prefixed("");
    if name == name.to_lowercase() && !name.contains("__") { "" } else { ", non_snake_case" }
}

/// Only the lints that this function could set off are allowed.
fn attributes(lookup: &Lookup, body: &str) -> String {
    let casts = if body.contains(" as ") { CAST_LINTS } else { "" };
    let parameters = lookup.verified.entries()[0].parameters.len();
    let names = if parameters > 4 { ", clippy::many_single_char_names" } else { "" };
    let lints = format!("{casts}{names}{}", case_lint(lookup));
    let allowance = match lints.trim_start_matches(", ") {
        "" => String::new(),
        lints => format!("#[allow({lints})]\n"),
    };
    format!("#[rustfmt::skip]\n{allowance}#[inline]\n#[must_use]\n")
}

/// For targets on which the data would be read wrongly, or not be placed as it was asked for.
fn refusals(lookup: &Lookup) -> Option<String> {
    const ON_AVR: &str = "Rust on AVR reads statics only from RAM: generate C to keep this table \
        in flash, or accept that with --section .data";
    let refusal = |condition: &str, message: &str| {
        format!("#[cfg({condition})]\ncompile_error!(\"{message}\");\n")
    };
    let section: Option<&str> = lookup.section.as_ref().map(|section| section.0.as_str());
    let is_ram = |section: &str| section.starts_with(".data") || section.starts_with(".rodata");
    let mut text = String::new();
    if section.map_or(lookup.bytes() > MOST_AVR_RAM, |section| !is_ram(section)) {
        text += &refusal("target_arch = \"avr\"", ON_AVR);
    }
    if section.is_some_and(|section| !section.contains(',')) {
        text += &refusal(
            "target_vendor = \"apple\"",
            "Mach-O needs a segment too: generate this with --section __TEXT,__name",
        );
    }
    Some(text).filter(|text| !text.is_empty() && lookup.bytes() > 0)
}

fn declared(parameters: &[Parameter]) -> String {
    let declare =
        |parameter: &Parameter| format!("{}: {}", parameter.name, scalar_type(parameter.scalar));
    parameters.iter().map(declare).collect::<Vec<String>>().join(", ")
}

/// Each argument is a name and its type.
fn call(
    lookup: &Lookup,
    found: &str,
    function: &Function,
    arguments: &[(&str, IntType)],
) -> String {
    let argument =
        |(&(name, given), &(_, ty)): (&(&str, IntType), &(&str, IntType))| cast(name, given, ty);
    let arguments: Vec<String> = arguments.iter().zip(&function.variables).map(argument).collect();
    format!("{}({})", private_path(lookup, found), arguments.join(", "))
}

/// For arguments that are within their intervals: the lines that find the row, and then the value.
fn finding(lookup: &Lookup, entry: &Entry, parameters: &[Parameter]) -> (String, String) {
    let Finding { row, outputs } = Finding::new(entry, parameters, |found, function, arguments| {
        call(lookup, found, function, arguments)
    });
    let mut lines = String::new();
    if let Some(((row, ty), found)) = row {
        lines += &format!("let {row}: {} = {found};\n", word_type(ty));
        if let Some(absent) = entry.absent() {
            lines += &format!("if {row} == {} {{\n    return None;\n}}\n", literal(absent));
        }
    }
    let converted =
        |(scalar, value, ty): &(_, String, _)| returned::converted(lookup, *scalar, value, *ty);
    let outputs: Vec<String> = outputs.iter().map(converted).collect();
    (lines, returned::value(lookup, entry, &outputs))
}

fn public_function(lookup: &Lookup, entry: &Entry) -> String {
    let documentation: String =
        entry.documentation().iter().map(|line| format!("/// {line}\n")).collect();
    let refusals: Vec<String> = entry.parameters.iter().filter_map(refusal).collect();
    let guard = match refusals.join(" || ").as_str() {
        "" => String::new(),
        any => format!("    if {any} {{\n        return None;\n    }}\n"),
    };
    let (name, result) = (lookup.prefixed(entry.suffix), returned::type_name(lookup, entry));
    let (lines, value) = finding(lookup, entry, &entry.parameters);
    let body = text::indented(&format!("{lines}Some({value})\n"));
    let (attributes, parameters) = (attributes(lookup, &body), declared(&entry.parameters));
    format!(
        "{documentation}{attributes}pub const fn {name}({parameters}) -> Option<{result}> {{\n{guard}{body}}}\n"
    )
}

/// A caller may well use only one of the two getters.
fn total_function(lookup: &Lookup, entry: &Entry) -> Option<String> {
    let parameters = entry.total_parameters()?;
    let (lines, value) = finding(lookup, entry, &parameters);
    let (name, body) = (&lookup.name, text::indented(&format!("{lines}{value}\n")));
    Some(format!(
        "/// The same as `{name}_get`, for types that hold no other arguments.\n\
         #[allow(dead_code)]\n{}pub const fn {name}_at({}) -> {} {{\n{body}}}\n",
        attributes(lookup, &body),
        declared(&parameters),
        returned::type_name(lookup, entry)
    ))
}

fn refusal(parameter: &Parameter) -> Option<String> {
    let (name, (least, most)) = (parameter.name, parameter.checks());
    match (least.map(literal), most.map(literal)) {
        (None, None) => None,
        (Some(least), None) => Some(format!("{name} < {least}")),
        (None, Some(most)) => Some(format!("{name} > {most}")),
        (Some(least), Some(most)) => Some(format!("!matches!({name}, {least}..={most})")),
    }
}

fn private_function(found: &str, function: &Function, data: &[Data<'_>]) -> String {
    let declare = |(id, (name, ty)): (usize, &(&str, IntType))| {
        format!("{}{name}: {}", if function.uses(id) { "" } else { "_" }, word_type(*ty))
    };
    let parameters: Vec<String> =
        function.variables[..function.arity].iter().enumerate().map(declare).collect();
    format!(
        "#[inline(always)]\npub(super) const fn find_{found}({}) -> {} {{\n{}}}\n",
        parameters.join(", "),
        word_type(function.block.result.ty),
        text::indented(&steps::function_body(&Scope::new(function, data)))
    )
}

fn cast(value: &str, from: IntType, to: IntType) -> String {
    if from == to { value.to_owned() } else { format!("{value} as {}", word_type(to)) }
}

fn word_type(ty: IntType) -> String {
    scalar_type(ty.into())
}

fn scalar_type(scalar: Scalar) -> String {
    match scalar {
        Scalar::Bool => "bool".to_owned(),
        Scalar::Char => "char".to_owned(),
        Scalar::Label => word_type(scalar.int_type()),
        Scalar::Unsigned(bits) => format!("u{bits}"),
        Scalar::Signed(bits) => format!("i{bits}"),
        Scalar::Float(bits) => format!("f{bits}"),
    }
}
