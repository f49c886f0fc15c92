//! Surfaces that are a sum or a product of two curves, one for each coordinate.
//!
//! ```text
//! sum        A(x) + B(y)               A may be absent, which leaves one curve
//! product    c + A(x) · B(y)           A may be a line, x − x₀, which needs no curve
//! ```
//!
//! Two lines through one point, the *pivot*, give both curves, and a survey shows whether they make up
//! the surface. For a product, c comes from any rectangle, since the two diagonals of its corners have
//! equal products once c is taken off. For a pH of `7000+(2048-x)*9300/(y+2731.5)`, that finds c = 7000,
//! and then x₀ = 2048.
//!
//! The first curve gets a share of the error. The second gets all that is left: at each of its places,
//! it must suit the worst that the first may give at a few *probes*.

use std::fmt;

use super::bounds::{Room, SurfaceBounds};
use super::{call_curve, priced};
use crate::layout::Plan;
use crate::layout::approximate::bounds::ListedBounds;
use crate::layout::approximate::search::listed_plans;
use crate::layout::arithmetic::exponent;
use crate::layout::plan::Layout;
use crate::layout::search::{Search, pareto_combinations};
use crate::program::{Body, Expr, Interval, Operator, Role, power_of_two, real, truncated};

/// The share of the error that the first of two curves may use.
const FIRST_SHARE: f64 = 0.5;

/// The probes that are evenly spaced. Those at the other term's extremes come on top.
const EVEN_PROBES: usize = 5;

/// A product's constant has so many bits of fraction.
const CONSTANT_BITS: i32 = 4;

/// A curve is scaled until nearly every place allows this many whole numbers. With fewer, its
/// polynomials would have to follow the rounding.
const MIN_LEVELS: f64 = 1.5;

/// The places that may allow fewer, such as exact points, are one in so many.
const NARROW_SHARE: usize = 64;

/// For each place of a curve, the least and the most that it may give. `None` if anything will do.
type RealBounds = Vec<Option<[f64; 2]>>;

/// How the two terms are joined, before the result is rounded down.
#[derive(Clone, Copy)]
enum Join {
    Sum,
    /// Their product is added to this constant.
    Product(f64),
}

/// The term of the first coordinate.
#[derive(Clone)]
enum FirstTerm<Curve> {
    Absent,
    /// The distance above `origin`, times `sign`.
    Line {
        origin: i128,
        sign: i128,
    },
    Curve(Curve),
}

/// The layout. The joined terms have `shift` bits of fraction.
struct Separable {
    join: Join,
    first: FirstTerm<Plan>,
    second: Plan,
    shift: u32,
    axes: [Interval; 2],
    /// Whether the first term takes the second coordinate.
    is_transposed: bool,
}

/// A guess at how a surface separates.
struct Separation<'a> {
    bounds: &'a SurfaceBounds<'a>,
    join: Join,
    first: FirstTerm<()>,
    pivot: [f64; 2],
}

/// The plans for bounds that separate, with either coordinate as the first.
pub(super) fn plans(bounds: &SurfaceBounds<'_>, search: Search) -> Vec<Plan> {
    let transposed: SurfaceBounds<'_> = bounds.transposed();
    let guesses = [bounds, &transposed].into_iter().zip([false, true]);
    let guesses = guesses
        .filter_map(|(bounds, is_transposed)| Some((Separation::find(bounds)?, is_transposed)));
    // Two curves are the same either way round.
    let simplest = guesses.min_by_key(|(guess, _)| matches!(guess.first, FirstTerm::Curve(())));
    simplest.map_or(Vec::new(), |(guess, is_transposed)| guess.plans(is_transposed, search))
}

/// The same, where only the first coordinate may go without a curve.
pub(super) fn plans_in_order(bounds: &SurfaceBounds<'_>, search: Search) -> Vec<Plan> {
    Separation::find(bounds).map_or(Vec::new(), |guess| guess.plans(false, search))
}

impl<'a> Separation<'a> {
    /// The simplest guess that keeps within the room at each surveyed point.
    fn find(bounds: &'a SurfaceBounds<'a>) -> Option<Self> {
        let survey: Vec<([f64; 2], Room)> = bounds.survey();
        let value = |point: [f64; 2]| bounds.at(point).map(|room| room.value);
        // A pivot's lines have to reach all of both axes.
        let has_lines = |[x, y]: [f64; 2]| {
            survey
                .iter()
                .all(|([own_x, own_y], _)| value([*own_x, y]).and(value([x, *own_y])).is_some())
        };
        let pivot_for = |constant: f64| {
            let mut points: Vec<&([f64; 2], Room)> = survey.iter().collect();
            points.sort_by(|(_, one), (_, other)| {
                (other.value - constant).abs().total_cmp(&(one.value - constant).abs())
            });
            points.into_iter().map(|&(point, _)| point).find(|&point| has_lines(point))
        };
        let pivot @ [x, y] = pivot_for(0.0)?;
        let mut guesses: Vec<Self> =
            vec![Self { bounds, join: Join::Sum, first: FirstTerm::Absent, pivot }];

        // The rectangle that is furthest from a sum gives the constant of a product most precisely.
        let rectangle = |&([far_x, far_y], far): &([f64; 2], Room)| {
            let (own, beside, below) = (value(pivot)?, value([x, far_y])?, value([far_x, y])?);
            let twist: f64 = own + far.value - beside - below;
            Some((twist.abs(), (own * far.value - beside * below) / twist))
        };
        let (_, constant) =
            survey.iter().filter_map(rectangle).max_by(|one, other| one.0.total_cmp(&other.0))?;
        let constants = [0.0, constant.round(), constant]
            .into_iter()
            .filter(|one| one.abs() < power_of_two(40));
        let products = constants.filter_map(|constant| {
            Some(Self {
                bounds,
                join: Join::Product(constant),
                first: FirstTerm::Curve(()),
                pivot: pivot_for(constant)?,
            })
        });
        let products: Vec<Self> = products.collect();
        guesses.extend(products.iter().filter_map(|product| product.as_line(&survey)));
        guesses.push(Self { bounds, join: Join::Sum, first: FirstTerm::Curve(()), pivot });
        guesses.into_iter().chain(products).find(|guess| {
            survey.iter().all(|&(point, room)| {
                guess.value(point).is_some_and(|own| room.near[0] <= own && own <= room.near[1])
            })
        })
    }

    /// The product with a line for its first curve, through the pivot and the furthest point.
    fn as_line(&self, survey: &[([f64; 2], Room)]) -> Option<Self> {
        let ([x, y], Join::Product(constant)) = (self.pivot, self.join) else { return None };
        let far: f64 = survey
            .iter()
            .map(|([own, _], _)| *own)
            .max_by(|one, other| (one - x).abs().total_cmp(&(other - x).abs()))?;
        let [at_pivot, at_far] = [self.bounds.at([x, y])?.value, self.bounds.at([far, y])?.value];
        let slope: f64 = (at_far - at_pivot) / (far - x);
        let origin: f64 = Some((x - (at_pivot - constant) / slope).round())
            .filter(|one| one.abs() < power_of_two(24))?;
        let first =
            FirstTerm::Line { origin: truncated(origin), sign: if slope < 0.0 { -1 } else { 1 } };
        Some(Self { first, ..*self })
    }

    /// The first term, in real numbers.
    fn first_term(&self, x: f64) -> Option<f64> {
        let on_line = |x: f64| self.bounds.at([x, self.pivot[1]]).map(|room| room.value);
        match (&self.first, self.join) {
            (FirstTerm::Absent, _) => Some(0.0),
            (&FirstTerm::Line { origin, sign }, _) => Some((x - real(origin)) * real(sign)),
            (FirstTerm::Curve(()), Join::Sum) => Some(on_line(x)? - on_line(self.pivot[0])?),
            (FirstTerm::Curve(()), Join::Product(constant)) => Some(on_line(x)? - constant),
        }
    }

    fn second_term(&self, y: f64) -> Option<f64> {
        let value: f64 = self.bounds.at([self.pivot[0], y])?.value;
        match self.join {
            Join::Sum => Some(value),
            Join::Product(constant) => Some((value - constant) / self.first_term(self.pivot[0])?),
        }
    }

    fn value(&self, [x, y]: [f64; 2]) -> Option<f64> {
        let (first, second) = (self.first_term(x)?, self.second_term(y)?);
        Some(if let Join::Product(constant) = self.join {
            constant + first * second
        } else {
            first + second
        })
    }

    fn plans(&self, is_transposed: bool, search: Search) -> Vec<Plan> {
        // A half in the constant makes the last shift round to the nearest. With no constant, it is
        // cheaper to let the second curve make up for that.
        let joins: Vec<Join> = match self.join {
            Join::Product(constant) => {
                let unit: f64 = power_of_two(-CONSTANT_BITS);
                let rounding = Join::Product(((constant + 0.5) / unit).round() * unit);
                let is_free: bool = constant == 0.0 && !matches!(self.first, FirstTerm::Curve(()));
                is_free.then_some(self.join).into_iter().chain([rounding]).collect()
            }
            Join::Sum => vec![Join::Sum],
        };
        let Some((join, (first, second))) =
            joins.into_iter().find_map(|join| Some((join, self.curves(join)?)))
        else {
            return Vec::new();
        };
        let of_first: i32 = first.as_ref().map_or(0, fewest_bits);
        let least: i32 = match (join, &self.first) {
            (_, FirstTerm::Absent) => 0,
            (Join::Sum, _) => fewest_bits(&second).max(of_first).max(0),
            (Join::Product(_), _) => (fewest_bits(&second) + of_first).max(CONSTANT_BITS),
        };
        let more: i32 = match self.first {
            FirstTerm::Absent => 0,
            _ if search.target.is_bytewise() && least % 8 > 2 => {
                (least as u32).next_multiple_of(8) as i32
            }
            _ => least + 1,
        };
        let with_shift = |shift: i32| {
            let [first_bits, second_bits] =
                if let Join::Sum = join { [shift; 2] } else { [of_first, shift - of_first] };
            let mut parts: Vec<Vec<Plan>> = vec![curve_plans(&second, second_bits, search)];
            parts.extend(first.iter().map(|first| curve_plans(first, first_bits, search)));
            let layout = |mut chosen: Vec<Plan>| Separable {
                join,
                first: match self.first {
                    FirstTerm::Absent => FirstTerm::Absent,
                    FirstTerm::Line { origin, sign } => FirstTerm::Line { origin, sign },
                    FirstTerm::Curve(()) => FirstTerm::Curve(chosen.remove(1)),
                },
                second: chosen.remove(0),
                shift: shift as u32,
                axes: self.bounds.axes,
                is_transposed,
            };
            Vec::from_iter(
                pareto_combinations(&parts)
                    .into_iter()
                    .filter_map(|chosen| layout(chosen).plan(search)),
            )
        };
        (least..=more)
            .filter(|shift| [least, more].contains(shift) && *shift < 62)
            .flat_map(with_shift)
            .collect()
    }

    /// The bounds of the first curve, if there is one, and of the second. `None` if a place of either
    /// allows nothing.
    fn curves(&self, join: Join) -> Option<(Option<RealBounds>, RealBounds)> {
        // One curve alone gives the results themselves.
        let unit: f64 = if let FirstTerm::Absent = self.first { 1.0 } else { power_of_two(-20) };
        let first: Option<RealBounds> = match self.first {
            FirstTerm::Curve(()) => {
                let half: f64 = if let Join::Sum = join { 0.5 } else { 0.0 };
                let probes = probes(self.bounds, 1, |y| Some([self.second_term(y)? + half; 2]));
                let share = |room: Room| {
                    let [low, high] = room.before_floor(unit);
                    let aim: f64 = (room.value + 0.5).max(low).min(high);
                    [low, high].map(|end| aim + (end - aim) * FIRST_SHARE)
                };
                Some(curve_bounds(&self.bounds.transposed(), join, &probes, share)?)
            }
            _ => None,
        };
        let probes = probes(self.bounds, 0, |x| match &first {
            Some(first) => first[(truncated(x) - self.bounds.axes[0].least) as usize],
            None => Some([self.first_term(x)?; 2]),
        });
        let second: RealBounds =
            curve_bounds(self.bounds, join, &probes, |room| room.before_floor(unit))?;
        Some((first, second))
    }
}

/// A few coordinates along an axis, each with the least and the most that its `term` may be there. They
/// include those where that is lowest, highest and nearest to zero.
fn probes(
    bounds: &SurfaceBounds<'_>,
    axis: usize,
    term: impl Fn(f64) -> Option<[f64; 2]>,
) -> Vec<(f64, [f64; 2])> {
    let with_terms = |most: usize| {
        Vec::from_iter(bounds.marks(axis, most).into_iter().filter_map(|at| Some((at, term(at)?))))
    };
    let (mut probes, many) = (with_terms(EVEN_PROBES), with_terms(1025));
    let measures: [fn([f64; 2]) -> f64; 3] =
        [|[low, _]| low, |[_, high]| -high, |[low, high]| (low + high).abs()];
    for measure in measures {
        let best = many.iter().min_by(|one, other| measure(one.1).total_cmp(&measure(other.1)));
        probes.extend(best.filter(|best| !probes.contains(best)));
    }
    // A factor has the least room where one error takes over from the other, which may be at any size.
    if bounds.has_two_errors {
        let Interval { least, most } = bounds.axes[axis];
        let steps = std::iter::successors(Some(1), |step| Some(step + 1 + step / 8));
        let places = steps.map(|step| least + step).take_while(|&at| at < most).map(real);
        probes.extend(places.filter_map(|at| Some((at, term(at)?))));
    }
    probes
}

/// The bounds of the curve along the second axis, which has to suit each probe along the first. `allowed`
/// says what the joined terms may come to.
fn curve_bounds(
    bounds: &SurfaceBounds<'_>,
    join: Join,
    probes: &[(f64, [f64; 2])],
    allowed: impl Fn(Room) -> [f64; 2],
) -> Option<RealBounds> {
    let at_place = |place: i128| {
        let [mut least, mut most] = [f64::NEG_INFINITY, f64::INFINITY];
        for &(x, others) in probes {
            let Some([low, high]) = bounds.at([x, real(place)]).map(&allowed) else { continue };
            for other in others {
                let [from, to] = match join {
                    Join::Sum => [low - other, high - other],
                    Join::Product(constant) if other == 0.0 => {
                        (low <= constant && constant <= high).then_some([least, most])?
                    }
                    Join::Product(constant) if other < 0.0 => {
                        [high, low].map(|end| (end - constant) / other)
                    }
                    Join::Product(constant) => [low, high].map(|end| (end - constant) / other),
                };
                (least, most) = (least.max(from), most.min(to));
            }
        }
        (least <= most).then(|| Some([least, most]).filter(|_| (most - least).is_finite()))
    };
    // Most bounds that fail do so at the first of a few places.
    bounds.marks(1, 33).into_iter().try_for_each(|place| at_place(truncated(place)).map(drop))?;
    (bounds.axes[1].least..=bounds.axes[1].most).map(at_place).collect()
}

/// The fewest bits of fraction that give a curve [`MIN_LEVELS`].
fn fewest_bits(curve: &RealBounds) -> i32 {
    let mut widths: Vec<f64> = curve.iter().flatten().map(|[low, high]| high - low).collect();
    widths.sort_by(f64::total_cmp);
    let narrow: f64 =
        widths.get(widths.len() / NARROW_SHARE).map_or(1.0, |width| width.max(power_of_two(-60)));
    -exponent(narrow / MIN_LEVELS)
}

/// The plans for a curve whose results have so many bits of fraction.
pub(super) fn curve_plans(curve: &RealBounds, bits: i32, search: Search) -> Vec<Plan> {
    let levels = |ends: [f64; 2]| {
        let [low, high] =
            ends.map(|end| (end * power_of_two(bits)).clamp(-power_of_two(46), power_of_two(46)));
        [low.ceil(), high.floor(), ((low + high) / 2.0).round_ties_even()].map(|level| level as i64)
    };
    let listed: Option<ListedBounds> =
        ListedBounds::with_gaps(curve.iter().map(|place| place.map(levels)).collect());
    listed.map_or(Vec::new(), |listed| listed_plans(&listed, search))
}

impl Separable {
    /// What is added to the joined terms.
    fn constant(&self) -> i128 {
        let Join::Product(constant) = self.join else { return 0 };
        truncated(constant * power_of_two(self.shift as i32))
    }

    fn plan(self, search: Search) -> Option<Plan> {
        let first: Interval = match &self.first {
            FirstTerm::Absent => Interval::only(0),
            &FirstTerm::Line { origin, sign } => {
                let distances = Operator::Subtract.interval(self.axes[0], Interval::only(origin));
                Operator::Multiply.interval(distances, Interval::only(sign))
            }
            FirstTerm::Curve(plan) => plan.extent().interval,
        };
        let operator: Operator =
            if let Join::Sum = self.join { Operator::Add } else { Operator::Multiply };
        let Interval { least, most } = operator.interval(first, self.second.extent().interval);
        let [least, most] = [least, most].map(|end| (end + self.constant()) >> self.shift);
        let axes: [Interval; 2] =
            if self.is_transposed { [self.axes[1], self.axes[0]] } else { self.axes };
        priced(self, axes, Interval::new(least, most), search.target)
    }
}

impl Layout for Separable {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let [x, y] =
            [0, 1].map(|axis| (self.axes[axis], &at[axis ^ usize::from(self.is_transposed)]));
        let role: Role = match (&self.first, self.join) {
            (FirstTerm::Absent, _) => role,
            (_, Join::Sum) => role.part("terms", "term", "a term of the {}"),
            (_, Join::Product(_)) => role.part("factors", "factor", "a factor of the {}"),
        };
        body.explain(|| {
            match (&self.first, self.join) {
                (FirstTerm::Absent, _) => "The result is a curve of one number alone.",
                (FirstTerm::Line { .. }, _) => {
                    "The result is a line in one number, times a curve of the other."
                }
                (_, Join::Sum) => "The result is the sum of two terms, each a curve of one number.",
                (_, Join::Product(_)) => {
                    "The result is the product of two factors, each a curve of one number."
                }
            }
            .to_owned()
        });
        let curve = (["find_curve", "A curve of one of the two numbers."], role);
        let second: Expr = call_curve(body, curve, &self.second, y);
        let first: Expr = match &self.first {
            FirstTerm::Absent => return second,
            &FirstTerm::Line { origin, sign: 1 } => body.bind("line", x.1 - origin),
            &FirstTerm::Line { origin, .. } => body.bind("line", Expr::from(origin) - x.1),
            FirstTerm::Curve(plan) => call_curve(body, curve, plan, x),
        };
        let joined: Expr = if let Join::Sum = self.join {
            first + second
        } else {
            first * second + self.constant()
        };
        body.shift_right("joined", joined, self.shift)
    }
}

impl fmt::Display for Separable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name: &str = if let Join::Sum = self.join { "sum" } else { "product" };
        match &self.first {
            FirstTerm::Absent => self.second.fmt(formatter),
            FirstTerm::Line { .. } => write!(formatter, "product(line, {})", self.second),
            FirstTerm::Curve(first) => write!(formatter, "{name}({first}, {})", self.second),
        }
    }
}
