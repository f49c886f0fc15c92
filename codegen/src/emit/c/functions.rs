//! A lookup's getters and helpers in C.
//!
//! A getter is printed once for each of its signatures. `NAME_get` stores its value in `*out` and
//! returns whether there was one, and `NAME_at` returns the value itself.

use super::body::{CBody, Delivery, STORED_RESULTS};
use super::definition::Definition;
use super::names::{getter_name, private};
use super::platforms::{self, Platform};
use super::returned;
use super::sharing::Sharing;
use super::syntax::{cast, comment, int_type};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::emit::scope::Scope;
use crate::lookup::HandWrittenGetter;
use crate::program::{
    Coding, Function, Getter, Helper, IntType, Intrinsic, Parameter, Signature, TextUse,
};
use crate::text;

/// Where `__builtin_clz` is one instruction. Elsewhere it would call a routine that is larger than
/// the program's own steps.
const COUNTS_ZEROS: [(Platform, &str); 3] = [
    (Platform::ArmWithClz, "defined(__ARM_FEATURE_CLZ)"),
    (Platform::X86, "defined(__x86_64__)"),
    (Platform::Wasm, "defined(__wasm__)"),
];

/// Each getter under each of its signatures, or the wrapper that stands in for them.
pub(super) fn getters(listing: &Listing<'_>) -> Vec<Definition> {
    if let Some(wrapper) = listing.lookup.wrapper {
        return vec![wrapped(listing, wrapper)];
    }
    let mut all: Vec<Definition> = Vec::new();
    for one in listing.verified.getters() {
        all.extend(one.signatures.iter().map(|signature| getter(listing, one, signature)));
    }
    all
}

/// Takes a wrapper's text apart, so that it can have a prototype like any other function.
fn wrapped(listing: &Listing<'_>, wrapper: &HandWrittenGetter) -> Definition {
    let lookup: &Lookup = listing.lookup;
    let [name, cast] = ["get", "AS"].map(|word| lookup.prefixed(word));
    let text: String = (wrapper.c)(&name, &private(lookup, &listing.helper(0).name), &cast);
    let inside = text.strip_prefix("static inline ").and_then(|rest| rest.strip_suffix("}\n"));
    let (heading, body) =
        inside.and_then(|rest| rest.split_once(" {\n")).expect("a wrapper is one inline function");
    let about: String = comment((wrapper.documentation)());
    Definition { body: body.to_owned(), ..Definition::public(about, heading.to_owned(), "") }
}

fn getter(listing: &Listing<'_>, getter: &Getter, signature: &Signature) -> Definition {
    let lookup: &Lookup = listing.lookup;
    let (name, value) = (getter_name(lookup, signature), lookup.prefixed("value"));
    let floats: Vec<&str> = getter.parameters.iter().map(Parameter::float_name).collect();
    let parameters: String = match getter.function.text {
        Some(_) => "const char *key, size_t length".to_owned(),
        None if getter.coding == Coding::Float => format!("float {}", floats[0]),
        None => parameters(&getter.function),
    };
    let heading: String = match signature.is_total {
        _ if lookup.math_bits.is_some() => float_heading(&name, "float", &floats, getter.outputs),
        true => format!("{value} {name}({parameters})"),
        false => format!("bool {name}({parameters}, {value} *out)"),
    };
    let mut about: Vec<String> = lookup.documentation(signature);
    if getter.can_fail() {
        about
            .push("Returns false, and leaves *out alone, where the table has no entry.".to_owned());
    } else if !signature.is_total {
        about.push("Always sets *out, and returns true.".to_owned());
    }
    let mut body: String = body(listing, &getter.function, Delivery::of(signature.is_total));
    if getter.coding == Coding::Float {
        let to_bits: String = returned::to_bits_name(lookup);
        let take = |one: &Parameter| {
            format!("const uint32_t {} = {to_bits}({});\n", one.name, one.float_name())
        };
        body.insert_str(0, &getter.parameters.iter().map(take).collect::<String>());
    }
    Definition {
        is_public: !signature.is_private,
        returns_value: signature.is_total,
        ..Definition::public(comment(about), heading, &body)
    }
}

/// The heading of a function of libm, for floats of type `ty`. One with two results stores them.
pub(super) fn float_heading(name: &str, ty: &str, parameters: &[&str], results: usize) -> String {
    let mut declared: Vec<String> = parameters.iter().map(|name| format!("{ty} {name}")).collect();
    declared
        .extend(STORED_RESULTS.iter().filter(|_| results > 1).map(|place| format!("{ty} {place}")));
    format!("{} {name}({})", if results > 1 { "void" } else { ty }, declared.join(", "))
}

/// The program's helper of this number.
pub(super) fn helper(listing: &Listing<'_>, number: usize, sharing: &Sharing<'_>) -> Definition {
    let (lookup, Helper { name, function, comment: about }) =
        (listing.lookup, listing.helper(number));
    let result: String = int_type(function.result_type());
    let heading: String = format!("{result} {}({})", private(lookup, name), parameters(function));
    let mut definition = Definition {
        comment: about.map_or(String::new(), |words| text::wrapped("// ", words)),
        is_shared: sharing.has_helper(number),
        ..Definition::private(heading, &body(listing, function, Delivery::Stored))
    };
    if function.intrinsic == Some(Intrinsic::LeadingZeros) {
        definition.body = with_builtin_clz(lookup, function, definition.body);
    }
    definition
}

/// The body of a helper that counts leading zeros: an instruction where there is one, and otherwise
/// the program's own `steps`.
fn with_builtin_clz(lookup: &Lookup, function: &Function, steps: String) -> String {
    let has_instruction: String = match &platforms::tests_for(lookup, COUNTS_ZEROS)[..] {
        [] => return steps,
        [only] => (*only).to_owned(),
        several => format!("({})", several.join(" || ")),
    };
    let builtin: String = format!("__builtin_clz({})", function.variables[0].0);
    let count: String = cast(lookup, &int_type(function.result_type()), &builtin);
    let quick: String = text::indented(&format!("return {count};\n"));
    format!("#if defined(__GNUC__) && {has_instruction}\n{quick}#else\n{steps}#endif\n")
}

fn parameters(function: &Function) -> String {
    let declare = |&(name, ty): &(&str, IntType)| format!("{} {name}", int_type(ty));
    let text = function.text.map(|text| match text {
        TextUse::Key => format!("const char *{}", text.name()),
        TextUse::Buffer => format!("char *{}", text.name()),
        TextUse::Pixels => format!("uint8_t *{}", text.name()),
        TextUse::Elements(ty) => format!("{} *{}", int_type(ty), text.name()),
    });
    text.into_iter()
        .chain(function.parameters().iter().map(declare))
        .collect::<Vec<String>>()
        .join(", ")
}

/// A function's statements, after a `(void)` for each parameter that it does not use.
fn body(listing: &Listing<'_>, function: &Function, delivery: Delivery) -> String {
    let unused = (0..function.arity).filter(|&variable| !function.uses(variable));
    let unused_text: Option<&str> =
        function.text.filter(|_| !function.uses_text()).map(TextUse::name);
    let names = unused_text.into_iter().chain(unused.map(|one| function.variables[one].0));
    let discards: String = names.map(|name| format!("(void){name};\n")).collect();
    let steps: String = CBody { scope: Scope::new(listing, function), delivery }.print();
    // A function with no result needs no `return` at its end.
    discards + steps.strip_suffix("return;\n").unwrap_or(&steps)
}
