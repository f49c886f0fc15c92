//! One thread's side of a join: from a run of keys to their cells in the output.
//!
//! A run goes through one stage at a time, as in a vectorised query engine: find every key's entry,
//! prefetch every entry's text, and then copy them all. So the cache misses of a stage overlap, and
//! no branch depends on whether a key is present.

use super::Table;
use super::entries::CellSpelling;
use crate::batch::append::{PaddedText, merge, merge_only, push_lines};
use crate::batch::cells::push_cells;
use crate::batch::index::{TextArena, absent_mask};
use crate::batch::output::Output;
use crate::batch::printer::{RowFilter, Style};
use crate::batch::query_format::Query;
use crate::text::kernel::{BATCH, Run};

/// A run is cut short once its answers pass this many bytes, which bounds the memory.
const MAX_BYTES: usize = 1 << 18;

/// A shared table, with one thread's memory for probing it.
pub(crate) struct Joiner<'a> {
    table: &'a Table,
    style: Style<'a>,
    /// The answer for an absent key or a missing value, in the spelling that was last asked for.
    missing: Option<(CellSpelling, TextArena)>,
    /// Memory for a run's keys, where each is made of several columns.
    joined_keys: TextArena,
    /// How many keys have been found absent, since this was last taken.
    pub unmatched: u64,
}

impl<'a> Joiner<'a> {
    pub fn new(table: &'a Table, style: Style<'a>) -> Box<Self> {
        Box::new(Self { table, style, missing: None, joined_keys: TextArena::new(), unmatched: 0 })
    }

    /// What goes between the cells of an answer that joins no row.
    pub fn own_separator(&self) -> u8 {
        match self.table.separator {
            b',' if self.style.has_decimal_commas => b';',
            separator => separator,
        }
    }

    /// The cells for a row that lacks its key.
    pub fn missing(&mut self, separator: u8) -> &[u8] {
        self.spell_missing(separator).get(0)
    }

    /// The number of the key's entry, or all ones if it is absent, which is counted.
    pub fn find(&mut self, query: &Query<'_>) -> u32 {
        let entry: u32 = self.table.index.find_one(query);
        self.unmatched += u64::from(absent_mask(entry) & 1);
        entry
    }

    /// The cells that answer with an entry from [`Joiner::find`], be it present or absent.
    pub fn cells(&mut self, entry: u32, separator: u8) -> &[u8] {
        let PaddedText { bytes: padded, length } = self.answers(separator).of(entry);
        &padded[..length]
    }

    /// Writes the answers as lines, or after their rows. Cuts the run down to the rows that it has
    /// answered.
    #[inline(always)]
    pub fn run(&mut self, run: &mut Run<'_>, output: &mut Output) {
        let appends: bool = self.style.appends;
        let separator: u8 = if appends { run.keep_one_separator() } else { self.own_separator() };
        let entries: &mut [u32] = &mut [0; BATCH][..run.len()];
        self.table.index.find_run(run, &mut self.joined_keys, entries);

        let only: Option<RowFilter> = self.style.only;
        self.table.entries.spelled(self.spelling(separator)).prefetch(entries.iter().copied());
        let answers: AnswerTexts<'_> = self.answers(separator);
        let bytes: usize = answers.fit(entries, run);
        let each = entries[..run.len()].iter().map(
            #[inline(always)]
            move |&entry| answers.of(entry),
        );
        match only {
            Some(only) => {
                let is_matched = entries.iter().map(|&entry| absent_mask(entry) == 0);
                merge_only(run, each.zip(is_matched), only, separator, output)
            }
            None if appends => merge(run, each, bytes, separator, output),
            None => push_lines(each, bytes, output),
        }
        let absences = entries[..run.len()].iter().map(|&entry| absent_mask(entry) & 1);
        self.unmatched += u64::from(absences.sum::<u32>());
    }

    fn spelling(&self, separator: u8) -> CellSpelling {
        CellSpelling { separator, has_decimal_commas: self.style.has_decimal_commas }
    }

    fn spell_missing(&mut self, separator: u8) -> &TextArena {
        let text: &str = self.style.missing.unwrap_or_default();
        let cells = std::iter::repeat_n(text, self.table.headings.len());
        let spelling: CellSpelling = self.spelling(separator);
        self.missing.take_if(|(known, _)| *known != spelling);
        let (_, texts) = self.missing.get_or_insert_with(|| {
            let mut texts = TextArena::new();
            push_cells(cells, separator, &mut texts.bytes);
            texts.end_text();
            (spelling, texts.close())
        });
        texts
    }

    fn answers(&mut self, separator: u8) -> AnswerTexts<'_> {
        let present: &TextArena = self.table.entries.spelled(self.spelling(separator));
        let last: usize = present.count() - 1;
        let (absent, place) = if self.table.has_default {
            (present, last)
        } else {
            (self.spell_missing(separator), 0)
        };
        let PaddedText { bytes: of_absent, length: absent_length } = absent.padded(place);
        AnswerTexts {
            bytes: [present.bytes.as_bytes(), of_absent],
            starts: &present.starts,
            absent_length: absent_length as u32,
            longest: present.longest.max(absent.longest),
        }
    }
}

/// The texts for keys that are present, and the one for those that are absent. An index into the
/// pair takes the place of a branch that could not be predicted.
#[derive(Clone, Copy)]
struct AnswerTexts<'a> {
    /// The texts of all entries, and the text for an absent key.
    bytes: [&'a [u8]; 2],
    starts: &'a [u32],
    absent_length: u32,
    longest: usize,
}

impl<'a> AnswerTexts<'a> {
    /// The text for an entry's number, or for all ones.
    #[inline(always)]
    fn of(&self, entry: u32) -> PaddedText<'a> {
        // An absent key reads the first entry's start, which is 0.
        let (absent, number) = (absent_mask(entry), (entry & !absent_mask(entry)) as usize);
        let (end, start) = (self.starts[number + 1], self.starts[number]);
        let length: u32 = ((end - start) & !absent) | (self.absent_length & absent);
        PaddedText {
            bytes: &self.bytes[(absent & 1) as usize][start as usize..],
            length: length as usize,
        }
    }

    /// Cuts the run short if its answers are too long, and returns a bound on the bytes of those
    /// that are left.
    #[inline(always)]
    fn fit(&self, entries: &[u32], run: &mut Run<'_>) -> usize {
        if self.longest * entries.len() <= MAX_BYTES {
            return self.longest * entries.len();
        }
        let mut bytes: usize = 0;
        let fits = |&&entry: &&u32| {
            let has_room: bool = bytes <= MAX_BYTES;
            bytes += usize::from(has_room) * self.of(entry).length;
            has_room
        };
        run.truncate(entries.iter().take_while(fits).count());
        bytes
    }
}
