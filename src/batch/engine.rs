//! The public [`Engine`]: a builder of settings, and the loop that takes each input from its first
//! block to its last.
//!
//! The caller's thread answers the first megabyte alone, which also settles the dialect. If there
//! is more, and more than one thread is allowed, `draft` takes over for the rest of that input.

use std::fmt;
use std::io::{self, Read, Write};
use std::num::NonZeroUsize;

use super::reader::QueryReader;
use super::settings::EngineSettings;
use super::sink::Sink;
use super::source::AnswerSource;
use super::{InputError, Note, Problem, Table, draft, parallel};
use crate::text::{BlockReader, MAX_LINE_BYTES, Separator, TextBlock};

/// Less input than this is answered sooner than threads could start.
const SERIAL_BYTES: usize = 1 << 20;

/// Why a run stopped early. Every answer before that point has been written, unless writing failed.
#[non_exhaustive]
pub enum Error {
    /// A line breaks the input rules.
    Input(InputError),
    /// The input could not be read.
    Read(io::Error),
    /// The answers could not be written.
    Write(io::Error),
    /// The engine's settings make no sense, for this reason. Nothing has been read.
    Settings(String),
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(error) => error.fmt(formatter),
            Self::Read(error) => write!(formatter, "cannot read the input: {error}"),
            Self::Write(error) => write!(formatter, "cannot write the output: {error}"),
            Self::Settings(reason) => formatter.write_str(reason),
        }
    }
}

/// Prints as `Display` does, since `main` uses `Debug` when it returns an error.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}

/// What a whole run did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Queries answered.
    pub queries: u64,
    /// Queries that had a missing value, or a key that the table lacks.
    pub unmatched: u64,
    /// Notes given to [`Engine::on_note`].
    pub notes: u64,
}

/// Answers a stream of queries in order, in memory that does not grow with the input.
///
/// ```
/// use dabiao::batch::{Cause, Engine, Error, Problem};
///
/// let mut answers = Vec::new();
/// let result = Engine::new(Problem::Rod)
///     .on_note(&|note| eprintln!("{note}"))
///     .run("My numbers\n17\n1.5\n".as_bytes(), &mut answers);
///
/// assert_eq!(answers, b"2 2\n");
/// let Err(Error::Input(error)) = result else { panic!() };
/// assert_eq!((error.line(), error.cause()), (3, Cause::Number));
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Engine<'a> {
    settings: EngineSettings<'a>,
    threads: Option<NonZeroUsize>,
}

impl<'a> Engine<'a> {
    /// An engine that uses every core and the best kernel for this processor.
    pub fn new(problem: Problem) -> Self {
        Self::with_source(AnswerSource::Problem(match problem {
            Problem::Game => &Problem::Game,
            Problem::Rod => &Problem::Rod,
            Problem::Snowman => &Problem::Snowman,
        }))
    }

    /// An engine that answers each key with its cells in this table. A key that is not there gets
    /// empty cells, or those of [`Engine::missing`].
    pub fn for_table(table: &'a Table) -> Self {
        Self::with_source(AnswerSource::Table(table))
    }

    /// An engine for any source of answers, such as a solver.
    pub(crate) fn with_source(source: AnswerSource<'a>) -> Self {
        Self { settings: EngineSettings::new(source), threads: None }
    }

    /// Uses up to this many threads, the caller's included, and never more than 16. The first
    /// megabyte of an input starts none.
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Uses no vector kernel. The output and the errors stay the same.
    pub fn portable(mut self) -> Self {
        (self.settings.has_kernels, self.settings.vectors) = (true, None);
        self
    }

    /// Leaves every line to the scalar reader, which the tests hold the kernels to.
    #[doc(hidden)]
    pub fn without_kernels(mut self) -> Self {
        (self.settings.has_kernels, self.settings.vectors) = (false, None);
        self
    }

    /// Copies the input byte for byte, and adds each answer to its row as a last column, with the
    /// row's own separator and line end. A header gains the column's name.
    ///
    /// ```
    /// use dabiao::batch::{Engine, Problem};
    ///
    /// let engine = Engine::new(Problem::Game).append().decimal_comma().missing("NA");
    /// let mut table = Vec::new();
    /// let input = "id;hp;def;att\nx;1;2;2\ny;;8;8\n";
    /// engine.columns(&["hp", "def", "4"]).run(input.as_bytes(), &mut table)?;
    /// assert_eq!(table, b"id;hp;def;att;chance\nx;1;2;2;0,500000\ny;;8;8;NA\n");
    /// # Ok::<(), dabiao::batch::Error>(())
    /// ```
    pub fn append(mut self) -> Self {
        self.settings.style.appends = true;
        self
    }

    /// Writes `0,500000`, and reads `8,0` as 8 where a comma is not the separator.
    pub fn decimal_comma(mut self) -> Self {
        self.settings.style.has_decimal_commas = true;
        self
    }

    /// Answers a row with this text if a cell that it needs is empty, or says `NA` or the like, or
    /// if its key is not in the table.
    pub fn missing(mut self, text: &'a str) -> Self {
        self.settings.style.missing = Some(text);
        self
    }

    /// Takes a query's numbers from these columns, in order. Each is a name in the header, or a
    /// number from 1.
    pub fn columns(mut self, columns: &'a [&'a str]) -> Self {
        self.settings.columns = Some(columns);
        self
    }

    /// Says whether the first row is a header, whatever it looks like.
    pub fn header(mut self, has_header: bool) -> Self {
        self.settings.hints.header = Some(has_header);
        self
    }

    /// Says whether a line that starts with `# ` is a comment, even if it looks like a row.
    pub fn comments(mut self, has_comments: bool) -> Self {
        self.settings.hints.comments = Some(has_comments);
        self
    }

    /// Says what is between the cells. A space stands for runs of blanks.
    ///
    /// ```
    /// use dabiao::batch::{Engine, Problem};
    ///
    /// let mut answers = Vec::new();
    /// Engine::new(Problem::Game).delimiter(b':').run("2:8:8\n".as_bytes(), &mut answers)?;
    /// assert_eq!(answers, b"0.363636\n");
    /// # Ok::<(), dabiao::batch::Error>(())
    /// ```
    ///
    /// # Panics
    /// If it is not ASCII, or is a letter, a digit, a line's end, NUL or one of `"#+-._`.
    pub fn delimiter(mut self, delimiter: u8) -> Self {
        let separator =
            Separator::new(delimiter).expect("a delimiter is no part of a number or a quote");
        self.settings.hints.delimiter = Some(separator);
        self
    }

    /// Says whether `"` quotes a cell, even one whose lines look like rows, or is text.
    pub fn quotes(mut self, has_quotes: bool) -> Self {
        self.settings.hints.quotes = Some(has_quotes);
        self
    }

    /// Says whether blanks around a key of text are padding, or part of it.
    pub fn trim(mut self, are_padding: bool) -> Self {
        self.settings.hints.trim = Some(are_padding);
        self
    }

    #[cfg(feature = "cli")]
    pub(crate) fn style(mut self, style: super::printer::Style<'a>) -> Self {
        self.settings.style = style;
        self
    }

    #[cfg(feature = "cli")]
    pub(crate) fn hints(mut self, hints: crate::text::Hints) -> Self {
        self.settings.hints = hints;
        self
    }

    /// Calls `listener` for each title, and each other line that was skipped or guessed at although
    /// it could be data.
    pub fn on_note(mut self, listener: &'a (dyn Fn(&Note) + Sync)) -> Self {
        self.settings.on_note = listener;
        self
    }

    /// Calls `listener` as soon as the run has failed.
    ///
    /// With threads, [`Engine::run`] cannot return while one of them is waiting for more input. If
    /// the sender may be waiting for a reply, use this to tell it, or to close the input.
    pub fn on_error(mut self, listener: &'a (dyn Fn(&Error) + Sync)) -> Self {
        self.settings.on_error = listener;
        self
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
        self.run_all([Ok(input)], output)
    }

    /// Reads several inputs in turn, such as `paths.iter().map(File::open)`. Each has its own
    /// dialect, header and line numbers. With [`Engine::append`], a header that is the same as the
    /// last input's is not written again.
    ///
    /// # Errors
    /// As for [`Engine::run`]. The error is in the input that was taken last.
    pub fn run_all(
        &self,
        inputs: impl IntoIterator<Item = io::Result<impl Read + Send>>,
        output: impl Write + Send,
    ) -> Result<Summary, Error> {
        let settings = &self.settings;
        let request = settings.request().map_err(|reason| Error::Settings(reason.with_flags()));
        let request = &request.inspect_err(settings.on_error)?;
        let mut sink = Sink::new(settings, QueryReader::new(settings, request), output);
        let mut block = TextBlock::new(settings.source.read_size());
        for input in inputs {
            let input = input.map_err(Error::Read).inspect_err(settings.on_error)?;
            self.answer_input(BlockReader::new(input, MAX_LINE_BYTES), &mut block, &mut sink)?;
            sink.restart(QueryReader::new(settings, request));
        }
        Ok(sink.summary)
    }

    /// Answers one input to its end: block by block at first, and then on threads.
    fn answer_input<W: Write + Send>(
        &self,
        mut blocks: BlockReader<impl Read + Send>,
        block: &mut TextBlock,
        sink: &mut Sink<'_, W>,
    ) -> Result<(), Error> {
        let (mut bytes, mut threads): (usize, Option<usize>) = (0, None);
        let written_before: u64 = sink.written;
        loop {
            if bytes >= SERIAL_BYTES && sink.reader.knows_dialect() {
                let threads = *threads.get_or_insert_with(|| parallel::thread_count(self.threads));
                if threads > 1 {
                    let growth = (sink.written - written_before).div_ceil(bytes as u64) as usize;
                    let read_size: usize = self.settings.source.read_size_after(growth);
                    return draft::answer_rest(&mut blocks, sink, threads, read_size);
                }
            }
            let has_block = blocks.next(block);
            let answer = |sink: &mut Sink<'_, W>| {
                sink.start(block).and_then(|()| sink.answer(block.cursor()))
            };
            if let Some(result) = sink.step(has_block, answer) {
                return result;
            }
            bytes = bytes.saturating_add(block.cursor().rest().len());
        }
    }
}

impl fmt::Debug for Engine<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Engine").field("threads", &self.threads).finish_non_exhaustive()
    }
}
