//! The optional items of a generated file.

use crate::Name;
use crate::program::{Getter, IntType, Interval, Parameter, Program, Purpose, Signature};

pub(crate) const COUNT_SUMMARY: &str = "The number of entries, or of keys that have one.";
pub(crate) const ENTRIES_SUMMARY: &str = "Each key with its value.";
pub(crate) const SPELLING_SUMMARY: &str = "A label as it was spelled.";

#[derive(Clone, Debug, Default)]
pub(crate) struct Extras {
    pub count: Option<u64>,
    pub copier: Option<Copier>,
    pub many: Option<Many>,
    pub entries: Option<EntryList>,
}

/// A map's keys by their place. The private getter `by_place` has their values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EntryList {
    pub count: usize,
    pub keys: EntryKeys,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum EntryKeys {
    /// The helper gives each from its place.
    Numbers { helper: usize },
    /// They are among the program's texts, and the helper gives where each starts.
    Texts { helper: usize },
}

impl EntryKeys {
    /// The name of the private function that gives a key by its place.
    pub fn function(self, program: &Program) -> String {
        match self {
            Self::Numbers { helper } => program.helpers[helper].name.clone(),
            Self::Texts { .. } => Purpose::Keys.accessor(),
        }
    }
}

/// `NAME_many` takes whole blocks of keys through the stages of a straightened getter, and any
/// others through `NAME_get`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Many {
    pub key: IntType,
    /// The number of that getter. A small core has none, since it would gain nothing.
    pub straightened: Option<usize>,
}

impl Many {
    /// The name of the array for each of these parameters.
    pub fn arrays(parameters: &[Parameter]) -> Vec<String> {
        match parameters {
            [_] => vec!["keys".to_owned()],
            _ => parameters.iter().map(|one| format!("{}_keys", one.name)).collect(),
        }
    }

    pub fn summary(name: &Name) -> String {
        format!("Writes to `out` what `{name}_get` gives for each of the keys.")
    }
}

/// `NAME_copy` is a loop around a proved getter of one argument. The loop is tested, not proved.
#[derive(Clone, Debug)]
pub(crate) struct Copier {
    pub getter: Signature,
    pub ty: IntType,
    /// The arguments for which that has a value.
    pub indices: Interval,
}

impl Copier {
    pub fn calling(getter: &Getter) -> Self {
        let (ty, domain) = (getter.parameters[0].ty, getter.parameters[0].domain);
        let indices: Interval = if getter.can_fail() { domain } else { ty.interval() };
        Self { getter: getter.signatures[0].clone(), ty, indices }
    }

    /// For a language in which `out` knows its own length.
    pub fn documentation_with_length(&self) -> Vec<String> {
        let too_short: String = "It also fails if `out` is too short for them.".to_owned();
        [self.documentation(), vec![too_short]].concat()
    }

    pub fn documentation(&self) -> Vec<String> {
        let order: &str = if self.getter.is_private { ", in row-major order" } else { "" };
        let Interval { least, most } = self.indices;
        vec![
            format!("Writes `count` entries to `out`, from the one at `first` on{order}."),
            format!("It fails, and writes nothing, unless they all lie from {least} to {most}."),
        ]
    }
}
