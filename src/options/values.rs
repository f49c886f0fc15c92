//! Converts the values of options to and from the words that a user gives.
//!
//! A type that implements [`OptionWord`] can be an option's value. The type of the field then says
//! how often the option may be given: a `bool` is a flag, an `Option<bool>` a switch, an
//! `Option<T>` takes one value, and a `Vec<T>` several.

use super::GivenValue;

/// A value that is written as one word.
pub(crate) trait OptionWord: Sized {
    /// Each word that is allowed, with its meaning. Empty if there is no fixed list.
    const CHOICES: &'static [(&'static str, &'static str)] = &[];

    /// The error is for whoever typed the word, and says what to give instead.
    fn parse(word: &str) -> Result<Self, String>;

    /// The value as a word, for the command that a generated file records.
    fn word(&self) -> String;
}

/// The field of an option, which holds all that has been given for it.
pub(crate) trait OptionField {
    const CHOICES: &'static [(&'static str, &'static str)] = &[];

    fn set(&mut self, given: &GivenValue) -> Result<(), String>;

    fn get(&self) -> Vec<GivenValue>;
}

impl OptionField for bool {
    fn set(&mut self, given: &GivenValue) -> Result<(), String> {
        *self = *given != GivenValue::No;
        Ok(())
    }

    fn get(&self) -> Vec<GivenValue> {
        Vec::from_iter(self.then_some(GivenValue::Yes))
    }
}

impl OptionField for Option<bool> {
    fn set(&mut self, given: &GivenValue) -> Result<(), String> {
        self.insert(false).set(given)
    }

    fn get(&self) -> Vec<GivenValue> {
        self.iter().map(|&is_on| if is_on { GivenValue::Yes } else { GivenValue::No }).collect()
    }
}

impl<One: OptionWord> OptionField for Option<One> {
    const CHOICES: &'static [(&'static str, &'static str)] = One::CHOICES;

    fn set(&mut self, given: &GivenValue) -> Result<(), String> {
        One::parse(given.word()).map(|one| *self = Some(one))
    }

    fn get(&self) -> Vec<GivenValue> {
        self.iter().map(|one| GivenValue::Word(one.word())).collect()
    }
}

impl<One: OptionWord> OptionField for Vec<One> {
    const CHOICES: &'static [(&'static str, &'static str)] = One::CHOICES;

    fn set(&mut self, given: &GivenValue) -> Result<(), String> {
        One::parse(given.word()).map(|one| self.push(one))
    }

    fn get(&self) -> Vec<GivenValue> {
        self.iter().map(|one| GivenValue::Word(one.word())).collect()
    }
}
