//! Finds the arrays that a source declares, without reading their values.

mod c;
mod json;
mod python;
mod rust;

pub(super) use json::object as json_object;
pub(super) use python::VALUE_PRESERVING_CALLS;

use super::lexer::{Lexer, Token, TokenKind};
use super::{Context, Language};

/// No more are looked for.
pub(super) const MOST_ARRAYS: usize = 1 << 16;
/// The most tokens before a declaration's opening bracket.
const LONGEST_DECLARATION: usize = 256;

pub(super) struct ArrayDeclaration<'a> {
    /// The name is empty for a file that is just the array. In JSON it is the keys that lead to it,
    /// joined by points.
    pub name: String,
    /// Where the name is.
    pub place: usize,
    pub open: Token<'a>,
    /// What tells the type of the elements. In Python, the function and its type code.
    pub type_tokens: Vec<Token<'a>>,
    /// The tokens of the attributes of a declaration in C.
    pub attributes: Vec<Token<'a>>,
    /// Only where the declaration, rather than the brackets, gives the shape.
    pub dimensions: Vec<Dimension<'a>>,
    /// Whether the language lets a later statement change it.
    pub may_change: bool,
    pub is_volatile: bool,
}

pub(super) struct Dimension<'a> {
    pub size: Vec<Token<'a>>,
    pub is_wrapped: bool,
}

impl<'a> ArrayDeclaration<'a> {
    fn new(name: Token<'a>, open: Token<'a>, type_tokens: Vec<Token<'a>>) -> Self {
        let (name, place) = (name.text.to_owned(), name.place);
        Self {
            name,
            place,
            open,
            type_tokens,
            attributes: Vec::new(),
            dimensions: Vec::new(),
            may_change: false,
            is_volatile: false,
        }
    }

    /// An array holds no values if it starts with a string that is no label, or is empty and has no
    /// size.
    pub fn may_hold_values(&self, source: Lexer<'a>, context: Context<'_>) -> bool {
        let mut inside = source.at(self.open.place);
        let first = inside.find(|token| !token.opens() && !matches!(token.text, "&" | "b"));
        first.is_none_or(|first| {
            (first.kind != TokenKind::String || context.has_labels)
                && !(first.closes() && self.dimensions.is_empty())
        })
    }
}

pub(super) fn declarations(source: Lexer<'_>) -> Vec<ArrayDeclaration<'_>> {
    let open: Token<'_> = source.peek();
    let mut after: Lexer<'_> = source.at(open.place + open.text.len());
    let is_bare: bool = match (open.text, source.language) {
        ("{", Language::C) | ("[", Language::Rust | Language::Python) | ("(", Language::Python) => {
            after.skip_group() && matches!(after.peek().text, "" | ";")
        }
        _ => false,
    };
    match source.language {
        _ if is_bare => vec![ArrayDeclaration::new(Token { text: "", ..open }, open, Vec::new())],
        Language::C => c::declarations(source),
        Language::Rust => rust::declarations(source),
        Language::Python => python::declarations(source),
        Language::Json => json::declarations(source),
    }
}
