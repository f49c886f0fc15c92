//! The engine's settings, and its run from the first block to the last.

use std::io::{self, Read, Write};
use std::num::NonZeroUsize;
use std::{fmt, thread};

use super::form::Answerer;
use super::kernel::Processor;
use super::reader::Reader;
use super::sink::Sink;
use super::{InputError, Problem, SkippedTitle, parallel};
use crate::text::{Block, Blocks, MAX_LINE_BYTES};

/// Less input than this is answered sooner than threads could start.
const SERIAL_BYTES: usize = 1 << 20;

/// Reading and writing take turns, so more threads would add memory and no speed.
const MOST_THREADS: usize = 16;

/// Why a run stopped early. Every answer before that point has been written, unless writing failed.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A line breaks the input rules.
    Input(InputError),
    /// The input could not be read.
    Read(io::Error),
    /// The answers could not be written.
    Write(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(error) => error.fmt(formatter),
            Self::Read(error) => write!(formatter, "cannot read the input: {error}"),
            Self::Write(error) => write!(formatter, "cannot write the output: {error}"),
        }
    }
}

impl std::error::Error for Error {}

/// What a whole run did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Queries answered.
    pub queries: u64,
    /// Lines passed over as titles.
    pub skipped_titles: u64,
}

/// Answers a stream of queries in order, in memory that does not grow with the input.
///
/// ```
/// use dabiao::batch::{Cause, Engine, Error, Problem};
///
/// let mut answers = Vec::new();
/// let result = Engine::new(Problem::Rod)
///     .on_title(&|title| eprintln!("{title}"))
///     .run("My numbers\n17\n1.5\n".as_bytes(), &mut answers);
///
/// assert_eq!(answers, b"2 2\n");
/// let Err(Error::Input(error)) = result else { panic!() };
/// assert_eq!((error.line(), error.cause()), (3, Cause::Number));
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Engine<'a> {
    answerer: &'a dyn Answerer,
    threads: Option<NonZeroUsize>,
    processor: Option<Processor>,
    on_title: &'a (dyn Fn(&SkippedTitle) + Sync),
    on_error: &'a (dyn Fn(&Error) + Sync),
}

impl<'a> Engine<'a> {
    /// An engine that uses every core and the best kernel for this processor.
    pub fn new(problem: Problem) -> Self {
        Self::answering_with(match problem {
            Problem::Game => &Problem::Game,
            Problem::Rod => &Problem::Rod,
            Problem::Snowman => &Problem::Snowman,
        })
    }

    pub(crate) fn answering_with(answerer: &'a dyn Answerer) -> Self {
        let processor = Some(Processor::detect());
        Self { answerer, threads: None, processor, on_title: &|_| (), on_error: &|_| () }
    }

    /// Uses up to this many threads, the caller's included, and never more than 16. The first
    /// megabyte of input starts none.
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Uses no vector instructions. The output and the errors stay the same.
    pub fn portable(self) -> Self {
        Self { processor: Some(Processor::Portable), ..self }
    }

    /// Leaves every line to the scalar reader, which the tests hold the kernels to.
    #[doc(hidden)]
    pub fn without_kernels(self) -> Self {
        Self { processor: None, ..self }
    }

    /// Calls `listener` for each line that is passed over as a title.
    pub fn on_title(self, listener: &'a (dyn Fn(&SkippedTitle) + Sync)) -> Self {
        Self { on_title: listener, ..self }
    }

    /// Calls `listener` as soon as the run has failed.
    ///
    /// With threads, [`Engine::run`] cannot return while one of them is waiting for more input. If
    /// the sender may be waiting for a reply, use this to tell it, or to close the input.
    pub fn on_error(self, listener: &'a (dyn Fn(&Error) + Sync)) -> Self {
        Self { on_error: listener, ..self }
    }

    /// Reads queries to the end of `input`. Each read's answers are written and flushed without
    /// waiting for more, so neither side needs a buffer.
    ///
    /// # Errors
    /// At the first line that breaks the input rules, or the first failed read or write.
    pub fn run(
        &self,
        input: impl Read + Send,
        output: impl Write + Send,
    ) -> Result<Summary, Error> {
        let reader = Reader::new(self.answerer, self.processor, self.on_title);
        let mut sink = Sink::new(reader, output);
        let mut blocks = Blocks::new(input, MAX_LINE_BYTES);
        let mut block = Block::new(self.answerer.read_size());

        let (mut bytes, mut threads): (usize, Option<usize>) = (0, None);
        loop {
            if bytes >= SERIAL_BYTES && sink.reader.is_settled {
                let threads = *threads.get_or_insert_with(|| self.thread_count());
                if threads > 1 {
                    return parallel::run(
                        blocks,
                        sink,
                        threads,
                        self.answerer.read_size(),
                        self.on_error,
                    );
                }
            }
            let step = sink.step(blocks.next(&mut block), |sink| sink.answer(block.cursor()));
            if let Some(result) = step {
                return result.inspect_err(self.on_error);
            }
            bytes = bytes.saturating_add(block.cursor().rest().len());
        }
    }

    fn thread_count(&self) -> usize {
        let wanted = self.threads.or_else(|| thread::available_parallelism().ok());
        wanted.map_or(1, NonZeroUsize::get).min(MOST_THREADS)
    }
}

impl fmt::Debug for Engine<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Engine").field("threads", &self.threads).finish_non_exhaustive()
    }
}
