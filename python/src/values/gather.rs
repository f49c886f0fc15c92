//! The gather, which copies each query's value into an array of answers.
//!
//! The values are followed by one more, for a miss: the default, or else a null. A miss's row is
//! `NO_ROW`, the greatest `u32`, so `row.min(last)` takes it to that extra value with no branch:
//!
//! ```text
//! values     10  20  30  0        three rows, and the default 0
//! rows       2   NO_ROW  0
//! answers    30  0       10
//! ```
//!
//! Each batch is gathered as soon as its rows are found, while those are still in the cache.

use arrow_data::ArrayData;
use bytemuck::Pod;
use dabiao::batch::slices::NO_ROW;
use dabiao::bindings::prefetch_each;
use pyo3::prelude::*;

use crate::index::QueryColumn;
use crate::pool::AnswerBuffer;
use crate::threads::{BATCH, run_tasks, task_size};

/// Which answers are null.
pub enum NullAnswers {
    /// No answer is: there is a default, and no value is null.
    None,
    /// Just the misses are.
    Misses,
    /// Some values are. This says for each row whether its value is null, and then the same for a
    /// miss.
    Listed(Vec<bool>),
}

/// How the *marks* are written, which say for each answer whether it is null.
#[derive(Clone, Copy)]
pub enum NullFormat {
    /// A validity bitmap, as in Arrow: a clear bit is a null.
    Bits,
    /// A mask, as in numpy: a byte of 1 is a null.
    Bytes,
}

/// The answers, and their marks if any may be null.
pub type MarkedAnswers<T> = (AnswerBuffer<T>, Option<AnswerBuffer<u8>>);

/// One call's queries, and how its null answers are to be marked.
pub struct Gather<'a> {
    pub queries: QueryColumn<'a>,
    pub nulls: &'a NullAnswers,
    pub format: NullFormat,
}

impl Gather<'_> {
    /// Answers each query with its row's number, and each miss with `last`.
    pub fn rows(&self, py: Python<'_>, last: u32) -> PyResult<MarkedAnswers<u32>> {
        self.run(py, |rows, answers| {
            answers.iter_mut().zip(rows).for_each(|(answer, &row)| *answer = row.min(last))
        })
    }

    /// Answers each query with its row's item, and each miss with the last item.
    pub fn items<T: Pod + Send + Sync>(
        &self,
        py: Python<'_>,
        items: &[T],
    ) -> PyResult<MarkedAnswers<T>> {
        self.run(py, |rows, answers| {
            let last: usize = items.len() - 1;
            let items: &[T] = &items[..=last];
            prefetch_each(items, rows.iter().map(|&row| row as usize));
            for (answer, &row) in answers.iter_mut().zip(rows) {
                *answer = items[last.min(row as usize)];
            }
        })
    }

    /// Finds the rows batch by batch, on every core. `answer` is given a batch's rows, and the
    /// slice in which to write their answers.
    fn run<T: Pod + Send>(
        &self,
        py: Python<'_>,
        answer: impl Fn(&[u32], &mut [T]) + Sync,
    ) -> PyResult<MarkedAnswers<T>> {
        let Self { queries, nulls, format } = self;
        let (count, task) = (queries.len(), task_size(queries.len()));
        let has_marks: bool = !matches!(nulls, NullAnswers::None);
        let mut answers: AnswerBuffer<T> = AnswerBuffer::new(count)?;
        let mut marks: AnswerBuffer<u8> =
            AnswerBuffer::new(if has_marks { format.bytes_for(count) } else { 0 })?;
        let mut marks_of_tasks = marks.chunks_mut(format.bytes_for(task));
        let tasks = (answers.chunks_mut(task).zip((0..).step_by(task)))
            .map(|(answers, first)| (first, answers, marks_of_tasks.next().unwrap_or_default()));
        run_tasks(py, count, tasks, |(first, answers, marks)| {
            let (mut rows, mut marks) =
                ([NO_ROW; BATCH], marks.chunks_mut(format.bytes_for(BATCH)));
            for (answers, first) in answers.chunks_mut(BATCH).zip((first..).step_by(BATCH)) {
                let rows: &mut [u32] = &mut rows[..answers.len()];
                queries.find(first, rows);
                answer(rows, answers);
                if let Some(marks) = marks.next() {
                    nulls.mark(rows, *format, marks);
                }
            }
        })?;
        Ok((answers, has_marks.then_some(marks)))
    }
}

impl NullAnswers {
    /// `values` has one for each of `rows` rows, and then any default.
    pub fn of(values: &ArrayData, rows: usize) -> Self {
        match values.nulls().filter(|nulls| nulls.null_count() > 0) {
            Some(nulls) => Self::Listed(
                (0..=rows).map(|row| row >= nulls.len() || nulls.is_null(row)).collect(),
            ),
            None if values.len() > rows => Self::None,
            None => Self::Misses,
        }
    }

    /// Writes the marks for one batch of rows.
    #[inline]
    fn mark(&self, rows: &[u32], format: NullFormat, marks: &mut [u8]) {
        match (format, self) {
            (NullFormat::Bits, _) => {
                let mut mask: [u8; BATCH] = [0; BATCH];
                self.mark(rows, NullFormat::Bytes, &mut mask);
                pack_bits(&mask[..rows.len()], u8::MAX, marks);
            }
            (NullFormat::Bytes, Self::Listed(are_null)) => {
                let last: usize = are_null.len() - 1;
                marks
                    .iter_mut()
                    .zip(rows)
                    .for_each(|(mark, &row)| *mark = are_null[last.min(row as usize)].into());
            }
            (NullFormat::Bytes, _) => {
                marks.iter_mut().zip(rows).for_each(|(mark, &row)| *mark = (row == NO_ROW).into());
            }
        }
    }
}

impl NullFormat {
    fn bytes_for(self, answers: usize) -> usize {
        match self {
            Self::Bits => answers.div_ceil(8),
            Self::Bytes => answers,
        }
    }
}

/// Packs bytes that are each 0 or 1 into bits, eight at a time by one multiplication (SWAR). Each
/// packed byte is XORed with `flipped`, so `u8::MAX` turns a mask into a validity bitmap.
#[inline]
pub fn pack_bits(bytes: &[u8], flipped: u8, bits: &mut [u8]) {
    // In the product, the low bit of each of eight bytes lands on its own bit of the top byte.
    const BIT_COLLECTOR: u64 = 0x0102_0408_1020_4080;
    let packed = |eight: u64| (eight.wrapping_mul(BIT_COLLECTOR) >> 56) as u8 ^ flipped;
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
