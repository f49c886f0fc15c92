//! The values of options, to and from the words that give them.

use super::Given;

/// One value. An error is for whoever typed the word, and says what to give instead.
pub(crate) trait Word: Sized {
    /// Each word that it takes, with its meaning. Empty if it takes any.
    const CHOICES: &'static [(&'static str, &'static str)] = &[];

    fn parse(word: &str) -> Result<Self, String>;

    fn word(&self) -> String;
}

/// The field of an option, which holds all that has been given for it.
pub(crate) trait Value {
    const CHOICES: &'static [(&'static str, &'static str)] = &[];

    fn set(&mut self, given: &Given) -> Result<(), String>;

    fn get(&self) -> Vec<Given>;
}

impl Value for bool {
    fn set(&mut self, given: &Given) -> Result<(), String> {
        *self = *given != Given::No;
        Ok(())
    }

    fn get(&self) -> Vec<Given> {
        Vec::from_iter(self.then_some(Given::Yes))
    }
}

impl Value for Option<bool> {
    fn set(&mut self, given: &Given) -> Result<(), String> {
        self.insert(false).set(given)
    }

    fn get(&self) -> Vec<Given> {
        self.iter().map(|&is_on| if is_on { Given::Yes } else { Given::No }).collect()
    }
}

impl<One: Word> Value for Option<One> {
    const CHOICES: &'static [(&'static str, &'static str)] = One::CHOICES;

    fn set(&mut self, given: &Given) -> Result<(), String> {
        One::parse(given.word()).map(|one| *self = Some(one))
    }

    fn get(&self) -> Vec<Given> {
        self.iter().map(|one| Given::Word(one.word())).collect()
    }
}

impl<One: Word> Value for Vec<One> {
    const CHOICES: &'static [(&'static str, &'static str)] = One::CHOICES;

    fn set(&mut self, given: &Given) -> Result<(), String> {
        One::parse(given.word()).map(|one| self.push(one))
    }

    fn get(&self) -> Vec<Given> {
        self.iter().map(|one| Given::Word(one.word())).collect()
    }
}
