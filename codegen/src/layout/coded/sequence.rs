//! The model of a table: the symbols for its [tokens](super::transform), and their clues.
//!
//! Each token's number is a [bin](super::bins), which is the symbol, and some raw bits. The clues are
//! parts of the decoder's own variables: the last few symbols, the index, and the value so far.

use super::bins::{Bin, bin_of, bins_for};
use super::model::{Budget, Model};
use super::transform::{CodedToken, SymbolKind, Transform, Transformed};
use crate::layout::bits_for;
use crate::program::Expr;

/// A clue is a byte, and the last symbol is a clue.
const MAX_ALPHABET: usize = 256;

/// The most earlier symbols that are clues.
const MAX_HISTORY: u32 = 8;

/// The product of the first three primes. The residue of a prime, or of another number that a sieve
/// has left, rules out most gaps after it.
const WHEEL: u64 = 30;

/// The variables of a decoder that a clue may be a part of.
#[derive(Clone, Copy)]
pub(super) struct ClueSources<T> {
    /// The last symbols, with the latest in the lowest bits.
    pub history: T,
    /// The index of the first entry that is not decoded yet.
    pub end: T,
    /// For runs: 1 if the last token was a value, and 0 if it was a length.
    pub has_value: T,
    /// The last value, less the table's least.
    pub level: T,
}

/// The clue `(variable >> shift) % modulus`.
#[derive(Clone, Copy)]
pub(super) struct Clue {
    variable: Variable,
    shift: u32,
    modulus: u64,
}

/// A field of [`ClueSources`].
#[derive(Clone, Copy)]
enum Variable {
    History,
    End,
    HasValue,
    Level,
}

/// A table under one transform, with its symbols and its clues.
pub(super) struct Sequence {
    pub form: Transformed,
    /// Those of each kind of token in turn.
    pub bins: Vec<Bin>,
    /// The index of each kind's first bin, and last the number of all.
    kind_starts: Vec<usize>,
    pub clues: Vec<Clue>,
    /// About the bits that it takes, if no clue helps.
    pub estimate: f64,
}

impl Sequence {
    pub fn new(form: Transformed, budget: Budget) -> Self {
        let (mut bins, mut kind_starts, mut estimate) = (Vec::<Bin>::new(), vec![0], 0.0);
        for kind in [SymbolKind::Length, SymbolKind::Value, SymbolKind::Distance] {
            let of_kind = form.tokens.iter().filter(|token| token.kind == kind);
            let limit: usize = MAX_ALPHABET / if kind == SymbolKind::Value { 2 } else { 4 };
            let (own, bits) = bins_for(of_kind.map(|token| token.number).collect(), limit);
            bins.extend(own);
            kind_starts.push(bins.len());
            estimate += bits;
        }
        let sequence = Self { form, bins, kind_starts, clues: Vec::new(), estimate };
        Self { clues: sequence.useful_clues(budget), ..sequence }
    }

    /// The least symbol of a kind. Those of the kinds before it are all lower.
    pub fn first_symbol(&self, kind: SymbolKind) -> usize {
        self.kind_starts[kind as usize]
    }

    /// The bits of a symbol in the history, and how many symbols that has.
    pub fn history_shape(&self) -> (u32, u32) {
        let width: u32 = bits_for(self.bins.len() as u64 - 1).max(1);
        (width, MAX_HISTORY.min(u32::BITS / width))
    }

    fn useful_clues(&self, budget: Budget) -> Vec<Clue> {
        let bits = |variable: Variable, shift: u32, width: u32| Clue {
            variable,
            shift,
            modulus: 1 << width,
        };
        let top = |variable: Variable, of: u32, width: u32| {
            bits(variable, of.saturating_sub(width), of.min(width))
        };
        let (width, count) = self.history_shape();
        let mut clues: Vec<Clue> =
            (0..count).map(|back| bits(Variable::History, back * width, width)).collect();
        clues.extend([1, 2, 3, 5].map(|width| bits(Variable::End, 0, width)));
        clues.extend(
            [3, 8].map(|width| top(Variable::End, bits_for(self.form.length() as u64), width)),
        );
        clues.push(top(Variable::Level, self.form.interval.bits(), 8));
        clues.extend(
            (self.form.transform == Transform::Runs).then(|| bits(Variable::HasValue, 0, 1)),
        );
        // A remainder is cheap only on the large cores that unpack a table.
        let has_wheel: bool = budget.is_source && self.form.transform == Transform::Differences;
        clues.extend(has_wheel.then_some(Clue {
            variable: Variable::Level,
            shift: 0,
            modulus: WHEEL,
        }));
        clues
    }

    fn symbol(&self, token: &CodedToken) -> usize {
        let [first, end] = [0, 1].map(|next| self.kind_starts[token.kind as usize + next]);
        first + bin_of(&self.bins[first..end], token.number)
    }
}

impl Model for Sequence {
    fn blocks(&self) -> usize {
        self.form.blocks()
    }

    fn alphabet(&self) -> usize {
        self.bins.len()
    }

    fn clue_ranges(&self) -> Vec<usize> {
        self.clues.iter().map(|clue| clue.modulus as usize).collect()
    }

    fn symbols(&self, block: usize, visit: &mut dyn FnMut(usize, &[u8])) {
        let level = |value: i64| value.abs_diff(self.form.interval.least as i64);
        let ((first, before), (width, _)) = (self.form.start_of(block), self.history_shape());
        let mut state =
            ClueSources { history: 0, end: first as u64, has_value: 0, level: level(before) };
        let mut clues: Vec<u8> = vec![0; self.clues.len()];
        for token in self.form.block(block) {
            clues.iter_mut().zip(&self.clues).for_each(|(value, clue)| *value = clue.of(&state));
            let symbol: usize = self.symbol(token);
            visit(symbol, &clues);
            state = ClueSources {
                history: state.history << width | symbol as u64,
                end: token.end as u64,
                has_value: state.has_value ^ 1,
                level: level(token.value),
            };
        }
    }

    fn raw_fields(&self, block: usize) -> Vec<(u64, u32)> {
        let field = |token: &CodedToken| {
            let Bin { least, width } = self.bins[self.symbol(token)];
            (token.number.abs_diff(least), width)
        };
        self.form.block(block).iter().map(field).collect()
    }
}

impl<T> ClueSources<T> {
    fn get(&self, variable: Variable) -> &T {
        match variable {
            Variable::History => &self.history,
            Variable::End => &self.end,
            Variable::HasValue => &self.has_value,
            Variable::Level => &self.level,
        }
    }
}

impl Clue {
    /// The clue as the encoder works it out.
    fn of(self, state: &ClueSources<u64>) -> u8 {
        let shifted: u64 = state.get(self.variable) >> self.shift;
        (if self.modulus.is_power_of_two() {
            shifted & (self.modulus - 1)
        } else {
            shifted % self.modulus
        }) as u8
    }

    /// The same as the decoder's steps.
    pub fn steps(self, state: &ClueSources<Expr>) -> Expr {
        let (shifted, modulus) = (state.get(self.variable) >> self.shift, i128::from(self.modulus));
        if self.modulus.is_power_of_two() { shifted & (modulus - 1) } else { shifted % modulus }
    }
}
