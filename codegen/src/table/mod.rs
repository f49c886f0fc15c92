//! Anyone's function, from its values to a proved lookup.

mod domain;
mod shape;

use std::fmt;
use std::rc::Rc;

pub use domain::{Domain, Value};
use shape::Shape;

use crate::layout::{self, Plan, Values};
use crate::program::{Entry, Program, Scalar, Verifier};
use crate::{Error, Lookup, Name};

/// The most entries that a table may have.
pub const MAX_ENTRIES: usize = 1 << 24;

/// The most table reads that [`Table::pack`] allows a lookup.
pub const DEFAULT_MAX_LOADS: u32 = 4;

/// The values of a function on its whole domain. See the [crate's example](crate).
#[derive(Clone)]
pub struct Table {
    name: Name,
    shape: Shape,
    scalar: Scalar,
    /// Added to each of `values`, which layouts need to be unsigned.
    offset: i128,
    values: Values,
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
        shape.each_point(|_, indices| {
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
        let range =
            wide.clone().fold(i128::MAX, i128::min)..=wide.clone().fold(i128::MIN, i128::max);
        let offset = (*range.start()).min(0);
        let scalar = V::SCALAR.or(Scalar::holding(&range, 8)).ok_or(Error::TooWide(range))?;
        let values = Rc::new(wide.map(|value| (value - offset) as u64).collect());
        Ok(Self { name, shape, scalar, offset, values })
    }

    /// The smallest lookup that makes at most [`DEFAULT_MAX_LOADS`] table reads.
    ///
    /// # Errors
    /// As for [`TradeOffs::pack`].
    pub fn pack(&self) -> Result<Lookup, Error> {
        self.trade_offs().pack(DEFAULT_MAX_LOADS)
    }

    /// Searches the layouts, and keeps the smallest for each number of table reads.
    ///
    /// ```
    /// let table = dabiao_codegen::Table::from_fn("square", 0..1000_u32, |i| i * i)?;
    /// let trade_offs = table.trade_offs();
    /// assert!(trade_offs.pack(9)?.bytes() < trade_offs.pack(1)?.bytes());
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    pub fn trade_offs(&self) -> TradeOffs<'_> {
        TradeOffs { table: self, plans: layout::trade_offs(&self.values, self.shape.row_length()) }
    }

    /// Bit packing alone, for values that no search would shrink.
    pub(crate) fn pack_plainly(&self) -> Result<Lookup, Error> {
        self.lookup(&layout::packed(&self.values))
    }

    pub(crate) fn lookup(&self, plan: &Plan) -> Result<Lookup, Error> {
        let mut program = Program::default();
        let values = plan.build(&mut program, "values");
        let (body, [row, column]) = self.shape.open();
        let stored = if plan.takes_rows() {
            values.call(vec![row, column])
        } else {
            values.at(row * self.shape.row_length() as u64 + column)
        };
        let value = stored.cast(self.scalar.word()).wrapping_offset(self.offset);
        program.add_function(body.returning("lookup", value));

        let summary = format!("The entry of the table `{}` at these indices.", self.name);
        let entry = Entry::get(&program, summary, self.shape.parameters.clone());
        let entry = Entry { result: self.scalar, ..entry };
        let mut verifier = Verifier::new(&program, &entry);
        self.shape.each_point(|position, indices| {
            verifier.verify(indices, i128::from(self.values[position]) + self.offset)
        })?;
        Ok(Lookup::new(self.name.clone(), program, vec![entry]))
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Table({}, {} entries)", self.name, self.shape.entries)
    }
}

/// The layouts of a table that no other beats on both bytes and reads.
///
/// It displays as a report, one layout a line.
pub struct TradeOffs<'a> {
    table: &'a Table,
    /// By rising reads, from at most one.
    plans: Vec<Plan>,
}

impl TradeOffs<'_> {
    /// The smallest lookup that makes at most `max_loads` table reads, checked on the whole domain.
    ///
    /// # Errors
    /// If `max_loads` is 0 and the table needs a read.
    pub fn pack(&self, max_loads: u32) -> Result<Lookup, Error> {
        let fewest = self.plans[0].cost().loads.into();
        Error::unless_within(
            "the number of table reads",
            max_loads.into(),
            fewest,
            u32::MAX.into(),
        )?;
        let allowed = self.plans.partition_point(|plan| plan.cost().loads <= max_loads);
        self.table.lookup(&self.plans[allowed - 1])
    }
}

impl fmt::Display for TradeOffs<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "reads      bytes  layout")?;
        for plan in &self.plans {
            writeln!(formatter, "{:5} {:10}  {plan}", plan.cost().loads, plan.cost().bytes)?;
        }
        Ok(())
    }
}

impl fmt::Debug for TradeOffs<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.plans.iter().map(|plan| plan.cost())).finish()
    }
}
