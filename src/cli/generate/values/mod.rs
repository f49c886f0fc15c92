//! Reads the values of a user's table: all the numbers in a file, or one column of them.

mod doubts;
mod integer;

use std::io::Read;

use dabiao_codegen::MAX_ENTRIES;

use self::doubts::Doubts;
use self::integer::{is_numeric, parse};
use crate::cli::failure::note;
use crate::text::lines::Lines;
use crate::text::number::is_stand_in;
use crate::text::{Cause, Fault, Gap, InputError, Line, Quoted, Separator, SkippedTitle};

/// A whole table may be on one line.
const LONGEST_LINE: usize = 256 << 20;

/// A file with more lines of words than this before its first number is not a table.
const MOST_TITLES: usize = 1000;

/// Which numbers of a row are wanted.
#[derive(Clone, Copy)]
enum Wanted<'a> {
    All,
    /// The column with this header, which has not been found yet.
    Named(&'a str),
    Column(usize),
}

/// A line of words above the data. Only the first row can show whether it was more than a title.
struct Title {
    skipped: SkippedTitle,
    separator: Separator,
    width: usize,
    has_number: bool,
}

/// What the rows of one column must agree with: the header, or else the first row.
#[derive(Clone, Copy)]
struct Frame {
    separator: Separator,
    width: Option<usize>,
}

struct Reader<'a> {
    wanted: Wanted<'a>,
    shape: Option<&'a [usize]>,
    most_values: usize,
    line: u64,
    titles: Vec<Title>,
    frame: Option<Frame>,
    gap: Gap,
    values: Vec<i128>,
    extremes: (i128, i128),
    doubts: Doubts,
}

/// The error says where and why.
pub(super) fn read(
    input: impl Read,
    column: Option<&str>,
    shape: Option<&[usize]>,
) -> Result<Vec<i128>, String> {
    let wanted = match column.map(|column| (column, column.parse::<usize>())) {
        None => Wanted::All,
        Some((_, Ok(0))) => return Err("columns are numbered from 1".to_owned()),
        Some((_, Ok(number))) => Wanted::Column(number - 1),
        Some((name, Err(_))) => Wanted::Named(name),
    };
    let mut reader = Reader {
        wanted,
        shape,
        most_values: shape.map_or(MAX_ENTRIES, |sizes| sizes.iter().product()),
        line: 0,
        titles: Vec::new(),
        frame: None,
        gap: Gap::default(),
        values: Vec::new(),
        extremes: (0, 0),
        doubts: Doubts::default(),
    };
    let mut lines = Lines::new(input, LONGEST_LINE);
    while let Some(line) = lines.next().map_err(|error| format!("cannot read it: {error}"))? {
        reader.line += 1;
        reader.read_line(line).map_err(|error| error.to_string())?;
    }
    reader.finish().map_err(|error| error.to_string())
}

pub(super) fn shape_text(sizes: &[usize]) -> String {
    sizes.iter().map(usize::to_string).collect::<Vec<String>>().join(",")
}

impl Reader<'_> {
    fn read_line(&mut self, line: Result<Line<'_>, Fault>) -> Result<(), InputError> {
        let number = self.line;
        let here = |fault: Fault| fault.on_line(number);
        let mut line = line.map_err(here)?;
        let (is_blank, is_at_top) = (line.fields().all(<[u8]>::is_empty), self.values.is_empty());
        if is_at_top && !is_blank && self.read_preamble(line).map_err(here)? {
            self.gap.forgive();
            return Ok(());
        }
        self.gap.observe(line, number, is_at_top && self.frame.is_none())?;
        if is_blank {
            return Ok(());
        }
        if is_at_top {
            self.settle_titles(line.untabbed().width())?;
        }
        line.check_quotes().map_err(here)?;
        if let Wanted::Column(column) = self.wanted {
            let frame = *self.frame.get_or_insert(Frame { separator: line.separator, width: None });
            if frame.separator != Separator::Tab {
                line = line.untabbed();
            }
            frame.check(line).map_err(here)?;
            return self.push(line.fields().nth(column).unwrap_or_default(), column).map_err(here);
        }
        let (line, before) = (line.untabbed(), self.values.len());
        for (column, field) in line.fields().take(line.width()).enumerate() {
            self.push(field, column).map_err(here)?;
        }
        self.doubts.observe(line, self.values.len() - before, number);
        Ok(())
    }

    /// Returns whether the line was a header or a title.
    fn read_preamble(&mut self, line: Line<'_>) -> Result<bool, Fault> {
        line.check_is_text()?;
        let is_title = match self.wanted {
            Wanted::All => line.reads_as_title(),
            Wanted::Column(_) if self.frame.is_some() => false,
            Wanted::Column(column) => {
                let is_value = |cell: &[u8]| is_numeric(cell) || is_stand_in(cell);
                line.reads_as_title() && !line.fields().nth(column).is_some_and(is_value)
            }
            Wanted::Named(name) => {
                if let Some((columns, header)) = line.header_naming(&[name])? {
                    self.titles.drain(..).for_each(|title| note(title.skipped));
                    self.wanted = Wanted::Column(columns[0]);
                    self.frame =
                        Some(Frame { separator: header.separator, width: Some(header.width()) });
                    return Ok(true);
                }
                if !line.reads_as_title() {
                    return Err(self.nothing_found());
                }
                true
            }
        };
        if is_title && self.titles.len() == MOST_TITLES {
            return Err(self.nothing_found());
        }
        if is_title {
            let skipped = SkippedTitle::new(self.line, line.text);
            let has_number = line.untabbed().fields().any(is_numeric);
            self.titles.push(Title {
                skipped,
                separator: line.separator,
                width: line.width(),
                has_number,
            });
        }
        Ok(is_title)
    }

    /// Passes over the titles, unless one may be a row, or a header that makes the values doubtful.
    fn settle_titles(&mut self, row_width: usize) -> Result<(), InputError> {
        if let (Wanted::Column(column), Some(last)) = (self.wanted, self.titles.last()) {
            let is_header = last.separator != Separator::Blanks && last.width > column.max(1);
            self.frame =
                is_header.then_some(Frame { separator: last.separator, width: Some(last.width) });
        }
        let is_matrix =
            self.shape.is_some_and(|sizes| sizes.len() > 1 && sizes.last() == Some(&row_width));
        let takes_every_column = matches!(self.wanted, Wanted::All) && row_width > 1 && !is_matrix;
        let mut has_header = false;
        for Title { skipped, separator, width, has_number } in self.titles.drain(..) {
            let is_row_wide = width == row_width;
            let has_cells = is_row_wide || separator != Separator::Blanks;
            let doubt = if (is_row_wide && has_number) || (has_header && has_cells) {
                "looks like a row with a mistyped or missing value"
            } else if is_row_wide && takes_every_column {
                "looks like a header, so pick one column with --column"
            } else {
                has_header |= is_row_wide && width > 1;
                note(skipped);
                continue;
            };
            let message = format!("this {doubt}; if it is a title, put `# ` before it");
            return Err(Fault::new(Cause::Header, message).on_line(skipped.line()));
        }
        Ok(())
    }

    fn push(&mut self, field: &[u8], column: usize) -> Result<(), Fault> {
        let what = || format!("the value in column {}", column + 1);
        let refuse = |reason: &str| {
            Fault::new(Cause::Range, format!("{} is {}, {reason}", what(), Quoted(field)))
        };
        let value = parse(field).map_err(|flaw| flaw.fault(&what(), field))?;
        let value = value.ok_or_else(|| refuse("which does not fit in 64 bits"))?;
        self.extremes = (self.extremes.0.min(value), self.extremes.1.max(value));
        if self.extremes.0 < 0 && self.extremes.1 > i64::MAX.into() {
            return Err(refuse(
                "but no 64-bit type holds both negative values and ones above 2^63 - 1",
            ));
        }
        if self.values.len() == self.most_values {
            return Err(Fault::new(
                Cause::Count,
                format!("there are more values than {}", self.capacity()),
            ));
        }
        self.values.push(value);
        Ok(())
    }

    fn capacity(&self) -> String {
        match self.shape {
            Some(sizes) => format!("the {} of --shape {}", self.most_values, shape_text(sizes)),
            None => format!("the limit of {MAX_ENTRIES} (2^24)"),
        }
    }

    fn nothing_found(&self) -> Fault {
        match self.wanted {
            Wanted::Named(name) => {
                let name = Quoted(name.as_bytes());
                Fault::new(Cause::Header, format!("no header up to here has a column named {name}"))
            }
            _ => Fault::new(Cause::Count, "there are no values up to here"),
        }
    }

    fn finish(self) -> Result<Vec<i128>, InputError> {
        if self.values.is_empty() {
            return Err(self.nothing_found().on_line(self.line.max(1)));
        }
        if self.shape.is_none() {
            self.doubts.settle(self.values.len())?;
        } else if self.values.len() < self.most_values {
            let message = format!(
                "the file ends after {} values, short of {}",
                self.values.len(),
                self.capacity()
            );
            return Err(Fault::new(Cause::Count, message).on_line(self.line));
        }
        Ok(self.values)
    }
}

impl Frame {
    fn check(self, row: Line<'_>) -> Result<(), Fault> {
        let reason = match self.width {
            Some(width) if row.width() > width => "has more fields than its header",
            _ if row.separator != self.separator && row.width() > 1 => {
                "has another separator than the lines above"
            }
            _ => return Ok(()),
        };
        Err(Fault::new(Cause::Fields, format!("{} {reason}", Quoted(row.text))))
    }
}
