//! Reads a C initialiser, whose declaration gives the shape.
//!
//! These are C's rules for aggregates: zeros fill what is left out, and the braces of rows may be
//! elided.
//!
//! ```text
//! int t[2][3] = {{1}, {4, 5}};     1, 0, 0, 4, 5, 0
//! int t[][3]  = {1, 2, 3, 4};      1, 2, 3, 4, 0, 0
//! ```

use super::element::{self, ElementReader};
use super::element_list::ElementList;
use super::lexer::{Lexer, Token};
use super::types::ElementType;
use super::{
    Diagnostic, Element, ElementValue, LiteralArray, SourceNumber, ask_the_compiler, too_many,
};
use crate::options::message;

/// One dimension of the declaration, with its size worked out.
#[derive(Clone, Copy)]
pub(super) struct DeclaredSize {
    /// Only the outermost size may be `None`, which leaves it to the initialiser.
    pub size: Option<usize>,
    /// A `std::array` is a structure around an array, and may have braces for both.
    pub is_wrapped: bool,
}

/// Reads an array of up to `most` entries. `lexer` is at its opening brace.
pub(super) fn read<'a>(
    lexer: &mut Lexer<'a>,
    elements: ElementReader<'a>,
    extents: &[DeclaredSize],
    most: usize,
) -> Result<LiteralArray, Diagnostic> {
    if capacity(extents) > most {
        return Err(too_many(lexer.peek().place, most));
    }
    let mut reader = InitialiserReader { lexer, elements, most, entries: ElementList::default() };
    reader.braces(extents, extents[0].is_wrapped)?;
    let rows: usize = reader.entries.len() / capacity(&extents[1..]);
    let shape: Vec<usize> = extents.iter().map(|extent| extent.size.unwrap_or(rows)).collect();
    Ok(LiteralArray::new(shape, reader.entries))
}

/// The product of the sizes that are known.
fn capacity(extents: &[DeclaredSize]) -> usize {
    extents.iter().filter_map(|extent| extent.size).fold(1, usize::saturating_mul)
}

/// The position in an initialiser, and the entries so far.
struct InitialiserReader<'a, 'b> {
    lexer: &'b mut Lexer<'a>,
    elements: ElementReader<'a>,
    most: usize,
    entries: ElementList,
}

impl<'a> InitialiserReader<'a, '_> {
    /// Reads one pair of braces as an array of these extents, and pads it to its size. If
    /// `is_wrapped`, a second pair may stand just within them.
    fn braces(&mut self, extents: &[DeclaredSize], is_wrapped: bool) -> Result<(), Diagnostic> {
        let (open, start): (Token<'a>, usize) = (self.lexer.advance(), self.entries.len());
        if is_wrapped && self.lexer.peek().text == "{" {
            self.braces(extents, false)?;
            self.lexer.eat(",");
            return match self.lexer.advance() {
                close if close.text == "}" => Ok(()),
                other => Err(other.refuse("is past the end of a `std::array`; double its braces")),
            };
        }
        let row: usize = capacity(&extents[1..]);
        let room: Option<usize> = extents[0].size.map(|size| size * row);
        while !self.lexer.eat("}") {
            let (first, filled) = (self.lexer.peek(), self.entries.len() - start);
            if first.text != "{" {
                self.entries.push(self.elements.read(self.lexer)?);
            } else if extents.len() == 1 {
                return Err(first.refuse(message!(
                    "opens a row or a structure, but one value is declared; {}",
                    ask_the_compiler()
                )));
            } else if filled % row != 0 {
                return Err(first.refuse("is in the middle of a row; give every row its braces"));
            } else {
                self.braces(&extents[1..], extents[1].is_wrapped)?;
            }
            if room == Some(filled) {
                return Err(first.refuse(format!("is past the {filled} values that are declared")));
            }
            if self.entries.len().next_multiple_of(row) > self.most {
                return Err(too_many(first.place, self.most));
            }
            match self.lexer.advance() {
                next if next.text == "," => {}
                next if next.text == "}" => break,
                next => return Err(element::after_value(next, self.lexer.language)),
            }
        }
        match room.unwrap_or((self.entries.len() - start).next_multiple_of(row)) {
            0 => Err(open.refuse("opens a list with no values")),
            length => {
                let written: usize = self.entries.len() - start;
                if written < length {
                    self.elements.warnings.padding.get_or_init(|| {
                        open.refuse(format!("opens {written} of {length} values; the rest are 0"))
                    });
                }
                let is_boolean: bool = self.elements.declared == ElementType::Bool;
                let number: SourceNumber =
                    if is_boolean { SourceNumber::Truth(false) } else { SourceNumber::Whole(0) };
                self.entries.fill_to(
                    start + length,
                    Element { item: ElementValue::Number(number), place: open.place },
                );
                Ok(())
            }
        }
    }
}
