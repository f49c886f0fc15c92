//! Turns a table's entries into *tokens*: numbers that are smaller or fewer.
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
//! A table that is decoded into memory may also have [copies] of its earlier parts.

use std::sync::Arc;

use super::copies::{self, Phrase};
use crate::layout::{Values, values_from};
use crate::program::Interval;

/// A table of more entries or runs than this is not coded. Its proof alone would take minutes.
const MAX_ITEMS: usize = 1 << 22;

/// Entries are coded one by one only if their runs are shorter than this, on average.
const LONG_RUN: usize = 16;

/// How entries become tokens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Transform {
    Entries,
    Differences,
    SecondDifferences,
    Runs,
    Toggles,
    CopiedEntries,
    CopiedDifferences,
}

/// What a token's number is. Each kind has symbols of its own, in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SymbolKind {
    /// How many entries a run or a copy has.
    Length,
    /// An entry or a difference. With toggles, the length of a run, which is all that there is.
    Value,
    /// How far back the next copies are from.
    Distance,
}

/// One number, with what a decoder has once it has taken that.
#[derive(Clone, Copy)]
pub(super) struct CodedToken {
    pub kind: SymbolKind,
    pub number: i64,
    /// The index of the first entry that is not decoded yet.
    pub end: i64,
    pub value: i64,
}

/// A table as runs of equal entries.
pub(in crate::layout) struct Runs {
    pub values: Values,
    /// The index at which each run starts, and last the length of the table.
    pub bounds: Values,
}

/// A table under one transform, cut into blocks.
pub(super) struct Transformed {
    pub transform: Transform,
    pub tokens: Vec<CodedToken>,
    /// The tokens in a block. It is even, unless there is only one block.
    pub block_length: usize,
    /// The interval of the entries.
    pub interval: Interval,
    /// The value that a decoder has before the first token.
    first_value: i64,
}

impl Transform {
    pub fn has_runs(self) -> bool {
        matches!(self, Self::Runs | Self::Toggles)
    }

    pub fn has_copies(self) -> bool {
        matches!(self, Self::CopiedEntries | Self::CopiedDifferences)
    }

    /// The word for it in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Entries | Self::CopiedEntries => "entries",
            Self::Differences | Self::CopiedDifferences => "differences",
            Self::SecondDifferences => "second differences",
            Self::Runs => "runs",
            Self::Toggles => "toggles",
        }
    }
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

impl Transformed {
    /// A table under each transform that may suit it, in blocks of so many entries or runs.
    pub fn of_entries(entries: &[i64], block_length: usize) -> impl Iterator<Item = Self> {
        let run_count: usize = entries.chunk_by(i64::eq).count();
        let singly = [Transform::Entries, Transform::Differences, Transform::SecondDifferences];
        let singly = singly.into_iter().filter(move |_| entries.len() < LONG_RUN * run_count);
        let runs = (entries.len() >= 2 * run_count).then(|| Runs::of(entries));
        (singly.filter_map(move |transform| Self::one_by_one(transform, entries, block_length)))
            .chain(runs.and_then(|runs| Self::of_runs(&runs, block_length)))
    }

    /// A token for each entry. `None` if they are too many, or a difference is too wide.
    fn one_by_one(transform: Transform, entries: &[i64], block_length: usize) -> Option<Self> {
        (entries.len() <= MAX_ITEMS).then_some(())?;
        let rise = |at: usize| i128::from(entries[at]) - i128::from(entries[at.saturating_sub(1)]);
        let number = |at: usize| match transform {
            Transform::Entries => entries[at].into(),
            Transform::SecondDifferences if at % block_length > 0 => rise(at) - rise(at - 1),
            _ => rise(at),
        };
        let numbers: Values = values_from((0..entries.len()).map(number))?;
        let token =
            |((&number, &value), end)| CodedToken { kind: SymbolKind::Value, number, end, value };
        let tokens = numbers.iter().zip(entries).zip(1..).map(token).collect();
        Some(Self::new(transform, tokens, block_length, entries))
    }

    /// A table of runs, unless they are too many.
    pub fn of_runs(Runs { values, bounds }: &Runs, block_length: usize) -> Option<Self> {
        (values.len() <= MAX_ITEMS).then_some(())?;
        let runs = values.iter().zip(bounds.windows(2));
        let length = |kind, value, ends: &[i64]| CodedToken {
            kind,
            number: ends[1] - ends[0],
            end: ends[1],
            value,
        };
        if values.len() > 1 && values.iter().zip(&values[2..]).all(|(one, later)| one == later) {
            let tokens =
                runs.map(|(&value, ends)| length(SymbolKind::Value, value, ends)).collect();
            return Some(Self::new(Transform::Toggles, tokens, block_length, values));
        }
        let tokens = runs.flat_map(|(&value, ends)| {
            let of_value =
                CodedToken { kind: SymbolKind::Value, number: value, end: ends[0], value };
            [of_value, length(SymbolKind::Length, value, ends)]
        });
        Some(Self::new(Transform::Runs, tokens.collect(), 2 * block_length, values))
    }

    /// The entries and their differences, each as one block with copies, if it has any.
    pub fn with_copies(entries: &[i64]) -> impl Iterator<Item = Self> {
        let pairs = [
            (Transform::Entries, Transform::CopiedEntries),
            (Transform::Differences, Transform::CopiedDifferences),
        ];
        pairs.into_iter().filter_map(|(plain, transform)| {
            let singles: Vec<CodedToken> = Self::one_by_one(plain, entries, entries.len())?.tokens;
            // A difference is copied from two entries, and the first entry has none before it.
            let numbers: Vec<i64> = singles.iter().map(|token| token.number).collect();
            let phrases: Vec<Phrase> =
                copies::parse(&numbers, usize::from(plain == Transform::Differences));
            let (mut tokens, mut done, mut last_distance) =
                (Vec::<CodedToken>::new(), 0, copies::FIRST_DISTANCE);
            for Phrase { length, distance } in phrases {
                if let Some(distance) = distance.filter(|&distance| distance != last_distance) {
                    tokens.push(CodedToken {
                        kind: SymbolKind::Distance,
                        number: distance as i64,
                        ..singles[done - 1]
                    });
                    last_distance = distance;
                }
                done += length;
                let copy = CodedToken {
                    kind: SymbolKind::Length,
                    number: length as i64,
                    ..singles[done - 1]
                };
                tokens.push(distance.map_or(singles[done - 1], |_| copy));
            }
            let has_copies: bool = tokens.iter().any(|token| token.kind == SymbolKind::Length);
            has_copies.then(|| Self::new(transform, tokens, usize::MAX, entries))
        })
    }

    /// `values` has every value of the table.
    fn new(
        transform: Transform,
        tokens: Vec<CodedToken>,
        block_length: usize,
        values: &[i64],
    ) -> Self {
        // The first toggle has to give the first value.
        let first_value: i64 = values[usize::from(transform == Transform::Toggles)];
        Self {
            transform,
            block_length: block_length.min(tokens.len()),
            tokens,
            interval: Interval::of(values),
            first_value,
        }
    }

    pub fn blocks(&self) -> usize {
        self.tokens.len().div_ceil(self.block_length)
    }

    /// The tokens of a block.
    pub fn block(&self, block: usize) -> &[CodedToken] {
        self.tokens.chunks(self.block_length).nth(block).unwrap_or_default()
    }

    /// The number of entries.
    pub fn length(&self) -> i64 {
        self.tokens[self.tokens.len() - 1].end
    }

    /// The index of a block's first entry, and the value that a decoder has before it.
    pub fn start_of(&self, block: usize) -> (i64, i64) {
        let last: Option<&CodedToken> =
            (block * self.block_length).checked_sub(1).map(|at| &self.tokens[at]);
        let is_relative: bool =
            matches!(self.transform, Transform::Differences | Transform::SecondDifferences);
        (
            last.map_or(0, |last| last.end),
            last.filter(|_| is_relative).map_or(self.first_value, |last| last.value),
        )
    }

    /// The interval of the differences between neighbours, with the 0 that a block starts from.
    pub fn slopes(&self) -> Interval {
        let rises =
            self.tokens.windows(2).map(|two| i128::from(two[1].value) - i128::from(two[0].value));
        rises.map(Interval::only).fold(Interval::only(0), Interval::union)
    }
}
