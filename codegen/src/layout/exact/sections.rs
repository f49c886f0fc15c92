//! Gives each *section* of a sequence a layout of its own: each row of a table, each channel of a
//! list, or each array of a family.
//!
//! Sections often have the same kind of structure with other constants, which no one layout of the
//! whole can use. Each slice of a CRC-32 is the XOR of two tables of 16 entries, but they are not
//! the same two tables.
//!
//! ```text
//! lengths   256 256 256 256
//! entry 600: not below 512, below 768, so it is entry 88 of the third section's plan
//! ```
//!
//! Each section's steps are a helper, and a tree of comparisons calls one of them. Sections that
//! repeat others are first taken out by [`views`].

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::views::{self, SectionFamily};
use crate::layout::plan::{Extent, Layout};
use crate::layout::search::{Search, pareto_front};
use crate::layout::{Plan, Values};
use crate::program::{Body, Expr, Interval, Role};

/// Each section has code of its own, so only a few rows gain by this, and only long ones.
const MAX_ROWS: usize = 16;
const MIN_ROW_LENGTH: usize = 32;

/// The layout.
struct SectionPlans {
    /// Each section's first index, and its plan.
    all: Vec<(usize, Plan)>,
}

/// The lengths of the sections of an array of this shape: its rows if that is worth trying, and
/// otherwise the whole.
pub(crate) fn section_lengths(shape: &[usize]) -> Vec<usize> {
    let (whole, row): (usize, usize) = (shape.iter().product(), shape[shape.len() - 1]);
    let has_few_rows: bool = whole / row <= MAX_ROWS && row >= MIN_ROW_LENGTH;
    if has_few_rows { vec![row; whole / row] } else { vec![whole] }
}

/// Plans for a sequence that is sections of these lengths. `propose` gives the plans for one
/// section, or for any other sequence.
pub(in crate::layout) fn plans(
    values: &Values,
    lengths: &[usize],
    search: Search,
    propose: impl Fn(&Values) -> Vec<Plan>,
) -> Vec<Plan> {
    if lengths.len() < 2 {
        return Vec::new();
    }
    let mut rest: &[i64] = values;
    let sections: Vec<&[i64]> =
        lengths.iter().filter_map(|&length| cut_off(&mut rest, length)).collect();
    let family = SectionFamily::of(&sections);
    let bases: Vec<&[i64]> = family.bases().map(|base| sections[base]).collect();
    let mut stored: Vec<Plan> = plans_apart(&bases, search, &propose);
    if bases.len() == sections.len() {
        return stored;
    }
    stored.extend(propose(&Arc::new(bases.concat())));
    views::plans(&family, pareto_front(stored, |plan| plan.cost), &Extent::of(values), search)
}

fn cut_off<'a>(rest: &mut &'a [i64], length: usize) -> Option<&'a [i64]> {
    let (first, others) = rest.split_at_checked(length)?;
    *rest = others;
    Some(first)
}

/// The plans in which each section has its own. A lookup is as slow as its slowest section, so for
/// each time that some section can take, all take their smallest plan within that.
fn plans_apart(
    sections: &[&[i64]],
    search: Search,
    propose: &impl Fn(&Values) -> Vec<Plan>,
) -> Vec<Plan> {
    if sections.len() < 2 {
        return Vec::new();
    }
    let front_of =
        |section: &&[i64]| pareto_front(propose(&Arc::new(section.to_vec())), |plan| plan.cost);
    let fronts: Vec<Vec<Plan>> = sections.iter().map(front_of).collect();
    let mut times: Vec<u32> = fronts.iter().flatten().map(|plan| plan.cost.time).collect();
    times.sort_unstable();
    // A front is in the order of rising flash.
    let places_within = |&time: &u32| -> Option<Vec<usize>> {
        fronts.iter().map(|front| front.iter().position(|plan| plan.cost.time <= time)).collect()
    };
    let mut choices: Vec<Vec<usize>> = times.iter().filter_map(places_within).collect();
    choices.dedup();

    let extent = Extent::of(&sections.concat());
    let plan = |places: Vec<usize>| {
        let chosen = fronts.iter().zip(places).map(|(front, place)| front[place].clone());
        let placed = |start: &mut usize, plan: Plan| {
            *start += plan.length();
            Some((*start - plan.length(), plan))
        };
        Plan::new(SectionPlans { all: chosen.scan(0, placed).collect() }, &extent, search.target)
    };
    pareto_front(choices.into_iter().filter_map(plan).collect(), |plan| plan.cost)
}

impl SectionPlans {
    /// The entry at an index that lies within these sections.
    fn among(&self, body: &mut Body<'_>, role: Role, index: &Expr, sections: Range<usize>) -> Expr {
        let middle: usize = sections.start + sections.len() / 2;
        let (start, plan) = &self.all[middle];
        if sections.len() == 1 {
            let own = Interval::below(plan.length());
            let index: Expr = (index - *start).within(own);
            return body.call_new("find_in_section", ("index", own, &index), |body, index| {
                plan.value(body, role, std::slice::from_ref(index))
            });
        }
        let (is_earlier, halves) =
            (index.is_below(*start), [sections.start..middle, middle..sections.end]);
        // A half that is ruled out must add no helper, since nothing would call that.
        if let Some(holds) = is_earlier.outcome() {
            return self.among(body, role, index, halves[usize::from(!holds)].clone());
        }
        let [earlier, later] = halves.map(|half| self.among(body, role, index, half));
        body.choice(is_earlier, earlier, later)
    }
}

impl Layout for SectionPlans {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| {
            format!(
                "The {} are {} sections, each stored in its own way, with indices from 0.",
                role.plural(),
                self.all.len()
            )
        });
        let index: Expr = body.bind("index", at[0].clone());
        self.among(body, role, &index, 0..self.all.len())
    }
}

impl fmt::Display for SectionPlans {
    /// Sections in a row that have the same description are listed once.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut each: Vec<String> = self.all.iter().map(|(_, plan)| plan.to_string()).collect();
        each.dedup();
        write!(formatter, "sections/{}({})", self.all.len(), each.join(", "))
    }
}
