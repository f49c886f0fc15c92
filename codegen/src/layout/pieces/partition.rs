//! How a lookup finds its piece, and how far along that piece it is.
//!
//! The uniform partition is here, since lossless and approximate layouts both use it. With pieces
//! of 16, the index 37 is in piece 2, at x = 5/16. The other partitions are in
//! `layout::approximate::segmentation`.

use std::fmt;

use crate::program::{Body, Expr, Role};

/// The code that takes an index to its piece. It displays as a word or a number, for reports.
pub(in crate::layout) trait Partition: fmt::Display + Send + Sync {
    /// Writes the steps that find the number of the piece, and x as a fraction of `x_bits` bits.
    /// Returns them in that order.
    fn locate(&self, body: &mut Body<'_>, role: Role, at: &[Expr], x_bits: u32) -> [Expr; 2];

    /// Words for a generated comment, which go on from "The values are cut into".
    fn description(&self) -> String;

    /// Whether all of these indices lie in one piece, so that nothing is cut.
    fn has_one_piece(&self, _at: &[Expr]) -> bool {
        false
    }
}

/// Pieces of one length, 2^`shift` / `factor`. With two axes, each row starts a new piece.
#[derive(Clone, Copy)]
pub(in crate::layout) struct UniformPartition {
    pub shift: u32,
    pub factor: usize,
}

impl UniformPartition {
    /// Pieces of 2^`shift` entries, which need no product.
    pub fn of_bits(shift: u32) -> Self {
        Self { shift, factor: 1 }
    }
}

impl Partition for UniformPartition {
    fn locate(&self, body: &mut Body<'_>, _: Role, at: &[Expr], x_bits: u32) -> [Expr; 2] {
        let column = body.bind("index", at[at.len() - 1].clone());
        // The one product can stretch x too, and so leave both the piece and x in whole bytes.
        let shift = if self.factor > 1 && x_bits % u8::BITS == 0 { x_bits } else { self.shift };
        let scaled = body.bind("scaled", column * (self.factor << (shift - self.shift)));
        let [piece, along] = piece_and_x(body, &scaled, shift, x_bits);
        match at {
            [row, _] => [row * (piece.interval.most + 1) + piece, along],
            _ => [piece, along],
        }
    }

    fn description(&self) -> String {
        format!("pieces of {}{self}", if self.factor > 1 { "about " } else { "" })
    }

    fn has_one_piece(&self, at: &[Expr]) -> bool {
        matches!(at, [index] if (index.interval.most * self.factor as i128) >> self.shift == 0)
    }
}

/// Splits a position at bit `shift`. The high part is the piece, and the low part is stretched to
/// an x of `x_bits` bits.
pub(in crate::layout) fn piece_and_x(
    body: &mut Body<'_>,
    position: &Expr,
    shift: u32,
    x_bits: u32,
) -> [Expr; 2] {
    let (stretched, mask) = (position * (1_i128 << (x_bits - shift)), (1_i128 << x_bits) - 1);
    if x_bits == u8::BITS
        && (1..=2).contains(&(x_bits - shift))
        && stretched.interval.bits() <= u16::BITS
    {
        // One short shift then leaves each part in a byte of its own.
        let stretched = body.bind("stretched", stretched);
        return [&stretched >> x_bits, stretched & mask];
    }
    [position.upper_bits(shift), stretched & mask]
}

impl fmt::Display for UniformPartition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.factor {
            1 if self.shift > u16::BITS => write!(formatter, "2^{}", self.shift),
            factor => write!(formatter, "{}", (1_usize << self.shift) / factor),
        }
    }
}
