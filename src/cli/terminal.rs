//! The command line as the [`FrontEnd`] of `sources`.
//!
//! While a table is read and packed, `sources` calls back to open files, to pass on notes, and to
//! announce long work. Here those become progress lines and notes on standard error, in which
//! options are spelled as flags.

use std::any::Any;
use std::io;
use std::path::Path;

use super::failure::{Failure, Notes};
use super::progress::{Progress, ProgressReader};
use crate::files::Input;
use crate::options::Setting;
use crate::sources::{Error, FrontEnd, Remark, Stream};

pub(super) struct Terminal {
    /// What to put before an option's name, such as `table-`.
    prefix: fn(&str) -> &'static str,
    /// What each note starts with: the file's name, if the command reads another file too.
    opening: String,
    notes: Notes,
}

impl Terminal {
    pub fn new() -> Self {
        Self { prefix: |_| "", opening: String::new(), notes: Notes::default() }
    }

    /// For the table of `lookup`, whose notes and options have to be told from those of the
    /// queries.
    pub fn for_table(file: &Path, prefix: fn(&str) -> &'static str) -> Self {
        Self { prefix, opening: format!("{}: ", file.display()), notes: Notes::default() }
    }

    fn spell(&self, setting: &Setting) -> String {
        setting.arguments((self.prefix)(setting.name)).join(" ")
    }

    /// The failure for an error, with its options spelled for this file.
    pub fn failure(&self, error: Error) -> Failure {
        Failure::of_source(error.spelled(|setting| self.spell(setting)), error)
    }
}

impl FrontEnd for Terminal {
    fn open(&self, path: &Path) -> io::Result<Stream> {
        Ok(Box::new(ProgressReader::new(Input::open(Some(path))?, true)))
    }

    fn note(&self, note: Remark) {
        self.notes.say(|| self.opening.clone() + &note.spelled(|setting| self.spell(setting)));
    }

    fn begin(&self, work: &'static str) -> Box<dyn Any> {
        Box::new(Progress::timing(work))
    }

    fn begin_counting(&self, work: &'static str, total: u64) -> Box<dyn Fn(u64)> {
        let progress = Progress::timing(work);
        progress.set(0, total);
        Box::new(move |done| progress.set(done, total))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.notes.finish();
    }
}
