//! Reads the chosen array as its declaration says.
//!
//! [`read`] works out the type and the sizes, picks the reader for the values (`padded`, `nested`
//! or `map`), and then checks what follows. Most of the rest is for C, where a declaration may mean
//! different things to different builds:
//!
//! ```text
//! #ifdef BIG
//! typedef uint32_t cell;
//! #else
//! typedef uint8_t cell;
//! #endif
//! const cell t[] = {1, 300};     refused: is the second value 300 or 44?
//! ```

use dabiao_codegen::Target;
use dabiao_codegen::builder::Scalar;

use super::CodeLanguage::{C, Json, Python, Rust};
use super::definitions::{self, Definitions};
use super::element::{self, ElementReader};
use super::find::{ArrayDeclaration, Dimension};
use super::lexer::{Lexer, Token, TokenKind};
use super::padded::{self, DeclaredSize};
use super::types::ElementType;
use super::warnings::{self, Warnings};
use super::{
    Diagnostic, LiteralArray, MAX_DIMENSIONS, ReadOptions, VOLATILE, ask_the_compiler, changes,
    constants, map, nested, python, too_deep,
};
use crate::options::{Message, message};
use crate::sources::Spec;

/// Reads the array of one declaration, with up to `most` entries. `all` are the file's
/// declarations. `shape` stands in for sizes that the source does not give.
pub(super) fn read<'a>(
    source: Lexer<'a>,
    declaration: &ArrayDeclaration<'a>,
    all: &[ArrayDeclaration<'a>],
    shape: Option<&[usize]>,
    context: ReadOptions<'a>,
    most: usize,
) -> Result<LiteralArray, Diagnostic> {
    if declaration.is_volatile {
        return Err(Diagnostic {
            place: declaration.place,
            reason: message!("the array is {VOLATILE}"),
        });
    }
    let mut lexer: Lexer<'_> = source.at(declaration.open.place);
    // In C only the definitions above the array count, and in Rust all of them.
    let definitions: Definitions<'_> = match lexer.language {
        C => Definitions::gather(source, declaration.open.place),
        Rust => Definitions::gather(source, usize::MAX),
        Python | Json => Definitions::gather(source, 0),
    };
    let declared: Option<ElementType> = match lexer.language {
        // Labels may be the constants of an enum, or pointers to strings.
        C if context.has_labels => definitions.c_type(&declaration.type_tokens),
        C => c_type(declaration, &definitions)?,
        Rust => rust_type(&declaration.type_tokens),
        Python => python::element_type(source, declaration)?,
        Json => None,
    };
    if lexer.language == C {
        check_is_unconditional(source, declaration, &definitions)?;
        check_has_one_meaning(declaration, &definitions)?;
    }
    let (ty, warnings): (ElementType, Warnings) =
        (declared.unwrap_or(ElementType::Unknown), Warnings::default());
    let elements =
        ElementReader { declared: ty, definitions: &definitions, context, warnings: &warnings };
    let mut array: LiteralArray = match &extents(source, declaration, &definitions, shape)?[..] {
        [] if lexer.language == Json && declaration.open.text == "{" => {
            let context = ReadOptions { has_labels: true, ..context };
            map::read(&mut lexer, ElementReader { context, ..elements }, most)?
        }
        [] => nested::read(&mut lexer, elements, most)?,
        extents => padded::read(&mut lexer, elements, extents, most)?,
    };
    let next: Token<'_> = lexer.peek();
    match lexer.language {
        Python => {}
        _ if matches!(next.kind, TokenKind::End | TokenKind::Directive) => {}
        Json if declaration.name.is_empty() => return Err(next.refuse("follows the array")),
        _ if matches!(next.text, ";" | "," | "}") => {}
        language => return Err(element::after_value(next, language)),
    }
    array.notes.extend(changes::check(source, declaration, all)?);
    array.notes.extend(warnings.notes());
    array.types = vec![ty.scalar()];
    match lexer.language {
        C => {
            array.notes.extend(warnings::swallowed_row(lexer, declaration.open.place));
            let has_progmem: bool = source.whole_text().contains("PROGMEM");
            array.types = vec![
                settled_c_type(&array, declaration, &definitions, context, has_progmem)?.scalar(),
            ];
        }
        Rust => array.types = rust_scalars(&declaration.type_tokens),
        Python | Json => {}
    }
    if context.takes_names {
        array.constants = constants::of(&array, source, &definitions)?;
    }
    Ok(array)
}

/// Refuses a declaration whose type or size is in a branch of an `#if` that ends before the values.
fn check_is_unconditional<'a>(
    source: Lexer<'a>,
    declaration: &ArrayDeclaration<'a>,
    definitions: &Definitions<'a>,
) -> Result<(), Diagnostic> {
    let types = declaration.type_tokens.iter().filter(|&&one| definitions.c_type(&[one]).is_some());
    let sizes = declaration.dimensions.iter().flat_map(|dimension| &dimension.size);
    let above_values: Lexer<'a> = source.until(declaration.open.place);
    match types.chain(sizes).find(|token| above_values.at(token.place).after_branch().is_some()) {
        Some(token) => Err(token.refuse(message!("depends on an `#if`; {}", ask_the_compiler()))),
        None => Ok(()),
    }
}

/// Refuses a type or a size that is ambiguous. Only the compiler knows which of several definitions
/// holds, or what an attribute does to a type.
fn check_has_one_meaning<'a>(
    declaration: &ArrayDeclaration<'a>,
    definitions: &Definitions<'a>,
) -> Result<(), Diagnostic> {
    let of_types = [&declaration.type_tokens, &declaration.attributes].into_iter();
    let of_types =
        of_types.filter_map(|tokens| Some((tokens.first()?, definitions.type_ambiguity(tokens)?)));
    let sizes = declaration.dimensions.iter().flat_map(|dimension| &dimension.size);
    let of_sizes = sizes.filter_map(|token| Some((token, definitions.size_ambiguity(*token)?)));
    match of_types.chain(of_sizes).next() {
        Some((token, why)) => Err(token.refuse(message!("{why}; {}", ask_the_compiler()))),
        None => Ok(()),
    }
}

/// The type of the values, on the chip if one is named. The error is for a type that the file
/// leaves open, where that bears on a value or on the result.
fn settled_c_type<'a>(
    array: &LiteralArray,
    declaration: &ArrayDeclaration<'a>,
    definitions: &Definitions<'a>,
    context: ReadOptions<'_>,
    has_progmem: bool,
) -> Result<ElementType, Diagnostic> {
    let (tokens, entries) = (&declaration.type_tokens, array.entries.distinct());
    let words: Vec<&str> = definitions.expand(tokens).unwrap_or_default();
    let declared: ElementType = match (definitions.c_type(tokens), tokens.last()) {
        (Some(declared), _) => declared,
        (None, Some(name)) if context.needs_type && !context.has_labels => {
            return Err(name.refuse(message!(
                "is not a type known here; give {}, or {}",
                Spec::TYPE,
                ask_the_compiler()
            )));
        }
        (None, _) => return Ok(ElementType::Unknown),
    };
    let int_bits: Option<u32> = match context.target {
        Some(Target::Avr) => Some(16),
        None | Some(Target::Generic | Target::X86_64 | Target::Aarch64) => None,
        Some(_) => Some(32),
    };
    // Other chips have `PROGMEM` too, so it only shows that the file may be for AVR.
    let may_be_for_avr: bool = context.target.is_none() && has_progmem;
    let narrowest =
        int_bits.or(may_be_for_avr.then_some(16)).map(|bits| declared.on_chip(&words, bits));
    if let Some(place) = narrowest.and_then(|ty| warnings::first_to_differ(entries, ty)) {
        let reason = message!(
            "this value is beyond its type on a small chip; write the value that is \
            meant, or give that chip's compiler with {}",
            Spec::CC
        );
        return Err(Diagnostic { place, reason });
    }
    Ok(int_bits.map_or(declared, |bits| declared.on_chip(&words, bits)))
}

/// The declared type, if it is a known one. The error is for structures and pointers.
fn c_type<'a>(
    declaration: &ArrayDeclaration<'a>,
    definitions: &Definitions<'a>,
) -> Result<Option<ElementType>, Diagnostic> {
    let tokens: &[Token<'a>] = &declaration.type_tokens;
    if definitions.expand(tokens).is_some_and(|words| definitions::is_compound(&words)) {
        let clause = message!("opens an array of structures or pointers; {}", ask_the_compiler());
        return Err(declaration.open.refuse(clause));
    }
    Ok(definitions.c_type(tokens))
}

/// The one type of number that these tokens name. `None` for a tuple whose fields differ, where the
/// compiler has checked that the values fit.
fn rust_type(tokens: &[Token<'_>]) -> Option<ElementType> {
    let mut types = tokens.iter().filter_map(|token| ElementType::of_rust(token.text));
    types.next().filter(|&first| types.all(|other| other == first))
}

/// The type of the elements, or of each field if they are tuples.
fn rust_scalars(tokens: &[Token<'_>]) -> Vec<Option<Scalar>> {
    let scalar = |field: &[Token<'_>]| rust_type(field).and_then(ElementType::scalar);
    tokens.split(|token| token.text == ",").map(scalar).collect()
}

/// The outer size in an `extern` or `static` declaration above. After `extern int t[8];`, the array
/// `int t[] = {1};` has eight entries.
fn earlier_size<'a>(source: Lexer<'a>, array: &ArrayDeclaration<'a>) -> Option<Vec<Token<'a>>> {
    let (mut lexer, mut is_declaring): (Lexer<'a>, bool) = (source.until(array.place), false);
    while let Some(token) = lexer.next() {
        match token.text {
            _ if token.kind == TokenKind::Directive => lexer.skip_if_disabled(token),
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

/// Works out the size of each declared dimension. Empty if the brackets give the shape instead.
fn extents<'a>(
    source: Lexer<'a>,
    declaration: &ArrayDeclaration<'a>,
    definitions: &Definitions<'a>,
    shape: Option<&[usize]>,
) -> Result<Vec<DeclaredSize>, Diagnostic> {
    let dimensions: &[Dimension<'a>] = &declaration.dimensions;
    if dimensions.len() > MAX_DIMENSIONS {
        return Err(too_deep(declaration.open));
    }
    let given = |depth: usize| match shape? {
        sizes if dimensions.len() == 1 => Some(sizes.iter().product()),
        sizes => (sizes.len() == dimensions.len()).then(|| sizes[depth]),
    };
    let extent = |(depth, dimension): (usize, &Dimension<'a>)| {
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
                    let name = tokens.iter().find(|token| token.kind == TokenKind::Word);
                    return Err(name.unwrap_or(&first).refuse(unknown_size()));
                }
            },
        };
        Ok(DeclaredSize { size, is_wrapped: dimension.is_wrapped })
    };
    dimensions.iter().enumerate().map(extent).collect()
}

/// The clause for a name in a size that cannot be worked out.
fn unknown_size() -> Message {
    message!(
        "is in a size that this file does not settle, and zeros may pad the array to it; give {}, \
         or {}",
        Spec::SHAPE,
        Spec::CC
    )
}
