//! Reads rows with keys straight into the batch engine's builder, with each value just as it is
//! written.
//!
//! The general reader gives the first row, which settles the columns. From then on the kernels take
//! what they can, through `runs`, and the general reader gets any row that they leave, such as one
//! with a range for its key.

use std::borrow::Cow;
use std::io::Read;

use super::runs::{KeyedRows, WantedColumns};
use super::{JoinEntries, heading_for, push_default, separator_of_answers};
use crate::batch::index::{BuildError, text_key};
use crate::batch::table::JoinTableBuilder;
use crate::sources::entries::key_range::{self, KeySpelling};
use crate::sources::rows::drafts::{self, DraftAdopter, RowDraft};
use crate::sources::rows::{self, RowTaker};
use crate::sources::{Error, NoteHandler, Place, Spec};
use crate::text::kernel::{Content, KeyForm, Run};
use crate::text::key::{self, Radix};
use crate::text::{Cause, Fault, Headings, ReadRequest, Row};

/// A kernel keeps a batch of each wanted column, so it is not given more than these.
const MAX_KERNEL_COLUMNS: usize = 256;

/// Reads all the rows, on the threads that the spec allows.
pub(super) fn gather(
    input: impl Read + Send,
    spec: &Spec,
    headings: Headings,
    on_note: NoteHandler<'_>,
) -> Result<JoinEntries, Error> {
    let request: &ReadRequest<'_> = &rows::request(spec, headings)?;
    let columns = WantedColumns {
        keys: request.vocabulary.key_columns,
        values: 0,
        has_text_keys: spec.has_text_keys(),
        form: if spec.join.has_bands { KeyForm::Decimals } else { KeyForm::Whole },
    };
    let mut keys = KeyedRowReader {
        entries: KeyedRows { builder: JoinTableBuilder::new(Vec::new()), columns },
        spec,
        request,
        on_note,
        sites: KeySites::default(),
        has_blank_keys: false,
    };
    let last_line: u64 = drafts::read(input, request, &mut keys, spec.join.threads, on_note)?;
    let KeyedRowReader { entries: KeyedRows { mut builder, .. }, sites, .. } = keys;
    if builder.entries() == 0 {
        return Err(
            Place::Line(last_line).refuse("there are no keys up to here; give at least one")
        );
    }
    push_default(&mut builder, spec)?;
    Ok(JoinEntries { builder, axes: None, site_of: Box::new(move |entry: usize| sites.of(entry)) })
}

/// Takes single rows, runs and drafts into one table.
struct KeyedRowReader<'a> {
    entries: KeyedRows,
    spec: &'a Spec,
    request: &'a ReadRequest<'a>,
    on_note: NoteHandler<'a>,
    sites: KeySites,
    /// Whether the note about rows without a key has been given.
    has_blank_keys: bool,
}

/// The line of each entry and how it spells its key, run-length encoded. An entry is listed only if
/// it is not on the line after the one before, or is spelled differently. So a plain file needs one
/// item.
#[derive(Default)]
struct KeySites(Vec<(usize, u64, KeySpelling)>);

impl KeySites {
    fn record(&mut self, entry: usize, line: u64, spelling: KeySpelling) {
        if self.0.is_empty() || self.of(entry) != (Place::Line(line), spelling) {
            self.0.push((entry, line, spelling));
        }
    }

    fn of(&self, entry: usize) -> (Place, KeySpelling) {
        let (known, line, spelling) =
            self.0[self.0.partition_point(|&(known, ..)| known <= entry) - 1];
        (Place::Line(line + (entry - known) as u64), spelling)
    }
}

fn refusal(error: BuildError) -> Fault {
    Fault::new(Cause::Range, error.to_string())
}

impl KeyedRowReader<'_> {
    fn key_columns(&self) -> usize {
        self.entries.columns.keys
    }

    /// Sets the builder up from the first row: its headings, its separator and the rules for keys.
    fn name_columns(&mut self, row: &Row<'_>) {
        let (headings, wanted) =
            (row.dialect.headings(), row.dialect.columns.iter().flat_map(|all| &all.wanted));
        let of_values: Vec<usize> = wanted.skip(self.key_columns()).copied().collect();
        let own =
            |column: usize| headings.get(column).map(String::as_str).filter(|own| !own.is_empty());
        let KeyedRows { builder, columns } = &mut self.entries;
        columns.values = of_values.len();
        builder.headings = match &of_values[..] {
            [] => vec![heading_for(None, 0, 1)],
            all => all.iter().map(|&column| heading_for(own(column), column, all.len())).collect(),
        };
        // The heading of a range's start would not suit a query.
        builder.key_heading =
            own(row.column_of(0)).filter(|_| columns.keys == 1).map(str::to_owned);
        builder.separator =
            separator_of_answers((row.count() > 1).then_some(row.line.separator), of_values.len());
        builder.keys.ignores_case = self.spec.ignore_case;
        builder.keys.overlaps.duplicates = self.spec.duplicates;
        builder.keys.has_bands = self.spec.join.has_bands;
        // Whoever names the key's column expects all the others.
        rows::note_on_columns(row, self.request)
            .into_iter()
            .filter(|_| !self.spec.join.infers_keys || of_values.is_empty())
            .for_each(|note| (self.on_note)(note.into()));
    }

    /// Records that the next entries start on `line`. A kernel takes only decimals and addresses,
    /// and its keys are taken to be of the same kind as the one before.
    fn record_run(&mut self, line: u64) {
        let entry: usize = self.entries.builder.entries();
        let has_addresses: bool = self.sites.of(entry).1 == KeySpelling::Address;
        self.sites.record(
            entry,
            line,
            if has_addresses { KeySpelling::Address } else { KeySpelling::DECIMAL },
        );
    }

    /// Adds a row's key that is no text: a band's start, or a number, address, range or block.
    fn push_number_keys(&mut self, key: &[u8], end: Option<&[u8]>) -> Result<(), Fault> {
        if self.entries.columns.form == KeyForm::Whole && end.is_none() && key_range::is_block(key)
        {
            (self.entries.builder.keys.overlaps.nests, self.entries.columns.form) =
                (true, KeyForm::Blocks);
        }
        let pushed: Result<(), BuildError> = if self.spec.join.has_bands {
            let start: i128 = self.band_start(key)?;
            self.entries.builder.keys.push_any_keys(start, start)
        } else if let Some(addresses) = key_range::of_ipv6(key, end) {
            self.entries.builder.keys.push_wide(addresses?)
        } else {
            let keys = key_range::parse(key, end, self.spec.radix.unwrap_or(Radix::DECIMAL))?;
            self.entries.builder.keys.push_any_keys(*keys.start(), *keys.end())
        };
        pushed.map_err(refusal)
    }

    /// The start of a band, in fixed point.
    fn band_start(&self, cell: &[u8]) -> Result<i128, Fault> {
        let as_point =
            |&byte: &u8| if byte == b',' && self.spec.decimal_comma { b'.' } else { byte };
        match key::fixed_point(&Vec::from_iter(cell.iter().map(as_point)), "the key")? {
            (start, true) => Ok(start),
            _ => Err(key::refusal(
                "the key",
                cell,
                "but a band starts at up to 20 digits and 18 decimals",
            )),
        }
    }
}

impl RowTaker for KeyedRowReader<'_> {
    fn take_row(&mut self, row: &Row<'_>) -> Result<(), Fault> {
        if self.entries.builder.headings.is_empty() {
            self.name_columns(row);
        }
        let (key_columns, radix) = (self.key_columns(), self.spec.radix.unwrap_or(Radix::DECIMAL));
        let keys: Vec<Cow<'_, [u8]>> = (0..key_columns)
            .map(|field| rows::wanted_cell(row, field, key_columns))
            .collect::<Result<_, _>>()?;
        if self.spec.join.infers_keys && keys.iter().all(|key| key.trim_ascii().is_empty()) {
            if !std::mem::replace(&mut self.has_blank_keys, true) {
                (self.on_note)(
                    Place::Line(row.number)
                        .say("this row has no key, so it and any others like it are left out"),
                );
            }
            return Ok(());
        }
        let (entry, has_text_keys) = (self.entries.builder.entries(), self.spec.has_text_keys());
        self.sites.record(
            entry,
            row.number,
            if has_text_keys { KeySpelling::DECIMAL } else { KeySpelling::of(&keys[0], radix) },
        );
        if has_text_keys {
            let parts = keys.into_iter().map(text_key::escaped);
            self.entries.builder.keys.push_text_key(parts).map_err(refusal)?;
        } else {
            self.push_number_keys(keys[0].trim_ascii(), keys.get(1).map(|end| end.trim_ascii()))?;
        }
        if self.entries.columns.values == 0 {
            return self.entries.builder.push_cell(b"true").map_err(refusal);
        }
        let mut fields = key_columns..key_columns + self.entries.columns.values;
        fields.try_for_each(|field| {
            self.entries
                .builder
                .push_cell(&rows::wanted_cell(row, field, key_columns)?)
                .map_err(refusal)
        })
    }

    fn content(&self) -> Option<Content> {
        let is_ready: bool = self.entries.builder.entries() > 0
            && self.entries.columns.texts() <= MAX_KERNEL_COLUMNS;
        (is_ready && self.spec.number_radix() == 10).then(|| self.entries.columns.content())
    }

    fn take_run(&mut self, run: &Run<'_>, line: u64) -> usize {
        self.record_run(line);
        self.entries.take_run(run)
    }
}

impl DraftAdopter for KeyedRowReader<'_> {
    type Draft = KeyedRows;

    fn draft(&self) -> KeyedRows {
        let mut builder = JoinTableBuilder::new(self.entries.builder.headings.clone());
        builder.keys.has_bands = self.entries.builder.keys.has_bands;
        KeyedRows { builder, columns: self.entries.columns }
    }

    fn adopt(&mut self, draft: &KeyedRows, line: u64) -> bool {
        self.record_run(line);
        self.entries.builder.append(&draft.builder)
    }
}
