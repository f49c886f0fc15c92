//! An array whose brackets give its shape: every row is written in full.

use super::Language::{C, Json, Python, Rust};
use super::element::{self, ElementReader};
use super::element_list::ElementList;
use super::lexer::{Lexer, Token};
use super::{Diagnostic, Element, LiteralArray, MOST_DIMENSIONS, too_deep, too_many};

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

struct NestedReader<'a, 'b> {
    lexer: &'b mut Lexer<'a>,
    elements: ElementReader<'a>,
    most: usize,
    entries: ElementList,
    /// A size is 0 until the first list at its depth has closed.
    shape: Vec<usize>,
}

impl<'a> NestedReader<'a, '_> {
    fn list(&mut self, depth: usize) -> Result<(), Diagnostic> {
        let (open, start): (Token<'a>, usize) = (self.lexer.advance(), self.entries.len());
        if depth == MOST_DIMENSIONS {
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

    /// Otherwise the bracket is around one value, as in `(-1)`.
    fn opens_tuple(&self) -> bool {
        self.elements.read(&mut { *self.lexer }).is_err()
    }

    /// The rest of `[item; N]`, whose item begins at `start`. Returns N.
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
