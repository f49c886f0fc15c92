//! A lookup's public and private functions in Python.

use super::steps::Steps;
use super::{extras, private};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::emit::scope::Scope;
use crate::program::{Coding, Getter, Helper, Parameter, Signature, TextUse};
use crate::text;

const KEY_TO_BYTES: &str =
    "key = key.encode() if isinstance(key, str) else bytes(memoryview(key))\nlength = len(key)\n";

/// `struct` rounds to the nearest `f32`, but refuses what would round to an infinity.
const FLOAT_TO_BITS: &str = "if abs(x) >= 3.4028235677973366e38:\n    x = float(\"inf\" if x > 0 else \"-inf\")\n\
    bits = struct.unpack(\"<I\", struct.pack(\"<f\", x))[0]\n";

pub(super) fn parts(listing: &Listing<'_>) -> Vec<String> {
    let (lookup, mut parts) = (listing.lookup, Vec::<String>::new());
    if let Some(wrapper) = lookup.wrapper {
        let [parameters, body] = (wrapper.python)(&private(lookup, &listing.helper(0).name));
        let body: String = docstring((wrapper.documentation)()) + &body;
        parts.push(definition(&lookup.prefixed("get"), &parameters, &body));
    }
    for getter in listing.verified.getters().iter().filter(|_| lookup.wrapper.is_none()) {
        // No type limits an argument here, so a function is total only if it refuses nothing at
        // all.
        let signatures =
            getter.signatures.iter().filter(|one| !one.is_total || !getter.has_refusal());
        parts.extend(signatures.map(|signature| public(listing, getter, signature)));
    }
    parts.extend(extras::parts(listing));
    parts.extend(listing.helpers().rev().map(|one| helper(listing, one)));
    parts
}

fn public(listing: &Listing<'_>, getter: &Getter, signature: &Signature) -> String {
    let mut lines: Vec<String> = listing.lookup.documentation(signature);
    lines.extend(getter.has_refusal().then(|| "Returns None for any other arguments.".to_owned()));
    // The steps that wrap are proved for the values of a type, and the domain is among those.
    let convert = |Parameter { name, domain, .. }: &Parameter| {
        let (length, first) = (domain.count(), domain.least);
        let reduction: String = match first {
            _ if !getter.wraps => String::new(),
            0 => format!("{name} %= {length}\n"),
            ..0 => format!("{name} = ({name} + {0}) % {length} - {0}\n", -first),
            _ => format!("{name} = ({name} - {first}) % {length} + {first}\n"),
        };
        to_integer(name) + &reduction
    };
    let (name, steps) = (
        name_of(listing.lookup, signature),
        Steps { scope: Scope::new(listing, &getter.function) },
    );
    let (parameters, conversions): (String, String) = match getter.function.text {
        Some(_) => ("key".to_owned(), KEY_TO_BYTES.to_owned()),
        None if getter.takes == Coding::Float => ("x".to_owned(), FLOAT_TO_BITS.to_owned()),
        None => (parameters(&steps.scope), getter.parameters.iter().map(convert).collect()),
    };
    definition(&name, &parameters, &(docstring(lines) + &conversions + &steps.body()))
}

pub(super) fn name_of(lookup: &Lookup, signature: &Signature) -> String {
    if signature.is_private {
        private(lookup, signature.suffix)
    } else {
        lookup.prefixed(signature.suffix)
    }
}

/// NumPy's integers would overflow in the steps, and a float is no index. MicroPython's own
/// integers lack the method.
pub(super) fn to_integer(name: &str) -> String {
    format!("{name} = {name} if type({name}) is int else {name}.__index__()\n")
}

fn helper(listing: &Listing<'_>, helper: &Helper) -> String {
    let comment: String = helper.comment.map_or(String::new(), |about| format!("# {about}\n"));
    let steps = Steps { scope: Scope::new(listing, &helper.function) };
    definition(
        &private(listing.lookup, &helper.name),
        &parameters(&steps.scope),
        &(comment + &steps.body()),
    )
}

fn parameters(Scope { function, names, .. }: &Scope<'_>) -> String {
    let numbers = names[..function.arity].iter().map(String::as_str);
    function.text.map(TextUse::name).into_iter().chain(numbers).collect::<Vec<&str>>().join(", ")
}

pub(super) fn definition(name: &str, parameters: &str, body: &str) -> String {
    format!("def {name}({parameters}):\n{}", text::indented(body))
}

pub(super) fn docstring(lines: Vec<String>) -> String {
    format!("\"\"\"{}\n\"\"\"\n", lines.join("\n"))
}
