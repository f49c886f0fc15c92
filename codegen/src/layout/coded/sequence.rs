//! The model of a table: which numbers stand for its entries, and which clues help to guess them.
//!
//! A [`Transform`] first turns the entries into numbers that are smaller or fewer:
//!
//! ```text
//! entries              7 7 7 9 9 7
//!
//! differences          0 0 0 2 0 -2        for rising tables, such as primes
//! second differences   0 0 0 2 -2 -2       for smooth ones, such as sound
//! runs                 7 3, 9 2, 7 1       each value and its length, as in Unicode's tables
//! toggles              3 2 1               only the lengths, if there are just two values
//! ```
//!
//! Each number is then a [bin](super::bins), which is the symbol, and some raw bits. The clues are
//! parts of the decoder's own variables: the last few symbols, the index, and the value so far.

use std::sync::Arc;

use super::bins::{Bin, bin_of, bins_for};
use super::model::{Budget, Model};
use crate::layout::{Values, bits_for, values_from};
use crate::program::{Expr, Interval};

/// A clue is a byte, and the last symbol is a clue.
const MAX_ALPHABET: usize = 256;

/// The most earlier symbols that are clues.
const MAX_HISTORY: u32 = 8;

/// A table of more numbers than this is not coded. Its proof alone would take minutes.
const MAX_NUMBERS: usize = 1 << 22;

/// Entries are coded one by one only if their runs are shorter than this, on average.
const LONG_RUN: usize = 16;

/// The product of the first three primes. The residue of a prime, or of another number that a sieve
/// has left, rules out most gaps after it.
const WHEEL: u64 = 30;

/// How entries become numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Transform {
    Entries,
    Differences,
    SecondDifferences,
    Runs,
    Toggles,
}

/// A table as runs of equal entries.
#[derive(Clone)]
pub(in crate::layout) struct Runs {
    pub values: Values,
    /// The index at which each run starts, and last the length of the table.
    pub bounds: Values,
}

/// The variables of a decoder that a clue may be a part of.
#[derive(Clone, Copy)]
pub(super) struct ClueSources<T> {
    /// The last symbols, with the latest in the lowest bits.
    pub history: T,
    /// The index of the first entry that is not decoded yet.
    pub end: T,
    /// 1 if the last number was the value of a run, and otherwise 0.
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

/// A table under one transform, cut into blocks. An *item* is an entry, or else a run.
pub(super) struct Sequence {
    pub transform: Transform,
    /// The value of each item.
    values: Values,
    /// As for [`Runs`], if the items are runs.
    bounds: Option<Values>,
    /// The interval of the values.
    pub interval: Interval,
    /// The items in a block. It is even, unless there is only one block.
    pub block_length: usize,
    pub numbers: Values,
    /// With [`Transform::Runs`], those of the lengths come first, and then those of the values.
    pub bins: Vec<Bin>,
    /// The index of the first bin of values.
    pub first_value_bin: usize,
    pub clues: Vec<Clue>,
    /// About the bits that it takes, if no clue helps.
    pub estimate: f64,
}

impl Runs {
    fn of(entries: &[i64]) -> Self {
        let (mut values, mut bounds) = (Vec::<i64>::new(), vec![0]);
        for run in entries.chunk_by(i64::eq) {
            bounds.push(bounds[values.len()] + run.len() as i64);
            values.push(run[0]);
        }
        Self { values: Arc::new(values), bounds: Arc::new(bounds) }
    }
}

impl Sequence {
    /// A table under each transform that may suit it.
    pub fn of_entries(entries: &Values, block_length: usize, budget: Budget) -> Vec<Self> {
        let run_count: usize = entries.chunk_by(i64::eq).count();
        let mut all: Vec<Self> = Vec::new();
        if entries.len() < LONG_RUN * run_count {
            let transforms =
                [Transform::Entries, Transform::Differences, Transform::SecondDifferences];
            all.extend(
                transforms
                    .into_iter()
                    .filter_map(|one| Self::new(one, entries, None, block_length, budget)),
            );
        }
        if entries.len() >= 2 * run_count {
            all.extend(Self::of_runs(&Runs::of(entries), block_length, budget));
        }
        all
    }

    /// A table of runs, unless they are too many.
    pub fn of_runs(
        Runs { values, bounds }: &Runs,
        block_length: usize,
        budget: Budget,
    ) -> Option<Self> {
        let toggles: bool =
            values.len() > 1 && values.iter().zip(&values[2..]).all(|(one, later)| one == later);
        let transform = if toggles { Transform::Toggles } else { Transform::Runs };
        Self::new(transform, values, Some(bounds), block_length, budget)
    }

    /// `None` if the numbers would be too many, or too wide.
    fn new(
        transform: Transform,
        values: &Values,
        bounds: Option<&Values>,
        block_length: usize,
        budget: Budget,
    ) -> Option<Self> {
        (values.len() <= MAX_NUMBERS).then_some(())?;
        let mut sequence = Self {
            transform,
            values: values.clone(),
            bounds: bounds.cloned(),
            interval: Interval::of(values),
            block_length: block_length.min(values.len()),
            numbers: Values::default(),
            bins: Vec::new(),
            first_value_bin: 0,
            clues: Vec::new(),
            estimate: 0.0,
        };
        let numbers: Values =
            values_from((0..values.len()).flat_map(|item| sequence.numbers_of(item)))?;
        let kinds: usize = sequence.numbers_an_item();
        for kind in (0..kinds).rev() {
            let of_kind: Vec<i64> = numbers[kind..].iter().copied().step_by(kinds).collect();
            let (bins, bits) = bins_for(of_kind, MAX_ALPHABET / kinds);
            sequence.first_value_bin = sequence.bins.len();
            sequence.bins.extend(bins);
            sequence.estimate += bits;
        }
        Some(Self { numbers, clues: sequence.useful_clues(budget), ..sequence })
    }

    /// The one or two numbers for an item.
    fn numbers_of(&self, item: usize) -> impl Iterator<Item = i128> + use<> {
        let value: i128 = self.values[item].into();
        let length: i128 = (self.bound(item + 1) - self.bound(item)).into();
        let rise = |item: usize| {
            i128::from(self.values[item]) - i128::from(self.values[item.saturating_sub(1)])
        };
        let number: i128 = match self.transform {
            Transform::Entries | Transform::Runs => value,
            Transform::SecondDifferences if item % self.block_length > 0 => {
                rise(item) - rise(item - 1)
            }
            Transform::Differences | Transform::SecondDifferences => rise(item),
            Transform::Toggles => length,
        };
        [number, length].into_iter().take(self.numbers_an_item())
    }

    pub fn numbers_an_item(&self) -> usize {
        if self.transform == Transform::Runs { 2 } else { 1 }
    }

    /// The index of an item's first entry. For the item after the last, the number of entries.
    pub fn bound(&self, item: usize) -> i64 {
        self.bounds.as_ref().map_or(item as i64, |bounds| bounds[item])
    }

    /// The number of entries.
    pub fn length(&self) -> i64 {
        self.bound(self.values.len())
    }

    pub fn has_runs(&self) -> bool {
        self.bounds.is_some()
    }

    /// The value that a decoder has before it reads a block's first number.
    pub fn value_before(&self, block: usize) -> i64 {
        match self.transform {
            Transform::Entries | Transform::Runs => self.interval.least as i64,
            Transform::Toggles => self.values[1],
            _ => self.values[(block * self.block_length).saturating_sub(1)],
        }
    }

    /// The interval of the differences, with the 0 that a block starts from. Only second
    /// differences need it.
    pub fn slopes(&self) -> Interval {
        let rises = self.values.windows(2).map(|two| i128::from(two[1]) - i128::from(two[0]));
        rises.map(Interval::only).fold(Interval::only(0), Interval::union)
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
        clues.extend([3, 8].map(|width| top(Variable::End, bits_for(self.length() as u64), width)));
        clues.push(top(Variable::Level, self.interval.bits(), 8));
        clues.extend((self.transform == Transform::Runs).then(|| bits(Variable::HasValue, 0, 1)));
        // A remainder is cheap only on the large cores that unpack a table.
        let has_wheel: bool = budget.is_source && self.transform == Transform::Differences;
        clues.extend(has_wheel.then_some(Clue {
            variable: Variable::Level,
            shift: 0,
            modulus: WHEEL,
        }));
        clues
    }

    /// The places of a block's numbers.
    fn places(&self, block: usize) -> std::ops::Range<usize> {
        let count: usize = self.block_length * self.numbers_an_item();
        block * count..self.numbers.len().min((block + 1) * count)
    }

    /// The symbol for the number at this place.
    fn symbol(&self, place: usize) -> usize {
        let (lengths, values) = self.bins.split_at(self.first_value_bin);
        match place % self.numbers_an_item() {
            0 => lengths.len() + bin_of(values, self.numbers[place]),
            _ => bin_of(lengths, self.numbers[place]),
        }
    }
}

impl Model for Sequence {
    fn blocks(&self) -> usize {
        self.values.len().div_ceil(self.block_length)
    }

    fn alphabet(&self) -> usize {
        self.bins.len()
    }

    fn clue_ranges(&self) -> Vec<usize> {
        self.clues.iter().map(|clue| clue.modulus as usize).collect()
    }

    fn symbols(&self, block: usize, visit: &mut dyn FnMut(usize, &[u8])) {
        let level = |value: i64| value.abs_diff(self.interval.least as i64);
        let (end, width) = (self.bound(block * self.block_length) as u64, self.history_shape().0);
        let mut state =
            ClueSources { history: 0, end, has_value: 0, level: level(self.value_before(block)) };
        let mut clues: Vec<u8> = vec![0; self.clues.len()];
        for place in self.places(block) {
            clues.iter_mut().zip(&self.clues).for_each(|(value, clue)| *value = clue.of(&state));
            let (symbol, kinds) = (self.symbol(place), self.numbers_an_item());
            visit(symbol, &clues);
            state = ClueSources {
                history: state.history << width | symbol as u64,
                end: self.bound((place + 1) / kinds) as u64,
                has_value: ((place + 1) % kinds) as u64,
                level: level(self.values[place / kinds]),
            };
        }
    }

    fn raw_fields(&self, block: usize) -> Vec<(u64, u32)> {
        let field = |place: usize| {
            let Bin { least, width } = self.bins[self.symbol(place)];
            (self.numbers[place].abs_diff(least), width)
        };
        self.places(block).map(field).collect()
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
