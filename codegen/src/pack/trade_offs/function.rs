//! The layouts of a table that follows a function. Each is offered only once it is proved.

use super::{LEAST_SAVING_SHARE, TradeOff, TradeOffs, costs, unbeaten};
use crate::layout::{Plan, domain_plans, smooth_plans};
use crate::pack::options::Criteria;
use crate::pack::{Scheme, choice};
use crate::program::Coding;
use crate::table::Followed;
use crate::verify::Course;
use crate::{Error, Table};

/// After so many proofs have run out of work, no other is started.
const MOST_UNDECIDED: usize = 2;

impl<'a> TradeOffs<'a> {
    pub(super) fn of_function(
        table: &'a Table,
        Followed { course, survey }: &Followed,
        criteria: Criteria,
    ) -> Result<Self, Error> {
        let priced = |plans: Vec<Plan>| -> Vec<TradeOff<'a>> {
            let one = |plan: Plan| TradeOff::new(table, Scheme::apart(vec![plan]), criteria.target);
            plans.into_iter().filter_map(one).collect()
        };
        let mut sound = all_proved(priced(smooth_plans(course, survey, criteria.target)?), course)?;
        let flash_to_beat: usize =
            choice::choose(&costs(&sound), &criteria).map_or(usize::MAX, |at| sound[at].flash());
        let listed: Vec<Plan> = domain_plans(course, flash_to_beat, criteria.target);
        let listed: Option<TradeOff<'a>> = best_proved(priced(listed), course, &criteria);

        // To follow a function must not cost more flash than to list its values would. The margin
        // lets in a layout that has displaced that one.
        let most_flash = listed.iter().map(|one| one.flash() + one.flash() / LEAST_SAVING_SHARE);
        let max_bytes: Option<usize> = most_flash.chain(criteria.max_bytes).min();
        sound.extend(listed);
        let all: Vec<TradeOff<'a>> = unbeaten(sound, &criteria).into_iter().rev().collect();
        let chosen = choice::choose(&costs(&all), &Criteria { max_bytes, ..criteria });
        Ok(Self { criteria, all, chosen })
    }
}

impl TradeOff<'_> {
    fn proved(self, course: &Course) -> Result<Self, Error> {
        let proof = self.table.proved(course, &self.scheme, self.target)?;
        Ok(Self { proof: Some(proof), ..self })
    }
}

/// Those that are sound and that no smaller one beats. The error says why none is.
fn all_proved<'a>(
    mut untried: Vec<TradeOff<'a>>,
    course: &Course,
) -> Result<Vec<TradeOff<'a>>, Error> {
    untried.sort_by_key(|one| (one.flash(), one.cost.time));
    let (mut sound, mut faults): (Vec<TradeOff<'_>>, Vec<Error>) = (Vec::new(), Vec::new());
    for one in untried {
        let is_beaten =
            |other: &TradeOff<'_>| other.cycles() <= one.cycles() && other.loads() <= one.loads();
        let undecided = faults.iter().filter(|fault| matches!(fault, Error::Undecided { .. }));
        if undecided.count() < MOST_UNDECIDED && !sound.iter().any(is_beaten) {
            match one.proved(course) {
                Ok(proved) => sound.push(proved),
                Err(fault) => faults.push(fault),
            }
        }
    }
    match faults.pop().filter(|_| sound.is_empty()) {
        Some(Error::Mismatch { arguments } | Error::ProofFailed { arguments, .. })
            if !arguments.is_empty() =>
        {
            let coding: Coding = course.arguments;
            Err(Error::Unfitted { near: coding.show(coding.rank(arguments[0])) })
        }
        Some(fault) => Err(fault),
        None => Ok(sound),
    }
}

/// The one that the criteria choose, if it is sound. A fit to a list leaves its proof no room, and
/// so it would take seconds to prove them all.
fn best_proved<'a>(
    all: Vec<TradeOff<'a>>,
    course: &Course,
    criteria: &Criteria,
) -> Option<TradeOff<'a>> {
    let all: Vec<TradeOff<'a>> = unbeaten(all, criteria);
    let best: usize = choice::choose(&costs(&all), criteria).ok()?;
    all.into_iter().nth(best)?.proved(course).ok()
}
