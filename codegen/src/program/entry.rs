//! The public face of a lookup: typed arguments, checked against their ranges.

use std::ops::RangeInclusive;

use super::{Program, Word};

/// The type of an argument or a result in generated code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Unsigned(u32),
    Signed(u32),
}

impl Scalar {
    pub(crate) const U32: Self = Self::Unsigned(32);

    /// The narrowest integer type of at least `least_bits` that holds a range.
    pub(crate) fn holding(range: &RangeInclusive<i128>, least_bits: u32) -> Option<Self> {
        [8, 16, 32, 64]
            .into_iter()
            .filter(|&bits| bits >= least_bits)
            .map(if *range.start() < 0 { Self::Signed } else { Self::Unsigned })
            .find(|scalar| {
                [range.start(), range.end()].iter().all(|end| scalar.range().contains(end))
            })
    }

    pub(crate) fn range(self) -> RangeInclusive<i128> {
        match self {
            Self::Bool => 0..=1,
            Self::Unsigned(bits) => 0..=(1 << bits) - 1,
            Self::Signed(bits) => -(1 << (bits - 1))..=(1 << (bits - 1)) - 1,
        }
    }

    pub(crate) fn word(self) -> Word {
        match self {
            Self::Unsigned(64) | Self::Signed(64) => Word::U64,
            _ => Word::U32,
        }
    }

    /// The conversion that the printed cast makes.
    pub(super) fn convert(self, value: u64) -> i128 {
        match self {
            Self::Bool => (value != 0).into(),
            Self::Unsigned(bits) => (value << (64 - bits) >> (64 - bits)).into(),
            Self::Signed(bits) => ((value << (64 - bits)) as i64 >> (64 - bits)).into(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub name: &'static str,
    pub scalar: Scalar,
    pub range: RangeInclusive<i128>,
}

impl Parameter {
    pub fn unsigned(name: &'static str, range: RangeInclusive<u32>) -> Self {
        Self { name, scalar: Scalar::U32, range: (*range.start()).into()..=(*range.end()).into() }
    }

    /// The least and the greatest value allowed, where the type alone does not ensure them.
    pub fn checks(&self) -> (Option<i128>, Option<i128>) {
        let whole = self.scalar.range();
        let unless = |end: &i128, limit: &i128| (end != limit).then_some(*end);
        (unless(self.range.start(), whole.start()), unless(self.range.end(), whole.end()))
    }
}

/// Refuses arguments outside their ranges, and passes the rest on, each cast to its word.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// Follows the table's name in the function's name.
    pub suffix: &'static str,
    pub summary: String,
    pub parameters: Vec<Parameter>,
    pub result: Scalar,
    pub function: usize,
}

impl Entry {
    /// The entry `get`, in front of the function that was added last.
    pub fn get(program: &Program, summary: String, parameters: Vec<Parameter>) -> Self {
        let function = program.functions.len() - 1;
        Self { suffix: "get", summary, parameters, result: Scalar::U32, function }
    }

    /// The summary, then the range of each argument that has one.
    pub fn documentation(&self) -> Vec<String> {
        let ranges = self.parameters.iter().filter(|parameter| parameter.checks() != (None, None));
        let describe = |Parameter { name, range, .. }: &Parameter| {
            format!("`{name}` must be from {} to {}.", range.start(), range.end())
        };
        std::iter::once(self.summary.clone()).chain(ranges.map(describe)).collect()
    }
}
