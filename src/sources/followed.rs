//! A formula or a data sheet's lines, handed on as a function instead of as a list of its values.

use std::sync::Arc;

use dabiao_codegen::MAX_ENTRIES;
use dabiao_codegen::builder::{
    Arguments, Expression, Formula, OfOneVariable, Operator, Points, RealFunction, Scalar, length,
};
use num::{BigRational, One, ToPrimitive};

use super::fields::Fields;
use super::variable::Variable;
use super::{Loaded, SourceOptions};

/// Up to so many values are listed in a few seconds, and each rounding can then be tried on them all.
const QUICK_TO_LIST: u128 = 1 << 19;

impl SourceOptions<'_> {
    /// Whether a function of so many whole arguments cannot be packed from a list.
    pub(super) fn must_follow(&self, arguments: u128) -> bool {
        self.has_float_curve()
            || self.takes_float
            || (self.keeps_fractions && arguments > MAX_ENTRIES as u128)
    }

    /// Whether the result is one float, within an error.
    pub fn has_float_curve(&self) -> bool {
        self.keeps_fractions && self.types == [Some(Scalar::Float(32))]
    }

    /// The error of such a float is measured from values that have not been rounded to one.
    pub fn for_listing(self) -> Self {
        if self.has_float_curve() {
            Self { types: &[Some(Scalar::Float(64))], ..self }
        } else {
            self
        }
    }
}

/// `None` if the formula's values are to be listed.
pub(crate) fn of_formula(
    formula: &Expression,
    axes: &[Variable],
    options: SourceOptions<'_>,
) -> Result<Option<Loaded>, String> {
    let [variable] = axes else {
        return if options.takes_float {
            Err("--key-type f32 is for a formula of one variable".to_owned())
        } else {
            Ok(None)
        };
    };
    let (arguments, count): (Arguments, u128) = match options.takes_float {
        true => (Arguments::Floats(variable.floats.clone()), 0),
        false => {
            variable.wholes().map(|range| (Arguments::Whole(range.clone()), length(&range)))?
        }
    };
    let is_plain: bool = options.factors.is_empty() && options.vocabulary.dont_care.is_none();
    let pays: bool =
        options.keeps_fractions && options.may_follow && is_plain && count > QUICK_TO_LIST;
    if !(options.must_follow(count) || pays) {
        return Ok(None);
    }
    if options.vocabulary.dont_care.is_some() {
        return Err("--dont-care is for values that are listed: not for floats within an error, or more than 2^24".to_owned());
    }
    let factor: Option<f64> =
        options.factors.first().and_then(|factor| factor.times(&BigRational::one()).to_f64());
    let times = |formula, factor: f64| Operator::Multiply.of(formula, Expression::Number(factor));
    let expression: Expression = factor.into_iter().fold(formula.clone(), times);
    let function = OfOneVariable { expression, is_whole: !options.takes_float };
    let loaded: Loaded = loaded(function, arguments, Fields::new(options, &[false])?)?;
    Ok(Some(Loaded { could_be_listed: !options.must_follow(count), ..loaded }))
}

pub(super) fn loaded(
    function: impl RealFunction + 'static,
    arguments: Arguments,
    fields: Fields<'_>,
) -> Result<Loaded, String> {
    fields.finish(Points::Formula(Formula { function: Arc::new(function), arguments }))
}
