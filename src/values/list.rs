//! A file that lists a table's values: all the numbers in it, or one column of them.

use std::io::Read;

use dabiao_codegen::MAX_ENTRIES;

use super::Samples;
use super::accumulator::{Accumulator, Misfit};
use super::decimals::Decimals;
use super::doubts::Doubts;
use super::exact::Factor;
use super::file::{self, Options};
use crate::text::number::{self, Flaw};
use crate::text::{Cause, Fault, InputError, Notation, Note, Quoted, Request, Row};

/// The error says where and why.
pub(crate) fn read(
    input: impl Read,
    options: Options<'_>,
    shape: Option<&[usize]>,
    factor: &Factor,
    mut on_note: impl FnMut(&Note),
) -> Result<Samples, String> {
    // A line that is wrongly skipped or split shifts every index after it. A count catches that.
    let request: Request<'_> = options.request(shape.is_none())?;
    let (mut list, mut doubts) = (List::new(options, shape, factor), Doubts::new(&request));
    let on_row = |row: &Row<'_>| {
        list.push_row(row).map(|()| doubts.observe(row, list.values.last_rounded()))
    };
    let last_line: u64 = file::read_rows(input, &request, on_row, &mut on_note)?;

    let (count, say) = (list.values.count(), |error: InputError| error.to_string());
    list.check_count().map_err(|fault| say(fault.on_line(last_line)))?;
    let notes: Vec<Note> = doubts.settle(&request, count).map_err(say)?;
    let on_marks: Option<Note> = list.decimals.map_or(Ok(None), Decimals::settle).map_err(say)?;
    notes.iter().chain(&on_marks).for_each(on_note);
    let domain = shape.unwrap_or(&[count]).iter().map(|&size| 0..=size as i128 - 1).collect();
    Ok(Samples::grid(domain, list.values.finish()))
}

pub(crate) fn shape_text(sizes: &[usize]) -> String {
    sizes.iter().map(usize::to_string).collect::<Vec<String>>().join(",")
}

struct List<'a> {
    values: Accumulator,
    /// `None` where only whole numbers are taken.
    decimals: Option<Decimals>,
    factor: &'a Factor,
    shape: Option<&'a [usize]>,
    most: usize,
}

impl<'a> List<'a> {
    fn new(options: Options<'_>, shape: Option<&'a [usize]>, factor: &'a Factor) -> Self {
        let most = shape.map_or(MAX_ENTRIES, |sizes| sizes.iter().product());
        let decimals =
            (options.notation != Notation::Whole).then(|| Decimals::new(options.notation));
        Self { values: Accumulator::new(options.precision), decimals, factor, shape, most }
    }

    fn push_row(&mut self, row: &Row<'_>) -> Result<(), Fault> {
        match row.header {
            Some(header) => {
                self.push(row, row.picked.wanted[0].unwrap_or_default(), header.columns[0])
            }
            None => {
                let mut cells = row.cells.texts().take(row.picked.width).enumerate();
                cells.try_for_each(|(column, cell)| self.push(row, cell, column))
            }
        }
    }

    fn push(&mut self, row: &Row<'_>, cell: &[u8], column: usize) -> Result<(), Fault> {
        let what = || format!("the value in column {}", column + 1);
        let refuse = |misfit: Misfit| {
            Fault::new(Cause::Range, format!("{} is {}, {misfit}", what(), Quoted(cell)))
        };
        let pushed: Result<(), Misfit> = match &mut self.decimals {
            Some(decimals) => {
                self.values.push_exact(&self.factor.times(&decimals.read(cell, (row, 0), what)?))
            }
            None => match number::integer(cell) {
                Ok(value) => {
                    value.map_or(Err(Misfit::TooLarge), |value| self.values.push_whole(value))
                }
                Err(flaw @ Flaw::Fraction) => {
                    return Err(flaw
                        .fault(&what(), cell)
                        .advising("or give --scale or --max-error"));
                }
                Err(flaw) => return Err(flaw.fault(&what(), cell)),
            },
        };
        pushed.map_err(refuse)?;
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
