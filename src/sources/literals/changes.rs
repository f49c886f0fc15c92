//! Finds statements that change an array, whose literal is then not the whole table.
//!
//! Each mention of the array's name is classified by the few tokens around it:
//!
//! ```text
//! x = t[i];    sum(t)          read, or another thing of that name: nothing is said
//! fill(t);     f(&t[1])        shared with other code: a note
//! t[1] = 5;    t.append(7)     changed: an error
//! ```
//!
//! This is a heuristic, with no scopes or types. It runs only where the language lets the array
//! change.

use super::CodeLanguage::{self, C, Python};
use super::Diagnostic;
use super::find::{ArrayDeclaration, VALUE_PRESERVING_CALLS};
use super::lexer::{Lexer, Token, TokenKind};
use crate::options::{Message, message};
use crate::sources::Spec;

/// The most tokens after a name that are looked at.
const LONGEST_USE: usize = 256;

/// The methods that change a list, a vector or a slice, by how their names start.
const MUTATING_METHODS: &str = "append assign byteswap clear clone_from copy_from copy_within dedup emplace \
    erase extend fill insert iter_mut pop push put remove resize retain reverse rotate sort swap \
    truncate";

/// The functions that are known to leave their argument alone.
const READ_ONLY_FUNCTIONS: &str =
    "all any enumerate len max min print reversed sizeof sorted sum zip";

/// What a mention does to the array.
enum Use {
    Read,
    /// Other code gets hold of the array.
    Share,
    Change,
}

/// One mention of the array's name.
struct Mention<'a> {
    /// The two tokens before it, the nearer last.
    before: [Option<Token<'a>>; 2],
    /// The token before the innermost bracket around it, which in a call is the function.
    callee: Option<&'a str>,
    is_indexed: bool,
    /// What follows its indices, within its statement.
    after: Vec<&'a str>,
}

/// Returns an error for the first change, or else a note for the first sharing, since most code
/// just reads what it is given. `all` are the file's declarations, among which another of this name
/// is another array.
pub(super) fn check<'a>(
    source: Lexer<'a>,
    array: &ArrayDeclaration<'a>,
    all: &[ArrayDeclaration<'a>],
) -> Result<Option<Diagnostic>, Diagnostic> {
    let (mut lexer, mut note): (Lexer<'a>, Option<Diagnostic>) = (source, None);
    let (mut before, mut callees) = ([None::<Token<'a>>; 2], Vec::<&'a str>::new());
    while let Some(token) = lexer.next().filter(|_| array.may_change) {
        let is_declared = || all.binary_search_by_key(&token.place, |one| one.place).is_ok();
        if token.kind == TokenKind::Directive {
            lexer.skip_if_disabled(token);
        } else if token.opens() {
            callees.push(before[1].map_or("", |callee| callee.text));
        } else if token.closes() {
            callees.pop();
        } else if token.text == array.name && !is_declared() {
            let mention = Mention::new(before, callees.last().copied(), lexer);
            match mention.classify(source.language, array, token) {
                Use::Change => return Err(token.refuse(changed(source.language))),
                Use::Share => drop(note.get_or_insert_with(|| token.refuse(SHARED))),
                Use::Read => {}
            }
        }
        before = [before[1], Some(token)];
    }
    Ok(note)
}

const SHARED: &str = "is handed on here, and may be changed; its first values were taken";

fn changed(language: CodeLanguage) -> Message {
    let way_out: Message = match language {
        C => message!(
            "print its final values and pack those, or take the first ones with {}",
            Spec::CC.of("cc")
        ),
        _ => "print its final values, and pack those".into(),
    };
    message!("is changed here, so its literal is not the whole table; {}", way_out)
}

/// Whether any of these words, with blanks between them, passes the test.
fn is_among(words: &str, test: impl Fn(&str) -> bool) -> bool {
    words.split(' ').any(test)
}

impl<'a> Mention<'a> {
    /// `lexer` is just after the name.
    fn new(before: [Option<Token<'a>>; 2], callee: Option<&'a str>, lexer: Lexer<'a>) -> Self {
        let is_indexed: bool = lexer.peek().text == "[";
        let (mut after, mut depth): (Vec<&'a str>, usize) = (Vec::new(), 0);
        for token in lexer.take(LONGEST_USE) {
            let is_index: bool = after.is_empty() && (depth > 0 || token.text == "[");
            if is_index {
                depth = depth + usize::from(token.opens()) - usize::from(token.closes());
            } else if token.text == ";" || (token.starts_line && lexer.language == Python) {
                break;
            } else {
                after.push(token.text);
            }
        }
        Self { before, callee, is_indexed, after }
    }

    fn classify(
        &self,
        language: CodeLanguage,
        array: &ArrayDeclaration<'_>,
        name: Token<'_>,
    ) -> Use {
        // The name may stand for something else here, or be bound again with no effect on the
        // values.
        let is_other: bool = match language {
            C => self.is_other_in_c(array),
            Python => {
                let is_keyword: bool = self.callee.is_some() && self.is_assigned();
                let is_harmless: bool = name.place < array.place || self.keeps_values(name.text);
                !self.is_indexed && (is_keyword || is_harmless)
            }
            _ => matches!(self.texts_before(), [_, "let" | "."] | ["let", "mut"]),
        };
        match () {
            () if self.calls_changing_method() => Use::Change,
            () if is_other => Use::Read,
            () if self.is_assigned() || self.is_written_otherwise(language) => Use::Change,
            () if self.is_shared(language, array) => Use::Share,
            () => Use::Read,
        }
    }

    fn texts_before(&self) -> [&'a str; 2] {
        self.before.map(|token| token.map_or("", |token| token.text))
    }

    /// Whether the name is a struct's member, is being declared, or is assigned as a whole, which
    /// no built-in array can be.
    fn is_other_in_c(&self, array: &ArrayDeclaration<'_>) -> bool {
        let is_type = |token: Option<Token<'_>>| {
            token.is_some_and(|token| {
                token.kind == TokenKind::Word && !matches!(token.text, "else" | "do")
            })
        };
        let is_built_in: bool = array.dimensions.first().is_some_and(|outer| !outer.is_wrapped);
        match self.texts_before() {
            [_, "."] | ["-", ">"] => true,
            [_, "*"] => is_type(self.before[0]),
            _ if is_type(self.before[1]) => true,
            _ => is_built_in && !self.is_indexed && self.is_assigned(),
        }
    }

    /// Whether `=` follows, or a compound assignment such as `+=` or `<<=`.
    fn is_assigned(&self) -> bool {
        match self.after[..] {
            ["=", "=", ..] => false,
            ["=", ..] | ["+" | "-" | "*" | "/" | "%" | "&" | "|" | "^", "=", ..] => true,
            [first @ ("<" | ">" | "/" | "*"), second, "=", ..] => first == second,
            _ => false,
        }
    }

    /// Whether it is changed without an assignment of its own: by `++`, `--`, `del` or unpacking.
    fn is_written_otherwise(&self, language: CodeLanguage) -> bool {
        let is_step = |pair: &[&str]| matches!(pair, ["+", "+", ..] | ["-", "-", ..]);
        match language {
            C => self.is_indexed && (is_step(&self.texts_before()) || is_step(&self.after)),
            Python if self.texts_before()[1] == "del" => self.is_indexed,
            // As in `t, u = u, t`.
            Python => {
                let is_target = |text: &str| text == "," || text.starts_with(char::is_alphabetic);
                let mut rest = self.after.iter().skip_while(|text| is_target(text));
                let is_unpacked: bool = self.callee.is_none() && self.after.first() == Some(&",");
                is_unpacked && rest.next() == Some(&"=") && rest.next() != Some(&"=")
            }
            _ => false,
        }
    }

    /// Whether the array is only converted, as in `t = np.array(t)`.
    fn keeps_values(&self, name: &str) -> bool {
        match self.after[..] {
            ["=", function, "(", only, ")"] | ["=", _, ".", function, "(", only, ")"] => {
                only == name && VALUE_PRESERVING_CALLS.contains(&function)
            }
            _ => false,
        }
    }

    fn calls_changing_method(&self) -> bool {
        let [".", method, "(", ..] = self.after[..] else { return false };
        is_among(MUTATING_METHODS, |start| method.starts_with(start))
    }

    /// Whether other code gets a reference by which it could change the array.
    fn is_shared(&self, language: CodeLanguage, array: &ArrayDeclaration<'_>) -> bool {
        let callee: &str = self.callee.unwrap_or_default();
        let is_read: bool = is_among(READ_ONLY_FUNCTIONS, |name| name == callee)
            || VALUE_PRESERVING_CALLS.contains(&callee);
        match (language, self.texts_before()) {
            (C, [_, "sizeof" | "*" | ":"]) => false,
            (C, [before, "&"]) if self.is_indexed => matches!(before, "(" | "," | "="),
            (C, _) => !self.is_indexed && !is_read && !self.after.starts_with(&[".", "size"]),
            (Python, [_, "(" | "," | "="]) => {
                let is_whole: bool = matches!(self.after[..], [] | [")" | ",", ..]);
                is_whole && !self.is_indexed && !is_read && array.open.text == "["
            }
            (_, before) => before == ["&", "mut"],
        }
    }
}
