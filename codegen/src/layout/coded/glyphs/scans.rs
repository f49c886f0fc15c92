//! The three models of a glyph's rows, each with the loop that decodes them.
//!
//! | scan | a symbol is | its clues are | coder |
//! |---|---|---|---|
//! | [`RawScan`] | | | None: the rows are raw bits, with no padding. |
//! | [`ByteScan`] | A byte, or "the same as above" | Its column, or the pixels to its left | Huffman |
//! | [`PixelScan`] | A pixel | The 28 nearest that come before it | Arithmetic |
//!
//! A block never looks at rows that are not its own, so it decodes alike wherever it is linked to.

use std::sync::Arc;

use super::pictures::{Picture, Pictures};
use crate::layout::coded::model::{Model, SymbolSteps};
use crate::layout::coded::stream::BitReader;
use crate::program::{Body, Expr, Interval, Loop};

/// The columns whose pixels may be clues, and how many of those lie to the left.
const CLUE_COLUMNS: usize = 8;
const CLUES_LEFT: usize = 4;
/// The clues are numbered row by row, from three rows up to just before the pixel itself.
const CLUE_ROWS: usize = 3;
const PIXEL_CLUES: usize = CLUE_ROWS * CLUE_COLUMNS + CLUES_LEFT;

/// A clue tells so many of a pixel's highest bits.
const MAX_CLUE_DEPTH: u32 = 4;

/// The part of the caller's buffer that one block fills.
pub(super) struct BlockRows {
    /// The pixels of a row, and its bytes.
    pub width: Expr,
    pub stride: Expr,
    /// The variable for the offset of the next byte. The loop leaves it at `end`.
    pub at: Expr,
    pub end: Expr,
}

/// A model of pictures, with its decoder.
pub(super) trait GlyphScan: Send + Sync {
    fn model(&self) -> &dyn Model;

    /// Writes the loop that fills the rows.
    fn write(
        &self,
        body: &mut Body<'_>,
        rows: &BlockRows,
        bits: &BitReader,
        next_symbol: &SymbolSteps<'_>,
    );
}

pub(super) struct RawScan(pub Arc<Pictures>);

pub(super) struct ByteScan {
    pictures: Arc<Pictures>,
    /// The symbol for "the same as above". It is no byte that has to be spelled out.
    same: usize,
}

pub(super) struct PixelScan(pub Arc<Pictures>);

impl BlockRows {
    /// Writes a loop over the bytes. `next_byte` is given the column of one, and returns its value.
    fn each_byte(&self, body: &mut Body<'_>, next_byte: impl FnOnce(&mut Body<'_>, &Expr) -> Expr) {
        let Self { stride, at, end, .. } = self;
        let column: Expr =
            body.variable("column", Interval::new(0, stride.interval.most - 1), 0.into());
        body.repeat_as(Loop::Optional, at.is_below(end), at.interval.most as u32, |body| {
            let byte: Expr = next_byte(body, &column.within(column.interval));
            body.write_at(at, byte);
            body.assign(at, at + 1);
            let next: Expr = body.bind("next", &column + 1);
            body.assign(&column, body.choice(next.equals(stride), 0, next.within(column.interval)));
        });
    }
}

impl Model for RawScan {
    fn blocks(&self) -> usize {
        self.0.all.len()
    }

    fn alphabet(&self) -> usize {
        0
    }

    fn clue_ranges(&self) -> Vec<usize> {
        Vec::new()
    }

    fn symbols(&self, _: usize, _: &mut dyn FnMut(usize, &[u8])) {}

    fn raw_fields(&self, block: usize) -> Vec<(u64, u32)> {
        let picture: &Picture = &self.0.all[block];
        let row_bits: u32 = u32::from(picture.glyph.width) * self.0.depth;
        let field = |(at, &byte): (usize, &u8)| {
            let width: u32 = u8::BITS.min(row_bits - u8::BITS * (at % picture.stride) as u32);
            (u64::from(byte >> (u8::BITS - width)), width)
        };
        self.0
            .link_fields(block)
            .into_iter()
            .chain(picture.own_bytes().iter().enumerate().map(field))
            .collect()
    }
}

impl GlyphScan for RawScan {
    fn model(&self) -> &dyn Model {
        self
    }

    fn write(&self, body: &mut Body<'_>, rows: &BlockRows, bits: &BitReader, _: &SymbolSteps<'_>) {
        body.explain(|| "The rows are stored as they are, but with no padding.".to_owned());
        rows.each_byte(body, |body, column| {
            let row_bits: Expr = &rows.width * self.0.depth;
            let left: Expr =
                (&row_bits - column * u8::BITS).within(Interval::new(0, row_bits.interval.most));
            let count: Expr = body.min("count", &left, u8::BITS);
            bits.take(body, "packed", &count) << (Expr::from(u8::BITS) - count)
        });
    }
}

impl ByteScan {
    pub fn new(pictures: Arc<Pictures>) -> Self {
        let mut is_spelled: [bool; 256] = [false; 256];
        for (byte, _) in pictures.all.iter().flat_map(bytes_of).filter(|&(_, is_same)| !is_same) {
            is_spelled[usize::from(byte)] = true;
        }
        Self { same: is_spelled.iter().take_while(|&&is_spelled| is_spelled).count(), pictures }
    }

    /// The shift and the mask of each clue that is a part of the byte before: the highest bit of
    /// its last pixel, and two bits of its last pixels.
    fn left_clues(&self) -> [(u32, u8); 2] {
        let depth: u32 = self.pictures.depth;
        [(depth - 1, 1), (depth.saturating_sub(2), 3)]
    }
}

/// Each byte of a picture's block, and whether it is the same as the one above.
fn bytes_of(picture: &Picture) -> impl Iterator<Item = (u8, bool)> {
    let bytes: &[u8] = picture.own_bytes();
    let above = |at: usize| at.checked_sub(picture.stride).map(|above| bytes[above]);
    bytes.iter().enumerate().map(move |(at, &byte)| (byte, above(at) == Some(byte)))
}

impl Model for ByteScan {
    fn blocks(&self) -> usize {
        self.pictures.all.len()
    }

    fn alphabet(&self) -> usize {
        257
    }

    fn clue_ranges(&self) -> Vec<usize> {
        vec![2, 4, self.pictures.all.iter().map(|one| one.stride).max().unwrap_or(0)]
    }

    fn symbols(&self, block: usize, visit: &mut dyn FnMut(usize, &[u8])) {
        let (picture, mut left): (&Picture, u8) = (&self.pictures.all[block], 0);
        for (at, (byte, is_same)) in bytes_of(picture).enumerate() {
            let [one_bit, two_bits] = self.left_clues().map(|(shift, mask)| left >> shift & mask);
            visit(
                if is_same { self.same } else { byte.into() },
                &[one_bit, two_bits, (at % picture.stride) as u8],
            );
            left = byte;
        }
    }

    fn raw_fields(&self, block: usize) -> Vec<(u64, u32)> {
        self.pictures.link_fields(block)
    }
}

impl GlyphScan for ByteScan {
    fn model(&self) -> &dyn Model {
        self
    }

    fn write(
        &self,
        body: &mut Body<'_>,
        rows: &BlockRows,
        _: &BitReader,
        next_symbol: &SymbolSteps<'_>,
    ) {
        body.explain(|| {
            format!("Each symbol is a byte of a row, but {} repeats the byte above.", self.same)
        });
        let left: Expr = body.variable("left", Interval::below(256), 0.into());
        rows.each_byte(body, |body, column| {
            let symbol: Expr =
                next_symbol(body, &|_, _, possible| match self.left_clues().get(possible[0]) {
                    Some(&(shift, mask)) => (&left >> shift) & u32::from(mask),
                    None => column.clone(),
                });
            let above: Expr = body.bytes_at((&rows.at - &rows.stride).within(rows.at.interval), 1);
            let byte: Expr =
                body.select("byte", symbol.equals(self.same), above, symbol.within(left.interval));
            body.assign(&left, byte.clone());
            byte
        });
    }
}

impl PixelScan {
    /// How many of a pixel's low bits a clue leaves out.
    fn hidden_bits(&self) -> u32 {
        self.0.depth.saturating_sub(MAX_CLUE_DEPTH)
    }

    /// Writes the steps to a clue: 0 outside the block, and otherwise 1 above the pixel's level.
    /// `x` and `y` are those of the pixel that is being decoded, within its block.
    fn clue(
        &self,
        body: &mut Body<'_>,
        rows: &BlockRows,
        [x, y]: [&Expr; 2],
        asked: &Expr,
    ) -> Expr {
        body.block("clue", |body| {
            let up: Expr = body.bind("up", Expr::from(CLUE_ROWS) - (asked >> CLUE_COLUMNS.ilog2()));
            let shifted: Expr = body.bind("shifted", x + (asked & (CLUE_COLUMNS - 1)));
            body.leave_if(up.is_above(y), 0);
            body.leave_if(shifted.is_below(CLUES_LEFT), 0);
            let column: Expr = body.bind(
                "column",
                (&shifted - CLUES_LEFT).within(Interval::new(0, shifted.interval.most)),
            );
            body.leave_if(column.is_at_least(&rows.width), 0);
            let row: Expr = (&rows.at - up * &rows.stride).within(rows.at.interval);
            let (at, shift) = self.place(body, &row, &column);
            let level: Expr = (body.bytes_at(at, 1) >> shift).modulo_bits(self.0.depth);
            (level >> self.hidden_bits()) + 1
        })
    }

    /// Writes the steps to the offset of a pixel's byte, and to its lowest bit there.
    fn place(&self, body: &mut Body<'_>, row: &Expr, column: &Expr) -> (Expr, Expr) {
        let bit: Expr = body.bind("bit", column * self.0.depth);
        let last: u32 = u8::BITS - self.0.depth;
        (row + (&bit >> 3), (Expr::from(last) - (&bit & last)).within(Interval::new(0, last)))
    }
}

impl Model for PixelScan {
    fn blocks(&self) -> usize {
        self.0.all.len()
    }

    fn alphabet(&self) -> usize {
        1 << self.0.depth
    }

    fn clue_ranges(&self) -> Vec<usize> {
        vec![1 + (self.alphabet() >> self.hidden_bits()); PIXEL_CLUES]
    }

    fn symbols(&self, block: usize, visit: &mut dyn FnMut(usize, &[u8])) {
        let picture: &Picture = &self.0.all[block];
        let width: usize = picture.glyph.width.into();
        // The clues of all pixels, with a margin of zeros above and on both sides.
        let pitch: usize = width + CLUE_COLUMNS;
        let mut seen: Vec<u8> = vec![0; pitch * (CLUE_ROWS + picture.own_rows())];
        for (at, &level) in picture.glyph.levels[..width * picture.own_rows()].iter().enumerate() {
            let corner: usize = at / width * pitch + at % width;
            let clues: [u8; PIXEL_CLUES] = std::array::from_fn(|clue| {
                seen[corner + clue / CLUE_COLUMNS * pitch + clue % CLUE_COLUMNS]
            });
            visit(level.into(), &clues);
            seen[corner + CLUE_ROWS * pitch + CLUES_LEFT] = 1 + (level >> self.hidden_bits());
        }
    }

    fn raw_fields(&self, block: usize) -> Vec<(u64, u32)> {
        self.0.link_fields(block)
    }
}

impl GlyphScan for PixelScan {
    fn model(&self) -> &dyn Model {
        self
    }

    fn write(
        &self,
        body: &mut Body<'_>,
        rows: &BlockRows,
        _: &BitReader,
        next_symbol: &SymbolSteps<'_>,
    ) {
        body.explain(|| {
            "Each symbol is a pixel, and the questions are about those to its left and above it."
                .to_owned()
        });
        let tallest: usize = self.0.all.iter().map(Picture::own_rows).max().unwrap_or(0);
        let y: Expr = body.variable("y", Interval::below(tallest + 1), 0.into());
        body.repeat_as(Loop::Optional, rows.at.is_below(&rows.end), tallest as u32, |body| {
            let partial: Expr = body.variable("partial", Interval::below(256), 0.into());
            body.count_up("x", &rows.width, |body, x| {
                let level: Expr =
                    next_symbol(body, &|body, asked, _| self.clue(body, rows, [x, &y], asked));
                let (at, shift) = self.place(body, &rows.at, x);
                let shift: Expr = body.bind("shift", shift);
                let earlier: Expr = body.choice(shift.equals(u8::BITS - self.0.depth), 0, &partial);
                let byte: Expr = body.bind("byte", earlier | level << shift);
                body.write_at(at, &byte);
                body.assign(&partial, byte);
            });
            body.assign(&rows.at, &rows.at + &rows.stride);
            body.assign(&y, &y + 1);
        });
    }
}
