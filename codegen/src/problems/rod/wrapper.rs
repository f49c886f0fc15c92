//! The loop over a number's digits, around the proved lookup for one pair of them.
//!
//! A number may have any length, so this loop is no part of the proved program. It is written here
//! once for each language, and the printers put it around the getter for a pair.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::MAX_DIGITS;
use crate::lookup::{HandWrittenGetter, HandWrittenRust};
use crate::program::IntType;

/// What the printers need to write the public function.
pub(super) const WRAPPER: HandWrittenGetter = HandWrittenGetter {
    documentation,
    unit_of_work: "each pair of digits",
    rust: in_rust,
    c: in_c,
    python: in_python,
};

/// The lines of the generated function's comment.
fn documentation() -> Vec<String> {
    vec![
        "The horizontal and the vertical rods that lay out a number's ASCII digits.".to_owned(),
        format!("It fails unless there are from 1 to {MAX_DIGITS} of them, and nothing else."),
    ]
}

// The generated Rust spells the limit as `1 << n`.
const _: () = assert!(MAX_DIGITS.is_power_of_two());

/// The public function and its private helpers, in Rust. `find_pair` names the getter for a pair,
/// whose arguments have the type `ty`.
///
/// On a 64-bit core, `count_by_eights` handles eight digits in one word (SWAR). An XOR with 0x30
/// turns each ASCII digit into its value. Adding 0x76 sets a byte's top bit if it is above 9, which
/// checks all eight at once. Multiplying by 10 and adding the next byte then leaves a pair's number
/// in every other byte. `spread` gives each kind of rod its own half of a word, so one addition
/// sums both.
fn in_rust(module: &Ident, find_pair: &Ident, ty: IntType) -> HandWrittenRust {
    let digit_bits = Literal::u32_unsuffixed(MAX_DIGITS.ilog2());
    let rods: TokenStream = match ty.bits {
        8 => quote!(#find_pair(tens, units) as u32),
        _ => quote!(#find_pair(tens as u32, units as u32)),
    };
    let function: TokenStream = quote! {
        (digits: &[u8]) -> #module::Option<(u32, u32)> { #module::count(digits) }
    };
    let private_items: TokenStream = quote! {
        #[inline(always)]
        pub(super) const fn count(digits: &[u8]) -> Option<(u32, u32)> {
            if digits.is_empty() || digits.len() as u64 > 1 << #digit_bits {
                return None;
            }
            match digits.first_chunk::<8>() {
                Some(head) if cfg!(target_pointer_width = "64") => count_by_eights(*head, digits),
                _ => count_by_pairs(digits),
            }
        }

        #[inline(always)]
        const fn count_by_pairs(mut digits: &[u8]) -> Option<(u32, u32)> {
            let (mut horizontal, mut vertical): (u32, u32) = (0, 0);
            loop {
                let (rest, tens, units): (&[u8], u8, u8) = match digits {
                    [rest @ .., tens, units] => (rest, *tens, *units),
                    [units] => (&[], b'0', *units),
                    [] => return Some((horizontal, vertical)),
                };
                if !tens.is_ascii_digit() || !units.is_ascii_digit() {
                    return None;
                }
                let both: u32 = rods(tens - b'0', units - b'0');
                horizontal += both >> 4;
                vertical += both & 0xf;
                digits = rest;
            }
        }

        /// A 64-bit core takes eight digits at a time, starting with the few that are left over.
        /// Every other byte of `pairs` gets the number that a pair of them spells.
        #[inline(always)]
        const fn count_by_eights(head: [u8; 8], mut digits: &[u8]) -> Option<(u32, u32)> {
            const ONES: u64 = u64::MAX / 0xff;
            let first: u64 = u64::from_le_bytes(head) ^ (ONES * 0x30);
            let mut eight: u64 = (first << 8) << (56 - digits.len() % 8 * 8);
            let mut sums: u64 = 0;
            while (eight | eight.wrapping_add(ONES * 0x76)) & (ONES * 0x80) == 0 {
                let pairs: u64 = eight * 10 + (eight >> 8);
                sums += spread(pairs) + spread(pairs >> 16) + spread(pairs >> 32) + spread(pairs >> 48);
                let Some((rest, last)) = digits.split_last_chunk::<8>() else {
                    return Some(((sums >> 32) as u32, sums as u32));
                };
                (digits, eight) = (rest, u64::from_le_bytes(*last) ^ (ONES * 0x30));
            }
            None
        }

        /// The rods of the pair that the lowest byte spells, with room for a sum of each kind.
        #[inline(always)]
        const fn spread(pairs: u64) -> u64 {
            const SPREAD: &[u64; 128] = &{
                let (mut all, mut pair): ([u64; 128], u8) = ([0; 128], 0);
                while pair < 100 {
                    let both: u64 = rods(pair / 10, pair % 10) as u64;
                    all[pair as usize] = ((both >> 4) << 32) | (both & 0xf);
                    pair += 1;
                }
                all
            };
            SPREAD[(pairs & 0x7f) as usize]
        }

        #[inline(always)]
        const fn rods(tens: u8, units: u8) -> u32 {
            #rods
        }
    };
    HandWrittenRust { function, private_items }
}

/// The public function in C. `cast` names the macro that converts a value to a type.
fn in_c(name: &str, find_pair: &str, cast: &str) -> String {
    format!(
        "\
static inline bool {name}(const char *digits, size_t length, uint32_t *horizontal, uint32_t *vertical) {{
    uint32_t across = 0, upright = 0;
    const uintmax_t count = length;
    if ((count == 0u) || (count > {MAX_DIGITS}u)) {{
        return false;
    }}
    while (length > 0) {{
        const uint8_t units = {cast}(uint8_t, digits[--length] - '0');
        const uint8_t tens = {cast}(uint8_t, length > 0 ? digits[--length] - '0' : 0);
        if ((tens > 9u) || (units > 9u)) {{
            return false;
        }}
        const uint32_t both = {find_pair}(tens, units);
        across += both >> 4;
        upright += both & 0xfu;
    }}
    *horizontal = across;
    *vertical = upright;
    return true;
}}
"
    )
}

/// The parameter list and the body of the public function in Python.
fn in_python(find_pair: &str) -> [String; 2] {
    let body: String = format!(
        "\
digits = digits.decode(\"latin-1\") if isinstance(digits, bytes) else str(digits)
if not 1 <= len(digits) <= {MAX_DIGITS} or digits.strip(\"0123456789\"):
    return None
digits = \"0\" * (len(digits) % 2) + digits
horizontal = vertical = 0
for at in range(0, len(digits), 2):
    both = {find_pair}(int(digits[at]), int(digits[at + 1]))
    horizontal += both >> 4
    vertical += both & 0xf
return horizontal, vertical
"
    );
    ["digits".to_owned(), body]
}
