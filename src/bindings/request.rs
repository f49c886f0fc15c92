//! Fills in a `Spec` from the keywords of Python's `pack`.
//!
//! The keywords come from the same declarations as the command's options, so `--max-error 1.5` is
//! `max_error=1.5`. Python passes each value as words, which the command line's parsers then read.
//! A message that names an option is spelled with its keyword.

use std::io;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use crate::options::{GivenValue, OptionDeclaration, OptionForm, OptionSet, Setting};
use crate::sources::formula::DomainGrid;
use crate::sources::memory::HeldArray;
use crate::sources::{self, ErrorKind, Source, Spec};
use crate::text::{Hints, Quoted};

/// Why a request has failed. Each variant stands for one kind of Python exception.
#[derive(Debug)]
pub enum RequestError {
    /// A value is wrong, or some values do not go together.
    Value(String),
    /// A keyword is unknown, or has been given the wrong kind of value.
    Type(String),
    /// A file could not be written.
    Io(io::Error),
}

/// An option of `pack`.
pub struct Keyword {
    /// The keyword as a caller writes it.
    pub name: String,
    /// The command's help for the option, in which other options are still spelled as flags.
    pub help: &'static str,
    /// Each word that the option takes. Empty if it takes any.
    pub choices: Vec<&'static str>,
    form: OptionForm,
}

/// What is to be packed, and how.
#[derive(Clone, Default)]
pub struct Request(pub(super) Spec);

/// Every option, in the order of their declarations.
pub fn keywords() -> Vec<Keyword> {
    fn of<All: OptionSet>(option: &OptionDeclaration<All>) -> Keyword {
        let choices: Vec<&str> = option.choices.iter().map(|&(word, _)| word).collect();
        Keyword {
            name: keyword(option.name),
            help: option.help(&GivenValue::Yes),
            choices,
            form: option.form,
        }
    }
    Spec::DECLARATIONS.iter().map(of).chain(Hints::DECLARATIONS.iter().map(of)).collect()
}

/// The keyword for an option's name. `with` is reserved in Python, so it becomes `with_`.
fn keyword(name: &str) -> String {
    name.to_lowercase() + if name == Spec::WITH.name { "_" } else { "" }
}

fn is_flag(form: OptionForm) -> bool {
    matches!(form, OptionForm::Flag | OptionForm::Switch)
}

/// Spells an option as a call has it: `max_error=`, `header=False` or `type="text"`. One that is no
/// keyword in Python, such as `plot` or `formula`, stays a bare word.
pub(super) fn spelled(setting: &Setting) -> String {
    let name: String = keyword(setting.name);
    match &setting.given {
        GivenValue::Yes => match form_of(&name) {
            Ok(form) if is_flag(form) => format!("{name}=True"),
            Ok(_) => format!("{name}="),
            Err(_) => name,
        },
        GivenValue::No => format!("{name}=False"),
        GivenValue::Word(word) if word.parse().is_ok_and(f64::is_finite) => {
            format!("{name}={word}")
        }
        // Messages write the empty word as a shell takes it.
        GivenValue::Word(word) if word == "''" => format!("{name}=\"\""),
        GivenValue::Word(word) => format!("{name}={word:?}"),
    }
}

impl From<sources::Error> for RequestError {
    fn from(error: sources::Error) -> Self {
        let mut lines: Vec<String> = vec![error.spelled(spelled)];
        lines.extend(error.quoted.iter().map(|line| format!("  {line}")));
        if let ErrorKind::Mistyped(place) = error.cause {
            lines.push(format!("  {}^", " ".repeat(place)));
        }
        Self::Value(lines.join("\n"))
    }
}

impl Request {
    /// Sets an option to `True` or `False`. One that takes a value gets the word `true` or `false`.
    pub fn set_truth(&mut self, name: &str, is_on: bool) -> Result<(), RequestError> {
        match is_flag(form_of(name)?) {
            true => self.set(name, &if is_on { GivenValue::Yes } else { GivenValue::No }),
            false => self.set_words(name, &[is_on.to_string()]),
        }
    }

    /// Sets an option to these values. If it takes only one, they are joined with commas, as the
    /// sizes of a shape are.
    pub fn set_words(&mut self, name: &str, words: &[String]) -> Result<(), RequestError> {
        let words: Vec<String> = match form_of(name)? {
            OptionForm::Flag | OptionForm::Switch => {
                return Err(RequestError::Type(format!("{name} takes True or False")));
            }
            OptionForm::One(_) | OptionForm::AnyText(_) => vec![words.join(",")],
            OptionForm::Several(_) => words.to_vec(),
            OptionForm::List(_) => {
                words.iter().flat_map(|word| word.split(',')).map(str::to_owned).collect()
            }
        };
        words.into_iter().try_for_each(|word| self.set(name, &GivenValue::Word(word)))
    }

    fn set(&mut self, name: &str, given: &GivenValue) -> Result<(), RequestError> {
        fn set_in<All: OptionSet>(
            all: &mut All,
            name: &str,
            given: &GivenValue,
        ) -> Result<(), String> {
            let mut named = All::DECLARATIONS.iter().filter(|option| keyword(option.name) == name);
            named.try_for_each(|option| (option.set)(all, given))
        }
        let set = set_in(&mut self.0, name, given).and(set_in(&mut self.0.hints, name, given));
        let word = Quoted(given.word().as_bytes());
        set.map_err(|reason| RequestError::Value(format!("{name} is {word}: {reason}")))
    }

    /// Takes the values from a file, which is read as the command reads it.
    pub fn take_file(&mut self, path: PathBuf) {
        self.0.source = Source::File(path);
    }

    /// Takes the values from a formula.
    pub fn take_formula(&mut self, text: String) {
        self.0.source = Source::Formula(text);
    }

    /// Takes the values from the function `compute` in a file of C, C++ or Rust.
    pub fn take_function(&mut self, path: PathBuf) {
        self.0.source = Source::Function(path);
    }

    /// Takes the values from an array of the caller's.
    pub fn take_array(&mut self, array: HeldArray) {
        self.0.source = Source::Memory(Arc::new(array));
    }

    /// The range of each argument over which the caller is to run a function of its own. The
    /// options are checked first, since running the function may take long.
    pub fn domain(&self) -> Result<Vec<RangeInclusive<i128>>, RequestError> {
        let mut request: Self = self.clone();
        request.take_array(HeldArray { function: Some(String::new()), ..HeldArray::default() });
        request.0.validate()?;
        Ok(DomainGrid::new(&self.0.domain)?.ranges())
    }
}

fn form_of(name: &str) -> Result<OptionForm, RequestError> {
    let unknown =
        || RequestError::Type(format!("pack() got an unexpected keyword argument '{name}'"));
    keywords().iter().find(|one| one.name == name).map(|one| one.form).ok_or_else(unknown)
}
