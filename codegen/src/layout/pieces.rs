//! For smooth curves: a polynomial for each piece, and exact residuals.

use std::fmt;

use super::fit::{Bases, PieceForm, Terms};
use super::forecast::{Effort, promising_forms};
use super::plan::{Extent, Layout};
use super::search::{Kind, Search, choices, frontier};
use super::{Plan, Split, Values, fields, packed_bytes, ragged, values_from};
use crate::program::{Body, Expr, Role, Span};

/// Past this many values fewer forms are fitted, and no fit is refined.
const LONG: usize = 1 << 17;

const TERM_ROLES: Terms<(&str, &str, &str)> = [
    ("bases", "base", "the constant term of each piece of the {}"),
    ("slopes", "slope", "the linear term of each piece of the {}"),
    ("bends", "bend", "the square term of each piece of the {}"),
    ("twists", "twist", "the cubic term of each piece of the {}"),
];

struct Pieces {
    form: PieceForm,
    /// From the constant term up.
    terms: Vec<Plan>,
    /// Of the polynomials' values, before and after their fraction is dropped.
    scaled_curve: Span,
    curve: Span,
    residuals: Plan,
}

/// `smallest` is the flash of the smallest plan without pieces. Pieces take many steps, so one that
/// is far larger than that would not be the faster either.
pub(super) fn plans(values: &Values, smallest: usize, search: Search) -> Vec<Plan> {
    let most_bytes = (packed_bytes(values) * 15 / 16).min(2 * smallest);
    let effort = match search.is_outermost() {
        true if values.len() <= LONG => Effort::THOROUGH,
        true => Effort::BRIEF,
        false => Effort::LINES_ONLY,
    };
    let forms = promising_forms(values, most_bytes, &effort);
    forms.into_iter().filter_map(|form| form_plans(values, form, search)).flatten().collect()
}

/// `None` if some part would not fit in 64 bits.
fn form_plans(values: &Values, form: PieceForm, search: Search) -> Option<Vec<Plan>> {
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
        curve = curve.union(Span::only(on_curve));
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
        let PieceForm { shift, degree, fraction, has_fractional_intercept } = self.form;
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
