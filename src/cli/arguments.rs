//! Command-line arguments, made from the declarations of the options.

use std::marker::PhantomData;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, ValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use super::Failure;
use crate::options::{Declaration, Form, Given, Options, Setting};
use crate::sources::spec::{Scope, Stage};
use crate::sources::{Source, Spec};
use crate::text::Hints;

/// Which options a command takes, and under which names.
pub(super) trait Selection {
    type All: Options;

    fn takes(_: &Declaration<Self::All>) -> bool {
        true
    }

    /// What stands before the option of this name.
    fn prefix(_name: &str) -> &'static str {
        ""
    }
}

/// The options of a selection, as a user has given them.
pub(super) struct Declared<Chosen: Selection>(pub Chosen::All, PhantomData<Chosen>);

/// All that can be said of how a file is written.
pub(super) struct AllHints;

impl Selection for AllHints {
    type All = Hints;
}

/// All of a spec's options.
pub(super) struct ForPack;

impl Selection for ForPack {
    type All = Spec;
}

/// Makes a [`Selection`] of a spec's options that belong to these stages.
macro_rules! stages {
    ($Name:ident: $stages:pat) => {
        pub(super) struct $Name;

        impl Selection for $Name {
            type All = Spec;

            fn takes(option: &Declaration<Spec>) -> bool {
                let Scope(stage, ..) = option.scope;
                matches!(stage, $stages)
            }
        }
    };
}

stages!(ForEmit: Stage::Tuning | Stage::Printing);
stages!(ForBench: Stage::Reading | Stage::Compiling | Stage::Tuning | Stage::Searching);

/// Where a table's values come from.
#[derive(Args)]
#[group(skip)]
pub(super) struct SourceArguments {
    /// The table: a list of numbers (decimal or 0x hex, row after row), a CSV, or source or object
    /// code with an array. `-` is standard input
    #[arg(required_unless_present_any = ["formula", "function"])]
    file: Option<PathBuf>,

    /// Compute the values from a formula instead of a file, such as '32767*sin(2*pi*x/1024)'
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, conflicts_with = "function")]
    formula: Option<String>,

    /// Compute the values with the function `compute` in this file of C, C++ or Rust, which is
    /// compiled and run
    #[arg(long, value_name = "FILE")]
    function: Option<PathBuf>,

    #[command(flatten)]
    hints: Declared<AllHints>,
}

impl SourceArguments {
    /// The whole spec that has these other options.
    pub fn with(&self, options: &Spec) -> Result<Spec, Failure> {
        let with_file =
            |option: &str| Err(Failure::Usage(format!("{option} cannot be used with a file")));
        let source: Source = match (self.file.clone(), self.formula.clone(), self.function.clone())
        {
            (Some(_), Some(_), _) => return with_file("--formula"),
            (Some(_), _, Some(_)) => return with_file("--function"),
            (_, Some(text), _) => Source::Formula(text),
            (_, _, Some(path)) => Source::Function(path),
            (file, ..) => file.map(Source::File).unwrap_or_default(),
        };
        Ok(Spec { source, hints: self.hints.0, ..options.clone() })
    }
}

/// An argument's name, which is also its id.
fn name_of<Chosen: Selection>(name: &'static str, given: Given) -> String {
    Chosen::prefix(name).to_owned() + &Setting { name, given }.flag()
}

fn arguments<Chosen: Selection>(option: &'static Declaration<Chosen::All>) -> Vec<Arg> {
    let named = |given: Given| {
        let help: &str = option.help(&given);
        let name: String = name_of::<Chosen>(option.name, given);
        Arg::new(name.clone()).long(name).help(help)
    };
    let own: Arg = named(Given::Yes);
    let with_value = |value_name: &'static str| {
        own.clone().value_name(value_name).value_parser(parser(option)).allow_negative_numbers(true)
    };
    vec![match option.form {
        Form::Flag => own.action(ArgAction::SetTrue),
        Form::Switch => {
            let opposite: Arg = named(Given::No).conflicts_with(own.get_id());
            return [own, opposite].map(|flag| flag.action(ArgAction::SetTrue)).into();
        }
        Form::One(value_name) => with_value(value_name),
        Form::AnyText(value_name) => with_value(value_name).allow_hyphen_values(true),
        Form::Several(value_name) => with_value(value_name).action(ArgAction::Append),
        Form::List(value_name) => with_value(value_name)
            .action(ArgAction::Append)
            .value_delimiter(',')
            .allow_hyphen_values(option.choices.is_empty()),
    }]
}

/// It lets a word through once the option has taken it, so that clap reports one that is refused.
fn parser<All: Options>(option: &'static Declaration<All>) -> ValueParser {
    let choice = |&(word, meaning): &(&'static str, &'static str)| {
        let plain = PossibleValue::new(word);
        if meaning.is_empty() { plain } else { plain.help(meaning) }
    };
    let set = option.set;
    match option.choices {
        [] => ValueParser::new(move |word: &str| {
            set(&mut All::default(), &Given::Word(word.to_owned())).map(|()| word.to_owned())
        }),
        choices => PossibleValuesParser::new(choices.iter().map(choice)).into(),
    }
}

fn taken<Chosen: Selection>() -> impl Iterator<Item = &'static Declaration<Chosen::All>> {
    Chosen::All::DECLARATIONS.iter().filter(|option| Chosen::takes(option))
}

impl<Chosen: Selection> Args for Declared<Chosen> {
    fn augment_args(command: Command) -> Command {
        command.args(taken::<Chosen>().flat_map(arguments::<Chosen>))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<Chosen: Selection> FromArgMatches for Declared<Chosen> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut declared = Self(Chosen::All::default(), PhantomData);
        declared.update_from_arg_matches(matches).map(|()| declared)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for option in taken::<Chosen>() {
            let is_set =
                |given: &Given| matches.get_flag(&name_of::<Chosen>(option.name, given.clone()));
            let words = || {
                matches
                    .get_many::<String>(&name_of::<Chosen>(option.name, Given::Yes))
                    .into_iter()
                    .flatten()
            };
            let values: Vec<Given> = match option.form {
                Form::Flag => [Given::Yes].into_iter().filter(is_set).collect(),
                Form::Switch => [Given::Yes, Given::No].into_iter().filter(is_set).collect(),
                _ => words().cloned().map(Given::Word).collect(),
            };
            let set = values.iter().try_for_each(|given| (option.set)(&mut self.0, given));
            set.map_err(|reason| {
                clap::Error::raw(clap::error::ErrorKind::ValueValidation, reason)
            })?;
        }
        Ok(())
    }
}
