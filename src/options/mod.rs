//! Options, apart from the way in which a user gives them.
//!
//! [`options!`] declares each option once: its field, its help and the form of its value. A front end
//! builds its own interface from those declarations. A [`Message`] names an option by its
//! [`Setting`], and the front end spells it, so one reason can read `--header` for a file of queries
//! and `--table-header` for the table beside it.

mod message;
mod values;

pub(crate) use message::{Draft, Message, message};
pub(crate) use values::{Value, Word};

/// An option, with what is given for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Setting {
    /// In capitals, as its constant has it.
    pub name: &'static str,
    pub given: Given,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Given {
    /// A flag, or an option whose value does not matter here.
    Yes,
    No,
    Word(String),
}

impl Setting {
    pub const fn named(name: &'static str) -> Self {
        Self { name, given: Given::Yes }
    }

    pub fn negated(&self) -> Self {
        Self { name: self.name, given: Given::No }
    }

    pub fn of(&self, word: impl ToString) -> Self {
        Self { name: self.name, given: Given::Word(word.to_string()) }
    }

    /// Its name on a command line, without the dashes before it: `no-header` or `key-type`.
    pub fn flag(&self) -> String {
        let negation: &str = if self.given == Given::No { "no-" } else { "" };
        negation.to_owned() + &self.name.to_lowercase().replace('_', "-")
    }

    /// The words that give it on a command line, with `prefix` before its name.
    pub fn arguments(&self, prefix: &str) -> Vec<String> {
        let flag: String = format!("--{prefix}{}", self.flag());
        match &self.given {
            Given::Word(word) => vec![flag, word.clone()],
            Given::Yes | Given::No => vec![flag],
        }
    }
}

/// How an option is given. Each text is what a help calls its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Flag,
    /// Yes or no, with a line of help for each.
    Switch,
    One(&'static str),
    /// One value, which may start with a dash.
    AnyText(&'static str),
    /// Once for each value.
    Several(&'static str),
    /// Values with commas between them.
    List(&'static str),
}

pub(crate) struct Declaration<All: Options> {
    pub name: &'static str,
    pub form: Form,
    pub scope: All::Scope,
    /// The option's doc comment, line by line and as one paragraph. [`Self::help`] reads them.
    pub doc_lines: &'static [&'static str],
    pub doc: &'static str,
    /// Each word that it takes, with its meaning. Empty if it takes any.
    pub choices: &'static [(&'static str, &'static str)],
    /// The error says what the option takes.
    pub set: fn(&mut All, &Given) -> Result<(), String>,
    pub get: fn(&All) -> Vec<Given>,
}

impl<All: Options> Declaration<All> {
    /// The help for the option, or with [`Given::No`] for the negated form of a switch.
    pub fn help(&self, given: &Given) -> &'static str {
        match self.form {
            Form::Switch => self.doc_lines[usize::from(*given == Given::No)].trim(),
            _ => self.doc.trim(),
        }
    }
}

pub(crate) trait Options: Default + 'static {
    /// What else is declared of each option.
    type Scope;

    const DECLARATIONS: &'static [Declaration<Self>];

    /// The options that are given, in the order of their declarations.
    fn settings(&self) -> Vec<Setting> {
        let of_one = |one: &Declaration<Self>| {
            let (name, mut values) = (one.name, (one.get)(self));
            if let (Form::List(_), [_, ..]) = (one.form, &values[..]) {
                let words: Vec<&str> = values.iter().map(Given::word).collect();
                values = vec![Given::Word(words.join(","))];
            }
            values.into_iter().map(move |given| Setting { name, given })
        };
        Self::DECLARATIONS.iter().flat_map(of_one).collect()
    }
}

impl Given {
    pub fn word(&self) -> &str {
        if let Self::Word(word) = self { word } else { "" }
    }
}

/// Declares a struct of options. Each gets a field, a constant that names it in a message, and an
/// entry of [`Options::DECLARATIONS`]. Its doc comment is its help.
macro_rules! options {
    (
        $(#[$attribute:meta])*
        struct $All:ident { $($(#[$plain_attribute:meta])* $plain:ident: $Plain:ty,)* }
        options in $Scope:ty {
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

        impl $crate::options::Options for $All {
            type Scope = $Scope;

            const DECLARATIONS: &'static [$crate::options::Declaration<Self>] = &[$(
                $crate::options::Declaration {
                    name: stringify!($NAME),
                    form: $form,
                    scope: $scope,
                    doc_lines: &[$($help),+],
                    doc: concat!($($help),+),
                    choices: <$Type as $crate::options::Value>::CHOICES,
                    set: |all, given| $crate::options::Value::set(&mut all.$field, given),
                    get: |all| $crate::options::Value::get(&all.$field),
                }
            ),*];
        }
    };
}

pub(crate) use options;
