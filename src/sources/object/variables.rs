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
use std::path::PathBuf;

use dabiao_codegen::MathFunction;
use gimli::constants as dwarf;
use gimli::{Operation, RunTimeEndian, UnitOffset};

use super::array::{
    AMBIGUOUS, ArrayVariable, FILLED_LATER, LEFT_OUT, PERHAPS_FILLED_LATER, UNTYPED,
};
use super::debug::{DebugInfo, Entry};
use super::inner::{self, InnerArray, Reach};
use super::pointers::StoredTexts;
use super::sections::{InitialData, Location, Sections};
use super::symbols::stands_for;
use super::types::{self, ArrayType};

/// How compilers name the functions that give a C++ file's variables their values.
const INITIALISERS: [&str; 3] = ["_GLOBAL__sub_I", "_GLOBAL__I", "__static_initialization"];

/// What follows the table's name in a helper that every generated file in C has one of.
const GENERATED_HELPERS: [&str; 3] = ["findValue", "findRow", "logScale"];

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
    /// The file and the name of each generated lookup in C.
    lookups: BTreeSet<(PathBuf, String)>,
    /// The same for each function that has the name of one of libm's.
    math_functions: BTreeSet<(PathBuf, String)>,
}

/// All that the debug information says.
pub(super) struct Described<'a> {
    pub arrays: Vec<ArrayVariable<'a>>,
    /// The name and size of each constant that it does not describe.
    pub undescribed: Vec<SizedName<'a>>,
    /// The functions with libm's names that Dabiao has generated.
    pub generated_functions: BTreeSet<String>,
}

pub(super) fn find<'a, 'debug>(
    debug: &'debug DebugInfo<'debug>,
    sections: &Sections<'_, 'a>,
) -> gimli::Result<Described<'a>> {
    let mut declared = DeclarationIndex::default();
    debug.walk(|entry, parents| declared.add(entry, parents))?;
    let mut undescribed: Undescribed<'a> = sections.constants().collect();
    for location in declared.definitions.iter().filter_map(|&one| location(one, None, sections)) {
        undescribed.remove(&location);
    }
    let arrays_of = |&one: &Entry<'debug>| declared.arrays(one, sections, &mut undescribed);
    let mut arrays: Vec<ArrayVariable<'a>> =
        declared.definitions.iter().filter_map(arrays_of).flatten().collect();
    refuse_conflicting_types(&mut arrays);

    // Each unit that includes a header describes its variables again, with or without an address.
    let origin = |one: &ArrayVariable<'_>| (one.path(), one.file.clone(), one.line);
    let mut origins: BTreeSet<_> =
        arrays.iter().filter(|one| one.is_stored()).map(origin).collect();
    let mut locations: BTreeSet<(Location, String)> = BTreeSet::new();
    arrays.retain(|one| match one.location {
        Some(location) => locations.insert((location, one.name.clone())),
        None => origins.insert(origin(one)),
    });
    let generated_functions: BTreeSet<String> = declared.generated_functions();
    Ok(Described { arrays, undescribed: undescribed.into_values().collect(), generated_functions })
}

/// Refuses an array that two declarations give different types. Both may agree with one symbol, and
/// still read its bytes differently.
fn refuse_conflicting_types(arrays: &mut [ArrayVariable<'_>]) {
    let mut firsts: BTreeMap<(Location, String), usize> = BTreeMap::new();
    for at in 0..arrays.len() {
        let ArrayVariable { location: Some(location), name, ty, .. } = &arrays[at] else {
            continue;
        };
        let first: usize = *firsts.entry((*location, name.clone())).or_insert(at);
        if !arrays[first].ty.is_read_as(ty) {
            arrays[first].contents = Err(AMBIGUOUS);
        }
    }
}

impl<'a> DeclarationIndex<'a> {
    /// Records an entry, if it is a variable, the declaration of one, or a function.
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
            dwarf::DW_TAG_subprogram => return self.add_function(entry),
            _ => return,
        }
        self.parents.insert(entry.id, parents.to_vec());
    }

    /// The arrays that an entry is, holds or refers to.
    fn arrays<'b>(
        &self,
        entry: Entry<'_>,
        sections: &Sections<'_, 'b>,
        undescribed: &mut Undescribed<'b>,
    ) -> Option<Vec<ArrayVariable<'b>>> {
        let (name, declaration): (String, Entry<'_>) = (entry.name()?, entry.chain().last()?);
        // Such as `__func__`.
        if declaration.value(dwarf::DW_AT_artificial).is_some() {
            return None;
        }
        let (unit, scopes) = self.parents.get(&declaration.id)?.split_first()?;
        let scopes: Vec<String> = scopes.iter().filter_map(|scope| scope.name()).collect();
        let variable = |path: &str, ty: ArrayType, location, contents| ArrayVariable {
            name: format!("{name}{path}"),
            is_member: !path.is_empty(),
            is_generated: self.is_generated(&name, &scopes, entry),
            scopes: scopes.clone(),
            unit: file_name(unit.name().map(PathBuf::from)),
            file: file_name(entry.file()),
            source: entry.file(),
            line: entry.chain().find_map(|one| one.number(dwarf::DW_AT_decl_line)).unwrap_or(0),
            is_constant: true,
            texts: StoredTexts::new(),
            ty,
            contents,
            location,
        };
        if types::bare(entry.ty()?).tag == dwarf::DW_TAG_const_type {
            let location: Location = location(entry, None, sections)?;
            let size: u64 = sections.symbols_at(location, &names(entry)).next()?.size;
            return Some(vec![variable(
                "",
                ArrayType::unknown(size),
                Some(location),
                Err(UNTYPED),
            )]);
        }

        let all: Vec<InnerArray> =
            inner::arrays_within(entry.ty()?, sections.byte_order() == RunTimeEndian::Big);
        let size: u64 = types::size_of(entry.ty()?, 0).filter(|_| !all.is_empty())?;
        let (start, whole) = stored(entry, size, sections, undescribed);
        let of_inner = |InnerArray { path, offset, mut ty, reach }: InnerArray| {
            let is_constant: bool =
                ty.is_const || whole.as_ref().is_some_and(|one| !one.is_writable);
            let mut location =
                start.and_then(|(section, start)| Some((section, start.checked_add(offset)?)));
            let mut contents = self
                .trusted(entry, ty.is_const, (start, size), whole.as_ref(), sections)
                .and_then(|whole| whole.part(offset, reach.bytes(&ty)).ok_or(LEFT_OUT));
            if !matches!(reach, Reach::Direct) {
                location =
                    sections.referent(start?, offset, reach, &mut ty).filter(|_| contents.is_ok());
                contents = sections.contents(location?, ty.bytes()).ok_or(LEFT_OUT);
                contents.as_ref().ok().filter(|one| !one.is_writable && !one.bytes.is_empty())?;
            }
            // Most structs are a program's state, whose arrays would only crowd the lists of names.
            (path.is_empty() || contents.is_ok()).then_some(())?;
            let texts =
                location.filter(|_| contents.is_ok()).map(|own| sections.texts_of(&ty, own));
            let texts: StoredTexts<'b> = texts.unwrap_or_default();
            Some(ArrayVariable { is_constant, texts, ..variable(&path, ty, location, contents) })
        };
        Some(all.into_iter().filter_map(of_inner).collect())
    }

    /// A variable's contents, if they are the values that the program will see. It has the given
    /// location and size. The error is a clause that says why they are not.
    fn trusted<'c, 'b>(
        &self,
        entry: Entry<'_>,
        is_const: bool,
        (location, size): (Option<Location>, u64),
        contents: Option<&'c InitialData<'b>>,
        sections: &Sections<'_, 'b>,
    ) -> Result<&'c InitialData<'b>, &'static str> {
        // A constant is writable only if the compiler could not work it out.
        let is_in_doubt: bool = !(is_const && sections.mixes_constants_with_data())
            && entry.chain().any(|one| self.units_with_initialisers.contains(&one.id.0));
        let is_in_doubt: bool = is_in_doubt || (!is_const && sections.has_constructors());
        let is_computed = |location: Location| {
            sections.symbols_at(location, &names(entry)).any(|one| sections.symbols.is_guarded(one))
                || (sections.mixes_constants_with_data()
                    && sections.is_stored_into(location, size, names_initialiser))
        };
        match contents {
            None => Err(LEFT_OUT),
            Some(contents) if contents.bytes.is_empty() || location.is_some_and(is_computed) => {
                Err(FILLED_LATER)
            }
            Some(contents) if contents.is_writable && is_in_doubt => Err(PERHAPS_FILLED_LATER),
            Some(contents) => Ok(contents),
        }
    }

    /// Records a function, if its name says something of the file that it is in.
    fn add_function(&mut self, function: Entry<'_>) {
        if is_initialiser(function) {
            self.units_with_initialisers.extend(function.chain().map(|one| one.id.0));
        }
        let Some(name) = function.name() else { return };
        let lookup = name.rsplit_once('_').filter(|(_, word)| GENERATED_HELPERS.contains(word));
        if let Some((lookup, _)) = lookup {
            self.lookups.extend(function.file().map(|file| (file, lookup.to_owned())));
        } else if MathFunction::all().any(|one| one.name() == name) {
            self.math_functions.extend(function.file().map(|file| (file, name)));
        }
    }

    /// Whether a variable is private to a generated lookup: in C one of its file with its prefix,
    /// and in Rust one of its module.
    fn is_generated(&self, name: &str, scopes: &[String], entry: Entry<'_>) -> bool {
        let is_data = |word: &str| word.ends_with("Data") || word.ends_with("Pool");
        let of_c = name.rsplit_once('_').filter(|(_, word)| is_data(word)).zip(entry.file());
        of_c.is_some_and(|((lookup, _), file)| self.lookups.contains(&(file, lookup.to_owned())))
            || (scopes.last().is_some_and(|module| module.ends_with("_packed"))
                && entry.file().is_some_and(|file| file.extension().is_some_and(|end| end == "rs")))
    }

    /// The functions with libm's names that a generated file defines.
    fn generated_functions(&self) -> BTreeSet<String> {
        let is_generated = |file: &PathBuf| self.lookups.iter().any(|(own, _)| own == file);
        let generated = self.math_functions.iter().filter(|(file, _)| is_generated(file));
        generated.map(|(_, name)| name.clone()).collect()
    }
}

/// Where a variable of this size is, and its bytes, as far as the file has either.
fn stored<'b>(
    entry: Entry<'_>,
    size: u64,
    sections: &Sections<'_, 'b>,
    undescribed: &mut Undescribed<'b>,
) -> (Option<Location>, Option<InitialData<'b>>) {
    if let Some(location) = location(entry, Some(size), sections) {
        return (Some(location), sections.contents(location, size));
    }
    let Some(bytes) = entry.constant_bytes().filter(|bytes| bytes.len() as u64 == size) else {
        return (None, None);
    };
    let name: String = entry.name().unwrap_or_default();
    let location: Option<Location> = locate_by_bytes(&name, &bytes, sections, undescribed);
    (
        location,
        Some(InitialData { bytes: bytes.into(), is_writable: false, relocations: Vec::new() }),
    )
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
fn file_name(path: Option<PathBuf>) -> String {
    path.unwrap_or_default()
        .to_string_lossy()
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default()
        .to_owned()
}
