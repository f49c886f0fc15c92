//! The way from a table's axes to one sequence: their order, and channels interleaved within one.

use std::fmt;
use std::sync::Arc;

use super::{bands, blocks, fields, two_tables};
use crate::Target;
use crate::layout::plan::{Extent, Layout};
use crate::layout::search::Search;
use crate::layout::{Plan, Split, Values, bits_for};
use crate::program::{Body, Expr, Interval, Role};

const MOST_CHANNELS: usize = 4;

/// Up to this many entries, every axis gets a turn at varying fastest.
const SHORT: usize = 1 << 14;

/// Roughness is judged on about this many pairs of neighbours.
const SAMPLED_PAIRS: usize = 1 << 12;

#[derive(Clone)]
pub(in crate::layout) struct Order {
    /// The axes in the order in which they are stored, the last varying fastest.
    axes: Vec<usize>,
    lengths: Vec<usize>,
}

struct Ordered {
    order: Order,
    /// It takes one index, or a row and a column.
    values: Plan,
}

/// Every `count`th entry belongs together, so each such channel is stored in one piece.
struct Channels {
    count: usize,
    length: usize,
    values: Plan,
}

/// The array that one would write by hand.
pub(crate) fn plain_plan(values: &Values, lengths: &[usize], target: Target) -> Plan {
    in_given_order(fields::plain(values, target), values, lengths, target)
}

/// The fewest bits a value.
pub(crate) fn packed_plan(values: &Values, lengths: &[usize], target: Target) -> Plan {
    in_given_order(fields::packed(values, target), values, lengths, target)
}

fn in_given_order(plan: Plan, values: &Values, lengths: &[usize], target: Target) -> Plan {
    let extent = Extent::new(lengths, Interval::of(values));
    let order = Order { axes: (0..lengths.len()).collect(), lengths: lengths.to_vec() };
    let layout = Ordered { order, values: plan };
    Plan::new(layout, &extent, target).expect("an index has at most 24 bits")
}

/// The promising plans for a table in row-major order.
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
        }
        if order.is_given() && row_length > MOST_CHANNELS {
            found.extend(channel_plans(&values, search));
        }
        found
    })
}

/// `propose` gives plans that take one index, or a row and a column, for the table in some order.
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

/// The given order comes first. Another has a smoother axis vary faster.
fn orders(values: &[i64], lengths: &[usize]) -> Vec<Vec<usize>> {
    let given: Vec<usize> = (0..lengths.len()).collect();
    let roughness_of =
        |axis: usize| roughness(values, lengths[axis + 1..].iter().product(), lengths[axis]);
    let mut smoothest_last = given.clone();
    smoothest_last.sort_by_cached_key(|&axis| std::cmp::Reverse(roughness_of(axis)));
    let with_last =
        |&last: &usize| given.iter().copied().filter(|&axis| axis != last).chain([last]).collect();
    let turns = given.iter().filter(|_| values.len() <= SHORT).map(with_last);

    // An axis of one entry is the same anywhere.
    let moving = |order: &Vec<usize>| {
        order.iter().copied().filter(|&axis| lengths[axis] > 1).collect::<Vec<usize>>()
    };
    let mut orders: Vec<Vec<usize>> = vec![given.clone()];
    for order in turns.chain([smoothest_last]) {
        if orders.iter().all(|known| moving(known) != moving(&order)) {
            orders.push(order);
        }
    }
    orders
}

/// The bits of the steps between neighbours along an axis, in a thousand steps.
fn roughness(values: &[i64], stride: usize, length: usize) -> usize {
    // A prime step keeps the sample from falling in with the table's own periods.
    let positions = (0..values.len().min(SAMPLED_PAIRS))
        .map(|number| (number as u64 * 2_654_435_761 % values.len() as u64) as usize);
    let pairs =
        positions.filter(|at| at / stride % length + 1 < length && at + stride < values.len());
    let bits = pairs.clone().map(|at| bits_for(values[at].abs_diff(values[at + stride])) as usize);
    (1000 * bits.sum::<usize>()).checked_div(pairs.count()).unwrap_or(usize::MAX)
}

fn channel_plans(values: &Values, search: Search) -> Vec<Plan> {
    let roughness_at = |&stride: &usize| roughness(values, stride, values.len());
    let Some(count) = (2..=MOST_CHANNELS).min_by_key(roughness_at) else { return Vec::new() };
    if roughness_at(&count) >= roughness_at(&1) / 4 * 3 {
        return Vec::new();
    }
    let length = values.len().div_ceil(count);
    let entry = |at: usize| {
        let position = at % length * count + at / length;
        // A channel that is one short repeats its last entry.
        values[if position < values.len() { position } else { position - count }]
    };
    let parts = [search.plans(&Arc::new((0..count * length).map(entry).collect()))];
    search.compose(&Extent::of(values), parts, |[values]| Channels { count, length, values })
}

impl Order {
    fn is_given(&self) -> bool {
        self.axes.is_sorted()
    }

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
                role.name, self.count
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
