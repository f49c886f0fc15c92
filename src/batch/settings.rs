//! All that an engine has been told, and what follows from it for the reader.

use super::Error;
use super::printer::Style;
use super::source::Source;
use crate::text::kernel::Content;
use crate::text::{
    Column, MAX_LINE_BYTES, Notation, Note, OptionNames, Request, Vocabulary, Wanted,
};
use crate::vector::{InstructionSet, Native};

#[derive(Clone, Copy)]
pub(super) struct Settings<'a> {
    pub source: Source<'a>,
    pub content: Content,
    pub has_kernels: bool,
    pub vectors: Option<Native>,
    pub style: Style<'a>,
    pub columns: Option<&'a [&'a str]>,
    pub has_header: Option<bool>,
    pub has_comments: Option<bool>,
    pub on_note: &'a (dyn Fn(&Note) + Sync),
    pub on_error: &'a (dyn Fn(&Error) + Sync),
}

impl<'a> Settings<'a> {
    pub fn new(source: Source<'a>) -> Self {
        Self {
            source,
            content: source.format().content(),
            has_kernels: true,
            vectors: Native::detect(),
            style: Style::default(),
            columns: None,
            has_header: None,
            has_comments: None,
            on_note: &|_| (),
            on_error: &|_| (),
        }
    }

    /// The error says which settings make no sense.
    pub fn request(&self) -> Result<Request<'a>, String> {
        let format = self.source.format();
        let usual: Vec<&str> = self.source.query_names();
        let names: &[&'a str] = self.columns.unwrap_or(&usual);
        if names.len() != usual.len() {
            let (usual, given) = (usual.join(" "), names.len());
            return Err(format!("a query is `{usual}`, but {given} columns are given"));
        }
        if self.style.missing.is_some_and(|text| text.contains(['\r', '\n'])) {
            return Err("the answer for a missing value must be one line".to_owned());
        }
        let request = Request {
            wanted: match self.columns {
                Some(_) => Wanted::Chosen,
                None => Wanted::Usual { first_line: format.first_line },
            },
            columns: match self.columns {
                Some(_) => {
                    names.iter().map(|name| Column::parse(name)).collect::<Result<_, _>>()?
                }
                None => usual.into_iter().map(Column::Named).collect(),
            },
            has_header: self.has_header,
            has_comments: self.has_comments,
            may_have_count: format.may_have_count(),
            notation: Notation::Whole,
            vocabulary: Vocabulary {
                has_ranges: matches!(self.content, Content::Keys { count: 1.., .. }),
                has_labels: format.has_text_key(),
                has_text_keys: format.has_text_key(),
                has_line_breaks: format.has_text_key(),
                ..Vocabulary::default()
            },
            takes_missing: self.style.missing.is_some(),
            refuses_doubts: false,
            longest_line: MAX_LINE_BYTES,
            options: OptionNames { key_column: "--columns", ..OptionNames::default() },
        };
        request.checked()
    }
}
