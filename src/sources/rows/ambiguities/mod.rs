//! Signs that a table's rows, though each can be read, were not meant as they were read.
//!
//! The sniffer sees only the start of a file, and these checks take all of it. `998`, `999` and
//! `1,000` are a column of numbers with a thousands comma, and only the third line shows that. Read
//! as they stand, they would make the table 998, 999, 1, 0.
//!
//! `widths` compares each row with the one before, `groupings` asks whether every row could be one
//! number, and `margins` looks at the first row, the last one, and the columns that are not taken.
//!
//! Nothing is corrected. An ambiguity is an error that says how to settle it. With `--shape` it is
//! only a note, since a wrong reading would have given the wrong count.

mod groupings;
mod margins;
mod widths;

use std::collections::BTreeMap;

use super::Sheet;
use crate::options::{Message, message};
use crate::sources::Spec;
use crate::text::{Cause, CellKind, Fault, Hints, InputError, Note, ReadRequest, Row, Separator};
use groupings::{Groupings, has_no_break_group};
use margins::{SharedColumn, Sizes, Totals};
use widths::Widths;

/// A way in which rows may have been misread. Of several, the one that is declared first is
/// reported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ambiguity {
    ThousandsCommas,
    ThousandsSpaces,
    DecimalCommas,
    EmptyCell,
    SplitNumber,
    Totals,
    SplitWords,
    TrailingSeparator,
    Sizes,
}

/// An ambiguity, and the line that shows it.
type Sighting = (Ambiguity, u64);

impl Ambiguity {
    fn message(self) -> Message {
        match self {
            Self::ThousandsCommas => "these commas may be thousands separators; remove them".into(),
            Self::ThousandsSpaces => "these spaces may be thousands separators; remove them".into(),
            Self::DecimalCommas => message!(
                "these may be decimal commas; if so, give {} and {}",
                Spec::DECIMAL_COMMA,
                Spec::SCALE
            ),
            Self::EmptyCell => {
                "this row has an empty cell where its neighbour has a value; fill it".into()
            }
            Self::SplitNumber => message!(
                "this row is wider than others, so a separator may have split a number; remove it, \
                 or add a header"
            ),
            Self::Totals => "this last row may hold totals rather than a value; remove it".into(),
            Self::SplitWords => message!(
                "a blank may have split a value in this row; put it in quotes, or give {}",
                Hints::DELIMITER
            ),
            Self::TrailingSeparator => {
                "every row up to here ends in a separator, which adds an empty cell; remove it"
                    .into()
            }
            Self::Sizes => message!(
                "this row may give the size of what follows; if so, put `# ` before it, and if not, \
                 give {}",
                Hints::HEADER.negated()
            ),
        }
    }
}

/// All the checks, which see each row in turn.
#[derive(Default)]
pub(super) struct Ambiguities {
    /// The first line that shows each ambiguity.
    first_lines: BTreeMap<Ambiguity, u64>,
    widths: Widths,
    groupings: Groupings,
    sizes: Sizes,
    totals: Totals,
    shared: SharedColumn,
}

impl Ambiguities {
    fn record(&mut self, sighting: Option<Sighting>) {
        if let Some((ambiguity, line)) = sighting {
            self.first_lines.entry(ambiguity).or_insert(line);
        }
    }

    /// Shows a row to each check that applies. Only `SharedColumn` can fail at once.
    pub fn observe(
        &mut self,
        row: &Row<'_>,
        request: &ReadRequest<'_>,
        spec: &Spec,
    ) -> Result<(), Fault> {
        let (dialect, is_by_blanks) = (row.dialect, row.line.separator == Separator::BLANKS);
        if is_by_blanks && has_no_break_group(row.raw.text()) {
            self.record(Some((Ambiguity::ThousandsSpaces, row.number)));
        }
        let sighting: Option<Sighting> = self.widths.observe(row, request);
        self.record(sighting);
        if !request.is_list() {
            return Ok(());
        }
        if dialect.values.is_typed() && (dialect.header.is_none() || dialect.columns.is_none()) {
            self.groupings.observe(row, request.notation);
            self.sizes.observe(row, spec);
        }
        if dialect.columns.is_some() {
            self.totals.observe(row);
            return self.shared.check(row, request, spec);
        }
        // Nobody has said that the words are labels, so they may as well be phrases.
        let has_words: bool =
            request.vocabulary.values == CellKind::Any && !dialect.values.is_typed();
        if has_words && is_by_blanks && row.width > 1 && spec.hints.delimiter.is_none() {
            self.record(Some((Ambiguity::SplitWords, row.number)));
        }
        Ok(())
    }

    /// Gives the verdict at the end of the file: an error for the first ambiguity, unless a count
    /// has shown that all is well. Otherwise returns the notes to give.
    pub fn settle(
        mut self,
        sheet: &Sheet,
        request: &ReadRequest<'_>,
        spec: &Spec,
    ) -> Result<Vec<Note>, InputError> {
        let mut notes: Vec<Note> = self.sizes.notes(request);
        self.record(self.sizes.sighting());
        self.record(self.widths.sighting());
        self.record(self.totals.sighting(sheet));
        self.record(self.groupings.sighting(request, spec));
        for (ambiguity, line) in self.first_lines {
            notes.push(request.ambiguity(line, Cause::Number, ambiguity.message())?);
        }
        Ok(notes)
    }
}
