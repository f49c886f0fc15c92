//! The processors that a lookup can be tuned for.

use std::str::FromStr;
use std::{env, fmt};

use super::chips::{self, Chip};
use crate::Error;

/// What a lookup is tuned for. The generated code is correct on every other processor too.
///
/// ```
/// use dabiao_codegen::Target;
///
/// assert_eq!("cortex-m0".parse(), Ok(Target::CortexM0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// `generic`: a plain 32-bit core, with a multiplier and no unaligned loads.
    #[default]
    Generic,
    /// `avr`: an 8-bit ATmega.
    Avr,
    /// `cortex-m0`, and the M0+ and M23.
    CortexM0,
    /// `cortex-m4`, and the other Thumb-2 cores.
    CortexM4,
    /// `x86-64`.
    X86_64,
    /// `aarch64`.
    Aarch64,
    /// `wasm32`.
    Wasm32,
}

const NAMES: [(Target, &str); 7] = [
    (Target::Generic, "generic"),
    (Target::Avr, "avr"),
    (Target::CortexM0, "cortex-m0"),
    (Target::CortexM4, "cortex-m4"),
    (Target::X86_64, "x86-64"),
    (Target::Aarch64, "aarch64"),
    (Target::Wasm32, "wasm32"),
];

/// How Rust's names for targets start. The first match counts.
const TRIPLES: [(&str, Target); 9] = [
    ("avr", Target::Avr),
    ("thumbv6m", Target::CortexM0),
    ("thumbv8m.base", Target::CortexM0),
    ("thumbv7", Target::CortexM4),
    ("thumbv8", Target::CortexM4),
    ("x86_64", Target::X86_64),
    ("aarch64", Target::Aarch64),
    ("arm64", Target::Aarch64),
    ("wasm32", Target::Wasm32),
];

impl Target {
    /// In a build script, what Cargo is building for. Anywhere else, and for any processor that has
    /// no prices of its own, it is [`Target::Generic`].
    pub fn from_cargo() -> Self {
        Self::from_triple(&env::var("TARGET").unwrap_or_default())
    }

    fn from_triple(triple: &str) -> Self {
        TRIPLES
            .iter()
            .find(|(start, _)| triple.starts_with(start))
            .map_or(Self::Generic, |&(_, target)| target)
    }

    pub(crate) fn names() -> [&'static str; 7] {
        NAMES.map(|(_, name)| name)
    }

    /// The fewest bits worth computing in.
    pub(crate) fn narrowest(self) -> u32 {
        self.chip().word_bits.min(u32::BITS)
    }

    /// See [`Body::is_bytewise`](crate::program::Body::is_bytewise).
    pub(crate) fn is_bytewise(self) -> bool {
        self.narrowest() == u8::BITS
    }

    /// The most bytes that its compilers allow one array.
    pub(crate) fn largest_array(self) -> usize {
        if self == Self::Avr { i16::MAX as usize } else { usize::MAX }
    }

    pub(crate) fn predicts_branches(self) -> bool {
        matches!(self, Self::X86_64 | Self::Aarch64 | Self::Wasm32)
    }

    /// Whether its count of instructions has been held to a compiler's.
    pub(crate) fn counts_instructions(self) -> bool {
        self == Self::CortexM0
    }

    pub(super) fn chip(self) -> &'static Chip {
        match self {
            Self::Generic | Self::CortexM0 => &chips::CORTEX_M0,
            Self::Avr => &chips::AVR,
            Self::CortexM4 => &chips::CORTEX_M4,
            Self::X86_64 => &chips::X86_64,
            Self::Aarch64 => &chips::AARCH64,
            Self::Wasm32 => &chips::WASM32,
        }
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named =
            NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(&text.replace('_', "-")));
        named
            .map(|&(target, _)| target)
            .ok_or_else(|| Error::Target(text.chars().take(64).collect()))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(NAMES[*self as usize].1)
    }
}

#[test]
fn names_and_triples_find_their_targets() {
    for (target, name) in NAMES {
        assert_eq!((target.to_string().as_str(), name.parse()), (name, Ok(target)));
    }
    let triples =
        ["thumbv6m-none-eabi", "thumbv7em-none-eabihf", "avr-none", "riscv32imc-unknown-none-elf"];
    assert_eq!(
        triples.map(Target::from_triple),
        [Target::CortexM0, Target::CortexM4, Target::Avr, Target::Generic]
    );
}
