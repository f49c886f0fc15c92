//! The columns of a function's arguments, taken row by row.
//!
//! A column of one row is broadcast, as in numpy: it counts for every row. So `game(h, 8, 8)` with
//! an array `h` has one long column and two of one row.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::column::{
    Chunk, ChunkData, ChunkSlice, ChunkedColumn, ExactNumber, Family, NumberBuffer, ToExact,
    with_numbers,
};

/// What a function's arguments must be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ArgumentKind {
    /// Integers. Floats will do if they have no fractions, since pandas turns a column of integers
    /// into floats when it has a gap.
    Wholes,
    /// Integers or floats.
    Numbers,
    Texts,
}

/// One column for each of a function's parameters.
pub struct ArgumentColumns {
    pub columns: Vec<ChunkedColumn>,
    /// The length of every column that is not broadcast.
    pub rows: usize,
}

impl ArgumentColumns {
    /// Reads the columns, and checks their lengths and their types.
    pub fn new(objects: &[Bound<'_, PyAny>], wanted: ArgumentKind) -> PyResult<Self> {
        let columns: Vec<ChunkedColumn> =
            objects.iter().map(ChunkedColumn::decoded).collect::<PyResult<_>>()?;
        let mut lengths = columns.iter().map(ChunkedColumn::len).filter(|&length| length != 1);
        let rows: usize = lengths.next().unwrap_or(1);
        if let Some(other) = lengths.find(|&length| length != rows) {
            return Err(PyValueError::new_err(format!(
                "one argument has {rows} rows, but another has {other}"
            )));
        }
        columns.iter().try_for_each(|column| check_kind(column, wanted))?;
        Ok(Self { columns, rows })
    }

    /// For each row, whether any of its arguments is null or NaN. `None` if that is so in no row.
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

    /// Transposes the columns into `rows`, from the row `first` on, as the library's functions for
    /// slices take them.
    ///
    /// A null becomes `placeholder`, and so does a number that `Number` cannot hold. Returns the
    /// index in `rows` of the first row that has such a number.
    #[inline(always)]
    pub fn fill<Number: Copy + TryFrom<i128>, const COUNT: usize>(
        &self,
        first: usize,
        rows: &mut [[Number; COUNT]],
        placeholder: Number,
    ) -> Option<usize> {
        let mut misfit: usize = usize::MAX;
        let mut narrowed = |number: Option<ExactNumber>, place: usize| {
            match number.map(|one| one.whole()?.try_into().ok()) {
                Some(Some(narrow)) => narrow,
                // The number does not fit.
                Some(None) => {
                    misfit = misfit.min(place);
                    placeholder
                }
                // The argument is null.
                None => placeholder,
            }
        };
        for (at, column) in self.columns.iter().enumerate().take(COUNT) {
            if column.len() == 1 {
                let only: Number = narrowed(column.chunks[0].number(0), 0);
                rows.iter_mut().for_each(|row| row[at] = only);
                continue;
            }
            for ChunkSlice { chunk, offset, places } in column.slices(first, rows.len()) {
                let (chunk, own) =
                    (&column.chunks[chunk], rows[places.clone()].iter_mut().zip(places));
                match &chunk.data {
                    ChunkData::Numbers(numbers, _)
                        if chunk.nulls.is_none() && !has_floats(chunk) =>
                    {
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

    /// The least and the greatest argument, if there is just one column, it has integers, and the
    /// distance between those two is less than half of its rows.
    pub fn small_span(&self) -> Option<(i64, i64)> {
        let [column] = &self.columns[..] else { return None };
        let mut ends: (i128, i128) = (i128::MAX, i128::MIN);
        for chunk in &column.chunks {
            let ChunkData::Numbers(numbers, _) = &chunk.data else { return None };
            let widen = |(least, most): (i128, i128), number: ExactNumber| {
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

    /// A row's whole numbers as text, for a message. A null is shown as `placeholder`.
    pub fn spelled_row(&self, row: usize, placeholder: u8) -> Vec<String> {
        let whole = |(chunk, at): (&Chunk, usize)| {
            chunk.number(at).and_then(ExactNumber::whole).unwrap_or(placeholder.into())
        };
        self.columns.iter().map(|column| whole(column.locate(row)).to_string()).collect()
    }
}

fn has_floats(chunk: &Chunk) -> bool {
    matches!(chunk.data, ChunkData::Numbers(NumberBuffer::F32(_) | NumberBuffer::F64(_), _))
}

/// Fails unless the column's arguments are all of the wanted kind.
fn check_kind(column: &ChunkedColumn, wanted: ArgumentKind) -> PyResult<()> {
    let own: Family = if wanted == ArgumentKind::Texts { Family::Text } else { Family::Number };
    let mut families =
        column.chunks.iter().filter(|chunk| !chunk.is_blank()).filter_map(Chunk::family);
    if let Some(other) = families.find(|&family| family != own) {
        let (own, other) = (own.name(), other.name());
        return Err(PyTypeError::new_err(format!(
            "the arguments must be {own}, but some are {other}"
        )));
    }
    if wanted == ArgumentKind::Wholes && column.chunks.iter().any(has_floats) {
        let mut numbers =
            column.numbers().enumerate().filter_map(|(row, number)| Some((row, number?)));
        if let Some((row, number)) = numbers.find(|(_, number)| number.whole().is_none()) {
            let number: f64 = number.nearest_float();
            return Err(PyValueError::new_err(format!("row {row}: {number} is no whole number")));
        }
    }
    Ok(())
}
