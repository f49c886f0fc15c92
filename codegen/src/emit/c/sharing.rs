//! Lets several source files share one copy of a lookup's data and code.
//!
//! By default everything in the header is `static`, so each file that calls the lookup has a copy.
//! With `NAME_SHARED`, the functions that read the data are `extern`, and only the file that also
//! has `NAME_DEFINE` compiles them and the data. Single-header C libraries commonly work this way.
//!
//! The getters stay inline, so that a caller's own range checks can cancel theirs. What is shared
//! is the helpers that they call, and any other function that reads the data itself.

use crate::Name;
use crate::emit::listing::Listing;
use crate::program::Node;

/// What one header shares.
pub(super) struct Sharing<'a> {
    name: &'a Name,
    /// The numbers of the helpers that the getters call. With none, the header shares nothing.
    helpers: Vec<usize>,
}

impl<'a> Sharing<'a> {
    /// Only a header shares anything.
    pub fn of(listing: &Listing<'a>, is_header: bool) -> Self {
        let (lookup, mut helpers) = (listing.lookup, Vec::<usize>::new());
        match lookup.wrapper {
            // Compact source is for a judge, which takes one file.
            _ if lookup.is_compact || !is_header => {}
            Some(_) => helpers.push(0),
            None => listing.verified.getters().iter().for_each(|getter| {
                getter.function.block.walk(&mut |expr| {
                    if let Node::Call(helper, _) = *expr.node {
                        helpers.push(helper);
                    }
                });
            }),
        }
        Self { name: &lookup.name, helpers }
    }

    /// Whether the header has `NAME_SHARED` at all.
    pub fn is_offered(&self) -> bool {
        !self.helpers.is_empty()
    }

    pub fn has_helper(&self, number: usize) -> bool {
        self.helpers.contains(&number)
    }

    /// The comment that tells the user of the two macros.
    pub fn instructions(&self) -> Option<String> {
        let name: &Name = self.name;
        self.is_offered().then(|| {
            format!(
                "// Each file that calls the lookup gets its own copy of the data and the code. For a single copy,\n\
                 // define {name}_SHARED in every such file, and {name}_DEFINE as well in one of them.\n"
            )
        })
    }

    /// Defines `NAME_LINKAGE`, and declares the shared functions, which have these headings.
    pub fn declarations<'h>(&self, headings: impl Iterator<Item = &'h str>) -> Option<String> {
        let name: &Name = self.name;
        let externs: String = headings.map(|heading| format!("extern {heading};\n")).collect();
        self.is_offered().then(|| {
            format!(
                "\
// With {name}_SHARED, the functions that read the data are defined once, for all files.
#ifdef {name}_SHARED
#ifdef __cplusplus
extern \"C\" {{
#endif
{externs}#ifdef __cplusplus
}}
#endif
#ifdef __GNUC__
#define {name}_LINKAGE __attribute__((__noinline__))
#else
#define {name}_LINKAGE
#endif
#else
#define {name}_LINKAGE static inline
#endif
"
            )
        })
    }

    /// The parts, to be compiled only in the file that has the data.
    pub fn where_defined(&self, mut parts: Vec<String>) -> Vec<String> {
        let name: &Name = self.name;
        if self.is_offered() && !parts.is_empty() {
            // The arrays may take a hundred megabytes, so the parts are changed in place.
            parts[0]
                .insert_str(0, &format!("#if !defined({name}_SHARED) || defined({name}_DEFINE)\n"));
            parts.last_mut().into_iter().for_each(|last| last.push_str("#endif\n"));
        }
        parts
    }
}
