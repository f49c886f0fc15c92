//! Gathers values of text that lie end to end, as pyarrow and pandas keep them.
//!
//! No thread knows where to write until those before it know their lengths. So a first pass sums each turn's
//! bytes, and a second copies the texts.

use arrow_buffer::{ArrowNativeType, Buffer};
use arrow_data::ArrayData;
use arrow_schema::DataType;
use bytemuck::Pod;
use dabiao::bindings::prefetch_each;
use pyo3::prelude::*;

use crate::boundary::to_arrow;
use crate::room::Room;
use crate::work::{BATCH, in_turns, turn_for};

/// A text of up to so many bytes is moved as one piece, with whatever follows it. The next text overwrites that.
const PIECE: usize = 32;

pub struct TextValues {
    data_type: DataType,
    /// Where each row's text starts, then the miss's, and then where that ends.
    starts: Vec<u32>,
    /// A piece of padding comes last.
    bytes: Vec<u8>,
}

impl TextValues {
    /// `None` for any other layout, and for more than 4 GiB.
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
            bytes: [&values.buffers()[1][first..end], &[0; PIECE]].concat(),
        })
    }

    /// The type of the answers, their offsets and their bytes. Past 2 GiB, the offsets have to be large.
    pub fn gather(&self, py: Python<'_>, rows: &[u32]) -> PyResult<(DataType, [Buffer; 2])> {
        let turn: usize = turn_for(rows.len());
        let mut sizes: Vec<usize> = vec![0; rows.len().div_ceil(turn)];
        in_turns(py, rows.len(), rows.chunks(turn).zip(&mut sizes), |(rows, size)| {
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

    fn copy<Offset: ArrowNativeType + Pod>(
        &self,
        py: Python<'_>,
        rows: &[u32],
        sizes: &[usize],
    ) -> PyResult<[Buffer; 2]> {
        let (mut offsets, mut bytes): (Room<Offset>, Room<u8>) =
            (Room::new(rows.len() + 1)?, Room::new(sizes.iter().sum())?);
        offsets[0] = Offset::default();
        let (turn, mut unclaimed, mut claimed) = (turn_for(rows.len()), &mut bytes[..], 0);
        let turns = rows.chunks(turn).zip(offsets[1..].chunks_mut(turn)).zip(sizes).map(
            |((rows, ends), &size)| {
                let room: &mut [u8];
                (room, unclaimed) = std::mem::take(&mut unclaimed).split_at_mut(size);
                claimed += size;
                (rows, ends, room, claimed - size)
            },
        );
        in_turns(py, rows.len(), turns, |(rows, ends, room, before)| {
            let mut written: usize = 0;
            for (rows, ends) in rows.chunks(BATCH).zip(ends.chunks_mut(BATCH)) {
                prefetch_each(&self.starts, rows.iter().map(|&row| row as usize));
                prefetch_each(&self.bytes, rows.iter().map(|&row| self.span(row).0));
                for (&row, end) in rows.iter().zip(ends) {
                    written += self.copy_one(row, &mut room[written..]);
                    *end = Offset::usize_as(before + written);
                }
            }
        })?;
        Ok([to_arrow(offsets), to_arrow(bytes)])
    }

    /// Returns the text's length.
    #[inline(always)]
    fn copy_one(&self, row: u32, room: &mut [u8]) -> usize {
        let (start, length) = self.span(row);
        match room.first_chunk_mut::<PIECE>().filter(|_| length <= PIECE) {
            Some(piece) => piece.copy_from_slice(&self.bytes[start..][..PIECE]),
            None => room[..length].copy_from_slice(&self.bytes[start..][..length]),
        }
        length
    }

    /// Where a row's text starts, and its length.
    #[inline(always)]
    fn span(&self, row: u32) -> (usize, usize) {
        let row: usize = (row as usize).min(self.starts.len() - 2);
        let (end, start) = (self.starts[row + 1] as usize, self.starts[row] as usize);
        (start, end - start)
    }
}
