//! The optional items of a generated file, which `--with` asks for.
//!
//! Packing decides which there are and proves what they call. Each printer then writes them by
//! hand, from what is recorded here. Their doc comments are here too, so that all languages say the
//! same.

use crate::Name;
use crate::program::{Getter, IntType, Interval, Parameter, Program, Signature, TextPurpose};

/// The doc comment of `NAME_COUNT`.
pub(crate) const COUNT_SUMMARY: &str = "The number of entries, or of keys that have one.";
/// The doc comment of `NAME_entries`.
pub(crate) const ENTRIES_SUMMARY: &str = "Each key with its value.";
/// The doc comment of `NAME_pointer`.
pub(crate) const POINTER_SUMMARY: &str =
    "A place in the table, to move, compare and subtract as a pointer. No entry is at 0.";
/// The doc comment of `NAME_text`.
pub(crate) const SPELLING_SUMMARY: &str = "The label as it was spelled in the table.";

/// The optional items that a lookup has. `NAME_text` is not listed: it is there if the program has
/// the labels' spellings.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extras {
    /// The value of `NAME_COUNT`.
    pub count: Option<u64>,
    pub copy: Option<CopyLoop>,
    pub many: Option<Many>,
    pub entries: Option<EntryList>,
    pub pointers: Option<Pointers>,
}

/// `NAME_pointer` and the constants of that type, which go with the getter `NAME_read`.
#[derive(Clone, Debug)]
pub(crate) struct Pointers {
    pub ty: IntType,
    /// What follows the table's name in each constant's.
    pub names: Vec<String>,
    /// Each constant's value, and its doc comment.
    pub values: Vec<(i128, String)>,
}

impl Pointers {
    pub fn add(&mut self, name: String, value: i128, summary: String) {
        self.names.push(name);
        self.values.push((value, summary));
    }

    /// Each constant's whole name, its value and its doc comment.
    pub fn constants<'a>(
        &'a self,
        table: &'a Name,
    ) -> impl Iterator<Item = (String, i128, &'a str)> {
        let all = self.names.iter().zip(&self.values);
        all.map(move |(name, (value, summary))| (format!("{table}_{name}"), *value, &**summary))
    }
}

/// What `NAME_entries` needs: a map's keys by their place. The private getter `by_place` gives
/// their values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EntryList {
    pub count: usize,
    pub keys: EntryKeys,
}

/// How the key at a place is found.
#[derive(Clone, Copy, Debug)]
pub(crate) enum EntryKeys {
    /// The helper returns the key.
    Numbers { helper: usize },
    /// The keys are among the program's texts, and the helper returns where one starts.
    Texts { helper: usize },
}

impl EntryKeys {
    /// The name of the private function that gives a key by its place.
    pub fn function(self, program: &Program) -> String {
        match self {
            Self::Numbers { helper } => program.helpers[helper].name.clone(),
            Self::Texts { .. } => TextPurpose::Keys.accessor(),
        }
    }
}

/// What `NAME_many` needs. It takes whole blocks of keys through the stages of a branch-free
/// getter, and the keys that are left over through `NAME_get`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Many {
    /// The type of the elements of the caller's arrays.
    pub key: IntType,
    /// The number of the branch-free getter. A microcontroller has none, since it would gain
    /// nothing.
    pub branch_free: Option<usize>,
}

impl Many {
    /// The name of the array for each of these parameters.
    pub fn arrays(parameters: &[Parameter]) -> Vec<String> {
        match parameters {
            [_] => vec!["keys".to_owned()],
            _ => parameters.iter().map(|one| format!("{}_keys", one.name)).collect(),
        }
    }

    /// The doc comment of `NAME_many`.
    pub fn summary(name: &Name) -> String {
        format!("Writes to `out` what `{name}_get` gives for each of the keys.")
    }
}

/// What `NAME_copy` needs. It is a loop around a proved getter of one argument. The loop is tested,
/// not proved.
#[derive(Clone, Debug)]
pub(crate) struct CopyLoop {
    /// `NAME_get`, or for several dimensions the private getter that takes a row-major place.
    pub getter: Signature,
    /// The type of the getter's argument.
    pub ty: IntType,
    /// The arguments for which the getter has a value. With a default, a clamp or a wrap, that is
    /// all of `ty`.
    pub indices: Interval,
    /// Whether some of those lie outside the table.
    reaches_outside: bool,
}

impl CopyLoop {
    pub fn calling(getter: &Getter) -> Self {
        let (ty, domain) = (getter.parameters[0].ty, getter.parameters[0].domain);
        let indices: Interval = if getter.can_fail() { domain } else { ty.interval() };
        let reaches_outside: bool = indices != domain;
        Self { getter: getter.signatures[0].clone(), ty, indices, reaches_outside }
    }

    /// The doc comment for a language in which `out` knows its own length.
    pub fn documentation_with_length(&self, name: &Name) -> Vec<String> {
        let too_short: String = "It also fails if `out` is too short.".to_owned();
        [self.documentation(name), vec![too_short]].concat()
    }

    /// The doc comment of `NAME_copy`.
    pub fn documentation(&self, name: &Name) -> Vec<String> {
        let order: &str = if self.getter.is_private { ", counted in row-major order" } else { "" };
        let Interval { least, most } = self.indices;
        let summary: String =
            format!("Writes `count` entries to `out`, from index `first` on{order}.");
        let outside: Option<String> = self
            .reaches_outside
            .then(|| format!("An index outside the table gets what `{name}_get` gives for it."));
        let failure: String = format!(
            "The call fails, and writes nothing, unless each index is from {least} to {most}."
        );
        [Some(summary), outside, Some(failure)].into_iter().flatten().collect()
    }
}
