//! Polynomial patches: the layout for a smooth surface that has no simpler form.
//!
//! Each axis is cut into pieces of a power of two, and each patch gets a polynomial in how far along its
//! two pieces a pair lies. All patches have the same terms, and only those that they need. The search
//! starts with one patch, and halves whichever axis gains more by that.
//!
//! An axis may instead be [straightened](straightening) by a curve, which is then its one piece.
//!
//! | module | job |
//! |---|---|
//! | [`straightening`] | Turns one slice of the surface into a coordinate. |
//! | [`fit`] | Samples the patches, and fits them with the fewest terms, in real numbers. |
//! | [`fixed`] | Rounds the terms, and writes the steps that evaluate them. |

mod fit;
mod fixed;
mod straightening;

use std::fmt;

use super::bounds::SurfaceBounds;
use super::{MAX_FLASH_RATIO, call_curve, priced};
use crate::layout::Plan;
use crate::layout::pieces::piece_and_x;
use crate::layout::plan::{Layout, min_flash};
use crate::layout::search::{Search, pareto_combinations};
use crate::program::{Body, Expr, Interval, Role};
use fit::SampledPatches;
use fixed::FixedPatches;
use straightening::Straightening;

/// The most patches, until there is a plan. Each takes time to fit.
const MAX_PATCHES: usize = 1024;

/// The most patches after that.
const MAX_PATCHES_FOR_SPEED: usize = 256;

/// With a straightened axis, the other has at most so many pieces.
const MAX_STRAIGHTENED_PATCHES: usize = 16;

/// Once there is a plan, more patches only buy speed. So many more halvings are tried for that.
const FURTHER_HALVINGS: usize = 3;

/// If each halving leaves more than this share of the error, that error is no guide, as on a patch
/// with several waves. The axis with fewer pieces is then halved.
const STALLED_SHARE: f64 = 0.75;

/// The shares of the error that the real fit may use, beside any that straightening takes.
const FIT_SHARES: [f64; 2] = [0.6, 0.85];

/// The shares of the error that straightening may use.
const STRAIGHTENING_SHARES: [f64; 2] = [0.2, 0.45];

/// How one argument comes to a piece, and to a fraction along it.
#[derive(Clone, Copy)]
enum PatchAxis<'a> {
    /// Each piece has 2 to this power of arguments.
    Cut(u32),
    Straightened(&'a Straightening),
}

/// One way to cut the axes, and how well its patches fit.
#[derive(Clone, Copy)]
struct Halving<'a> {
    axes: [PatchAxis<'a>; 2],
    /// The number of pieces on each axis.
    counts: [usize; 2],
    terms: usize,
    /// The error with every term.
    error: f64,
}

/// The layout.
struct Patches {
    axes: [Interval; 2],
    /// For each axis, the bits of a piece, and the curve that straightens it if one does.
    pieces: [(u32, Option<Plan>); 2],
    polynomials: FixedPatches,
}

/// The promising plans for the bounds.
pub(super) fn plans(bounds: &SurfaceBounds<'_>, search: Search) -> Vec<Plan> {
    let whole: [PatchAxis<'_>; 2] = bounds.axes.map(|axis| PatchAxis::Cut(axis.bits()));
    let mut plans: Vec<Plan> = halved_plans(bounds, whole, search);
    for share in STRAIGHTENING_SHARES {
        let [first, second] = [0, 1].map(|axis| Straightening::of(bounds, axis, share));
        let [first, second] =
            [&first, &second].map(|one| one.as_ref().map(PatchAxis::Straightened));
        let both = first.zip(second).filter(|_| share == STRAIGHTENING_SHARES[0]);
        for (x, y) in
            [first.zip(Some(whole[1])), Some(whole[0]).zip(second), both].into_iter().flatten()
        {
            let max_flash: usize =
                search.max_flash.min(min_flash(&plans).saturating_mul(MAX_FLASH_RATIO));
            plans.extend(halved_plans(bounds, [x, y], search.within(max_flash)));
        }
    }
    plans
}

/// The plans for these axes, and for a series of halvings of their pieces.
fn halved_plans(bounds: &SurfaceBounds<'_>, axes: [PatchAxis<'_>; 2], search: Search) -> Vec<Plan> {
    let taken: f64 = axes.iter().map(|axis| axis.share()).sum();
    let most: usize = if taken > 0.0 { MAX_STRAIGHTENED_PATCHES } else { MAX_PATCHES };
    // A patch takes at least a few bytes.
    let most: usize = most.min(search.max_flash / 8);
    let (mut plans, mut next, mut fruitful) = (Vec::<Plan>::new(), vec![axes], 0);
    let mut last_error: f64 = f64::INFINITY;
    while fruitful <= FURTHER_HALVINGS {
        let most: usize = if plans.is_empty() { most } else { most.min(MAX_PATCHES_FOR_SPEED) };
        let mut halvings: Vec<Halving<'_>> = Vec::new();
        for axes in next {
            let counts: [usize; 2] = [0, 1].map(|axis| axes[axis].count(bounds.axes[axis]));
            if counts[0] * counts[1] > most {
                continue;
            }
            let mut patches = SampledPatches::of(bounds, axes, fruitful > 0);
            let error: f64 = patches.least_error();
            for share in FIT_SHARES {
                if patches.drop_terms(share * (1.0 - taken)) {
                    plans.extend(plans_of_fit(&patches, bounds.axes, axes, search));
                }
            }
            halvings.push(Halving { axes, counts, terms: patches.terms(), error });
        }
        let Some(best) = best_halving(&halvings, plans.is_empty().then_some(last_error)) else {
            break;
        };
        let [x, y] = best.axes;
        let halved = [x.halved().map(|x| [x, y]), y.halved().map(|y| [x, y])];
        (next, last_error) = (halved.into_iter().flatten().collect(), best.error);
        fruitful += usize::from(!plans.is_empty());
    }
    plans
}

/// The halving to go on from. Until there is a plan, `last_error` is the error before them.
fn best_halving<'a>(halvings: &[Halving<'a>], last_error: Option<f64>) -> Option<Halving<'a>> {
    let is_stalled = |last: f64| halvings.iter().all(|one| one.error > STALLED_SHARE * last);
    let all = halvings.iter().copied();
    if last_error.is_some_and(is_stalled) {
        all.min_by_key(|one| one.counts[0].max(one.counts[1]))
    } else {
        all.min_by(|one, other| one.terms.cmp(&other.terms).then(one.error.total_cmp(&other.error)))
    }
}

/// The plans for patches that have been fitted.
fn plans_of_fit(
    patches: &SampledPatches,
    domains: [Interval; 2],
    axes: [PatchAxis<'_>; 2],
    search: Search,
) -> Vec<Plan> {
    let mut plans: Vec<Plan> = Vec::new();
    for polynomials in FixedPatches::all(patches, axes, search.target) {
        let curves: Vec<Vec<Plan>> =
            axes.iter().filter_map(|axis| Some(axis.straightening()?.plans(search))).collect();
        for chosen in pareto_combinations(&curves) {
            let mut chosen = chosen.into_iter();
            let pieces = axes.map(|axis| {
                (
                    axis.bits(search.target.is_bytewise()),
                    axis.straightening().and_then(|_| chosen.next()),
                )
            });
            let layout = Patches { axes: domains, pieces, polynomials: polynomials.clone() };
            plans.extend(priced(layout, domains, polynomials.results, search.target));
        }
    }
    plans
}

impl<'a> PatchAxis<'a> {
    fn straightening(self) -> Option<&'a Straightening> {
        if let Self::Straightened(straightening) = self { Some(straightening) } else { None }
    }

    /// The share of the error that it takes.
    fn share(self) -> f64 {
        self.straightening().map_or(0.0, |one| one.share)
    }

    /// The bits of the fraction that it gives.
    fn bits(self, is_bytewise: bool) -> u32 {
        match self {
            Self::Cut(bits) => bits,
            Self::Straightened(straightening) => straightening.bits(is_bytewise),
        }
    }

    /// The number of its pieces.
    fn count(self, domain: Interval) -> usize {
        if let Self::Cut(bits) = self { domain.count().div_ceil(1 << bits) as usize } else { 1 }
    }

    /// The axis with pieces of half the length, unless they would be too short for a polynomial.
    fn halved(self) -> Option<Self> {
        if let Self::Cut(bits @ 3..) = self { Some(Self::Cut(bits - 1)) } else { None }
    }
}

impl Patches {
    fn count(&self, axis: usize) -> usize {
        let (bits, curve) = &self.pieces[axis];
        if curve.is_some() { 1 } else { PatchAxis::Cut(*bits).count(self.axes[axis]) }
    }
}

impl Layout for Patches {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let (name, terms) = (role.plural(), self.polynomials.terms());
        let [[row, u], [column, v]] = [0, 1].map(|axis| {
            let ((bits, curve), x_bits) = (&self.pieces[axis], self.polynomials.x_bits[axis]);
            let Some(curve) = curve else {
                let offset: Expr = body.bind("offset", &at[axis] - self.axes[axis].least);
                return piece_and_x(body, &offset, *bits, x_bits);
            };
            body.explain(|| {
                format!(
                    "The {} argument is first straightened by a curve, which gives its levels.",
                    ["first", "second"][axis]
                )
            });
            let heading = [
                "find_level",
                "The level of an argument: a curve along which the values are nearly straight.",
            ];
            let role: Role = role.part("levels", "level", "the levels of the {}");
            [0.into(), call_curve(body, (heading, role), curve, (self.axes[axis], &at[axis]))]
        });
        body.explain(|| match [self.count(0), self.count(1)] {
            [1, 1] => format!("The {name} are computed as one polynomial in u and v, with {terms} terms."),
            [rows, columns] => format!("The {name} are cut into {rows} by {columns} patches, each a polynomial in u and v with {terms} terms."),
        });
        let patch: Expr = body.bind("patch", row * self.count(1) + column);
        let along: [Expr; 2] = [body.bind("u", u), body.bind("v", v)];
        self.polynomials.write(body, role, &patch, &along)
    }
}

impl fmt::Display for Patches {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rows, columns, terms) = (self.count(0), self.count(1), self.polynomials.terms());
        write!(formatter, "patches/{rows}x{columns}({terms} terms")?;
        let mut curves = self.pieces.iter().filter_map(|(_, curve)| curve.as_ref());
        curves.try_for_each(|curve| write!(formatter, ", {curve}"))?;
        formatter.write_str(")")
    }
}
