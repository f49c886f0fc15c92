//! The bits of all blocks in one array, and the steps that read them.
//!
//! The index has one position for each block. The block's raw fields run up from there, and its
//! coded bits run down:
//!
//! ```text
//! bit 0   … ◀── coded │ raw ──▶ ◀── coded │ raw ──▶ …
//!                     start 0             start 1
//! ```
//!
//! So a coder need not know of the raw fields, and may look past its last bit. And one little-endian
//! read serves both: upwards it has a field's lowest bit first, and downwards a code's first bit
//! highest, as comparing codes needs.

use std::cell::OnceCell;
use std::sync::Arc;

use super::model::{Coder, Model};
use crate::layout::exact::fields::{BitStream, bits_from, window_interval};
use crate::program::{Array, Body, Expr, IntType, Interval, Role};

/// The bits that one read gives.
pub(super) const PEEK_BITS: u32 = 16;

/// The bytes that hold so many bits, wherever in a byte they start.
const WINDOW: usize = 3;

/// The widest raw field. Its mask still fits a signed 64-bit number.
pub(super) const MAX_RAW_BITS: u32 = 62;

const PEEK: [&str; 2] = ["peek_bits", "The 16 bits of the stream from this position up."];

/// The blocks of one model, encoded.
pub(super) struct BlockStream {
    array: Arc<Array>,
    /// The position of each block.
    pub starts: Vec<i64>,
}

/// The variables with which a decoder goes through one block.
pub(super) struct BitReader {
    array: Arc<Array>,
    role: Role,
    /// The helper that reads the stream, once a step has needed it.
    peek: OnceCell<usize>,
    /// Where a read starts that ends with the next coded bit.
    coded: Expr,
    /// Where the next raw field starts.
    raw: Expr,
}

impl BlockStream {
    /// Without a coder, the blocks have only their raw fields.
    pub fn new(model: &dyn Model, coder: Option<&dyn Coder>) -> Self {
        let (mut bits, mut starts) = (BitStream::default(), Vec::<i64>::new());
        // A decoder looks up to two reads beyond the coded bits of a block.
        let mut length: usize = if coder.is_some() { 2 * PEEK_BITS as usize } else { 0 };
        bits.push(0, length as u32);
        let mut widest: u32 = 0;
        for block in 0..model.blocks() {
            crate::interrupt::checkpoint();
            let coded: Vec<bool> =
                coder.map(|coder| coder.encode(model, block)).unwrap_or_default();
            coded.iter().rev().for_each(|&bit| bits.push(bit.into(), 1));
            length += coded.len();
            starts.push(length as i64);
            for (field, width) in model.raw_fields(block) {
                bits.push(field, width);
                (length, widest) = (length + width as usize, widest.max(width));
            }
        }
        // Every field is read as if it were the widest.
        let length: usize = (length + widest.saturating_sub(1) as usize / 16 * 16) / 8 + WINDOW;
        let bytes: Vec<u8> = bits.into_bytes(length);
        let array = Array {
            element: IntType::unsigned(u8::BITS),
            length,
            window: WINDOW,
            interval: window_interval(WINDOW),
            packing: Some("lowest bit first".to_owned()),
            contents: Box::new(move || bytes.clone()),
        };
        Self { array: Arc::new(array), starts }
    }

    /// Writes the steps that start to read the block at this position.
    pub fn reader(&self, body: &mut Body<'_>, role: Role, start: &Expr) -> BitReader {
        let positions: Interval = positions_in(&self.array);
        BitReader {
            array: self.array.clone(),
            role: role.part("stream", "packed", "the {}, as a stream of bits"),
            peek: OnceCell::new(),
            coded: body.variable("coded_at", positions, (start - PEEK_BITS).within(positions)),
            raw: body.variable("raw_at", positions, start.clone()),
        }
    }
}

/// The positions at which a read of the stream may start.
fn positions_in(array: &Array) -> Interval {
    Interval::below(8 * array.indices().count() as usize)
}

impl BitReader {
    /// The next 16 coded bits, with the first of them highest.
    pub fn look_ahead(&self, body: &mut Body<'_>) -> Expr {
        self.peek(body, self.coded.clone())
    }

    /// Moves past so many coded bits.
    pub fn skip(&self, body: &mut Body<'_>, count: impl Into<Expr>) {
        body.assign(&self.coded, &self.coded - count);
    }

    /// Reads the next raw field into a variable. Its width may be 0.
    pub fn take(&self, body: &mut Body<'_>, name: &'static str, width: &Expr) -> Expr {
        let widest: u32 = width.interval.most as u32;
        let mut bits: Expr = 0.into();
        for low in (0..widest).step_by(PEEK_BITS as usize) {
            bits = bits | (self.peek(body, &self.raw + low) << low);
        }
        let field: Expr = bits & ((Expr::from(1) << width) - 1);
        let field: Expr = body.bind(name, field);
        if widest > 0 {
            body.assign(&self.raw, &self.raw + width);
        }
        field
    }

    fn peek(&self, body: &mut Body<'_>, position: Expr) -> Expr {
        let helper: usize = *self.peek.get_or_init(|| {
            body.add_helper(PEEK, &[("position", positions_in(&self.array))], |body, at| {
                bits_from(body, &self.array, self.role, at[0].clone()).modulo_bits(PEEK_BITS)
            })
        });
        body.call(helper, &[position]).within(Interval::below(1 << PEEK_BITS))
    }
}
