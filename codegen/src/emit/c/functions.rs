//! A lookup's private and public functions in C.

use super::steps::Steps;
use super::{int_type, private, returned};
use crate::emit::listing::Listing;
use crate::emit::scope::Scope;
use crate::program::{Function, Getter, Helper, IntType, Signature};
use crate::text;

pub(super) fn parts(listing: &Listing<'_>) -> Vec<String> {
    let lookup = listing.lookup;
    let mut parts: Vec<String> = listing.helpers().map(|one| helper(listing, one)).collect();
    if let Some(wrapper) = lookup.wrapper {
        let [name, cast] = ["get", "AS"].map(|word| lookup.prefixed(word));
        let function: String = (wrapper.c)(&name, &private(lookup, &listing.helper(0).name), &cast);
        parts.push(comment((wrapper.documentation)()) + &function);
        return parts;
    }
    parts.extend(returned::declarations(lookup));
    for getter in listing.verified.getters() {
        parts.extend(getter.signatures.iter().map(|one| public(listing, getter, one)));
    }
    parts
}

fn helper(listing: &Listing<'_>, Helper { name, comment: about, function }: &Helper) -> String {
    let (result, name) = (int_type(function.result_type()), private(listing.lookup, name));
    let (parameters, body) = (parameters(function), body(listing, function, false));
    format!("{}static inline {result} {name}({parameters}) {{\n{body}}}\n", comment(*about))
}

fn public(listing: &Listing<'_>, getter: &Getter, signature: &Signature) -> String {
    let [name, value] = [signature.suffix, "value"].map(|word| listing.lookup.prefixed(word));
    let parameters: String = parameters(&getter.function);
    let mut about: String = comment(&signature.documentation);
    let heading: String = match signature.is_total {
        true => format!("{value} {name}({parameters})"),
        false => format!("bool {name}({parameters}, {value} *out)"),
    };
    if getter.can_fail() {
        about += &comment(["Returns false, and leaves *out alone, for any other arguments."]);
    }
    let body: String = body(listing, &getter.function, signature.is_total);
    format!("{about}static inline {heading} {{\n{body}}}\n")
}

fn comment(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    lines.into_iter().map(|line| format!("// {}\n", line.as_ref())).collect()
}

fn parameters(function: &Function) -> String {
    let declare = |&(name, ty): &(&str, IntType)| format!("{} {name}", int_type(ty));
    function.parameters().iter().map(declare).collect::<Vec<String>>().join(", ")
}

fn body(listing: &Listing<'_>, function: &Function, is_total: bool) -> String {
    let unused = (0..function.arity).filter(|&variable| !function.uses(variable));
    let lines: String =
        unused.map(|one| format!("(void){};\n", function.variables[one].0)).collect();
    text::indented(&(lines + &Steps { scope: Scope::new(listing, function), is_total }.body()))
}
