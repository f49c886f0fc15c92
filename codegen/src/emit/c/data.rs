//! A lookup's arrays in C.

use super::{int_type, private};
use crate::Lookup;
use crate::emit::listing::{Data, Listing};
use crate::emit::spelling::{self, Spelling};
use crate::text::{self, INDENT};

pub(super) fn array_name(lookup: &Lookup, data: &Data) -> String {
    private(lookup, &format!("{}_data", data.name))
}

pub(super) fn arrays(listing: &Listing<'_>) -> String {
    let (lookup, name) = (listing.lookup, &listing.lookup.name);
    let linkage: String =
        if lookup.is_compact { "static".to_owned() } else { lookup.prefixed("LINKAGE") };
    let (mut declarations, mut definitions) = (String::new(), String::new());
    for data in &listing.arrays {
        let (lengths, initialisers): (String, String) = match data.row_length {
            None => (format!("[{}]", data.length()), numbers(data)),
            Some(length) => (format!("[{}][{length}]", data.length() / length), rows(data, length)),
        };
        let (element, array) = (int_type(data.element), array_name(lookup, data));
        let declarator: String = format!("const {element} {array}{lengths} {name}_PLACE");
        declarations += &format!("extern {declarator};\n");
        definitions += &text::wrapped("// ", &data.description);
        definitions += &format!("{linkage} {declarator} = {{\n{initialisers}}};\n");
    }
    // A judge takes one file, which has no other to share the data with.
    if lookup.is_compact {
        return definitions;
    }
    format!(
        "// Each file that calls the lookup gets its own copy of the data. For a single copy, define\n\
         // {name}_SHARED in every such file, and {name}_DEFINE as well in one of them.\n\
         #ifdef {name}_SHARED\n\
         #define {name}_LINKAGE\n\
         #ifdef __cplusplus\nextern \"C\" {{\n#endif\n\
         {declarations}\
         #ifdef __cplusplus\n}}\n#endif\n\
         #else\n\
         #define {name}_LINKAGE static\n\
         #endif\n\n\
         #if !defined({name}_SHARED) || defined({name}_DEFINE)\n\
         {definitions}\
         #endif\n"
    )
}

fn numbers(data: &Data) -> String {
    let initialiser = |element: i128| match element {
        _ if element == i32::MIN.into() => "INT32_MIN,".to_owned(),
        _ if element > i32::MAX.into() => format!("{element}u,"),
        _ => format!("{element},"),
    };
    text::filled(INDENT, data.elements().map(initialiser))
}

/// The compiler fills each row up with zeros.
fn rows(data: &Data, length: usize) -> String {
    let indent: &str = if data.spelling == Spelling::Compact { "" } else { INDENT };
    let row = |bytes: &[u8]| {
        let written: usize = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        let lines: Vec<String> =
            spelling::escaped_lines(&bytes[..written], data.spelling).collect();
        format!("{indent}\"{}\",\n", lines.join(&format!("\"\n{indent}\"")))
    };
    data.contents.chunks(length).map(row).collect()
}
