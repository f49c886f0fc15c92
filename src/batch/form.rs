//! What the reader needs to know about a problem: the form of its queries, and who answers them.

use std::ops::RangeInclusive;

use super::kernel::{Kernel, Processor};
use super::output::Output;
use crate::text::{Cause, Fault, Quoted, number};
use crate::{game, snowman};

pub(crate) const MOST_FIELDS: usize = 5;

pub(crate) struct Field {
    /// As a header names it.
    pub name: &'static str,
    /// As a message names it.
    pub label: &'static str,
    /// `None` for a number of any length, which is passed on as digits.
    pub range: Option<RangeInclusive<u32>>,
}

const fn field(name: &'static str, label: &'static str, min: u32, max: u32) -> Field {
    Field { name, label, range: Some(min..=max) }
}

pub(crate) const fn game_fields(max_energy: u32) -> [Field; 3] {
    [
        field("h", "h (health)", 0, u32::MAX),
        field("d", "d (defender energy)", 0, max_energy),
        field("a", "a (attacker energy)", 0, max_energy),
    ]
}

pub(crate) const fn snowman_fields(max_snow: u32, max_rate: u32, max_minutes: u32) -> [Field; 5] {
    [
        field("n", "n (initial snow)", 0, max_snow),
        field("m", "m (snow a minute)", 0, max_rate),
        field("k", "k (snow a snowman)", 1, max_rate),
        field("p", "p (snowmen a minute)", 1, max_rate),
        field("t", "t (minutes)", 1, max_minutes),
    ]
}

pub(crate) struct Form {
    pub fields: &'static [Field],
    /// How many fields the first line has, if a query may take two.
    pub first_line: Option<usize>,
    /// Where to turn for numbers above the fields' ranges.
    pub beyond: Option<&'static str>,
}

pub(crate) const GAME: Form = Form {
    fields: &game_fields(game::MAX_ENERGY),
    first_line: None,
    beyond: Some("dabiao-gen solve game"),
};

pub(crate) const ROD: Form = Form {
    fields: &[Field { name: "n", label: "n (the number)", range: None }],
    first_line: None,
    beyond: None,
};

pub(crate) const SNOWMAN: Form = Form {
    fields: &snowman_fields(
        snowman::MAX_INITIAL_SNOW,
        snowman::MAX_PARAMETER,
        snowman::MAX_PARAMETER,
    ),
    first_line: Some(3),
    beyond: Some("dabiao-gen solve snowman"),
};

/// A query whose fields are all within their ranges.
#[derive(Clone, Copy, Default)]
pub(crate) struct Query<'a> {
    pub numbers: [u32; MOST_FIELDS],
    /// The field that has no range.
    pub digits: &'a [u8],
}

impl Form {
    pub fn names(&self) -> Vec<&'static str> {
        self.fields.iter().map(|field| field.name).collect()
    }

    /// A lone number can be a count only where it cannot be a query.
    pub fn may_have_count(&self) -> bool {
        self.fields.len() > 1
    }

    /// Reads `cells` into the query's fields, from field `first` on.
    #[inline]
    pub fn parse<'a>(
        &self,
        first: usize,
        cells: &[&'a [u8]],
        query: &mut Query<'a>,
    ) -> Result<(), Fault> {
        for (at, cell) in (first..).zip(cells) {
            let field = &self.fields[at];
            let digits = number::digits(cell).map_err(|flaw| flaw.fault(field.label, cell))?;
            let Some(range) = &field.range else {
                query.digits = digits;
                continue;
            };
            match number::value(digits).and_then(|value| u32::try_from(value).ok()) {
                Some(value) if range.contains(&value) => query.numbers[at] = value,
                value => return Err(self.out_of_range(field.label, range, cell, value)),
            }
        }
        Ok(())
    }

    #[cold]
    fn out_of_range(
        &self,
        label: &str,
        range: &RangeInclusive<u32>,
        cell: &[u8],
        value: Option<u32>,
    ) -> Fault {
        let (cell, min, max) = (Quoted(cell), range.start(), range.end());
        let mut message = format!("{label} is {cell}, but must be from {min} to {max}");
        if let Some(command) = self.beyond.filter(|_| value.is_some_and(|value| value > *max)) {
            message += &format!("; `{command}` goes beyond the table");
        }
        Fault::new(Cause::Range, message)
    }
}

pub(crate) trait Answerer: Sync {
    fn form(&self) -> &'static Form;

    /// Writes one line.
    fn answer(&self, query: &Query<'_>, output: &mut Output) -> Result<(), Fault>;

    /// A quicker way to the same answers, for runs of plain lines.
    fn kernel(&self, _: Processor) -> Option<Kernel> {
        None
    }

    /// The input to take at a time. It and its answers should stay in a core's own cache.
    fn read_size(&self) -> usize {
        1 << 17
    }
}
