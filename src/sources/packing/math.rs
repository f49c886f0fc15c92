//! A request for libm's functions, from its options to the text of its file. Both front ends go
//! this way.
//!
//! There is no table to read, so of a spec only the options that tune and print apply. The file
//! records its command and has a fingerprint, like any other.

use std::path::Path;

use dabiao_codegen::{Math, MathCost, MathFunction, MathLibrary, Target};
use serde_json::{Value, json};

use super::{FilePrinter, FileSubject, language_of, name_of};
use crate::options::{Message, Setting, message};
use crate::sources::spec::Language;
use crate::sources::{Error, FrontEnd, Remark, Spec};

const BITS: Setting = Setting::named("BITS");
const LIBM: Setting = Setting::named("LIBM");

/// The extensions of a file that is compiled by itself, and not included.
const SOURCE_EXTENSIONS: [&str; 4] = ["c", "cc", "cpp", "cxx"];

const FPU_NOTE: &str = "on a core with a floating-point unit, these functions save flash, but \
    most take longer than libm's";

const AVR_NOTE: &str = "avr-libc's own functions are a third of the size of these, and \
    about as fast: on an AVR, these only give you the same bits as on other chips";

/// The functions that are wanted, and how.
#[derive(Clone)]
pub(crate) struct MathRequest {
    pub functions: Vec<MathFunction>,
    pub bits: Option<u32>,
    /// Whether the functions have libm's own names, in a source file.
    pub replaces_libm: bool,
    pub spec: Spec,
}

impl MathRequest {
    /// The spec's options that apply.
    pub const OPTIONS: [Setting; 5] =
        [Spec::LANG, Spec::SECTION, Spec::TARGET, Spec::NAME, Spec::PREFER];

    /// Makes and proves the functions.
    pub fn generate(&self, front_end: &dyn FrontEnd) -> Result<MathLibrary, Error> {
        let math = Math::new(&self.spec.table_name(), self.functions.iter().copied())?
            .target(self.target());
        let math = self.spec.prefer.into_iter().fold(math.bits(self.bits()), Math::prefer);
        let library: MathLibrary = {
            let _working = front_end.begin("fitting and proving the functions");
            math.generate()?
        };
        let caveat: Option<&str> = match self.target() {
            Target::Avr => Some(AVR_NOTE),
            target => target.may_have_float_unit().then_some(FPU_NOTE),
        };
        if let Some(caveat) = caveat {
            front_end.note(Remark { place: None, message: message!("{}", caveat) });
        }
        Ok(library)
    }

    fn target(&self) -> Target {
        self.spec.target.unwrap_or_default()
    }

    fn bits(&self) -> u32 {
        self.bits.unwrap_or(Math::DEFAULT_BITS)
    }

    /// The request with all that a file needs. Its path gives what was left open: the language, the
    /// name, and whether it replaces libm. With no path, it is for standard output.
    pub fn for_file(&self, path: Option<&Path>) -> Result<Self, Error> {
        let lang: Option<Language> = self.spec.lang.or_else(|| language_of(path?));
        let extension = path.and_then(Path::extension).unwrap_or_default();
        let is_source: bool =
            SOURCE_EXTENSIONS.iter().any(|one| extension.eq_ignore_ascii_case(one));
        let replaces_libm: bool = self.replaces_libm || (is_source && lang == Some(Language::C));
        let refusal: Option<Message> = match lang {
            None => Some(message!("give {}, or a file that ends in .h, .c or .rs", Spec::LANG)),
            Some(Language::Python | Language::Csv) => {
                Some(message!("libm's functions are written only in C and in Rust"))
            }
            Some(Language::Rust) if replaces_libm => Some(message!("{} is only for C", LIBM)),
            Some(Language::Rust | Language::C) => None,
        };
        refusal.map_or(Ok(()), |why| Err(Error::usage(why)))?;
        let name = match (&self.spec.name, path) {
            (Some(name), _) => Ok(name.clone()),
            (None, Some(path)) => name_of(path),
            (None, None) => {
                Err(message!("give {}, or a file to name the functions after", Spec::NAME))
            }
        };
        let spec = Spec { lang, name: Some(name.map_err(Error::usage)?), ..self.spec.clone() };
        Ok(Self { replaces_libm, spec, ..self.clone() })
    }

    /// The printer, for a request from [`MathRequest::for_file`].
    pub fn printer(&self) -> Result<FilePrinter, Error> {
        let wanted = MathFunction::all().filter(|function| self.functions.contains(function));
        let names: Vec<String> = wanted.map(|function| function.to_string()).collect();
        let own: Vec<Setting> =
            [BITS.of(self.bits())].into_iter().chain(self.replaces_libm.then_some(LIBM)).collect();
        FilePrinter::new(&self.spec, FileSubject::Math(names, own), None)
    }

    /// The whole file, for a request from [`MathRequest::for_file`].
    pub fn text(&self, printer: &FilePrinter, library: &MathLibrary) -> String {
        let library: MathLibrary = library.clone().with_lookup(|lookup| printer.prepared(lookup));
        printer.with_fingerprint(&match self.spec.lang {
            Some(Language::Rust) => library.to_rust(),
            _ if self.replaces_libm => library.to_libm(),
            _ => library.to_c(),
        })
    }

    /// The report that `--json` prints.
    pub fn report(&self, library: &MathLibrary) -> Value {
        let row = |cost: MathCost| {
            json!({
                "function": cost.function.name(),
                "flash_alone_bytes": cost.flash_alone,
                "flash_added_bytes": cost.flash_added,
                "cycles": cost.cycles,
                "instructions": cost.instructions,
            })
        };
        json!({
            "target": self.target().to_string(),
            "bits": self.bits(),
            "flash_bytes": library.flash(),
            "functions": library.costs().into_iter().map(row).collect::<Value>(),
        })
    }
}
