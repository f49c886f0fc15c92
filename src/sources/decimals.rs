//! A file's decimals, and whether it shows that their mark is no thousands separator.

use dabiao_codegen::builder::MOST_FIELDS;
use num::BigRational;

use super::exact;
use super::placed_cell::PlacedCell;
use crate::text::decimal::{Decimal, Mark};
use crate::text::{Cause, Fault, InputError, Notation, Note, Quoted, Separator};

/// The first cell that has a mark.
#[derive(Clone)]
struct Marked {
    mark: Mark,
    line: u64,
    quoted: String,
    separator: Separator,
}

pub(super) struct Decimals {
    has_promised_commas: bool,
    first: Option<Marked>,
    /// Some cell's mark can only be a decimal one.
    is_settled: bool,
    /// For each wanted column, whether it has a cell with a mark, and one such as `999`. Together
    /// they are just what thousands separators look like.
    has_mark: [bool; MOST_FIELDS],
    has_hundreds: [bool; MOST_FIELDS],
}

impl Decimals {
    pub fn new(notation: Notation) -> Self {
        let has_promised_commas: bool = notation == Notation::DecimalComma;
        let (has_mark, has_hundreds) = ([false; MOST_FIELDS], [false; MOST_FIELDS]);
        let is_settled: bool = has_promised_commas;
        Self { has_promised_commas, first: None, is_settled, has_mark, has_hundreds }
    }

    /// `field` counts the wanted columns, and `what` names the cell.
    pub fn read(
        &mut self,
        PlacedCell { text: cell, line, separator, .. }: PlacedCell<'_>,
        field: usize,
        what: impl Fn() -> String,
    ) -> Result<BigRational, Fault> {
        let decimal: Decimal = match Decimal::parse(cell) {
            Ok(decimal) => decimal,
            Err(error) => {
                return exact::hexadecimal(cell).ok_or_else(|| error.fault(&what(), cell));
            }
        };
        let Some(mark) = decimal.mark else {
            self.has_hundreds[field] |= decimal.digits.len() == 3;
            return Ok(exact::value(decimal));
        };
        let first: &Marked = self.first.get_or_insert_with(|| Marked {
            mark,
            line,
            quoted: Quoted(cell).to_string(),
            separator,
        });
        let conflict: String = if self.has_promised_commas && mark == Mark::Point {
            "--decimal-comma is given".to_owned()
        } else if mark != first.mark {
            format!("line {} has {}", first.line, first.quoted)
        } else {
            self.has_mark[field] = true;
            self.is_settled |= !decimal.may_be_grouped;
            return Ok(exact::value(decimal));
        };
        let message: String = format!(
            "{} is {}, but {conflict}; use one decimal mark, and no thousands separators",
            what(),
            Quoted(cell)
        );
        Err(Fault::new(Cause::Number, message))
    }

    /// Where every mark could be either, the likelier reading gets a note, and any other is
    /// refused.
    pub fn settle(&self) -> Result<Option<Note>, InputError> {
        let Some(Marked { mark, line, quoted, separator }) =
            self.first.clone().filter(|_| !self.is_settled)
        else {
            return Ok(None);
        };
        let looks_grouped: bool =
            self.has_mark.iter().zip(self.has_hundreds).any(|(&mark, hundreds)| mark && hundreds);
        let (is_usual, way_out): (bool, &str) = match mark {
            Mark::Point => (true, "end one of them with a further 0"),
            Mark::Comma => (separator == Separator::Semicolon, "give --decimal-comma"),
        };
        if is_usual && !looks_grouped {
            let message: String = format!(
                "took {quoted} and its like for decimals; if they are thousands, remove the marks"
            );
            return Ok(Some(Note::new(line, message)));
        }
        let message: String = format!(
            "{quoted} and its like may have thousands separators; remove those, or if they are \
             decimals, {way_out}"
        );
        Err(Fault::new(Cause::Number, message).on_line(line))
    }
}
