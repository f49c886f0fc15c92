//! A table with its proved lookup, kept so that its caller can ask for answers, a report, a plot or a file.

use std::any::Any;
use std::env;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dabiao_codegen::{Accuracy, Extra, Lookup, interrupt};

use super::request::{Refusal, Request, spelled};
use crate::files::{self, Input, Writer};
use crate::options::{Options, message};
use crate::plot::{self, Plot};
use crate::sources::packing::{self, Packing, Printer, Search};
use crate::sources::{Error, FrontEnd, Remark, Source, Spec, Stream};

/// It is given each note, with its options spelled.
type OnNote = Arc<dyn Fn(String) + Send + Sync>;

struct Caller(OnNote);

/// A long file is no reason to go on after an interrupt.
struct Interruptible(Input);

/// All that a search borrows.
struct Job {
    /// As it was asked for.
    spec: Spec,
    /// Without a language, no file's size is known, so this then has no limit on that.
    searched: Spec,
    /// What the paths of its files are relative to. The caller may have moved on before it writes.
    folder: PathBuf,
    packing: Packing,
    printer: Option<Printer>,
    caller: Caller,
}

self_cell::self_cell! {
    struct Searched {
        owner: Job,
        #[not_covariant]
        dependent: Search,
    }
}

/// A request that has been read, searched and proved.
pub struct Packed {
    searched: Searched,
    lookup: Lookup,
    /// Those of the chosen layout.
    pub figures: Figures,
}

/// What a layout is, and what it costs.
pub struct Figures {
    /// Its short description.
    pub layout: String,
    /// Its data and its code.
    pub flash_bytes: usize,
    /// For the slowest arguments.
    pub cycles: u32,
    /// `None` if it is exact.
    pub accuracy: Option<Accuracy>,
}

impl FrontEnd for Caller {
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
    /// `on_note` is kept, since writing a file may have notes too.
    pub fn new(Request(mut spec): Request, on_note: OnNote) -> Result<Self, Refusal> {
        let caller = Caller(on_note);
        let packing = Packing::read(&spec, &caller)?;
        spec.source.forget_values();
        let printer: Option<Printer> =
            spec.lang.map(|_| printer_for(&spec, &packing)).transpose()?;
        let searched = Spec { max_source: spec.lang.and(spec.max_source), ..spec.clone() };
        let job = Job {
            spec,
            searched,
            folder: env::current_dir().unwrap_or_default(),
            packing,
            printer,
            caller,
        };
        let searched = Searched::try_new(job, |job| {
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

    /// What `--report` prints, and what `--json` does. Other layouts may have to be proved for those.
    pub fn reports(&self) -> [String; 2] {
        self.searched.with_dependent(|_, search| {
            [search.trade_offs().to_string(), search.report(None).to_string()]
        })
    }

    /// What `--plot` draws.
    pub fn plot(&self) -> Result<String, Refusal> {
        self.searched.with_dependent(|job, search| {
            plot::check(&job.packing.loaded.builder)?;
            Ok(Plot::of(&job.spec, &job.packing, search)?.to_svg())
        })
    }

    /// Writes the generated file. Its path gives the language and the name that the request has left open.
    pub fn write(&self, path: &Path) -> Result<(), Refusal> {
        let Job { spec: asked, folder, packing, .. } = self.searched.borrow_owner();
        files::check_extension(Some(path), &[]).map_err(Refusal::Value)?;
        let spec: Spec = for_file(asked, path)?;
        let printer: Printer = printer_for(&spec, packing)?;
        let shown = path.display();
        if files::input_lost_to_code(Some(path), folder, asked, packing, &printer).is_some() {
            return Err(Refusal::Value(format!("{shown} is an input, which would be lost")));
        }
        let text: String = self.text(&spec, &printer)?;
        interrupt::checkpoint();
        let written = Writer::open(Some(path))
            .and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.finish()));
        written.map_err(|error| {
            Refusal::Io(io::Error::new(error.kind(), format!("cannot write {shown}: {error}")))
        })
    }

    fn text(&self, spec: &Spec, printer: &Printer) -> Result<String, Error> {
        let Job { spec: asked, packing, caller, .. } = self.searched.borrow_owner();
        // A limit on the source, and vectors for `NAME_many`, make the best layout depend on the file.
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

/// The spec with a language and a name.
fn for_file(asked: &Spec, path: &Path) -> Result<Spec, Error> {
    let lacking = || message!("give {}, or a path that ends in .h, .rs or .py", Spec::LANG);
    Ok(Spec {
        lang: Some(asked.lang.or_else(|| packing::language_of(path)).ok_or_else(lacking)?),
        name: Some(asked.name.clone().map_or_else(|| packing::name_of(path), Ok)?),
        ..asked.clone()
    })
}

fn printer_for(spec: &Spec, packing: &Packing) -> Result<Printer, Error> {
    let mut printer: Printer = packing.printer(spec, None)?;
    if let Source::Memory(array) = &spec.source {
        let source: String = array.function.clone().unwrap_or("...".to_owned());
        let keywords = spec.settings().into_iter().map(|setting| spelled(&setting));
        printer.record_call("dabiao.pack", [source].into_iter().chain(keywords).collect());
    }
    Ok(printer)
}
