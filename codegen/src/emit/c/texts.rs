//! Texts in C: the string pools, where they lie, and the reading of a key.
//!
//! A pool has its texts end to end, each with a NUL after it, so the caller gets a pointer into it
//! and no table of pointers is stored. A compressed text is instead decoded into the caller's
//! struct.

use super::definition::Definition;
use super::names::private;
use super::placement::{IS_AVR, chosen_section, in_section};
use super::platforms::Platform;
use super::sharing::Sharing;
use super::syntax::{cast, comment};
use crate::emit::listing::Listing;
use crate::emit::spelling;
use crate::program::{Text, TextPurpose, Texts};
use crate::text::INDENT;
use crate::{Lookup, Target};

/// The most bytes in one literal of a pool: C99 promises 4,095 characters, and then the NUL.
const LONGEST_PART: usize = 4096;

/// The bytes of AVR's first 64 KB that one byte of a claim stands for. See [`near_flash`].
const NEAR_UNIT: usize = 256;

/// The units that no pool may claim. They are for the interrupt vectors, and for the tables of the
/// compiler and its library.
const RESERVED_UNITS: usize = 8;

/// The pools, and the function that reads a key in words, which the helpers need before them.
pub(super) fn definitions(listing: &Listing<'_>) -> Vec<String> {
    let lookup: &Lookup = listing.lookup;
    let mut parts: Vec<String> = listing.pools().map(|texts| pool(lookup, texts)).collect();
    parts.extend(listing.reads_text_by(u32::BITS).then(|| word_reader(lookup)));
    parts
}

/// Whether the header has pools that may have to lie in an AVR's flash.
fn has_pools_on_avr(listing: &Listing<'_>) -> bool {
    listing.pools().next().is_some() && Platform::Avr.applies_to(listing.lookup)
}

/// What a caller must know of the pointers that the lookup gives, for the top of the header.
pub(super) fn advice(listing: &Listing<'_>) -> Option<String> {
    has_pools_on_avr(listing)
        .then(|| comment(["On AVR a text is in flash: read it with functions such as strcpy_P."]))
}

/// The macros that place the pools, or an `#error` on AVR if the header does not provide for it.
///
/// The caller reads the texts itself, so they lie where its usual functions can: on AVR in the
/// first 64 KB of flash, and elsewhere among its constants.
pub(super) fn placement(listing: &Listing<'_>) -> Option<String> {
    let lookup: &Lookup = listing.lookup;
    if !has_pools_on_avr(listing) {
        // The texts would lie in RAM, so a caller's `strcpy_P` would read the wrong memory.
        let advice: &str = "to return texts on AVR, generate this with --target avr";
        return listing
            .pools()
            .next()
            .map(|_| format!("#if {IS_AVR}\n#error \"{advice}\"\n#endif\n"));
    }
    let [name, claim] = ["text_place", "claim_near_flash"].map(|words| private(lookup, words));
    let is_too_large = |texts: &Texts| texts.pool_bytes() > Target::Avr.largest_array();
    let refusal: &str = match listing.pools().any(is_too_large) {
        true => {
            "#error \"the texts on AVR must be under 32 KB in all; values may have more with --compress\"\n"
        }
        false => "",
    };
    Some(format!(
        "// Where the texts live.\n#if {IS_AVR}\n{refusal}\
         {}#else\n#define {name}{}\n#define {claim}(list, units)\n#endif\n",
        near_flash(lookup),
        plain_attribute(lookup)
    ))
}

/// What places a pool on any chip but AVR: the user's section, or nothing.
fn plain_attribute(lookup: &Lookup) -> String {
    chosen_section(lookup).map_or(String::new(), in_section)
}

/// The macros for AVR, which keep the pools where a 16-bit pointer reaches them.
///
/// On a chip with more than 64 KB of flash, that is only the start. Linker scripts put
/// `.progmem.gcc` there before all other data, so the texts are right as long as those of all
/// tables fit together.
///
/// The link must fail if they do not, but no relocation fails for an address above 64 KB. So each
/// pool makes a *claim*: in a section that is not loaded, it takes a byte for every [`NEAR_UNIT`]
/// of its own size, and the last of those holds its own offset. That one-byte relocation overflows
/// once the claims pass 255. The pool's accessor refers to the claim, so that a linker which drops
/// unused code drops the claim too.
fn near_flash(lookup: &Lookup) -> String {
    let [name, claim] = ["text_place", "claim_near_flash"].map(|words| private(lookup, words));
    format!(
        r##"#ifdef __AVR_HAVE_ELPM__
// A pointer reaches only the first 64 KB. The linker stops if the texts of all tables do not fit there.
#define {name} __attribute__((section(".progmem.gcc_texts.{table}")))
#define {claim}(list, units) __asm__ volatile( \
    ".ifndef .L" #list "\n.pushsection .texts_pass_64_KB_so_use_compress\n" \
    ".L" #list ": .org . + " #units " - 1\n.byte . + {RESERVED_UNITS}\n.popsection\n.endif\n" \
    ".reloc ., R_AVR_NONE, .L" #list)
#else
#define {name} PROGMEM
#define {claim}(list, units)
#endif
"##,
        table = lookup.name
    )
}

fn pool_name(lookup: &Lookup, purpose: TextPurpose) -> String {
    private(lookup, &format!("{}_pool", purpose.word()))
}

/// The definition of a pool. It is a struct of arrays, since one literal could be too long. Each
/// literal's own NUL ends its last text.
fn pool(lookup: &Lookup, texts: &Texts) -> String {
    let (mut members, mut initialisers) = (String::new(), String::new());
    for (number, part) in (1..).zip(in_parts(&texts.all)) {
        let literals: Vec<String> = part.iter().map(|text| spelling::escaped(text)).collect();
        members += &format!("{INDENT}char part{number}[{}];\n", pooled_length(part));
        initialisers += &format!("{INDENT}\"{}\",\n", literals.join(&format!("\\0\"\n{INDENT}\"")));
    }
    let is_cut_short: bool =
        texts.purpose != TextPurpose::Keys && texts.all.iter().any(|text| text.contains(&0));
    let refusal: &str = match is_cut_short {
        true => {
            "#error \"a text has a NUL, which would end it in C; --compress gives each text its length\"\n"
        }
        false => "",
    };
    let place: String = match Platform::Avr.applies_to(lookup) {
        true => format!(" {}", private(lookup, "text_place")),
        false => plain_attribute(lookup),
    };
    format!(
        "{refusal}{}static const struct {{\n{members}}} {}{place} = {{\n{initialisers}}};\n",
        comment([texts.purpose.pool_comment()]),
        pool_name(lookup, texts.purpose)
    )
}

/// The bytes that these texts take, with their NULs.
fn pooled_length(texts: &[Text]) -> usize {
    texts.iter().map(|text| text.len() + 1).sum()
}

/// Cuts the texts into runs that each fit one literal.
fn in_parts(all: &[Text]) -> impl Iterator<Item = &[Text]> {
    let mut length: usize = all[0].len() + 1;
    all.chunk_by(move |_, next| {
        let fits: bool = length + next.len() < LONGEST_PART;
        length = next.len() + 1 + if fits { length } else { 0 };
        fits
    })
}

/// The function that reads four bytes of a key, in any byte order and at any alignment.
fn word_reader(lookup: &Lookup) -> String {
    let byte =
        |at: usize| cast(lookup, "uint32_t", &cast(lookup, "uint8_t", &format!("bytes[{at}]")));
    let shifted: String =
        (1..4).map(|at| format!("\n        | ({} << {})", byte(at), 8 * at)).collect();
    format!(
        "// Four bytes as a little-endian word. Compilers make one load of them where they may.\n\
         static inline uint32_t {}(const char *bytes) {{\n    return {}{shifted};\n}}\n",
        private(lookup, "word_at"),
        byte(0)
    )
}

/// The function that gives a text by its place: a pointer into its pool, or else a decoded copy.
pub(super) fn accessor(listing: &Listing<'_>, texts: &Texts, sharing: &Sharing<'_>) -> Definition {
    let lookup: &Lookup = listing.lookup;
    let [name, helper] = [&texts.purpose.accessor(), &listing.helper(texts.helper).name]
        .map(|words| private(lookup, words));
    let (heading, body): (String, String) = if texts.capacity().is_some() {
        let decoded: String = lookup.prefixed(lookup.record.decoded_type_suffix());
        let length: String = cast(lookup, "size_t", &format!("{helper}(out->text, place)"));
        (
            format!("void {name}(uint32_t place, {decoded} *out)"),
            format!("out->length = {length};\n"),
        )
    } else {
        let (pool, units) =
            (pool_name(lookup, texts.purpose), texts.pool_bytes().div_ceil(NEAR_UNIT));
        let claim: Option<String> = has_pools_on_avr(listing)
            .then(|| format!("{}({pool}, {units});\n", private(lookup, "claim_near_flash")));
        let start: String =
            cast(lookup, "const char *", &cast(lookup, "const void *", &format!("&{pool}")));
        (
            format!("const char *{name}(uint32_t place)"),
            format!("{}return {start} + {helper}(place);\n", claim.unwrap_or_default()),
        )
    };
    Definition { is_shared: sharing.is_offered(), ..Definition::private(heading, &body) }
}
