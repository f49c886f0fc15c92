//! Makes a table of what a user's function returns on a whole domain, for `--function`.
//!
//! The function is compiled with its checks, and run once at each point in row-major order, in one
//! process. So it may build on what its earlier calls have left. Its results then go through `entries`, as an array's would.

use std::ops::RangeInclusive;

use dabiao_codegen::builder::{Points, length};

use super::Error;
use super::evaluate::{self, FunctionResults};
use super::function::{CheckResults, UserFunction};
use super::harness::{GridPoint, Harness};
use super::shared_state::SharedState;
use crate::options::{Message, message};
use crate::sources::entries::{self, ElementMember, Elements, SourceCell};
use crate::sources::formula::DomainGrid;
use crate::sources::{FrontEnd, Loaded, Place, Spec};

/// The table of a function. The error names the call that has gone wrong, where there is one.
pub(crate) fn tabulate(
    function: &UserFunction<'_>,
    grid: &DomainGrid<'_>,
    spec: &Spec,
    front_end: &dyn FrontEnd,
) -> Result<Loaded, Error> {
    let domain: &[RangeInclusive<i128>] = &grid.ranges();
    let shape: Vec<usize> = domain.iter().map(|range| length(range) as usize).collect();
    let count: usize = shape.iter().product();
    let on_progress = front_end.begin_counting("computing the values", count as u64);
    let arguments_at = |place: usize| {
        let mut point: GridPoint = grid_point(domain, place);
        (0..domain.len()).for_each(|axis| point[axis] = grid.argument(axis, point[axis]));
        point
    };
    let (first, last) = (arguments_at(0), arguments_at(count - 1));
    let arguments: Vec<RangeInclusive<i128>> =
        (0..domain.len()).map(|axis| first[axis]..=last[axis]).collect();

    let about = |error: Error| error.about(function.path);
    let mut harness: Harness = function.harness(domain.len())?;
    let CheckResults { files_read, sharing } = function.add_checked_to(&mut harness, &arguments)?;
    if let SharedState::Direct(state) = &sharing {
        return Err(about(depends_on_main(state)));
    }
    let points = || (0..count).map(&arguments_at);
    let mut answers: FunctionResults =
        FunctionResults::at(points, &harness, spec.timeout(), &on_progress).map_err(about)?;
    answers.failure.take().map_or(Ok(()), |failure| Err(about(failure)))?;
    // A function that both call may hand `main` the variable's address. If `compute` then has
    // nothing to show, `main` was to fill it.
    if let (SharedState::Indirect(state), true) = (&sharing, answers.are_all_equal()) {
        return Err(about(depends_on_main(state)));
    }
    let member = [ElementMember::unnamed(Ok(answers.scalar()))];
    let tabulated = Tabulated { arguments_at: &arguments_at, shape, member, answers };
    let mut loaded: Loaded =
        entries::load(&tabulated, spec, &|note| front_end.note(note)).map_err(about)?;
    loaded.builder.points = Points::Grid(domain.to_vec());
    Ok(Loaded { other_files: files_read, ..loaded })
}

fn depends_on_main(state: &str) -> Error {
    let advice: &str = "have `compute` call the set-up that it needs, or remove `main`";
    format!("`compute` uses {state}, which `main` may set, but `main` is not run; {advice}").into()
}

/// The point at this place in row-major order.
pub(crate) fn grid_point(domain: &[RangeInclusive<i128>], mut place: usize) -> GridPoint {
    let mut point: GridPoint = [0; 4];
    for (argument, range) in point.iter_mut().zip(domain).rev() {
        let count = length(range) as usize;
        (*argument, place) = (range.start() + (place % count) as i128, place / count);
    }
    point
}

/// An error about a function's result at one entry of its domain: `compute(3, -4): reason`.
pub(in crate::sources) fn refuse_call(
    function: &str,
    domain: &[RangeInclusive<i128>],
    entry: usize,
    reason: Message,
) -> Error {
    let arguments: &[i128] = &grid_point(domain, entry)[..domain.len()];
    let call: String = evaluate::call_of(function, arguments, false);
    message!("{call}: {}", reason).into()
}

/// A function's results as [`Elements`].
struct Tabulated<'a> {
    /// The arguments of the call for an entry.
    arguments_at: &'a dyn Fn(usize) -> GridPoint,
    shape: Vec<usize>,
    member: [ElementMember; 1],
    answers: FunctionResults,
}

impl Elements for Tabulated<'_> {
    fn shape(&self) -> &[usize] {
        &self.shape
    }

    fn members(&self) -> &[ElementMember] {
        &self.member
    }

    fn cell(&self, at: usize) -> SourceCell<'_> {
        SourceCell::Number(self.answers.number(at))
    }

    fn place(&self, at: usize) -> Place {
        Place::Entry(at)
    }

    fn refuse(&self, at: usize, reason: Message) -> Error {
        let call: String = evaluate::call(&(self.arguments_at)(at)[..self.shape.len()], false);
        message!("{call}: {}", reason).into()
    }
}
