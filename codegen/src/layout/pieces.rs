//! For smooth curves: a polynomial for each piece, and exact residuals.

use std::fmt;

use super::fit::{Bases, Form, MOST_DEGREE, Polynomial, Terms};
use super::plan::{Extent, Layout};
use super::search::{Kind, Search, choices, frontier};
use super::{Plan, Split, Values, bits_for, fields, packed_bytes, ragged, values_from};
use crate::program::{Body, Expr, Role, Span};

const SHIFTS: std::ops::RangeInclusive<u32> = 2..=12;

/// The bits below the point, and whether the intercept has them too.
const FRACTIONS: [(u32, bool); 5] = [(0, false), (1, true), (2, false), (2, true), (4, true)];

/// Forms are first tried on about this many values, and on this many pieces at least.
const SAMPLED_VALUES: usize = 2048;
const SAMPLED_PIECES: usize = 8;

/// Past this many values fewer forms are fitted in full, and no fit is refined.
const LONG: usize = 1 << 17;

/// About what each term adds in code, so that a form that cannot pay for it is not fitted in full.
const CODE_BYTES_A_TERM: usize = 14;

const TERM_ROLES: Terms<(&str, &str, &str)> = [
    ("bases", "base", "the constant term of each piece of the {}"),
    ("slopes", "slope", "the linear term of each piece of the {}"),
    ("bends", "bend", "the square term of each piece of the {}"),
    ("twists", "twist", "the cubic term of each piece of the {}"),
];

struct Pieces {
    form: Form,
    /// From the constant term up.
    terms: Vec<Plan>,
    /// Of the polynomials' values, before and after their fraction is dropped.
    scaled_curve: Span,
    curve: Span,
    residuals: Plan,
}

/// What a form would take, in bits, going by a sample.
struct Forecast {
    form: Form,
    /// With ragged residuals, with even ones, and with every field aligned.
    bits: [usize; 3],
    /// The part of the first that is residuals.
    residual_bits: usize,
}

/// `smallest` is the flash of the smallest plan without pieces. Pieces take many steps, so one that
/// is far larger than that would not be the faster either.
pub(super) fn plans(values: &Values, smallest: usize, search: Search) -> Vec<Plan> {
    let most_bytes = (packed_bytes(values) * 15 / 16).min(2 * smallest);
    let forecasts = forecasts(values, most_bytes, search);
    let worthwhile = |forecast: &&Forecast, way: usize| {
        forecast.bits[way] / 8 + CODE_BYTES_A_TERM * (forecast.form.degree + 1) < most_bytes
    };
    let mut forms: Vec<Form> = Vec::new();
    // The best of all, and of each simpler kind, which is faster and reads less.
    let (degrees, fractions): (&[usize], &[u32]) = match search.is_outermost() {
        true if values.len() <= LONG => (&[3, 2, 1, 0], &[u32::MAX, 2, 0]),
        true => (&[3, 1], &[u32::MAX]),
        false => (&[1], &[0]),
    };
    for way in 0..3 {
        let limits = degrees
            .iter()
            .flat_map(|&degree| fractions.iter().map(move |&fraction| (degree, fraction)));
        for (degree, fraction) in limits {
            let is_of_kind = |forecast: &&Forecast| {
                let form = forecast.form;
                form.degree <= degree
                    && form.fraction <= fraction
                    && (fraction != 2 || !form.has_fractional_intercept)
            };
            let of_kind =
                forecasts.iter().filter(is_of_kind).filter(|forecast| worthwhile(forecast, way));
            let best =
                of_kind.min_by_key(|forecast| forecast.bits[way]).map(|forecast| forecast.form);
            forms.extend(best.filter(|form| !forms.contains(form)));
        }
    }
    forms.into_iter().filter_map(|form| form_plans(values, form, search)).flatten().collect()
}

fn forecasts(values: &[i64], most_bytes: usize, search: Search) -> Vec<Forecast> {
    let (most_degree, fractions) =
        if search.is_outermost() { (MOST_DEGREE, &FRACTIONS[..]) } else { (1, &FRACTIONS[..1]) };
    let mut forecasts: Vec<Forecast> = Vec::new();
    for shift in SHIFTS.filter(|&shift| 1 << shift < 2 * values.len()) {
        let (bases, count) = (Bases::new(values.len(), shift), values.len().div_ceil(1 << shift));
        // Steep ends are the usual trouble, so the sample has both.
        let sampled = count.min(SAMPLED_PIECES.max(SAMPLED_VALUES >> shift));
        let pieces = (0..sampled).filter_map(|at| {
            values.chunks(1 << shift).nth(at * (count - 1) / (sampled - 1).max(1))
        });
        let sample: Vec<(&[i64], Terms<f64>)> =
            pieces.map(|piece| (piece, bases.of(piece).shares(piece))).collect();
        for degree in 0..=most_degree {
            for &(fraction, has_fractional_intercept) in
                if degree == 0 { &fractions[..1] } else { fractions }
            {
                let form = Form { shift, degree, fraction, has_fractional_intercept };
                let fits: Vec<Polynomial> = sample
                    .iter()
                    .map(|(piece, shares)| bases.of(piece).fit(piece, shares, form))
                    .collect();
                forecasts.push(Forecast::new(form, &fits, values.len()));
            }
        }
        // Longer pieces only leave larger residuals.
        let of_shift = forecasts.iter().filter(|forecast| forecast.form.shift == shift);
        let best =
            forecasts.iter().map(|forecast| forecast.bits[2]).fold(8 * most_bytes, usize::min);
        if of_shift.map(|forecast| forecast.residual_bits).min() > Some(best) {
            break;
        }
    }
    forecasts
}

impl Forecast {
    fn new(form: Form, fits: &[Polynomial], length: usize) -> Self {
        let pieces = length.div_ceil(1 << form.shift);
        let term_widths = (0..=form.degree).map(|degree| {
            let terms = fits
                .iter()
                .map(|fit| Span::new(fit.coefficients[degree], fit.coefficients[degree]));
            terms.reduce(Span::union).map_or(0, Span::bits) as usize
        });
        let aligned = |width: usize| if width == 0 { 0 } else { width.next_power_of_two() };
        let tight_terms = pieces * term_widths.clone().sum::<usize>();
        let aligned_terms =
            pieces * term_widths.map(|width| aligned(width).next_multiple_of(8)).sum::<usize>();
        let widths = fits.iter().map(|fit| Span::new(0, fit.largest_residual).bits() as usize);
        let (widest, sum) = (widths.clone().max().unwrap_or(0), widths.sum::<usize>());
        let place_width = bits_for((pieces * widest * widest) as u64) as usize;
        let residual_bits = length * sum / fits.len();
        let ragged = tight_terms + residual_bits + pieces * place_width;
        Self {
            form,
            residual_bits,
            bits: [ragged, tight_terms + length * widest, aligned_terms + length * aligned(widest)],
        }
    }
}

/// `None` if some part would not fit in 64 bits.
fn form_plans(values: &Values, form: Form, search: Search) -> Option<Vec<Plan>> {
    let length: usize = 1 << form.shift;
    let bases = Bases::new(values.len(), form.shift);
    let fit = |piece: &[i64]| {
        let basis = bases.of(piece);
        let fit = basis.fit(piece, &basis.shares(piece), form);
        if values.len() <= LONG { form.refined(piece, fit) } else { fit }.coefficients
    };
    let fits: Vec<Terms<i128>> = values.chunks(length).map(fit).collect();
    if !fits.iter().all(|terms| form.can_evaluate(terms)) {
        return None;
    }
    let mut curve = Span::new(i128::MAX, i128::MIN);
    let residual = |(at, &value): (usize, &i64)| {
        let on_curve = form.value(&fits[at >> form.shift], at & (length - 1));
        curve = curve.union(Span::new(on_curve, on_curve));
        i128::from(value) - on_curve
    };
    let residuals = values_from(values.iter().enumerate().map(residual))?;

    let (deeper, extent) = (search.deeper().without(Kind::Bitmap), Extent::of(values));
    let term_plans =
        |degree: usize| Some(deeper.plans(&values_from(fits.iter().map(|terms| terms[degree]))?));
    let mut parts: Vec<Vec<Plan>> = (0..=form.degree).map(term_plans).collect::<Option<_>>()?;
    parts.push(
        [fields::plans(&residuals, search.target), ragged::plans(&residuals, form.shift, search)]
            .concat(),
    );

    let scaled_curve =
        Span::new(curve.least << form.fraction, ((curve.most + 1) << form.fraction) - 1);
    let build = |mut terms: Vec<Plan>| {
        let residuals = terms.pop()?;
        Plan::new(Pieces { form, terms, scaled_curve, curve, residuals }, &extent, search.target)
    };
    Some(frontier(choices(&parts).into_iter().filter_map(build).collect(), |plan| plan.cost))
}

impl Layout for Pieces {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let Form { shift, degree, fraction, has_fractional_intercept } = self.form;
        let curve = ["a level", "a line", "a quadratic", "a cubic"][degree];
        body.explain(|| {
            format!(
                "Each piece of {} {} is {curve}, plus a residual for each entry.",
                1 << shift,
                role.name
            )
        });
        let index = body.bind("index", at[0].clone());
        let [piece, place] = Split::Shift(shift).row_and_column(body, std::slice::from_ref(&index));
        let piece = body.bind("piece", piece);
        // A place that fills whole bytes lets a product drop its low bytes, with no shift.
        let point = if body.is_bytewise() { shift.next_multiple_of(8) } else { shift };
        let place = body.bind("along", place << (point - shift));

        let term = |body: &mut Body<'_>, degree: usize| {
            let (name, item, about) = TERM_ROLES[degree];
            self.terms[degree].item(body, role.part(name, item, about), &piece)
        };
        let mut climb: Expr = 0.into();
        for degree in (1..=degree).rev() {
            let sum = climb + term(body, degree);
            let sum = body.bind("horner", sum);
            climb = body.bind("climb", (sum * &place) >> point);
        }
        let base = term(body, 0);
        let on_curve = if has_fractional_intercept {
            (base + climb).within(self.scaled_curve) >> fraction
        } else {
            base + (climb >> fraction)
        };
        let on_curve = body.bind("curve", on_curve.within(self.curve));
        let about = "how far each of the {} lies above its piece's curve";
        on_curve + self.residuals.item(body, role.part("residuals", "residual", about), index)
    }
}

impl fmt::Display for Pieces {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = ["levels", "lines", "quadratics", "cubics"][self.form.degree];
        write!(formatter, "{name}/{}(", 1 << self.form.shift)?;
        self.terms.iter().try_for_each(|term| write!(formatter, "{term}, "))?;
        write!(formatter, "{})", self.residuals)
    }
}
