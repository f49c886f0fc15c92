//! A lookup's getters and helpers in Python.
//!
//! No type limits a Python argument. So each getter first converts its arguments to the integers
//! that the proved steps expect: an index to an `int`, a float to its bits, and a text to bytes.

use super::body::PythonBody;
use super::syntax::{definition, docstring, name_of, private, to_integer};
use crate::emit::listing::Listing;
use crate::emit::scope::Scope;
use crate::program::{Coding, Getter, Helper, Parameter, Signature, TextUse};

/// The statements that open a getter whose key is text.
const KEY_TO_BYTES: &str =
    "key = key.encode() if isinstance(key, str) else bytes(memoryview(key))\nlength = len(key)\n";

/// The statements that open a getter whose argument is a float. `struct` rounds to the nearest
/// `f32`, but refuses what would round to an infinity. The constant is the least such number, 2^128
/// - 2^103.
const FLOAT_TO_BITS: &str = "if abs(x) >= 3.4028235677973366e38:\n    x = float(\"inf\" if x > 0 else \"-inf\")\n\
    bits = struct.unpack(\"<I\", struct.pack(\"<f\", x))[0]\n";

/// The definition of each getter, or of the wrapper that stands in for them.
pub(super) fn getters(listing: &Listing<'_>) -> Vec<String> {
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
        parts.extend(signatures.map(|signature| getter_definition(listing, getter, signature)));
    }
    parts
}

fn getter_definition(listing: &Listing<'_>, getter: &Getter, signature: &Signature) -> String {
    let mut lines: Vec<String> = listing.lookup.documentation(signature);
    lines.extend(
        getter.has_refusal().then(|| "Returns None where the table has no entry.".to_owned()),
    );
    // The steps that wrap are proved only for the values of the parameter's type. So a larger
    // integer is first reduced into the domain.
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
    let name: String = name_of(listing.lookup, signature);
    let printer = PythonBody { scope: Scope::new(listing, &getter.function) };
    let (parameters, conversions): (String, String) = match getter.function.text {
        Some(_) => ("key".to_owned(), KEY_TO_BYTES.to_owned()),
        None if getter.coding == Coding::Float => ("x".to_owned(), FLOAT_TO_BITS.to_owned()),
        None => (parameters(&printer.scope), getter.parameters.iter().map(convert).collect()),
    };
    definition(&name, &parameters, &(docstring(lines) + &conversions + &printer.print()))
}

pub(super) fn helper(listing: &Listing<'_>, helper: &Helper) -> String {
    let comment: String = helper.comment.map_or(String::new(), |about| format!("# {about}\n"));
    let printer = PythonBody { scope: Scope::new(listing, &helper.function) };
    definition(
        &private(listing.lookup, &helper.name),
        &parameters(&printer.scope),
        &(comment + &printer.print()),
    )
}

fn parameters(Scope { function, names, .. }: &Scope<'_>) -> String {
    let numbers = names[..function.arity].iter().map(String::as_str);
    function.text.map(TextUse::name).into_iter().chain(numbers).collect::<Vec<&str>>().join(", ")
}
