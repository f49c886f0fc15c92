//! Makes clap's arguments from the declarations of the options.
//!
//! A command flattens a [`ParsedOptions`] into its own arguments, and an [`OptionSelection`] says
//! which of the declared options it takes. `pack` takes all of a `Spec`'s, `emit` only those that
//! tune and print, and `lookup` only those that read a table.

use std::marker::PhantomData;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, ValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use super::Failure;
use crate::options::{GivenValue, OptionDeclaration, OptionForm, OptionSet, Setting};
use crate::sources::spec::{OptionScope, PackStage};
use crate::sources::{Source, Spec};
use crate::text::Hints;

/// Which options a command takes, and under which names.
pub(super) trait OptionSelection {
    /// The struct whose options are selected from.
    type All: OptionSet;

    fn takes(_: &OptionDeclaration<Self::All>) -> bool {
        true
    }

    /// What to put before an option's name, such as `table-`.
    fn prefix(_name: &str) -> &'static str {
        ""
    }
}

/// The options of a selection, as a user has given them.
pub(super) struct ParsedOptions<Chosen: OptionSelection>(pub Chosen::All, PhantomData<Chosen>);

/// All the options that say how a file of text is written.
pub(super) struct AllHints;

impl OptionSelection for AllHints {
    type All = Hints;
}

/// All of a spec's options.
pub(super) struct ForPack;

impl OptionSelection for ForPack {
    type All = Spec;
}

/// Makes an [`OptionSelection`] of a spec's options that belong to these stages.
macro_rules! stages {
    ($Name:ident: $stages:pat) => {
        pub(super) struct $Name;

        impl OptionSelection for $Name {
            type All = Spec;

            fn takes(option: &OptionDeclaration<Spec>) -> bool {
                let OptionScope(stage, ..) = option.scope;
                matches!(stage, $stages)
            }
        }
    };
}

stages!(ForEmit: PackStage::Tuning | PackStage::Printing);
stages!(ForBench: PackStage::Reading | PackStage::Compiling | PackStage::Tuning | PackStage::Searching);

/// Where a table's values come from.
#[derive(Args)]
#[group(skip)]
pub(super) struct SourceArguments {
    /// The table: a list of numbers (decimal or 0x hex, row after row), a CSV, a font, or source or
    /// object code with an array. `-` is standard input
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
    hints: ParsedOptions<AllHints>,
}

impl SourceArguments {
    /// The whole spec: this source, with the command's other options.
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
fn name_of<Chosen: OptionSelection>(name: &'static str, given: GivenValue) -> String {
    Chosen::prefix(name).to_owned() + &Setting { name, given }.flag()
}

/// clap's argument for an option, or the two for a switch.
fn arguments<Chosen: OptionSelection>(option: &'static OptionDeclaration<Chosen::All>) -> Vec<Arg> {
    let named = |given: GivenValue| {
        let help: &str = option.help(&given);
        let name: String = name_of::<Chosen>(option.name, given);
        Arg::new(name.clone()).long(name).help(help)
    };
    let own: Arg = named(GivenValue::Yes);
    let with_value = |value_name: &'static str| {
        own.clone().value_name(value_name).value_parser(parser(option)).allow_negative_numbers(true)
    };
    vec![match option.form {
        OptionForm::Flag => own.action(ArgAction::SetTrue),
        OptionForm::Switch => {
            let opposite: Arg = named(GivenValue::No).conflicts_with(own.get_id());
            return [own, opposite].map(|flag| flag.action(ArgAction::SetTrue)).into();
        }
        OptionForm::One(value_name) => with_value(value_name),
        OptionForm::AnyText(value_name) => with_value(value_name).allow_hyphen_values(true),
        OptionForm::Several(value_name) => with_value(value_name).action(ArgAction::Append),
        OptionForm::List(value_name) => with_value(value_name)
            .action(ArgAction::Append)
            .value_delimiter(',')
            .allow_hyphen_values(option.choices.is_empty()),
    }]
}

/// A parser that tries a word on a scratch copy of the options, and passes it on unchanged if it is
/// taken. A bad value is thus reported by clap, with the argument's name.
fn parser<All: OptionSet>(option: &'static OptionDeclaration<All>) -> ValueParser {
    let choice = |&(word, meaning): &(&'static str, &'static str)| {
        let plain = PossibleValue::new(word);
        if meaning.is_empty() { plain } else { plain.help(meaning) }
    };
    let set = option.set;
    match option.choices {
        [] => ValueParser::new(move |word: &str| {
            set(&mut All::default(), &GivenValue::Word(word.to_owned())).map(|()| word.to_owned())
        }),
        choices => PossibleValuesParser::new(choices.iter().map(choice)).into(),
    }
}

/// The declarations of the options that a selection takes.
fn taken<Chosen: OptionSelection>() -> impl Iterator<Item = &'static OptionDeclaration<Chosen::All>>
{
    Chosen::All::DECLARATIONS.iter().filter(|option| Chosen::takes(option))
}

impl<Chosen: OptionSelection> Args for ParsedOptions<Chosen> {
    fn augment_args(command: Command) -> Command {
        command.args(taken::<Chosen>().flat_map(arguments::<Chosen>))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<Chosen: OptionSelection> FromArgMatches for ParsedOptions<Chosen> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut declared = Self(Chosen::All::default(), PhantomData);
        declared.update_from_arg_matches(matches).map(|()| declared)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for option in taken::<Chosen>() {
            let is_set = |given: &GivenValue| {
                matches.get_flag(&name_of::<Chosen>(option.name, given.clone()))
            };
            let words = || {
                matches
                    .get_many::<String>(&name_of::<Chosen>(option.name, GivenValue::Yes))
                    .into_iter()
                    .flatten()
            };
            let values: Vec<GivenValue> = match option.form {
                OptionForm::Flag => [GivenValue::Yes].into_iter().filter(is_set).collect(),
                OptionForm::Switch => {
                    [GivenValue::Yes, GivenValue::No].into_iter().filter(is_set).collect()
                }
                _ => words().cloned().map(GivenValue::Word).collect(),
            };
            let set = values.iter().try_for_each(|given| (option.set)(&mut self.0, given));
            set.map_err(|reason| {
                clap::Error::raw(clap::error::ErrorKind::ValueValidation, reason)
            })?;
        }
        Ok(())
    }
}
