//! Entropy coding with random access: an index, and blocks that each decode alone.
//!
//! The other layouts give each entry a place that can be computed, and so spend as many bits on a
//! common value as on a rare one. Here a common value takes fewer, at the price of decoding its
//! block from the start. The decoder is part of the program like any other steps, so it is priced,
//! printed and proved as they are. It needs only a few variables.
//!
//! ```text
//! values or glyphs ──model──▶ symbols, with their clues ──coder──▶ bits ──frame──▶ stream and index
//!                             raw bits ─────────────────────────────┘
//! ```
//!
//! A *model* turns its data into *symbols*. With each it gives *clues*: small numbers that the
//! decoder knows by then, such as the pixel above. A *coder* learns which symbols are likely after
//! which clues. The models know nothing of the coders, and the coders nothing of the data.
//!
//! | module | job |
//! |---|---|
//! | [`model`] | What a model gives, and what a coder does. |
//! | [`stream`] | The bits of all blocks, and the steps that read them. |
//! | [`huffman`] | The quick coder: a canonical Huffman code for each value of one clue. |
//! | [`arithmetic`], [`trees`] | The small coder: binary arithmetic coding, with learned context trees. |
//! | [`transform`], [`copies`] | A table as its entries, their differences, its runs, or copies of its parts. |
//! | [`sequence`], [`bins`] | The model of those numbers. |
//! | [`sequence_decoder`] | The loop that decodes a block of those. |
//! | [`blocks`] | The layout that reads one entry of such a table. |
//! | [`filler`] | The steps that decode all of it into memory, for `--unpack`. |
//! | [`glyphs`] | The models of a font, and its decoder. |

mod arithmetic;
mod bins;
mod blocks;
mod copies;
mod filler;
mod glyphs;
mod huffman;
mod model;
mod sequence;
mod sequence_decoder;
mod stream;
#[cfg(test)]
mod tests;
mod transform;
mod trees;

pub(super) use blocks::run_plans;
pub(crate) use blocks::table_plans;
pub(crate) use filler::Filler;
pub(crate) use glyphs::GlyphStore;
pub(super) use transform::Runs;
