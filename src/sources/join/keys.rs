//! Gathers rows of keys with their cells just as they are written, through the kernels where it can.

use std::io::Read;

use super::{Gathered, heading_for, push_default, separator_of_answers};
use crate::batch::table::{BuildError, Builder};
use crate::sources::entries::key_range::{self, Spelling};
use crate::sources::rows::{self, RowTaker};
use crate::sources::{Error, OnNote, Place, Spec};
use crate::text::kernel::{Content, Run};
use crate::text::key::Radix;
use crate::text::{Cause, Fault, Headings, Line, Request, Row, Separator};

/// A kernel keeps a batch of each wanted column, so it is not given more than these.
const MOST_KERNEL_COLUMNS: usize = 256;

pub(super) fn gather(
    input: impl Read,
    spec: &Spec,
    headings: Headings,
    on_note: OnNote<'_>,
) -> Result<Gathered, Error> {
    let request: &Request<'_> = &rows::request(spec, headings)?;
    let mut keys = Keys {
        builder: Builder::new(Vec::new()),
        spec,
        request,
        on_note,
        value_columns: 0,
        sites: Sites::default(),
    };
    let last_line: u64 = rows::read(input, request, &mut keys, on_note)?;
    let Keys { mut builder, sites, .. } = keys;
    if builder.entries() == 0 {
        return Err(
            Place::Line(last_line).refuse("there are no keys up to here; give at least one")
        );
    }
    push_default(&mut builder, spec)?;
    Ok(Gathered { builder, axes: None, site_of: Box::new(move |entry: usize| sites.of(entry)) })
}

struct Keys<'a> {
    builder: Builder,
    spec: &'a Spec,
    request: &'a Request<'a>,
    on_note: OnNote<'a>,
    /// A set has none.
    value_columns: usize,
    sites: Sites,
}

/// The line of each entry and how it spells its key, as the entries that do not just go on from the
/// one before.
#[derive(Default)]
struct Sites(Vec<(usize, u64, Spelling)>);

impl Sites {
    fn record(&mut self, entry: usize, line: u64, spelling: Spelling) {
        if self.0.is_empty() || self.of(entry) != (Place::Line(line), spelling) {
            self.0.push((entry, line, spelling));
        }
    }

    fn of(&self, entry: usize) -> (Place, Spelling) {
        let (known, line, spelling) =
            self.0[self.0.partition_point(|&(known, ..)| known <= entry) - 1];
        (Place::Line(line + (entry - known) as u64), spelling)
    }
}

fn refusal(error: BuildError) -> Fault {
    Fault::new(Cause::Range, error.to_string())
}

impl Keys<'_> {
    fn key_columns(&self) -> usize {
        self.request.vocabulary.key_columns
    }

    fn name_columns(&mut self, row: &Row<'_>) {
        let (headings, wanted) =
            (row.dialect.headings(), row.dialect.columns.iter().flat_map(|all| &all.wanted));
        let of_values: Vec<usize> = wanted.skip(self.key_columns()).copied().collect();
        let own =
            |column: usize| headings.get(column).map(String::as_str).filter(|own| !own.is_empty());
        self.value_columns = of_values.len();
        self.builder.headings = match &of_values[..] {
            [] => vec![heading_for(None, 0, 1)],
            all => all.iter().map(|&column| heading_for(own(column), column, all.len())).collect(),
        };
        // The heading of a range's start would not suit a query.
        self.builder.key_heading =
            own(row.column_of(0)).filter(|_| self.key_columns() == 1).map(str::to_owned);
        self.builder.separator =
            separator_of_answers((row.count() > 1).then_some(row.line.separator), of_values.len());
        self.builder.ignores_case = self.spec.ignore_case;
        rows::note_on_columns(row, self.request)
            .into_iter()
            .for_each(|note| (self.on_note)(note.into()));
    }

    /// Returns how many rows have had their keys taken.
    fn push_run_keys(&mut self, run: &Run<'_>) -> usize {
        if self.spec.has_text_keys() {
            let keys = run.spans(0).iter().map(|&[start, end]| run.between(start, end));
            return keys.take_while(|key| self.builder.push_text_key(key).is_ok()).count();
        }
        let keys = run.keys(0).iter().zip(run.keys(self.key_columns() - 1));
        keys.take_while(|&(&first, &last)| self.builder.push_keys(first, last).is_ok()).count()
    }
}

impl RowTaker for Keys<'_> {
    fn take_row(&mut self, row: &Row<'_>) -> Result<(), Fault> {
        if self.builder.headings.is_empty() {
            self.name_columns(row);
        }
        let (key_columns, radix) = (self.key_columns(), self.spec.radix.unwrap_or(Radix::DECIMAL));
        let key = rows::wanted(row, 0, key_columns)?;
        if self.spec.has_text_keys() {
            self.sites.record(self.builder.entries(), row.number, Spelling::DECIMAL);
            self.builder.push_text_key(&key).map_err(refusal)?;
        } else {
            let end = (key_columns > 1).then(|| rows::wanted(row, 1, key_columns)).transpose()?;
            let keys =
                key_range::parse(key.trim_ascii(), end.as_deref().map(<[u8]>::trim_ascii), radix)?;
            self.sites.record(self.builder.entries(), row.number, Spelling::of(&key, radix));
            self.builder.push_keys(*keys.start(), *keys.end()).map_err(refusal)?;
        }
        if self.value_columns == 0 {
            return self.builder.push_cell(b"true").map_err(refusal);
        }
        let mut fields = key_columns..key_columns + self.value_columns;
        fields.try_for_each(|field| {
            self.builder.push_cell(&rows::wanted(row, field, key_columns)?).map_err(refusal)
        })
    }

    fn content(&self) -> Option<Content> {
        let count: usize = self.key_columns() - usize::from(self.spec.has_text_keys());
        let texts: usize = self.key_columns() + self.value_columns - count;
        let is_ready: bool = self.builder.entries() > 0 && texts <= MOST_KERNEL_COLUMNS;
        (is_ready && self.spec.number_radix() == 10).then_some(Content::Keys { count, texts })
    }

    fn take_run(&mut self, run: &Run<'_>, line: u64) -> usize {
        if !self.builder.has_room_for(run.text().len() + run.len() * "true".len()) {
            return 0;
        }
        // A kernel takes only decimals and addresses.
        let has_addresses: bool = self.sites.of(self.builder.entries()).1 == Spelling::Address;
        self.sites.record(
            self.builder.entries(),
            line,
            if has_addresses { Spelling::Address } else { Spelling::DECIMAL },
        );
        let (taken, first) = (self.push_run_keys(run), usize::from(self.spec.has_text_keys()));
        let columns: Vec<&[[u16; 2]]> =
            (0..self.value_columns).map(|at| run.spans(first + at)).collect();
        for row in 0..taken {
            for &[start, end] in columns.iter().map(|spans| &spans[row]) {
                match run.between(start, end) {
                    quoted @ [b'"', ..] => Line::split(quoted, Separator::COMMA)
                        .cells()
                        .for_each(|cell| self.builder.push_small_cell(&cell.verbatim())),
                    bare => self.builder.push_small_cell(bare),
                }
            }
            if columns.is_empty() {
                self.builder.push_small_cell(b"true");
            }
        }
        taken
    }
}
