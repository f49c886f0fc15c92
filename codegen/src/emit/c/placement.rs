//! The macros that keep the arrays in flash, and read them there, on each kind of chip.
//!
//! On most chips a `const` array lies in flash and is read like any other. Three need more:
//!
//! | chip | the data lies in | it is read with |
//! |---|---|---|
//! | AVR | `PROGMEM`, or beyond 64 KB among the code | `pgm_read_byte` and its kin |
//! | ESP8266 | `.irom.text` | aligned loads of 32 bits |
//! | Teensy 4 | `.progmem` | plain loads |
//!
//! `NAME_PLACE` follows each array's name, `NAME_READ` gives an element of a list, and `NAME_BYTE`
//! a byte of a string. A header defines the first two only if a [`Platform`] or a section that
//! applies to it needs them.

use super::names::private;
use super::platforms::{self, Platform};
use crate::emit::array::PrintedArray;
use crate::emit::listing::Listing;
use crate::{Lookup, Target};

/// Without ELPM, `pgm_read_byte` reaches only this far.
const AVR_NEAR_BYTES: usize = 1 << 16;

/// The ATtiny10 and its kin are left out, since their flash is mapped into the data space.
pub(super) const IS_AVR: &str = "defined(__AVR__) && !defined(__AVR_TINY__)";

/// A bare toolchain for the ESP8266 names only its core and its calling convention.
const IS_ESP8266: &str = "defined(ESP8266) || (defined(__XTENSA__) && defined(__XTENSA_CALL0_ABI__) \\\n    && !defined(ESP_PLATFORM) && !defined(__ZEPHYR__))";

const IS_TEENSY_4: &str = "defined(__IMXRT1062__) && defined(TEENSYDUINO)";

/// The memories that take different reads.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Memory {
    /// The flash of an AVR that has more than 64 KB.
    AvrFar,
    AvrNear,
    Esp8266,
    Plain,
}

/// Whether the header has a branch that places the data on this chip.
fn has_branch(lookup: &Lookup, chip: Platform) -> bool {
    let is_needed: bool = match chip {
        // Compact source does without these two. Plain `const` data is read rightly there, though
        // it takes RAM. A section of the user's is all that the Teensy needs.
        Platform::Esp8266 => !lookup.is_compact || lookup.section.is_some(),
        Platform::Teensy4 => !lookup.is_compact && lookup.section.is_none(),
        _ => true,
    };
    is_needed && chip.applies_to(lookup)
}

/// Whether lists are read with `NAME_READ`. Otherwise they are simply indexed.
pub(super) fn has_read_macro(lookup: &Lookup) -> bool {
    has_branch(lookup, Platform::Avr) || has_branch(lookup, Platform::Esp8266)
}

/// The name of the macro that places an array, unless arrays need none.
pub(super) fn place_macro(lookup: &Lookup) -> Option<String> {
    let is_placed: bool = has_branch(lookup, Platform::Teensy4) || lookup.section.is_some();
    (is_placed || has_read_macro(lookup)).then(|| lookup.prefixed("PLACE"))
}

/// Whether an array is read with `NAME_BYTE`, which lets gcc join neighbouring bytes into one load.
pub(super) fn is_read_by_pointer(data: &PrintedArray) -> bool {
    !data.spelling.has_elements() || data.is_text
}

/// The definitions of the macros that the arrays need, if they need any.
pub(super) fn macros(listing: &Listing<'_>) -> Option<String> {
    let lookup: &Lookup = listing.lookup;
    let mut branches: Vec<String> = Vec::new();
    branches.extend(has_branch(lookup, Platform::Avr).then(|| on_avr(listing)));
    branches.extend(has_branch(lookup, Platform::Esp8266).then(|| on_esp8266(listing)));
    let definitions: String = match elsewhere(listing) {
        plain if branches.is_empty() => plain,
        plain => format!("#if {}#else\n{plain}#endif\n", branches.join("#elif ")),
    };
    let about: &str =
        if lookup.is_compact { "" } else { "// Where the data lives, and how to read it there.\n" };
    (!listing.arrays.is_empty() && !definitions.is_empty()).then(|| format!("{about}{definitions}"))
}

/// The attribute for a section, after a blank.
pub(super) fn in_section(section: &str) -> String {
    format!(" __attribute__((section(\"{section}\")))")
}

/// The section that the user has asked for.
pub(super) fn chosen_section(lookup: &Lookup) -> Option<&str> {
    lookup.section.as_ref().map(|section| section.0.as_str())
}

/// The test for AVR, and its definitions.
fn on_avr(listing: &Listing<'_>) -> String {
    let name = &listing.lookup.name;
    let chosen: Option<&str> =
        chosen_section(listing.lookup).map(|one| one.trim_start_matches('.'));
    // AVR linker scripts send a section to flash by this prefix, and `.rodata` to RAM.
    let near: String =
        chosen.map_or(" PROGMEM".to_owned(), |section| in_section(&format!(".progmem.{section}")));
    // Every section named `.progmem` goes in the first 64 KB. Other code needs that room, and far
    // reads do not. So the data lies among the code, whose alignment it has to keep.
    let among_code = |ending: &str| {
        let section: String = in_section(&format!(".text.{ending}"));
        format!("#define {name}_PLACE{section} __attribute__((aligned(2)))\n")
    };
    let far: String = match chosen {
        Some(section) => among_code(section),
        None => format!(
            "#ifdef PROGMEM_FAR\n#define {name}_PLACE PROGMEM_FAR\n#else\n{}#endif\n",
            among_code(&format!("{name}.data"))
        ),
    };
    let [far_reads, near_reads] = [Memory::AvrFar, Memory::AvrNear].map(|one| reads(listing, one));
    let errors: &str = size_errors_on_avr(&listing.arrays);
    format!(
        "\
{IS_AVR}
{errors}#ifdef __AVR_HAVE_ELPM__
{far}{far_reads}#else
#define {name}_PLACE{near}
{near_reads}#endif
"
    )
}

/// The test for the ESP8266, and its definitions.
fn on_esp8266(listing: &Listing<'_>) -> String {
    let (name, from_flash) = (&listing.lookup.name, private(listing.lookup, "from_flash"));
    let section: String = in_section(chosen_section(listing.lookup).unwrap_or(".irom.text"));
    let reads: String = reads(listing, Memory::Esp8266);
    format!(
        "\
{IS_ESP8266}
#define {name}_PLACE{section} __attribute__((aligned(4)))
// The flash of the ESP8266 takes only aligned reads of 32 bits.
static inline uint32_t {from_flash}(const void *array, size_t offset, size_t size) {{
    typedef uint32_t __attribute__((may_alias)) any_word;
    const uint32_t whole = {name}_AS(const volatile any_word *, array)[offset / 4u];
    return (whole >> (8u * (offset % 4u))) & (0xffffffffu >> (32u - (8u * size)));
}}
{reads}"
    )
}

/// The definitions for every chip that takes plain loads.
fn elsewhere(listing: &Listing<'_>) -> String {
    let lookup: &Lookup = listing.lookup;
    let place: String = place_macro(lookup).map_or(String::new(), |name| {
        let section: String = chosen_section(lookup).map_or(String::new(), in_section);
        let usual: String = format!("#define {name}{section}\n");
        if !has_branch(lookup, Platform::Teensy4) {
            return usual;
        }
        let on_teensy: String = in_section(&format!(".progmem.{}", lookup.name));
        format!("#if {IS_TEENSY_4}\n#define {name}{on_teensy}\n#else\n{usual}#endif\n")
    });
    place + &reads(listing, Memory::Plain)
}

/// The definitions of `NAME_READ` and `NAME_BYTE` for one memory, each only if some array uses it.
fn reads(listing: &Listing<'_>, memory: Memory) -> String {
    let (lookup, arrays) = (listing.lookup, &listing.arrays);
    let mut definitions = String::new();
    if has_read_macro(lookup) && !arrays.iter().all(is_read_by_pointer) {
        definitions += &element_macro(lookup, memory);
    }
    if arrays.iter().any(is_read_by_pointer) {
        definitions += &byte_macro(lookup, memory);
    }
    definitions
}

/// `NAME_READ`. Its `size` is `byte`, `word` or `dword`, as in the names of avr-libc's reads.
fn element_macro(lookup: &Lookup, memory: Memory) -> String {
    let (name, from_flash) = (&lookup.name, private(lookup, "from_flash"));
    let element: String = match memory {
        Memory::AvrFar => format!(
            "\\\n    {name}_AS(type, pgm_read_##size##_far(pgm_get_far_address(array) + ((at) * sizeof *(array))))"
        ),
        Memory::AvrNear => format!("{name}_AS(type, pgm_read_##size((array) + (at)))"),
        Memory::Esp8266 => format!(
            "\\\n    {name}_AS(type, {from_flash}(array, (at) * sizeof *(array), sizeof *(array)))"
        ),
        Memory::Plain => format!("{name}_AS(type, (array)[at])"),
    };
    format!("#define {name}_READ(type, size, array, at) {element}\n")
}

/// `NAME_BYTE`, which gives the byte at `at + next`. The bytes of one read have the same `at`.
fn byte_macro(lookup: &Lookup, memory: Memory) -> String {
    let name = &lookup.name;
    let [from_flash, byte_after] = ["from_flash", "byte_after"].map(|word| private(lookup, word));
    let first: String = format!("{name}_AS(const uint8_t *, {name}_AS(const void *, &(array)))");
    let byte: String = match memory {
        Memory::AvrFar => {
            "pgm_read_byte_far(pgm_get_far_address(array) + (at) + (next))".to_owned()
        }
        Memory::AvrNear => format!("\\\n    pgm_read_byte({first} + (at) + (next))"),
        Memory::Esp8266 => format!("{from_flash}(array, (at) + (next), 1)"),
        Memory::Plain => format!("\\\n    {byte_after}({first} + (at), next)"),
    };
    let mut definitions: String = format!("#define {name}_BYTE(array, at, next) {byte}\n");
    if memory == Memory::Plain {
        if !lookup.is_compact {
            definitions +=
                "// gcc joins neighbouring bytes into one load only if they share a pointer.\n";
        }
        definitions += &format!(
            "static inline uint8_t {byte_after}(const uint8_t *first, size_t next) {{\n    \
             return first[next];\n}}\n"
        );
    }
    definitions
}

/// The `#error` for data that an AVR could not hold, if the arrays are that large.
fn size_errors_on_avr(data: &[PrintedArray]) -> &'static str {
    let sizes = data.iter().map(|data| data.contents.len());
    if sizes.clone().any(|size| size > Target::Avr.largest_array()) {
        "#error \"an array on AVR is under 32 KB; generate this with --target avr, which splits it\"\n"
    } else if sizes.sum::<usize>() >= AVR_NEAR_BYTES {
        "#ifndef __AVR_HAVE_ELPM__\n#error \"this table is too large for an AVR with 64 KB of flash\"\n#endif\n"
    } else {
        ""
    }
}

/// The `#error`s for the compilers and chips that cannot honour the user's section, if there is
/// one.
pub(super) fn section_errors(listing: &Listing<'_>) -> Option<String> {
    let lookup: &Lookup = listing.lookup;
    let section: &str = chosen_section(lookup).filter(|_| lookup.bytes() > 0)?;
    let mut unable: Vec<&str> = platforms::tests_for(
        lookup,
        [(Platform::Sdcc, "defined(__SDCC)"), (Platform::Avr, "defined(__AVR_TINY__)")],
    );
    unable.push("(defined(_MSC_VER) && !defined(__clang__))");
    let mut errors: Vec<(String, &str)> = vec![(
        unable.join(" || "),
        "this compiler or chip cannot take the data's section; generate this without --section",
    )];
    // With no branch of their own, these would read a section in flash as if it were in RAM.
    let special = [(Platform::Avr, "defined(__AVR__)"), (Platform::Esp8266, "defined(ESP8266)")];
    let left_out = special.into_iter().filter(|(chip, _)| !chip.applies_to(lookup));
    let left_out: Vec<&str> = left_out.map(|(_, test)| test).collect();
    if !left_out.is_empty() {
        let advice = "this file is for another chip, and cannot read its section here; generate it without --target";
        errors.push((left_out.join(" || "), advice));
    }
    errors.push(match section.contains(',') {
        true => (
            "!defined(__MACH__)".to_owned(),
            "only Mach-O takes a section with a comma; generate this with --section .name",
        ),
        false => (
            "defined(__MACH__)".to_owned(),
            "Mach-O needs a segment too; generate this with --section __TEXT,__name",
        ),
    });
    let branch = |(test, advice): &(String, &str)| format!("{test}\n#error \"{advice}\"\n");
    Some(format!(
        "#if {}#endif\n",
        errors.iter().map(branch).collect::<Vec<String>>().join("#elif ")
    ))
}
