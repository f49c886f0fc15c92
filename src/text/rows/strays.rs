//! Lines that are not plainly rows of the header: comments, empty rows, further headers, and rows
//! with rules of their own.

use std::sync::Arc;

use super::Rows;
use crate::text::header::{Origin, Picked};
use crate::text::line::trimmed;
use crate::text::number::is_numeric;
use crate::text::step::Step;
use crate::text::vocabulary::has_clear_comment;
use crate::text::{
    Cause, Event, Fault, Header, InputError, Line, MOST_COLUMNS, Note, Quoted, Separator,
    Vocabulary, Wanted, preamble,
};

impl Rows<'_> {
    /// Decides on a line that starts as a comment and fits the header. Unless the user has said
    /// which it is, `# 7` is taken for a row put out of use, and `# of wins` for text.
    pub(super) fn is_row_despite_hash(
        &self,
        cells: Line<'_>,
        step: &mut Step<'_>,
    ) -> Result<bool, InputError> {
        if self.request.has_comments.is_some() {
            return Ok(false);
        }
        let first = cells.texts().next().unwrap_or_default();
        let after_hash = trimmed(first.strip_prefix(b"#").unwrap_or(first));
        if cells.separator == Separator::Tab && cells.text.starts_with(b"#\t") {
            return Ok(true);
        }
        let Vocabulary { has_texts, has_text_keys, .. } = self.request.vocabulary;
        let is_put_out: bool =
            after_hash.is_empty() || after_hash.starts_with(b"\"") || is_numeric(after_hash);
        let is_row: bool = !(is_put_out || has_texts || has_text_keys);
        if !(is_row && cells.has_open_quote()) {
            let taken_for = if is_row { "a row" } else { "a comment" };
            let message = format!(
                "{} could be a comment or a row, and looks more like {taken_for}; say which with \
                 --comments or --no-comments",
                Quoted(cells.text)
            );
            step.doubt(Cause::Line, message)?;
        }
        Ok(is_row)
    }

    /// Reads a line by its own rules. `by_header` is how the header would have split it.
    pub(super) fn read_alone(
        &mut self,
        by_header: Option<(Line<'_>, Picked<'_>)>,
        step: &mut Step<'_>,
    ) -> Result<(), InputError> {
        let (text, mut scratch) = (step.raw.text(), Vec::<u8>::new());
        let line = self.request.scan(text, &mut scratch);
        let cells = if self.keeps_tabs(line) { line } else { line.untabbed() };
        let picked = Picked::from(cells, self.header());
        if picked.width == 0 {
            return self.read_blank(line, step);
        }
        let vocabulary: Vocabulary<'_> = self.request.vocabulary;
        let is_value = |cell: &[u8]| is_numeric(cell) || vocabulary.admits(cell);
        let has_numbers = match self.header() {
            Some(header) => header.has_cells(&picked, is_value),
            None => picked.wanted[0].is_some_and(is_value),
        };
        if (!has_numbers || vocabulary.has_labels) && self.read_repeated_header(line, step)? {
            return Ok(());
        }
        if vocabulary.has_labels && line.had_comment {
            if let Some((split, as_split)) =
                by_header.filter(|&(split, _)| self.has_hash_inside(split))
            {
                return self.tell_row(split, as_split, step);
            }
            self.doubt_comment(cells, by_header.map(|(split, _)| split), step)?;
        }
        if let (Some(header), Some((split, as_split))) = (self.header(), by_header) {
            // With all its cells in place, a line's other punctuation is text.
            let is_whole = as_split.cells == header.cells && header.cells > 1;
            let has_text = header.columns.len() < header.width && !line.had_comment;
            let stays_split = !has_numbers || (has_text && header.separator != Separator::Blanks);
            if is_whole && stays_split {
                return self.tell_row(split, as_split, step);
            }
        }
        self.tell_row(cells, picked, step)
    }

    fn fills_header(&self, split: Line<'_>) -> bool {
        self.header().is_some_and(|header| {
            header.is_written()
                && header.separator != Separator::Blanks
                && split.cells().count() == header.cells
        })
    }

    /// Whether the row has all its cells only if its first `#` is text.
    fn has_hash_inside(&self, split: Line<'_>) -> bool {
        let after_hash = split.texts().skip_while(|cell| !has_clear_comment(cell));
        self.fills_header(split) && after_hash.count() > 1
    }

    /// What follows a label may be the rest of it, as in `Pump # 2`. `cells` are those before it.
    fn doubt_comment(
        &self,
        cells: Line<'_>,
        split: Option<Line<'_>>,
        step: &mut Step<'_>,
    ) -> Result<(), InputError> {
        let Some((column, last)) = cells.cells().enumerate().last() else { return Ok(()) };
        let has_texts: bool = self.request.vocabulary.has_texts;
        let is_label: bool = self.header().is_none_or(|header| header.field_in(column).is_some())
            && last.quoted.is_none()
            && !last.text.is_empty()
            && (has_texts || !self.request.vocabulary.is_value(last.text));
        if !is_label || self.request.has_comments.is_some() {
            return Ok(());
        }
        let message: String = format!(
            "the `#` after {} may start a comment, or be part of the {}; say which with \
             --comments or --no-comments",
            Quoted(last.text),
            if has_texts { "text" } else { "label" }
        );
        // A number is more often part of a name than a comment of its own.
        let is_numbered = |split: Line<'_>| {
            let after_hash = split.text.split(|&byte| byte == b'#').skip(1);
            after_hash.map(trimmed).any(|rest| rest.first().is_some_and(u8::is_ascii_digit))
        };
        if has_texts || split.is_some_and(|split| self.fills_header(split) && is_numbered(split)) {
            return Err(Fault::new(Cause::Line, message).on_line(step.number));
        }
        step.tell(Event::Note(Note::new(step.number, message + "; it was taken for a comment")))
    }

    /// Tabs are mere blanks, except under a tabbed header or where they show a missing value.
    fn keeps_tabs(&self, line: Line<'_>) -> bool {
        if let Some(header) = self.header() {
            return header.separator == Separator::Tab;
        }
        let vocabulary: Vocabulary<'_> = self.request.vocabulary;
        if vocabulary.has_labels || vocabulary.takes_empty() {
            return true;
        }
        let wanted = self.request.columns.len();
        self.request.takes_missing
            && line.cells().count() == wanted
            && line.untabbed().width() < wanted
    }

    /// Takes the line if it is a header, or the title again, as `cat` leaves them between files.
    pub(super) fn read_repeated_header(
        &mut self,
        line: Line<'_>,
        step: &mut Step<'_>,
    ) -> Result<bool, InputError> {
        if self.request.vocabulary.has_text_keys || self.request.vocabulary.has_texts {
            return Ok(false);
        }
        let (number, text) = (step.number, step.raw.text());
        let named =
            Header::named_in(text, line, self.request).map_err(|fault| fault.on_line(number))?;
        let same = self.header.as_deref().filter(|header| header.is_written()).and_then(|header| {
            let reading = [Line::split(text, header.separator), line]
                .into_iter()
                .find(|reading| reading.text == header.text)?;
            Some((header.clone(), reading))
        });
        if let Some((header, reading)) = named.or(same) {
            reading.check_quotes().map_err(|fault| fault.on_line(number))?;
            step.tell_header(&header, reading)?;
            (self.header, self.is_header_new) = (Some(Arc::new(header)), true);
            self.empty_row = None;
            return Ok(true);
        }
        if self.title.as_deref() != Some(text) {
            return Ok(false);
        }
        step.tell(Event::Note(Note::of_title(number, line.text)))?;
        step.pass_over().map(|()| true)
    }

    fn read_blank(&mut self, line: Line<'_>, step: &mut Step<'_>) -> Result<(), InputError> {
        if line.had_comment {
            return self.read_comment(step);
        }
        let width = match (self.header(), self.request.wanted) {
            (Some(header), _) => header.cells,
            (None, Wanted::EveryCell) => self.last_width,
            (None, _) => self.request.columns.len(),
        };
        let takes_empty: bool = self.request.vocabulary.takes_empty();
        // A first row has none before it to be as wide as.
        let width: usize =
            if takes_empty && width == 0 { line.cells().count().max(1) } else { width };
        let is_row_wide = line.cells().count().max(1) == width;
        if is_row_wide && (self.request.takes_missing || takes_empty) {
            let picked =
                Picked { wanted: [Some(b""); MOST_COLUMNS], cells: width, width, is_open: false };
            return self.tell_row(line, picked, step);
        }
        if line.is_one_empty_cell() {
            return Err(preamble::only_cell_is_empty().on_line(step.number));
        }
        if is_row_wide {
            self.empty_row.get_or_insert(step.number);
        }
        step.pass_over()
    }

    /// Under a header that was a comment, another such comment is the next file's header.
    fn read_comment(&mut self, step: &mut Step<'_>) -> Result<(), InputError> {
        let current = self.header.as_deref().filter(|header| header.origin == Origin::Comment);
        let next = current.and_then(|current| {
            let next = Header::in_comment(step.raw.text(), self.request)?;
            (next.cells == current.cells).then_some(Header { separator: current.separator, ..next })
        });
        let Some(header) = next else { return step.pass_over() };
        step.tell_header(&header, Line::split(step.raw.text(), header.separator))?;
        self.header = Some(Arc::new(header));
        Ok(())
    }
}
