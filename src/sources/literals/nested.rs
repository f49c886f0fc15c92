//! Reads an array whose brackets give its shape, by recursive descent.
//!
//! `[[1, 2, 3], [4, 5, 6]]` has the shape 2 × 3, and so has Rust's `[[0; 3]; 2]`. Every row must be
//! as long as the first. This serves Rust, Python and JSON, and C where no size is declared, as for
//! a `std::vector`.

use super::CodeLanguage::{C, Json, Python, Rust};
use super::element::{self, ElementReader};
use super::element_list::ElementList;
use super::lexer::{Lexer, Token};
use super::{Diagnostic, Element, LiteralArray, MAX_DIMENSIONS, too_deep, too_many};

/// Reads an array of up to `most` entries. `lexer` is at its opening bracket.
pub(super) fn read<'a>(
    lexer: &mut Lexer<'a>,
    elements: ElementReader<'a>,
    most: usize,
) -> Result<LiteralArray, Diagnostic> {
    let mut reader =
        NestedReader { lexer, elements, most, entries: ElementList::default(), shape: Vec::new() };
    reader.list(0)?;
    Ok(LiteralArray::new(reader.shape, reader.entries))
}

/// The position in an array, and the entries and the shape so far.
struct NestedReader<'a, 'b> {
    lexer: &'b mut Lexer<'a>,
    elements: ElementReader<'a>,
    most: usize,
    entries: ElementList,
    /// A size is 0 until the first list at its depth has closed.
    shape: Vec<usize>,
}

impl<'a> NestedReader<'a, '_> {
    /// Reads one list with its brackets, and checks its length against the others at its depth.
    fn list(&mut self, depth: usize) -> Result<(), Diagnostic> {
        let (open, start): (Token<'a>, usize) = (self.lexer.advance(), self.entries.len());
        if depth == MAX_DIMENSIONS {
            return Err(too_deep(open));
        }
        if depth == self.shape.len() {
            if start > 0 {
                return Err(open.refuse("opens a row among single values"));
            }
            self.shape.push(0);
        }
        let close: &str = match open.text {
            "(" => ")",
            "[" => "]",
            _ => "}",
        };
        let mut count: usize = 0;
        while !self.lexer.eat(close) {
            self.item(depth)?;
            count += 1;
            match self.lexer.advance() {
                next if next.text == "," => {}
                next if next.text == ")" && count == 1 => {
                    return Err(open.refuse("has no comma, so it makes no tuple; remove it"));
                }
                next if next.text == close => break,
                next if next.text == ";" && count == 1 && self.lexer.language == Rust => {
                    count = self.repeat(start)?;
                    break;
                }
                next => return Err(element::after_value(next, self.lexer.language)),
            }
        }
        match std::mem::replace(&mut self.shape[depth], count) {
            _ if count == 0 => Err(open.refuse("opens a list with no values")),
            first if first == 0 || first == count => Ok(()),
            first => Err(open.refuse(format!(
                "opens a row of {count}, but the first has {first}; rows must be equally long"
            ))),
        }
    }

    /// Reads one item of a list: another list, or a value.
    fn item(&mut self, depth: usize) -> Result<(), Diagnostic> {
        if self.lexer.language == Rust {
            self.lexer.eat("&");
        }
        let first: Token<'a> = self.lexer.peek();
        match (first.text, self.lexer.language) {
            ("{", C) | ("[", Rust | Python | Json) => return self.list(depth + 1),
            ("(", Rust | Python) if self.opens_tuple() => return self.list(depth + 1),
            _ => {}
        }
        let entry: Element = self.elements.read(self.lexer)?;
        if depth + 1 < self.shape.len() {
            return Err(first.refuse("is a single value among rows"));
        }
        if self.entries.len() == self.most {
            return Err(too_many(first.place, self.most));
        }
        self.entries.push(entry);
        Ok(())
    }

    /// Whether the next `(` opens a tuple, and is not just around one value, as in `(-1)`.
    fn opens_tuple(&self) -> bool {
        self.elements.read(&mut { *self.lexer }).is_err()
    }

    /// Reads the rest of `[item; N]` and repeats the item, whose entries begin at `start`. Returns
    /// N.
    fn repeat(&mut self, start: usize) -> Result<usize, Diagnostic> {
        let first: Token<'a> = self.lexer.peek();
        let tokens: Vec<Token<'a>> =
            self.lexer.take_while(|end| end.text != "]").take(64).collect();
        let times: usize = (self.elements.definitions.size(&tokens))
            .ok_or_else(|| first.refuse("starts a length that is not known here; write it out"))?;
        let length: usize = self.entries.len() - start;
        if length.saturating_mul(times) > self.most - start {
            return Err(too_many(first.place, self.most));
        }
        self.entries.repeat_from(start, times);
        Ok(times)
    }
}
