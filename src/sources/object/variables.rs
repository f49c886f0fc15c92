//! Finds the arrays that debug information declares, each with the bytes that it holds.
//!
//! One walk over all entries collects the definitions of variables. Each that is an array is then
//! located, and given its bytes or the reason why the file does not have them:
//!
//! ```text
//! const int a[] = {1, 2};         in .rodata, so it is read
//! static const int b[] = {1, 2};  unused, so it may be left out
//! int c[2];                       in .bss, so it is filled later
//! int d[] = {1, f()};             C++ fills it in at start-up, so it is refused
//! ```
//!
//! The last is the dangerous case, since the file has bytes for it that look like values.

use std::collections::{BTreeMap, BTreeSet};

use gimli::constants as dwarf;
use gimli::{Operation, RunTimeEndian, UnitOffset};

use super::debug::{DebugInfo, Entry};
use super::sections::{InitialData, Location, Sections};
use super::symbols::stands_for;
use super::types::ArrayType;

/// How compilers name the functions that give a C++ file's variables their values.
const INITIALISERS: [&str; 3] = ["_GLOBAL__sub_I", "_GLOBAL__I", "__static_initialization"];

// The clauses that say why an array has no values, each to follow its name.
const LEFT_OUT: &str = "is declared, but is not in the file; the compiler or the linker has left \
    it out, so make use of it, or build without -O";
const FILLED_LATER: &str = "gets its values only when the program runs, so they are not in the \
    file; declare it constexpr, or pack a function that computes them";
const PERHAPS_FILLED_LATER: &str = "may get values only when the program starts, as something in \
    its file does; declare it constexpr, or in C const";
const AMBIGUOUS: &str = "is declared with different types at one address, as a weak array and its \
    replacement may be; give the object file that has the one you mean";

/// A variable that is an array.
pub(crate) struct ArrayVariable<'a> {
    pub name: String,
    /// The namespaces, classes and functions around it, outermost first.
    pub(super) scopes: Vec<String>,
    /// The name of the file that was compiled.
    pub(super) unit: String,
    /// The name of the file that declares it, which may be a header.
    pub(super) file: String,
    pub(super) line: u64,
    pub(super) ty: ArrayType,
    /// Its initial values. The error is a clause that says why the file does not have them.
    pub(super) contents: Result<InitialData<'a>, &'static str>,
    /// Whether it is declared const, or lies in a section that cannot be written.
    pub is_constant: bool,
    /// Whether it takes room. The debug information may have the values of one that does not.
    pub is_stored: bool,
}

impl ArrayVariable<'_> {
    pub fn bytes(&self) -> u64 {
        self.ty.bytes()
    }

    /// Whether the compiler or the linker has dropped it.
    pub fn is_left_out(&self) -> bool {
        matches!(self.contents, Err(LEFT_OUT))
    }

    /// Its name as C++ qualifies it.
    pub fn path(&self) -> String {
        self.scopes.iter().map(|scope| format!("{scope}::")).collect::<String>() + &self.name
    }
}

/// A symbol's name, and the size of what it names.
type SizedName<'a> = (&'a str, u64);

/// The constants that have a symbol, and that no variable has accounted for so far.
type Undescribed<'a> = BTreeMap<Location, SizedName<'a>>;

/// What a walk over all the entries finds.
#[derive(Default)]
struct DeclarationIndex<'a> {
    /// The variables that are defined, of any type.
    definitions: Vec<Entry<'a>>,
    /// The ancestors of each entry that may declare an array, which give its scopes.
    parents: BTreeMap<(usize, UnitOffset), Vec<Entry<'a>>>,
    /// The compiled files that have code to give variables their values at start-up.
    units_with_initialisers: BTreeSet<usize>,
}

/// The arrays, and the name and size of each constant that no debug information describes.
pub(super) fn find<'a, 'debug>(
    debug: &'debug DebugInfo<'debug>,
    sections: &Sections<'_, 'a>,
) -> gimli::Result<(Vec<ArrayVariable<'a>>, Vec<SizedName<'a>>)> {
    let mut declared = DeclarationIndex::default();
    debug.walk(|entry, parents| declared.add(entry, parents))?;
    let mut undescribed: Undescribed<'a> = sections.constants().collect();
    for location in declared.definitions.iter().filter_map(|&one| location(one, None, sections)) {
        undescribed.remove(&location);
    }
    let variable = |&one: &Entry<'debug>| declared.variable(one, sections, &mut undescribed);
    let mut found: Vec<(Option<Location>, ArrayVariable<'a>)> =
        declared.definitions.iter().filter_map(variable).collect();
    refuse_conflicting_types(&mut found);

    // Each unit that includes a header describes its variables again, with or without an address.
    let origin = |one: &ArrayVariable<'_>| (one.path(), one.file.clone(), one.line);
    let stored = found.iter().filter(|(location, _)| location.is_some());
    let mut origins: BTreeSet<_> = stored.map(|(_, one)| origin(one)).collect();
    let mut locations: BTreeSet<(Location, String)> = BTreeSet::new();
    let is_first = |(location, one): &(Option<Location>, ArrayVariable<'_>)| match location {
        Some(location) => locations.insert((*location, one.name.clone())),
        None => origins.insert(origin(one)),
    };
    let arrays = found.into_iter().filter(is_first).map(|(_, variable)| variable);
    Ok((arrays.collect(), undescribed.into_values().collect()))
}

/// Refuses an array that two declarations give different types. Both may agree with one symbol, and
/// still read its bytes differently.
fn refuse_conflicting_types(found: &mut [(Option<Location>, ArrayVariable<'_>)]) {
    let mut firsts: BTreeMap<(Location, String), usize> = BTreeMap::new();
    for at in 0..found.len() {
        let (Some(location), variable) = &found[at] else { continue };
        let first: usize = *firsts.entry((*location, variable.name.clone())).or_insert(at);
        if !found[first].1.ty.is_read_as(&variable.ty) {
            found[first].1.contents = Err(AMBIGUOUS);
        }
    }
}

impl<'a> DeclarationIndex<'a> {
    /// Records an entry, if it is a variable, the declaration of one, or an initialiser.
    fn add(&mut self, entry: Entry<'a>, parents: &[Entry<'a>]) {
        let is_declaration = || entry.value(dwarf::DW_AT_declaration).is_some();
        match entry.tag {
            dwarf::DW_TAG_variable if !is_declaration() => {
                let is_local: bool = parents.iter().any(|one| one.tag == dwarf::DW_TAG_subprogram);
                if is_local && address(entry).is_none() && entry.constant_bytes().is_none() {
                    // A local without an address may still be the origin of an entry that has one.
                    return drop(self.parents.insert(entry.id, parents.to_vec()));
                }
                self.definitions.push(entry);
            }
            dwarf::DW_TAG_variable | dwarf::DW_TAG_member if is_declaration() => {}
            dwarf::DW_TAG_subprogram if is_initialiser(entry) => {
                return self.units_with_initialisers.extend(entry.chain().map(|one| one.id.0));
            }
            _ => return,
        }
        self.parents.insert(entry.id, parents.to_vec());
    }

    /// The array that an entry defines, and where it is. `None` for any other variable.
    fn variable<'b>(
        &self,
        entry: Entry<'_>,
        sections: &Sections<'_, 'b>,
        undescribed: &mut Undescribed<'b>,
    ) -> Option<(Option<Location>, ArrayVariable<'b>)> {
        let (name, declaration): (String, Entry<'_>) = (entry.name()?, entry.chain().last()?);
        // Such as `__func__`.
        if declaration.value(dwarf::DW_AT_artificial).is_some() {
            return None;
        }
        let ty = ArrayType::of(entry.ty()?, sections.byte_order() == RunTimeEndian::Big)?;
        let (location, contents) = match location(entry, Some(ty.bytes()), sections) {
            Some(location) => (Some(location), sections.contents(location, ty.bytes())),
            None => {
                let bytes = entry.constant_bytes().filter(|bytes| bytes.len() as u64 == ty.bytes());
                let location = bytes
                    .as_ref()
                    .and_then(|bytes| locate_by_bytes(&name, bytes, sections, undescribed));
                let of_entry = |bytes: Vec<u8>| InitialData {
                    bytes: bytes.into(),
                    is_writable: false,
                    relocations: Vec::new(),
                };
                (location, bytes.map(of_entry))
            }
        };
        let is_constant: bool =
            ty.is_const || contents.as_ref().is_some_and(|one| !one.is_writable);
        // A constant is writable only if the compiler could not work it out.
        let is_in_doubt: bool = !(ty.is_const && sections.mixes_constants_with_data())
            && entry.chain().any(|one| self.units_with_initialisers.contains(&one.id.0));
        let is_in_doubt: bool = is_in_doubt || (!ty.is_const && sections.has_constructors());
        let is_computed = |location: Location| {
            sections.symbols_at(location, &names(entry)).any(|one| sections.symbols.is_guarded(one))
                || (sections.mixes_constants_with_data()
                    && sections.is_stored_into(location, ty.bytes(), names_initialiser))
        };
        let contents: Result<InitialData<'b>, &str> = match contents {
            None => Err(LEFT_OUT),
            Some(contents) if contents.bytes.is_empty() || location.is_some_and(is_computed) => {
                Err(FILLED_LATER)
            }
            Some(contents) if contents.is_writable && is_in_doubt => Err(PERHAPS_FILLED_LATER),
            Some(contents) => Ok(contents),
        };
        let (unit, scopes) = self.parents.get(&declaration.id)?.split_first()?;
        let variable = ArrayVariable {
            name,
            scopes: scopes.iter().filter_map(|scope| scope.name()).collect(),
            unit: file_name(unit.name()),
            file: file_name(entry.file()),
            line: entry.chain().find_map(|one| one.number(dwarf::DW_AT_decl_line)).unwrap_or(0),
            ty,
            contents,
            is_constant,
            is_stored: location.is_some(),
        };
        Some((location, variable))
    }
}

fn is_initialiser(function: Entry<'_>) -> bool {
    let names = [dwarf::DW_AT_name, dwarf::DW_AT_linkage_name].map(|name| function.text(name));
    names.iter().flatten().any(|name| names_initialiser(name))
}

fn names_initialiser(name: &str) -> bool {
    INITIALISERS.iter().any(|part| name.contains(part))
}

/// Its name in the source, and that of its symbol where the debug information gives one.
fn names(variable: Entry<'_>) -> Vec<String> {
    let attributes = [dwarf::DW_AT_name, dwarf::DW_AT_linkage_name, dwarf::DW_AT_MIPS_linkage_name];
    attributes.into_iter().filter_map(|name| variable.text(name)).collect()
}

/// Where a variable with a fixed address is, if its symbols agree.
fn location(
    variable: Entry<'_>,
    size: Option<u64>,
    sections: &Sections<'_, '_>,
) -> Option<Location> {
    sections.locate(&names(variable), address(variable)?, size)
}

/// Finds the symbol that has this name and these bytes, and takes it from `undescribed`. GCC gives
/// some constants' bytes in place of their address, so only the symbol shows where they are.
fn locate_by_bytes(
    name: &str,
    bytes: &[u8],
    sections: &Sections<'_, '_>,
    undescribed: &mut Undescribed<'_>,
) -> Option<Location> {
    let (&location, _) = undescribed.iter().find(|&(&location, &(symbol, size))| {
        let has_bytes =
            || sections.contents(location, size).is_some_and(|one| *one.bytes == *bytes);
        size == bytes.len() as u64 && stands_for(symbol, name) && has_bytes()
    })?;
    undescribed.remove(&location).map(|_| location)
}

/// A variable's fixed address, and an offset from that. `None` for one on the stack or in a
/// register.
fn address(variable: Entry<'_>) -> Option<(u64, u64)> {
    match variable.expression(dwarf::DW_AT_location)?[..] {
        [Operation::Address { address }] => Some((address, 0)),
        [Operation::Address { address }, Operation::PlusConstant { value }] => {
            Some((address, value))
        }
        _ => None,
    }
}

/// The last part of a path, from whichever system the file was compiled on.
fn file_name(path: Option<String>) -> String {
    path.unwrap_or_default().rsplit(['/', '\\']).next().unwrap_or_default().to_owned()
}
