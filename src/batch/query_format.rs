//! What the engine needs to know about a source of answers: the format of its queries, and who
//! answers them.
//!
//! A [`QueryFormat`] is constant data: the fields with their names and ranges, and the shape of an
//! answer. There is one for each problem, and one for each shape of key that a user's table may
//! have. An [`Answerer`] has such a format and writes the answers. The lookups implement it, and so
//! do the solvers in `cli`, which is how both share the reader, the kernels and the threads.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::index::text_key::{MAX_KEY_COLUMNS, escaped};
use super::output::Output;
use crate::text::kernel::{Content, KeyForm, Run};
use crate::text::key::{self, Radix};
use crate::text::{Cause, Fault, MAX_COLUMNS, Quoted, number};
use crate::vector::Native;
use crate::{game, snowman, tables};

/// One cell of a query.
pub(crate) struct QueryField {
    /// The field's name in a header.
    pub name: &'static str,
    /// The field's name in a message.
    pub label: &'static str,
    kind: FieldKind,
}

/// What a field holds.
enum FieldKind {
    /// A whole number within this range.
    Bounded(RangeInclusive<u32>),
    /// A number of any length, which is passed on as digits.
    Digits,
    /// A key or an index of a user's table.
    Key,
    /// Any bytes.
    Text,
}

impl QueryField {
    fn range(&self) -> Option<&RangeInclusive<u32>> {
        if let FieldKind::Bounded(range) = &self.kind { Some(range) } else { None }
    }
}

const fn key_field(name: &'static str, label: &'static str) -> QueryField {
    QueryField { name, label, kind: FieldKind::Key }
}

const fn field(name: &'static str, label: &'static str, min: u32, max: u32) -> QueryField {
    QueryField { name, label, kind: FieldKind::Bounded(min..=max) }
}

const fn game_fields(max_energy: u32) -> [QueryField; 3] {
    [
        field("h", "h (health)", 0, u32::MAX),
        field("d", "d (defender energy)", 0, max_energy),
        field("a", "a (attacker energy)", 0, max_energy),
    ]
}

const fn snowman_fields(max_snow: u32, max_rate: u32, max_minutes: u32) -> [QueryField; 5] {
    [
        field("n", "n (initial snow)", 0, max_snow),
        field("m", "m (snow a minute)", 0, max_rate),
        field("k", "k (snow a snowman)", 1, max_rate),
        field("p", "p (snowmen a minute)", 1, max_rate),
        field("t", "t (minutes)", 1, max_minutes),
    ]
}

/// The fields of a query, and the shape of its answer.
pub(crate) struct QueryFormat {
    pub fields: &'static [QueryField],
    /// How many fields the first line has, if a query may take two.
    pub first_line: Option<usize>,
    /// Where to turn for numbers above the fields' ranges.
    pub beyond: Option<WiderCommand>,
    pub answer: AnswerFormat,
}

/// A command that takes the same fields, with wider ranges.
pub(crate) struct WiderCommand {
    command: &'static str,
    fields: &'static [QueryField],
}

/// The fields of a game query with the solver's limits.
const SOLVED_GAME_FIELDS: &[QueryField] = &game_fields(tables::MAX_SOLVED_ENERGY);

/// The solver's limits, which keep its slowest query within milliseconds.
const SOLVED_SNOWMAN_FIELDS: &[QueryField] =
    &snowman_fields(1_000_000_000, 1_000_000_000, 1_000_000);

/// The shape of an answer. It is one line, with a space between its cells if it has several.
pub(crate) struct AnswerFormat {
    /// The heading of each cell.
    pub names: &'static [&'static str],
    pub length: AnswerLength,
}

/// What is known of an answer's length, which decides how answers are merged into rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AnswerLength {
    /// Numbers of exactly this many bytes, line end included.
    Fixed(usize),
    /// Numbers of fewer than 16 bytes in all.
    Short,
    /// Text, which may need quotes.
    Long,
}

/// A query `h d a`, answered with the attacker's chance.
pub(crate) const GAME: QueryFormat = QueryFormat {
    fields: &game_fields(game::MAX_ENERGY),
    first_line: None,
    beyond: Some(WiderCommand { command: "dabiao-gen solve game", fields: SOLVED_GAME_FIELDS }),
    answer: AnswerFormat { names: &["chance"], length: AnswerLength::Fixed("0.500000\n".len()) },
};

/// A query of one number, answered with its horizontal and vertical rods.
pub(crate) const ROD: QueryFormat = QueryFormat {
    fields: &[QueryField { name: "n", label: "n (the number)", kind: FieldKind::Digits }],
    first_line: None,
    beyond: None,
    answer: AnswerFormat { names: &["horizontal", "vertical"], length: AnswerLength::Short },
};

/// A query `n m k p t`, which may take two lines, answered with a count.
pub(crate) const SNOWMAN: QueryFormat = QueryFormat {
    fields: &snowman_fields(
        snowman::MAX_INITIAL_SNOW,
        snowman::MAX_PARAMETER,
        snowman::MAX_PARAMETER,
    ),
    first_line: Some(3),
    beyond: Some(WiderCommand {
        command: "dabiao-gen solve snowman",
        fields: SOLVED_SNOWMAN_FIELDS,
    }),
    answer: AnswerFormat { names: &["snowmen"], length: AnswerLength::Short },
};

/// The most axes that a user's table has.
pub(super) const MAX_AXES: usize = 4;

/// The fields of a query of a table with several axes.
const INDICES: [QueryField; MAX_AXES] = [
    key_field("i", "i (the first index)"),
    key_field("j", "j (the second index)"),
    key_field("k", "k (the third index)"),
    key_field("l", "l (the fourth index)"),
];

/// The queries of a user's table with one axis, two, and so on. The table has its own answers.
pub(super) const KEYS: [QueryFormat; MAX_AXES] = {
    const KEY: &[QueryField] = &[key_field("key", "the key")];
    [
        of_table(KEY),
        of_table(INDICES.split_at(2).0),
        of_table(INDICES.split_at(3).0),
        of_table(&INDICES),
    ]
};

/// The queries of a table whose key is text in one column, two, and so on.
pub(super) const TEXT_KEYS: [QueryFormat; MAX_KEY_COLUMNS] = {
    const CELL: QueryField = QueryField { name: "key", label: "the key", kind: FieldKind::Text };
    [
        of_table(&[CELL]),
        of_table(&[CELL; 2]),
        of_table(&[CELL; 3]),
        of_table(&[CELL; 4]),
        of_table(&[CELL; 5]),
    ]
};

/// The format of a table's queries. Its answer is a placeholder, since the table has its own
/// headings.
const fn of_table(fields: &'static [QueryField]) -> QueryFormat {
    let answer = AnswerFormat { names: &[], length: AnswerLength::Long };
    QueryFormat { fields, first_line: None, beyond: None, answer }
}

/// The game's format for `dabiao-gen solve`, whose ranges are wider than the table's.
#[cfg(feature = "cli")]
pub(crate) const SOLVED_GAME: QueryFormat =
    QueryFormat { fields: SOLVED_GAME_FIELDS, beyond: None, ..GAME };

/// The snowman's format for `dabiao-gen solve`.
#[cfg(feature = "cli")]
pub(crate) const SOLVED_SNOWMAN: QueryFormat =
    QueryFormat { fields: SOLVED_SNOWMAN_FIELDS, beyond: None, ..SNOWMAN };

/// A query whose fields are all within their ranges. Its format says which members are used.
#[derive(Clone, Default)]
pub(crate) struct Query<'a> {
    /// The bounded fields of a problem.
    pub numbers: [u32; MAX_COLUMNS],
    /// A table's key, or its index on each axis.
    pub keys: [i128; MAX_AXES],
    /// The field of any length: digits, or a key of text.
    pub text: Cow<'a, [u8]>,
}

impl QueryFormat {
    pub fn names(&self) -> Vec<&'static str> {
        self.fields.iter().map(|field| field.name).collect()
    }

    pub fn has_text_key(&self) -> bool {
        matches!(self.fields[0].kind, FieldKind::Text)
    }

    /// Whether a lone number above the queries is their count. It can be only where it cannot be a
    /// query.
    pub fn may_have_count(&self) -> bool {
        self.fields.len() > 1 && !self.has_text_key()
    }

    /// What the kernels are to look for. The count of digits goes by the greatest bound. It leaves
    /// out health, which has no bound and is mostly small.
    pub(super) fn content(&self, radix: Radix) -> Content {
        let form: KeyForm =
            if radix == Radix::OfBands { KeyForm::Decimals } else { KeyForm::Whole };
        match self.fields[0].kind {
            FieldKind::Key => return Content::Keys { count: self.fields.len(), form, texts: 0 },
            FieldKind::Text => return Content::Keys { count: 0, form, texts: self.fields.len() },
            _ => {}
        }
        let bounds = self.fields.iter().filter_map(|field| Some(*field.range()?.end()));
        match bounds.filter(|&bound| bound < u32::MAX).max() {
            Some(bound) => {
                Content::Numbers { count: self.fields.len(), digits: bound.ilog10() as usize + 1 }
            }
            None => Content::Digits,
        }
    }

    /// Reads a cell into one of the query's fields.
    #[inline]
    pub fn parse<'a>(
        &self,
        at: usize,
        cell: &'a [u8],
        radix: Radix,
        query: &mut Query<'a>,
    ) -> Result<(), Fault> {
        let field = &self.fields[at];
        let digits = || number::digits(cell).map_err(|error| error.fault(field.label, cell));
        match &field.kind {
            FieldKind::Key => query.keys[at] = key::of_query(cell, field.label, radix)?,
            FieldKind::Text => query.text = escaped(cell.into()),
            FieldKind::Digits => query.text = digits()?,
            FieldKind::Bounded(range) => {
                match number::value(&digits()?, 10).and_then(|value| u32::try_from(value).ok()) {
                    Some(value) if range.contains(&value) => query.numbers[at] = value,
                    value => return Err(self.out_of_range(at, range, cell, value)),
                }
            }
        }
        Ok(())
    }

    /// Cuts a run short before its first number that is out of range, which the scalar reader then
    /// reports.
    #[inline(always)]
    pub(super) fn keep_in_range(&self, run: &mut Run<'_>) {
        for (column, field) in self.fields.iter().enumerate() {
            let Some(range) = field.range() else { continue };
            let (least, most) = (*range.start() as u16, (*range.end()).min(u16::MAX.into()) as u16);
            let excess = |&number: &u16| number.wrapping_sub(least).saturating_sub(most - least);
            let numbers = run.numbers(column);
            // With no early exit, this first look is compiled to vector instructions.
            if most - least < u16::MAX
                && numbers.iter().map(excess).fold(0, |all, one| all | one) > 0
            {
                run.truncate(numbers.iter().take_while(|number| excess(number) == 0).count());
            }
        }
    }

    /// The fault for a number beyond its field's range. It names a command that takes the number,
    /// if there is one.
    #[cold]
    fn out_of_range(
        &self,
        at: usize,
        range: &RangeInclusive<u32>,
        cell: &[u8],
        value: Option<u32>,
    ) -> Fault {
        let (cell, min, max) = (Quoted(cell), range.start(), range.end());
        let label: &str = self.fields[at].label;
        let mut message = format!("{label} is {cell}, but must be from {min} to {max}");
        let hint: Option<String> =
            self.beyond.as_ref().and_then(|WiderCommand { command, fields }| {
                let wider: &RangeInclusive<u32> = fields.get(at)?.range()?;
                wider.contains(&value?).then(|| format!("; `{command}` goes up to {}", wider.end()))
            });
        message.extend(hint);
        Fault::new(Cause::Range, message)
    }
}

/// Something that answers a problem's queries, on any thread.
pub(crate) trait Answerer: Sync {
    fn format(&self) -> &'static QueryFormat;

    /// Writes the answer to one query, as one line.
    fn answer(&self, query: &Query<'_>, output: &mut Output) -> Result<(), Fault>;

    /// Writes a line for each query of a run, which are all in range. Returns how many it has
    /// answered: where `answer` would fail it just stops, and the scalar reader comes to report
    /// that.
    fn answer_run(&self, run: &Run<'_>, _: Option<Native>, output: &mut Output) -> usize {
        answer_one_by_one(self, run, output)
    }

    /// How many bytes of input to take at a time. They and their answers should stay in a core's
    /// own cache.
    fn read_size(&self) -> usize {
        1 << 17
    }
}

/// Answers a run through [`Answerer::answer`], and returns how many queries come before the first
/// that fails.
pub(super) fn answer_one_by_one(
    answerer: &(impl Answerer + ?Sized),
    run: &Run<'_>,
    output: &mut Output,
) -> usize {
    let has_digits = answerer.format().content(Radix::DECIMAL) == Content::Digits;
    let is_answered = |&row: &usize| {
        let mut query = Query::default();
        if has_digits {
            let [start, end] = run.spans(0)[row];
            query.text = run.between(start, end).into();
        } else {
            query.numbers = std::array::from_fn(|column| run.numbers(column)[row].into());
        }
        answerer.answer(&query, output).is_ok()
    };
    (0..run.len()).take_while(is_answered).count()
}
