//! An array's values, as its declaration makes them.

use super::Language::{C, Json, Python, Rust};
use super::definitions::{self, Definitions};
use super::element::{self, ElementReader};
use super::find::{Declaration, Dimension};
use super::lexer::{Kind, Lexer, Token};
use super::padded::{self, Level};
use super::types::Type;
use super::{Array, MOST_DIMENSIONS, SourceError, Words, nested, python, too_deep};

/// `shape` stands in for sizes that the source does not give.
pub(super) fn read<'a>(
    source: Lexer<'a>,
    declaration: &Declaration<'a>,
    shape: Option<&[usize]>,
    words: Words<'a>,
    most: usize,
) -> Result<Array, SourceError> {
    let mut lexer: Lexer<'_> = source.at(declaration.open.place);
    let definitions: Definitions<'_> = match lexer.language {
        C => Definitions::gather(source, declaration.open.place),
        Rust => Definitions::gather(source, usize::MAX),
        Python | Json => Definitions::gather(source, 0),
    };
    let declared: Option<Type> = match lexer.language {
        // Labels may be the constants of an enum, or pointers to strings.
        C if words.are_labels => definitions.c_type(&declaration.type_tokens),
        C => c_type(declaration, &definitions)?,
        Rust => rust_type(&declaration.type_tokens),
        Python => python::element_type(source, declaration)?,
        Json => None,
    };
    let elements = ElementReader {
        declared: declared.unwrap_or(Type::Unknown),
        definitions: &definitions,
        words,
    };
    let mut array: Array = match &levels(declaration, &definitions, shape)?[..] {
        [] => nested::read(&mut lexer, elements, most)?,
        levels => padded::read(&mut lexer, elements, levels, most)?,
    };
    let next: Token<'_> = lexer.peek();
    match lexer.language {
        Python => python::check_is_final(source, declaration)?,
        _ if matches!(next.kind, Kind::End | Kind::Directive) => {}
        Json if declaration.name.is_empty() => return Err(next.refuse("follows the array")),
        _ if matches!(next.text, ";" | "," | "}") => {}
        _ => return Err(element::after_value(next)),
    }
    let is_type_in_doubt: bool = lexer.language == C && declared.is_none() && !words.are_labels;
    if let Some(name) = declaration.type_tokens.last().filter(|_| is_type_in_doubt) {
        array.note = Some(name.refuse("is not a type known here, so values are taken as written"));
    }
    Ok(array)
}

fn c_type<'a>(
    declaration: &Declaration<'a>,
    definitions: &Definitions<'a>,
) -> Result<Option<Type>, SourceError> {
    let tokens: &[Token<'a>] = &declaration.type_tokens;
    if definitions.expand(tokens).is_some_and(|words| definitions::is_compound(&words)) {
        return Err(declaration
            .open
            .refuse("opens an array of structures or pointers, not numbers"));
    }
    Ok(definitions.c_type(tokens))
}

/// A tuple's fields may differ, but the compiler has then checked that the values fit.
fn rust_type(tokens: &[Token<'_>]) -> Option<Type> {
    let mut types = tokens.iter().filter_map(|token| Type::of_rust(token.text));
    types.next().filter(|&first| types.all(|other| other == first))
}

fn levels<'a>(
    declaration: &Declaration<'a>,
    definitions: &Definitions<'a>,
    shape: Option<&[usize]>,
) -> Result<Vec<Level>, SourceError> {
    let dimensions: &[Dimension<'a>] = &declaration.dimensions;
    if dimensions.len() > MOST_DIMENSIONS {
        return Err(too_deep(declaration.open));
    }
    let given = |depth: usize| match shape? {
        sizes if dimensions.len() == 1 => Some(sizes.iter().product()),
        sizes => (sizes.len() == dimensions.len()).then(|| sizes[depth]),
    };
    let level = |(depth, dimension): (usize, &Dimension<'a>)| {
        let size: Option<usize> = match dimension.size[..] {
            [] if depth == 0 => None,
            [] => return Err(declaration.open.refuse("opens an array whose rows have no size")),
            [first, ..] => match definitions.size(&dimension.size).or_else(|| given(depth)) {
                Some(0) => return Err(first.refuse("gives the array no room")),
                Some(size) => Some(size),
                None => {
                    let name = dimension.size.iter().find(|token| token.kind == Kind::Word);
                    return Err(name.unwrap_or(&first).refuse(
                        "is in a size that this file does not settle, and zeros may pad the array \
                         to it; give --shape",
                    ));
                }
            },
        };
        Ok(Level { size, is_wrapped: dimension.is_wrapped })
    };
    dimensions.iter().enumerate().map(level).collect()
}
