//! Signs that several numbers on a line were not meant as several values.

use crate::cli::failure::note;
use crate::text::{Cause, Fault, InputError, Line};

#[derive(Default)]
pub(super) struct Doubts {
    rows: usize,
    pairs: usize,
    /// Rows that could be one number, as `999` and `1,000` both could.
    single: usize,
    first_with_thousands: Option<u64>,
}

impl Doubts {
    pub fn observe(&mut self, row: Line<'_>, width: usize, line: u64) {
        let mut groups = row.text.trim_ascii().split(|&byte| byte == b',');
        let is_group = |group: &[u8]| group.len() == 3 && group.iter().all(u8::is_ascii_digit);
        let leads = |first: &[u8]| matches!(first.strip_prefix(b"-").unwrap_or(first), [b'1'..=b'9', rest @ ..] if rest.len() < 3);
        let has_thousands = width > 1 && groups.next().is_some_and(leads) && groups.all(is_group);
        self.rows += 1;
        self.pairs += usize::from(width == 2);
        self.single += usize::from(width == 1 || has_thousands);
        self.first_with_thousands = self.first_with_thousands.or(has_thousands.then_some(line));
    }

    pub fn settle(&self, values: usize) -> Result<(), InputError> {
        if let Some(line) =
            self.first_with_thousands.filter(|_| self.rows > 1 && self.single == self.rows)
        {
            let message = format!(
                "these commas may be thousands separators; remove them, or confirm the count with --shape {values}"
            );
            return Err(Fault::new(Cause::Number, message).on_line(line));
        }
        if self.rows > 1 && self.pairs * 2 > self.rows {
            note(format!(
                "lines hold two numbers, and both were taken ({values} values); --column takes one"
            ));
        }
        Ok(())
    }
}
