//! Counting rods: the rule, and its table of digit pairs.

use std::rc::Rc;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use crate::emit::Wrapper;
use crate::program::{Body, Entry, Parameter, Program, Verifier};
use crate::{Error, Lookup, Name, layout};

/// The longest number that the lookup takes, which keeps the counts within 32 bits.
pub const MAX_DIGITS: u32 = 1 << 20;

/// The horizontal and vertical rods that lay out these digits (0 to 9, highest first), counted one
/// digit at a time.
///
/// ```
/// assert_eq!(dabiao_codegen::rod::simulate([1, 7]), (2, 2));
/// ```
pub fn simulate(digits: impl IntoIterator<Item = u8>) -> (u64, u64) {
    digits.into_iter().fold((0, 0), |(horizontal, vertical), digit| {
        let (across, along) = if digit > 5 { (1, digit - 5) } else { (0, digit) };
        // Each new digit stands upright, and turns all earlier ones by a right angle.
        (vertical + across, horizontal + u64::from(along))
    })
}

/// The lookup for a string of digits. A pair of digits is always flat then upright, so the table
/// has one byte for each pair: horizontal rods in the high half, vertical in the low.
///
/// # Errors
/// Only for a bug in the generator.
pub fn lookup(name: Name) -> Result<Lookup, Error> {
    let both_counts = |pair: u8| -> u64 {
        let (horizontal, vertical) = simulate([pair / 10, pair % 10]);
        (horizontal << 4) | vertical
    };
    let mut program = Program::default();
    let pairs = layout::whole_bytes(&Rc::new((0..100).map(both_counts).collect()));
    let pairs = pairs.build(&mut program, "pairs");
    let (body, [tens, units]) = Body::taking(["tens", "units"]);
    program.add_function(body.returning("pair", pairs.at(tens * 10 + units)));

    let digits = ["tens", "units"].map(|name| Parameter::unsigned(name, 0..=9));
    let entry = Entry::get(&program, String::new(), digits.to_vec());
    let mut verifier = Verifier::new(&program, &entry);
    for pair in 0..100_u8 {
        let digits = [pair / 10, pair % 10].map(i128::from);
        verifier.verify(&digits, both_counts(pair).into())?;
    }
    Ok(Lookup::wrapped(name, program, Wrapper { rust: fold_in_rust, c: fold_in_c }))
}

fn fold_in_rust(name: &Ident, pair: &Ident) -> TokenStream {
    let longest = Literal::u32_unsuffixed(MAX_DIGITS);
    let limits = format!(" There must be from 1 to {MAX_DIGITS} of them, and nothing else.");
    quote! {
        #[doc = " The horizontal and the vertical rods that lay out a number's ASCII digits."]
        #[doc = #limits]
        #[inline]
        #[must_use]
        pub const fn #name(mut digits: &[u8]) -> Option<(u32, u32)> {
            if digits.is_empty() || digits.len() as u64 > #longest {
                return None;
            }
            let (mut horizontal, mut vertical) = (0, 0);
            loop {
                let (rest, tens, units): (&[u8], u8, u8) = match digits {
                    [rest @ .., tens, units] => (rest, *tens, *units),
                    [units] => (&[], b'0', *units),
                    [] => return Some((horizontal, vertical)),
                };
                if !tens.is_ascii_digit() || !units.is_ascii_digit() {
                    return None;
                }
                let both = #pair((tens - b'0') as u32, (units - b'0') as u32);
                horizontal += both >> 4;
                vertical += both & 15;
                digits = rest;
            }
        }
    }
}

fn fold_in_c(name: &str, pair: &str) -> String {
    format!(
        "\
// The horizontal and the vertical rods that lay out a number's ASCII digits.
// Returns false unless there are from 1 to {MAX_DIGITS} of them, and nothing else.
static inline bool {name}(const char *digits, size_t length, uint32_t *horizontal, uint32_t *vertical) {{
    uint32_t across = 0, upright = 0;
    const uintmax_t count = length;
    if (count == 0 || count > {MAX_DIGITS}u) return false;
    while (length > 0) {{
        const uint8_t units = (uint8_t)(digits[--length] - '0');
        const uint8_t tens = (uint8_t)(length > 0 ? digits[--length] - '0' : 0);
        if (tens > 9 || units > 9) return false;
        const uint32_t both = {pair}(tens, units);
        across += both >> 4;
        upright += both & 15u;
    }}
    *horizontal = across;
    *vertical = upright;
    return true;
}}
"
    )
}
