//! Sorts numbers of any size into a few *bins*, which are the symbols that a coder takes.
//!
//! A number is stored as its bin, and its distance from the bin's lower end in raw bits. A common
//! number gets a bin to itself, and so needs no raw bits. Rare ones share a wide bin.
//!
//! ```text
//! numbers   2 2 4 2 4 900 2 1000
//! bins      2, 4, and 900 with 7 raw bits
//! ```
//!
//! The bins are chosen by dynamic programming, for the fewest bits in all. pcodec does likewise.

use super::model::log2;
use super::stream::MAX_RAW_BITS;
use crate::layout::bits_for;

/// About the bits that a bin takes in the decoder's tables.
const BITS_A_BIN: f64 = 40.0;

/// With more different numbers than this, neighbours are grouped before the bins are chosen.
const MAX_UNGROUPED: usize = 512;

/// The numbers from `least` on that `width` raw bits can reach.
#[derive(Clone, Copy)]
pub(super) struct Bin {
    pub least: i64,
    pub width: u32,
}

/// Neighbouring numbers that will share a bin.
struct Group {
    least: i64,
    most: i64,
    count: usize,
}

/// At most `limit` bins for some numbers, in rising order, and about the bits that they all take.
/// The limit must be at least 8, since a bin cannot span all 64 bits.
pub(super) fn bins_for(mut numbers: Vec<i64>, limit: usize) -> (Vec<Bin>, f64) {
    numbers.sort_unstable();
    let groups: Vec<Group> = groups_of(&numbers);
    // Dearer bins are fewer.
    let prices = std::iter::successors(Some(BITS_A_BIN), |price| Some(price * 1.5));
    let mut partitions = prices.map(|price| partition(&groups, numbers.len(), price));
    partitions.find(|(bins, _)| bins.len() <= limit).expect("the prices have no end")
}

/// The index of a number's bin.
pub(super) fn bin_of(bins: &[Bin], number: i64) -> usize {
    bins.partition_point(|bin| bin.least <= number) - 1
}

/// Each different number by itself if they are few, and otherwise groups of about equal counts.
fn groups_of(sorted: &[i64]) -> Vec<Group> {
    let is_few: bool = sorted.chunk_by(i64::eq).nth(MAX_UNGROUPED).is_none();
    let max_count: usize = if is_few { 0 } else { 2 * sorted.len() / MAX_UNGROUPED };
    let mut groups: Vec<Group> = Vec::new();
    for equal in sorted.chunk_by(i64::eq) {
        let (number, count) = (equal[0], equal.len());
        match groups.last_mut() {
            Some(last)
                if last.count + count <= max_count
                    && bits_for(number.abs_diff(last.least)) <= MAX_RAW_BITS =>
            {
                (last.most, last.count) = (number, last.count + count)
            }
            _ => groups.push(Group { least: number, most: number, count }),
        }
    }
    groups
}

/// The best bins if each takes `price` bits, and the bits in all.
fn partition(groups: &[Group], total: usize, price: f64) -> (Vec<Bin>, f64) {
    let bin = |first: usize, end: usize| {
        let least: i64 = groups[first].least;
        Bin { least, width: bits_for(groups[end - 1].most.abs_diff(least)) }
    };
    // For each number of groups, the fewest bits that they take, and where their last bin starts.
    let mut best: Vec<(f64, usize)> = vec![(0.0, 0)];
    for end in 1..=groups.len() {
        let (mut count, mut cheapest): (f64, (f64, usize)) = (0.0, (f64::INFINITY, 0));
        for first in (0..end).rev().take_while(|&first| bin(first, end).width <= MAX_RAW_BITS) {
            count += groups[first].count as f64;
            let each: f64 = log2(total as f64 / count) + f64::from(bin(first, end).width);
            let bits: f64 = best[first].0 + price + count * each;
            if bits < cheapest.0 {
                cheapest = (bits, first);
            }
        }
        best.push(cheapest);
    }
    let (mut bins, mut end) = (Vec::<Bin>::new(), groups.len());
    while end > 0 {
        bins.insert(0, bin(best[end].1, end));
        end = best[end].1;
    }
    (bins, best[groups.len()].0)
}
