//! The named arrays that a list is made of, and the pointers by which a program walks them.
//!
//! C code seldom names an array where it reads it. It passes a pointer around, moves it and
//! compares it. A number can do all that too, so the arrays are laid end to end, and a *pointer* is
//! a place among them:
//!
//! ```text
//! arrays     big[4]       small[2]
//! values     7 3 9 1      7 9
//! pointers   1 2 3 4      5 6          NAME_big is 1, and NAME_small is 5
//! ```
//!
//! Pointers start at 1, so that 0 stays the null pointer. They have a sign, as the difference of
//! two pointers does.

use super::{Extra, Table};
use crate::Target;
use crate::layout::{self, SectionFamily};
use crate::lookup::Pointers;
use crate::program::{IntType, Interval, Parameter};

/// What the one array of a table is called, if its source does not say.
const UNNAMED: &str = "start";

/// One of the arrays that a list is made of.
#[derive(Clone, Debug)]
pub struct NamedArray {
    /// Its name in its source, which need not be an identifier.
    pub name: String,
    /// The size of each dimension. The list has its entries in row-major order.
    pub shape: Vec<usize>,
}

/// For each of some arrays, the number of the one that it is a copy, a stride or a rotation of, or
/// else its own. None may be empty.
pub fn bases_of(arrays: &[&[i64]]) -> Vec<usize> {
    SectionFamily::of(arrays).base_of_each().collect()
}

impl Table {
    /// The lengths of the sections that may each have a layout of their own. There are none unless
    /// the table is several arrays.
    pub(crate) fn section_lengths(&self) -> Vec<usize> {
        let arrays = self.arrays.iter().filter(|_| self.arrays.len() > 1);
        arrays.flat_map(|array| layout::section_lengths(&array.shape)).collect()
    }

    /// The parameter of `NAME_read`. Its type also holds the pointer just past the last array.
    pub(crate) fn pointer_parameter(&self, target: Target) -> Parameter {
        let count = self.axes.count() as i128;
        let narrowest: u32 = target.narrowest().max(u16::BITS);
        let ty = IntType::holding(Interval::new(-count, count + 1), narrowest);
        Parameter { name: "p", ty, domain: Interval::new(1, count) }
    }

    /// The pointers' type, and each array's constants.
    pub(crate) fn pointers(&self, target: Target) -> Pointers {
        let whole = [NamedArray { name: UNNAMED.to_owned(), shape: self.axes.lengths() }];
        let arrays: &[NamedArray] = if self.arrays.is_empty() { &whole } else { &self.arrays };
        let Parameter { ty, domain, .. } = self.pointer_parameter(target);
        let mut pointers = Pointers { ty, names: Vec::new(), values: Vec::new() };
        let mut start: i128 = domain.least;
        for NamedArray { name, shape } in arrays {
            let count = shape.iter().product::<usize>() as i128;
            pointers.add(name.clone(), start, format!("Points to the first of {count} entries."));
            if self.has(Extra::Count) && arrays.len() > 1 {
                pointers.add(
                    format!("{name}_COUNT"),
                    count,
                    "The number of those entries.".to_owned(),
                );
            }
            start += count;
        }
        pointers
    }
}
