//! Reads what follows a Python list's closing bracket: the rest of any call around it, which may
//! give a type.
//!
//! ```text
//! t = np.array([1, 2], dtype=np.uint8)    u8
//! t = array("h", [1, 2])                  i16
//! t = bytes([1, 2])                       u8
//! t = [1, 2] * 8                          refused, since the literal is not the whole list
//! ```

use super::find::ArrayDeclaration;
use super::lexer::{Lexer, Token, TokenKind};
use super::types::ElementType;
use super::{Diagnostic, element};

/// The type that the call around the list gives, if there is one. Nothing else may follow in the
/// statement.
pub(super) fn element_type<'a>(
    source: Lexer<'a>,
    declaration: &ArrayDeclaration<'a>,
) -> Result<Option<ElementType>, Diagnostic> {
    let mut lexer: Lexer<'a> = source.at(declaration.open.place + 1);
    if !lexer.skip_group() {
        return Ok(None);
    }
    let mut declared: Option<ElementType> = None;
    if let [function, code @ ..] = &declaration.type_tokens[..] {
        let mut name: Option<Token<'a>> = code.first().copied();
        if lexer.eat(",") && lexer.peek().text != ")" {
            let _ = lexer.eat("dtype") && lexer.eat("=");
            name = Some(lexer.advance());
            while lexer.eat(".") {
                name = Some(lexer.advance());
            }
            lexer.eat(",");
        }
        declared = match name {
            Some(name) => Some(
                ElementType::of_python(name.text.trim_matches(['"', '\'']))
                    .ok_or_else(|| name.refuse("is not a type known here"))?,
            ),
            None => ElementType::of_python("B").filter(|_| function.text.starts_with("byte")),
        };
        if !lexer.eat(")") {
            return Err(element::after_value(lexer.peek(), lexer.language));
        }
    }
    match lexer.peek() {
        next if next.starts_line || next.kind == TokenKind::End || next.text == ";" => Ok(declared),
        next => Err(element::after_value(next, lexer.language)),
    }
}
