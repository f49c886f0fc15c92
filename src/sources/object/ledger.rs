//! Accounts for every byte of a file's flash.
//!
//! Each stored byte gets one [`ByteUse`], from ever better evidence: its section, then any symbol
//! around it, then any array that has it. So bytes that several names share count once, and the
//! kinds add up to the whole. Of the bytes that nothing names, each run of printable characters
//! that ends in a NUL is taken for a string literal.

use std::collections::BTreeMap;
use std::ops::Range;

use object::{Object, ObjectSection, SectionKind};

use super::array::ArrayVariable;
use super::sections::{self, Location, Sections};

/// Parts of the names of the sections in which compilers put strings.
const STRING_SECTIONS: [&str; 3] = ["rodata", "rdata", "cstring"];

/// In any other section, a shorter run of characters may well be instructions, or a table's bytes.
const SHORTEST_ELSEWHERE: usize = 4;

/// What a byte of flash is for. The constants are those from [`ByteUse::Packable`] on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ByteUse {
    Code,
    /// The first value of a variable.
    Data,
    /// Part of an array that can be packed, or of a string that such an array points to.
    Packable,
    /// Part of any other array of the user's.
    Refused,
    /// Part of a lookup that Dabiao has generated.
    Generated,
    /// Part of a table that libm's functions share.
    Libm,
    /// Part of a constant that has a symbol, and is no array or has no debug information.
    Named,
    Literal,
    /// Any other constant byte: padding, a jump table, or the linker's own.
    Unnamed,
}

/// The bytes of flash for each use that has any.
pub(crate) struct Ledger(pub BTreeMap<ByteUse, u64>);

/// One stored section, with a use for each byte.
struct SectionUses<'a> {
    start: u64,
    bytes: &'a [u8],
    /// `None` until something names the byte.
    uses: Vec<Option<ByteUse>>,
    /// The use of the bytes that nothing names, and that are no string.
    otherwise: ByteUse,
    /// The fewest characters that count as a string here, if any do.
    shortest_literal: Option<usize>,
}

impl Ledger {
    /// `arrays` are the constant ones, each with its use.
    pub(super) fn of(
        sections: &Sections<'_, '_>,
        arrays: &[(&ArrayVariable<'_>, ByteUse)],
    ) -> Self {
        let mut all: BTreeMap<usize, SectionUses<'_>> = BTreeMap::new();
        for section in sections.file.sections().filter(sections::is_stored) {
            let otherwise: ByteUse = match section.kind() {
                SectionKind::Text => ByteUse::Code,
                _ if sections::is_writable(&section) => ByteUse::Data,
                _ => ByteUse::Unnamed,
            };
            let is_for_strings =
                |name: &str| STRING_SECTIONS.iter().any(|part| name.contains(part));
            let shortest_literal: Option<usize> = match otherwise {
                ByteUse::Data if !sections.mixes_constants_with_data() => None,
                _ if section.name().is_ok_and(is_for_strings) => Some(1),
                _ => Some(SHORTEST_ELSEWHERE),
            };
            let (start, bytes) = (section.address(), section.data().unwrap_or_default());
            let uses = SectionUses {
                start,
                bytes,
                uses: vec![None; bytes.len()],
                otherwise,
                shortest_literal,
            };
            all.insert(section.index().0, uses);
        }
        let mut mark = |(section, address): Location,
                        size: u64,
                        of_section: &dyn Fn(ByteUse) -> ByteUse| {
            if let Some(section) = all.get_mut(&section) {
                let (own, usage) = (section.offsets(address, size), of_section(section.otherwise));
                section.uses[own].fill(Some(usage));
            }
        };
        for (location, symbol) in sections.symbols.sized() {
            mark(location, symbol.size, &|otherwise| match otherwise {
                _ if symbol.is_code => ByteUse::Code,
                ByteUse::Data => ByteUse::Data,
                _ => ByteUse::Named,
            });
        }
        for &(array, usage) in arrays {
            let texts = array.stored_texts().filter(|_| usage == ByteUse::Packable);
            let texts = texts.map(|text| (text.location, text.size));
            for (location, size) in
                array.location.map(|own| (own, array.bytes())).into_iter().chain(texts)
            {
                mark(location, size, &|_| usage);
            }
        }

        let mut totals: BTreeMap<ByteUse, u64> = BTreeMap::new();
        for mut section in all.into_values() {
            section.mark_literals();
            for run in section.uses.chunk_by(|one, next| one == next) {
                *totals.entry(run[0].unwrap_or(section.otherwise)).or_default() += run.len() as u64;
            }
        }
        Self(totals)
    }

    pub fn flash(&self) -> u64 {
        self.0.values().sum()
    }

    pub fn constants(&self) -> u64 {
        self.0.range(ByteUse::Packable..).map(|(_, bytes)| bytes).sum()
    }
}

impl SectionUses<'_> {
    /// The offsets of the bytes from an address on, as far as the section has them.
    fn offsets(&self, address: u64, size: u64) -> Range<usize> {
        let offset = |address: u64| address.saturating_sub(self.start).min(self.bytes.len() as u64);
        offset(address) as usize..offset(address.saturating_add(size)) as usize
    }

    fn mark_literals(&mut self) {
        let Some(shortest) = self.shortest_literal else { return };
        let mut first: usize = 0;
        for (at, &byte) in self.bytes.iter().enumerate() {
            let is_free: bool = self.uses[at].is_none();
            if is_free && (!byte.is_ascii_control() || byte.is_ascii_whitespace()) {
                continue;
            }
            let run: &[u8] = &self.bytes[first..at];
            if is_free && byte == 0 && run.len() >= shortest && std::str::from_utf8(run).is_ok() {
                self.uses[first..=at].fill(Some(ByteUse::Literal));
            }
            first = at + 1;
        }
    }
}
