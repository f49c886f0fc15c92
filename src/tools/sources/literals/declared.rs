//! An array's values, as its declaration makes them.

use super::Language::{C, Json, Python, Rust};
use super::definitions::{self, Definitions};
use super::element::{self, ElementReader};
use super::find::{Declaration, Dimension};
use super::lexer::{Kind, Lexer, Token};
use super::padded::{self, Level};
use super::remarks::{self, Remarks};
use super::types::Type;
use super::{
    ASK_THE_COMPILER, Array, Context, MOST_DIMENSIONS, SourceError, changes, nested, python,
    too_deep,
};

/// `all` are the file's declarations. `shape` stands in for sizes that the source does not give.
pub(super) fn read<'a>(
    source: Lexer<'a>,
    declaration: &Declaration<'a>,
    all: &[Declaration<'a>],
    shape: Option<&[usize]>,
    context: Context<'a>,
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
        C if context.has_labels => definitions.c_type(&declaration.type_tokens),
        C => c_type(declaration, &definitions)?,
        Rust => rust_type(&declaration.type_tokens),
        Python => python::element_type(source, declaration)?,
        Json => None,
    };
    if lexer.language == C {
        check_is_unconditional(source, declaration, &definitions)?;
    }
    let (ty, remarks): (Type, Remarks) = (declared.unwrap_or(Type::Unknown), Remarks::default());
    let elements =
        ElementReader { declared: ty, definitions: &definitions, context, remarks: &remarks };
    let mut array: Array = match &levels(source, declaration, &definitions, shape)?[..] {
        [] => nested::read(&mut lexer, elements, most)?,
        levels => padded::read(&mut lexer, elements, levels, most)?,
    };
    let next: Token<'_> = lexer.peek();
    match lexer.language {
        Python => {}
        _ if matches!(next.kind, Kind::End | Kind::Directive) => {}
        Json if declaration.name.is_empty() => return Err(next.refuse("follows the array")),
        _ if matches!(next.text, ";" | "," | "}") => {}
        language => return Err(element::after_value(next, language)),
    }
    array.notes.extend(changes::check(source, declaration, all)?);
    array.notes.extend(remarks.notes());
    if lexer.language == C {
        array.notes.extend(remarks::swallowed_row(lexer, declaration.open.place));
        let is_for_avr: bool = context.is_for_avr || source.whole_text().contains("PROGMEM");
        let doubt = type_in_doubt(&array, declaration, &definitions, is_for_avr)?;
        array.notes.extend(doubt.filter(|_| !context.has_labels));
    }
    Ok(Array { signed_at: ty.is_signed_integer().then_some(declaration.place), ..array })
}

/// Whatever gives the type or a size has to be in every branch that the values are in.
fn check_is_unconditional<'a>(
    source: Lexer<'a>,
    declaration: &Declaration<'a>,
    definitions: &Definitions<'a>,
) -> Result<(), SourceError> {
    let types = declaration.type_tokens.iter().filter(|&&one| definitions.c_type(&[one]).is_some());
    let sizes = declaration.dimensions.iter().flat_map(|dimension| &dimension.size);
    let above_values: Lexer<'a> = source.until(declaration.open.place);
    match types.chain(sizes).find(|token| above_values.at(token.place).after_branch().is_some()) {
        Some(token) => Err(token.refuse(format!("depends on an `#if`; {ASK_THE_COMPILER}"))),
        None => Ok(()),
    }
}

/// A type of the file's own that could give other values is an error. One that depends on the chip,
/// or on another file, gets a note.
fn type_in_doubt<'a>(
    array: &Array,
    declaration: &Declaration<'a>,
    definitions: &Definitions<'a>,
    is_for_avr: bool,
) -> Result<Option<SourceError>, SourceError> {
    let (tokens, entries) = (&declaration.type_tokens, array.entries.distinct());
    let words: Vec<&str> = definitions.expand(tokens).unwrap_or_default();
    let mut alternatives = words.iter().flat_map(|word| definitions.alternatives(word));
    if let Some((place, _)) = alternatives.find_map(|ty| remarks::first_to_differ(entries, ty)) {
        let reason: String = format!(
            "the type has several definitions, which differ on this value; {ASK_THE_COMPILER}"
        );
        return Err(SourceError { place, reason });
    }
    let Some(declared) = definitions.c_type(tokens) else {
        let clause: &str = "is not a type known here, so values are taken as written; --cc asks \
            your compiler";
        return Ok(tokens.last().map(|name| name.refuse(clause)));
    };
    let on_avr: Option<Type> = declared.on_avr(&words).filter(|_| is_for_avr);
    Ok(match on_avr.and_then(|ty| remarks::first_to_differ(entries, ty)) {
        Some((place, Some(held))) => {
            let reason: String = format!(
                "this value is taken as written, but on AVR its type makes it {held}; --cc avr-gcc \
                 reads it as that chip does"
            );
            Some(SourceError { place, reason })
        }
        _ => None,
    })
}

fn c_type<'a>(
    declaration: &Declaration<'a>,
    definitions: &Definitions<'a>,
) -> Result<Option<Type>, SourceError> {
    let tokens: &[Token<'a>] = &declaration.type_tokens;
    if definitions.expand(tokens).is_some_and(|words| definitions::is_compound(&words)) {
        let clause: String =
            format!("opens an array of structures or pointers; {ASK_THE_COMPILER}");
        return Err(declaration.open.refuse(clause));
    }
    Ok(definitions.c_type(tokens))
}

/// A tuple's fields may differ, but the compiler has then checked that the values fit.
fn rust_type(tokens: &[Token<'_>]) -> Option<Type> {
    let mut types = tokens.iter().filter_map(|token| Type::of_rust(token.text));
    types.next().filter(|&first| types.all(|other| other == first))
}

/// The first size in an `extern` or `static` declaration above, which holds for the array too.
fn earlier_size<'a>(source: Lexer<'a>, array: &Declaration<'a>) -> Option<Vec<Token<'a>>> {
    let (mut lexer, mut is_declaring): (Lexer<'a>, bool) = (source.until(array.place), false);
    while let Some(token) = lexer.next() {
        match token.text {
            _ if token.kind == Kind::Directive => lexer.skip_if_disabled(token),
            "extern" | "static" => is_declaring = true,
            ";" | "{" | "=" => is_declaring = false,
            "(" if is_declaring => drop(lexer.skip_group()),
            name if is_declaring && name == array.name && lexer.eat("[") => {
                let size: Vec<Token<'a>> =
                    lexer.by_ref().take_while(|end| end.text != "]").collect();
                let mut rest = lexer.filter(|end| matches!(end.text, ";" | "," | "=" | "{"));
                if !size.is_empty() && rest.next().is_some_and(|end| matches!(end.text, ";" | ","))
                {
                    return Some(size);
                }
            }
            _ => {}
        }
    }
    None
}

fn levels<'a>(
    source: Lexer<'a>,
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
        let is_open: bool = depth == 0 && dimension.size.is_empty();
        let earlier: Option<Vec<Token<'a>>> =
            is_open.then(|| earlier_size(source, declaration)).flatten();
        let tokens: &[Token<'a>] = earlier.as_ref().unwrap_or(&dimension.size);
        let size: Option<usize> = match *tokens {
            [] if depth == 0 => None,
            [] => return Err(declaration.open.refuse("opens an array whose rows have no size")),
            [first, ..] => match definitions.size(tokens).or_else(|| given(depth)) {
                Some(0) => return Err(first.refuse("gives the array no room")),
                Some(size) => Some(size),
                None => {
                    let name = tokens.iter().find(|token| token.kind == Kind::Word);
                    return Err(name.unwrap_or(&first).refuse(
                        "is in a size that this file does not settle, and zeros may pad the array \
                         to it; give --shape, or --cc",
                    ));
                }
            },
        };
        Ok(Level { size, is_wrapped: dimension.is_wrapped })
    };
    dimensions.iter().enumerate().map(level).collect()
}
