//! The way from a table's axes to one sequence: their order, and channels interleaved within one.

use std::fmt;
use std::rc::Rc;

use super::plan::{Extent, Layout};
use super::search::Search;
use super::{Plan, Split, Values, bands, bits_for, blocks, fields, two_tables};
use crate::Target;
use crate::program::{Body, Expr, Role, Span};

const MOST_CHANNELS: usize = 4;

/// Up to this many entries, every axis gets a turn at varying fastest.
const SHORT: usize = 1 << 14;

/// Roughness is judged on about this many pairs of neighbours.
const SAMPLED_PAIRS: usize = 1 << 12;

/// The axes in the order in which they are stored, the last varying fastest.
struct Ordered {
    order: Vec<usize>,
    lengths: Vec<usize>,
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
    let extent = Extent { lengths: lengths.to_vec(), span: Span::of(values) };
    let layout =
        Ordered { order: (0..lengths.len()).collect(), lengths: lengths.to_vec(), values: plan };
    Plan::new(layout, &extent, target).expect("an index has at most 24 bits")
}

/// The promising plans for a table in row-major order.
pub(crate) fn table_plans(values: &Values, lengths: &[usize], target: Target) -> Vec<Plan> {
    let (search, extent) =
        (Search::new(target), Extent { lengths: lengths.to_vec(), span: Span::of(values) });
    let mut plans: Vec<Plan> = Vec::new();
    for (number, order) in orders(values, lengths).into_iter().enumerate() {
        let values =
            if number == 0 { values.clone() } else { Rc::new(reordered(values, lengths, &order)) };
        let mut found = search.plans(&values);
        let row_length = lengths[order[order.len() - 1]];
        if (2..values.len()).contains(&row_length) {
            found.extend(bands::row_plans(&values, row_length, search));
            found.extend(blocks::row_plans(&values, row_length, search));
            found.extend(two_tables::split_plans(&values, Split::Given(row_length), search));
        }
        if number == 0 && row_length > MOST_CHANNELS {
            found.extend(channel_plans(&values, search));
        }
        let wrap = |values: Plan| {
            Plan::new(
                Ordered { order: order.clone(), lengths: lengths.to_vec(), values },
                &extent,
                target,
            )
        };
        plans.extend(found.into_iter().filter_map(wrap));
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

fn reordered(values: &[i64], lengths: &[usize], order: &[usize]) -> Vec<i64> {
    let mut positions: Vec<u32> = vec![0];
    for &axis in order {
        let stride = lengths[axis + 1..].iter().product::<usize>() as u32;
        positions = positions
            .iter()
            .flat_map(|&start| (0..lengths[axis] as u32).map(move |at| start + at * stride))
            .collect();
    }
    positions.into_iter().map(|at| values[at as usize]).collect()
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
    let parts = [search.plans(&Rc::new((0..count * length).map(entry).collect()))];
    search.compose(&Extent::of(values), parts, |[values]| Channels { count, length, values })
}

impl Ordered {
    fn is_given(&self) -> bool {
        self.order.is_sorted()
    }
}

impl Layout for Ordered {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        if !self.is_given() {
            let numbers = self.order.iter().map(|axis| (axis + 1).to_string());
            body.explain(|| {
                format!(
                    "The axes are stored in the order {}, the last varying fastest.",
                    numbers.collect::<Vec<String>>().join(", ")
                )
            });
        }
        let position = |axes: &[usize]| {
            axes.iter().fold(Expr::from(0), |before, &axis| before * self.lengths[axis] + &at[axis])
        };
        let (rows, last) = self.order.split_at(self.order.len() - 1);
        match self.values.axes() {
            1 => self.values.value(body, role, &[position(&self.order)]),
            _ => self.values.value(body, role, &[position(rows), position(last)]),
        }
    }
}

impl fmt::Display for Ordered {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_given() {
            return self.values.fmt(formatter);
        }
        let numbers: String = self.order.iter().map(|axis| (axis + 1).to_string()).collect();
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
