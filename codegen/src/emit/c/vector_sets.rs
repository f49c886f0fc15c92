//! The types and helpers of [vectors](super::vectors) in C. Instruction sets differ only in how many
//! lanes they have, in how they read an array from registers, and in the high half of a product.
//!
//! Each `$word` in these texts becomes a private name.

use super::private;
use crate::Lookup;
use crate::program::InLanes;
use crate::text::indented;

pub(super) struct InstructionSet {
    /// The test for it, and its header.
    opening: [&'static str; 2],
    lane_bits: u32,
    lanes: usize,
    /// One instruction picks among so many items.
    items_a_pick: usize,
    /// Past this many in all the tables, plain loads are as quick.
    most_items: usize,
    /// The steps that put an `item` at its place among the `items`, in the form that a pick wants.
    put: &'static str,
    /// The steps from `items` and `indices` to `picked`. A later item's index wraps round.
    pick: &'static str,
    /// The steps from `one` and `other` to `high`, without a sign and with one.
    high_products: Option<[&'static str; 2]>,
}

pub(super) const MOST_ITEMS_A_PICK: usize = 32;

const IN_ORDER: &str = "items[at] = item;\n";

const AVX_512: [&str; 2] = ["defined(__AVX512F__)", "immintrin.h"];
const AVX_512_BW: [&str; 2] = ["defined(__AVX512BW__)", "immintrin.h"];
const AVX2: [&str; 2] = ["defined(__AVX2__)", "immintrin.h"];
const NEON: [&str; 2] =
    ["defined(__aarch64__) && defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN)", "arm_neon.h"];

/// The widest comes first.
const SETS: [InstructionSet; 6] = [
    InstructionSet {
        opening: AVX_512_BW,
        lane_bits: 16,
        lanes: 32,
        items_a_pick: 32,
        most_items: 384,
        put: IN_ORDER,
        pick: "const __m512i picked = _mm512_permutexvar_epi16($same_bits(__m512i, indices), _mm512_loadu_si512(items));\n",
        high_products: Some([
            "const __m512i high = _mm512_mulhi_epu16($same_bits(__m512i, one), $same_bits(__m512i, other));\n",
            "const __m512i high = _mm512_mulhi_epi16($same_bits(__m512i, one), $same_bits(__m512i, other));\n",
        ]),
    },
    InstructionSet {
        opening: AVX_512,
        lane_bits: 32,
        lanes: 16,
        items_a_pick: 32,
        most_items: 256,
        put: IN_ORDER,
        pick: "\
const __m512i low = _mm512_loadu_si512(items);
const __m512i high = _mm512_loadu_si512(&items[16]);
const __m512i picked = _mm512_permutex2var_epi32(low, $same_bits(__m512i, indices), high);
",
        high_products: None,
    },
    InstructionSet {
        opening: AVX2,
        lane_bits: 32,
        lanes: 8,
        items_a_pick: 8,
        most_items: 32,
        put: IN_ORDER,
        pick: "\
const void *const start = items;
const __m256i table = _mm256_loadu_si256($same_bits(const __m256i *, start));
const __m256i picked = _mm256_permutevar8x32_epi32(table, $same_bits(__m256i, indices));
",
        high_products: None,
    },
    InstructionSet {
        opening: AVX2,
        lane_bits: 16,
        lanes: 16,
        items_a_pick: 16,
        most_items: 128,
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
    InstructionSet {
        opening: NEON,
        lane_bits: 32,
        lanes: 4,
        items_a_pick: 16,
        most_items: 32,
        put: IN_ORDER,
        pick: "\
const uint8x16x4_t table = vld1q_u8_x4($same_bits(const uint8_t *, items));
const uint8x16_t picked = vqtbl4q_u8(table, $same_bits(uint8x16_t, ((indices & 15u) * 0x04040404u) + 0x03020100u));
",
        high_products: None,
    },
    InstructionSet {
        opening: NEON,
        lane_bits: 16,
        lanes: 8,
        items_a_pick: 16,
        most_items: 96,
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

// The item at each lane's index, of so many.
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

/// The sets that gain by taking these steps in lanes.
pub(super) fn suiting(lanes: &InLanes) -> impl Iterator<Item = &'static InstructionSet> {
    SETS.iter().filter(|set| set.lane_bits == lanes.bits && lanes.items <= set.most_items)
}

/// `$lane_count` is defined if the compiler may use any of those sets.
pub(super) fn helpers(lookup: &Lookup, lanes: &InLanes) -> String {
    let branches: Vec<String> = suiting(lanes).map(InstructionSet::branch).collect();
    let text: String = format!("{OPENING}#if {}{CLOSING}", branches.join("#elif "))
        .replace("BITS", &lanes.bits.to_string())
        .replace("CAST", &format!("{}_AS", lookup.name));
    let mut parts = text.split('$');
    let opening: String = parts.next().unwrap_or_default().to_owned();
    parts.fold(opening, |named, part| {
        let rest: &str =
            part.trim_start_matches(|one: char| one.is_ascii_lowercase() || one == '_');
        named + &private(lookup, &part[..part.len() - rest.len()]) + rest
    })
}

impl InstructionSet {
    fn branch(&self) -> String {
        let Self { opening: [condition, header], lanes, items_a_pick, .. } = self;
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
            "{condition}\n#include <{header}>\n#define $lane_count {lanes}u\n#define $few_items {items_a_pick}u\n\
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
