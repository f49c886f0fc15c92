//! Tells which processor an object file is for, so that `--target` can be left out.
//!
//! The header gives the architecture. For Arm and RISC-V the cores differ too much for that to do,
//! so their *build attributes* are read: a section of tags, each with a number or a string.

use dabiao_codegen::Target;
use object::elf::FileHeader32;
use object::read::elf::{AttributeReader, AttributesSection};
use object::{Architecture, Endianness, File, Object, ObjectSection};

// The tags of build attributes, in Arm's and RISC-V's ABIs.
const ARM_CPU_NAMES: [u64; 2] = [4, 5];
const ARM_ARCHITECTURE: u64 = 6;
const RISCV_ARCHITECTURE: u64 = 5;

/// The target that is nearest to the file's processor, if any is near.
pub(super) fn of(file: &File<'_>) -> Option<Target> {
    match file.architecture() {
        Architecture::Avr => Some(Target::Avr),
        Architecture::X86_64 => Some(Target::X86_64),
        Architecture::Aarch64 => Some(Target::Aarch64),
        Architecture::Arm => of_arm(attributes(file, ".ARM.attributes")?),
        Architecture::Riscv32 => of_riscv(attributes(file, ".riscv.attributes")?),
        _ => None,
    }
}

/// A reader of the first list of attributes in a section.
fn attributes<'a>(file: &File<'a>, section: &str) -> Option<AttributeReader<'a>> {
    let bytes: &[u8] = file.section_by_name(section)?.data().ok()?;
    let all = AttributesSection::<FileHeader32<Endianness>>::new(file.endianness(), bytes).ok()?;
    let of_vendor = all.subsections().ok()?.next().ok()??;
    Some(of_vendor.subsubsections().next().ok()??.attributes())
}

fn of_arm(attributes: AttributeReader<'_>) -> Option<Target> {
    let is_text = |tag: u64| ARM_CPU_NAMES.contains(&tag) || (tag > 32 && tag % 2 == 1);
    match value_of(attributes, ARM_ARCHITECTURE, is_text)?.read_integer().ok()? {
        // Armv6-M and Armv8-M Baseline.
        11 | 12 | 16 => Some(Target::CortexM0),
        // The others that have Thumb-2.
        10 | 13.. => Some(Target::CortexM4),
        _ => None,
    }
}

/// Tells the two targets apart by whether the core can multiply.
fn of_riscv(attributes: AttributeReader<'_>) -> Option<Target> {
    let mut value = value_of(attributes, RISCV_ARCHITECTURE, |tag| tag % 2 == 1)?;
    // Such as `rv32i2p1_m2p0_c2p0`.
    let mut extensions = value.read_string().ok()?.split(|&byte| byte == b'_');
    let multiplies: bool = extensions.any(|one| one.starts_with(b"m") || one.starts_with(b"zmmul"));
    Some(if multiplies { Target::Rv32imc } else { Target::Rv32ec })
}

/// Skips to the value of the wanted tag. `is_text` tells which tags have a string, since no value
/// gives its own length.
fn value_of(
    mut attributes: AttributeReader<'_>,
    wanted: u64,
    is_text: impl Fn(u64) -> bool,
) -> Option<AttributeReader<'_>> {
    loop {
        match attributes.read_tag().ok()?? {
            tag if tag == wanted => return Some(attributes),
            tag if is_text(tag) => drop(attributes.read_string().ok()?),
            _ => drop(attributes.read_integer().ok()?),
        }
    }
}
