//! The types and helpers of the SIMD form of `NAME_many`, for each instruction set.
//!
//! The sets differ only in how many lanes they have, in how they take the high half of a product,
//! and in how they *pick*: give each lane the item at its own index, by shuffling registers that
//! hold the table. One shuffle reaches 8 to 32 items. A longer table takes a pick for each such
//! group, and a blend keeps the right one in each lane.
//!
//! The C here is a template. Each `$word` becomes a private name, `BITS` the width of a lane, and
//! `CAST` the header's macro for a cast.

use super::names::private;
use super::platforms::Platform;
use crate::Lookup;
use crate::program::LaneProgram;
use crate::text::indented;

/// One instruction set, with one width of lane.
pub(super) struct VectorSet {
    extension: Extension,
    lane_bits: u32,
    lanes: usize,
    /// How many items one pick reaches.
    items_a_pick: usize,
    /// With more items than this in all the tables, plain loads are as quick.
    max_items: usize,
    /// The C that puts `item` in place `at` of `items`, in the order that a pick wants.
    put: &'static str,
    /// The C that defines `picked` from `items` and `indices`. An index beyond one pick's reach
    /// wraps round.
    pick: &'static str,
    /// The C that defines `high`, the top half of the product of `one` and `other`: unsigned, and
    /// then signed. Only lanes of 16 bits have it.
    high_products: Option<[&'static str; 2]>,
}

/// The greatest `items_a_pick` of any set. A table's copy is padded to a multiple of it.
pub(super) const MAX_ITEMS_A_PICK: usize = 32;

const IN_ORDER: &str = "items[at] = item;\n";

/// An extension of an instruction set, and how C finds it.
struct Extension {
    platform: Platform,
    /// The preprocessor's test of whether the compiler may use it.
    test: &'static str,
    /// The header that has its intrinsics.
    header: &'static str,
}

const AVX2: Extension =
    Extension { platform: Platform::X86, test: "defined(__AVX2__)", header: "immintrin.h" };
const AVX_512: Extension = Extension { test: "defined(__AVX512F__)", ..AVX2 };
const AVX_512_BW: Extension = Extension { test: "defined(__AVX512BW__)", ..AVX2 };
const NEON: Extension = Extension {
    platform: Platform::Aarch64,
    test: "defined(__aarch64__) && defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN)",
    header: "arm_neon.h",
};

/// A header takes the first of these that its compiler may use, so the widest comes first.
const SETS: [VectorSet; 6] = [
    VectorSet {
        extension: AVX_512_BW,
        lane_bits: 16,
        lanes: 32,
        items_a_pick: 32,
        max_items: 384,
        put: IN_ORDER,
        pick: "const __m512i picked = _mm512_permutexvar_epi16($same_bits(__m512i, indices), _mm512_loadu_si512(items));\n",
        high_products: Some([
            "const __m512i high = _mm512_mulhi_epu16($same_bits(__m512i, one), $same_bits(__m512i, other));\n",
            "const __m512i high = _mm512_mulhi_epi16($same_bits(__m512i, one), $same_bits(__m512i, other));\n",
        ]),
    },
    VectorSet {
        extension: AVX_512,
        lane_bits: 32,
        lanes: 16,
        items_a_pick: 32,
        max_items: 256,
        put: IN_ORDER,
        pick: "\
const __m512i low = _mm512_loadu_si512(items);
const __m512i high = _mm512_loadu_si512(&items[16]);
const __m512i picked = _mm512_permutex2var_epi32(low, $same_bits(__m512i, indices), high);
",
        high_products: None,
    },
    VectorSet {
        extension: AVX2,
        lane_bits: 32,
        lanes: 8,
        items_a_pick: 8,
        max_items: 32,
        put: IN_ORDER,
        pick: "\
const void *const start = items;
const __m256i table = _mm256_loadu_si256($same_bits(const __m256i *, start));
const __m256i picked = _mm256_permutevar8x32_epi32(table, $same_bits(__m256i, indices));
",
        high_products: None,
    },
    VectorSet {
        extension: AVX2,
        lane_bits: 16,
        lanes: 16,
        items_a_pick: 16,
        max_items: 128,
        put: "\
// A shuffle picks among 16 bytes. So each 16 items have their low bytes first, and then their high ones.
unsigned char *const bytes = $same_bits(unsigned char *, &items[at - (at % 16u)]);
bytes[at % 16u] = CAST(unsigned char, item);
bytes[16u + (at % 16u)] = CAST(unsigned char, item >> 8);
",
        pick: "\
const void *const start = items;
const __m128i *const bytes = $same_bits(const __m128i *, start);
// An index with its top bit set picks a zero.
const __m256i low = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128(bytes)), $same_bits(__m256i, indices | 0x8000u));
const __m256i high = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128(&bytes[1])), $same_bits(__m256i, (indices << 8u) | 0x80u));
const __m256i picked = _mm256_or_si256(low, high);
",
        high_products: Some([
            "const __m256i high = _mm256_mulhi_epu16($same_bits(__m256i, one), $same_bits(__m256i, other));\n",
            "const __m256i high = _mm256_mulhi_epi16($same_bits(__m256i, one), $same_bits(__m256i, other));\n",
        ]),
    },
    VectorSet {
        extension: NEON,
        lane_bits: 32,
        lanes: 4,
        items_a_pick: 16,
        max_items: 32,
        put: IN_ORDER,
        pick: "\
const uint8x16x4_t table = vld1q_u8_x4($same_bits(const uint8_t *, items));
const uint8x16_t picked = vqtbl4q_u8(table, $same_bits(uint8x16_t, ((indices & 15u) * 0x04040404u) + 0x03020100u));
",
        high_products: None,
    },
    VectorSet {
        extension: NEON,
        lane_bits: 16,
        lanes: 8,
        items_a_pick: 16,
        max_items: 96,
        put: IN_ORDER,
        pick: "\
const uint8x16x2_t table = vld1q_u8_x2($same_bits(const uint8_t *, items));
const uint8x16_t picked = vqtbl2q_u8(table, $same_bits(uint8x16_t, ((indices & 15u) * 0x0202u) + 0x0100u));
",
        high_products: Some([
            "\
const uint16x8_t left = $same_bits(uint16x8_t, one), right = $same_bits(uint16x8_t, other);
const uint16x4_t first = vshrn_n_u32(vmull_u16(vget_low_u16(left), vget_low_u16(right)), 16);
const uint16x8_t high = vshrn_high_n_u32(first, vmull_high_u16(left, right), 16);
",
            "\
const int16x8_t left = $same_bits(int16x8_t, one), right = $same_bits(int16x8_t, other);
const int16x4_t first = vshrn_n_s32(vmull_s16(vget_low_s16(left), vget_low_s16(right)), 16);
const int16x8_t high = vshrn_high_n_s32(first, vmull_high_s16(left, right), 16);
",
        ]),
    },
];

/// The C before the sets' own branches.
const OPENING: &str = "\
// Vectors, for the compilers and the processors that have them.
#if defined(__clang__) || (defined(__GNUC__) && (__GNUC__ >= 9))
#ifdef __cplusplus
#define $same_bits(type, value) reinterpret_cast<type>(value)
#else
#define $same_bits(type, value) ((type)(value))
#endif
#define $vector_of(type) type __attribute__((__vector_size__($lane_count * sizeof(type))))
#define $as_words(vector) __builtin_convertvector(vector, $lane_words)
#define $as_signed(vector) __builtin_convertvector(vector, $vector_of(intBITS_t))

";

/// The C after those branches, which serves every set.
const CLOSING: &str = "\
#endif
#endif

#ifdef $lane_count
static inline $lane_words $each_lane(uintBITS_t word) {
    const $lane_words zeros = {0};
    return zeros + word;
}

static inline $lane_words $choose_lanes($lane_words mask, $lane_words chosen, $lane_words otherwise) {
    return (mask & chosen) | (~mask & otherwise);
}

// The item at each lane's index, from an array of `count` items.
static inline $lane_words $pick_items(const uintBITS_t *items, unsigned count, $lane_words indices) {
    $lane_words picked = $pick_few(items, indices);
    #pragma GCC unroll 12
    for (unsigned first = $few_items; first < count; first += $few_items) {
        const $lane_words before = $each_lane(CAST(uintBITS_t, first - 1u));
        const $lane_words is_later = $as_words($as_signed(indices) > $as_signed(before));
        picked = $choose_lanes(is_later, $pick_few(&items[first], indices), picked);
    }
    return picked;
}
#endif
";

/// The sets that apply to the lookup's target, and gain by taking these steps in lanes.
pub(super) fn suiting(
    lookup: &Lookup,
    lanes: &LaneProgram,
) -> impl Iterator<Item = &'static VectorSet> {
    let applying = SETS.iter().filter(|set| set.extension.platform.applies_to(lookup));
    applying.filter(|set| set.lane_bits == lanes.bits && lanes.items <= set.max_items)
}

/// The types and helpers for those sets. They define `$lane_count` only if the compiler may use
/// one.
pub(super) fn helpers(lookup: &Lookup, lanes: &LaneProgram) -> String {
    let branches: Vec<String> = suiting(lookup, lanes).map(VectorSet::branch).collect();
    let text: String = format!("{OPENING}#if {}{CLOSING}", branches.join("#elif "))
        .replace("BITS", &lanes.bits.to_string())
        .replace("CAST", &format!("{}_AS", lookup.name));
    // Each part after the first starts with a word that is to become a private name.
    let mut parts = text.split('$');
    let opening: String = parts.next().unwrap_or_default().to_owned();
    parts.fold(opening, |named, part| {
        let rest: &str =
            part.trim_start_matches(|one: char| one.is_ascii_lowercase() || one == '_');
        named + &private(lookup, &part[..part.len() - rest.len()]) + rest
    })
}

impl VectorSet {
    /// The set's preprocessor test, and its definitions.
    fn branch(&self) -> String {
        let Self { extension: Extension { test, header, .. }, lanes, items_a_pick, .. } = self;
        let function = |heading: &str, steps: &str, result: &str| {
            let body: String =
                indented(&format!("{steps}return $same_bits($lane_words, {result});\n"));
            format!("static inline $lane_words {heading} {{\n{body}}}\n")
        };
        let names: [&str; 2] = ["$high_without_sign", "$high_with_sign"];
        let products = names.into_iter().zip(self.high_products.into_iter().flatten());
        let products = products.map(|(name, steps)| {
            function(&format!("{name}($lane_words one, $lane_words other)"), steps, "high")
        });
        format!(
            "{test}\n#include <{header}>\n#define $lane_count {lanes}u\n#define $few_items {items_a_pick}u\n\
             typedef $vector_of(uintBITS_t) $lane_words;\n\
             static inline void $put_item(uintBITS_t *items, size_t at, uintBITS_t item) {{\n{}}}\n{}{}",
            indented(self.put),
            function(
                "$pick_few(const uintBITS_t *items, $lane_words indices)",
                self.pick,
                "picked"
            ),
            products.collect::<String>()
        )
    }
}
