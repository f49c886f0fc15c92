//! The command line as the front end of a source.

use std::any::Any;
use std::io;
use std::path::Path;

use super::failure::{Failure, Notes};
use super::progress::{Progress, ProgressReader};
use crate::files::Input;
use crate::options::Setting;
use crate::sources::{Error, FrontEnd, Remark, Stream};

pub(super) struct Terminal {
    /// What stands before the option of each name.
    prefix: fn(&str) -> &'static str,
    /// What a note starts with, where there is another file to tell it from.
    opening: String,
    notes: Notes,
}

impl Terminal {
    pub fn new() -> Self {
        Self { prefix: |_| "", opening: String::new(), notes: Notes::default() }
    }

    pub fn for_one_of_two(file: &Path, prefix: fn(&str) -> &'static str) -> Self {
        Self { prefix, opening: format!("{}: ", file.display()), notes: Notes::default() }
    }

    fn spell(&self, setting: &Setting) -> String {
        setting.arguments((self.prefix)(setting.name)).join(" ")
    }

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
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.notes.finish();
    }
}
