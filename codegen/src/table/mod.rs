//! Anyone's function, from its values to a proved lookup.

mod choice;
mod curve;
mod domain;
mod options;
mod shape;
mod tolerance;
mod trade_offs;

use std::fmt;
use std::rc::Rc;

use curve::{Audit, Curve, Given};
pub use domain::{Domain, Value};
pub use options::Options;
use shape::Shape;
pub use tolerance::Tolerance;
pub use trade_offs::{TradeOff, TradeOffs};

use crate::emit::Front;
use crate::layout::{self, Plan, Values};
use crate::program::{Claim, Entry, Expr, Program, Role, Scalar, Span, Verified, each_point};
use crate::{Error, Lookup, Name, Target};

/// The most entries that a table may have.
pub const MAX_ENTRIES: usize = 1 << 24;

/// The most table reads that [`Table::pack`] allows an exact lookup.
pub const DEFAULT_MAX_LOADS: u32 = 4;

/// The values of a function on its whole domain. See the [crate's example](crate).
#[derive(Clone)]
pub struct Table {
    name: Name,
    shape: Shape,
    scalar: Scalar,
    /// One above `i64::MAX` is kept as the `i64` with its bits, which the result's cast restores.
    values: Values,
    /// If there is one, `values` are only the best that it allows.
    curve: Option<Rc<Curve>>,
}

impl Table {
    /// Calls `function` once at each point of `domain`.
    ///
    /// # Errors
    /// If the name is no identifier, the domain is empty or has more than [`MAX_ENTRIES`] points,
    /// or no 64-bit type holds the values.
    pub fn from_fn<D: Domain, V: Value>(
        name: &str,
        domain: D,
        mut function: impl FnMut(D::Point) -> V,
    ) -> Result<Self, Error> {
        let (name, shape) = (name.parse()?, Shape::new(domain.ranges())?);
        let mut values: Vec<V> = Vec::with_capacity(shape.entries);
        let axes: Vec<Vec<Span>> = shape.parameters.iter().map(|axis| vec![axis.span]).collect();
        each_point(&axes, |indices| {
            values.push(function(D::point(indices)));
            Ok(())
        })?;
        Self::new(name, shape, &values)
    }

    /// Takes the values in row-major order: the last index varies fastest.
    ///
    /// ```
    /// let table = dabiao_codegen::Table::from_slice("corner", (0..2, 0..2), &[true, false, false, true])?;
    /// assert!(table.pack()?.to_c().contains("bool corner_get(uint32_t i, uint32_t j, corner_value *out)"));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Table::from_fn`], or if the slice's length is not the domain's size.
    pub fn from_slice<V: Value>(
        name: &str,
        domain: impl Domain,
        values: &[V],
    ) -> Result<Self, Error> {
        Self::new(name.parse()?, Shape::new(domain.ranges())?, values)
    }

    fn new<V: Value>(name: Name, shape: Shape, values: &[V]) -> Result<Self, Error> {
        if values.len() != shape.entries {
            return Err(Error::Length { expected: shape.entries, found: values.len() });
        }
        let wide = values.iter().map(|value| value.widen());
        let span = Span::new(
            wide.clone().fold(i128::MAX, i128::min),
            wide.clone().fold(i128::MIN, i128::max),
        );
        let scalar =
            V::SCALAR.or(Scalar::holding(span, 8)).ok_or(Error::TooWide(span.least..=span.most))?;
        let values: Values = Rc::new(wide.map(|value| value as i64).collect());
        Ok(Self { name, shape, scalar, values, curve: None })
    }

    /// Lets each result differ from its value, which takes far less flash for a smooth curve.
    ///
    /// The results are whole numbers, and lie between the least and the greatest value. Floats are
    /// not rounded before they are compared, and give the narrowest integer type that holds them.
    ///
    /// ```
    /// use dabiao_codegen::{Table, Tolerance};
    ///
    /// let root = Table::from_fn("root", 0..65536, |x| 100.0 * f64::from(x).sqrt())?;
    /// let lookup = root.within(Tolerance::units(1.5).monotone())?.pack()?;
    /// assert!(lookup.accuracy().unwrap().largest <= 1.5);
    /// assert!(lookup.to_rust().contains("pub const fn root_get(i: u32) -> Option<u16>"));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the tolerance is negative, a value is not finite or has no whole number near enough, or the
    /// curve has to be monotone and cannot be.
    pub fn within(self, tolerance: Tolerance) -> Result<Self, Error> {
        let (given, scalar) = match &self.curve {
            Some(curve) => (curve.given.clone(), self.scalar),
            None => Given::new(&self.values, self.scalar, &self.shape)?,
        };
        let curve = Curve::new(given, tolerance, &self.shape)?;
        let values = curve.corridor.best.clone();
        Ok(Self { scalar, values, curve: Some(Rc::new(curve)), ..self })
    }

    /// The lookup for [`Options::new`]: small and quick on a plain 32-bit core. An exact one makes
    /// at most [`DEFAULT_MAX_LOADS`] table reads.
    ///
    /// # Errors
    /// Only for a bug in the generator.
    pub fn pack(&self) -> Result<Lookup, Error> {
        self.pack_with(Options::new())
    }

    /// The lookup that the options ask for, checked on the whole domain.
    ///
    /// # Errors
    /// As for [`TradeOffs::chosen`].
    pub fn pack_with(&self, options: Options) -> Result<Lookup, Error> {
        self.trade_offs_with(options).chosen()?.lookup()
    }

    /// Searches the layouts for a plain 32-bit core.
    ///
    /// ```
    /// let table = dabiao_codegen::Table::from_fn("root", 0..1000_u32, |i| (i * 10_000).isqrt())?;
    /// let trade_offs = table.trade_offs();
    /// assert!(trade_offs.pack(9)?.bytes() < trade_offs.pack(1)?.bytes());
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    pub fn trade_offs(&self) -> TradeOffs<'_> {
        self.trade_offs_with(Options::new())
    }

    /// Searches the layouts for the options' target. Their budgets only mark the choice.
    pub fn trade_offs_with(&self, options: Options) -> TradeOffs<'_> {
        TradeOffs::new(self, options)
    }

    /// Bit packing alone, for values that no search would shrink.
    pub(crate) fn pack_plainly(&self) -> Result<Lookup, Error> {
        let target = Target::default();
        self.lookup(&layout::packed_plan(&self.values, &self.shape.lengths(), target), target)
    }

    pub(crate) fn lookup(&self, plan: &Plan, target: Target) -> Result<Lookup, Error> {
        let mut program = Program::new(target.narrowest());
        let entry = self.entry(&mut program, plan);
        let expected =
            |position: usize, _: &[i128]| self.scalar.word().wrap(self.values[position].into());
        let mut audit: Option<Audit<'_>> = self.curve.as_deref().map(Audit::new);
        let claim = match &mut audit {
            Some(audit) => Claim::judged(entry, |at, _, result| audit.accepts(at, result)),
            None => Claim::everywhere(entry, expected),
        };
        let verified = Verified::new(program, vec![claim])?;
        let lookup = Lookup::new(self.name.clone(), verified, target, Front::Entries);
        Ok(lookup.with_accuracy(audit.map(Audit::accuracy)))
    }

    fn plans(&self, target: Target) -> Vec<Plan> {
        let lengths = self.shape.lengths();
        match &self.curve {
            Some(curve) => layout::curve_plans(&curve.corridor, &lengths, target),
            None => layout::table_plans(&self.values, &lengths, target),
        }
    }

    fn entry(&self, program: &mut Program, plan: &Plan) -> Entry {
        let (summary, parameters) = (
            format!("The entry of the table `{}` at these indices.", self.name),
            &self.shape.parameters,
        );
        let entry = Entry::get(program, summary, parameters, |body, indices| {
            let from_zero: Vec<Expr> =
                indices.iter().map(|index| index - index.span.least).collect();
            let origin = self.curve.as_ref().map_or(0, |curve| curve.given.origin);
            plan.value(body, Role::VALUES, &from_zero) + origin
        });
        Entry { result: self.scalar, ..entry }
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Table({}, {} entries)", self.name, self.shape.entries)
    }
}
