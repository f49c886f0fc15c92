//! A thin layer over `gimli`: DWARF's debugging information entries, and the references between
//! them.
//!
//! Entries form a tree for each compiled file. Each has a tag and some attributes, which may refer
//! to other entries. `const short t[2]` is roughly:
//!
//! ```text
//! variable "t" ─type─▶ const_type ─type─▶ array_type ─type─▶ base_type "short", 2 bytes
//!                                           └─ subrange_type, upper_bound 1
//! ```
//!
//! An [`Entry`] is a handle that can be copied, and follows such references by itself. Damaged
//! information gives `None`, just as missing information does.

use std::path::PathBuf;

use gimli::constants::{self as dwarf, DwAt, DwTag};
use gimli::{AttributeValue, Dwarf, EndianSlice, Reader, RunTimeEndian, Unit, UnitOffset};

use super::sections::Sections;

/// The limit for [`Entry::chain`]. An entry has a declaration, and that may have an origin, so a
/// chain that reaches this is a damaged one.
const LONGEST_CHAIN: usize = 8;

/// A debug section's bytes, with their byte order.
pub(super) type Bytes<'a> = EndianSlice<'a, RunTimeEndian>;
/// The value of an entry's attribute.
pub(super) type Attribute<'a> = AttributeValue<Bytes<'a>>;

/// A file's parsed debug sections.
pub(super) struct DebugInfo<'a> {
    dwarf: Dwarf<Bytes<'a>>,
    /// One for each file that was compiled, in the order of their offsets.
    units: Vec<Unit<Bytes<'a>>>,
}

/// One debugging information entry.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    debug: &'a DebugInfo<'a>,
    /// The number of its unit, and its offset there.
    pub id: (usize, UnitOffset),
    pub tag: DwTag,
}

impl<'a> DebugInfo<'a> {
    pub fn load(sections: &'a Sections<'_, '_>) -> gimli::Result<Self> {
        let dwarf = sections.debug.borrow(|bytes| EndianSlice::new(bytes, sections.byte_order()));
        let (mut headers, mut units) = (dwarf.units(), Vec::new());
        while let Some(header) = headers.next()? {
            units.push(dwarf.unit(header)?);
        }
        Ok(Self { dwarf, units })
    }

    /// Visits every entry depth first, with its ancestors, outermost first.
    pub fn walk(&'a self, mut visit: impl FnMut(Entry<'a>, &[Entry<'a>])) -> gimli::Result<()> {
        for (number, unit) in self.units.iter().enumerate() {
            let (mut cursor, mut parents) = (unit.entries(), Vec::<Entry<'a>>::new());
            while let Some((descent, raw)) = cursor.next_dfs()? {
                parents.truncate(parents.len().saturating_add_signed(descent - 1));
                let entry = Entry { debug: self, id: (number, raw.offset()), tag: raw.tag() };
                visit(entry, &parents);
                parents.push(entry);
            }
        }
        Ok(())
    }

    fn entry(&'a self, unit: usize, offset: UnitOffset) -> Option<Entry<'a>> {
        let tag: DwTag = self.units[unit].entry(offset).ok()?.tag();
        Some(Entry { debug: self, id: (unit, offset), tag })
    }
}

impl<'a> Entry<'a> {
    fn unit(self) -> &'a Unit<Bytes<'a>> {
        &self.debug.units[self.id.0]
    }

    /// An attribute of the entry itself, without following its chain.
    pub fn value(self, name: DwAt) -> Option<Attribute<'a>> {
        self.unit().entry(self.id.1).ok()?.attr_value(name).ok()?
    }

    /// The same, as an unsigned number.
    pub fn number(self, name: DwAt) -> Option<u64> {
        self.value(name)?.udata_value()
    }

    /// The entry, then those that declare it, which say what it leaves out.
    pub fn chain(self) -> impl Iterator<Item = Self> {
        let declaration = |entry: &Self| {
            let origin = || entry.reference(dwarf::DW_AT_abstract_origin);
            entry.reference(dwarf::DW_AT_specification).or_else(origin)
        };
        std::iter::successors(Some(self), declaration).take(LONGEST_CHAIN)
    }

    /// A string attribute, from the first entry of the chain that has it.
    pub fn text(self, name: DwAt) -> Option<String> {
        self.chain().find_map(|entry| entry.as_text(entry.value(name)?))
    }

    fn as_text(self, value: Attribute<'a>) -> Option<String> {
        let bytes: Bytes<'a> = self.debug.dwarf.attr_string(self.unit(), value).ok()?;
        Some(bytes.to_string_lossy().into_owned())
    }

    /// The bytes of a constant whose value is in the debug information itself. A string gets its
    /// NUL.
    pub fn constant_bytes(self) -> Option<Vec<u8>> {
        self.chain().find_map(|entry| match entry.value(dwarf::DW_AT_const_value)? {
            AttributeValue::Block(bytes) => Some(bytes.to_vec()),
            text => Some([&*self.debug.dwarf.attr_string(entry.unit(), text).ok()?, &[0]].concat()),
        })
    }

    pub fn name(self) -> Option<String> {
        self.text(dwarf::DW_AT_name)
    }

    /// The entry's type. For an array that is the type of its elements, and for an alias what it
    /// stands for.
    pub fn ty(self) -> Option<Self> {
        self.chain().find_map(|entry| entry.reference(dwarf::DW_AT_type))
    }

    /// The entry that an attribute refers to. After link-time optimisation, it may be in another
    /// unit.
    fn reference(self, name: DwAt) -> Option<Self> {
        match self.value(name)? {
            AttributeValue::UnitRef(offset) => self.debug.entry(self.id.0, offset),
            AttributeValue::DebugInfoRef(offset) => {
                let units: &[Unit<Bytes<'a>>] = &self.debug.units;
                let starts_before = |unit: &Unit<_>| unit.header.offset() <= offset.into();
                let unit: usize = units.partition_point(starts_before).checked_sub(1)?;
                self.debug.entry(unit, offset.to_unit_offset(&units[unit].header)?)
            }
            _ => None,
        }
    }

    /// The entry's children. `None` if they cannot all be read.
    pub fn children(self) -> Option<Vec<Self>> {
        let mut tree = self.unit().entries_tree(Some(self.id.1)).ok()?;
        let (mut nodes, mut all) = (tree.root().ok()?.children(), Vec::<Self>::new());
        while let Some(node) = nodes.next().ok()? {
            all.push(Self {
                id: (self.id.0, node.entry().offset()),
                tag: node.entry().tag(),
                ..self
            });
        }
        Some(all)
    }

    /// The path of the file that declares it.
    pub fn file(self) -> Option<PathBuf> {
        self.chain().find_map(|entry| {
            let AttributeValue::FileIndex(index) = entry.value(dwarf::DW_AT_decl_file)? else {
                return None;
            };
            let header = entry.unit().line_program.as_ref()?.header();
            let file = header.file(index)?;
            // Each part is relative to the one before, unless it is absolute.
            let build = entry.unit().comp_dir.map(|folder| folder.to_string_lossy().into_owned());
            let folder = file.directory(header).and_then(|folder| entry.as_text(folder));
            let name: String = entry.as_text(file.path_name())?;
            Some(build.into_iter().chain(folder).chain([name]).collect())
        })
    }

    /// The operations of a DWARF expression that says where something is, with any index of an
    /// address resolved.
    pub fn expression(self, name: DwAt) -> Option<Vec<gimli::Operation<Bytes<'a>>>> {
        let (mut rest, mut steps) = (self.value(name)?.exprloc_value()?.0, Vec::new());
        while !Reader::is_empty(&rest) {
            steps.push(match gimli::Operation::parse(&mut rest, self.unit().encoding()).ok()? {
                gimli::Operation::AddressIndex { index } => gimli::Operation::Address {
                    address: self.debug.dwarf.address(self.unit(), index).ok()?,
                },
                step => step,
            });
        }
        Some(steps)
    }

    pub fn address_size(self) -> u64 {
        self.unit().encoding().address_size.into()
    }
}
