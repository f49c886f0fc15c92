//! A file that lists a table's values: all the numbers in it, or one column of them.

use std::io::Read;

use dabiao_codegen::MAX_ENTRIES;

use super::Samples;
use super::collector::{Collector, Misfit};
use super::doubts::Doubts;
use super::file::{self, Options};
use crate::text::{Cause, Fault, InputError, Note, Quoted, Request, Row, number};

/// The error says where and why.
pub(crate) fn read(
    input: impl Read,
    options: Options<'_>,
    shape: Option<&[usize]>,
    mut on_note: impl FnMut(&Note),
) -> Result<Samples, String> {
    // A line that is wrongly skipped or split shifts every index after it. A count catches that.
    let request: Request<'_> = options.request(shape.is_none())?;
    let (mut list, mut doubts) = (List::new(shape), Doubts::new(options.has_header));
    let on_row = |row: &Row<'_>| list.push_row(row).map(|()| doubts.observe(row, list.last));
    let last_line: u64 = file::read_rows(input, &request, on_row, &mut on_note)?;

    let (count, say) = (list.values.count(), |error: InputError| error.to_string());
    list.check_count().map_err(|fault| say(fault.on_line(last_line)))?;
    doubts.settle(&request, count).map_err(say)?.iter().for_each(on_note);
    let domain = shape.unwrap_or(&[count]).iter().map(|&size| 0..=size as i128 - 1).collect();
    Ok(Samples { domain, values: list.values.finish() })
}

pub(crate) fn shape_text(sizes: &[usize]) -> String {
    sizes.iter().map(usize::to_string).collect::<Vec<String>>().join(",")
}

struct List<'a> {
    values: Collector,
    last: i128,
    shape: Option<&'a [usize]>,
    most: usize,
}

impl<'a> List<'a> {
    fn new(shape: Option<&'a [usize]>) -> Self {
        let most = shape.map_or(MAX_ENTRIES, |sizes| sizes.iter().product());
        Self { values: Collector::default(), last: 0, shape, most }
    }

    fn push_row(&mut self, row: &Row<'_>) -> Result<(), Fault> {
        match row.header {
            Some(header) => self.push(row.picked.wanted[0].unwrap_or_default(), header.columns[0]),
            None => {
                let mut cells = row.cells.texts().take(row.picked.width).enumerate();
                cells.try_for_each(|(column, cell)| self.push(cell, column))
            }
        }
    }

    fn push(&mut self, cell: &[u8], column: usize) -> Result<(), Fault> {
        let what = || format!("the value in column {}", column + 1);
        let refuse = |misfit: Misfit| {
            Fault::new(Cause::Range, format!("{} is {}, {misfit}", what(), Quoted(cell)))
        };
        let value = number::integer(cell).map_err(|flaw| flaw.fault(&what(), cell))?;
        self.last = value.ok_or_else(|| refuse(Misfit::TooLarge))?;
        self.values.push_whole(self.last).map_err(refuse)?;
        if self.values.count() > self.most {
            let message = format!("there are more values than {}", self.capacity());
            return Err(Fault::new(Cause::Count, message));
        }
        Ok(())
    }

    fn check_count(&self) -> Result<(), Fault> {
        let message = match self.values.count() {
            0 => "there are no values up to here; give at least one".to_owned(),
            count if self.shape.is_some() && count < self.most => {
                format!("the file ends after {count} values, short of {}", self.capacity())
            }
            _ => return Ok(()),
        };
        Err(Fault::new(Cause::Count, message))
    }

    fn capacity(&self) -> String {
        match self.shape {
            Some(sizes) => format!(
                "the {} of --shape {}; check the shape, or say what the first row is with --header \
                 or --no-header",
                self.most,
                shape_text(sizes)
            ),
            None => format!("the limit of {MAX_ENTRIES} (2^24); split the table"),
        }
    }
}
