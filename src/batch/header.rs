//! The lines above the queries: titles, and a header that says which column is which.

use super::form::Form;
use crate::text::{Cause, Fault, Line, Quoted, Separator, number};

#[derive(Clone)]
pub(super) struct Header {
    /// The column of each field.
    columns: Vec<usize>,
    pub width: usize,
    pub is_tabbed: bool,
}

impl Header {
    /// The header that this line is, if it names every field.
    pub fn recognise(line: Line<'_>, form: &Form) -> Result<Option<Self>, Fault> {
        Ok(line.header_naming(&form.names())?.map(|(columns, line)| Self {
            columns,
            width: line.width(),
            is_tabbed: line.separator == Separator::Tab,
        }))
    }

    /// The field that a column holds, if any.
    #[inline]
    pub fn field_in(&self, column: usize) -> Option<usize> {
        self.columns.iter().position(|&wanted| wanted == column)
    }

    /// Whether rows hold the fields in their usual order, and nothing else.
    pub fn is_plain(&self) -> bool {
        self.columns.iter().copied().eq(0..self.width)
    }
}

/// Refuses a line of words that may be something other than a title.
pub(super) fn check_title(line: Line<'_>, form: &Form) -> Result<(), Fault> {
    let (text, names) = (Quoted(line.text), form.names());
    let starts_a_query = |width: usize| width == names.len() || Some(width) == form.first_line;

    let as_data = line.untabbed();
    if starts_a_query(as_data.width()) && as_data.fields().any(number::is_numeric) {
        let message =
            format!("{text} looks like a mistyped query; if it is a title, put `# ` before it");
        return Err(Fault::new(Cause::Number, message));
    }
    let is_a_name =
        |field: &[u8]| names.iter().any(|name| field.eq_ignore_ascii_case(name.as_bytes()));
    let width = line.width();
    let is_query_wide =
        width == names.len() || (starts_a_query(width) && line.fields().any(is_a_name));
    if line.separator != Separator::Blanks && width > 1 && is_query_wide {
        let names = names.join(", ");
        let message = format!(
            "the header {text} does not name all of {names}, so their order would be a guess"
        );
        return Err(Fault::new(Cause::Header, message));
    }
    Ok(())
}
