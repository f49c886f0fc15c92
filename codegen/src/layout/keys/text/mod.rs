//! Maps with keys of text: hash the text to a slot, and compare it with the one key that is there.
//!
//! ```text
//! text --hash--> number --perfect hash--> slot --> length, start, value
//!   |                                                |       |
//!   +------------- compared with the key in the pool +-------+
//! ```
//!
//! Unlike an integer, a text cannot be recovered from its hash, so the keys are stored in full.
//!
//! - A [`TextReader`] hashes and compares a text: in [`words`] on a large core, and in [`bytes`] on
//!   a small one.
//! - [`slots`] takes the hash to a slot.
//! - [`pool`] stores the keys.
//! - [`case`] lets both steps ignore the case of ASCII letters.
//!
//! A plan's one coordinate is the text's length. The empty key has no byte to read, so it is tested
//! for first, and is never hashed. The steps must keep to the shape that the proof in
//! `verify/text_keys` expects: a slot, a verdict, and then the result.

mod bytes;
mod case;
mod pool;
mod slots;
mod words;

use std::fmt;
use std::sync::Arc;

use slots::TextSlots;

use crate::Target;
use crate::layout::exact::columns::{ColumnLayouts, ColumnReader, ColumnStore};
use crate::layout::plan::{Extent, Layout};
use crate::layout::search::pareto_front;
use crate::layout::{Plan, Values};
use crate::program::{Body, Expr, Interval, Role, Text, TextKeys, TextUse};

const LENGTHS: Role = Role::new("lengths", "wanted", "the length of each slot's key");
const STARTS: Role = Role::new("starts", "start", "where each slot's key starts in the pool");
const SLOTS: Role = Role::new("slots", "fields", "the fields of each slot");

/// Which extreme layouts are wanted: those that give up much speed for a little size, or the
/// reverse.
#[derive(Clone, Copy)]
pub(crate) struct Priorities {
    pub wants_size: bool,
    pub wants_speed: bool,
}

/// The ways to find some keys of text. They do not depend on the values, so all plans of a map
/// share them.
pub(crate) struct TextFinders {
    placements: Vec<Arc<PlacedKeys>>,
    /// The interval of the keys' lengths.
    lengths: Interval,
    /// The table's entry for each key that is hashed, which is all but the empty one.
    entries: Vec<usize>,
    /// The entry of the empty key, if there is one.
    empty_entry: Option<usize>,
    target: Target,
}

/// One way to find the keys: their slots, and the reader whose hash leads to those.
struct PlacedKeys {
    slots: TextSlots,
    /// For each slot, the length of its key, and where that starts in the pool.
    columns: [Values; 2],
    reader: Box<dyn TextReader>,
}

/// Writes the steps that hash a text, and compare it with its slot's key.
trait TextReader: fmt::Display + Send + Sync {
    /// Whether most texts take the same path, so that one more jump would cost much.
    fn has_few_branches(&self) -> bool;

    /// Writes the steps for a text of `length` bytes, which is not empty.
    fn find<'a>(&self, body: &mut Body<'_>, length: &Expr, map: &'a TextMap) -> SlotComparison<'a>;
}

/// What a [`TextReader`] has found out about a text.
struct SlotComparison<'a> {
    slot: Expr,
    /// The slot's columns, from which the value is still to be read.
    row: ColumnReader<'a>,
    /// Zero if the text is the slot's key, and otherwise not.
    differences: Expr,
}

/// The layout.
struct TextMap {
    placement: Arc<PlacedKeys>,
    /// For each slot, its key's length and start, and then its value, unless the slot is the
    /// result.
    columns: ColumnStore,
    /// The result for the empty text, if that is a key.
    for_empty: Option<i64>,
    absent: i64,
    /// Whether the result is picked by arithmetic. The difference of any two results must then fit
    /// in 64 bits.
    is_branchless: bool,
}

/// The layout for a map in which only the empty key may differ from an absent one. It reads no byte
/// of the text.
struct EmptyKeyOnly {
    for_empty: Option<i64>,
    absent: i64,
}

impl TextFinders {
    /// Hashes and places the keys, with each reader that suits the target and the priorities.
    pub fn new(table: &TextKeys, target: Target, priorities: Priorities) -> Self {
        let (all, ignores_case) = (&table.keys, table.ignores_case);
        let entries: Vec<usize> = (0..all.len()).filter(|&entry| !all[entry].is_empty()).collect();
        let lowered =
            |key: &Text| if ignores_case { key.to_ascii_lowercase() } else { key.clone() };
        let keys: Vec<Text> = entries.iter().map(|&entry| lowered(&all[entry])).collect();
        let mut placements: Vec<Arc<PlacedKeys>> = Vec::new();
        if !keys.is_empty() && (priorities.wants_size || !target.may_be_large()) {
            placements.extend(bytes::placements(&keys, ignores_case, target));
        }
        if !keys.is_empty() && (placements.is_empty() || target.may_be_large()) {
            placements.extend(words::placements(&keys, ignores_case, target, priorities));
        }
        let empty_entry: Option<usize> = all.iter().position(Text::is_empty);
        Self { placements, lengths: table.lengths(), entries, empty_entry, target }
    }

    /// Plans that give a key's value. `values` has one for each of the table's entries.
    pub fn value_plans(&self, values: &[i64], absent: i64) -> Vec<Plan> {
        let for_empty: Option<i64> = self.empty_entry.map(|entry| values[entry]);
        let interval: Interval = Interval::of(values).union(Interval::only(absent));
        let plans_of = |placement: &Arc<PlacedKeys>| {
            let in_slots = placement.slots.keys.iter().map(|&key| values[self.entries[key]]);
            self.plans(placement, Some(Arc::new(in_slots.collect())), (for_empty, absent), interval)
        };
        if self.entries.iter().all(|&entry| values[entry] == absent) {
            let extent = Extent { axes: vec![self.lengths], interval };
            return Vec::from_iter(Plan::new(
                EmptyKeyOnly { for_empty, absent },
                &extent,
                self.target,
            ));
        }
        self.placements.iter().flat_map(plans_of).collect()
    }

    /// For each way to find the keys: plans that give a key's row, and the table's entry for each
    /// row. The rows are the slots, and then one for any empty key. An absent key gives the number
    /// of rows.
    pub fn slot_plans(&self) -> impl Iterator<Item = (Vec<Plan>, Vec<usize>)> {
        self.placements.iter().map(|placement| {
            let in_slots = placement.slots.keys.iter().map(|&key| self.entries[key]);
            let entries: Vec<usize> = in_slots.chain(self.empty_entry).collect();
            let absent = entries.len() as i64;
            let others: (Option<i64>, i64) = (self.empty_entry.map(|_| absent - 1), absent);
            (self.plans(placement, None, others, Interval::new(0, absent)), entries)
        })
    }

    /// The Pareto front over the ways to store the slots' columns. `interval` covers all results.
    fn plans(
        &self,
        placement: &Arc<PlacedKeys>,
        values: Option<Values>,
        (for_empty, absent): (Option<i64>, i64),
        interval: Interval,
    ) -> Vec<Plan> {
        let extent = Extent { axes: vec![self.lengths], interval };
        let columns: Vec<Values> = placement.columns.iter().cloned().chain(values).collect();
        let is_branchless: bool = placement.reader.has_few_branches() && interval.field_bits() < 62;
        let plan = |columns: ColumnStore| {
            Plan::new(
                TextMap { placement: placement.clone(), columns, for_empty, absent, is_branchless },
                &extent,
                self.target,
            )
        };
        let choices: Vec<ColumnStore> =
            ColumnStore::choices(&columns, ColumnLayouts::Fields(self.target));
        pareto_front(choices.into_iter().filter_map(plan).collect(), |plan| plan.cost)
    }
}

impl Layout for TextMap {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.take_text(TextUse::Key);
        if let Some(value) = self.for_empty {
            body.leave_if(at[0].equals(0), value);
        }
        let length: Expr = at[0].within(Interval::new(1, at[0].interval.most));
        let SlotComparison { slot, mut row, differences } =
            self.placement.reader.find(body, &length, self);
        let value: Expr = if self.columns.len() > 2 { row.get(body, 2, role) } else { slot };
        // The proof needs the verdict, `missed`, in a variable of its own. With a value of 0 and an
        // absent value of 1, the arithmetic below would fold into that variable itself.
        if self.is_branchless && (value.as_constant(), self.absent) != (Some(0), 1) {
            // Compilers turn any test here into a jump, which is often mispredicted. So the verdict
            // is the carry out of a sum, which is 1 unless `differences` is 0.
            let missed: Expr = body.define("missed", (differences + u32::MAX) >> u32::BITS);
            return &value + missed * (Expr::from(self.absent) - &value);
        }
        let missed: Expr = body.define("missed", body.choice(differences.differs_from(0), 1, 0));
        body.choice(missed.equals(0), value, self.absent)
    }
}

impl fmt::Display for TextMap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}({}, {})", self.placement.reader, self.placement.slots, self.columns)
    }
}

impl Layout for EmptyKeyOnly {
    fn value(&self, body: &mut Body<'_>, _: Role, at: &[Expr]) -> Expr {
        body.take_text(TextUse::Key);
        body.choice(at[0].equals(0), self.for_empty.unwrap_or(self.absent), self.absent)
    }
}

impl fmt::Display for EmptyKeyOnly {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("constant")
    }
}
