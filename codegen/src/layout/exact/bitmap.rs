//! A bit vector with rank, for a sequence that is mostly one value.
//!
//! One bit for each entry says whether it differs from the common value, and only those that do are
//! stored. An entry's place among them is its *rank*: the number of set bits before its own. Each
//! word of bits has a running count, so a rank takes one population count.
//!
//! ```text
//! values  0 0 7 0 0 4 0 0   0 9 0 0 0 0 5 0
//! words   0b00100100        0b01000010         entry 0 is the lowest bit
//! counts  2                 4                  set bits up to the word's end
//! others  7 4 9 5
//!
//! entry 9: words[1] >> 1 = 0b0100001, which is odd and has 2 bits set
//!          others[counts[1] - 2] = 9
//! ```
//!
//! The counts run to the end of each word, and not to its start, so that one shift serves both to
//! test the entry's bit and to drop the bits that are not counted.

use std::fmt;
use std::sync::Arc;

use super::{fields, ramp};
use crate::layout::plan::{Extent, Layout};
use crate::layout::search::{LayoutKind, Search};
use crate::layout::{Plan, Split, Values, majority};
use crate::program::{Body, Expr, Interval, Role};

/// The layout.
struct Bitmap {
    /// The value of every entry whose bit is clear.
    common: i64,
    /// A word has `2^shift` bits.
    shift: u32,
    words: Plan,
    /// For each word, the bits that are set in it and in all before it.
    counts: Plan,
    /// The values of the entries whose bits are set.
    others: Plan,
}

/// Plans with words of the target's width, and of 16 bits. There are none unless leaving out the
/// common value saves at least two bits for each entry.
pub(in crate::layout) fn plans(values: &Values, search: Search) -> Vec<Plan> {
    let (common, extent) = (majority(values.iter().copied()), Extent::of(values));
    let others: Vec<i64> = values.iter().copied().filter(|&value| value != common).collect();
    let saved_bits = (values.len() - others.len()) * extent.interval.bits() as usize;
    if others.is_empty() || saved_bits < 2 * values.len() {
        return Vec::new();
    }
    let deeper = search.deeper().without(LayoutKind::Bitmap);
    // The others are a ramp if the values only number the marked entries, as a font's do.
    let others: Values = Arc::new(others);
    let others =
        [fields::plans(&others, search.target), ramp::plans(&others, deeper.deeper())].concat();
    let mut plans: Vec<Plan> = Vec::new();
    for shift in [search.target.narrowest().ilog2(), u16::BITS.ilog2()] {
        let word = |block: &[i64]| {
            block.iter().rev().fold(0, |word, &value| 2 * word + i64::from(value != common))
        };
        let words: Vec<i64> = values.chunks(1 << shift).map(word).collect();
        let running_count = |count: &mut i64, word: &i64| {
            *count += i64::from(word.count_ones());
            Some(*count)
        };
        let counts: Vec<i64> = words.iter().scan(0, running_count).collect();
        let parts = [
            deeper.plans(&Arc::new(words)),
            deeper.without(LayoutKind::Blocks).plans(&Arc::new(counts)),
            others.clone(),
        ];
        plans.extend(search.compose(&extent, parts, |[words, counts, others]| Bitmap {
            common,
            shift,
            words,
            counts,
            others,
        }));
    }
    plans
}

impl Layout for Bitmap {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| {
            format!(
                "Most of the {} are {}. A bitmap marks the others, and counting \
            its bits finds them.",
                role.plural(),
                self.common
            )
        });
        let [row, column] = Split::Shift(self.shift).row_and_column(body, at);
        let row = body.bind("group", row);
        body.block(role.item, |body| {
            let word = self.words.item(
                body,
                role.part("bitmap", "marks", "a bit for each of the {} that is stored"),
                &row,
            );
            let onward = body.bind("onward", word >> column);
            body.leave_if((&onward & 1).equals(0), self.common);
            let count = self.counts.item(
                body,
                role.part("counts", "count", "the bits set up to the end of each word"),
                &row,
            );
            let position = count - count_ones(body, &onward, 1 << self.shift);
            self.others.item(
                body,
                role.part("others", role.item, "the {} that the bitmap marks"),
                position,
            )
        })
    }
}

/// Writes a SWAR population count of a word of `bits` bits, since small cores have no instruction
/// for it. It adds up pairs of bits, then fours, then bytes.
fn count_ones(body: &mut Body<'_>, word: &Expr, bits: u32) -> Expr {
    // Over 3, 5 and 17, this gives the masks 0x55.., 0x33.. and 0x0F.. of the word's width.
    let all: i128 = (1 << bits) - 1;
    let pairs =
        body.bind("pairs", (word - ((word >> 1) & (all / 3))).within(Interval::new(0, all)));
    let fours = body.bind("fours", (&pairs & (all / 5)) + ((&pairs >> 2) & (all / 5)));
    let mut sums = (&fours + (&fours >> 4)) & (all / 17);
    for shift in [8, 16].into_iter().filter(|&shift| shift < bits) {
        let so_far = body.bind("sums", sums);
        sums = &so_far + (&so_far >> shift);
    }
    sums & 0x3F
}

impl fmt::Display for Bitmap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "bitmap/{}({}, {}, {})",
            1 << self.shift,
            self.words,
            self.counts,
            self.others
        )
    }
}
