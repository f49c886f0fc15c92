//! The property that the tests and the fuzzer share: every kernel reads as the scalar reader does.

use std::io::{self, Read};

use dabiao::batch::{Engine, Problem, Summary};

pub const PROBLEMS: [Problem; 3] = [Problem::Game, Problem::Rod, Problem::Snowman];

/// Gives out its bytes in pieces of these sizes, over and over.
struct Cut<'a, Sizes>(&'a [u8], Sizes);

impl<Sizes: Iterator<Item = usize>> Read for Cut<'_, Sizes> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = self.1.next().unwrap_or(usize::MAX).clamp(1, buffer.len());
        self.0.read(&mut buffer[..size])
    }
}

pub fn outcome(
    engine: Engine<'_>,
    input: &[u8],
    cuts: &[usize],
) -> (String, Result<Summary, String>) {
    let mut output = Vec::new();
    let result = engine.run(Cut(input, cuts.iter().copied().cycle()), &mut output);
    (String::from_utf8(output).unwrap(), result.map_err(|error| error.to_string()))
}

pub fn assert_kernels_agree(engine: Engine<'_>, input: &[u8], cuts: &[usize]) {
    let expected = outcome(engine.without_kernels().threads(1.try_into().unwrap()), input, &[]);
    assert_eq!(outcome(engine, input, &[]), expected);
    assert_eq!(outcome(engine, input, cuts), expected);
    assert_eq!(outcome(engine.portable(), input, cuts), expected);
}
