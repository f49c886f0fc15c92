//! A checked domain.

use std::ops::RangeInclusive;

use super::MAX_ENTRIES;
use crate::Error;
use crate::program::{Interval, Parameter, Scalar};

const INDEX_NAMES: [&str; 4] = ["i", "j", "k", "l"];

#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub parameters: Vec<Parameter>,
    pub entries: usize,
}

impl Shape {
    pub fn new(ranges: Vec<RangeInclusive<i128>>) -> Result<Self, Error> {
        let (dimensions, most) = (ranges.len() as u128, INDEX_NAMES.len() as u128);
        Error::unless_within("the number of dimensions", dimensions, 1, most)?;
        let entries = ranges.iter().map(length).fold(1, u128::saturating_mul);
        Error::unless_within("the number of entries", entries, 1, MAX_ENTRIES as u128)?;
        let parameter = |(range, name): (RangeInclusive<i128>, &'static str)| {
            let interval = Interval::new(*range.start(), *range.end());
            Ok(Parameter {
                name,
                scalar: Scalar::holding(interval, 32).ok_or(Error::TooWide(range))?,
                interval,
            })
        };
        let parameters = ranges.into_iter().zip(INDEX_NAMES).map(parameter);
        Ok(Self {
            parameters: parameters.collect::<Result<_, Error>>()?,
            entries: entries as usize,
        })
    }

    /// The indices of the entry at this place in row-major order.
    pub fn arguments(&self, mut position: usize) -> Vec<i128> {
        let mut arguments: Vec<i128> = Vec::new();
        for (axis, length) in self.parameters.iter().zip(self.lengths()).rev() {
            arguments.insert(0, axis.interval.least + (position % length) as i128);
            position /= length;
        }
        arguments
    }

    pub fn lengths(&self) -> Vec<usize> {
        self.parameters.iter().map(|axis| axis.interval.count() as usize).collect()
    }
}

fn length(range: &RangeInclusive<i128>) -> u128 {
    if range.is_empty() { 0 } else { range.end().abs_diff(*range.start()).saturating_add(1) }
}
