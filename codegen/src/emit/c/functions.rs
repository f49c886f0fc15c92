//! A lookup's private and public functions in C.

use super::steps::{Delivery, Steps};
use super::{arguments, cast, extras, int_type, many, private, returned, texts};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::emit::scope::Scope;
use crate::program::{Coding, Function, Getter, Helper, IntType, Meaning, Signature, TextUse};
use crate::text;

/// Where the compiler has one instruction for it. Elsewhere it would call a larger routine.
const COUNTS_ZEROS: &str = "defined(__GNUC__) && (defined(__ARM_FEATURE_CLZ) || defined(__x86_64__) || \
    defined(__wasm__))";

/// The public types and functions.
pub(super) fn public_parts(listing: &Listing<'_>) -> Vec<String> {
    let lookup: &Lookup = listing.lookup;
    if let Some(wrapper) = lookup.wrapper {
        let [name, cast] = ["get", "AS"].map(|word| lookup.prefixed(word));
        let function: String = (wrapper.c)(&name, &private(lookup, &listing.helper(0).name), &cast);
        return vec![comment((wrapper.documentation)()) + &function];
    }
    let mut parts: Vec<String> = returned::declarations(lookup);
    parts.extend(listing.verified.program().texts.iter().map(|one| texts::accessor(listing, one)));
    for getter in listing.verified.getters() {
        parts.extend(getter.signatures.iter().map(|one| getter_function(listing, getter, one)));
    }
    parts.extend(extras::parts(listing));
    parts.extend(lookup.extras.many.map(|extra| many::function(listing, extra)));
    parts.extend(arguments::adapters(listing));
    parts
}

/// All of a helper's definition that comes after its linkage and before its body.
pub(super) fn heading(lookup: &Lookup, Helper { name, function, .. }: &Helper) -> String {
    format!(
        "{} {}({})",
        int_type(function.result_type()),
        private(lookup, name),
        parameters(function)
    )
}

pub(super) fn helper(listing: &Listing<'_>, helper: &Helper, linkage: &str) -> String {
    let (heading, mut body) =
        (heading(listing.lookup, helper), body(listing, &helper.function, false));
    if helper.function.meaning == Some(Meaning::LeadingZeros) {
        let (result, word) =
            (int_type(helper.function.result_type()), helper.function.variables[0].0);
        let counted: String = cast(listing.lookup, &result, &format!("__builtin_clz({word})"));
        let counted: String = text::indented(&format!("return {counted};\n"));
        body = format!("#if {COUNTS_ZEROS}\n{counted}#else\n{body}#endif\n");
    }
    format!("{}{linkage} {heading} {{\n{body}}}\n", comment(helper.comment))
}

pub(super) fn name_of(lookup: &Lookup, signature: &Signature) -> String {
    if signature.is_private {
        private(lookup, signature.suffix)
    } else {
        lookup.prefixed(signature.suffix)
    }
}

fn getter_function(listing: &Listing<'_>, getter: &Getter, signature: &Signature) -> String {
    let (name, value) = (name_of(listing.lookup, signature), listing.lookup.prefixed("value"));
    let parameters: String = match getter.function.text {
        Some(_) => "const char *key, size_t length".to_owned(),
        None if getter.takes == Coding::Float => "float x".to_owned(),
        None => parameters(&getter.function),
    };
    let mut about: String = comment(listing.lookup.documentation(signature));
    let heading: String = match signature.is_total {
        true => format!("{value} {name}({parameters})"),
        false => format!("bool {name}({parameters}, {value} *out)"),
    };
    if getter.can_fail() {
        about += &comment(["Returns false, and leaves *out alone, for any other arguments."]);
    }
    let mut body: String = body(listing, &getter.function, signature.is_total);
    if getter.takes == Coding::Float {
        let (bits, taker) = (getter.parameters[0].name, returned::float_taker_name(listing.lookup));
        body.insert_str(0, &text::indented(&format!("const uint32_t {bits} = {taker}(x);\n")));
    }
    let function: String = format!("{about}static inline {heading} {{\n{body}}}\n");
    if signature.is_total { unless_sdcc(listing.lookup, function) } else { function }
}

/// Guards a function that returns the value, if that is a struct.
pub(super) fn unless_sdcc(lookup: &Lookup, function: String) -> String {
    match returned::is_struct(lookup) {
        true => format!(
            "// With sdcc, no function can return a struct.\n#ifndef __SDCC\n{function}#endif\n"
        ),
        false => function,
    }
}

pub(super) fn comment(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    lines.into_iter().map(|line| format!("// {}\n", line.as_ref())).collect()
}

fn parameters(function: &Function) -> String {
    let declare = |&(name, ty): &(&str, IntType)| format!("{} {name}", int_type(ty));
    let text = function.text.map(|text| match text {
        TextUse::Key => format!("const char *{}", text.name()),
        TextUse::Buffer => format!("char *{}", text.name()),
    });
    text.into_iter()
        .chain(function.parameters().iter().map(declare))
        .collect::<Vec<String>>()
        .join(", ")
}

fn body(listing: &Listing<'_>, function: &Function, is_total: bool) -> String {
    let unused = (0..function.arity).filter(|&variable| !function.uses(variable));
    let unused_text: Option<&str> =
        function.text.filter(|_| !function.uses_text()).map(TextUse::name);
    let names = unused_text.into_iter().chain(unused.map(|one| function.variables[one].0));
    let lines: String = names.map(|name| format!("(void){name};\n")).collect();
    let delivery: Delivery = if is_total { Delivery::Returned } else { Delivery::Stored };
    text::indented(&(lines + &Steps { scope: Scope::new(listing, function), delivery }.body()))
}
