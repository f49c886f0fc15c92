//! Finds what refers to each array: the functions that use its address, and the variables that
//! store it.
//!
//! An array leaves the image only when all of those have let go of it. Relocations show them all.
//! An image has none unless it was linked with `--emit-relocs`, so its bytes are searched for what
//! looks like a reference: a whole address, as in a pointer or in a literal pool on Arm, and on
//! x86-64 a distance from the next instruction. An address that code builds from two halves, as on
//! RISC-V and AVR, is missed.

use std::collections::{BTreeMap, BTreeSet};

use object::{Architecture, Object, ObjectSection, Section};

use super::array::ArrayVariable;
use super::elements::unsigned;
use super::sections::{self, Location, Sections};
use super::symbols::{AVR_RAM, FileSymbol, without_suffix};

/// What refers to one array, by name.
#[derive(Default)]
pub(crate) struct Referrers {
    pub functions: BTreeSet<String>,
    pub variables: BTreeSet<String>,
}

/// The referrers of a file's arrays, by the location of each that has any.
pub(crate) struct References(BTreeMap<Location, Referrers>);

impl References {
    /// What refers to any of these arrays.
    pub fn to(&self, arrays: &[&ArrayVariable<'_>]) -> Referrers {
        let mut all = Referrers::default();
        for own in arrays.iter().filter_map(|array| self.0.get(&array.location?)) {
            all.functions.extend(own.functions.iter().cloned());
            all.variables.extend(own.variables.iter().cloned());
        }
        all
    }
}

/// The referrers of some arrays, as they are found.
struct ReferenceSearch<'s, 'file, 'a> {
    sections: &'s Sections<'file, 'a>,
    /// The array that starts at each location.
    starts: BTreeMap<Location, &'s ArrayVariable<'a>>,
    /// Those locations by address alone, which is enough in a linked image.
    addresses: BTreeMap<u64, Location>,
    found: BTreeMap<Location, Referrers>,
}

/// Searches a file for what refers to these arrays.
pub(super) fn of<'a>(sections: &Sections<'_, 'a>, arrays: &[ArrayVariable<'a>]) -> References {
    let starts: BTreeMap<_, _> =
        arrays.iter().filter_map(|one| Some((one.location?, one))).collect();
    let addresses = starts.keys().map(|&location| (location.1, location)).collect();
    let mut search = ReferenceSearch { sections, starts, addresses, found: BTreeMap::new() };
    for (&place, target) in &sections.relocations {
        target.iter().for_each(|&target| search.add(place, target));
    }
    if sections.is_linked() {
        sections
            .file
            .sections()
            .filter(sections::is_stored)
            .for_each(|one| search.add_linked(&one));
    }
    References(search.found)
}

impl ReferenceSearch<'_, '_, '_> {
    /// The start of the array that a location lies within.
    fn array_at(&self, (section, address): Location) -> Option<Location> {
        let (&start, array) = self.starts.range((section, 0)..=(section, address)).next_back()?;
        (address - start.1 < array.bytes()).then_some(start)
    }

    /// Records that the bytes at `place` refer to `target`, if that is within an array.
    fn add(&mut self, place: Location, target: Location) {
        let Some(array) = self.array_at(target) else { return };
        let Some((_, FileSymbol { name, is_code, .. })) = self.sections.symbols.around(place)
        else {
            return;
        };
        let Referrers { functions, variables } = self.found.entry(array).or_default();
        if is_code { functions } else { variables }.insert(without_suffix(name).to_owned());
    }

    /// The same for a target that is known only by its address.
    fn add_address(&mut self, place: Location, address: u64) {
        // A table of numbers has many that are addresses by chance.
        let is_among_numbers = |search: &Self| {
            search.array_at(place).is_some_and(|own| !search.starts[&own].ty.has_pointers())
        };
        let before = self.addresses.range(..=address).next_back();
        if let Some((_, &(section, _))) = before.filter(|_| !is_among_numbers(self)) {
            self.add(place, (section, address));
        }
    }

    /// Searches one section of a linked image.
    fn add_linked(&mut self, section: &Section<'_, '_>) {
        let (file, number, start) = (self.sections.file, section.index().0, section.address());
        for (address, relocation) in section.relocations() {
            // Where the addend was in the field, the linker has overwritten it.
            let target = sections::target(file, &relocation, 0).ok().flatten();
            let is_whole: bool = !relocation.has_implicit_addend()
                || target.as_ref().is_some_and(|(own, address)| *address != own.address());
            if let Some((own, target)) = target.filter(|_| is_whole) {
                self.add(
                    (number, address),
                    (own.index().0, sections::past_field(target, &relocation)),
                );
            }
        }

        let (bytes, is_big_endian) = (section.data().unwrap_or_default(), !file.is_little_endian());
        let is_avr: bool = file.architecture() == Architecture::Avr;
        let width: usize = match file.is_64() {
            true => size_of::<u64>(),
            false if is_avr => size_of::<u16>(),
            false => size_of::<u32>(),
        };
        for (offset, word) in (0..).step_by(width).zip(bytes.chunks_exact(width)) {
            let (place, word) =
                ((number, start.wrapping_add(offset)), unsigned(word, is_big_endian) as u64);
            if self.sections.symbols.is_instruction(place) {
                continue;
            }
            if !is_avr {
                self.add_address(place, word);
            } else if self.sections.symbols.data_around(place).is_some() {
                // So short a number is believed only if it is just where an array starts.
                let starts = [word, word | AVR_RAM]
                    .map(|one| self.addresses.contains_key(&one).then_some(one));
                starts.into_iter().flatten().for_each(|address| self.add_address(place, address));
            }
        }
        if file.architecture() == Architecture::X86_64
            && section.kind() == object::SectionKind::Text
        {
            self.add_distances((number, start), bytes);
        }
    }

    /// Searches x86-64's code for operands that are relative to the next instruction.
    fn add_distances(&mut self, (section, start): Location, code: &[u8]) {
        // Such an operand's ModR/M byte has these bits, whatever its register is.
        const MODE_AND_BASE: u8 = 0xc7;
        const RELATIVE: u8 = 0x05;
        for (offset, bytes) in (0..).zip(code.windows(5)) {
            if bytes[0] & MODE_AND_BASE == RELATIVE {
                let distance = i32::from_le_bytes([bytes[1], bytes[2], bytes[3], bytes[4]]);
                let place: u64 = start.wrapping_add(offset);
                let next: u64 = place.wrapping_add(bytes.len() as u64);
                self.add_address((section, place), next.wrapping_add_signed(distance.into()));
            }
        }
    }
}
