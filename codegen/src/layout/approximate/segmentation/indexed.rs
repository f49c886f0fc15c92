//! Hierarchical segmentation in two levels: blocks of one length, each cut into as many uniform
//! pieces as it needs. An index has two numbers for each block.
//!
//! ```text
//! block    places    pieces       halvings    first piece
//! 0        0..8      four of 2    2           0
//! 1        8..16     one of 8     0           4
//! ```
//!
//! A lookup shifts its offset in the block left by the halvings, which makes every piece look as
//! long as the longest. Place 5 becomes 5 << 2 = 20 = 2 · 8 + 4, so it is in piece 0 + 2, at x =
//! 4/8. The time is constant, wherever the curve is hard to follow.

use std::fmt;
use std::sync::Arc;

use super::dyadic::{equal_pieces, shortest_bits};
use super::{FitProbe, PieceSpan, Segmentation};
use crate::Target;
use crate::layout::exact::columns::{ColumnLayouts, ColumnStore};
use crate::layout::pieces::{Partition, piece_and_x};
use crate::program::{Body, Expr, Interval, Role};

/// Finds a piece through the index of blocks.
struct IndexedPartition {
    /// A block has 2 to this power of places.
    block_bits: u32,
    /// The longest piece has 2 to this power of places.
    piece_bits: u32,
    /// For each block, how often its pieces are halved, and the number of its first piece.
    blocks: ColumnStore,
    /// The interval of an offset within a block, once it is doubled for each halving.
    stretched: Interval,
    pieces: usize,
}

/// The segmentation whose length of block takes the fewest bytes. `None` if it would be uniform
/// after all, or have too many pieces.
pub(in crate::layout) fn segment(
    probe: FitProbe<'_>,
    dyadic: &[PieceSpan],
    target: Target,
) -> Option<Segmentation> {
    let length = probe.bounds.length();
    // For each block, the bits of its pieces and its places.
    let blocks = |block_bits: u32| {
        equal_pieces(0..length, block_bits).map(move |block| {
            (shortest_bits(dyadic, block.places.clone()).min(block_bits), block.places)
        })
    };
    let count = |block_bits: u32| -> usize {
        blocks(block_bits).map(|(bits, places)| places.len().div_ceil(1 << bits)).sum()
    };
    // A term and a block's two numbers take about two bytes each.
    let size = |&bits: &u32| count(bits) * (probe.degree + 1) + length.div_ceil(1 << bits);
    let shortest = shortest_bits(dyadic, 0..length);
    let fewest_bits = (shortest + 1).max((length / dyadic.len()).ilog2().saturating_sub(3));
    let block_bits = (fewest_bits..Interval::below(length).bits()).min_by_key(size)?;
    let piece_bits = blocks(block_bits).map(|(bits, _)| bits).max()?;
    let piece_count: usize = count(block_bits);
    if piece_bits == shortest || piece_count > probe.max_pieces {
        return None;
    }
    let mut pieces: Vec<PieceSpan> = Vec::with_capacity(piece_count);
    let (mut halvings, mut firsts): (Vec<i64>, Vec<i64>) = Default::default();
    for (bits, places) in blocks(block_bits) {
        halvings.push((piece_bits - bits).into());
        firsts.push(pieces.len() as i64);
        pieces.extend(equal_pieces(places, bits));
    }
    let stretched = Interval::below(1 << (block_bits + piece_bits - shortest));
    let partition = |blocks: ColumnStore| -> Arc<dyn Partition> {
        Arc::new(IndexedPartition {
            block_bits,
            piece_bits,
            blocks,
            stretched,
            pieces: pieces.len(),
        })
    };
    let stored =
        ColumnStore::choices(&[halvings, firsts].map(Arc::new), ColumnLayouts::Fields(target));
    Some(Segmentation {
        partitions: stored.into_iter().map(partition).collect(),
        pieces,
        stores_stretches: false,
    })
}

impl Partition for IndexedPartition {
    fn locate(&self, body: &mut Body<'_>, role: Role, at: &[Expr], x_bits: u32) -> [Expr; 2] {
        let block = body.bind("block", &at[0] >> self.block_bits);
        let about =
            "for each block of the {}, how often its pieces are halved, and its first piece";
        let mut row = self.blocks.row(block, role.part("blocks", "entry", about));
        let about = "how often the pieces of each block of the {} are halved";
        let halvings = row.get(body, 0, role.part("halvings", "halvings", about));
        let offset = &at[0] & ((1_i128 << self.block_bits) - 1);
        let stretched =
            body.bind("stretched", offset.shifted_left_within(halvings, self.stretched));
        let [within, along] = piece_and_x(body, &stretched, self.piece_bits, x_bits);
        let about = "the first piece of each block of the {}";
        let first = row.get(body, 1, role.part("firsts", "first", about));
        [(first + within).within(Interval::below(self.pieces)), along]
    }

    fn description(&self) -> String {
        format!("blocks of {}, and those into {} pieces", 1 << self.block_bits, self.pieces)
    }
}

impl fmt::Display for IndexedPartition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "index/{}", self.pieces)
    }
}
