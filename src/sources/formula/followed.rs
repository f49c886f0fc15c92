//! A formula or a data sheet's lines, handed on as a function instead of as a list of its values.

use std::sync::Arc;

use dabiao_codegen::MAX_ENTRIES;
use dabiao_codegen::builder::{
    Arguments, Expression, Formula, OfOneVariable, Operator, Points, RealFunction, length,
};
use num::{BigRational, One, ToPrimitive};

use crate::options::message;
use crate::sources::entries::Fields;
use crate::sources::{Error, Loaded, Method, Spec};

/// Up to so many values are listed in a few seconds, and each rounding can then be tried on them all.
const QUICK_TO_LIST: u128 = 1 << 19;

/// Whether a function of so many whole arguments cannot be packed from a list.
pub(in crate::sources) fn is_needed(spec: &Spec, arguments: u128) -> bool {
    spec.has_float_curve()
        || spec.takes_float()
        || (spec.keeps_fractions() && arguments > MAX_ENTRIES as u128)
}

/// `None` if the formula's values are to be listed.
pub(super) fn of_formula(
    formula: &Expression,
    spec: &Spec,
    method: Method,
) -> Result<Option<Loaded>, Error> {
    let [variable] = &spec.domain[..] else {
        return if spec.takes_float() {
            Err(Error::usage(message!(
                "{} is for a formula of one variable",
                Spec::KEY_TYPE.of("f32")
            )))
        } else {
            Ok(None)
        };
    };
    let (arguments, count): (Arguments, u128) = match spec.takes_float() {
        true => (Arguments::Floats(variable.floats.clone()), 0),
        false => {
            variable.wholes().map(|range| (Arguments::Whole(range.clone()), length(&range)))?
        }
    };
    let is_plain: bool = spec.scale.is_empty() && spec.dont_care.is_none();
    let pays: bool =
        spec.keeps_fractions() && method == Method::Quickest && is_plain && count > QUICK_TO_LIST;
    if !(is_needed(spec, count) || pays) {
        return Ok(None);
    }
    if spec.dont_care.is_some() {
        return Err(Error::usage(message!(
            "{} is for values that are listed: not for floats within an error, or more than 2^24",
            Spec::DONT_CARE
        )));
    }
    let factor: Option<f64> =
        spec.scale.first().and_then(|factor| factor.times(&BigRational::one()).to_f64());
    let times = |formula, factor: f64| Operator::Multiply.of(formula, Expression::Number(factor));
    let expression: Expression = factor.into_iter().fold(formula.clone(), times);
    let function = OfOneVariable { expression, is_whole: !spec.takes_float() };
    let loaded: Loaded = loaded(function, arguments, Fields::new(spec, &[None])?)?;
    Ok(Some(Loaded { could_be_listed: !is_needed(spec, count), ..loaded }))
}

pub(in crate::sources) fn loaded(
    function: impl RealFunction + 'static,
    arguments: Arguments,
    fields: Fields<'_>,
) -> Result<Loaded, Error> {
    fields.finish(Points::Formula(Formula { function: Arc::new(function), arguments }))
}
