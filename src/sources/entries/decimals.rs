//! Reads a file's decimals, and checks that their mark is no thousands separator.
//!
//! `1.250` is one and a quarter in English, and 1250 in German. No such cell can tell by itself, so
//! the verdict waits for the end of the file:
//!
//! ```text
//! 1.250  2.5      decimals, since `2.5` can be nothing else
//! 1.250  2.500    taken for decimals, with a note
//! 999    1.250    refused, since a column of thousands looks just so
//! 1.25   2,5      refused, since the marks differ
//! ```

use dabiao_codegen::builder::MAX_FIELDS;
use num::BigRational;

use super::{Elements, Site, SourceCell};
use crate::options::{Message, message};
use crate::sources::{Error, NoteHandler, Place, Remark, Spec, exact};
use crate::text::{Quoted, number};

/// A cell that has a point or a comma, as a message shows it.
struct MarkedCell {
    mark: u8,
    place: Option<Place>,
    quoted: String,
}

/// Reads decimals, and gathers the evidence about their mark.
pub(super) struct DecimalReader {
    /// Whether `--decimal-comma` is given.
    has_promised_commas: bool,
    /// The first cell that has a mark.
    first: Option<MarkedCell>,
    /// Whether the mark is known to be a decimal one.
    is_settled: bool,
    /// For each field, whether it has a cell with a mark, and one such as `999`. Together they are
    /// just what thousands separators look like.
    evidence: [(bool, bool); MAX_FIELDS],
}

impl DecimalReader {
    pub fn new(spec: &Spec) -> Self {
        let (has_promised_commas, evidence) = (spec.decimal_comma, [(false, false); MAX_FIELDS]);
        Self { has_promised_commas, first: None, is_settled: has_promised_commas, evidence }
    }

    /// The exact value of a cell. `what` names the cell in an error.
    pub fn read(
        &mut self,
        cell: &[u8],
        field: usize,
        site: Site<'_>,
        what: impl Fn() -> Message,
    ) -> Result<BigRational, Message> {
        let read = number::read(cell, 10, |numeral| {
            let is_hundreds: bool = numeral.radix == 10 && numeral.whole.len() == 3;
            Ok((
                exact::value(numeral.within_limits()?),
                numeral.mark,
                numeral.may_be_grouped(),
                is_hundreds,
            ))
        });
        let (value, mark, may_be_grouped, is_hundreds) =
            read.map_err(|error| error.fault(what(), cell).message)?;
        let (has_mark, has_hundreds) = &mut self.evidence[field];
        let Some(mark) = mark else {
            *has_hundreds |= is_hundreds;
            return Ok(value);
        };
        let cell = Quoted(cell);
        let first: &MarkedCell = self.first.get_or_insert_with(|| MarkedCell {
            mark,
            place: site.place(),
            quoted: cell.to_string(),
        });
        let conflict: Message = match first {
            _ if self.has_promised_commas && mark == b'.' => {
                message!("{} is given", Spec::DECIMAL_COMMA)
            }
            MarkedCell { place: Some(place), quoted, .. } if mark != first.mark => {
                message!("{place} has {quoted}")
            }
            _ => {
                (*has_mark, self.is_settled) = (true, self.is_settled || !may_be_grouped);
                return Ok(value);
            }
        };
        Err(message!(
            "{} is {cell}, but {}; use one decimal mark, and no thousands separators",
            what(),
            conflict
        ))
    }

    /// The exact value of any source's cell, which has to be a finite number.
    pub fn finite(
        &mut self,
        elements: &dyn Elements,
        at: usize,
        field: usize,
        what: impl Fn() -> Message,
    ) -> Result<BigRational, Error> {
        let not_finite = || message!("{} has to be a finite number", what());
        let number: Result<BigRational, Message> = match elements.cell(at) {
            SourceCell::Number(number) => number.exact().ok_or_else(not_finite),
            SourceCell::Word(_) | SourceCell::Missing => Err(not_finite()),
            SourceCell::Text(text) => self.read(text, field, Site::Among(elements, at), &what),
        };
        number.map_err(|reason| elements.refuse(at, reason))
    }

    /// Gives the verdict once all cells are read. Where every mark could be either, decimals are
    /// taken with a note if they are the likelier reading, and otherwise refused.
    pub fn settle(&self, expects_commas: bool, on_note: NoteHandler<'_>) -> Result<(), Error> {
        let Some(MarkedCell { mark, place, quoted }) =
            self.first.as_ref().filter(|_| !self.is_settled)
        else {
            return Ok(());
        };
        let say = |message: Message| Remark { place: *place, message };
        if (*mark == b'.' || expects_commas) && !self.evidence.contains(&(true, true)) {
            on_note(say(message!(
                "took {quoted} and its like for decimals; if they are thousands, remove the marks"
            )));
            return Ok(());
        }
        let way_out: Message = if *mark == b'.' {
            "end one of them with a further 0".into()
        } else {
            message!("give {}", Spec::DECIMAL_COMMA)
        };
        let message = message!(
            "{quoted} and its like may have thousands separators; remove those, or if they are \
             decimals, {}",
            way_out
        );
        Err(say(message).into())
    }
}
