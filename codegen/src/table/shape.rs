//! A checked domain, and the way from a lookup's arguments to a layout's index.

use std::ops::RangeInclusive;

use super::MAX_ENTRIES;
use crate::Error;
use crate::program::{Body, Expr, Parameter, Scalar, Word};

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
            let scalar =
                Scalar::holding(&range, 32).ok_or_else(|| Error::TooWide(range.clone()))?;
            Ok(Parameter { name, scalar, range })
        };
        let parameters = ranges.into_iter().zip(INDEX_NAMES).map(parameter);
        Ok(Self {
            parameters: parameters.collect::<Result<_, Error>>()?,
            entries: entries as usize,
        })
    }

    pub fn row_length(&self) -> usize {
        self.parameters.last().map_or(1, |last| length(&last.range) as usize)
    }

    /// Visits every point in row-major order, with its position.
    pub fn each_point(
        &self,
        mut visit: impl FnMut(usize, &[i128]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut point: Vec<i128> = self.parameters.iter().map(|axis| *axis.range.start()).collect();
        for position in 0..self.entries {
            visit(position, &point)?;
            for (index, axis) in point.iter_mut().zip(&self.parameters).rev() {
                if *index < *axis.range.end() {
                    *index += 1;
                    break;
                }
                *index = *axis.range.start();
            }
        }
        Ok(())
    }

    /// Starts a function of this domain, and gives the row and the column of its arguments.
    pub fn open(&self) -> (Body, [Expr; 2]) {
        let mut body = Body::default();
        let (mut row, mut column): (Expr, Expr) = (0.into(), 0.into());
        let mut columns: u64 = 1;
        for Parameter { name, scalar, range } in &self.parameters {
            row = row * columns + column;
            let argument = body.parameter(name, scalar.word());
            column = argument.wrapping_offset(-range.start()).cast(Word::U32);
            columns = length(range) as u64;
        }
        (body, [row, column])
    }
}

fn length(range: &RangeInclusive<i128>) -> u128 {
    if range.is_empty() { 0 } else { range.end().abs_diff(*range.start()).saturating_add(1) }
}
