//! A table with its proved lookup, kept so that Python can ask for answers, a report, a plot or a
//! file.
//!
//! The command knows its output's language and name before it searches. A caller may give those
//! only later, by the path that it writes to. So [`Packed`] keeps the table and the finished
//! search, and searches again only if the file could change which layout is best.

use std::any::Any;
use std::env;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dabiao_codegen::{Accuracy, Extra, Lookup, interrupt};

use super::request::{Request, RequestError, spelled};
use crate::files::{self, Input, OutputWriter};
use crate::options::{OptionSet, message};
use crate::plot::{self, Plot};
use crate::sources::packing::{self, FilePrinter, LayoutSearch, Packing};
use crate::sources::{Error, FrontEnd, Remark, Source, Spec, Stream};

/// Receives each note, with its options spelled as keywords.
pub(super) type WarningHandler = Arc<dyn Fn(String) + Send + Sync>;

/// How `sources` opens files and reports notes on behalf of a Python caller.
pub(super) struct CallerFrontEnd(pub WarningHandler);

/// An input that fails once the caller has interrupted, so that Ctrl-C stops a long read.
struct Interruptible(Input);

/// All that a search borrows.
struct PackJob {
    /// The request as the caller made it.
    spec: Spec,
    /// The request as it was searched. A file's size depends on its language, so without one this
    /// has no `max_source`.
    searched: Spec,
    /// The working directory at the time of the request, to which its paths are relative. The
    /// caller may change directory before it writes.
    folder: PathBuf,
    packing: Packing,
    /// `None` until the language is known.
    printer: Option<FilePrinter>,
    caller: CallerFrontEnd,
}

self_cell::self_cell! {
    /// A search together with the job that it borrows from.
    struct FinishedSearch {
        owner: PackJob,
        #[not_covariant]
        dependent: LayoutSearch,
    }
}

/// A request that has been read, searched and proved.
pub struct Packed {
    searched: FinishedSearch,
    lookup: Lookup,
    /// The figures of the chosen layout.
    pub figures: Figures,
}

/// What a layout is, and what it costs.
pub struct Figures {
    /// The layout's short description.
    pub layout: String,
    /// The estimated bytes of its data and its code.
    pub flash_bytes: usize,
    /// The estimated cycles of a lookup, for the slowest arguments.
    pub cycles: u32,
    /// `None` if the lookup is exact.
    pub accuracy: Option<Accuracy>,
}

impl FrontEnd for CallerFrontEnd {
    fn open(&self, path: &Path) -> io::Result<Stream> {
        Ok(Box::new(Interruptible(Input::open(Some(path))?)))
    }

    fn note(&self, note: Remark) {
        (self.0)(note.spelled(spelled));
    }

    fn begin(&self, _: &'static str) -> Box<dyn Any> {
        interrupt::checkpoint();
        Box::new(())
    }
}

impl Read for Interruptible {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match interrupt::is_interrupted() {
            true => Err(io::Error::other("it was interrupted")),
            false => self.0.read(buffer),
        }
    }
}

impl Packed {
    /// Reads the table, searches its layouts and proves the chosen one. `on_note` is kept, since
    /// writing a file may have notes too.
    pub fn new(Request(mut spec): Request, on_note: WarningHandler) -> Result<Self, RequestError> {
        let caller = CallerFrontEnd(on_note);
        let packing = Packing::read(&spec, &caller)?;
        spec.source.forget_values();
        let printer: Option<FilePrinter> =
            spec.lang.map(|_| printer_for(&spec, &packing)).transpose()?;
        let searched = Spec { max_source: spec.lang.and(spec.max_source), ..spec.clone() };
        let job = PackJob {
            spec,
            searched,
            folder: env::current_dir().unwrap_or_default(),
            packing,
            printer,
            caller,
        };
        let searched = FinishedSearch::try_new(job, |job| {
            job.packing.search(&job.searched, job.printer.as_ref(), &job.caller)
        })?;
        let (lookup, figures) = searched.with_dependent(|_, search| {
            let (lookup, chosen) = (search.lookup()?.clone(), search.trade_offs().chosen()?);
            let figures = Figures {
                layout: chosen.to_string(),
                flash_bytes: chosen.flash(),
                cycles: chosen.cycles(),
                accuracy: search.accuracy(),
            };
            Ok::<_, Error>((lookup, figures))
        })?;
        Ok(Self { searched, lookup, figures })
    }

    /// The proved lookup.
    pub fn lookup(&self) -> &Lookup {
        &self.lookup
    }

    /// What `--report` prints, and what `--json` prints. Other layouts may have to be proved for
    /// them.
    pub fn reports(&self) -> [String; 2] {
        self.searched.with_dependent(|_, search| {
            [search.trade_offs().to_string(), search.report(None).to_string()]
        })
    }

    /// What `--plot` draws.
    pub fn plot(&self) -> Result<String, RequestError> {
        self.searched.with_dependent(|job, search| {
            plot::check(&job.packing.loaded.builder)?;
            Ok(Plot::of(&job.spec, &job.packing, search)?.to_svg())
        })
    }

    /// Writes the generated file. The path gives the language and the name, if the request has not.
    pub fn write(&self, path: &Path) -> Result<(), RequestError> {
        let PackJob { spec: asked, folder, packing, .. } = self.searched.borrow_owner();
        files::check_extension(Some(path), &[]).map_err(RequestError::Value)?;
        let spec: Spec = for_file(asked, path)?;
        let printer: FilePrinter = printer_for(&spec, packing)?;
        let shown = path.display();
        if files::input_lost_to_code(Some(path), folder, asked, packing, &printer).is_some() {
            return Err(RequestError::Value(format!("{shown} is an input, which would be lost")));
        }
        write_code(path, &self.text(&spec, &printer)?)
    }

    /// The generated code for a spec that has a language and a name.
    fn text(&self, spec: &Spec, printer: &FilePrinter) -> Result<String, Error> {
        let PackJob { spec: asked, packing, caller, .. } = self.searched.borrow_owner();
        // A limit on the source's size, and vectors for `NAME_many`, make the best layout depend on
        // the file's language or name.
        let needs_own_search: bool = match asked.lang {
            None => spec.max_source.is_some() || spec.with.contains(&Extra::Many),
            Some(_) => spec.max_source.is_some() && asked.name.is_none(),
        };
        match needs_own_search {
            true => packing.search(spec, Some(printer), caller)?.text(printer),
            false => self.searched.with_dependent(|_, search| search.text(printer)),
        }
    }
}

/// Writes a generated file, whole or not at all.
pub(super) fn write_code(path: &Path, text: &str) -> Result<(), RequestError> {
    interrupt::checkpoint();
    let written = OutputWriter::open_for_code(Some(path))
        .and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.finish()));
    written.map_err(|error| {
        let message: String = format!("cannot write {}: {error}", path.display());
        RequestError::Io(io::Error::new(error.kind(), message))
    })
}

/// The spec with a language and a name, each taken from the path if it was left open.
fn for_file(asked: &Spec, path: &Path) -> Result<Spec, Error> {
    let lacking = || message!("give {}, or a path that ends in .h, .rs or .py", Spec::LANG);
    Ok(Spec {
        lang: Some(asked.lang.or_else(|| packing::language_of(path)).ok_or_else(lacking)?),
        name: Some(asked.name.clone().map_or_else(|| packing::name_of(path), Ok)?),
        ..asked.clone()
    })
}

/// The printer for a spec. No command could read values in memory again, so for those the file
/// records the call of `dabiao.pack`.
fn printer_for(spec: &Spec, packing: &Packing) -> Result<FilePrinter, Error> {
    let mut printer: FilePrinter = packing.printer(spec, None)?;
    if let Source::Memory(array) = &spec.source {
        let source: String = array.function.clone().unwrap_or("...".to_owned());
        let keywords = spec.settings().into_iter().map(|setting| spelled(&setting));
        printer.record_call("dabiao.pack", [source].into_iter().chain(keywords).collect());
    }
    Ok(printer)
}
