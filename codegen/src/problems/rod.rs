//! Counting rods: the rule, and its table of digit pairs.

use std::rc::Rc;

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
    Ok(Lookup::over_digit_pairs(name, program, MAX_DIGITS))
}
