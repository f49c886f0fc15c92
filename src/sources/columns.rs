//! Which columns of a file hold a table's cells, and which reader takes them.

use std::io::Read;

use super::{Entries, Gatherer, SourceOptions, Surveyed, keys, list};
use crate::text::Note;

pub(crate) enum Columns {
    /// The columns that the options choose, or else every cell.
    OfList,
    /// The one column of a list, whose heading is wanted.
    Only([String; 1]),
    /// The columns of the keys, and then those of the values.
    OfKeys(Vec<String>),
}

impl Columns {
    pub fn of(
        input: &mut Surveyed<impl Read>,
        options: SourceOptions<'_>,
        on_note: &mut impl FnMut(&Note),
    ) -> Self {
        match options.entries {
            Entries::Keys => Self::OfKeys(keys::columns(input, options.with_ranges(), on_note)),
            // A separator in a text must not make two of it.
            _ if options.vocabulary.has_texts
                && options.columns.is_empty()
                && options.shape.is_none_or(|sizes| sizes.len() == 1) =>
            {
                Self::Only(["1".to_owned()])
            }
            _ => Self::OfList,
        }
    }

    /// The error says where and why.
    pub fn read<'a, Cells: Gatherer<'a>>(
        &'a self,
        input: Surveyed<impl Read>,
        mut options: SourceOptions<'a>,
        on_note: impl FnMut(&Note),
    ) -> Result<Cells::Gathered, String> {
        match self {
            Self::OfList => list::read::<Cells>(input, options, false, on_note),
            Self::Only(columns) => {
                options.vocabulary.has_whole_lines = options.vocabulary.has_texts;
                list::read::<Cells>(input, SourceOptions { columns, ..options }, true, on_note)
            }
            Self::OfKeys(all) => keys::read::<Cells>(input, options.with_ranges(), all, on_note),
        }
    }
}
