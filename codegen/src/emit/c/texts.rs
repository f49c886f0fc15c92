//! Texts in C: the lists of them, and the reading of a key.

use super::functions::comment;
use super::{cast, private, sharing};
use crate::emit::listing::Listing;
use crate::emit::spelling;
use crate::program::{Purpose, Text, Texts};
use crate::text::{INDENT, indented};
use crate::{Lookup, Target};

/// C99 promises 4,095 characters in a literal, and then its NUL.
const LONGEST_PART: usize = 4096;

/// The bytes of AVR's near flash that one byte of a claim stands for.
const NEAR_UNIT: usize = 256;

/// These are left for the interrupt vectors, and for the tables of the compiler and its library.
const RESERVED_UNITS: usize = 8;

/// What the helpers need before them.
pub(super) fn definitions(listing: &Listing<'_>) -> Vec<String> {
    let lookup: &Lookup = listing.lookup;
    let mut parts: Vec<String> = Vec::from_iter(listing.pools().next().map(|_| placement(listing)));
    parts.extend(listing.pools().map(|texts| pool(lookup, texts)));
    parts.extend(listing.reads_text_by(u32::BITS).then(|| word_reader(lookup)));
    parts
}

/// The caller reads these itself, so they lie where its usual functions can: on AVR in the first
/// 64 KB of flash, and elsewhere among its constants.
fn placement(listing: &Listing<'_>) -> String {
    let (lookup, name) = (listing.lookup, private(listing.lookup, "text_place"));
    let chosen = lookup.section.as_ref().map(|one| format!(" __attribute__((section(\"{one}\")))"));
    let claim: String = private(lookup, "claim_near_flash");
    let is_too_large = |texts: &Texts| texts.pool_bytes() > Target::Avr.largest_array();
    let refusal: &str = match listing.pools().any(is_too_large) {
        true => {
            "#error \"the texts on AVR must be under 32 KB in all; values may have more with --compress\"\n"
        }
        false => "",
    };
    format!(
        "// On AVR a text is in flash: read it with functions such as strcpy_P.\n\
         #if defined(__AVR__) && !defined(__AVR_TINY__)\n#include <avr/pgmspace.h>\n{refusal}\
         {}#else\n#define {name}{}\n#define {claim}(list, units)\n#endif\n",
        near_flash(lookup),
        chosen.unwrap_or_default()
    )
}

/// Beyond 64 KB of flash, a pointer reaches only the start. Linker scripts put `.progmem.gcc` there
/// before all other data, so the texts are right as long as those of all tables fit together.
///
/// No relocation fails for an address above 64 KB. So each list claims a byte for every [`NEAR_UNIT`]
/// of its own, in a section that is not loaded, and then stores its offset there in one byte. That
/// relocation fails once the claims pass 255. Its accessor refers to the claim, so that a linker which
/// drops unused code drops the claim too.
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

fn pool_name(lookup: &Lookup, purpose: Purpose) -> String {
    private(lookup, &format!("{}_pool", purpose.word()))
}

/// A struct of arrays, since one literal could be too long. Each literal's own NUL ends its last text.
fn pool(lookup: &Lookup, texts: &Texts) -> String {
    let (mut members, mut initialisers) = (String::new(), String::new());
    for (number, part) in (1..).zip(in_parts(&texts.all)) {
        let literals: Vec<String> = part.iter().map(|text| spelling::escaped(text)).collect();
        members += &format!("{INDENT}char part{number}[{}];\n", pooled_length(part));
        initialisers += &format!("{INDENT}\"{}\",\n", literals.join(&format!("\\0\"\n{INDENT}\"")));
    }
    let is_cut_short: bool =
        texts.purpose != Purpose::Keys && texts.all.iter().any(|text| text.contains(&0));
    let refusal: &str = match is_cut_short {
        true => {
            "#error \"a text has a NUL, which would end it in C; --compress gives each text its length\"\n"
        }
        false => "",
    };
    format!(
        "{refusal}{}static const struct {{\n{members}}} {} {} = {{\n{initialisers}}};\n",
        comment([texts.purpose.pool_comment()]),
        pool_name(lookup, texts.purpose),
        private(lookup, "text_place")
    )
}

fn pooled_length(texts: &[Text]) -> usize {
    texts.iter().map(|text| text.len() + 1).sum()
}

fn in_parts(all: &[Text]) -> impl Iterator<Item = &[Text]> {
    let mut length: usize = all[0].len() + 1;
    all.chunk_by(move |_, next| {
        let fits: bool = length + next.len() < LONGEST_PART;
        length = next.len() + 1 + if fits { length } else { 0 };
        fits
    })
}

fn word_reader(lookup: &Lookup) -> String {
    let byte =
        |at: usize| cast(lookup, "uint32_t", &cast(lookup, "uint8_t", &format!("bytes[{at}]")));
    let shifted: String =
        (1..4).map(|at| format!("\n        | ({} << {})", byte(at), 8 * at)).collect();
    format!(
        "// Four bytes, the first the lowest. Compilers make one load of them where they may.\n\
         static inline uint32_t {}(const char *bytes) {{\n    return {}{shifted};\n}}\n",
        private(lookup, "word_at"),
        byte(0)
    )
}

/// The function that gives a text by its place. It comes after the public types.
pub(super) fn accessor(listing: &Listing<'_>, texts: &Texts) -> String {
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
        let pool: String =
            cast(lookup, "const void *", &format!("&{}", pool_name(lookup, texts.purpose)));
        let body: String = format!(
            "{}({}, {});\nreturn {} + {helper}(place);\n",
            private(lookup, "claim_near_flash"),
            pool_name(lookup, texts.purpose),
            texts.pool_bytes().div_ceil(NEAR_UNIT),
            cast(lookup, "const char *", &pool)
        );
        (format!("const char *{name}(uint32_t place)"), body)
    };
    sharing::reading_function(listing, &heading, &indented(&body))
}
