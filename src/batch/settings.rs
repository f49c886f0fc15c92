//! All that an engine has been told, and the [`ReadRequest`] for the reader of text that follows
//! from it.
//!
//! The builder methods of `Engine` only store their values. Settings that contradict each other are
//! found here, when a run starts.

use super::Error;
use super::printer::Style;
use super::source::AnswerSource;
use crate::options::{Message, Setting, message};
use crate::text::kernel::Content;
use crate::text::key::Radix;
use crate::text::{
    CellKind, ColumnRef, Dialect, Headings, Hints, MAX_LINE_BYTES, Note, NumberNotation,
    OtherColumns,
};
use crate::text::{Quoted, ReadRequest, Remedies, Vocabulary, WantedCells};
use crate::vector::{InstructionSet, Native};

// The options that messages name.
pub(super) const COLUMNS: Setting = Setting::named("COLUMNS");
pub(crate) const ON: Setting = Setting::named("ON");
pub(super) const DECIMAL_COMMA: Setting = Setting::named("DECIMAL_COMMA");
pub(super) const MISSING: Setting = Setting::named("MISSING");

/// The settings of a run, which all its threads share.
#[derive(Clone, Copy)]
pub(super) struct EngineSettings<'a> {
    pub source: AnswerSource<'a>,
    /// What the kernels are to look for.
    pub content: Content,
    pub has_kernels: bool,
    /// `None` if the processor has no vectors, or the caller wants none used.
    pub vectors: Option<Native>,
    pub style: Style<'a>,
    /// The columns of a query, if the user has chosen them.
    pub columns: Option<&'a [&'a str]>,
    pub hints: Hints,
    pub on_note: &'a (dyn Fn(&Note) + Sync),
    pub on_error: &'a (dyn Fn(&Error) + Sync),
}

impl<'a> EngineSettings<'a> {
    pub fn new(source: AnswerSource<'a>) -> Self {
        Self {
            source,
            content: source.format().content(source.radix()),
            has_kernels: true,
            vectors: Native::detect(),
            style: Style::default(),
            columns: None,
            hints: Hints::default(),
            on_note: &|_| (),
            on_error: &|_| (),
        }
    }

    /// Whether kernels are allowed and can help. They read only decimal keys.
    pub fn uses_kernels(&self) -> bool {
        self.has_kernels && [Radix::DECIMAL, Radix::OfBands].contains(&self.source.radix())
    }

    /// Whether a kernel may answer a row whose key is empty. That is safe only if such a row gets
    /// the answer of an absent key, and cannot be a title or a header that comes again.
    pub fn takes_empty_keys(&self, dialect: &Dialect) -> bool {
        let AnswerSource::Table(table) = self.source else { return false };
        let is_headed = |column: &usize| {
            dialect.header.as_ref().is_none_or(|header| {
                header.line().texts().nth(*column).is_some_and(|name| !name.is_empty())
            })
        };
        self.style.missing.is_some()
            && table.treats_gaps_as_absent()
            && dialect.title.is_none()
            && dialect.columns.as_ref().is_some_and(|columns| columns.wanted.iter().all(is_headed))
    }

    /// The request for the reader of text, or which settings make no sense.
    pub fn request(&self) -> Result<ReadRequest<'a>, Message> {
        let format = self.source.format();
        let usual: Vec<&str> = self.source.query_names();
        let names: &[&'a str] = self.columns.unwrap_or(&usual);
        if names.len() != usual.len() {
            let (usual, given) = (usual.join(" "), names.len());
            return Err(message!("a query is `{usual}`, but {given} columns are given"));
        }
        if self.style.missing.is_some_and(|text| text.contains(['\r', '\n'])) {
            return Err("the answer for a missing value must be one line".into());
        }
        let is_chosen: bool = self.columns.is_some() || self.source.needs_heading();
        let headings: Vec<String> = self.source.headings();
        let quoted: Vec<String> =
            usual.iter().map(|name| Quoted(name.as_bytes()).to_string()).collect();
        let (columns, them) = if usual.len() == 1 { ("column", "it") } else { ("columns", "them") };
        let mut advice: Message = message!(
            "name the {columns} {} in a header, or choose {them} with {}",
            quoted.join(", "),
            COLUMNS
        );
        if matches!(self.source, AnswerSource::Table(_)) && self.columns.is_none() {
            advice = message!("give {} to join by a column, or {}", ON, advice);
        }
        let request = ReadRequest {
            wanted: match is_chosen {
                true => WantedCells::Chosen(OtherColumns::Ignored),
                false => WantedCells::Usual { first_line: format.first_line },
            },
            columns: match self.columns {
                Some(_) => {
                    names.iter().map(|name| ColumnRef::parse(name)).collect::<Result<_, _>>()?
                }
                None => usual.into_iter().map(ColumnRef::Named).collect(),
            },
            hints: self.hints,
            notation: NumberNotation::Whole,
            vocabulary: Vocabulary {
                key_columns: 0,
                keys: CellKind::Key,
                values: match self.content {
                    Content::Keys { count: 0, .. } => CellKind::Text,
                    Content::Keys { .. } => CellKind::Key,
                    Content::Digits | Content::Numbers { .. } => CellKind::Number,
                },
                radix: self.source.radix().widest(),
                takes_empty: false,
                dont_care: None,
            },
            headings: Headings { names: headings, are_sure: true },
            may_have_count: format.may_have_count(),
            takes_missing: self.style.missing.is_some(),
            is_counted: false,
            is_surely_rows: self.hints.header == Some(false),
            lookahead: 0,
            longest_line: MAX_LINE_BYTES,
            remedies: Remedies {
                column: COLUMNS,
                for_words: Remedies::only_titles(advice),
                for_columns: None,
                swaps: Vec::new(),
                count: None,
            },
        };
        request.checked()
    }
}
