//! Prints a lookup as a file that records the command which makes it, and its fingerprint.
//!
//! The command is rebuilt from the spec, with each option in one spelling and one order:
//!
//! ```text
//! dabiao-gen pack /home/me/p.csv --labels --keys -o src/p.h        as it was typed
//! dabiao-gen pack p.csv --lang c --name p --keys --labels          as it is recorded
//! ```
//!
//! The file's own path is no part of that command, so the text is the same wherever it is written.
//! That path gives only the defaults for `--lang` and `--name`.

use std::path::{Path, PathBuf};

use dabiao_codegen::{Extra, Lookup, Name, Section};

use super::fingerprint::{self, Freshness, InputHashes, StoredFile};
use crate::options::{Message, OptionSet, OptionWord, Setting, message};
use crate::sources::font::Characters;
use crate::sources::literals::CodeLanguage;
use crate::sources::loaded::TypesOrigin;
use crate::sources::spec::Language;
use crate::sources::{Error, Loaded, Source, Spec, bail};
use crate::text::Quoted;

/// What a file is made of.
pub(crate) enum FileSubject<'a> {
    Table(&'a Loaded),
    /// A built-in problem, with its own options.
    Problem(String, Vec<Setting>),
    /// libm's functions with these names, and their own options.
    Math(Vec<String>, Vec<Setting>),
}

/// All that a file's text depends on, besides its lookup.
pub(crate) struct FilePrinter {
    /// The generator's printer for the language.
    print: fn(&Lookup) -> String,
    name: Option<Name>,
    section: Option<Section>,
    is_compact: bool,
    /// The command that the file records.
    words: Vec<String>,
    /// How many of those words stand before its options.
    opening_words: usize,
    /// A function with its arguments, which the file records instead of a command.
    call: Option<(&'static str, Vec<String>)>,
    inputs: InputHashes,
}

impl FilePrinter {
    /// `stored` is the file that a check is for. The error is for options or texts that the
    /// language cannot take.
    pub fn new(
        spec: &Spec,
        subject: FileSubject<'_>,
        stored: Option<&StoredFile>,
    ) -> Result<Self, Error> {
        let mut settings: Vec<Setting> = recorded(spec, stored);
        let (verb, opening, table): (&str, Vec<String>, Option<&Loaded>) = match subject {
            FileSubject::Table(loaded) => ("pack", file_words(&spec.source), Some(loaded)),
            FileSubject::Problem(name, own) => {
                settings.extend(own);
                ("emit", vec![name], None)
            }
            FileSubject::Math(names, own) => {
                settings.extend(own);
                ("math", names, None)
            }
        };
        table.map_or(Ok(()), |loaded| check_texts(loaded, spec))?;
        let options: Vec<String> =
            settings.iter().flat_map(|setting| setting.arguments("")).collect();
        // One input has many spellings, so its values stand for it.
        let mut values = table.into_iter().flat_map(Loaded::identity).peekable();
        let types: Option<String> = table.and_then(|one| one.types_from(TypesOrigin::SourceText));
        let named: String = if values.peek().is_none() { opening.join(" ") } else { String::new() };
        let inputs = InputHashes::new(
            [verb, &named].into_iter().chain(options.iter().map(String::as_str)),
            values,
            types.as_deref(),
        );
        let opening_words: usize = 2 + opening.len();
        let words: Vec<String> =
            [vec!["dabiao-gen".to_owned(), verb.to_owned()], opening, options].concat();
        Ok(Self {
            print: print(spec)?,
            name: spec.name.clone(),
            section: spec.section.clone(),
            is_compact: spec.compact,
            words,
            opening_words,
            call: None,
            inputs,
        })
    }

    /// Whether a stored file was made from the same values and options.
    pub fn freshness_of(&self, file: &StoredFile) -> Freshness {
        file.freshness(self.inputs)
    }

    /// Whether the file is the unedited output of a command for this same input, whatever its
    /// options.
    pub fn has_made(&self, path: &Path) -> bool {
        let opening: &[String] = &self.words[..self.opening_words];
        StoredFile::at(path)
            .is_some_and(|file| file.is_unedited() && file.command.starts_with(opening))
    }

    /// Records a call in place of the command. No command can make a file again whose values were
    /// in a caller's memory.
    pub fn record_call(&mut self, function: &'static str, arguments: Vec<String>) {
        self.call = Some((function, arguments));
    }

    /// The whole file for a lookup.
    pub fn text(&self, lookup: Lookup) -> String {
        self.with_fingerprint(&(self.print)(&self.prepared(lookup)))
    }

    /// The lookup with the file's name, section and command.
    pub(super) fn prepared(&self, lookup: Lookup) -> Lookup {
        let lookup: Lookup = self.name.iter().cloned().fold(lookup, Lookup::renamed);
        let lookup: Lookup = self.section.iter().cloned().fold(lookup, Lookup::in_section);
        let lookup: Lookup = if self.is_compact { lookup.compact() } else { lookup };
        match &self.call {
            Some((function, arguments)) => lookup.made_by_call(function, arguments),
            None => lookup.made_by(&self.words),
        }
    }

    pub(super) fn with_fingerprint(&self, code: &str) -> String {
        fingerprint::with_fingerprint(code, self.inputs)
    }
}

/// Refuses a text with a NUL, where it would be a string of C.
fn check_texts(loaded: &Loaded, spec: &Spec) -> Result<(), Error> {
    let with_nul = loaded.builder.texts.all().iter().find(|text| text.contains(&0));
    if let Some(text) = with_nul.filter(|_| spec.lang == Some(Language::C) && !spec.compress) {
        let text = Quoted(text);
        bail!(
            "the text {text} has a NUL, which would end it in C; {} gives each text its length",
            Spec::COMPRESS
        );
    }
    Ok(())
}

/// The options that decide a file's text, each in one spelling.
fn recorded(spec: &Spec, stored: Option<&StoredFile>) -> Vec<Setting> {
    let with = Extra::CHOICES.iter().filter_map(|(word, _)| Extra::parse(word).ok());
    let with: Vec<Extra> = with.filter(|extra| spec.with.contains(extra)).collect();
    let movable = |one: &Characters| {
        one.file().map_or(one.clone(), |path| Characters::File(movable_path(path)))
    };
    let chars: Vec<Characters> = spec.chars.iter().map(movable).collect();
    let mut settings: Vec<Setting> = Spec { with, chars, timeout: None, ..spec.clone() }.settings();
    let place_of =
        |option: Setting, all: &[Setting]| all.iter().position(|one| one.name == option.name);
    if let (Source::Formula(text), Some(at)) = (&spec.source, place_of(Spec::DOMAIN, &settings)) {
        settings.insert(at, Source::FORMULA.of(text));
    }
    // A compiler's flags differ from one machine to the next, and what they do to the table shows
    // in its values. So a check takes them from the file.
    let flag: Vec<String> = Spec::CC.arguments("");
    let theirs = stored
        .into_iter()
        .flat_map(|file| &file.command)
        .skip_while(|&word| *word != flag[0])
        .nth(1);
    if let Some((at, theirs)) = place_of(Spec::CC, &settings).zip(theirs) {
        settings[at] = Spec::CC.of(theirs);
    }
    settings.into_iter().chain(spec.hints.settings()).collect()
}

/// The words of the command that name the input's file.
fn file_words(source: &Source) -> Vec<String> {
    let movable = |path: &Path| movable_path(path).display().to_string();
    match source {
        Source::File(path) => vec![movable(path)],
        Source::Function(path) => Source::FUNCTION.of(movable(path)).arguments(""),
        Source::Formula(_) | Source::Memory(_) => Vec::new(),
    }
}

/// The generator's printer for the spec's language.
fn print(spec: &Spec) -> Result<fn(&Lookup) -> String, Error> {
    match spec.lang {
        Some(Language::Rust) => Ok(Lookup::to_rust),
        Some(Language::C) => Ok(Lookup::to_c),
        Some(Language::Python) if spec.section.is_none() => Ok(Lookup::to_python),
        Some(Language::Python) => {
            Err(Error::usage(message!("Python has no linker, so it takes no {}", Spec::SECTION)))
        }
        Some(Language::Csv) | None => Err(Error::usage(message!(
            "{} is only for `emit game`: a CSV cannot hold a packed lookup",
            Spec::LANG.of("csv")
        ))),
    }
}

/// A spelling of an input that does not depend on where its project lies. A relative path is one
/// already. An absolute one becomes the file's name, which finds it from its own folder.
fn movable_path(path: &Path) -> PathBuf {
    let is_device: bool = path.parent().is_some_and(|folder| {
        ["/dev", "/dev/fd", "/proc/self/fd"].map(Path::new).contains(&folder)
    });
    match path.file_name().filter(|_| path.has_root() && !is_device) {
        // Alone, it would be taken for an option.
        Some(name) if name.as_encoded_bytes().starts_with(b"-") => Path::new(".").join(name),
        Some(name) => name.into(),
        None => path.into(),
    }
}

/// The language that a file's extension stands for.
pub(crate) fn language_of(file: &Path) -> Option<Language> {
    match CodeLanguage::of_file(file) {
        Some(CodeLanguage::C) => Some(Language::C),
        Some(CodeLanguage::Rust) => Some(Language::Rust),
        Some(CodeLanguage::Python) => Some(Language::Python),
        _ => file.extension()?.eq_ignore_ascii_case("csv").then_some(Language::Csv),
    }
}

/// The table's name, from the file's stem: `type_k` for `type-k.h`. The error is for a stem that
/// makes no valid name.
pub(crate) fn name_of(file: &Path) -> Result<Name, Message> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let name: String = stem.replace(['-', '.', ' '], "_");
    name.parse().map_err(|why| message!("give {}, since {why}", Spec::NAME))
}
