//! The entry point for a whole table, which flattens its axes into one sequence.
//!
//! Most layouts do better when neighbours are alike, so the order of the axes matters. A table may
//! be *transposed*, to have its smoothest axis vary fastest:
//!
//! ```text
//! table   10 50 90
//!         11 51 91
//! stored  10 11 50 51 90 91
//!
//! entry (1, 2) = stored[2 * 2 + 1] = 91
//! ```
//!
//! A list may also hide an axis, as one of RGB colours does. Its channels are then
//! *de-interleaved*:
//!
//! ```text
//! values  10 200 11 201 12 202
//! stored  10 11 12 200 201 202
//!
//! entry 3 is sample 1 of channel 1: stored[1 * 3 + 1] = 201
//! ```
//!
//! For each order, [`table_plans`] runs the search on the flat sequence, and also tries the layouts
//! that need to know the length of a row.

use std::fmt;
use std::sync::Arc;

use super::sections::section_lengths;
use super::{bands, blocks, fields, sections, two_tables};
use crate::Target;
use crate::layout::plan::{Extent, Layout};
use crate::layout::search::Search;
use crate::layout::{Plan, Split, Values, bits_for};
use crate::program::{Body, Expr, Interval, Role};

/// The most interleaved channels that are looked for.
const MAX_CHANNELS: usize = 4;

/// In a table of up to this many entries, each axis is tried as the one that varies fastest.
const MAX_TRIED_IN_EVERY_ORDER: usize = 1 << 14;

/// Roughness is judged on about this many pairs of neighbours.
const SAMPLED_PAIRS: usize = 1 << 12;

/// A permutation of a table's axes.
#[derive(Clone)]
pub(in crate::layout) struct Order {
    /// The axes in the order in which they are stored, the last varying fastest.
    axes: Vec<usize>,
    /// The length of each axis, in the table's own order.
    lengths: Vec<usize>,
}

/// The layout that turns a table's coordinates into a position in some [`Order`].
struct Ordered {
    order: Order,
    /// The reordered values. This plan takes either one index, or a row and a column.
    values: Plan,
}

/// The layout for `count` interleaved channels, which are stored one after another.
struct Channels {
    count: usize,
    /// The entries of one channel.
    length: usize,
    values: Plan,
}

/// The plan for the array that one would write by hand, which others are compared with.
pub(crate) fn plain_plan(values: &Values, lengths: &[usize], target: Target) -> Plan {
    in_given_order(fields::plain(values, target), values, lengths, target)
}

/// The plan with the fewest bits for each value, found with no search.
pub(crate) fn packed_plan(values: &Values, lengths: &[usize], target: Target) -> Plan {
    in_given_order(fields::packed(values, target), values, lengths, target)
}

/// Makes a plan for the row-major sequence take the table's coordinates.
fn in_given_order(plan: Plan, values: &Values, lengths: &[usize], target: Target) -> Plan {
    let extent = Extent::new(lengths, Interval::of(values));
    let order = Order { axes: (0..lengths.len()).collect(), lengths: lengths.to_vec() };
    let layout = Ordered { order, values: plan };
    Plan::new(layout, &extent, target).expect("an index has at most 24 bits")
}

/// The promising plans for a table whose axes have these lengths. `values` are in row-major order.
pub(crate) fn table_plans(values: &Values, lengths: &[usize], target: Target) -> Vec<Plan> {
    let search = Search::new(target);
    let extent = Extent::new(lengths, Interval::of(values));
    in_each_order(values, &extent, target, |order| {
        let (values, row_length) = (order.apply(values), order.row_length());
        let mut found = search.plans(&values);
        if (2..values.len()).contains(&row_length) {
            found.extend(bands::row_plans(&values, row_length, search));
            found.extend(blocks::row_plans(&values, row_length, search));
            found.extend(two_tables::split_plans(&values, Split::Given(row_length), search));
            let rows: Vec<usize> = section_lengths(&[values.len() / row_length, row_length]);
            found.extend(sections::plans(&values, &rows, search, |row| search.plans(row)));
        }
        if order.is_given() && row_length > MAX_CHANNELS {
            found.extend(channel_plans(&values, search));
        }
        found
    })
}

/// The plans for a list that is sections of these lengths, beside those of [`table_plans`].
pub(crate) fn section_plans(values: &Values, lengths: &[usize], target: Target) -> Vec<Plan> {
    let of_list = |list: &Values| table_plans(list, &[list.len()], target);
    sections::plans(values, lengths, Search::new(target), of_list)
}

/// Calls `propose` for each promising order of the axes, and makes its plans take the table's
/// coordinates. Those that it returns must take one index, or a row and a column.
pub(in crate::layout) fn in_each_order(
    values: &[i64],
    extent: &Extent,
    target: Target,
    propose: impl Fn(&Order) -> Vec<Plan>,
) -> Vec<Plan> {
    let mut plans: Vec<Plan> = Vec::new();
    for axes in orders(values, &extent.lengths()) {
        let order = Order { axes, lengths: extent.lengths() };
        let wrap =
            |values: Plan| Plan::new(Ordered { order: order.clone(), values }, extent, target);
        plans.extend(propose(&order).into_iter().filter_map(wrap));
    }
    plans
}

/// The orders of the axes that are worth a search: the given one, each axis last if the table is
/// short, and all axes from the roughest to the smoothest.
fn orders(values: &[i64], lengths: &[usize]) -> Vec<Vec<usize>> {
    let given: Vec<usize> = (0..lengths.len()).collect();
    let roughness_of =
        |axis: usize| roughness(values, lengths[axis + 1..].iter().product(), lengths[axis]);
    let mut smoothest_last = given.clone();
    smoothest_last.sort_by_cached_key(|&axis| std::cmp::Reverse(roughness_of(axis)));
    let with_last =
        |&last: &usize| given.iter().copied().filter(|&axis| axis != last).chain([last]).collect();
    let each_last =
        given.iter().filter(|_| values.len() <= MAX_TRIED_IN_EVERY_ORDER).map(with_last);

    // An axis of one entry can go anywhere without changing the sequence.
    let long_axes = |order: &Vec<usize>| {
        order.iter().copied().filter(|&axis| lengths[axis] > 1).collect::<Vec<usize>>()
    };
    let mut orders: Vec<Vec<usize>> = vec![given.clone()];
    for order in each_last.chain([smoothest_last]) {
        if orders.iter().all(|known| long_axes(known) != long_axes(&order)) {
            orders.push(order);
        }
    }
    orders
}

/// How much neighbours along an axis differ: the mean bit length of their difference, in
/// thousandths, over a sample. The axis has `length` entries, which lie `stride` apart.
fn roughness(values: &[i64], stride: usize, length: usize) -> usize {
    // A prime step keeps the sample from falling in with the table's own periods.
    let positions = (0..values.len().min(SAMPLED_PAIRS))
        .map(|number| (number as u64 * 2_654_435_761 % values.len() as u64) as usize);
    let pairs =
        positions.filter(|at| at / stride % length + 1 < length && at + stride < values.len());
    let bits = pairs.clone().map(|at| bits_for(values[at].abs_diff(values[at + stride])) as usize);
    (1000 * bits.sum::<usize>()).checked_div(pairs.count()).unwrap_or(usize::MAX)
}

/// Plans that de-interleave the values, if entries a few places apart are much more alike than
/// neighbours are.
fn channel_plans(values: &Values, search: Search) -> Vec<Plan> {
    let roughness_at = |&stride: &usize| roughness(values, stride, values.len());
    let Some(count) = (2..=MAX_CHANNELS).min_by_key(roughness_at) else { return Vec::new() };
    if roughness_at(&count) >= roughness_at(&1) / 4 * 3 {
        return Vec::new();
    }
    let length = values.len().div_ceil(count);
    let entry = |at: usize| {
        let position = at % length * count + at / length;
        // A channel that is one short repeats its last entry.
        values[if position < values.len() { position } else { position - count }]
    };
    let stored: Values = Arc::new((0..count * length).map(entry).collect());
    let mut plans: Vec<Plan> = search.plans(&stored);
    let lengths: Vec<usize> = section_lengths(&[count, length]);
    plans.extend(sections::plans(&stored, &lengths, search, |channel| search.plans(channel)));
    search.compose(&Extent::of(values), [plans], |[values]| Channels { count, length, values })
}

impl Order {
    /// Whether this is the table's own order.
    fn is_given(&self) -> bool {
        self.axes.is_sorted()
    }

    /// The length of the axis that varies fastest.
    pub fn row_length(&self) -> usize {
        self.lengths[self.axes[self.axes.len() - 1]]
    }

    /// The values, moved from row-major order to this one.
    pub fn apply(&self, values: &Values) -> Values {
        if self.is_given() {
            return values.clone();
        }
        let mut positions: Vec<u32> = vec![0];
        for &axis in &self.axes {
            let (length, stride) =
                (self.lengths[axis], self.lengths[axis + 1..].iter().product::<usize>());
            positions = positions
                .iter()
                .flat_map(|&start| (0..length).map(move |at| start + (at * stride) as u32))
                .collect();
        }
        Arc::new(positions.into_iter().map(|at| values[at as usize]).collect())
    }
}

impl Layout for Ordered {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        if !self.order.is_given() {
            let numbers = self.order.axes.iter().map(|axis| (axis + 1).to_string());
            body.explain(|| {
                format!(
                    "The axes are stored in the order {}, the last varying fastest.",
                    numbers.collect::<Vec<String>>().join(", ")
                )
            });
        }
        let position = |axes: &[usize]| {
            axes.iter()
                .fold(Expr::from(0), |before, &axis| before * self.order.lengths[axis] + &at[axis])
        };
        let (rows, last) = self.order.axes.split_at(self.order.axes.len() - 1);
        match self.values.axes() {
            1 => self.values.value(body, role, &[position(&self.order.axes)]),
            _ => self.values.value(body, role, &[position(rows), position(last)]),
        }
    }
}

impl fmt::Display for Ordered {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.order.is_given() {
            return self.values.fmt(formatter);
        }
        let numbers: String = self.order.axes.iter().map(|axis| (axis + 1).to_string()).collect();
        write!(formatter, "axes/{numbers}({})", self.values)
    }
}

impl Layout for Channels {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| {
            format!(
                "The {} are {} interleaved channels, which are stored one after another.",
                role.plural(),
                self.count
            )
        });
        let [sample, channel] = body.divide(["sample", "channel"], &at[0], self.count);
        self.values.item(body, role, channel * self.length + sample)
    }
}

impl fmt::Display for Channels {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "channels/{}({})", self.count, self.values)
    }
}
