//! Lookups for a function whose arguments are too many to list, or are floats.
//!
//! A [survey] finds where the function has to be looked at. A [frame] drops the sign and chooses
//! the unit of the results, and a [route] folds what repeats. What is left is cut and rounded as any
//! corridor is, but from [samples](sampled). So nothing here is sure: each plan has yet to be proved.

mod ends;
mod fitting;
mod fold;
mod frame;
mod join;
mod levels;
mod listed;
mod measure;
mod periods;
mod proposals;
mod route;
mod sampled;
mod sides;
mod survey;

use std::rc::Rc;

use ends::Ends;
use frame::Frame;
use levels::Scale;
pub(crate) use listed::domain_plans;
use route::{Route, Routed};
use sampled::Sampled;
use sides::Sides;
pub(crate) use survey::Survey;

use super::even;
use crate::layout::Plan;
use crate::layout::arithmetic::WORDS;
use crate::layout::plan::{Extent, least_flash};
use crate::layout::search::Search;
use crate::program::{Coding, Interval};
use crate::verify::Course;
use crate::{Error, Target};

const MOST_PIECES: usize = 1 << 12;

/// These leave 3 pieces of 4, and 7 of 8.
const SQUEEZES: [u32; 2] = [2, 3];

/// What the search for one function has found so far.
struct Findings {
    extent: Extent,
    target: Target,
    plans: Vec<Plan>,
    /// The route of the smallest plan.
    best_route: Option<Rc<Route>>,
    /// A cut with more could not rival those plans.
    most_pieces: usize,
    /// A key at which some route allowed nothing.
    hardest: Option<i128>,
}

/// The promising plans, which take the argument as it is. The error names a place if there is none.
pub(crate) fn smooth_plans(
    course: &Course,
    survey: &Survey,
    target: Target,
) -> Result<Vec<Plan>, Error> {
    let results: Interval = if course.results == Coding::Whole { course.limits } else { WORDS };
    let extent = Extent { axes: vec![course.arguments.hull(course.domain)], interval: results };
    let mut found = Findings {
        extent,
        target,
        plans: Vec::new(),
        best_route: None,
        most_pieces: MOST_PIECES,
        hardest: None,
    };
    let unchanged_below: i128 = frame::unchanged_below(course, survey);
    for scale in frame::scales(course, survey, unchanged_below) {
        // An error in units gains nothing from a pattern, unless no fixed point holds the values.
        let is_last_resort: bool =
            matches!(scale, Scale::Pattern { .. }) && course.allowance.share == 0.0;
        if is_last_resort && !found.plans.is_empty() {
            continue;
        }
        if let Some(frame) = Frame::new(course, survey, scale, unchanged_below) {
            found.try_frame(Rc::new(frame), survey);
        }
    }
    found.refine_best_route(survey);

    let Findings { extent, mut plans, hardest, .. } = found;
    let Interval { least, most } = course.domain;
    if plans.is_empty() && course.arguments == Coding::Float && least < 0 && most > 0 {
        let side = |domain: Interval| {
            smooth_plans(&Course { domain, ..course.clone() }, &survey.within(domain), target)
        };
        let sides = [side(Interval::new(least, -1))?, side(Interval::new(0, most))?];
        plans = Search::new(target).compose(&extent, sides, Sides);
    }
    if plans.is_empty() {
        let near: i128 = hardest.unwrap_or_else(|| survey.busiest(course));
        return Err(Error::Unfitted { near: course.arguments.show(near) });
    }
    Ok(plans)
}

impl Findings {
    fn try_frame(&mut self, frame: Rc<Frame>, survey: &Survey) {
        let keys: Vec<i128> = frame.surveyed_keys(survey);
        let flat = Ends::flat(&frame, &keys);
        if flat.meet() {
            let lookup = Routed::Flat(frame, flat);
            return self.plans.extend(Plan::new(lookup, &self.extent, self.target));
        }
        for route in proposals::routes(&frame, &keys, &flat, self.target) {
            self.try_route(Rc::new(route), &keys, fitting::all_cuts);
        }
    }

    /// Tries what takes too long to try on every route.
    fn refine_best_route(&mut self, survey: &Survey) {
        let Some(route) = self.best_route.clone() else { return };
        self.add(&route, listed::route_plans(&route, self.target));
        let keys: Vec<i128> = route.frame.surveyed_keys(survey);
        for bits in SQUEEZES {
            let squeezed = Route { squeeze: Some(bits), ..Route::clone(&route) };
            self.try_route(Rc::new(squeezed), &keys, |probe, _| {
                even::cuts_of_rows(probe, probe.corridor.length())
            });
        }
    }

    fn try_route(&mut self, route: Rc<Route>, keys: &[i128], cuts: fitting::Cuts) {
        match Sampled::new(&route, keys) {
            Ok(corridor) => {
                let pieces: Vec<Plan> =
                    fitting::plans(&corridor, cuts, &mut self.most_pieces, self.target);
                self.add(&route, pieces);
            }
            Err(key) => self.hardest = Some(key),
        }
    }

    /// Adds the whole lookup for each of these plans of a route's pieces.
    fn add(&mut self, route: &Rc<Route>, pieces: Vec<Plan>) {
        let whole = |pieces: Plan| {
            Plan::new(Routed::Pieces(route.clone(), pieces), &self.extent, self.target)
        };
        let plans: Vec<Plan> = pieces.into_iter().filter_map(whole).collect();
        if least_flash(&plans) < least_flash(&self.plans) {
            self.best_route = Some(route.clone());
        }
        self.plans.extend(plans);
    }
}
