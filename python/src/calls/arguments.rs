//! The columns of a function's arguments, taken row by row. A column of one row counts for all rows.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::column::{Cells, Chunk, Column, Exact, Family, Numbers, Piece, Real, with_numbers};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// Floats will do if they have no fractions, since pandas makes floats of integers that have a gap.
    Wholes,
    Numbers,
    Texts,
}

pub struct Arguments {
    pub columns: Vec<Column>,
    pub rows: usize,
}

impl Arguments {
    pub fn new(objects: &[Bound<'_, PyAny>], wanted: Wanted) -> PyResult<Self> {
        let columns: Vec<Column> = objects.iter().map(Column::decoded).collect::<PyResult<_>>()?;
        let mut lengths = columns.iter().map(Column::len).filter(|&length| length != 1);
        let rows: usize = lengths.next().unwrap_or(1);
        if let Some(other) = lengths.find(|&length| length != rows) {
            return Err(PyValueError::new_err(format!(
                "one argument has {rows} rows, but another has {other}"
            )));
        }
        columns.iter().try_for_each(|column| check(column, wanted))?;
        Ok(Self { columns, rows })
    }

    /// Whether each row has a null. `None` if none has.
    pub fn mask(&self) -> Option<Vec<bool>> {
        let has_gaps =
            |chunk: &Chunk| chunk.nulls.is_some() || has_floats(chunk) || chunk.family().is_none();
        let mut mask: Option<Vec<bool>> = None;
        for column in self.columns.iter().filter(|column| column.chunks.iter().any(has_gaps)) {
            let mask: &mut Vec<bool> = mask.get_or_insert_with(|| vec![false; self.rows]);
            match column.len() {
                1 if column.numbers().all(|number| number.is_none()) => mask.fill(true),
                _ => mask
                    .iter_mut()
                    .zip(column.numbers())
                    .for_each(|(is_null, number)| *is_null |= number.is_none()),
            }
        }
        mask.filter(|mask| mask.contains(&true))
    }

    /// Reads the whole numbers of some rows, from `first` on. Returns the place of the first row that has one
    /// which its type cannot hold. That and any null become `stand_in`.
    #[inline(always)]
    pub fn fill<Number: Copy + TryFrom<i128>, const COUNT: usize>(
        &self,
        first: usize,
        rows: &mut [[Number; COUNT]],
        stand_in: Number,
    ) -> Option<usize> {
        let mut misfit: usize = usize::MAX;
        let mut narrowed = |number: Option<Real>, place: usize| match number
            .map(|one| one.whole()?.try_into().ok())
        {
            Some(Some(narrow)) => narrow,
            Some(None) => {
                misfit = misfit.min(place);
                stand_in
            }
            None => stand_in,
        };
        for (at, column) in self.columns.iter().enumerate().take(COUNT) {
            if column.len() == 1 {
                let only: Number = narrowed(column.chunks[0].number(0), 0);
                rows.iter_mut().for_each(|row| row[at] = only);
                continue;
            }
            for Piece { chunk, offset, places } in column.pieces(first, rows.len()) {
                let (chunk, own) =
                    (&column.chunks[chunk], rows[places.clone()].iter_mut().zip(places));
                match &chunk.cells {
                    Cells::Numbers(numbers, _) if chunk.nulls.is_none() && !has_floats(chunk) => {
                        with_numbers!(numbers, |numbers| for ((row, place), number) in
                            own.zip(&numbers[offset..])
                        {
                            row[at] = narrowed(Some(number.exact()), place);
                        })
                    }
                    _ => own.zip(offset..).for_each(|((row, place), cell)| {
                        row[at] = narrowed(chunk.number(cell), place)
                    }),
                }
            }
        }
        (misfit < usize::MAX).then_some(misfit)
    }

    /// The least and the greatest of a lone column of integers, if it has many more rows than lie between those.
    pub fn narrow_span(&self) -> Option<(i64, i64)> {
        let ([column], mut ends) = (&self.columns[..], (i128::MAX, i128::MIN)) else { return None };
        for chunk in &column.chunks {
            let Cells::Numbers(numbers, _) = &chunk.cells else { return None };
            let widen = |(least, most): (i128, i128), number: Real| {
                Some((least.min(number.whole()?), most.max(number.whole()?)))
            };
            ends = with_numbers!(numbers, |numbers| numbers
                .iter()
                .map(|number| number.exact())
                .try_fold(ends, widen))?;
        }
        let (least, most) = (i64::try_from(ends.0).ok()?, i64::try_from(ends.1).ok()?);
        (most.abs_diff(least) < self.rows as u64 / 2).then_some((least, most))
    }

    /// A row's whole numbers, for a message.
    pub fn words(&self, row: usize, stand_in: u8) -> Vec<String> {
        let whole = |(chunk, at): (&Chunk, usize)| {
            chunk.number(at).and_then(Real::whole).unwrap_or(stand_in.into())
        };
        self.columns.iter().map(|column| whole(column.locate(row)).to_string()).collect()
    }
}

fn has_floats(chunk: &Chunk) -> bool {
    matches!(chunk.cells, Cells::Numbers(Numbers::F32(_) | Numbers::F64(_), _))
}

fn check(column: &Column, wanted: Wanted) -> PyResult<()> {
    let own: Family = if wanted == Wanted::Texts { Family::Text } else { Family::Number };
    let mut families =
        column.chunks.iter().filter(|chunk| !chunk.is_blank()).filter_map(Chunk::family);
    if let Some(other) = families.find(|&family| family != own) {
        let (own, other) = (own.name(), other.name());
        return Err(PyTypeError::new_err(format!(
            "the arguments must be {own}, but some are {other}"
        )));
    }
    if wanted == Wanted::Wholes && column.chunks.iter().any(has_floats) {
        let mut numbers =
            column.numbers().enumerate().filter_map(|(row, number)| Some((row, number?)));
        if let Some((row, number)) = numbers.find(|(_, number)| number.whole().is_none()) {
            let number: f64 = number.nearest_float();
            return Err(PyValueError::new_err(format!("row {row}: {number} is no whole number")));
        }
    }
    Ok(())
}
