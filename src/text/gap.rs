//! A line of just `""`, which is how CSV writers put a missing value in a single column.

use super::{Cause, Fault, InputError, Line};

/// Such a line is an error, unless a title or header below shows that it lay above the data.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gap {
    line: Option<u64>,
}

impl Gap {
    /// For a title or header.
    pub fn forgive(&mut self) {
        self.line = None;
    }

    /// For any other line.
    pub fn observe(
        &mut self,
        line: Line<'_>,
        number: u64,
        header_may_follow: bool,
    ) -> Result<(), InputError> {
        if line.is_one_empty_cell() {
            self.line.get_or_insert(number);
        }
        if header_may_follow && line.width() == 0 { Ok(()) } else { self.check() }
    }

    pub fn check(self) -> Result<(), InputError> {
        let Some(line) = self.line else { return Ok(()) };
        Err(Fault::new(Cause::Number, "the only cell is empty, but needs a number").on_line(line))
    }
}
