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

/// All that is known of one target.
struct Row {
    target: Target,
    name: &'static str,
    /// How Rust's names for it start. The first row that matches counts.
    triples: &'static [&'static str],
    chip: &'static Chip,
    /// The most bytes that its compilers allow one array.
    largest_array: usize,
    predicts_branches: bool,
    /// Whether it takes a remainder without a library routine.
    divides: bool,
    /// Whether its count of instructions has been held to a compiler's.
    counts_instructions: bool,
}

const GENERIC: Row = Row {
    target: Target::Generic,
    name: "generic",
    triples: &[],
    chip: &chips::CORTEX_M0,
    largest_array: usize::MAX,
    predicts_branches: false,
    divides: false,
    counts_instructions: false,
};

const HOST: Row = Row { predicts_branches: true, divides: true, ..GENERIC };

/// The rows are in the order of [`Target`]'s variants.
const ROWS: &[Row] = &[
    GENERIC,
    Row {
        target: Target::Avr,
        name: "avr",
        triples: &["avr"],
        chip: &chips::AVR,
        largest_array: i16::MAX as usize,
        ..GENERIC
    },
    Row {
        target: Target::CortexM0,
        name: "cortex-m0",
        triples: &["thumbv6m", "thumbv8m.base"],
        counts_instructions: true,
        ..GENERIC
    },
    Row {
        target: Target::CortexM4,
        name: "cortex-m4",
        triples: &["thumbv7", "thumbv8"],
        chip: &chips::CORTEX_M4,
        divides: true,
        ..GENERIC
    },
    Row {
        target: Target::X86_64,
        name: "x86-64",
        triples: &["x86_64"],
        chip: &chips::X86_64,
        ..HOST
    },
    Row {
        target: Target::Aarch64,
        name: "aarch64",
        triples: &["aarch64", "arm64"],
        chip: &chips::AARCH64,
        ..HOST
    },
    Row {
        target: Target::Wasm32,
        name: "wasm32",
        triples: &["wasm32"],
        chip: &chips::WASM32,
        ..HOST
    },
];

impl Target {
    /// In a build script, what Cargo is building for. Anywhere else, and for any processor that has
    /// no prices of its own, it is [`Target::Generic`].
    pub fn from_cargo() -> Self {
        Self::from_triple(&env::var("TARGET").unwrap_or_default())
    }

    fn from_triple(triple: &str) -> Self {
        let matches = |row: &&Row| row.triples.iter().any(|start| triple.starts_with(start));
        ROWS.iter().find(matches).map_or(Self::Generic, |row| row.target)
    }

    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    pub(crate) fn names() -> Vec<&'static str> {
        ROWS.iter().map(|row| row.name).collect()
    }

    /// The fewest bits worth computing in.
    pub(crate) fn narrowest(self) -> u32 {
        self.chip().word_bits.min(u32::BITS)
    }

    /// See [`Body::is_bytewise`](crate::program::Body::is_bytewise).
    pub(crate) fn is_bytewise(self) -> bool {
        self.narrowest() == u8::BITS
    }

    pub(crate) fn largest_array(self) -> usize {
        self.row().largest_array
    }

    pub(crate) fn predicts_branches(self) -> bool {
        self.row().predicts_branches
    }

    /// Whether it takes a remainder of so many bits without a library routine.
    pub(crate) fn divides(self, bits: u32) -> bool {
        self.row().divides && bits <= self.chip().word_bits
    }

    pub(crate) fn counts_instructions(self) -> bool {
        self.row().counts_instructions
    }

    pub(super) fn chip(self) -> &'static Chip {
        self.row().chip
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named = ROWS.iter().find(|row| row.name.eq_ignore_ascii_case(&text.replace('_', "-")));
        named.map(|row| row.target).ok_or_else(|| Error::Target(text.chars().take(64).collect()))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.row().name)
    }
}

#[test]
fn names_and_triples_find_their_targets() {
    for &Row { target, name, .. } in ROWS {
        assert_eq!((target.to_string().as_str(), name.parse()), (name, Ok(target)));
    }
    let triples =
        ["thumbv6m-none-eabi", "thumbv7em-none-eabihf", "avr-none", "riscv32imc-unknown-none-elf"];
    assert_eq!(
        triples.map(Target::from_triple),
        [Target::CortexM0, Target::CortexM4, Target::Avr, Target::Generic]
    );
}
