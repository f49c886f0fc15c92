//! The command line of both programs. This is not part of the library's API, and may change in any
//! release.
//!
//! This module parses arguments, calls the layers below it, and words what they return. [`lookup`]
//! is `dabiao`, and [`generate`] is `dabiao-gen`. The rest is what they share:
//!
//! | module | job |
//! |---|---|
//! | `arguments`, `help` | clap's arguments, made from the declared options, and each `-h`. |
//! | `queries`, `inputs` | The options and the running of every command that answers queries. |
//! | `terminal` | The command line as the front end that `sources` reports to. |
//! | `streams` | Opens inputs and outputs, and words their errors. |
//! | `failure`, `progress` | All that goes to standard error, and the exit status. |
//! | `bars` | A mixed strategy as a bar chart. |

mod arguments;
mod bars;
mod failure;
pub mod generate;
mod help;
mod inputs;
pub mod lookup;
mod progress;
mod queries;
mod streams;
mod terminal;

use std::ffi::OsString;

use clap::Parser;
use clap::error::{ContextKind, ContextValue};
use clap_complete::Shell;

use failure::{Failure, printable};

/// The commands that only one program has. They are listed here so that neither program links the
/// other's.
const COMMANDS: [(&str, &[&str]); 2] = [
    ("dabiao", &["game", "rod", "snowman", "lookup", "strategy", "map", "play"]),
    ("dabiao-gen", &["solve", "emit", "pack", "math", "scan", "explain", "bench"]),
];

/// Parses the command line, runs it, and turns the result into an exit status.
fn run_program<Program: Parser>(
    arguments: Vec<OsString>,
    run: impl FnOnce(Program) -> Result<(), Failure>,
) -> u8 {
    let program = Program::try_parse_from(&arguments).unwrap_or_else(|error| {
        // clap quotes a bad argument as it is, control characters and all. So its message is made
        // again from escaped arguments.
        let escape = |argument: &OsString| printable(&argument.to_string_lossy());
        let error = Program::try_parse_from(arguments.iter().map(escape)).err().unwrap_or(error);
        with_other_program(error, Program::command().get_name(), arguments.get(1)).exit()
    });
    run(program).map_or_else(Failure::report, |()| 0)
}

/// The error with a tip, if the first argument is a command of the program that is not `own`.
fn with_other_program(mut error: clap::Error, own: &str, first: Option<&OsString>) -> clap::Error {
    let command: &str = first.and_then(|word| word.to_str()).unwrap_or_default();
    let other = COMMANDS.iter().find(|(name, all)| *name != own && all.contains(&command));
    if let Some((program, _)) = other {
        let tip: String = format!("'{command}' is a command of {program}");
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

fn print_completions<Program: Parser>(shell: Shell) -> Result<(), Failure> {
    let (mut command, mut script) = (Program::command(), Vec::<u8>::new());
    let name = command.get_name().to_owned();
    clap_complete::generate(shell, &mut command, name, &mut script);
    streams::print(script)
}
