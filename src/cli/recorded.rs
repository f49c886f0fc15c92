//! The options that a generated file records.

use clap::ValueEnum;

/// Each option that was given, with its value unless it is a flag. Their order is part of a file's
/// fingerprint, so those of a release must keep it.
#[derive(Default)]
pub(super) struct Recorded(pub Vec<(&'static str, Option<String>)>);

impl Recorded {
    /// Adds the options that were given a value.
    pub fn with(
        mut self,
        options: impl IntoIterator<Item = (&'static str, Option<String>)>,
    ) -> Self {
        self.0.extend(options.into_iter().filter(|(_, value)| value.is_some()));
        self
    }

    /// Adds the flags that were given.
    pub fn with_flags(mut self, flags: impl IntoIterator<Item = (&'static str, bool)>) -> Self {
        let given = flags.into_iter().filter(|&(_, is_given)| is_given);
        self.0.extend(given.map(|(flag, _)| (flag, None)));
        self
    }

    /// Gives an option, if it is here, the value that it has in another command.
    pub fn with_value_from(mut self, option: &str, command: Option<Vec<String>>) -> Self {
        let theirs = command.into_iter().flatten().skip_while(|word| word != option).nth(1);
        let ours = self.0.iter_mut().find(|(name, _)| *name == option);
        if let Some(((_, ours), theirs)) = ours.zip(theirs) {
            *ours = Some(theirs);
        }
        self
    }

    pub fn then(mut self, others: Self) -> Self {
        self.0.extend(others.0);
        self
    }

    pub fn words(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().flat_map(|(option, value)| [*option].into_iter().chain(value.as_deref()))
    }
}

/// The word for a choice on the command line.
pub(super) fn word(choice: impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
