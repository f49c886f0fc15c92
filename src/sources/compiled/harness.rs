//! Builds contenders, which are lookups or a user's function, into a program, and runs that.
//!
//! ```text
//! contender.h + a contender  ─▶  0.o ─┐
//! contender.h + another      ─▶  1.o ─┼─▶  harness VERB OUT  < points
//! main.c + a driver  ─────────────────┘
//! ```
//!
//! Each contender is compiled apart, so their names cannot clash. The *driver* is C that says what
//! to do with them: to evaluate one, or to time them all. Points go in on standard input. Results
//! go to the file `OUT`, so that nothing which the user's code prints can be taken for one.

use std::ffi::OsStr;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use super::process::{self, Exit, Limits};
use super::scratch::ScratchDir;
use super::{CompiledLanguage, Compiler, Error};

const SHARED: &str = include_str!("contender.h");
/// A program that prints more bytes than this is stopped.
const MAX_PRINTED: u64 = 1 << 16;

/// The exit status by which undefined.c says that the last line printed is its own.
const UNDEFINED_STATUS: i32 = 86;

/// Arguments, with zeros for the dimensions that the table lacks.
pub(crate) type GridPoint = [i128; 4];

/// The contenders that have been compiled so far, and how to link them.
pub(crate) struct Harness {
    pub(super) scratch: ScratchDir,
    /// Compiles all the C, perhaps as C++, and links.
    pub compiler: Compiler,
    language: CompiledLanguage,
    pub(super) dimensions: usize,
    /// Whether each argument is the bits of an `f32`.
    pub takes_float: bool,
    /// The object or library of each contender, by its number.
    pub(super) objects: Vec<PathBuf>,
    /// The libraries that Rust's standard library needs, if a contender is in Rust.
    pub(super) libraries: &'static [&'static str],
}

/// How a run of the program has ended, and what it wrote.
pub(crate) struct HarnessRun {
    ended: Exit,
    /// The raw bytes that the driver wrote.
    pub results: Vec<u8>,
}

impl Harness {
    /// An empty harness, which optimises unless the user's flags choose a level. `language` is C or
    /// C++.
    pub fn new(
        compiler: Compiler,
        language: CompiledLanguage,
        dimensions: usize,
    ) -> io::Result<Self> {
        let (compiler, scratch) = (compiler.with_default("-O2", &["-O"]), ScratchDir::new()?);
        Ok(Self {
            scratch,
            compiler,
            language,
            dimensions,
            takes_float: false,
            objects: Vec::new(),
            libraries: &[],
        })
    }

    /// The C for the arguments at a point, within a contender's body. `dabiao_wait` is always 0,
    /// but lets a benchmark make each call depend on the one before.
    pub fn arguments(&self) -> String {
        let decoder: &str = if self.takes_float { "dabiao_float" } else { "" };
        let argument = |axis: usize| format!("{decoder}(dabiao_point[{axis}] + dabiao_wait)");
        (0..self.dimensions).map(argument).collect::<Vec<String>>().join(", ")
    }

    /// Adds a contender whose `body` returns 64 bits, and which needs `declarations` above it.
    pub fn add(&mut self, declarations: &str, body: &str) -> Result<(), Error> {
        let text: String = self.contender(declarations, body, "0");
        let object: PathBuf = self.compile(&text, &[], "the compiler cannot build a lookup")?;
        self.objects.push(object);
        Ok(())
    }

    /// The source of the next contender. `kind` is the C for the number of its kind of result.
    pub(super) fn contender(&self, declarations: &str, body: &str, kind: &str) -> String {
        let (number, dimensions) = (self.objects.len(), self.dimensions);
        format!(
            "{SHARED}\n{declarations}\n__attribute__((always_inline))\n\
             static inline uint64_t dabiao_answer(const int64_t *dabiao_point, int64_t dabiao_wait) \
             {{\n    {body}\n}}\n\
             DABIAO_CONTENDER(dabiao_{number}, {dimensions}, dabiao_answer, {kind})\n"
        )
    }

    /// Compiles the next contender's source, and returns the path of its object. The caller adds
    /// that to `objects`.
    pub(super) fn compile(
        &self,
        text: &str,
        flags: &[&OsStr],
        complaint: &str,
    ) -> Result<PathBuf, Error> {
        let object: PathBuf = self.scratch.path(&format!("{}.o", self.objects.len()));
        let mut command: Command = self.compiler.command(flags);
        command.args(["-w", "-c"]).arg(self.source(text)?).arg("-o").arg(&object);
        self.compiler.run(command, b"", &self.scratch, complaint).map(|()| object)
    }

    /// Writes a source file in the harness's language, in place of the last one.
    pub(super) fn source(&self, text: &str) -> io::Result<PathBuf> {
        self.scratch.write(&format!("harness.{}", self.language.extension()), text)
    }

    /// Links the contenders so far with a `driver` in C, which defines `drive`.
    pub fn link(&self, driver: &str) -> Result<(), Error> {
        let names: Vec<String> = (0..self.objects.len()).map(|at| format!("dabiao_{at}")).collect();
        let text: String = format!(
            "#define _POSIX_C_SOURCE 200809L\n#define DIMENSIONS {}\n\
             #define UNDEFINED_STATUS {UNDEFINED_STATUS}\n{SHARED}\
             DABIAO_EXTERN const dabiao_contender {};\n\
             static const dabiao_contender *const contenders[] = {{&{}}};\n{}{driver}",
            self.dimensions,
            names.join(", "),
            names.join(", &"),
            include_str!("main.c")
        );
        let mut command: Command = self.compiler.command(["-w", "-o"]);
        command.arg(self.program()).arg(self.source(&text)?).args(&self.objects);
        command.args(self.compiler.libraries()).args(self.libraries).arg("-lm");
        command.args(cfg!(unix).then_some("-pthread"));
        let complaint: &str = "it cannot be linked; give any library beyond the standard ones as a \
            flag of the compiler";
        self.compiler.run(command, b"", &self.scratch, complaint)
    }

    fn program(&self) -> PathBuf {
        self.scratch.path(&format!("harness{}", env::consts::EXE_SUFFIX))
    }

    /// Runs what was linked last, with `verb` for its driver. It is stopped once it has written no
    /// result for `timeout`. `on_written` is told the bytes of its results as they grow.
    pub fn run(
        &self,
        verb: &str,
        points: impl Iterator<Item = GridPoint> + Send,
        timeout: Duration,
        on_written: &dyn Fn(u64),
    ) -> Result<HarnessRun, Error> {
        let results: PathBuf = self.scratch.write("results", "")?;
        let mut command = Command::new(self.program());
        command.arg(verb).arg(&results);
        let dimensions: usize = self.dimensions;
        let feed = move |input| {
            let mut input = BufWriter::new(input);
            let mut arguments =
                points.flat_map(|point: GridPoint| point.into_iter().take(dimensions));
            arguments.try_for_each(|one| input.write_all(&(one as i64).to_ne_bytes()))
        };
        let limits = Limits {
            timeout,
            results: Some((&results, on_written)),
            max_printed: MAX_PRINTED,
            has_children: false,
        };
        let ended: Exit = process::run(command, &self.scratch, &limits, feed).map_err(|error| {
            format!(
                "cannot run what the compiler has built, which has to be for this computer: {error}"
            )
        })?;
        Ok(HarnessRun { ended, results: fs::read(results)? })
    }
}

impl HarnessRun {
    /// What went wrong, if anything did, as words to follow the name of the code at fault.
    /// `is_complete` tells whether all the results are there.
    pub fn failure(&self, is_complete: bool) -> Option<String> {
        Some(match self.ended.status {
            _ if self.is_undefined() => self.ended.printed.lines().last()?.to_owned(),
            Some(status) if status.code().is_none_or(|code| code < 0) => {
                format!("crashed ({status})")
            }
            Some(status) if !status.success() || !is_complete => {
                format!("ended the program ({status})")
            }
            _ if !self.ended.printed.is_empty() => {
                "prints, but has only to return a value".to_owned()
            }
            None => "hangs or is far too slow, so it was stopped".to_owned(),
            Some(_) => return None,
        })
    }

    /// Whether undefined.c has ended the program.
    fn is_undefined(&self) -> bool {
        self.ended.status.is_some_and(|status| status.code() == Some(UNDEFINED_STATUS))
            && !self.ended.printed.is_empty()
    }

    /// Whether it went wrong at one point, rather than by printing at many.
    pub(super) fn has_culprit(&self) -> bool {
        self.ended.printed.is_empty() || self.ended.status.is_some_and(|status| !status.success())
    }

    /// The start of what the user's code has printed, for an error to quote.
    pub fn first_lines(&self) -> Vec<String> {
        let lines = self.ended.printed.lines().filter(|line| !line.is_empty());
        let lines = lines.filter(|_| !self.is_undefined());
        lines.take(3).map(|line| line.chars().take(200).collect()).collect()
    }
}
