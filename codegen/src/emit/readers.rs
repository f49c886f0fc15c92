//! The helpers that make one read of the program out of the elements that are printed.
//!
//! Plain indexing is not enough where a read joins several elements, where an array is printed as a
//! string, or where the language would link a panic for its bounds check. The array then gets a
//! reader. For 16-bit numbers that are printed as bytes, that is:
//!
//! ```text
//! read_values(at):
//!     first = at * 2
//!     return VALUES[first] | (VALUES[first + 1] << 8)
//! ```
//!
//! For compact text, each of those bytes comes from a decoder in turn. Readers and decoders are
//! programs, not text, so they are written once for all languages and the verifier can run them.

use std::sync::Arc;

use super::array::PrintedArray;
use super::spelling::{
    self, ArrayRules, COMPACT_LINE_BYTES, DENSE_LINE_GROUPS, ROW_BYTES, ROW_PADDING, Spelling,
};
use crate::program::{Array, Body, Expr, Function, IntType, Interval, Program, Role};

/// The generated comment on the helper that decodes one character of compact text.
const DIGIT_COMMENT: &str =
    "The characters are digits that count from '#', and skip '?' and the backslash.";

/// Adds the readers of one listing's arrays to its program.
pub(super) struct Readers {
    rules: ArrayRules,
    /// The helper that all compact text shares, once it is there.
    digit_decoder: Option<usize>,
}

impl Readers {
    pub fn new(rules: ArrayRules) -> Self {
        Self { rules, digit_decoder: None }
    }

    /// Whether an array needs a reader. Otherwise a read is just an element of a list.
    pub fn is_needed(&self, array: &Array, spelling: Spelling) -> bool {
        let is_list: bool = spelling.has_elements()
            || (spelling == Spelling::Base85 && array.element == IntType::unsigned(u8::BITS));
        !is_list || array.window > 1 || self.rules.checks_bounds
    }

    /// Adds the reader of an array that is printed as `data`, and returns its number.
    pub fn add(&mut self, program: &mut Program, array: &Array, data: &PrintedArray) -> usize {
        let stored: Arc<Array> = stored_array(data);
        let decoder: Option<usize> = matches!(data.spelling, Spelling::Compact | Spelling::Dense)
            .then(|| self.add_decoder(program, array.bytes(), data, &stored));
        let pieces_an_element: usize = (array.element.bits / data.element.bits) as usize;
        let is_guarded: bool = self.rules.checks_bounds && decoder.is_none();
        let reader: Function = indexed(program, array.indices(), is_guarded, |body, at| {
            let mut first = body.bind("first", at * pieces_an_element);
            if data.spelling == Spelling::Bytes && data.row_length.is_some() {
                // Skip the padding of each earlier row.
                first = body.bind("place", &first + (&first >> ROW_BYTES.ilog2()) * ROW_PADDING);
            }
            let mut piece = |number: usize| match decoder {
                Some(decoder) => body.call(decoder, &[&first + number]),
                None => body.element(&stored, Role::VALUES, &(&first + number)),
            };
            let higher = 1..array.window * pieces_an_element;
            let bits = data.element.bits as usize;
            higher.fold(piece(0), |whole, number| whole | (piece(number) << (number * bits)))
        });
        program.add(format!("read_{}", data.name), reader.returning(array.read_type()))
    }

    /// Adds the helper that gives one byte of a compact or dense array, and returns its number.
    fn add_decoder(
        &mut self,
        program: &mut Program,
        bytes: usize,
        data: &PrintedArray,
        text: &Arc<Array>,
    ) -> usize {
        let digits = Interval::below(if data.spelling == Spelling::Dense { 85 } else { 64 });
        let of_character: usize =
            *self.digit_decoder.get_or_insert_with(|| add_digit_decoder(program, digits));
        let digit = |body: &mut Body<'_>, place: Expr| {
            let code: Expr = body.element(text, Role::VALUES, &place);
            body.call(of_character, &[code]).within(digits)
        };
        let is_guarded: bool = self.rules.checks_bounds;
        let decoder: Function = indexed(program, Interval::below(bytes), is_guarded, |body, at| {
            let write = if data.spelling == Spelling::Dense { dense_byte } else { compact_byte };
            write(body, at, data.row_length.is_some(), &digit)
        });
        program.add(format!("decode_{}", data.name), decoder.returning(IntType::unsigned(8)))
    }
}

/// Writes the steps that read the digit at a place of a text.
type DigitSteps<'a> = dyn Fn(&mut Body<'_>, Expr) -> Expr + 'a;

/// Byte `at` of compact text starts in character `at + at / 3`, and ends in the next. Each row has
/// one more character, its NUL.
fn compact_byte(body: &mut Body<'_>, at: &Expr, has_rows: bool, digit: &DigitSteps<'_>) -> Expr {
    let row_ends: Expr = if has_rows { at / COMPACT_LINE_BYTES } else { 0.into() };
    let first = body.bind("first", at + at / 3 + row_ends);
    let [low, high] = [("low", 0), ("high", 1)].map(|(name, next)| {
        let digit: Expr = digit(body, &first + next);
        body.bind(name, digit)
    });
    ((low | (high << 6)) >> (at % 3 * 2)) & 0xff
}

/// Byte `at` of dense text is a part of the word that five characters spell.
fn dense_byte(body: &mut Body<'_>, at: &Expr, has_rows: bool, digit: &DigitSteps<'_>) -> Expr {
    let group: Expr = body.bind("group", at >> 2);
    let row_ends: Expr = if has_rows { &group / DENSE_LINE_GROUPS } else { 0.into() };
    let first: Expr = body.bind("first", group * 5 + row_ends);
    let word: Expr = body.variable("word", IntType::unsigned(u32::BITS).interval(), 0.into());
    body.count_up("next", &5.into(), |body, next| {
        let digit: Expr = digit(body, &first + next);
        body.assign(&word, &word * 85 + digit);
    });
    (word >> (((at & 3) ^ 3) * 8)) & 0xff
}

/// Adds the helper that gives the digit of one character, and returns its number.
fn add_digit_decoder(program: &mut Program, digits: Interval) -> usize {
    let codes = Interval::new(b'#', spelling::character(digits.most as u32));
    let decoder = program.function(&[("code", codes)], |_, code| {
        let code: &Expr = &code[0];
        // The first term is 1 for a code above '?', and the second for one above the backslash.
        let skipped = (code >> 6) + ((code + (127 - u32::from(b'\\'))) >> 7);
        (code - u32::from(b'#') - skipped).within(digits)
    });
    let helper: usize = program.add("decode_digit", decoder);
    program.helpers[helper].comment = Some(DIGIT_COMMENT);
    helper
}

/// A function of one index. With `is_guarded` it returns 0 for an index past the end. No lookup
/// passes such an index, but the test lets the compiler drop its own bounds check and the panic
/// behind it.
fn indexed(
    program: &mut Program,
    indices: Interval,
    is_guarded: bool,
    write: impl FnOnce(&mut Body<'_>, &Expr) -> Expr,
) -> Function {
    let any_index: Interval = IntType::holding(indices, program.narrowest).interval();
    program.function(&[("at", any_index)], |body, at| {
        if is_guarded {
            body.leave_if(at[0].is_above(indices.most), 0);
        }
        write(body, &at[0].within(indices))
    })
}

/// The printed elements as an array of the program, for a reader to index.
fn stored_array(data: &PrintedArray) -> Arc<Array> {
    let (element, contents): (IntType, Arc<Vec<u8>>) = (data.element, data.contents.clone());
    Arc::new(Array {
        element,
        length: data.length(),
        window: 1,
        interval: element.interval(),
        packing: None,
        contents: Box::new(move || contents.to_vec()),
    })
}
