//! The macros that keep the arrays in flash, and read them there, on each kind of chip.

use super::private;
use crate::Lookup;
use crate::Target;
use crate::emit::listing::{Data, Listing};
use crate::emit::spelling::Spelling;

/// Without ELPM, `pgm_read_byte` reaches only this far.
const AVR_NEAR_BYTES: usize = 1 << 16;

/// A bare toolchain for the ESP8266 names only its core and its calling convention.
const IS_ESP8266: &str = "defined(ESP8266) || (defined(__XTENSA__) && defined(__XTENSA_CALL0_ABI__) \\\n    && !defined(ESP_PLATFORM) && !defined(__ZEPHYR__))";

pub(super) fn macros(listing: &Listing<'_>) -> String {
    let (lookup, data): (&Lookup, &[Data]) = (listing.lookup, &listing.arrays);
    let (name, from_flash) = (&lookup.name, private(lookup, "from_flash"));
    let place = |section: &str| format!(" __attribute__((section(\"{section}\")))");
    let chosen: Option<&str> = lookup.section.as_ref().map(|section| section.0.as_str());
    let chosen_or = |usual: &str| place(chosen.unwrap_or(usual));
    // AVR linker scripts send a section to flash by this prefix, and `.rodata` to RAM.
    let on_avr = chosen.map_or(" PROGMEM".to_owned(), |section| {
        place(&format!(".progmem.{}", section.trim_start_matches('.')))
    });
    // Far reads need no room in the first 64 KB, which other code does need, and which all sections
    // named `.progmem` take. So the data lies among the code, and has to keep it aligned.
    let among_code = |ending: &str| {
        let section: String = place(&format!(".text.{ending}"));
        format!("#define {name}_PLACE{section} __attribute__((aligned(2)))\n")
    };
    let far_on_avr: String = match chosen {
        Some(section) => among_code(section.trim_start_matches('.')),
        None => format!(
            "#ifdef PROGMEM_FAR\n#define {name}_PLACE PROGMEM_FAR\n#else\n{}#endif\n",
            among_code(&format!("{name}.data"))
        ),
    };
    let (on_esp8266, on_teensy) = (chosen_or(".irom.text"), chosen_or(&format!(".progmem.{name}")));
    let elsewhere = chosen.map_or(String::new(), place);
    let section_refusals = chosen.map_or(String::new(), refusals_of_section);
    let avr_refusal = refusal_on_avr(data);
    let [far_reads, near_reads, aligned_reads, plain_reads] = reads(lookup, data);
    let avr_branch: String = format!(
        "\
#if defined(__AVR__) && !defined(__AVR_TINY__)
#include <avr/pgmspace.h>
{avr_refusal}#ifdef __AVR_HAVE_ELPM__
{far_on_avr}{far_reads}#else
#define {name}_PLACE{on_avr}
{near_reads}#endif
"
    );
    // On the other chips, plain `const` data is read rightly, though it takes RAM.
    if lookup.is_compact && chosen.is_none() {
        return format!("{avr_branch}#else\n#define {name}_PLACE\n{plain_reads}#endif\n");
    }
    format!(
        "\
// Where the data lives, and how to read it there.
{section_refusals}{avr_branch}#elif {IS_ESP8266}
#define {name}_PLACE{on_esp8266} __attribute__((aligned(4)))
// This flash takes only aligned reads of 32 bits.
static inline uint32_t {from_flash}(const void *array, size_t offset, size_t size) {{
    typedef uint32_t __attribute__((may_alias)) any_word;
    const uint32_t whole = {name}_AS(const volatile any_word *, array)[offset / 4u];
    return (whole >> (8u * (offset % 4u))) & (0xffffffffu >> (32u - (8u * size)));
}}
{aligned_reads}#else
#if defined(__IMXRT1062__) && defined(TEENSYDUINO)
#define {name}_PLACE{on_teensy}
#else
#define {name}_PLACE{elsewhere}
#endif
{plain_reads}#endif
"
    )
}

/// Whether it is read with `NAME_BYTE`, which lets gcc join neighbouring bytes into one load.
pub(super) fn is_read_by_pointer(data: &Data) -> bool {
    data.spelling != Spelling::Numbers || data.is_text
}

/// The macros that the arrays need: for AVR's far and near flash, the ESP8266's, and plain memory.
fn reads(lookup: &Lookup, data: &[Data]) -> [String; 4] {
    let name = &lookup.name;
    let [from_flash, byte_after] = ["from_flash", "byte_after"].map(|word| private(lookup, word));
    let is_list = |data: &Data| !is_read_by_pointer(data);
    let of_list: [String; 4] = [
        format!(
            "\\\n    {name}_AS(type, pgm_read_##size##_far(pgm_get_far_address(array) + ((at) * sizeof *(array))))"
        ),
        format!("{name}_AS(type, pgm_read_##size((array) + (at)))"),
        format!(
            "\\\n    {name}_AS(type, {from_flash}(array, (at) * sizeof *(array), sizeof *(array)))"
        ),
        format!("{name}_AS(type, (array)[at])"),
    ];
    let first: String = format!("{name}_AS(const uint8_t *, {name}_AS(const void *, &(array)))");
    let of_string: [String; 4] = [
        "pgm_read_byte_far(pgm_get_far_address(array) + (at) + (next))".to_owned(),
        format!("\\\n    pgm_read_byte({first} + (at) + (next))"),
        format!("{from_flash}(array, (at) + (next), 1)"),
        format!("\\\n    {byte_after}({first} + (at), next)"),
    ];
    let mut reads: [String; 4] = std::array::from_fn(|kind| {
        let mut macros = String::new();
        if data.iter().any(is_list) {
            macros += &format!("#define {name}_READ(type, size, array, at) {}\n", of_list[kind]);
        }
        if !data.iter().all(is_list) {
            macros += &format!("#define {name}_BYTE(array, at, next) {}\n", of_string[kind]);
        }
        macros
    });
    if !data.iter().all(is_list) {
        // Only if they share one pointer does gcc join the bytes of a read into one load.
        reads[3] += &format!(
            "static inline uint8_t {byte_after}(const uint8_t *first, size_t next) {{\n    \
             return first[next];\n}}\n"
        );
    }
    reads
}

fn refusal_on_avr(data: &[Data]) -> &'static str {
    let sizes = data.iter().map(|data| data.contents.len());
    if sizes.clone().any(|size| size > Target::Avr.largest_array()) {
        "#error \"an array on AVR is under 32 KB; generate this with --target avr, which splits it\"\n"
    } else if sizes.sum::<usize>() >= AVR_NEAR_BYTES {
        "#ifndef __AVR_HAVE_ELPM__\n#error \"this table is too large for an AVR with 64 KB of flash\"\n#endif\n"
    } else {
        ""
    }
}

fn refusals_of_section(section: &str) -> String {
    let (is_wrong, advice) = match section.contains(',') {
        true => (
            "!defined(__MACH__)",
            "only Mach-O takes a section with a comma; generate this with --section .name",
        ),
        false => (
            "defined(__MACH__)",
            "Mach-O needs a segment too; generate this with --section __TEXT,__name",
        ),
    };
    format!(
        "#if defined(__SDCC) || (defined(_MSC_VER) && !defined(__clang__)) || defined(__AVR_TINY__)\n\
         #error \"this compiler or chip cannot take the data's section; generate this without --section\"\n\
         #elif {is_wrong}\n#error \"{advice}\"\n#endif\n"
    )
}
