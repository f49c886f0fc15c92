//! The processors that a lookup can be tuned for, and what the search needs to know of each.
//!
//! To add one, give [`Target`] a variant, put its line at the same place in `TARGETS`, and give it
//! prices in [`chips`], or share those of a near relative.

use std::{env, fmt};

use super::chips::{self, Chip};

/// What a lookup is tuned for. Another processor gets the same answers from the generated code.
///
/// C for a named target provides only for that target's chips, so an AVR or an ESP8266 copies
/// another target's data to RAM. Where that could make a read wrong, the header has an `#error`:
/// for a section on either, and for pointers to text on AVR.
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
    /// `rv32imc`, and the other 32-bit RISC-V cores that multiply.
    Rv32imc,
    /// `rv32ec`, as in the CH32V003, and the other RISC-V cores that have no multiplier.
    Rv32ec,
}

/// All that is known of one target.
struct TargetInfo {
    target: Target,
    name: &'static str,
    /// The usual names of its near relatives, separated by spaces.
    aliases: &'static str,
    /// The prefixes of Rust's target triples for it, and for the processors most like it. The first
    /// target that matches counts.
    triples: &'static [&'static str],
    chip: &'static Chip,
    /// The most bytes that its compilers allow one array.
    largest_array: usize,
    /// Whether it is a large core, with a branch predictor and caches.
    predicts_branches: bool,
    /// Whether it takes a remainder without a library routine.
    divides: bool,
    may_have_float_unit: bool,
    /// Whether its estimate of instructions has been checked against a compiler, and so is
    /// reported.
    counts_instructions: bool,
    /// The balanced choice has the least time × flash to this power.
    flash_weight: u32,
}

/// The default target, from which the others take what they do not state.
const GENERIC: TargetInfo = TargetInfo {
    target: Target::Generic,
    name: "generic",
    aliases: "",
    triples: &[],
    chip: &chips::CORTEX_M0,
    largest_array: usize::MAX,
    predicts_branches: false,
    divides: false,
    may_have_float_unit: false,
    counts_instructions: false,
    flash_weight: 3,
};

/// What the large cores have in common.
const HOST: TargetInfo =
    TargetInfo { predicts_branches: true, divides: true, may_have_float_unit: true, ..GENERIC };

/// Every target, in the order of [`Target`]'s variants.
const TARGETS: &[TargetInfo] = &[
    GENERIC,
    TargetInfo {
        target: Target::Avr,
        name: "avr",
        aliases: "atmega atmega328 atmega328p atmega32u4 atmega2560",
        triples: &["avr", "msp430"],
        chip: &chips::AVR,
        largest_array: i16::MAX as usize,
        ..GENERIC
    },
    TargetInfo {
        target: Target::CortexM0,
        name: "cortex-m0",
        aliases: "cortex-m0+ cortex-m0plus cortex-m1 cortex-m23 armv6-m rp2040",
        triples: &["thumbv6m", "thumbv8m.base"],
        counts_instructions: true,
        ..GENERIC
    },
    TargetInfo {
        target: Target::CortexM4,
        name: "cortex-m4",
        aliases: "cortex-m3 cortex-m4f cortex-m7 cortex-m7f cortex-m33 cortex-m35p cortex-m55 \
            cortex-m85 armv7 armv7-m armv7e-m",
        triples: &["thumbv7", "thumbv8", "armv7", "armv8"],
        chip: &chips::CORTEX_M4,
        may_have_float_unit: true,
        divides: true,
        ..GENERIC
    },
    TargetInfo {
        target: Target::X86_64,
        name: "x86-64",
        aliases: "amd64 x64 x86 i686",
        triples: &["x86_64", "i586", "i686"],
        chip: &chips::X86_64,
        ..HOST
    },
    TargetInfo {
        target: Target::Aarch64,
        name: "aarch64",
        aliases: "arm64 riscv64 rv64gc",
        triples: &["aarch64", "arm64", "riscv64", "powerpc64", "s390x", "loongarch64"],
        chip: &chips::AARCH64,
        ..HOST
    },
    TargetInfo {
        target: Target::Wasm32,
        name: "wasm32",
        aliases: "wasm",
        triples: &["wasm32"],
        chip: &chips::WASM32,
        ..HOST
    },
    TargetInfo {
        target: Target::Rv32imc,
        name: "rv32imc",
        aliases: "riscv32 rv32im rv32imac rv32imafc rv32gc rv32emc esp32 esp32-c3 esp32c3 \
                  esp8266 xtensa",
        triples: &["riscv32im", "riscv32em", "riscv32g", "xtensa"],
        chip: &chips::RV32IMC,
        may_have_float_unit: true,
        divides: true,
        ..GENERIC
    },
    TargetInfo {
        target: Target::Rv32ec,
        name: "rv32ec",
        aliases: "rv32e rv32i rv32ic ch32v003",
        triples: &["riscv32"],
        chip: &chips::RV32EC,
        // A product takes as long here as a whole lookup elsewhere, so time is worth more.
        flash_weight: 2,
        ..GENERIC
    },
];

impl Target {
    /// In a build script, what Cargo is building for, or the target that is most like it. Anywhere
    /// else, and for a processor that is like none, it is [`Target::Generic`].
    pub fn from_cargo() -> Self {
        Self::from_triple(&env::var("TARGET").unwrap_or_default())
    }

    /// Whether some of the processors that it stands for compute floats in hardware.
    pub fn may_have_float_unit(self) -> bool {
        self.info().may_have_float_unit
    }

    fn from_triple(triple: &str) -> Self {
        let matches =
            |info: &&TargetInfo| info.triples.iter().any(|start| triple.starts_with(start));
        TARGETS.iter().find(matches).map_or(Self::Generic, |info| info.target)
    }

    fn info(self) -> &'static TargetInfo {
        &TARGETS[self as usize]
    }

    /// The main name of each target.
    pub(crate) fn names() -> Vec<&'static str> {
        TARGETS.iter().map(|info| info.name).collect()
    }

    /// The width of the narrowest type that is worth computing in.
    pub(crate) fn narrowest(self) -> u32 {
        self.chip().word_bits.min(u32::BITS)
    }

    /// See [`Body::is_bytewise`](crate::program::Body::is_bytewise).
    pub(crate) fn is_bytewise(self) -> bool {
        self.narrowest() == u8::BITS
    }

    pub(crate) fn largest_array(self) -> usize {
        self.info().largest_array
    }

    pub(crate) fn predicts_branches(self) -> bool {
        self.info().predicts_branches
    }

    /// Whether the processor may have caches, vectors and wide registers. Only then does
    /// `NAME_many` run in stages, are keys of text read in words by default, and does Rust get its
    /// texts as literals.
    pub(crate) fn may_be_large(self) -> bool {
        self == Self::Generic || self.predicts_branches()
    }

    /// The bytes of a slice in Rust: an address and a length.
    pub(crate) fn slice_bytes(self) -> usize {
        let bits: u32 = if matches!(self, Self::X86_64 | Self::Aarch64) { 64 } else { 32 };
        2 * bits as usize / 8
    }

    /// Whether it takes a remainder of so many bits without a library routine.
    pub(crate) fn divides(self, bits: u32) -> bool {
        self.info().divides && bits <= self.chip().word_bits
    }

    /// Whether it multiplies two 32-bit numbers into 64 bits without a library routine.
    pub(crate) fn has_long_product(self) -> bool {
        self.chip().products[3][0].routine == 0
    }

    /// Whether it counts leading zeros in one step.
    pub(crate) fn counts_zeros(self) -> bool {
        self.chip().counts_zeros
    }

    pub(crate) fn counts_instructions(self) -> bool {
        self.info().counts_instructions
    }

    pub(crate) fn flash_weight(self) -> u32 {
        self.info().flash_weight
    }

    pub(super) fn chip(self) -> &'static Chip {
        self.info().chip
    }

    /// The target with this name or alias, in any letter case, and with `_` for `-`.
    pub(crate) fn named(text: &str) -> Option<Self> {
        let name: String = text.replace('_', "-").to_ascii_lowercase();
        let is_named = |info: &&TargetInfo| {
            info.name == name || info.aliases.split_whitespace().any(|one| one == name)
        };
        TARGETS.iter().find(is_named).map(|info| info.target)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.info().name)
    }
}

#[test]
fn names_and_triples_find_their_targets() {
    for &TargetInfo { target, name, .. } in TARGETS {
        assert_eq!((target.to_string().as_str(), name.parse()), (name, Ok(target)));
    }
    assert_eq!(
        ["Cortex_M3", "rv32imac"].map(str::parse),
        [Target::CortexM4, Target::Rv32imc].map(Ok)
    );
    for (triple, target) in [
        ("thumbv6m-none-eabi", Target::CortexM0),
        ("thumbv8m.base-none-eabi", Target::CortexM0),
        ("thumbv7em-none-eabihf", Target::CortexM4),
        ("armv7-unknown-linux-gnueabihf", Target::CortexM4),
        ("avr-none", Target::Avr),
        ("riscv32imc-unknown-none-elf", Target::Rv32imc),
        ("riscv32e-unknown-none-elf", Target::Rv32ec),
        ("riscv32i-unknown-none-elf", Target::Rv32ec),
        ("s390x-unknown-linux-gnu", Target::Aarch64),
        ("m68k-unknown-linux-gnu", Target::Generic),
    ] {
        assert_eq!(Target::from_triple(triple), target, "{triple}");
    }
}
