//! Reads a long table on several threads.
//!
//! Helpers take each block through the kernels, on the guess that it starts between two rows. This
//! thread reads the file, adopts each draft whose guess was right, and reads what the kernels have left.
//! So the table and its errors do not depend on the number of threads.

use std::collections::VecDeque;
use std::io::Read;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, Scope};

use super::{LONGEST_LINE, READ_SIZE, Reading, RowTaker};
use crate::sources::{Error, OnNote};
use crate::text::kernel::{Content, Kernels, RowShape, Run};
use crate::text::{Block, Blocks, Dialect, Request};
use crate::vector::{InstructionSet, Native};

/// So many blocks are read sooner than threads could start.
const SERIAL_BLOCKS: usize = 8;

/// Larger blocks are handed over less often, and smaller ones stay in the cache.
const DRAFTED_SIZE: usize = 1 << 18;

/// A helper with one more block than it works on never waits for the reader.
const BLOCKS_FOR_EACH: usize = 2;

/// One thread adopts all drafts, and could not keep up with more.
const MOST_HELPERS: usize = 6;

/// The rows of one block, gathered apart from the rest.
pub(in crate::sources) trait Draft: Send {
    fn clear(&mut self);

    /// Returns how many rows it has taken.
    fn take_run(&mut self, run: &Run<'_>) -> usize;
}

pub(in crate::sources) trait Adopter: RowTaker {
    type Draft: Draft;

    fn draft(&self) -> Self::Draft;

    /// Takes all the draft's rows, or none. The first is on this line.
    fn adopt(&mut self, draft: &Self::Draft, line: u64) -> bool;
}

struct Job<D> {
    block: Block,
    draft: D,
    /// How much of the block the draft has.
    bytes: usize,
    lines: u64,
}

type Helper<D> = (Sender<Job<D>>, Receiver<Job<D>>);

/// The same as [`read`](super::read), on up to so many threads.
pub(in crate::sources) fn read<T: Adopter>(
    input: impl Read,
    request: &Request<'_>,
    taker: &mut T,
    threads: usize,
    on_note: OnNote<'_>,
) -> Result<u64, Error> {
    let (mut blocks, mut block) = (Blocks::new(input, LONGEST_LINE), Block::new(READ_SIZE));
    let (mut reading, mut count) = (Reading::new(request, on_note), 0_usize);
    while blocks.next(&mut block).map_err(Error::cannot_read)? {
        reading.take(&block, 0, taker)?;
        count += 1;
        let known = taker.content().zip(reading.rows.between_rows());
        if let Some((content, dialect)) = known.filter(|_| threads > 1 && count >= SERIAL_BLOCKS) {
            let dialect: &Dialect = &dialect.clone();
            thread::scope(|scope| {
                let helpers =
                    (0..threads.min(MOST_HELPERS)).map_while(|_| helper(scope, content, dialect));
                share_out(&mut blocks, &helpers.collect::<Vec<_>>(), dialect, &mut reading, taker)
            })?;
        }
    }
    reading.finish(taker)
}

/// `None` if the system refuses a thread.
fn helper<'a, D: Draft + 'a>(
    scope: &'a Scope<'a, '_>,
    content: Content,
    dialect: &'a Dialect,
) -> Option<Helper<D>> {
    let ((to_helper, jobs), (to_reader, drafts)) = (mpsc::channel::<Job<D>>(), mpsc::channel());
    let work = move || {
        let mut kernels: Box<Kernels> = Kernels::new(Native::detect(), content);
        for mut job in jobs {
            let mut text = job.block.cursor();
            kernels.forget();
            job.draft.clear();
            (job.bytes, job.lines) = (0, 0);
            while let Some(mut run) = kernels.next_run(text, RowShape::of_table(content, dialect)) {
                run.truncate(job.draft.take_run(&run));
                if run.len() == 0 {
                    break;
                }
                (job.bytes, job.lines) = (job.bytes + run.text().len(), job.lines + run.lines());
                text.advance(run.text().len());
            }
            drop(to_reader.send(job));
        }
    };
    thread::Builder::new().spawn_scoped(scope, work).ok().map(|_| (to_helper, drafts))
}

/// The helpers get the blocks in turn, so their drafts come back in order.
fn share_out<T: Adopter>(
    blocks: &mut Blocks<impl Read>,
    helpers: &[Helper<T::Draft>],
    dialect: &Dialect,
    reading: &mut Reading<'_>,
    taker: &mut T,
) -> Result<(), Error> {
    let job = |helper| {
        (helper, Job { block: Block::new(DRAFTED_SIZE), draft: taker.draft(), bytes: 0, lines: 0 })
    };
    let mut idle: VecDeque<_> =
        helpers.iter().cycle().take(BLOCKS_FOR_EACH * helpers.len()).map(job).collect();
    let mut busy: VecDeque<&Helper<T::Draft>> = VecDeque::new();
    // A bad row before a failed read is named first, as it is on one thread.
    let mut failure: Option<Error> = None;
    loop {
        while let Some((helper, mut job)) = idle.pop_front() {
            match blocks.next(&mut job.block) {
                Ok(true) => busy.extend(helper.0.send(job).ok().map(|()| helper)),
                outcome => failure = failure.or(outcome.err().map(Error::cannot_read)),
            }
        }
        let Some(helper) = busy.pop_front() else { return failure.map_or(Ok(()), Err) };
        let job: Job<T::Draft> = helper.1.recv().expect("a helper answers each job");
        let is_adopted: bool = job.lines > 0
            && reading.rows.between_rows() == Some(dialect)
            && taker.adopt(&job.draft, reading.rows.lines() + 1);
        reading.rows.skip(if is_adopted { job.lines } else { 0 });
        reading.take(&job.block, if is_adopted { job.bytes } else { 0 }, taker)?;
        idle.push_back((helper, job));
    }
}
