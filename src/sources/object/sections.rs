//! A file's debug sections, and the bytes that an address in them stands for.
//!
//! In a linked image, DWARF has real addresses. In an object file it has only relocations, and
//! every section starts at 0, so an address alone would not say which section is meant. This module
//! therefore applies the relocations itself. Where one points outside the debug sections, it writes
//! an index into a list of [`Location`]s, which [`Sections::locate`] looks up again:
//!
//! ```text
//! relocation .rodata + 8   ─▶   "address" 1   ─▶   locations[1] = (the number of .rodata, 8)
//! ```

use std::borrow::Cow;
use std::collections::BTreeMap;

use gimli::{DwarfSections, RunTimeEndian, SectionId};
use object::{
    Architecture, Endian, File, Object, ObjectKind, ObjectSection, ObjectSymbol, Relocation,
    RelocationKind, RelocationTarget, Section, SectionFlags, SectionIndex, SectionKind, SymbolKind,
};

use super::symbols::{AVR_RAM, FileSymbol, SymbolTable};

/// The sections that variables and types are described in.
const NEEDED: [SectionId; 7] = [
    SectionId::DebugInfo,
    SectionId::DebugAbbrev,
    SectionId::DebugAddr,
    SectionId::DebugLine,
    SectionId::DebugLineStr,
    SectionId::DebugStr,
    SectionId::DebugStrOffsets,
];

/// The sections that list code to run before `main`, by how their names start in ELF, Mach-O and
/// COFF.
const CONSTRUCTORS: [&str; 4] = [".init_array", ".ctors", "__mod_init_func", ".CRT$XC"];

/// A section's number, and an address as that section counts them.
pub(super) type Location = (usize, u64);

/// A file, with its debug sections ready to be parsed.
pub(super) struct Sections<'file, 'a> {
    pub file: &'file File<'a>,
    pub debug: DwarfSections<Cow<'a, [u8]>>,
    pub symbols: SymbolTable<'a>,
    /// Each place in the code or the data where a linker or a loader is still to write an address,
    /// with the location that it stands for, if that is in this file.
    pub relocations: BTreeMap<Location, Option<Location>>,
    /// Before linking, what each address in the debug sections stands for.
    locations: Vec<Location>,
}

/// What a variable holds when the program starts.
pub(super) struct InitialData<'a> {
    /// Empty where the file only reserves room, as in `.bss`.
    pub bytes: Cow<'a, [u8]>,
    pub is_writable: bool,
    /// The offsets at which a linker is still to write an address.
    pub relocations: Vec<u64>,
}

impl InitialData<'_> {
    /// The `size` bytes from an offset on. `None` if there are not so many.
    pub fn part(&self, offset: u64, size: u64) -> Option<Self> {
        let range =
            usize::try_from(offset).ok()?..usize::try_from(offset.checked_add(size)?).ok()?;
        let bytes = match self.bytes {
            _ if self.bytes.is_empty() => Cow::default(),
            Cow::Borrowed(bytes) => Cow::Borrowed(bytes.get(range)?),
            Cow::Owned(ref bytes) => Cow::Owned(bytes.get(range)?.to_vec()),
        };
        let moved = self.relocations.iter().filter_map(|at| at.checked_sub(offset));
        Some(Self { bytes, relocations: moved.filter(|&at| at < size).collect(), ..*self })
    }
}

impl<'file, 'a> Sections<'file, 'a> {
    /// Decompresses the debug sections that are needed, and relocates them unless the file is
    /// linked.
    pub fn load(file: &'file File<'a>) -> object::Result<Self> {
        // An address that nothing has set stays 0, and stands for no location.
        let mut locations: Vec<Location> = vec![(usize::MAX, 0)];
        let is_linked: bool = file.kind() != ObjectKind::Relocatable;
        let debug = DwarfSections::load(|id: SectionId| {
            match file.section_by_name(id.name()).filter(|_| NEEDED.contains(&id)) {
                Some(section) if is_linked => unpacked(&section),
                Some(section) => relocated(file, &section, &mut locations).map(Cow::Owned),
                None => Ok(Cow::default()),
            }
        })?;
        let relocations = if is_linked { for_loader(file) } else { for_linker(file) };
        Ok(Self { file, debug, symbols: SymbolTable::of(file), relocations, locations })
    }

    pub fn is_linked(&self) -> bool {
        self.file.kind() != ObjectKind::Relocatable
    }

    /// Whether the file is an unlinked object that runs code before `main`.
    pub fn has_constructors(&self) -> bool {
        let is_list = |name: &str| CONSTRUCTORS.iter().any(|start| name.starts_with(start));
        !self.is_linked() && self.file.sections().any(|section| section.name().is_ok_and(is_list))
    }

    pub fn byte_order(&self) -> RunTimeEndian {
        if self.file.is_little_endian() { RunTimeEndian::Little } else { RunTimeEndian::Big }
    }

    /// Where a variable is, given its address and offset in the debug information. `None` if it is
    /// not in the file. `names` are all that it goes by.
    ///
    /// In a linked image a symbol has to confirm its name, and its `size` if that is given. Before
    /// linking it may have no symbol, but must not have one that says otherwise.
    pub fn locate(
        &self,
        names: &[String],
        (address, offset): (u64, u64),
        size: Option<u64>,
    ) -> Option<Location> {
        let agrees = |symbol: &FileSymbol<'_>| {
            symbol.size == 0 || size.is_none_or(|size| size == symbol.size)
        };
        if self.is_linked() {
            let address: u64 = address.checked_add(offset)?;
            return self
                .symbols
                .named(address, names)
                .find(agrees)
                .map(|one| (one.section, address));
        }
        let &(section, start) =
            self.locations.get(usize::try_from(address).ok()?).filter(|_| address > 0)?;
        let location: Location = (section, start.checked_add(offset)?);
        self.symbols_at(location, names).all(|symbol| agrees(&symbol)).then_some(location)
    }

    /// The symbols at a location that stand for any of these names.
    pub fn symbols_at(
        &self,
        (section, address): Location,
        names: &[String],
    ) -> impl Iterator<Item = FileSymbol<'a>> {
        self.symbols.named(address, names).filter(move |symbol| symbol.section == section)
    }

    /// The `size` bytes at a location. `None` if the section does not reach that far.
    pub fn contents(&self, (number, address): Location, size: u64) -> Option<InitialData<'a>> {
        let section: Section<'a, 'file> = self.file.section_by_index(SectionIndex(number)).ok()?;
        let (start, end) = (address.checked_sub(section.address())?, address.checked_add(size)?);
        let bytes: &'a [u8] = match section.kind().is_bss() {
            true => &[],
            false => {
                section.data().ok()?.get(start as usize..)?.get(..usize::try_from(size).ok()?)?
            }
        };
        let within = self.relocations.range((number, address)..(number, end));
        let relocations: Vec<u64> = within.map(|(&(_, at), _)| at - address).collect();
        Some(InitialData { bytes: bytes.into(), is_writable: is_writable(&section), relocations })
    }

    /// The constants that have a symbol, each with its name and size.
    pub fn constants(&self) -> impl Iterator<Item = (Location, (&'a str, u64))> {
        let is_data = |symbol: &object::Symbol<'a, 'file>| symbol.kind() == SymbolKind::Data;
        self.file.symbols().filter(is_data).filter_map(|symbol| {
            let section = self.file.section_by_index(symbol.section_index()?).ok()?;
            let location: Location = (section.index().0, symbol.address());
            let may_be_constant: bool = !is_writable(&section)
                || (self.mixes_constants_with_data() && !section.kind().is_bss());
            (may_be_constant && symbol.size() > 0)
                .then_some((location, (symbol.name().ok()?, symbol.size())))
        })
    }

    /// Whether any wanted function of an AVR's image has a store to a fixed address among these
    /// bytes. That is how a constant gets its values at start-up, and on AVR its section does not
    /// show it.
    pub fn is_stored_into(
        &self,
        (_, start): Location,
        size: u64,
        is_wanted: fn(&str) -> bool,
    ) -> bool {
        // The instruction `sts` has its register within these bits, and its address in the next
        // word.
        const STORE: u16 = 0x9200;
        const REGISTER: u16 = 0x01F0;
        let stores = |code: &[u8]| {
            let words: Vec<u16> =
                code.chunks_exact(2).map(|word| u16::from_le_bytes([word[0], word[1]])).collect();
            let is_within =
                |address: u16| (u64::from(address) | AVR_RAM).wrapping_sub(start) < size;
            words.windows(2).any(|pair| pair[0] & !REGISTER == STORE && is_within(pair[1]))
        };
        let code =
            |(address, one): (u64, FileSymbol<'a>)| self.contents((one.section, address), one.size);
        self.symbols.functions(is_wanted).filter_map(code).any(|code| stores(&code.bytes))
    }

    /// Whether constants lie among the data that a program may write, as they do in an AVR's image.
    pub fn mixes_constants_with_data(&self) -> bool {
        self.file.architecture() == Architecture::Avr && self.is_linked()
    }
}

/// A section's bytes, decompressed. One that would swell beyond all reason is damaged, and counts
/// as empty.
fn unpacked<'a>(section: &Section<'a, '_>) -> object::Result<Cow<'a, [u8]>> {
    const MAX_GROWTH: u64 = 200;
    const ALWAYS_UNPACKED: u64 = 16 << 20;
    let packed = section.compressed_data()?;
    let most: u64 = ALWAYS_UNPACKED.max(MAX_GROWTH * packed.data.len() as u64);
    if packed.uncompressed_size > most { Ok(Cow::default()) } else { packed.decompress() }
}

/// Whether the program may change a section. The name overrules the flags, since some linker
/// scripts mark flash as writable, and only a loader writes to `.data.rel.ro`.
pub(super) fn is_writable(section: &Section<'_, '_>) -> bool {
    let name: &str = section.name().unwrap_or_default();
    let is_named_constant: bool = name.contains("rodata") || name.contains(".rel.ro");
    (section.kind() == SectionKind::Data || section.kind().is_bss()) && !is_named_constant
}

/// Whether a section's bytes take flash.
pub(super) fn is_stored(section: &Section<'_, '_>) -> bool {
    use SectionKind::{Data, ReadOnlyData, ReadOnlyDataWithRel, ReadOnlyString, Text};
    const OTHER_MEMORIES: [&str; 4] = [".eeprom", ".fuse", ".lock", ".signature"];
    let is_loaded: bool = match section.flags() {
        SectionFlags::Elf { sh_flags } => sh_flags & u64::from(object::elf::SHF_ALLOC) != 0,
        _ => matches!(
            section.kind(),
            Text | Data | ReadOnlyData | ReadOnlyDataWithRel | ReadOnlyString
        ),
    };
    is_loaded
        && !section.kind().is_bss()
        && !is_debug(section)
        && !section.name().is_ok_and(|name| OTHER_MEMORIES.contains(&name))
}

/// The location of an address of a linked image, if a stored section has it.
pub(super) fn location_of(file: &File<'_>, address: u64) -> Option<Location> {
    let has_it =
        |one: &Section<'_, '_>| address.wrapping_sub(one.address()) < one.size() && is_stored(one);
    file.sections().find(has_it).map(|section| (section.index().0, address))
}

/// The number in a relocation's field, which lies at this offset of a section's bytes.
fn written(file: &File<'_>, bytes: &[u8], offset: u64, size: usize) -> u64 {
    let field = usize::try_from(offset).ok().and_then(|at| bytes.get(at..)?.get(..size.min(8)));
    super::elements::unsigned(field.unwrap_or_default(), !file.is_little_endian()) as u64
}

/// The relocations of an object file's code and data.
fn for_linker(file: &File<'_>) -> BTreeMap<Location, Option<Location>> {
    let mut all: BTreeMap<Location, Option<Location>> = BTreeMap::new();
    for section in file.sections().filter(is_stored) {
        let bytes: &[u8] = section.data().unwrap_or_default();
        for (offset, relocation) in section.relocations() {
            let is_address: bool = relocation.kind() == RelocationKind::Absolute;
            let size: usize = if is_address { usize::from(relocation.size() / 8) } else { 0 };
            let target = target(file, &relocation, written(file, bytes, offset, size));
            let located = |(own, address): (Section<'_, '_>, u64)| {
                (own.index().0, past_field(address, &relocation))
            };
            let place: Location = (section.index().0, section.address().wrapping_add(offset));
            all.insert(place, target.ok().flatten().map(located));
        }
    }
    all
}

/// The relocations of an image that can be loaded anywhere.
fn for_loader(file: &File<'_>) -> BTreeMap<Location, Option<Location>> {
    let located = |(address, relocation): (u64, Relocation)| {
        let place: Location = location_of(file, address)?;
        let section = file.section_by_index(SectionIndex(place.0)).ok()?;
        let size: usize =
            usize::from(relocation.has_implicit_addend()) * if file.is_64() { 8 } else { 4 };
        let implicit: u64 = written(file, section.data().ok()?, address - section.address(), size);
        let target = location_of(file, implicit.wrapping_add_signed(relocation.addend()));
        Some((place, target.filter(|_| relocation.target() == RelocationTarget::Absolute)))
    };
    file.dynamic_relocations().into_iter().flatten().filter_map(located).collect()
}

/// The address that a relocation means. A distance counts from the end of its field, which the
/// addend has taken off.
pub(super) fn past_field(target: u64, relocation: &Relocation) -> u64 {
    let is_distance: bool = relocation.kind() == RelocationKind::Relative;
    target.wrapping_add(if is_distance { u64::from(relocation.size() / 8) } else { 0 })
}

/// The bytes of a debug section with its relocations applied. A reference to another debug section
/// becomes an offset in that, and any other an index into `locations`.
fn relocated(
    file: &File<'_>,
    section: &Section<'_, '_>,
    locations: &mut Vec<Location>,
) -> object::Result<Vec<u8>> {
    let mut bytes: Vec<u8> = unpacked(section)?.into_owned();
    for (offset, relocation) in section.relocations() {
        // The other kinds are distances within code, which no variable needs.
        let is_plain: bool =
            matches!(relocation.kind(), RelocationKind::Absolute | RelocationKind::SectionOffset);
        let size: usize = usize::from(relocation.size() / 8).min(size_of::<u64>());
        let field = bytes.get_mut(offset as usize..).and_then(|rest| rest.get_mut(..size));
        let Some(field) = field.filter(|_| is_plain) else { continue };
        let is_big_endian: bool = file.endianness().is_big_endian();
        let written = super::elements::unsigned(field, is_big_endian) as u64;
        let value: u64 = match target(file, &relocation, written)? {
            Some((target, address)) if is_debug(&target) => address.wrapping_sub(target.address()),
            Some((target, address)) => {
                locations.push((target.index().0, address));
                locations.len() as u64 - 1
            }
            None => 0,
        };
        match is_big_endian {
            true => field.copy_from_slice(&value.to_be_bytes()[size_of::<u64>() - size..]),
            false => field.copy_from_slice(&value.to_le_bytes()[..size]),
        }
    }
    Ok(bytes)
}

/// The section and the address that a relocation points to. `written` is what its field holds so
/// far. `None` for a symbol that another file defines.
pub(super) fn target<'file, 'a>(
    file: &'file File<'a>,
    relocation: &Relocation,
    written: u64,
) -> object::Result<Option<(Section<'a, 'file>, u64)>> {
    let (section, start): (Option<SectionIndex>, u64) = match relocation.target() {
        RelocationTarget::Symbol(index) => {
            let symbol = file.symbol_by_index(index)?;
            (symbol.section_index(), symbol.address())
        }
        RelocationTarget::Section(index) => (Some(index), 0),
        _ => (None, 0),
    };
    // Xtensa's assembler leaves the addend in place, although its relocations have room for one.
    let is_in_place: bool =
        relocation.has_implicit_addend() || file.architecture() == Architecture::Xtensa;
    let implicit: u64 = if is_in_place { written } else { 0 };
    let address: u64 = start.wrapping_add(implicit).wrapping_add_signed(relocation.addend());
    section.map(|index| Ok((file.section_by_index(index)?, address))).transpose()
}

fn is_debug(section: &Section<'_, '_>) -> bool {
    let name: &str = section.name().unwrap_or_default();
    [".debug_", ".zdebug_", "__debug_"].iter().any(|start| name.starts_with(start))
}
