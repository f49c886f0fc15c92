//! Finds a key of text: hashes it to a slot, and compares it with the key that is stored there.
//!
//! A large core reads the text in [words], and a small one in [bytes]. The steps keep to the shape
//! that the verifier's proof for texts takes apart.

mod bytes;
mod case;
mod pool;
mod slots;
mod words;

use std::fmt;
use std::sync::Arc;

use slots::Slots;

use crate::Target;
use crate::layout::exact::columns::{Columns, Row, Storage};
use crate::layout::plan::{Extent, Layout};
use crate::layout::search::frontier;
use crate::layout::{Plan, Values};
use crate::program::{Body, Expr, Interval, Role, Text, TextKeys, TextUse};

const LENGTHS: Role = Role::new("lengths", "wanted", "the length of each slot's key");
const STARTS: Role = Role::new("starts", "start", "where each slot's key starts in the pool");
const SLOTS: Role = Role::new("slots", "fields", "the fields of each slot");

/// Whether layouts are wanted that give up much of one thing for a little of the other.
#[derive(Clone, Copy)]
pub(crate) struct Leaning {
    pub to_size: bool,
    pub to_speed: bool,
}

/// The ways to find some keys, whatever their values are.
pub(crate) struct TextFinders {
    ways: Vec<Arc<Way>>,
    lengths: Interval,
    /// The entry of each key that is hashed, which is all but the empty one.
    entries: Vec<usize>,
    empty_entry: Option<usize>,
    target: Target,
}

/// The keys in their slots, and how a text comes to one.
struct Way {
    slots: Slots,
    /// For each slot, the length of its key, and where that starts in the pool.
    columns: [Values; 2],
    reader: Box<dyn Reader>,
}

/// Hashes a text, and compares it with what its slot holds.
trait Reader: fmt::Display + Send + Sync {
    /// Whether it takes the same path for most texts, so that one more jump would cost much.
    fn has_few_branches(&self) -> bool;

    /// Writes the steps for a text that is not empty.
    fn find<'a>(&self, body: &mut Body<'_>, length: &Expr, finder: &'a Finder) -> Found<'a>;
}

struct Found<'a> {
    slot: Expr,
    row: Row<'a>,
    /// It is zero only for the slot's own key.
    differences: Expr,
}

struct Finder {
    way: Arc<Way>,
    /// Those of the way, and then the values, unless the slot itself is the result.
    columns: Columns,
    for_empty: Option<i64>,
    absent: i64,
    /// The results must then leave room for their differences in 64 bits.
    is_branchless: bool,
}

/// No text has to be read: every key but the empty one has the result of an absent one.
struct Unread {
    for_empty: Option<i64>,
    absent: i64,
}

impl TextFinders {
    pub fn new(table: &TextKeys, target: Target, leaning: Leaning) -> Self {
        let (all, ignores_case) = (&table.keys, table.ignores_case);
        let entries: Vec<usize> = (0..all.len()).filter(|&entry| !all[entry].is_empty()).collect();
        let lowered =
            |key: &Text| if ignores_case { key.to_ascii_lowercase() } else { key.clone() };
        let keys: Vec<Text> = entries.iter().map(|&entry| lowered(&all[entry])).collect();
        let mut ways: Vec<Arc<Way>> = Vec::new();
        if !keys.is_empty() && (leaning.to_size || !target.may_be_large()) {
            ways.extend(bytes::ways(&keys, ignores_case, target));
        }
        if !keys.is_empty() && (ways.is_empty() || target.may_be_large()) {
            ways.extend(words::ways(&keys, ignores_case, target, leaning));
        }
        let empty_entry: Option<usize> = all.iter().position(Text::is_empty);
        Self { ways, lengths: table.lengths(), entries, empty_entry, target }
    }

    /// Plans that give one of these values, of which there is one for each entry.
    pub fn value_plans(&self, values: &[i64], absent: i64) -> Vec<Plan> {
        let for_empty: Option<i64> = self.empty_entry.map(|entry| values[entry]);
        let interval: Interval = Interval::of(values).union(Interval::only(absent));
        let of_way = |way: &Arc<Way>| {
            let in_slots = way.slots.keys.iter().map(|&key| values[self.entries[key]]);
            self.plans(way, Some(Arc::new(in_slots.collect())), (for_empty, absent), interval)
        };
        if self.entries.iter().all(|&entry| values[entry] == absent) {
            let extent = Extent { axes: vec![self.lengths], interval };
            return Vec::from_iter(Plan::new(Unread { for_empty, absent }, &extent, self.target));
        }
        self.ways.iter().flat_map(of_way).collect()
    }

    /// For each way, the entry of each row, and plans that give a row. For an absent key they give
    /// the number of rows.
    pub fn slot_plans(&self) -> impl Iterator<Item = (Vec<Plan>, Vec<usize>)> {
        self.ways.iter().map(|way| {
            let in_slots = way.slots.keys.iter().map(|&key| self.entries[key]);
            let entries: Vec<usize> = in_slots.chain(self.empty_entry).collect();
            let absent = entries.len() as i64;
            let others: (Option<i64>, i64) = (self.empty_entry.map(|_| absent - 1), absent);
            (self.plans(way, None, others, Interval::new(0, absent)), entries)
        })
    }

    fn plans(
        &self,
        way: &Arc<Way>,
        values: Option<Values>,
        (for_empty, absent): (Option<i64>, i64),
        interval: Interval,
    ) -> Vec<Plan> {
        let extent = Extent { axes: vec![self.lengths], interval };
        let columns: Vec<Values> = way.columns.iter().cloned().chain(values).collect();
        let is_branchless: bool = way.reader.has_few_branches() && interval.field_bits() < 62;
        let plan = |columns: Columns| {
            Plan::new(
                Finder { way: way.clone(), columns, for_empty, absent, is_branchless },
                &extent,
                self.target,
            )
        };
        let choices: Vec<Columns> = Columns::choices(&columns, Storage::Fields(self.target));
        frontier(choices.into_iter().filter_map(plan).collect(), |plan| plan.cost)
    }
}

impl Layout for Finder {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.take_text(TextUse::Key);
        if let Some(value) = self.for_empty {
            body.leave_if(at[0].equals(0), value);
        }
        let length: Expr = at[0].within(Interval::new(1, at[0].interval.most));
        let Found { slot, mut row, differences } = self.way.reader.find(body, &length, self);
        let value: Expr = if self.columns.len() > 2 { row.get(body, 2, role) } else { slot };
        // The proof needs the verdict under its own name, and not as the result itself.
        if self.is_branchless && (value.as_constant(), self.absent) != (Some(0), 1) {
            // Compilers make a jump of any test here, and it is often mispredicted. A carry hides it.
            let missed: Expr = body.define("missed", (differences + u32::MAX) >> u32::BITS);
            return &value + missed * (Expr::from(self.absent) - &value);
        }
        let missed: Expr = body.define("missed", body.choice(differences.differs_from(0), 1, 0));
        body.choice(missed.equals(0), value, self.absent)
    }
}

impl fmt::Display for Finder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}({}, {})", self.way.reader, self.way.slots, self.columns)
    }
}

impl Layout for Unread {
    fn value(&self, body: &mut Body<'_>, _: Role, at: &[Expr]) -> Expr {
        body.take_text(TextUse::Key);
        body.choice(at[0].equals(0), self.for_empty.unwrap_or(self.absent), self.absent)
    }
}

impl fmt::Display for Unread {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("constant")
    }
}
