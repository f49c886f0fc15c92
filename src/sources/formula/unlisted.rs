//! Hands a formula, or a data sheet's lines, to the generator as a function instead of a list of
//! values.
//!
//! `sin(x)` over all the floats from 0 to 1 has about a billion arguments. The generator evaluates
//! it where it needs to, and can prove the lookup's error over whole ranges.

use std::sync::Arc;

use dabiao_codegen::builder::{
    Expression, Formula, FormulaDomain, FormulaOperator, LONGEST_FORMULA_AXIS, ModelledFormula,
    Points, RealFunction, Scalar, Surface, length,
};
use num::{BigRational, One, ToPrimitive};

use super::DomainVariable;
use crate::sources::entries::FieldReaders;
use crate::sources::spec::ResultType;
use crate::sources::{Error, Loaded, Spec};

/// Whether a formula is to be approximated at all its arguments. The values of any other have to be
/// listed.
pub(super) fn is_approximated(spec: &Spec) -> bool {
    let has_integers: bool =
        spec.types.iter().all(|ResultType(ty)| ty.is_none_or(Scalar::is_integer));
    spec.keeps_fractions() && (has_integers || spec.has_float_curve()) && spec.dont_care.is_none()
}

/// Whether two variables have few enough whole values each for a surface, whose results are whole.
pub(super) fn is_surface(variables: [&DomainVariable; 2], spec: &Spec) -> bool {
    let is_short =
        |one: &&DomainVariable| one.wholes().is_ok_and(|all| length(&all) <= LONGEST_FORMULA_AXIS);
    variables.iter().all(is_short) && variables[0].name != variables[1].name && !spec.has_floats()
}

/// The table of a formula in one variable. `--scale` becomes a multiplication within it.
pub(super) fn of_formula(
    formula: Expression,
    variable: &DomainVariable,
    spec: &Spec,
) -> Result<Loaded, Error> {
    let arguments: FormulaDomain = match spec.takes_float() {
        true => FormulaDomain::Floats(variable.floats.clone()),
        false => FormulaDomain::Whole(variable.wholes()?),
    };
    loaded(scaled(formula, spec), arguments, FieldReaders::new(spec, &[None])?)
}

/// The same for two variables.
pub(super) fn of_surface(
    formula: Expression,
    [x, y]: [&DomainVariable; 2],
    spec: &Spec,
) -> Result<Loaded, Error> {
    let (axes, names) = ([x.wholes()?, y.wholes()?], [x.name.clone(), y.name.clone()]);
    let surface = Surface { function: Arc::new(scaled(formula, spec)), axes, names };
    FieldReaders::new(spec, &[None])?.finish(Points::Surface(surface))
}

fn scaled(formula: Expression, spec: &Spec) -> ModelledFormula {
    let factor: Option<f64> =
        spec.scale.first().and_then(|factor| factor.times(&BigRational::one()).to_f64());
    let times =
        |formula, factor: f64| FormulaOperator::Multiply.of(formula, Expression::Number(factor));
    ModelledFormula {
        expression: factor.into_iter().fold(formula, times),
        is_whole: !spec.takes_float(),
    }
}

/// The table of any function of one argument. `fields` has no values, and gives only the result's
/// type and any default.
pub(in crate::sources) fn loaded(
    function: impl RealFunction + 'static,
    arguments: FormulaDomain,
    fields: FieldReaders<'_>,
) -> Result<Loaded, Error> {
    fields.finish(Points::Formula(Formula { function: Arc::new(function), arguments }))
}
