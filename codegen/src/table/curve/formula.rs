//! A table that lists no values, but has a function that can be evaluated and modelled.
//!
//! Its domain may be far too large to list: 2³² whole numbers, or a range of floats. Such a table
//! cannot be packed until it is given an error, which makes its one field a curve.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::parse;
use super::surface::Surface;
use crate::program::{Coding, Interval, Record, Scalar, real};
use crate::table::axes::length;
use crate::table::{AllowedResults, Axes, Field, Table};
use crate::verify::approximation::real::ModelledFormula;
use crate::verify::{RealFunction, Reference};
use crate::{Domain, Error};

/// A function, and the arguments at which it is wanted.
#[derive(Clone)]
pub struct Formula {
    /// The function, which must have a finite value at each argument.
    pub function: Arc<dyn RealFunction>,
    /// The domain, which includes both its ends.
    pub arguments: FormulaDomain,
}

/// The domain of a function.
#[derive(Clone, Debug)]
pub enum FormulaDomain {
    /// At most 2^32 whole numbers.
    Whole(RangeInclusive<i128>),
    /// Every float between two finite ones.
    Floats(RangeInclusive<f32>),
}

impl Formula {
    /// The first argument and the last.
    pub fn ends(&self) -> [f64; 2] {
        match &self.arguments {
            FormulaDomain::Whole(range) => [*range.start(), *range.end()].map(real),
            FormulaDomain::Floats(range) => [*range.start(), *range.end()].map(f64::from),
        }
    }

    /// Whether its arguments are whole, and there are at most `count` of them.
    pub fn has_at_most(&self, count: usize) -> bool {
        matches!(&self.arguments, FormulaDomain::Whole(range) if length(range) <= count as u128)
    }

    /// Arguments with their values: all of them if they are whole and few enough, or else `most` at
    /// even distances. Each argument is as a lookup takes it, so a float is its bits.
    pub fn samples(
        &self,
        most: usize,
    ) -> impl ExactSizeIterator<Item = (i128, f64)> + Clone + Send {
        let [first, last] = self.ends();
        let count: usize = if self.has_at_most(most) { (last - first) as usize + 1 } else { most };
        let coding = if let FormulaDomain::Floats(_) = self.arguments {
            Coding::Float
        } else {
            Coding::Whole
        };
        let ranks = Interval::new(coding.nearest_rank(first), coding.nearest_rank(last));
        (0..count).map(move |step| {
            let rank: i128 = coding.rank_along(ranks, step as f64 / (count - 1).max(1) as f64);
            (coding.number_ranked(rank), self.function.at(coding.value_ranked(rank)))
        })
    }
}

impl Table {
    /// Takes a formula of `x`, in the notation of `dabiao-gen pack --formula`. Unlike a closure, it
    /// can be proved over ranges. So its domain may have 2^32 integers, or be any range of `f32`.
    /// With two ranges of up to 2^16 integers each, it is a formula of `x` and `y`.
    ///
    /// It needs [`Table::within`] or [`Table::floats_within`].
    ///
    /// ```
    /// use dabiao_codegen::{Table, Tolerance};
    ///
    /// let growth = Table::from_formula("growth", "exp(x)", -10.0..=10.0)?;
    /// let lookup = growth.floats_within(Tolerance::relative(1e-3))?.pack()?;
    /// assert_eq!(lookup.get(&[0]), Some(vec![1.0_f32.to_bits().into()]));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the name is no identifier, the formula cannot be read, or the domain is not one of
    /// those.
    pub fn from_formula(name: &str, formula: &str, domain: impl Domain) -> Result<Self, Error> {
        let ranges: Vec<RangeInclusive<i128>> = domain.ranges();
        let names: &[&str] = if ranges.len() == 2 { &["x", "y"] } else { &["x"] };
        let expression = parse::formula(formula, names)
            .map_err(|error| Error::Formula { column: error.place + 1, reason: error.reason })?;
        let (arguments, is_whole) = match (domain.floats(), &ranges[..]) {
            (Some(floats), _) => (FormulaDomain::Floats(floats), false),
            (None, [range]) => (FormulaDomain::Whole(range.clone()), true),
            (None, [x, y]) => {
                let function = Arc::new(ModelledFormula { expression, is_whole: true });
                let (axes, names) = ([x.clone(), y.clone()], ["x", "y"].map(str::to_owned));
                return Self::of_surface(name, &Surface { function, axes, names });
            }
            _ => {
                return Err(Error::Unsupported(
                    "a formula has one or two variables, with a range for each",
                ));
            }
        };
        let function = Arc::new(ModelledFormula { expression, is_whole });
        Self::of_formula(name, &Formula { function, arguments })
    }

    pub(in crate::table) fn of_formula(name: &str, formula: &Formula) -> Result<Self, Error> {
        let axes: Axes = match &formula.arguments {
            FormulaDomain::Whole(range) => Axes::wide(std::slice::from_ref(range))?,
            FormulaDomain::Floats(range) => Axes::floats(range)?,
        };
        Self::of_function(name, axes, Reference::Function(formula.function.clone()))
    }

    /// The table of one field that stands for a function. Its list of values is only a placeholder.
    pub(super) fn of_function(name: &str, axes: Axes, function: Reference) -> Result<Self, Error> {
        let field = Field {
            scalar: Scalar::Float(64),
            is_type_inferred: false,
            is_computed: true,
            values: Arc::new(vec![0]),
            allowed: AllowedResults::Formula(function),
            default: None,
        };
        let (record, extras) = (Record::default(), Vec::new());
        Ok(Self {
            name: name.parse()?,
            axes,
            fields: vec![field],
            record,
            extras,
            arrays: Vec::new(),
        })
    }
}
