//! Writes the steps that expand one text of a [grammar](super::pairs) into the caller's buffer.
//!
//! Expanding a symbol is a depth-first walk, which needs a stack. That stack lies at the far end of
//! the buffer itself, while the text grows from the near end. Each waiting symbol stands for at
//! least one byte, so the stack needs little or no room beyond the text's own.
//!
//! ```text
//! with X = a n
//!
//! . . . . b X X a     the text's symbols are pushed
//! b . . . . X X a
//! b a . . . n X a     X gives its first byte, and its second half waits
//! b a n . . . X a
//! b a n a . . n a
//! b a n a n . . a
//! b a n a n a 0 .     a NUL ends the text
//! ```

use std::fmt;
use std::sync::Arc;

use super::pairs::{Grammar, SymbolId};
use crate::Target;
use crate::layout::exact::fields;
use crate::layout::search::Search;
use crate::layout::{Plan, Values};
use crate::program::{Body, Expr, Interval, Loop, Role, TextUse};

const SYMBOLS: Role = Role::new("symbols", "code", "the symbols of all texts");
const PAIRS: Role = Role::new("pairs", "pair", "the two symbols that each further one stands for");
const ALPHABET: Role = Role::new("alphabet", "byte", "the bytes that the first symbols stand for");

/// A grammar's arrays, and the bounds on the loops that expand its texts.
pub(super) struct Decoder {
    /// The size of a buffer that holds any text, with its NUL and its stack.
    pub capacity: usize,
    alphabet: Plan,
    /// Both halves of each pair in one number, with the first half in the low bits.
    pairs: Plan,
    symbols: Plan,
    symbol_count: usize,
    /// The bits of one symbol.
    width: u32,
    /// The bytes of the longest text.
    longest: usize,
    /// The most symbols that any text is stored as.
    max_symbols: usize,
}

/// The stack of waiting symbols, which grows down from the end of the buffer.
struct Stack {
    /// The variable that holds the index of the top symbol.
    top: Expr,
    /// The bytes of one symbol.
    size: usize,
}

impl Decoder {
    pub fn new(grammar: &Grammar, target: Target) -> Self {
        let width: u32 = grammar.width();
        // No array may be empty.
        let sequence = |items: Vec<i64>| -> Values {
            Arc::new(if items.is_empty() { vec![0] } else { items })
        };
        let packed = |items: Vec<i64>| fields::tight(&sequence(items), target);
        let joined = |&[left, right]: &[SymbolId; 2]| i64::from(left) | (i64::from(right) << width);
        let alphabet: Values = sequence(grammar.alphabet.iter().map(|&byte| byte.into()).collect());
        let needs: Vec<[usize; 2]> =
            grammar.texts().map(|text| length_and_room(grammar, text)).collect();
        Self {
            capacity: needs.iter().map(|&[_, room]| room).max().unwrap_or(1),
            alphabet: Search::new(target).plans(&alphabet).swap_remove(0),
            pairs: packed(grammar.pairs.iter().map(joined).collect()),
            symbols: packed(grammar.symbols.iter().map(|&symbol| symbol.into()).collect()),
            symbol_count: grammar.symbol_count(),
            width,
            longest: needs.iter().map(|&[length, _]| length).max().unwrap_or(0),
            max_symbols: grammar.texts().map(<[SymbolId]>::len).max().unwrap_or(0),
        }
    }

    /// Writes the steps that expand the text at `place`, and returns its length. `finder` is the
    /// helper that gives a text's start among the symbols.
    pub fn write(&self, body: &mut Body<'_>, finder: usize, place: &Expr) -> Expr {
        body.explain(|| {
            "The texts are compressed: each stored symbol stands for a byte, or for two earlier \
             symbols. The decoder expands them into a buffer, whose end serves as its stack."
                .to_owned()
        });
        body.take_text(TextUse::Buffer);
        let places = Interval::below(self.capacity + 1);
        let top: Expr = body.variable("top", places, self.capacity.into());
        let stack = Stack { top, size: stacked_size(self.width) };
        self.stack_symbols(body, &stack, finder, place);

        let length: Expr = body.variable("length", places, 0.into());
        body.repeat_as(
            Loop::Optional,
            stack.top.is_below(self.capacity),
            self.longest as u32,
            |body| {
                let first: Expr = self.first_byte_of_top(body, &stack);
                body.write_at(&length, first);
                body.assign(&length, &length + 1);
            },
        );
        body.write_at(&length, 0);
        length
    }

    /// Writes a loop that pushes a text's symbols from the last to the first, which ends up on top.
    fn stack_symbols(&self, body: &mut Body<'_>, stack: &Stack, finder: usize, place: &Expr) {
        let starts = Interval::below(self.symbols.length() + 1);
        let after: Expr = (place + 1).within(place.interval);
        let first: Expr =
            body.variable("first", starts, body.call(finder, std::slice::from_ref(place)));
        let next: Expr = body.variable("next", starts, body.call(finder, &[after]));
        body.repeat_as(Loop::Optional, next.is_above(first), self.max_symbols as u32, |body| {
            body.assign(&next, &next - 1);
            let symbol: Expr = self.symbols.item(body, SYMBOLS, &next);
            stack.push(body, symbol);
        });
    }

    /// Writes the steps that pop a symbol, push back all of it but its first byte, and give that
    /// byte.
    fn first_byte_of_top(&self, body: &mut Body<'_>, stack: &Stack) -> Expr {
        let (symbols, bytes) = (Interval::below(self.symbol_count + 1), self.alphabet.length());
        let symbol: Expr = body.variable("symbol", symbols, stack.peek(body).within(symbols));
        body.assign(&stack.top, &stack.top + stack.size);
        body.repeat_as(
            Loop::Averaging(1),
            symbol.is_at_least(bytes),
            self.longest as u32,
            |body| {
                let pair: Expr = self.pairs.item(body, PAIRS, &symbol - bytes);
                stack.push(body, &pair >> self.width);
                body.assign(&symbol, pair.modulo_bits(self.width));
            },
        );
        self.alphabet.value(body, ALPHABET, &[symbol])
    }
}

impl Stack {
    fn push(&self, body: &mut Body<'_>, symbol: Expr) {
        body.assign(&self.top, &self.top - self.size);
        (0..self.size).for_each(|byte| body.write_at(&self.top + byte, &symbol >> (8 * byte)));
    }

    fn peek(&self, body: &Body<'_>) -> Expr {
        let part = |byte: usize| body.bytes_at(&self.top + byte, 1) << (8 * byte);
        (1..self.size).fold(part(0), |symbol, byte| symbol | part(byte))
    }
}

/// The bytes that a symbol of `width` bits takes on the stack.
fn stacked_size(width: u32) -> usize {
    width.div_ceil(u8::BITS) as usize
}

/// Simulates the expansion of a text. Returns its length, and the most of the buffer that is ever
/// in use.
fn length_and_room(grammar: &Grammar, text: &[SymbolId]) -> [usize; 2] {
    let (mut waiting, size): (Vec<SymbolId>, usize) =
        (text.iter().rev().copied().collect(), stacked_size(grammar.width()));
    let (mut length, mut room): (usize, usize) = (0, waiting.len() * size);
    while let Some(mut symbol) = waiting.pop() {
        while let Some(pair) = usize::from(symbol).checked_sub(grammar.alphabet.len()) {
            waiting.push(grammar.pairs[pair][1]);
            symbol = grammar.pairs[pair][0];
        }
        length += 1;
        room = room.max(length + waiting.len() * size);
    }
    [length, room.max(length + 1)]
}

impl fmt::Display for Decoder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}-bit pairs/{}", self.width, self.symbol_count - self.alphabet.length())
    }
}
