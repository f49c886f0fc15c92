//! Several sequences that are read at one index, such as the terms of a polynomial or the tag and
//! value in a hash table's slot.
//!
//! The columns can be stored apart, as a struct of arrays. Or narrow ones can be bit fields of one
//! element, as in an array of packed structs, so that one read serves them all.
//!
//! ```text
//! a       5    2   7     3 bits
//! b      17   30   9     5 bits
//! both  141  242  79     (b << 3) | a, in one byte
//!
//! row 1: a = 242 & 7 = 2, and b = 242 >> 3 = 30
//! ```
//!
//! Which columns share an element is a small bin-packing problem, and every grouping is tried. This
//! is no layout by itself: a layout holds [`ColumnStore`], and reads them through a
//! [`ColumnReader`].

use std::fmt;
use std::sync::Arc;

use super::fields;
use crate::Target;
use crate::layout::search::{Search, pareto_combinations};
use crate::layout::{Plan, Values};
use crate::program::{Body, Expr, Interval, Role};

/// The widest element of an array.
const MAX_SHARED_BITS: u32 = 32;

/// Roughly the bytes of code that it takes to read one more array.
const ARRAY_CODE_BYTES: usize = 9;
/// Roughly the bytes of code that it takes to extract one field from an element.
const FIELD_CODE_BYTES: usize = 3;

/// The layouts that are tried for a column that has an array to itself.
#[derive(Clone, Copy)]
pub(in crate::layout) enum ColumnLayouts {
    /// Only bit fields.
    Fields(Target),
    /// Any layout, which takes far longer to find.
    Nested(Search),
}

/// One way to store some columns of equal length. Each column is in exactly one group.
#[derive(Clone)]
pub(in crate::layout) struct ColumnStore(Vec<ColumnGroup>);

/// The columns that share one stored sequence. Each item has a field for each member, and the first
/// member has the lowest bits.
#[derive(Clone)]
struct ColumnGroup {
    plan: Plan,
    members: Vec<ColumnField>,
}

/// A column's field within its group: `value = field + base`. For a column that is alone, only
/// `column` is used.
#[derive(Clone, Copy)]
struct ColumnField {
    column: usize,
    width: u32,
    base: i128,
    /// The interval of the stored fields.
    interval: Interval,
}

/// Reads the columns at one index. Each group is read once, when it is first needed.
pub(in crate::layout) struct ColumnReader<'a> {
    columns: &'a ColumnStore,
    index: Expr,
    /// The role of an array that several columns share.
    joined: Role,
    /// The item of each group that has been read so far.
    read: Vec<Option<Expr>>,
}

impl ColumnLayouts {
    pub fn target(self) -> Target {
        match self {
            Self::Fields(target) => target,
            Self::Nested(search) => search.target,
        }
    }
}

impl ColumnStore {
    /// Stores each column by its own plan.
    pub fn apart(plans: Vec<Plan>) -> Self {
        Self(
            plans
                .into_iter()
                .enumerate()
                .map(|(column, plan)| ColumnGroup::alone(column, plan))
                .collect(),
        )
    }

    /// The promising ways to store `columns`, apart and in groups.
    pub fn choices(columns: &[Values], storage: ColumnLayouts) -> Vec<Self> {
        let target = storage.target();
        let plans = |column: &Values| match storage {
            ColumnLayouts::Fields(_) => fields::plans(column, target),
            ColumnLayouts::Nested(search) => search.plans(column),
        };
        let parts: Vec<Vec<Plan>> = columns.iter().map(plans).collect();
        let mut all: Vec<Self> = pareto_combinations(&parts).into_iter().map(Self::apart).collect();
        // An 8-bit target would need registers for a whole element, which costs more than a read.
        for has_bases in [false, true].into_iter().filter(|_| !target.is_bytewise()) {
            all.extend(Self::grouped(columns, &parts, has_bases, target));
        }
        all
    }

    /// The best grouping of the columns, or `None` if none gains by sharing. `apart` has each
    /// column's own plans. With `has_bases`, a field may count from its column's minimum.
    fn grouped(
        columns: &[Values],
        apart: &[Vec<Plan>],
        has_bases: bool,
        target: Target,
    ) -> Option<Self> {
        let member = |(column, values): (usize, &Values)| {
            ColumnField::new(column, Interval::of(values), has_bases)
        };
        let members: Vec<ColumnField> = columns.iter().enumerate().map(member).collect();
        let groups = best_groups(Vec::new(), &members, columns[0].len()).1;
        let store = |group: Vec<ColumnField>| match group[..] {
            [ColumnField { column, .. }] => {
                let smallest = apart[column].iter().min_by_key(|plan| plan.cost.flash)?;
                Some(ColumnGroup::alone(column, smallest.clone()))
            }
            _ => Some(ColumnGroup::joining(group, columns, target)),
        };
        let is_shared = groups.len() < columns.len();
        groups.into_iter().map(store).collect::<Option<_>>().filter(|_| is_shared).map(Self)
    }

    /// The number of columns.
    pub fn len(&self) -> usize {
        self.0.iter().map(|group| group.members.len()).sum()
    }

    /// Starts to read the columns at `index`. `joined` is the role of an array that several share.
    pub fn row(&self, index: Expr, joined: Role) -> ColumnReader<'_> {
        ColumnReader { columns: self, index, joined, read: vec![None; self.0.len()] }
    }
}

/// Tries every way to add the columns in `rest` to `groups`. Returns the estimated bytes of the
/// smallest grouping, and that grouping.
fn best_groups(
    groups: Vec<Vec<ColumnField>>,
    rest: &[ColumnField],
    rows: usize,
) -> (usize, Vec<Vec<ColumnField>>) {
    let Some((&next, rest)) = rest.split_first() else {
        let bytes = |group: &Vec<ColumnField>| {
            let shared_fields = if group.len() > 1 { group.len() } else { 0 };
            let element_bytes = element_bits(group) as usize / 8;
            rows * element_bytes + ARRAY_CODE_BYTES + shared_fields * FIELD_CODE_BYTES
        };
        return (groups.iter().map(bytes).sum(), groups);
    };
    let mut best = best_groups([&groups[..], &[vec![next]]].concat(), rest, rows);
    for (at, group) in groups.iter().enumerate() {
        // A constant is stored nowhere.
        if next.width > 0 && group[0].width > 0 && width_of(group) + next.width <= MAX_SHARED_BITS {
            let mut joined = groups.clone();
            joined[at].push(next);
            best = std::cmp::min_by_key(best, best_groups(joined, rest, rows), |(bytes, _)| *bytes);
        }
    }
    best
}

fn width_of(members: &[ColumnField]) -> u32 {
    members.iter().map(|member| member.width).sum()
}

/// The width of the narrowest integer type that holds all these fields.
fn element_bits(members: &[ColumnField]) -> u32 {
    width_of(members).next_power_of_two().max(u8::BITS)
}

impl ColumnField {
    /// The field for a column with these values. It takes a base only if that makes it narrower.
    fn new(column: usize, values: Interval, has_base: bool) -> Self {
        let width = |interval: Interval| {
            if interval.least == interval.most { 0 } else { interval.field_bits() }
        };
        let from_zero = Interval::new(0, values.most - values.least);
        let (base, interval) = match has_base && width(from_zero) < width(values) {
            true => (values.least, from_zero),
            false => (0, values),
        };
        Self { column, width: width(interval), base, interval }
    }
}

impl ColumnGroup {
    fn alone(column: usize, plan: Plan) -> Self {
        Self {
            plan,
            members: vec![ColumnField { column, width: 0, base: 0, interval: Interval::ANY }],
        }
    }

    /// Packs several columns into one plain array.
    fn joining(mut members: Vec<ColumnField>, columns: &[Values], target: Target) -> Self {
        // The highest field is extracted in one step, even with a sign, so signed fields go last. A
        // lowest field of 8 or 16 bits takes one step too, so it is padded where there is room.
        members.sort_by_key(|member| (member.interval.least < 0, member.width));
        let padded = members[0].width.next_multiple_of(8);
        if width_of(&members[1..]) + padded <= element_bits(&members) {
            members[0].width = padded;
        }
        let item = |row: usize| {
            let field = |member: &ColumnField| columns[member.column][row] - member.base as i64;
            let (highest, lower) = (&members[members.len() - 1], &members[..members.len() - 1]);
            lower.iter().rev().fold(field(highest), |above, member| {
                (above << member.width) | (field(member) & ((1 << member.width) - 1))
            })
        };
        let items: Values = Arc::new((0..columns[0].len()).map(item).collect());
        Self { plan: fields::plain(&items, target), members }
    }
}

impl ColumnReader<'_> {
    /// Writes the steps that give one column's value.
    pub fn get(&mut self, body: &mut Body<'_>, column: usize, role: Role) -> Expr {
        let place = |(number, group): (usize, &ColumnGroup)| {
            Some((number, group.members.iter().position(|member| member.column == column)?))
        };
        let (number, at) =
            self.columns.0.iter().enumerate().find_map(place).expect("each column has a bundle");
        let ColumnGroup { plan, members } = &self.columns.0[number];
        if members.len() == 1 {
            return plan.item(body, role, &self.index);
        }
        let item: &Expr =
            self.read[number].get_or_insert_with(|| plan.item(body, self.joined, &self.index));
        let (ColumnField { width, base, interval, .. }, offset) =
            (members[at], width_of(&members[..at]));
        let field = if at == members.len() - 1 {
            item >> offset
        } else if interval.least < 0 {
            item.signed_bits(offset, width)
        } else {
            (item >> offset) & ((1_i128 << width) - 1)
        };
        body.bind(role.item, field.within(interval) + base)
    }
}

impl fmt::Display for ColumnStore {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |ColumnGroup { plan, members }: &ColumnGroup| match members.len() {
            1 => plan.to_string(),
            _ => {
                let widths = members.iter().map(|member| member.width.to_string());
                format!("{}-bit", widths.collect::<Vec<String>>().join("+"))
            }
        };
        formatter.write_str(&self.0.iter().map(describe).collect::<Vec<String>>().join(", "))
    }
}
