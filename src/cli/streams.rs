//! Opens inputs and outputs through `files`, and turns their errors into the programs' failures.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::Failure;
use crate::files::{self, Input, OutputWriter};

/// Opens a file, or standard input for `None` or `-`.
pub(super) fn open(path: Option<&Path>) -> Result<Input, Failure> {
    Input::open(path).map_err(|error| Failure::Run(error.to_string()))
}

/// Writes to standard output. Unlike `print!`, this does not panic when that is closed.
pub(super) fn print(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    NamedOutput::open(None)?.write(text.as_ref())
}

pub(super) fn check_extension(output: Option<&Path>, own: &[&str]) -> Result<(), Failure> {
    files::check_extension(output, own).map_err(Failure::Usage)
}

/// Refuses an output that is one of the inputs. `-` among those is standard input.
pub(super) fn check_inputs_survive<'a>(
    output: Option<&Path>,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<(), Failure> {
    let is_lost = |input: &&Path| files::would_overwrite(output, Some(input));
    inputs.into_iter().find(is_lost).map_or(Ok(()), |lost| Err(would_be_lost(lost)))
}

/// The failure of a command whose output is this input.
pub(super) fn would_be_lost(input: &Path) -> Failure {
    let name = files::named_file(Some(input)).map(|path| format!(" {}", path.display()));
    Failure::Usage(format!(
        "the output is the input file{}, which would be lost; write to another",
        name.unwrap_or_default()
    ))
}

/// An output, with the name that the user gave it.
pub(super) struct NamedOutput<'a> {
    pub output: OutputWriter,
    pub name: OutputName<'a>,
}

/// The output's name for a message. `None` for standard output.
#[derive(Clone, Copy)]
pub(super) struct OutputName<'a>(Option<&'a Path>);

impl OutputName<'_> {
    /// The failure for an error in writing. A closed pipe is no error on standard output.
    pub fn failure(self, error: &io::Error) -> Failure {
        match self.0 {
            Some(path) => Failure::Run(format!("cannot write {}: {error}", path.display())),
            None if error.kind() == ErrorKind::BrokenPipe => Failure::ClosedPipe,
            None => Failure::Run(format!("cannot write the output: {error}")),
        }
    }
}

impl<'a> NamedOutput<'a> {
    pub fn open(path: Option<&'a Path>) -> Result<Self, Failure> {
        Self::named(path, OutputWriter::open(path))
    }

    /// See [`OutputWriter::open_for_code`].
    pub fn open_for_code(path: Option<&'a Path>) -> Result<Self, Failure> {
        Self::named(path, OutputWriter::open_for_code(path))
    }

    fn named(path: Option<&'a Path>, opened: io::Result<OutputWriter>) -> Result<Self, Failure> {
        let output = opened.map_err(|error| OutputName(path).failure(&error))?;
        Ok(Self { name: OutputName(path.filter(|_| !output.is_standard)), output })
    }

    /// Writes the last or only bytes, and finishes the output.
    pub fn write(mut self, bytes: &[u8]) -> Result<(), Failure> {
        let written = self.output.write_all(bytes).and_then(|()| self.output.finish());
        written.map_err(|error| self.name.failure(&error))
    }
}
