//! Words for a user, in which options are not yet spelled.

use std::cell::RefCell;
use std::fmt;

use super::Setting;

/// It has no `Display`, so that nothing can turn it into text before a front end does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Message(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Words(String),
    Setting(Setting),
}

/// Like `format!`, but each `{}` takes a [`Setting`] or another [`Message`], and keeps its options
/// apart from its words: `message!("{cell} is no number; give {}", Spec::LABELS)`.
macro_rules! message {
    ($format:literal $(, $part:expr)* $(,)?) => {{
        let draft = $crate::options::Draft::default();
        draft.write(format_args!($format $(, draft.part($part))*));
        draft.finish()
    }};
}

pub(crate) use message;

impl Message {
    pub fn spelled(&self, spell: impl Fn(&Setting) -> String) -> String {
        let text = |part: &Part| match part {
            Part::Words(words) => words.clone(),
            Part::Setting(setting) => spell(setting),
        };
        self.0.iter().map(text).collect()
    }

    /// With each option as the programs take it.
    pub fn with_flags(&self) -> String {
        self.spelled(|setting| setting.arguments("").join(" "))
    }
}

impl From<String> for Message {
    fn from(words: String) -> Self {
        Self(vec![Part::Words(words)])
    }
}

impl From<&str> for Message {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Self(vec![Part::Setting(setting)])
    }
}

/// A message that [`message!`] is writing. The formatter hands it the words in order, and each part
/// adds itself when its turn to be displayed comes.
#[derive(Default)]
pub(crate) struct Draft(RefCell<Message>);

struct Insertion<'a>(&'a Draft, Message);

impl Draft {
    pub fn part(&self, part: impl Into<Message>) -> impl fmt::Display {
        Insertion(self, part.into())
    }

    pub fn write(&self, words: fmt::Arguments<'_>) {
        fmt::write(&mut &*self, words).expect("writing to memory cannot fail");
    }

    pub fn finish(self) -> Message {
        self.0.into_inner()
    }
}

impl fmt::Write for &Draft {
    fn write_str(&mut self, words: &str) -> fmt::Result {
        self.0.borrow_mut().0.push(Part::Words(words.to_owned()));
        Ok(())
    }
}

impl fmt::Display for Insertion<'_> {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(Draft(whole), Message(parts)) = self;
        whole.borrow_mut().0.extend_from_slice(parts);
        Ok(())
    }
}
