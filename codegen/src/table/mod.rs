//! The one model of a user's table, whatever its source: which arguments have an entry, and what
//! the lookup may return for each.
//!
//! A [`Table`] is stored by columns. Its `Axes` say which arguments have entries, and number those
//! entries from 0. Each number in a value has a `Field`, which holds that number for every entry. A
//! `Record` says how the fields are put together again as the result. Everything in a field is an
//! integer: a float is kept as its bits, and a label or a text as its index in a list of the
//! record's.
//!
//! ```text
//! Table::from_map("port", [(80, (1_u8, "web")), (22, (0, "shell")), (443, (1, "web"))])
//!
//! axes        the keys    22    80    443
//! fields[0]   u8           0     1      1
//! fields[1]   text         1     0      0
//! record      a tuple of two, with the texts ["web", "shell"]
//! ```
//!
//! A table says only what the lookup must do. `pack` chooses how it is stored, and `verify` proves
//! the result against it.
//!
//! | files | job |
//! |---|---|
//! | `axes`, `field` | The model. |
//! | `builder` | Checks the columns that any source gives, and makes a table of them. |
//! | `sources` | Fills a builder from a closure, a slice or a map. |
//! | `domain`, `keys`, `value` | The Rust types that those may use for indices, keys and values. |
//! | `result_type`, `texts`, `extra` | The methods that adjust a table once it is built. |
//! | `arrays` | Several arrays as one list, and pointers into them. |
//! | `curve` | The methods that allow an error, and what such a table promises. |
//! | `conflicts` | Which of all those cannot be combined. |
//! | `specification` | Hands the table to the verifier. |

mod arrays;
mod axes;
pub mod builder;
mod conflicts;
#[cfg(feature = "approximate")]
mod curve;
mod domain;
mod extra;
mod field;
mod keys;
mod result_type;
mod sources;
mod specification;
mod texts;
mod value;

use std::fmt;
use std::sync::Arc;

use arrays::NamedArray;
pub use axes::Outside;
pub(crate) use axes::{Axes, KeyRuns, TableKeys};
pub(crate) use conflicts::Demand;
#[cfg(feature = "approximate")]
pub use curve::Tolerance;
pub use domain::Domain;
pub use extra::Extra;
pub(crate) use field::{AllowedResults, Field};
pub use keys::Keys;
use texts::TextList;
pub use value::{Cell, Storable, Value};

use crate::program::{Interval, Record, Scalar};
use crate::{Error, MAX_ENTRIES, Name};

/// The values of a function on its whole domain. See the [crate's example](crate).
#[derive(Clone)]
pub struct Table {
    pub(crate) name: Name,
    pub(crate) axes: Axes,
    /// One for each number in a value.
    pub(crate) fields: Vec<Field>,
    /// How the fields make up a value, with the labels and texts that their numbers stand for.
    pub(crate) record: Record,
    /// What the generated file has beside the lookup.
    pub(crate) extras: Vec<Extra>,
    /// The arrays that a grid is made of, if its source names them.
    pub(crate) arrays: Vec<NamedArray>,
}

impl Table {
    /// Gives this value for every argument that has no entry: any other key of a
    /// [map](Table::from_map), or an index outside the domain. The lookup then cannot fail, and has
    /// `NAME_at` for any argument.
    ///
    /// ```
    /// let table = dabiao_codegen::Table::from_slice("days", 1..=3, &[31_u8, 28, 31])?;
    /// assert_eq!(table.otherwise(0)?.pack()?.get(&[99]), Some(vec![0]));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the table's type does not hold the value, or it has an [`Outside`] rule.
    pub fn otherwise<V: Storable>(mut self, value: V) -> Result<Self, Error> {
        let default: Self = Self::from_slice("default", 0..1, &[value])?;
        self.validate(Demand::DefaultLike(&default))?;
        let mut texts = TextList::default();
        texts.adopt(&self)?;
        let fields: Vec<Field> = texts.adopt(&default)?;
        self.record.texts = Arc::new(texts.all);
        self.record.has_bytes |= default.record.has_bytes;
        self.with_default(fields.iter().map(|field| field.result(field.values[0])))
    }

    /// Gives each field its default, from one number for each. A field whose type was inferred is
    /// widened to hold it.
    fn with_default(mut self, numbers: impl Iterator<Item = i128>) -> Result<Self, Error> {
        self.validate(Demand::Default)?;
        // The items of an array have to keep one type.
        let may_widen: bool = !self.record.pattern.has_array();
        for (field, number) in self.fields.iter_mut().zip(numbers) {
            field.default = Some(number);
            if field.is_type_inferred && may_widen && field.scalar.is_integer() {
                field.scalar = field::narrowest(field.interval())?;
            }
            let allowed: Interval = match field.scalar {
                Scalar::Label => Interval::below(self.record.labels.len()),
                scalar => scalar.int_type().interval(),
            };
            Error::check_fits(allowed, Interval::only(number))?;
        }
        Ok(self)
    }

    /// Moves an index that is outside the domain into it. The lookup then cannot fail, and has
    /// `NAME_at` for any argument.
    ///
    /// ```
    /// use dabiao_codegen::{Outside, Table};
    ///
    /// let squares = Table::from_fn("square", -3..=3, |i| i * i)?;
    /// assert_eq!(squares.clone().outside(Outside::Clamp)?.pack()?.get(&[-99]), Some(vec![9]));
    /// assert_eq!(squares.outside(Outside::Wrap)?.pack()?.get(&[9]), Some(vec![4]));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the table is a map, or has a [default](Table::otherwise).
    pub fn outside(mut self, rule: Outside) -> Result<Self, Error> {
        self.validate(Demand::Outside)?;
        self.axes.outside = Some(rule);
        Ok(self)
    }

    /// Whether the table is an exact grid whose values are single numbers: no map, record, text or
    /// curve.
    pub(crate) fn is_exact_scalar_grid(&self) -> bool {
        let is_number = |only: &Field| !only.is_curve() && only.scalar != Scalar::Text;
        !self.axes.is_map() && matches!(&self.fields[..], [only] if is_number(only))
    }

    /// Whether the table holds a value for each entry. A function of floats, or one with too many
    /// arguments to list, is held as a function instead.
    pub(crate) fn is_listed(&self) -> bool {
        self.fields.iter().all(Field::is_listed)
    }

    /// Whether some field has this type.
    pub(crate) fn has_scalar(&self, scalar: Scalar) -> bool {
        self.fields.iter().any(|field| field.scalar == scalar)
    }

    /// Each field's result for an argument that has no entry. It is empty if there is no default.
    pub(crate) fn default(&self) -> Vec<i128> {
        self.fields.iter().filter_map(|field| field.default).collect()
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Table({}, {} entries)", self.name, self.fields[0].values.len())
    }
}
