//! The optional items in Python.

use super::functions::{definition, docstring, name_of, to_integer};
use crate::Lookup;
use crate::lookup::{COUNT_SUMMARY, Copier, Many};

pub(super) fn parts(lookup: &Lookup) -> impl Iterator<Item = String> {
    let define =
        |count: u64| format!("# {COUNT_SUMMARY}\n{} = {count}\n", lookup.prefixed("COUNT"));
    let copy: Option<String> = lookup.extras.copier.as_ref().map(|copier| copy(lookup, copier));
    let many: Option<String> = lookup.extras.many.map(|_| many(lookup));
    lookup.extras.count.map(define).into_iter().chain(copy).chain(many)
}

/// An interpreter gains nothing by stages.
fn many(lookup: &Lookup) -> String {
    let arrays: Vec<String> = Many::arrays(&lookup.verified.getters()[0].parameters);
    let each = |form: fn(&String) -> String| arrays.iter().map(form).collect::<Vec<String>>();
    let body: String = format!(
        "{}\
if not {} == len(out):
    raise ValueError(\"each key needs one place in out\")
for at in range(len(out)):
    out[at] = {}({})
",
        docstring(vec![Many::summary(&lookup.name)]),
        each(|array| format!("len({array})")).join(" == "),
        lookup.prefixed("get"),
        each(|array| format!("{array}[at]")).join(", ")
    );
    definition(&lookup.prefixed("many"), &format!("{}, out", arrays.join(", ")), &body)
}

fn copy(lookup: &Lookup, copier: &Copier) -> String {
    let (least, end) = (copier.indices.least, copier.indices.most + 1);
    let mut documentation: Vec<String> = copier.documentation();
    documentation.push("It also fails if `out` is too short for them.".to_owned());
    let body: String = format!(
        "{}{}{}\
if not 0 <= count <= len(out) or (count > 0 and not {least} <= first <= {end} - count):
    return False
for at in range(count):
    out[at] = {}(first + at)
return True
",
        docstring(documentation),
        to_integer("first"),
        to_integer("count"),
        name_of(lookup, &copier.getter)
    );
    definition(&lookup.prefixed("copy"), "first, out, count", &body)
}
