//! The arguments at which a user's table is checked and timed.
//!
//! A table's arguments are a grid, ranges of keys, or a formula's domain. If there are at most 2²⁴,
//! the check takes them all, and otherwise an even sample. The timing takes seeded random ones. A
//! *place* is the index of an argument's value in the table's columns.

use std::ops::RangeInclusive;

use dabiao_codegen::MAX_ENTRIES;
use dabiao_codegen::builder::{
    Builder, Column, ColumnNumbers, Formula, FormulaDomain, Points, length,
};

use crate::bench::workload::RANDOM_QUERIES;
use crate::sources::compiled::harness::GridPoint;
use crate::sources::compiled::tabulate::grid_point;

/// Each range of keys is checked at its two ends at least.
const MIN_POINTS_PER_RANGE: u128 = 2;

/// About how many points are checked, if there are too many to check all.
const SAMPLE_SIZE: usize = MAX_ENTRIES / 4;

/// A table's arguments, whatever kind they are.
pub(super) struct Probes<'a> {
    given: &'a Builder,
    /// For a map: its ranges of keys, each with the place of its value. If there is a default, the
    /// gaps between the keys are among them.
    rows: Vec<(RangeInclusive<i128>, usize)>,
    /// For a formula: some of its arguments, and its values there.
    arguments: Vec<[i128; 2]>,
    values: Column,
}

/// Whether the points are the domain of a function, and few enough to check each.
fn has_few_arguments(points: &Points) -> bool {
    match points {
        Points::Formula(formula) => formula.has_at_most(MAX_ENTRIES),
        Points::Surface(surface) => surface.count() <= MAX_ENTRIES as u128,
        _ => false,
    }
}

impl<'a> Probes<'a> {
    pub fn new(given: &'a Builder) -> Self {
        let mut rows: Vec<(RangeInclusive<i128>, usize)> = Vec::new();
        if let Points::Keys(keys) = &given.points {
            let mut listed: Vec<_> = keys.iter().cloned().zip(0..).collect();
            listed.sort_by_key(|(range, _)| *range.start());
            let mut next: Option<i128> = None;
            for (range, place) in listed {
                let gap = next.filter(|next| given.has_default && next < range.start());
                rows.extend(gap.map(|first| (first..=range.start() - 1, keys.len())));
                next = next.max(Some(range.end() + 1));
                rows.push((range, place));
            }
        }
        let most: usize = if has_few_arguments(&given.points) { MAX_ENTRIES } else { SAMPLE_SIZE };
        let (arguments, values): (Vec<[i128; 2]>, Vec<f64>) = match &given.points {
            Points::Formula(formula) => {
                formula.samples(most).map(|(x, value)| ([x, 0], value)).unzip()
            }
            Points::Surface(surface) => surface.samples(most).unzip(),
            _ => Default::default(),
        };
        Self {
            given,
            rows,
            arguments,
            values: Column { numbers: ColumnNumbers::Real(values), ..Column::default() },
        }
    }

    /// Whether each argument is the bits of a float.
    pub fn are_floats(&self) -> bool {
        matches!(
            self.given.points,
            Points::Formula(Formula { arguments: FormulaDomain::Floats(_), .. })
        )
    }

    /// The values to check against: the table's first column, or the formula's samples.
    pub fn values(&self) -> &Column {
        if self.arguments.is_empty() { &self.given.columns[0] } else { &self.values }
    }

    pub fn dimensions(&self) -> usize {
        match &self.given.points {
            Points::Grid(domain) => domain.len(),
            Points::Surface(surface) => surface.axes.len(),
            _ => 1,
        }
    }

    /// Whether a check reaches every point. A default also holds beyond the outermost keys.
    pub fn are_all_checked(&self) -> bool {
        let has_default = self.given.has_default;
        self.is_enumerable() && !has_default
    }

    /// Whether there are few enough points to check them all.
    fn is_enumerable(&self) -> bool {
        match &self.given.points {
            points if points.are_of_function() => has_few_arguments(points),
            _ => {
                self.rows.iter().map(|(range, _)| length(range)).sum::<u128>()
                    <= MAX_ENTRIES as u128
            }
        }
    }

    /// The points to check, each with the place of its value. Those that do not matter are left
    /// out.
    pub fn to_check(&self) -> impl Iterator<Item = (GridPoint, usize)> + Send {
        let domain: &[RangeInclusive<i128>] = match &self.given.points {
            Points::Grid(domain) => domain,
            _ => &[],
        };
        let entries: u128 = if domain.is_empty() { 0 } else { domain.iter().map(length).product() };
        let of_grid = (0..entries as usize).map(|place| (grid_point(domain, place), place));
        let most: u128 = match self.is_enumerable() {
            true => u128::MAX,
            false => MIN_POINTS_PER_RANGE.max((SAMPLE_SIZE / self.rows.len().max(1)) as u128),
        };
        let of_keys = self.rows.iter().flat_map(move |(range, place)| {
            let (keys, steps) = (length(range), length(range).min(most));
            let offset = move |step: u128| (step * (keys - 1) / (steps - 1).max(1)) as i128;
            (0..steps).map(move |step| ([range.start() + offset(step), 0, 0, 0], *place))
        });
        let of_formula = self.arguments.iter().map(|&[x, y]| [x, y, 0, 0]).zip(0..);
        of_grid.chain(of_keys).chain(of_formula).filter(|&(_, place)| self.matters(place))
    }

    /// Seeded points to time. Every point of a grid is as likely as another, and so is every row of
    /// keys.
    pub fn to_time(&self) -> Vec<GridPoint> {
        let mut random = fastrand::Rng::with_seed(1);
        let count: usize = match &self.given.points {
            Points::Grid(domain) => domain.iter().map(length).product::<u128>() as usize,
            Points::Formula(_) | Points::Surface(_) => self.arguments.len(),
            _ => self.rows.len(),
        };
        let place = |choice: usize| self.rows.get(choice).map_or(choice, |&(_, place)| place);
        let choices: Vec<usize> = (0..count).filter(|&one| self.matters(place(one))).collect();
        let point = |_| {
            let choice: usize = random.choice(&choices).copied().unwrap_or(0);
            match &self.given.points {
                Points::Grid(domain) => grid_point(domain, choice),
                Points::Formula(_) | Points::Surface(_) => {
                    [self.arguments[choice][0], self.arguments[choice][1], 0, 0]
                }
                _ => [random.i128(self.rows[choice].0.clone()), 0, 0, 0],
            }
        };
        (0..RANDOM_QUERIES).map(point).collect()
    }

    /// Whether the value at a place has some field that is not marked by `--dont-care`.
    fn matters(&self, place: usize) -> bool {
        self.given.columns.iter().any(|field| field.dont_care.binary_search(&place).is_err())
    }
}
