//! A table of what a user's function returns on a whole domain.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use dabiao_codegen::builder::{Points, length};

use super::Error;
use super::evaluate::{self, Answers};
use super::function::Function;
use super::harness::{Harness, Point};
use crate::tools::sources::array::elements::{Elements, Member};
use crate::tools::sources::array::entries;
use crate::tools::sources::literals::Item;
use crate::tools::sources::place::Place;
use crate::tools::sources::{Loaded, SourceOptions};

/// One call may take `patience`.
pub(crate) fn tabulate(
    function: &Function<'_>,
    domain: &[RangeInclusive<i128>],
    patience: Duration,
    options: SourceOptions<'_>,
    mut on_note: impl FnMut(&dyn Display),
) -> Result<Loaded, Error> {
    let mut harness: Harness = function.harness(domain.len())?;
    function.add_to(&mut harness, Some(domain))?;
    let shape: Vec<usize> = domain.iter().map(|range| length(range) as usize).collect();
    let points = || (0..shape.iter().product()).map(|place| in_grid(domain, place));
    let about = |error: Error| error.about(function.path);
    let mut answers: Answers = Answers::at(points, &harness, patience).map_err(about)?;
    answers.failure.take().map_or(Ok(()), |failure| Err(about(failure)))?;
    if function.has_main() {
        on_note(&"`main` is not run, so `compute` has to set up all that it reads");
    }
    let member = [Member::unnamed(Ok(answers.scalar()))];
    let tabulated = Tabulated { domain, shape, member, answers };
    let mut loaded: Loaded =
        entries::load(&tabulated, options, &mut on_note).map_err(|reason| about(reason.into()))?;
    loaded.builder.points = Points::Grid(domain.to_vec());
    Ok(loaded)
}

/// The point at this place in row-major order.
pub(crate) fn in_grid(domain: &[RangeInclusive<i128>], mut place: usize) -> Point {
    let mut point: Point = [0; 4];
    for (argument, range) in point.iter_mut().zip(domain).rev() {
        let count = length(range) as usize;
        (*argument, place) = (range.start() + (place % count) as i128, place / count);
    }
    point
}

struct Tabulated<'a> {
    domain: &'a [RangeInclusive<i128>],
    shape: Vec<usize>,
    member: [Member; 1],
    answers: Answers,
}

impl Elements for Tabulated<'_> {
    fn shape(&self) -> &[usize] {
        &self.shape
    }

    fn members(&self) -> &[Member] {
        &self.member
    }

    fn item(&self, at: usize) -> Item {
        Item::Number(self.answers.number(at))
    }

    fn place(&self, at: usize) -> Place {
        Place::Entry(at)
    }

    fn say(&self, at: usize, reason: String) -> String {
        format!("{}: {reason}", evaluate::call(&in_grid(self.domain, at)[..self.domain.len()]))
    }
}
