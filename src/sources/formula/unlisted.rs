//! Hands a formula, or a data sheet's lines, to the generator as a function instead of a list of
//! values.
//!
//! `sin(x)` over all the floats from 0 to 1 has about a billion arguments. The generator evaluates
//! it where it needs to, and can prove the lookup's error over whole ranges.

use std::sync::Arc;

use dabiao_codegen::builder::{
    Expression, Formula, FormulaDomain, FormulaOperator, Points, RealFunction, Scalar,
    UnivariateFormula,
};
use num::{BigRational, One, ToPrimitive};

use super::DomainVariable;
use crate::sources::entries::FieldReaders;
use crate::sources::spec::ResultType;
use crate::sources::{Error, Loaded, Spec};

/// The one variable of a formula that is to be approximated at all its arguments. The values of any
/// other formula have to be listed.
pub(super) fn variable_of(spec: &Spec) -> Option<&DomainVariable> {
    let [variable] = &spec.domain[..] else { return None };
    let has_integers: bool =
        spec.types.iter().all(|ResultType(ty)| ty.is_none_or(Scalar::is_integer));
    let is_curve: bool = spec.keeps_fractions() && (has_integers || spec.has_float_curve());
    (spec.takes_float() || (is_curve && spec.dont_care.is_none())).then_some(variable)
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
    let factor: Option<f64> =
        spec.scale.first().and_then(|factor| factor.times(&BigRational::one()).to_f64());
    let times =
        |formula, factor: f64| FormulaOperator::Multiply.of(formula, Expression::Number(factor));
    let expression: Expression = factor.into_iter().fold(formula, times);
    let function = UnivariateFormula { expression, is_whole: !spec.takes_float() };
    loaded(function, arguments, FieldReaders::new(spec, &[None])?)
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
