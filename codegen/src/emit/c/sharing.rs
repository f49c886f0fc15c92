//! A lookup's data and helpers, which several source files may share.

use super::{data, functions, texts};
use crate::Name;
use crate::emit::listing::Listing;
use crate::program::{Helper, Node};

pub(super) fn private_parts(listing: &Listing<'_>) -> Vec<String> {
    let (lookup, name) = (listing.lookup, &listing.lookup.name);
    let shared: Vec<&Helper> = shared_helpers(listing);
    let define = |helper: &Helper| match shared.iter().any(|&one| std::ptr::eq(one, helper)) {
        true => functions::helper(listing, helper, &lookup.prefixed("LINKAGE")),
        false => functions::helper(listing, helper, "static inline"),
    };
    let arrays: Option<String> = (!listing.arrays.is_empty()).then(|| data::arrays(listing));
    let mut definitions: Vec<String> = arrays
        .into_iter()
        .chain(texts::definitions(listing))
        .chain(listing.helpers().map(define))
        .collect();
    if shared.is_empty() {
        return definitions;
    }
    let declare = |helper: &&Helper| format!("extern {};\n", functions::heading(lookup, helper));
    let opening: String = format!(
        "// Each file that calls the lookup gets its own copy of the data and the code. For a single copy,\n\
         // define {name}_SHARED in every such file, and {name}_DEFINE as well in one of them.\n\
         {}\
         #if !defined({name}_SHARED)\n#define {name}_LINKAGE static inline\n\
         #elif defined(__GNUC__)\n#define {name}_LINKAGE __attribute__((__noinline__))\n\
         #else\n#define {name}_LINKAGE\n#endif\n\n\
         {}",
        if_shared(name, &shared.iter().map(declare).collect::<String>()),
        if_defining(name)
    );
    // The arrays may take a hundred megabytes, which are not copied for this.
    definitions[0].insert_str(0, &opening);
    definitions.last_mut().into_iter().for_each(|last| last.push_str("#endif\n"));
    definitions
}

/// A public function that reads the arrays itself, and so is defined only where they are.
pub(super) fn reading_function(listing: &Listing<'_>, heading: &str, body: &str) -> String {
    let name: &Name = &listing.lookup.name;
    if shared_helpers(listing).is_empty() {
        return format!("static inline {heading} {{\n{body}}}\n");
    }
    if_shared(name, &format!("extern {heading};\n"))
        + &if_defining(name)
        + &format!("{name}_LINKAGE {heading} {{\n{body}}}\n#endif\n")
}

fn if_shared(name: &Name, declarations: &str) -> String {
    format!(
        "#ifdef {name}_SHARED\n#ifdef __cplusplus\nextern \"C\" {{\n#endif\n\
         {declarations}#ifdef __cplusplus\n}}\n#endif\n#endif\n"
    )
}

fn if_defining(name: &Name) -> String {
    format!("#if !defined({name}_SHARED) || defined({name}_DEFINE)\n")
}

/// A judge takes one file, which has no other to share with.
fn shared_helpers<'a>(listing: &'a Listing<'_>) -> Vec<&'a Helper> {
    if listing.lookup.is_compact { Vec::new() } else { called_by_getters(listing) }
}

/// All reads lie behind these. The getters stay inline, so that a caller's own checks cancel theirs.
fn called_by_getters<'a>(listing: &'a Listing<'_>) -> Vec<&'a Helper> {
    let mut numbers: Vec<usize> = Vec::from_iter(listing.lookup.wrapper.map(|_| 0));
    for getter in listing.verified.getters().iter().filter(|_| listing.lookup.wrapper.is_none()) {
        getter.function.block.walk(&mut |expr| {
            if let Node::Call(helper, _) = *expr.node {
                numbers.push(helper);
            }
        });
    }
    numbers.sort_unstable();
    numbers.dedup();
    numbers.into_iter().map(|number| listing.helper(number)).collect()
}
