//! The smallest pieces of Python: names, definitions and docstrings.

use crate::program::Signature;
use crate::{Lookup, text};

/// The name of a private item: `_sine_find_value`.
pub(super) fn private(lookup: &Lookup, word: &str) -> String {
    format!("_{}", lookup.prefixed(word))
}

/// The name of a getter.
pub(super) fn name_of(lookup: &Lookup, signature: &Signature) -> String {
    if signature.is_private {
        private(lookup, signature.suffix)
    } else {
        lookup.prefixed(signature.suffix)
    }
}

/// The statement that makes an argument a plain `int`. NumPy's integers would overflow in the
/// steps, and a float is refused. An `int` is left alone, since on MicroPython it has no
/// `__index__`.
pub(super) fn to_integer(name: &str) -> String {
    format!("{name} = {name} if type({name}) is int else {name}.__index__()\n")
}

/// A whole `def`, from a body that is not yet indented.
pub(super) fn definition(name: &str, parameters: &str, body: &str) -> String {
    format!("def {name}({parameters}):\n{}", text::indented(body))
}

pub(super) fn docstring(lines: Vec<String>) -> String {
    format!("\"\"\"{}\n\"\"\"\n", lines.join("\n"))
}
