//! The option `-i`, which takes several files, so that a shell's pattern such as `-i *.csv` works.
//!
//! That makes it greedy: in `dabiao lookup -i queries.csv table.csv`, clap gives it the table too.
//! So the files are kept grouped by occurrence, which clap's derive cannot do, and a command that
//! lacks its positional argument can take that back.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};

const ID: &str = "input";

/// The files of each `-i`.
pub(super) struct InputFiles(Vec<Vec<PathBuf>>);

impl InputFiles {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().flatten()
    }

    /// Removes and returns the last file of the last `-i` that has more than one.
    pub fn take_trailing_positional(&mut self) -> Option<PathBuf> {
        self.0.iter_mut().rfind(|files| files.len() > 1)?.pop()
    }
}

impl FromArgMatches for InputFiles {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let all = matches.get_occurrences::<PathBuf>(ID).into_iter().flatten();
        Ok(Self(all.map(|files| files.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|inputs| *self = inputs)
    }
}

impl Args for InputFiles {
    fn augment_args(command: Command) -> Command {
        let option = Arg::new(ID)
            .short('i')
            .long(ID)
            .value_name("FILE")
            .num_args(1..)
            .action(ArgAction::Append);
        let help: &str = "Read queries from these files instead of standard input. They may be compressed with gzip or zstd";
        command.arg(option.value_parser(value_parser!(PathBuf)).help(help))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
