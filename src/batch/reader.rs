//! The scalar reader, which defines the input rules. Kernels only ever get ahead of it.

use super::form::{Answerer, Form, MOST_FIELDS, Query};
use super::header::{self, Header};
use super::kernel::{Kernel, Processor};
use super::output::Output;
use crate::text::{
    Cause, Cursor, Fault, Gap, InputError, Line, MAX_LINE_BYTES, Quoted, SkippedTitle, number,
};

#[derive(Clone, Copy)]
struct Count {
    queries: u64,
    line: u64,
}

/// The first line of a query that takes two.
#[derive(Clone, Copy)]
struct Half {
    numbers: [u32; MOST_FIELDS],
    line: u64,
}

#[derive(Clone)]
pub(super) struct Reader<'a> {
    answerer: &'a dyn Answerer,
    form: &'static Form,
    kernel: Option<Kernel>,
    on_title: &'a (dyn Fn(&SkippedTitle) + Sync),
    header: Option<Header>,
    count: Option<Count>,
    half: Option<Half>,
    gap: Gap,
    /// A query has begun, so no title, header or count can follow.
    pub is_settled: bool,
    lines: u64,
    pub queries: u64,
    pub titles: u64,
}

impl<'a> Reader<'a> {
    pub fn new(
        answerer: &'a dyn Answerer,
        processor: Option<Processor>,
        on_title: &'a (dyn Fn(&SkippedTitle) + Sync),
    ) -> Self {
        Self {
            answerer,
            form: answerer.form(),
            kernel: processor.and_then(|processor| answerer.kernel(processor)),
            on_title,
            header: None,
            count: None,
            half: None,
            gap: Gap::default(),
            is_settled: false,
            lines: 0,
            queries: 0,
            titles: 0,
        }
    }

    /// Answers every line. After an error, `cursor` is just past the line at fault.
    pub fn read(&mut self, cursor: &mut Cursor<'_>, output: &mut Output) -> Result<(), InputError> {
        let mut scratch: Vec<u8> = Vec::new();
        loop {
            if self.is_settled && self.half.is_none() {
                self.run_kernel(cursor, output);
            }
            let Some(raw) = cursor.next_line() else { return Ok(()) };
            self.lines += 1;
            let number = self.lines;
            let here = |fault: Fault| fault.on_line(number);
            let line = Line::scan(raw, MAX_LINE_BYTES, &mut scratch).map_err(here)?;
            if !self.is_settled && self.read_preamble(line).map_err(here)? {
                self.gap.forgive();
            } else {
                self.gap.observe(line, number, !self.is_settled && self.header.is_none())?;
                self.read_row(line, output).map_err(here)?;
            }
        }
    }

    /// Checks that the input may end here.
    pub fn finish(&self) -> Result<(), InputError> {
        self.gap.check()?;
        if let Some(half) = self.half {
            let message = format!("the input ends before this query's {}", self.second_line());
            return Err(Fault::new(Cause::Fields, message).on_line(half.line));
        }
        match self.count {
            Some(Count { queries, line }) if queries != self.queries => {
                let message =
                    format!("the count is {queries}, but the input ends after {}", self.queries);
                Err(Fault::new(Cause::Count, message).on_line(line))
            }
            _ => Ok(()),
        }
    }

    /// A reader for a later block, which assumes that the block starts between two queries.
    pub fn draft(&self) -> Self {
        Self { count: None, half: None, lines: 0, queries: 0, ..self.clone() }
    }

    /// Whether no query has been begun, as is so for a draft until it has read one.
    pub fn is_fresh(&self) -> bool {
        self.queries == 0 && self.half.is_none()
    }

    /// Moves past the lines that a draft has read, unless it would have read them differently.
    pub fn adopt(&mut self, draft: &Self) -> bool {
        let begun = draft.queries + u64::from(draft.half.is_some());
        if self.half.is_some() || !self.count_allows(begun) {
            return false;
        }
        self.half = draft.half.map(|half| Half { line: self.lines + half.line, ..half });
        self.lines += draft.lines;
        self.queries += draft.queries;
        true
    }

    fn count_allows(&self, more: u64) -> bool {
        self.count.is_none_or(|count| self.queries + more <= count.queries)
    }

    fn run_kernel(&mut self, cursor: &mut Cursor<'_>, output: &mut Output) {
        let Some(kernel) = self.kernel else { return };
        let (start, written) = (*cursor, output.len());
        let progress = kernel.run(cursor, self.header.as_ref(), output);
        if self.count_allows(progress.queries) {
            self.lines += progress.lines;
            self.queries += progress.queries;
        } else {
            // The error is near, and it takes this reader to find its line.
            (*cursor, self.kernel) = (start, None);
            output.truncate(written);
        }
    }

    fn read_row(&mut self, line: Line<'_>, output: &mut Output) -> Result<(), Fault> {
        line.check_quotes()?;
        let (cells, width) = self.cells(line);
        if width == 0 {
            return Ok(());
        }
        if !self.is_settled && self.count.is_none() && width == 1 && self.form.may_have_count() {
            return self.read_count(line);
        }
        self.is_settled = true;
        if let Some(Count { queries, line }) = self.count.filter(|_| !self.count_allows(1)) {
            let message = format!(
                "there are more queries than the count of {queries} at the top (line {line})"
            );
            return Err(Fault::new(Cause::Count, message));
        }

        let (first, given) = self.fields_given(line, width)?;
        let mut query = Query::default();
        if let Some(half) = self.half {
            query.numbers = half.numbers;
        }
        self.form.parse(first, &cells[..given], &mut query)?;
        if first + given < self.form.fields.len() {
            self.half = Some(Half { numbers: query.numbers, line: self.lines });
            return Ok(());
        }
        self.answerer.answer(&query, output)?;
        self.half = None;
        self.queries += 1;
        Ok(())
    }

    /// Returns whether the line was a header or a title.
    fn read_preamble(&mut self, line: Line<'_>) -> Result<bool, Fault> {
        line.check_is_text()?;
        if self.header.is_some() {
            return Ok(false);
        }
        if let Some(header) = Header::recognise(line, self.form)? {
            self.header = Some(header);
            return Ok(true);
        }
        if self.count.is_some() || !line.reads_as_title() {
            return Ok(false);
        }
        header::check_title(line, self.form)?;
        self.titles += 1;
        (self.on_title)(&SkippedTitle::new(self.lines, line.text));
        Ok(true)
    }

    fn read_count(&mut self, line: Line<'_>) -> Result<(), Fault> {
        let cell = line.fields().find(|field| !field.is_empty()).unwrap_or_default();
        let digits =
            number::digits(cell).map_err(|flaw| flaw.fault("the count of queries", cell))?;
        let too_large =
            || Fault::new(Cause::Count, format!("the count {} is too large", Quoted(cell)));
        let queries = number::value(digits).ok_or_else(too_large)?;
        self.count = Some(Count { queries, line: self.lines });
        Ok(())
    }

    /// The cells that are used, in the order of the fields, and the width of the row.
    fn cells<'l>(&self, line: Line<'l>) -> ([&'l [u8]; MOST_FIELDS], usize) {
        let is_tabbed = self.header.as_ref().is_some_and(|header| header.is_tabbed);
        let line = if is_tabbed { line } else { line.untabbed() };
        let (mut cells, mut width): ([&[u8]; MOST_FIELDS], usize) = Default::default();
        for (column, cell) in line.fields().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            width = column + 1;
            let field = match &self.header {
                Some(header) => header.field_in(column),
                None => Some(column).filter(|&column| column < MOST_FIELDS),
            };
            if let Some(field) = field {
                cells[field] = cell;
            }
        }
        (cells, width)
    }

    /// Which field a row of this width starts with, and how many it gives.
    fn fields_given(&self, line: Line<'_>, width: usize) -> Result<(usize, usize), Fault> {
        let (all, names) = (self.form.fields.len(), || self.form.names().join(" "));
        let expected = match (&self.header, self.half, self.form.first_line) {
            (Some(header), ..) if width <= header.width => return Ok((0, all)),
            (Some(header), ..) => format!("the header has {}", header.width),
            (None, Some(_), Some(first)) if first + width == all => return Ok((first, width)),
            (None, Some(_), _) => format!("the query above still needs its {}", self.second_line()),
            (None, None, first) if width == all || Some(width) == first => return Ok((0, width)),
            (None, None, Some(first)) => {
                format!("a query has {all} ({}), or {first} and then {}", names(), all - first)
            }
            (None, None, None) => format!("a query has {all} ({})", names()),
        };
        let (text, plural) = (Quoted(line.text), if width == 1 { "" } else { "s" });
        Err(Fault::new(Cause::Fields, format!("{text} has {width} field{plural}, but {expected}")))
    }

    fn second_line(&self) -> String {
        self.form.names()[self.form.first_line.unwrap_or(0)..].join(" and ")
    }
}
