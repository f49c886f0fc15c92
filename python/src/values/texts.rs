//! Gathers values of text that lie end to end, as pyarrow and pandas keep them.
//!
//! A task cannot know where to write until the tasks before it know their lengths. So this takes
//! two passes, each on every core. The first sums the bytes of each task. The prefix sums of those
//! give each task its own part of the output, into which the second pass copies the texts.

use arrow_buffer::{ArrowNativeType, Buffer};
use arrow_data::ArrayData;
use arrow_schema::DataType;
use bytemuck::Pod;
use dabiao::bindings::prefetch_each;
use pyo3::prelude::*;

use crate::boundary::to_arrow;
use crate::pool::AnswerBuffer;
use crate::threads::{BATCH, run_tasks, task_size};

/// A text of up to this length is copied as a block of exactly this size, along with whatever
/// follows it, since a copy of a fixed size needs no call or loop. The next text overwrites the
/// excess.
const COPY_BYTES: usize = 32;

/// A table's values of text, followed by the text for a miss.
pub struct TextValues {
    data_type: DataType,
    /// Where each row's text starts, then where the miss's does, and then where that ends.
    starts: Vec<u32>,
    /// The texts, and then `COPY_BYTES` of padding, so that a block can be read from any of them.
    bytes: Vec<u8>,
}

impl TextValues {
    /// Copies `values`, which has one for each of `rows` rows and then any default. `None` if they
    /// are not texts with offsets, or have more than 4 GiB.
    pub fn of(values: &ArrayData, rows: usize) -> Option<Self> {
        fn widened<Offset: ArrowNativeType>(values: &ArrayData) -> Vec<usize> {
            values.buffer::<Offset>(0)[..=values.len()]
                .iter()
                .map(|offset| offset.as_usize())
                .collect()
        }
        let offsets: Vec<usize> = match values.data_type() {
            DataType::Utf8 | DataType::Binary => widened::<i32>(values),
            DataType::LargeUtf8 | DataType::LargeBinary => widened::<i64>(values),
            _ => return None,
        };
        let (first, end) = (offsets[0], offsets[values.len()]);
        let starts = offsets
            .iter()
            .chain([&end])
            .take(rows + 2)
            .map(|offset| u32::try_from(offset - first).ok());
        Some(Self {
            data_type: values.data_type().clone(),
            starts: starts.collect::<Option<_>>()?,
            bytes: [&values.buffers()[1][first..end], &[0; COPY_BYTES]].concat(),
        })
    }

    /// The texts in these rows, as an Arrow type and its two buffers: the offsets and the bytes.
    /// Past 2 GiB of answers, the type becomes the one with 64-bit offsets.
    pub fn gather(&self, py: Python<'_>, rows: &[u32]) -> PyResult<(DataType, [Buffer; 2])> {
        let task: usize = task_size(rows.len());
        let mut sizes: Vec<usize> = vec![0; rows.len().div_ceil(task)];
        run_tasks(py, rows.len(), rows.chunks(task).zip(&mut sizes), |(rows, size)| {
            *size = rows.iter().map(|&row| self.span(row).1).sum();
        })?;
        let is_small: bool = i32::try_from(sizes.iter().sum::<usize>()).is_ok();
        Ok(match self.data_type {
            DataType::Utf8 | DataType::Binary if is_small => {
                (self.data_type.clone(), self.copy::<i32>(py, rows, &sizes)?)
            }
            DataType::Utf8 | DataType::LargeUtf8 => {
                (DataType::LargeUtf8, self.copy::<i64>(py, rows, &sizes)?)
            }
            _ => (DataType::LargeBinary, self.copy::<i64>(py, rows, &sizes)?),
        })
    }

    /// The second pass. `sizes` has the number of bytes that each task writes.
    fn copy<Offset: ArrowNativeType + Pod>(
        &self,
        py: Python<'_>,
        rows: &[u32],
        sizes: &[usize],
    ) -> PyResult<[Buffer; 2]> {
        let (mut offsets, mut bytes): (AnswerBuffer<Offset>, AnswerBuffer<u8>) =
            (AnswerBuffer::new(rows.len() + 1)?, AnswerBuffer::new(sizes.iter().sum())?);
        offsets[0] = Offset::default();
        let (task, mut unclaimed, mut claimed) = (task_size(rows.len()), &mut bytes[..], 0);
        let tasks = rows.chunks(task).zip(offsets[1..].chunks_mut(task)).zip(sizes).map(
            |((rows, ends), &size)| {
                let output: &mut [u8];
                (output, unclaimed) = std::mem::take(&mut unclaimed).split_at_mut(size);
                claimed += size;
                (rows, ends, output, claimed - size)
            },
        );
        run_tasks(py, rows.len(), tasks, |(rows, ends, output, before)| {
            let mut written: usize = 0;
            for (rows, ends) in rows.chunks(BATCH).zip(ends.chunks_mut(BATCH)) {
                prefetch_each(&self.starts, rows.iter().map(|&row| row as usize));
                prefetch_each(&self.bytes, rows.iter().map(|&row| self.span(row).0));
                for (&row, end) in rows.iter().zip(ends) {
                    written += self.copy_one(row, &mut output[written..]);
                    *end = Offset::usize_as(before + written);
                }
            }
        })?;
        Ok([to_arrow(offsets), to_arrow(bytes)])
    }

    /// Copies a row's text to the start of `output`, and returns its length.
    #[inline(always)]
    fn copy_one(&self, row: u32, output: &mut [u8]) -> usize {
        let (start, length) = self.span(row);
        match output.first_chunk_mut::<COPY_BYTES>().filter(|_| length <= COPY_BYTES) {
            Some(block) => block.copy_from_slice(&self.bytes[start..][..COPY_BYTES]),
            None => output[..length].copy_from_slice(&self.bytes[start..][..length]),
        }
        length
    }

    /// Where a row's text starts, and its length. `NO_ROW` gets the text for a miss.
    #[inline(always)]
    fn span(&self, row: u32) -> (usize, usize) {
        let row: usize = (row as usize).min(self.starts.len() - 2);
        let (end, start) = (self.starts[row + 1] as usize, self.starts[row] as usize);
        (start, end - start)
    }
}
