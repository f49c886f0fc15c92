//! Lists the schemes that are worth pricing for a table.
//!
//! This is where a table is reduced to the sequences and maps that `layout` takes.
//!
//! - **A grid** has each field laid out by itself. Fields that vary together may also share a row,
//!   so that each distinct combination is stored once.
//! - **A map** loses the runs that only give its default, and has equal neighbours merged. With one
//!   field, the layout of its keys gives the value. With several, it gives a row.
//!
//! ```text
//! width    1 1 2 1 2 2        row      0 0 1 0 1 1
//! class    7 7 9 7 9 9        width    1 2
//!                             class    7 9
//! ```
//!
//! The ways to store a table's texts or glyphs do not depend on the rest, and are listed apart.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::options::Criteria;
use super::scheme::{FieldSource, Scheme, ValueStore};
use crate::layout::{
    self, HashSlots, Plan, SparseMap, TextFinders, TextStore, Values, pareto_combinations,
};
use crate::program::{Interval, Scalar};
use crate::table::{AllowedResults, Field, KeyRuns, TableKeys};
use crate::{Error, Table, Target};

/// Fields share a row only if each distinct row serves at least this many entries, on average.
const MIN_REPEATS: usize = 2;

/// The distinct combinations of some fields' values, numbered as they first appear.
struct DistinctRows {
    /// The row of each entry.
    numbers: Vec<i64>,
    /// For each row, the first entry that has it.
    entries: Vec<usize>,
}

/// A map's runs, without those that give the default, and with equal neighbours merged.
struct MergedRuns<'a> {
    domain: Interval,
    runs: Cow<'a, [Interval]>,
    /// The table's entry for each run.
    entries: Vec<usize>,
}

impl MergedRuns<'_> {
    /// The map with these values for its runs, as the layouts take it.
    fn with_values<'a>(&'a self, values: &'a [i64], absent: i64) -> SparseMap<'a> {
        SparseMap { domain: self.domain, runs: &self.runs, values, absent }
    }
}

impl DistinctRows {
    /// Numbers the combinations of `fields` at `entries`, by refining the numbers one field at a
    /// time.
    fn of(fields: &[&Field], entries: impl Iterator<Item = usize> + Clone) -> Self {
        let mut rows = Self { numbers: entries.clone().map(|_| 0).collect(), entries: Vec::new() };
        for field in fields {
            let mut numbers: FxHashMap<(i64, i64), i64> = FxHashMap::default();
            rows.entries.clear();
            for (number, entry) in rows.numbers.iter_mut().zip(entries.clone()) {
                *number = *numbers.entry((*number, field.values[entry])).or_insert_with(|| {
                    rows.entries.push(entry);
                    rows.entries.len() as i64 - 1
                });
            }
        }
        rows
    }
}

impl Table {
    /// The scheme that one would write by hand: plain arrays, or for a map sorted ones. `None` for
    /// keys of text, and for a function whose values are not listed.
    pub(super) fn plain_scheme(&self, target: Target) -> Option<Scheme> {
        let plain =
            |values: &Values, lengths: &[usize]| layout::plain_plan(values, lengths, target);
        match &self.axes.entries {
            TableKeys::Grid if !self.is_listed() => None,
            TableKeys::Grid => Some(Scheme::apart(
                self.fields.iter().map(|one| plain(&one.values, &self.axes.lengths())).collect(),
            )),
            TableKeys::Runs(runs) => {
                let map: MergedRuns<'_> = self.merged_runs(runs);
                let find = |values: &[i64], absent: i64| {
                    vec![layout::plain_key_plan(map.with_values(values, absent), target)]
                };
                let store = |values: &Values| vec![plain(values, &[values.len()])];
                self.keyed_schemes(&map.entries, find, store).into_iter().next()
            }
            TableKeys::Texts(_) => None,
        }
    }

    /// The promising schemes, still without their texts. One that the criteria are sure to pass
    /// over, beside a plain one of `plain_bytes`, may be left out. With `lists_all`, a curve is
    /// fitted to all its points and not to samples, so that its proof cannot fail.
    pub(super) fn schemes(
        &self,
        criteria: &Criteria,
        plain_bytes: usize,
        lists_all: bool,
    ) -> Result<Vec<Scheme>, Error> {
        let (target, room) = (criteria.target, criteria.room(plain_bytes));
        let store = |values: &Values| exact_plans(values, [&[values.len()], &[]], criteria);
        let has_fields: bool = self.fields.len() > 1;
        Ok(match &self.axes.entries {
            TableKeys::Grid => self.grid_schemes(lists_all, criteria, store)?,
            TableKeys::Runs(runs) => {
                let map: MergedRuns<'_> = self.merged_runs(runs);
                let slots: Option<HashSlots> = HashSlots::of(map.with_values(&[], 0));
                let find = |values: &[i64], absent: i64| {
                    let map: SparseMap<'_> = map.with_values(values, absent);
                    let mut plans: Vec<Plan> = layout::key_plans(map, slots.as_ref(), target, room);
                    #[cfg(feature = "coded")]
                    if criteria.searches_coded {
                        plans.extend(layout::coded_key_plans(map, &plans, target));
                    }
                    plans
                };
                let mut schemes: Vec<Scheme> = self.keyed_schemes(&map.entries, find, store);
                if let Some(slots) = slots.filter(|_| has_fields) {
                    let plans: Vec<Plan> = slots.slot_plans(map.domain, target);
                    let entries: Vec<usize> =
                        slots.runs.iter().map(|&run| map.entries[run]).collect();
                    schemes.extend(self.with_fields_at_rows(plans, &entries, store));
                }
                schemes
            }
            TableKeys::Texts(keys) => {
                let finders = TextFinders::new(keys, target, criteria.priorities());
                let find = |values: &[i64], absent: i64| finders.value_plans(values, absent);
                let mut schemes: Vec<Scheme> =
                    self.keyed_schemes(&Vec::from_iter(0..keys.keys.len()), find, store);
                for (plans, entries) in
                    has_fields.then(|| finders.slot_plans()).into_iter().flatten()
                {
                    schemes.extend(self.with_fields_at_rows(plans, &entries, store));
                }
                schemes
            }
        })
    }

    /// The ways to store the values' texts or glyphs, the plainest first. With none of those, there
    /// is one way.
    pub(super) fn stores(&self, criteria: &Criteria) -> Vec<Option<ValueStore>> {
        let target: Target = criteria.target;
        #[cfg(feature = "coded")]
        if let Some(font) = &self.record.font {
            let stores = layout::coded::GlyphStore::all(font, criteria.searches_coded, target);
            return stores.into_iter().map(ValueStore::Glyphs).map(Some).collect();
        }
        let stores: Vec<TextStore> = match self.record.is_compressed {
            _ if !self.has_scalar(Scalar::Text) => return vec![None],
            true => TextStore::encoded(&self.record.texts, target),
            false => TextStore::pooled(&self.record.texts, target),
        };
        stores.into_iter().map(ValueStore::Texts).map(Some).collect()
    }

    /// The scheme with a fast path for ASCII, if [`layout::with_ascii_first`] applies to it.
    pub(super) fn with_ascii_first(&self, scheme: &Scheme, target: Target) -> Option<Scheme> {
        let values: &[i64] = &self.fields[0].values;
        match (self.axes.runs(), &scheme.row, &scheme.fields[..]) {
            (None, None, [FieldSource::AtIndices(plan)]) if self.is_exact_scalar_grid() => {
                let plan = layout::with_ascii_first(
                    Interval::below(values.len()),
                    |at| values[at],
                    plan,
                    target,
                )?;
                Some(Scheme::apart(vec![plan]))
            }
            (Some(runs), Some(plan), [FieldSource::AsRow]) if runs.are_long_and_gapless() => {
                let value =
                    |key: usize| values[runs.0.partition_point(|run| run.most < key as i128)];
                let row = layout::with_ascii_first(runs.hull(), value, plan, target)?;
                Some(Scheme { row: Some(row), ..scheme.clone() })
            }
            _ => None,
        }
    }

    /// The schemes for a grid. `store` proposes plans for a sequence.
    fn grid_schemes(
        &self,
        lists_all: bool,
        criteria: &Criteria,
        store: impl Fn(&Values) -> Vec<Plan>,
    ) -> Result<Vec<Scheme>, Error> {
        let (lengths, sections) = (self.axes.lengths(), self.section_lengths());
        let plans_of =
            |field: &Field| field_plans(field, [&lengths, &sections], lists_all, criteria);
        let mut apart: Vec<Vec<Plan>> =
            self.fields.iter().map(plans_of).collect::<Result<_, _>>()?;
        if apart.len() == 1 {
            return Ok(apart.remove(0).into_iter().map(|plan| Scheme::apart(vec![plan])).collect());
        }
        let mut schemes: Vec<Scheme> =
            pareto_combinations(&apart).into_iter().map(Scheme::apart).collect();
        for (sharing, rows) in self.row_sharing_sets() {
            let matters_at =
                |at: usize| sharing.iter().any(|&field| self.fields[field].matters_at(at));
            let matters: Vec<bool> = (0..rows.numbers.len()).map(matters_at).collect();
            let mut parts = apart.clone();
            for &field in &sharing {
                parts[field] = store(&self.fields[field].values_at(&rows.entries));
            }
            parts.push(plans_of(&Field::new(Scalar::U32, rows.numbers, matters))?);
            for mut chosen in pareto_combinations(&parts) {
                let row = chosen.pop();
                let source = |(field, plan): (usize, Plan)| match sharing.contains(&field) {
                    true => FieldSource::AtRow(plan),
                    false => FieldSource::AtIndices(plan),
                };
                let fields = chosen.into_iter().enumerate().map(source).collect();
                schemes.push(Scheme::new(row, None, fields));
            }
        }
        Ok(schemes)
    }

    /// Up to two sets of fields that could share a row, each with its distinct rows. Both are built
    /// greedily, from the fields with the fewest distinct values on. One takes every field that
    /// keeps the rows few, and the other only those that add hardly any.
    fn row_sharing_sets(&self) -> Vec<(Vec<usize>, DistinctRows)> {
        let count = self.fields[0].values.len();
        let rows_of = |set: &[usize]| {
            DistinctRows::of(
                &set.iter().map(|&at| &self.fields[at]).collect::<Vec<&Field>>(),
                0..count,
            )
        };
        let exact = (0..self.fields.len()).filter(|&at| !self.fields[at].is_curve());
        let mut by_variety: Vec<(usize, usize)> =
            exact.map(|at| (rows_of(&[at]).entries.len(), at)).collect();
        by_variety.retain(|&(variety, _)| variety > 1);
        by_variety.sort_unstable();
        let mut sets: Vec<Vec<usize>> = Vec::new();
        for max_growth in [count, 2] {
            let mut set: Vec<usize> = Vec::new();
            for &(variety, field) in &by_variety {
                set.push(field);
                let max_rows = (count / MIN_REPEATS).min(max_growth.saturating_mul(variety));
                if rows_of(&set).entries.len() > max_rows {
                    set.pop();
                }
            }
            sets.extend(Some(set).filter(|set| set.len() > 1 && !sets.contains(set)));
        }
        sets.into_iter().map(|set| (set.clone(), rows_of(&set))).collect()
    }

    /// Drops the runs that give the default, and merges neighbours with equal values.
    fn merged_runs<'a>(&self, KeyRuns(given): &'a KeyRuns) -> MergedRuns<'a> {
        let (domain, specification) = (self.axes.parameters[0].domain, self.specification());
        let (mut runs, mut entries): (Vec<Interval>, Vec<usize>) = Default::default();
        for (entry, &keys) in
            given.iter().enumerate().filter(|&(at, _)| !specification.is_default(at))
        {
            let is_alike =
                |other: usize| self.fields.iter().all(|one| one.values[other] == one.values[entry]);
            match runs.last_mut().zip(entries.last()) {
                Some((last, &other)) if last.most + 1 == keys.least && is_alike(other) => {
                    last.most = keys.most
                }
                _ => {
                    runs.push(keys);
                    entries.push(entry);
                }
            }
        }
        match runs.len() {
            // Every key gives the default.
            0 => MergedRuns { domain, runs: vec![domain].into(), entries: vec![0] },
            count if count == given.len() => MergedRuns { domain, runs: given.into(), entries },
            _ => MergedRuns { domain, runs: runs.into(), entries },
        }
    }

    /// The schemes for a map with these `entries`. `find` proposes plans from a key to a number: it
    /// is given the number for each entry, and the one for an absent key. `store` proposes plans
    /// for a sequence.
    fn keyed_schemes(
        &self,
        entries: &[usize],
        find: impl Fn(&[i64], i64) -> Vec<Plan>,
        store: impl Fn(&Values) -> Vec<Plan>,
    ) -> Vec<Scheme> {
        if let [field] = &self.fields[..] {
            let values = field.values_at(entries);
            let absent = stored_default(field).unwrap_or_else(|| unused_value(&values));
            let refused: Option<i64> = field.default.is_none().then_some(absent);
            let scheme = |plan: Plan| Scheme::new(Some(plan), refused, vec![FieldSource::AsRow]);
            return find(&values, absent).into_iter().map(scheme).collect();
        }
        let rows =
            DistinctRows::of(&self.fields.iter().collect::<Vec<&Field>>(), entries.iter().copied());
        self.with_fields_at_rows(
            find(&rows.numbers, rows.entries.len() as i64),
            &rows.entries,
            store,
        )
    }

    /// The schemes that read every field at a row. Each of `finders` gives a place in `entries`, or
    /// for an absent key the place after the last, where any default is stored.
    fn with_fields_at_rows(
        &self,
        finders: Vec<Plan>,
        entries: &[usize],
        store: impl Fn(&Values) -> Vec<Plan>,
    ) -> Vec<Scheme> {
        let at_rows = |field: &Field| {
            let values =
                entries.iter().map(|&entry| field.values[entry]).chain(stored_default(field));
            store(&Arc::new(values.collect()))
        };
        let parts: Vec<Vec<Plan>> = self.fields.iter().map(at_rows).chain([finders]).collect();
        let absent = self.fields[0].default.is_none().then_some(entries.len() as i64);
        let scheme = |mut chosen: Vec<Plan>| {
            Scheme::new(chosen.pop(), absent, chosen.into_iter().map(FieldSource::AtRow).collect())
        };
        pareto_combinations(&parts).into_iter().map(scheme).collect()
    }
}

/// The promising plans for one field of a grid: approximate ones for a curve, and otherwise exact
/// ones, for each way to fill the entries that do not matter. It takes the lengths of the grid's
/// axes, and of any sections.
fn field_plans(
    field: &Field,
    shape @ [lengths, _]: [&[usize]; 2],
    lists_all: bool,
    criteria: &Criteria,
) -> Result<Vec<Plan>, Error> {
    #[cfg(feature = "approximate")]
    if let Some(curve) = field.curve() {
        return layout::approximate::plans(curve, lengths, lists_all, criteria.target);
    }
    let exact = |values: &Values| exact_plans(values, shape, criteria);
    Ok(match &field.allowed {
        AllowedResults::Where(matters) => {
            layout::completions(&field.values, matters, lengths).iter().flat_map(exact).collect()
        }
        _ => exact(&field.values),
    })
}

/// The promising plans for some values. It takes the lengths of their axes, and of any sections.
fn exact_plans(
    values: &Values,
    [lengths, sections]: [&[usize]; 2],
    criteria: &Criteria,
) -> Vec<Plan> {
    let mut plans: Vec<Plan> = layout::table_plans(values, lengths, criteria.target);
    plans.extend(layout::section_plans(values, sections, criteria.target));
    #[cfg(feature = "coded")]
    if criteria.searches_coded {
        plans.extend(layout::coded::table_plans(values, lengths, &plans, criteria.target));
    }
    plans
}

/// A field's default, in the form in which its values are stored.
fn stored_default(field: &Field) -> Option<i64> {
    field.default.map(|default| default as i64)
}

/// A number to stand for an absent key: one that is not among `values`, and widens them least. Zero
/// is preferred, as the quickest to test for.
fn unused_value(values: &[i64]) -> i64 {
    let mut sorted: Vec<i64> = values.to_vec();
    sorted.sort_unstable();
    let (interval, is_unused) =
        (Interval::of(values), |number: &i64| sorted.binary_search(number).is_err());
    let within = sorted.iter().filter_map(|value| value.checked_add(1)).find(is_unused);
    let candidates =
        [Some(0), within, sorted[0].checked_sub(1)].into_iter().flatten().filter(is_unused);
    candidates.min_by_key(|&number| interval.union(Interval::only(number)).bits()).unwrap_or(0)
}
