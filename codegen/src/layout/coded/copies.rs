//! Finds the parts of a sequence that repeat earlier ones, as LZ77 does.
//!
//! ```text
//! numbers   5 1 8 5 1 8 5 2 8 5 1
//! phrases   5, 1, 8, copy 4 from 3 back, 2, copy 3 from as far back
//! ```
//!
//! A copy may overlap what it makes, and costs less if it keeps the distance of the one before. So a
//! row of a table that differs from the last in a few places is little more than those.
//!
//! The phrases are a shortest path through the positions, by their estimated bits. Each position
//! keeps only its cheapest way in, with that way's last distance. Earlier places with the same next
//! few numbers are found by a chain of hashes.

use rustc_hash::FxHashMap;

use super::bins::{Bin, bin_of, bins_for};
use super::model::log2;

/// The distance that a decoder starts with.
pub(super) const FIRST_DISTANCE: usize = 1;

/// About the bits that a length or a distance takes beyond its logarithm.
const TOKEN_BITS: f64 = 4.5;

/// A new distance is looked for only where so many bits of numbers repeat, or else so many numbers.
const MIN_REPEATED_BITS: f64 = 20.0;
const MAX_HASHED: usize = 48;

/// The most earlier places that are compared with one position.
const MAX_TRIED: usize = 32;

/// A copy of this length is taken at once, which keeps the time linear.
const LONG_COPY: usize = 256;

/// The most bins by which the bits of single numbers are estimated.
const MAX_BINS: usize = 128;

/// One number as it is, or a copy of several.
#[derive(Clone, Copy)]
pub(super) struct Phrase {
    pub length: usize,
    /// `None` for a single number.
    pub distance: Option<usize>,
}

/// The cheapest way so far to one position.
#[derive(Clone, Copy)]
struct Arrival {
    bits: f64,
    by: Phrase,
    last_distance: usize,
}

/// The phrases for some numbers. No copy is made from before the index `first_source`.
pub(super) fn parse(numbers: &[i64], first_source: usize) -> Vec<Phrase> {
    let prices: Vec<f64> = prices_of(numbers);
    let mean: f64 = prices.iter().sum::<f64>() / numbers.len() as f64;
    let earlier: Vec<Option<u32>> =
        chain(numbers, ((MIN_REPEATED_BITS / mean) as usize).clamp(1, MAX_HASHED));
    let single = Phrase { length: 1, distance: None };
    let mut arrivals =
        vec![
            Arrival { bits: f64::INFINITY, by: single, last_distance: FIRST_DISTANCE };
            numbers.len() + 1
        ];
    arrivals[0].bits = 0.0;

    let mut at: usize = 0;
    while at < numbers.len() {
        crate::interrupt::checkpoint();
        let here: Arrival = arrivals[at];
        let mut offer = |by: Phrase, bits: f64| {
            let (bits, there) = (here.bits + bits, &mut arrivals[at + by.length]);
            if bits < there.bits {
                *there =
                    Arrival { bits, by, last_distance: by.distance.unwrap_or(here.last_distance) };
            }
        };
        offer(single, prices[at]);
        let chained =
            std::iter::successors(earlier[at], |&place| earlier[place as usize]).take(MAX_TRIED);
        let sources = at
            .checked_sub(here.last_distance)
            .into_iter()
            .chain(chained.map(|place| place as usize));
        let mut longest: usize = 0;
        for source in sources.filter(|&source| source >= first_source) {
            // A source further back is dearer, and so is of use only if it gives a longer copy.
            if numbers.get(at + longest) != Some(&numbers[source + longest]) {
                continue;
            }
            let length: usize = numbers[at..]
                .iter()
                .zip(&numbers[source..])
                .take_while(|(one, other)| one == other)
                .count();
            if length > longest {
                let (distance, bits_of) =
                    (at - source, |number: usize| TOKEN_BITS + log2(number as f64));
                let moving: f64 =
                    if distance == here.last_distance { 0.0 } else { bits_of(distance) };
                offer(Phrase { length, distance: Some(distance) }, bits_of(length) + moving);
                longest = length;
            }
        }
        at += if longest >= LONG_COPY { longest } else { 1 };
    }

    let mut phrases: Vec<Phrase> = Vec::new();
    while at > 0 {
        phrases.push(arrivals[at].by);
        at -= arrivals[at].by.length;
    }
    phrases.reverse();
    phrases
}

/// About the bits that each number takes by itself.
fn prices_of(numbers: &[i64]) -> Vec<f64> {
    let (bins, _): (Vec<Bin>, f64) = bins_for(numbers.to_vec(), MAX_BINS);
    let mut counts: Vec<usize> = vec![0; bins.len()];
    numbers.iter().for_each(|&number| counts[bin_of(&bins, number)] += 1);
    let price = |(bin, count): (&Bin, usize)| {
        log2(numbers.len() as f64 / count as f64) + f64::from(bin.width)
    };
    let prices: Vec<f64> = bins.iter().zip(counts).map(price).collect();
    numbers.iter().map(|&number| prices[bin_of(&bins, number)]).collect()
}

/// For each position, the last one before it whose next `count` numbers are the same.
fn chain(numbers: &[i64], count: usize) -> Vec<Option<u32>> {
    let mut latest: FxHashMap<&[i64], u32> = FxHashMap::default();
    let mut earlier: Vec<Option<u32>> =
        numbers.windows(count).zip(0..).map(|(next, at)| latest.insert(next, at)).collect();
    earlier.resize(numbers.len(), None);
    earlier
}
