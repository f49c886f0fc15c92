//! One thread's use of a table: from keys to their texts, a stage at a time.

use super::Table;
use super::index::prefetch_each;
use super::texts::{PIECE, Spelling, Texts};
use crate::batch::cells::push_cells;
use crate::batch::output::Output;
use crate::batch::printer::Style;
use crate::batch::query_format::MOST_AXES;
use crate::text::kernel::{BATCH, Run};
use crate::vector::{InstructionSet, Native};

/// A run is cut short once its answers pass this, which bounds the memory.
const MOST_BYTES: usize = 1 << 18;

pub(crate) struct Join<'a> {
    table: &'a Table,
    style: Style<'a>,
    /// The one answer that says that a value is missing, in each spelling that has been asked for.
    missing: [Option<Texts>; Spelling::COUNT],
    lengths: [u32; BATCH],
}

impl<'a> Join<'a> {
    pub fn new(table: &'a Table, style: Style<'a>) -> Box<Self> {
        Box::new(Self { table, style, missing: Default::default(), lengths: [0; BATCH] })
    }

    /// What goes between the cells of an answer that joins no row.
    pub fn own_separator(&self) -> u8 {
        match self.table.separator {
            b',' if self.style.has_decimal_commas => b';',
            separator => separator,
        }
    }

    pub fn missing(&mut self, separator: u8) -> &[u8] {
        self.spell_missing(separator).get(0)
    }

    pub fn one(&mut self, keys: &[i128; MOST_AXES], separator: u8) -> &[u8] {
        let mut entry: [u32; 1] = [0];
        self.table.index.find::<1>(|axis| &keys[axis..=axis], &mut entry);
        let (texts, number) = self.answers(separator).of(entry[0]);
        texts.get(number)
    }

    /// Writes a line for each row, and returns their lengths without the line feeds. Cuts the run
    /// down to the rows that it has answered.
    #[inline(always)]
    pub fn run(&mut self, run: &mut Run<'_>, separator: u8, lines: &mut Output) -> &[u32] {
        let entries: &mut [u32] = &mut [0; BATCH][..run.len()];
        self.table.index.find::<BATCH>(|axis| run.keys(axis), entries);

        let answers: Answers<'_> = self.answers(separator);
        let [present, _] = answers.texts;
        prefetch_each(&present.starts, entries.iter().map(|&entry| entry as usize));
        let (mut texts, mut lengths) = ([&[][..]; BATCH], [0_u32; BATCH]);
        let mut bytes: usize = 0;
        for ((text, length), &entry) in texts.iter_mut().zip(&mut lengths).zip(&*entries) {
            let (all, number) = answers.of(entry);
            let (end, start) = (all.starts[number + 1], all.starts[number]);
            (*text, *length) = (&all.bytes.as_bytes()[start as usize..], end - start);
            Native::prefetch(&text[0]);
            bytes += *length as usize + 1;
        }
        while bytes > MOST_BYTES && run.len() > 1 {
            bytes -= lengths[run.len() - 1] as usize + 1;
            run.truncate(run.len() - 1);
        }

        let (room, mut written) = (lines.room(bytes + PIECE), 0_usize);
        for (text, &length) in texts.iter().zip(&lengths[..run.len()]) {
            let length: usize = length as usize;
            if length < PIECE {
                let piece: &mut [u8] = &mut room[written..][..PIECE];
                piece.copy_from_slice(&text[..PIECE]);
                piece[length] = b'\n';
            } else {
                room[written..][..length].copy_from_slice(&text[..length]);
                room[written + length] = b'\n';
            }
            written += length + 1;
        }
        lines.advance(written);
        self.lengths = lengths;
        &self.lengths[..run.len()]
    }

    fn spelling(&self, separator: u8) -> Spelling {
        Spelling { separator, has_decimal_commas: self.style.has_decimal_commas }
    }

    fn spell_missing(&mut self, separator: u8) -> &Texts {
        let text: &str = self.style.missing.unwrap_or_default();
        let cells = std::iter::repeat_n(text, self.table.headings.len());
        self.missing[self.spelling(separator).number()].get_or_insert_with(|| {
            let mut texts = Texts::new();
            push_cells(cells, separator, &mut texts.bytes);
            texts.end_text();
            texts.close()
        })
    }

    fn answers(&mut self, separator: u8) -> Answers<'_> {
        let present: &Texts = self.table.entries.spelled(self.spelling(separator));
        match self.table.has_default {
            true => Answers { texts: [present; 2], last: [present.count() - 1; 2] },
            false => Answers {
                texts: [present, self.spell_missing(separator)],
                last: [present.count() - 1, 0],
            },
        }
    }
}

/// The texts for the keys that are present, and for those that are absent. An index into these
/// takes the place of a branch that could not be predicted.
#[derive(Clone, Copy)]
struct Answers<'a> {
    texts: [&'a Texts; 2],
    last: [usize; 2],
}

impl<'a> Answers<'a> {
    #[inline(always)]
    fn of(&self, entry: u32) -> (&'a Texts, usize) {
        let is_absent: usize = (entry >> (u32::BITS - 1)) as usize;
        (self.texts[is_absent], (entry as usize).min(self.last[is_absent]))
    }
}
