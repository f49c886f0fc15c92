//! The chips and compilers that need code of their own, and which of them a header provides for.
//!
//! A header that names no target may be built anywhere, so it has a branch for each. One with a
//! target has only the branches that can apply to it, and the plain C that any compiler takes. That
//! plain C is what a unit test on the host runs.

use crate::{Lookup, Target};

/// A chip or a compiler for which some part of a header has an `#if`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Platform {
    /// Its flash is another address space, which takes special reads.
    Avr,
    /// Its flash takes only aligned reads of 32 bits.
    Esp8266,
    /// A Cortex-M7 whose start-up code copies constants to RAM, unless they are in `.progmem`.
    Teensy4,
    /// A compiler for 8-bit chips such as the Z80 and the 8051, none of which is a target.
    Sdcc,
    /// An Arm core that counts leading zeros in one instruction.
    ArmWithClz,
    Aarch64,
    X86,
    Wasm,
}

impl Platform {
    /// Whether this lookup's header needs the platform's branch.
    pub fn applies_to(self, lookup: &Lookup) -> bool {
        let platforms: &[Self] = match lookup.target {
            // No small chip has the memory to unpack a table.
            _ if lookup.is_unpacked => &[Self::X86, Self::Aarch64, Self::ArmWithClz, Self::Wasm],
            Target::Generic => return true,
            Target::Avr => &[Self::Avr],
            Target::CortexM0 | Target::Rv32ec => &[],
            Target::CortexM4 => &[Self::Teensy4, Self::ArmWithClz],
            Target::X86_64 => &[Self::X86],
            Target::Aarch64 => &[Self::Aarch64, Self::ArmWithClz],
            Target::Wasm32 => &[Self::Wasm],
            // `xtensa` is one of this target's names, and the ESP8266 is an Xtensa.
            Target::Rv32imc => &[Self::Esp8266],
        };
        platforms.contains(&self)
    }
}

/// The preprocessor test for each of these platforms that applies.
pub(super) fn tests_for<const N: usize>(
    lookup: &Lookup,
    tests: [(Platform, &'static str); N],
) -> Vec<&'static str> {
    let applying = tests.into_iter().filter(|(platform, _)| platform.applies_to(lookup));
    applying.map(|(_, test)| test).collect()
}
