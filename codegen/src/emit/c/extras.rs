//! The optional items in C.

use super::functions::{comment, name_of};
use super::{cast, int_type, names, private, returned, sharing};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::lookup::{COUNT_SUMMARY, Copier, EntryKeys, SPELLING_SUMMARY};
use crate::program::{IntType, Purpose, Scalar};
use crate::text::indented;

pub(super) fn parts(listing: &Listing<'_>) -> impl Iterator<Item = String> {
    let lookup: &Lookup = listing.lookup;
    let define = |count: u64| {
        let suffix: &str = if i64::try_from(count).is_ok() { "" } else { "u" };
        format!(
            "{}#define {} {count}{suffix}\n",
            comment([COUNT_SUMMARY]),
            lookup.prefixed("COUNT")
        )
    };
    let copy: Option<String> = lookup.extras.copier.as_ref().map(|copier| copy(lookup, copier));
    let spelling: Option<String> = lookup.texts_for(Purpose::Spellings).map(|_| spelling(lookup));
    let entry: Option<String> = lookup.extras.entries.map(|list| entry(listing, list.keys));
    [lookup.extras.count.map(define), copy, spelling, entry].into_iter().flatten()
}

fn spelling(lookup: &Lookup) -> String {
    let (accessor, labels) =
        (private(lookup, &Purpose::Spellings.accessor()), &lookup.record.labels);
    let test = |(place, label): (usize, &String)| {
        format!(
            "if (label == {}) {{\n    return {accessor}({place}u);\n}}\n",
            names::label(lookup, label)
        )
    };
    let body: String = match lookup.record.label_numbers[..] {
        [] => format!(
            "const uint32_t place = {};\nreturn (place < {}u) ? {accessor}(place) : NULL;\n",
            cast(lookup, "uint32_t", "label"),
            labels.len()
        ),
        _ => labels.iter().enumerate().map(test).collect::<String>() + "return NULL;\n",
    };
    format!(
        "{}static inline const char *{}({} label) {{\n{}}}\n",
        comment([SPELLING_SUMMARY, "Returns NULL for a number that is no label."]),
        lookup.prefixed("text"),
        returned::type_of(lookup, Scalar::Label),
        indented(&body)
    )
}

fn entry(listing: &Listing<'_>, keys: EntryKeys) -> String {
    let lookup: &Lookup = listing.lookup;
    let name_of_helper = |helper: usize| private(lookup, &listing.helper(helper).name);
    let (parameters, stores): (String, String) = match keys {
        EntryKeys::Numbers { helper } => (
            format!("{} *key", int_type(listing.helper(helper).function.result_type())),
            format!("*key = {}(place);\n", name_of_helper(helper)),
        ),
        EntryKeys::Texts { helper } => {
            let (start, text) =
                (name_of_helper(helper), private(lookup, &Purpose::Keys.accessor()));
            let length: String =
                cast(lookup, "size_t", &format!("{start}(place + 1u) - {start}(place) - 1u"));
            (
                "const char **key, size_t *length".into(),
                format!("*key = {text}(place);\n*length = {length};\n"),
            )
        }
    };
    let [name, value] = ["entry", "value"].map(|word| lookup.prefixed(word));
    let heading: String = format!("bool {name}(uint32_t place, {parameters}, {value} *out)");
    let body: String = format!(
        "if (!{}(place, out)) {{\n    return false;\n}}\n{stores}return true;\n",
        private(lookup, "by_place")
    );
    comment(["The key at this place, counted from 0, with its value. Returns false past the last."])
        + &sharing::reading_function(listing, &heading, &indented(&body))
}

/// Its sums are unsigned, so that none can overflow.
fn copy(lookup: &Lookup, copier: &Copier) -> String {
    let (name, value, get) =
        (lookup.prefixed("copy"), lookup.prefixed("value"), name_of(lookup, &copier.getter));
    let unsigned = IntType::unsigned(copier.ty.bits);
    let (ty, wide): (String, String) = (int_type(copier.ty), int_type(unsigned));
    let first: String =
        if copier.ty.is_signed { cast(lookup, &wide, "first") } else { "first".to_owned() };
    let start: String = match copier.indices.least {
        0 => first.clone(),
        least @ ..0 => format!("{first} + {}u", -least),
        least => format!("{first} - {least}u"),
    };
    let last: i128 = copier.indices.most - copier.indices.least;
    let is_past: String = if last == unsigned.interval().most {
        String::new()
    } else {
        format!("(start > {last}u) || ")
    };
    let index: String = format!("{first} + {}", cast(lookup, &wide, "at"));
    let index: String = if copier.ty.is_signed { cast(lookup, &ty, &index) } else { index };
    format!(
        "{}static inline bool {name}({ty} first, {value} *out, size_t count) {{
    const {wide} start = {start};
    if ((count > 0u) && ({is_past}((count - 1u) > ({last}u - start)))) {{
        return false;
    }}
    for (size_t at = 0; at < count; at++) {{
        (void){get}({index}, &out[at]);
    }}
    return true;
}}
",
        comment(copier.documentation())
    )
}
