//! The gather, which copies each query's value into an array of answers.
//!
//! The values are followed by one more, for a miss: the default, or else a null. A miss's row is the
//! greatest number, so `row.min(last)` takes it there with no branch. Each batch is gathered as soon as
//! its rows are found, while those are still in the cache.

use arrow_data::ArrayData;
use bytemuck::Pod;
use dabiao::batch::slices::NO_ROW;
use dabiao::bindings::prefetch_each;
use pyo3::prelude::*;

use crate::index::Queries;
use crate::room::Room;
use crate::work::{BATCH, in_turns, turn_for};

/// Which answers are null.
pub enum Nulls {
    None,
    Misses,
    /// Whether each row's is, and then whether a miss's is.
    Listed(Vec<bool>),
}

/// How a gather says which answers are null.
#[derive(Clone, Copy)]
pub enum Marking {
    /// A bit that is clear, as in Arrow.
    Bits,
    /// A byte that is 1, as in numpy's masks.
    Bytes,
}

/// The answers, and their marks if any may be null.
pub type Gathered<T> = (Room<T>, Option<Room<u8>>);

pub struct Gather<'a> {
    pub queries: Queries<'a>,
    pub nulls: &'a Nulls,
    pub marking: Marking,
}

impl Gather<'_> {
    /// Each query's row, but no later one than `last`.
    pub fn rows(&self, py: Python<'_>, last: u32) -> PyResult<Gathered<u32>> {
        self.run(py, |rows, answers| {
            answers.iter_mut().zip(rows).for_each(|(answer, &row)| *answer = row.min(last))
        })
    }

    pub fn items<T: Pod + Send + Sync>(
        &self,
        py: Python<'_>,
        items: &[T],
    ) -> PyResult<Gathered<T>> {
        self.run(py, |rows, answers| {
            let last: usize = items.len() - 1;
            let items: &[T] = &items[..=last];
            prefetch_each(items, rows.iter().map(|&row| row as usize));
            for (answer, &row) in answers.iter_mut().zip(rows) {
                *answer = items[last.min(row as usize)];
            }
        })
    }

    /// `answer` is given the rows of a batch, and the room for its answers.
    fn run<T: Pod + Send>(
        &self,
        py: Python<'_>,
        answer: impl Fn(&[u32], &mut [T]) + Sync,
    ) -> PyResult<Gathered<T>> {
        let Self { queries, nulls, marking } = self;
        let (count, turn) = (queries.len(), turn_for(queries.len()));
        let has_marks: bool = !matches!(nulls, Nulls::None);
        let mut answers: Room<T> = Room::new(count)?;
        let mut marks: Room<u8> = Room::new(if has_marks { marking.bytes_for(count) } else { 0 })?;
        let mut marks_of_turns = marks.chunks_mut(marking.bytes_for(turn));
        let turns = (answers.chunks_mut(turn).zip((0..).step_by(turn)))
            .map(|(answers, first)| (first, answers, marks_of_turns.next().unwrap_or_default()));
        in_turns(py, count, turns, |(first, answers, marks)| {
            let (mut rows, mut marks) =
                ([NO_ROW; BATCH], marks.chunks_mut(marking.bytes_for(BATCH)));
            for (answers, first) in answers.chunks_mut(BATCH).zip((first..).step_by(BATCH)) {
                let rows: &mut [u32] = &mut rows[..answers.len()];
                queries.find(first, rows);
                answer(rows, answers);
                if let Some(marks) = marks.next() {
                    nulls.mark(rows, *marking, marks);
                }
            }
        })?;
        Ok((answers, has_marks.then_some(marks)))
    }
}

impl Nulls {
    /// `values` has one for each of so many rows, and then any default.
    pub fn of(values: &ArrayData, rows: usize) -> Self {
        match values.nulls().filter(|nulls| nulls.null_count() > 0) {
            Some(nulls) => Self::Listed(
                (0..=rows).map(|row| row >= nulls.len() || nulls.is_null(row)).collect(),
            ),
            None if values.len() > rows => Self::None,
            None => Self::Misses,
        }
    }

    #[inline]
    fn mark(&self, rows: &[u32], marking: Marking, marks: &mut [u8]) {
        match (marking, self) {
            (Marking::Bits, _) => {
                let mut mask: [u8; BATCH] = [0; BATCH];
                self.mark(rows, Marking::Bytes, &mut mask);
                pack_bits(&mask[..rows.len()], u8::MAX, marks);
            }
            (Marking::Bytes, Self::Listed(are_null)) => {
                let last: usize = are_null.len() - 1;
                marks
                    .iter_mut()
                    .zip(rows)
                    .for_each(|(mark, &row)| *mark = are_null[last.min(row as usize)].into());
            }
            (Marking::Bytes, _) => {
                marks.iter_mut().zip(rows).for_each(|(mark, &row)| *mark = (row == NO_ROW).into());
            }
        }
    }
}

impl Marking {
    fn bytes_for(self, answers: usize) -> usize {
        match self {
            Self::Bits => answers.div_ceil(8),
            Self::Bytes => answers,
        }
    }
}

/// Makes a bit of each byte, which is 0 or 1, and turns over those that are set in `flipped`.
#[inline]
pub fn pack_bits(bytes: &[u8], flipped: u8, bits: &mut [u8]) {
    // In the product, the low bit of each of eight bytes lands on its own bit of the top byte.
    const GATHERER: u64 = 0x0102_0408_1020_4080;
    let packed = |eight: u64| (eight.wrapping_mul(GATHERER) >> 56) as u8 ^ flipped;
    let words = bytes.chunks_exact(8);
    let rest: u64 =
        words.remainder().iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    if let Some(last) = bits.get_mut(words.len()) {
        *last = packed(rest);
    }
    for (bits, word) in bits.iter_mut().zip(words) {
        *bits = packed(u64::from_le(bytemuck::pod_read_unaligned(word)));
    }
}
