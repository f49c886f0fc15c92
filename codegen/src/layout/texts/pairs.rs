//! Compresses texts by Re-Pair, also known as byte-pair encoding.
//!
//! The commonest pair of neighbouring symbols is replaced by a new symbol, again and again. The
//! result is a grammar, in which a symbol is a byte or stands for two earlier symbols. All texts
//! share the grammar, but no pair crosses from one text to the next, so each can be expanded alone.
//!
//! ```text
//! texts     b a n a n a    b a n d a n a
//! X = a n   b X X a        b X d X a         no other pair is used three times
//! ```
//!
//! Re-Pair proper replaces one pair at a time. Here each pass replaces all the pairs that are
//! nearly the commonest and cannot overlap, which keeps the passes few. Symbols are stored at a
//! fixed width, so the grammar is grown until it fills each width in turn, and the smallest is
//! kept.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::program::Text;

/// A symbol's number. Those of the alphabet come first, and then those of the pairs.
pub(super) type SymbolId = u16;

/// A pair takes the room of two symbols, and saves one at each use, so it pays from this many on.
const MIN_USES: u32 = 3;

/// A pass takes the pairs whose count is within one part in this many of the highest.
const PASS_MARGIN_DIVISOR: u32 = 6;

/// A grammar, and the texts as they are written in it.
#[derive(Clone)]
pub(super) struct Grammar {
    /// The byte for each of the first symbols.
    pub alphabet: Vec<u8>,
    /// The halves of each further symbol.
    pub pairs: Vec<[SymbolId; 2]>,
    /// All texts, end to end.
    pub symbols: Vec<SymbolId>,
    /// Where each text starts in `symbols`, and where the last ends.
    pub starts: Vec<usize>,
}

/// The grammars that are worth pricing: those whose symbols fit in a byte, which are read quickest,
/// and the smallest of any width.
pub(super) fn promising_grammars(texts: &[Text]) -> Vec<Grammar> {
    let mut is_used: [bool; 256] = [false; 256];
    texts.iter().flatten().for_each(|&byte| is_used[usize::from(byte)] = true);
    let used: Vec<u8> = (0..=u8::MAX).filter(|&byte| is_used[usize::from(byte)]).collect();
    // An alphabet with no gaps needs no table, but leaves fewer symbols for pairs.
    let gapless: Vec<u8> = (*used.first().unwrap_or(&0)..=*used.last().unwrap_or(&0)).collect();

    let mut in_bytes: Grammar = Grammar::without_pairs(texts, gapless);
    in_bytes.grow_to(1 << u8::BITS);
    let mut growing: Grammar =
        Grammar::without_pairs(texts, if used.is_empty() { vec![0] } else { used });
    let (mut smallest, mut grammars) = (in_bytes.clone(), vec![in_bytes]);
    for width in growing.width()..=SymbolId::BITS {
        growing.grow_to(1 << width);
        grammars.extend((width == u8::BITS).then(|| growing.clone()));
        if growing.bits() < smallest.bits() {
            smallest = growing.clone();
        }
    }
    grammars.extend((smallest.width() != u8::BITS).then_some(smallest));
    grammars
}

impl Grammar {
    /// The texts with a symbol for each byte, and no pairs yet.
    fn without_pairs(texts: &[Text], alphabet: Vec<u8>) -> Self {
        let mut symbol_of: [SymbolId; 256] = [0; 256];
        (0..).zip(&alphabet).for_each(|(symbol, &byte)| symbol_of[usize::from(byte)] = symbol);
        let mut grammar =
            Self { alphabet, pairs: Vec::new(), symbols: Vec::new(), starts: vec![0] };
        for text in texts {
            grammar.symbols.extend(text.iter().map(|&byte| symbol_of[usize::from(byte)]));
            grammar.starts.push(grammar.symbols.len());
        }
        grammar
    }

    pub fn symbol_count(&self) -> usize {
        self.alphabet.len() + self.pairs.len()
    }

    /// The bits of one symbol.
    pub fn width(&self) -> u32 {
        self.symbol_count().next_power_of_two().ilog2().max(1)
    }

    /// The size of the texts, the pairs and the alphabet together.
    fn bits(&self) -> usize {
        (self.symbols.len() + 2 * self.pairs.len()) * self.width() as usize
            + 8 * self.alphabet.len()
    }

    /// The symbols of each text.
    pub fn texts(&self) -> impl Iterator<Item = &[SymbolId]> {
        self.starts.windows(2).map(|ends| &self.symbols[ends[0]..ends[1]])
    }

    /// Adds pairs until there are `max_symbols` symbols, or no pair pays.
    fn grow_to(&mut self, max_symbols: usize) {
        while self.symbol_count() < max_symbols {
            crate::interrupt::checkpoint();
            let mut pairs: Vec<[SymbolId; 2]> = self.commonest_pairs();
            pairs.truncate(max_symbols - self.symbol_count());
            if pairs.is_empty() {
                return;
            }
            self.replace(&pairs);
        }
    }

    /// The pairs for one pass, the commonest first. None ends with a symbol that another starts
    /// with, so two of them never overlap in a text.
    fn commonest_pairs(&self) -> Vec<[SymbolId; 2]> {
        let mut uses: FxHashMap<u32, u32> = FxHashMap::default();
        for two in self.texts().flat_map(|text| text.windows(2)) {
            *uses.entry(joined(two[0], two[1])).or_default() += 1;
        }
        let most: u32 = uses.values().copied().max().unwrap_or(0);
        let least: u32 = (most - most / PASS_MARGIN_DIVISOR).max(MIN_USES);
        let mut common: Vec<(u32, u32)> =
            uses.into_iter().filter(|&(_, count)| count >= least).collect();
        common.sort_unstable_by_key(|&(pair, count)| (Reverse(count), pair));

        let [mut starts_one, mut ends_one] = [(); 2].map(|()| vec![false; self.symbol_count()]);
        let halves = common
            .into_iter()
            .map(|(pair, _)| [(pair >> SymbolId::BITS) as SymbolId, pair as SymbolId]);
        let is_apart = |halves: &[SymbolId; 2]| {
            let [left, right] = halves.map(usize::from);
            let is_apart: bool = !ends_one[left] && !starts_one[right];
            starts_one[left] |= is_apart;
            ends_one[right] |= is_apart;
            is_apart
        };
        halves.filter(is_apart).collect()
    }

    /// Gives each of `pairs` a new symbol, and rewrites the texts with those.
    fn replace(&mut self, pairs: &[[SymbolId; 2]]) {
        let numbered = pairs.iter().zip(self.symbol_count()..);
        let symbol_of: FxHashMap<u32, SymbolId> = numbered
            .map(|(&[left, right], symbol)| (joined(left, right), symbol as SymbolId))
            .collect();
        let (mut symbols, mut starts) = (Vec::<SymbolId>::new(), vec![0]);
        for mut text in self.texts() {
            while let [first, rest @ ..] = text {
                let pair = rest.first().and_then(|&second| symbol_of.get(&joined(*first, second)));
                symbols.push(*pair.unwrap_or(first));
                text = &rest[usize::from(pair.is_some())..];
            }
            starts.push(symbols.len());
        }
        (self.symbols, self.starts) = (symbols, starts);
        self.pairs.extend(pairs);
    }
}

/// A pair as one number, which is quicker to hash.
fn joined(left: SymbolId, right: SymbolId) -> u32 {
    (u32::from(left) << SymbolId::BITS) | u32::from(right)
}
