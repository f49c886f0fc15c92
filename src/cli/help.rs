//! Keeps each `-h` to one screen, while `--help` has every option.
//!
//! These are methods of [`Command`], because clap's derive attributes can only call methods.

use clap::{Arg, ArgAction, Command};

pub(super) trait ShortHelp {
    /// Leaves the options that are not among these ids out of `-h`. Positional arguments stay.
    fn short_help_lists(self, ids: &[&str]) -> Self;

    /// Makes `-h` show this text after the usage line, and no list of clap's. This suits a command
    /// whose options stand under several headings, which alone would take much of a screen.
    fn short_help_is(self, text: &'static str) -> Self;
}

impl ShortHelp for Command {
    fn short_help_lists(self, ids: &[&str]) -> Self {
        self.mut_args(|argument: Arg| {
            let is_listed = argument.is_positional() || ids.contains(&argument.get_id().as_str());
            argument.hide_short_help(!is_listed)
        })
    }

    fn short_help_is(self, text: &'static str) -> Self {
        // clap adds its own help flag too late for it to be hidden.
        let help = Arg::new("help").short('h').long("help").action(ArgAction::Help);
        self.disable_help_flag(true)
            .arg(help.help("Print help (see a summary with '-h')").help_heading(None))
            .mut_args(|argument: Arg| argument.hide_short_help(true))
            .after_help(text)
    }
}
