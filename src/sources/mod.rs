//! From a [`Spec`] to a user's table, and on to its lookup. Nothing here knows of a command line.
//!
//! ```text
//! rows of text ────────────────┐
//! an array in source code ─────┤
//! an object file, a .npy file ─┼─▶ elements ─▶ entries ─▶ fields ─▶ the generator's builder
//! a compiled function ─────────┤                            ▲
//! a caller's own values ───────┘                            │
//! a formula, Unicode's files ───────────────────────────────┘
//! ```
//!
//! `packing` takes that table to generated code, and `join` to the batch engine.

pub(crate) mod compiled;
mod entries;
mod error;
mod exact;
mod file_kind;
pub(crate) mod formula;
pub(crate) mod join;
pub(crate) mod literals;
mod loaded;
pub(crate) mod memory;
mod npy;
pub(crate) mod object;
pub(crate) mod packing;
mod rows;
pub(crate) mod scan;
pub(crate) mod spec;
mod ucd;

use std::any::Any;
use std::io::{self, Read};
use std::path::Path;

use crate::text::Headings;
use compiled::Compiler;
use compiled::function::Function;
pub(crate) use entries::key_range;
use error::bail;
pub(crate) use error::{Cause, Error, Place, Remark};
use file_kind::Opened;
pub(crate) use loaded::Loaded;
pub(crate) use spec::{Source, Spec};

/// Whoever stands between the user and this module.
pub(crate) trait FrontEnd: Sync {
    /// The error names the file.
    fn open(&self, path: &Path) -> io::Result<Stream>;

    /// Something was skipped or guessed at.
    fn note(&self, note: Remark);

    /// Long work begins. It goes on until the result is dropped.
    fn begin(&self, work: &'static str) -> Box<dyn Any>;
}

type NoteHandler<'a> = &'a (dyn Fn(Remark) + Sync);

/// The bytes of a source's file.
pub(crate) type Stream = Box<dyn Read + Send>;

/// Reads the spec's source.
pub(crate) fn load(spec: &Spec, front_end: &dyn FrontEnd) -> Result<Loaded, Error> {
    spec.validate()?;
    let on_note: NoteHandler<'_> = &|note| front_end.note(note);
    let mut loaded: Loaded = match &spec.source {
        Source::File(path) => {
            let input: Stream = front_end.open(path).map_err(Error::cannot_open)?;
            read_file(path, input, spec, front_end).map_err(|error| error.about(path))?
        }
        Source::Formula(text) => {
            let _working = front_end.begin("computing the values");
            formula::load(text, spec)?
        }
        Source::Function(path) => {
            let ranges = formula::Lattice::new(&spec.domain)?.ranges();
            let function = Function::open(path, spec.cc.as_ref(), spec.timeout())?;
            let _working = front_end.begin("computing the values");
            compiled::tabulate::tabulate(&function, &ranges, &spec.for_listing(), on_note)?
        }
        Source::Memory(array) => array.load(&spec.for_listing(), on_note)?,
    };
    let builder = &mut loaded.builder;
    builder.is_computed = spec.points || spec.source.is_computed();
    builder.has_float_curve = spec.has_float_curve();
    builder.exact_at = spec.exact_at.iter().filter_map(|point| point.0).collect();
    builder.tolerance = builder.tolerance.or(spec.tolerance());
    (builder.outside, builder.is_compressed) = (spec.outside, spec.compress);
    loaded.start_at(&spec.origin)?;
    Ok(loaded)
}

fn read_file(
    path: &Path,
    input: Stream,
    spec: &Spec,
    front_end: &dyn FrontEnd,
) -> Result<Loaded, Error> {
    let on_note: NoteHandler<'_> = &|note| front_end.note(note);
    let spec: &Spec = &spec.for_listing();
    if let Some(command) = &spec.cc {
        let _working = front_end.begin("compiling");
        // A pipe cannot be opened again.
        let file: Option<&Path> =
            Some(path).filter(|&path| path != Path::new("-") && path.is_file());
        return compiled::array::read(
            file,
            input,
            &Compiler::new(command, spec.timeout()),
            spec,
            on_note,
        );
    }
    match file_kind::open(path, input, spec, on_note)? {
        Opened::Loaded(loaded) => Ok(*loaded),
        Opened::Rows(input) => {
            let sheet = rows::Sheet::read(input, spec, Headings::default(), on_note)?;
            entries::load(&sheet, spec, on_note)
        }
    }
}
