//! The quick coder: a canonical Huffman code for each *context*, which is a value of one clue.
//!
//! In a canonical code, the codes of one length are consecutive numbers, so the decoder needs no
//! tree. Here longer codes are the lower numbers. The decoder looks at the next 16 bits, and tries
//! the lengths from the shortest on, until those bits reach the length's first code (Moffat and
//! Turpin). That is one comparison for each length that it passes.
//!
//! ```text
//! symbol   c    d    b    a           length   limit   base
//! code     000  001  01   1           1        1000…   2
//! rank     0    1    2    3           2        0100…   1
//!                                     3        0000…   0
//!
//! 0110… is below the first limit and reaches the second: its code is 01, and its rank 1 + 1
//! ```

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::sync::Arc;

use super::model::{Budget, Coder, Model, SymbolSteps, average};
use super::stream::{BitReader, PEEK_BITS};
use crate::layout::Plan;
use crate::layout::exact::fields;
use crate::program::{Array, Body, Expr, Interval, Loop, Role};

/// A code's length takes this many bits of the number that also has its base.
const LENGTH_BITS: u32 = 4;
const MAX_LENGTH: u32 = (1 << LENGTH_BITS) - 1;

/// About the bits that the decoder's tables take for each symbol, and for each length in use.
const BITS_A_SYMBOL: usize = 8;
const BITS_A_LENGTH: usize = 32;
/// About the bits of the steps that find a context.
const BITS_FOR_CONTEXTS: usize = 160;

/// The codes, and the decoder's tables.
pub(super) struct HuffmanCode {
    /// The clue whose value is the context, unless there is only one.
    clue: Option<usize>,
    /// For each context and symbol, the code and its length.
    codes: Vec<Vec<(u32, u32)>>,
    /// Where each context's lengths start in the next two tables.
    firsts: Plan,
    limits: Arc<Array>,
    /// For each length, its base and the length itself.
    bases: Plan,
    /// The symbols by their ranks.
    symbols: Plan,
    /// How many lengths the decoder passes for a symbol, on average.
    turns: u32,
}

/// The decoder's tables, as they are filled.
#[derive(Default)]
struct Tables {
    limits: Vec<i64>,
    bases: Vec<i64>,
    symbols: Vec<i64>,
    /// How many lengths the decoder passes for all symbols.
    turns: usize,
}

impl HuffmanCode {
    /// The code with the clue that makes it smallest, tables included. `None` if the model has no
    /// symbol to code.
    pub fn new(model: &dyn Model, budget: Budget) -> Option<Self> {
        let contexts = |range: usize| vec![vec![0; model.alphabet()]; range];
        let mut by_clue: Vec<Vec<Vec<usize>>> =
            model.clue_ranges().into_iter().map(contexts).collect();
        let mut overall: Vec<usize> = vec![0; model.alphabet()];
        model.all_symbols(&mut |symbol, clues| {
            overall[symbol] += 1;
            for (counts, &clue) in by_clue.iter_mut().zip(clues) {
                counts[usize::from(clue)][symbol] += 1;
            }
        });
        let total: usize = Some(overall.iter().sum()).filter(|&total| total > 0)?;
        let with_clues = by_clue.into_iter().enumerate().map(|(clue, all)| (Some(clue), all));
        let size = |(clue, contexts): &(Option<usize>, Vec<Vec<usize>>)| {
            let finding: usize = clue.map_or(0, |_| BITS_FOR_CONTEXTS + 8 * contexts.len());
            finding + contexts.iter().map(|counts| bits_with_tables(counts)).sum::<usize>()
        };
        let (clue, contexts) =
            [(None, vec![overall])].into_iter().chain(with_clues).min_by_key(size)?;

        let (mut tables, mut firsts, mut codes) =
            (Tables::default(), Vec::<i64>::new(), Vec::new());
        for counts in &contexts {
            // A context that never occurs has no lengths of its own.
            let is_used: bool = counts.iter().any(|&count| count > 0);
            firsts.push(if is_used { tables.limits.len() as i64 } else { 0 });
            codes.push(tables.add(counts));
        }
        let plain = |values: Vec<i64>| fields::plain(&Arc::new(values), budget.target);
        Some(Self {
            clue,
            codes,
            firsts: plain(firsts),
            limits: Arc::new(fields::plain_array(Arc::new(tables.limits))),
            bases: plain(tables.bases),
            symbols: plain(tables.symbols),
            turns: average(tables.turns, total),
        })
    }
}

impl Tables {
    /// Adds the code for one context, and returns each symbol's code and its length.
    fn add(&mut self, counts: &[usize]) -> Vec<(u32, u32)> {
        let mut codes: Vec<(u32, u32)> = vec![(0, 0); counts.len()];
        let by_rank: Vec<(u32, usize)> = lengths(counts);
        let groups: Vec<&[(u32, usize)]> = by_rank.chunk_by(|one, next| one.0 == next.0).collect();
        // The first code that is free, in the highest of 16 bits.
        let (first_length, mut limit): (usize, u32) = (self.limits.len(), 0);
        for (longer, group) in groups.iter().enumerate() {
            let length: u32 = group[0].0;
            let first_code: u32 = limit >> (PEEK_BITS - length);
            let base: i64 = self.symbols.len() as i64 - i64::from(first_code);
            self.limits.insert(first_length, limit.into());
            self.bases.insert(first_length, base << LENGTH_BITS | i64::from(length));
            for (code, &(_, symbol)) in (first_code..).zip(*group) {
                codes[symbol] = (code, length);
                self.symbols.push(symbol as i64);
                self.turns += counts[symbol] * (groups.len() - 1 - longer);
            }
            limit += (group.len() as u32) << (PEEK_BITS - length);
        }
        codes
    }
}

/// Huffman's algorithm: the length of the code of each symbol that occurs, and that symbol, with
/// the longest first. A symbol that is alone takes no bits.
fn lengths(counts: &[usize]) -> Vec<(u32, usize)> {
    let used: Vec<usize> = (0..counts.len()).filter(|&symbol| counts[symbol] > 0).collect();
    // Codes that are too long are shortened by taking rare symbols to be commoner than they are.
    let within_limit = (0..usize::BITS).find_map(|raised| {
        let weights = used.iter().map(|&symbol| counts[symbol].max(1 << raised));
        let mut trees: BinaryHeap<Reverse<(usize, usize)>> =
            weights.zip(0..).map(Reverse).collect();
        let mut parents: Vec<usize> = vec![0; used.len()];
        while let Some((Reverse(one), Reverse(other))) = trees.pop().zip(trees.pop()) {
            (parents[one.1], parents[other.1]) = (parents.len(), parents.len());
            trees.push(Reverse((one.0 + other.0, parents.len())));
            parents.push(0);
        }
        let mut depths: Vec<u32> = vec![0; parents.len()];
        for node in (0..parents.len().saturating_sub(1)).rev() {
            depths[node] = depths[parents[node]] + 1;
        }
        depths.iter().all(|&depth| depth <= MAX_LENGTH).then_some(depths)
    });
    let depths: Vec<u32> = within_limit.expect("equal weights give short codes");
    let mut by_rank: Vec<(u32, usize)> = depths.into_iter().zip(used).collect();
    by_rank.sort_by_key(|&(length, _)| Reverse(length));
    by_rank
}

/// The bits of one context's symbols, and about those of its tables.
fn bits_with_tables(counts: &[usize]) -> usize {
    let by_rank: Vec<(u32, usize)> = lengths(counts);
    let coded = by_rank.iter().map(|&(length, symbol)| length as usize * counts[symbol]);
    let lengths_in_use: usize = by_rank.chunk_by(|one, next| one.0 == next.0).count();
    coded.sum::<usize>() + BITS_A_SYMBOL * by_rank.len() + BITS_A_LENGTH * lengths_in_use
}

impl Coder for HuffmanCode {
    fn encode(&self, model: &dyn Model, block: usize) -> Vec<bool> {
        let mut bits: Vec<bool> = Vec::new();
        model.symbols(block, &mut |symbol, clues| {
            let context: usize = self.clue.map_or(0, |clue| clues[clue].into());
            let (code, length) = self.codes[context][symbol];
            bits.extend((0..length).rev().map(|bit| code >> bit & 1 == 1));
        });
        bits
    }

    fn start<'a>(
        &'a self,
        body: &mut Body<'_>,
        role: Role,
        bits: &'a BitReader,
    ) -> Box<SymbolSteps<'a>> {
        body.explain(|| {
            "The symbols are in a canonical Huffman code. The decoder compares the next 16 bits \
             with the first code of each length, from the shortest on."
                .to_owned()
        });
        let firsts =
            role.part("contexts", "first", "where the lengths of each context's codes start");
        let limits = role.part(
            "limits",
            "limit",
            "the first code of each length, in the highest of 16 bits",
        );
        let bases = role.part(
            "bases",
            "base",
            "for each length, what turns a code into its rank, times 16, plus the length",
        );
        let symbols = role.part("symbols", "symbol", "the symbols, by the ranks of their codes");
        Box::new(move |body, clue_steps| {
            let context: Expr =
                self.clue.map_or(0.into(), |clue| clue_steps(body, &clue.into(), &[clue]));
            let first: Expr = self.firsts.value(body, firsts, &[context]);
            let tried: Expr = body.variable("tried", self.limits.indices(), first);
            // If each context has only one symbol, no bit tells anything.
            let has_codes: bool = self.codes.iter().flatten().any(|&(_, length)| length > 0);
            let ahead: Expr = if has_codes { bits.look_ahead(body) } else { 0.into() };
            let ahead: Expr = body.bind("ahead", ahead);
            let is_longer = ahead.is_below(body.element(&self.limits, limits, &tried));
            body.repeat_as(Loop::Averaging(self.turns), is_longer, MAX_LENGTH, |body| {
                body.assign(&tried, &tried + 1);
            });
            let base: Expr = self.bases.item(body, bases, &tried);
            let length: Expr = body.bind("length", base.modulo_bits(LENGTH_BITS));
            bits.skip(body, &length);
            let unused: Expr = (Expr::from(PEEK_BITS) - length).within(Interval::new(1, PEEK_BITS));
            self.symbols.item(body, symbols, (base >> LENGTH_BITS) + (ahead >> unused))
        })
    }
}

impl fmt::Display for HuffmanCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "huffman/{}", self.codes.len())
    }
}
