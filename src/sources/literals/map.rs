//! Reads a JSON object as rows, for `--keys`.
//!
//! Each name is a key, and its value is one cell, or a list or an object of them:
//!
//! ```text
//! {"ssh":  {"port": 22, "tcp": true},     ssh,  22, true
//!  "dns":  {"tcp": false, "port": 53}}    dns,  53, false
//! ```
//!
//! A `null` is an empty cell.

use std::collections::HashMap;
use std::rc::Rc;

use super::element::{self, ElementReader};
use super::element_list::ElementList;
use super::lexer::{Lexer, Token};
use super::{Diagnostic, Element, ElementValue, LiteralArray, too_many};
use crate::sources::entries::ElementMember;

/// The cells of one value. Those of an object have names.
type NamedCells = Vec<(Option<Rc<str>>, Element)>;

/// Reads up to `most` rows. `lexer` is at the object. The first value gives the columns, and any
/// other may have its names in another order.
pub(super) fn read<'a>(
    lexer: &mut Lexer<'a>,
    elements: ElementReader<'a>,
    most: usize,
) -> Result<LiteralArray, Diagnostic> {
    let (open, mut entries) = (lexer.peek(), ElementList::default());
    let (mut members, mut places) =
        (vec![ElementMember::unnamed(Ok(None))], HashMap::<Rc<str>, usize>::new());
    for_each_item(lexer, |lexer| {
        let (start, key): (Token<'a>, Rc<str>) = (lexer.peek(), name(lexer)?);
        let mut cells: NamedCells = cells(lexer, elements)?;
        if entries.len() == 0 {
            members.extend(cells.iter().map(|(name, _)| {
                ElementMember::named(name.as_deref().unwrap_or_default().to_owned())
            }));
            places.extend(
                cells
                    .iter()
                    .enumerate()
                    .filter_map(|(place, (name, _))| Some((name.clone()?, place))),
            );
        }
        cells.sort_by_key(|(name, _)| name.as_ref().and_then(|name| places.get(name)));
        let names = cells.iter().map(|(name, _)| name.as_deref().filter(|name| !name.is_empty()));
        if !names.eq(members[1..].iter().map(ElementMember::name)) {
            return Err(
                start.refuse("has other values than the first key; give each the same fields")
            );
        }
        if entries.len() == most * members.len() {
            return Err(too_many(start.place, most));
        }
        entries.push(Element { item: ElementValue::Word(key), place: start.place });
        cells.into_iter().for_each(|(_, cell)| entries.push(cell));
        Ok(())
    })?;
    match entries.len() / members.len() {
        0 => Err(open.refuse("opens an object with no keys")),
        rows => Ok(LiteralArray { members, ..LiteralArray::new(vec![rows], entries) }),
    }
}

/// Takes one key's value.
fn cells<'a>(lexer: &mut Lexer<'a>, elements: ElementReader<'a>) -> Result<NamedCells, Diagnostic> {
    let (open, mut cells): (Token<'a>, NamedCells) = (lexer.peek(), Vec::new());
    let mut read_cell = |lexer: &mut Lexer<'a>| {
        let name: Option<Rc<str>> = (open.text == "{").then(|| name(lexer)).transpose()?;
        let place: usize = lexer.peek().place;
        let cell: Element = if lexer.eat("null") {
            Element { item: ElementValue::Word("".into()), place }
        } else {
            elements.read(lexer)?
        };
        cells.push((name, cell));
        Ok(())
    };
    if open.opens() { for_each_item(lexer, read_cell) } else { read_cell(lexer) }?;
    Ok(cells)
}

/// Takes a name, and the colon after it.
fn name(lexer: &mut Lexer<'_>) -> Result<Rc<str>, Diagnostic> {
    let token: Token<'_> = lexer.advance();
    let name: Option<String> = serde_json::from_str(token.text).ok().filter(|_| lexer.eat(":"));
    name.map(Rc::from)
        .ok_or_else(|| token.refuse("is no name in double quotes with a colon after it"))
}

/// Calls `read` at each item of a list or an object. `lexer` is at the opening bracket.
fn for_each_item<'a>(
    lexer: &mut Lexer<'a>,
    mut read: impl FnMut(&mut Lexer<'a>) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let close: &str = if lexer.advance().text == "{" { "}" } else { "]" };
    while !lexer.eat(close) {
        read(lexer)?;
        if !lexer.eat(",") && lexer.peek().text != close {
            return Err(element::after_value(lexer.advance(), lexer.language));
        }
    }
    Ok(())
}
