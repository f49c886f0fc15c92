//! Messages that name options, without yet saying how those are written.
//!
//! [`message!`] has the syntax of `format!`, but keeps a list of words and [`Setting`]s instead of
//! one string. A front end never has to search finished text for an option's name, so it cannot
//! rewrite a user's own text by mistake.

use std::cell::RefCell;
use std::fmt;

use super::Setting;

/// Text for a user, in which each option is still a [`Setting`].
///
/// There is no `Display`, so that nothing can turn a message into a string before a front end does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Message(Vec<MessagePart>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum MessagePart {
    Words(String),
    Setting(Setting),
}

/// Like `format!`, but each `{}` takes a [`Setting`] or another [`Message`], and keeps its options
/// apart from its words: `message!("{cell} is no number; give {}", Spec::LABELS)`.
macro_rules! message {
    ($format:literal $(, $part:expr)* $(,)?) => {{
        let builder = $crate::options::MessageBuilder::default();
        builder.write(format_args!($format $(, builder.part($part))*));
        builder.finish()
    }};
}

pub(crate) use message;

impl Message {
    /// The finished text, with each option as `spell` writes it.
    pub fn spelled(&self, spell: impl Fn(&Setting) -> String) -> String {
        let text = |part: &MessagePart| match part {
            MessagePart::Words(words) => words.clone(),
            MessagePart::Setting(setting) => spell(setting),
        };
        self.0.iter().map(text).collect()
    }

    /// The finished text, with each option as the command line takes it.
    pub fn with_flags(&self) -> String {
        self.spelled(|setting| setting.arguments("").join(" "))
    }
}

impl From<String> for Message {
    fn from(words: String) -> Self {
        Self(vec![MessagePart::Words(words)])
    }
}

impl From<&str> for Message {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Self(vec![MessagePart::Setting(setting)])
    }
}

/// A message that [`message!`] is writing.
///
/// `format_args!` does the parsing. The formatter writes the literal words here in order. When it
/// comes to an argument, it displays an [`Insertion`], which writes nothing, but appends its own
/// parts to the same list.
#[derive(Default)]
pub(crate) struct MessageBuilder(RefCell<Message>);

/// An argument of [`message!`], which adds its parts to the builder when it is displayed.
struct Insertion<'a>(&'a MessageBuilder, Message);

impl MessageBuilder {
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

impl fmt::Write for &MessageBuilder {
    fn write_str(&mut self, words: &str) -> fmt::Result {
        self.0.borrow_mut().0.push(MessagePart::Words(words.to_owned()));
        Ok(())
    }
}

impl fmt::Display for Insertion<'_> {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(MessageBuilder(whole), Message(parts)) = self;
        whole.borrow_mut().0.extend_from_slice(parts);
        Ok(())
    }
}
