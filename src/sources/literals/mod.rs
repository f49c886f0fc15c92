//! An array of numbers in C, C++, Rust, Python or JSON source.
//!
//! ```text
//! text ─▶ tokens ─▶ declarations ─▶ the chosen one's type and sizes ─▶ elements
//! ```
//!
//! Nothing is run. A value is what the compiler would make of a literal, or else it is refused.

mod changes;
mod character;
mod constants;
mod declared;
mod definitions;
mod element;
mod entries;
mod find;
mod language;
mod lexer;
mod nested;
mod number;
mod padded;
mod python;
mod remarks;
mod types;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use dabiao_codegen::Target;
use dabiao_codegen::builder::Scalar;
use entries::Entries;
use find::{Declaration, MOST_ARRAYS};
pub(crate) use language::Language;
use lexer::{Lexer, Token};
pub(crate) use number::Number;

use crate::text::Quoted;

const MOST_DIMENSIONS: usize = 4;
const MOST_LISTED: usize = 100;

/// The way out wherever C takes more than reading its literals.
const ASK_THE_COMPILER: &str = "have your compiler read the file, with --cc cc";

/// Why such an array is refused, to follow "is".
pub(super) const VOLATILE: &str = "volatile, so its values may be changed after the build, and a \
    lookup would miss that; if they never are, declare it without";

pub(crate) struct Array {
    pub shape: Vec<usize>,
    pub entries: Entries,
    /// The doubts that were too slight to refuse the array for.
    pub notes: Vec<SourceError>,
    /// The declared type of all its numbers, or of each field of its rows.
    pub types: Vec<Option<Scalar>>,
    /// The numbers of the names that may be its labels.
    pub constants: BTreeMap<String, i128>,
}

impl Array {
    fn new(shape: Vec<usize>, entries: Entries) -> Self {
        Self { shape, entries, notes: Vec::new(), types: Vec::new(), constants: BTreeMap::new() }
    }
}

#[derive(Clone)]
pub(crate) struct Element {
    pub item: Item,
    /// The element's place, in bytes from the start of the source.
    pub place: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Item {
    Number(Number),
    /// A string without its quotes, or the last part of a name such as `Kind::Solid`.
    Word(Rc<str>),
}

/// What the user has said that bears on how an array is read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context<'a> {
    /// Whether it may hold names and strings beside its numbers.
    pub has_labels: bool,
    /// Whether a name is a value too. Where only texts are wanted, it may be a macro for one.
    pub takes_names: bool,
    pub dont_care: Option<&'a str>,
    pub target: Option<Target>,
    /// Whether the result has the declared type, since no option gives it another.
    pub needs_type: bool,
}

impl Item {
    pub fn as_number(&self) -> Option<&Number> {
        match self {
            Self::Number(number) => Some(number),
            Self::Word(_) => None,
        }
    }
}

#[derive(Clone)]
pub(crate) struct SourceError {
    pub place: usize,
    pub reason: String,
}

fn too_many(place: usize, most: usize) -> SourceError {
    SourceError { place, reason: format!("the array passes the limit of {most} entries; split it") }
}

fn too_deep(open: Token<'_>) -> SourceError {
    open.refuse(format!("passes the limit of {MOST_DIMENSIONS} dimensions"))
}

/// A text, and the arrays that it declares.
pub(crate) struct Source<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    declarations: Vec<Declaration<'a>>,
    /// Where each line ends, once that is asked.
    line_ends: OnceCell<Vec<usize>>,
}

impl<'a> Source<'a> {
    /// Lines must end in LF.
    pub fn new(text: &'a str, language: Language) -> Self {
        let lexer: Lexer<'a> = Lexer::new(text, language);
        Self { text, lexer, declarations: find::declarations(lexer), line_ends: OnceCell::new() }
    }

    /// The text in the language whose declarations it has. Where two could, they agree or refuse a
    /// value.
    pub fn recognise(text: &'a str) -> Option<Self> {
        // Most files of rows have none of these, and are spared a reading in each language.
        text.find(['[', '{', '(', '='])?;
        let languages = [Language::Json, Language::Rust, Language::C, Language::Python];
        languages.into_iter().map(|language| Self::new(text, language)).find(Self::has_arrays)
    }

    pub fn has_arrays(&self) -> bool {
        !self.declarations.is_empty()
    }

    /// Whether a semicolon ends its statements.
    pub fn has_statements(&self) -> bool {
        matches!(self.lexer.language, Language::C | Language::Rust)
    }

    /// `wanted` is a name, or `NAME:LINE`. `shape` stands in for sizes that the source does not
    /// give. The error says where and why.
    pub fn array(
        &self,
        wanted: Option<&str>,
        shape: Option<&[usize]>,
        context: Context<'a>,
        most_entries: usize,
    ) -> Result<Array, String> {
        let chosen: &Declaration<'a> = self.choose(wanted, context)?;
        declared::read(self.lexer, chosen, &self.declarations, shape, context, most_entries)
            .map_err(|refusal| self.say(&refusal))
    }

    pub fn say(&self, SourceError { place, reason }: &SourceError) -> String {
        let before: &str = &self.text[..*place];
        let column: usize = before.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
        format!("line {}, column {column}: {reason}", self.line_of(*place))
    }

    pub fn line_of(&self, place: usize) -> u64 {
        let find_ends = || self.text.match_indices('\n').map(|(end, _)| end).collect();
        self.line_ends.get_or_init(find_ends).partition_point(|&end| end < place) as u64 + 1
    }

    fn choose(
        &self,
        wanted: Option<&str>,
        context: Context<'_>,
    ) -> Result<&Declaration<'a>, String> {
        if self.declarations.len() == MOST_ARRAYS {
            return Err(format!("it reaches the limit of {MOST_ARRAYS} arrays; split it"));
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
                _ => Err(format!("choose one of its arrays with --array: {}", list(&numeric))),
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
            [] => Err(format!("it has no array {quoted}, but has {}", list(&numeric))),
            _ => Err(format!("choose one {quoted} with --array NAME:LINE: {}", list(&named))),
        }
    }

    fn none_found(&self) -> String {
        format!("it declares no array of numbers in {}", self.lexer.language.name())
    }
}

/// A declaration, with its line.
type Located<'b, 'a> = (&'b Declaration<'a>, u64);

fn list(arrays: &[Located<'_, '_>]) -> String {
    // A name is given in full, since it has to be typed back.
    let item = |(one, line): &Located<'_, '_>| format!("`{}` on line {line}", one.name);
    listed(arrays.iter().map(item).collect())
}

/// The first of the items, and how many more there are.
pub(super) fn listed(items: Vec<String>) -> String {
    match items.split_at_checked(MOST_LISTED) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => items.join(", "),
    }
}
