//! Finds the arrays that a source declares, without reading their values.
//!
//! Each language has a scanner that matches the form of a declaration, and passes over everything
//! else. For `static const int t[2][N] = {…};` it records the name `t`, the type `int`, the sizes
//! `2` and `N`, and where the brace is. Types and sizes stay tokens, since only the chosen array's
//! are worked out.
//!
//! A file that is nothing but a list in brackets counts as one array without a name.

mod c;
mod json;
mod python;
mod rust;

pub(super) use json::object as json_object;
pub(super) use python::VALUE_PRESERVING_CALLS;

use super::lexer::{Lexer, Token, TokenKind};
use super::{CodeLanguage, ReadOptions};

/// The search stops at so many arrays.
pub(super) const MAX_ARRAYS: usize = 1 << 16;
/// The most tokens before a declaration's opening bracket.
const LONGEST_DECLARATION: usize = 256;

/// Where an array is, and what its declaration says.
pub(super) struct ArrayDeclaration<'a> {
    /// The name is empty for a file that is just the array. In JSON it is the keys that lead to it,
    /// joined by points.
    pub name: String,
    /// Where the name is.
    pub place: usize,
    /// The bracket that opens its values.
    pub open: Token<'a>,
    /// What tells the type of the elements. In Python, the function and its type code.
    pub type_tokens: Vec<Token<'a>>,
    /// The tokens of the attributes of a declaration in C.
    pub attributes: Vec<Token<'a>>,
    /// The declared sizes, outermost first. Empty where the brackets give the shape.
    pub dimensions: Vec<Dimension<'a>>,
    /// Whether the language lets a later statement change it.
    pub may_change: bool,
    pub is_volatile: bool,
}

/// One declared dimension.
pub(super) struct Dimension<'a> {
    /// The tokens of its size. Empty for `[]`.
    pub size: Vec<Token<'a>>,
    /// Whether it is that of a container such as `std::array`, and no built-in array.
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

    /// Whether the array could be the table, for choosing one where the user has named none. It
    /// cannot if it starts with a string that is no label, or is empty and has no size.
    pub fn may_hold_values(&self, source: Lexer<'a>, context: ReadOptions<'_>) -> bool {
        let mut inside = source.at(self.open.place);
        let first = inside.find(|token| !token.opens() && !matches!(token.text, "&" | "b"));
        first.is_none_or(|first| {
            (first.kind != TokenKind::String || context.has_labels)
                && !(first.closes() && self.dimensions.is_empty())
        })
    }
}

/// All the arrays of a text, in order.
pub(super) fn declarations(source: Lexer<'_>) -> Vec<ArrayDeclaration<'_>> {
    let open: Token<'_> = source.peek();
    let mut after: Lexer<'_> = source.at(open.place + open.text.len());
    let is_bare: bool = match (open.text, source.language) {
        ("{", CodeLanguage::C)
        | ("[", CodeLanguage::Rust | CodeLanguage::Python)
        | ("(", CodeLanguage::Python) => {
            after.skip_group() && matches!(after.peek().text, "" | ";")
        }
        _ => false,
    };
    match source.language {
        _ if is_bare => vec![ArrayDeclaration::new(Token { text: "", ..open }, open, Vec::new())],
        CodeLanguage::C => c::declarations(source),
        CodeLanguage::Rust => rust::declarations(source),
        CodeLanguage::Python => python::declarations(source),
        CodeLanguage::Json => json::declarations(source),
    }
}
