//! A C initialiser, whose declaration gives the shape: zeros fill what it leaves out.

use super::element::{self, ElementReader};
use super::entries::Entries;
use super::lexer::{Lexer, Token};
use super::types::Type;
use super::{Array, Element, Item, Number, SourceError, ask_the_compiler, too_many};
use crate::options::message;

#[derive(Clone, Copy)]
pub(super) struct Level {
    /// Only the outermost may be left to the initialiser.
    pub size: Option<usize>,
    /// A `std::array` is a structure around an array, and may have braces for both.
    pub is_wrapped: bool,
}

pub(super) fn read<'a>(
    lexer: &mut Lexer<'a>,
    elements: ElementReader<'a>,
    levels: &[Level],
    most: usize,
) -> Result<Array, SourceError> {
    if capacity(levels) > most {
        return Err(too_many(lexer.peek().place, most));
    }
    let mut reader = Reader { lexer, elements, most, entries: Entries::default() };
    reader.braces(levels, levels[0].is_wrapped)?;
    let rows: usize = reader.entries.len() / capacity(&levels[1..]);
    let shape: Vec<usize> = levels.iter().map(|level| level.size.unwrap_or(rows)).collect();
    Ok(Array::new(shape, reader.entries))
}

fn capacity(levels: &[Level]) -> usize {
    levels.iter().filter_map(|level| level.size).fold(1, usize::saturating_mul)
}

struct Reader<'a, 'b> {
    lexer: &'b mut Lexer<'a>,
    elements: ElementReader<'a>,
    most: usize,
    entries: Entries,
}

impl<'a> Reader<'a, '_> {
    fn braces(&mut self, levels: &[Level], is_wrapped: bool) -> Result<(), SourceError> {
        let (open, start): (Token<'a>, usize) = (self.lexer.advance(), self.entries.len());
        if is_wrapped && self.lexer.peek().text == "{" {
            self.braces(levels, false)?;
            self.lexer.eat(",");
            return match self.lexer.advance() {
                close if close.text == "}" => Ok(()),
                other => Err(other.refuse("is past the end of a `std::array`; double its braces")),
            };
        }
        let row: usize = capacity(&levels[1..]);
        let room: Option<usize> = levels[0].size.map(|size| size * row);
        while !self.lexer.eat("}") {
            let (first, filled) = (self.lexer.peek(), self.entries.len() - start);
            if first.text != "{" {
                self.entries.push(self.elements.read(self.lexer)?);
            } else if levels.len() == 1 {
                return Err(first.refuse(message!(
                    "opens a row or a structure, but one value is declared; {}",
                    ask_the_compiler()
                )));
            } else if filled % row != 0 {
                return Err(first.refuse("is in the middle of a row; give every row its braces"));
            } else {
                self.braces(&levels[1..], levels[1].is_wrapped)?;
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
                    self.elements.remarks.padding.get_or_init(|| {
                        open.refuse(format!("opens {written} of {length} values; the rest are 0"))
                    });
                }
                let is_boolean: bool = self.elements.declared == Type::Bool;
                let number: Number =
                    if is_boolean { Number::Truth(false) } else { Number::Whole(0) };
                self.entries.fill_to(
                    start + length,
                    Element { item: Item::Number(number), place: open.place },
                );
                Ok(())
            }
        }
    }
}
