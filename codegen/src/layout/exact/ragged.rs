//! Bit packing with a width for each block, for values that are large in only a few places.
//!
//! [Piecewise polynomials](crate::layout::pieces) propose it for their residuals, so that one piece
//! that fits badly does not widen the fields of all. A block's data starts at the sum of the widths
//! before it, times the length of a block. One entry of `places` has both that sum and the block's
//! own width.
//!
//! ```text
//! values   1 0 1 1   5 2 7 0   0 3 1 2     24 bits in place of 36
//! width    1         3         2
//! before   0         1         4
//! places   1         7         18          (before << 2) | width
//!
//! entry 6 is column 2 of block 1: the 3 bits from bit 1 * 4 + 2 * 3 = 10 on
//! ```

use std::fmt;
use std::sync::Arc;

use super::fields::{BitStream, MAX_UNALIGNED_WIDTH, bits_from, deferred, window_interval};
use crate::layout::plan::{Extent, Layout};
use crate::layout::search::Search;
use crate::layout::{Plan, Split, Values, bits_for};
use crate::program::{Array, Body, Expr, IntType, Interval, Role};

/// The layout.
struct Ragged {
    /// A block has `2^shift` entries.
    shift: u32,
    fields: Arc<Array>,
    /// For each block, the sum of the widths before it, above its own width in `width_bits` bits.
    places: Plan,
    width_bits: u32,
    /// The largest width of any block.
    widest: u32,
}

/// Plans with blocks of `2^shift` values, none of which may be negative. There are none if all
/// blocks need the same width.
pub(in crate::layout) fn plans(values: &Values, shift: u32, search: Search) -> Vec<Plan> {
    let widths: Vec<u32> =
        values.chunks(1 << shift).map(|block| bits_for(Interval::of(block).most as u64)).collect();
    let widest = widths.iter().copied().max().unwrap_or(0);
    if widest > MAX_UNALIGNED_WIDTH || widths.iter().all(|&width| width == widest) {
        return Vec::new();
    }
    let (width_bits, window) = (bits_for(widest.into()), (widest as usize + 7).div_ceil(8));
    let (mut places, mut widths_before, mut last_bit) = (Vec::<i64>::new(), 0_usize, 0_usize);
    for (&width, block) in widths.iter().zip(values.chunks(1 << shift)) {
        places.push(((widths_before << width_bits) | width as usize) as i64);
        last_bit = (widths_before << shift) + (block.len() - 1) * width as usize;
        widths_before += width as usize;
    }
    let (length, stored) = (last_bit / 8 + window, values.clone());
    let contents = deferred(values.len(), widest, move || {
        let mut stream = BitStream::default();
        for (block, &width) in stored.chunks(1 << shift).zip(&widths) {
            block.iter().for_each(|&value| stream.push(value as u64, width));
        }
        stream.into_bytes(length)
    });
    let packing = Some("in fields of each block's own width, lowest bit first".to_owned());
    let fields = Arc::new(Array {
        element: IntType::unsigned(8),
        length,
        window,
        interval: window_interval(window),
        packing,
        contents,
    });
    let parts = [search.deeper().plans(&Arc::new(places))];
    search.compose(&Extent::of(values), parts, |[places]| Ragged {
        shift,
        fields: fields.clone(),
        places,
        width_bits,
        widest,
    })
}

impl Layout for Ragged {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| {
            format!(
                "Each block of the {} is packed with its own number of bits an entry.",
                role.plural()
            )
        });
        let [row, column] = Split::Shift(self.shift).row_and_column(body, at);
        let places = role.part(
            "places",
            "place",
            "for each block of the {}, the widths before it, then its own",
        );
        let place = self.places.item(body, places, row);
        let width = body.bind(
            "width",
            (&place & ((1_i128 << self.width_bits) - 1)).within(Interval::new(0, self.widest)),
        );
        let position = ((place >> self.width_bits) << self.shift) + column * &width;
        let bits = bits_from(
            body,
            &self.fields,
            role,
            position.within(Interval::below(8 * self.fields.length)),
        );
        bits & ((Expr::from(1) << width) - 1)
    }
}

impl fmt::Display for Ragged {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "ragged({})", self.places)
    }
}
