//! Options that are declared once, and that each front end presents in its own way.
//!
//! [`options!`] declares a struct with one line for each option: its help, its field, its name and
//! the form of its value. The command line makes clap's arguments from those declarations, and
//! Python its keywords. `values` converts each field to and from the words that a user gives.
//!
//! An error deep in a reader often has to name an option, without knowing how the user would write
//! it. So a [`Message`] holds the option as a [`Setting`], and the front end spells it at the end:
//!
//! ```text
//! message!("give {}", Hints::HEADER)
//!
//! give --header          for a file of queries
//! give --table-header    for the table of `dabiao lookup`
//! give header=True       in Python
//! ```

mod message;
mod values;

pub(crate) use message::{Message, MessageBuilder, message};
pub(crate) use values::{OptionField, OptionWord};

/// An option by its identity, with what is given for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Setting {
    /// The name of the option's constant, such as `KEY_TYPE`.
    pub name: &'static str,
    pub given: GivenValue,
}

/// What a user gives for one occurrence of an option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum GivenValue {
    /// A flag that is set. A message also uses this to name an option without any value.
    Yes,
    /// The negated form of a switch, such as `--no-header`.
    No,
    Word(String),
}

impl Setting {
    pub const fn named(name: &'static str) -> Self {
        Self { name, given: GivenValue::Yes }
    }

    /// The switch turned off.
    pub fn negated(&self) -> Self {
        Self { name: self.name, given: GivenValue::No }
    }

    /// The option with this value, as in `--key-type text`.
    pub fn of(&self, word: impl ToString) -> Self {
        Self { name: self.name, given: GivenValue::Word(word.to_string()) }
    }

    /// The option's name on a command line, without the dashes before it: `no-header` or
    /// `key-type`.
    pub fn flag(&self) -> String {
        let negation: &str = if self.given == GivenValue::No { "no-" } else { "" };
        negation.to_owned() + &self.name.to_lowercase().replace('_', "-")
    }

    /// The words that give this setting on a command line, with `prefix` before the option's name.
    pub fn arguments(&self, prefix: &str) -> Vec<String> {
        let flag: String = format!("--{prefix}{}", self.flag());
        match &self.given {
            GivenValue::Word(word) => vec![flag, word.clone()],
            GivenValue::Yes | GivenValue::No => vec![flag],
        }
    }
}

/// How an option takes its value. Each string is the value's name in the help, such as `FILE`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OptionForm {
    /// No value: the option is there or not.
    Flag,
    /// On, off or left open, as with `--header` and `--no-header`. Its doc comment has one line of
    /// help for each of the two.
    Switch,
    /// One value.
    One(&'static str),
    /// One value, which may start with a dash.
    AnyText(&'static str),
    /// The option is repeated for each value.
    Several(&'static str),
    /// Values with commas between them.
    List(&'static str),
}

/// All that a front end needs to know of one option of the struct `All`.
pub(crate) struct OptionDeclaration<All: OptionSet> {
    pub name: &'static str,
    pub form: OptionForm,
    /// Where the option applies.
    pub scope: All::OptionScope,
    /// The option's doc comment, line by line and as one paragraph. [`Self::help`] reads them.
    pub doc_lines: &'static [&'static str],
    pub doc: &'static str,
    /// Each word that the option takes, with its meaning. Empty if it takes any.
    pub choices: &'static [(&'static str, &'static str)],
    /// Parses a value into the option's field. The error says what the option takes.
    pub set: fn(&mut All, &GivenValue) -> Result<(), String>,
    /// What has been given for the option, in a form that `set` takes.
    pub get: fn(&All) -> Vec<GivenValue>,
}

impl<All: OptionSet> OptionDeclaration<All> {
    /// The help for the option, or with [`GivenValue::No`] for the negated form of a switch.
    pub fn help(&self, given: &GivenValue) -> &'static str {
        match self.form {
            OptionForm::Switch => self.doc_lines[usize::from(*given == GivenValue::No)].trim(),
            _ => self.doc.trim(),
        }
    }
}

/// A struct of options, as [`options!`] declares one.
pub(crate) trait OptionSet: Default + 'static {
    /// What each declaration says of where its option applies, or `()` if all apply everywhere.
    type OptionScope;

    const DECLARATIONS: &'static [OptionDeclaration<Self>];

    /// The options that are given, in the order of their declarations.
    fn settings(&self) -> Vec<Setting> {
        let of_one = |one: &OptionDeclaration<Self>| {
            let (name, mut values) = (one.name, (one.get)(self));
            if let (OptionForm::List(_), [_, ..]) = (one.form, &values[..]) {
                let words: Vec<&str> = values.iter().map(GivenValue::word).collect();
                values = vec![GivenValue::Word(words.join(","))];
            }
            values.into_iter().map(move |given| Setting { name, given })
        };
        Self::DECLARATIONS.iter().flat_map(of_one).collect()
    }
}

impl GivenValue {
    /// The value, or an empty word for a flag or a switch.
    pub fn word(&self) -> &str {
        if let Self::Word(word) = self { word } else { "" }
    }
}

/// Declares a struct of options.
///
/// The fields in `struct` are plain ones. Each line after `options in` becomes a field too, with a
/// constant that names it in a message, and an entry of [`OptionSet::DECLARATIONS`]. The line's doc
/// comment is the option's help.
///
/// ```text
/// /// Put the data in this linker section
/// section: Option<Section> => SECTION, One("SECTION"), scope;
/// field    type               constant form
/// ```
macro_rules! options {
    (
        $(#[$attribute:meta])*
        struct $All:ident { $($(#[$plain_attribute:meta])* $plain:ident: $Plain:ty,)* }
        options in $OptionScope:ty {
            $($(#[doc = $help:literal])+ $field:ident: $Type:ty => $NAME:ident, $form:expr, $scope:expr;)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Default)]
        pub(crate) struct $All {
            $($(#[$plain_attribute])* pub $plain: $Plain,)*
            $(pub $field: $Type,)*
        }

        #[allow(dead_code, reason = "some options are in no message")]
        impl $All {
            $(pub const $NAME: $crate::options::Setting =
                $crate::options::Setting::named(stringify!($NAME));)*
        }

        impl $crate::options::OptionSet for $All {
            type OptionScope = $OptionScope;

            const DECLARATIONS: &'static [$crate::options::OptionDeclaration<Self>] = &[$(
                $crate::options::OptionDeclaration {
                    name: stringify!($NAME),
                    form: $form,
                    scope: $scope,
                    doc_lines: &[$($help),+],
                    doc: concat!($($help),+),
                    choices: <$Type as $crate::options::OptionField>::CHOICES,
                    set: |all, given| $crate::options::OptionField::set(&mut all.$field, given),
                    get: |all| $crate::options::OptionField::get(&all.$field),
                }
            ),*];
        }
    };
}

pub(crate) use options;
