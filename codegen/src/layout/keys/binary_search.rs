//! Finds a key's run by a [binary search](crate::layout::sorted) of the runs' first keys.
//!
//! This layout takes any map, and ranges of any width. The gaps between runs are dealt with in one
//! of two ways, and both are priced:
//!
//! ```text
//! map       10..=19 -> A, 20..=24 -> B, 40 -> C
//!
//! gaps as runs                     a reach for each run
//! starts    10 20 25     40        starts    10 20 40
//! values    A  B  absent C         reaches    9  4  0
//!                                  values     A  B  C
//!
//! key 30 finds the start 25        key 30 finds the start 20, and 30 - 20 > 4
//! ```

use std::fmt;
use std::sync::Arc;

use super::{KeyWindow, SparseMap};
use crate::Target;
use crate::layout::exact::fields;
use crate::layout::narrowing::Narrowing;
use crate::layout::plan::Layout;
use crate::layout::search::{Search, pareto_combinations};
use crate::layout::sorted::SortedArray;
use crate::layout::{Plan, Values, values_from};
use crate::program::{Body, Expr, IntType, Interval, Role};

/// With more runs than this, their lengths and values are not searched for layouts of their own.
const MAX_SEARCHED: usize = 1 << 16;

/// The layout.
struct BinarySearch {
    window: KeyWindow,
    /// The first key of each run, less the window's origin.
    starts: SortedArray,
    /// How far each run reaches past its start. Without these, the gaps are runs too.
    reaches: Option<Plan>,
    values: Plan,
}

/// The plan for the sorted arrays that one would write by hand.
pub(crate) fn plain_plan(map: SparseMap<'_>, target: Target) -> Plan {
    let found =
        with_parts(map, target, |_, _| Vec::new(), |part| vec![fields::plain(part, target)]);
    found.into_iter().min_by_key(|plan| plan.cost.flash).expect("a search takes any keys")
}

/// Plans with every promising form of search, and layouts of their own for the other arrays.
pub(super) fn plans(map: SparseMap<'_>, search: Search) -> Vec<Plan> {
    let narrowings = |starts: &[i64], keys: Interval| {
        let tree = Narrowing::tree(starts).filter(|_| search.target.predicts_branches());
        Narrowing::indexes(starts, keys).into_iter().chain(tree).collect()
    };
    with_parts(map, search.target, narrowings, |part| match part.len() {
        ..=MAX_SEARCHED => search.deeper().plans(part),
        _ => fields::plans(part, search.target),
    })
}

/// Proposes both ways of dealing with gaps. `narrowings` proposes shortcuts, given the runs' first
/// keys and the interval of the keys that may be sought. `store` proposes plans for the values and
/// the reaches.
fn with_parts(
    map: SparseMap<'_>,
    target: Target,
    narrowings: impl Fn(&[i64], Interval) -> Vec<Narrowing>,
    store: impl Fn(&Values) -> Vec<Plan>,
) -> Vec<Plan> {
    let (keys, extent) = (map.hull(), map.extent());
    let bits = |interval: Interval| IntType::holding(interval, u8::BITS).bits;
    // Keys are counted from the first if that narrows their type, and are moved down if they do not
    // fit in an `i64`.
    let origin: i128 = match keys.most - keys.least {
        last if bits(Interval::new(0, last)) < bits(keys) => keys.least,
        _ if keys.most > i64::MAX.into() => 1 << 63,
        _ => 0,
    };
    let mut plans: Vec<Plan> = Vec::new();
    let mut propose = |starts: Vec<i64>, values: Vec<i64>, reaches: Option<Values>| {
        let has_single_keys =
            reaches.as_ref().is_some_and(|all| all.iter().all(|&reach| reach == 0));
        // Single keys are compared for equality anyway, so their range check only has to narrow the
        // type.
        let narrowed = IntType::holding(keys, target.narrowest()).interval();
        let keys = if has_single_keys && origin == 0 && map.domain.covers(narrowed) {
            narrowed
        } else {
            keys
        };
        let window = KeyWindow { keys, origin, absent: map.absent };
        let starts: Values = Arc::new(starts);
        let parts: Vec<Vec<Plan>> = [Arc::new(values)].iter().chain(&reaches).map(&store).collect();
        let mut ways: Vec<SortedArray> = SortedArray::variants(&starts, target);
        let narrowed: Vec<SortedArray> = narrowings(&starts, window.offsets())
            .iter()
            .flat_map(|narrowing| ways.iter().map(|way| way.after(narrowing)))
            .collect();
        ways.extend(narrowed);
        for chosen in pareto_combinations(&parts) {
            for starts in ways.iter().cloned() {
                let (values, reaches) = (chosen[0].clone(), chosen.get(1).cloned());
                plans.extend(Plan::new(
                    BinarySearch { window, starts, reaches, values },
                    &extent,
                    target,
                ));
            }
        }
    };

    let offset = |key: i128| (key - origin) as i64;
    let are_singles: bool = map.key_count() == map.runs.len() as u128;
    // With their gaps as runs, single keys take twice the flash to save one test. That is not worth
    // pricing for a large map.
    if !are_singles || map.runs.len() <= MAX_SEARCHED {
        let steps = map.with_gaps().map(|(start, value)| (offset(start), value));
        let (starts, values): (Vec<i64>, Vec<i64>) = steps.unzip();
        propose(starts, values, None);
    }
    let has_gaps: bool = map.key_count() < keys.count();
    let reaches = values_from(map.runs.iter().map(|run| run.most - run.least));
    if reaches.is_some() && (has_gaps || are_singles) {
        propose(
            map.runs.iter().map(|run| offset(run.least)).collect(),
            map.values.to_vec(),
            reaches,
        );
    }
    plans
}

impl Layout for BinarySearch {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| {
            let count: usize = self.starts.len();
            format!(
                "A binary search finds the key among {count} range{}.",
                if count == 1 { "" } else { "s" }
            )
        });
        let key = self.window.offset(body, &at[0]);
        let starts = role.part("starts", "start", "the first key of each run");
        let run = self.starts.predecessor(body, starts, &key);
        if let Some(reaches) = &self.reaches {
            let start = self.starts.item(body, starts, &run);
            let beyond =
                (&key - &start).within(Interval::new(0, key.interval.most - key.interval.least));
            let about = "how far each run reaches past its first key";
            let reach = reaches.item(body, role.part("reaches", "reach", about), &run);
            let is_outside = match reach.as_constant() {
                Some(0) => key.differs_from(start),
                _ => reach.is_below(beyond),
            };
            body.leave_if(is_outside, self.window.absent);
        }
        self.values.item(body, role, run)
    }
}

impl fmt::Display for BinarySearch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}(", self.starts.name(), self.starts.len())?;
        self.reaches.iter().try_for_each(|reaches| write!(formatter, "{reaches}, "))?;
        write!(formatter, "{})", self.values)
    }
}
