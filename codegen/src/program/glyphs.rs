//! A bitmap font, and the helpers by which a lookup gives its glyphs.
//!
//! A glyph is a box of pixels with a place beside the pen, as in BDF. A program computes only with
//! integers, so its getter returns a glyph's *place* in the font. The printers turn that into the
//! user's struct, by three kinds of helper:
//!
//! ```text
//! shape = find_shape(place)                 all five metrics in one number
//! width = width_of(shape), and so on
//! decode_glyph(pixels, place, shape)        writes the rows, and returns how many bytes they take
//! ```
//!
//! A lookup may give a glyph in any box that holds its ink. One box for many glyphs can be the
//! smaller, since it need not be stored with each.

use std::sync::Arc;

use super::IntType;

const SIZE: IntType = IntType::unsigned(8);
const DISTANCE: IntType = IntType { bits: 16, is_signed: true };

/// The name, the type and the meaning of each number of a glyph, as generated code has them.
pub(crate) const METRICS: [(&str, IntType, &str); 5] = [
    ("width", SIZE, "The pixels in a row of the glyph's box."),
    ("height", SIZE, "The rows of the box."),
    ("x_offset", DISTANCE, "How far the box's left edge lies to the right of the pen."),
    ("y_offset", DISTANCE, "How far its bottom edge lies above the baseline."),
    ("advance", DISTANCE, "How far the pen then moves to the right."),
];

/// What generated code says of a glyph's pixels.
pub(crate) const PIXELS_MEANING: &str =
    "The rows from the top, each padded to whole bytes, with the first pixel in the highest bits.";

/// The name of the generated function that gives a glyph by its place.
pub(crate) const GLYPH_ACCESSOR: &str = "glyph_at";

/// The glyphs of one face at one size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Font {
    /// The bits of a pixel: 1, 2, 4 or 8.
    pub depth: u32,
    /// The pixels of a line of text above the baseline.
    pub ascent: i16,
    /// Those below it.
    pub descent: i16,
    /// Each is known by its place here.
    pub glyphs: Vec<Glyph>,
}

/// One character's picture.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Glyph {
    /// The columns of its box.
    pub width: u8,
    /// The rows of its box.
    pub height: u8,
    /// From the pen to the box's left edge.
    pub x_offset: i16,
    /// From the baseline up to the box's bottom edge.
    pub y_offset: i16,
    /// From the pen to its next place.
    pub advance: i16,
    /// A byte for each pixel, row by row from the top. 0 is no ink.
    pub levels: Vec<u8>,
}

/// The helpers that make a glyph of its place.
#[derive(Clone, Debug)]
pub(crate) struct GlyphHelpers {
    /// What they must give.
    pub font: Arc<Font>,
    pub shape: usize,
    /// One for each of [`METRICS`].
    pub metrics: [usize; 5],
    pub decoder: usize,
    /// The bytes of a buffer that holds any glyph's rows.
    pub capacity: usize,
}

impl Font {
    /// The font's constants in generated code: what follows the table's name in the name of each,
    /// its value and its meaning.
    pub(crate) fn constants(&self) -> [(&'static str, i16, &'static str); 3] {
        [
            ("ASCENT", self.ascent, "The rows of a line of text above its baseline."),
            ("DESCENT", self.descent, "The rows of a line of text below its baseline."),
            ("DEPTH", self.depth as i16, "The bits of a pixel. A level of 0 is no ink."),
        ]
    }

    /// The bytes of a row of so many pixels, as a lookup gives it: the first pixel in the highest
    /// bits, and zeros after the last.
    pub fn stride(&self, width: u8) -> usize {
        (usize::from(width) * self.depth as usize).div_ceil(8)
    }

    /// A glyph's rows in that form.
    pub fn bytes_of(&self, glyph: &Glyph) -> Vec<u8> {
        let depth: usize = self.depth as usize;
        let byte = |levels: &[u8]| {
            (1..).zip(levels).map(|(count, level)| level << (8 - count * depth)).sum::<u8>()
        };
        let rows = glyph.levels.chunks(usize::from(glyph.width).max(1));
        rows.flat_map(|row| row.chunks(8 / depth).map(byte)).collect()
    }

    /// The levels of such a row, with those of its padding.
    pub fn levels_of(&self, row: &[u8]) -> impl Iterator<Item = u8> {
        let depth: u32 = self.depth;
        let shifts = (0..u8::BITS).step_by(depth as usize);
        row.iter().flat_map(move |&byte| shifts.clone().map(move |by| byte << by >> (8 - depth)))
    }
}

impl Glyph {
    /// Each pixel that has ink: its column from the pen, its row above the baseline, and its level.
    /// They come row by row from the top.
    pub fn ink(&self) -> impl Iterator<Item = (i32, i32, u8)> {
        let (width, top) =
            (i32::from(self.width), i32::from(self.y_offset) + i32::from(self.height));
        let inked = (0..).zip(&self.levels).filter(|&(_, &level)| level > 0);
        inked.map(move |(at, &level)| {
            (i32::from(self.x_offset) + at % width, top - 1 - at / width, level)
        })
    }

    /// Its numbers, in the order of `METRICS`.
    pub(crate) fn metrics(&self) -> [i16; 5] {
        [self.width.into(), self.height.into(), self.x_offset, self.y_offset, self.advance]
    }
}

impl GlyphHelpers {
    pub fn all(&self) -> impl Iterator<Item = usize> {
        [self.shape, self.decoder].into_iter().chain(self.metrics)
    }
}
