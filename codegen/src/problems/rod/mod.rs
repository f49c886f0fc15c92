//! Counting rods (算筹): how many horizontal and vertical rods lay out a number.
//!
//! The digits alternate between two forms. The units are *upright*: 1 to 5 are that many vertical
//! rods, and 6 to 9 are one horizontal rod for the five, with vertical rods for the rest. The tens
//! are *flat*, which is the same turned by a right angle. The hundreds are upright again, and so
//! on. A zero is a blank.
//!
//! Counted from the units, a pair of digits is therefore always flat and then upright. So a table
//! of the 100 pairs gives the answer with one read for each pair:
//!
//! ```text
//! 2019     pair    horizontal    vertical    stored as
//!          20      2             0           0x20
//!          19      1 + 1         4           0x24
//!          sum     4             4
//! ```
//!
//! The table and its getter are proved at every pair. The loop over the digits is written by hand
//! for each language, in `wrapper`.

mod wrapper;

use std::sync::Arc;

use crate::program::{Getter, Parameter, Program, Role};
use crate::verify::{Claim, Verified};
use crate::{Error, Lookup, Name, Target, layout};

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
    lookup_for(name, Target::default())
}

/// The same as [`lookup`], with arithmetic that suits the target.
///
/// # Errors
/// Only for a bug in the generator.
pub fn lookup_for(name: Name, target: Target) -> Result<Lookup, Error> {
    const PAIRS: Role = Role::new(
        "pairs",
        "both",
        "for each pair of digits, its horizontal rods times 16, plus its vertical ones",
    );
    let both_counts = |pair: usize| -> i64 {
        let (horizontal, vertical) = simulate([pair as u8 / 10, pair as u8 % 10]);
        ((horizontal << 4) | vertical) as i64
    };
    let pairs = layout::whole_bytes(&Arc::new((0..100).map(both_counts).collect()), target);
    let mut program = Program::new(target.narrowest());
    let digits = ["tens", "units"].map(|name| Parameter::unsigned(name, 0, 9));
    let getter = Getter::checked(&mut program, "pair", "", &digits, |body, digits| {
        body.explain(|| {
            "From the units up, each pair of digits is flat and then upright, so one \
            read gives its rods."
                .to_owned()
        });
        pairs.item(body, PAIRS, &digits[0] * 10 + &digits[1])
    });
    let claim = Claim::everywhere(getter, |pair, _| both_counts(pair).into());
    let lookup = Lookup::new(name, Verified::new(program, vec![claim])?, target);
    Ok(Lookup { wrapper: Some(&wrapper::WRAPPER), ..lookup })
}
