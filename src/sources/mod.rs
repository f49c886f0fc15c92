//! From a [`Spec`] to a user's table, and on to its lookup. Nothing here knows of a command line.
//!
//! [`load`] reads the source that a spec names, and returns the generator's `Builder`, filled in,
//! as a [`Loaded`]. Most sources only have to say what their cells are, through the trait
//! `Elements`. `entries` then applies the options, so that keys, labels, scaling and defaults work
//! alike for all.
//!
//! ```text
//! rows of text ────────────────┐
//! an array in source code ─────┤
//! an object file, a .npy file ─┼─▶ elements ─▶ entries ─▶ fields ─▶ the generator's builder
//! a compiled function ─────────┤                            ▲
//! a caller's own values ───────┘                            │
//! a formula, Unicode's files ───────────────────────────────┘
//! a font ───────────────────────────────────────────────────────────▶ the generator's builder
//! ```
//!
//! | module | reads | such as |
//! |---|---|---|
//! | `rows` | CSV and other rows of text | `22,ssh` |
//! | `literals` | an array in C, Rust, Python or JSON | `int t[] = {1, 4, 9};` |
//! | `object` | an array in compiled code, by its DWARF | `firmware.o` |
//! | `compiled` | what needs the user's compiler | `int compute(int x) { … }` |
//! | `formula` | a formula over a domain | `100*sin(x/10)` |
//! | `ucd` | the Unicode Character Database | `0041..005A ; Latin` |
//! | `font` | a font in BDF or TrueType | `STARTFONT 2.1` |
//! | `npy` | an array that numpy has saved | `window.npy` |
//! | `memory` | values that Python hands over | `[1, 4, 9]` |
//!
//! `file_kind` decides which of these reads a file, and `exact` has the arithmetic on decimals that
//! they share. `packing` takes a table on to generated code, and `join` to the batch engine. `scan`
//! accounts for an image's constants, and tries packing on each array.

pub(crate) mod compiled;
mod entries;
mod error;
mod exact;
mod file_kind;
pub(crate) mod font;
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
use compiled::function::UserFunction;
pub(crate) use entries::key_range;
use error::bail;
pub(crate) use error::{Error, ErrorKind, Place, Remark};
use file_kind::Opened;
pub(crate) use loaded::Loaded;
pub(crate) use spec::{Source, Spec};

/// What a source needs from the program around it: the command line, or the Python package.
pub(crate) trait FrontEnd: Sync {
    /// Opens a file, and undoes any compression. The error names the file.
    fn open(&self, path: &Path) -> io::Result<Stream>;

    /// Tells the user that something was skipped or guessed at.
    fn note(&self, note: Remark);

    /// Announces long work, which lasts until the result is dropped.
    fn begin(&self, work: &'static str) -> Box<dyn Any>;

    /// The same for work of `total` steps. The result is told how many are done.
    fn begin_counting(&self, work: &'static str, _total: u64) -> Box<dyn Fn(u64)> {
        let working: Box<dyn Any> = self.begin(work);
        Box::new(move |_| _ = &working)
    }
}

/// Receives each note for the user as it arises.
type NoteHandler<'a> = &'a (dyn Fn(Remark) + Sync);

/// The bytes of a source's file.
pub(crate) type Stream = Box<dyn Read + Send>;

/// Checks the spec, reads its source, and applies the options that hold for any source.
pub(crate) fn load(spec: &Spec, front_end: &dyn FrontEnd) -> Result<Loaded, Error> {
    spec.validate()?;
    let on_note: NoteHandler<'_> = &|note| front_end.note(note);
    let mut loaded: Loaded = match &spec.source {
        Source::File(path) => {
            let input: Stream = front_end.open(path).map_err(Error::cannot_open)?;
            let about = |error: Error| if error.file.is_some() { error } else { error.about(path) };
            read_file(path, input, spec, front_end).map_err(about)?
        }
        Source::Formula(text) => {
            let _working = front_end.begin("computing the values");
            formula::load(text, spec)?
        }
        Source::Function(path) => {
            let grid = formula::DomainGrid::new(&spec.domain)?;
            let function = UserFunction::open(path, spec.cc.as_ref(), spec.timeout())?;
            compiled::tabulate::tabulate(&function, &grid, &spec.for_listing(), front_end)?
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

/// Reads a file through the user's compiler if there is `--cc`, and otherwise by its kind.
fn read_file(
    path: &Path,
    input: Stream,
    spec: &Spec,
    front_end: &dyn FrontEnd,
) -> Result<Loaded, Error> {
    let on_note: NoteHandler<'_> = &|note| front_end.note(note);
    let spec: &Spec = &spec.for_listing();
    if spec.is_font() {
        return font::load(input, spec, front_end);
    }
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
