//! The optional items in Python. Each is a plain loop or a few lines around the proved functions.

use super::syntax::{definition, docstring, name_of, private, to_integer};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::lookup::{
    COUNT_SUMMARY, CopyLoop, ENTRIES_SUMMARY, EntryList, Many, POINTER_SUMMARY, Pointers,
    SPELLING_SUMMARY,
};
use crate::program::TextPurpose;

/// The definition of each optional item that the lookup has.
pub(super) fn items(listing: &Listing<'_>) -> impl Iterator<Item = String> {
    let lookup: &Lookup = listing.lookup;
    let define =
        |count: u64| format!("# {COUNT_SUMMARY}\n{} = {count}\n", lookup.prefixed("COUNT"));
    let copy: Option<String> = lookup.extras.copy.as_ref().map(|copy_loop| copy(lookup, copy_loop));
    let many: Option<String> = lookup.extras.many.map(|_| many(lookup));
    let spelling: Option<String> =
        lookup.texts_for(TextPurpose::Spellings).map(|_| spelling(lookup));
    let entries: Option<String> = lookup.extras.entries.map(|list| entries(listing, list));
    let pointers: Option<String> = lookup.extras.pointers.as_ref().map(|all| pointers(lookup, all));
    [lookup.extras.count.map(define), pointers, copy, many, spelling, entries].into_iter().flatten()
}

/// `NAME_pointer` and its constants.
fn pointers(lookup: &Lookup, pointers: &Pointers) -> String {
    let define =
        |(name, value, about): (String, i128, &str)| format!("# {about}\n{name} = {value}\n");
    let constants: String = pointers.constants(&lookup.name).map(define).collect();
    format!("# {POINTER_SUMMARY}\n{} = int\n{constants}", lookup.prefixed("pointer"))
}

/// `NAME_text`.
fn spelling(lookup: &Lookup) -> String {
    let (accessor, record) = (private(lookup, &TextPurpose::Spellings.accessor()), &lookup.record);
    let steps: String = match &record.label_numbers[..] {
        [] => {
            format!("return {accessor}(label) if 0 <= label < {} else None\n", record.labels.len())
        }
        numbers => format!(
            "numbers = {numbers:?}\nreturn {accessor}(numbers.index(label)) if label in numbers else None\n"
        ),
    };
    let about =
        [SPELLING_SUMMARY, "Returns None for a number that is no label."].map(str::to_owned);
    definition(&lookup.prefixed("text"), "label", &(docstring(about.to_vec()) + &steps))
}

/// `NAME_entries`, as a generator.
fn entries(listing: &Listing<'_>, EntryList { count, keys }: EntryList) -> String {
    let [key, value] = [&*keys.function(listing.verified.program()), "by_place"]
        .map(|name| private(listing.lookup, name));
    let body: String = format!(
        "{}for place in range({count}):\n    yield {key}(place), {value}(place)\n",
        docstring(vec![ENTRIES_SUMMARY.to_owned()])
    );
    definition(&listing.lookup.prefixed("entries"), "", &body)
}

/// `NAME_many`, as a plain loop, since an interpreter gains nothing by stages.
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

/// `NAME_copy`.
fn copy(lookup: &Lookup, copy_loop: &CopyLoop) -> String {
    let (least, end) = (copy_loop.indices.least, copy_loop.indices.most + 1);
    let documentation: Vec<String> = copy_loop.documentation_with_length(&lookup.name);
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
        name_of(lookup, &copy_loop.getter)
    );
    definition(&lookup.prefixed("copy"), "first, out, count", &body)
}
