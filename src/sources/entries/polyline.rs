//! Piecewise linear interpolation through some points, in exact fractions.
//!
//! With `--inverse`, x and y change places, which needs a y that only rises or only falls. Measured
//! data often turns back a little. It is then put in order by a *monotone rearrangement*: the
//! indices are sorted, and each value stays in its row.
//!
//! ```text
//! (x, y) as given    (0, 0)  (1, 10)  (2, 9)   (3, 20)
//! the inverse        0 → 0   9 → 1    10 → 2   20 → 3
//! ```
//!
//! Here 10 gives 2 where the data says 1, so the *noise* is 1. It has to fit in `--max-error`, and
//! the lookup gets what is left.

use std::cmp::Ordering;
use std::mem;
use std::ops::RangeInclusive;

use dabiao_codegen::MAX_ENTRIES;
use num::{BigInt, BigRational, Integer, ToPrimitive};

use super::accumulator::{Accumulator, RangeError};
use crate::options::message;
use crate::sources::{Error, NoteHandler, Place, Spec};

/// A point after scaling, and the row that it comes from.
pub(super) struct DataPoint {
    pub x: BigRational,
    pub y: BigRational,
    pub place: Place,
}

/// Points by rising x. Here x is always the index, so in an inverse it is the user's y. Points with
/// one x and different y come only from inverting a level run.
pub(super) struct Polyline {
    points: Vec<DataPoint>,
    /// What the user calls the index: `x`, or in an inverse `y`.
    index_name: &'static str,
    /// The furthest that the monotone rearrangement has moved any point's value.
    pub noise: f64,
}

/// How an inverse shares its error between the noise in its points and the lookup, so that each
/// result stays within that error of each point as it was given.
#[derive(Clone, Copy)]
pub(super) struct ErrorBudget {
    /// All that `--max-error` allows, in units of the result.
    error: f64,
    /// The part that rounding a result at a point may take: half a unit, or none if all are whole
    /// or the result is a float.
    rounding: f64,
    has_whole_results: bool,
}

impl ErrorBudget {
    pub fn of(points: &[DataPoint], spec: &Spec) -> Self {
        let span: f64 = (real(&points[points.len() - 1].x) - real(&points[0].x)).abs();
        let error: f64 = spec.max_error.map_or(0.0, |error| error.in_units(span));
        let has_whole_results: bool = !spec.has_floats();
        let rounds: bool = has_whole_results && points.iter().any(|point| !point.x.is_integer());
        Self { error, rounding: if rounds { 0.5 } else { 0.0 }, has_whole_results }
    }

    /// The error that the lookup may have beside the noise. Between the points, a whole result
    /// needs half a unit.
    pub fn left_for_lookup(self, noise: f64) -> f64 {
        (self.error - noise).max(if self.has_whole_results { 0.5 } else { 0.0 })
    }
}

impl Polyline {
    /// Joins the points, after swapping x and y if `is_inverse`. `end` is the place of the last
    /// row, for the error about too few.
    pub fn through(
        mut points: Vec<DataPoint>,
        is_inverse: bool,
        budget: ErrorBudget,
        end: Place,
    ) -> Result<Self, Error> {
        check_is_function(&points)?;
        let mut noise: f64 = 0.0;
        if is_inverse {
            points.iter_mut().for_each(|point| mem::swap(&mut point.x, &mut point.y));
            if let Some(at) = first_turn(&points) {
                let (before, turn): (Place, Place) = (points[at - 1].place, points[at].place);
                noise = sort_indices(&mut points);
                let needed: f64 = noise + budget.rounding;
                if needed > budget.error {
                    return Err(turn.refuse(message!(
                        "y turns back after {before}, so the curve has no inverse; keep only a part \
                         that rises or falls, or if that is noise, give a {} of at least {needed}",
                        Spec::MAX_ERROR
                    )));
                }
            }
        }
        let index_name: &str = if is_inverse { "y" } else { "x" };
        match points.first().zip(points.last()).map(|(first, last)| first.x.cmp(&last.x)) {
            Some(Ordering::Less) => {}
            Some(Ordering::Greater) => points.reverse(),
            Some(Ordering::Equal) | None => {
                let reason =
                    format!("a curve needs at least two points that differ in {index_name}");
                return Err(end.refuse(reason));
            }
        }
        Ok(Self { points, index_name, noise })
    }

    /// Adds the value at each whole index to `values`, and returns the range of the indices. Where
    /// the curve has a step, the value is the step's middle.
    pub fn sample(
        &self,
        values: &mut Accumulator,
        on_note: NoteHandler<'_>,
    ) -> Result<RangeInclusive<i128>, Error> {
        let ((first, last), name) = (self.whole_ends()?.into_inner(), self.index_name);
        if last - first >= MAX_ENTRIES as i128 {
            return Err(self.last_place().refuse(message!(
                "{name} runs from {first} to {last}, which is more than the limit of {MAX_ENTRIES} \
                 entries (2^24); give it a smaller {}, or allow an error",
                Spec::SCALE
            )));
        }
        let mut before: Option<&DataPoint> = None;
        for run in self.points.chunk_by(|one, other| one.x == other.x) {
            let (arrival, departure): (&DataPoint, &DataPoint) = (&run[0], &run[run.len() - 1]);
            let refuse = |error: RangeError| {
                arrival.place.refuse(message!("here the curve reaches a value, {}", error))
            };
            before
                .map_or(Ok(()), |before| push_between(before, arrival, values))
                .map_err(refuse)?;
            if arrival.x.is_integer() {
                values
                    .push_exact(&((&arrival.y + &departure.y) / BigInt::from(2)))
                    .map_err(refuse)?;
            }
            before = Some(departure);
        }
        let between = self.points.iter().filter(|point| !point.x.is_integer());
        if let Some(point) =
            between.clone().next().filter(|_| between.count() > values.column.count())
        {
            on_note(point.place.say(message!(
                "the table takes only the whole {name} from {first} to {last}, which passes over most \
                 points; {} gives finer steps",
                Spec::SCALE
            )));
        }
        Ok(first..=last)
    }

    /// The points as doubles. A step becomes three corners: its middle at that very x, and its ends
    /// at the doubles on either side.
    pub fn corners(&self) -> Vec<[f64; 2]> {
        let corners_of = |run: &[DataPoint]| {
            let (x, arrival, departure) =
                (real(&run[0].x), real(&run[0].y), real(&run[run.len() - 1].y));
            let [before, after] = [f64::MIN, f64::MAX].map(|side| libm::nextafter(x, side));
            match arrival == departure {
                true => vec![[x, arrival]],
                false => vec![
                    [before, arrival],
                    [x, arrival / 2.0 + departure / 2.0],
                    [after, departure],
                ],
            }
        };
        let mut corners: Vec<[f64; 2]> =
            self.points.chunk_by(|one, other| one.x == other.x).flat_map(corners_of).collect();
        corners.sort_by(|one, other| one[0].total_cmp(&other[0]));
        corners
    }

    /// The domain of a lookup that takes a float.
    pub fn float_ends(&self) -> RangeInclusive<f32> {
        let end = |point: &DataPoint| point.x.to_f32().unwrap_or(f32::NAN);
        end(&self.points[0])..=end(&self.points[self.points.len() - 1])
    }

    /// The place of whichever end comes later in the source.
    fn last_place(&self) -> Place {
        self.points[0].place.max(self.points[self.points.len() - 1].place)
    }

    /// The first and the last whole index within the curve.
    pub fn whole_ends(&self) -> Result<RangeInclusive<i128>, Error> {
        let (low, high): (&DataPoint, &DataPoint) =
            (&self.points[0], &self.points[self.points.len() - 1]);
        let name: &str = self.index_name;
        let index = |whole: BigRational, place: Place| {
            let too_large = || place.refuse(format!("{name} is beyond 2^63; scale it down"));
            whole.to_integer().to_i64().map(i128::from).ok_or_else(too_large)
        };
        let (first, last) = (index(low.x.ceil(), low.place)?, index(high.x.floor(), high.place)?);
        let reason =
            message!("no whole {name} lies between the ends; multiply it with {}", Spec::SCALE);
        (first <= last).then_some(first..=last).ok_or_else(|| self.last_place().refuse(reason))
    }
}

/// The monotone rearrangement: each value keeps its place, and the indices are sorted. Returns the
/// furthest that this moves any index's value.
fn sort_indices(points: &mut [DataPoint]) -> f64 {
    let is_falling: bool = points[0].x > points[points.len() - 1].x;
    let mut sorted: Vec<(BigRational, f64)> =
        points.iter().map(|point| (point.x.clone(), real(&point.y))).collect();
    sorted.sort_by(|(one, _), (other, _)| if is_falling { other.cmp(one) } else { one.cmp(other) });
    let mut furthest: f64 = 0.0;
    for (point, (index, own_value)) in points.iter_mut().zip(sorted) {
        furthest = furthest.max((real(&point.y) - own_value).abs());
        point.x = index;
    }
    furthest
}

fn real(number: &BigRational) -> f64 {
    number.to_f64().unwrap_or(f64::NAN)
}

/// Checks that x only rises or only falls, and that no x has two y. A row out of order is more
/// likely a typing mistake than one to be sorted into place.
fn check_is_function(points: &[DataPoint]) -> Result<(), Error> {
    let clash = |earlier: &DataPoint, later: &DataPoint| {
        let reason: String =
            format!("this repeats the x of {} with another y; keep one of them", earlier.place);
        later.place.refuse(reason)
    };
    let clashes = |one: &DataPoint, other: &DataPoint| one.x == other.x && one.y != other.y;
    let (ordered, unordered) = points.split_at(first_turn(points).unwrap_or(points.len()));
    if let Some(pair) = ordered.windows(2).find(|pair| clashes(&pair[0], &pair[1])) {
        return Err(clash(&pair[0], &pair[1]));
    }
    let Some(misplaced) = unordered.first() else { return Ok(()) };
    if let Some(earlier) = ordered.iter().find(|earlier| clashes(earlier, misplaced)) {
        return Err(clash(earlier, misplaced));
    }
    let reason: String = format!(
        "x turns back after {}; correct it, or sort the rows by x",
        ordered[ordered.len() - 1].place
    );
    Err(misplaced.place.refuse(reason))
}

/// The first point whose x goes the other way than those before it.
fn first_turn(points: &[DataPoint]) -> Option<usize> {
    let steps = (1..points.len()).map(|at| (at, points[at].x.cmp(&points[at - 1].x)));
    let mut steps = steps.filter(|(_, step)| step.is_ne());
    let (_, direction): (usize, Ordering) = steps.next()?;
    steps.find(|&(_, step)| step != direction).map(|(at, _)| at)
}

/// Adds the values at the whole x strictly between two points.
fn push_between(
    from: &DataPoint,
    to: &DataPoint,
    values: &mut Accumulator,
) -> Result<(), RangeError> {
    let first: BigRational = from.x.floor() + BigInt::from(1);
    let count: usize = (to.x.ceil() - &first).to_integer().to_usize().unwrap_or(0);
    if count == 0 {
        return Ok(());
    }
    let slope: BigRational = (&to.y - &from.y) / (&to.x - &from.x);
    let start: BigRational = &from.y + &slope * (first - &from.x);
    // Over one denominator, each step is a mere addition.
    let denominator: BigInt = start.denom().lcm(slope.denom());
    let step: BigInt = (slope * &denominator).to_integer();
    let mut numerator: BigInt = (start * &denominator).to_integer();
    for _ in 0..count {
        values.push_exact(&BigRational::new_raw(numerator.clone(), denominator.clone()))?;
        numerator += &step;
    }
    Ok(())
}
