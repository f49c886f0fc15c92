//! Anyone's function, from its values to a proved lookup.

mod choice;
mod column;
mod curve;
mod domain;
mod map;
mod options;
mod proposals;
mod returned;
mod scheme;
mod shape;
mod tolerance;
mod trade_offs;
mod value;

use std::fmt;
use std::rc::Rc;

use column::{Column, Gatherer};
pub use domain::Domain;
pub use map::Keys;
use map::Runs;
pub use options::Options;
pub(crate) use scheme::Scheme;
use shape::Shape;
pub use tolerance::Tolerance;
pub use trade_offs::{TradeOff, TradeOffs};
pub use value::{Cell, Value};

use crate::program::{Interval, Parameter, Returned, Scalar, each_point};
use crate::{Error, Lookup, Name, Target, layout};

/// The most entries that a table may have.
pub const MAX_ENTRIES: usize = 1 << 24;

/// The most table reads that [`Table::pack`] allows an exact lookup.
pub const DEFAULT_MAX_LOADS: u32 = 4;

/// The values of a function on its whole domain. See the [crate's example](crate).
#[derive(Clone)]
pub struct Table {
    name: Name,
    indices: Indices,
    /// One for each number in a value.
    columns: Vec<Column>,
    returned: Returned,
}

#[derive(Clone)]
enum Indices {
    Dense(Shape),
    Sparse(Rc<Runs>),
}

impl Indices {
    fn parameters(&self) -> &[Parameter] {
        match self {
            Self::Dense(shape) => &shape.parameters,
            Self::Sparse(runs) => std::slice::from_ref(&runs.parameter),
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        let have_same_keys = match (self, other) {
            (Self::Sparse(own), Self::Sparse(other)) => own.keys == other.keys,
            _ => true,
        };
        have_same_keys
            && Parameter::intervals(self.parameters()) == Parameter::intervals(other.parameters())
    }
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
        let mut gatherer = Gatherer::new::<V>()?;
        let axes: Vec<Vec<Interval>> =
            shape.parameters.iter().map(|axis| vec![axis.interval]).collect();
        each_point(&axes, |indices| {
            gatherer.push(function(D::point(indices)));
            Ok(())
        })?;
        Self::dense(name, shape, gatherer)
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
        let (name, shape) = (name.parse()?, Shape::new(domain.ranges())?);
        if values.len() != shape.entries {
            return Err(Error::Length { expected: shape.entries, found: values.len() });
        }
        let mut gatherer = Gatherer::new::<V>()?;
        values.iter().for_each(|value| gatherer.push(value));
        Self::dense(name, shape, gatherer)
    }

    fn dense(name: Name, shape: Shape, gatherer: Gatherer) -> Result<Self, Error> {
        let (pattern, columns) = gatherer.finish()?;
        let returned = Returned { pattern, ..Returned::default() };
        Ok(Self { name, indices: Indices::Dense(shape), columns, returned })
    }

    /// Lets each result differ from its value, which takes far less flash for a smooth curve.
    ///
    /// The results are whole numbers, and lie between the least and the greatest value. Floats are
    /// not rounded before they are compared, and give the narrowest integer type that holds them.
    /// Each field of a tuple is a curve of its own, but for labels and characters.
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
    /// If the table is a map, the tolerance is negative, a value is not finite or has no whole number near enough, or the
    /// curve has to be monotone and cannot be.
    pub fn within(mut self, tolerance: Tolerance) -> Result<Self, Error> {
        let Indices::Dense(shape) = &self.indices else {
            return Err(Error::Unsupported("a table of keys is exact, and cannot allow an error"));
        };
        if self.returned.pattern.has_array()
            && self.columns.iter().any(|one| matches!(one.scalar, Scalar::Float(_)))
        {
            return Err(Error::Unsupported(
                "an array of floats cannot allow an error: use a tuple",
            ));
        }
        for column in &mut self.columns {
            if !matches!(column.scalar, Scalar::Char | Scalar::Label) {
                *column = curve::of_column(column, tolerance, shape)?;
            }
        }
        Ok(self)
    }

    /// The lookup for [`Options::new`]: small and quick on a plain 32-bit core. An exact table of
    /// single numbers, with no keys, makes at most [`DEFAULT_MAX_LOADS`] table reads.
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
        let (target, values) = (Target::default(), &self.columns[0].values);
        let lengths = self.indices.parameters().iter().map(|axis| axis.interval.count() as usize);
        let plan = layout::packed_plan(values, &lengths.collect::<Vec<usize>>(), target);
        self.lookup(&Scheme::apart(vec![plan]), target)
    }

    /// Whether it is an exact table of single numbers, with no keys.
    fn is_simple(&self) -> bool {
        matches!(
            (&self.indices, &self.columns[..]),
            (Indices::Dense(_), [Column { curve: None, .. }])
        )
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Table({}, {} entries)", self.name, self.columns[0].values.len())
    }
}
