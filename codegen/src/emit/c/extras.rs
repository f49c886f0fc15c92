//! The optional items in C, apart from `NAME_many`. Each is a few lines around the proved
//! functions, and each function here returns `None` unless the lookup has its item.

use super::definition::Definition;
use super::names::{self, getter_name, private};
use super::returned;
use super::sharing::Sharing;
use super::syntax::{cast, comment, int_type};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::lookup::{COUNT_SUMMARY, CopyLoop, EntryKeys, POINTER_SUMMARY, SPELLING_SUMMARY};
use crate::program::{IntType, Scalar, TextPurpose};

/// `NAME_COUNT`.
pub(super) fn count(lookup: &Lookup) -> Option<String> {
    let count: u64 = lookup.extras.count?;
    let suffix: &str = if i64::try_from(count).is_ok() { "" } else { "u" };
    Some(format!(
        "{}#define {} {count}{suffix}\n",
        comment([COUNT_SUMMARY]),
        lookup.prefixed("COUNT")
    ))
}

/// `NAME_pointer` and its constants. They are macros, since C takes no variable in the initialiser
/// of a static.
pub(super) fn pointers(lookup: &Lookup) -> Option<String> {
    let (pointers, ty) = (lookup.extras.pointers.as_ref()?, lookup.prefixed("pointer"));
    let define = |(name, value, about): (String, i128, &str)| {
        format!("{}#define {name} {}\n", comment([about]), cast(lookup, &ty, &value.to_string()))
    };
    let constants: String = pointers.constants(&lookup.name).map(define).collect();
    Some(format!(
        "{}typedef {} {ty};\n{constants}",
        comment([POINTER_SUMMARY]),
        int_type(pointers.ty)
    ))
}

/// `NAME_text`. Labels that have numbers of their own are tested one by one.
pub(super) fn spelling(lookup: &Lookup) -> Option<Definition> {
    lookup.texts_for(TextPurpose::Spellings)?;
    let (accessor, labels) =
        (private(lookup, &TextPurpose::Spellings.accessor()), &lookup.record.labels);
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
    let (name, ty) = (lookup.prefixed("text"), returned::type_of(lookup, Scalar::Label));
    let about: String = comment([SPELLING_SUMMARY, "Returns NULL for a number that is no label."]);
    Some(Definition::public(about, format!("const char *{name}({ty} label)"), &body))
}

/// `NAME_entry`.
pub(super) fn entry(listing: &Listing<'_>, sharing: &Sharing<'_>) -> Option<Definition> {
    let lookup: &Lookup = listing.lookup;
    let name_of_helper = |helper: usize| private(lookup, &listing.helper(helper).name);
    let (parameters, stores): (String, String) = match lookup.extras.entries?.keys {
        EntryKeys::Numbers { helper } => (
            format!("{} *key", int_type(listing.helper(helper).function.result_type())),
            format!("*key = {}(place);\n", name_of_helper(helper)),
        ),
        EntryKeys::Texts { helper } => {
            let (start, text) =
                (name_of_helper(helper), private(lookup, &TextPurpose::Keys.accessor()));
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
    let about =
        "The key at this place, counted from 0, with its value. Returns false past the last.";
    let definition = Definition::public(comment([about]), heading, &body);
    Some(Definition { is_shared: sharing.is_offered(), ..definition })
}

/// `NAME_copy`. Its sums are unsigned, so that none can overflow.
pub(super) fn copy(lookup: &Lookup) -> Option<Definition> {
    let copy_loop: &CopyLoop = lookup.extras.copy.as_ref()?;
    let (name, value, get) =
        (lookup.prefixed("copy"), lookup.prefixed("value"), getter_name(lookup, &copy_loop.getter));
    let unsigned = IntType::unsigned(copy_loop.ty.bits);
    let (ty, unsigned_ty): (String, String) = (int_type(copy_loop.ty), int_type(unsigned));
    let first: String = if copy_loop.ty.is_signed {
        cast(lookup, &unsigned_ty, "first")
    } else {
        "first".to_owned()
    };
    let start: String = match copy_loop.indices.least {
        0 => first.clone(),
        least @ ..0 => format!("{first} + {}u", -least),
        least => format!("{first} - {least}u"),
    };
    let last: i128 = copy_loop.indices.most - copy_loop.indices.least;
    let ends_past: String = format!("(count - 1u) > ({last}u - start)");
    let is_past: String = match last == unsigned.interval().most {
        true => ends_past,
        false => format!("(start > {last}u) || ({ends_past})"),
    };
    let index: String = format!("{first} + {}", cast(lookup, &unsigned_ty, "at"));
    let index: String = if copy_loop.ty.is_signed { cast(lookup, &ty, &index) } else { index };
    let body: String = format!(
        "\
const {unsigned_ty} start = {start};
if ((count > 0u) && ({is_past})) {{
    return false;
}}
for (size_t at = 0; at < count; at++) {{
    (void){get}({index}, &out[at]);
}}
return true;
"
    );
    let heading: String = format!("bool {name}({ty} first, {value} *out, size_t count)");
    Some(Definition::public(comment(copy_loop.documentation(&lookup.name)), heading, &body))
}
