//! The property that the tests and the fuzzer share: every kernel reads as the scalar reader does.

use std::io::{self, Read};
use std::sync::Mutex;

use dabiao::batch::{Engine, Note, Problem, Summary};

pub const PROBLEMS: [Problem; 3] = [Problem::Game, Problem::Rod, Problem::Snowman];

/// Gives out its bytes in pieces of these sizes, over and over.
struct Cut<'a, Sizes>(&'a [u8], Sizes);

impl<Sizes: Iterator<Item = usize>> Read for Cut<'_, Sizes> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = self.1.next().unwrap_or(usize::MAX).clamp(1, buffer.len());
        self.0.read(&mut buffer[..size])
    }
}

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub output: String,
    pub notes: Vec<String>,
    pub result: Result<Summary, String>,
}

pub fn outcome(engine: Engine<'_>, input: &[u8], cuts: &[usize]) -> Outcome {
    let (mut output, notes) = (Vec::new(), Mutex::new(Vec::new()));
    let keep = |note: &Note| notes.lock().unwrap().push(note.to_string());
    let result = engine.on_note(&keep).run(Cut(input, cuts.iter().copied().cycle()), &mut output);
    Outcome {
        output: String::from_utf8(output)
            .unwrap_or_else(|bad| bad.as_bytes().escape_ascii().to_string()),
        notes: notes.into_inner().unwrap(),
        result: result.map_err(|error| error.to_string()),
    }
}

/// Returns what they agree on.
#[track_caller]
pub fn assert_kernels_agree(engine: Engine<'_>, input: &[u8], cuts: &[usize]) -> Outcome {
    let expected = outcome(engine.without_kernels().threads(1.try_into().unwrap()), input, &[]);
    assert_eq!(outcome(engine, input, &[]), expected);
    assert_eq!(outcome(engine, input, cuts), expected);
    assert_eq!(outcome(engine.portable(), input, cuts), expected);
    expected
}

/// The engine with one option for each bit of `options`.
pub fn with_options(problem: Problem, options: u8) -> Engine<'static> {
    let numbers: &[&str] = match problem {
        Problem::Game => &["3", "1", "2"],
        Problem::Rod => &["1"],
        _ => &["1", "2", "3", "4", "5"],
    };
    with_stream_options(Engine::new(problem), numbers, options)
}

pub fn with_stream_options<'a>(
    mut engine: Engine<'a>,
    numbers: &'a [&'a str],
    options: u8,
) -> Engine<'a> {
    for bit in (0..8).filter(|bit| options >> bit & 1 == 1) {
        engine = match bit {
            0 => engine.append(),
            1 => engine.missing("N,A"),
            2 => engine.decimal_comma(),
            3 => engine.columns(numbers),
            4 | 5 => engine.comments(bit == 4),
            _ => engine.header(bit == 6),
        };
    }
    engine
}
