//! The differential test that the suite and the fuzzer share: every kernel reads as the scalar
//! reader does.
//!
//! The scalar reader defines the input rules, and kernels and threads are only faster ways to the
//! same result. So the reference is a run with no kernel, on one thread, and any other run must
//! give the same output, notes and error. The test needs no expected answer, which lets it take
//! random or damaged input.

use std::io::{self, Read};
use std::sync::Mutex;

use dabiao::batch::{Engine, Note, Problem, Summary};

pub const PROBLEMS: [Problem; 3] = [Problem::Game, Problem::Rod, Problem::Snowman];

/// A reader that gives its bytes in short reads, as a pipe may, so that a row can be split
/// anywhere. Once `sizes` runs out, each read fills the buffer.
struct ChunkedReader<'a, Sizes> {
    bytes: &'a [u8],
    sizes: Sizes,
}

impl<Sizes: Iterator<Item = usize>> Read for ChunkedReader<'_, Sizes> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = self.sizes.next().unwrap_or(usize::MAX).clamp(1, buffer.len());
        self.bytes.read(&mut buffer[..size])
    }
}

/// All that a caller can observe of a run.
#[derive(Debug, PartialEq)]
pub struct Outcome {
    /// What was written, with its bytes escaped if it is not UTF-8.
    pub output: String,
    pub notes: Vec<String>,
    pub result: Result<Summary, String>,
}

/// Runs the engine on `input`, which arrives in reads of these sizes, repeated in a cycle. With no
/// sizes, it arrives as fast as the engine asks for it.
pub fn outcome(engine: Engine<'_>, input: &[u8], read_sizes: &[usize]) -> Outcome {
    let (mut output, notes) = (Vec::new(), Mutex::new(Vec::new()));
    let record_note = |note: &Note| notes.lock().unwrap().push(note.to_string());
    let reader = ChunkedReader { bytes: input, sizes: read_sizes.iter().copied().cycle() };
    let result = engine.on_note(&record_note).run(reader, &mut output);
    Outcome {
        output: String::from_utf8(output)
            .unwrap_or_else(|bad| bad.as_bytes().escape_ascii().to_string()),
        notes: notes.into_inner().unwrap(),
        result: result.map_err(|error| error.to_string()),
    }
}

/// Asserts that three runs have the scalar reader's outcome, and returns that outcome. The runs are
/// the engine as given, the same with short reads, and its portable path with short reads.
#[track_caller]
pub fn assert_kernels_agree(engine: Engine<'_>, input: &[u8], read_sizes: &[usize]) -> Outcome {
    let expected = outcome(engine.without_kernels().threads(1.try_into().unwrap()), input, &[]);
    assert_eq!(outcome(engine, input, &[]), expected);
    assert_eq!(outcome(engine, input, read_sizes), expected);
    assert_eq!(outcome(engine.portable(), input, read_sizes), expected);
    expected
}

/// An engine for `problem`, with the options that [`with_stream_options`] takes from the bits.
pub fn with_options(problem: Problem, options: u8) -> Engine<'static> {
    let column_numbers: &[&str] = match problem {
        Problem::Game => &["3", "1", "2"],
        Problem::Rod => &["1"],
        _ => &["1", "2", "3", "4", "5"],
    };
    with_stream_options(Engine::new(problem), column_numbers, options)
}

/// Sets one option for each bit of `options`, so that a random byte chooses a combination.
/// `column_numbers` are the columns that bit 3 selects.
///
/// | bit | option |
/// |---|---|
/// | 0 | `append` |
/// | 1 | `missing`, with a text that needs quotes among commas |
/// | 2 | `decimal_comma` |
/// | 3 | `columns` |
/// | 4, 5 | `comments`, on and off |
/// | 6, 7 | `header`, on and off |
pub fn with_stream_options<'a>(
    mut engine: Engine<'a>,
    column_numbers: &'a [&'a str],
    options: u8,
) -> Engine<'a> {
    for bit in (0..8).filter(|bit| options >> bit & 1 == 1) {
        engine = match bit {
            0 => engine.append(),
            1 => engine.missing("N,A"),
            2 => engine.decimal_comma(),
            3 => engine.columns(column_numbers),
            4 | 5 => engine.comments(bit == 4),
            _ => engine.header(bit == 6),
        };
    }
    engine
}
