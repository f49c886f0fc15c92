//! The C printer. Its output is C99 and C++, for any byte order and an `int` of 16 bits or more.
//!
//! A header opens with all that a caller needs, and the rest follows in the order that C demands:
//!
//! 1. The interface: an example, the types, and a prototype of each public function. Compact
//!    source has only the types.
//! 2. Compilers and chips: the macros that cast, place and read the data, and share it.
//! 3. The arrays and texts, and the helpers that read them.
//! 4. The definitions of the public functions.
//! 5. The macros that let a caller pass any integer type.
//!
//! Each file imports only those before it in this order, and none imports from this file: `syntax`,
//! `platforms`, `names`, `returned`, `example`, `definition`, `sharing`, `placement`, `data`,
//! `body`, `functions`, `texts`, `glyphs`, `extras`, `vector_sets`, `vectors`, `many`, `arguments`, `libm`.

mod arguments;
mod body;
mod data;
mod definition;
mod example;
mod extras;
mod functions;
mod glyphs;
#[cfg(feature = "approximate")]
mod libm;
mod many;
mod names;
mod placement;
mod platforms;
mod returned;
mod sharing;
mod syntax;
mod texts;
mod vector_sets;
mod vectors;

use definition::Definition;
use many::ManyFunction;
use platforms::Platform;
use sharing::Sharing;

use super::listing::Listing;
use super::spelling::{ArrayRules, LONGEST_LIST};
use crate::Lookup;
use crate::program::{Node, Operator};

/// Strings have rows, since C99 promises only 4,095 characters in a literal, and MSVC 65,535.
const ARRAY_RULES: ArrayRules = ArrayRules {
    longest_list: LONGEST_LIST,
    has_rows: true,
    checks_bounds: false,
    limits_arrays: true,
    has_base85: false,
};

const SIGNED_SHIFTS: &str = "\
// C leaves the right shift of a negative number to the compiler. This code needs it to round down.
#if (-5 >> 1) != -3
#error \"this table needs a right shift that keeps the sign\"
#endif
";

/// The header, without its opening comment.
pub(super) fn print(lookup: &Lookup) -> String {
    print_with(lookup, Vec::new())
}

/// A source file that defines the library's functions under libm's names, without its opening
/// comment.
#[cfg(feature = "approximate")]
pub(super) fn print_as_libm(library: &crate::MathLibrary) -> String {
    print_with(&library.lookup, libm::definitions(library))
}

/// The header. With any `exported` definitions it is a source file instead, which no other file
/// includes, and so needs no guard, prototypes or sharing.
fn print_with(lookup: &Lookup, exported: Vec<String>) -> String {
    let (name, listing) = (&lookup.name, Listing::new(lookup, ARRAY_RULES));
    let is_header: bool = exported.is_empty();
    let header = HeaderSections::new(&listing, Sharing::of(&listing, is_header));
    let mut sections: [(&str, Vec<String>); 5] = [
        ("Compilers and chips. A caller needs nothing from here on.", header.portability()),
        ("The data, and the steps that read it", header.data_and_steps()),
        ("The public functions", header.public_functions()),
        ("Arguments of other types", arguments::adapters(&listing)),
        (
            "The same functions under the names of libm's, which the linker then leaves out",
            exported,
        ),
    ];
    let cast: String = lookup.prefixed("AS(");
    let interface: Vec<String> = if is_header { header.interface() } else { Vec::new() };
    let all_parts = sections.iter().flat_map(|(_, parts)| parts);
    if all_parts.chain(&interface).any(|part| part.contains(&cast)) {
        sections[0].1.insert(0, syntax::cast_macro(lookup));
    }

    let guard: String = format!("#ifndef {name}_INCLUDED\n#define {name}_INCLUDED\n");
    let [opening, closing]: [&str; 2] = if is_header { [&guard, "#endif\n"] } else { [""; 2] };
    let mut parts: Vec<String> =
        vec![format!("// clang-format off\n{opening}"), includes(&listing)];
    parts.extend(interface);
    for (title, section) in sections.into_iter().filter(|(_, section)| !section.is_empty()) {
        parts.extend((!lookup.is_compact).then(|| format!("// ==== {title} ====\n")));
        parts.extend(section);
    }
    parts.push(format!("{closing}// clang-format on\n"));
    parts.join("\n")
}

/// The `#include`s. They precede the types, since a field may have the name of one of their macros.
fn includes(listing: &Listing<'_>) -> String {
    let mut headers: Vec<&str> = vec!["stdbool.h", "stddef.h", "stdint.h"];
    let has_floats: bool = !returned::float_conversions(listing.lookup).is_empty();
    if has_floats {
        headers.push("float.h");
    }
    let mut lines: String = headers.iter().map(|name| format!("#include <{name}>\n")).collect();
    if has_floats {
        lines += "#ifndef __GNUC__\n#include <string.h>\n#endif\n";
    }
    let has_data: bool = !listing.arrays.is_empty() || listing.pools().next().is_some();
    if has_data && Platform::Avr.applies_to(listing.lookup) {
        lines += &format!("#if {}\n#include <avr/pgmspace.h>\n#endif\n", placement::IS_AVR);
    }
    lines
}

/// The functions of one header. Each method gives one section, as parts that a blank line
/// separates.
struct HeaderSections<'a> {
    listing: &'a Listing<'a>,
    sharing: Sharing<'a>,
    /// The program's helpers, and then the accessors of its texts or glyphs.
    helpers: Vec<Definition>,
    /// The getters, `NAME_copy` and `NAME_text`. None of them reads the data itself.
    getters: Vec<Definition>,
    entry: Option<Definition>,
    many: Option<ManyFunction>,
}

impl<'a> HeaderSections<'a> {
    fn new(listing: &'a Listing<'a>, sharing: Sharing<'a>) -> Self {
        let lookup: &Lookup = listing.lookup;
        let helpers = listing.callees_first().map(|one| functions::helper(listing, one, &sharing));
        let all_texts = listing.verified.program().texts.iter();
        let accessors = all_texts.map(|texts| texts::accessor(listing, texts, &sharing));
        let getters = functions::getters(listing).into_iter();
        Self {
            listing,
            helpers: helpers.chain(accessors).chain(glyphs::accessor(listing, &sharing)).collect(),
            getters: getters.chain(extras::copy(lookup)).chain(extras::spelling(lookup)).collect(),
            entry: extras::entry(listing, &sharing),
            many: lookup.extras.many.map(|many| ManyFunction::new(listing, many, &sharing)),
            sharing,
        }
    }

    fn functions(&self) -> impl Iterator<Item = &Definition> {
        let many = self.many.iter().map(|many| &many.definition);
        self.helpers.iter().chain(&self.getters).chain(&self.entry).chain(many)
    }

    /// All that a caller needs. The example comes first, since an enum of labels may be long.
    fn interface(&self) -> Vec<String> {
        let lookup: &Lookup = self.listing.lookup;
        let mut parts: Vec<String> = Vec::from_iter(example::comment_for(lookup));
        if lookup.wrapper.is_none() && lookup.math_bits.is_none() {
            parts.extend(returned::declarations(lookup));
        }
        parts.extend(glyphs::declarations(lookup));
        parts.extend(extras::pointers(lookup));
        parts.extend(self.many.iter().map(|many| many.key_type.clone()));
        let declared = self.functions().filter(|one| one.has_prototype(lookup));
        parts.extend(declared.map(|one| one.prototype(lookup)));
        parts.extend(extras::count(lookup));
        parts.extend(texts::advice(self.listing));
        parts.extend(self.sharing.instructions());
        parts
    }

    /// The macros and checks that the later sections need, apart from `NAME_AS`.
    fn portability(&self) -> Vec<String> {
        let (listing, lookup) = (self.listing, self.listing.lookup);
        let shared = self.functions().filter(|one| one.is_shared).map(|one| one.heading.as_str());
        let mut parts: Vec<String> = Vec::new();
        parts.extend(shifts_negative_numbers(listing).then(|| SIGNED_SHIFTS.to_owned()));
        parts.extend(returned::float_conversions(lookup));
        parts.extend(placement::section_errors(listing));
        parts.extend(placement::macros(listing));
        parts.extend(texts::placement(listing));
        parts.extend(self.sharing.declarations(shared));
        parts
    }

    fn data_and_steps(&self) -> Vec<String> {
        let mut parts: Vec<String> = Vec::from_iter(data::arrays(self.listing));
        parts.extend(texts::definitions(self.listing));
        parts.extend(self.helpers.iter().map(|one| one.text(self.listing.lookup)));
        self.sharing.where_defined(parts)
    }

    fn public_functions(&self) -> Vec<String> {
        let text = |one: &Definition| one.text(self.listing.lookup);
        // `NAME_entry` and `NAME_many` call the getters, but also read the data themselves.
        let mut reading: Vec<String> = self.entry.iter().map(text).collect();
        if let Some(many) = &self.many {
            reading.extend(many.helpers.iter().cloned().chain([text(&many.definition)]));
        }
        self.getters.iter().map(text).chain(self.sharing.where_defined(reading)).collect()
    }
}

fn shifts_negative_numbers(listing: &Listing<'_>) -> bool {
    listing.has_expression(|expr| match &*expr.node {
        Node::Binary { operator: Operator::ShiftRight, left, .. } => left.interval.least < 0,
        _ => false,
    })
}
