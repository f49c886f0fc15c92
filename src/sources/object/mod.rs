//! Reads the arrays in an object file or a linked image, as its DWARF debug information describes
//! them.
//!
//! The compiler has already worked out every macro and expression, so all that is left is to find
//! the bytes and to know their type:
//!
//! ```text
//! const struct { short a; unsigned char b:3, c:5; } t[2] = {{-2, 1, 3}, {258, 7, 0}};
//!
//! DWARF      2 elements of 4 bytes: `a` at bit 0, `b` at bit 16, `c` at bit 19
//! .rodata    fe ff 19 00   02 01 07 00
//! elements   -2, 1, 3      258, 7, 0
//! ```
//!
//! ```text
//! file ─▶ sections ─▶ debug entries ─▶ variables ─▶ each one's type ─▶ its numbers
//!         sections    debug            variables    types              elements
//! ```
//!
//! The crates `object` and `gimli` parse the formats. Most of the code here guards against bytes
//! that look like a table and are not: those of an array that the linker has dropped, that is
//! filled at start-up, or that holds addresses. `symbols` gives the evidence for that. `choice`
//! finds the array that the user names, and `chip` the processor. `inner` finds the arrays within a
//! struct or behind a reference, and `pointers` the strings that an array points to.
//!
//! Three modules serve only `scan`: `ledger` accounts for the file's flash, `references` finds what
//! refers to each array, and `libm` the functions that could be replaced.

mod array;
mod chip;
mod choice;
mod debug;
mod elements;
mod inner;
mod ledger;
mod libm;
mod pointers;
mod references;
mod sections;
mod symbols;
mod types;
mod variables;

use std::collections::BTreeSet;
use std::fmt::Display;

use dabiao_codegen::Target;
use object::macho::MH_DSYM;
use object::{Architecture, File, FileKind, Object, ObjectKind, ObjectSection};

use super::entries::{self, Elements};
use super::{Error, Loaded, NoteHandler, Remark, Spec, bail};
use crate::options::message;
pub(crate) use array::ArrayVariable;
use debug::DebugInfo;
use elements::ObjectElements;
pub(super) use elements::{sign_extended, unsigned};
pub(crate) use ledger::{ByteUse, Ledger};
pub(crate) use libm::LinkedLibm;
pub(crate) use references::{References, Referrers};
use sections::Sections;
use symbols::SymbolTable;
use variables::Described;

pub(crate) const LARGEST_OBJECT: usize = 1 << 30;

/// The advice for a file without DWARF. Debian's avr-gcc takes plain `-g` for an older format.
pub(crate) const BUILD_WITH_DEBUG: &str = "build it with -g, or for avr-gcc with -gdwarf-4, and \
    neither strip it nor split that information off";

/// Whether a file that starts with these bytes is compiled code.
pub(crate) fn is_object(opening: &[u8]) -> bool {
    opening.starts_with(&object::elf::ELFMAG) || FileKind::parse(opening).is_ok()
}

/// An object file or a linked program, with the arrays that were found in it.
pub(crate) struct Image<'a> {
    /// The whole file.
    pub bytes: &'a [u8],
    /// The variables that are arrays, each once.
    pub variables: Vec<ArrayVariable<'a>>,
    /// The name and size of each constant that has no debug information.
    pub undescribed: Vec<(&'a str, u64)>,
    /// The file's processor. `None` for one that has no cost model of its own.
    pub target: Option<Target>,
    is_big_endian: bool,
    /// The functions with libm's names that Dabiao has generated.
    generated_functions: BTreeSet<String>,
    /// The symbols, if the file is linked. It then has no relocations, so only these can show that
    /// a number is an address.
    symbols: Option<SymbolTable<'a>>,
}

impl<'a> Image<'a> {
    /// Finds all the arrays of a file. The error says why it is of no use, and what to give
    /// instead.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        if bytes.len() > LARGEST_OBJECT {
            bail!("it passes the limit of 1 GiB for an object file");
        }
        let file: File<'a> = File::parse(bytes).map_err(damaged)?;
        let has = |section: &str| file.section_by_name(section).is_some();
        let has_unknown_relocations: bool =
            file.kind() == ObjectKind::Relocatable && file.architecture() == Architecture::Unknown;
        if has_unknown_relocations || (has(".gnu.lto_.opts") && !has(".debug_info")) {
            bail!("only a linker can read it, so give the linked image");
        }
        if has_debug_information_alone(&file) {
            bail!(
                "it holds debug information alone, and no data; give the image itself, \
                before that is split off, or on macOS the object files"
            );
        }
        if !has(".debug_info") {
            bail!(
                "it has no debug information, which says what its arrays are; {BUILD_WITH_DEBUG}"
            );
        }
        let sections = Sections::load(&file).map_err(damaged)?;
        let debug = DebugInfo::load(&sections).map_err(damaged)?;
        let Described { arrays: variables, undescribed, generated_functions } =
            variables::find(&debug, &sections).map_err(damaged)?;
        let (target, is_big_endian) = (chip::of(&file), !file.is_little_endian());
        let symbols: Option<SymbolTable<'a>> = sections.is_linked().then_some(sections.symbols);
        Ok(Self {
            bytes,
            variables,
            generated_functions,
            undescribed,
            target,
            is_big_endian,
            symbols,
        })
    }

    /// Makes a table of one array, or of a family. The error names the array, and says where and
    /// why.
    pub fn load(
        &self,
        variables: &[&ArrayVariable<'_>],
        spec: &Spec,
        on_note: NoteHandler<'_>,
    ) -> Result<Loaded, Error> {
        let mut all: Vec<ObjectElements<'_>> = Vec::new();
        for variable @ ArrayVariable { name, .. } in variables {
            let elements = ObjectElements::new(variable, self, spec);
            all.push(elements.map_err(|clause| message!("`{name}` {}", clause))?);
        }
        let elements: Vec<&dyn Elements> = all.iter().map(|one| one as &dyn Elements).collect();
        let loaded: Loaded =
            entries::load_arrays(&elements, spec, on_note).map_err(|error| match variables {
                [only] => error.within(&only.name),
                _ => error,
            })?;
        for ArrayVariable { name, .. } in variables.iter().filter(|one| !one.is_constant) {
            on_note(Remark {
                place: None,
                message: message!("`{name}` is not const, so the program may change these values"),
            });
        }
        // A table that is compiled on a computer may well be meant for another.
        let is_computer = |target: &Target| matches!(target, Target::X86_64 | Target::Aarch64);
        Ok(Loaded { target: self.target.filter(|target| !is_computer(target)), ..loaded })
    }

    /// What the file's flash is used for, given the use of each constant array, which of libm's
    /// functions it has, and what refers to its arrays.
    pub fn survey(
        &self,
        arrays: &[(&ArrayVariable<'a>, ByteUse)],
    ) -> Result<(Ledger, LinkedLibm, References), Error> {
        // The sections borrow the parsed file, so an image cannot keep them.
        let file: File<'a> = File::parse(self.bytes).map_err(damaged)?;
        let sections = Sections::load(&file).map_err(damaged)?;
        Ok((
            Ledger::of(&sections, arrays),
            LinkedLibm::of(&sections.symbols, &self.generated_functions),
            references::of(&sections, &self.variables),
        ))
    }
}

/// Whether the file lists the image's sections without their bytes, as a dSYM does, and what
/// `objcopy --only-keep-debug` makes.
fn has_debug_information_alone(file: &File<'_>) -> bool {
    match file {
        File::MachO32(file) => file.macho_header().filetype.get(file.endian()) == MH_DSYM,
        File::MachO64(file) => file.macho_header().filetype.get(file.endian()) == MH_DSYM,
        _ => file.section_by_name(".text").is_some_and(|code| code.kind().is_bss()),
    }
}

fn damaged(error: impl Display) -> Error {
    Error::new(format!("it is a damaged object file, or one of a kind that is not read: {error}"))
}
