//! Reads an array from C, C++, Rust, Python or JSON source, without a compiler.
//!
//! ```text
//! #define N 2
//! const uint8_t t[N][3] = {{1, 0x10}, {010, 257, 4}};
//!
//! shape [2, 3]    type u8    values 1, 16, 0, 8, 1, 4
//! ```
//!
//! Nothing is run. A value is what the compiler would make of a literal, so here `010` is octal,
//! 257 wraps, and a zero pads the short row. Whatever would have to be worked out, such as `A | B`
//! or an `#if` among the values, is refused, and for C the message names `--cc`.
//!
//! The method is island parsing: the whole text is split into tokens, but only the declarations of
//! arrays are recognised, and only the chosen array is parsed in full.
//!
//! ```text
//! text ─▶ tokens ─▶ declarations ─▶ the chosen one's type and sizes ─▶ elements
//!         lexer     find            declared, definitions, types       nested, padded, map
//! ```
//!
//! `element` reads each value, with `number` and `character`, into an `element_list`. Afterwards
//! `changes` checks that no statement alters the array, `warnings` notes what may surprise its
//! author, and `constants` finds the numbers of its labels. `load` hands the result on to
//! `entries`.
//!
//! Within this module, a `place` is an offset in bytes from the start of the text, and a *clause*
//! is the end of a message that starts by quoting a token.

mod changes;
mod character;
mod constants;
mod declared;
mod definitions;
mod element;
mod element_list;
mod find;
mod language;
mod lexer;
mod load;
mod map;
mod nested;
mod number;
mod padded;
mod python;
mod types;
mod warnings;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use dabiao_codegen::Target;
use dabiao_codegen::builder::Scalar;
use element_list::ElementList;
use find::{ArrayDeclaration, MAX_ARRAYS};
pub(crate) use language::CodeLanguage;
use lexer::{Lexer, Token};
pub(super) use load::load;
pub(crate) use number::SourceNumber;

use super::entries::ElementMember;
use super::{Error, Place, Remark, Spec, bail};
use crate::options::{Message, message};
use crate::text::formats::JSON_LINES;
use crate::text::{Quoted, first_few};

const MAX_DIMENSIONS: usize = 4;
/// The most names that one message lists.
const MAX_LISTED: usize = 100;

/// The advice wherever C takes more than reading its literals.
fn ask_the_compiler() -> Message {
    message!("have your compiler read the file, with {}", Spec::CC.of("cc"))
}

/// Why a volatile array is refused, to follow the word "is".
pub(super) const VOLATILE: &str = "volatile, so its values may be changed after the build, and a \
    lookup would miss that; if they never are, declare it without";

/// An array that has been read.
pub(crate) struct LiteralArray {
    pub shape: Vec<usize>,
    pub entries: ElementList,
    /// For a JSON object, the key and the values of each row. Otherwise empty.
    pub members: Vec<ElementMember>,
    /// What the user should know, but is no reason to refuse the array.
    pub notes: Vec<Diagnostic>,
    /// The declared type of all its numbers, or of each field of its rows.
    pub types: Vec<Option<Scalar>>,
    /// The numbers of the names that may be its labels.
    pub constants: BTreeMap<String, i128>,
}

impl LiteralArray {
    fn new(shape: Vec<usize>, entries: ElementList) -> Self {
        let (members, notes, types, constants) = Default::default();
        Self { shape, entries, members, notes, types, constants }
    }
}

/// One value of an array, and where it is written.
#[derive(Clone)]
pub(crate) struct Element {
    pub item: ElementValue,
    /// The element's place, in bytes from the start of the source.
    pub place: usize,
}

/// The value of an element.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ElementValue {
    Number(SourceNumber),
    /// A string without its quotes, or the last part of a name such as `Kind::Solid`.
    Word(Rc<str>),
}

/// What the user has said that bears on how an array is read.
#[derive(Clone, Copy, Default)]
pub(crate) struct ReadOptions<'a> {
    /// Whether the array may hold strings beside its numbers.
    pub has_labels: bool,
    /// Whether a name is a value too. Where only texts are wanted, it may be a macro for one.
    pub takes_names: bool,
    /// Whether a JSON object is rows of keys and their values.
    pub takes_map: bool,
    /// The name or string that marks an entry which does not matter.
    pub dont_care: Option<&'a str>,
    /// The chip, which settles the width of C's `int`.
    pub target: Option<Target>,
    /// Whether the result has the declared type, since no option gives it another.
    pub needs_type: bool,
}

/// An error or a note, at an offset in the text. Its line and column are worked out only if it is
/// shown.
#[derive(Clone)]
pub(crate) struct Diagnostic {
    pub place: usize,
    pub reason: Message,
}

fn too_many(place: usize, most: usize) -> Diagnostic {
    Diagnostic { place, reason: message!("the array passes the limit of {most} entries; split it") }
}

fn too_deep(open: Token<'_>) -> Diagnostic {
    open.refuse(format!("passes the limit of {MAX_DIMENSIONS} dimensions"))
}

/// A text, and the arrays that it declares.
pub(crate) struct SourceCode<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    declarations: Vec<ArrayDeclaration<'a>>,
    /// Where each line ends. This is found when a line's number is first needed.
    line_ends: OnceCell<Vec<usize>>,
}

impl<'a> SourceCode<'a> {
    /// Finds the arrays that a text declares. Its lines must end in LF.
    pub fn new(text: &'a str, language: CodeLanguage) -> Self {
        let lexer: Lexer<'a> = Lexer::new(text, language);
        Self { text, lexer, declarations: find::declarations(lexer), line_ends: OnceCell::new() }
    }

    /// Guesses the language: the first in which the text declares an array. Where two languages
    /// would do, they agree on each value or refuse it.
    pub fn recognise(text: &'a str) -> Option<Self> {
        // Most files of rows have none of these, and are spared a reading in each language.
        text.find(['[', '{', '(', '='])?;
        let languages =
            [CodeLanguage::Json, CodeLanguage::Rust, CodeLanguage::C, CodeLanguage::Python];
        languages
            .into_iter()
            .map(|language| Self::new(text, language))
            .find(|one| one.has_arrays() || one.is_object())
    }

    pub fn has_arrays(&self) -> bool {
        !self.declarations.is_empty()
    }

    /// Whether the text starts as a JSON object does.
    pub fn is_object(&self) -> bool {
        let opening: Vec<Token<'a>> = self.lexer.take(3).collect();
        let is_named = |open: &Token<'_>, colon: &Token<'_>| open.text == "{" && colon.text == ":";
        self.lexer.language == CodeLanguage::Json
            && matches!(&opening[..], [open, _, colon] if is_named(open, colon))
    }

    /// Whether the language ends its statements with a semicolon.
    pub fn has_statements(&self) -> bool {
        matches!(self.lexer.language, CodeLanguage::C | CodeLanguage::Rust)
    }

    /// Reads one array. `wanted` is a name or `NAME:LINE`, and may be left out if there is only
    /// one. `shape` stands in for sizes that the source does not give.
    pub fn array(
        &self,
        wanted: Option<&str>,
        shape: Option<&[usize]>,
        context: ReadOptions<'a>,
        max_entries: usize,
    ) -> Result<LiteralArray, Error> {
        let mut after_first: Lexer<'a> = self.lexer;
        if self.lexer.language == CodeLanguage::Json
            && after_first.advance().opens()
            && after_first.skip_group()
            && after_first.peek().opens()
        {
            return Err(JSON_LINES.fault().into());
        }
        let map: Option<ArrayDeclaration<'a>> = self.map(wanted, context);
        let chosen: &ArrayDeclaration<'a> =
            map.as_ref().map_or_else(|| self.choose(wanted, context), Ok)?;
        declared::read(self.lexer, chosen, &self.declarations, shape, context, max_entries)
            .map_err(|refusal| self.say(refusal).into())
    }

    /// The JSON object that is meant as a map, if any is. An object with a single array in it is
    /// only a name for that array.
    fn map(&self, wanted: Option<&str>, context: ReadOptions<'_>) -> Option<ArrayDeclaration<'a>> {
        let may_be_map: bool = context.takes_map
            && self.is_object()
            && (wanted.is_some() || self.declarations.len() != 1);
        may_be_map.then(|| find::json_object(self.lexer, wanted.unwrap_or_default()))?
    }

    /// A diagnostic with its line and column.
    pub fn say(&self, Diagnostic { place, reason }: Diagnostic) -> Remark {
        let before: &str = &self.text[..place];
        let column: usize = before.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
        Place::Character { line: self.line_of(place) as u32, column: column as u32 }.say(reason)
    }

    /// The line of an offset, from 1.
    pub fn line_of(&self, place: usize) -> u64 {
        let find_ends = || self.text.match_indices('\n').map(|(end, _)| end).collect();
        self.line_ends.get_or_init(find_ends).partition_point(|&end| end < place) as u64 + 1
    }

    /// The declaration that the user means. The error lists those that there are.
    fn choose(
        &self,
        wanted: Option<&str>,
        context: ReadOptions<'_>,
    ) -> Result<&ArrayDeclaration<'a>, Error> {
        if self.declarations.len() == MAX_ARRAYS {
            bail!("it reaches the limit of {MAX_ARRAYS} arrays; split it");
        }
        let all = self.declarations.iter().map(|one| (one, self.line_of(one.place)));
        let all: Vec<Located<'_, 'a>> = all.collect();
        let select = |test: &dyn Fn(&Located<'_, 'a>) -> bool| -> Vec<Located<'_, 'a>> {
            all.iter().copied().filter(test).collect()
        };
        let numeric: Vec<Located<'_, 'a>> =
            select(&|(one, _)| one.may_hold_values(self.lexer, context));
        let Some(wanted) = wanted else {
            return match (&numeric[..], &all[..]) {
                ([(only, _)], _) | ([], [(only, _)]) => Ok(only),
                ([], _) => Err(self.none_found()),
                _ => Err(message!(
                    "choose one of its arrays with {}: {}",
                    Spec::ARRAY,
                    list(&numeric)
                )
                .into()),
            };
        };
        let mut named = select(&|(one, _)| one.name == wanted);
        if named.is_empty() {
            let ending: String = format!(".{wanted}");
            named = select(&|(one, line)| {
                one.name.ends_with(&ending) || format!("{}:{line}", one.name) == wanted
            });
        }
        let quoted = Quoted(wanted.as_bytes());
        match named[..] {
            [(only, _)] => Ok(only),
            [] if numeric.is_empty() => Err(self.none_found()),
            [] => Err(message!("it has no array {quoted}, but has {}", list(&numeric)).into()),
            _ => Err(message!(
                "choose one {quoted} with {}: {}",
                Spec::ARRAY.of("NAME:LINE"),
                list(&named)
            )
            .into()),
        }
    }

    fn none_found(&self) -> Error {
        let advice: Message = if self.is_object() {
            message!("; {} reads an object as a map", Spec::KEYS)
        } else {
            Message::default()
        };
        message!("it declares no array of numbers in {}{}", self.lexer.language.name(), advice)
            .into()
    }
}

/// A declaration, with its line.
type Located<'b, 'a> = (&'b ArrayDeclaration<'a>, u64);

/// The arrays with their lines, for a message.
fn list(arrays: &[Located<'_, '_>]) -> String {
    // A name is given in full, since it has to be typed back.
    let item = |(one, line): &Located<'_, '_>| format!("`{}` on line {line}", one.name);
    listed(arrays.iter().map(item).collect())
}

/// Joins items for a message. Past `MAX_LISTED`, it only says how many more there are.
pub(super) fn listed(items: Vec<String>) -> String {
    first_few(items.into_iter(), MAX_LISTED)
}
