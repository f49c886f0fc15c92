//! Reads a long table on several threads, by speculative parsing.
//!
//! A block of a CSV may start within a quoted cell, which only the blocks before it can show. Each
//! thread guesses that its block starts between two rows, and runs the kernels on it as far as they
//! go. The rows that it gets are a *draft*. Drafts are then submitted in the order of the file. One
//! whose guess was right is *adopted*, which appends its rows to the table, and what the kernels
//! have left of its block is read. Any other is dropped, and its whole block is read again.
//!
//! So the table and its errors do not depend on the number of threads.

use std::io::Read;

use super::{LONGEST_LINE, READ_SIZE, RowFeeder, RowTaker};
use crate::batch::parallel;
use crate::sources::{Error, NoteHandler};
use crate::text::kernel::{Kernels, RowShape, Run};
use crate::text::{BlockReader, Dialect, InputError, ReadRequest, TextBlock};
use crate::vector::{InstructionSet, Native};

/// Threads start only after so many blocks, which are read sooner than threads could start.
const SERIAL_BLOCKS: usize = 8;

/// The bytes in a thread's block. Larger blocks take fewer turns, and smaller ones stay in the
/// cache.
const DRAFTED_SIZE: usize = 1 << 17;

/// The rows of one block, gathered apart from the rest.
pub(in crate::sources) trait RowDraft: Send {
    fn clear(&mut self);

    /// Takes rows from the start of a run, and returns how many.
    fn take_run(&mut self, run: &Run<'_>) -> usize;
}

/// A [`RowTaker`] that can also take rows that another thread has gathered.
pub(in crate::sources) trait DraftAdopter: RowTaker + Send {
    type Draft: RowDraft;

    /// An empty draft, for one thread to fill again and again.
    fn draft(&self) -> Self::Draft;

    /// Appends all the draft's rows or none, and says which. The first is on `line`.
    fn adopt(&mut self, draft: &Self::Draft, line: u64) -> bool;
}

/// One thread's block, with its kernels and the draft that they make of it.
struct DraftJob<'a, D> {
    block: TextBlock,
    kernels: Box<Kernels>,
    shape: RowShape<'a>,
    draft: D,
    /// How many bytes and lines of the block the draft covers.
    bytes: usize,
    lines: u64,
}

/// The same as [`read`](super::read), on up to so many threads.
pub(in crate::sources) fn read<T: DraftAdopter>(
    input: impl Read + Send,
    request: &ReadRequest<'_>,
    taker: &mut T,
    threads: usize,
    on_note: NoteHandler<'_>,
) -> Result<u64, Error> {
    let (mut blocks, mut block) =
        (BlockReader::new(input, LONGEST_LINE), TextBlock::new(READ_SIZE));
    let (mut reader, mut count) = (RowFeeder::new(request, on_note), 0_usize);
    while blocks.next(&mut block).map_err(Error::cannot_read)? {
        reader.take(&block, 0, taker)?;
        count += 1;
        let known = taker.content().zip(reader.rows.between_rows());
        let Some((content, dialect)) = known.filter(|_| threads > 1 && count >= SERIAL_BLOCKS)
        else {
            continue;
        };
        let dialect: Dialect = dialect.clone();
        let jobs = parallel::drafts(threads, || {
            DraftJob::new(RowShape::of_table(content, &dialect), taker.draft())
        });
        parallel::run(&mut blocks, jobs, &mut |has_block, job| match has_block {
            Ok(true) => job.submit(&mut reader, taker).err().map(|error| Err(error.into())),
            outcome => Some(outcome.map(drop).map_err(Error::cannot_read)),
        })?;
    }
    reader.finish(taker)
}

impl<'a, D: RowDraft> DraftJob<'a, D> {
    fn new(shape: RowShape<'a>, draft: D) -> Self {
        let kernels: Box<Kernels> = Kernels::new(Native::detect(), shape.content);
        Self { block: TextBlock::new(DRAFTED_SIZE), kernels, shape, draft, bytes: 0, lines: 0 }
    }

    /// Adopts the draft if its guess was right, and reads whatever of the block that leaves.
    fn submit(
        &self,
        reader: &mut RowFeeder<'_>,
        taker: &mut impl DraftAdopter<Draft = D>,
    ) -> Result<(), InputError> {
        let is_adopted: bool = self.lines > 0
            && reader.rows.between_rows() == Some(self.shape.dialect)
            && taker.adopt(&self.draft, reader.rows.lines() + 1);
        reader.rows.skip(if is_adopted { self.lines } else { 0 });
        reader.take(&self.block, if is_adopted { self.bytes } else { 0 }, taker)
    }
}

impl<D: RowDraft> parallel::BlockDraft for DraftJob<'_, D> {
    fn block(&mut self) -> &mut TextBlock {
        &mut self.block
    }

    fn make(&mut self) {
        let mut text = self.block.cursor();
        self.kernels.discard_batch();
        self.draft.clear();
        (self.bytes, self.lines) = (0, 0);
        while let Some(mut run) = self.kernels.next_run(text, self.shape) {
            run.truncate(self.draft.take_run(&run));
            if run.len() == 0 {
                break;
            }
            (self.bytes, self.lines) = (self.bytes + run.text().len(), self.lines + run.lines());
            text.advance(run.text().len());
        }
    }
}
